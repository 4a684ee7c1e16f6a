---Turns a comparison's options into its rules. What cannot work is refused, so call it before anything else.
local budget = require "linebench.engine.budget"
local description = require "linebench.machine.description"
local errors = require "linebench.base.errors"
local finer = require "linebench.engine.pacing.finer"
local gate = require "linebench.engine.gate"
local metrics = require "linebench.engine.metrics"
local process = require "linebench.base.process"
local schedules = require "linebench.engine.schedules"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local EINVAL = 22
local FIXED_PAIRS, WARMUP, FINER_WARMUP = 15, 3, 1
-- With a goal, a slow command on a small budget still gets an interval, and a quick one no hasty answer.
local LEAST_PAIRS, FIRST_LOOK = 3, 12

---@class ComparisonRules: Rules
---@field warmup integer
---@field settle integer
---@field seed integer
---@field events Metric[]
---@field uncounted string[] Events that were asked for, and that this machine lacks.
---@field layouts? "auto"|"off"
---@field without_as_built? boolean The plain builds of revisions are not timed beside their layouts.
---@field why? boolean
---@field explains_only_failure? boolean
---@field watches_threads boolean So that wall time can be inferred.
---@field is_warmup_named boolean
---@field is_schedule_named boolean
---@field is_warm? boolean The executions that the source made must serve as the warm-up.
---@field unavailable? Failure Why no finer schedule could be chosen.

---@param typed string[] `--events`.
---@return Metric[] counted
---@return string[] uncounted Those that this machine lacks.
local function events_of(typed)
  local counted, uncounted, seen = {}, {}, {}
  for _, spelled in ipairs(typed) do
    local event = spelled:gsub(":u$", "")
    local reading = process.try_event(event)
    local fault = event:find(":") and "only user space is counted, so drop the ending"
      or seen[event] and "it is named twice"
      or metrics.named(event) and "it is counted anyway, wherever the machine can"
      or reading.errno == EINVAL and "it is no event that linebench knows; docs/formats.md lists them"
    if fault then
      errors.refuse("--events %s: %s", spelled, fault)
    end
    seen[event] = true
    table.insert(reading.count and counted or uncounted, reading.count and metrics.of_event(event) or event)
  end
  return counted, uncounted
end

local function require_metric(name)
  local metric = metrics.named(name)
    or errors.refuse(
      "`%s` is not a metric; %s",
      name,
      text.suggest(name, tables.pluck(metrics.all(), "name"))
    )
  ---@cast metric Metric
  for _, event in ipairs(metric.events or {}) do
    if not process.try_event(event).count then
      errors.refuse(
        "this machine does not count %s, as is usual for a virtual one; judge `cpu` instead",
        metric.title
      )
    end
  end
end

---@param options ComparisonOptions
---@return Goal
local function goal_of(options)
  local limits = type(options.fail_above) == "table" and options.fail_above --[[@as table]] or nil
  local leading = limits and not limits.wall and tables.keys(limits)[1]
  local has_aim = options.fail_above or options.precision
  local spoken = not has_aim and tables.find_by(schedules.finer(), "name", options.schedule)
  local budget_s = options.budget or has_aim and budget.DEFAULT_S or nil
  return {
    metric = options.metric or leading or spoken and spoken.metrics[1] or nil,
    limit = not limits and options.fail_above or nil,
    limits = limits,
    precision = options.precision,
    budget_s = budget_s,
    among = options.among,
    first_look = budget_s and math.max(options.runs or 0, FIRST_LOOK),
  }
end

---@param name string A finer schedule that was asked for.
---@param judged string[]
local function require_schedule(name, judged, count)
  local refusal, spoken = finer.refusal(name, count), assert(schedules.get(name).metrics)
  if refusal then
    errors.refuse("--schedule %s cannot be used here: %s; use --schedule interleaved", name, refusal)
  elseif #tables.without(judged, spoken) == #judged then
    errors.refuse(
      "--schedule %s says nothing about %s; add --metric %s, or drop it",
      name,
      (metrics.named(judged[1]) or {}).title or judged[1],
      spoken[1]
    )
  end
end

---@class UsualPace A source's defaults.
---@field schedule? "auto" Whole executions otherwise.
---@field warmup? integer
---@field runs? integer With no goal and no budget.
---@field seconds_each? number The budget for each subject, if no option sets the pace.

---@param options ComparisonOptions
---@param count integer Of subjects.
---@param usual UsualPace
---@return ComparisonRules
return function(options, count, usual)
  local is_paced = options.runs or options.budget or options.fail_above or options.precision
  local usual_budget_s = not is_paced and usual.seconds_each and usual.seconds_each * count or nil
  local goal = goal_of(tables.merge({ budget = usual_budget_s }, options))
  local named = options.schedule or usual.schedule or "interleaved"
  local judged, chosen, unavailable = gate.judged(goal), nil, nil
  for _, name in ipairs(tables.without(judged, tables.pluck(options.more_metrics or {}, "name"))) do
    require_metric(name)
  end
  if named == "auto" then
    chosen, unavailable = finer.choose(judged, count)
  elseif named ~= "interleaved" then
    require_schedule(named, judged, count)
    chosen = named
  end
  local events, uncounted = events_of(options.events or {})
  return {
    goal = goal,
    events = tables.concat(events, options.more_metrics),
    uncounted = uncounted,
    why = options.why,
    explains_only_failure = options.explains_only_failure,
    more_time = options.more_time,
    -- Under a quota a thread that is ready gets no core, however quiet the machine.
    watches_threads = (named ~= "interleaved" or gate.limits(goal).wall ~= nil or options.why == true)
      and not description.has_cpu_quota(),
    layouts = options.layouts,
    without_as_built = options.without_as_built,
    is_eager = options.is_eager,
    runs = options.runs or is_paced and LEAST_PAIRS or usual.runs or FIXED_PAIRS,
    is_runs_named = options.runs ~= nil,
    is_bounded = is_paced and not options.runs,
    is_schedule_named = options.schedule ~= nil,
    is_warmup_named = options.warmup ~= nil,
    finer = chosen,
    may_fall_back = named == "auto",
    unavailable = unavailable,
    warmup = options.warmup or usual.warmup or chosen and FINER_WARMUP or WARMUP,
    settle = options.settle or 0,
    seed = options.seed or schedules.new_seed(),
  }
end
