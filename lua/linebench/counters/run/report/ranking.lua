---One of a run's two tables as blocks.
local blocks = require "linebench.render.blocks"
local executions = require "linebench.counters.run.report.executions"
local format = require "linebench.render.format"
local precision = require "linebench.results.precision"
local sorting = require "linebench.counters.work.sorting"
local standings = require "linebench.counters.run.standings"
local tables = require "linebench.base.tables"

local ranking = {}

local APART = "* sorts the lines far from how the others do: see Code, comments and blanks."

local VERDICT_WORDS = { faster = "faster", slower = "slower", unclear = "no clear difference" }

local ROUNDING = 0.005

---@param row Standing
local function versus_fastest(row)
  if row.is_yardstick then
    return { text = "not ranked", tone = "dim" }
  end
  return row.is_fastest and { text = format.ratio(1), tone = not row.stands_apart and "good" or nil }
    or format.ratio(row.ratio, row.ratio_sigma)
end

---@param row Standing
local function paired_verdict(row)
  local comparison = row.versus_fastest
  -- 1.0.0 judged the typical execution, whatever the rare ones cost.
  if
    comparison
    and comparison.low
    and comparison.high
    and row.ratio
    and (row.ratio < comparison.low - ROUNDING or row.ratio > comparison.high + ROUNDING)
  then
    return "none: spikes decide the mean"
  elseif comparison and comparison.low and comparison.high then
    return ("%.2f to %.2f, %s"):format(comparison.low, comparison.high, VERDICT_WORDS[comparison.verdict])
  end
  return comparison and ("not available: %s"):format(comparison.reason)
end

local COLUMNS = tables.concat(
  { "instance", blocks.right("wall"), "vs fastest", "paired 95%" },
  tables.map({ "vs reading", "cpu", "parallelism", "peak", "lines/s", "files", "lines" }, blocks.right)
)

---@param rows Standing[]
---@param view View
local function ranked_table(rows, view)
  local has_room = view.medium ~= "terminal"
  local cells = tables.map(rows, function(row)
    return {
      instance = row.stands_apart and { row.instance, { text = " *", tone = "warn" } } or row.instance,
      wall = format.seconds(row.mean_s, row.sigma_s),
      ["vs fastest"] = versus_fastest(row),
      ["paired 95%"] = paired_verdict(row),
      ["vs reading"] = row.census_ratio and format.ratio(row.census_ratio),
      cpu = format.seconds(row.user_s + row.system_s),
      parallelism = has_room and row.parallelism and format.ratio(row.parallelism),
      peak = row.peak_bytes and format.bytes(row.peak_bytes),
      ["lines/s"] = has_room and row.lines_per_sec and format.compact(row.lines_per_sec),
      files = row.counts and sorting.cell(row.counts.files),
      lines = row.counts and sorting.cell(row.counts.lines),
    }
  end)
  return blocks.sparse_table(COLUMNS, cells)
end

---@param record Record
---@param table_name "t1"|"t2"
---@param view View
---@return Block[]
function ranking.blocks(record, table_name, view)
  local timed, unranked, measured = {}, {}, standings.phase(record, table_name)
  local apart = sorting.judge(sorting.same_work(record.counts, (record.extended or {}).unreported)).apart
  for _, row in ipairs(standings.of(record, table_name)) do
    row.stands_apart = table_name == "t1" and tables.index_of(apart, row.instance) ~= nil
    local reason = row.unranked
      and { { text = "no rank:", tone = "bad" }, (" %s %s"):format(row.instance, row.unranked) }
    table.insert(reason and unranked or timed, reason or row)
  end
  return tables.concat(
    #timed > 0 and { ranked_table(timed, view) } or nil,
    table_name == "t1" and apart[1] and { blocks.paragraph { text = APART, tone = "warn" } } or nil,
    tables.map(unranked, blocks.paragraph),
    measured and precision.spikes(measured),
    #timed > 0 and view.medium == "html" and executions.figures(record, table_name, timed) or nil
  )
end

return ranking
