---Whether an entry of Defender's exclusion lists covers a program. docs/platforms.md has the sources.
local text = require "linebench.base.text"

local exclusions = {}

local SYSTEM_PROFILE = "%systemroot%/system32/config/systemprofile"

---Defender runs as LocalSystem, so these are that account's folders and never the user's.
local SERVICE_VARIABLES = {
  userprofile = SYSTEM_PROFILE,
  appdata = SYSTEM_PROFILE .. "/appdata/roaming",
  localappdata = SYSTEM_PROFILE .. "/appdata/local",
  temp = "%systemroot%/temp",
  tmp = "%systemroot%/temp",
}

local MACHINE_VARIABLES = text.word_set(
  "allusersprofile commonprogramfiles commonprogramfiles(x86) programdata "
    .. "programfiles programfiles(x86) programw6432 public systemdrive systemroot windir"
)

local function machine_variable(name)
  return MACHINE_VARIABLES[name] and os.getenv(name:upper())
end

local function normalised(path)
  return (text.trim(path):lower():gsub("\\", "/"):gsub("^//%?/", ""):gsub("/+", "/"):gsub("/$", ""))
end

local function expanded(entry)
  return normalised((entry:lower():gsub("%%(.-)%%", SERVICE_VARIABLES):gsub("%%(.-)%%", machine_variable)))
end

---`*` and `?` stay within one folder's or file's name, and cannot stand for the drive.
local function as_pattern(entry)
  local wildcards = entry:find("^[*?]") and {} or { ["*"] = "[^/]*", ["?"] = "[^/\128-\191][\128-\191]*" }
  return "^" .. entry:gsub("%p", function(sign)
    return wildcards[sign] or text.as_pattern(sign)
  end)
end

---An entry such as `C:\tools\:{ScanType:full}` holds for certain scans, and real-time scanning goes on.
---@return string place Empty when the entry does not hold for it.
local function without_context(entry)
  local place, context = entry:match("^(.*)\\:{(.*)}%s*$")
  if not place then
    return entry
  end
  return context:gsub("PathType:%a+", ""):gsub("ScanTrigger:OnAccess", ""):find("%w") and "" or place
end

---@param entry string Of ExclusionPath: a file, or a folder with all that lies under it.
---@param binary string
---@return boolean
function exclusions.covers_file(entry, binary)
  local place = expanded(without_context(entry))
  return place ~= "" and (normalised(binary) .. "/"):find(as_pattern(place) .. "/") ~= nil
end

---@param entry string Of ExclusionProcess: an image name, which takes no wildcards, or a full path.
---@param binary string
---@return boolean
function exclusions.covers_process(entry, binary)
  local image, path = expanded(entry), normalised(binary)
  if not image:find("/", 1, true) then
    return image == path:match("[^/]*$")
  end
  -- A `*` that ends the entry reaches into subfolders.
  return path:find(as_pattern(image) .. (image:find("/%*$") and "" or "$")) ~= nil
end

return exclusions
