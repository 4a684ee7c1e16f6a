---`lb.measure`, `lb.compare` and `lb.sweep`.
local api = require "linebench.api"
local checked = require "linebench.api.checked"
local comparison = require "linebench.comparison"
local gate = require "linebench.engine.gate"
local methods = require "linebench.engine.methods"
local metrics = require "linebench.engine.metrics"
local paired = require "linebench.engine.paired"
local points_of = require "linebench.engine.sweep"
local precision = require "linebench.engine.precision"
local progress = require "linebench.base.console.progress"
local request = require "linebench.api.request"
local rules_of = require "linebench.comparison.rules"
local sampler = require "linebench.engine.sampler"
local schedules = require "linebench.engine.schedules"
local schema = require "linebench.base.schema"
local shapes = require "linebench.base.schema.shapes"
local stats = require "linebench.engine.stats"
local subject = require "linebench.engine.subject"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local define = checked.define
local library = {}

local CHECKED_OUTPUT_BYTES = 64 << 20

local PREPARE = shapes.by_value("a list of words or a function", function(value)
  return type(value) == "function" and schema.callable or type(value) == "table" and request.ARGV or nil
end)

local COMMAND = schema.table(tables.concat({
  { "name", schema.string },
  { "argv", request.ARGV, optional = true },
  { "prepare", PREPARE, optional = true },
  { "check", schema.callable, optional = true },
}, request.SURROUNDINGS))

local COMMANDS = shapes.such_that(shapes.named_list(COMMAND), next, "must hold at least one command")

local SINK = shapes.such_that(schema.word, function(sink)
  return sink ~= "capture" and sink ~= ""
end, 'must be "pipe", "null" or a path')

local PACE = {
  { "runs", schema.integer_from(1), default = 15 },
  { "warmup", schema.integer_from(0), default = 3 },
  { "settle", shapes.non_negative, default = 0 },
  { "timeout", shapes.positive, optional = true },
  { "seed", schema.integer, optional = true },
  { "precision", shapes.precision, optional = true },
  { "budget", shapes.positive, optional = true },
  { "stdout", SINK, default = "pipe" },
  { "isolate", schema.boolean, default = false },
  { "keep_home", schema.boolean, default = false },
  { "schedule", schema.one_of(schedules.choices()), default = "interleaved" },
  { "metric", schema.one_of { "wall", "cpu" }, optional = true },
  { "executor", schema.callable, optional = true },
}

local EXECUTION = schema.table({ { "wall_s", shapes.non_negative } }, schema.any)

---@param timed Subject
---@return string? failure
local function prepare(command, timed)
  if type(command.prepare) == "function" then
    command.prepare()
    return nil
  end
  local argv = request.of(tables.merge(command, { argv = command.prepare }), { stdout = "null" }).argv
  local _, failure = subject.execute {
    name = "",
    argv = argv,
    env = timed.env,
    directory = timed.directory,
    timeout_s = timed.timeout_s,
  }
  return failure and failure.text
end

local function made_up(command, executor, mode)
  local execution =
    checked.value("lb.measure's executor", executor(tables.merge(command), mode), EXECUTION, "result")
  execution.exit_code = execution.exit_code or (not (execution.signal or execution.timed_out) and 0 or nil)
  return execution
end

---@return Subject
local function subject_of(command, options)
  if not (command.argv or options.executor) then
    checked.misuse("lb.measure: the command `%s` needs `argv`, unless there is an `executor`", command.name)
  end
  local warning = subject.shell_warning(command.name, command.argv or {})
  if warning then
    api.context.console:error("warning: " .. warning)
  end
  local launch, place = request.of(command, options)
  local timed = tables.merge(launch, { name = command.name, display = subject.spell(command.argv or {}) })
  -- A counter's command is held to its work here as in a run.
  timed.is_held = place ~= nil
  timed = subject.preparing(timed, command.prepare and function()
    return prepare(command, timed)
  end)
  if command.check then
    timed.stdout, timed.stdout_limit = "capture", CHECKED_OUTPUT_BYTES
    timed.check = function(execution)
      local complaint = command.check(tables.merge(execution))
      return complaint and checked.value("lb.measure's `check`", complaint, schema.string, "result")
    end
  end
  timed.executor = options.executor
    and function(_, mode)
      return made_up(command, options.executor, mode)
    end
  return timed
end

local function keep_more(sample, execution)
  for _, field in ipairs { "leftovers", "stderr", "stdout_bytes", "disk_read_bytes" } do
    sample[field] = execution[field]
  end
end

local function precision_of(sampling)
  return precision.between_any(precision.walls(sampling))
end

---@param options table Checked.
---@return Plan|{pacer: Pacer?}
function library.plan_of(options)
  if options.budget and not options.precision then
    checked.misuse("lb.measure: `budget` bounds the wait for a `precision`, and none is given")
  end
  local spoken = tables.find_by(schedules.finer(), "name", options.schedule)
  local rules = rules_of(
    tables.merge(options, {
      metric = options.metric or spoken and spoken.metrics[1],
      -- An executor's seconds are made up, so only a budget that was asked for counts them.
      budget = options.budget or options.precision and options.executor and math.huge or nil,
    }),
    #options.commands,
    {}
  )
  rules.reached = not rules.finer and precision_of or nil
  local plan, pacer = comparison.plan(
    tables.map(options.commands, function(command)
      return subject_of(command, options)
    end),
    rules
  )
  return tables.merge(plan, { pacer = rules.finer and pacer })
end

---@param options table Checked.
---@param plan Plan|{pacer: Pacer?}
---@param sampling Sampling
---@return table result
function library.result_of(options, plan, sampling)
  local pacer = not next(sampling.failures) and plan.pacer or nil
  local fine = pacer and not pacer.fallback and sampling.finer or nil
  local judgement = pacer and pacer:judge(sampling, true, fine)
  local reached = options.precision and (judgement and judgement.precision or precision_of(sampling))
  if gate.is_doubted(judgement) then
    api.context.console:error(("warning: the whole executions do not bear `%s` out"):format(options.schedule))
  end
  return {
    precision = reached,
    precise = options.precision and (reached or math.huge) <= options.precision,
    samples = sampling.by_name,
    finer = fine and { schedule = fine.schedule, samples = fine.by_name, pairs = fine.runs },
    fallback = pacer and pacer.fallback and pacer.fallback.text,
    failures = sampler.spell(sampling.failures, "text"),
    failure_kinds = sampler.spell(sampling.failures, "kind"),
    pairs = sampling.runs,
    seed = plan.seed,
    stdout = options.stdout,
  }
end

local function measure(options)
  local console, plan = api.context.console, library.plan_of(options)
  -- Off a terminal, progress is lines of text, and a script's output is its own.
  local bar <close> = console.is_terminal and progress.start(console, "measuring") or nil
  local sampling = sampler.run(tables.merge(plan, { on_sample = keep_more, progress = bar }))
  for _, name in ipairs(tables.keys(sampling.failures)) do
    console:error(("warning: `%s` was dropped: %s"):format(name, sampler.numbered(sampling.failures[name])))
  end
  return library.result_of(options, plan, sampling)
end

library.FIELDS = tables.concat({ { "commands", COMMANDS } }, PACE)

library.measure = define("lb.measure", { { "options", schema.table(library.FIELDS) } }, measure)

local RESULT = schema.where("what lb.measure returned", function(value)
  return type(value) == "table" and type(value.samples) == "table"
end)

---The fields of a sample that can be compared, each with the metric that it is judged as.
local FIELDS = { wall_s = "wall", user_s = "cpu", system_s = "cpu", peak_bytes = "peak" }

local FIELD = shapes.by_value("a field or a metric", function()
  return schema.one_of(tables.concat(tables.keys(FIELDS), tables.pluck(metrics.all(), "name")))
end)

library.compare = define("lb.compare", {
  { "result", RESULT },
  { "base", schema.string },
  { "other", schema.string },
  { "field", FIELD, default = "wall_s" },
}, function(result, base, other, field)
  for _, name in ipairs { base, other } do
    if not result.samples[name] then
      checked.misuse(
        "lb.compare: no command is called `%s`; %s",
        name,
        text.suggest(name, tables.keys(result.samples))
      )
    elseif (result.failures or {})[name] then
      return paired.unavailable(("%s: %s"):format(name, result.failures[name]))
    end
  end
  local function entries_of(samples)
    return tables.map({ base, other }, function(name)
      return tables.map(samples[name], function(sample)
        local part = FIELDS[field] == "cpu" and { user_s = sample[field], system_s = 0 } or nil
        return tables.merge(sample, part)
      end)
    end)
  end
  local method, fine = result.method and methods.find(result.method) or methods.current(), result.finer
  local judgement = method.judge(
    entries_of(result.samples),
    nil,
    true,
    fine and { schedule = fine.schedule, entries = entries_of(fine.samples) }
  )
  local found = judgement.candidates[1][FIELDS[field] or field]
    or paired.unavailable("no whole pair was measured")
  found.schedule = fine and found.schedule
  return found
end)

local function median_of(samples, field)
  local values = tables.pluck(samples, field)
  return #values > 0 and stats.summarise(values).median or nil
end

local VALUES = shapes.such_that(shapes.filled_list(schema.any), function(values)
  return #tables.unique(tables.map(values, tostring)) == #values
end, "must not hold a value twice")

local SWEEP =
  schema.table(tables.concat({ { "parameters", schema.map(VALUES) }, { "commands", schema.callable } }, PACE))

library.sweep = define("lb.sweep", { { "options", SWEEP } }, function(options)
  local commands = {}
  local swept = points_of(options.parameters, function(values)
    return checked.value("lb.sweep's `commands`", options.commands(values), COMMANDS, "result")
  end)
  local points = tables.map(swept, function(point, index)
    local name = point.command.name .. (point.label == "" and "" or " " .. point.label)
    commands[index] = tables.merge(point.command, { name = name })
    return { name = name, command = point.command.name, values = point.values }
  end)
  local result = measure(tables.merge(options, { commands = commands }))
  for _, point in ipairs(points) do
    point.failure = result.failures[point.name]
    for _, field in ipairs(point.failure and {} or tables.keys(FIELDS)) do
      point[field] = median_of(result.samples[point.name], field)
    end
  end
  result.points = points
  return result
end)

return library
