---Metrics that are no time: numbers that a program prints, and the size of the built program.
local errors = require "linebench.base.errors"
local json = require "linebench.base.json"
local json_path = require "linebench.counters.definitions.json_path"
local registry = require "linebench.base.registry"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local numbers = {}

local MOST_PRINTED_BYTES = 16 << 20
-- A record holds nothing outside these bounds, and a rate is kept as its inverse.
local LEAST, MOST = 1e-24, 1e24

---@class PrintedNumber
---@field name string Empty for a benchmark's only one.
---@field value number
---@field unit? string
---@field more_is_better? boolean

---@class NumberReader: Entry
---@field read fun(printed: string): PrintedNumber[]

---@param spelled string
---@return number? value Nil for `1,5`, whose comma may mean two things.
local function value_of(spelled)
  local whole, rest = spelled:gsub("[.,]$", ""):match("^([%d,]*)(.*)$")
  local is_grouped = whole:gsub(",%d%d%d", ""):find("^[1-9]%d?%d?$") and not rest:find(",")
  return tonumber((is_grouped and whole:gsub(",", "") or whole) .. rest)
end

---@param pattern string Plain text around `{number}`. A run of spaces stands for any such run.
---@param printed string
---@return any[] found
function numbers.by_pattern(pattern, printed)
  local before, after = pattern:match("^(.*){number}(.*)$")
  local function loosely(part)
    return (text.as_pattern((part:gsub(" +", " "))):gsub("%%? ", "[ \t]+"))
  end
  local start, following, found, ending = loosely(before), "^" .. loosely(after), {}, 0
  for first, last in printed:gmatch(start .. "()%-?%.?%d[%d.,]*()") do
    local is_exponent = first < ending
    ending = printed:match("^[eE][+-]?%d+()", last) or last
    local spelled = printed:sub(first --[[@as integer]], ending - 1)
    local trimmed = spelled:gsub("[.,]$", "")
    if not is_exponent and (printed:find(following, ending) or printed:find(following, first + #trimmed)) then
      table.insert(found, value_of(spelled) or spelled)
    end
  end
  return found
end

---@param options BenchmarkOptions
---@param execution host.Execution
---@return PrintedNumber[]
local function printed_by(options, execution)
  local printed = execution.stdout or ""
  local found
  if options.reader then
    return registry.get("number_reader", options.reader).read(printed)
  elseif options.json then
    found = json_path.collect(json.decode(printed), assert(json_path.parse(options.json))) or {}
  else
    found = numbers.by_pattern(options.pattern, printed)
    found = found[1] and found or numbers.by_pattern(options.pattern, execution.stderr or "")
  end
  if #found ~= 1 then
    errors.fail(
      "`%s` finds %s, where one is needed",
      options.json or options.pattern,
      text.count(#found, "number")
    )
  end
  return { { name = "", value = found[1], unit = options.unit, more_is_better = options.more_is_better } }
end

---@param options BenchmarkOptions
---@return boolean is_printed The benchmark reads numbers from what its command prints.
function numbers.is_printed(options)
  return (options.pattern or options.json or options.reader) ~= nil
end

---@class Reading Takes the numbers from a benchmark's executions.
---@field is_printed boolean
---@field seen table<string, PrintedNumber[]> By side: what its first execution printed.
---@field sizes table<string, integer> By side, as built.
---@field package options BenchmarkOptions
---@field package costs table<host.Execution, table<string, number>> By metric. More is always worse.
---@field package needed string[] The metrics that every execution must give.
local Reading = {}
Reading.__index = Reading

---@param options BenchmarkOptions
---@return Reading
function numbers.reading(options)
  return setmetatable({
    is_printed = numbers.is_printed(options),
    options = options,
    seen = {},
    sizes = {},
    needed = {},
    costs = setmetatable({}, { __mode = "k" }),
  }, Reading)
end

---@param number PrintedNumber
---@return string metric
function numbers.metric_of(number)
  return number.name == "" and "printed" or "printed " .. text.one_line(text.valid_utf8(number.name))
end

---@package
---@param side string
---@param execution host.Execution
function Reading:take(side, execution)
  local costs, all =
    { size = self.sizes[side] }, self.is_printed and printed_by(self.options, execution) or {}
  for _, number in ipairs(all) do
    local value, metric = number.value, numbers.metric_of(number)
    if type(value) ~= "number" or not (value > LEAST and value < MOST) then
      local shown = type(value) == "table" and "a table" or text.ends(tostring(value), 20)
      errors.fail("`%s` is no plain number above 0, so it has no ratio", shown)
    elseif costs[metric] then
      errors.fail("it names `%s` twice", number.name)
    end
    costs[metric] = number.more_is_better and 1 / value or value
  end
  local missing = tables.without(self.needed, tables.keys(costs))[1]
  if missing or self.is_printed and not all[1] then
    errors.fail("the reader `%s` finds no %s", self.options.reader, missing and missing:sub(9) or "number")
  end
  self.costs[execution], self.seen[side] = costs, self.seen[side] or all
end

---@param command PlainCommand
---@return table fields Of its subject.
function Reading:fields(command)
  self.sizes[command.name] = (system.stat(command.values.binary or "") or {}).size
  return {
    stdout = self.is_printed and "capture" or nil,
    stdout_limit = self.is_printed and MOST_PRINTED_BYTES or nil,
    check = function(execution)
      local is_read, problem = errors.attempt(self.take, self, command.name, execution)
      return not is_read and "printed what cannot be judged: " .. problem.message or nil
    end,
  }
end

---From here on an execution fails unless it gives them all.
---@param names string[]
---@return Metric[]
function Reading:metrics(names)
  self.needed = names
  return tables.map(names, function(name)
    local function read(execution)
      return (self.costs[execution] or {})[name]
    end
    return { name = name, title = name, unit = "number", read = read }
  end)
end

return numbers
