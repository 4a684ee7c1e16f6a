---`report`: writes the results page, or holds the one on disk against the records.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local format = require "linebench.render.format"
local line_changes = require "linebench.render.line_changes"
local page = require "linebench.results.page"
local paths = require "linebench.base.paths"
local preface = require "linebench.results.page.preface"
local session_flags = require "linebench.results.options"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local MOST_SHOWN = 10
local LONGEST_SHOWN = 200

---@class PageFile
---@field path string
---@field state "written"|"not written"|"same"|"differs"|"missing"
---@field extra? NumberedLine[] On disk only.
---@field missing? NumberedLine[] In the page that the records give only.

---@class Reported
---@field status integer
---@field runs integer
---@field sessions integer
---@field files PageFile[]
---@field left_out {path: string, cause: string}[]
---@field failures string[]

---@param console Console
---@param label string
---@param lines NumberedLine[]
local function print_lines(console, label, lines)
  for _, line in ipairs(tables.take(lines, MOST_SHOWN)) do
    local shown = format.shortened(line.text, LONGEST_SHOWN)
    console:line({ text = ("   %s, line %d: "):format(label, line.number), tone = "dim" }, shown)
  end
  if #lines > MOST_SHOWN then
    console:line(("   %s: %s more; --json lists all"):format(label, text.grouped(#lines - MOST_SHOWN)))
  end
end

---@param console Console
---@param path string
---@param expected string
---@return PageFile
local function compare(console, path, expected)
  local name, found = paths.for_display(path), files.kind(path) == "file" and files.read(path)
  if not found then
    console:line { text = name .. " is missing, or cannot be read", tone = "bad" }
    return { path = path, state = "missing" }
  end
  local extra, missing = line_changes.between(found, expected)
  if #extra + #missing == 0 then
    console:line(name .. " ", { text = "matches the records", tone = "good" })
    return { path = path, state = "same" }
  end
  console:line(name .. " ", { text = "differs from the page that the records give", tone = "bad" })
  print_lines(console, "on disk", extra)
  print_lines(console, "rebuilt", missing)
  return { path = path, state = "differs", extra = extra, missing = missing }
end

---@param context Context
---@param built Page
---@return PageFile[] files
---@return boolean is_same
local function verify(context, built)
  local compared = tables.map(built.files, function(file)
    return compare(context.console, paths.join(context.settings.results_directory, file.name), file.bytes)
  end)
  local is_same = not tables.find(compared, function(file)
    return file.state ~= "same"
  end)
  if not is_same then
    context.console:line("`linebench report` without --verify writes the page afresh")
  end
  return compared, is_same
end

---@param context Context
---@param built Page
---@return PageFile[] files
---@return true
local function write(context, built)
  local settings = context.settings
  page.write(context.console, built, context:results_to_write())
  local written = tables.map(built.files, function(file)
    return {
      path = paths.join(settings.results_directory, file.name),
      state = settings.dry_run and "not written" or "written",
    }
  end)
  local names = text.enumerate(tables.map(tables.pluck(written, "path"), paths.for_display))
  context.console:line(
    ("%s %s from %s"):format(
      settings.dry_run and "would write" or "wrote",
      names,
      page.sources(built.results)
    )
  )
  return written, true
end

---@param context Context
---@param options {verify: boolean?, title: string?, introduction: string?}
---@return Reported
local function report(context, options)
  local directory = context.settings.results_directory
  local typed = { title = options.title, introduction = options.introduction }
  if next(typed) and options.verify then
    errors.refuse(
      "--verify writes nothing, so it takes no --title or --introduction; run `report` with them first"
    )
  end
  local written = tables.merge(preface.read(directory), typed)
  local built = page.build(directory, written)
  page.warn(context.console, built, directory)
  if not built.files[1] then
    errors.fail(
      "there is no %srecord under %s; make one with `linebench run`, or name the results folder with --out",
      built.results.left_out[1] and "readable " or "",
      directory
    )
  end
  if next(typed) then
    preface.write(context:results_to_write(), written)
  end
  local handled, is_done = (options.verify and verify or write)(context, built)
  return {
    status = is_done and #built.failures == 0 and errors.DONE or errors.FAILED,
    runs = built.results.runs,
    sessions = built.results.sessions,
    files = handled,
    left_out = built.results.left_out,
    failures = built.failures,
  }
end

local COLLECT_AT_PERCENT = 400

---@type Command
return {
  order = 75,
  summary = "Build the results page from every record",
  description = "Writes README.md, index.html, summary.md and summary.svg into the results folder. "
    .. "A run does so too, so this is for after results were moved, copied in or deleted.",
  flags = {
    session_flags.out,
    { name = "title", value = "TEXT", help = "Give the page this title, from now on." },
    { name = "introduction", value = "TEXT", help = "Start the page with this text, from now on." },
    {
      name = "verify",
      help = "Write nothing; exit 1 and name the lines if the page on disk differs. Line ends and trailing "
        .. "white space do not count.",
    },
  },
  run = function(args, context)
    -- Collecting at the usual pace takes a fifth of the time, and the summaries kept are small.
    collectgarbage("incremental", COLLECT_AT_PERCENT)
    local reported = report(context, args)
    return { status = reported.status, json = reported }
  end,
}
