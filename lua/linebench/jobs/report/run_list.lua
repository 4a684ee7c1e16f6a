---The list of every run, a line each.
local blocks = require "linebench.render.blocks"
local format = require "linebench.render.format"
local plain = require "linebench.render.plain"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local trust = require "linebench.counters.run.report.trust"

local run_list = {}

local MOST_UNFOLDED = 20
local COLUMNS = { "run", "corpus", "same work, fastest first", blocks.right("drift"), "equal work" }

-- The Markdown page and the HTML one show the same lines.
---@type table<RunSummary, Inline[]>
local made = setmetatable({}, { __mode = "k" })

---@param row SummaryRow
local function spell_row(row)
  if row.is_yardstick then
    return nil
  end
  local figure = row.unranked and "no rank"
    or row.is_fastest and format.seconds(row.mean_s)
    or format.ratio(row.ratio)
  return row.instance .. " " .. figure
end

---@param run RunSummary
local function line_of(run)
  made[run] = made[run]
    or {
      { text = run.stamp, link = run.stored.relative },
      run.corpus.name,
      table.concat(tables.map(run.rows, spell_row), ", "),
      format.percent(run.drift and run.drift - 1),
      plain.MARKS[trust.equal_work(run.parity).state],
    }
  return made[run]
end

---@param runs RunSummary[] The newest first.
---@param view View
---@return Block[]
local function lines_of(runs, view)
  local lines = tables.map(runs, line_of)
  if view.medium ~= "html" or #lines <= MOST_UNFOLDED then
    return { blocks.table(COLUMNS, lines) }
  end
  local earlier = table.move(lines, MOST_UNFOLDED + 1, #lines, 1, {})
  return {
    blocks.table(COLUMNS, tables.take(lines, MOST_UNFOLDED)),
    blocks.details(text.count(#earlier, "earlier run"), { blocks.table(COLUMNS, earlier) }),
  }
end

---@param title string
---@param machines ShownMachine[]
---@param view View
---@return Block[]? blocks Nil for a single run, which the page shows in full.
function run_list.blocks(title, machines, view)
  local list, count = { blocks.heading(title) }, 0
  for _, shown in ipairs(machines) do
    count = count + #shown.runs
    if shown.runs[1] then
      list[#list + 1] = machines[2] and blocks.heading(shown.title, 2) or nil
      tables.extend(list, lines_of(shown.runs, view))
    end
  end
  return count > 1 and list or nil
end

return run_list
