-- The finer schedules, live, on an idle machine and beside the noisy neighbour.
--
--     finer_bench.lua                        every part, for about 45 minutes
--     finer_bench.lua precision|percent|equal|alarms
--     finer_bench.lua bias [ROW...]
--     finer_bench.lua planted TREE EXT COUNTER BASE SLOWER    two builds of a real counter, 5% apart
--     finer_bench.lua traces                 records the finer schedules' files of tests/traces anew
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local support = dofile("tests/bench/support.lua")

local TOKEI = assert(process.which("tokei"), "tokei is not on PATH")
local WORK, HEADERS, TRIALS = support.test_program("work"), "/usr/include/linux", 20
io.stdout:setvbuf("line")
local scratch <close> = files.temporary_directory(support.program("scratch-"))

local function ab(tree, extension, counter, base, other, words)
  -- stylua: ignore
  return support.linebench(tables.concat({
    "ab", tree, "--extensions", extension, "--counters", ("%s@a,%s@b"):format(counter, counter),
    "--given", counter .. "@a=" .. base, "--given", counter .. "@b=" .. other, "--no-prep", "--dry-run",
  }, words))
end

local function tokei_twice(tree, words)
  return ab(tree, "h", "tokei", TOKEI, TOKEI, words)
end

local function compare(base, other, words)
  return support.linebench(tables.concat({ "compare", base, other, "--no-prep" }, words))
end

local function half_a_second()
  return support.tree_taking(0.45, TOKEI, HEADERS, paths.join(scratch.path, "tree"))
end

local function reach(comparison)
  return math.log(comparison.high / comparison.low) / 2
end

local function root_mean_square(values)
  return math.sqrt(stats.mean(tables.map(values, function(value)
    return value ^ 2
  end)))
end

local parts = {}

function parts.precision()
  local tree = half_a_second()
  local function reach_by(schedule, metric)
    return function()
      local words = { "--schedule", schedule, "--metric", metric, "--budget", "40" }
      return reach(tokei_twice(tree, words).candidates[1][metric])
    end
  end
  for _, machine in ipairs { { "idle", 0.3 }, { "busy", 0.5 } } do
    local name, most = table.unpack(machine)
    local _ <close> = name == "busy" and support.neighbour()
    local contenders =
      { reach_by("interleaved", "wall"), reach_by("turns", "wall"), reach_by("shared", "cpu") }
    local whole, turns, shared =
      table.unpack(tables.map({ support.interleave(2, table.unpack(contenders)) }, root_mean_square))
    local spelled = "±%.2f%% whole, ±%.2f%% turns, ±%.2f%% shared"
    support.figure(name .. ": the interval after 40 s", spelled, 100 * whole, 100 * turns, 100 * shared)
    support.at_most(name .. ": turns, wall / whole, wall", turns / whole, most)
    support.at_most(name .. ": shared, CPU / whole, wall", shared / whole, 0.12)
  end
end

function parts.percent()
  local tree, words = half_a_second(), { "--schedule", "auto", "--metric", "cpu", "--budget", "20" }
  local _ <close> = support.neighbour()
  local ratios, slower, different = {}, 0, 0
  for trial = 1, TRIALS do
    local more = compare(WORK .. " 2000", WORK .. " 2020", words).candidates[1].cpu
    ratios[trial], slower = more.ratio, slower + (more.verdict == "slower" and 1 or 0)
    different = different + (tokei_twice(tree, words).candidates[1].cpu.verdict == "unclear" and 0 or 1)
  end
  support.at_least("of 20 trials, 1% more work is called slower", slower, 17)
  support.within("its mean ratio over 1.01", stats.mean(ratios) / 1.01, 0.003)
  support.at_most("of 20 trials, two copies of tokei are different", different, 2)
end

-- Each comparison has new copies and new processes, so a bias that lasts for one of them would show here.
function parts.equal()
  local errors, different = {}, 0
  for trial = 1, TRIALS do
    local found = tokei_twice(HEADERS, { "--schedule", "turns", "--runs", "60" }).candidates[1].wall
    errors[trial] = math.log(found.ratio) / (reach(found) / 2)
    different = different + (found.verdict == "unclear" and 0 or 1)
  end
  support.at_most("of 20 trials by turns, two copies of tokei are different", different, 3)
  support.at_most("the RMS error, over the stated standard error", root_mean_square(errors), 1.3)
end

function parts.bias(...)
  local cold = tables.map({ 1, 2 }, function(copy)
    local path = paths.join(scratch.path, "cold-" .. copy)
    files.write(path, ("x"):rep(copy * 32 << 20))
    return path
  end)
  assert(process.output { "sync" })
  local tokei = ("%s %s"):format(TOKEI, HEADERS)
  local rows = {
    { "1% more work", "300", "303" },
    { "one thread for two", "300 2", "300 1" },
    { "tokei with one thread", "env RAYON_NUM_THREADS=2 " .. tokei, "env RAYON_NUM_THREADS=1 " .. tokei },
    { "20 ms more sleep", "400", "400 1 20" },
    { "a table of 768 KB for 16 KB", "300", "300 1 0 768" },
    { "10% more in two children", "600 children=2", "660 children=2" },
    { "twice the reading of a cold disk", "300 read=" .. cold[1], "300 read=" .. cold[2] },
  }
  if ... then
    rows = tables.map({ ... }, function(number)
      return assert(rows[tonumber(number)], "no such row")
    end)
  end
  local function wall_by(row, schedule, seconds)
    local base, other = table.unpack(tables.map({ row[2], row[3] }, function(line)
      return line:find("^%d") and WORK .. " " .. line or line
    end))
    local found = compare(base, other, { "--schedule", schedule, "--budget", seconds })
    local cause = found.fallback and (" (%s)"):format(found.record.extended.finer.fallback.kind) or ""
    return tables.merge(found.candidates[1].wall, { way = found.schedule .. cause })
  end
  local function hold(machine, row, found)
    local words = "%.3f ±%.1f%% by %s; %.3f ±%.1f%% whole"
    local truth, own, theirs = row.truth.ratio, reach(found), reach(row.truth)
    support.figure(machine .. row[1], words, found.ratio, 100 * own, found.way, truth, 100 * theirs)
    local margin = math.max(0.05, root_mean_square { own, theirs })
    support.within("  the first over the second", found.ratio / truth, margin)
  end
  -- Under load the clock itself misses a lost thread, so the truth is what it shows on the idle machine.
  for _, row in ipairs(rows) do
    row.truth = wall_by(row, "interleaved", "10")
    hold("idle: ", row, wall_by(row, "auto", "10"))
  end
  local _ <close> = support.neighbour()
  for _, row in ipairs(rows) do
    local found = wall_by(row, "auto", "30")
    hold("busy: ", row, found)
    support.at_most("  its interval", reach(found), 0.1)
  end
end

function parts.alarms()
  for _, trial in ipairs { { "tokei", 200, HEADERS }, { "cloc", 20, HEADERS .. "/netfilter" } } do
    local counter, count, tree, alarms = trial[1], trial[2], trial[3], 0
    local program = assert(process.which(counter))
    for _ = 1, count do
      local document = ab(tree, "h", counter, program, program, { "--runs", "2", "--warmup", "1" })
      alarms = alarms + (document.status == 0 and document.candidates[1] and 0 or 1)
    end
    support.at_most(("of %d comparisons of %s with itself, alarms"):format(count, counter), alarms, 0)
  end
end

function parts.planted(tree, extension, counter, base, slower)
  local _ <close> = support.neighbour()
  local failed, seconds = 0, {}
  for trial = 1, 5 do
    local started_s = runtime.clock()
    local words = { "--fail-above", "3%", "--metric", "cpu", "--budget", "27" }
    local document = ab(tree, extension, counter, base, slower, words)
    seconds[trial], failed = runtime.clock() - started_s, failed + (document.gate == "fail" and 1 or 0)
    support.figure("  " .. document.gate, "%.3f in %.1f s", document.candidates[1].cpu.ratio, seconds[trial])
  end
  support.at_least("of 5 trials, the gate fails", failed, 5)
  support.at_most("the longest, over 30 s", math.max(table.unpack(seconds)) / 30, 1)
end

-- A line is one round: the seconds of each copy, by the metric that the schedule is chosen for.
local function rounds_by(schedule, metric)
  local words = { "--schedule", schedule, "--metric", metric, "--budget", "40" }
  local samples, lines = tokei_twice(HEADERS, words).record.extended.finer.phase.samples, {}
  for first = 1, #samples, 2 do
    local seconds = {}
    for _, sample in ipairs { samples[first], samples[first + 1] } do
      seconds[sample.instance] = metric == "wall" and sample.wall_s or sample.user_s + sample.system_s
    end
    table.insert(lines, ("%.6f %.6f\n"):format(seconds["tokei@a"], seconds["tokei@b"]))
  end
  return lines
end

-- Turns are the noisier, so they get more sittings.
function parts.traces()
  for _, machine in ipairs { "idle", "busy" } do
    local _ <close> = machine == "busy" and support.neighbour()
    for schedule, plan in pairs { turns = { "wall", 5 }, shared = { "cpu", 2 } } do
      local metric, sittings = table.unpack(plan)
      local lines = {}
      for _ = 1, sittings do
        tables.extend(lines, rounds_by(schedule, metric))
      end
      files.write(("tests/traces/%s-%s.txt"):format(schedule, machine), table.concat(lines))
      support.figure(("%s, %s"):format(schedule, machine), "%d rounds", #lines)
    end
  end
end

for _, name in ipairs(arg[1] and { arg[1] } or { "precision", "percent", "equal", "bias", "alarms" }) do
  assert(parts[name], "no such part")(table.unpack(arg, 2))
end
return support.status()
