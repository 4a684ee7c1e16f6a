---How `run` and `demo` end: with the answer, and what `--json` prints.
local answer = require "linebench.counters.run.answer"
local answer_report = require "linebench.counters.run.answer.report"
local history = require "linebench.counters.run.history"
local layout = require "linebench.counters.run.layout"
local paths = require "linebench.base.paths"
local schema = require "linebench.base.schema"
local shown = require "linebench.counters.run.answer.shown"
local since = require "linebench.counters.run.history.since"
local since_json = require "linebench.counters.run.history.json"
local tables = require "linebench.base.tables"
local terminal = require "linebench.render.terminal"
local text = require "linebench.base.text"

local SHAPE = schema.table {
  { "status", schema.integer },
  {
    "runs",
    schema.list(schema.table {
      { "status", schema.integer },
      { "directory", schema.string, nullable = true },
      { "since", since_json.SHAPE },
      { "against", since_json.SHAPE, nullable = true },
      { "record", layout.RUN },
    }),
  },
  { "failures", schema.map(schema.string) },
}

---@param context Context
---@param results SessionResult[] At least one.
local function print_answer(context, results)
  local console, page = context.console, results[#results].page
  local found = answer.of(tables.pluck(results, "record"))
  console:heading("Summary")
  terminal.print(console, answer_report.blocks(found, page and page.scores or {}))
  if page and not context.settings.dry_run then
    local folder = paths.for_display(context.settings.results_directory)
    console:line()
    console:line(
      ("To paste: %s, with summary.svg. The whole page: %s"):format(
        paths.join(folder, "summary.md"),
        paths.join(folder, "index.html")
      )
    )
    local written = shown.newest(page) or found
    local earlier = tables.without(answer.tree_names(written), answer.tree_names(found))
    if earlier[1] then
      console:line(("That summary also takes in earlier runs, over %s."):format(text.enumerate(earlier)))
    end
    if written.left_out[1] then
      local words = "It leaves out what was measured with other counters or builds: %s."
      console:line(words:format(text.enumerate(written.left_out)))
    end
  end
end

---@param context Context
---@param results SessionResult[]
---@param status integer
---@param failures? table<string, string>
---@return Outcome
return function(context, results, status, failures)
  if results[1] then
    print_answer(context, results)
  end
  local runs = tables.map(results, function(result)
    local now, view = history.summarise(result.record), result.view
    return {
      status = result.status,
      directory = not context.settings.dry_run and result.directory or nil,
      since = since_json.of(now, since.last_run(now, view.history)),
      against = view.against and since_json.of(now, since.against(now, view.against)),
      record = result.record,
    }
  end)
  return {
    status = status,
    json = { status = status, runs = runs, failures = failures or {} },
    shape = SHAPE,
  }
end
