---A suite's record for a reader: one table, the worst first, and one verdict.
local blocks = require "linebench.render.blocks"
local comparison_report = require "linebench.comparison.report"
local format = require "linebench.render.format"
local layouts = require "linebench.comparison.layouts.recorded"
local load_checks = require "linebench.results.load"
local markdown = require "linebench.render.markdown"
local metrics = require "linebench.engine.metrics"
local registry = require "linebench.base.registry"
local revisions = require "linebench.revisions.recorded"
local rows = require "linebench.jobs.gate.rows"
local sentences = require "linebench.comparison.sentences"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local report = {}

local TONES =
  { fail = "bad", error = "bad", undecided = "warn", accepted = "warn", gone = "warn", pass = "good" }
local COUNTED = {
  { "fail", "over the limit" },
  { "error", "could not be judged" },
  { "undecided", "undecided" },
  { "accepted", "accepted although not within the limit" },
  { "new", "new" },
  { "gone", "gone" },
  { "pass", "within the limit" },
}
local LONGER = " Give it a longer --budget or a wider limit."
local WHOLE = "interleaved"
local OTHER_WORK = "the outputs differ, so the two sides may not do the same work"
local OPENINGS = { fail = "Gate failed", undecided = "Gate undecided", pass = "Gate passed" }
local COLUMNS = tables.concat(
  { "benchmark", "measure" },
  tables.map({ "base", "candidate", "change", "interval", "layouts", "limit" }, blocks.right),
  { "verdict" }
)

---@param row GateRow
---@return string?
local function amount(row, side)
  local value, spell = (row.means or {})[side], format.UNITS[row.unit]
  return value and (spell and spell(value) or text.trim(("%.4g %s"):format(value, row.unit or "")))
end

---@param row GateRow
---@return table<string, Inline>
local function cells_of(row)
  local cells = { benchmark = row.name, verdict = { text = row.word, tone = TONES[row.word] } }
  local metric = tables.find_by(metrics.BUILT_IN, "name", row.metric)
  cells.measure = metric and metric.title or row.metric and row.metric:match("^%S+")
  cells.limit = row.limit and ("%g%%"):format(row.limit * 100)
  if row.comparison and assert(rows.timed(row.entry)).extended.identical then
    cells.change = "same program"
  elseif row.comparison then
    -- The means are of the few whole executions, and would seem to contradict a ratio from elsewhere.
    local is_of_means = not row.comparison.inferred and (row.comparison.schedule or WHOLE) == WHOLE
    cells.base, cells.candidate = amount(row, 1), is_of_means and amount(row, 2) or nil
    cells.measure = cells.measure .. (row.comparison.inferred and ", inferred" or "")
    cells.change, cells.interval = sentences.figures(row.comparison)
    local count = layouts.count(assert(rows.timed(row.entry)))
    cells.layouts = count > 0 and tostring(count) or nil
  end
  return cells
end

---@param record GateRecord
---@param all GateRow[]
---@return Block
local function outcome(record, all)
  local word = record.gate
  local parts = tables.map(COUNTED, function(counted)
    local names = tables.unique(tables.pluck(tables.filter_by(all, "word", counted[1]), "name"))
    local named = counted[1] == "pass" and "" or (" (%s)"):format(revisions.some_of(names))
    return names[1] and ("%d %s%s"):format(#names, counted[2], named)
  end)
  local advice = word == "undecided"
      and (tables.find_by(all, "word", "undecided") and LONGER or " Nothing could be compared.")
    or ""
  return blocks.paragraph {
    text = ("%s: %s.%s"):format(OPENINGS[word], table.concat(parts, "; "), advice),
    tone = TONES[word],
  }
end

---@param all GateRow[]
---@return Block?
local function plot(all)
  local drawn = tables.map(all, function(row)
    local found = row.comparison or {}
    local name = ("%s, %s"):format(row.name, cells_of(row).measure)
    return found.low
      and found.high
      and found.ratio
      and { name = name, values = {}, median = found.ratio - 1, low = found.low - 1, high = found.high - 1 }
  end)
  local x = { label = "change; above zero is worse", unit = "percent", min = 0, max = 0 }
  return drawn[1]
    and blocks.only({ "html" }, blocks.dots { title = "Each change, with its interval", x = x, rows = drawn })
end

---@param record GateRecord
---@param all GateRow[]
---@return string[]
local function notes_of(record, all)
  local notes, concerned = tables.concat(record.notes), {}
  for _, row in ipairs(tables.having(all, "remark")) do
    concerned[row.remark] = tables.concat(concerned[row.remark], { row.name })
  end
  for _, entry in ipairs(record.benchmarks) do
    local timed = rows.timed(entry)
    local load = timed and tables.find_by(load_checks(timed), "state", "doubt")
    local obstacle = timed and layouts.obstacle(timed)
    local said = tables.concat(timed and timed.warnings, {
      entry.compare and (entry.compare.settings --[[@as table]]).work == "differs" and OTHER_WORK or nil,
    }, { load and "the machine was busy with other work" or nil }, {
      obstacle
        and "the result is about these two builds, whose layout alone can move a time by some percent: "
          .. obstacle.text,
    })
    for _, words in ipairs(said) do
      concerned[words] = tables.concat(concerned[words], { entry.name })
    end
  end
  for _, words in ipairs(tables.keys(concerned)) do
    local names = #concerned[words] < #record.benchmarks and revisions.some_of(concerned[words]) .. ": " or ""
    table.insert(notes, names .. words)
  end
  if tables.having(all, "more_is_better")[1] then
    table.insert(
      notes,
      "where more is better, the change is that of the number's inverse, so above zero is always worse"
    )
  end
  return notes
end

---@param record GateRecord
---@param view View
---@return Block[]
function report.blocks(record, view)
  local all = rows.of(record)
  local mean, sides = rows.mean(all), record.extended.revisions or {}
  local made = tables.concat(
    { blocks.heading(table.concat(tables.reversed(tables.pluck(sides, "instance")), " against ")) },
    { view.medium ~= "terminal" and outcome(record, all) or nil },
    { blocks.sparse_table(COLUMNS, tables.map(all, cells_of)) },
    {
      mean and all[2] and blocks.paragraph(
        ("Geometric mean: %s. All the intervals hold together at 95%%."):format(
          (sentences.figures { ratio = mean, verdict = "unclear", pairs = 0 })
        )
      ),
    },
    { plot(all) }
  )
  local facts = tables.map(sides, function(revision)
    return { label = revision.instance, value = revisions.describe(revision) }
  end)
  table.insert(facts, comparison_report.machine_fact(record))
  table.insert(made, blocks.facts(facts))
  for _, note in ipairs(notes_of(record, all)) do
    table.insert(made, blocks.paragraph { text = "Note: " .. note, tone = "warn" })
  end
  for _, entry in ipairs(record.benchmarks) do
    local timed, kind = rows.timed(entry)
    if timed and timed.extended.why then
      table.insert(made, blocks.heading("Why " .. entry.name .. " failed"))
      tables.extend(made, blocks.demoted(registry.get("record", kind).blocks(timed, view), 1))
    end
  end
  return tables.concat(
    made,
    view.medium == "terminal" and { blocks.heading("Outcome"), outcome(record, all) } or nil
  )
end

---@param record GateRecord
---@return string
function report.markdown(record)
  return markdown.render(report.blocks(record, { medium = "markdown" }), 2)
end

return report
