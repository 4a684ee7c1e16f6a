---What `verify` checks in any comparison: the samples give its verdict, and they ended when due.
local gate = require "linebench.engine.gate"
local layouts = require "linebench.comparison.layouts.recorded"
local methods = require "linebench.engine.methods"
local schedules = require "linebench.engine.schedules"
local tables = require "linebench.base.tables"
local verdict = require "linebench.comparison.verdict"
local why = require "linebench.comparison.why.recorded"

local TOPIC = "verdict"

---@param record ComparisonRecord
---@param fine Phase
---@param finer_pairs integer
---@return integer whole_pairs Those taken before the next finer pair began.
local function whole_pairs_by(record, fine, finer_pairs)
  local following_s, pairs = tables.find_by(fine.samples, "pair", finer_pairs + 1).at_s, 0
  for _, sample in ipairs(record.extended.phase.samples) do
    pairs = sample.at_s < following_s and sample.pair or pairs
  end
  return pairs
end

---It stopped at the first look that gave an answer, and neither sooner nor later.
---@param findings Findings
---@param record ComparisonRecord
local function check_stop(findings, record)
  local own, fine, method = record.extended, verdict.finer_phase(record), methods.of(record)
  local goal = tables.merge(own.goal, fine and { first_look = own.finer.first_look })
  local pairs, least = (fine or own.phase).runs, record.settings.runs
  local fell_back_at = own.finer and own.finer.fallback and own.finer.fallback.whole_pairs or 0
  if not goal.budget_s then
    findings:check(
      TOPIC,
      pairs == math.max(least, fell_back_at),
      "it has %s pairs, but the settings say %s",
      pairs,
      least
    )
    findings:check(TOPIC, not own.budget_spent, "a budget is spent, but there was none")
    return
  end
  findings:check(TOPIC, fine or pairs >= least, "it has %s pairs, but the settings say %s", pairs, least)
  for earlier = math.max(least, fell_back_at, 1), pairs - 1 do
    if method.is_look_due(goal, earlier, fine ~= nil) then
      local taken = fine and { whole = whole_pairs_by(record, fine, earlier), finer = earlier }
        or { whole = earlier }
      local is_answered = taken.whole > 0 and verdict.judge(record, false, taken).answered
      if
        not findings:check(
          TOPIC,
          not is_answered,
          "it went on to %s pairs, although %s gave the answer",
          pairs,
          earlier
        )
      then
        return
      end
    end
  end
  local judgement = own.judgement or {}
  local is_settled = judgement.answered or gate.is_doubted(judgement)
  local is_due = own.budget_spent or method.is_look_due(goal, pairs, fine ~= nil) and is_settled
  findings:check(TOPIC, is_due, "it stopped at %s pairs with no answer due and budget left", pairs)
end

---@param findings Findings
---@param record ComparisonRecord
local function check_identical(findings, record)
  local own = record.extended
  local marks = tables.pluck(own.revisions or {}, own.identical)
  local holds = #marks == #own.phase.instances and #tables.unique(marks) == 1
  findings:check(TOPIC, holds, "the revisions are said to be the same %s, and are not", own.identical)
end

---@param findings Findings
---@param record ComparisonRecord
---@param is_sound boolean Its phases ran as their schedules say.
return function(findings, record, is_sound)
  local own, names, failed = record.extended, record.settings.instances, findings.failed
  local fine = own.finer and own.finer.phase
  findings:same("instances", "phase.instances", own.phase.instances, names)
  findings:same("schedule", "phase.schedule", own.phase.schedule, "interleaved")
  if fine then
    findings:same("instances", "finer.phase.instances", fine.instances, names)
    findings:same("schedule", "finer.schedule", own.finer.schedule, schedules.get(fine.schedule).together)
    findings:same("schedule", "finer.phase.seed", fine.seed, own.phase.seed)
  end
  if findings.failed > failed then
    return
  elseif next(own.phase.failures) or fine and next(fine.failures) or own.voided or not names[2] then
    findings:check(
      TOPIC,
      not own.judgement,
      "there is a verdict, although an instance failed or its inputs changed"
    )
  elseif is_sound then
    findings:same(TOPIC, "judgement", own.judgement, verdict.judge(record, own.budget_spent))
    local check = own.identical and check_identical or check_stop
    check(findings, record)
    layouts.check(findings, record)
    why.check(findings, own.why or {}, names)
  end
end
