---The files that a program's command lines reach through `{suite}`, such as a header or a library.
local lb = require("linebench").api(1)

local tables = lb.tables

-- A program is measured again for its own part of these, and not for a change to the rest.
local SUITES_OWN = { "suite.toml", "expected", "inputs", "results", ".git" }

---@param suite game.Suite
---@param path string A file or a folder.
---@return string[] paths
local function files_at(suite, path)
  if lb.files.kind(path) ~= "directory" then
    return { path }
  end
  local programs = tables.pluck(suite.submissions, "file")
  return tables.map(lb.files.walk(path), function(relative)
    local is_own = path == suite.folder and tables.index_of(SUITES_OWN, relative:match("^[^/]*"))
      or tables.index_of(programs, lb.paths.name(relative))
    return not is_own and lb.paths.join(path, relative) or nil
  end)
end

---@param suite game.Suite
---@param recipe game.Recipe
---@return string[]? digests Nil if it reaches none.
return function(suite, recipe)
  local digests = {}
  for _, word in ipairs(tables.concat(recipe.run, table.unpack(recipe.build))) do
    local start = word:find(suite.folder, 1, true)
    -- In a shell's line or a list of paths, more follows the path. Then any file of the suite may be meant.
    local named = start and (lb.files.kind(word:sub(start)) and word:sub(start) or suite.folder)
    for _, path in ipairs(named and files_at(suite, named) or {}) do
      if lb.files.kind(path) == "file" then
        table.insert(digests, path .. " " .. tostring(lb.hash.sha256_file(path)))
      end
    end
  end
  return digests[1] and digests
end
