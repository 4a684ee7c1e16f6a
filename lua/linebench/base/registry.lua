---Everything that can be added to, by kind and name: the built-in entries and the plugins' alike.
local tables = require "linebench.base.tables"

local registry = {}

---@alias Kind
---| "command"
---| "channel"
---| "reader"
---| "number_reader"
---| "insight"
---| "section"
---| "hook"
---| "definition"
---| "record"
---| "metric"
---| "schedule"
---| "method"

---@class Entry
---@field name? string Set by the registry.
---@field order? number Its place among its kind; 1000 by default, then by name.
---@field keeps_name? boolean No plugin may take its place, since the API or a record depends on it.

local DEFAULT_ORDER = 1000

---@type table<Kind, table<string, {source: string, entry: table?, is_users: boolean?, load: fun(): table}>>
local slots = setmetatable({}, {
  __index = function(by_kind, kind)
    by_kind[kind] = {}
    return by_kind[kind]
  end,
})

-- Verdicts and `verify` rest on these kinds.
local IS_FIXED = { record = true, metric = true }

---A user's entry takes the place of one of ours, so that a new built-in breaks no plugin.
---@param kind Kind
---@param name string
---@param source string Who adds it: `built-in`, or a plugin's path.
---@param load fun(): table Called when the entry is first used.
---@param is_users? boolean It is neither built in nor bundled.
---@return true? added
---@return string? message
function registry.add(kind, name, source, load, is_users)
  local taken = slots[kind][name]
  if taken and (taken.is_users or not is_users or IS_FIXED[kind] or registry.get(kind, name).keeps_name) then
    return nil,
      ("the %s `%s` is already registered (%s); choose another name"):format(kind, name, taken.source)
  end
  slots[kind][name] = { source = source, load = load, is_users = is_users }
  return true
end

---@param kind Kind
---@param name string
---@return any entry Nil if there is none.
---@return string? source
function registry.get(kind, name)
  local slot = slots[kind][name]
  if not slot then
    return nil
  end
  slot.entry = slot.entry or slot.load()
  slot.entry.name = name
  return slot.entry, slot.source
end

---@param kind Kind
---@return string[] names Sorted. Nothing is loaded.
function registry.names(kind)
  return tables.keys(slots[kind])
end

---@param kind Kind
---@return any[] entries In their order.
function registry.all(kind)
  local entries = {}
  for index, name in ipairs(registry.names(kind)) do
    entries[index] = registry.get(kind, name)
  end
  table.sort(entries, function(a, b)
    local first, second = a.order or DEFAULT_ORDER, b.order or DEFAULT_ORDER
    return first < second or (first == second and a.name < b.name)
  end)
  return entries
end

return registry
