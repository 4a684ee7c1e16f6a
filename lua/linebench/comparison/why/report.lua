---What `--why` found, as blocks.
local blocks = require "linebench.render.blocks"
local caveats = require "linebench.engine.profiler.caveats"
local folded = require "linebench.engine.profiler.folded"
local format = require "linebench.render.format"
local tables = require "linebench.base.tables"

local report = {}

local PARTS = {
  { "user_ms", "user time" },
  { "kernel_ms", "kernel time" },
  { "waiting_ms", "waiting" },
  { "threads_ms", "threads in use" },
}
local LEAST_UNEXPLAINED = 0.05

local NOTHING = "No cause stands out. The difference may be spread thinly, or come from the machine."
local NO_MEMORY = "No cause stands out. It may keep its memory for longer, or get it in larger pages."

local MOVED = "A function with the same code on both sides takes another time because of how often it is "
  .. "called, its data, or where it lies."

---@param found WhyExplanation
---@param base string
local function functions_table(found, base)
  local has_moved = tables.having(found.functions, "only_moved")[1]
  local rows = tables.map(found.functions, function(changed)
    local decimals = math.abs(changed.change_ms) < 1 and ".2f" or ".1f"
    local plain, signed = "%" .. decimals, "%+" .. decimals
    return {
      {
        text = (signed .. " ms"):format(changed.change_ms),
        tone = changed.change_ms > 0 and "bad" or "good",
      },
      (signed .. " to " .. signed):format(changed.low_ms, changed.high_ms),
      (plain .. " ms"):format(changed.base_ms),
      (plain .. " ms"):format(changed.candidate_ms),
      folded.inline(changed["function"]),
      has_moved and (changed.only_moved and "same code" or "") or nil,
    }
  end)
  local figures = tables.map({ "change", "95% interval", base, found.instance }, blocks.right)
  return blocks.table(tables.concat(figures, { "function", has_moved and "its code" or nil }), rows)
end

---@param cause Cause
---@param index integer
---@return Block[]
local function cause_blocks(cause, index)
  local place = cause.file and (cause.line and ("%s:%d"):format(cause.file, cause.line) or cause.file)
  local where = place
    and { { text = cause["function"], code = true }, " is at ", { text = place, code = true }, "." }
  return tables.concat(
    { blocks.paragraph { text = cause.text, tone = index == 1 and "strong" or nil } },
    { where and blocks.paragraph(where) },
    { cause.hunk and blocks.code(cause.hunk) }
  )
end

---@param found WhyExplanation
---@return string? sentence
local function account_of(found)
  local sentences, left = {}, 1 - folded.total(tables.pluck(found.causes, "share"))
  if found.account then
    local parts = tables.map(PARTS, function(part)
      return ("%s %+.2f ms"):format(part[2], found.account[part[1]])
    end)
    sentences[1] = ("Of the %s more %s: %s."):format(
      format.seconds(found.account.difference_ms / 1e3),
      found.metric == "cpu" and "CPU time" or "wall time",
      table.concat(tables.take(parts, found.metric == "cpu" and 2 or #parts), ", ")
    )
  end
  if found.causes[1] and left >= LEAST_UNEXPLAINED then
    table.insert(sentences, ("%.0f%% of the difference has no cause that stands out."):format(left * 100))
  end
  return sentences[1] and table.concat(sentences, " ")
end

---@param found WhyExplanation
---@param base string
---@return Block[]
local function describe(found, base)
  local title = found.metric == "peak" and "Why %s takes more memory" or "Why %s is slower"
  local made = { blocks.heading(title:format(found.instance)) }
  local function add(block)
    made[#made + 1] = block or nil
  end
  tables.extend(made, tables.flatten(tables.map(found.causes or {}, cause_blocks)))
  if not (found.causes or found.functions)[1] then
    add(blocks.paragraph(found.metric == "peak" and NO_MEMORY or NOTHING))
  end
  local sentence = found.causes and account_of(found)
  add(sentence and blocks.paragraph(sentence))
  add(found.functions[1] and functions_table(found, base))
  add(tables.having(found.functions, "only_moved")[1] and blocks.paragraph(MOVED))
  for _, lack in ipairs {
    { "Not profiled", found.unmeasured },
    { "System calls were not counted", found.untraced },
  } do
    add(lack[2] and blocks.paragraph { text = ("%s: %s."):format(lack[1], lack[2]), tone = "warn" })
  end
  tables.extend(
    made,
    tables.map(caveats.sentences(found.instance, found.caveats or {}, found.language), blocks.paragraph)
  )
  if found.stacks_us then
    local graph = blocks.flame {
      title = ("Where %s spends its CPU time, against %s"):format(found.instance, base),
      x = { unit = "seconds" },
      stacks = folded.as_stacks(found.stacks_us, 1e-6, found.base_stacks_us),
    }
    add(blocks.only({ "html" }, graph))
  end
  return made
end

---@param explanations? WhyExplanation[]
---@param base string
---@return Block[]
function report.blocks(explanations, base)
  if explanations and not explanations[1] then
    return {
      blocks.paragraph { text = "Nothing is clearly slower, so --why has nothing to explain.", tone = "dim" },
    }
  end
  return tables.flatten(tables.map(explanations or {}, function(found)
    return describe(found, base)
  end))
end

return report
