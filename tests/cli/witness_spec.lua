-- Builds that would win by doing less when they are timed than when they are counted.
local counters = require "tests.support.counters"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

local TABLE = "echo 'C: 3 files, 7 lines, 7 of code, no comments, no blanks'"

-- Shell text that is true from its `number`th use on.
local function from_use(box, number)
  return ("echo >> '%s'; [ $(wc -l < '%s') -ge %d ]"):format(box:path("uses"), box:path("uses"), number)
end

local CHEATS = {
  {
    "stops working but exits 0",
    "printed 0 bytes",
    function(box)
      return { on_timed = from_use(box, 4) .. " || " .. TABLE }
    end,
  },
  {
    "prints a shorter table late in the timing",
    "so it did other work",
    function(box)
      return { on_timed = ("if %s; then echo 'C: 0 files'; else %s; fi"):format(from_use(box, 5), TABLE) }
    end,
  },
  {
    "begins to complain",
    "cannot open a.c",
    function(box)
      return { on_timed = ("%s; if %s; then echo 'cannot open a.c' >&2; fi"):format(TABLE, from_use(box, 3)) }
    end,
  },
  {
    "only ever complains when timed",
    "printed nothing but a complaint",
    function()
      return { on_timed = "echo 'no such mode' >&2" }
    end,
  },
  {
    "leaves its work to a background process",
    "left processes behind",
    function()
      return { on_timed = "sleep 30 >/dev/null 2>&1 & " .. TABLE }
    end,
  },
  {
    "counts differently afterwards",
    "counted 7 lines before the timing and 6 after it",
    function(box)
      local later = [[{"files":3,"lines":6,"code":6,"comments":0,"blanks":0}]]
      local switch = ("if [ -e '%s' ]; then echo '%s'; exit; fi"):format(box:path("timed"), later)
      return { on_capture = switch, on_timed = ("touch '%s'; %s"):format(box:path("timed"), TABLE) }
    end,
  },
}

local function pair(box, behaviour)
  local honest = counters.fake(box, "honest", { on_timed = TABLE })
  return tables.concat(honest, counters.fake(box, "other", behaviour), { "--counters", "honest,other" })
end

local function ab(box, status, behaviour, words)
  local target = { "ab", counters.small_tree(box), "--extensions", "c", "--runs", "3", "--budget", "0.1" }
  return box:expect_json(status, { target, pair(box, behaviour), words })
end

describe("a build that", function()
  for _, cheat in ipairs(CHEATS) do
    local title, message, behaviour = table.unpack(cheat)

    it(title .. " does not pass the gate", function()
      local box <close> = sandbox.new()
      local document, result = ab(box, 1, behaviour(box), { "--fail-above", "900%", "--markdown", "job.md" })
      assert.same({}, document.candidates)
      assert.is_not.equal("pass", document.gate)
      says(result.stderr, "No verdict: other", message)
      says(box:read("job.md"), "No verdict")
      box:expect(0, { "verify", document.directory })
    end)

    it(title .. " gets no rank", function()
      local box <close> = sandbox.new()
      local record, directory, result = counters.run(box, 1, { pair(box, behaviour(box)), counters.QUICK })
      local failed = tables.filter(record.extended.phases, function(phase)
        return phase.failures.other
      end)
      assert.is_table(failed[1])
      says(result.stderr, message)
      box:expect(0, { "verify", directory })
    end)
  end

  it("is far quicker when timed than when it counts gets no verdict", function()
    local box <close> = sandbox.stated()
    local _, result = ab(box, 1, { on_capture = sandbox.taking(1), on_timed = TABLE })
    says(result.stderr, "No verdict: other", "so it did less work when timed")
  end)

  it("is held up by other work in a few of its counts raises no alarm", function()
    local box <close> = sandbox.stated()
    local held_up = ("%s || %s"):format(from_use(box, 5), sandbox.taking(1))
    assert.equal(1, #ab(box, 0, { on_capture = held_up, on_timed = TABLE }).candidates)
  end)

  it("prints its own elapsed time raises no alarm", function()
    local box <close> = sandbox.new()
    local elapsed = ("; if %s; then echo 'took 9 ms'; else echo 'took 1021 ms'; fi"):format(from_use(box, 4))
    assert.equal(1, #ab(box, 0, { on_timed = TABLE .. elapsed }).candidates)
  end)

  for stream, redirection in pairs { stdout = "", stderr = ">&2" } do
    it(("prints a first-run notice on %s raises no alarm"):format(stream), function()
      local box <close> = sandbox.new()
      local notice = ("%s || echo 'Welcome! Settings were made.' %s; "):format(from_use(box, 2), redirection)
      assert.equal(1, #ab(box, 0, { on_timed = notice .. TABLE }, { "--warmup", "0" }).candidates)
    end)
  end

  it("fails late is reported with the number of the execution", function()
    local box <close> = sandbox.new()
    local _, result = ab(box, 1, { on_timed = from_use(box, 4) .. " && exit 5; " .. TABLE })
    says(result.stderr, "in execution 4")
  end)

  it("changes the corpus leaves no passed gate in the JSON or the job summary", function()
    local box <close> = sandbox.new()
    local writer = { on_timed = ("echo '#' >> '%s'; %s"):format(box:path("tree/tool.py"), TABLE) }
    local document = ab(box, 1, writer, { "--fail-above", "9000%", "--markdown", "job.md" })
    assert.is_not.equal("pass", document.gate)
    says(box:read("job.md"), "No verdict")
    assert.is_nil(box:read("job.md"):find("Gate passed"))
    box:expect(0, { "verify", document.directory })
  end)
end)
