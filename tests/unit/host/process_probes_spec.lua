local errno = require "posix.errno"
local files = require "linebench.base.files"
local host = require "host.process"
local processes = require "tests.support.processes"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"

local shell = processes.shell
local MB = 1024 * 1024
local on_linux = runtime.system == "linux" and describe or pending

-- dd fills its buffer, then holds it while it blocks on the pipe until the reader has left.
local function holder(megabytes, reader)
  return ("dd if=/dev/zero bs=%d count=1 | { head -c 1; %s; }"):format(megabytes * MB, reader)
end

local function maximum(values)
  return math.max(0, table.unpack(values))
end

describe("memory polling", function()
  it("follows the largest process and the sum over all descendants", function()
    local execution = processes.with_time_enough(function(hold_s)
      local box <close> = sandbox.new()
      local meet = "touch %s; until [ -e %s ]; do sleep 0.01; done; sleep " .. hold_s
      local line = ("(%s) & %s; wait"):format(
        holder(60, meet:format("a", "b")),
        holder(30, meet:format("b", "a"))
      )
      local polled = shell(line, { poll_ms = 2, directory = box.root })
      return maximum(polled.memory.tree_samples) > 90 * MB and polled
    end)
    local memory = execution.memory
    assert.near(62 * MB, maximum(memory.samples), 3 * MB)
    assert.near(100 * MB, maximum(memory.tree_samples), 12 * MB)
    assert.is_true(maximum(memory.samples) <= execution.peak_bytes)
    assert.equal(memory.polls <= 1200 and memory.polls or 120, #memory.samples)
    assert.equal(#memory.samples, #memory.tree_samples)
  end)

  it("leaves the peak intact when no poll sees it", function()
    local execution = shell(holder(100, "true"), { poll_ms = 600000 })
    assert.same({ polls = 0, samples = {}, tree_samples = {} }, execution.memory)
    assert.near(102 * MB, execution.peak_bytes, 3 * MB)
  end)

  describe("folds", function()
    local function fold(count, spike)
      local argv = { sandbox.program("fold_series"), tostring(count), tostring(spike or 0) }
      local execution = assert(host.run { argv = argv, stdout = "capture" })
      local values = {}
      for word in execution.stdout:gmatch("%d+") do
        values[#values + 1] = tonumber(word)
      end
      return values, execution.peak_bytes
    end

    it("nothing up to 1200 samples", function()
      local values = fold(1200)
      assert.same({ 1200, 1, 777, 1200 }, { #values, values[1], values[777], values[1200] })
    end)

    it("more into the maxima of 120 spans", function()
      for _, count in ipairs { 1201, 4999, 122880 } do
        local expected = {}
        for bucket = 1, 120 do
          expected[bucket] = bucket * count // 120
        end
        assert.same(expected, (fold(count)))
      end
    end)

    it("hours of samples in bounded memory, and keeps a single spike", function()
      local count = 12000000
      local values, peak_bytes = fold(count, 550000)
      assert.same({ 120, 10 * count, count }, { #values, values[6], values[120] })
      assert.near(700000, values[7], 100000 / 512)
      assert.is_true(peak_bytes < 4 * MB)
    end)
  end)
end)

on_linux("a program starts", function()
  it("with no signal ignored or blocked, whatever we were started with", function()
    local box <close> = sandbox.new()
    local source = [[
      require("host.process").run { argv = { "/bin/cat", "/proc/self/status" }, stdout = "inherit" }
    ]]
    local line = 'trap "" HUP QUIT PIPE USR1 TSTP; exec "$0" script "$1"'
    local status = box:execute({ "/bin/sh", "-c", line, sandbox.BINARY, box:write("s.lua", source) }).stdout
    assert.matches("SigBlk:%s+0+\n", status)
    assert.matches("SigIgn:%s+0+\n", status)
  end)

  it("with three descriptors, whatever we hold", function()
    local box <close> = sandbox.new()
    local source = [[
      local held <close> = io.open("/dev/null")
      require("host.process").run { argv = { "/bin/sh", "-c", "ls /proc/$$/fd; true" }, stdout = "inherit" }
    ]]
    assert.equal("0\n1\n2\n", box:expect(0, { "script", box:write("s.lua", source) }).stdout)
  end)

  it("without costing us or the spawner a descriptor", function()
    local spawner = math.tointeger(tonumber(shell("echo $PPID").stdout))
    -- At rest, since both hold a program's ends of its pipes for a moment after it has started.
    local function descriptors()
      processes.eventually("the spawner waits for a request", function()
        return processes.state(spawner) == "S"
      end)
      local own, its = #files.list("/proc/self/fd"), #files.list(("/proc/%d/fd"):format(spawner))
      assert.is_true(own > 0 and its > 0)
      return own + its
    end
    collectgarbage()
    local before = descriptors()
    shell("true", { events = { "task-clock" }, events_user_only = true, poll_ms = 1 })
    host.run { argv = { "/no/such" } }
    host.run { argv = { "/bin/sh" }, stdout = "file", stdout_path = "/no/such" }
    assert.equal(before, descriptors())
  end)
end)

on_linux("affinity", function()
  local allowed = host.allowed_cpus()

  it("holds one program to the cpus asked for, and not the next", function()
    local last = allowed[#allowed]
    assert.matches(
      ("Cpus_allowed_list:%%s+%d\n"):format(last),
      shell("cat /proc/$$/status", { cpus = { last } }).stdout
    )
    assert.equal(#allowed, tonumber(shell("nproc", { env = {} }).stdout))
  end)

  it("refuses a cpu that we do not have", function()
    local execution, _, number = host.run { argv = { "/bin/sh" }, cpus = { allowed[1], 1023 } }
    assert.same({ nil, errno.EINVAL }, { execution, number })
    assert.equal(#allowed, tonumber(shell("nproc", { env = {} }).stdout))
  end)
end)

on_linux("performance events", function()
  it("are counted over one program and its children", function()
    local request = { events = { "page-faults", "task-clock" }, events_user_only = true }
    local line = "perl -e '$x = q(x) x 40e6'; true"
    local execution = shell(line, request)
    local faults, clock = table.unpack(execution.events)
    if faults.error then
      return pending("perf_event_open is not allowed here: " .. faults.error)
    end
    assert.same({ "page-faults", 100, "task-clock" }, { faults.event, faults.running_pct, clock.event })
    assert.near(execution.minor_faults, faults.count, execution.minor_faults * 0.2)
    assert.is_true(clock.count > 0)
    assert.is_true(shell("true", request).events[1].count < faults.count / 2)
  end)

  it("each give a count or the reason for none", function()
    local names = {}
    local listed = "instructions cycles branch-instructions branch-misses L1-dcache-loads "
      .. "L1-dcache-load-misses cache-references cache-misses dTLB-load-misses iTLB-load-misses "
      .. "page-faults context-switches no-such-event"
    for name in listed:gmatch("%S+") do
      names[#names + 1] = name
    end
    local execution = shell("true", { events = names })
    assert.equal(0, execution.exit_code)
    for index, name in ipairs(names) do
      local reading = execution.events[index]
      assert.equal(name, reading.event)
      assert.is_true((reading.count == nil) == (reading.error ~= nil), name)
    end
    assert.equal(errno.EINVAL, execution.events[#names].errno)
  end)
end)
