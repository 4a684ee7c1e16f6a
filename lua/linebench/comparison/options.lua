---The options of any comparison: what is to be known, and how it may be measured.
local metrics = require "linebench.engine.metrics"
local numbers = require "linebench.base.numbers"
local options = require "linebench.base.options"
local pace = require "linebench.engine.options"
local schedules = require "linebench.engine.schedules"
local schema = require "linebench.base.schema"
local session_flags = require "linebench.results.options"
local shapes = require "linebench.base.schema.shapes"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local EXPECTED =
  "a percentage with its sign, such as 3% or 0.5%, or one for each metric, as in cpu=1%,wall=5%"

---@return number|table<string, number>|nil limits
---@return string expected
local function parse_limits(typed)
  if not typed:find("=") then
    return numbers.percent(typed), EXPECTED
  end
  local limits = {}
  for _, item in ipairs(text.comma_list(typed)) do
    local name, percent = item:match("^(%S+)%s*=(.*)$")
    if not (name and numbers.percent(percent)) or limits[name:lower()] then
      return nil, EXPECTED
    end
    limits[name:lower()] = numbers.percent(percent)
  end
  return limits, EXPECTED
end

local LIMITS = shapes.by_value("a fraction, or a table of them by metric", function(value)
  return type(value) == "table" and next(value) and schema.map(shapes.non_negative) or shapes.non_negative
end)

local BUILT_IN = text.enumerate(tables.pluck(metrics.BUILT_IN, "name"), "or")

---@class ComparisonOptions
---@field fail_above? number|table<string, number>
---@field metric? string
---@field schedule? string
---@field precision? number
---@field budget? number
---@field runs? integer
---@field warmup? integer
---@field settle? integer
---@field seed? integer
---@field layouts? "auto"|"off"
---@field without_as_built? boolean For the steps of a search.
---@field is_eager? boolean For those of its steps that blame no commit.
---@field among? integer The comparisons that share one error rate.
---@field more_time? fun(): number Where they share a budget too: waits for another part of it.
---@field more_metrics? Metric[] That only these subjects have.
---@field explains_only_failure? boolean `why` is for a gate that failed.
---@field why? boolean
---@field events? string[]
---@field markdown? string A file to append to.

---@type Flag[]
return {
  options.percent(LIMITS, parse_limits)(
    "fail-above",
    "Exit 1 if slower by more than this, 0 if not, 3 if undecided. Also cpu=1%,wall=5%."
  ),
  options.word("metric", ("What is judged: %s. wall by default."):format(BUILT_IN)),
  options.one_of(schedules.choices())(
    "schedule",
    "interleaved (whole executions), turns, shared, or auto: the finest that is sound."
  ),
  options.one_of { "auto", "off" }(
    "layouts",
    "auto times each revision in many layouts of its code; off judges the plain builds."
  ),
  pace.precision,
  tables.merge(pace.budget, {
    help = "Time for this long at most; 300 with --fail-above or --precision. Untimed executions count, "
      .. "and builds do not.",
  }),
  options.count(1)("runs", "The pairs that are always taken; 15, or with a goal or a budget 3."),
  tables.merge(pace.warmup, { help = "Untimed executions first; 3, or 1 before a finer schedule." }),
  options.count(0)("settle", "The pause before the timing; none by default.", { value = "SECONDS" }),
  pace.seed,
  options.switch(
    "why",
    "After a verdict of slower or more memory, find its cause: a function, a system call, faults or a wait."
  ),
  options.list("events", "More perf events to count and compare, in user space."),
  options.path("markdown", "Append the result to this file, such as a job summary."),
  session_flags.no_prep,
  session_flags.yes,
  session_flags.out,
}
