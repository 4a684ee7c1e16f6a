---Carries out a schedule and collects the samples. This is the only loop that times anything.
local metrics = require "linebench.engine.metrics"
local process = require "linebench.base.process"
local reference = require "linebench.engine.reference"
local runtime = require "host.runtime"
local schedules = require "linebench.engine.schedules"
local subject = require "linebench.engine.subject"
local tables = require "linebench.base.tables"

local sampler = {}

---@class Plan
---@field subjects Subject[]
---@field schedule string
---@field runs integer Pairs when interleaved, executions per block otherwise.
---@field warmup integer
---@field settle_s? number
---@field seed? integer Needed when interleaved.
---@field on_sample? fun(sample: Sample, execution: host.Execution, taken: Taken) For each one kept.
---@field on_execution? fun(execution: host.Execution) For warm-ups and discarded ones too.
---@field progress? Progress
---@field metrics? Metric[] Beside the registered ones.
---@field varies_environment? boolean Its size then follows from the seed, alike within a pair.
---@field is_warm? boolean No untimed execution is added for a subject that is held to one.
---@field watches_threads? boolean
---@field finer? fun(): string The schedule of the pairs that `next_step` calls finer.
---@field placer? Placer Replaces the subjects' files between pairs.
---@field next_step? fun(sampling: Sampling, progress: Progress?): NextStep Asked before each extra pair.

---@alias NextStep "stop"|"whole"|"finer"

---@class Taken What one schedule gave.
---@field schedule string
---@field samples Sample[] In the order run.
---@field by_name table<string, Sample[]>
---@field runs integer As planned, plus the pairs added.
---@field troubles table<"disk"|"waits", integer> Executions that waited for the disk, or for each other.

---@class Sampling: Taken Of whole executions.
---@field finer? Taken
---@field collision? string How a subject failed under the finer schedule, whose samples were then dropped.
---@field references table<string, UsualExecution> Of the subjects that are held against one.
---@field failures table<string, Failure> Why a subject was dropped. Its last sample is the failed one.
---@field leftovers table<string, integer> How often a subject's children outlived it.
---@field waited_s? number Between pairs, for more of a shared budget.
---@field discarded integer Executions taken again because they were suspended.

-- One page: the stack's place in it moves a time by a little, and always the same way.
local MOST_PADDING = 4096
local MOST_BLOCKED_SHARE = 0.1
-- A machine that is short of memory drops a few cached pages now and then.
local MOST_READ_BYTES_PER_S = 256 << 10

---@return Taken
local function nothing_taken(schedule, names)
  local taken =
    { schedule = schedule, samples = {}, by_name = {}, runs = 0, troubles = { disk = 0, waits = 0 } }
  for _, name in ipairs(names) do
    taken.by_name[name] = {}
  end
  return taken
end

---@param taken Taken
---@param execution host.FinerExecution
local function note_troubles(taken, execution)
  local troubles = taken.troubles
  if
    (execution.disk_read_bytes or 0) > MOST_READ_BYTES_PER_S * execution.wall_s
    or (execution.blocked_s or 0) > MOST_BLOCKED_SHARE * execution.wall_s
  then
    troubles.disk = troubles.disk + 1
  end
  if (execution.stalled_turns or 0) + (execution.unstoppable_turns or 0) > 0 then
    troubles.waits = troubles.waits + 1
  end
end

---@class Sampler
---@field plan Plan
---@field sampling Sampling
---@field subjects table<string, Subject>
---@field executed table<string, integer>
---@field metrics Metric[]
---@field started_s number
---@field placed? {taken: Taken, pair: integer, marks: Marks}
---@field on_execution fun(execution: host.Execution)
local Sampler = {}
Sampler.__index = Sampler

---@param step Step
---@return Subject
function Sampler:subject_for(step)
  local timed = self.subjects[step.name]
  if not (self.plan.varies_environment and step.pair) then
    return timed
  end
  local padding = ("x"):rep((schedules.draws(~self.plan.seed, step.pair)() >> 1) % MOST_PADDING)
  local env = tables.concat(timed.env or process.environment(), { "LINEBENCH_PADDING=" .. padding })
  return tables.merge(timed, { env = env })
end

---@param execution host.Execution One that ended well.
---@return Failure?
function Sampler:hold(name, execution)
  local timed, references = self.subjects[name], self.sampling.references
  if not timed.is_held then
    return nil
  end
  local usual = references[name] or reference.of(execution)
  local difference = reference.difference(timed, usual, execution)
  usual.is_confirmed, references[name] = references[name] and true, usual
  return difference and { kind = "other_work", text = difference }
end

---@param taken Taken
---@param pair? integer
---@return Marks?
function Sampler:place(taken, pair)
  local placer, placed = self.plan.placer, self.placed
  if not (placer and pair) then
    return nil
  elseif not (placed and placed.taken == taken and placed.pair == pair) then
    local marks = placer:before_pair(self.sampling, taken, tables.pluck(self.plan.subjects, "name"))
    self.placed = { taken = taken, pair = pair, marks = marks }
  end
  return self.placed.marks
end

---@param taken Taken
---@param steps Step[] One, unless the schedule runs a round together.
function Sampler:take(taken, steps)
  local marks = self:place(taken, steps[1].pair) or {}
  local sampling = self.sampling
  local at_s = (runtime.clock() - self.started_s - (sampling.waited_s or 0)) * 1e6 // 1 / 1e6
  local round = tables.map(steps, function(step)
    return self:subject_for(step)
  end)
  local executions, failures =
    subject.execute_round(round, schedules.get(taken.schedule).together, self.on_execution)
  for index, step in ipairs(steps) do
    local name, execution = assert(step.name), executions[index]
    local failure = failures[index] or execution and self:hold(name, execution)
    self.executed[name] = (self.executed[name] or 0) + 1
    sampling.failures[name] = failure and tables.merge(failure, { execution = self.executed[name] })
    if execution and execution.leftovers then
      sampling.leftovers[name] = (sampling.leftovers[name] or 0) + 1
    end
    if execution and (not step.warmup or failures[index] and failures[index].kind ~= "rejected") then
      local sample =
        { instance = name, direction = step.direction, pair = step.pair, warmup = step.warmup, at_s = at_s }
      sample.layout, sample.copy = marks.layout, marks.copy
      metrics.take(sample, execution, self.metrics)
      note_troubles(taken, execution --[[@as host.FinerExecution]])
      table.insert(taken.samples, sample)
      table.insert(taken.by_name[name], sample)
      if self.plan.on_sample then
        self.plan.on_sample(sample, execution, taken)
      end
    end
  end
end

---@param steps Step[]
---@param progress? Progress
function Sampler:follow(steps, progress)
  local sampling = self.sampling
  for index, step in ipairs(steps) do
    local name = step.name
    if not name then
      process.pause(self.plan.settle_s or 0)
    elseif
      self.subjects[name].is_held
      and not (step.warmup or self.plan.is_warm or sampling.references[name] or sampling.failures[name])
    then
      self:take(sampling, { { name = name, warmup = true } })
    end
    if name and not sampling.failures[name] then
      self:take(sampling, { step })
    end
    if progress and index == 1 then
      progress:restart_clock()
    elseif progress then
      progress:update(index - 1, #steps - 1)
    end
  end
end

---@param names string[]
---@param step NextStep
function Sampler:add_pair(names, step)
  local sampling, finer = self.sampling, step == "finer" and self.plan.finer() or nil
  sampling.finer = sampling.finer or finer and nothing_taken(finer, names)
  local taken = finer and sampling.finer or sampling
  taken.runs = taken.runs + 1
  local steps = schedules.get(taken.schedule).pair(names, self.plan.seed, taken.runs)
  if not finer then
    return self:follow(steps)
  end
  self:take(taken, table.move(steps, 1, #names, 1, {}))
  if not next(sampling.failures) then
    if self.placed then
      self.placed.marks = self.plan.placer:before_second_round(taken)
    end
    self:take(taken, table.move(steps, #names + 1, #steps, 1, {}))
  end
  -- Each has run well alone, so the company is to blame. If not, it will fail again in a whole pair.
  local failed = tables.keys(sampling.failures)[1]
  if failed then
    sampling.collision = ("%s %s"):format(failed, sampling.failures[failed].text)
    sampling.failures, sampling.finer = {}, nil
  end
end

---A subject that fails is dropped, and the rest go on in the same order. An interrupt raises.
---@param plan Plan
---@return Sampling
function sampler.run(plan)
  local names, subjects = tables.pluck(plan.subjects, "name"), {}
  local counts = { failures = {}, leftovers = {}, references = {}, discarded = 0, runs = plan.runs }
  local sampling = tables.merge(nothing_taken(plan.schedule, names), counts)
  for _, timed in ipairs(plan.subjects) do
    subjects[timed.name] = tables.merge(timed, { watch_threads = plan.watches_threads })
  end
  local running = setmetatable({
    plan = plan,
    sampling = sampling,
    subjects = subjects,
    executed = {},
    metrics = tables.concat(metrics.all(), plan.metrics),
    started_s = runtime.clock(),
    on_execution = function(execution)
      sampling.discarded = sampling.discarded + (execution.suspended and 1 or 0)
      return plan.on_execution and plan.on_execution(execution)
    end,
  }, Sampler)
  running:follow(names[1] and schedules.get(plan.schedule).steps(names, plan) or {}, plan.progress)
  while plan.next_step and #tables.keys(sampling.failures) < #names do
    local step = plan.next_step(sampling, plan.progress)
    if step == "stop" then
      break
    end
    running:add_pair(names, step)
  end
  return sampling
end

---@param failure Failure
---@return string text With the number of the execution, where it is known.
function sampler.numbered(failure)
  return failure.execution and ("%s (in execution %d)"):format(failure.text, failure.execution)
    or failure.text
end

---@param failures table<string, Failure>
---@param part "kind"|"text"
---@return table<string, string> by_name
function sampler.spell(failures, part)
  local spelled = {}
  for name, failure in pairs(failures) do
    spelled[name] = failure[part]
  end
  return spelled
end

return sampler
