---Holds candidates against a base and a limit.
local tables = require "linebench.base.tables"

local gate = {}

---@class Goal What is to be known before the sampling stops.
---@field metric? string What `limit` and `precision` are about; wall time by default.
---@field limit? number The slowdown that fails the gate, as a fraction.
---@field limits? table<string, number> In its place, one for each of several metrics.
---@field precision? number
---@field budget_s? number Without it the number of pairs is fixed.
---@field among? integer The comparisons that share one error rate, this one included.
---@field first_look? integer The pairs before which it may not stop. A goal with a budget has it.

---@alias GateWord "pass"|"fail"|"undecided"

---@alias CrossCheck "agree"|"suspect"|"disagree"

---@class Candidate
---@field instance string
---@field gate? GateWord
---@field gates? table<string, GateWord> By metric.
---@field whole? table<string, Comparison> The whole executions' own, where a finer schedule gave the figure.
---@field [string] Comparison The candidate over the base, by metric.

---@class Judgement
---@field confidence number Of each interval, so that all of one metric hold together at 95%.
---@field candidates Candidate[]
---@field gate? GateWord
---@field precision? number How far the widest interval reaches.
---@field cross_check? CrossCheck How the finer schedule stands to the whole executions.
---@field answered boolean Whether the goal was met.

---@type GateWord[] The worst first.
gate.WORDS = { "fail", "undecided", "pass" }

gate.CROSS_CHECKS = { "disagree", "suspect", "agree" }

---@param goal? Goal
---@return table<string, number> limits By metric.
function gate.limits(goal)
  return goal and (goal.limits or { [goal.metric or "wall"] = goal.limit }) or {}
end

---@param goal? Goal
---@return string[] metrics The leading one first.
function gate.judged(goal)
  return tables.unique(tables.concat({ goal and goal.metric or "wall" }, tables.keys(gate.limits(goal))))
end

---@param comparison Comparison
---@param limit number
---@return GateWord
function gate.word(comparison, limit)
  if not comparison.low then
    return "undecided"
  end
  return comparison.low > 1 + limit and "fail" or comparison.high < 1 + limit and "pass" or "undecided"
end

---@param judgement? Judgement
---@return boolean is_doubted The whole executions do not bear its figure out.
function gate.is_doubted(judgement)
  return ((judgement or {}).cross_check or "agree") ~= "agree"
end

---@param words string[]
---@param order? string[] The gate's words by default.
---@return any worst
function gate.worst(words, order)
  return tables.find(order or gate.WORDS, function(word)
    return tables.index_of(words, word)
  end)
end

return gate
