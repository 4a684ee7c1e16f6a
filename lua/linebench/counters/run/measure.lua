---`run`: the measurement, over one corpus or several.
local against = require "linebench.counters.run.history.against"
local agreement = require "linebench.counters.work.agreement"
local budget = require "linebench.engine.budget"
local capture = require "linebench.counters.work.capture"
local description = require "linebench.machine.description"
local directory = require "linebench.results.directory"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local history = require "linebench.counters.run.history"
local lineup = require "linebench.counters.instances.lineup"
local notes = require "linebench.counters.run.report.notes"
local paths = require "linebench.base.paths"
local phases = require "linebench.counters.run.phases"
local publishable = require "linebench.results.publishable"
local recorded = require "linebench.counters.recorded"
local reservation = require "linebench.results.reservation"
local schedules = require "linebench.engine.schedules"
local setups = require "linebench.counters.setups"
local tables = require "linebench.base.tables"
local targets = require "linebench.counters.targets"

local run = {}

run.DEFAULTS = { runs = 15, warmup = 3, settle = 3, schedule = "interleaved" }

---@class RunOptions: CheckOptions
---@field runs? integer
---@field warmup? integer
---@field settle? integer
---@field schedule? "interleaved"|"blocks"
---@field seed? integer
---@field precision? number
---@field budget? number
---@field expect_identical? string[]
---@field only_agreed? boolean
---@field keep_raw? boolean
---@field no_prep? boolean
---@field against? string A stamp.

---@param chosen RunOptions With the defaults.
---@return PrecisionGoal?
local function precision_goal(chosen)
  if chosen.budget and not chosen.precision then
    errors.refuse("--budget bounds the wait for a --precision; add one, such as --precision 1%")
  elseif chosen.precision and chosen.schedule ~= "interleaved" then
    errors.refuse(
      "--precision narrows the paired intervals, and --schedule blocks has none; drop one of them"
    )
  end
  return chosen.precision and { asked = chosen.precision, budget_s = chosen.budget or budget.DEFAULT_S }
end

---@param setup Setup
---@return Filed
local function filed_as(setup)
  local is_local = recorded.is_local { instances = setup.recorded_instances }
  return { corpus = setup.target.corpus.name, platform = description.platform(), is_local = is_local }
end

---@param reserved Reservation
---@param setup Setup
---@param pace Pace
---@return Session
local function begin(reserved, setup, pace)
  local filed, results = filed_as(setup), setup.context.settings.results_directory
  -- "Since" and --against tell runs apart by their stamps, across release, local and dry runs.
  directory.await_later_stamp(paths.join(results, filed.corpus, filed.platform))
  directory.await_later_stamp(paths.join(results, "local", filed.corpus, filed.platform))
  return setup:begin(reserved, "run", { filed.is_local and "local" or nil }, pace)
end

---@param session Session
---@param setup Setup
---@param identical Instance[][] Pairs whose JSON must be the same.
---@param options RunOptions
---@return Captured
local function count(session, setup, identical, options)
  local record, shortcomings = session.record, session.shortcomings
  local captured = capture.all(setup, { keep_output = options.keep_raw or #identical > 0 })
  record.counts, record.parity, record.capture_failures = captured.rows, captured.parity, captured.failures
  record.identity_checks = tables.map(identical, function(pair)
    local verdict, is_identical = capture.compare_output(captured, pair)
    setup.context.console:line(verdict)
    if not is_identical then
      table.insert(shortcomings, "the outputs differ")
    end
    return verdict
  end)
  if record.parity.problems[1] and not options.only_agreed then
    setup.context.console:line("the counts differ; --only-agreed times just the files on which they do not")
  end
  if options.strict and record.parity.problems[1] then
    table.insert(shortcomings, "the work was not equal")
  end
  if options.strict and record.corpus.pinned and record.corpus.clean == false then
    table.insert(shortcomings, "the corpus has changes")
  end
  return captured
end

---Measures one corpus, prints its tables and writes its folder.
---@param reserved Reservation
---@param setup Setup
---@param options RunOptions
---@return SessionResult
function run.carry_out(reserved, setup, options)
  setup:require_equal_exclusions(options.allow_unequal_exclusions)
  local context, chosen = setup.context, tables.merge(run.DEFAULTS, options)
  local results = context.settings.results_directory
  local control = lineup.control(context, setup.instances, options.control)
  local identical = capture.identical_pairs(setup.instances, options.expect_identical or {})
  local named = options.against and against.find(results, options.against, filed_as(setup))
  ---@type Pace
  local pace = {
    runs = chosen.runs,
    warmup = chosen.warmup,
    settle = chosen.settle,
    schedule = chosen.schedule,
    seed = options.seed or schedules.new_seed(),
    precision = precision_goal(chosen),
    control = control.name,
  }
  if options.only_agreed then
    setup:narrow(agreement.find(setup))
    context.console:line("the same work is over " .. agreement.phrase(setup.noted.agreed))
  end
  local session <close> = begin(reserved, setup, pace)
  setup:announce()
  session:sample_background(pace.settle)
  setup:work("t1") -- A staged tree is watched too, so it must be there by now.
  local check_corpus, census = setup:watch_corpus(session)
  local captured = count(session, setup, identical, options)
  phases.time(session, setup, control, captured, pace)
  session.record.extended.census = census
  check_corpus()

  local function keep_raw(result)
    return options.keep_raw and capture.keep_raw(setup, captured, result.directory)
  end
  local function write_notes(result)
    files.write(
      paths.join(result.directory, "notes.md"),
      publishable.of(notes.render(result.record, result.view))
    )
  end
  return session:finish {
    -- A record that cannot be read is passed over here: the page names it.
    view = function(record)
      return { history = history.load(results, record.corpus.name, record.machine.platform), against = named }
    end,
    afterwards = { keep_raw, write_notes },
  }
end

---For several corpora the machine is prepared at once. For one, only when nothing is left to refuse.
---@param context Context
---@param options RunOptions
---@return SessionResult[] results
---@return integer status
---@return table<string, string> failures By corpus.
function run.corpora(context, options)
  if options.only_agreed and options.no_stage then
    errors.refuse("--only-agreed times a staged copy, which --no-stage forbids; drop one")
  end
  local console, list = context.console, targets.resolve(context, options.target, options.extensions)
  if options.against and #list > 1 then
    errors.refuse("--against takes one corpus, since a stamp belongs to one; run them one at a time")
  end
  local reserved <close> = reservation.take(context, options)
  if #list > 1 then
    reserved:prepare()
  end
  local results, status, failures = targets.each(context, list, function(target)
    reserved:start_transcript()
    if options.extensions then
      targets.require_files(target)
    end
    local advice = targets.missing_file_count(targets.inspect(target))
    if advice then
      errors.refuse(advice)
    end
    return run.carry_out(reserved, setups.choose(context, target, options), options)
  end)
  for _, name in ipairs(tables.keys(failures)) do
    console:line { text = ("%s failed: %s"):format(name, failures[name]), tone = "bad" }
  end
  return results, status, failures
end

return run
