---A corpus's checkout: where it is and what it holds. libgit2 is asked first, and the git command answers
---where libgit2 is absent or cannot read the repository.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local git_command = require "linebench.revisions.git"
local paths = require "linebench.base.paths"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local checkout = {}

---@class CheckoutState All absent, with no clashes, for a directory that is not a repository's top.
---@field head? string
---@field clean? boolean Absent when it could not be told.
---@field name_clashes integer The changed files, if each has a twin that differs only in case; else 0.
---@field problem? string Why the repository could not be read.

---@param settings Settings
---@param corpus_name string
---@return string directory It need not exist.
function checkout.directory_of(settings, corpus_name)
  local given = settings.corpus_path
  if given then
    return paths.name(given):lower() == corpus_name:lower() and given or paths.join(given, corpus_name)
  end
  return settings.corpora[corpus_name] or paths.join(settings.data_directory, "corpora", corpus_name)
end

---@param directory string
---@return boolean
function checkout.is_repository(directory)
  return files.kind(paths.join(directory, ".git")) ~= nil
end

local function ask_library(question, directory)
  local present, library = pcall(require, "host.git")
  if present then
    return (library[question](directory))
  end
end

---@param directory string A repository's top.
---@return string? commit Absent, with no message, before the first commit.
---@return string? message
function checkout.head(directory)
  local head = ask_library("head", directory)
  if head ~= nil then
    return head or nil
  end
  local answer, message = git_command.read(directory, { "rev-parse", "--revs-only", "HEAD" })
  return answer and answer:match("^%x+"), message
end

local function tree_paths(directory)
  local listing = ask_library("tree_paths", directory)
  if listing then
    return listing
  end
  return git_command.read(directory, { "ls-tree", "-r", "-z", "--name-only", "HEAD" })
end

---A submodule's files are left out, because git would read them under the submodule's own config.
local function changed_paths(directory)
  local settings, message = git_command.without_filters(directory)
  if not settings then
    return nil, message
  end
  local words = text.matches("status --porcelain -z --no-renames -unormal --ignore-submodules=dirty", "%S+")
  local listing, cause = git_command.read(directory, words, settings)
  return listing and text.matches(listing, "...([^\0]+)\0"), cause
end

local function count_name_clashes(directory, changed)
  local spellings = {}
  for _, path in ipairs(changed) do
    spellings[path:lower()] = 0
  end
  for path in (tree_paths(directory) or ""):lower():gmatch("[^\0]+") do
    spellings[path] = spellings[path] and spellings[path] + 1
  end
  local real_change = tables.find(changed, function(path)
    return spellings[path:lower()] < 2
  end)
  return real_change and 0 or #changed
end

---@param directory string
---@return CheckoutState
function checkout.inspect(directory)
  local state = { name_clashes = 0 }
  if not checkout.is_repository(directory) then
    return state
  end
  state.head, state.problem = checkout.head(directory)
  if state.problem then
    return state
  elseif ask_library("is_clean", directory) then
    state.clean = true
    return state
  end
  -- libgit2 takes a sparse checkout for a dirty one, so only its "clean" is believed.
  local changed, problem = changed_paths(directory)
  if changed then
    state.clean = #changed == 0
    state.name_clashes = state.clean and 0 or count_name_clashes(directory, changed)
  end
  state.problem = problem
  return state
end

---@param state CheckoutState Of a repository.
---@return string phrase Such as `clean` or `13 name clashes`.
function checkout.describe_changes(state)
  if state.name_clashes > 0 then
    return ("%d name clash%s"):format(state.name_clashes, state.name_clashes == 1 and "" or "es")
  elseif state.clean == nil then
    return ("changes unknown (%s)"):format(state.problem)
  end
  return state.clean and "clean" or "with uncommitted changes"
end

---The `files` of a corpus definition: a count that no index, working tree or ignore file can move.
---@param directory string A repository's top.
---@param extensions string[]
---@return integer count The files in HEAD's tree that carry one of the extensions, in any case.
---@return integer in_submodules How many of them belong to submodules that are checked out.
function checkout.count_files(directory, extensions)
  local listing, message = tree_paths(directory)
  if not listing then
    errors.fail("cannot list the commit of %s: %s; fetch the corpus again", directory, message)
  end
  ---@cast listing -nil
  local wanted, count = {}, 0
  for _, extension in ipairs(extensions) do
    wanted[extension:lower()] = true
  end
  for path in listing:lower():gmatch("[^\0]+") do
    count = count + (wanted[path:match("[^/]%.([^./]+)$")] and 1 or 0)
  end
  local in_submodules, modules = 0, files.read(paths.join(directory, ".gitmodules")) or ""
  for name in ("\n" .. modules):gmatch('\n%s*path%s*=%s*"?([^"\r\n]+)') do
    local inner = paths.join(directory, name)
    local is_linked = ("\0" .. listing):find("\0" .. name .. "\0", 1, true)
    if is_linked and checkout.is_repository(inner) then
      in_submodules = in_submodules + checkout.count_files(inner, extensions)
    end
  end
  return count + in_submodules, in_submodules
end

return checkout
