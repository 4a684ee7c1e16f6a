-- The search over commits of known cost, measured with a known error.
local gate = require "linebench.engine.gate"
local search = require "linebench.jobs.bisect.search"
local tables = require "linebench.base.tables"

-- Commits are numbers. `slowdowns` has what each adds; `error_of` may falsify a trial, or widen it.
local function run(count, slowdowns, reach, error_of, reverts)
  local line, costs, trials = {}, {}, 0
  for index = 1, count do
    line[index], costs[index] = index, (costs[index - 1] or 1) * (1 + (slowdowns[index] or 0))
  end
  local found = search.run({
    try = function(base, other, aim)
      trials = trials + 1
      local wrong, wider = (error_of or function() end)(other, aim)
      local ratio = costs[other] / costs[base] + (wrong or 0)
      local low, high = ratio - (wider or reach), ratio + (wider or reach)
      local verdict = low > 1 and "slower" or high < 1 and "faster" or "unclear"
      local comparison = { ratio = ratio, low = low, high = high, verdict = verdict }
      return { comparison = comparison, gate = aim.limit and gate.word(comparison, aim.limit) }
    end,
    parents = function(id)
      return { id - 1 }
    end,
    reverts = function(id)
      return { (reverts or {})[id] }
    end,
  }, line)
  return found, trials, tables.pluck(found.culprits or {}, "commit")
end

describe("the search for a commit", function()
  it("finds it at any place among 64 in at most 8 trials", function()
    for place = 2, 65 do
      local _, trials, named = run(65, { [place] = 0.03 }, 0.005)
      assert.same({ place }, named)
      assert(trials <= 8, trials)
    end
  end)

  it("names every one of several steps", function()
    for _, places in ipairs { { 5, 20 }, { 3, 17, 30 }, { 2, 3, 4, 5, 6 } } do
      local slowdowns = {}
      for _, place in ipairs(places) do
        slowdowns[place] = 0.03
      end
      assert.same(places, tables.sorted(select(3, run(33, slowdowns, 0.003))))
    end
  end)

  it("names two lasting steps, the larger first, and not a reverted one, wherever they lie", function()
    math.randomseed(1)
    for _ = 1, 500 do
      local at = {}
      while #at < 4 do
        at = tables.unique(tables.concat(at, { math.random(2, 65) }))
      end
      local slowdowns = {
        [at[1]] = 0.08,
        [at[2]] = 0.04,
        [math.min(at[3], at[4])] = 0.2,
        [math.max(at[3], at[4])] = 1 / 1.2 - 1,
      }
      local found, trials, named = run(65, slowdowns, 0.012, function()
        return (math.random() - 0.5) * 0.02
      end)
      assert.same({ { at[1], at[2] }, {} }, { named, found.left })
      assert(trials <= 40, trials)
    end
  end)

  it("names no step that was undone bit by bit, or whose revert a later step hides", function()
    assert.same(
      { 30 },
      select(3, run(33, { [5] = 0.44, [20] = 1 / 1.2 - 1, [25] = 1 / 1.2 - 1, [30] = 0.08 }, 0.003))
    )
    local hidden = { [5] = 0.1, [20] = 1 / 1.1 - 1, [25] = 0.1 }
    assert.same({ 25 }, select(3, run(33, hidden, 0.003, nil, { [5] = 20 })))
  end)

  it("names a step that came between a reverted one of its size and the revert", function()
    local slowdowns = { [5] = 0.1, [15] = 0.1, [25] = 1 / 1.1 - 1 }
    assert.same({ 15 }, select(3, run(33, slowdowns, 0.003, nil, { [5] = 25 })))
    slowdowns[30] = 0.3
    assert.same({ 30, 15 }, select(3, run(33, slowdowns, 0.003, nil, { [5] = 25 })))
    slowdowns[20] = 0.04
    assert.is_nil(tables.index_of(select(3, run(33, slowdowns, 0.003, nil, { [5] = 25 })), 5))
  end)

  it("does not blame a reverted step if the time did not fall at the revert", function()
    local found, _, named = run(33, { [5] = 0.1 }, 0.003, nil, { [5] = 25 })
    assert.same({ "undecided", {} }, { found.outcome, named })
    assert.matches("reverts this one", found.reason)
  end)

  it("names none when every commit adds a little", function()
    local slowdowns = {}
    for place = 2, 65 do
      slowdowns[place] = 0.002
    end
    local found, trials, named = run(65, slowdowns, 0.003)
    assert.same({ "spread", {} }, { found.outcome, named })
    assert(trials <= 25, trials)
  end)

  it("recovers from a step that went wrong", function()
    local _, _, named = run(33, { [5] = 0.05 }, 0.005, function(other, aim)
      return aim.purpose == "step" and other == 17 and -0.05
    end)
    assert.same({ 5 }, named)
  end)

  it("keeps what it narrowed when a commit cannot be judged", function()
    local found = run(33, { [21] = 0.04 }, 0.005, function(other, aim)
      return 0, aim.purpose == "step" and other == 21 and 0.05
    end)
    assert.same({ "undecided", 17, 25 }, { found.outcome, found.range[1], found.range[#found.range] })
  end)

  it("calls the ends the same only if a large difference is ruled out", function()
    assert.equal("same", run(9, {}, 0.01).outcome)
    assert.equal("undecided", run(9, { [4] = 0.05 }, 0.2).outcome)
  end)

  it("is not misled by a first look that overstates the size", function()
    local found = run(33, { [9] = 0.04 }, 0.015, function(_, aim)
      return aim.purpose == "ends" and 0.015
    end)
    assert.equal(9, found.culprits[1].commit)
    assert.near(1.04, found.slowdown.ratio, 1e-9)
  end)
end)
