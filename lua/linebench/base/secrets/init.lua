---Keeps passwords and tokens out of what is shown and written. All that leaves goes through `mask`.
---A secret that was seen once is known from then on, and is masked too where a program echoes it.
local find = require "linebench.base.secrets.find"
local signs = require "linebench.base.secrets.signs"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local secrets = {}

local MASK = "***"
local MASKED = "%*%*%*%d*"
-- A longer one is masked even inside a word.
local LONGEST_WHOLE_WORD = 11

local value_of = {} ---@type table<string, string> By spelling.
local spellings = {} ---@type string[] The longest first.
local echoes = {} ---@type string[] Those that are masked wherever they stand.
local mask_of, masks_made = {}, 0
local knows_environment = false

local function insert_by_length(list, spelling)
  local at = #list + 1
  while at > 1 and #list[at - 1] < #spelling do
    at = at - 1
  end
  table.insert(list, at, spelling)
end

local function is_masked(value)
  return value:find("^" .. MASKED .. "$")
end

---@param value string
local function learn(value)
  if value_of[value] or is_masked(value) then
    return
  end
  local quoted = { value, (value:gsub("'", "'\\''")), (value:gsub('[\\"]', "\\%0")) }
  local decoded = value:gsub("%%(%x%x)", function(digits)
    return string.char(tonumber(digits, 16))
  end)
  for _, spelling in ipairs(tables.concat(quoted, { decoded }, text.matches(value, "[^\r\n]+"))) do
    if not value_of[spelling] then
      value_of[spelling] = value
      insert_by_length(spellings, spelling)
      if not signs.is_ordinary(spelling) then
        insert_by_length(echoes, spelling)
      end
    end
  end
end

---Secrets are numbered, so that two commands that differ in nothing else keep two names. A hash would let
---anyone try passwords against it.
---@param spelling string
---@return string
local function mask_for(spelling)
  local value = value_of[spelling]
  if value and not mask_of[value] then
    masks_made = masks_made + 1
    mask_of[value] = masks_made == 1 and MASK or MASK .. masks_made
  end
  return mask_of[value] or spelling
end

local function only_learn(spelling)
  return spelling
end

---@param source string
---@param spans SecretSpan[]
---@param replace fun(spelling: string): string
local function replace_spans(source, spans, replace)
  local pieces, from = {}, 1
  for _, span in ipairs(spans) do
    local value = source:sub(span.first, span.last)
    -- In `'TOKEN=*** make'` the secret has gone already.
    if not value:find("^" .. MASKED .. "%f[^%w*]") then
      learn(value)
      tables.extend(pieces, { source:sub(from, span.first - 1), replace(value) })
      from = span.last + 1
    end
  end
  return table.concat(pieces) .. source:sub(from)
end

---@param source string
---@param replace fun(spelling: string): string
local function replace_by_form(source, replace)
  if source:find("=", 1, true) or source:find("--", 1, true) then
    source = replace_spans(source, find.assigned(source, spellings), replace)
  end
  return source:find("://", 1, true) and replace_spans(source, find.in_addresses(source), replace) or source
end

---@param source string
local function mask_echoes(source)
  for _, echo in ipairs(echoes) do
    if source:find(echo, 1, true) then
      local spans, first, last = {}, source:find(echo, 1, true)
      while first do
        local is_in_word = source:find("^%w", last + 1) or (first > 1 and source:find("^%w", first - 1))
        if #echo > LONGEST_WHOLE_WORD or not is_in_word then
          spans[#spans + 1] = { first = first, last = last }
        end
        first, last = source:find(echo, last + 1, true)
      end
      source = replace_spans(source, spans, mask_for)
    end
  end
  return source
end

---For variables that a program is given, which it may echo.
---@param variables table<string, string|false>
function secrets.note_variables(variables)
  for name, value in pairs(variables) do
    if value and signs.is_secret(name:upper(), value) then
      learn(value)
    elseif value then
      replace_by_form(value, only_learn)
    end
  end
end

---Where a word is one assignment, its value may hold spaces and quotes.
---@param words string[]
---@param index integer
---@return string? value The secret that ends that word.
local function whole_value(words, index)
  local word, previous = words[index], words[index - 1]
  previous = type(previous) == "string" and previous or ""
  if not (word:find("=", 1, true) or previous:find("--", 1, true)) then
    return nil
  end
  if previous:find("^%-%-%a[%w-]*$") and not word:find("^%-") and signs.is_secret(previous, word) then
    return word
  end
  local is_one = previous:find("^%-%-env$")
    or previous:find("%f[%w]env$")
    or previous:find("^[%u_][%w_]*=%S*$")
  local assignment = is_one and word or word:match("^%-%-env=(.*)") or ""
  for name, at in assignment:gmatch("%f[%w_]([%w_]+)=()") do
    if signs.is_secret(name:upper(), assignment:sub(at)) then
      return assignment:sub(at)
    end
  end
  local flag, value = word:match("^(%-%-[%w-]+)=(.*)")
  return flag and signs.is_secret(flag, value) and value or nil
end

---For a command line, ours or a program's.
---@param words string[]
function secrets.note_words(words)
  for index, word in ipairs(words) do
    local value = whole_value(words, index)
    if value then
      learn(value)
    else
      replace_by_form(word, only_learn)
    end
  end
end

---@param source string
---@return string
local function mask_text(source)
  return mask_echoes(replace_by_form(source, mask_for))
end

---Whether a key is a name of ours, in lower case. The same few come up in every block of a page.
---@type table<string, boolean>
local is_our_name = setmetatable({}, {
  __index = function(known, key)
    known[key] = key:find("^[%l_]+$") ~= nil
    return known[key]
  end,
})

---@param holder table
---@param key any
---@param is_environment boolean
---@return string
local function mask_member(holder, key, is_environment)
  local member = holder[key]
  local is_variable = type(key) == "string"
    and (is_environment or not is_our_name[key] and key:find("^%u[%u%d_]*$"))
  local value = is_variable and signs.is_secret(key:upper(), member) and member
    or math.type(key) == "integer" and whole_value(holder, key)
  if not value then
    return mask_text(member)
  end
  learn(value)
  return member:sub(1, -#value - 1) .. mask_for(value)
end

---Tables that hold no secret are not copied.
local function mask_table(holder, is_environment, seen)
  if seen[holder] then
    return seen[holder]
  end
  seen[holder] = holder
  local changes
  for key, member in next, holder do
    local masked = type(member) == "table" and mask_table(member, key == "env", seen)
      or type(member) == "string" and mask_member(holder, key, is_environment)
      or member
    -- A name of ours stays, whatever a variable holds.
    local masked_key = type(key) == "string" and not is_our_name[key] and mask_text(key) or key
    if masked_key ~= key or (masked ~= member and type(member) ~= "number") then
      changes = tables.extend(changes or {}, { { key, masked_key, masked } })
    end
  end
  if changes then
    local copy = tables.merge(holder)
    for _, change in ipairs(changes) do
      copy[change[1]] = nil
      copy[change[2]] = change[3]
    end
    seen[holder] = setmetatable(copy, getmetatable(holder))
  end
  return seen[holder]
end

---@generic T
---@param value T Text, or data that holds text. It is left unchanged.
---@return T masked
function secrets.mask(value)
  if not knows_environment then
    knows_environment = true
    secrets.note_variables(system.environment())
  end
  local known_before = #echoes
  local masked = type(value) == "string" and mask_text(value)
    or type(value) == "table" and mask_table(value, false, {})
    or value
  -- What was learnt on the way may stand in a part that had been passed.
  return #echoes > known_before and secrets.mask(value) or masked
end

---For comparing the records of two commands, whose secrets are numbered each in its own way.
---@param source string
---@return string
function secrets.blank(source)
  return (secrets.mask(source):gsub(MASKED, MASK))
end

return secrets
