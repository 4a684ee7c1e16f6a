---Reads records back: ours, and those of any release of the Rust linebench.
local conform = require "linebench.base.schema.conform"
local files = require "linebench.base.files"
local head = require "linebench.results.head"
local json = require "linebench.base.json"
local methods = require "linebench.engine.methods"
local paths = require "linebench.base.paths"
local registry = require "linebench.base.registry"

local read = {}

local NEWER = "has `extended.version` %s, and this linebench knows up to %d; open it with a newer linebench"
local UNKNOWN_METHOD = "was made by the method %s, version %d; open it with a newer linebench"

---Reads a record of any kind. Absent fields get their defaults, and unknown ones are kept.
---@param kind string
---@param path string The file, or its folder.
---@return any record Nil if it cannot be used.
---@return string? message Names the file and the cause.
---@return string? cause The cause alone, the same on every machine.
function read.record(kind, path)
  local found = files.kind(path)
  if found == "directory" then
    path = paths.join(path, kind .. ".json")
    found = files.kind(path)
  end
  ---@type string?, string?
  local source, message = nil, path .. " is not a file"
  if found == "file" then
    source, message = files.read(path, json.LIMIT_BYTES)
  end
  if not source then
    return nil, "cannot read " .. tostring(message), "cannot be read"
  end
  local record, fault = json.decode(source)
  local version = type(record) == "table" and type(record.extended) == "table" and record.extended.version
  local cause
  if fault then
    cause = "is not valid JSON: " .. fault
  elseif type(version) == "number" and version > head.EXTENDED_VERSION then
    cause = (NEWER):format(version, head.EXTENDED_VERSION)
  else
    fault = select(2, conform.check(record, registry.get("record", kind).layout))
    cause = fault and "is damaged: " .. fault
  end
  local named = not cause and record.extended and record.extended.method
  if named and not methods.find(named) then
    cause = (UNKNOWN_METHOD):format(named.name, named.version)
  end
  if cause then
    return nil, path .. " " .. cause, cause
  end
  return record
end

return read
