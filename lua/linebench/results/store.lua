---Finds the records under a results folder.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local registry = require "linebench.base.registry"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local store = {}

---@class Stored
---@field kind string
---@field path string Of the record's file.
---@field relative string The same, from the results folder.

---@param directory string
---@return string? kind Of the record that it holds.
---@return string? path
function store.record_in(directory)
  local prefix = paths.join(directory, "")
  -- Runs are by far the most, so they are looked for first.
  if files.kind(prefix .. "run.json") == "file" then
    return "run", prefix .. "run.json"
  end
  for _, kind in ipairs(registry.names "record") do
    if files.kind(prefix .. kind .. ".json") == "file" then
      return kind, prefix .. kind .. ".json"
    end
  end
end

local function record_files()
  return text.enumerate(
    tables.map(registry.all "record", function(kind)
      return kind.name .. ".json"
    end),
    "or"
  )
end

---@param typed string A result's folder, or the record inside it.
---@return string kind
---@return string path Of the record's file.
function store.locate(typed)
  local path = paths.absolute(typed)
  local kind, inside = store.record_in(path)
  if kind and inside then
    return kind, inside
  elseif not files.kind(path) then
    errors.refuse("%s does not exist; name a result's folder, as `done.` prints it", typed)
  elseif files.kind(path) == "directory" then
    local below = store.list(path)
    local advice = files.kind(paths.join(path, "samples.partial"))
        and "it was interrupted, and samples.partial has the samples taken until then"
      or #below > 0 and ("name one result, such as %s"):format(
        paths.for_display(paths.parent(below[#below].path))
      )
      or "name a result's folder, as `done.` prints it, and load its plugin if it has one"
    errors.refuse("%s holds no %s; %s", typed, record_files(), advice)
  end
  local stem, extension = paths.split_extension(path)
  if extension ~= "json" or not registry.get("record", stem) then
    errors.refuse("%s is not a record; name a %s, or its folder", typed, record_files())
  end
  return stem, path
end

---@param walk {found: Stored[], visited: table<string, true>}
---@param real string The folder with links resolved: none is walked twice.
local function visit(walk, directory, relative, real)
  if walk.visited[real] then
    return
  end
  walk.visited[real] = true
  local kind, path = store.record_in(directory)
  if kind then
    table.insert(walk.found, { kind = kind, path = path, relative = relative .. kind .. ".json" })
  end
  if kind and relative ~= "" then
    return
  end
  local prefix, real_prefix = paths.join(directory, ""), paths.join(real, "")
  for _, name in ipairs(files.list(directory)) do
    local child = prefix .. name
    local info = name ~= ".git" and system.lstat(child)
    local resolved = info and info.kind == "directory" and real_prefix .. name
      or info and info.kind == "link" and files.kind(child) == "directory" and system.real_path(child)
    if resolved then
      visit(walk, child, relative .. name .. "/", resolved)
    end
  end
end

---Looks at any depth, since results copied from other machines may be nested.
---@param results_directory string It need not exist.
---@return Stored[] records Sorted by path, folder by folder.
function store.list(results_directory)
  local walk = { found = {}, visited = {} }
  visit(walk, results_directory, "", system.real_path(results_directory) or results_directory)
  return walk.found
end

return store
