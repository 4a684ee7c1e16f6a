---Turns text into HTML. Nothing from a record or a plugin reaches a page except through here.
local blocks = require "linebench.render.blocks"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local markup = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---@param value string
---@return string escaped For an element or a quoted attribute, on one line.
function markup.escape(value)
  return value:find("^[%w ,.%%()+-]*$") and value or (text.one_line(value):gsub("[&<>\"']", ENTITIES))
end

---@param value string
---@return string escaped With its line feeds and tabs kept.
function markup.escape_lines(value)
  return (value:gsub("\r\n", "\n"):gsub("[^\n\t]+", markup.escape))
end

---@param span Styled
local function draw_span(span)
  local drawn = markup.escape(span.text)
  drawn = span.code and ("<code>%s</code>"):format(drawn) or drawn
  drawn = span.tone and ('<span class="%s">%s</span>'):format(markup.escape(span.tone), drawn) or drawn
  return span.link and ('<a href="%s">%s</a>'):format(blocks.address(span.link), drawn) or drawn
end

---@param inline Inline?
---@return string
function markup.inline(inline)
  return type(inline) == "string" and markup.escape(inline) or blocks.draw(inline, draw_span)
end

---@generic T
---@param list T[]
---@param draw fun(item: T, index: integer): string?
---@return string joined
function markup.each(list, draw)
  return table.concat(tables.map(list, draw))
end

return markup
