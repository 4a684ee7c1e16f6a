---A record's tables with both orders pooled, and the figures that say how far to trust them.
---The ± are the Rust linebench's. A time's σ pools the two orders as √((σ₁² + σ₂²) / 2 + g²), where g is half
---the gap between their means. A ratio r has the σ r·√((σ / mean)² + (σ / mean of the fastest)²).
local counts = require "linebench.counters.work.counts"
local numbers = require "linebench.base.numbers"
local sorting = require "linebench.counters.work.sorting"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"

local standings = {}

---@class Standing
---@field instance string
---@field unranked? string Why it has no time or no rank.
---@field is_yardstick? boolean
---@field counts? {files: integer?, lines: integer?} Without what the instance does not report.
---@field command? string
---@field mean_s? number
---@field sigma_s? number From one execution to the next.
---@field mean_sigma_s? number How well the mean is known.
---@field user_s? number
---@field system_s? number
---@field parallelism? number
---@field lines_per_sec? number
---@field lines_per_cpu_s? number
---@field order_effect? number
---@field half_effect? number The gap between the earlier rounds and the later ones.
---@field peak_bytes? integer
---@field is_fastest? boolean
---@field stands_apart? boolean In how it sorts lines. Set for the ranking.
---@field ratio? number Its mean over the fastest's.
---@field ratio_sigma? number
---@field census_ratio? number Its mean over the census's.
---@field versus_fastest? Comparison

---@param record Record
---@param set string
---@param instance? string
---@return Measurement?
function standings.measurement(record, set, instance)
  local rows = record.measurements
  for index = 1, #rows do
    if rows[index].set == set and (not instance or rows[index].instance == instance) then
      return rows[index]
    end
  end
end

---@param record Record
---@param name string
---@return Phase?
function standings.phase(record, name)
  return record.extended and tables.find_by(record.extended.phases, "name", name)
end

---@param standing Standing
---@param forward Measurement
---@param reverse? Measurement
---@param result? PhaseResult
local function add_times(standing, forward, reverse, result)
  standing.command = forward.command
  standing.mean_s, standing.sigma_s, standing.mean_sigma_s = stats.pool(forward, reverse)
  standing.user_s = (forward.user_s + (reverse or forward).user_s) / 2
  standing.system_s = (forward.system_s + (reverse or forward).system_s) / 2
  standing.order_effect = reverse and stats.gap(forward.mean_s, reverse.mean_s)
  local cpu_s, lines = standing.user_s + standing.system_s, standing.counts and standing.counts.lines
  standing.parallelism = stats.divide(cpu_s, standing.mean_s)
  standing.lines_per_sec = stats.divide(lines, standing.mean_s)
  standing.lines_per_cpu_s = stats.divide(lines, cpu_s)
  standing.peak_bytes = result and result.peak_bytes
  standing.versus_fastest = result and result.versus_fastest
  local halves = result and result.halves
  if halves and halves[2] then
    -- Interleaving hides drift from the two orders, but not from the two halves.
    standing.mean_sigma_s = select(3, stats.pool(halves[1], halves[2]))
    standing.half_effect = stats.gap(halves[1].mean_s, halves[2].mean_s)
  end
end

---@param record Record
---@return Standing
local function standing_of(record, table_name, name)
  local extended, phase = record.extended, standings.phase(record, table_name)
  local standing = { instance = name, is_yardstick = extended and extended.yardstick == name }
  standing.counts = tables.find(record.counts, function(row)
    return row.set == table_name and row.instance == name
  end) or (standing.is_yardstick and table_name == "t1" and extended and extended.census or nil)
  local forward = standings.measurement(record, table_name .. "-fwd", name)
  local changed = extended and extended.binaries_changed or {}
  standing.unranked = phase and phase.failures[name]
    or tables.index_of(changed, name) and "had its binary changed during the run"
    or standing.counts and counts.emptiness(standing.counts)
    or not (forward and forward.mean_s > 0) and "was not timed"
    or nil
  local unreported = extended and extended.unreported and extended.unreported[name]
  if unreported and standing.counts then
    standing.counts = sorting.reported(standing.counts --[[@as CountsRow]], unreported)
  end
  if forward and not standing.unranked then
    local result = phase and tables.find_by(phase.results, "instance", name)
    add_times(standing, forward, standings.measurement(record, table_name .. "-rev", name), result)
    if phase and tables.index_of(changed, phase.fastest) then
      standing.versus_fastest = nil
    end
  end
  return standing
end

---@param record Record
---@param table_name "t1"|"t2"
---@return Standing[] rows The fastest first; then the census; then those with no rank.
function standings.of(record, table_name)
  local phase = standings.phase(record, table_name)
  local unfiltered = table_name == "t1" and record.extended and record.extended.unfiltered or {}
  ---@type Standing[]
  local unsorted = tables.map(record.settings.instances, function(name)
    return not tables.index_of(unfiltered, name) and standing_of(record, table_name, name) or nil
  end)
  local rows = tables.sorted_by(unsorted, function(row)
    local is_fastest = phase and phase.fastest == row.instance
    return row.unranked and math.huge
      or row.is_yardstick and math.maxinteger
      or is_fastest and 0
      or assert(row.mean_s)
  end)
  local fastest = rows[1]
  local yardstick = tables.having(rows, "is_yardstick")[1]
  for _, row in ipairs(rows) do
    if not row.unranked and not row.is_yardstick then
      row.is_fastest = row == fastest
      row.ratio, row.ratio_sigma = stats.ratio(row.mean_s, row.sigma_s, fastest.mean_s, fastest.sigma_s)
      row.census_ratio = stats.divide(row.mean_s, yardstick and yardstick.mean_s)
    end
  end
  return rows
end

-- stylua: ignore
local PUBLIC_FIELDS = {
  "instance", "unranked", "is_yardstick", "mean_s", "sigma_s", "mean_sigma_s", "user_s", "system_s",
  "parallelism", "lines_per_sec", "lines_per_cpu_s", "peak_bytes", "ratio", "ratio_sigma", "versus_fastest",
}

---@param standing Standing
---@return table row As the API gives it.
function standings.public(standing)
  local row = { files = (standing.counts or {}).files, lines = (standing.counts or {}).lines }
  for _, field in ipairs(PUBLIC_FIELDS) do
    row[field] = standing[field]
  end
  return row
end

---@param record Record
---@return number? drift The control's slower end over its faster one.
function standings.drift(record)
  local first, last =
    standings.measurement(record, "control-start"), standings.measurement(record, "control-end")
  local gap = first and last and stats.gap(first.mean_s, last.mean_s)
  return gap and numbers.round(1 + gap, 4)
end

return standings
