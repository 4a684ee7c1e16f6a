---The ratio of two commands' totals, since the total is what users pay. Released methods are built on this,
---so what it gives for their arguments must never change.
local paired = require "linebench.engine.paired"
local stats = require "linebench.engine.stats"
local student = require "linebench.engine.student"
local tables = require "linebench.base.tables"

local totals = {}

local ERROR = 0.05
-- Two copies of one program differ by about this much, for lying in other pages of memory.
local NEGLIGIBLE = 0.005
-- The logarithms' interval is the narrower, and serves while the totals lie within this share of its reach.
local AGREEMENT = 0.45
-- An interval that reaches further than a thousandfold says nothing.
local WIDEST = math.log(1000)

---@alias Spread fun(values: number[]): number, integer Of their mean: the standard error, and its degrees.

---In whole executions the unit is the pair, which cancels drift. In a finer schedule each round stands alone,
---and only who starts sets the two of a pair apart.
---@param values number[] One for each round.
---@return number error Of their mean.
---@return integer degrees
local function standard_error(values, is_finer)
  local count, sides = #values // 2, { {}, {} }
  for index = 1, count do
    local first, second = values[2 * index - 1], values[2 * index]
    sides[1][index], sides[2][index] = is_finer and first or (first + second) / 2, second
  end
  if not is_finer then
    return stats.stddev(sides[1]) / math.sqrt(count), count - 1
  end
  return math.sqrt((stats.stddev(sides[1]) ^ 2 + stats.stddev(sides[2]) ^ 2) / count) / 2, 2 * count - 2
end

---@param is_finer? boolean
---@return Spread
function totals.by_schedule(is_finer)
  return function(values)
    return standard_error(values, is_finer)
  end
end

---@param base number[]
---@param other number[]
---@param confidence? number
---@param spread_of Spread Takes one value for each round.
---@return Comparison
function totals.compare(base, other, confidence, spread_of)
  local rounds, sums, logs, shares = math.min(#base, #other) // 2 * 2, { 0, 0 }, {}, {}
  for index = 1, rounds do
    if math.min(base[index], other[index]) <= 0 then
      return paired.unavailable("a measured value is zero")
    end
    sums[1], sums[2] = sums[1] + base[index], sums[2] + other[index]
    logs[index] = math.log(other[index] / base[index])
  end
  if rounds == 0 then
    return paired.unavailable("no whole pair was measured")
  end
  local found = { ratio = sums[2] / sums[1], verdict = "unclear", pairs = rounds // 2 }
  if rounds == 2 then
    return tables.merge(found, { reason = "one pair gives no interval" })
  end
  local centre, spread, degrees = stats.mean(logs), spread_of(logs)
  if math.abs(math.log(found.ratio) - centre) > AGREEMENT * student.quantile(1 - ERROR, degrees) * spread then
    for index = 1, rounds do
      shares[index] = rounds * (other[index] / sums[2] - base[index] / sums[1])
    end
    centre, spread = math.log(found.ratio), math.max(spread, (spread_of(shares)))
  end
  local reach = student.quantile(confidence or (1 - ERROR), degrees) * spread
  if reach > WIDEST then
    return tables.merge(found, { reason = "so few pairs give no interval" })
  end
  found.low = math.min(math.exp(centre - reach), found.ratio)
  found.high = math.max(math.exp(centre + reach), found.ratio)
  found.verdict = paired.verdict(found.low, found.high)
  return found
end

---@param comparison Comparison Changed.
---@return Comparison
function totals.discount(comparison)
  if comparison.verdict ~= "unclear" and math.abs(comparison.ratio - 1) < NEGLIGIBLE then
    comparison.verdict, comparison.negligible = "unclear", true
  end
  return comparison
end

return totals
