---How quantities are spelled in reports. What cannot be computed reads `n/a`, never inf or NaN.
local text = require "linebench.base.text"

local format = {}

format.NOT_AVAILABLE = "n/a"

local function is_finite(value)
  return value ~= nil and value - value == 0
end

local function time_unit(seconds)
  if seconds >= 1 then
    return 1, seconds >= 100 and "%.1f" or "%.3f", "s"
  end
  return 1000, seconds >= 0.01 and "%.1f" or "%.2f", "ms"
end

---@param seconds number?
---@param sigma_s? number
---@return string spelled Such as `10.4 ms ± 0.6`.
function format.seconds(seconds, sigma_s)
  if not is_finite(seconds) then
    return format.NOT_AVAILABLE
  end
  local scale, digits, unit = time_unit(seconds)
  local spread = is_finite(sigma_s) and " ± " .. digits:format(sigma_s * scale) or ""
  return ("%s %s%s"):format(digits:format(seconds * scale), unit, spread)
end

---@param bytes number?
---@return string spelled In powers of 1024.
function format.bytes(bytes)
  if not is_finite(bytes) then
    return format.NOT_AVAILABLE
  end
  for _, unit in ipairs { { 2 ^ 30, "%.1f GB" }, { 2 ^ 20, "%.1f MB" }, { 2 ^ 10, "%.0f KB" } } do
    if bytes >= unit[1] then
      return unit[2]:format(bytes / unit[1])
    end
  end
  return ("%.0f B"):format(bytes)
end

---@param count number?
---@return string spelled Such as `214.9M`.
function format.compact(count)
  if not is_finite(count) then
    return format.NOT_AVAILABLE
  end
  for _, unit in ipairs { { 1e9, "G" }, { 1e6, "M" }, { 1e3, "k" } } do
    if count >= unit[1] then
      return ("%.1f%s"):format(count / unit[1], unit[2])
    end
  end
  return ("%.0f"):format(count)
end

---How each of a metric's units is spelled.
format.UNITS = { seconds = format.seconds, bytes = format.bytes, number = format.compact }

---@param ratio number?
---@param sigma? number
---@return string spelled Such as `1.94x ± 0.14`.
function format.ratio(ratio, sigma)
  if not is_finite(ratio) then
    return format.NOT_AVAILABLE
  end
  return ("%.2fx"):format(ratio) .. (is_finite(sigma) and (" ± %.2f"):format(sigma) or "")
end

---@param ratio number
---@return string spelled To three figures, such as `1.94` or `13.0`.
function format.factor(ratio)
  return (ratio >= 99.95 and "%.0f" or ratio >= 9.995 and "%.1f" or "%.2f"):format(ratio)
end

---@param fraction number?
---@return string spelled Such as `0.2%`.
function format.percent(fraction)
  return is_finite(fraction) and ("%.1f%%"):format(fraction * 100) or format.NOT_AVAILABLE
end

---@param fraction number?
---@return string spelled With its sign, such as `-37.9%`.
function format.change(fraction)
  return is_finite(fraction) and ("%+.1f%%"):format(fraction * 100) or format.NOT_AVAILABLE
end

---@param hash string
---@return string
function format.short_hash(hash)
  return hash:sub(1, 7)
end

---A given binary declares no version, so the number is taken from its answer.
---@param identity Identity
---@return string
function format.version(identity)
  return identity.origin.version or identity.version:match("%d+%.%d[%w.+-]*") or identity.version
end

---The hash is called one, since bare it would be taken for a commit.
---@param identity Identity
---@return string spelled The label that the user gave the build, or else its hash.
function format.build(identity)
  local label, tag = identity.origin.label, identity.instance:match("@(.*)") or identity.instance
  return label ~= tag and label or "sha256:" .. format.short_hash(identity.sha256)
end

---@param before Identity
---@param after Identity
---@return string? spelled Such as `version 4.0.0 -> 4.1.0`; nil for the same binary.
function format.build_change(before, after)
  if before.sha256 == after.sha256 then
    return nil
  elseif format.version(before) ~= format.version(after) then
    return ("version %s -> %s"):format(format.version(before), format.version(after))
  end
  local earlier, later = format.build(before), format.build(after)
  return earlier == later and ("build %s, rebuilt"):format(later) or ("build %s -> %s"):format(earlier, later)
end

---@param date string As a record holds it.
---@return string spelled Such as `2026-09-19 18:03 UTC`.
function format.date(date)
  return (date:gsub("^([%d-]+)T(%d+:%d+):%d+Z$", "%1 %2 UTC"))
end

---@param words string
---@param most integer Columns.
---@return string line It ends in `…` if it was cut.
function format.shortened(words, most)
  local line = text.one_line(words)
  return text.width(line) <= most and line or most > 2 and text.fit(line, most - 1) .. "…" or ""
end

return format
