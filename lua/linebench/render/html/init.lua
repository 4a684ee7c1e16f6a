---Draws blocks as one self-contained page: no script, and nothing to fetch.
local blocks = require "linebench.render.blocks"
local markup = require "linebench.render.html.markup"
local plain = require "linebench.render.plain"
local rows = require "linebench.render.html.rows"
local secrets = require "linebench.base.secrets"
local svg = require "linebench.render.html.svg"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local html = {}

local escape, inline, each = markup.escape, markup.inline, markup.each

local MOST_NAVIGATED = 24
-- A cell with more characters than this wraps.
local PROSE_WIDTH = 40
local SIGNS = { ok = "✓", unsteady = "~", doubt = "!", bad = "✕", unknown = "?" }

local TABLE = '<div class="scroll" tabindex="0"><table><thead><tr>%s</tr></thead>\n%s</table></div>'
local PAGE = [[
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>%s</title>
<style>
%s</style>
</head>
<body>
%s
<header><div><h1>%s</h1>%s</div></header>
<main>
%s
</main>
</body>
</html>
]]

---@class Drawing What one page's blocks share.
---@field palette Palette
---@field anchors table<string, integer> How often each has been used.
---@field contents string[] A link to each top heading.

local function text_of(span)
  return span.text
end

local function words_of(content)
  return type(content) == "string" and content or blocks.draw(content, text_of)
end

---@type table<string, fun(block: any, drawing: Drawing): string>
local DRAW = {}

---@type table<string, fun(block: any, palette: Palette): string>
local FIGURES = {
  plot = require("linebench.render.html.plot").html,
  dots = rows.html,
  boxes = rows.html,
  bars = rows.html,
  picture = require("linebench.render.html.picture").html,
}

-- It needs the whole width, so it shares no grid.
DRAW.flame = require("linebench.render.html.flame").html

---Figures that follow each other share a grid, side by side where there is room.
---@param list Block[]
---@param drawing Drawing
local function draw_all(list, drawing)
  local shown = blocks.shown_in(list, "html")
  local function is_figure(index)
    return shown[index] and FIGURES[shown[index].kind]
  end
  local drawn = tables.map(shown, function(block, index)
    if not is_figure(index) then
      return DRAW[block.kind](block, drawing)
    end
    return (is_figure(index - 1) and "" or '<div class="figures">')
      .. FIGURES[block.kind](block, drawing.palette)
      .. (is_figure(index + 1) and "" or "</div>")
  end)
  return table.concat(drawn, "\n")
end

function DRAW.heading(block, drawing)
  local words = words_of(block.text)
  local anchor = table.concat(text.matches(words:lower(), "%w+"), "-"):gsub("^$", "part")
  local uses = (drawing.anchors[anchor] or 0) + 1
  drawing.anchors[anchor] = uses
  anchor = uses > 1 and ("%s_%d"):format(anchor, uses) or anchor
  if block.level == 1 or block.is_navigated then
    table.insert(drawing.contents, ('<a href="#%s">%s</a>'):format(anchor, escape(words)))
  end
  local rank = math.min(block.level + 1, 6)
  return ('<h%d id="%s">%s</h%d>'):format(rank, anchor, inline(block.text), rank)
end

function DRAW.paragraph(block)
  return ("<p>%s</p>"):format(inline(block.text))
end

function DRAW.list(block)
  return ("<ul>%s</ul>"):format(each(block.items, function(item)
    return ("<li>%s</li>"):format(inline(item))
  end))
end

function DRAW.facts(block)
  return ("<dl>%s</dl>"):format(each(block.items, function(fact)
    return ("<dt>%s</dt><dd>%s</dd>"):format(escape(fact.label), inline(fact.value))
  end))
end

function DRAW.code(block)
  return ('<pre tabindex="0">\n%s</pre>'):format(markup.escape_lines(block.text))
end

---@param column Column
local function cell(tag, column, content)
  local class = column.align == "right" and ' class="right"'
    or text.length(words_of(content)) > PROSE_WIDTH and ' class="prose"'
    or ""
  return "<" .. tag .. class .. ">" .. inline(content) .. "</" .. tag .. ">"
end

function DRAW.table(block)
  local header = each(block.columns, function(column)
    return cell("th", column, column.title)
  end)
  local body = each(block.rows, function(row)
    return ("<tr>%s</tr>\n"):format(each(block.columns, function(column, index)
      return cell("td", column, row[index])
    end))
  end)
  return TABLE:format(header, body)
end

function DRAW.checks(block)
  return ('<ul class="checks">%s</ul>'):format(each(block.items, function(check)
    local mark = plain.MARKS[check.state]
    return ('<li class="is-%s"><div><b>%s</b> %s</div>%s</li>'):format(
      check.state,
      escape(check.label),
      inline { text = SIGNS[check.state] .. " " .. mark.text, tone = mark.tone },
      escape(check.text)
    )
  end))
end

function DRAW.details(block, drawing)
  return ("<details><summary>%s</summary>\n%s\n</details>"):format(
    escape(block.title),
    draw_all(block.blocks, drawing)
  )
end

---@class PageOptions
---@field title string
---@field summary? Inline Goes under the title.

---@param list Block[] Headings of level 1 make the page's contents.
---@param options PageOptions
---@return string page
function html.render(list, options)
  local drawing = { palette = svg.palette(), anchors = {}, contents = {} }
  -- Masked first, since drawing would escape or split a secret.
  local body = draw_all(secrets.mask(list), drawing)
  local summary = options.summary and ('<p class="dim">%s</p>'):format(inline(options.summary)) or ""
  local contents = drawing.contents[3]
      and ("<nav>%s</nav>"):format(
        table.concat(drawing.contents, "", 1, math.min(#drawing.contents, MOST_NAVIGATED))
      )
    or ""
  local title, style = escape(options.title), require "linebench.render.html.style"
  return PAGE:format(title, style, svg.DEFINITIONS, title, summary .. contents, body)
end

return html
