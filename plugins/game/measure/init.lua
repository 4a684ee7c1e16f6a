---Brings a suite's results up to date: what has not changed is kept, and the rest is measured.
local lb = require("linebench").api(1)
local reference = require "game.measure.reference"
local repetition = require "game.measure.repetition"
local results = require "game.results"
local shared_files = require "game.measure.shared_files"
local source = require "game.source"
local timing = require "game.measure.timing"
local toolchain = require "game.measure.toolchain"
local trial = require "game.measure.trial"

local tables = lb.tables
local measure = {}

---@class game.Plan
---@field suite game.Suite
---@field session lb.Session
---@field benchmarks? string[]
---@field implementations? string[]
---@field runs? integer
---@field timeout? number
---@field starts? integer
---@field force? boolean
---@field earlier? game.Results
---@field on_other_machine fun(earlier: game.Results) Before results that cannot be carried on are replaced.
---@field on_progress fun(so_far: game.Results) After each input that was measured.
---@field on_program fun(program: game.Program) For each one that was measured, when its benchmark is done.

---@class game.Tally
---@field sitting integer
---@field phases game.Phase[]
---@field measured game.Program[]
---@field kept game.Program[] Those that were asked for and had not changed.
---@field unmeasured string[] Inputs for which no expected output could be written.

---@class game.Sitting One `game run`.
---@field plan game.Plan
---@field references game.References
---@field tally game.Tally
---@field save fun()

---@class game.Entry A program in this sitting.
---@field submission game.Submission
---@field program game.Program
---@field attempt game.Trial
---@field version string
---@field shared? string[]
---@field earlier game.Row[]
---@field size_bytes? integer
---@field is_built? boolean
---@field build_failure? game.Failure

local function this_machine()
  local machine = lb.machine.describe()
  return ("%s, %s, %s, %s"):format(
    machine.cpu,
    lb.text.count(machine.logical_cores, "thread"),
    machine.os,
    machine.kernel
  )
end

---@param plan game.Plan
---@return table<string, game.Toolchain>
local function find_toolchains(plan)
  local found = {}
  for _, name in ipairs(plan.implementations or tables.keys(plan.suite.implementations)) do
    local reason
    found[name], reason = toolchain.find(plan.suite.implementations[name], plan.suite.folder)
    if not found[name] and plan.implementations then
      lb.refuse("%s cannot be used: %s", name, reason)
    elseif not found[name] then
      lb.console.warn(("%s is left out: %s"):format(name, reason))
    end
  end
  if not next(found) then
    lb.refuse("none of the suite's implementations can be used here; install one")
  end
  return found
end

---@param entry game.Entry
---@return string key Changes whenever anything that the case's figures rest on does.
local function key_of(entry, case, count)
  local submission, benchmark = entry.submission, entry.submission.benchmark
  case.digest = case.digest
    or { lb.hash.sha256_file(case.expected), case.stdin and lb.hash.sha256_file(case.stdin) }
  return lb.hash.sha256(lb.json.encode {
    program = { submission.source, entry.attempt.recipe, entry.version, submission.implementation.env },
    task = { benchmark.input, case.n, case.copies or 0, case.digest, benchmark.tolerance or false },
    count = count,
    shared = entry.shared,
  })
end

---@param plan game.Plan
---@param submission game.Submission
---@param found game.Toolchain
---@param earlier? game.Program
---@return game.Entry entry Its program has no rows yet.
local function enter(plan, submission, found, earlier)
  local recipe = toolchain.recipe(submission, found)
  local stand_in = ({ argument = " N", stdin = " < INPUT", starts = "" })[submission.benchmark.input]
  return {
    submission = submission,
    attempt = trial.new(plan.suite, submission, recipe, plan.timeout),
    version = found.version,
    shared = shared_files(plan.suite, recipe),
    earlier = earlier and tables.concat(earlier.rows, { earlier.repetition }) or {},
    program = {
      benchmark = submission.benchmark.name,
      implementation = submission.implementation.name,
      id = submission.id,
      file = submission.file,
      source = submission.source,
      credits = source.credits(submission.source, submission.implementation.rules),
      version = lb.text.trim(found.version:match("^[^\n]*")),
      build_commands = tables.map(recipe.build, lb.process.quote),
      build_log = earlier and earlier.build_log or "",
      run_command = lb.process.quote(recipe.run) .. stand_in,
      rows = {},
    },
  }
end

---@param entry game.Entry
---@return table? row The earlier figures, if they still hold.
local function still_valid(entry, case, count)
  local key, timeout_s = key_of(entry, case, count), entry.attempt.timeout_s
  return tables.find(entry.earlier, function(row)
    local is_in_time = row.status == "timeout" and row.timeout_s == timeout_s
      or row.status ~= "timeout" and (row.elapsed_s or 0) <= timeout_s
    return row.key == key and is_in_time
  end)
end

---@param entry game.Entry
---@return game.Failure?
local function build_once(entry)
  if not entry.is_built then
    lb.console.status(entry.attempt.title .. ": building")
    entry.is_built = true
    entry.program.build_log, entry.build_failure = trial.build(entry.attempt)
  end
  return entry.build_failure
end

---@param entry game.Entry
local function stamped(entry, case, count, figures)
  local stamp = { n = case.n, key = key_of(entry, case, count), timeout_s = entry.attempt.timeout_s }
  return tables.merge(figures, stamp)
end

---@param entry game.Entry
---@param row game.Row In place of any at its input.
local function put(entry, row)
  entry.size_bytes = entry.size_bytes
    or source.size(entry.submission.source, entry.submission.implementation.rules)
  local rows = tables.filter(entry.program.rows, function(other)
    return other.n ~= row.n
  end)
  table.insert(rows, tables.merge(row, { size_bytes = entry.size_bytes }))
  entry.program.rows = tables.sorted_by(rows, function(each)
    return each.n
  end)
end

---@param sitting game.Sitting
---@param entries game.Entry[] Of one benchmark.
---@param case game.Case
---@param runs integer
local function update_input(sitting, entries, case, runs)
  local due, is_changed = {}, false
  for _, entry in ipairs(entries) do
    local is_too_slow = tables.find(entry.program.rows, function(row)
      return row.n < case.n and row.status == "timeout"
    end)
    if is_too_slow then
      put(entry, { n = case.n, status = "timeout", note = "not tried, since a smaller input timed out" })
    elseif sitting.plan.force or not results.row_at(entry.program, case.n) then
      local failure = build_once(entry)
      is_changed = true
      if failure then
        put(entry, stamped(entry, case, runs, failure))
      else
        table.insert(due, entry)
      end
    end
  end
  local figures =
    timing.together(sitting.plan.session, sitting.tally.phases, tables.pluck(due, "attempt"), case, runs)
  for _, entry in ipairs(due) do
    put(
      entry,
      stamped(entry, case, runs, tables.merge(figures[entry.attempt], { sitting = sitting.tally.sitting }))
    )
  end
  if is_changed then
    sitting.save()
  end
end

---@param plan game.Plan
---@param entry game.Entry
---@param case game.Case The smallest.
local function update_repetition(plan, entry, case)
  local starts, submission = plan.starts or plan.suite.starts, entry.submission
  local is_self_timed = tables.index_of(submission.benchmark["self-timed"], submission.file)
  if starts > 0 and is_self_timed and entry.program.rows[1].status == "ok" then
    local count = { starts = starts }
    local figures = not plan.force and still_valid(entry, case, count)
      or build_once(entry)
      or repetition.take(entry.attempt, case, starts)
    entry.program.repetition = stamped(entry, case, count, tables.merge(figures, { count = starts }))
  end
end

---@param sitting game.Sitting
---@param benchmark table
---@return game.Case[] cases Those that have an expected output.
local function complete_cases(sitting, benchmark)
  return tables.filter(benchmark.cases, function(case)
    local is_complete = sitting.references:complete(benchmark, case)
    if not is_complete then
      table.insert(sitting.tally.unmeasured, ("%s at N = %d"):format(benchmark.name, case.n))
    end
    return is_complete
  end)
end

---@param sitting game.Sitting
---@param entries game.Entry[] Of one benchmark.
local function update_benchmark(sitting, entries)
  local plan, cases = sitting.plan, complete_cases(sitting, entries[1].submission.benchmark)
  local runs = plan.runs or plan.suite.runs
  -- All that still holds goes in first, so that a save after one input loses none of the larger ones.
  for _, entry in ipairs(entries) do
    for _, case in ipairs(cases) do
      local row = still_valid(entry, case, runs)
      if row then
        put(entry, stamped(entry, case, runs, row))
      end
    end
    entry.program.repetition = cases[1]
      and still_valid(entry, cases[1], { starts = plan.starts or plan.suite.starts })
  end
  for _, case in ipairs(cases) do
    update_input(sitting, entries, case, runs)
  end
  for _, entry in ipairs(cases[1] and entries or {}) do
    entry.program.repetition = nil
    update_repetition(plan, entry, cases[1])
    lb.console.status()
    table.insert(entry.is_built and sitting.tally.measured or sitting.tally.kept, entry.program)
    if entry.is_built then
      lb.files.remove(entry.attempt.directory)
      plan.on_program(entry.program)
    end
  end
end

---@param plan game.Plan
---@return game.Program[] programs The earlier ones that the suite still has, at the inputs that it still has.
local function carry_over(plan, machine)
  local earlier = plan.earlier
  if earlier and earlier.machine ~= machine then
    plan.on_other_machine(earlier)
    return {}
  end
  local programs = {}
  for index, submission in ipairs(plan.suite.submissions) do
    local program = earlier
      and tables.find(earlier.programs, function(other)
        return other.benchmark == submission.benchmark.name
          and other.implementation == submission.implementation.name
          and other.id == submission.id
      end)
    if program then
      program.rows = tables.filter(program.rows, function(row)
        return tables.index_of(submission.benchmark.inputs, row.n)
      end)
      programs[index] = program.rows[1] and program
    end
  end
  return programs
end

---The time, so that results that are started afresh never reuse the number of a record beside them.
---@param earlier? game.Results
local function next_sitting(earlier)
  local last = 0
  for _, program in ipairs(earlier and earlier.programs or {}) do
    last = math.max(last, results.last_sitting(program.rows))
  end
  return math.max(last + 1, os.time())
end

---@param plan game.Plan
---@return game.Results
---@return game.Tally
function measure.suite(plan)
  local suite, machine, toolchains = plan.suite, this_machine(), find_toolchains(plan)
  local tally =
    { sitting = next_sitting(plan.earlier), phases = {}, measured = {}, kept = {}, unmeasured = {} }
  local programs, about = carry_over(plan, machine), lb.json.object()
  for name, benchmark in pairs(suite.benchmarks) do
    about[name] = benchmark.about
  end

  local function so_far()
    local present = tables.map(suite.submissions, function(submission, index)
      local is_alternative = tables.index_of(submission.benchmark.alternatives, submission.file) ~= nil
      local program = programs[index]
      return program and program.rows[1] and tables.merge(program, { is_alternative = is_alternative })
    end)
    return {
      name = suite.name,
      date = os.date("!%Y-%m-%dT%H:%M:%SZ"),
      machine = machine,
      about = about,
      programs = present,
    }
  end

  local sitting = {
    plan = plan,
    references = reference.new(suite, plan.timeout),
    tally = tally,
    save = function()
      plan.on_progress(so_far())
    end,
  }
  for _, name in ipairs(tables.unique(plan.benchmarks or tables.keys(suite.benchmarks))) do
    local entries = tables.map(suite.submissions, function(submission, index)
      local found = submission.benchmark.name == name and toolchains[submission.implementation.name]
      local entry = found and enter(plan, submission, found, programs[index]) or nil
      programs[index] = entry and entry.program or programs[index]
      return entry
    end)
    if entries[1] then
      update_benchmark(sitting, entries)
    end
  end
  if not (tally.measured[1] or tally.kept[1] or tally.unmeasured[1]) then
    lb.refuse("the suite has no program for those benchmarks and implementations; name others")
  end
  return so_far(), tally
end

return measure
