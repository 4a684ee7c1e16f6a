-- Exact samples: what the method makes of rounds that share a layout.
local methods = require "linebench.engine.methods"
local placing = require "linebench.engine.pacing.placing"
local runtime = require "host.runtime"
local sampler = require "linebench.engine.sampler"
local tables = require "linebench.base.tables"

local method = methods.current()

-- Each ratio is that of one layout, which is timed for so many pairs with next to no noise.
local function entries_of(ratios, pairs, field)
  local base, other = {}, {}
  for unit, ratio in ipairs(ratios) do
    for _ = 1, 2 * pairs do
      local noise = 1 + (#base // 2 % 2 - 0.5) / 1000
      base[#base + 1] = { instance = "a", wall_s = 1, [field] = unit }
      other[#other + 1] = { instance = "b", wall_s = ratio * noise, [field] = unit }
    end
  end
  return { base, other }
end

local GOAL = { limit = 0.01, budget_s = 60, first_look = 12 }

describe("the layout as the unit", function()
  it("gives no narrower an interval for more pairs of the same layouts", function()
    local ratios = { 1.06, 0.98, 1.05, 0.97, 1.04, 1.0, 1.05, 0.99 }
    local few = method.judge(entries_of(ratios, 2, "layout"), nil, true).candidates[1].wall
    local many = method.judge(entries_of(ratios, 50, "layout"), nil, true).candidates[1].wall
    assert.near(few.low, many.low, 1e-9)
    -- By hand: the logarithms have a mean of 0.0168 and a deviation of 0.0354, and t is 2.365.
    assert.near(math.exp(0.0168 - 2.365 * 0.0354 / math.sqrt(8)), many.low, 5e-4)
    assert.equal("unclear", many.verdict)
    assert.equal("slower", method.judge(entries_of(ratios, 50, "none"), nil, true).candidates[1].wall.verdict)
  end)

  it("ends no gate on a few layouts that happen to agree", function()
    assert.equal("undecided", method.judge(entries_of({ 1.05, 1.05, 1.05 }, 4, "layout"), GOAL, false).gate)
    assert.equal("undecided", method.judge(entries_of({ 1.05 }, 12, "layout"), GOAL, true).gate)
    local twelve = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }
    assert.equal("pass", method.judge(entries_of(twelve, 1, "layout"), GOAL, false).gate)
  end)

  it("decides on one layout what no layout explains", function()
    assert.equal("fail", method.judge(entries_of({ 2 }, 12, "layout"), GOAL, false).gate)
  end)
end)

describe("the rounds of a finer pair", function()
  local function layouts_of(execution_s, making_s, is_eager)
    local now_s, clock = 0, runtime.clock
    finally(function()
      runtime.clock = clock
    end)
    runtime.clock = function()
      return now_s
    end
    local function executor()
      now_s = now_s + execution_s
      return { wall_s = execution_s, exit_code = 0 }
    end
    local sampling = sampler.run {
      subjects = { { name = "a", executor = executor }, { name = "b", executor = executor } },
      schedule = "interleaved",
      runs = 1,
      warmup = 0,
      seed = 1,
      placer = placing.start("layout", function()
        now_s = now_s + making_s
      end, is_eager),
      finer = function()
        return "turns"
      end,
      next_step = function(so_far)
        return so_far.finer and so_far.finer.runs == 2 and "stop" or "finer"
      end,
    }
    runtime.clock = clock
    return tables.pluck(sampling.finer.by_name.b, "layout")
  end

  it("get a layout each only if they are slow, and linking is cheap beside them", function()
    assert.same({ 2, 3, 4, 5 }, layouts_of(0.5, 0.05))
    assert.same({ 2, 2, 3, 3 }, layouts_of(0.5, 0.5))
    assert.same({ 2, 2, 3, 3 }, layouts_of(0.01, 0.001))
  end)

  it("get one each in an eager comparison, however quick, unless linking is dear", function()
    assert.same({ 2, 3, 4, 5 }, layouts_of(0.01, 0.001, true))
    assert.same({ 1, 1, 2, 2 }, layouts_of(0.01, 0.05, true))
  end)
end)
