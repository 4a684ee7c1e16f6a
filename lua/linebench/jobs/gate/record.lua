---The record of `gate`. It holds each benchmark's comparison whole, as `compare` or `ab` writes it.
local checks = require "linebench.results.checks"
local gate = require "linebench.engine.gate"
local head = require "linebench.results.head"
local methods = require "linebench.engine.methods"
local registry = require "linebench.base.registry"
local report = require "linebench.jobs.gate.report"
local revisions = require "linebench.revisions.recorded"
local rows = require "linebench.jobs.gate.rows"
local schema = require "linebench.base.schema"
local steps_of = require "linebench.comparison.steps"
local tables = require "linebench.base.tables"
local verdict = require "linebench.comparison.verdict"

local string = schema.string

---@class DescribedNumber
---@field metric string
---@field unit? string
---@field more_is_better? boolean Its samples then hold the inverse.
---@field only? "base"|"candidate" The other side does not print it.

---@class GateEntry
---@field name string
---@field compare? CompareRecord
---@field ab? AbRecord
---@field numbers? DescribedNumber[]
---@field untimed? {word: "new"|"error"|"undecided", text: string}

---@class GateRecord: Head
---@field gate GateWord
---@field budget_s number
---@field accept string[] As typed.
---@field notes string[] How the change edits its own suite.
---@field benchmarks GateEntry[]
---@field extended Conditions|{revisions: Revision[]}

local NUMBER = schema.table {
  { "metric", string },
  { "unit", string, optional = true },
  { "more_is_better", schema.boolean, optional = true },
  { "only", schema.one_of { "base", "candidate" }, optional = true },
}

local ENTRY = schema.table {
  { "name", string },
  {
    "untimed",
    schema.table { { "word", schema.one_of { "new", "error", "undecided" } }, { "text", string } },
    optional = true,
  },
  { "numbers", schema.list(NUMBER), optional = true },
  { "compare", registry.get("record", "compare").layout, optional = true },
  { "ab", registry.get("record", "ab").layout, optional = true },
}

---@param findings Findings
---@param record GateRecord
local function check(findings, record)
  local commits = tables.pluck(record.extended.revisions or {}, "commit")
  for _, entry in ipairs(record.benchmarks) do
    local timed, kind = rows.timed(entry)
    local name = entry.name
    findings:check("suite", not (timed and entry.untimed), "%s is both timed and untimed", name)
    if
      timed and findings:check("suite", methods.find(timed.extended.method), "%s names no known method", name)
    then
      checks.within(findings, kind, timed)
      findings:same(
        "suite",
        name .. ": commits",
        tables.pluck(timed.extended.revisions or {}, "commit"),
        commits
      )
      findings:same("suite", name .. ": goal.among", (timed.extended.goal or {}).among, #record.benchmarks)
    end
  end
  if findings.failed == 0 then
    findings:same("verdict", "gate", record.gate, rows.verdict(rows.of(record)))
  end
end

---@type RecordKind
return {
  order = 6,
  prepares = true,
  layout = head.layout(
    tables.concat(head.PREPARATION, {
      { "gate", schema.one_of(gate.WORDS) },
      { "budget_s", schema.number },
      { "accept", schema.list(string) },
      { "notes", schema.list(string) },
      { "benchmarks", schema.list(ENTRY) },
    }),
    { revisions.FIELD }
  ),
  timings = function()
    return { rows = {} }
  end,
  check = check,
  blocks = report.blocks,
  status = function(record)
    return verdict.STATUSES[record.gate]
  end,
  files = function(record)
    return { { name = "gate.md", bytes = report.markdown(record) } }
  end,
  gather = function(gathering, record, stored)
    gathering:add_other(record, stored, "the newest change")
    for _, row in ipairs(tables.having(rows.of(record), "comparison")) do
      local steps = steps_of(assert(rows.timed(row.entry)), stored, row.metric)
      gathering:add_steps(record, row.name, steps)
    end
  end,
}
