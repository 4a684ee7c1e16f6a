---Names the folders among the targets. Records are filed by name, so two folders must not share one, in one
---command or over several.
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local read = require "linebench.results.read"
local store = require "linebench.results.store"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

-- Where in the results folder a tree's records are filed.
local SHELVES = { ".", "local", "insights", "insights/local", "ab", "ab-files" }

---A folder that has gone was probably moved, so it leaves its name to the next.
---@param results string
---@param name string
---@return string? directory The folder of the newest result under that name, if it is still there.
local function owner_of(results, name)
  local stored = tables.flatten(tables.map(SHELVES, function(shelf)
    return store.list(paths.join(results, shelf, name))
  end))
  local newest = table.remove(tables.sorted_by(stored, function(each)
    return paths.name(paths.parent(each.path))
  end))
  local corpus = (newest and read.record(newest.kind, newest.path) or {}).corpus
  local directory = corpus and corpus.name == name and system.real_path(paths.absolute(corpus.checkout))
  return directory and files.kind(directory) == "directory" and directory or nil
end

---A folder keeps the name under which it is filed. One whose name is taken gains that of its parent.
---@param results string The results folder.
---@param list Target[] Each tree once. The names are changed.
return function(results, list)
  local uses, taken = {}, {}
  for _, corpus in ipairs(tables.pluck(list, "corpus")) do
    local key = corpus.name:lower()
    uses[key], taken[key] = (uses[key] or 0) + 1, taken[key] or corpus.path
  end
  local function name_of(target)
    local directory, short = target.directory, target.corpus.name
    local longer = text.valid_utf8(paths.name(paths.parent(directory))) .. "-" .. short
    local name, number, holder = longer, 1, owner_of(results, longer)
    while uses[name:lower()] or taken[name:lower()] or holder and holder ~= directory do
      number = number + 1
      name = ("%s-%d"):format(longer, number)
      holder = owner_of(results, name)
    end
    if taken[short:lower()] or holder then
      return name
    end
    local owner = owner_of(results, short)
    return (owner == directory or not owner and uses[short:lower()] == 1) and short or name
  end
  for _, target in ipairs(list) do
    if not target.corpus.path then
      target.corpus.name = name_of(target)
      taken[target.corpus.name:lower()] = true
    end
  end
end
