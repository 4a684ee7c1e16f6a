---The files on which all counters agree: each of them counts the file, and finds as many lines in it.
local blocks = require "linebench.render.blocks"
local errors = require "linebench.base.errors"
local explain = require "linebench.counters.work.explain"
local format = require "linebench.render.format"
local listing = require "linebench.counters.work.listing"
local runtime = require "host.runtime"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local agreement = {}

local MOST_NAMED = 5

---@class Deviation How one counter differs from the census on one file.
---@field instance string
---@field change "added"|"skipped"|"miscounted"
---@field cause string
---@field lines? integer

---@param setup Setup
---@param instance Instance
---@param reference Reference
---@return Differences
local function differences_of(setup, instance, reference)
  local work = setup:work("t1")
  setup.context.console:status(("asking %s for its files"):format(instance.name))
  local told, failure = listing.ask(setup.launcher, instance, work)
  if not told then
    errors.refuse(
      "--only-agreed needs the files of %s, but %s; drop the flag, or choose others with --counters",
      instance.name,
      explain.why_unlisted(reference, assert(failure))
    )
  end
  ---@cast told Listing
  runtime.release_memory()
  local by_path = explain.by_path(tables.merge(reference, { directory = work.directory }), told.files)
  return explain.of_counter(reference, instance.counter, by_path, told.unreported)
end

---@param setup Setup
---@param reference Reference
---@return table<string, Deviation[]> by_path
---@return integer line_counters How many counters report lines.
local function deviations(setup, reference)
  local by_path, line_counters = {}, 0
  for _, instance in ipairs(setup.counters) do
    local found = differences_of(setup, instance, reference)
    line_counters = line_counters + (found.lines and 1 or 0)
    for _, group in ipairs(found.groups) do
      for _, file in ipairs(group.files) do
        local deviation =
          { instance = instance.name, change = group.change, cause = group.cause, lines = file.lines }
        by_path[file.path] = tables.extend(by_path[file.path] or {}, { deviation })
      end
    end
  end
  setup.context.console:status(nil)
  return by_path, line_counters
end

---The census is no judge of lines: counters that all differ from it in the same way agree.
---@param found Deviation[]
local function is_unanimous(found, line_counters)
  local alike = tables.filter(found, function(deviation)
    return deviation.change == "miscounted" and deviation.lines == found[1].lines
  end)
  return #alike == #found and #found == line_counters
end

---@param groups table<string, LeftOutFiles>
---@param found Deviation[] The first of them is given as the reason.
local function file_under(groups, found, path, lines)
  local change, cause = found[1].change, found[1].cause
  local instances =
    tables.pluck(tables.filter_by(tables.filter_by(found, "change", change), "cause", cause), "instance")
  local key = table.concat(tables.concat({ change, cause }, instances), "\n")
  local group = groups[key]
    or { change = change, cause = cause, instances = instances, lines = 0, paths = {} }
  groups[key], group.lines = group, group.lines + lines
  table.insert(group.paths, text.valid_utf8(path))
end

---Runs each counter once, untimed. It refuses if one cannot name its files, or if none is left.
---@param setup Setup Each of its counters can do the same work.
---@return string[] kept Relative paths.
---@return Agreed agreed For the record.
function agreement.find(setup)
  local target, hash = setup.target, require "host.hash"
  local results = setup.context.settings.results_directory
  local reference = explain.reference(target.directory, target.corpus.extensions, results)
  local by_path, line_counters = deviations(setup, reference)
  local groups, kept, lines = {}, {}, 0
  for _, path in ipairs(tables.keys(tables.merge(reference.lines_of, by_path))) do
    local found, census_lines = by_path[path], reference.lines_of[path] or 0
    if found and not is_unanimous(found, line_counters) then
      file_under(groups, found, path, census_lines)
    else
      kept[#kept + 1], lines = path, lines + census_lines
    end
  end
  if not kept[1] then
    errors.refuse(
      "the counters agree on no file of %s; `linebench check --explain` says why",
      target.corpus.name
    )
  end
  local digest = hash.sha256(table.concat(kept, "\0"))
  return kept, { files = #kept, lines = lines, digest = digest, left_out = tables.values(groups) }
end

---@param agreed Agreed
---@return integer files Of the census: those agreed on and those left out.
---@return integer lines
function agreement.whole(agreed)
  local files, lines = agreed.files, agreed.lines
  for _, group in ipairs(agreed.left_out) do
    files, lines = files + (group.change == "added" and 0 or #group.paths), lines + group.lines
  end
  return files, lines
end

---@param agreed Agreed
---@return string phrase Such as `the 98 of 100 files on which all counters agree (97.5% of the lines)`.
function agreement.phrase(agreed)
  local files, lines = agreement.whole(agreed)
  -- Rounded down, so that 100% is never said of a part.
  local share = lines > 0 and math.floor(agreed.lines / lines * 1000) / 1000 or 1
  return ("the %s of %s on which all counters agree (%s of the lines)"):format(
    text.grouped(agreed.files),
    text.count(files, "file"),
    format.percent(share)
  )
end

local VERBS = { added = "added by", skipped = "skipped by", miscounted = "counted differently by" }

---@param agreed Agreed
---@return Block[] blocks What was timed, and what was left out.
function agreement.blocks(agreed)
  local items = tables.map(agreed.left_out, function(group)
    local more = #group.paths - MOST_NAMED
    return ("%s %s %s (%s): %s%s"):format(
      text.count(#group.paths, "file"),
      VERBS[group.change],
      text.enumerate(group.instances),
      group.cause,
      table.concat(tables.take(group.paths, MOST_NAMED), ", "),
      more > 0 and (" and %s more, which run.json names"):format(text.grouped(more)) or ""
    )
  end)
  local sentence = ("This is over a copy of %s. %s"):format(
    agreement.phrase(agreed),
    items[1] and "Left out:" or "Nothing was left out."
  )
  return { blocks.paragraph(sentence), items[1] and blocks.list(items) }
end

return agreement
