---Restates what only HTML can draw as the paragraphs and tables that the terminal and Markdown have.
local axis = require "linebench.render.axis"
local blocks = require "linebench.render.blocks"
local figures = require "linebench.render.figures"
local flame = require "linebench.render.flame"
local numbers = require "linebench.base.numbers"
local secrets = require "linebench.base.secrets"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local plain = {}

local BAR_COLUMNS = 24
local SPARK_COLUMNS = 24
local SPARKS = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
-- A plot with more positions than this is summarised instead of listed.
local MOST_LISTED = 24
local MOST_FUNCTIONS = 10

---A check's state as a word, so that colour is never the only signal.
---@type table<string, Styled>
plain.MARKS = {
  ok = { text = "ok", tone = "good" },
  unsteady = { text = "unsteady", tone = "dim" },
  doubt = { text = "doubt", tone = "warn" },
  bad = { text = "FAILED", tone = "bad" },
  unknown = { text = "unknown", tone = "dim" },
}

local function titled(block, body)
  local title = blocks.paragraph { text = block.title, tone = "strong" }
  return tables.concat({ title }, body, block.note and { blocks.paragraph(block.note) })
end

---@param plot Plot
---@param all Series[]
---@return Block? table Nil unless each series has at most one value at each of a few positions.
local function listed(plot, all)
  local rows, row_at = {}, {}
  for column, series in ipairs(all) do
    for _, point in ipairs(series.points) do
      local row = row_at[point.x] or { x = point.x, axis.spell(plot.x, point.x) }
      rows[#rows + 1], row_at[point.x] = not row_at[point.x] and row or nil, row
      if row[column + 1] or #rows > MOST_LISTED then
        return nil
      end
      row[column + 1] = axis.spell(plot.y, point.y)
    end
  end
  local titles = tables.concat({ plot.x and plot.x.label or "x" }, tables.pluck(all, "name"))
  return blocks.table(tables.map(titles, blocks.right), tables.sorted_by(rows, "x"))
end

---@param plot Plot
---@param all Series[]
local function summarised(plot, all)
  local rows = tables.map(all, function(series)
    local values = tables.pluck(series.points, "y")
    local scale, summary = axis.scale(plot.y, values), stats.summarise(values)
    local shape = tables.map(figures.thinned(series.points, SPARK_COLUMNS), function(point)
      return SPARKS[numbers.round(scale.place(point.y) * (#SPARKS - 1)) + 1]
    end)
    local spelled = tables.map({ summary.min, summary.median, summary.max }, function(value)
      return axis.spell(plot.y, value)
    end)
    return tables.concat({ series.name }, spelled, { table.concat(shape) })
  end)
  local columns = blocks.columns("series", { "lowest", "median", "highest" })
  return blocks.table(tables.extend(columns, { "shape" }), rows)
end

---@type table<string, fun(block: any, medium: Medium): Block[]>
local RESTATE = {}

function RESTATE.checks(block)
  local rows = tables.map(block.items, function(check)
    return { check.label, plain.MARKS[check.state], check.text }
  end)
  return { blocks.table({ "check", "verdict", "finding" }, rows) }
end

function RESTATE.details(block, medium)
  return medium == "markdown" and { block } or titled(block, plain.blocks(block.blocks, medium))
end

function RESTATE.plot(block)
  local all = figures.series(block)
  local marks = tables.map(block.marks or {}, function(mark)
    return ("at %s: %s"):format(axis.spell(block.x, mark.x), mark.label)
  end)
  return titled(block, { listed(block, all) or summarised(block, all), blocks.list(marks) })
end

function RESTATE.dots(block)
  local rows = tables.map(figures.dots_rows(block), function(row)
    local interval = row.low
      and ("%s to %s"):format(axis.spell(block.x, row.low), axis.spell(block.x, row.high))
    return { row.name, text.grouped(#row.values), axis.spell(block.x, row.median), interval or "" }
  end)
  return titled(block, { blocks.table(blocks.columns("", { "values", "median", "interval" }), rows) })
end

function RESTATE.boxes(block)
  local rows = tables.map(figures.box_rows(block), function(row)
    local spelled = tables.map(row.quartiles, function(value)
      return axis.spell(block.x, value)
    end)
    return tables.concat({ row.name }, spelled)
  end)
  local columns = blocks.columns("", { "lowest", "25%", "median", "75%", "highest" })
  return titled(block, { blocks.table(columns, rows) })
end

function RESTATE.bars(block)
  local scale, origin = figures.bars_scale(block)
  local rows = tables.map(block.rows, function(row)
    local length = axis.holds(block.x, row.value) and math.abs(scale.place(row.value) - origin) or 0
    local bar = (row.value < 0 and "░" or "█"):rep(math.ceil(length * BAR_COLUMNS - 1e-9))
    return { row.name, row.text or axis.spell(block.x, row.value), bar }
  end)
  return titled(block, { blocks.table({ "", blocks.right(block.x and block.x.label or "value"), "" }, rows) })
end

function RESTATE.flame(block)
  local heaviest = tables.sorted_by(flame.functions(block.stacks), function(sums)
    return -math.abs(sums.self - sums.self_before)
  end)
  local is_differential = flame.is_differential(block)
  local rows = tables.map(tables.take(heaviest, MOST_FUNCTIONS), function(sums)
    return {
      { text = sums.name, code = true },
      axis.spell(block.x, sums.self),
      axis.spell(block.x, sums.total),
      is_differential and flame.spell_change(block, sums.self - sums.self_before) or nil,
    }
  end)
  local titles = { "self", "total", is_differential and "change in self" or nil }
  return titled(block, { blocks.table(blocks.columns("function", titles), rows) })
end

function RESTATE.picture(block, medium)
  return medium == "markdown" and block.file and { block }
    or titled(block, { blocks.paragraph(block.description) })
end

---@param list Block[]
---@param medium Medium
---@return Block[] restated Headings, paragraphs, lists, facts, tables and code, and what Markdown can keep.
function plain.blocks(list, medium)
  local restated = {}
  -- Masked first, since drawing would escape or split a secret.
  for _, block in ipairs(blocks.shown_in(secrets.mask(list), medium)) do
    tables.extend(restated, RESTATE[block.kind] and RESTATE[block.kind](block, medium) or { block })
  end
  return restated
end

return plain
