local errno = require "posix.errno"
local host = require "host.process"
local processes = require "tests.support.processes"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"

local WORK, OVERLAP = sandbox.program("work"), sandbox.program("overlap")
local MB = 1024 * 1024

local function sh(line, request)
  request = request or {}
  request.argv = { "/bin/sh", "-c", line, WORK }
  request.stdout = request.stdout or "capture"
  return request
end

local function work(...)
  return { argv = { WORK, ... } }
end

local function run(mode, ...)
  return table.unpack((assert(host.run_together({ ... }, { mode = mode }))))
end

local function cpu_s(execution)
  return execution.user_s + execution.system_s
end

local function on_linux(name, body)
  it(name, runtime.system == "linux" and body or nil)
end

for _, mode in ipairs(processes.TOGETHER_MODES) do
  describe("programs together, in " .. mode .. ",", function()
    it("each get their own surroundings, output and ending", function()
      local box <close> = sandbox.new()
      local first, second, third = run(
        mode,
        sh('echo "$V"; pwd -P; echo oops >&2; exit 3', { env = { "V=one" }, directory = "/" }),
        sh("cat; head -c 3000000 /dev/zero", { stdin = box:write("in", "two"), stdout = "pipe" }),
        sh("kill -TERM 0")
      )
      assert.same({ 3, "one\n/\n", "oops\n" }, { first.exit_code, first.stdout, first.stderr })
      assert.same({ 0, 3000003, 0 }, { second.exit_code, second.stdout_bytes, second.stderr_bytes })
      assert.same({ 15 }, { third.signal, third.exit_code, third.suspended, third.stopped })
    end)

    on_linux("start with the descriptors and signals of one that runs alone", function()
      local line = "ls /dev/fd; exec grep '^Sig[BI]' /proc/self/status"
      local alone = processes.shell(line).stdout
      for _ = 1, 2 do
        local first, second = run(mode, sh(line), sh(line))
        assert.same({ alone, alone }, { first.stdout, second.stdout })
      end
    end)

    it("are each charged their own cpu time and memory", function()
      local box <close> = sandbox.new()
      -- Each spins until its own clock shows that much cpu time.
      local small, large = run(
        mode,
        { argv = { OVERLAP, box:path("counts"), "0", "10" } },
        sh(('"$0" 5 1 0 32768; %s %s 1 300'):format(OVERLAP, box:path("counts")))
      )
      assert.is_true(cpu_s(small) >= 0.01 and cpu_s(large) >= 0.3)
      assert.is_true(cpu_s(large) > 4 * cpu_s(small))
      assert.is_true(small.peak_bytes < 8 * MB and large.peak_bytes > 30 * MB)
    end)

    on_linux("are each polled and counted apart", function()
      processes.with_time_enough(function(seconds)
        local units = tostring(math.floor(seconds * 4000))
        local small, large = work(units), work(units, "1", "0", "32768")
        for _, request in ipairs { small, large } do
          request.poll_ms, request.events, request.events_user_only = 1, { "page-faults" }, true
        end
        small, large = run(mode, small, large)
        for _, execution in ipairs(small.events[1].error and {} or { small, large }) do
          assert.near(execution.minor_faults, execution.events[1].count, 100)
        end
        assert.is_true(math.max(0, table.unpack(small.memory.tree_samples)) < 8 * MB)
        return math.max(0, table.unpack(large.memory.tree_samples)) > 30 * MB
      end)
    end)

    it("answer for their own leftovers alone", function()
      local untidy, tidy = run(mode, sh("sleep 600 & echo $!"), work("200", "children=2"))
      assert.same({ true, 0 }, { untidy.leftovers, tidy.exit_code, tidy.leftovers })
      assert.is_nil(processes.state(tonumber(untidy.stdout)))
    end)

    it("go on when one of them times out or floods", function()
      local child = processes.with_time_enough(function(timeout_s)
        local slow, flood, other = run(
          mode,
          sh("while :; do :; done & echo $!; wait", { timeout_s = timeout_s }),
          sh("yes", { stdout_limit = 4 }),
          work("100")
        )
        assert.same({ true }, { slow.timed_out, slow.exit_code, slow.leftovers })
        assert.is_true(slow.wall_s > timeout_s - 0.01)
        assert.same({ true, "y\ny\n" }, { flood.flooded, flood.stdout })
        assert.equal(0, other.exit_code)
        return tonumber(slow.stdout)
      end, 0.3)
      assert.is_nil(processes.state(child))
    end)

    it("go on when one of them stops itself", function()
      processes.with_time_enough(function(timeout_s)
        local stuck, other = run(mode, sh("kill -STOP $$", { timeout_s = timeout_s }), work("100"))
        assert.same({ true }, { stuck.timed_out, stuck.suspended })
        assert.same({ 0 }, { other.exit_code, other.suspended, other.stopped })
        return stuck.stopped
      end)
    end)

    it("all end when one cannot start, and it is named", function()
      local endless = work("1000000000")
      for culprit, request in pairs {
        ["/no/such"] = { argv = { "/no/such" } },
        ["/no/folder"] = { argv = { WORK }, directory = "/no/folder" },
      } do
        for place = 1, 3 do
          local requests = { endless, endless }
          table.insert(requests, place, request)
          local executions, message, number, index = host.run_together(requests, { mode = mode })
          assert.is_nil(executions)
          assert.same({ culprit, errno.ENOENT, place }, { message:match("^(.*): "), number, index })
        end
      end
      assert.equal(0, select(2, run(mode, work("1"), work("1"))).exit_code)
    end)

    it("can be sixteen", function()
      local requests = {}
      for index = 1, 16 do
        requests[index] = sh('"$0" 30 >/dev/null; exit ' .. index)
      end
      for index, execution in ipairs { run(mode, table.unpack(requests)) } do
        assert.equal(index, execution.exit_code)
      end
    end)
  end)
end

describe("programs that take turns", function()
  it("start in the order given", function()
    local box <close> = sandbox.new()
    local requests = {}
    for index = 1, 3 do
      requests[index] = sh(("echo %d >>order"):format(index), { directory = box.root })
    end
    assert(host.run_together(requests, { mode = "turns", turn_s = 0.5 }))
    assert.equal("1\n2\n3\n", box:read("order"))
  end)

  for name, extra in pairs {
    ["in a child"] = {},
    ["in a child that left the group"] = { "detach" },
    ["in the middle of vfork"] = { "vfork" },
  } do
    it("never run at once, though they work " .. name, function()
      local box <close> = sandbox.new()
      local function side(number)
        return { argv = { OVERLAP, box:path("counts"), number, "100", "2", extra[1] }, stdout = "capture" }
      end
      for _, execution in ipairs { run("turns", side("0"), side("1")) } do
        local moves = tonumber(execution.stdout)
        assert.is_true(moves >= 2 and moves <= execution.turns, moves .. " in " .. execution.turns)
      end
    end)
  end

  it("are charged their own turns alone, and the last still takes turns", function()
    local started_s = runtime.clock()
    local short, long = run("turns", work("20"), work("800"))
    assert.is_true(short.wall_s + long.wall_s < runtime.clock() - started_s)
    assert.is_true(long.wall_s > 0.9 * cpu_s(long))
    assert.is_true(long.turns > short.turns + 2)
  end)

  it("keep the turn through every sleep, in a child too", function()
    local other = work("400")
    for _, sleeper in ipairs { work("200", "1", "100", "naps=20"), sh('"$0" 200 1 100 naps=20; exit') } do
      local execution = run("turns", sleeper, other)
      assert.is_true(execution.wall_s > 0.095, execution.wall_s)
      assert.is_true(execution.idle_s > 0 and execution.turns > 1)
    end
  end)

  it("are stopped in the middle of vfork, and among short-lived children", function()
    local box <close> = sandbox.new()
    -- Neither ends before a token has gone round twenty times, which takes as many turns.
    local line = [[
      children=0 passes=0
      while [ $children -lt 150 ] || [ $passes -lt 20 ]; do
        "$0" 1; children=$((children + 1))
        if [ -e %s ]; then mv %s; passes=$((passes + 1)); fi
      done
      echo $children >&2]]
    box:write("a", "")
    local requests = {
      sh(line:format("a", "a b"), { directory = box.root }),
      sh(line:format("b", "b a"), { directory = box.root }),
    }
    for _, execution in ipairs(assert(host.run_together(requests, { mode = "turns", turn_s = 0.0005 }))) do
      local bytes = tonumber(execution.stderr) * #"done\n"
      assert.same({ 0, bytes }, { execution.exit_code, execution.stdout_bytes, execution.stopped })
      assert.is_true(execution.turns >= 20 and execution.unstoppable_turns < execution.turns / 5)
    end
  end)

  it("do not wait for each other for ever, and say that they waited", function()
    local box <close> = sandbox.new()
    assert(require("posix.sys.stat").mkfifo(box:path("fifo")))
    local _ <close> = assert(io.open(box:path("fifo"), "r+")) -- So that neither waits to open it.
    local requests = {
      sh("exec head -n 1 fifo", { directory = box.root }),
      sh("echo hi >fifo", { directory = box.root }),
    }
    local reader, writer = table.unpack(assert(host.run_together(requests, { mode = "turns", turn_s = 0.5 })))
    assert.same({ "hi\n", 0 }, { reader.stdout, writer.exit_code })
    assert.is_true(reader.stalled_turns >= 1)
  end)

  on_linux("say when they wait for the disk", function()
    local box <close> = sandbox.new()
    local cold = work("0", "read=" .. box:write("cold", ("x"):rep(32 * MB)))
    local reader, other =
      table.unpack(assert(host.run_together({ cold, work("20") }, { mode = "turns", turn_s = 0.0002 })))
    if reader.disk_read_bytes < 32 * MB then
      return pending("the temporary folder is not on a disk")
    end
    assert.is_true(reader.blocked_s > 0 and other.disk_read_bytes < MB)
  end)

  it("do not spend their time limit on the others' turns", function()
    local patient = sh('"$0" 100')
    patient.timeout_s = 0.8
    local requests = { patient, work("0", "1", "900") }
    local execution = assert(host.run_together(requests, { mode = "turns", turn_s = 0.001 }))[1]
    assert.is_true(execution.exit_code == 0 or execution.wall_s >= 0.79)
  end)
end)

describe("programs that share a cpu", function()
  on_linux("all run on the one asked for", function()
    local cpus = host.allowed_cpus()
    local request = sh("grep Cpus_allowed_list /proc/self/status")
    for cpu, options in pairs { [cpus[#cpus]] = {}, [cpus[1]] = { cpu = cpus[1] } } do
      options.mode = "shared"
      for _, execution in ipairs(assert(host.run_together({ request, request }, options))) do
        assert.same({ cpu }, { tonumber(execution.stdout:match("%s(%S+)\n")), execution.turns })
      end
    end
    local _, message = host.run_together({ request, request }, { mode = "shared", cpu = 1023 })
    assert.matches("^cpus: ", message)
  end)

  on_linux("are in flight at once", function()
    local box <close> = sandbox.new()
    assert(require("posix.sys.stat").mkfifo(box:path("fifo")))
    local here = box.root
    assert.equal(
      "hi\n",
      run("shared", sh("cat fifo", { directory = here }), sh("echo hi >fifo", { directory = here })).stdout
    )
  end)
end)

describe("host.process.run_together", function()
  it("says which modes this system has", function()
    assert.is_true(host.can_run_together("turns"))
    local possible, reason = host.can_run_together("shared")
    assert.same(
      runtime.system == "linux" and { true } or { nil, "string" },
      { possible, reason and type(reason) }
    )
  end)

  it("raises on malformed arguments", function()
    local one = work("1")
    for complaint, arguments in pairs {
      ["must list 2 to 16 requests"] = { { one }, {} },
      ["a request must be a table"] = { { one, "work" }, {} },
      ["must name a program"] = { { one, { argv = {} } }, {} },
      ["invalid option 'both'"] = { { one, one }, { mode = "both" } },
      ["'turn_s' is out of range"] = { { one, one }, { turn_s = 0 } },
      ["'cpu' must be a cpu number"] = { { one, one }, { mode = "shared", cpu = -1 } },
    } do
      local ok, message = pcall(host.run_together, table.unpack(arguments))
      assert.is_false(ok, complaint)
      assert.matches(complaint, message, 1, true)
    end
  end)
end)
