local agreement = require "linebench.counters.work.agreement"
local blocks = require "linebench.render.blocks"
local ranking = require "linebench.counters.run.report.ranking"
local tables = require "linebench.base.tables"

local STAGED =
  "Every counter was given the same staged copy, which holds only the files with those extensions."
local UNEQUAL = "The work was not equal, so these times do not say which counter is faster: %s."

---@type Section
return {
  order = 200,
  ---@param record Record
  blocks = function(record, view)
    local extensions = record.corpus.extensions
    local title = #extensions > 0 and ("Same work (%s)"):format(table.concat(extensions, ", ")) or "Same work"
    local absent = tables.map(record.extended and record.extended.unfiltered or {}, function(name)
      return blocks.paragraph(("%s has no language filter, so it runs out of the box only"):format(name))
    end)
    if record.extended and record.extended.agreed then
      tables.extend(absent, agreement.blocks(record.extended.agreed))
    elseif record.extended and record.extended.staged then
      table.insert(absent, blocks.paragraph { text = STAGED, tone = "dim" })
    end
    local problems = record.parity and record.parity.problems or {}
    local unequal = problems[1]
      and blocks.paragraph { text = UNEQUAL:format(table.concat(problems, "; ")), tone = "bad" }
    return tables.concat({ blocks.heading(title), unequal }, ranking.blocks(record, "t1", view), absent)
  end,
}
