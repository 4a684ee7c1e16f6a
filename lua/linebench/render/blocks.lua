---What a report is made of. A section describes blocks once; each renderer draws them its own way.
local block_shapes = require "linebench.render.block_shapes"
local tables = require "linebench.base.tables"

local blocks = {}

---Checks one block, and a list of them, from outside our own code.
blocks.SHAPE, blocks.LIST_SHAPE = block_shapes.BLOCK, block_shapes.LIST

---@alias Medium "terminal"|"markdown"|"html"

---@class Styled
---@field text string
---@field tone? Tone
---@field code? boolean A name, a path or a command.
---@field link? string A relative address, for the pages.

---@alias Inline string|Styled|(string|Styled)[] Always text, never markup.

---@class Column
---@field title string
---@field align? "left"|"right"

---@class Fact
---@field label string
---@field value Inline

---@class Check
---@field label string
---@field state "ok"|"unsteady"|"doubt"|"bad"|"unknown"
---@field text string

---@class Axis
---@field label? string
---@field unit? "number"|"seconds"|"bytes"|"ratio"|"percent" A percent is given as a fraction.
---@field log? boolean Values that are not positive are then left out.
---@field min? number Reach down to here at least.
---@field max? number Reach up to here at least.
---@field ticks? {at: number, label: string}[] In place of round values.

---@class Point
---@field x number
---@field y number
---@field low? number With `high`, an interval around `y`.
---@field high? number

---@class Series
---@field name string Keeps its colour and symbol throughout a page.
---@field points Point[] In the order that a line joins them.
---@field style? "both"|"line"|"points"|"area" `both` by default.

---@class Mark A labelled position on the x axis.
---@field x number
---@field label string

---@class DotsRow
---@field name string
---@field values number[]
---@field median? number That of `values` by default.
---@field low? number With `high`, the interval; by default the median's at 95%.
---@field high? number

---@class Bar
---@field name string
---@field value number
---@field text? string In place of the value as its axis spells it.

---@class Figure
---@field title string
---@field note? Inline Says how to read it.
---@field x? Axis

---@class Plot: Figure
---@field y? Axis
---@field series Series[]
---@field labelled? boolean Each name stands beside its series' last point, in place of a legend.
---@field marks? Mark[]

---@class Dots: Figure
---@field rows DotsRow[]

---@class Boxes: Figure
---@field rows {name: string, values: number[]}[]

---@class Bars: Figure
---@field rows Bar[]

---@class Stack
---@field frames string[] The outermost caller first. A name that ends in `_[k]` is the kernel's.
---@field value number
---@field before? number With it the graph is differential.

---@class Flame: Figure
---@field stacks Stack[]

---@class Picture: Figure
---@field format "svg"|"png"|"jpeg"
---@field bytes string
---@field description string What it shows, for a reader who cannot see it.
---@field file? string Where the same picture lies beside a Markdown page, which then shows it.

---@alias FigureKind "plot"|"dots"|"boxes"|"bars"|"flame"|"picture"
---@alias BlockKind "heading"|"paragraph"|"list"|"facts"|"table"|"code"|"checks"|"details"|FigureKind

---@class Block
---@field kind BlockKind
---@field media? Medium[] Where it shows; everywhere by default.
---@field text? Inline Of a heading or a paragraph; a string for code.
---@field level? integer Of a heading: 1 for a section's own, 2 beneath it.
---@field is_navigated? boolean Of a deeper heading: it is in the page's contents too.
---@field items? Inline[]|Fact[]|Check[]
---@field columns? Column[]
---@field rows? Inline[][]
---@field title? string Of details and figures.
---@field blocks? Block[] Inside details.

---@param text Inline
---@param level? integer
---@return Block
function blocks.heading(text, level)
  return { kind = "heading", text = text, level = level or 1 }
end

---@param text Inline
---@return Block
function blocks.paragraph(text)
  return { kind = "paragraph", text = text }
end

---@param items Inline[]
---@return Block
function blocks.list(items)
  return { kind = "list", items = items }
end

---@param items Fact[]
---@return Block
function blocks.facts(items)
  return { kind = "facts", items = items }
end

---@param columns (string|Column)[] A bare title is aligned left.
---@param rows Inline[][]
---@return Block
function blocks.table(columns, rows)
  local described = tables.map(columns, function(column)
    return type(column) == "string" and { title = column } or column
  end)
  return { kind = "table", columns = described, rows = rows }
end

---@param title string
---@return Column column For numbers.
function blocks.right(title)
  return { title = title, align = "right" }
end

---@param first string
---@param titles string[]
---@return (string|Column)[] columns One of names, then those of numbers.
function blocks.columns(first, titles)
  return tables.concat({ first }, tables.map(titles, blocks.right))
end

---@param columns (string|Column)[]
---@param rows table<string, Inline>[] Each row's cells, by their column's title.
---@return Block table Without the columns for which no row has anything.
function blocks.sparse_table(columns, rows)
  local filled = tables.filter(blocks.table(columns, {}).columns, function(column)
    return tables.having(rows, column.title)[1]
  end)
  local cells = tables.map(rows, function(row)
    return tables.map(filled, function(column)
      return row[column.title] or ""
    end)
  end)
  return blocks.table(filled, cells)
end

---@param text string Shown as it is, line by line.
---@return Block
function blocks.code(text)
  return { kind = "code", text = text }
end

---@param items Check[]
---@return Block block Tiles in HTML, a table elsewhere.
function blocks.checks(items)
  return { kind = "checks", items = items }
end

---@param title string
---@param inside Block[]
---@return Block block Folded away in HTML and Markdown until it is opened.
function blocks.details(title, inside)
  return { kind = "details", title = title, blocks = inside }
end

---@param plot Plot
---@return Block block Lines or points over two numeric axes. Outside HTML, a table.
function blocks.plot(plot)
  return tables.merge(plot, { kind = "plot" })
end

---@param dots Dots
---@return Block block Each row's values as dots, with their median and an interval. Outside HTML, a table.
function blocks.dots(dots)
  return tables.merge(dots, { kind = "dots" })
end

---@param bars Bars
---@return Block block Horizontal bars. Outside HTML, drawn in characters.
function blocks.bars(bars)
  return tables.merge(bars, { kind = "bars" })
end

---@param flame Flame
---@return Block block A flame graph. Outside HTML, a table of the heaviest functions.
function blocks.flame(flame)
  return tables.merge(flame, { kind = "flame" })
end

---@param media Medium[]
---@param block Block
---@return Block limited One that the other media leave out.
function blocks.only(media, block)
  return tables.merge(block, { media = media })
end

---@param list Block[]
---@param medium Medium
---@return Block[] shown
function blocks.shown_in(list, medium)
  return tables.filter(list, function(block)
    return not block.media or tables.index_of(block.media, medium)
  end)
end

---@param list Block[]
---@param levels integer
---@return Block[] nested The same, with the headings that much deeper.
function blocks.demoted(list, levels)
  return tables.map(list, function(block)
    return block.kind == "heading" and tables.merge(block, { level = block.level + levels }) or block
  end)
end

---Escapes a link, so that it cannot name a scheme or another host. A final `#part` is kept.
---@param link string
---@return string address
function blocks.address(link)
  local path, fragment = link:match("^(.*)(#[%w_-]*)$")
  local escaped = (path or link):gsub("^/+", ""):gsub("[^%w/._~-]", function(character)
    return ("%%%02X"):format(character:byte())
  end)
  return escaped .. (fragment or "")
end

---@param inline Inline?
---@return Styled[]
function blocks.spans(inline)
  local parts = (type(inline) == "table" and not inline.text) and inline or { inline }
  local spans = {}
  for index, part in ipairs(parts) do
    spans[index] = type(part) == "table" and part or { text = tostring(part) }
  end
  return spans
end

---@param inline Inline?
---@param draw_span fun(span: Styled): string
---@return string joined
function blocks.draw(inline, draw_span)
  -- Most are a single span.
  if type(inline) == "table" and inline.text then
    return draw_span(inline --[[@as Styled]])
  end
  return table.concat(tables.map(blocks.spans(inline), draw_span))
end

return blocks
