---What a comparison's record comes to. Writing it and verifying it both derive it from here.
local errors = require "linebench.base.errors"
local gate = require "linebench.engine.gate"
local methods = require "linebench.engine.methods"
local phase = require "linebench.results.phase"
local tables = require "linebench.base.tables"

local verdict = {}

verdict.STATUSES = { fail = errors.FAILED, undecided = errors.INCONCLUSIVE, pass = errors.DONE }

---@param record ComparisonRecord
---@return Phase? finer The finer schedule's phase, if the verdict rests on it.
function verdict.finer_phase(record)
  local own = record.extended.finer
  return own and not own.fallback and own.phase or nil
end

---@param record ComparisonRecord
---@return Phase phase The one that the verdict rests on.
function verdict.deciding_phase(record)
  return verdict.finer_phase(record) or record.extended.phase
end

---@param own ComparisonExtended
---@return Judgement
local function of_identical(own)
  local gates = {}
  for name in pairs(gate.limits(own.goal)) do
    gates[name] = "pass"
  end
  local word = next(gates) and "pass"
  local candidates = tables.map({ table.unpack(own.phase.instances, 2) }, function(name)
    local candidate = { instance = name, gate = word, gates = word and gates }
    for _, metric in ipairs(tables.concat({ "wall", "cpu", "peak" }, gate.judged(own.goal))) do
      candidate[metric] = { ratio = 1, low = 1, high = 1, verdict = "unclear", pairs = 0 }
    end
    return candidate
  end)
  return { confidence = 1, candidates = candidates, gate = word, precision = 0, answered = true }
end

---@param record ComparisonRecord In which nothing failed.
---@param is_last boolean
---@param pairs? {whole: integer, finer: integer?} Judge only the first so many.
---@return Judgement
function verdict.judge(record, is_last, pairs)
  local own, fine = record.extended, verdict.finer_phase(record)
  if own.identical then
    return of_identical(own)
  end
  return methods.of(record).judge(
    phase.entries(own.phase, pairs and pairs.whole),
    fine and tables.merge(own.goal, { first_look = own.finer.first_look }) or own.goal,
    is_last,
    fine and { schedule = fine.schedule, entries = phase.entries(fine, pairs and pairs.finer) }
  )
end

---@param record ComparisonRecord
---@return integer status
function verdict.status(record)
  local own = record.extended
  return next(own.phase.failures) and errors.FAILED
    or verdict.STATUSES[(own.judgement or {}).gate]
    or errors.DONE
end

return verdict
