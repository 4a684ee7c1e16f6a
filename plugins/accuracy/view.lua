---A result as blocks.
local kinds = require "accuracy.kinds"
local lb = require("linebench").api(1)
local score = require "accuracy.score"

local blocks, tables = lb.blocks, lb.tables

local view = {}

local CAVEAT = "The cases are traps, written to be hard: a share of them is no error rate on real code. "
  .. "LineJudge (github.com/loc-conformance/linejudge) is the fuller suite."

local BUCKET_WORDS = { code = "code", comments = "comment", blanks = "blank" }
local SAVED_WORDS =
  { crlf = "CRLF line ends", bom = "a byte order mark", ["no-final-newline"] = "no final newline" }

---@param share {right: integer, cases: integer}
local function fraction(share)
  local tone = share.right == share.cases and "good" or share.right * 2 < share.cases and "bad" or nil
  return { text = ("%d/%d"):format(share.right, share.cases), tone = tone }
end

local function column_for_each(counters, first)
  return tables.concat({ first }, tables.map(tables.pluck(counters, "name"), blocks.right))
end

---@param counters accuracy.Scored[]
---@param field "languages"|"traps"
local function shares_table(counters, field, title)
  return blocks.table(
    column_for_each(counters, title),
    tables.map(counters[1][field], function(share, index)
      return tables.concat(
        { share.name },
        tables.map(counters, function(counter)
          return fraction(counter[field][index])
        end)
      )
    end)
  )
end

---@param counter accuracy.Scored
---@param kind accuracy.Kind
local function convention_cell(counter, kind)
  local followed = tables.find(counter.conventions, function(convention)
    return convention.kind == kind.name
  end)
  local words = followed
    and tables.map(followed.counted_as, function(bucket)
      return BUCKET_WORDS[bucket]
    end)
  return words and lb.text.enumerate(words, "or") or { text = "not seen", tone = "dim" }
end

---@param counters accuracy.Scored[]
local function conventions_table(counters)
  return blocks.table(
    tables.concat({ "what it calls" }, tables.pluck(counters, "name")),
    tables.map(kinds.CONVENTIONS, function(kind)
      return tables.concat(
        { kind.title },
        tables.map(counters, function(counter)
          return convention_cell(counter, kind)
        end)
      )
    end)
  )
end

---@param answer accuracy.Answer
---@param got accuracy.Answer Only the buckets that the counter reports are spelled.
local function spell(answer, got)
  return table.concat(
    tables.map(score.BUCKETS, function(bucket)
      return got[bucket] and ("%d %s"):format(answer[bucket], BUCKET_WORDS[bucket])
    end),
    ", "
  )
end

---@param case accuracy.Case
---@param miss accuracy.Miss
local function spell_miss(case, miss)
  local saved = tables.map(case.saved, function(name)
    return SAVED_WORDS[name]
  end)
  local rows = {
    ("%s (%s)"):format(case.id, saved[1] and "saved with " .. lb.text.enumerate(saved) or case.trap),
    ("expected %s; got %s"):format(spell(miss.expected, miss.got), spell(miss.got, miss.got)),
  }
  local width = 0
  for _, line in ipairs(case.lines) do
    width = math.max(width, #line.kind)
  end
  for _, line in ipairs(case.lines) do
    table.insert(rows, ("  %-" .. width .. "s | %s"):format(line.kind, (line.text:gsub("\t", "    "))))
  end
  return table.concat(rows, "\n")
end

---The cases for which it gave no counts are named together, under the reason.
---@param counter accuracy.Scored
---@param by_id table<string, accuracy.Case>
local function misses(counter, by_id)
  local shown, uncounted = {}, {}
  for _, miss in ipairs(counter.misses) do
    local failure = miss.got.failure
    if failure then
      uncounted[failure] = tables.extend(uncounted[failure] or {}, { by_id[miss.case] })
    else
      table.insert(shown, spell_miss(by_id[miss.case], miss))
    end
  end
  local list = tables.map(tables.keys(uncounted), function(failure)
    local cases = uncounted[failure]
    local named = #cases > 5 and tables.unique(tables.pluck(cases, "language")) or tables.pluck(cases, "id")
    return blocks.paragraph(
      ("%s (%s): %s %s"):format(
        lb.text.count(#cases, "case"),
        lb.text.enumerate(named),
        counter.name,
        failure
      )
    )
  end)
  return tables.extend(list, shown[1] and { blocks.code(table.concat(shown, "\n\n")) })
end

---@param counters accuracy.Scored[]
local function totals(counters)
  local ranked = tables.sorted_by(counters, function(counter)
    return -counter.right
  end)
  return blocks.table(
    { "counter", blocks.right("right"), blocks.right("share"), "judged on", "version" },
    tables.map(ranked, function(counter)
      local version = { text = counter.version:match("%d+%.[%d.]*%d") or "", tone = "dim" }
      local share = lb.format.percent(counter.right / counter.cases)
      return { counter.name, fraction(counter), share, lb.text.enumerate(counter.judged_on), version }
    end)
  )
end

---@param record accuracy.Record
---@param titled fun(title: string, listed: lb.Block[]): lb.Block[]
---@return lb.Block[]
local function all_misses(record, titled)
  local by_id, missed = {}, {}
  for _, case in ipairs(record.data.cases) do
    by_id[case.id] = case
  end
  for _, counter in ipairs(score.all(record)) do
    if counter.misses[1] then
      local title = ("%s misses %s"):format(counter.name, lb.text.count(#counter.misses, "case"))
      tables.extend(missed, titled(title, misses(counter, by_id)))
    end
  end
  return missed
end

---@param record accuracy.Record
function view.print_misses(record)
  lb.render.terminal(all_misses(record, function(title, listed)
    return tables.concat({ blocks.heading(title) }, listed)
  end))
end

---Only the whole bundled set gives shares that can be held against each other.
---@param record accuracy.Record|{name: string}
---@return lb.Scores?
function view.scores(record)
  local cases = #record.data.cases
  local counters = tables.map(record.data.counters, function(counter)
    local share = ("%.0f%%"):format(100 * counter.right // cases)
    return {
      name = counter.name,
      sha256 = counter.sha256,
      args = counter.args,
      env = counter.env,
      text = share,
    }
  end)
  local note =
    "Accuracy is the share right of %d cases that were written to be hard, and no error rate on real code."
  return record.name == "bundled" and { title = "accuracy", note = note:format(cases), counters = counters }
    or nil
end

---A terminal is read from its end, so there the totals come last.
---@param record accuracy.Record
---@param drawn_for lb.View
---@return lb.Block[]
function view.blocks(record, drawn_for)
  local counters = score.all(record)
  local total = { totals(counters), blocks.paragraph(CAVEAT) }
  local parts = {
    blocks.heading("Cases right, by language"),
    shares_table(counters, "languages", "language"),
    blocks.heading("Cases right, by trap"),
    shares_table(counters, "traps", "trap"),
    blocks.heading("Conventions"),
    blocks.paragraph("Counters may differ on these lines. Any choice is right, if it is kept to."),
    conventions_table(counters),
  }
  if drawn_for.medium == "terminal" then
    local hint = blocks.paragraph { text = "Each miss is on the page, and here with --misses.", tone = "dim" }
    return tables.concat(parts, { blocks.heading("Cases right") }, total, { hint })
  end
  local missed = all_misses(record, function(title, listed)
    return { blocks.details(title, listed) }
  end)
  return tables.concat(total, parts, missed[1] and { blocks.heading("Misses") }, missed)
end

return view
