---The answer that a results folder gives, for the page's opening and as files of its own.
local chart = require "linebench.counters.run.answer.chart"
local markdown = require "linebench.render.markdown"
local report = require "linebench.counters.run.answer.report"
local shown = require "linebench.counters.run.answer.shown"

local summary = {}

---@param arranged Results
---@return Block[] blocks None without a run.
function summary.blocks(arranged)
  local found = shown.newest(arranged)
  return found and report.blocks(found, arranged.scores, { chart = true }) or {}
end

---@param arranged Results
---@param signature string Marks a file as ours.
---@return File[] files None without a run.
function summary.files(arranged, signature)
  local found = shown.newest(arranged)
  if not found then
    return {}
  end
  local drawn = markdown.render(report.blocks(found, arranged.scores, { chart = true }))
  return {
    { name = "summary.md", bytes = ("%s\n<!-- %s its records. -->\n"):format(drawn, signature) },
    { name = report.CHART_FILE, bytes = chart(found) },
  }
end

return summary
