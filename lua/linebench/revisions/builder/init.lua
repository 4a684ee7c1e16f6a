---Builds revisions by a shell line. Each gets a slot: a folder in which it stays while it is timed.
---Every command builds every side afresh, since nothing here can know all that a build depends on.
local cache = require "linebench.revisions.builder.cache"
local capture = require "linebench.revisions.layouts.capture"
local description = require "linebench.machine.description"
local errors = require "linebench.base.errors"
local exclusive = require "linebench.machine.exclusive"
local files = require "linebench.base.files"
local git_command = require "linebench.revisions.git"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local secrets = require "linebench.base.secrets"
local shell = require "linebench.base.shell"
local snapshot = require "linebench.revisions.snapshot"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local tool_caches = require "linebench.revisions.builder.tool_caches"

local builder = {}

local LOG_LINES, LOG_BYTES = 30, 8 << 10
local ROOM_BYTES = 1 << 20
local LIBRARY_LIST = "/etc/ld.so.cache"
local TOKENS = { "GITHUB_TOKEN", "GH_TOKEN" }
-- An older Go would also download the one that go.mod asks for.
local OFFLINE = {
  GOPROXY = "off",
  CARGO_NET_OFFLINE = "true",
  RUSTUP_AUTO_INSTALL = "0",
  npm_config_offline = "true",
  PIP_NO_INDEX = "1",
  UV_OFFLINE = "1",
  GIT_ALLOW_PROTOCOL = "file",
}

---@class BuildRecipe
---@field line? string Without one, the files are used as they are.
---@field folder string Where it runs, from the top of the repository.
---@field program string What to call the file at `{binary}`.
---@field needs_binary boolean
---@field keeps_links boolean So that they can be repeated.

---@class Slot All slots' paths have one length.
---@field path string
---@field dir string The revision's files, and what the build left among them.
---@field binary string
---@field started string A file that was written just before the build.
---@field ended string A file that was written just after it.

---@class Builder On `<close>` the slots are emptied of all but their tools' caches.
---@field recipe BuildRecipe
---@field package context Context
---@field package exclusive Exclusive No build overlaps anyone's timing.
---@field package cache BuildCache
---@field package workshop string
local Builder = {}
Builder.__index = Builder

---@param from Repository
---@param recipe BuildRecipe
---@return Builder
function builder.open(from, recipe)
  local opened = { context = from.context, recipe = recipe, exclusive = exclusive.acquire(from.context) }
  opened.cache = cache.open(from.context)
  -- A cache may be restored on another machine, and `native` code is for the cpu that built it.
  opened.workshop = opened.cache:entry {
    from.common_directory,
    recipe.line or "",
    recipe.folder,
    description.cpu(),
    tostring(recipe.keeps_links),
  }
  return setmetatable(opened, Builder)
end

---@param slot string
---@return boolean has_cargo Its cache is among what is left.
local function empty(slot)
  local has_cargo = false
  for _, name in ipairs { "dir", "cache" } do
    local path = paths.join(slot, name)
    if (system.lstat(path) or {}).kind == "directory" then
      has_cargo = select(2, tool_caches.prune(path)) or has_cargo
    else
      files.remove(path)
    end
  end
  files.remove(paths.join(slot, "bin"))
  capture.prune(slot)
  return has_cargo
end

function Builder:__close()
  local _ <close> = self.exclusive
  local _ <close> = self.cache
  for _, name in ipairs(files.list(self.workshop)) do
    empty(paths.join(self.workshop, name))
  end
end

---@class BuildFailure
---@field text string Reads on from the revision's name.
---@field log string Its end, and where the whole is.

---@package
---@param reason string
---@param log_path string
---@return BuildFailure
function Builder:failure(reason, log_path)
  local log <close> = io.open(log_path, "rb")
  if log then
    log:seek("set", math.max(0, log:seek("end") - LOG_BYTES))
  end
  local lines, recipe = text.lines(text.valid_utf8(secrets.mask(log and log:read("a") or ""))), self.recipe
  local shown = table.move(lines, math.max(1, #lines - LOG_LINES + 1), #lines, 1, {})
  local is_kept = not self.context.settings.dry_run and self.context.settings.build_cache_mb > 0
  table.insert(shown, "the whole log " .. (is_kept and "is " .. paths.for_display(log_path) or "is not kept"))
  if recipe.folder ~= "" then
    table.insert(shown, ("it ran in %s, as linebench did; --repo . runs it at the top"):format(recipe.folder))
  end
  for _, name in ipairs(TOKENS) do
    if os.getenv(name) and not recipe.line:find(name, 1, true) then
      table.insert(shown, ("it did not see %s, which a build gets only if its line names it"):format(name))
    end
  end
  return { text = "does not build: the build line " .. reason, log = table.concat(shown, "\n") }
end

---After a failure. A search would otherwise pass over every commit, as one that does not build.
---@package
---@param folder string
function Builder:require_room(folder)
  local probe = paths.join(folder, "room")
  local has_room, problem = errors.attempt(files.write, probe, ("x"):rep(ROOM_BYTES))
  files.remove(probe)
  if not has_room and problem.kind == "disk_full" then
    errors.fail(
      "the disk of %s is full; free some space, or lower build-cache-mb in the conf",
      paths.for_display(self.cache.directory)
    )
  end
end

---@package
---@param slot Slot
---@param log_path string
---@return string? reason Why it failed.
function Builder:run_line(slot, log_path)
  local line, kept, settings = assert(self.recipe.line), paths.join(slot.path, "cache"), self.context.settings
  local directory = self.recipe.folder == "" and slot.dir or paths.join(slot.dir, self.recipe.folder)
  local env = tables.merge(
    { PWD = directory },
    (settings.offline or settings.dry_run) and OFFLINE or nil,
    tool_caches.cgo_environment(slot.dir, LIBRARY_LIST),
    self.recipe.keeps_links and capture.environment(slot.path) or nil
  )
  for _, name in ipairs(TOKENS) do
    env[name] = line:find(name, 1, true) and os.getenv(name)
  end
  files.make_directory(kept)
  files.make_directory(paths.parent(slot.binary))
  local execution, message = process.run {
    argv = shell.argv(shell.fill(line, { binary = slot.binary, cache = kept, dir = slot.dir })),
    directory = directory,
    env = git_command.environment(env),
    stdout = "file",
    stdout_path = log_path,
    stderr = "stdout",
  }
  local reason = not execution and message or process.failure(execution --[[@as host.Execution]])
  if not reason then
    return self.recipe.needs_binary and files.kind(slot.binary) ~= "file" and "left no file at {binary}"
      or nil
  end
  self:require_room(slot.path)
  return reason
end

---A slot's path is the same in every command, since compilers' caches go by paths.
---@param number integer A slot whose earlier build is no longer needed.
---@param of Snapshot
---@return Slot slot
---@return BuildFailure? failure
---@return string[] absent The submodules that could not be had.
function Builder:build(number, of)
  local path = paths.join(self.workshop, ("%03d"):format(number))
  local slot = {
    path = path,
    dir = paths.join(path, "dir"),
    binary = paths.join(path, "bin", self.recipe.program .. (runtime.system == "windows" and ".exe" or "")),
    started = paths.join(path, "started"),
    ended = paths.join(path, "ended"),
  }
  local dates_path, log_path = paths.join(path, "dates.json"), paths.join(path, "build.log")
  local earlier = empty(path) and files.read(dates_path) or nil
  files.remove(dates_path)
  local is_written, absent = errors.attempt(snapshot.check_out, of, slot.dir)
  if not is_written then
    self:require_room(path)
    return slot, { text = "cannot be checked out", log = absent.message }, {}
  end
  local dates = self.recipe.line and tool_caches.backdate(slot.dir, earlier)
  files.write(slot.started, "")
  local reason = self.recipe.line and self:run_line(slot, log_path)
  if reason then
    return slot, self:failure(reason, log_path), absent
  elseif dates then
    files.write(dates_path, dates)
  end
  -- A file as the linker left it times slower than a copy.
  if (system.lstat(slot.binary) or {}).kind == "file" then
    files.copy_program(slot.binary, slot.binary)
  end
  files.write(slot.ended, "")
  return slot, nil, absent
end

return builder
