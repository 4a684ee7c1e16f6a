---Draws a flame graph as nested boxes, callers above. The style sheet zooms in on the box that has the focus.
local axis = require "linebench.render.axis"
local flame = require "linebench.render.flame"
local format = require "linebench.render.format"
local markup = require "linebench.render.html.markup"
local svg = require "linebench.render.html.svg"
local tables = require "linebench.base.tables"

local NARROWEST_SHARE = 0.001
-- Browsers stop nesting elements at 512.
local DEEPEST = 200
local WARM_COLOURS, STRENGTHS = 4, 3

local BOX = '<div style="width:%.2f%%"><span class="%s" tabindex="-1" title="%s" data-figures="%s"'
  .. ' data-path="%s">%s</span>%s</div>'

local function legend(entries)
  return ('<ul class="legend">%s</ul>'):format(markup.each(entries, function(entry)
    return ('<li><i class="%s"></i>%s</li>'):format(entry[1], entry[2])
  end))
end

---@param node FlameNode
local function largest_change(node, depth)
  local largest = math.abs(node.own_change)
  for _, child in pairs(depth < DEEPEST and node.children or {}) do
    largest = math.max(largest, largest_change(child, depth + 1))
  end
  return largest
end

---A name keeps its colour in every graph.
local function colour_of_name(name)
  local sum = 0
  for index = 1, math.min(#name, 64) do
    sum = (sum * 31 + name:byte(-index)) % 1009
  end
  return "warm" .. sum % WARM_COLOURS
end

local function colour_of_change(change, largest)
  local strength = largest > 0 and math.floor(math.abs(change) / largest * STRENGTHS + 0.5) or 0
  return strength == 0 and "same" or (change > 0 and "more" or "less") .. strength
end

---@param figure Flame
---@return string
return function(figure)
  local root, is_differential = flame.tree(figure.stacks), flame.is_differential(figure)
  if root.value == 0 then
    return svg.figure(figure, svg.NOTHING)
  end
  local largest, has_kernel = largest_change(root, 0), false

  ---@param node FlameNode
  local function draw(node, parent_value, depth)
    if node.value < root.value * NARROWEST_SHARE or depth > DEEPEST then
      return nil
    end
    local kernel_name = node.name:match("^(.*)_%[k%]$")
    has_kernel = has_kernel or kernel_name ~= nil
    local class = is_differential and colour_of_change(node.own_change, largest)
      or kernel_name and "kernel"
      or depth == 0 and "same"
      or colour_of_name(node.name)
    local figures = ("%s, %s"):format(
      axis.spell(figure.x, node.value),
      format.percent(node.value / root.value)
    )
    if is_differential then
      figures = ("%s, %s"):format(figures, flame.spell_change(figure, node.value - node.before))
    end
    local name = markup.escape(kernel_name and kernel_name .. " (kernel)" or node.name)
    local callees = markup.each(tables.values(node.children), function(child)
      return draw(child, node.value, depth + 1)
    end)
    -- Rounded down, or a full row would wrap.
    local width = math.floor(node.value / parent_value * 1e4) / 100
    figures = markup.escape(figures)
    -- Go's import path would fill every narrow box with the same letters, so it shows only on a zoom.
    local path = name:match("^[%w-]+%.[%w._/-]*/") or ""
    return BOX:format(width, class, name .. ": " .. figures, figures, path, name:sub(#path + 1), callees)
  end

  local boxes = ('<div class="flame">%s</div>'):format(draw(root, root.value, 0))
  local key = is_differential
      and legend { { "more3", "more of its own" }, { "less3", "less" }, { "same", "as before" } }
    or has_kernel and legend { { "warm1", "user space" }, { "kernel", "kernel" } }
    or ""
  return svg.figure(
    figure,
    key .. boxes,
    "Callers are above. Click or tap a box to zoom in, and the top one to zoom out."
  )
end
