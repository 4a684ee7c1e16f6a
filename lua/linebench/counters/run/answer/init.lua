---Which counter is the fastest over a set of runs, and by how much. Only equal work is ranked.
local methods = require "linebench.engine.methods"
local paired = require "linebench.engine.paired"
local phase = require "linebench.results.phase"
local recorded = require "linebench.counters.recorded"
local schedules = require "linebench.engine.schedules"
local sorting = require "linebench.counters.work.sorting"
local standings = require "linebench.counters.run.standings"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local totals = require "linebench.engine.judging.totals"
local trust = require "linebench.counters.run.report.trust"

local answer = {}

---@class AnswerCell: Standing `unranked` may stand beside a time here, and `ratio` is to the answer's leader.

---@class AnswerTree
---@field record Record
---@field cells table<string, AnswerCell> By instance.
---@field unranked? string Why no counter is ranked on it.

---@class AnswerCounter
---@field name string
---@field instance RecordedInstance
---@field mean? Comparison Against the leader. Only a counter that is ranked on every ranked tree has one.

---@class Answer
---@field trees AnswerTree[]
---@field ranked AnswerTree[]
---@field counters AnswerCounter[] The fastest first, then those with no mean.
---@field newest Record
---@field left_out string[] Trees that were measured with other counters or builds.

---@param instance {sha256: string, args: string[], env: table<string, string>}
---@return string key The same for one binary with the same arguments and variables.
function answer.setup_key(instance)
  local variables = tables.map(tables.keys(instance.env), function(name)
    return name .. "=" .. instance.env[name]
  end)
  return table.concat(tables.concat({ instance.sha256 }, instance.args, { "\1" }, variables), "\0")
end

---@param instance RecordedInstance
---@return string
function answer.key_of(instance)
  return answer.setup_key { sha256 = instance.identity.sha256, args = instance.args, env = instance.env }
end

---@param record Record
---@return string? reason
local function why_unranked(record)
  local parity, extended = record.parity, record.extended
  if parity and parity.problems[1] then
    return "the work was unequal: " .. table.concat(parity.problems, "; ")
  elseif not (parity and parity.compared) then
    return "equal work was not shown: "
      .. trust.equal_work(parity and tables.merge(parity, { missing = {} })).text
  elseif extended and extended.corpus_changed then
    return "its files changed during the run"
  end
  return record.settings.unequal_exclusions and "the antivirus treated the counters differently" or nil
end

---@param record Record
---@return AnswerTree
local function tree_of(record)
  local tree = { record = record, cells = {}, unranked = why_unranked(record) }
  local sorted = sorting.same_work(record.counts, (record.extended or {}).unreported)
  for _, row in ipairs(standings.of(record, "t1")) do
    local lines = tables.find_by(sorted, "instance", row.instance)
    if row.unranked then
      -- The reason may quote the counter, and with it paths of this machine.
      row.unranked = "gave no result"
    elseif not (row.counts and (row.counts.files or row.counts.lines)) then
      row.unranked = "did not say how much it counted"
    elseif lines and sorting.blindness(lines, sorted) then
      row.unranked = "does not tell code from comments"
    end
    row.ratio = nil
    if not row.is_yardstick and recorded.instance(record, row.instance) then
      tree.cells[row.instance] = row
    end
  end
  return tree
end

---One name must mean one build throughout, and the trees must have counters in common to be summed up.
---@param records Record[]
---@return table<Record, true> kept
---@return table<string, RecordedInstance> instances
---@return Record newest
local function comparable(records)
  local newest_first = tables.reversed(tables.sorted_by(records, "stamp"))
  local kept, instances, common = {}, {}, recorded.names(newest_first[1].instances)
  for _, record in ipairs(newest_first) do
    local shared = tables.without(common, tables.without(common, recorded.names(record.instances)))
    local conflict = tables.find(record.instances, function(instance)
      local known = instances[instance.identity.instance]
      return known and answer.key_of(known) ~= answer.key_of(instance)
    end)
    if not conflict and #shared >= math.min(#common, 2) then
      kept[record], common = true, shared
      for _, instance in ipairs(record.instances) do
        instances[instance.identity.instance] = instance
      end
    end
  end
  return kept, instances, newest_first[1]
end

---@param record Record
---@return Comparison? comparison Nil unless the executions were paired and give an interval.
local function paired_on(record, leader, name)
  local measured = standings.phase(record, "t1")
  local found = measured
    and schedules.get(measured.schedule).pair
    and methods.current().compare(phase.walls_of(measured, leader), phase.walls_of(measured, name))
  return found and found.low and found or nil
end

---The trees' errors are independent, so their reaches add in quadrature. The interval covers the noise
---over these trees, and says nothing of others.
---@param trees AnswerTree[]
---@return Comparison
local function geometric_mean(trees, leader, name)
  local logs, below, above, is_paired = {}, 0, 0, name ~= leader
  for _, tree in ipairs(trees) do
    table.insert(logs, math.log(tree.cells[name].ratio))
    local found = is_paired and paired_on(tree.record, leader, name)
    if found then
      below = below + math.log(found.low / found.ratio) ^ 2
      above = above + math.log(found.high / found.ratio) ^ 2
    else
      is_paired = false
    end
  end
  local mean = { ratio = math.exp(stats.mean(logs)), verdict = "unclear", pairs = 0 }
  if is_paired then
    mean.low = mean.ratio / math.exp(math.sqrt(below) / #trees)
    mean.high = mean.ratio * math.exp(math.sqrt(above) / #trees)
    mean.verdict = paired.verdict(mean.low, mean.high)
  end
  return totals.discount(mean)
end

---@param trees AnswerTree[]
---@return number? log_s The sum over the trees; nil unless it is ranked on each.
local function total_log_time(trees, name)
  local sum = 0.0
  for _, tree in ipairs(trees) do
    local cell = tree.cells[name]
    if not cell or cell.unranked then
      return nil
    end
    sum = sum + math.log(cell.mean_s)
  end
  return trees[1] and sum
end

---@param records Record[] At least one, each over a tree of its own, from one machine.
---@return Answer
function answer.of(records)
  local kept, instances, newest = comparable(records)
  local trees, left_out, names = {}, {}, {}
  for _, record in ipairs(records) do
    table.insert(kept[record] and trees or left_out, kept[record] and tree_of(record) or record.corpus.name)
  end
  for _, tree in ipairs(trees) do
    tables.extend(names, tables.keys(tree.cells))
  end
  local ranked = tables.filter(trees, function(tree)
    return not tree.unranked
  end)
  names = tables.sorted_by(tables.unique(names), function(name)
    return total_log_time(ranked, name) or math.huge
  end)
  -- A counter is ranked only against another.
  ranked = names[2] and total_log_time(ranked, names[2]) and ranked or {}
  for _, tree in ipairs(ranked) do
    for _, cell in pairs(tree.cells) do
      cell.ratio = not cell.unranked and cell.mean_s / tree.cells[names[1]].mean_s or nil
    end
  end
  local counters = tables.map(names, function(name)
    local mean = total_log_time(ranked, name) and geometric_mean(ranked, names[1], name)
    return { name = name, instance = instances[name], mean = mean }
  end)
  return { trees = trees, ranked = ranked, counters = counters, newest = newest, left_out = left_out }
end

---@param found Answer
---@return string[]
function answer.tree_names(found)
  return tables.map(found.trees, function(tree)
    return tree.record.corpus.name
  end)
end

return answer
