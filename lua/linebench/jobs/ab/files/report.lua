---What each file costs beyond its floor, per MB, for a reader and for `--json`.
local blocks = require "linebench.render.blocks"
local format = require "linebench.render.format"
local methods = require "linebench.engine.methods"
local metrics = require "linebench.engine.metrics"
local paths = require "linebench.base.paths"
local phase = require "linebench.results.phase"
local recorded = require "linebench.counters.recorded"
local sentences = require "linebench.comparison.sentences"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local report = {}

local SMALL_BYTES = 64 << 10

---@return Metric
local function metric_of(record)
  local samples = tables.flatten(tables.pluck(record.extended.phases, "samples"))
  local instructions = assert(metrics.named "instructions")
  return metrics.values(instructions, samples) and instructions or assert(metrics.named "cpu")
end

---@param file TimedFile
---@return number[]? costs Of each round, less that round of the floor, so that the floor's noise counts too.
local function net_costs(record, metric, file, name)
  local own, floor = table.unpack(tables.map({ file.phase, file.floor }, function(phase_name)
    local measured = assert(tables.find_by(record.extended.phases, "name", phase_name))
    return not next(measured.failures) and metrics.values(metric, phase.samples_of(measured, name))
  end))
  return own and floor and tables.map(own, function(value, round)
    return value - floor[round]
  end) or nil
end

---@param members {file: TimedFile, base: number[], other: number[]}[]
local function sum_up(record, path, members)
  local bytes, base, other = 0, {}, {}
  for _, member in ipairs(members) do
    bytes = bytes + member.file.bytes
    for round, value in ipairs(member.base) do
      base[round], other[round] = (base[round] or 0) + value, (other[round] or 0) + member.other[round]
    end
  end
  local found = methods.of(record).compare(base, other)
  return tables.merge(found, {
    path = path,
    bytes = bytes,
    base_per_mb = stats.mean(base) * 1e6 / bytes,
    per_mb = stats.mean(other) * 1e6 / bytes,
    reason = not found.ratio and "lost in the floor's noise" or found.reason,
  })
end

local function worst_first(rows)
  return tables.sorted_by(rows, function(row)
    return -(row.ratio or 0)
  end)
end

---@return {instance: string, files: table[], folders: table[], unequal: string[]}[]
local function candidates_of(record, metric)
  local names = recorded.names(record.instances)
  return tables.map(names, function(name, index)
    local rows, by_folder, unequal = {}, {}, {}
    for _, file in ipairs(index > 1 and record.files or {}) do
      local member = {
        file = file,
        base = net_costs(record, metric, file, names[1]),
        other = net_costs(record, metric, file, name),
      }
      if file.lines[index] ~= file.lines[1] then
        table.insert(unequal, file.path)
      elseif member.base then
        table.insert(rows, sum_up(record, file.path, { member }))
        by_folder[paths.parent(file.path)] = tables.concat(by_folder[paths.parent(file.path)], { member })
      end
    end
    local folders = tables.map(tables.keys(by_folder), function(folder)
      return sum_up(record, folder, by_folder[folder])
    end)
    return index > 1
        and { instance = name, files = worst_first(rows), folders = worst_first(folders), unequal = unequal }
      or nil
  end)
end

local function costs_table(title, rows, names, metric)
  local spell = format.UNITS[metric.unit]
  local cells = tables.map(rows, function(row)
    local change, interval = sentences.figures(row)
    return {
      { text = row.path, code = true },
      format.bytes(row.bytes),
      spell(math.max(row.base_per_mb, 0)),
      spell(math.max(row.per_mb, 0)),
      { text = change, tone = sentences.TONES[row.verdict] },
      interval or "",
    }
  end)
  local figures = tables.map({ "size", names[1], names[2], "change", "95% interval" }, blocks.right)
  return blocks.table(tables.concat({ title }, figures), cells)
end

---@return Block[]
function report.blocks(record)
  local list, base, metric, notes = {}, record.instances[1].identity.instance, metric_of(record), {}
  for _, candidate in ipairs(candidates_of(record, metric)) do
    tables.extend(list, {
      blocks.heading(("%s against %s, file by file"):format(candidate.instance, base)),
      blocks.paragraph(
        ("The cost is %s per MB, less that of an empty file. The worst first."):format(metric.title)
      ),
      costs_table("file", candidate.files, { base, candidate.instance }, metric),
      costs_table("folder", candidate.folders, { base, candidate.instance }, metric),
    })
    for _, path in ipairs(candidate.unequal) do
      table.insert(notes, ("%s is left out: %s counts other lines in it"):format(path, candidate.instance))
    end
  end
  local small = #tables.filter(record.files, function(file)
    return file.bytes < SMALL_BYTES
  end)
  if small > 0 then
    table.insert(
      notes,
      ("the floor's noise weighs heavily on %s under 64 KB"):format(text.count(small, "file"))
    )
  end
  return tables.extend(
    list,
    tables.map(tables.concat(notes, record.warnings), function(note)
      return blocks.paragraph { text = "Note: " .. note, tone = "warn" }
    end)
  )
end

---@param context Context
---@param result SessionResult
---@return Outcome
function report.outcome(context, result)
  local record, metric = result.record, metric_of(result.record)
  local json = {
    status = result.status,
    base = record.instances[1].identity.instance,
    metric = metric.name,
    candidates = tables.map(candidates_of(record, metric), function(candidate)
      local worst = candidate.files[1]
      local sentence = worst
        and ("The worst file is %s, at %s."):format(worst.path, (sentences.figures(worst)))
      return tables.merge(candidate, { sentence = sentence or "No file could be compared." })
    end),
    directory = context:keeps_results() and result.directory or nil,
    record = record,
  }
  return { status = result.status, json = json }
end

return report
