-- The totals, the finer schedules and their fallbacks, on made-up times whose truth is known.
local budget = require "linebench.engine.budget"
local memory = require "linebench.machine.memory"
local methods = require "linebench.engine.methods"
local pacing = require "linebench.engine.pacing"
local sampler = require "linebench.engine.sampler"
local schedules = require "linebench.engine.schedules"
local tables = require "linebench.base.tables"

local method = methods.current()

local function uniform(seed)
  local draw = schedules.draws(seed, 1)
  return function()
    return (draw() >> 11) / 2 ^ 53
  end
end

-- `describe_b(mode, count)` gives what the candidate's execution has beyond the base's: `factor` for both
-- times, or any field. Whole executions waver by 5%, and the finer ones by 0.2%.
local function compared(describe_b, rules, base_s)
  local random, count = uniform(7), 0
  local function executor(timed, mode)
    count = count + (timed.name == "b" and 1 or 0)
    local own = timed.name == "b" and describe_b(mode, count) or {}
    local seconds = (base_s or 0.1) * (own.factor or 1) * (1 + (random() - 0.5) * (mode and 0.004 or 0.1))
    local wall_s = seconds * (mode == "shared" and 2 or 1) + (own.asleep_s or 0)
    local usual = { wall_s = wall_s, user_s = seconds, system_s = 0, peak_bytes = 1 << 20, exit_code = 0 }
    return tables.merge(usual, own)
  end
  rules = tables.merge({ runs = 3, finer = "turns", may_fall_back = true }, rules)
  rules.goal = tables.merge({ budget_s = 30, first_look = 12 }, rules.goal)
  local pacer = pacing.start({ "a", "b" }, rules)
  local sampling = sampler.run(tables.merge(pacer.plan, {
    subjects = { { name = "a", executor = executor }, { name = "b", executor = executor } },
    schedule = "interleaved",
    warmup = 0,
    seed = 1,
  }))
  local judgement = pacer:judge(sampling, pacer.is_budget_spent, not pacer.fallback and sampling.finer or nil)
  return judgement, (pacer.fallback or {}).kind, sampling
end

local function always(own)
  return function()
    return own
  end
end

describe("the ratio of the totals", function()
  it("never calls a build faster that is usually quick and costs more in all", function()
    local base, spiky = {}, {}
    for round = 1, 30 do
      base[round], spiky[round] = 0.1, round % 10 == 0 and 1.2 or 0.04
    end
    local comparison = method.compare(base, spiky)
    assert.near(1.56, comparison.ratio, 1e-9)
    assert.equal("unclear", comparison.verdict)
  end)

  it("lies inside its interval, which is finite or absent, whatever the times", function()
    for seed = 1, 500 do
      local random, base, other = uniform(seed), {}, {}
      for round = 1, 2 * (2 + seed % 7) do
        base[round], other[round] = random() ^ (seed % 5) + 1e-6, random() ^ (seed % 9) + 1e-6
      end
      local found = method.compare(base, other, 0.9999)
      assert(found.reason or found.low <= found.ratio and found.ratio <= found.high, seed)
      assert(found.reason or found.high < 1001 * found.ratio * 1001, seed)
    end
  end)
end)

describe("a finer schedule", function()
  it("reads 1% that the whole pairs cannot see, and stays within the budget", function()
    local judgement, fallback, sampling = compared(always { factor = 1.01 })
    local candidate = judgement.candidates[1]
    assert.is_nil(fallback)
    assert.same({ "slower", "turns" }, { candidate.wall.verdict, candidate.wall.schedule })
    assert.near(1.01, candidate.wall.ratio, 0.001)
    assert.same({ "unclear", "interleaved" }, { candidate.whole.wall.verdict, candidate.peak.schedule })
    assert(sampling.runs >= 3 and sampling.finer.runs > 4 * sampling.runs)
    assert.near(29.8, budget.start(30):spent_s(sampling), 0.25)
  end)

  it("calls a clear difference under 0.5% negligible", function()
    local wall = compared(always { factor = 1.003 }).candidates[1].wall
    assert(wall.low > 1)
    assert.same({ "unclear", true }, { wall.verdict, wall.negligible })
  end)

  it("fails no gate on a difference that it calls negligible", function()
    local judgement = compared(always { factor = 1.003 }, { goal = { limit = 0.001 } })
    assert(judgement.candidates[1].wall.low > 1.001)
    assert.equal("undecided", judgement.gate)
  end)

  it("looks sooner when it is eager, and still waits for an answer", function()
    local rules = { goal = { limit = 0.03 }, is_eager = true }
    local judgement, _, sampling = compared(always { factor = 1.06 }, rules)
    assert.same({ "fail", 4 }, { judgement.gate, sampling.finer.runs })
    judgement, _, sampling = compared(always { factor = 1.03 }, rules)
    assert.equal("undecided", judgement.gate)
    assert.is_true(sampling.finer.runs > 9)
  end)

  it("stops at its first look when the gate is plain", function()
    for factor, word in pairs { [1.05] = "fail", [1] = "pass" } do
      local judgement, _, sampling = compared(always { factor = factor }, { goal = { limit = 0.03 } })
      assert.same({ word, 6 }, { judgement.gate, sampling.finer.runs })
    end
  end)

  local function in_flight(own, whole)
    return function(mode)
      return mode and own or whole
    end
  end

  for kind, describe_b in pairs {
    disagreement = in_flight({}, { factor = 1.15 }),
    large = always { factor = 2 },
    disk = always { disk_read_bytes = 1 << 20 },
    waits = in_flight { stalled_turns = 1 },
    memory = always { peak_bytes = 2 * (memory.available_bytes() or 0) },
  } do
    it("is given up for this: " .. kind, function()
      local judgement, fallback = compared(describe_b, { goal = { limit = 0.03 } })
      assert.equal(kind, fallback)
      assert.equal("interleaved", judgement.candidates[1].wall.schedule)
    end)
  end

  it("is given up for a command that is too short, or too long for the budget", function()
    assert.equal("short", select(2, compared(always {}, { goal = { budget_s = 1 } }, 0.005)))
    assert.equal("budget", select(2, compared(always {}, {}, 3)))
  end)

  it("passes no gate against the whole executions, even when it was asked for", function()
    local judgement, fallback =
      compared(in_flight({}, { factor = 1.15 }), { goal = { limit = 0.03 }, may_fall_back = false })
    assert.is_nil(fallback)
    assert.same({ "undecided", "disagree" }, { judgement.gate, judgement.cross_check })
  end)

  it("settles a chance doubt before the budget ends, though nothing else asks for a look", function()
    local wholes = 0
    local judgement, _, sampling = compared(function(mode)
      wholes = wholes + (mode and 0 or 1)
      return { factor = not mode and wholes <= 8 and 1.07 or 1 }
    end, { goal = { budget_s = 8 }, may_fall_back = false })
    assert.equal("agree", judgement.cross_check)
    assert.is_true(judgement.precision < 0.002)
    assert.near(7.8, budget.start(8):spent_s(sampling), 0.25)
  end)

  it("passes no gate when a slow execution fell among the whole ones", function()
    local judgement = compared(function(_, count)
      return { factor = count == 2 and 40 or 0.9 }
    end, { goal = { limit = 0.03, budget_s = 12 } })
    assert.is_not.equal("pass", judgement.gate)
  end)

  it("on a shared core leaves the wall time to the whole pairs", function()
    local goal = { metric = "cpu", limit = 0.03 }
    local judgement = compared(always { asleep_s = 0.05 }, { finer = "shared", goal = goal })
    local candidate = judgement.candidates[1]
    assert.same({ "pass", "shared" }, { judgement.gate, candidate.cpu.schedule })
    assert.same({ "slower", "interleaved" }, { candidate.wall.verdict, candidate.wall.schedule })
  end)
end)

describe("several limits", function()
  it("share the error, and the worst word counts", function()
    local larger = always { peak_bytes = 2 << 20 }
    local one = compared(larger, { goal = { limits = { wall = 0.05 } } })
    local two = compared(larger, { goal = { limits = { wall = 0.05, peak = 0.1 } } })
    assert.same({ "pass", "fail" }, { one.gate, two.gate })
    assert.same({ wall = "pass", peak = "fail" }, two.candidates[1].gates)
    assert.near(1 - one.confidence, 2 * (1 - two.confidence), 1e-12)
  end)
end)

describe("the environment's size", function()
  it("follows from the seed, alike within a pair", function()
    local function sizes(seed)
      local seen = {}
      local function executor(timed)
        table.insert(seen, #timed.env[#timed.env])
        return { wall_s = 1, exit_code = 0 }
      end
      sampler.run {
        subjects = { { name = "a", executor = executor }, { name = "b", executor = executor } },
        schedule = "interleaved",
        runs = 5,
        warmup = 0,
        seed = seed,
        varies_environment = true,
      }
      return seen
    end
    local first = sizes(1)
    for index, size in ipairs(first) do
      assert.equal(first[(index - 1) // 4 * 4 + 1], size)
    end
    assert.equal(5, #tables.unique(first))
    assert.same(first, sizes(1))
    assert.are_not.same(first, sizes(2))
  end)
end)
