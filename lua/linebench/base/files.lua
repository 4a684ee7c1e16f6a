---Whole files and folders. Reading answers `nil, message`; a failed write raises a problem.
local errors = require "linebench.base.errors"
local paths = require "linebench.base.paths"
local system = require "linebench.base.system"

local files = {}

local CHUNK_BYTES = 1 << 16
local OWNER_ALL = tonumber("700", 8) --[[@as integer]]
local RUNNABLE = tonumber("755", 8) --[[@as integer]]
-- ENOSPC, and EDQUOT, whose number differs by system.
local IS_DISK_FULL = { [28] = true, [require("host.runtime").system == "macos" and 69 or 122] = true }

---@param path string
---@return "file"|"directory"|"other"|nil kind Of what a link leads to; nil if nothing is there.
function files.kind(path)
  local info = not path:find("\0", 1, true) and system.stat(path) or nil
  return info and info.kind --[[@as "file"|"directory"|"other"|nil]]
end

local function too_large(path, limit_bytes)
  return nil, ("%s: larger than the limit of %g MB; is it the right file?"):format(path, limit_bytes / 2 ^ 20)
end

---@param path string
---@param limit_bytes? integer A larger file is not read.
---@return string? bytes
---@return string? message
function files.read(path, limit_bytes)
  local file <close>, message = io.open(path, "rb")
  if not file then
    return nil, message
  end
  local info = limit_bytes and system.stat(path)
  if info and info.size > limit_bytes and info.kind == "file" then
    return too_large(path, limit_bytes)
  end
  local chunks, size = {}, 0
  while true do
    local chunk, cause = file:read(CHUNK_BYTES)
    if cause then
      return nil, ("%s: %s"):format(path, cause)
    elseif not chunk then
      return table.concat(chunks)
    end
    chunks[#chunks + 1], size = chunk, size + #chunk
    if limit_bytes and size > limit_bytes then
      return too_large(path, limit_bytes)
    end
  end
end

---@param directory string
---@return string[] names Sorted; none if it cannot be listed.
function files.list(directory)
  local names = system.list(directory) or {}
  table.sort(names)
  return names
end

---Its problem has the kind `disk_full` if the system gave that cause.
---@param path string
---@param cause? string
---@param errno? integer
function files.fail_writing(path, cause, errno)
  local reason = tostring(cause):match("([^:]*)$"):gsub("^ ", "")
  errors.fail_as(
    IS_DISK_FULL[errno] and "disk_full" or nil,
    ("cannot write %s: %s; check the disk's free space and the folder's permissions"):format(path, reason)
  )
end

---Makes its parents too.
---@param path string
function files.make_directory(path)
  if files.kind(path) == "directory" then
    return
  end
  if paths.parent(path) ~= path then
    files.make_directory(paths.parent(path))
  end
  local made, cause, errno = system.make_directory(path)
  if not made and files.kind(path) ~= "directory" then
    files.fail_writing(path, cause, errno)
  end
end

---Fills a temporary file and renames it, so that `path` is whole or as it was.
---@param path string
---@param fill fun(file: file*): any, string?, integer?
---@param mode? integer
local function replace(path, fill, mode)
  files.make_directory(paths.parent(path))
  local temporary =
    paths.join(paths.parent(path), (".%s.%d.tmp"):format(paths.name(path), system.process_id()))
  local file, cause, errno = io.open(temporary, "wb")
  local done = file ~= nil ---@type boolean?
  if file then
    for _, step in ipairs { fill, file.flush, system.sync } do
      if done then
        done, cause, errno = step(file)
      end
    end
    file:close()
  end
  if done and mode then
    done, cause = system.set_mode(temporary, mode)
  end
  if done then
    done, cause = system.rename(temporary, path)
  end
  if not done then
    system.remove(temporary)
    files.fail_writing(path, cause, errno)
  end
end

---@param path string Its folder is made if need be.
---@param bytes string
function files.write(path, bytes)
  replace(path, function(file)
    return file:write(bytes)
  end)
end

---@param mode "wb"|"ab"
local function write_in_place(path, bytes, mode)
  local file, cause = io.open(path, mode)
  if file then
    -- A long write fails at once, and a short one only when the file is closed.
    local _, write_cause = file:write(bytes)
    local _, close_cause = file:close()
    cause = write_cause or close_cause
  end
  if cause then
    files.fail_writing(path, cause)
  end
end

---@param path string
---@param bytes string
function files.append(path, bytes)
  write_in_place(path, bytes, "ab")
end

---With no temporary file, so it suits a device such as /dev/stdout, and may leave a file half written.
---@param path string
---@param bytes string
function files.overwrite(path, bytes)
  write_in_place(path, bytes, "wb")
end

local function copy(from, to, mode)
  local source <close> = errors.need(io.open(from, "rb"))
  replace(to, function(file)
    while true do
      local chunk, cause = source:read(CHUNK_BYTES)
      if not chunk then
        return not cause, cause
      end
      local written, message = file:write(chunk)
      if not written then
        return nil, message
      end
    end
  end, mode)
end

---@param from string
---@param to string Its folder is made if need be.
function files.copy(from, to)
  copy(from, to)
end

---The copy is runnable from the moment it has its name.
---@param from string
---@param to string Its folder is made if need be.
function files.copy_program(from, to)
  copy(from, to, RUNNABLE)
end

---@param from string
---@param to string On the same disk.
function files.move(from, to)
  local moved, cause = system.rename(from, to)
  if not moved then
    files.fail_writing(to, cause)
  end
end

---@param path string
function files.make_runnable(path)
  local done, cause = system.set_mode(path, RUNNABLE)
  if not done then
    files.fail_writing(path, cause)
  end
end

---Removes a file or a whole folder, as far as it can. Links are not followed.
---@param path string
function files.remove(path)
  local info = system.lstat(path)
  if info and info.kind == "directory" then
    system.set_mode(path, OWNER_ALL)
    for _, name in ipairs(files.list(path)) do
      files.remove(paths.join(path, name))
    end
  end
  system.remove(path)
end

---@param folder string
---@param visit fun(path: string): any Gets each file below, and each link to one. Git's own are left out.
---@return any found Its first answer.
function files.find(folder, visit)
  for _, name in ipairs(files.list(folder)) do
    local path = paths.join(folder, name)
    local is_folder = name ~= ".git" and (system.lstat(path) or {}).kind == "directory"
    local found = is_folder and files.find(path, visit) or files.kind(path) == "file" and visit(path)
    if found then
      return found
    end
  end
end

---@class TemporaryDirectory Removed by `<close>`.
---@field path string Absolute, links resolved.
local TemporaryDirectory = {}

function TemporaryDirectory:__close()
  files.remove(self.path)
end

---@param prefix? string The start of its path; by default a name in the system's temporary folder.
---@return TemporaryDirectory
function files.temporary_directory(prefix)
  prefix = prefix or paths.join(paths.temporary(), "linebench-")
  local path, cause = system.make_temporary_directory(prefix)
  if not path then
    files.fail_writing(paths.parent(prefix), cause)
  end
  ---@cast path string
  return setmetatable({ path = system.real_path(path) or path }, TemporaryDirectory)
end

return files
