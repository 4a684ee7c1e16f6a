---The search for the commits to blame. It finds one step, and then searches what lies before and after it, if
---that changes too. It knows commits only by their ids, and names one only when it has been measured against
---its own parent.
local halving = require "linebench.jobs.bisect.halving"
local lasting = require "linebench.jobs.bisect.lasting"
local tables = require "linebench.base.tables"

local search = {}

-- A smaller difference is negligible.
local LEAST_SLOWDOWN = 0.005
-- Ends that may be this far apart are not said to be equal.
local WIDEST_EQUAL = 1.05
-- A size is measured to this share of itself.
local SIZE_PRECISION = 1 / 4
-- Steps are looked for down to this share of the slowdown, within these bounds.
local LEAST_SHARE, FINEST, COARSEST = 1 / 6, 0.01, 0.05
-- The search ends after so many halvings, or after so many in a row that led to no step.
local MOST_HALVINGS, MOST_MISSES = 12, 2

local REASONS = {
  noisy = "the times between these are too noisy to judge; raise --budget",
  passed_over = "the commits between these could not be compared",
  unconfirmed = "the commit that the search ended on was not confirmed against its parent; raise --budget",
  merge = "it came with a merge, whose branch could not be judged",
  reverted = "a later commit says that it reverts this one, but the time was not seen to fall there; "
    .. "search again, up to the commit before that revert",
  spread = "it is spread over many commits, each of which adds little",
}

---@class Trial One commit held against an earlier one.
---@field comparison? Comparison Absent if either was passed over.
---@field gate? GateWord
---@field base_mean? number Of the metric, in its own unit.
---@field passed_over? string Why. Reads on from the commit's name.
---@field why? WhyExplanation[]
---@field layouts? integer How many were timed.
---@field no_layouts? Failure Why none were.

---@class Aim
---@field purpose "ends"|"size"|"step"|"confirm"|"rest"|"branch"
---@field limit? number
---@field precision? number

---@class Ground What the search stands on.
---@field try fun(base: string, other: string, aim: Aim): Trial
---@field line fun(from: string, to: string): string[]?
---@field parents fun(id: string): string[]
---@field fork_point fun(one: string, other: string): string?
---@field reverts fun(id: string, to: string): string[] The commits up to `to` that say they revert it.

---@class Change A commit that changes the time, or a range that could not be cleared.
---@field size number The logarithm of its ratio, so that sizes add up. 0 if it is not known.
---@field reach number Half the width of its interval.
---@field commit? string
---@field parent? string
---@field trial? Trial The commit against its parent.
---@field revert? string The first commit that says it reverts this one.
---@field range? string[] With the commit before it.
---@field kind? string Of its reason.
---@field reason? string

---@class Finding
---@field outcome "culprit"|"same"|"undecided"|"spread"|"unusable"
---@field reason? string
---@field slowdown? Comparison Between the ends.
---@field culprits? Change[] The largest first.
---@field undone? Change[] The other commits that made it slower.
---@field left? Change[] The ranges that could not be cleared.
---@field range? string[] Without a culprit, the one of those that holds the most.

---@param comparison? Comparison
---@return Change
local function change_of(comparison)
  if not (comparison and comparison.low) then
    return { size = 0, reach = math.huge }
  end
  return {
    size = math.log(comparison.ratio),
    reach = (comparison.high - comparison.low) / 2 / comparison.ratio,
  }
end

---@param size number
---@return number precision To which a change of that size is measured.
local function precision_for(size)
  return SIZE_PRECISION * (1 - math.exp(-math.abs(size)))
end

---@return Change[]
local function left(range, change, why)
  return { tables.merge(change, { range = range, kind = why, reason = REASONS[why] }) }
end

---@param step Change
---@return Change[] changes The step as a range, so that its commit is not blamed.
local function left_at(step, why)
  return left({ step.parent, step.commit }, { size = step.size, reach = step.reach }, why)
end

local function slice(line, first, last)
  return table.move(line, first, last, 1, {})
end

---@class Search
---@field ground Ground
---@field whole number The size of the slowdown.
---@field least number The smallest step that is looked for.
---@field halvings integer
---@field misses integer
local Search = {}
Search.__index = Search

---@param ground Ground
---@param line string[]
---@param slowdown Comparison Between its ends.
---@return Change[] changes The oldest first.
local function changes_in(ground, line, slowdown)
  local whole = change_of(slowdown)
  local least = math.min(math.max(whole.size * LEAST_SHARE, FINEST), COARSEST, whole.size / 2)
  local own = { ground = ground, whole = whole.size, least = least, halvings = 0, misses = 0 }
  return setmetatable(own, Search):explore(line, whole)
end

---A branch is judged by the time that it adds, not by its ratio: main may have got much quicker meanwhile.
---@param branch string[]
---@param merge Change
---@return Change[]? changes Nil if the branch is cleared.
function Search:enter(branch, merge)
  local function added_by(trial, bound)
    return (trial.comparison[bound] - 1) * trial.base_mean
  end
  local added, size = added_by(merge.trial, "ratio"), merge.size
  -- The first trial shows how long the branch's program takes, and so how finely it must be measured.
  for _ = 1, 2 do
    local trial =
      self.ground.try(branch[1], branch[#branch], { purpose = "branch", precision = precision_for(size) })
    local own = trial.comparison
    if not (own and own.low) then
      break
    elseif own.pairs == 0 or added_by(trial, "high") < added / 2 then
      return nil
    elseif own.verdict == "slower" and added_by(trial, "ratio") >= added / 2 then
      local scale = merge.size * math.min(1, added_by(trial, "ratio") / added) / math.log(own.ratio)
      return tables.map(changes_in(self.ground, branch, own), function(change)
        return tables.merge(change, { size = change.size * scale, reach = change.reach * scale })
      end)
    end
    size = math.log(1 + added / trial.base_mean)
  end
  return left_at(merge, "merge")
end

---@param step Change That made it slower.
---@return Change[] changes The step itself, unless it merges a branch that brought it.
function Search:blame(step)
  local ground = self.ground
  for _, side in ipairs(tables.without(ground.parents(step.commit), { step.parent })) do
    local fork = ground.fork_point(step.parent, side)
    local branch = fork and ground.line(fork, side)
    if not branch then
      return left_at(step, "merge")
    end
    local brought = branch[2] and self:enter(branch, step)
    if brought then
      return brought
    end
  end
  return { step }
end

---@param gap string[] A commit and the next one that can be compared.
---@param expected Change
---@return Change[] changes
---@return Change measured
function Search:confirm(gap, expected)
  local is_rise, parent, commit = expected.size > 0, gap[1], gap[#gap]
  local trial = self.ground.try(parent, commit, {
    purpose = "confirm",
    limit = is_rise and math.exp(self.least / 2) - 1 or nil,
    precision = precision_for(math.min(math.abs(expected.size), self.whole)),
  })
  local own = change_of(trial.comparison)
  local is_step = is_rise and trial.gate == "fail" or not is_rise and own.size + own.reach < 0
  self.misses = is_step and 0 or self.misses + 1
  if not is_step then
    local is_small = trial.gate == "pass" or math.abs(own.size) + own.reach < math.abs(expected.size) / 2
    return is_small and {} or left(gap, own, "unconfirmed"), own
  elseif gap[3] then
    return left(gap, own, "passed_over"), own
  end
  local step = tables.merge(own, { commit = commit, parent = parent, trial = trial })
  return is_rise and self:blame(step) or { step }, own
end

---@param line string[] Before a step or after it.
---@return Change[]
function Search:clear(line)
  if not line[2] then
    return {}
  end
  local change =
    change_of(self.ground.try(line[1], line[#line], { purpose = "rest", precision = self.least }).comparison)
  if math.abs(change.size) > math.max(change.reach, self.least) then
    return self:explore(line, change)
  end
  local may_hide_much = change.reach > math.max(2 * self.least, self.whole / 3)
  return may_hide_much and left(line, { size = 0, reach = 0 }, "noisy") or {}
end

---@param line string[]
---@param change Change From its first commit to its last.
---@return Change[] changes The oldest first.
function Search:explore(line, change)
  if self.halvings >= MOST_HALVINGS or self.misses >= MOST_MISSES then
    return left(line, change, "spread")
  end
  self.halvings = self.halvings + 1
  local low, high, is_stuck = halving.narrow(self.ground, line, math.exp(change.size), math.exp(self.least))
  if is_stuck then
    return left(slice(line, low, high), change, "noisy")
  end
  local found, own = self:confirm(slice(line, low, high), change)
  -- A revert and a later step of its size cancel, so only its message gives it away.
  local reverts = tables.flatten(tables.map(tables.pluck(found, "commit"), function(commit)
    return self.ground.reverts(commit, line[#line])
  end))
  local cut = tables.index_of(line, reverts[1])
  cut = cut and cut > high and cut or nil
  local rest, reach = math.abs(change.size - own.size), math.sqrt(change.reach ^ 2 + own.reach ^ 2)
  if rest < self.least / 2 and rest + reach < 1.5 * self.least and not cut then
    return found
  end
  local changes = tables.concat(self:clear(slice(line, 1, low)), found)
  if cut then
    -- The revert is judged alone, or its fall would blur a step that came before it.
    tables.extend(changes, self:clear(slice(line, high, cut - 1)))
    tables.extend(changes, self:clear(slice(line, cut - 1, cut)))
  end
  return tables.extend(changes, self:clear(slice(line, cut or high, #line)))
end

---@param ground Ground
---@param line string[]
---@return Comparison? slowdown
---@return Finding? ending Without a slowdown to look for.
local function size_up(ground, line)
  local good, bad = line[1], line[#line]
  local trial = ground.try(good, bad, { purpose = "ends", limit = LEAST_SLOWDOWN })
  local first = trial.comparison
  if not first then
    return nil, { outcome = "unusable", reason = trial.passed_over }
  elseif first.verdict ~= "slower" and (first.high or math.huge) < WIDEST_EQUAL then
    return nil, { outcome = "same", slowdown = first }
  elseif first.verdict == "slower" and first.high - first.low <= 2 * SIZE_PRECISION * (first.ratio - 1) then
    return first
  end
  -- A test that stops as soon as it can overstates the size, so that is measured afresh.
  local aim = first.verdict == "slower"
    and { purpose = "size", precision = precision_for(math.log(first.ratio)) }
  local second = aim and ground.try(good, bad, aim).comparison
  if second and second.verdict == "slower" then
    return second
  end
  local reason = "the machine is too noisy to tell the ends apart; raise --budget"
  return nil, { outcome = "undecided", reason = reason, range = line, slowdown = second or first }
end

---@param ground Ground
---@param line string[] From the good commit to the bad one.
---@return Finding
function search.run(ground, line)
  local slowdown, ending = size_up(ground, line)
  if not slowdown then
    return assert(ending)
  end
  local changes = changes_in(ground, line, slowdown)
  for _, change in ipairs(tables.having(changes, "commit")) do
    change.revert = ground.reverts(change.commit, line[#line])[1]
  end
  local culprits = lasting(changes, math.log(slowdown.high))
  -- A step of its size before the revert would hide the fall, and be the real culprit.
  for _, step in ipairs(tables.having(culprits, "revert")) do
    if not tables.find_by(changes, "commit", step.revert) then
      changes[tables.index_of(changes, step)] = left_at(step, "reverted")[1]
      culprits = tables.without(culprits, { step })
    end
  end
  local found = {
    outcome = "culprit",
    slowdown = slowdown,
    culprits = culprits,
    left = tables.having(changes, "range"),
    undone = tables.filter(tables.without(changes, culprits), function(change)
      return change.commit and change.size > 0
    end),
  }
  if culprits[1] then
    return found
  end
  local largest = table.remove(tables.sorted_by(found.left, "size")) or left(line, {}, "spread")[1]
  local outcome = largest.kind == "spread" and "spread" or "undecided"
  return tables.merge(found, { outcome = outcome, reason = largest.reason, range = largest.range })
end

return search
