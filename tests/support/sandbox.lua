-- A throwaway folder with its own home, in which specs run the real binary.
local files = require "linebench.base.files"
local json = require "linebench.base.json"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local search_path = require "tests.support.search_path"
local tables = require "linebench.base.tables"

local sandbox = {}

sandbox.BINARY = runtime.executable

-- A program built from tests/support/programs/NAME.c.
function sandbox.program(name)
  return paths.join(paths.parent(runtime.executable), "tests", name)
end

-- macOS's file systems take only UTF-8 names. Pass the running spec's `pending`.
function sandbox.needs_names_of_any_bytes(pending)
  return runtime.system == "linux" or pending("file names must be UTF-8 here")
end

-- The path of a real counter. Without one the running spec is reported as skipped, so pass its `pending`.
function sandbox.real_counter(name, pending)
  return process.which(name) or pending("real counter missing: " .. name)
end

-- A path inside the reference data. Without it the running spec is reported as skipped.
function sandbox.test_data(relative, pending)
  local root = os.getenv("LINEBENCH_TEST_DATA") or ""
  return root ~= "" and paths.absolute(paths.join(root, relative))
    or pending("LINEBENCH_TEST_DATA is not set")
end

-- The path of "idle" or "busy": 6,000 consecutive wall times of tokei on a shared machine, in seconds.
-- With "turns-" or "shared-" in front: a line for each round of two copies under that schedule.
function sandbox.trace(name)
  return paths.absolute(("tests/traces/%s.txt"):format(name))
end

-- The flags that cut the program's own waits short.
sandbox.HURRIED = { "--plugin", paths.absolute("tests/support/hurried.lua") }
-- The flags that cut its budgets short.
sandbox.FAST_CLOCK = { "--plugin", paths.absolute("tests/support/plugins/fast_clock.lua") }

local Sandbox = {}
Sandbox.__index = Sandbox

-- `local box <close> = sandbox.new()`. The working directory is box.root; results go to box:path("results").
function sandbox.new()
  local temporary = files.temporary_directory()
  local box = setmetatable({ root = temporary.path }, Sandbox)
  files.make_directory(box:path("home"))
  files.make_directory(box:path("tmp"))
  box.data_directory = box:path("home/.local/share/linebench")
  if runtime.system == "macos" then
    box.data_directory = box:path("home/Library/Application Support/linebench")
  end
  box.env = {
    HOME = box:path("home"),
    TMPDIR = box:path("tmp"),
    LINEBENCH_LOCK = box:path("tmp/linebench.lock"),
    LINEBENCH_OFFLINE = "1",
  }
  local unset = "XDG_DATA_HOME XDG_CONFIG_HOME SUDO_UID SUDO_GID SUDO_USER LINEBENCH_TARGET LINEBENCH_OUT "
    .. "LINEBENCH_COUNTERS GITHUB_TOKEN GH_TOKEN NO_COLOR CLICOLOR CLICOLOR_FORCE"
  for name in unset:gmatch("%S+") do
    box.env[name] = false
  end
  return box
end

-- A sandbox whose linebench goes by plugins/stated_clock.lua, so its verdicts are the same on any machine.
function sandbox.stated()
  local box = sandbox.new()
  files.copy("tests/support/plugins/stated_clock.lua", box.data_directory .. "/plugins/stated_clock.lua")
  return box
end

-- Shell text that takes so many seconds: by stating them where the clock is stated, and otherwise asleep.
function sandbox.taking(seconds)
  return ('if [ "$STATED_CLOCK" ]; then echo "took %s" >&2; else sleep %s; fi'):format(seconds, seconds)
end

function Sandbox:__close()
  files.remove(self.root)
end

function Sandbox:path(relative)
  return paths.is_absolute(relative) and relative or paths.join(self.root, relative)
end

function Sandbox:write(relative, bytes)
  files.make_directory(paths.parent(self:path(relative)))
  local file <close> = assert(io.open(self:path(relative), "wb"))
  assert(file:write(bytes))
  return self:path(relative)
end

function Sandbox:write_program(relative, source)
  files.make_runnable(self:write(relative, source))
  return self:path(relative)
end

-- Writes { ["src/a.c"] = "..." } under a folder and returns the folder's path.
function Sandbox:tree(relative, contents)
  files.make_directory(self:path(relative))
  for name, bytes in pairs(contents) do
    self:write(paths.join(relative, name), bytes)
  end
  return self:path(relative)
end

function Sandbox:read(relative)
  return assert(files.read(self:path(relative)))
end

function Sandbox:read_json(relative)
  return assert(json.read(self:path(relative)))
end

function Sandbox:exists(relative)
  return files.kind(self:path(relative)) ~= nil
end

function Sandbox:list(relative)
  return files.list(self:path(relative))
end

-- Keeps the machine's own counters out of this sandbox's runs, unless the spec has set a PATH.
function Sandbox:hide_counters()
  self.env.PATH = self.env.PATH or search_path.without_counters()
end

-- Runs any program here. Returns { status, stdout, stderr, output (both) }. Options: env, directory, stdin.
-- A given counter runs without those on the machine's PATH.
function Sandbox:execute(argv, options)
  options = options or {}
  local line = table.concat(argv, " ")
  local is_given_alone = line:find("--given", 1, true) and not line:find("--counters[ =]")
  local hidden = is_given_alone and { PATH = search_path.without_counters() } or nil
  -- The host keeps only the last 4 KB of standard error, and under --json a run prints more there.
  local is_long = argv[2] == "--json" and (argv[3] == "run" or argv[3] == "demo")
  local said = is_long and runtime.system ~= "windows" and os.tmpname()
  local execution = assert(process.run {
    argv = said and tables.concat({ "/bin/sh", "-c", 'exec "$@" 2>"$0"', said }, argv) or argv,
    env = process.environment(tables.merge(hidden, self.env, options.env)),
    directory = self:path(options.directory or self.root),
    stdin = options.stdin,
    stdout = "capture",
    timeout_s = options.timeout_s or 300,
  })
  if said then
    execution.stderr = assert(files.read(said))
    files.remove(said)
  end
  execution.status = execution.exit_code
  execution.output = execution.stdout .. execution.stderr
  return execution
end

-- Runs linebench. Nested lists are spliced in: box:run { "run", tree, QUICK }.
function Sandbox:run(words, options)
  local argv = { sandbox.BINARY }
  for _, word in ipairs(words) do
    tables.extend(argv, type(word) == "table" and word or { word })
  end
  return self:execute(argv, options)
end

-- Runs linebench and fails the spec, showing the output, unless it exits with that status.
function Sandbox:expect(status, words, options)
  local result = self:run(words, options)
  if result.status ~= status then
    error(("exit status %s, expected %d:\n%s"):format(result.status, status, result.output), 2)
  end
  return result
end

-- As `expect`, with --json; returns the document, then the result.
function Sandbox:expect_json(status, words, options)
  local result = self:expect(status, tables.concat({ "--json" }, words), options)
  return assert(json.decode(result.stdout)), result
end

return sandbox
