---As version 2, but rounds that timed the same files share their luck. So the unit of the interval is the
---layout, or else the copy, wherever the samples name one. Wall time is inferred where it can be.
---A negligible difference is never a verdict, and fails no gate.
local gate = require "linebench.engine.gate"
local judging = require "linebench.engine.judging"
local paired = require "linebench.engine.paired"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local totals = require "linebench.engine.judging.totals"
local wall = require "linebench.engine.judging.wall"

-- Fewer layouts may well miss a kind that is slow, and then agree closely with each other.
local LEAST_LAYOUTS = 8
-- The most that a layout is taken to explain.
local LUCK = 1.25

---@param units integer[] Of each round.
---@return Spread
local function by_units(units)
  return function(values)
    local mean, sums, order, squares = stats.mean(values), {}, tables.unique(units), 0
    for index, value in ipairs(values) do
      sums[units[index]] = (sums[units[index]] or 0) + value - mean
    end
    for _, unit in ipairs(order) do
      squares = squares + sums[unit] ^ 2
    end
    return math.sqrt(squares * #order / (#order - 1)) / #values, #order - 1
  end
end

---@param found Comparison Of a few layouts, as if they were one.
---@return Comparison widened It holds for any others.
local function with_luck(found)
  if not found.low then
    return found
  end
  local low, high = found.low / LUCK, found.high * LUCK
  local verdict = paired.verdict(low, high)
  return tables.merge(found, { low = low, high = high, verdict = verdict })
end

---@type Estimator
local function estimate(values, confidence)
  local base, other = values.base, values.other
  local samples = table.move(values.samples or {}, 1, math.min(#base, #other) // 2 * 2, 1, {})
  local layouts, copies = tables.pluck(samples, "layout"), tables.pluck(samples, "copy")
  local units = layouts[1] and layouts or copies
  local count, usual = #tables.unique(units), totals.by_schedule(values.is_finer)
  local found = totals.compare(base, other, confidence, count > 1 and by_units(units) or usual)
  local cautious = layouts[1]
      and count < LEAST_LAYOUTS
      and with_luck(totals.compare(base, other, confidence, usual))
    or nil
  if cautious and (count == 1 or (found.high or math.huge) > (cautious.high or math.huge)) then
    found = cautious
  end
  return totals.discount(found), cautious
end

---@param values? Values
---@param limit? number
---@return boolean? is_above
local function lies_above(values, limit)
  local found = values and limit and totals.compare(values.base, values.other, nil, totals.by_schedule(true))
  return found and (found.low or 0) > 1 + limit
end

---No gate passes while the whole executions lie above its limit. A figure that they do not bear out is
---widened to take them in, so that neither gives a verdict alone.
---@type Weighing
local function weigh(candidate, metric, evidence)
  local cautious, check = (metric.name == "wall" and wall.weigh or judging.weigh)(candidate, metric, evidence)
  local found, whole, limit = candidate[metric.name], (candidate.whole or {})[metric.name], evidence.limit
  if not (whole and found.low) then
    return cautious, check
  end
  local values = judging.values_of(metric, evidence.entries, evidence.index)
  if limit and found.high < 1 + limit and lies_above(values, limit) and check ~= "disagree" then
    check = "suspect"
  end
  if (check or "agree") ~= "agree" then
    found.low, found.high =
      math.min(found.low, whole.low or whole.ratio), math.max(found.high, whole.high or whole.ratio)
    found.verdict, found.negligible = paired.verdict(found.low, found.high), nil
  end
  totals.discount(found)
  return cautious, check
end

return judging.method {
  version = 3,
  weigh = weigh,
  estimate = estimate,
  -- Or a quick command would use it up on earlier looks, and be judged hardest when most is known.
  keeps_error_for_last = true,
  word = function(comparison, limit)
    local word = gate.word(comparison, limit)
    return word == "fail" and comparison.negligible and "undecided" or word
  end,
}
