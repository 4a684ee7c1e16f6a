---Changes to a file's bytes that leave its length alone.
local files = require "linebench.base.files"

local patches = {}

---@alias Patches table<integer, string> New bytes by their place, counted from 0. None overlap.

---@param bytes string
---@param changes Patches
---@return string
function patches.apply(bytes, changes)
  local places, parts, done = {}, {}, 0
  for at in pairs(changes) do
    places[#places + 1] = at
  end
  table.sort(places)
  for index, at in ipairs(places) do
    parts[2 * index - 1], parts[2 * index] = bytes:sub(done + 1, at), changes[at]
    done = at + #changes[at]
  end
  parts[#parts + 1] = bytes:sub(done + 1)
  return table.concat(parts)
end

---These files are written for every layout, and need never reach the disk. ext4 would send one there at
---once, during the timing, if it overwrote another or were renamed over it.
---@param path string
---@param bytes string
function patches.write(path, bytes)
  os.remove(path)
  files.overwrite(path, bytes)
end

return patches
