---An option is declared once, and is then both a flag of the command line and a field of the API.
local errors = require "linebench.base.errors"
local numbers = require "linebench.base.numbers"
local schema = require "linebench.base.schema"
local shapes = require "linebench.base.schema.shapes"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local options = {}

---@class Flag
---@field name string Without the dashes. Its value is found under this name, with underscores for dashes.
---@field help string
---@field short? string One letter.
---@field value? string What the help calls its value. Without one it is a switch.
---@field parse? fun(typed: string): any, string? The value, or nil and what is expected.
---@field shape? Shape Of the value in the API. Without one, only the command line has it.
---@field repeats? boolean It may be given again; the values make a list.
---@field default? any
---@field implied? string Its value, unless a whole number follows it.
---@field claims? fun(switch: string?, word: string, is_surplus: boolean): any Whether the word after that
---switch is this flag's value. `is_surplus` says that the line has more arguments than the command takes.

---@alias FlagMaker fun(name: string, help: string, more: table?): Flag `more` has other fields of the flag.

local MOST_COUNT, MOST_SECONDS = 100000, 10000000

---@return FlagMaker
local function maker(value, shape, parse)
  return function(name, help, more)
    return tables.merge({ name = name, help = help, value = value, shape = shape, parse = parse }, more)
  end
end

options.switch = maker(nil, schema.boolean)
options.path = maker("FILE", shapes.path)
options.word = maker("NAME", schema.word, text.trim)

---@param least integer
---@param most? integer
---@return FlagMaker
function options.count(least, most)
  most = most or MOST_COUNT
  local expected = ("a whole number from %d to %s"):format(least, text.grouped(most))
  local shape = shapes.such_that(schema.integer_from(least), function(count)
    return count <= most
  end, "must be " .. expected)
  return maker("N", shape, function(typed)
    return shape.read(numbers.decimal(typed)), expected
  end)
end

local function seconds(typed)
  local value = numbers.decimal(typed)
  return value and value <= MOST_SECONDS and value or nil, "a number of seconds, such as 3 or 0.5"
end

options.seconds = maker("SECONDS", shapes.non_negative, seconds)
options.positive_seconds = maker("SECONDS", shapes.positive, function(typed)
  local value = seconds(typed)
  return value ~= 0 and value or nil, "a number of seconds above 0, such as 60 or 0.5"
end)

---The API takes a fraction, or the text of the flag.
---@param fraction Shape
---@param parse fun(typed: string): any, string?
---@return FlagMaker
function options.percent(fraction, parse)
  local typed = schema.refine(schema.string, function(source)
    local value, expected = parse(source)
    return value, "must be a fraction, or " .. expected
  end)
  return maker(
    "PERCENT",
    shapes.by_value("a fraction", function(value)
      return type(value) == "string" and typed or fraction
    end),
    parse
  )
end

options.list = maker("LIST", shapes.filled_list(schema.word), function(typed)
  local items = text.comma_list(typed)
  return #items > 0 and items or nil, "one or more names, separated by commas"
end)

---@param choices string[]
---@return FlagMaker
function options.one_of(choices)
  return maker("NAME", schema.one_of(choices), function(typed)
    return choices[tables.index_of(choices, typed)], text.enumerate(choices, "or")
  end)
end

---@param flags Flag[] Of another command.
---@param helps table<string, string|true> By name, for those that are wanted: its own help, or the same.
---@return Flag[]
function options.chosen(flags, helps)
  return tables.map(flags, function(flag)
    local help = helps[flag.name]
    return help and tables.merge(flag, { help = help ~= true and help or nil })
  end)
end

---@param flag {name: string}
---@return string key Where its value is found.
function options.key_of(flag)
  return (flag.name:gsub("-", "_"))
end

---@param given table<string, any> By key.
---@param names string[] Of flags that have no place here.
---@param reason string Reads on from the flag.
function options.refuse_any(given, names, reason)
  for _, name in ipairs(names) do
    local value = given[options.key_of { name = name }]
    if value and (type(value) ~= "table" or next(value)) then
      errors.refuse("--%s %s", name, reason)
    end
  end
end

---@param flags Flag[]
---@return Field[] fields Of the table that the API takes in their place.
function options.fields(flags)
  return tables.map(flags, function(flag)
    return flag.shape and { options.key_of(flag), flag.shape, optional = true, default = flag.default }
  end)
end

return options
