-- Wall time by inference, on made-up executions whose truth is known.
local comparison = require "linebench.comparison"
local rules_of = require "linebench.comparison.rules"
local sampler = require "linebench.engine.sampler"
local schedules = require "linebench.engine.schedules"
local tables = require "linebench.base.tables"

-- A program is { cpu_s, threads, waiting_s }, with `whole` for what differs in whole executions. A busy
-- machine has at most one core to spare, and stretches each execution by up to 60% more.
local function gate(base, other, is_busy, options)
  local draw = schedules.draws((options or {}).seed or 1, 1)
  local function random()
    return (draw() >> 11) / 2 ^ 53
  end
  local function executor(timed, mode)
    local own = timed.name == "a" and base or other
    own = tables.merge({ cpu_s = 0.2, threads = 1, waiting_s = 0 }, own, not mode and own.whole or nil)
    local cpu_s = own.cpu_s * (1 + (random() - 0.5) * (not mode and is_busy and 0.2 or 0.004))
    local running_s = is_busy and cpu_s * (1 + 0.6 * random()) or cpu_s / own.threads
    local is_seen = timed.watch_threads and mode ~= "turns"
    return {
      wall_s = running_s + own.waiting_s + (own.unseen_s or 0),
      user_s = cpu_s,
      system_s = 0,
      peak_bytes = 1,
      exit_code = 0,
      threads = is_seen and own.threads or nil,
      waiting_s = is_seen and own.waiting_s + (own.wavering_s and own.wavering_s * random() or 0) or nil,
    }
  end
  local rules =
    rules_of(tables.merge({ fail_above = 0.03, budget = 30, seed = 1 }, options), 2, { schedule = "auto" })
  local plan, pacer =
    comparison.plan({ { name = "a", executor = executor }, { name = "b", executor = executor } }, rules)
  local sampling = sampler.run(plan)
  local judgement = pacer:judge(sampling, pacer.is_budget_spent, not pacer.fallback and sampling.finer or nil)
  return judgement.gate, judgement.candidates[1], pacer, sampling
end

local TWO = { threads = 2 }

describe("a gate on wall time, on a busy machine,", function()
  before_each(function()
    return require("host.process").can_run_together("shared") or pending("there is no shared core here")
  end)

  it("passes an equal program: one thread on a shared core, and several in turns", function()
    for schedule, program in pairs { shared = {}, turns = TWO } do
      local word, found = gate(program, program, true)
      assert.same({ "pass", schedule, true }, { word, found.wall.schedule, found.wall.inferred })
    end
  end)

  it("fails more work, a new wait and a lost thread, each at its true size", function()
    for ratio, sides in pairs {
      [1.08] = { TWO, { threads = 2, cpu_s = 0.216 } },
      [1.1] = { {}, { waiting_s = 0.02 } },
      [1.2] = { TWO, { threads = 2, waiting_s = 0.02 } },
      [2] = { TWO, {} },
    } do
      local word, found = gate(sides[1], sides[2], true)
      assert.equal("fail", word)
      assert(found.wall.low < ratio and ratio < found.wall.high, ratio)
    end
  end)

  it("fails a lost thread in whole executions too, although the clock sees none", function()
    local word, found = gate(TWO, {}, true, { schedule = "interleaved", fail_above = 0.3 })
    assert.equal("fail", word)
    assert(found.whole.wall.high < 1.3)
  end)

  it("gives the pairs to whichever is noisier, the CPU time in turns or the waiting", function()
    for wavering_s, shares in pairs { [0] = { 0.14, 0.25 }, [0.02] = { 0.7, 0.8 } } do
      local program = { threads = 2, wavering_s = wavering_s }
      local sampling = select(4, gate(program, program, true, { precision = 1e-6, budget = 100 }))
      local whole = sampling.runs / (sampling.runs + sampling.finer.runs)
      assert(shares[1] < whole and whole < shares[2], whole)
    end
  end)

  it("takes no turns when each thread works for about one", function()
    local program = { threads = 2, cpu_s = 0.02 }
    assert.equal("short", select(3, gate(program, program, true)).fallback.kind)
  end)

  it("shares a core for a command that is too short for turns", function()
    local short = { cpu_s = 0.008 }
    local word, found = gate(short, short, true)
    assert.same({ "pass", "shared" }, { word, found.wall.schedule })
  end)
end)

describe("whole executions", function()
  it("overrule an inference that a quiet machine does not bear out", function()
    local word, found = gate({}, { unseen_s = 0.012 }, false)
    assert.same({ "fail", "interleaved" }, { word, found.wall.schedule })
    assert.is_nil(found.wall.inferred)
  end)

  it("let no gate pass while they lie above its limit, however little", function()
    local word = gate({}, { whole = { cpu_s = 0.2036 } }, false, { metric = "cpu", fail_above = 0.01 })
    assert.equal("fail", word)
  end)

  it("give no verdict of their own against a finer one, while they are few", function()
    local word, found, pacer = gate({}, { whole = { cpu_s = 0.23 } }, false, { metric = "cpu", budget = 9 })
    assert.same({ "undecided", "unclear" }, { word, found.cpu.verdict })
    assert.is_nil(pacer.fallback)
    assert(found.cpu.low < 1 and found.cpu.high > 1.14)
  end)
end)
