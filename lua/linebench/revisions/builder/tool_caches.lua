---What may outlast a build: only the caches of tools that notice for themselves when an entry is stale. A
---configured build folder does not, and would carry one day's options or one revision's into another.
local files = require "linebench.base.files"
local json = require "linebench.base.json"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local tool_caches = {}

local OF_CARGO = tables.set { ".fingerprint", "build", "deps", "incremental" }
local NATIVE = tables.set { "o", "a", "so", "dylib", "obj", "lib", "dll" }
local MARK_BYTES = 4096

local function says(path, words)
  return (files.read(path, MARK_BYTES) or ""):find(words, 1, true) ~= nil
end

---A project may have a `cache/download` of its own, and all beside it would then outlast a build.
---@param folder string
---@return boolean
local function holds_go_modules(folder)
  local downloads = paths.join(folder, "cache", "download")
  return files.kind(downloads) == "directory"
    and files.find(downloads, function(path)
      return path:find("[/\\]@v[/\\]")
    end) ~= nil
end

---@param folder string
---@return boolean is_cache Of Go, ccache or npm. Their entries are named after all that went into them.
local function is_keyed_by_content(folder)
  return says(paths.join(folder, "README"), "cached build artifacts from the Go build system")
    or says(paths.join(folder, "CACHEDIR.TAG"), "ccache")
    or holds_go_modules(folder)
    or paths.name(folder) == "_cacache"
end

---@param path string
---@return boolean is_cached It lies in such a cache, or is Python's bytecode, so it is safe to share.
function tool_caches.holds(path)
  local folder = paths.parent(path)
  return paths.name(folder) == "__pycache__"
    or folder ~= path and (is_keyed_by_content(folder) or tool_caches.holds(folder))
end

---cargo cannot see all that a build script reads. So the project's own run again, and those that compile C.
---@param folder string cargo's `build`, with folders named PACKAGE-HASH.
local function forget_scripts(folder)
  local is_doubted = {}
  for _, name in ipairs(files.list(folder)) do
    local package = name:gsub("%-%x+$", "")
    is_doubted[package] = is_doubted[package]
      or files.find(paths.join(folder, name), function(path)
        local stem, extension = paths.split_extension(path)
        if extension == "d" and stem:find("^build_script_") then
          local sources = ((files.read(path) or ""):match(": ([^\n]*)") or ""):gsub("\\", "/")
          return not (sources:find("/registry/src/") or sources:find("/git/checkouts/"))
        end
        return NATIVE[extension]
      end)
  end
  for _, name in ipairs(files.list(folder)) do
    if is_doubted[name:gsub("%-%x+$", "")] then
      files.remove(paths.join(folder, name))
    end
  end
end

---Removes all else.
---@param folder string
---@return boolean is_kept Some cache is left in it.
---@return boolean has_cargo
function tool_caches.prune(folder)
  if is_keyed_by_content(folder) then
    return true, false
  end
  local is_profile = files.kind(paths.join(folder, ".fingerprint")) == "directory"
  local is_kept, has_cargo = is_profile, is_profile
  system.set_mode(folder, tonumber("700", 8) --[[@as integer]])
  for _, name in ipairs(files.list(folder)) do
    local path = paths.join(folder, name)
    if (system.lstat(path) or {}).kind ~= "directory" or name == ".git" then
      files.remove(path)
    elseif not (is_profile and OF_CARGO[name]) then
      local is_inner_kept, has_inner_cargo = tool_caches.prune(path)
      is_kept, has_cargo = is_kept or is_inner_kept, has_cargo or has_inner_cargo
    elseif name == "build" then
      forget_scripts(path)
    end
  end
  if not is_kept then
    files.remove(folder)
  end
  return is_kept, has_cargo
end

---cargo goes by when a source was written. So one that is as it was at the last build gets that time again.
---@param checkout string
---@param earlier? string What this gave for the last build here, if cargo's cache of it is still there.
---@return string? dates To keep if the build succeeds.
function tool_caches.backdate(checkout, earlier)
  local function is_manifest(path)
    return paths.name(path) == "Cargo.toml"
  end
  if not (system.set_modified and files.find(checkout, is_manifest)) then
    return nil
  end
  local hash, known, dates = require "host.hash", json.decode(earlier or "") or {}, {}
  files.find(checkout, function(path)
    -- Through a link, the time of a file of the user's might be set.
    if assert(system.lstat(path)).kind == "link" then
      return
    end
    local key = hash.sha256(path .. (hash.sha256_file(path) or ""))
    if math.type(known[key]) == "integer" then
      system.set_modified(path, known[key])
    end
    dates[key] = assert(system.stat(path)).modified_s
  end)
  return json.encode(dates)
end

---Go's cache does not see the C libraries under cgo, so after an upgrade only the side whose code changed
---would be compiled against the new ones. It does see this variable.
---@param checkout string
---@param library_list string The file that the system rewrites whenever a library is installed.
---@return table<string, string>? changes To a build's environment.
function tool_caches.cgo_environment(checkout, library_list)
  local listed = system.stat(library_list)
  local is_go = listed
    and process.which("go")
    and files.find(checkout, function(path)
      return paths.name(path) == "go.mod"
    end)
  local flags = is_go and process.output({ "go", "env", "CGO_CPPFLAGS" }, { directory = "/" })
  if listed and flags then
    return {
      CGO_CPPFLAGS = text.trim(("%s -DLINEBENCH_LIBRARIES=%d"):format(text.trim(flags), listed.modified_s)),
    }
  end
end

return tool_caches
