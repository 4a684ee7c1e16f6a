---The limits that Linux's control groups put on us, in either version of them.
local paths = require "linebench.base.paths"
local sysfs = require "linebench.machine.sysfs"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local cgroups = {}

local TOP = "/sys/fs/cgroup"

---@param controller string
---@param limit_of fun(folder: string): number?
---@return number least Of our own group and those above it; infinite if none has a limit.
local function tightest(controller, limit_of)
  local least = math.huge
  for controllers, group in (sysfs.read("/proc/self/cgroup") or ""):gmatch("%d+:([^:\n]*):(/[^\n]*)") do
    local top = controllers == "" and TOP
      or tables.index_of(text.comma_list(controllers), controller) and TOP .. "/" .. controller
    while top do
      least = math.min(least, limit_of(top .. group) or math.huge)
      top, group = group ~= "/" and top or nil, paths.parent(group)
    end
  end
  return least
end

---@return number cores Infinite without a quota.
function cgroups.cpu_cores()
  return tightest("cpu", function(folder)
    local quota, period = (sysfs.read(folder .. "/cpu.max") or ""):match("^(%d+) (%d+)$")
    local quota_us = tonumber(quota or sysfs.read(folder .. "/cpu.cfs_quota_us") or "")
    local period_us = tonumber(period or sysfs.read(folder .. "/cpu.cfs_period_us") or "")
    return quota_us and period_us and quota_us > 0 and quota_us / period_us or nil
  end)
end

---@return number bytes Infinite without a limit.
function cgroups.memory_bytes()
  return tightest("memory", function(folder)
    return tonumber(
      sysfs.read(folder .. "/memory.max") or sysfs.read(folder .. "/memory.limit_in_bytes") or ""
    )
  end)
end

return cgroups
