---What a record keeps of `--why`.
local caveats = require "linebench.engine.profiler.caveats"
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"

local recorded = {}

local number = schema.number

---@class ChangedFunction CPU time in the function itself, per execution.
---@field function string
---@field instance string
---@field base_ms number
---@field candidate_ms number
---@field change_ms number
---@field low_ms number
---@field high_ms number
---@field only_moved? true Its instructions are the same on both sides.

recorded.FUNCTION = schema.table {
  { "function", schema.string },
  { "instance", schema.string },
  { "change_ms", number },
  { "low_ms", number },
  { "high_ms", number },
  { "base_ms", number },
  { "candidate_ms", number },
  { "only_moved", schema.boolean, optional = true },
}

---@class Cause
---@field kind string
---@field text string One sentence.
---@field instance? string
---@field share number Of the difference.
---@field function? string The one that is responsible.
---@field file? string
---@field line? integer
---@field hunk? string Of the change, where it touches that function.

recorded.CAUSE = schema.table {
  { "kind", schema.one_of { "function", "syscall", "faults", "waiting", "threads", "layout" } },
  { "text", schema.string },
  { "instance", schema.string },
  { "share", number },
  { "function", schema.string, optional = true },
  { "file", schema.string, optional = true },
  { "line", schema.integer, optional = true },
  { "hunk", schema.string, optional = true },
}

---@class Account A difference in time, and the parts that add up to it.
---@field difference_ms number
---@field user_ms number
---@field kernel_ms number
---@field waiting_ms number
---@field threads_ms number

local ACCOUNT = schema.table {
  { "difference_ms", number },
  { "user_ms", number },
  { "kernel_ms", number },
  { "waiting_ms", number },
  { "threads_ms", number },
}

---@class WhyExplanation
---@field instance string A slower candidate.
---@field metric? string
---@field account? Account
---@field causes? Cause[] The largest first.
---@field untraced? string Why its system calls were not counted.
---@field language? string
---@field unmeasured? string Why it was not profiled.
---@field functions ChangedFunction[] The largest increase first.
---@field executions? integer Of each.
---@field caveats? string[]
---@field stacks_us? Folded
---@field base_stacks_us? Folded

recorded.EXPLANATION = schema.table {
  { "instance", schema.string },
  { "metric", schema.string, optional = true },
  { "account", ACCOUNT, optional = true },
  { "causes", schema.list(recorded.CAUSE), optional = true },
  { "untraced", schema.string, optional = true },
  { "language", schema.string, optional = true },
  { "unmeasured", schema.string, optional = true },
  { "functions", schema.list(recorded.FUNCTION) },
  { "executions", schema.integer, optional = true },
  { "caveats", caveats.SHAPE, optional = true },
  { "stacks_us", schema.map(schema.integer), optional = true },
  { "base_stacks_us", schema.map(schema.integer), optional = true },
}

---@param explanations WhyExplanation[]
---@return ChangedFunction[] functions Of all the candidates.
function recorded.functions(explanations)
  return tables.flatten(tables.pluck(explanations, "functions"))
end

---@param explanations WhyExplanation[]
---@return Cause[] causes Of all the candidates.
function recorded.causes(explanations)
  return tables.flatten(tables.pluck(explanations, "causes"))
end

---@param findings Findings
---@param explanations WhyExplanation[]
---@param names string[]
function recorded.check(findings, explanations, names)
  for _, parts in ipairs(tables.pluck(explanations, "account")) do
    local sum_ms = parts.user_ms + parts.kernel_ms + parts.waiting_ms + parts.threads_ms
    findings:check("why", math.abs(sum_ms - parts.difference_ms) < 0.003, "the parts add up to %s ms", sum_ms)
  end
  for _, changed in ipairs(recorded.functions(explanations)) do
    local holds = tables.index_of(names, changed.instance)
      and math.abs(changed.candidate_ms - changed.base_ms - changed.change_ms) < 0.002
      and math.abs(changed.low_ms + changed.high_ms - 2 * changed.change_ms) < 0.003
      and changed.low_ms * changed.high_ms >= 0
    findings:check("why", holds, "the figures of %s do not agree with each other", changed["function"])
  end
end

return recorded
