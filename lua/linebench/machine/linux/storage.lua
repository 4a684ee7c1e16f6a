---The filesystem and the disk under a path, on Linux.
local paths = require "linebench.base.paths"
local sysfs = require "linebench.machine.sysfs"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local linux_storage = {}

local NETWORK_TYPES =
  text.word_set("nfs nfs4 cifs smb3 ceph afs lustre fuse.sshfs fuse.glusterfs fuse.rclone davfs")
local HOST_FOLDER_TYPES = text.word_set("9p drvfs virtiofs vboxsf fuse.vmhgfs-fuse prl_fs fakeowner")

local function unescape(field)
  return (field:gsub("\\(%d%d%d)", function(octal)
    return string.char(tonumber(octal, 8))
  end))
end

---The table is in mounting order, and a later mount hides whatever lies at or under its place.
---@return {number: string, type: string, source: string}?
local function mount_of(path)
  local found
  for _, line in ipairs(text.lines(sysfs.read("/proc/self/mountinfo") or "")) do
    local number, place, type, source = line:match("^%d+ %d+ (%S+) %S+ (%S+) .- %- (%S+) (%S*)")
    -- The root can be listed after mounts that were moved into it.
    if number and paths.within(path, unescape(place)) then
      local is_late_root = place == "/" and found and found.place ~= "/"
      found = is_late_root and found
        or { number = number, place = place, type = type, source = unescape(source) }
    end
  end
  return found
end

---Follows partitions, LVM and encryption down to a real disk.
local function disk_under(block)
  local lower = sysfs.list(block .. "/slaves")[1]
  if lower then
    return disk_under(sysfs.resolve(block .. "/slaves/" .. lower) or block .. "/slaves/" .. lower)
  end
  return sysfs.exists(block .. "/partition") and disk_under(paths.parent(block)) or block
end

local function describe_disk(disk)
  local speed = sysfs.read(disk .. "/device/device/current_link_speed")
  local width = sysfs.read(disk .. "/device/device/current_link_width")
  local parts = { sysfs.read(disk .. "/device/model") }
  if #parts == 0 then
    return nil -- A virtual disk, which claims to spin whatever it is stored on.
  end
  parts[#parts + 1] = sysfs.read(disk .. "/queue/rotational") == "1" and "spinning" or nil
  parts[#parts + 1] = speed and width and ("%s x%s"):format(speed, width)
  return table.concat(parts, ", ")
end

local function uuid_of(block)
  return tables.find(sysfs.list("/dev/disk/by-uuid"), function(uuid)
    return paths.name(sysfs.resolve("/dev/disk/by-uuid/" .. uuid) or "") == paths.name(block)
  end)
end

---@param path string Links resolved.
---@return Storage
function linux_storage.describe(path)
  local mount = mount_of(path)
  if not mount then
    return {}
  end
  -- btrfs gives each subvolume a number that no block device has.
  local node = text.starts_with(mount.source, "/dev/") and sysfs.resolve(mount.source)
  local block = sysfs.resolve("/sys/dev/block/" .. mount.number)
    or node and sysfs.resolve("/sys/class/block/" .. paths.name(node))
    or nil
  return {
    filesystem = mount.type .. " " .. mount.source,
    device = block and describe_disk(disk_under(block)),
    volume = block and uuid_of(block),
    mount = NETWORK_TYPES[mount.type] and "network" or HOST_FOLDER_TYPES[mount.type] and "host" or nil,
  }
end

return linux_storage
