---What moves a benchmark on Linux, beyond the cpu and the disk.
local hypervisors = require "linebench.machine.hypervisors"
local cgroups = require "linebench.machine.linux.cgroups"
local numbers = require "linebench.base.numbers"
local sysfs = require "linebench.machine.sysfs"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local linux_details = {}

local CPU = "/sys/devices/system/cpu/"
local SWITCH = { ["0"] = "off", ["1"] = "on" }
local INVERTED_SWITCH = { ["0"] = "on", ["1"] = "off" }

local function turbo()
  return INVERTED_SWITCH[sysfs.read(CPU .. "intel_pstate/no_turbo")]
    or SWITCH[sysfs.read(CPU .. "cpufreq/boost") or sysfs.read(CPU .. "cpu0/cpufreq/boost")]
end

local function power_source()
  local source
  for _, name in ipairs(sysfs.list("/sys/class/power_supply")) do
    local supply = "/sys/class/power_supply/" .. name
    -- A mouse's battery has the scope `Device`.
    if sysfs.read(supply .. "/type") == "Battery" and sysfs.read(supply .. "/scope") ~= "Device" then
      source = sysfs.read(supply .. "/status") == "Discharging" and "battery" or source or "mains"
    end
  end
  return source
end

local function virtualisation()
  local flags = text.matches(sysfs.field("/proc/cpuinfo", "flags") or "", "%S+")
  local hypervisor = sysfs.read("/sys/hypervisor/type")
  local firmware = hypervisors.named_by(
    sysfs.read("/sys/class/dmi/id/sys_vendor"),
    sysfs.read("/sys/class/dmi/id/product_name")
  )
  if hypervisor or tables.index_of(flags, "hypervisor") then
    return firmware or hypervisor or "virtual machine"
  end
  -- Only x86 has the flag, so only there does its absence mean anything.
  return #flags > 0 and "none" or firmware
end

local function container()
  return sysfs.read("/run/systemd/container")
    or sysfs.exists("/run/.containerenv") and "podman"
    or sysfs.exists("/.dockerenv") and "docker"
    or (sysfs.read("/proc/self/cgroup") or ""):find("kubepods", 1, true) and "kubernetes"
    or nil
end

---@return MachineDetails
function linux_details.read()
  local quota_cores = cgroups.cpu_cores()
  return {
    turbo = turbo(),
    smt = SWITCH[sysfs.read(CPU .. "smt/active")],
    energy_preference = sysfs.read(CPU .. "cpu0/cpufreq/energy_performance_preference"),
    power_source = power_source(),
    virtualisation = virtualisation(),
    container = container(),
    cpu_limit_cores = quota_cores < math.huge and numbers.round(quota_cores, 2) or nil,
  }
end

return linux_details
