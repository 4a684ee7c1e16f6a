---What a search found, as blocks.
local blocks = require "linebench.render.blocks"
local metrics = require "linebench.engine.metrics"
local numbers = require "linebench.base.numbers"
local recorded = require "linebench.revisions.recorded"
local sentences = require "linebench.comparison.sentences"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local why_report = require "linebench.comparison.why.report"

local report = {}

local LUCK = "The commit may only have moved the code: this is about two files, and their layout alone can "
  .. "explain a step of some percent. No other layouts were timed: %s."
local NOT_SLOWER = "The later end is not clearly slower, so there is nothing to find. "
local NOT_SINCE_FORK = "The later end is not clearly slower than the common ancestor. If it is slower than "
  .. "the quick end, it lacks a commit that made that branch quicker. "
local MOST_LISTED = 10

---@param found Finding
---@param changes Change[]
---@return number share Of the slowdown. It exceeds 1 if other commits made the program quicker.
function report.share(found, changes)
  local sum = 0
  for _, change in ipairs(changes) do
    sum = sum + change.size
  end
  return numbers.round(sum / math.log(assert(found.slowdown).ratio), 3)
end

---@param range string[]
---@return string
local function commits_left(range)
  return ("%s left: %s..%s"):format(
    text.count(#range - 1, "commit"),
    recorded.short(range[1]),
    recorded.short(range[#range])
  )
end

---@param culprit Change
---@return Block[]
local function causes_of(culprit)
  local explanations = culprit.trial.why
    and tables.map(culprit.trial.why, function(explanation)
      return tables.merge(explanation, { instance = recorded.short(culprit.commit) })
    end)
  return why_report.blocks(explanations, recorded.short(culprit.parent))
end

---@param found Finding
---@param repository Repository
---@param metric string
---@param is_from_fork? boolean The search began at the common ancestor of the two ends.
---@return Block[]
function report.blocks(found, repository, metric, is_from_fork)
  local function title(id)
    return recorded.title(id, repository:commit(id).subject)
  end
  local function size(comparison)
    local change, interval = sentences.figures(comparison)
    return ("%s %s (%s)"):format(change, metrics.named(metric).title, interval)
  end
  local span = is_from_fork and "From the common ancestor" or "From end to end"
  local culprits, ends = found.culprits or {}, ("%s: %s."):format(span, size(found.slowdown))
  local made = tables.concat(tables.flatten(tables.map(culprits, causes_of)), { blocks.heading("Outcome") })
  local function say(words, tone)
    table.insert(made, blocks.paragraph { text = words, tone = tone })
  end
  for index, culprit in ipairs(culprits) do
    local own = assert(culprit.trial)
    local cause = (((own.why or {})[1] or {}).causes or {})[1]
    local lead = culprits[2] and ("Culprit %d of %d is "):format(index, #culprits) or "The culprit is "
    say(lead .. title(culprit.commit), "strong")
    say(("Against its parent: %s.%s"):format(size(own.comparison), cause and " " .. cause.text or ""))
    if own.no_layouts then
      say(LUCK:format(own.no_layouts.text), "warn")
    end
  end
  if culprits[1] then
    local who = culprits[2] and "Together they explain" or "It explains"
    say(("%s %s about %.0f%% of that."):format(ends, who, report.share(found, culprits) * 100))
  elseif found.outcome == "same" then
    local said = is_from_fork and NOT_SINCE_FORK or NOT_SLOWER
    say(said .. (found.slowdown.pairs == 0 and "Both build the same program." or ends))
  else
    local suspects = table.move(assert(found.range), 2, #found.range, 1, {})
    say(("No single commit can be named: %s."):format(found.reason), "warn")
    say(("%s %s"):format(ends, commits_left(found.range)))
    made[#made + 1] = #suspects <= MOST_LISTED and blocks.list(tables.map(suspects, title)) or nil
  end
  for _, change in ipairs(found.left or {}) do
    if change.range ~= found.range then
      say(("%s, since %s."):format(commits_left(change.range), change.reason), "warn")
    end
  end
  for _, change in ipairs(found.undone or {}) do
    say(
      ("Not blamed, since it is undone later: %s, %s."):format(
        title(change.commit),
        size(change.trial.comparison)
      ),
      "dim"
    )
  end
  return made
end

return report
