---Wraps shapes as an SVG file. It brings its own background, since a README's theme need not be the system's.
local markup = require "linebench.render.html.markup"

local FILE = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" role="img">'
  .. "<title>%s</title><style>%s</style>"
  .. '<rect class="card" width="100%%" height="100%%" rx="8" fill="#fff"/>\n%s\n</svg>\n'
local OWN_STYLE = [[
text { font-family: system-ui, "Segoe UI", Roboto, Arial, sans-serif; }
text.title { font-size: 14px; font-weight: 600; fill: var(--ink); }
text.end { text-anchor: end; }
.card { fill: var(--card); stroke: var(--rule); }
]]

---Not every viewer knows CSS variables, so the page's colours are spelled out.
---@param rules string
local function light_and_dark(rules)
  local light, dark = {}, {}
  for name, colour in require("linebench.render.html.style"):gmatch("%-%-(%w+): (#%x+)") do
    light[name], dark[name] = light[name] or colour, colour
  end
  local variable = "var%(%-%-(%w+)%)"
  return ("%s@media (prefers-color-scheme: dark) {\n%s}"):format(
    rules:gsub(variable, light),
    (rules:gsub(variable, dark))
  )
end

---@param drawing {title: string, width_px: integer, height_px: integer, rules: string, shapes: string}
---@return string svg With no script and nothing to fetch; light or dark as the system is.
return function(drawing)
  local width_px, height_px = drawing.width_px, drawing.height_px
  local title, style = markup.escape(drawing.title), light_and_dark(drawing.rules .. OWN_STYLE)
  local file = FILE:format(width_px, height_px, width_px, height_px, title, style, drawing.shapes)
  -- XML forbids U+FFFE and U+FFFF, although they are valid UTF-8.
  return (file:gsub("\239\191[\190\191]", "\u{FFFD}"))
end
