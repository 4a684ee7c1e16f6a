-- The search over commits of known cost, measured with a known error.
local gate = require "linebench.engine.gate"
local search = require "linebench.jobs.bisect.search"
local tables = require "linebench.base.tables"

-- Commits are numbers. `slowdowns` has what each adds; `error_of` may falsify a trial.
local function run(count, slowdowns, reach, error_of)
  local line, costs, trials = {}, {}, 0
  for index = 1, count do
    line[index], costs[index] = index, (costs[index - 1] or 1) * (1 + (slowdowns[index] or 0))
  end
  local found = search.run({
    try = function(base, other, aim)
      trials = trials + 1
      local ratio = costs[other] / costs[base] + (error_of and error_of(other, aim) or 0)
      local low, high = ratio - reach, ratio + reach
      local verdict = low > 1 and "slower" or high < 1 and "faster" or "unclear"
      local comparison = { ratio = ratio, low = low, high = high, verdict = verdict }
      return { comparison = comparison, gate = aim.limit and gate.word(comparison, aim.limit) }
    end,
    parents = function(id)
      return { id - 1 }
    end,
  }, line)
  return found, trials
end

describe("the search for a commit", function()
  it("finds it at any place among 64 in at most 8 trials", function()
    for place = 2, 65 do
      local found, trials = run(65, { [place] = 0.03 }, 0.005)
      assert.equal(place, found.culprit)
      assert(trials <= 8, trials)
    end
  end)

  it("names none when the slowdown is spread out, and the range holds all of it", function()
    for _, places in ipairs { { 5, 20 }, { 3, 17, 30 }, { 2, 3, 4, 5, 6, 7 } } do
      local slowdowns = {}
      for _, place in ipairs(places) do
        slowdowns[place] = 0.03
      end
      local found = run(33, slowdowns, 0.003)
      assert.is_nil(found.culprit)
      assert.same({}, tables.without(places, found.range))
    end
  end)

  it("names none after a step that went wrong", function()
    local found = run(33, { [5] = 0.05 }, 0.005, function(other, aim)
      return aim.purpose == "step" and other == 17 and -0.05
    end)
    assert.same({ "spread", 33 }, { found.outcome, #found.range })
  end)

  it(
    "does not call it spread when a commit may have all of the slowdown, and keeps what it narrowed",
    function()
      local found = run(33, { [21] = 0.031 }, 0.007, function(other, aim)
        return aim.purpose == "step" and other == 21 and -0.01
      end)
      assert.same({ "undecided", 17, 25 }, { found.outcome, found.range[1], found.range[#found.range] })
    end
  )

  it("calls the ends the same only if a large difference is ruled out", function()
    assert.equal("same", run(9, {}, 0.01).outcome)
    assert.equal("undecided", run(9, { [4] = 0.05 }, 0.2).outcome)
  end)

  it("is not misled by a first look that overstates the size", function()
    local found = run(33, { [9] = 0.04 }, 0.015, function(_, aim)
      return aim.purpose == "ends" and 0.015
    end)
    assert.equal(9, found.culprit)
    assert.near(1.04, found.slowdown.ratio, 1e-9)
  end)
end)
