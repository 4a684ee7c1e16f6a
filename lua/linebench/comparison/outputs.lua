---The files that a comparison is asked to write, beside its record.
local blocks = require "linebench.render.blocks"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local key_of = require("linebench.base.options").key_of
local markdown = require "linebench.render.markdown"
local paths = require "linebench.base.paths"
local publishable = require "linebench.results.publishable"
local shell = require "linebench.base.shell"
local subjects = require "linebench.comparison.commands.subjects"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local outputs = {}

local FLAGS = { "markdown", "export-json", "json-file" }
local PROGRAM_STARTS = { "#!", "\127ELF", "MZ", "\xCF\xFA\xED\xFE" }
local OUR_STARTS = { '{"status"', '{"results"', '{"error"' }

---@param path string
---@param starts string[]
local function starts_with_any(path, starts)
  local file <close> = io.open(path, "rb")
  local start = file and file:read(16) or ""
  return tables.find(starts, function(known)
    return text.starts_with(start, known)
  end)
end

---@param value any An option's.
---@return string[] paths Of all that it may name, with links resolved.
local function named_in(value)
  if type(value) == "table" then
    return tables.flatten(tables.map(value, named_in))
  elseif type(value) ~= "string" then
    return {}
  end
  local words =
    tables.concat({ value, value:match("=(.*)") }, (shell.split(value)), text.matches(value, subjects.WORD))
  return tables.map(words, function(word)
    return word ~= "" and system.real_path(paths.absolute(word)) or nil
  end)
end

local function refuse_input(flag, typed)
  errors.refuse(
    "--%s %s would write over an input or a program; name another file after --%s",
    flag,
    typed,
    flag
  )
end

---@param options table
---@param flag string
---@return string? path With links resolved, if the flag names a file that has something to lose.
local function existing(options, flag)
  local typed = options[key_of { name = flag }]
  local info = typed and system.stat(paths.absolute(typed))
  return info and info.kind == "file" and info.size > 0 and system.real_path(paths.absolute(typed)) or nil
end

---Refuses to write to a file that a subject was seen to read, unless it reads whatever a folder holds.
---@param options table
---@param touched host.Touched[]
function outputs.spare(options, touched)
  for _, flag in ipairs(FLAGS) do
    local path = existing(options, flag)
    for _, own in ipairs(path and not paths.within(path, "/dev") and touched or {}) do
      if tables.index_of(own.read, path) and not own.listed[1] then
        refuse_input(flag, path)
      end
    end
  end
end

---A file that could not take the result, or must not, is refused before any time is spent on it.
---@param context Context
---@param options table All of the command's, since any may name an input.
---@param flag string
---@return string? path Nil without the flag, or under `--dry-run`.
function outputs.claim(context, options, flag)
  local key, real = key_of { name = flag }, existing(options, flag)
  if not options[key] or context.settings.dry_run then
    return nil
  end
  local path = paths.absolute(options[key])
  for _, other in ipairs(real and tables.without(tables.keys(options), { key, "repo", "out" }) or {}) do
    for _, input in ipairs(named_in(options[other])) do
      local is_inside = flag ~= "markdown"
        and paths.within(assert(real), input)
        and not starts_with_any(path, OUR_STARTS)
      if input == real or is_inside then
        refuse_input(flag, options[key])
      end
    end
  end
  if real and starts_with_any(path, PROGRAM_STARTS) then
    refuse_input(flag, options[key])
  end
  local is_writable, problem = errors.attempt(files.append, path, "")
  if not is_writable then
    errors.refuse("--%s: %s", flag, problem.message)
  end
  return path
end

---Whoever reads only the summary must learn why it has no verdict.
---@param path? string Of `--markdown`.
---@param action function
---@return any result The action's.
function outputs.summing_up_problems(path, action)
  local is_done, result = errors.attempt(action)
  if is_done then
    return result
  elseif path then
    local first, rest = publishable.of(result.message):match("^([^\n]*)\n?(.*)$")
    local said = {
      blocks.paragraph { text = "No verdict: " .. first, tone = "bad" },
      rest ~= "" and blocks.code(rest) or nil,
    }
    -- Or it would read as part of the result before it.
    local rule = ((system.stat(path) or {}).size or 0) > 0 and "---\n\n" or ""
    errors.attempt(files.append, path, rule .. markdown.render(said, 2) .. "\n")
  end
  error(result, 0)
end

return outputs
