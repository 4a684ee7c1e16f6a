---Holds a line that was read against its command's description, and gives the command's `args`.
local errors = require "linebench.base.errors"
local find_flag = require("linebench.cli.line").find_flag
local global_flags = require "linebench.cli.flags"
local help = require "linebench.cli.help"
local options = require "linebench.base.options"
local registry = require "linebench.base.registry"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local arguments = {}

-- U+2010 to U+2015, where a hyphen was meant.
local TYPOGRAPHIC_FLAG = "^\226\128[\144-\149]%-?%l"

---@class Argument
---@field name string
---@field help string
---@field optional? boolean
---@field many? boolean It takes the remaining words, as a list.

---@class Outcome
---@field status? integer 0 by default.
---@field json? any What `--json` prints.
---@field shape? Shape Orders `json`.

---@class Command: Entry
---@field summary string One line.
---@field description? string For its own help.
---@field example? string A whole line, for its help and for a user who gave it an argument too many.
---@field arguments? Argument[]
---@field flags? Flag[]
---@field refuses? table<string, string> Flags that users may expect, each with why it is not taken.
---@field commands? Command[] Subcommands, each with its `name`, instead of `run`.
---@field verbatim? boolean The words after its first argument are not read; it finds them in `args.rest`.
---@field takes_text? boolean Its arguments are no lists, so one that ends in a comma is left alone.
---@field uses_data_directory? boolean The data directory and its conf are made before it runs.
---@field prints_document? boolean Standard output is for `Console:output` alone; text goes to standard error.
---@field plugins? "lenient"|"named" It runs though a plugin is at fault; it loads none without `--plugin`.
---@field run? fun(args: table<string, any>, context: Context): Outcome?

---@param line Line
function arguments.refuse_unknown_command(line)
  local name = line.unknown
  if name then
    local known = line.command and tables.pluck(line.command.commands, "name") or registry.names("command")
    errors.refuse("`%s` is not a command of %s; %s", name, line.title, text.suggest(name, known))
  end
end

---@param line Line
---@param own Flag[]
local function refuse_flag(line, spelled, own)
  local reason = line.command and (line.command.refuses or {})[spelled:sub(3)]
  local owners = tables.map(help.leaves(registry.all("command")), function(leaf)
    return find_flag(leaf.command.flags, spelled) and leaf.title
  end)
  local nearest = text.nearest(spelled:gsub("^%-+", ""), tables.pluck(own, "name"))
  local advice = reason
    or (#owners > 0 and "it belongs to " .. text.enumerate(owners))
    or (nearest and ("did you mean `--%s`?"):format(nearest))
    or ("`%s --help` lists them"):format(line.title)
  return errors.refuse("`%s` is not a flag of `%s`; %s", spelled, line.title, advice)
end

---@param flag Flag
---@param word Word
---@param is_repeated boolean
---@return any value
local function value_of(flag, word, is_repeated)
  if not flag.value then
    return not word.value or errors.refuse("`%s` is a switch and takes no value", word.spelled)
  elseif (word.value or "") == "" then
    errors.refuse("`%s` needs a value: %s %s", word.spelled, word.spelled, flag.value)
  elseif is_repeated and not flag.repeats then
    local advice = flag.value == "LIST" and "join the names with commas" or "keep one"
    errors.refuse("`%s` is given twice; %s", word.spelled, advice)
  elseif not flag.parse then
    return word.value
  end
  local value, expected = flag.parse(text.trim(word.value))
  if value == nil then
    errors.refuse("`--%s %s`: expected %s", flag.name, word.value, expected)
  end
  return value
end

---@param line Line
---@param args table<string, any> Gains the arguments.
local function place_arguments(line, args)
  local command, given = line.command or {}, tables.pluck(line.words, "text")
  for _, argument in ipairs(command.arguments or {}) do
    if not (given[1] or argument.optional) then
      errors.refuse("missing argument '%s'; see `%s --help`", argument.name, line.title)
    elseif argument.many then
      args[options.key_of(argument)], given = given, {}
    else
      args[options.key_of(argument)] = table.remove(given, 1)
    end
  end
  if given[1] then
    errors.refuse(
      "too many arguments: `%s` is left over; %s%s; see `%s --help`",
      given[1],
      (command.arguments or {})[1] and "join a list with commas, and quote a path with spaces"
        or "this command takes only flags",
      command.example and (", as in `%s`"):format(command.example) or "",
      line.title
    )
  end
end

---@param line Line
---@return table<string, any> args By name, with underscores for dashes.
function arguments.of(line)
  local command = line.command or {}
  local own, args, seen = tables.concat(command.flags, global_flags), {}, {}
  for _, flag in ipairs(own) do
    args[options.key_of(flag)] = flag.repeats and {} or flag.default
  end
  for _, word in ipairs(line.words) do
    if word.text and word.text:find(TYPOGRAPHIC_FLAG) then
      errors.refuse("`%s` starts with a dash from a word processor; type two plain hyphens, --", word.text)
    elseif word.spelled then
      local flag = find_flag(own, word.spelled) or refuse_flag(line, word.spelled, own)
      local key, value = options.key_of(flag), value_of(flag, word, seen[flag])
      args[key], seen[flag] = flag.repeats and tables.concat(args[key], { value }) or value, true
    end
  end
  place_arguments(line, args)
  args.rest = command.verbatim and line.rest or args.rest
  return args
end

return arguments
