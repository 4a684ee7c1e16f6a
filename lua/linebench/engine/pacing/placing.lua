---Decides before each pair whether the subjects' files are made anew: linked in another layout, or copied.
local runtime = require "host.runtime"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"

local placing = {}

-- Making them anew takes at most a third of the time, unless that would leave too few.
local TIMED_PER_MAKING = 2
local SLOW_ROUND_S, TIMED_PER_ROUND = 0.3, 10
-- No set of files gets more than this share of a schedule's pairs, or the interval would rest on a few.
local LARGEST_SHARE = 1 / 8
-- A difference of this size is no layout's doing, and waits no longer than this for more of them.
local LARGE_RATIO, PATIENCE_S = 1.6, 2

---@alias Marks {layout: integer?, copy: integer?} What a sample says of the files that it timed.

---@class Placer
---@field count integer Of the sets of files that were timed.
---@field making_s number What the last one took to make.
---@field package field "layout"|"copy"
---@field package make fun()
---@field package is_eager? boolean
---@field package spent_s number
---@field package made_s number When.
---@field package pairs table<Taken, integer> Taken with the present files.
local Placer = {}
Placer.__index = Placer

---@param field "layout"|"copy"
---@param make fun()
---@param is_eager? boolean The first look comes after few pairs.
---@return Placer placer With the first set in place.
function placing.start(field, make, is_eager)
  local placer =
    setmetatable({ field = field, make = make, is_eager = is_eager, count = 0, spent_s = 0 }, Placer)
  placer:renew()
  return placer
end

function Placer:renew()
  local started_s = runtime.clock()
  self.make()
  self.made_s, self.count, self.pairs = runtime.clock(), self.count + 1, {}
  self.making_s = self.made_s - started_s
  self.spent_s = self.spent_s + self.making_s
end

---@param sampling Sampling
---@return boolean is_large Every candidate is far from the base, in wall time and in CPU time.
local function is_large(sampling, names)
  for _, field in ipairs { "wall_s", "user_s" } do
    local means = tables.map(names, function(name)
      return sampling.by_name[name][1] and stats.mean(tables.pluck(sampling.by_name[name], field)) or 0
    end)
    for index = 2, #means do
      if math.max(means[index], means[1]) <= LARGE_RATIO * math.min(means[index], means[1]) then
        return false
      end
    end
  end
  return true
end

---@param sampling Sampling
---@param taken Taken The schedule of the pair that follows.
---@param names string[] The base first.
---@return Marks
function Placer:before_pair(sampling, taken, names)
  local is_cheap = runtime.clock() - self.made_s >= TIMED_PER_MAKING * self.making_s
  local is_used_up = (self.pairs[taken] or 0) + 1 > math.max(1, LARGEST_SHARE * taken.runs)
  if
    next(self.pairs)
    and (is_cheap or is_used_up and not (self.spent_s > PATIENCE_S and is_large(sampling, names)))
  then
    self:renew()
  end
  self.pairs[taken] = (self.pairs[taken] or 0) + 1
  return { [self.field] = self.count }
end

---A slow command has few pairs, and an interval over a few sets of files is wide. So each of its finer rounds
---gets a set of its own, if that costs little. So does each round of an eager comparison.
---@param taken Taken
---@return Marks
function Placer:before_second_round(taken)
  local least_s = self.is_eager and TIMED_PER_MAKING * self.making_s
    or math.max(SLOW_ROUND_S, TIMED_PER_ROUND * self.making_s)
  if runtime.clock() - self.made_s >= least_s then
    self:renew()
    self.pairs[taken] = 1
  end
  return { [self.field] = self.count }
end

return placing
