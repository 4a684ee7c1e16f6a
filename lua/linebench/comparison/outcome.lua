---What `--json` prints for a comparison.
local gate = require "linebench.engine.gate"
local layout = require "linebench.comparison.layout"
local layouts = require "linebench.comparison.layouts.recorded"
local registry = require "linebench.base.registry"
local schema = require "linebench.base.schema"
local sentences = require "linebench.comparison.sentences"
local tables = require "linebench.base.tables"
local verdict = require "linebench.comparison.verdict"
local why = require "linebench.comparison.why.recorded"

local FIELDS = {
  { "status", schema.integer },
  { "gate", schema.string, nullable = true },
  { "base", schema.string },
  { "metric", schema.string },
  { "schedule", schema.string },
  { "fallback", schema.string, nullable = true },
  { "pairs", schema.integer },
  { "layouts", schema.integer },
  { "no_layouts", schema.string, optional = true },
  { "more_s", schema.number, nullable = true },
  { "candidates", schema.list(layout.CANDIDATE) },
  { "sweep", schema.list(schema.any), optional = true },
  { "causes", schema.list(why.CAUSE), optional = true },
  { "why", schema.list(why.FUNCTION), optional = true },
  { "directory", schema.string, nullable = true },
}

---@param context Context
---@param result SessionResult
---@param kind string Of its record.
---@return Outcome
return function(context, result, kind)
  local record = result.record ---@type ComparisonRecord
  local own, deciding = record.extended, verdict.deciding_phase(record)
  local json = {
    status = result.status,
    gate = own.judgement and own.judgement.gate,
    base = record.settings.instances[1],
    metric = gate.judged(own.goal)[1],
    schedule = deciding.schedule,
    fallback = own.finer and own.finer.fallback and own.finer.fallback.text,
    pairs = deciding.runs,
    layouts = layouts.count(record),
    no_layouts = (layouts.obstacle(record) or {}).text,
    more_s = own.judgement and (sentences.more_s(record)),
    candidates = tables.map(own.judgement and own.judgement.candidates or {}, function(candidate)
      return tables.merge(candidate, {
        sentence = sentences.headline(record, candidate),
        as_built = layouts.as_built(record, candidate.instance),
      })
    end),
    causes = own.why and why.causes(own.why),
    why = own.why and why.functions(own.why),
    directory = context:keeps_results() and result.directory or nil,
    record = record,
  }
  local shape = schema.table(tables.concat(FIELDS, { { "record", registry.get("record", kind).layout } }))
  return { status = result.status, json = json, shape = shape }
end
