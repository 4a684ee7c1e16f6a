---Ties the timed executions of a counter to the work that it counted.
local format = require "linebench.render.format"
local reference = require "linebench.engine.reference"
local runtime = require "host.runtime"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local witness = {}

-- Counting may take so many times longer than a timed execution, and less if that printed nothing.
local MOST_QUICKER, MOST_QUICKER_IF_SILENT = 10, 3
-- A busy machine delays any program by this much.
local LEAST_GAP_S = 0.08
-- A crowded one delays it by more, but seldom so many more times in a row.
local MORE_COUNTS = 4

---@param setup Setup
---@param instance Instance
---@param table_name "t1"|"t2"
---@param counted Capture
---@return Subject
function witness.subject(setup, instance, table_name, counted)
  return tables.merge(setup:command(instance, table_name), {
    work = not instance.is_baseline and counted.counts or nil,
    -- What it left behind when it gave its counts had no part in them.
    may_leave = counted.execution.leftovers or false,
  })
end

---Counts again, after the timing.
---@param setup Setup
---@param instance Instance
---@param table_name "t1"|"t2"
---@param before Capture With counts.
---@return string? change Reads on from the instance's name.
---@return Capture after
function witness.recount(setup, instance, table_name, before)
  setup.context.console:status(("counting again with %s"):format(instance.name))
  local after = setup:capture(instance, table_name)
  after.output = nil
  runtime.release_memory()
  setup.context.console:status(nil)
  if after.failure then
    return "gave no counts after the timing: it " .. after.failure.text, after
  end
  for _, field in ipairs { "files", "lines", "code", "comments" } do
    local earlier, later = before.counts[field], after.counts[field]
    if earlier ~= later then
      local words = "counted %s %s before the timing and %s after it, so the timed work is unknown"
      return words:format(text.grouped(earlier), field, text.grouped(later)), after
    end
  end
  return nil, after
end

---@param setup Setup
---@param instance Instance One that came through its timing.
---@param table_name "t1"|"t2"
---@param before Capture
---@param sampling Sampling
---@return string? doubt Why its times are not those of the counted work. Reads on from its name.
function witness.doubt(setup, instance, table_name, before, sampling)
  local usual, change, after =
    sampling.references[instance.name], witness.recount(setup, instance, table_name, before)
  if change then
    return change
  elseif usual.stdout_bytes == 0 and usual.stderr_bytes > 0 and after.execution.stderr_bytes == 0 then
    return "printed nothing but a complaint when timed, so it did not count" .. reference.quote(usual.stderr)
  end
  local timed_s = stats.mean(tables.pluck(sampling.by_name[instance.name], "wall_s"))
  local counting_s = math.min(before.wall_s, after.wall_s) --[[@as number]]
  local factor = usual.stdout_bytes == 0 and MOST_QUICKER_IF_SILENT or MOST_QUICKER
  local longest_s = math.max(timed_s * factor, timed_s + LEAST_GAP_S)
  for _ = 1, MORE_COUNTS do
    if counting_s > longest_s then
      change, after = witness.recount(setup, instance, table_name, before)
      if change then
        return change
      end
      counting_s = math.min(counting_s, after.wall_s) --[[@as number]]
    end
  end
  if counting_s > longest_s then
    local words = "took %s when timed, but %s to give its counts, so it did less work when timed"
    return words:format(format.seconds(timed_s), format.seconds(counting_s))
  end
end

return witness
