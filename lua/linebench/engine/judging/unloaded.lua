---The wall time that an execution would take with the machine to itself: its CPU time over the threads that
---are ready to run, plus its waiting. Other work stretches the clock, but hardly moves those three.
local metrics = require "linebench.engine.metrics"
local paired = require "linebench.engine.paired"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"

local unloaded = {}

-- Threads are looked at every millisecond at best.
local LEAST_WALL_S = 0.004
-- A program with more threads ready than this runs otherwise on one core.
local MOST_SERIAL = 1.1
-- Executions that take no longer than this, against their unloaded time, had the machine to themselves.
local MOST_QUIET = 1.1

---@param sample Sample
---@param cpu_s? number In place of its own.
---@return number seconds
local function time_of(sample, cpu_s)
  return (cpu_s or sample.user_s + sample.system_s) / sample.threads + sample.waiting_s
end

local function mean_of(samples, field)
  return stats.mean(tables.pluck(samples, field))
end

---@param samples Sample[] One subject's.
---@return boolean is_known
function unloaded.can_infer(samples)
  local function is_unwatched(sample)
    return not (sample.waiting_s and sample.threads and sample.threads > 0)
  end
  return samples[1] ~= nil
    and not tables.find(samples, is_unwatched)
    and mean_of(samples, "wall_s") >= LEAST_WALL_S
end

---@param samples Sample[] One subject's whole executions.
---@return boolean is_parallel
function unloaded.is_parallel(samples)
  return #tables.having(samples, "threads") > 0 and mean_of(samples, "threads") > MOST_SERIAL
end

---@param samples Sample[] One subject's whole executions.
---@return number threads How many it keeps busy.
function unloaded.threads(samples)
  return unloaded.is_parallel(samples) and mean_of(samples, "threads") or 1
end

---@param samples Sample[] Fit for `can_infer`.
---@param cpu_s? number In place of each one's own.
---@return number[] seconds
function unloaded.times(samples, cpu_s)
  return tables.map(samples, function(sample)
    return time_of(sample, cpu_s)
  end)
end

---Amounts that go with a comparison: the clock's would not fit a change that was inferred.
---@param comparison Comparison?
---@param metric Metric
---@param samples Sample[] One subject's whole executions.
---@return number[]? values
function unloaded.values_behind(comparison, metric, samples)
  if comparison and comparison.inferred and unloaded.can_infer(samples) then
    return unloaded.times(samples)
  end
  return metrics.values(metric, samples)
end

---@param samples Sample[] One subject's whole executions, fit for `can_infer`.
---@return boolean is_quiet
function unloaded.is_quiet(samples)
  return mean_of(samples, "wall_s") <= MOST_QUIET * stats.mean(unloaded.times(samples))
end

---Takes the CPU time from a finer schedule, and the threads and the waiting from whole executions.
---@param base Sample[] Whole executions.
---@param other Sample[]
---@param cpu Comparison With an interval.
---@param compare fun(base: number[], other: number[]): Comparison
---@return Comparison
function unloaded.combine(base, other, cpu, compare)
  local base_s = mean_of(base, "user_s") + mean_of(base, "system_s")
  local function at(ratio)
    return unloaded.times(other, ratio * base_s)
  end
  local shape = compare(unloaded.times(base, base_s), at(cpu.ratio))
  if not shape.low then
    return shape
  end
  -- The two come from different executions, so their errors add in squares.
  local function reach(own_end, cpu_end)
    local through_cpu = math.log(stats.mean(at(cpu_end)) / stats.mean(at(cpu.ratio)))
    return math.sqrt(math.log(own_end / shape.ratio) ^ 2 + through_cpu ^ 2)
  end
  local low, high =
    shape.ratio / math.exp(reach(shape.low, cpu.low)), shape.ratio * math.exp(reach(shape.high, cpu.high))
  local verdict = paired.verdict(low, high)
  return { ratio = shape.ratio, low = low, high = high, verdict = verdict, pairs = cpu.pairs }
end

return unloaded
