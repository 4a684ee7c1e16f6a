---Draws blocks as Markdown. Whatever a name holds, it stays text and stays in its cell.
local blocks = require "linebench.render.blocks"
local markup = require "linebench.render.html.markup"
local plain = require "linebench.render.plain"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local markdown = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ["|"] = "&#124;" }

local function escape(value)
  if value:find("^[%w ,.%%()+-]*$") and not value:find("www.", 1, true) then
    return value
  end
  local escaped = text.one_line(value):gsub("[\\`*_%[%]~$]", "\\%0"):gsub("[&<>|]", ENTITIES)
  -- An arrow, and an underscore inside a word, mean nothing to Markdown and are left readable.
  escaped = escaped:gsub(" %-&gt; ", " -> "):gsub("(%w)\\_%f[%w]", "%1_")
  -- A bare address would become a link, and a final `!` would make a picture of the link after it.
  return (escaped:gsub("://", "\\://"):gsub("www%.", "www\\."):gsub("!$", "\\!"))
end

local function longest_backticks(value)
  local longest = 0
  for run in value:gmatch("`+") do
    longest = math.max(longest, #run)
  end
  return longest
end

---@param span Styled
local function draw_span(span)
  -- A code span cannot hold a pipe inside a table, nor keep spaces at its ends.
  local as_code = span.code and span.text:find("^[^%s|`][^|`]*$") and not span.text:find("%s$")
  local drawn = as_code and "`" .. text.one_line(span.text) .. "`" or escape(span.text)
  if (span.tone == "strong" or span.tone == "bad") and span.text:find("^%S") and span.text:find("%S$") then
    drawn = "**" .. drawn .. "**"
  end
  return span.link and ("[%s](%s)"):format(drawn, blocks.address(span.link)) or drawn
end

---@param inline Inline?
local function draw_inline(inline)
  return type(inline) == "string" and escape(inline) or blocks.draw(inline, draw_span)
end

---Keeps text at the start of a line from becoming a heading, a list or a code block.
local function draw_line(inline)
  return (draw_inline(inline):gsub("^ +", ""):gsub("^[#+=-]", "\\%0"):gsub("^(%d+)([.)]%f[ \0])", "%1\\%2"))
end

local function table_row(cells)
  return "| " .. table.concat(cells, " | ") .. " |"
end

---@type table<string, fun(block: any, depth: integer): string>
local DRAW = {}

function DRAW.heading(block, depth)
  -- Marks at the end of a heading would be dropped as its closing ones.
  return ("#"):rep(math.min(block.level + depth, 6)) .. " " .. draw_inline(block.text):gsub("#( *)$", "\\#%1")
end

function DRAW.paragraph(block)
  return draw_line(block.text)
end

function DRAW.list(block)
  return table.concat(
    tables.map(block.items, function(item)
      return "- " .. draw_line(item)
    end),
    "\n"
  )
end

function DRAW.facts(block)
  return table.concat(
    tables.map(block.items, function(fact)
      return ("- **%s**: %s"):format(escape(fact.label), draw_inline(fact.value))
    end),
    "\n"
  )
end

function DRAW.code(block)
  local body = text.printable(block.text --[[@as string]]):gsub("\n$", "")
  local fence = ("`"):rep(math.max(3, longest_backticks(body) + 1))
  return ("%stext\n%s\n%s"):format(fence, body, fence)
end

function DRAW.table(block)
  local lines = {
    table_row(tables.map(tables.pluck(block.columns, "title"), escape)),
    table_row(tables.map(block.columns, function(column)
      return column.align == "right" and "---:" or "---"
    end)),
  }
  for _, row in ipairs(block.rows) do
    lines[#lines + 1] = table_row(tables.map(block.columns, function(_, index)
      return draw_inline(row[index])
    end))
  end
  return table.concat(lines, "\n")
end

function DRAW.details(block, depth)
  return ("<details><summary>%s</summary>\n\n%s\n</details>"):format(
    markup.escape(block.title),
    markdown.render(block.blocks, depth)
  )
end

---@param picture Picture
function DRAW.picture(picture)
  return ("![%s](%s)"):format(escape(picture.description), blocks.address(picture.file or ""))
end

---@param list Block[]
---@param depth? integer How many levels to push the headings down.
---@return string
function markdown.render(list, depth)
  local drawn = tables.map(plain.blocks(list, "markdown"), function(block)
    local piece = DRAW[block.kind](block, depth or 0)
    return piece ~= "" and piece .. "\n" or nil
  end)
  return table.concat(drawn, "\n")
end

return markdown
