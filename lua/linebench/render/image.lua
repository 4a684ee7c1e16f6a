---Lays one figure out as an SVG file. Its shapes are those of the page; what HTML wraps is placed here.
local blocks = require "linebench.render.blocks"
local flames = require "linebench.render.html.flame"
local format = require "linebench.render.format"
local markup = require "linebench.render.html.markup"
local pictures = require "linebench.render.html.picture"
local plots = require "linebench.render.html.plot"
local rows = require "linebench.render.html.rows"
local svg = require "linebench.render.html.svg"
local svg_file = require "linebench.render.svg_file"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local image = {}

local WIDTH_PX, MARGIN_PX, PICTURE_HEIGHT_PX = 720, 20, 400
local INNER_PX = WIDTH_PX - 2 * MARGIN_PX
-- Room for the labels of the axes, which reach beyond a frame.
local LEVELS_PX, TICKS_PX = 54, 16
local CHARACTER_PX, LINE_PX, GAP_PX = 7, 19, 14
local NOTHING = "Nothing to draw."

local FLAME_RULE = ".%s { fill: var(--%s); stroke: var(--card); }\n"

---@class Sheet Filled from the top.
---@field y_px integer
---@field parts string[]
---@field rules table<string, string> The style that only this figure needs.
local Sheet = {}
Sheet.__index = Sheet

---Percentages in the shapes are of this frame.
function Sheet:frame(class, left_px, width_px, height_px, shapes)
  local frame = '<svg class="%s" x="%d" y="%d" width="%d" height="%d" overflow="visible">%s</svg>'
  table.insert(self.parts, frame:format(class, MARGIN_PX + left_px, self.y_px, width_px, height_px, shapes))
end

function Sheet:band(class, left_px, width_px, height_px, shapes)
  self:frame(class, left_px, width_px, height_px, shapes)
  self.y_px = self.y_px + height_px
end

local function cut(words, room_px)
  return format.shortened(words, math.floor(room_px / CHARACTER_PX))
end

function Sheet:prose(class, words)
  local most, line = INNER_PX // (class == "title" and CHARACTER_PX + 1 or CHARACTER_PX - 1), nil
  local lines = {}
  for word in text.one_line(words or ""):gmatch("%S+") do
    local is_full = not line or text.width(line) + 1 + text.width(word) > most
    line = is_full and text.fit(word, most) or line .. " " .. word
    lines[#lines + (is_full and 1 or 0)] = line
  end
  for _, each in ipairs(lines) do
    self:band("", 0, INNER_PX, LINE_PX, svg.text(class, 0, 14, each))
  end
end

---@param keys Key[]
function Sheet:legend(keys)
  local left_px = 0
  for _, key in ipairs(keys) do
    local name = cut(key.name, INNER_PX - key.width_px - GAP_PX)
    local width_px = key.width_px + 6 + text.width(name) * CHARACTER_PX
    if left_px + width_px > INNER_PX then
      left_px, self.y_px = 0, self.y_px + LINE_PX
    end
    local shapes = ('<g transform="translate(0 4)">%s</g>'):format(key.shapes)
    self:frame(
      key.class,
      left_px,
      width_px,
      LINE_PX,
      shapes .. svg.text("strong", key.width_px + 6, 14, name)
    )
    left_px = left_px + width_px + GAP_PX
  end
  self.y_px = self.y_px + (keys[1] and LINE_PX or 0)
end

---@param scale Scale
---@param described Axis?
function Sheet:x_axis(scale, described, left_px, width_px)
  local ticks = markup.each(scale.ticks, function(tick)
    return svg.text("tick", svg.percent(scale.place(tick.at)), 19, tick.label)
  end)
  self:band("", left_px, width_px, 25, ticks)
  if described and described.label then
    self:band("", left_px, width_px, LINE_PX, svg.text("tick", "50%", 14, cut(described.label, width_px)))
  end
end

---@type table<string, fun(sheet: Sheet, figure: any): string?> Each gives what is to be said below.
local LAY_OUT = {}

function LAY_OUT.plot(sheet, plot)
  local drawn, width_px = plots.draw(plot, svg.palette()), INNER_PX - LEVELS_PX - TICKS_PX
  if not drawn then
    return NOTHING
  end
  sheet:legend(drawn.keys)
  sheet:prose("", plot.y and plot.y.label)
  sheet.y_px = sheet.y_px + LINE_PX
  -- A line is drawn in a frame of its own, which would cut off half of its width at the edge.
  sheet.rules.frames = "svg svg { overflow: visible; }\n"
  sheet:band("", LEVELS_PX, width_px, drawn.height_px, drawn.shapes)
  sheet:x_axis(drawn.scale, plot.x, LEVELS_PX, width_px)
  for number, mark in ipairs(drawn.marks) do
    sheet:prose("", ("%d: %s"):format(number, mark.label))
  end
  return drawn.remark
end

local function lay_out_rows(sheet, figure)
  local drawn, width_px = rows[figure.kind](figure, svg.palette()), INNER_PX - 2 * TICKS_PX
  if not drawn.rows[1] then
    return NOTHING
  end
  for _, row in ipairs(drawn.rows) do
    local reading = cut(row.reading, width_px / 2)
    local name = cut(row.name, width_px - GAP_PX - text.width(reading) * CHARACTER_PX)
    sheet:band(
      "",
      TICKS_PX,
      width_px,
      26,
      svg.text("strong", 0, 20, name) .. svg.text("end", "100%", 20, reading)
    )
    sheet:band(row.class, TICKS_PX, width_px, row.height_px, row.shapes)
  end
  sheet:x_axis(drawn.scale, figure.x, TICKS_PX, width_px)
  return drawn.remark
end

LAY_OUT.dots, LAY_OUT.boxes, LAY_OUT.bars = lay_out_rows, lay_out_rows, lay_out_rows

function LAY_OUT.flame(sheet, figure)
  local root, keys = flames.boxes(figure)
  if not root then
    return NOTHING
  end
  local function patch(class, x_px, y_px, width_px, height_px)
    sheet.rules[class] = FLAME_RULE:format(class, class)
    local rectangle = '<rect class="%s" x="%.1f" y="%d" width="%.1f" height="%d"/>'
    return rectangle:format(class, x_px, y_px, width_px, height_px)
  end
  sheet:legend(tables.map(keys, function(key)
    return { name = key[2], class = "", width_px = 12, shapes = patch(key[1], 0, 0, 12, 12) }
  end))
  local shapes, height_px = {}, 0
  ---@param box FlameBox
  local function draw(box, x_px, y_px, width_px)
    local name = cut(select(2, flames.split_name(box.name)), width_px - 4)
    shapes[#shapes + 1] = ("<g><title>%s</title>%s%s</g>"):format(
      markup.escape(box.name .. ": " .. box.figures),
      patch(box.class, x_px, y_px, width_px, LINE_PX),
      name ~= "" and svg.text("strong", ("%.1f"):format(x_px + 3), y_px + 14, name) or ""
    )
    height_px = math.max(height_px, y_px + LINE_PX)
    for _, callee in ipairs(box.callees) do
      draw(callee, x_px, y_px + LINE_PX, width_px * callee.share)
      x_px = x_px + width_px * callee.share
    end
  end
  draw(root, 0, 6, INNER_PX)
  sheet:band("", 0, INNER_PX, height_px + 4, table.concat(shapes))
  return "Callers are above."
end

function LAY_OUT.picture(sheet, picture)
  local embedded = ('<image href="%s" width="100%%" height="100%%"/>'):format(pictures.address(picture))
  sheet:band("", 0, INNER_PX, PICTURE_HEIGHT_PX, embedded)
end

image.KINDS = tables.keys(LAY_OUT)

---@param figure table A block of one of `image.KINDS`.
---@return string svg
function image.render(figure)
  local sheet = setmetatable({ y_px = GAP_PX, parts = {}, rules = {} }, Sheet)
  sheet:prose("title", figure.title)
  local remark = LAY_OUT[figure.kind](sheet, figure)
  sheet:prose("", table.concat(tables.pluck(blocks.spans(figure.note), "text")))
  sheet:prose("", remark)
  return svg_file {
    title = figure.title,
    width_px = WIDTH_PX,
    height_px = sheet.y_px + GAP_PX,
    rules = require "linebench.render.html.shape_style" .. table.concat(tables.values(sheet.rules)),
    shapes = svg.DEFINITIONS .. table.concat(sheet.parts, "\n"),
  }
end

return image
