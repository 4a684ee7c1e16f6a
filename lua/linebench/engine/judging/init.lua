---From an estimator to a method: gates on any metrics, and finer schedules, held against whole executions.
---docs/method.md has the reasons. Released methods are built on this, so their judgements must never change.
local gate = require "linebench.engine.gate"
local looks = require "linebench.engine.looks"
local metrics = require "linebench.engine.metrics"
local precision = require "linebench.engine.precision"
local schedules = require "linebench.engine.schedules"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local totals = require "linebench.engine.judging.totals"

local judging = {}

local ERROR = 0.05
-- How far a finer schedule may stray from whole executions, beyond both intervals.
local SLACK = 0.02
local FINER_LOOKS = { start = 9, growth = 1.5, halfway = 30 }

---@class Values One metric of the base and a candidate, with a value for each round.
---@field base number[]
---@field other number[]
---@field is_finer? boolean
---@field metric? Metric
---@field samples? Sample[] The base's.

---Its second answer, if any, is wider, and is what decides for as long as more could be sampled.
---@alias Estimator fun(values: Values, confidence: number?): Comparison, Comparison?

---@class Rule What sets one version apart.
---@field version integer
---@field estimate Estimator
---@field compare? Estimator Outside a judgement, if that differs.
---@field weigh? Weighing In place of `judging.weigh`.
---@field keeps_error_for_last? boolean
---@field word fun(comparison: Comparison, limit: number): GateWord

---@param fine Comparison
---@param values Values Of the whole executions.
---@return CrossCheck
function judging.hold_against(fine, values)
  for _, level in ipairs { { 0.995, "disagree" }, { 1 - ERROR, "suspect" } } do
    -- By rounds, since a few pairs alone would let anything pass.
    local whole = totals.compare(values.base, values.other, level[1], totals.by_schedule(true))
    if
      fine.low
      and whole.low
      and (fine.low > whole.high * (1 + SLACK) or fine.high < whole.low / (1 + SLACK))
    then
      return level[2]
    end
  end
  return "agree"
end

---A slow execution may fall among the whole ones alone, and they are too few to contradict anything.
---@param fine Comparison
---@param bound number The ratio that the finer schedule may claim to be under.
---@param whole Values
---@param fine_values Values
local function hides_spikes(fine, bound, whole, fine_values)
  local all = totals.compare(
    tables.concat(whole.base, fine_values.base),
    tables.concat(whole.other, fine_values.other),
    nil,
    totals.by_schedule()
  )
  return (fine.high or bound) < bound and (all.ratio or 0) > bound and stats.spikes(whole.other)[1] ~= nil
end

---@param metric Metric
---@param entries Sample[][]
---@param index integer
---@param is_finer? boolean
---@return Values?
function judging.values_of(metric, entries, index, is_finer)
  local base, other = metrics.values(metric, entries[1]), metrics.values(metric, entries[index])
  return base
    and other
    and { base = base, other = other, metric = metric, samples = entries[1], is_finer = is_finer }
end

---@class Grounds
---@field entries Sample[][] Of whole executions.
---@field finer? Finer
---@field index integer The candidate's.
---@field estimate Estimator
---@field confidence number
---@field limit? number

---Gives the candidate its comparison. Answers with a wider one that decides for now, and with how a finer
---schedule or an inference stands to the whole executions.
---@alias Weighing fun(candidate: Candidate, metric: Metric, evidence: Grounds): Comparison?, CrossCheck?

---@type Weighing
function judging.weigh(candidate, metric, evidence)
  local confidence, limit = evidence.confidence, evidence.limit
  local finer, whole = evidence.finer, judging.values_of(metric, evidence.entries, evidence.index)
  if not whole then
    return nil
  end
  local speaks = finer and tables.index_of(schedules.get(finer.schedule).metrics, metric.name)
  local fine_values = speaks and judging.values_of(metric, assert(finer).entries, evidence.index, true)
  local found, cautious = evidence.estimate(fine_values or whole, confidence)
  candidate[metric.name] =
    tables.merge(found, { schedule = fine_values and assert(finer).schedule or "interleaved" })
  if not fine_values then
    return cautious
  end
  candidate.whole = tables.merge(candidate.whole, { [metric.name] = evidence.estimate(whole) })
  local is_hidden = hides_spikes(found, 1, whole, fine_values)
    or limit and hides_spikes(found, 1 + limit, whole, fine_values)
  local check = judging.hold_against(found, whole)
  return cautious, check == "agree" and is_hidden and "suspect" or check
end

---@param rule Rule
---@param entries Sample[][]
---@param goal? Goal
---@param is_last boolean
---@param finer? Finer
---@return Judgement
local function judge(rule, entries, goal, is_last, finer)
  local limits, judged = gate.limits(goal), gate.judged(goal)
  local count, gates = #(finer and finer.entries or entries)[1] // 2, #tables.keys(limits)
  -- Stopping on an interval's width alone does not favour an answer, so only the gate pays for its looks.
  local allowed = goal
    and gates > 0
    and looks.error_at(goal.first_look, count, is_last, finer and FINER_LOOKS, rule.keeps_error_for_last)
      / (gates * (goal.among or 1))
  local usual, strict = 1 - ERROR / (#entries - 1), 1 - (allowed or ERROR) / (#entries - 1)
  local candidates, checks, leading = {}, {}, {}
  local may_go_on = goal and goal.budget_s and not is_last
  for index = 2, #entries do
    local candidate, words = { instance = entries[index][1].instance }, {}
    for _, metric in ipairs(metrics.among(entries[1])) do
      local limit = limits[metric.name]
      local evidence =
        { entries = entries, finer = finer, index = index, estimate = rule.estimate, limit = limit }
      evidence.confidence = limit and strict or usual
      local cautious, check = (rule.weigh or judging.weigh)(candidate, metric, evidence)
      local deciding = may_go_on and cautious or candidate[metric.name]
      leading[#leading + 1] = metric.name == judged[1] and deciding or nil
      checks[#checks + 1] = tables.index_of(judged, metric.name) and check or nil
      words[metric.name] = limit and (check or "agree") == "agree" and deciding and rule.word(deciding, limit)
        or nil
    end
    for name in pairs(limits) do
      candidate.gates = tables.merge(candidate.gates, { [name] = words[name] or "undecided" })
    end
    candidate.gate = gate.worst(tables.values(candidate.gates or {}))
    candidates[index - 1] = candidate
  end
  local word, check = gate.worst(tables.pluck(candidates, "gate")), gate.worst(checks, gate.CROSS_CHECKS)
  local reached = precision.of(tables.pluck(candidates, judged[1]))
  local is_precise = not (goal and goal.precision) or (precision.of(leading) or math.huge) <= goal.precision
  return {
    confidence = strict,
    candidates = candidates,
    gate = word,
    precision = reached,
    cross_check = check,
    answered = word ~= "undecided" and is_precise,
  }
end

---@param rule Rule
---@return Method
function judging.method(rule)
  return {
    id = { name = "paired", version = rule.version },
    order = rule.version,
    compare = function(base, other, confidence, is_finer, samples)
      local values = { base = base, other = other, is_finer = is_finer, samples = samples }
      return ((rule.compare or rule.estimate)(values, confidence))
    end,
    judge = function(...)
      return judge(rule, ...)
    end,
    is_look_due = function(goal, pairs, is_finer)
      if next(gate.limits(goal)) then
        return looks.is_due(goal.first_look, pairs, is_finer and FINER_LOOKS or nil)
      end
      return goal.precision ~= nil and precision.is_look_due(goal.first_look, pairs, is_finer and 6 or nil)
    end,
  }
end

return judging
