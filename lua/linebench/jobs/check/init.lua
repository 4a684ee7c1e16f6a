---`check`: is this machine ready to measure?
local blocks = require "linebench.render.blocks"
local capture = require "linebench.counters.work.capture"
local census = require "linebench.counters.work.census"
local differences = require "linebench.counters.work.explain"
local errors = require "linebench.base.errors"
local exclusive = require "linebench.machine.exclusive"
local explain = require "linebench.jobs.check.explain"
local flags = require "linebench.counters.options"
local format = require "linebench.render.format"
local json = require "linebench.base.json"
local lineup = require "linebench.counters.instances.lineup"
local newest = require "linebench.counters.fetch.newest"
local parity = require "linebench.counters.work.parity"
local process = require "linebench.base.process"
local setups = require "linebench.counters.setups"
local sorting = require "linebench.counters.work.sorting"
local tables = require "linebench.base.tables"
local targets = require "linebench.counters.targets"
local terminal = require "linebench.render.terminal"
local text = require "linebench.base.text"
local trust = require "linebench.counters.run.report.trust"

local COLUMNS = { "files", "lines", "code", "comments", "blanks" }

---@param setup Setup
---@param captured Captured
local function counts_table(setup, captured, taken_census)
  local function row(title, name, counted, wall_s)
    local told = sorting.reported(counted, (setup.noted.unreported or {})[name])
    local numbers = tables.map(COLUMNS, function(field)
      return sorting.cell(told[field])
    end)
    return tables.concat({ title, name }, numbers, { format.seconds(wall_s) })
  end
  local rows = {}
  for _, table_name in ipairs(setups.TABLES) do
    for _, instance in ipairs(setup.counters) do
      local taken = captured.by_table[table_name][instance.name] or {}
      rows[#rows + 1] = taken.counts
        and row(setups.TITLES[table_name], instance.name, taken.counts, taken.wall_s)
    end
    local declared = table_name == "t1" and setup.target.corpus.files
    rows[#rows + 1] = declared and { setups.TITLES.t1, "(corpus)", text.grouped(declared) } or nil
    rows[#rows + 1] = table_name == "t1"
        and {
          setups.TITLES.t1,
          "(census)",
          text.grouped(taken_census.files),
          text.grouped(taken_census.lines),
        }
      or nil
  end
  return blocks.table(
    tables.concat({ "table", "instance" }, tables.map(COLUMNS, blocks.right), { blocks.right("once") }),
    rows
  )
end

---Only a corpus that is fetched or pinned needs git.
---@param corpus Corpus
local function git_check(corpus)
  local answer, message = process.output({ "git", "--version" }, { timeout_s = 30 })
  local state = answer and "ok" or (corpus.commit or corpus.remote) and "bad" or "unknown"
  return { label = "git", state = state, text = answer and text.collapse(answer) or message }
end

---No flag makes counters agree on links and empty files, so what those account for is only a doubt.
---@param setup Setup
---@param captured Captured
---@param explained? Explanation
---@return Check
local function equal_work(setup, captured, explained)
  local judged, unreported = captured.parity, setup.noted.unreported
  local found = trust.equal_work(judged, unreported)
  if not (explained and judged.problems[1]) or judged.missing[1] then
    return found
  end
  local evened = tables.map(captured.rows, function(row)
    local own = tables.find_by(explained.instances, "instance", row.instance) --[[@as ExplainedInstance]]
    return row.set == "t1"
        and differences.without_links_and_empty_files(row, row.lines > 0 and own.groups or {})
      or nil
  end)
  if parity.judge({}, evened, judged.reference_files, judged.tolerance, unreported).problems[1] then
    return found
  end
  local words = "equal but for empty files and links (%s); --stage gives every counter a copy without them"
  return { label = found.label, state = "doubt", text = words:format(found.text) }
end

---@param setup Setup
---@param captured Captured
---@param options CheckOptions
---@param explained? Explanation
---@return Check[]
local function judge(setup, captured, options, explained)
  local checks = {
    equal_work(setup, captured, not options.strict and explained or nil),
    sorting.check(sorting.same_work(captured.rows, setup.noted.unreported)),
  }
  for _, table_name in ipairs(setups.TABLES) do
    for _, instance in ipairs(setup:instances_of(table_name)) do
      local obstacle = captured.by_table[table_name][instance.name].obstacle
      local found = obstacle and ("%s: %s %s"):format(setups.TITLES[table_name], instance.name, obstacle.text)
      checks[#checks + 1] = found and { label = "counts", state = "bad", text = found } or nil
    end
  end
  local corpus, defender =
    trust.corpus(setup:recorded_corpus()), trust.antivirus(setup.defender, setup.unequal_exclusions)
  if options.strict and corpus.state == "doubt" then
    corpus.state = "bad"
  end
  if defender and defender.state == "bad" and options.allow_unequal_exclusions then
    defender.state = "doubt"
  end
  return tables.concat(checks, { corpus, git_check(setup.target.corpus), defender })
end

---@param context Context
---@param target Target
---@param options CheckOptions
---@param counters Counter[] Gains those that ran.
local function check_one(context, target, options, counters)
  local console = context.console
  local setup = setups.choose(context, target, options)
  local control = lineup.control(context, setup.instances, options.control)
  tables.extend(counters, tables.pluck(setup.counters, "counter"))
  setup:announce()
  local captured = capture.all(setup)
  local taken_census, unreadable =
    census.take(setup:work("t1").directory, { extensions = target.corpus.extensions })
  terminal.print(console, { blocks.heading("Counts"), counts_table(setup, captured, taken_census) })
  census.warn_of(console, unreadable)
  local explained = options.explain and explain.run(setup) or nil
  local checks = judge(setup, captured, options, explained)
  if not explained and #captured.parity.problems > 0 then
    terminal.print(console, { blocks.paragraph("--explain names the files on which the counts differ") })
  end
  terminal.print(console, { blocks.heading("Checks"), blocks.checks(checks) })
  local is_ready = not tables.index_of(tables.pluck(checks, "state"), "bad")
  local advice = targets.missing_file_count(target)
  console:line()
  if advice then
    console:warn(advice)
  end
  console:line(
    is_ready and { text = ("ready to measure, with %s as the control"):format(control.name), tone = "good" }
      or { text = "not ready to measure: mend what FAILED above", tone = "bad" }
  )
  return {
    status = is_ready and errors.DONE or errors.FAILED,
    corpus = setup:recorded_corpus(),
    instances = tables.pluck(setup.recorded_instances, "identity"),
    control = control.name,
    counts = tables.map(captured.rows, function(row)
      return tables.merge(row, { buckets = json.object(row.buckets) })
    end),
    census = tables.merge(taken_census, { by_extension = json.object(taken_census.by_extension) }),
    staged = setup.stages,
    unreported = json.object(setup.noted.unreported),
    sorting = sorting.judge(sorting.same_work(captured.rows, setup.noted.unreported)),
    explain = explained,
    parity = captured.parity,
    checks = checks,
  }
end

---@param context Context
---@param options CheckOptions
---@return {status: integer, corpora: table[], failures: table<string, string>, releases: table}
local function check_all(context, options)
  local list, counters = targets.resolve(context, options.target, options.extensions), {}
  local _ <close> = exclusive.acquire(context)
  local results, status, failures = targets.each(context, list, function(target)
    return check_one(context, target, options, counters)
  end)
  local published = newest.show(context, counters)
  return { status = status, corpora = results, failures = json.object(failures), releases = published }
end

---@type Command
return {
  order = 30,
  summary = "Run every counter once and hold its counts against the corpus",
  arguments = { flags.TARGETS },
  flags = tables.concat(flags.SELECTION, flags.EQUAL_WORK, {
    flags.control,
    flags.strict,
    flags.allow_unequal_exclusions,
    {
      name = "explain",
      help = "Name the files that the counters take or sort differently, and why.",
    },
  }),
  uses_data_directory = true,
  run = function(args, context)
    local checked = check_all(context, args)
    return { status = checked.status, json = checked }
  end,
}
