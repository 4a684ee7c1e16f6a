---A user's git repository, and its commits. Nothing here writes to it.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local git_command = require "linebench.revisions.git"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local repository = {}

local LATEST_S = 1 << 34

-- With a private index, these would still start programs, or write beside the user's own.
local SETTINGS =
  { "core.fsmonitor=", "core.hooksPath=/dev/null", "core.splitIndex=false", "index.sparse=false" }

---@class Repository
---@field context Context
---@field directory string Its top, or the repository itself if it is bare.
---@field git_directory string
---@field common_directory string What its linked worktrees share.
---@field is_bare boolean
---@field is_shallow boolean
local Repository = {}
Repository.__index = Repository

---@class GitOptions
---@field env? table<string, string>
---@field input? string

---@param context Context
---@param directory string
---@param words string[]
---@param options? GitOptions
---@return string? stdout Without its last line end.
---@return string? message
function repository.git(context, directory, words, options)
  options = options or {}
  local argv, settings = { "git" }, context.settings
  for _, setting in ipairs(SETTINGS) do
    tables.extend(argv, { "-c", setting })
  end
  local stdin = options.input and paths.join(context:scratch(), "git-input")
  if stdin then
    files.write(stdin, options.input)
  end
  local env = {
    GIT_OPTIONAL_LOCKS = "0",
    GIT_ALLOW_PROTOCOL = (settings.offline or settings.dry_run) and "file" or nil,
  }
  local output, message = process.output(
    tables.extend(argv, words),
    { directory = directory, env = git_command.environment(tables.merge(env, options.env)), stdin = stdin }
  )
  return output and (output:gsub("\n$", "")), message
end

---@param context Context
---@param directory string The repository, or any folder in it.
---@return Repository?
---@return string? message
function repository.find(context, directory)
  local asked =
    { "--is-bare-repository", "--is-shallow-repository", "--absolute-git-dir", "--git-common-dir" }
  local answer, message = repository.git(context, directory, tables.concat({ "rev-parse" }, asked))
  if not answer then
    return nil, message
  end
  local bare, shallow, own, common = table.unpack(text.lines(answer))
  local top = bare == "false" and repository.git(context, directory, { "rev-parse", "--show-toplevel" })
  local found = {
    context = context,
    directory = top or own,
    git_directory = own,
    common_directory = paths.is_absolute(common) and common or paths.absolute(paths.join(directory, common)),
    is_bare = not top,
    is_shallow = shallow == "true",
  }
  return setmetatable(found, Repository), nil
end

---@param context Context
---@param typed? string `--repo`; the working directory by default.
---@return Repository
function repository.open(context, typed)
  local directory = paths.absolute(typed or ".")
  if files.kind(directory) ~= "directory" then
    errors.refuse("--repo: %s is not a folder; name a git checkout on this machine", typed)
  end
  if not process.which("git") then
    errors.refuse("revisions are read by `git`, which was not found; install it or put it on PATH")
  end
  local found, message = repository.find(context, directory)
  return found
    or errors.refuse(
      "%s is no git repository that can be read (%s); name one with --repo",
      directory,
      message
    )
end

---@param words string[]
---@param options? GitOptions
---@return string? stdout
---@return string? message
function Repository:ask(words, options)
  return repository.git(self.context, self.directory, words, options)
end

---As `ask`, for what must succeed.
---@param words string[]
---@param options? GitOptions
---@return string stdout
function Repository:git(words, options)
  local output, message = self:ask(words, options)
  return output or errors.fail("in %s, %s", self.directory, message)
end

---@class Commit
---@field id string
---@field tree string
---@field parents string[]
---@field date string When it was committed.
---@field subject string

---@param typed string Anything that git takes for a commit.
---@return Commit?
function Repository:find_commit(typed)
  local id = not typed:find("^[-^]") and self:ask { "rev-parse", "--verify", "--quiet", typed }
  local format = "--format=%H%x00%T%x00%P%x00%ct%x00%s"
  local shown = id and self:ask { "rev-list", "-1", "--encoding=UTF-8", format, id .. "^{commit}", "--" }
  if not shown then
    return nil
  end
  local commit, tree, parents, seconds, subject = shown:match("\n(%x+)\0(%x+)\0(.-)\0(.-)\0(.*)")
  -- git takes any number for a date.
  local date_s = math.max(0, math.min(tonumber(seconds) or 0, LATEST_S))
  return {
    id = commit,
    tree = tree,
    parents = text.matches(parents, "%x+"),
    date = os.date("!%Y-%m-%dT%H:%M:%SZ", math.floor(date_s)),
    subject = text.valid_utf8(subject),
  }
end

---@param typed string
---@return Commit
function Repository:commit(typed)
  local found = self:find_commit(typed)
  if found then
    return found
  end
  local known = text.lines(self:git { "for-each-ref", "--format=%(refname:short)" })
  local nearest = tables.index_of(known, "origin/" .. typed) and "origin/" .. typed
    or text.nearest(typed, known)
  local advice = nearest and ("did you mean `%s`?"):format(nearest)
    or self.is_shallow and "the clone is shallow, so `git fetch --unshallow` may bring it"
    or "name a branch, a tag or a commit's id"
  return errors.refuse("`%s` is no commit of %s; %s", typed, self.directory, advice)
end

---@param id string
---@return integer? commits It and its ancestors: a later commit has more. A shallow clone cannot tell.
function Repository:depth(id)
  return not self.is_shallow and math.tointeger(tonumber(self:git { "rev-list", "--count", id, "--" })) or nil
end

---The way from one commit to a later one, along first parents wherever they lead there.
---@param from string
---@param to string
---@return string[]? ids With both ends, the oldest first. Nil unless `from` is an ancestor of `to`.
function Repository:line(from, to)
  local parents = { [from] = {} }
  for _, row in
    ipairs(text.lines(self:git { "rev-list", "--ancestry-path", "--parents", to, "^" .. from, "--" }))
  do
    local ids = text.matches(row, "%x+")
    parents[table.remove(ids, 1) or ""] = ids
  end
  local line, at = {}, parents[to] and to
  while at do
    line[#line + 1] = at
    at = tables.find(parents[at], function(parent)
      return parents[parent]
    end)
  end
  return line[1] and tables.reversed(line) or nil
end

---@param typed string Such as `v1.0..main`.
---@param may_fork? boolean The ends may lie on two branches. The line then starts where those part.
---@return string[] line
---@return boolean is_from_fork
function Repository:range(typed, may_fork)
  local good, bad = text.trim(typed):match("^(.-[^.])%.%.([^.].*)$")
  good, bad = good or typed:match("^(.-[^.])%.%.$"), bad or "HEAD"
  if not good then
    errors.refuse("`%s` is no range; write GOOD..BAD with two dots, as in v1.0..main", typed)
  end
  local from, to = self:commit(good).id, self:commit(bad).id
  local start = may_fork and self:fork_point(from, to) or from
  local line = self:line(start, to)
  if not line or start == to then
    local advice = self:line(to, from) and from ~= to and ("write %s..%s, the older first"):format(bad, good)
      or self.is_shallow and "the clone is shallow, so `git fetch --unshallow` may help"
      or may_fork and "name two commits of one history"
      or "`git merge-base` names a commit that is"
    errors.refuse("%s is not an ancestor of %s; %s", good, bad, advice)
  end
  return assert(line), start ~= from
end

---@param id string
---@param to string
---@return string[] ids The commits up to `to` with the message of its `git revert`, the oldest first.
function Repository:reverts(id, to)
  local said = "--grep=This reverts commit " .. id
  return text.matches(
    self:git { "rev-list", "--reverse", "--fixed-strings", said, to, "^" .. id, "--" },
    "%x+"
  )
end

---@param one string
---@param other string
---@return string? id Their newest common ancestor.
function Repository:fork_point(one, other)
  return (self:ask { "merge-base", one, other })
end

return repository
