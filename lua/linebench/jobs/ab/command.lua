---`ab` on the command line, where it takes more than `lb.ab` does.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local given = require "linebench.counters.instances.given"
local json = require "linebench.base.json"
local measure = require "linebench.jobs.ab.measure"
local outcome_of = require "linebench.comparison.outcome"
local outputs = require "linebench.comparison.outputs"
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"

local TONES = { [errors.FAILED] = "bad", [errors.INCONCLUSIVE] = "warn" }

---@param context Context
---@param outcomes Outcome[]
---@param status integer
---@param failures table<string, string>
---@return Outcome
local function sum_up(context, outcomes, status, failures)
  context.console:heading("Every corpus")
  for _, document in ipairs(tables.pluck(outcomes, "json")) do
    local said = document.candidates[1] and table.concat(tables.pluck(document.candidates, "sentence"), " ")
    context.console:line(
      { text = document.record.corpus.name .. ": ", tone = TONES[document.status] or "strong" },
      said or "No verdict.",
      document.gate and (" Gate: %s."):format(document.gate) or ""
    )
  end
  for _, name in ipairs(tables.keys(failures)) do
    context.console:line({ text = name .. " failed: ", tone = "bad" }, failures[name])
  end
  return {
    status = status,
    json = { status = status, results = tables.pluck(outcomes, "json"), failures = failures },
    shape = schema.table {
      { "status", schema.integer },
      { "results", schema.list(outcomes[1] and outcomes[1].shape or schema.any) },
      { "failures", schema.map(schema.string) },
    },
  }
end

---@param context Context
---@param args AbOptions|{json_file: string?}
---@return Outcome
return function(context, args)
  -- Not in `lb.ab`, where `given` may be a map, whose order would choose the base by accident.
  args.counters = args.counters or #args.given >= 2 and given.names(args) or nil
  local path = outputs.claim(context, args, "json-file")
  if path then
    files.overwrite(path, "") -- No earlier result may pass for this one.
  end
  local describe = args.files and require("linebench.jobs.ab.files.report").outcome or outcome_of
  local results, status, failures = measure(context, args)
  local outcomes = tables.map(results, function(result)
    return describe(context, result, "ab")
  end)
  local outcome = failures and sum_up(context, outcomes, status, failures) or outcomes[1]
  if path then
    files.append(path, json.document(outcome.json, outcome.shape))
  end
  return outcome
end
