---Tells the steps that last from those that a later commit undid.
local tables = require "linebench.base.tables"

-- A step is undone when no more than this share of it is left.
local LEFT_SHARE = 1 / 4

---@param changes Change[] The oldest first.
---@return Change[] remaining Without the steps that cancel, in pairs, by their sizes.
local function without_pairs(changes)
  local remaining = {}
  for _, change in ipairs(changes) do
    -- Of several steps of one size, the one that a commit says it reverts goes first, and then the newest.
    local earlier = tables.reversed(remaining)
    local undone = change.size < 0
      and tables.find(tables.concat(tables.having(earlier, "revert"), earlier), function(rise)
        local tolerance = math.min(rise.size / 2, math.max(rise.size * LEFT_SHARE, rise.reach + change.reach))
        return math.abs(rise.size + change.size) <= tolerance
      end)
    remaining = undone and tables.without(remaining, { undone }) or tables.concat(remaining, { change })
  end
  return remaining
end

---@param changes Change[] The oldest first.
---@param most number The largest that the whole slowdown can be.
---@return Change[] lasting The largest first.
return function(changes, most)
  local remaining, lasting = without_pairs(changes), {}
  for index, rise in ipairs(remaining) do
    local level, lasts = rise.size, rise.commit ~= nil and rise.size > 0
    for later = index + 1, #remaining do
      level = level + remaining[later].size
      -- Something took back a part of a step that exceeds the whole, and may have taken all of it.
      local is_in_doubt = remaining[later].range and rise.size - rise.reach > most
      lasts = lasts and level > rise.size * LEFT_SHARE and not is_in_doubt
    end
    lasting[#lasting + 1] = lasts and rise or nil
  end
  return tables.reversed(tables.sorted_by(lasting, "size"))
end
