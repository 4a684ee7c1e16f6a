---The checks on drift, order and halves. Each says whether it touches the absolute times or the ratios.
local counts = require "linebench.counters.work.counts"
local format = require "linebench.render.format"
local phase = require "linebench.results.phase"
local standings = require "linebench.counters.run.standings"
local stats = require "linebench.engine.stats"
local student = require "linebench.engine.student"
local tables = require "linebench.base.tables"

-- From here on `noise` stops calling a machine steady.
local STEADY_GAP = 0.05
local ERROR = 0.05
local RATIOS, TIMES = "ratios in doubt", "absolute times unsteady"

---@param record Record
local function is_paired(record)
  return (standings.phase(record, "t2") or {}).schedule == "interleaved"
end

---@param record Record
---@return Check
local function drift(record)
  local ratio, control = standings.drift(record), record.settings.control
  local bare = tables.find_by(tables.filter_by(record.counts, "set", "t2"), "instance", control)
  local unknown = not ratio and "the control, %s, was not timed at both ends"
    or bare
      and counts.emptiness(bare)
      and "the control, %s, counted nothing, so its time says little about the machine"
  if unknown then
    return { label = "drift", state = "unknown", text = unknown:format(control) }
  end
  local found = ("%s (%.4f) between the control, %s, at the start and at the end"):format(
    format.percent(ratio - 1),
    ratio,
    control
  )
  if ratio - 1 < STEADY_GAP then
    return { label = "drift", state = "ok", text = found }
  elseif is_paired(record) then
    return { label = "drift", state = "unsteady", text = ("%s, but not the ratios: %s"):format(TIMES, found) }
  end
  return { label = "drift", state = "doubt", text = ("%s, and %s: %s"):format(TIMES, RATIOS, found) }
end

---Welch's test, on a gap that is large enough to matter.
---@param a Timing
---@param b Timing
---@param tests integer How many such tests share the error.
local function is_beyond_chance(a, b, tests)
  local runs = math.min(a.runs, b.runs)
  local sigma = math.sqrt(a.stddev_s ^ 2 / a.runs + b.stddev_s ^ 2 / b.runs)
  return runs > 1
    and (stats.gap(a.mean_s, b.mean_s) or 0) >= STEADY_GAP
    and math.abs(a.mean_s - b.mean_s) > student.quantile(1 - ERROR / tests, runs - 1) * sigma
end

---@class Split Two sides into which an instance's executions fall.
---@field label string
---@field field string The `Standing`'s gap between them.
---@field between string
---@field side_of fun(sample: Sample, index: integer, count: integer): 1|2

---@type Split[]
local SPLITS = {
  {
    label = "order effect",
    field = "order_effect",
    between = "the two orders",
    side_of = function(sample)
      return sample.direction == "fwd" and 1 or 2
    end,
  },
  {
    label = "halves",
    field = "half_effect",
    between = "the earlier rounds and the later",
    side_of = function(_, index, count)
      return index <= count // 2 and 1 or 2
    end,
  },
}

---@param split Split
---@param samples Sample[]
---@param divisors number[] One for each sample, or none.
---@return Timing, Timing
local function sides_of(split, samples, divisors)
  local sides = { {}, {} }
  for index, sample in ipairs(samples) do
    local side = sides[split.side_of(sample, index, #samples)]
    side[#side + 1] = stats.divide(sample.wall_s, divisors[index] or 1)
  end
  local timings = tables.map(sides, function(values)
    return {
      mean_s = values[1] and stats.mean(values) or 0,
      stddev_s = stats.stddev(values) or 0,
      runs = #values,
    }
  end)
  return timings[1], timings[2]
end

---@param record Record
---@param split Split
---@param row {table_name: string, instance: string}
---@param tests integer
---@return string? touched What its gap puts in question, if chance does not give it.
local function touched_by(record, split, row, tests)
  local measured, name = standings.phase(record, row.table_name), row.instance
  if not (measured and is_paired(record)) then
    local forward = standings.measurement(record, row.table_name .. "-fwd", name)
    local reverse = standings.measurement(record, row.table_name .. "-rev", name)
    return forward and reverse and is_beyond_chance(forward, reverse, tests) and RATIOS or nil
  end
  local samples = phase.samples_of(measured, name)
  local function differs(divisors)
    local first, second = sides_of(split, samples, divisors)
    return is_beyond_chance(first, second, tests)
  end
  local is_compared = measured.fastest and measured.fastest ~= name
  return is_compared and differs(phase.walls_of(measured, measured.fastest)) and RATIOS
    or differs {} and TIMES
    or nil
end

---@param record Record
---@param split Split
---@return Check?
local function check_split(record, split)
  local rows = {}
  for _, table_name in ipairs { "t1", "t2" } do
    for _, row in ipairs(tables.having(standings.of(record, table_name), split.field)) do
      table.insert(rows, { table_name = table_name, instance = row.instance, gap = row[split.field] })
    end
  end
  for _, row in ipairs(rows) do
    row.touched = touched_by(record, split, row, #rows)
  end
  rows = tables.reversed(tables.sorted_by(rows, "gap"))
  local worst = tables.find_by(rows, "touched", RATIOS) or tables.find_by(rows, "touched", TIMES) or rows[1]
  if not worst then
    return nil
  end
  local found = ("%s between %s (%s)"):format(format.percent(worst.gap), split.between, worst.instance)
  if worst.touched then
    local state = worst.touched == RATIOS and "doubt" or "unsteady"
    return { label = split.label, state = state, text = ("%s: %s"):format(worst.touched, found) }
  end
  local chance = worst.gap < STEADY_GAP and "" or ", which chance can give"
  return { label = split.label, state = "ok", text = "at most " .. found .. chance }
end

---@param record Record
---@return Check[]
return function(record)
  return tables.concat(
    { drift(record) },
    tables.map(SPLITS, function(split)
      return check_split(record, split)
    end)
  )
end
