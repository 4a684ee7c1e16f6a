---When a growing sample may be judged, and how strictly, so that all the looks together are wrong no more
---often than one look at 95% would be.
---By n pairs, n² / (n² + 130²) of the error is used, with 30 for 130 under a finer schedule, so the early
---looks decide only what is plain.
local paired = require "linebench.engine.paired"

local looks = {}

local ERROR = 1 - paired.CONFIDENCE
-- Beyond this share the error is spent so many times more slowly, which leaves a quarter of it.
local THRIFTY_FROM, THRIFT = 0.71, 8

---@class Ladder The looks after the first.
---@field start integer In pairs.
---@field growth number
---@field halfway integer Half of the error is spent by then. Early looks decide only what is plain.

---@type Ladder
local USUAL = { start = 25, growth = 2, halfway = 130 }

local function spent_by(pairs, ladder)
  return pairs ^ 2 / (pairs ^ 2 + ladder.halfway ^ 2)
end

---@param first integer
---@param pairs integer
---@return integer previous The last planned look before that many pairs, or 0.
---@return integer following The first at or after it.
local function neighbours(first, pairs, ladder)
  local previous, following, rung = 0, first, ladder.start
  while following < pairs do
    if rung > following then
      previous, following = following, rung
    end
    rung = math.floor(rung * ladder.growth)
  end
  return previous, following
end

---Looks are planned at `first` pairs, then by default at 25, 50, 100 and so on.
---@param first integer
---@param pairs integer
---@param ladder? Ladder
---@return boolean
function looks.is_due(first, pairs, ladder)
  return select(2, neighbours(first, pairs, ladder or USUAL)) == pairs
end

---Each look gets a share of the error, and the last whatever is left. The shares add up to at most the
---whole, so every interval holds at once, wherever the sampling stopped.
---@param first integer
---@param pairs integer
---@param is_last boolean No look can follow.
---@param ladder? Ladder
---@param keeps_some? boolean A quarter is kept for the last look, however many came before it.
---@return number error The chance that this look's interval misses.
function looks.error_at(first, pairs, is_last, ladder, keeps_some)
  ladder = ladder or USUAL
  local function share_by(count)
    local share = spent_by(count, ladder)
    return keeps_some and math.min(share, THRIFTY_FROM + (share - THRIFTY_FROM) / THRIFT) or share
  end
  return ERROR * ((is_last and 1 or share_by(pairs)) - share_by((neighbours(first, pairs, ladder))))
end

return looks
