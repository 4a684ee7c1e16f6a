---How much memory programs could still take.
local cgroups = require "linebench.machine.linux.cgroups"
local runtime = require "host.runtime"
local sysfs = require "linebench.machine.sysfs"

local memory = {}

---@return number? bytes Nil where the system does not tell.
function memory.available_bytes()
  if runtime.system ~= "linux" then
    local installed = require("linebench.machine." .. runtime.system).identity().ram_bytes
    return installed and installed / 2
  end
  local free_kb = tonumber((sysfs.field("/proc/meminfo", "MemAvailable") or ""):match("^%d+"))
  -- A container sees the host's memory there, and its own limit in its control group.
  return free_kb and math.min(free_kb * 1024, cgroups.memory_bytes())
end

return memory
