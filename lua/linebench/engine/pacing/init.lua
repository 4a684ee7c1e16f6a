---Decides after every pair what to take next: a whole pair, a finer one, or nothing more.
local budget = require "linebench.engine.budget"
local finer = require "linebench.engine.pacing.finer"
local gate = require "linebench.engine.gate"
local methods = require "linebench.engine.methods"
local schedules = require "linebench.engine.schedules"
local tables = require "linebench.base.tables"

local pacing = {}

-- The whole pairs that a finer schedule is held against: some first, then one for every so many of its own.
local FIRST_WHOLE, FINER_PER_WHOLE = 3, 6
-- In turns the threads and the waiting cannot be seen, so wall time needs more whole pairs. Once the noise of
-- both schedules is known it sets their shares, down to the second figure.
local TURNS_PER_WHOLE, LEAST_PER_WHOLE = 3, 1 / 3
-- Slow commands make do with two at first, or the finer schedule would get little of the budget.
local FIRST_SHARE = 0.15
local LEAST_FINER, FIRST_FINER_LOOK = 2, 6
-- The fewest that give a check, and enough layouts for an interval.
local EAGER_WHOLE, EAGER_LOOK = 2, 4
-- How many whole pairs a doubt gets, before the finer schedule is given up.
local PATIENCE = 15
-- Whole executions measure such a ratio well, and a finer schedule may stretch it by sharing the caches.
local LARGE_RATIO = 1.25
-- A wall time that looks this much worse is looked into, although only CPU time is judged.
local WORRYING_RATIO = 1.1
local NO_ROOM = { kind = "budget", text = "the budget is too short for a second schedule" }

---@class Rules
---@field goal Goal
---@field runs integer Pairs that are always taken.
---@field is_bounded? boolean But none of them is begun once the budget is over.
---@field spent_s? number Of the budget, on what comes before and after the timing.
---@field more_time? fun(): number When the budget is over: waits, and answers how many more seconds it gets.
---@field is_runs_named? boolean The user chose `runs`, so each schedule takes that many.
---@field finer? string A schedule. One that we chose may yet give way to another.
---@field may_fall_back? boolean It was our choice, and is given up if it proves unsound.
---@field is_eager? boolean It looks as soon as it can, since its answer is likely to be plain.
---@field placer? Placer
---For subjects that have no base: how precise they are so far. One that fails leaves the others to go on.
---@field reached? fun(sampling: Sampling): number?

---@class Pacer
---@field plan {runs: integer, finer: function, next_step: function} Its part of the sampler's plan.
---@field schedule? string The finer one.
---@field is_budget_spent boolean Whether that is why it stopped.
---@field fallback? Failure Why the finer schedule was given up.
---@field fell_back_at? integer The whole pairs by then.
---@field finer_goal Goal Its first look comes sooner, since a finer pair tells more.
---@field package method Method
---@field package names string[]
---@field package rules Rules
---@field package meter Meter
local Pacer = {}
Pacer.__index = Pacer

---@param sampling Sampling
---@param is_last boolean
---@param fine? Taken
---@return Judgement
function Pacer:judge(sampling, is_last, fine)
  local goal = self.rules.goal
  return self.method.judge(
    tables.values(sampling.by_name, self.names),
    fine and self.finer_goal or goal,
    is_last,
    fine and { schedule = fine.schedule, entries = tables.values(fine.by_name, self.names) }
  )
end

---@package
---@param sampling Sampling
---@return boolean
function Pacer:is_answered(sampling)
  local goal, reached = self.rules.goal, self.rules.reached
  if not self.method.is_look_due(goal, sampling.runs) then
    return false
  elseif reached then
    return (reached(sampling) or math.huge) <= goal.precision
  end
  return self:judge(sampling, false).answered
end

---@package
---@param sampling Sampling
---@return boolean?
function Pacer:is_cut_short(sampling)
  return self.rules.is_bounded and self.meter:is_over(sampling)
end

---@package
---@param sampling Sampling
---@return NextStep
function Pacer:next_whole(sampling)
  if sampling.runs < self.rules.runs and not self:is_cut_short(sampling) then
    return "whole"
  elseif not self.rules.goal.budget_s then
    return "stop"
  end
  self.is_budget_spent = not self.meter:allows(sampling)
  return (self.is_budget_spent or self:is_answered(sampling)) and "stop" or "whole"
end

---@package
---@param sampling Sampling
---@param obstacle Failure
---@return NextStep
function Pacer:fall_back(sampling, obstacle)
  self.fallback, self.fell_back_at = obstacle, sampling.runs
  return self:next_whole(sampling)
end

---@param judgement Judgement
---@param holds fun(comparison: Comparison): any
local function count_of(judgement, metric, holds)
  return #tables.filter(tables.pluck(judgement.candidates, metric), holds)
end

---@package
---@param judgement Judgement
---@return Failure?
function Pacer:too_large(judgement)
  local large = count_of(judgement, gate.judged(self.rules.goal)[1], function(comparison)
    return comparison.verdict ~= "unclear" and math.max(comparison.ratio, 1 / comparison.ratio) > LARGE_RATIO
  end)
  return large == #judgement.candidates
      and { kind = "large", text = "whole executions measure a difference this large more truly" }
    or nil
end

---Before the first finer pair.
---@package
---@param sampling Sampling
---@return NextStep
function Pacer:begin_finer(sampling)
  local rules, budget_s = self.rules, self.rules.goal.budget_s or math.huge
  local first = rules.is_eager and EAGER_WHOLE or FIRST_WHOLE
  first = rules.is_runs_named and math.min(rules.runs, first) or first
  if self:is_cut_short(sampling) then
    return self:fall_back(sampling, NO_ROOM)
  elseif
    sampling.runs < first and (sampling.runs < 2 or self.meter:spent_s(sampling) < FIRST_SHARE * budget_s)
  then
    return "whole"
  elseif not rules.may_fall_back then
    return "finer"
  end
  local judged, obstacle = gate.judged(rules.goal), nil
  if finer.needs_every_core(sampling, judged) then
    local chosen, refusal = finer.choose(judged, #self.names, true)
    self.schedule, obstacle = chosen or self.schedule, refusal
  end
  obstacle = obstacle or finer.obstacle(sampling, self.schedule) or self:too_large(self:judge(sampling, true))
  if not (obstacle or self.meter:allows(sampling, nil, 2 * LEAST_FINER)) then
    obstacle = NO_ROOM
  end
  if obstacle then
    return self:fall_back(sampling, obstacle)
  end
  return "finer"
end

---@package
---@return boolean is_open_ended Nothing but the end of the budget stops it.
function Pacer:is_open_ended()
  local goal = self.rules.goal
  return not (goal.precision or next(gate.limits(goal)))
end

---At a look, or at the end: the finer result counts only if the whole pairs bear it out.
---@package
---@param sampling Sampling
---@return NextStep? step Nil if the look changes nothing.
function Pacer:look(sampling, is_last)
  local judgement, rules = self:judge(sampling, is_last, sampling.finer), self.rules
  local is_patient = sampling.runs < PATIENCE and self.meter:allows(sampling)
  local is_doubted = gate.is_doubted(judgement)
  if is_doubted and is_patient then
    return "whole"
  elseif is_doubted and sampling.runs < PATIENCE then
    -- So few whole pairs may as well be the ones that are wrong, so they do not get to decide.
    self.is_budget_spent = rules.goal.budget_s ~= nil
    return "stop"
  end
  local obstacle = is_doubted and { kind = "disagreement", text = "the whole executions did not bear it out" }
    or self:too_large(judgement)
  if obstacle and rules.may_fall_back then
    return self:fall_back(sampling, obstacle)
  elseif not (is_last or is_doubted or judgement.answered and not self:is_open_ended()) then
    return nil
  end
  local worrying = count_of(judgement, "wall", function(wall)
    return wall.schedule == "interleaved" and wall.verdict == "unclear" and (wall.ratio or 0) > WORRYING_RATIO
  end)
  return is_patient and worrying > 0 and "whole" or "stop"
end

---@package
---@param sampling Sampling
---@param fine Taken
---@return NextStep
function Pacer:next_finer(sampling, fine)
  local rules, goal = self.rules, self.rules.goal
  local obstacle = rules.may_fall_back and finer.obstacle(sampling, fine.schedule)
  if obstacle then
    return self:fall_back(sampling, obstacle)
  end
  local least = (rules.is_runs_named or not goal.budget_s) and rules.runs or LEAST_FINER
  local spoken, per_whole = assert(schedules.get(fine.schedule).metrics), FINER_PER_WHOLE
  if sampling.samples[1].threads and tables.index_of(gate.judged(goal), "wall") then
    spoken = { "wall", "cpu" }
    if not fine.samples[1].threads then
      local wanted = fine.runs > FIRST_FINER_LOOK and finer.noise_over_whole(sampling, self.names)
      per_whole = math.min(math.max(wanted or TURNS_PER_WHOLE, LEAST_PER_WHOLE), per_whole)
    end
  end
  local is_even = rules.is_runs_named and sampling.runs < least
    or tables.without(gate.judged(goal), spoken)[1] and next(gate.limits(goal))
  if
    self:is_cut_short(sampling)
    or fine.runs >= least and (not rules.is_runs_named or sampling.runs >= least)
  then
    local is_last = not goal.budget_s or not self.meter:allows(sampling, fine)
    self.is_budget_spent = is_last and goal.budget_s ~= nil
    -- A doubt that came to light only at the end would leave no time to settle it.
    local is_due = self.method.is_look_due(self.finer_goal, fine.runs, true)
      or self:is_open_ended() and sampling.runs < PATIENCE
    local step = (is_last or is_due) and self:look(sampling, is_last)
    if step then
      return step
    end
  end
  local is_whole_due = sampling.runs < (is_even and fine.runs or FIRST_WHOLE - 1 + fine.runs // per_whole)
  return is_whole_due and "whole" or "finer"
end

---@param sampling Sampling
---@param progress? Progress
---@return NextStep
function Pacer:next_step(sampling, progress)
  local rules = self.rules
  if next(sampling.failures) and not rules.reached then
    return "stop"
  elseif progress and rules.goal.budget_s then
    progress:update(self.meter:spent_s(sampling), rules.goal.budget_s)
  end
  local fine = not self.fallback and sampling.finer or nil
  if rules.more_time and not (self.meter:allows(sampling) and self.meter:allows(sampling, fine)) then
    self.meter:wait_for_more(sampling, rules.more_time)
  end
  if sampling.collision and not self.fallback then
    return self:fall_back(
      sampling,
      { kind = "collision", text = "when they ran at once, " .. sampling.collision }
    )
  elseif self.fallback or not rules.finer then
    return self:next_whole(sampling)
  elseif sampling.finer then
    return self:next_finer(sampling, sampling.finer)
  end
  return self:begin_finer(sampling)
end

---The budget counts from now.
---@param names string[] The base first.
---@param rules Rules
---@return Pacer
function pacing.start(names, rules)
  local meter = budget.start(rules.goal.budget_s or math.huge, rules.spent_s, rules.placer)
  local pacer = setmetatable(
    { method = methods.current(), names = names, rules = rules, meter = meter, is_budget_spent = false },
    Pacer
  )
  pacer.schedule = rules.finer
  local first_look =
    math.max(rules.is_runs_named and rules.runs or 0, rules.is_eager and EAGER_LOOK or FIRST_FINER_LOOK)
  pacer.finer_goal = tables.merge(rules.goal, { first_look = first_look })
  pacer.plan = {
    runs = (rules.finer or rules.is_bounded) and 1 or rules.runs,
    finer = function()
      return pacer.schedule
    end,
    next_step = function(sampling, progress)
      return pacer:next_step(sampling, progress)
    end,
  }
  return pacer
end

return pacing
