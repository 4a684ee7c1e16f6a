-- Trees and counters for specs. The fakes are shell scripts, for faults and for exact counts.
local files = require "linebench.base.files"
local sandbox = require "tests.support.sandbox"
local search_path = require "tests.support.search_path"

local counters = {}

counters.QUICK = { "--runs", "2", "--warmup", "0", "--settle", "0", "--no-prep" }
-- For a counter that is slow to start.
counters.ONCE = { "--runs", "1", "--warmup", "0", "--settle", "0", "--no-prep" }

-- Three C files of 4, 2 and 1 lines, and a Python file of 2.
function counters.small_tree(box, name)
  return box:tree(name or "tree", {
    ["src/a.c"] = "// adds\nint add(int a, int b) { return a + b; }\n\nint zero;\n",
    ["src/b.c"] = "int b;\nint bb;\n",
    ["c.c"] = "int c;\n",
    ["tool.py"] = "# tool\nprint(1)\n",
  })
end

counters.DEFINITION = [[
name = "%s"
volatile = ["took"]
[run]
args = ["{target}"]
json = ["--json"]
languages = ["--ext", "{extensions}"]
same-work = ["--plain"]
scrub-env = ["%s_SECRET"]
[read]
files = "files"
lines = "lines"
code = "code"
comments = "comments"
blanks = "blanks"
]]

local SCRIPT = [[
#!/bin/sh
case "$*" in
  --version) echo "NAME VERSION"; exit 0 ;;
esac
echo "NAME $*" >> 'LOG'
case "$*" in
  *--json) ON_CAPTURE
    echo "{\"took\":$$,\"files\":FILES,\"lines\":LINES,\"code\":LINES,\"comments\":0,\"blanks\":0}" ;;
  *) ON_TIMED ;;
esac
]]

-- Writes a fake's program alone, and returns its path. It logs each execution to calls.log.
-- Options: files, lines, version, and shell text for on_capture and on_timed.
function counters.fake_program(box, name, options)
  options = options or {}
  box:hide_counters()
  local values = {
    NAME = name,
    VERSION = options.version or "1.0",
    LOG = box:path("calls.log"),
    FILES = options.files or 3,
    LINES = options.lines or 7,
    ON_CAPTURE = options.on_capture or ":",
    ON_TIMED = options.on_timed or ":",
  }
  return box:write_program("bin/" .. name, (SCRIPT:gsub("[%u_]+", values)))
end

-- Writes a fake counter with its definition, and returns the flags that bring it into a run.
function counters.fake(box, name, options)
  local definition =
    box:write(("definitions/%s.toml"):format(name), counters.DEFINITION:format(name, name:upper()))
  return { "--add", definition, "--given", name .. "=" .. counters.fake_program(box, name, options) }
end

-- The flags that bring in a real counter.
function counters.real(name, pending)
  return { "--given", name .. "=" .. sandbox.real_counter(name, pending) }
end

-- Leaves these real counters, and no other, on the sandbox's PATH, in path/.
function counters.on_path(box, names, pending)
  files.make_directory(box:path("path"))
  for _, name in ipairs(names) do
    assert(require("posix.unistd").link(sandbox.real_counter(name, pending), box:path("path/" .. name), true))
  end
  box.env.PATH = box:path("path") .. ":" .. search_path.without_counters()
end

-- `wc -l` as a counter, with no filter and no file total. Returns the flags that bring it in.
function counters.every_line_code(box)
  local definition = 'name = "toy"\nversion-flag = ""\noutput = "text"\n'
    .. 'run = { args = ["{files}"], languages = [] }\nreader = { rows = ["{code}"], all-lines = true }\n'
  local program = box:write_program("bin/toy", '#!/bin/sh\ncat "$@" | wc -l\n')
  return { "--add", box:write("toy.toml", definition), "--given", "toy=" .. program }
end

-- A quick `run` over the small tree. Returns the record, the run's directory and the process's result.
function counters.run(box, status, words, options)
  local tree = box:exists("tree") and box:path("tree") or counters.small_tree(box)
  local document, result =
    box:expect_json(status, { "run", tree, "--extensions", "c", table.unpack(words) }, options)
  local run = assert(document.runs, result.output)[1]
  return run.record, run.directory, result
end

-- Makes a folder a git repository with one commit, and returns the commit.
function counters.commit(box, directory)
  local git = { "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid" }
  for _, words in ipairs {
    { "init", "-q" },
    { "add", "-A" },
    { "commit", "-q", "--allow-empty", "-m", "files" },
  } do
    local result =
      box:execute(table.move(words, 1, #words, #git + 1, { table.unpack(git) }), { directory = directory })
    assert(result.status == 0, result.output)
  end
  return (box:execute({ "git", "rev-parse", "HEAD" }, { directory = directory }).stdout:gsub("%s", ""))
end

return counters
