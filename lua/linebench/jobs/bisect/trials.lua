---Makes the trials of a search: builds two commits, compares them, and says in one line how it went.
local comparison = require "linebench.comparison"
local errors = require "linebench.base.errors"
local gate = require "linebench.engine.gate"
local layouts = require "linebench.comparison.layouts.recorded"
local metrics = require "linebench.engine.metrics"
local of_revisions = require "linebench.comparison.revisions"
local phase = require "linebench.results.phase"
local recorded = require "linebench.revisions.recorded"
local rules_of = require "linebench.comparison.rules"
local sentences = require "linebench.comparison.sentences"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local unloaded = require "linebench.engine.judging.unloaded"

local trials = {}

local BUDGET_S = 60
-- The base, the commit on trial, and the last that was quick and slow.
local SLOTS = { 1, 2, 3, 4 }
local WORDS = { pass = "quick", fail = "slow", undecided = "undecided" }

---@class Trials
---@field console Console
---@field reserved Reservation Its console is muted.
---@field revisions Revisions
---@field program Program
---@field journal Journal
---@field options BisectOptions
---@field steps table[] Every trial, for `--json`.
---@field package built {id: string, number: integer, build: Build}[] The longest unused first.
---@field package failures table<string, BuildFailure>
---@field package by_program table<string, Trial|{limit: number?}>
local Trials = {}
Trials.__index = Trials

---@param given table The public fields, but for `steps`.
---@return Trials
function trials.open(given)
  return setmetatable(tables.merge(given, { steps = {}, built = {}, failures = {}, by_program = {} }), Trials)
end

---@package
---@param id string
---@return Build? build
---@return BuildFailure? failure
function Trials:build(id)
  local held = tables.find_by(self.built, "id", id)
  if not (held or self.failures[id]) then
    self.console:status("building " .. recorded.short(id))
    local free = tables.without(SLOTS, tables.pluck(self.built, "number"))[1]
    local number = free or table.remove(self.built, 1).number
    local build, failure = self.revisions:build(number, id)
    held, self.failures[id] = build and { id = id, number = number, build = build }, failure
  end
  self.built = tables.concat(tables.without(self.built, { held }), { held })
  return held and held.build, self.failures[id]
end

---@package
---@param aim Aim
---@return ComparisonOptions
function Trials:asking(aim)
  local options = self.options
  return {
    metric = options.metric,
    schedule = options.schedule,
    budget = options.budget or BUDGET_S,
    fail_above = aim.limit,
    precision = aim.precision,
    layouts = options.layouts,
    without_as_built = true,
    is_eager = aim.purpose == "step" or aim.purpose == "rest",
    why = options.why and aim.purpose == "confirm" and aim.limit ~= nil,
  }
end

---@package
---@param builds Build[]
---@param asked ComparisonOptions
---@param action fun(source: Source, seen: Seen): any
---@return any
function Trials:seeing(builds, asked, action)
  local source = of_revisions.source(self.program, builds)
  local _ <close> = source.ending
  source.seen = source.witness(rules_of(asked, #builds, source.usual))
  return action(source, source.seen)
end

---If the ends produce the same, a commit between them that does not has done other work.
---@param good string
---@param bad string
function Trials:require_ends(good, bad)
  local builds = tables.map({ good, bad }, function(id)
    local build, failure = self:build(id)
    return build
      or errors.refuse(
        "%s %s; name another end\n%s",
        recorded.short(id),
        assert(failure).text,
        assert(failure).log
      )
  end)
  local is_seen, seen = errors.attempt(
    self.seeing,
    self,
    builds,
    self:asking { purpose = "ends" },
    function(_, seen)
      return seen
    end
  )
  if not is_seen then
    errors.refuse("the ends cannot be compared: %s", seen.message)
  elseif not (seen.is_equal_work or self.options.any_output) then
    self.console:warn("the ends' outputs differ or are empty, so equal work is not checked")
  end
  -- Between the ends, a changed file of the checkout is the same input for all.
  self.program.check_reads = nil
  self.options.same_output = self.options.command and seen.is_equal_work or self.options.same_output
end

---@package
---@param source Source
---@param asked ComparisonOptions
---@return Trial
function Trials:measure(source, asked)
  self.console:status(("timing %s against %s"):format(source.names[2], source.names[1]))
  self.reserved:start_transcript()
  local record = comparison.run(self.reserved, source, asked).record
  local judgement = record.extended.judgement
  if not judgement then
    return {
      passed_over = "cannot be compared. "
        .. table.concat(tables.pluck(sentences.outcome(record), "text"), " "),
    }
  end
  local candidate, is_doubted = judgement.candidates[1], gate.is_doubted(judgement)
  local found = is_doubted and candidate.whole[asked.metric] or candidate[asked.metric]
  local samples = phase.samples_of(record.extended.phase, source.names[1])
  -- The times of two trials are held against each other, and the load may differ between them.
  local values = unloaded.values_behind(found, assert(metrics.named(asked.metric)), samples)
  return {
    comparison = found,
    base_mean = stats.mean(assert(values)),
    gate = candidate.gate,
    why = record.extended.why,
    layouts = layouts.count(record),
    no_layouts = layouts.obstacle(record),
  }
end

---@package
---@return Trial
function Trials:make(base, other, aim)
  local builds, asked = {}, self:asking(aim)
  for index, id in ipairs { base, other } do
    local build, failure = self:build(id)
    if not build then
      return { passed_over = (id == base and "has a base that " or "") .. assert(failure).text }
    end
    builds[index] = build
  end
  local is_done, trial = errors.attempt(self.seeing, self, builds, asked, function(source, seen)
    -- Most commits leave the program as it was, and need no timing.
    if seen.identical then
      return { comparison = { ratio = 1, low = 1, high = 1, verdict = "unclear", pairs = 0 }, gate = "pass" }
    end
    local key = builds[1].revision.program .. builds[2].revision.program
    -- Two programs come again with other commits, and what is known of them may answer this limit too.
    local known = aim.purpose == "step" and self.by_program[key]
    local word = known and known.comparison and gate.word(known.comparison, aim.limit)
    if known and known.limit == aim.limit then
      return known
    elseif known and word and word ~= "undecided" then
      return tables.merge(known, { gate = word })
    end
    local trial = self:measure(source, asked)
    self.by_program[key] = tables.merge(trial, { limit = aim.purpose == "step" and aim.limit or nil })
    return trial
  end)
  return is_done and trial or { passed_over = "cannot be compared: " .. trial.message }
end

---@param base string
---@param other string
---@param aim Aim
---@return Trial
function Trials:try(base, other, aim)
  local key =
    table.concat({ base, other, aim.purpose, ("%.3g %.3g"):format(aim.limit or 0, aim.precision or 0) }, " ")
  local kept = aim.purpose ~= "confirm" and self.journal.trials[key]
  local trial = kept or self:make(base, other, aim)
  if not kept then
    self.journal:keep(key, trial)
  end
  local commit, found = self.revisions.repository:commit(other), trial.comparison
  table.insert(
    self.steps,
    tables.merge(found, {
      purpose = aim.purpose,
      base = base,
      commit = other,
      gate = trial.gate,
      layouts = trial.layouts,
      passed_over = trial.passed_over,
    })
  )
  local change, interval = sentences.figures(found or {})
  local figures = found and (found.pairs == 0 and "the same program" or ("%s (%s)"):format(change, interval))
  local word = not found and "passed over" or aim.purpose == "step" and WORDS[trial.gate] or aim.purpose
  self.console:line(
    {
      text = ("   %-12s"):format(word),
      tone = aim.purpose == "step" and sentences.TONES[trial.gate] or "dim",
    },
    recorded.title(other, commit.subject),
    figures and (": %s against %s"):format(figures, recorded.short(base))
      or " " .. text.one_line(trial.passed_over),
    word == "undecided" and (", too near the dividing line at %+.1f%%"):format(100 * aim.limit) or "",
    { text = kept and ", as before the interruption" or "", tone = "dim" }
  )
  return trial
end

return trials
