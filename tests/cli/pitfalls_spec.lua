-- Faults that were reported against other harnesses, each as a small case.
local counters = require "tests.support.counters"
local json = require "linebench.base.json"
local lb = require("linebench").api(1)
local process = require "linebench.base.process"
local processes = require "tests.support.processes"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local QUICK = counters.QUICK
local MB = 1 << 20

-- Returns the result, and the warnings that would have gone to standard error.
local function measure(commands, options)
  local named = tables.map(commands, function(argv, index)
    return { name = ("abc"):sub(index, index), argv = argv }
  end)
  local stderr = io.stderr
  local warnings <close> = assert(io.tmpfile())
  io.stderr = warnings -- luacheck: ignore 122
  local ok, result = pcall(lb.measure, tables.merge({ commands = named, runs = 2, warmup = 0 }, options))
  io.stderr = stderr -- luacheck: ignore 122
  assert(ok, result)
  warnings:seek("set")
  return result, warnings:read("a")
end

local function run_script(box, source, ...)
  box:write("case.lua", 'local lb = require("linebench").api(1)\n' .. source)
  return box:expect(0, { "script", "case.lua", ... })
end

local function assert_gone(box, pid_file)
  for _, pid in ipairs(text.lines(box:read(pid_file))) do
    assert.is_nil(processes.state(math.tointeger(tonumber(pid))))
  end
end

describe("#host pitfall:", function()
  it("peak memory is not carried from one command to the next", function()
    local result = measure { { "dd", "if=/dev/zero", "of=/dev/null", "bs=209715200", "count=1" }, { "true" } }
    for index = 1, 4 do
      assert.is_true(result.samples.a[index].peak_bytes > 200 * MB)
      assert.is_true(result.samples.b[index].peak_bytes < 4 * MB)
    end
  end)

  it("a child is not charged the 300 MB that the script holds, or once held", function()
    local box <close> = sandbox.new()
    local printed = run_script(
      box,
      [[
      local held = ("x"):rep(300 << 20)
      local function peak()
        local result = lb.measure { commands = { { name = "a", argv = { "true" } } }, runs = 1 }
        return result.samples.a[1].peak_bytes
      end
      print(peak(), #held)
      held = nil
      collectgarbage()
      print(peak())
    ]]
    ).stdout
    local holding, afterwards = printed:match("^(%d+)\t314572800\n(%d+)\n$")
    assert.is_true(tonumber(holding) < 4 * MB and tonumber(afterwards) < 4 * MB, printed)
  end)

  for _, signal in ipairs { "INT", "TERM" } do
    it(("SIG%s keeps the samples, harms no earlier run and leaves no child"):format(signal), function()
      local box <close> = sandbox.new()
      local _, earlier = counters.run(box, 0, { counters.fake(box, "a"), QUICK })
      local before = box:read(earlier .. "/run.json")
      box:write("calls.log", "")
      local signaller = "[ $(wc -l < %s) -lt 8 ] || { sleep 60 & echo $! > %s; kill -%s $(cat %s); wait; }"
      local on_timed = signaller:format(box:path("calls.log"), box:path("child"), signal, box:path("harness"))
      local argv = {
        "sh",
        "-c",
        'echo $$ > harness; exec "$@"',
        "sh",
        sandbox.BINARY,
        "run",
        "tree",
        "--extensions",
        "c",
      }
      local result = box:execute(tables.concat(argv, counters.fake(box, "a", { on_timed = on_timed }), QUICK))
      assert.equal(130, result.status, result.output)
      local partial = result.stdout:match("the samples taken so far are in (%S+)")
      assert.same({ "samples.partial" }, box:list(partial:match("^(.*)/")))
      local kept = tables.map(text.lines(box:read(partial)), function(line)
        return json.decode(line).phase
      end)
      assert.same({ "control-start", "control-start", "t1" }, kept)
      assert.equal(before, box:read(earlier .. "/run.json"))
      assert_gone(box, "child")
    end)
  end

  it("children do not outlive a timeout", function()
    local box <close> = sandbox.new()
    local argv = { "sh", "-c", 'sleep 600 & echo $! > "$0"; wait', box:write("child", "") }
    processes.with_time_enough(function(timeout_s)
      local result, warnings = measure({ argv }, { timeout = timeout_s })
      assert.is_true(result.samples.a[1].timed_out)
      says(warnings, "`a` was dropped: timed out")
      return box:read("child") ~= ""
    end)
    assert_gone(box, "child")
  end)

  it("output goes to a real pipe, which the record names", function()
    local box <close> = sandbox.new()
    local lines = box:write("lines", ("line\n"):rep(100000))
    assert.equal(500000, measure({ { "grep", "line", lines } }).samples.a[1].stdout_bytes)
    local record =
      counters.run(box, 0, { counters.fake(box, "a", { on_timed = "test -p /dev/stdout" }), QUICK })
    assert.equal("pipe", record.extended.sink)
  end)

  it("a child does not inherit stdin", function()
    local box <close> = sandbox.new()
    box:write(
      "case.lua",
      [[
      local lb = require("linebench").api(1)
      local result = lb.measure { commands = { { name = "a", argv = { "cat" } } }, runs = 1 }
      print(result.samples.a[1].stdout_bytes, io.read("l"))
    ]]
    )
    assert.equal(
      "0\tmine\n",
      box:execute({ "sh", "-c", 'echo mine | "$0" script case.lua', sandbox.BINARY }).stdout
    )
  end)

  it("a zero time, one pair or equal samples give a reason, never inf or NaN", function()
    local function compare(times, runs)
      return lb.compare(
        measure({ { "a" }, { "b" } }, {
          runs = runs,
          executor = function(command)
            return { wall_s = times[command.name], exit_code = 0 }
          end,
        }),
        "a",
        "b"
      )
    end
    assert.same(
      { verdict = "unclear", pairs = 0, reason = "a measured value is zero" },
      compare({ a = 0, b = 1 }, 3)
    )
    assert.same(
      { ratio = 1, low = 1, high = 1, verdict = "unclear", pairs = 3 },
      compare({ a = 0.1, b = 0.1 }, 3)
    )
    assert.same(
      { ratio = 1, verdict = "unclear", pairs = 1, reason = "one pair gives no interval" },
      compare({ a = 1, b = 1 }, 1)
    )

    local box <close> = sandbox.new()
    local _, directory, result =
      counters.run(box, 0, { counters.fake(box, "a"), counters.fake(box, "b"), counters.ONCE })
    says(result.stderr, "not available: one pair gives no interval")
    for _, name in ipairs(tables.without(box:list(directory), { "files" })) do
      local words = box:read(directory .. "/" .. name):lower()
      assert.is_nil(words:find("%f[%w]inf%f[%W]") or words:find("%f[%w]nan%f[%W]"), name)
    end
  end)

  it("a command that fails, hangs or counts nothing gets no rank", function()
    local measured, warnings = measure { { "false" }, { "true" } }
    assert.same(
      { verdict = "unclear", pairs = 0, reason = "a: exited with 1" },
      lb.compare(measured, "a", "b")
    )
    says(warnings, "`a` was dropped: exited with 1")
    local box <close> = sandbox.stated()
    local fakes = tables.concat(
      counters.fake(box, "good", { on_timed = sandbox.taking(0.02) }),
      counters.fake(box, "fails", { on_timed = "echo broken >&2; exit 3" }),
      counters.fake(
        box,
        "hangs",
        { on_timed = ('case "$*" in *--plain) %s ;; *) kill -SEGV $$ ;; esac'):format(sandbox.taking(60)) }
      ),
      counters.fake(box, "empty", { files = 0, lines = 0 })
    )
    local record, _, result = counters.run(box, 1, { fakes, "--control", "good", "--timeout", "2", QUICK })
    assert.same({ "good" }, tables.unique(tables.pluck(record.measurements, "instance")))
    assert.same({ "t1-fwd", "t1-rev", "t2-fwd", "t2-rev" }, record.hyperfine_failures)
    says(result.stderr, "no rank: fails exited with 3: broken", "no rank: hangs timed out")
    says(result.stderr, "no rank: hangs was killed by SIGSEGV", "no rank: empty counted nothing")
  end)

  it("a name does not break a table, and CSV and JSON give it back", function()
    local box <close> = sandbox.new()
    local name = 'a@x||`y"<b>'
    local flags =
      { "--given", name .. "=" .. counters.fake_program(box, "a"), "--env", name .. "=NOTE=one,\ntwo" }
    local record, directory = counters.run(box, 0, { counters.fake(box, "a"), flags, QUICK })
    assert.equal(name, record.settings.instances[2])
    local rows = text.lines(box:read(directory .. "/t1-fwd.md"))
    assert.equal(4, #rows)
    for _, row in ipairs(rows) do
      assert.equal(6, select(2, row:gsub("|", "")), row)
    end
    local reader =
      "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], newline='')))))"
    local read_back =
      json.decode(box:execute({ "python3", "-c", reader, directory .. "/summary.csv" }).stdout)
    assert.same(tables.pluck(record.measurements, "instance"), tables.pluck(read_back, "instance"))
    assert.same(tables.pluck(record.measurements, "command"), tables.pluck(read_back, "command"))
    says(read_back[4].command, "one,\ntwo")
  end)

  it("a CSV file holds no raw escape, and one that does still verifies", function()
    local box <close> = sandbox.new()
    local flags = { "--given", "a@x=" .. counters.fake_program(box, "a"), "--env", "a@x=NOTE=\27[31m" }
    local _, directory = counters.run(box, 0, { counters.fake(box, "a"), flags, QUICK })
    local summary = box:read(directory .. "/summary.csv")
    says(summary, "\\x1b[31m")
    box:write(directory .. "/summary.csv", (summary:gsub("\\x1b", "\27")))
    box:expect(0, { "verify", directory })
  end)

  it("odd bytes pass unchanged, the record stays valid, and broken JSON is blamed on its counter", function()
    local box <close> = sandbox.new()
    local odd = '"\\\233'
    local fakes = tables.concat(
      counters.fake(box, "a", { on_timed = ('printf %%s "$2" > %s'):format(box:path("argument")) }),
      counters.fake(box, "broken", { on_capture = [[printf '{"caf\351"": 1}'; exit 0]] })
    )
    local record, directory = counters.run(box, 1, { fakes, "--args", "a=" .. odd, QUICK })
    assert.equal(odd, box:read("argument"))
    assert.same({ '"\\\u{FFFD}' }, record.instances[1].args)
    says(record.capture_failures[1], "t1: broken could not be read: its output is not valid JSON")
    assert.is_string(process.output { "python3", "-m", "json.tool", directory .. "/run.json" })
  end)

  it("a bad run count is refused before anything runs", function()
    local box <close> = sandbox.new()
    local bad = { { "--runs", "0" }, { "--runs", "-1" }, { "--runs", "1.5" }, { "--warmup", "xxx" } }
    for _, flags in ipairs(bad) do
      box:expect(2, { "run", counters.small_tree(box), "--extensions", "c", counters.fake(box, "a"), flags })
    end
    assert.is_false(box:exists("calls.log"))
  end)

  it("a shell's operator is an argument, and is warned about", function()
    local box <close> = sandbox.new()
    local measured = run_script(
      box,
      'lb.measure { commands = { { name = "e", argv = { "echo", "a", ">", "out.txt" } } }, runs = 1 }'
    )
    says(measured.stderr, "e: `>` is passed as an argument")
    local record, _, result =
      counters.run(box, 0, { counters.fake(box, "a"), "--args", "a=&> /dev/null", QUICK })
    says(result.stderr, "a: `&>` is passed as an argument")
    says(record.measurements[1].command, '"&>" /dev/null')
    assert.is_false(box:exists("out.txt"))
  end)
end)
