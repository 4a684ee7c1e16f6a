---The answer as an SVG file: a bar for each counter on each tree.
local format = require "linebench.render.format"
local svg = require "linebench.render.html.svg"
local svg_file = require "linebench.render.svg_file"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

-- Narrow enough for its text to stay readable when a phone shrinks it.
local WIDTH_PX = 480
local MARGIN_PX = 14
local ROW_PX = 22
local TITLE_PX = 34
local CHARACTER_PX = 8.5
-- The right edges of the ratio and the time, and where the longest bar ends.
local RATIO_PX, TIME_PX, BARS_END_PX = 466, 408, 332
local LONGEST_NAME, LONGEST_TITLE = 20, 44

local TITLE = "Time for the same work; shorter is faster"
local SIGNATURE = "<!-- Written by linebench from its records. -->"
local RULES = [[
text { font-size: 14px; fill: var(--ink); }
.dim { fill: var(--dim); }
.bar { fill: var(--c7); opacity: .55; }
.best { fill: var(--c0); }
]]
local BAR = '<rect class="%s" x="%d" y="%d" width="%.1f" height="14" rx="2" fill="#aab3c0"/>'

---@param found Answer
---@return {title: string, rows: {name: string, ratio: number, mean_s: number?, shown: string?}[]}[]
local function groups_of(found)
  local groups = tables.map(found.ranked, function(tree)
    local rows = tables.map(found.counters, function(counter)
      local cell = tree.cells[counter.name]
      return cell and cell.ratio and { name = counter.name, ratio = cell.ratio, mean_s = cell.mean_s }
    end)
    local mark = (tree.record.extended or {}).agreed and ", agreed files only" or ""
    return { title = format.shortened(tree.record.corpus.name, LONGEST_TITLE - #mark) .. mark, rows = rows }
  end)
  local means = tables.map(found.counters, function(counter)
    return counter.mean and { name = counter.name, ratio = counter.mean.ratio }
  end)
  return tables.extend(groups, groups[2] and { { title = "geometric mean", rows = means } })
end

---@param name string
---@return number pixels No fewer than it takes in a common font.
local function width_of(name)
  local capitals, widest = select(2, name:gsub("%u", "")), select(2, name:gsub("[mwMW@%%]", ""))
  return (text.width(name) + 0.25 * capitals + 0.6 * widest) * CHARACTER_PX
end

---A bar's length is its ratio to the leader, so that one scale serves trees of any size.
---@param found Answer
---@return string svg
return function(found)
  local groups, widest, longest = groups_of(found), 0, 0
  for _, row in ipairs(tables.flatten(tables.pluck(groups, "rows"))) do
    row.shown = format.shortened(row.name, LONGEST_NAME)
    widest, longest = math.max(widest, width_of(row.shown)), math.max(longest, row.ratio)
  end
  local start, y = MARGIN_PX + math.ceil(widest) + 10, 26
  local level = tables.filter_by(tables.pluck(found.counters, "mean"), "verdict", "unclear")
  local winner = #level == 1 and found.counters[1].name
  local caption = groups[1] and TITLE or "Nothing is ranked"
  local drawn = { SIGNATURE, svg.text("dim", MARGIN_PX, y, caption) }
  for _, group in ipairs(groups) do
    y = y + TITLE_PX
    table.insert(drawn, svg.text("title", MARGIN_PX, y, group.title))
    for _, row in ipairs(group.rows) do
      y = y + ROW_PX
      local class = row.name == winner and "best" or "bar"
      tables.extend(drawn, {
        svg.text("name", MARGIN_PX, y, row.shown),
        BAR:format(class, start, y - 12, math.max(row.ratio / longest * (BARS_END_PX - start), 1.5)),
        svg.text("end", RATIO_PX, y, format.factor(row.ratio) .. "x"),
        row.mean_s and svg.text("end dim", TIME_PX, y, format.seconds(row.mean_s)),
      })
    end
  end
  return svg_file {
    title = TITLE,
    width_px = WIDTH_PX,
    height_px = y + MARGIN_PX + 2,
    rules = RULES,
    shapes = table.concat(drawn, "\n"),
  }
end
