-- What linebench itself costs in a real run over Debian's Linux sources, and to start at all.
-- The run is a short one, which leaves our fixed costs the most weight.
local embedded = require "host.embedded"
local files = require "linebench.base.files"
local json = require "linebench.base.json"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local toml = require "linebench.base.toml"
local support = dofile("tests/bench/support.lua")

local MB = 2 ^ 20
local EXTENSIONS = assert(toml.decode(embedded.read("definitions/corpora/linux.toml"))).extensions
local TOKEI = assert(process.which("tokei"), "tokei is not on PATH")
local scratch <close> = files.temporary_directory()

-- Loaded into the run, it sees every program started and every pause, and our memory beside each timing.
local OBSERVER = [[
  local host, process = require "host.process", require "linebench.base.process"
  local json = require "linebench.base.json"
  local background = require "linebench.machine.background"
  local seen = { counters_s = 0, paused_s = 0, timing_bytes = 0 }
  local run, pause, sample = host.run, process.pause, background.sample
  function host.run(request)
    local execution, message, errno = run(request)
    if execution and request.argv[1]:find("tokei") then
      seen.counters_s = seen.counters_s + execution.wall_s
      if request.stdout ~= "capture" then
        seen.timing_bytes = math.max(seen.timing_bytes, (host.own_memory()))
      end
    end
    return execution, message, errno
  end
  local function declared(wait)
    return function(seconds)
      local paused_s = seen.paused_s
      local answer = wait(seconds)
      seen.paused_s = paused_s + seconds
      return answer
    end
  end
  process.pause, background.sample = declared(pause), declared(sample)
  local page = require "linebench.results.page"
  local write = page.write
  function page.write(...)
    write(...)
    seen.peak_bytes = select(2, host.own_memory())
    assert(io.open(os.getenv("OBSERVED"), "w")):write(json.encode(seen)):close()
  end
]]

local function whole_run()
  local tree = support.debian_tree("linux-source")
  local observer, observed =
    paths.join(scratch.path, "observer.lua"), paths.join(scratch.path, "observed.json")
  files.write(observer, OBSERVER)
  -- Or our census, which reads the tree first, would be charged with a cold disk.
  support.timer { TOKEI, tree }()
  -- stylua: ignore
  local argv = {
    runtime.executable, "run", tree, "--extensions", table.concat(EXTENSIONS, ","), "--counters", "tokei",
    "--given", "tokei=" .. TOKEI, "--runs", "3", "--no-prep", "--plugin", observer,
    "--out", paths.join(scratch.path, "results"), "--json",
  }
  local env = process.environment { OBSERVED = observed, XDG_DATA_HOME = scratch.path }
  local execution = assert(process.run { argv = argv, env = env, stdout = "capture" })
  assert(execution.exit_code == 0, execution.stderr)
  local seen, counts = assert(json.read(observed)), json.decode(execution.stdout).runs[1].record.counts[1]
  local own_s = execution.wall_s - seen.counters_s - seen.paused_s
  support.figure("the tree", "%d files, %d lines", counts.files, counts.lines)
  support.figure("the run", "tokei %.1f s, pauses %.1f s, ours %.2f s", seen.counters_s, seen.paused_s, own_s)
  support.at_most("our time / the counter's", own_s / seen.counters_s, 0.05)
  support.at_most("our peak memory, MB", seen.peak_bytes / MB, 150)
  support.at_most("our memory while timing, MB", seen.timing_bytes / MB, 30)
end

local function start_up()
  local ours, bare = support.interleave(
    500,
    support.timer { runtime.executable, "--version" },
    support.timer { (assert(process.which("true"))) }
  )
  local own_s, bare_s = support.median(ours), support.median(bare)
  support.figure("linebench --version, and true", "%.3f ms, %.3f ms", own_s * 1e3, bare_s * 1e3)
  support.at_most("linebench --version / true", own_s / bare_s, 4)
end

start_up()
whole_run()
return support.status()
