---Fits a comparison's rules to what its source saw before the timing.
local errors = require "linebench.base.errors"
local format = require "linebench.render.format"
local gate = require "linebench.engine.gate"
local tables = require "linebench.base.tables"

local fitting = {}

-- Two pairs give the first interval.
local LEAST_ROUNDS = 4
-- A warm-up is for a budget that holds this many rounds.
local ROUNDS_WITH_WARMUP = 16
-- A quicker round is timed even when the budget is spent, since it costs little and gives a ratio.
local SLOW_ROUND_S = 1
local TOO_SHORT = "a budget of %g s is too short for a verdict: a pair takes about %s, and two are needed; "
  .. "give --budget %d or more"

---@class Seen What a source learnt from its untimed executions.
---@field round_s number About what one execution of each subject takes.
---@field spent_s number On these executions, and on their like after the timing.
---@field warmups? integer How many of them each subject had, as it will be timed.
---@field obstacle? Failure Why the subjects must not run at once.
---@field has_server? boolean A set-up line has left one running.
---@field touched? host.Touched[] By subject, if all could be watched.
---@field is_equal_work? boolean The witness says so.
---@field identical? "commit"|"program" What all the subjects have in common, so that they cannot differ.

---@param rules ComparisonRules
---@param round_s number
---@return boolean is_slow The budget has no room for a warm-up.
function fitting.is_slow(rules, round_s)
  return rules.is_bounded and not rules.is_warmup_named and ROUNDS_WITH_WARMUP * round_s > rules.goal.budget_s
    or false
end

---@param console Console
---@param rules ComparisonRules
---@param seen Seen
local function mind_budget(console, rules, seen)
  local budget_s, needed_s = rules.goal.budget_s, seen.spent_s + LEAST_ROUNDS * seen.round_s
  if not rules.is_bounded or rules.more_time or seen.identical or needed_s <= budget_s then
    return
  end
  local said = TOO_SHORT:format(
    budget_s,
    format.seconds(2 * seen.round_s),
    math.ceil(seen.spent_s + ROUNDS_WITH_WARMUP * seen.round_s)
  )
  if seen.spent_s > budget_s and seen.round_s > SLOW_ROUND_S then
    errors.raise_with(errors.INCONCLUSIVE, said, { gate = next(gate.limits(rules.goal)) and "undecided" })
  end
  console:warn(said)
end

---@param console Console
---@param rules ComparisonRules
---@param seen Seen
---@return ComparisonRules
function fitting.apply(console, rules, seen)
  mind_budget(console, rules, seen)
  local fitted = tables.merge(rules, { spent_s = seen.spent_s })
  fitted.is_warm = fitting.is_slow(rules, seen.round_s) or seen.identical and not rules.is_runs_named
  fitted.warmup = fitted.is_warm and 0 or math.max(rules.warmup - (seen.warmups or 0), 0)
  if seen.identical and not rules.is_runs_named then
    -- One pair, so that the record has times.
    fitted.runs, fitted.finer, fitted.unavailable = 1, nil, nil
    local goal = rules.goal
    fitted.goal = { metric = goal.metric, limit = goal.limit, limits = goal.limits, among = goal.among }
  elseif seen.obstacle and rules.may_fall_back then
    fitted.finer, fitted.unavailable = nil, rules.finer and seen.obstacle or rules.unavailable
  end
  return fitted
end

return fitting
