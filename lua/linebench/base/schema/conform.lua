---Checks decoded JSON against a shape in place. `schema.check` copies and explains; this only answers, which
---is several times quicker, and a page reads thousands of records.
local schema = require "linebench.base.schema"

local conform = {}

-- Within these bounds no quotient or square of two recorded numbers overflows.
local LARGEST, SMALLEST = 1e30, 1e-60

local type, next, math_type = type, next, math.type

---@alias Test fun(value: any): boolean

---@type table<Shape, Test>
local tests = {
  [schema.string] = function(value)
    return type(value) == "string"
  end,
  [schema.integer] = function(value)
    return math_type(value) == "integer"
  end,
  [schema.number] = function(value)
    if type(value) ~= "number" then
      return false
    end
    local size = value < 0 and -value or value
    return size < LARGEST and (size > SMALLEST or size == 0)
  end,
}

local test_for

---JSON's arrays have a length and its objects none; an empty one passes for either.
local function collection_test(test, is_list)
  return function(value)
    if type(value) ~= "table" or (next(value) ~= nil and (#value > 0) ~= is_list) then
      return false
    end
    for _, item in next, value do
      if not test(item) then
        return false
      end
    end
    return true
  end
end

---@param fields Field[]
---@param others? Shape
local function table_test(fields, others)
  local strings, integers, numbers, rest, field_tests, by_key = {}, {}, {}, {}, {}, {}
  local keys_by_shape = { [schema.string] = strings, [schema.integer] = integers, [schema.number] = numbers }
  for _, field in ipairs(fields) do
    table.insert(keys_by_shape[field[2]] or rest, field[1])
    field_tests[field[1]], by_key[field[1]] = test_for(field[2]), field
  end
  local function holds(value, key)
    local item, field = value[key], by_key[key]
    if item ~= nil then
      return field_tests[key](item)
    elseif field.default ~= nil then
      value[key] = field[2].read(field.default)
      return true
    end
    return field.optional or field.nullable
  end
  return function(value)
    if type(value) ~= "table" or #value > 0 then
      return false
    end
    -- Most fields are plain values that are in order, and a call for each would double the time.
    for index = 1, #strings do
      if type(value[strings[index]]) ~= "string" and not holds(value, strings[index]) then
        return false
      end
    end
    for index = 1, #integers do
      local item = value[integers[index]]
      if not (item and math_type(item) == "integer" or holds(value, integers[index])) then
        return false
      end
    end
    for index = 1, #numbers do
      local item = value[numbers[index]]
      local is_usual = type(item) == "number" and item < LARGEST and (item > SMALLEST or item == 0)
      if not (is_usual or holds(value, numbers[index])) then
        return false
      end
    end
    for index = 1, #rest do
      if not holds(value, rest[index]) then
        return false
      end
    end
    if others then
      for key, item in next, value do
        if not (by_key[key] or test_for(others)(item)) then
          return false
        end
      end
    end
    return true
  end
end

---@param shape Shape
---@return Test
function test_for(shape)
  tests[shape] = tests[shape]
    or shape.fields and table_test(shape.fields, shape.value)
    or (shape.item or shape.value) and collection_test(test_for(shape.item or shape.value), shape.item ~= nil)
    or function(value)
      return select(2, shape.read(value, true)) == nil
    end
  return tests[shape]
end

---@param value any Gets its defaults. Unknown keys are kept.
---@param shape Shape One without `schema.refine`, whose rules and conversions are not applied.
---@return true? conforms
---@return string? message
function conform.check(value, shape)
  if test_for(shape)(value) then
    return true
  end
  local _, fault = shape.read(value, true)
  -- Nobody writes these files by hand, so there is no advice to add what is missing.
  return nil,
    fault and schema.explain(fault.is_missing and { path = fault.path, message = "is missing" } or fault)
      or "it holds a number too large or too small to be measured"
end

return conform
