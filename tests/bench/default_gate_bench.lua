-- The gate with no --metric and no --schedule: a limit of 3% and a budget of 30 s, on a busy machine.
--
--     default_gate_bench.lua [equal|work|hidden|alarms] [TRIALS]    every part takes about an hour and a half
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local tables = require "linebench.base.tables"
local support = dofile("tests/bench/support.lua")

local TOKEI = assert(process.which("tokei"), "tokei is not on PATH")
local TRIALS = math.tointeger(tonumber(arg[2] or "")) or 20
io.stdout:setvbuf("line")
local SMALL_FOLDER = "/usr/include/linux/netfilter"
local GATE = { "--fail-above=3%", "--budget=30" }
local scratch <close> = files.temporary_directory(support.program("scratch-"))

local function tokei_twice(tree, words)
  local builds = { "--given=tokei@a=" .. TOKEI, "--given=tokei@b=" .. TOKEI }
  return support.linebench(
    tables.concat({ "ab", tree, "--extensions=h", "--no-prep", "--dry-run" }, builds, words)
  )
end

-- The arguments are those of tests/support/programs/work.c. `auto` is the default for counters and revisions.
local function work_against(base, other)
  local words = { "compare", "--no-prep", "--schedule=auto" }
  for _, own in ipairs { base, other } do
    table.insert(words, support.test_program("work") .. " " .. own)
  end
  return support.linebench(tables.concat(words, GATE))
end

local function count_words(label, trial)
  local counts, ratios = { pass = 0, fail = 0, undecided = 0 }, {}
  for index = 1, TRIALS do
    local started_s = runtime.clock()
    local document = trial()
    local wall = document.candidates[1].wall
    support.figure(
      ("  %d: %s in %.0f s"):format(index, document.gate, runtime.clock() - started_s),
      "%.3f (%.3f to %.3f), %d pairs, %s",
      wall.ratio,
      wall.low or 0,
      wall.high or math.huge,
      wall.pairs,
      wall.schedule
    )
    counts[document.gate], ratios[index] = counts[document.gate] + 1, wall.ratio
  end
  local words = "%d pass, %d fail, %d undecided; median %.3f"
  support.figure(label, words, counts.pass, counts.fail, counts.undecided, support.median(ratios))
  return counts
end

local parts = {}

function parts.equal()
  local trees = {
    {
      "half a second",
      support.tree_taking(0.45, TOKEI, "/usr/include/linux", paths.join(scratch.path, "large")),
    },
    {
      "10 ms",
      support.tree_taking(0.009, TOKEI, SMALL_FOLDER, paths.join(scratch.path, "small")),
    },
  }
  local _ <close> = support.neighbour()
  for _, tree in ipairs(trees) do
    local counts = count_words("two copies of tokei, " .. tree[1], function()
      return tokei_twice(tree[2], GATE)
    end)
    support.at_least("  share that pass", counts.pass / TRIALS, 17 / 20)
    support.at_most("  fail", counts.fail, 0)
  end
end

function parts.work()
  local _ <close> = support.neighbour()
  local counts = count_words("8% more work", function()
    return work_against("2000 2", "2160 2")
  end)
  support.at_least("  share that fail", counts.fail / TRIALS, 18 / 20)
end

-- Words after TRIALS name one load, and the number of one change.
function parts.hidden()
  local changes = {
    { "a lost thread", "2000 1" },
    { "a sleep of 10%", "2000 2 15" },
    { "a contended lock", "2000 2 lock=1" },
  }
  for _, load in ipairs(arg[3] and { arg[3] } or { "neighbour", "busy_loops" }) do
    local _ <close> = support[load]()
    for _, change in ipairs(arg[4] and { changes[tonumber(arg[4])] } or changes) do
      local counts = count_words(("%s, beside %s"):format(change[1], load), function()
        return work_against("2000 2", change[2])
      end)
      support.at_most("  pass", counts.pass, 0)
    end
  end
end

function parts.alarms()
  local different = 0
  -- The first is too short for turns.
  local trees = tables.map({ 0.012, 0.035 }, function(seconds)
    return support.tree_taking(seconds, TOKEI, SMALL_FOLDER, paths.join(scratch.path, "tree-" .. seconds))
  end)
  for _, is_busy in ipairs { false, true } do
    local _ <close> = is_busy and support.neighbour()
    for trial = 1, 5 * TRIALS do
      local wall = tokei_twice(trees[trial % 2 + 1], {}).candidates[1].wall
      if wall.verdict ~= "unclear" then
        different = different + 1
        local label = ("  %s, by %s"):format(is_busy and "busy" or "idle", wall.schedule)
        support.figure(label, "%.3f (%.3f to %.3f)", wall.ratio, wall.low, wall.high)
      end
    end
  end
  support.at_most(
    ("of %d comparisons of equal builds, different"):format(10 * TRIALS),
    different,
    0.7 * TRIALS
  )
end

for _, name in ipairs(arg[1] and { arg[1] } or { "equal", "work", "hidden", "alarms" }) do
  assert(parts[name], "no such part")()
end
return support.status()
