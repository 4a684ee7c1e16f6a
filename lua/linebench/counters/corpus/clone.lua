---Fetches a corpus with the git command: one commit, its files byte for byte as they were committed.
local checkout = require "linebench.counters.corpus.checkout"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local folder_lock = require "linebench.base.folder_lock"
local git_command = require "linebench.revisions.git"
local http = require "linebench.base.http"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local clone = {}

local CONFIG = { ["core.autocrlf"] = "false", ["core.eol"] = "lf", ["core.longpaths"] = "true" }

-- This file outranks the tree's own .gitattributes.
local ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding\n"

-- git tells why a fetch failed only in words, which are read here and nowhere else.
local FAILURE_PATTERNS = {
  disk_full = { "No space left", "quota exceeded" },
  transient = {
    "error: 5%d%d",
    "HTTP 5%d%d",
    "reset by peer",
    "early EOF",
    "Empty reply",
    "transfer closed",
  },
}

---@return string address A relative path follows the working directory, as it does everywhere else.
---@return boolean is_local
local function address_of(remote)
  if paths.is_absolute(remote) or not remote:find("^[^/]+:") then
    return paths.absolute(remote), true
  end
  return remote, text.starts_with(remote, "file://")
end

local function git(directory, words, options)
  local answer, message = git_command.run(directory, words, options)
  return answer or errors.fail("%s; check the disk's free space and the folder's permissions", message)
end

---@param message string git's own.
---@return "disk_full"|"transient"|nil
local function failure_kind(message)
  return tables.find(tables.keys(FAILURE_PATTERNS), function(kind)
    return tables.find(FAILURE_PATTERNS[kind], function(pattern)
      return message:find(pattern)
    end)
  end)
end

local function fetch_once(context, directory, revision, with_progress)
  local words =
    { "fetch", with_progress and "--progress" or "--quiet", "--depth=1", "--no-tags", "origin", revision }
  return git_command.run(directory, words, {
    settings = { "http.lowSpeedLimit=1", "http.lowSpeedTime=120", "gc.auto=0", "maintenance.auto=false" },
    -- git cannot read the terminal from its own process group, so ssh must fail rather than ask there.
    env = {
      GIT_ALLOW_PROTOCOL = context.settings.offline and "file" or nil,
      SSH_ASKPASS = os.getenv("SSH_ASKPASS") or "false",
      SSH_ASKPASS_REQUIRE = "force",
      LC_ALL = "C",
    },
    stderr = with_progress and "inherit" or nil,
  })
end

local function fetch_commit(context, directory, corpus)
  local revision = corpus.commit or "HEAD"
  -- On a terminal git draws its own progress, and we cannot read why it failed; the next attempt tells.
  if context.console.is_terminal and fetch_once(context, directory, revision, true) then
    return
  end
  for attempt = 1, math.huge do
    local fetched, message = fetch_once(context, directory, revision, false)
    local kind = message and failure_kind(message)
    local pause_s = kind == "transient" and http.RETRY_PAUSES_S[attempt]
    if fetched then
      return
    elseif kind == "disk_full" then
      errors.fail("the disk is full; free some space, or choose another with --corpus-path (%s)", message)
    elseif not pause_s then
      local remote = http.for_display(corpus.remote)
      errors.fail(
        "cannot fetch %s from %s; check `remote`, `commit` and the connection (%s)",
        revision,
        remote,
        message
      )
    end
    context.console:warn(("%s; trying again in %d s"):format(message, pause_s))
    process.pause(pause_s --[[@as integer]])
  end
end

local function build(context, corpus, directory)
  -- Whatever git's defaults are: a pinned commit is SHA-1, and libgit2 reads no reftable.
  git(
    directory,
    { "init", "--quiet", "--template=" },
    { env = { GIT_DEFAULT_HASH = "sha1", GIT_DEFAULT_REF_FORMAT = "files" } }
  )
  for _, key in ipairs(tables.keys(CONFIG)) do
    git(directory, { "config", key, CONFIG[key] })
  end
  files.write(paths.join(directory, ".git/info/attributes"), ATTRIBUTES)
  git(directory, { "remote", "add", "origin", (address_of(corpus.remote)) })
  fetch_commit(context, directory, corpus)
  git(directory, { "checkout", "--quiet", "--detach", "FETCH_HEAD" })
end

---Whether a checkout holds nothing but what a fetch put there: no change, branch, stash or ignored file.
local function is_replaceable(directory)
  local state = checkout.inspect(directory)
  local fetched = files.read(paths.join(directory, ".git/FETCH_HEAD")) or ""
  return (state.clean or state.name_clashes > 0)
    and text.starts_with(fetched, state.head or "")
    and git_command.read(directory, { "for-each-ref" }) == ""
    and git_command.read(directory, { "ls-files", "--others", "--directory" }) == ""
end

---Fails if fetching would cost the user anything that is in the directory.
---@param corpus Corpus
---@param directory string
function clone.check_destination(corpus, directory)
  local kind = files.kind(directory)
  if not kind or (kind == "directory" and #files.list(directory) == 0) then
    return
  elseif not checkout.is_repository(directory) then
    errors.fail(
      "%s is not a git checkout and is left alone; move it away, or choose --corpus-path",
      directory
    )
  elseif not is_replaceable(directory) then
    errors.fail(
      "%s is not at %s, and is left alone since it holds changes or branches; "
        .. "check that commit out yourself, move the folder away, or choose --corpus-path",
      directory,
      corpus.commit or "any commit"
    )
  end
end

---@param corpus Corpus
---@param directory string
---@return boolean held Whether the directory is at the pinned commit, or at any if none is pinned.
function clone.is_held(corpus, directory)
  local head = checkout.is_repository(directory) and checkout.head(directory) or nil
  return head ~= nil and head == (corpus.commit or head)
end

---A folder cannot be renamed over another, so the former one steps aside for a moment.
local function put_in_place(fresh, directory, aside)
  if files.kind(directory) then
    files.move(directory, aside)
  end
  local moved, cause = system.rename(fresh, directory)
  -- Once renamed again it is never taken back, so it may be left half removed.
  system.rename(aside, moved and fresh or directory)
  if not moved then
    files.fail_writing(directory, cause)
  end
end

---The new checkout is made beside the directory and then takes its place.
---@param context Context
---@param corpus Corpus One with a remote.
---@param directory string
---@return boolean fetched False if it was here already.
function clone.corpus(context, corpus, directory)
  directory = system.real_path(directory) or directory
  local parent, name = paths.parent(directory), paths.name(directory)
  local staging_path = folder_lock.staging_path(parent, name)
  if not files.kind(staging_path) and clone.is_held(corpus, directory) then
    return false
  end
  local _ <close> = folder_lock.wait_for(context.console, parent)
  local aside = paths.join(staging_path, "former")
  if files.kind(aside) and not files.kind(directory) then
    files.move(aside, directory)
  end
  local staging <close> = folder_lock.staging(system.real_path(parent) or parent, name)
  if clone.is_held(corpus, directory) then
    return false
  end
  clone.check_destination(corpus, directory)
  local allowed, reason = http.may_connect(context)
  if not allowed and not select(2, address_of(corpus.remote)) then
    errors.fail(reason --[[@as string]])
  end
  context.console:line(("%s: fetching from %s"):format(corpus.name, http.for_display(corpus.remote)))
  local fresh = paths.join(staging.path, "new")
  files.make_directory(fresh)
  build(context, corpus, fresh)
  clone.check_destination(corpus, directory)
  put_in_place(fresh, directory, aside)
  return true
end

return clone
