---The one way in which candidates are held against a base, whatever they are.
local files = require "linebench.base.files"
local finer = require "linebench.engine.pacing.finer"
local fitting = require "linebench.comparison.fitting"
local layouts = require "linebench.comparison.layouts"
local metrics = require "linebench.engine.metrics"
local outputs = require "linebench.comparison.outputs"
local pacing = require "linebench.engine.pacing"
local registry = require "linebench.base.registry"
local rules_of = require "linebench.comparison.rules"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local verdict = require "linebench.comparison.verdict"

local comparison = {}

---@class Source Where a comparison's subjects come from, with the witness of their equal work.
---@field kind string Of its record.
---@field names string[] Of the subjects, the base first.
---@field usual UsualPace
---@field witness fun(rules: ComparisonRules): Seen Runs the subjects untimed, and refuses unequal work.
---@field seen? Seen If that was done already.
---@field begin fun(reserved: Reservation, rules: ComparisonRules): Session With its fields in the record.
---@field parts fun(begun: Session): Part[] One, unless its kind sums up several by itself.
---@field check_inputs? fun() After the timing. What has changed is a shortcoming of the session.
---@field failure? string Why the command fails, although the verdict on the times holds.
---@field ending? table Its `<close>` undoes what the source set up. Whoever made the source closes it.
---@field builds? Build[] What the subjects were made from, if they are revisions.

---@class Part Subjects that are timed against each other.
---@field name string Of its phase.
---@field label string
---@field subjects Subject[]
---Why a subject's times are not those of the witnessed work. Reads on from its name.
---@field doubt? fun(index: integer, sampling: Sampling): string?
---The same for one more execution, after a new link; and whether that failed. Without it nothing is linked.
---@field recheck? fun(index: integer): string?, boolean?

---@param subjects Subject[]
---@param rules ComparisonRules
---@return Plan
---@return Pacer
function comparison.plan(subjects, rules)
  local pacer = pacing.start(tables.pluck(subjects, "name"), rules)
  local plan = tables.merge(pacer.plan, {
    subjects = subjects,
    schedule = "interleaved",
    metrics = rules.events,
    warmup = rules.warmup,
    is_warm = rules.is_warm,
    settle_s = rules.settle,
    seed = rules.seed,
    placer = rules.placer,
    watches_threads = rules.watches_threads,
    varies_environment = rules.finer ~= nil,
  })
  return plan, pacer
end

---@param begun Session
---@param part Part
---@param rules ComparisonRules
---@return table fields Of the record's `extended`.
---@return Sampling
---@return Plan
local function time(begun, part, rules)
  local more_time = rules.more_time
  local function wait_unwatched()
    begun:note_load()
    local more_s = assert(more_time)()
    begun:watch_load()
    return more_s
  end
  local plan, pacer = comparison.plan(
    tables.map(part.subjects, function(timed)
      return tables.merge(metrics.request(rules.events), timed)
    end),
    tables.merge(rules, { more_time = more_time and wait_unwatched })
  )
  local measured, sampling, fine = begun:time(part.name, part.label, plan)
  local fallback, has_failed = pacer.fallback or rules.unavailable, next(sampling.failures)
  return {
    goal = next(rules.goal) and rules.goal,
    phase = measured,
    budget_spent = pacer.is_budget_spent,
    finer = (fine or fallback)
      and {
        schedule = pacer.schedule,
        first_look = pacer.finer_goal.first_look,
        fallback = fallback and tables.merge(fallback, { whole_pairs = pacer.fell_back_at or 0 }),
        doubt = not (fallback or has_failed) and (finer.obstacle(sampling, pacer.schedule) or {}).text or nil,
        phase = fine,
      },
  },
    sampling,
    plan
end

---No verdict holds if a subject failed, or over inputs that changed.
---@param begun Session
---@param rules ComparisonRules
---@param seen Seen
---@param varied Varied
---@param plan Plan
local function judge(begun, rules, seen, varied, plan)
  local record, own = begun.record, begun.record.extended
  local runs = rules.is_bounded and math.min(rules.runs, own.phase.runs) or rules.runs
  local pace = { warmup = rules.warmup + (seen.warmups or 0), runs = runs, settle = rules.settle }
  own.identical = seen.identical
  record.settings = tables.merge(record.settings, pace, { instances = own.phase.instances })
  own.voided = begun.shortcomings[1] and tables.unique(begun.shortcomings)
  if own.phase.instances[2] and not (own.voided or next(own.phase.failures)) then
    own.judgement = verdict.judge(record, own.budget_spent)
    own.layouts = varied:finish(plan, verdict.deciding_phase(record), rules)
  end
end

---@param reserved Reservation
---@param source Source
---@param options ComparisonOptions
---@return SessionResult
function comparison.run(reserved, source, options)
  local kind, rules = registry.get("record", source.kind), rules_of(options, #source.names, source.usual)
  local summary_path = outputs.claim(reserved.context, options, "markdown")
  local seen = source.seen or source.witness(rules)
  outputs.spare(options, seen.touched or {})
  rules = fitting.apply(reserved.context.console, rules, seen)
  local begun <close> = source.begin(reserved, rules)
  local record, own = begun.record, begun.record.extended
  own.revisions = source.builds
    and tables.map(source.builds, function(build, index)
      return tables.merge(build.revision, { instance = source.names[index] })
    end)
  if rules.uncounted[1] then
    local words = "this machine does not count %s, as is usual for a virtual one; go by CPU time"
    table.insert(begun.warnings, words:format(text.enumerate(rules.uncounted)))
  end
  begun:sample_background(rules.settle)
  local parts, timed, sampling, plan = source.parts(begun), nil, nil, nil
  local varied <close> = layouts.vary(reserved.context, source, parts[1], rules, seen)
  begun:watch_load()
  for _, part in ipairs(parts) do
    timed, sampling, plan = time(begun, part, varied:pace(rules))
  end
  begun:note_load()
  for index, name in ipairs(parts[1].doubt and not next(sampling.failures) and source.names or {}) do
    local doubt = parts[1].doubt(index, sampling)
    if doubt then
      begun:disqualify(timed.phase, name, doubt)
    end
  end
  varied:place_plain()
  if source.check_inputs then
    source.check_inputs()
  end
  record.measurements, record.warnings = begun.rows, begun.warnings
  if parts[2] then
    own.phases = begun.phases
  else
    record.extended = tables.merge(own, timed)
    judge(begun, rules, seen, varied, plan)
    local judgement = record.extended.judgement
    if rules.why and judgement and (judgement.gate == "fail" or not rules.explains_only_failure) then
      local compared = { subjects = parts[1].subjects, varied = varied, builds = source.builds }
      record.extended.why = require("linebench.comparison.why").find(reserved.context, record, compared)
    end
  end
  tables.extend(begun.shortcomings, { source.failure })
  local function summarise(result)
    return summary_path and files.append(summary_path, kind.markdown(result.record) .. "\n")
  end
  return begun:finish { afterwards = { summarise } }
end

return comparison
