---The answer as a sentence, a table of trees by counters, and what must be said beside them.
local agreement = require "linebench.counters.work.agreement"
local answer = require "linebench.counters.run.answer"
local blocks = require "linebench.render.blocks"
local chart = require "linebench.counters.run.answer.chart"
local format = require "linebench.render.format"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local trust = require "linebench.counters.run.report.trust"

local report = {}

report.CHART_FILE = "summary.svg"

-- For a reader who has not seen the checks.
local DOUBT_WORDS = {
  ["load before"] = "other load on the machine",
  ["load during"] = "other load on the machine",
  drift = "times that changed during the run",
  halves = "times that changed during the run",
  ["order effect"] = "times that depended on the order",
  sorting = "disagreement on what is code",
}

---@class Scores How counters did in something other than speed, from a plugin's record.
---@field title string
---@field note? string
---@field counters {name: string, sha256: string, args: string[], env: table<string, string>, text: string}[]

local function dim(words)
  return { text = words, tone = "dim" }
end

---@param found Answer
local function over(found)
  return found.ranked[2] and "over " .. text.count(#found.ranked, "tree")
    or "on " .. found.ranked[1].record.corpus.name
end

---@param found Answer
---@return string
function report.sentence(found)
  local ranked = tables.having(found.counters, "mean")
  if #found.counters == 1 then
    return ("Only %s was timed on the same work, so nothing is ranked."):format(found.counters[1].name)
  elseif not ranked[1] then
    return "Nothing is ranked, since no two counters are known to have done equal work throughout."
  end
  local leader, level, leads = ranked[1].name, {}, {}
  for _, counter in ipairs { table.unpack(ranked, 2) } do
    if counter.mean.verdict == "slower" then
      table.insert(leads, ("%s times as fast as %s"):format(format.factor(counter.mean.ratio), counter.name))
    else
      table.insert(level, counter.name)
    end
  end
  if not ranked[2].mean.low then
    return ("%s had the lowest time %s, but there is no interval to say that it is the fastest."):format(
      leader,
      over(found)
    )
  elseif level[1] then
    return ("%s is not clearly faster than %s %s%s."):format(
      leader,
      text.enumerate(level, "or"),
      over(found),
      leads[1] and ", but is " .. text.enumerate(leads) or ""
    )
  end
  local among = #ranked < #found.counters and " of those ranked" or ""
  return ("%s is the fastest%s %s: %s."):format(leader, among, over(found), text.enumerate(leads))
end

---@param found Answer
---@param cell_of fun(counter: AnswerCounter): Inline?
---@return Inline[]
local function row(found, first, label, cell_of)
  return tables.concat(
    { first, label },
    tables.map(found.counters, function(counter)
      return cell_of(counter) or ""
    end)
  )
end

---@param found Answer
---@param tree AnswerTree
---@return Inline[][]
local function tree_rows(found, tree)
  local function of_cell(spell)
    return function(counter)
      return tree.cells[counter.name] and spell(tree.cells[counter.name])
    end
  end
  local corpus, counts = tree.record.corpus, {}
  for _, counter in ipairs(tree.unranked and {} or tables.reversed(found.counters)) do
    counts = tables.merge(counts, (tree.cells[counter.name] or {}).counts)
  end
  local time = of_cell(function(cell)
    return cell.mean_s and format.seconds(cell.mean_s) or { text = "no result", tone = "warn" }
  end)
  local ratio = of_cell(function(cell)
    return cell.ratio and format.factor(cell.ratio) .. "x" or { text = "not ranked", tone = "warn" }
  end)
  local memory = of_cell(function(cell)
    return cell.peak_bytes and format.bytes(cell.peak_bytes)
  end)
  local files = counts.files and text.count(counts.files, "file")
  local lines = counts.lines and text.count(counts.lines, "line")
  if not found.counters[2] then
    return { row(found, corpus.name, "time", time), row(found, files and dim(files) or "", "memory", memory) }
  end
  return {
    row(found, { text = corpus.name, tone = "strong" }, "time", time),
    row(found, files and dim(files) or "", "ratio", ratio),
    row(found, lines and dim(lines) or "", "memory", memory),
  }
end

---@param found Answer
---@return Inline[][]
local function mean_rows(found)
  local title = found.ranked[2] and { text = "geometric mean", tone = "strong" }
  local means = title
    and row(found, title, "ratio", function(counter)
      return counter.mean and { text = format.factor(counter.mean.ratio) .. "x", tone = "strong" }
    end)
  local intervals = row(found, dim("95% interval"), title and "" or "ratio", function(counter)
    local mean = counter.mean
    return mean and mean.low and dim(("%s to %s"):format(format.factor(mean.low), format.factor(mean.high)))
  end)
  local has_interval = tables.having(tables.pluck(found.counters, "mean"), "low")[1]
  return tables.concat(means and { means } or nil, has_interval and { intervals })
end

---A score belongs to the very binary that earned it.
---@param counter AnswerCounter
---@param scores Scores
---@return string?
local function score_of(counter, scores)
  local scored = tables.find(scores.counters, function(other)
    return other.name == counter.name and answer.setup_key(other) == answer.key_of(counter.instance)
  end)
  return scored and scored.text
end

---@param found Answer
---@return Block[]
local function warnings(found)
  local notes, doubts = {}, {}
  for _, tree in ipairs(found.trees) do
    local name = tree.record.corpus.name
    if tree.unranked and found.counters[2] then
      table.insert(notes, ("%s is not ranked, since %s."):format(name, tree.unranked))
    end
    ---@type table
    local extended = tree.record.extended or {}
    if extended.agreed then
      table.insert(notes, ("On %s only %s were timed."):format(name, agreement.phrase(extended.agreed)))
    end
    for _, cell in ipairs(tables.having(tables.values(tree.cells), "unranked")) do
      table.insert(notes, ("On %s, %s %s."):format(name, cell.instance, cell.unranked))
    end
    for _, check in ipairs(trust.checks(tree.record)) do
      if (check.state == "doubt" or check.state == "bad") and check.label ~= "equal work" then
        local label = DOUBT_WORDS[check.label] or ("the check of %s"):format(check.label)
        doubts[label] = tables.concat(doubts[label], { name })
      end
    end
  end
  local partial = tables.map(found.ranked[2] and found.counters or {}, function(counter)
    return not counter.mean and counter.name or nil
  end)
  if partial[1] then
    table.insert(
      notes,
      ("No mean is given for %s, for want of a rank on every tree."):format(text.enumerate(partial, "or"))
    )
  end
  local doubted = tables.map(tables.keys(doubts), function(label)
    local names = tables.unique(doubts[label])
    return #names == #found.trees and label or ("%s (%s)"):format(label, table.concat(names, ", "))
  end)
  if doubted[1] then
    table.insert(notes, ("Read with care, because of %s."):format(text.enumerate(doubted)))
  end
  return tables.map(notes, function(note)
    return blocks.paragraph { text = note, tone = "warn" }
  end)
end

---@param found Answer
---@return string
local function conditions(found)
  local machine = found.newest.machine
  local versions = tables.map(found.counters, function(counter)
    local version = format.version(counter.instance.identity):match("^%d[%w.+-]*$")
    return counter.name .. (version and " " .. version or "")
  end)
  local extensions = tables.map(found.trees, function(tree)
    local corpus = tree.record.corpus
    return corpus.extensions[1] and ("%s (.%s)"):format(corpus.name, table.concat(corpus.extensions, ", ."))
  end)
  local words =
    "Mean wall time and peak memory of %s%s. Measured with linebench on %s, under %s on %s with %s."
  return words:format(
    text.enumerate(versions),
    extensions[1] and ", over " .. text.enumerate(extensions) or "",
    found.newest.date:match("^[^T]*"),
    machine.os,
    machine.cpu,
    text.count(machine.logical_cores, "logical core")
  )
end

---@param found Answer
---@param all_scores Scores[]
---@param options? {chart: boolean} The chart is the file `CHART_FILE` in Markdown.
---@return Block[]
function report.blocks(found, all_scores, options)
  local sentence, rows, notes = report.sentence(found), {}, { conditions(found) }
  for _, tree in ipairs(found.trees) do
    tables.extend(rows, tree_rows(found, tree))
  end
  tables.extend(rows, mean_rows(found))
  for _, title in ipairs(tables.unique(tables.pluck(all_scores, "title"))) do
    local alike = tables.filter_by(all_scores, "title", title)
    local scores = { title = title, counters = tables.flatten(tables.pluck(alike, "counters")) }
    local function cell_of(counter)
      return score_of(counter, scores)
    end
    if tables.find(found.counters, cell_of) then
      table.insert(rows, row(found, { text = title, tone = "strong" }, "", cell_of))
      tables.extend(notes, { alike[1].note })
    end
  end
  if found.left_out[1] then
    local words = "Left out, having been measured with other counters or builds: %s."
    table.insert(notes, words:format(text.enumerate(found.left_out)))
  end
  local columns = tables.concat({ "tree" }, blocks.columns("", tables.pluck(found.counters, "name")))
  local picture = options
    and options.chart
    and found.ranked[1]
    and {
      kind = "picture",
      title = "Each counter against the fastest",
      format = "svg",
      bytes = chart(found),
      description = "A bar for each counter's time on each tree",
      file = report.CHART_FILE,
    }
  return tables.concat(
    { blocks.paragraph { text = sentence, tone = "strong" } },
    found.counters[1] and { blocks.table(columns, rows) },
    warnings(found),
    picture and { picture } or nil,
    found.counters[1] and { blocks.paragraph(dim(table.concat(notes, " "))) }
  )
end

return report
