---Times one benchmark of a suite over builds that are already made, as `compare` or `ab` would.
local commands = require "linebench.comparison.commands"
local comparison = require "linebench.comparison"
local counters = require "linebench.counters.source"
local errors = require "linebench.base.errors"
local numbers = require "linebench.suite.numbers"
local of_revisions = require "linebench.comparison.revisions"
local publishable = require "linebench.results.publishable"
local rules_of = require "linebench.comparison.rules"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local targets = require "linebench.counters.targets"

local benchmark = {}

---@class PreparedBenchmark: Benchmark
---@field program Program
---@field reading? Reading

---@param options BenchmarkOptions
---@param printed string[] The metrics that the program prints.
---@return table<string, number> limits By metric.
local function limits_of(options, printed)
  local typed = options.fail_above
  local limits = type(typed) == "table" and tables.merge(typed)
    or { [options.metric or numbers.is_printed(options) and "printed" or "wall"] = typed }
  local limit = limits.printed
  limits.printed = nil
  for _, name in ipairs(printed) do
    limits[name] = limit
  end
  return limits
end

---What is wrong with it is refused here, before anything is built.
---@param context Context
---@param given Benchmark
---@return PreparedBenchmark
function benchmark.prepare(context, given)
  local options = tables.merge(given.options)
  if options.counter then
    options.counters = { options.counter }
    local target =
      targets.resolve_one(context, options.target, options.extensions, "a benchmark", not options.same_work)
    rules_of(options, 2, {})
    return tables.merge(
      given,
      { options = options, program = counters.program(context, options, target, counters.of_tree) }
    )
  end
  local reading, limits = numbers.reading(options), limits_of(options, { "printed" })
  if reading.is_printed or limits.size then
    -- The numbers are the witness: an execution that prints none fails.
    options.any_output = options.any_output or reading.is_printed
    options.subject_fields = function(command)
      return reading:fields(command)
    end
  end
  if limits.printed and not reading.is_printed then
    errors.refuse("the base's limit is on a printed number, and it reads none; give it a new name")
  end
  local program = commands.program(context, assert(options.command), options)
  return tables.merge(given, { options = options, program = program, reading = reading })
end

---A comparison notes in a build what it loaded, which differs from one benchmark to the next.
---@param builds Build[]
---@return Build[]
local function copies_of(builds)
  return tables.map(builds, function(build)
    return tables.merge(build, { revision = tables.merge(build.revision) })
  end)
end

---@param reading Reading
---@param names string[] Of the sides.
---@return DescribedNumber[]
local function describe(reading, names)
  local described = {}
  for index, side in ipairs(names) do
    for _, number in ipairs(reading.seen[side] or {}) do
      local metric = numbers.metric_of(number)
      local known = tables.find_by(described, "metric", metric)
      if known then
        known.only = nil
      else
        local only = index == 1 and "base" or "candidate"
        table.insert(
          described,
          { metric = metric, unit = number.unit, more_is_better = number.more_is_better, only = only }
        )
      end
    end
  end
  return described
end

---@param reserved Reservation
---@param prepared PreparedBenchmark
---@param builds Build[]
---@param pace ComparisonOptions
---@return table fields Of its entry in the record.
local function compare(reserved, prepared, builds, pace)
  local options, reading = tables.merge(prepared.options, pace), prepared.reading
  local is_sized = limits_of(options, {}).size ~= nil
  local sizes = tables.map(is_sized and builds or {}, function(build)
    return (system.stat(build.slot.binary) or {}).size
  end)
  -- Programs that differ only in their debugging data run alike, and are not alike in size.
  local program = tables.merge(prepared.program, { is_set_apart = #tables.unique(sizes) > 1 or nil })
  local source = of_revisions.source(program, copies_of(builds))
  local _ <close> = source.ending
  local described
  if reading and (reading.is_printed or is_sized) then
    -- Only an execution tells which numbers there are.
    reading.seen = {}
    reading:metrics {}
    local times = limits_of(options, {})
    times.size = nil
    local first = { fail_above = next(times) and times or 0, schedule = options.schedule }
    source.seen = source.witness(rules_of(first, 2, source.usual))
    described = reading.seen[source.names[2]] and describe(reading, source.names) or {}
    local shared = tables.map(described, function(number)
      return not number.only and number.metric or nil
    end)
    local limits = limits_of(options, shared)
    if described[1] and not next(limits) then
      return { numbers = described }
    end
    options.fail_above = next(limits) and limits or 0
    options.metric = options.metric ~= "printed" and options.metric or nil
    options.more_metrics = reading:metrics(tables.concat(shared, { is_sized and "size" or nil }))
  end
  local record = comparison.run(reserved, source, options).record
  return { [source.kind] = record, numbers = described and described[1] and described }
end

---@param reserved Reservation
---@param prepared PreparedBenchmark
---@param build Build
---@return string? failure
local function try_alone(reserved, prepared, build)
  local source = of_revisions.source(prepared.program, copies_of { build })
  local _ <close> = source.ending
  local record = comparison.run(reserved, source, { runs = 1, warmup = 0, layouts = "off" }).record
  local name, failure = next(record.extended.phase.failures)
  return name and name .. " " .. failure
end

---@param reserved Reservation It shows and keeps nothing.
---@param prepared PreparedBenchmark
---@param builds Build[] The base and the candidate.
---@param pace ComparisonOptions
---@return GateEntry
function benchmark.time(reserved, prepared, builds, pace)
  local is_timed, found = errors.attempt(compare, reserved, prepared, builds, pace)
  if is_timed then
    return tables.merge(found, { name = prepared.name })
  end
  local word, said = found.status == errors.INCONCLUSIVE and "undecided" or "error", found.message
  if (found.details or {}).unrun then
    local is_tried, failure = errors.attempt(try_alone, reserved, prepared, builds[2])
    word, said = failure and "error" or "new", not is_tried and failure.message or failure or said
  end
  return { name = prepared.name, untimed = { word = word, text = publishable.of(said) } }
end

return benchmark
