---Which finer schedule can speak for some metrics, and what makes it unsound for these subjects.
local description = require "linebench.machine.description"
local host_process = require "host.process"
local memory = require "linebench.machine.memory"
local metrics = require "linebench.engine.metrics"
local schedules = require "linebench.engine.schedules"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local unloaded = require "linebench.engine.judging.unloaded"

local finer = {}

---@class Finer What a finer schedule gave.
---@field schedule string
---@field entries Sample[][] The base's first.

local MOST_TOGETHER = 16
-- A few turns.
local LEAST_CPU_S = 0.015
local MOST_OF_MEMORY = 0.8
-- Enough to tell how noisy a schedule is.
local NOISE_ROUNDS = 100

---@param name string
---@param count integer Of subjects.
---@return string? reason Why it cannot be run here at all.
function finer.refusal(name, count)
  if count < 2 or count > MOST_TOGETHER then
    return ("it takes from 2 to %d commands"):format(MOST_TOGETHER)
  end
  return (select(2, host_process.can_run_together(schedules.get(name).together)))
end

---@param judged string[] Metrics.
---@param count integer Of subjects.
---@param without_one_core? boolean The subjects must have every core.
---@return string? name The most precise, if a time is judged. Wall time is inferred from CPU time.
---@return Failure? obstacle Why there is none, if one would have served.
function finer.choose(judged, count, without_one_core)
  local all, refusal = schedules.finer(), nil
  local is_timed = tables.index_of(judged, "wall") or tables.index_of(judged, "cpu")
  for _, schedule in ipairs(is_timed and all or {}) do
    if not (schedule.overlaps and without_one_core) then
      -- One command's turn would use up the allowance of the next.
      refusal = finer.refusal(schedule.name, count)
        or not schedule.overlaps and description.has_cpu_quota() and "they share a cpu quota"
        or nil
      if not refusal then
        return schedule.name
      end
    end
  end
  return nil, refusal and { kind = "unavailable", text = refusal }
end

---A program that runs in parallel works otherwise on one core: its threads are fewer, and never contend.
---@param sampling Sampling With some whole pairs.
---@param judged string[] Metrics.
---@return boolean needs_cores
function finer.needs_every_core(sampling, judged)
  return tables.find(tables.values(sampling.by_name), function(samples)
    return unloaded.is_parallel(samples)
      or tables.index_of(judged, "wall") and not unloaded.can_infer(samples)
  end) ~= nil
end

---@param taken Taken
---@param names string[] The base first.
---@param values_of fun(samples: Sample[]): number[]
---@return number deviation Of the rounds' log ratios, for the noisiest candidate.
local function noise_of(taken, names, values_of)
  local base, most = nil, 0
  for _, name in ipairs(names) do
    local values, logs = values_of(tables.take(taken.by_name[name], NOISE_ROUNDS)), {}
    base = base or values
    for round, value in ipairs(values) do
      logs[round] = math.log(value / base[round])
    end
    most = math.max(most, stats.stddev(logs))
  end
  return most
end

---Turns give the CPU time, but only whole executions show the threads and the waiting. The interval of
---wall time is narrowest when each schedule gets pairs in proportion to its noise.
---@param sampling Sampling With pairs of both.
---@param names string[] The base first.
---@return number ratio The noise of the first over that of the second.
function finer.noise_over_whole(sampling, names)
  local function cpu_of(samples)
    return assert(metrics.values(assert(metrics.named "cpu"), samples))
  end
  for _, samples in pairs(sampling.by_name) do
    if not unloaded.can_infer(tables.take(samples, NOISE_ROUNDS)) then
      return math.huge
    end
  end
  local cpu_s = stats.mean(cpu_of(tables.take(sampling.by_name[names[1]], NOISE_ROUNDS)))
  local whole = noise_of(sampling, names, function(samples)
    return unloaded.times(samples, cpu_s)
  end)
  return whole > 0 and noise_of(assert(sampling.finer), names, cpu_of) / whole or math.huge
end

---@param sampling Sampling With some whole pairs.
---@param schedule string
---@return Failure? obstacle
function finer.obstacle(sampling, schedule)
  local peak_bytes, fine = 0, sampling.finer
  for _, name in ipairs(tables.keys(sampling.by_name)) do
    local first = tables.take(sampling.by_name[name], 6)
    local cpu_s = metrics.values(assert(metrics.named "cpu"), first)
    if
      cpu_s
      and not schedules.get(schedule).overlaps
      and stats.summarise(cpu_s).median / unloaded.threads(first) < LEAST_CPU_S
    then
      return {
        kind = "short",
        text = ("%s works for under %.0f ms, which is too short"):format(name, LEAST_CPU_S * 1e3),
      }
    end
    peak_bytes = peak_bytes + (first[1].peak_bytes or 0)
  end
  if not fine and peak_bytes > MOST_OF_MEMORY * (memory.available_bytes() or math.huge) then
    return { kind = "memory", text = "the commands would not fit in memory together" }
  end
  -- One execution in trouble is the machine's doing. One command in trouble is a share of them all.
  local share = 0.5 / #tables.keys(sampling.by_name)
  for _, taken in ipairs { sampling, fine } do
    if taken.troubles.disk > math.max(share * #taken.samples, 1) then
      return {
        kind = "disk",
        text = "a command waits for the disk, which goes on reading while it is stopped",
      }
    elseif taken.troubles.waits > math.max(share * #taken.samples, 1) then
      return { kind = "waits", text = "a command waits too long to be stopped, perhaps for the other one" }
    end
  end
end

return finer
