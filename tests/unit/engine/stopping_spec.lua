local budget = require "linebench.engine.budget"
local methods = require "linebench.engine.methods"
local pacing = require "linebench.engine.pacing"
local looks = require "linebench.engine.looks"
local precision = require "linebench.engine.precision"
local precision_report = require "linebench.results.precision"
local sampler = require "linebench.engine.sampler"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"

-- Paces towards a precision of 1%, which `reached` says how near it is.
local function pace(budget_s, reached)
  local goal = { precision = 0.01, budget_s = budget_s, first_look = 3 }
  return pacing.start({}, { goal = goal, runs = 3, reached = reached }).plan.next_step
end

local function sample(executor, next_step)
  return sampler.run {
    subjects = { { name = "a", executor = executor }, { name = "b", executor = executor } },
    schedule = "interleaved",
    runs = 3,
    warmup = 0,
    settle_s = 0,
    seed = 1,
    next_step = next_step,
  }
end

local function taking(wall_s)
  return function()
    return { wall_s = wall_s, exit_code = 0 }
  end
end

local function never()
  return false
end

describe("the looks of a gate", function()
  it("come at the first, then at 25 and its doubles", function()
    for first, expected in pairs { [12] = { 12, 25, 50, 100, 200 }, [60] = { 60, 100, 200 } } do
      local due = {}
      for pairs = 1, 300 do
        due[#due + 1] = looks.is_due(first, pairs) and pairs or nil
      end
      assert.same(expected, due)
    end
  end)

  it("spend exactly 5% between them, wherever the budget ends", function()
    for _, last in ipairs { 3, 12, 13, 25, 199, 200, 5000 } do
      for _, keeps_some in ipairs { false, true } do
        local spent = looks.error_at(12, last, true, nil, keeps_some)
        assert(not keeps_some or spent >= 0.05 / 4, spent)
        for pairs = 1, last - 1 do
          spent = spent + (looks.is_due(12, pairs) and looks.error_at(12, pairs, false, nil, keeps_some) or 0)
        end
        assert.near(0.05, spent, 1e-12)
      end
    end
  end)
end)

describe("a budget", function()
  it("begins no pair that would overrun it", function()
    assert.equal(10, sample(taking(10), pace(435, never)).runs)
  end)

  it("ends at a number of executions that a record can hold", function()
    assert.equal(budget.MOST_EXECUTIONS, #sample(taking(1), pace(math.huge, never)).samples)
  end)
end)

describe("a judgement", function()
  it("compares instructions where every execution has a count, and only there", function()
    local function judged(count_of)
      local sampling = sample(function(command)
        local events = { { event = "instructions", count = count_of(command.name) } }
        return { wall_s = 1, exit_code = 0, events = events }
      end)
      return methods.current().judge({ sampling.by_name.a, sampling.by_name.b }, nil, false).candidates[1]
    end
    local counted = judged(function(name)
      return name == "a" and 1000 or 1250
    end)
    assert.near(1.25, counted.instructions.ratio, 1e-12)
    assert.equal("slower", counted.instructions.verdict)
    assert.is_nil(judged(function(name)
      return name == "a" and 1000 or nil
    end).instructions)
  end)
end)

describe("precision", function()
  it("is that of the widest interval: against the fastest in a table, between any two in a script", function()
    local steady, up, down = { 1, 1, 1, 1, 1, 1 }, { 2, 2, 2.2, 2.2, 2, 2 }, { 3, 3, 2.7, 2.7, 3, 3 }
    -- Three log ratios, one of them apart by d, have a σ of the mean of d/3; t is 4.3027.
    -- The interval lies about their mean, and its reach is taken from the ratio of the totals.
    local function centred(ratios, of_totals)
      return (ratios[1] * ratios[2] * ratios[3]) ^ (1 / 3) / of_totals
    end
    assert.near(
      centred({ 3, 2.7, 3 }, 8.7 / 3) * math.exp(4.3027 * math.log(3 / 2.7) / 3) - 1,
      precision.against_fastest { up, steady, down },
      1e-4
    )
    assert.near(
      centred({ 1.5, 2.7 / 2.2, 1.5 }, 8.7 / 6.2) * math.exp(4.3027 * math.log(1.1 / 0.9) / 3) - 1,
      precision.between_any { up, steady, down },
      1e-4
    )
  end)

  it("stops nothing before 12 pairs, however narrow the interval", function()
    local function exact()
      return 0
    end
    assert.equal(12, sample(taking(1), pace(math.huge, exact)).runs)
  end)

  it("advises a larger budget only when the budget ended it", function()
    local function sentence(next_step)
      return precision_report.sentence(0.01, 0.02, sample(taking(1), next_step)).text
    end
    says(sentence(pace(20, never)), "the budget ran out with ±2.00% after 5 pairs", "Raise --budget")
    local full = sentence(pace(math.huge, never))
    says(full, "the limit of 20,000 executions was reached", "Measure a larger tree")
  end)

  local SCRIPT = [[
    local lb = require("linebench").api(1)
    math.randomseed(7)
    local result = lb.measure {
      commands = { { name = "a" }, { name = "b" } }, warmup = 0, seed = 1,
      precision = 0.01, budget = tonumber(arg[1]),
      executor = function() return { wall_s = 1 + 0.3 * math.random() } end,
    }
    local found = lb.compare(result, "a", "b")
    print(result.precise, found.high / found.ratio - 1 <= 0.01, result.pairs > 100, result.pairs < 400)
  ]]

  it("stops lb.measure once reached, and tells when a budget came first", function()
    local box <close> = sandbox.new()
    local script = box:write("precise.lua", SCRIPT)
    says(box:expect(0, { "script", script }).stdout, "true\ttrue\ttrue\ttrue")
    says(box:expect(0, { "script", script, "200" }).stdout, "false\tfalse\tfalse\ttrue")
  end)
end)
