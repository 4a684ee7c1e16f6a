---`gate`: from the command line and linebench.toml to one verdict.
local base = require "linebench.suite.base"
local benchmark = require "linebench.jobs.gate.benchmark"
local budget = require "linebench.engine.budget"
local comparison_outcome = require "linebench.comparison.outcome"
local console = require "linebench.base.console"
local errors = require "linebench.base.errors"
local measure = require "linebench.jobs.gate.measure"
local options = require "linebench.base.options"
local outputs = require "linebench.comparison.outputs"
local paths = require "linebench.base.paths"
local privilege = require "host.privilege"
local registry = require "linebench.base.registry"
local repository = require "linebench.revisions.repository"
local reservation = require "linebench.results.reservation"
local revisions = require "linebench.revisions"
local rows = require "linebench.jobs.gate.rows"
local schema = require "linebench.base.schema"
local suite = require "linebench.suite"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

---@class GateOptions: ComparisonOptions, RevisionOptions
---@field init? boolean
---@field only string[]
---@field accept string[]
---@field history? string
---@field no_prep? boolean

local JSON = schema.table {
  { "status", schema.integer },
  { "gate", schema.string },
  { "notable", schema.boolean },
  { "mean", schema.number, nullable = true },
  { "notes", schema.list(schema.string) },
  { "benchmarks", schema.list(schema.table { { "name", schema.string }, { "gate", schema.string } }) },
  { "directory", schema.string, nullable = true },
}

---@param run SuiteRun
---@param result SessionResult
---@return Outcome
local function outcome_of(run, result)
  local record = result.record ---@type GateRecord
  local all = rows.of(record)
  local benchmarks = tables.map(record.benchmarks, function(entry)
    local own, timed, kind = tables.filter_by(all, "entry", entry), rows.timed(entry)
    local described = {
      name = entry.name,
      gate = rows.worst(own),
      reason = tables.pluck(own, "remark")[1],
      numbers = entry.numbers,
    }
    if not timed then
      return described
    end
    local compared = { record = timed, status = registry.get("record", kind).status(timed) }
    return tables.merge(comparison_outcome(run.quiet, compared, kind).json, described)
  end)
  local moved = tables.find(all, function(row)
    return row.word ~= "pass" or row.comparison and row.comparison.verdict ~= "unclear"
  end)
  local json = {
    status = result.status,
    gate = record.gate,
    notable = (moved or record.notes[1]) ~= nil,
    mean = rows.mean(all),
    notes = record.notes,
    benchmarks = benchmarks,
    directory = run.reserved.context:keeps_results() and result.directory or nil,
  }
  return { status = result.status, json = json, shape = JSON }
end

---@param quiet Context
---@param read Suite
---@param args GateOptions
---@return PreparedBenchmark[]
local function prepare(quiet, read, args)
  for _, typed in ipairs(args.accept) do
    -- The numbers of a reader lie beneath its benchmark, and are not known yet.
    local is_number = tables.find(read.benchmarks, function(given)
      return given.options.reader and text.starts_with(typed, given.name .. "/")
    end)
    suite.choose(read.benchmarks, is_number and {} or { typed }, "accept")
  end
  local flags = { fail_above = args.fail_above, schedule = args.schedule, layouts = args.layouts }
  return tables.map(suite.choose(read.benchmarks, args.only, "only"), function(given)
    local flagged = tables.merge(given, { options = tables.merge(given.options, flags) })
    local is_ready, prepared = errors.attempt(benchmark.prepare, quiet, flagged)
    return is_ready and prepared
      or errors.refuse("%s: line %d: %s: %s", suite.FILE_NAME, given.line, given.name, prepared.message)
  end)
end

---@param context Context
---@param found Repository
---@return Outcome
local function init(context, found)
  if context.settings.dry_run then
    errors.refuse("--init writes a file, so it does not go with --dry-run")
  end
  local path, shown_by = require "linebench.suite.first_file"(found.directory)
  local fit = shown_by and "for the project's " .. shown_by
    or "with a guess at the build, since no build system was found"
  context.console:line(("wrote %s, %s."):format(paths.for_display(path), fit))
  context.console:line("Check its lines, and then run `linebench gate`.")
  return { json = { status = errors.DONE, path = path } }
end

---@param context Context
---@param args GateOptions
---@return Outcome
return function(context, args)
  local found, revs = repository.open(context, args.repo), args.rev or {}
  if args.init then
    return init(context, found)
  elseif args.history then
    options.refuse_any(args, { "rev", "accept" }, "does not go with --history; drop one")
  elseif revs[3] then
    errors.refuse("a gate has one base and one candidate; give --rev twice at most")
  end
  local summary_path = outputs.claim(context, args, "markdown")
  return outputs.summing_up_problems(summary_path, function()
    local read = suite.enter(found)
    local line = args.history and found:range(args.history)
    local from = not line and text.trim(revs[1] or base.fork_point(found))
    local notes = from and from ~= "." and base.impose(read, found, found:commit(from)) or {}
    local quiet = context:with { console = console.muted(), keeps_nothing = true }
    local benchmarks = prepare(quiet, read, args)
    local programs = tables.pluck(benchmarks, "program")
    local needs = {
      known = tables.pluck(programs, "known")[1],
      needs_binary = tables.having(programs, "needs_binary")[1] ~= nil,
    }
    if needs.needs_binary and not (read.build or needs.known) then
      errors.refuse(
        '%s: {binary} needs a build line at the top, as in build = "make && cp app {binary}"',
        suite.FILE_NAME
      )
    end
    local reserved <close> =
      reservation.take(context, { no_prep = args.no_prep or privilege.started_as() == "user" })
    local is_plain = #tables.filter_by(tables.pluck(benchmarks, "options"), "layouts", "off") == #benchmarks
    local building = { repo = found.directory, build = read.build, layouts = is_plain and "off" or nil }
    local opened <close> = revisions.open(context, building, needs)
    local run = {
      reserved = reserved,
      quiet = quiet,
      benchmarks = benchmarks,
      budget_s = args.budget or read.budget or budget.DEFAULT_S,
      accept = args.accept,
      notes = notes,
      why = args.why,
      summary_path = summary_path,
    }
    if line then
      return require "linebench.jobs.gate.history"(run, opened, line)
    end
    local builds = opened:build_all {
      from --[[@as string]],
      revs[2] or ".",
    }
    return outcome_of(run, measure(run, builds))
  end)
end
