---The git command, pointed at one repository and kept from running the programs that its config names.
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local git_command = {}

local READ_TIMEOUT_S = 30

-- A git hook that starts us sets these for a repository of its own. The tokens are for GitHub's API alone.
local INHERITED = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_NAMESPACE "
  .. "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_SHALLOW_FILE GIT_PREFIX GIT_CONFIG GIT_DEFAULT_HASH "
  .. "GITHUB_TOKEN GH_TOKEN"

---@param changes? table<string, string>
---@return string[] env Ours, without what points git at another repository.
function git_command.environment(changes)
  local unset = {}
  for name in INHERITED:gmatch("%S+") do
    unset[name] = false
  end
  return process.environment(tables.merge(unset, { GIT_TERMINAL_PROMPT = "0" }, changes))
end

local function command_line(directory, settings, words)
  local argv = { "git", "--git-dir=" .. paths.join(directory, ".git"), "--work-tree=" .. directory }
  for _, setting in ipairs(tables.concat({ "core.fsmonitor=", "core.hooksPath=/dev/null" }, settings)) do
    tables.extend(argv, { "-c", setting })
  end
  return tables.extend(argv, words)
end

---@param directory string The repository's top.
---@param words string[]
---@param options? {settings: string[]?, env: table<string, string>?, timeout_s: number?, stderr: string?}
---@return string? stdout
---@return string? message
function git_command.run(directory, words, options)
  options = options or {}
  return process.output(command_line(directory, options.settings, words), {
    env = git_command.environment(options.env),
    directory = directory,
    timeout_s = options.timeout_s,
    stderr = options.stderr,
  })
end

---Asks without writing the index, and without the transports that a partial clone would fetch through.
---@param directory string
---@param words string[]
---@param settings? string[]
---@return string? stdout
---@return string? message
function git_command.read(directory, words, settings)
  return git_command.run(directory, words, {
    settings = settings,
    env = { GIT_OPTIONAL_LOCKS = "0", GIT_ALLOW_PROTOCOL = "none", GIT_NO_LAZY_FETCH = "1" },
    timeout_s = READ_TIMEOUT_S,
  })
end

---@param directory string
---@return string[]? settings They turn off the content filters, which git runs to compare or write a file.
---@return string? message
function git_command.without_filters(directory)
  local keys, message = git_command.read(directory, { "config", "--list", "--name-only", "-z" })
  if not keys then
    return nil, message
  end
  local settings = {}
  for _, key in ipairs(text.matches(keys, "[^\0]+")) do
    if text.starts_with(key, "filter.") then
      if key:find("=", 1, true) then
        return nil, ("its git config has a filter that cannot be turned off (%s); remove it"):format(key)
      end
      settings[#settings + 1] = key .. "="
    end
  end
  return settings
end

return git_command
