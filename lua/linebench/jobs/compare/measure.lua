---`compare`: is one command slower than another?
local commands = require "linebench.comparison.commands"
local comparison = require "linebench.comparison"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local json = require "linebench.base.json"
local measurement = require "linebench.results.measurement"
local of_revisions = require "linebench.comparison.revisions"
local outputs = require "linebench.comparison.outputs"
local phase = require "linebench.results.phase"
local privilege = require "host.privilege"
local reservation = require "linebench.results.reservation"
local revisions = require "linebench.revisions"
local rules_of = require "linebench.comparison.rules"
local sweep = require "linebench.jobs.compare.sweep"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

---@class CompareOptions: CommandOptions, ComparisonOptions, RevisionOptions
---@field commands string[]
---@field name? string[]
---@field sweep? string
---@field export_json? string
---@field out? string
---@field no_prep? boolean

---@param options CompareOptions
local function refuse_misuse(options)
  local count, revs = #options.commands, #(options.rev or {})
  local placeholder = commands.placeholder_in(commands.typed(options.commands, options))
  revisions.refuse_without_rev(options)
  local sides = math.max(count, revs)
  commands.require_one_for_each(options, sides)
  if revs > 0 and count > 1 then
    errors.refuse("with --rev give one command, with {dir} or {binary} where the revision goes")
  elseif
    revs == 0
    and placeholder
    and not text.starts_with(options.sweep or "", placeholder:sub(2, -2) .. "=")
  then
    errors.refuse("%s is what --rev builds; add --rev main --rev .", placeholder)
  elseif options.sweep and (revs > 0 or options.fail_above) then
    errors.refuse("a sweep has no one base, so it takes neither --rev nor --fail-above")
  elseif (options.fail_above or options.precision) and sides < 2 and not options.sweep then
    errors.refuse("--fail-above and --precision need a base and a candidate; add a command")
  elseif revs > 0 then
    rules_of(options, revs, {})
  end
end

---@param reserved Reservation
---@param options CompareOptions
---@return SessionResult
local function run(reserved, options)
  local context = reserved.context
  if (options.rev or {})[1] then
    local program = commands.program(context, options.commands[1], options)
    local opened <close> = revisions.open(context, options, program)
    return of_revisions.run(reserved, program, options, function()
      return opened:build_all(options.rev)
    end)
  end
  local list, parameter =
    tables.map(options.commands, function(line, index)
      return commands.of(line, index, options)
    end), nil
  if options.sweep then
    list, parameter = sweep.expand(list, options.sweep, commands.typed(options.commands, options))
  end
  local source = commands.source(context, list, options, parameter)
  local _ <close> = source.ending
  return comparison.run(reserved, source, options)
end

---@param record CompareRecord
---@return string document In the layout of hyperfine 1.
local function exported(record)
  local measured = record.extended.phase
  local results = tables.map(record.commands, function(command)
    local samples = phase.samples_of(measured, command.name)
    return not measured.failures[command.name]
        and tables.merge(measurement.export(command.name, samples), {
          memory_usage_byte = tables.pluck(samples, "peak_bytes"),
          parameters = command.value and { [record.parameter] = command.value },
        })
      or nil
  end)
  return json.encode { results = results } .. "\n"
end

---@param context Context
---@param options CompareOptions
---@return SessionResult result
---@return Context context The one that it ran under.
return function(context, options)
  refuse_misuse(options)
  context = context:with { keeps_nothing = not options.out }
  local export_path = outputs.claim(context, options, "export-json")
  -- Nobody who only wants two commands timed should be asked about the governor.
  local reserved <close> =
    reservation.take(context, { no_prep = options.no_prep or privilege.started_as() == "user" })
  local result = run(reserved, options)
  if export_path then
    files.overwrite(export_path, exported(result.record))
  end
  return result, context
end
