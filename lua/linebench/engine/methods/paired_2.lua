---The method of 1.1.0: the ratio of the totals, with the pair or the round as the unit of its interval.
local gate = require "linebench.engine.gate"
local judging = require "linebench.engine.judging"
local totals = require "linebench.engine.judging.totals"

---@type Estimator
local function compare(values, confidence)
  local found = totals.compare(values.base, values.other, confidence, totals.by_schedule(values.is_finer))
  return values.is_finer and totals.discount(found) or found
end

return judging.method {
  version = 2,
  compare = compare,
  estimate = function(values, confidence)
    return totals.discount(compare(values, confidence))
  end,
  word = gate.word,
}
