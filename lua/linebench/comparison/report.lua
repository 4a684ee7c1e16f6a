---A comparison for a reader: each candidate's sentence and table, the conditions, and the outcome.
local blocks = require "linebench.render.blocks"
local format = require "linebench.render.format"
local gate = require "linebench.engine.gate"
local label = require "linebench.comparison.commands.labels"
local layouts = require "linebench.comparison.layouts.recorded"
local load_checks = require "linebench.results.load"
local metrics = require "linebench.engine.metrics"
local phase = require "linebench.results.phase"
local precision = require "linebench.results.precision"
local schedules = require "linebench.engine.schedules"
local sentences = require "linebench.comparison.sentences"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local verdict = require "linebench.comparison.verdict"
local why = require "linebench.comparison.why.report"

local report = {}

local INFERRED =
  "wall time with no other load: the measured CPU time over the ready threads, plus the waiting"
local MORE_OR_LESS = { slower = "more", faster = "less" }

---@param comparison Comparison
---@param metric Metric
---@param amounts string[] The base's and the candidate's.
local function row_of(title, comparison, metric, amounts)
  local word = comparison.negligible and "negligible"
    or (metric.words or MORE_OR_LESS)[comparison.verdict]
    or comparison.low and "no clear difference"
    or ""
  local ratio, interval = sentences.figures(comparison)
  return {
    title,
    amounts[1],
    amounts[2],
    ratio,
    interval or "",
    { text = word, tone = sentences.TONES[comparison.verdict] },
  }
end

---A finer schedule gives a ratio alone, so it has a row of its own above that of the whole executions.
---@param record ComparisonRecord
---@param candidate Candidate
local function table_of(record, candidate)
  local measured, base, rows = record.extended.phase, record.settings.instances[1], {}
  for _, metric in ipairs(metrics.among(measured.samples)) do
    local comparison, whole = candidate[metric.name], (candidate.whole or {})[metric.name]
    local means = tables.map({ base, candidate.instance }, function(name)
      local values = metrics.values(metric, phase.samples_of(measured, name))
      return format.UNITS[metric.unit](values and values[1] and stats.mean(values))
    end)
    if comparison and whole then
      table.insert(
        rows,
        row_of(
          ("%s, %s"):format(
            metric.title,
            comparison.inferred and "inferred" or schedules.get(comparison.schedule).manner
          ),
          comparison,
          metric,
          { "", "" }
        )
      )
      table.insert(rows, row_of(metric.title .. ", whole", whole, metric, means))
    elseif comparison then
      table.insert(rows, row_of(metric.title, comparison, metric, means))
    end
  end
  local leading =
    tables.find_by(metrics.among(measured.samples), "name", gate.judged(record.extended.goal)[1])
  local built = leading and (layouts.as_built(record, candidate.instance) or {})[leading.name]
  rows[#rows + 1] = leading and built and row_of(leading.title .. ", as built", built, leading, { "", "" })
  local numbers = tables.map(
    { label(record, base), label(record, candidate.instance), "change", "95% interval" },
    blocks.right
  )
  return blocks.table(tables.concat({ "measure" }, numbers, { "verdict" }), rows)
end

---@param record Head
---@return Fact
function report.machine_fact(record)
  local machine = record.machine
  local threads = text.count(machine.logical_cores, "thread")
  return { label = "machine", value = ("%s, %s, %s"):format(machine.cpu, threads, machine.os) }
end

---@param record ComparisonRecord
---@return Fact[]
local function method_facts(record, hides_candidates)
  local own, fine = record.extended, verdict.finer_phase(record)
  local candidates, limits =
    (hides_candidates or own.identical) and 0 or #record.settings.instances - 1,
    #tables.keys(gate.limits(own.goal))
  local corrections = tables.concat(
    candidates > 1 and { text.count(candidates, "candidate") } or nil,
    limits > 1 and { text.count(limits, "limit") } or nil,
    limits > 0 and { "the repeated looks" } or nil
  )
  local schedule = ("%s of whole executions, interleaved"):format(text.count(own.phase.runs, "pair"))
  local fallback = own.finer and own.finer.fallback
  if fine then
    schedule = ("%s: %s, held against %s"):format(fine.schedule, text.count(fine.runs, "pair"), schedule)
  elseif fallback then
    schedule = ("%s. Not %s: %s"):format(
      schedule,
      own.finer.schedule and schedules.get(own.finer.schedule).manner or "a finer one",
      fallback.text
    )
  end
  local linked = layouts.count(record)
  if linked > 0 then
    schedule = ("%s; over %s"):format(schedule, text.count(linked, "layout"))
  end
  local allowing = corrections[1] and "; the intervals allow for " .. text.enumerate(corrections) or ""
  local is_inferred =
    tables.having(tables.pluck((own.judgement or {}).candidates or {}, "wall"), "inferred")[1]
  return {
    report.machine_fact(record),
    { label = "schedule", value = schedule },
    candidates > 0 and {
      label = "method",
      value = ("columns are means, and a change is that of the totals%s"):format(allowing),
    } or nil,
    candidates > 0 and is_inferred and { label = "inferred", value = INFERRED } or nil,
  }
end

---@param record ComparisonRecord
---@return string[]
local function doubts(record)
  local own, found = record.extended, {}
  for _, check in ipairs(load_checks(record)) do
    if check.state == "doubt" then
      table.insert(found, ("%s: %s"):format(check.label, check.text))
    end
  end
  if own.finer and own.finer.doubt then
    table.insert(found, ("--schedule %s may mislead here: %s"):format(own.finer.schedule, own.finer.doubt))
  end
  if gate.is_doubted(own.judgement) then
    table.insert(found, "the whole executions do not bear the figure out, so its interval takes in both")
  end
  return found
end

---What the record's kind adds to the report.
---@class ComparisonParts
---@field facts Fact[] What was compared.
---@field doubts string[]
---@field blocks? Block[] They follow the candidates.
---@field hides_candidates? boolean Its own blocks say more.
---@field advice? string It ends the outcome.
---@field outcome? Block[] They go before the gate's word.

---@param record ComparisonRecord
---@param view View
---@param own ComparisonParts
---@return Block[]
function report.blocks(record, view, own)
  local made, judgement = {}, record.extended.judgement
  for _, candidate in ipairs(judgement and not own.hides_candidates and judgement.candidates or {}) do
    tables.extend(made, {
      blocks.heading(
        ("%s against %s"):format(
          label(record, candidate.instance),
          label(record, record.settings.instances[1])
        )
      ),
      blocks.paragraph { text = sentences.headline(record, candidate), tone = "strong" },
      not record.extended.identical and table_of(record, candidate) or nil,
    })
  end
  tables.extend(made, own.blocks)
  tables.extend(made, why.blocks(record.extended.why, record.settings.instances[1]))
  tables.extend(made, {
    blocks.heading("Conditions"),
    blocks.facts(tables.concat(own.facts, method_facts(record, own.hides_candidates))),
  })
  tables.extend(made, precision.spikes(record.extended.phase))
  local fine = verdict.finer_phase(record)
  tables.extend(made, fine and not schedules.get(fine.schedule).overlaps and precision.spikes(fine) or nil)
  for _, doubt in ipairs(tables.concat(own.doubts, doubts(record), record.warnings)) do
    table.insert(made, blocks.paragraph { text = "Note: " .. doubt, tone = "warn" })
  end
  local obstacle = judgement and layouts.obstacle(record)
  made[#made + 1] = obstacle and blocks.paragraph(sentences.no_layouts(obstacle, #record.settings.instances))
  local said = tables.concat(
    sentences.outcome(record, own.hides_candidates),
    { own.advice and { text = own.advice, tone = "dim" } }
  )
  local outcome = tables.concat(own.outcome, tables.map(said, blocks.paragraph))
  -- A page is read from its top, and a terminal from its end.
  if view.medium ~= "terminal" or #outcome == 0 then
    return tables.concat(outcome, made)
  end
  return tables.concat(made, { blocks.heading("Outcome") }, outcome)
end

return report
