---A comparison's verdicts, as people say them.
local format = require "linebench.render.format"
local gate = require "linebench.engine.gate"
local label = require "linebench.comparison.commands.labels"
local layouts = require "linebench.comparison.layouts.recorded"
local methods = require "linebench.engine.methods"
local metrics = require "linebench.engine.metrics"
local phase = require "linebench.results.phase"
local precision = require "linebench.results.precision"
local revisions = require "linebench.revisions.recorded"
local stats = require "linebench.engine.stats"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local unloaded = require "linebench.engine.judging.unloaded"
local verdict = require "linebench.comparison.verdict"

local sentences = {}

-- From here on people say "times", not percent.
local LARGE_RATIO = 2
-- An estimate of the time needed is right half the time; this makes it enough more often than not.
local MARGIN = 1.5
-- An estimate that falls nearer a limit than this share of its interval's reach has done so by luck.
local LEAST_DISTANCE = 1 / 3

-- The interval's near end must be this share of the change from zero: about three standard errors in all.
local LEAST_CLEARANCE = 1 / 3
-- Threads or waiting are named if they move the wall time by this much.
local LEAST_PART = 0.02
local PARTS_OF_WALL = {
  {
    field = "threads",
    words = " It has %s threads ready to run, where %s has %s.",
    spell = function(threads)
      return ("%.2f"):format(threads)
    end,
  },
  { field = "waiting_s", words = " It waits for %s, where %s waits for %s.", spell = format.seconds },
}

local IDENTICAL = {
  commit = "%s and %s are the same commit, so there is no change to judge.",
  program = "%s and %s are the same program and load the same files, so neither can be slower.",
}

sentences.TONES = { slower = "bad", faster = "good", fail = "bad", pass = "good", undecided = "warn" }

---@param record ComparisonRecord
---@param name string
---@return Metric
local function metric_of(record, name)
  return tables.find_by(metrics.among(record.extended.phase.samples), "name", name)
    or { name = name, title = name, unit = "number" }
end

local function times(ratio)
  return (ratio >= 10 and "%.0fx" or ratio >= LARGE_RATIO and "%.1fx" or "%.2fx"):format(ratio)
end

---A narrow interval needs a second decimal, or both its ends would read the same.
---@param comparison Comparison
local function percent(comparison, fraction, sign)
  local is_narrow = comparison.low and comparison.high - comparison.low < 0.005
  return ("%" .. (sign or "") .. (is_narrow and ".2f%%" or ".1f%%")):format(fraction * 100)
end

---@param comparison Comparison
---@return string ratio In the unit of its interval.
---@return string? interval Or why there is none.
function sentences.figures(comparison)
  local ratio, low, high = comparison.ratio, comparison.low, comparison.high
  if not ratio then
    return format.NOT_AVAILABLE, comparison.reason
  end
  local function spell(value)
    local is_large = ratio >= LARGE_RATIO or ratio <= 1 / LARGE_RATIO
    return is_large and (value < 1 and "%.3gx" or "%.2fx"):format(value)
      or percent(comparison, value - 1, "+")
  end
  return spell(ratio), low and ("%s to %s"):format(spell(low), spell(high)) or comparison.reason
end

---@param comparison Comparison With a clear verdict.
---@param metric Metric
---@return string amount Such as `4.7x the time`, or `3.0% more CPU time`.
---@return string interval
local function amount(comparison, metric)
  local ratio, noun = assert(comparison.ratio), metric.name == "wall" and "time" or metric.title
  if ratio >= LARGE_RATIO then
    return ("%s the %s"):format(times(ratio), noun),
      ("%s to %s"):format(times(comparison.low), times(comparison.high))
  elseif ratio <= 1 / LARGE_RATIO then
    return ("%s less %s"):format(times(1 / ratio), noun),
      ("%s to %s"):format(times(1 / comparison.high), times(1 / comparison.low))
  end
  return ("%s %s %s"):format(percent(comparison, math.abs(ratio - 1)), ratio > 1 and "more" or "less", noun),
    assert(select(2, sentences.figures(comparison)))
end

---@param comparison Comparison
---@param metric Metric
local function opening(comparison, metric, name, base)
  local noun = metric.name == "wall" and "time" or metric.title
  if not comparison.low then
    return ("%s cannot be told from %s: %s."):format(name, base, comparison.reason)
  elseif comparison.negligible then
    local ratio, interval = sentences.figures(comparison)
    return ("A negligible difference: %s takes %s %s against %s (%s)."):format(
      name,
      ratio,
      noun,
      base,
      interval
    )
  elseif comparison.verdict == "unclear" then
    local less, more = percent(comparison, 1 - comparison.low), percent(comparison, comparison.high - 1)
    return ("No clear difference: %s takes from %s less to %s more %s than %s."):format(
      name,
      less,
      more,
      noun,
      base
    )
  elseif metric.unit ~= "seconds" then
    local said, interval = amount(comparison, metric)
    return ("Against %s, %s takes %s (%s)."):format(base, name, said, interval)
  end
  return ("%s is %s than %s: it takes %s (%s)."):format(
    name,
    comparison.verdict,
    base,
    amount(comparison, metric)
  )
end

local LUCK = {
  misleads = "This build of %s is %s %s than %s, but the change in the code accounts for %s: "
    .. "over many layouts its %s is %s (%s).",
  hides = "The change in the code makes %s %s than %s: it takes %s (%s), although this build reads %s "
    .. "by the luck of its layout.",
  unknown = "This result is about these %s files, whose layout alone can move a time by some percent: %s.",
}

---@param over Comparison Over layouts.
---@param built? Comparison Of the plain builds.
---@param metric Metric
---@return string? sentence If the two clearly differ.
local function opening_on_luck(over, built, metric, name, base)
  if not (built and built.low and over.low) or built.low <= over.high and built.high >= over.low then
    return nil
  elseif over.verdict ~= "unclear" then
    local said, interval = amount(over, metric)
    return LUCK.hides:format(name, over.verdict, base, said, interval, (sentences.figures(built)))
  elseif built.verdict == "unclear" then
    return nil
  end
  local luck, bound = math.abs(built.ratio - 1), math.abs((built.ratio > 1 and over.high or over.low) - 1)
  return LUCK.misleads:format(
    name,
    percent(built, luck),
    built.verdict,
    base,
    bound < luck / 2 and "none of it" or "no clear part of it",
    metric.title,
    sentences.figures(over)
  )
end

---@param record ComparisonRecord
---@param name string A candidate.
---@param base_label string
---@return string sentences On its threads and its waiting, where they clearly move its wall time.
local function threads_and_waits(record, name, base_label)
  local whole, said = record.extended.phase, ""
  local sides = { phase.samples_of(whole, record.settings.instances[1]), phase.samples_of(whole, name) }
  if not (unloaded.can_infer(sides[1]) and unloaded.can_infer(sides[2])) then
    return said
  end
  local usual_s = stats.mean(unloaded.times(sides[1]))
  for _, part in ipairs(PARTS_OF_WALL) do
    local own = { tables.pluck(sides[1], part.field), tables.pluck(sides[2], part.field) }
    local base, other = table.unpack(tables.map(own, function(values)
      return tables.map(values, function(value)
        return value + (part.field == "waiting_s" and usual_s or 0)
      end)
    end))
    local found = methods.of(record).compare(base, other, 0.99, true)
    if found.verdict ~= "unclear" and math.abs(found.ratio - 1) > LEAST_PART then
      said = said
        .. part.words:format(part.spell(stats.mean(own[2])), base_label, part.spell(stats.mean(own[1])))
    end
  end
  return said
end

---Of several metrics that nobody asked about, one would often be clear by chance.
---@param comparison Comparison
---@return boolean
local function is_beyond_doubt(comparison)
  local near = comparison.verdict == "slower" and comparison.low
    or comparison.verdict == "faster" and comparison.high
  return near and math.log(near) / math.log(comparison.ratio) >= LEAST_CLEARANCE or false
end

---@param obstacle Failure
---@param count integer Of subjects.
---@return string sentence
function sentences.no_layouts(obstacle, count)
  return LUCK.unknown:format(count == 2 and "two" or count, obstacle.text)
end

---@param record ComparisonRecord
---@param candidate Candidate
---@return string headline On the judged metric, and then on any other that clearly moved.
function sentences.headline(record, candidate)
  local identical = record.extended.identical
  if identical then
    local unreached = (revisions.of(record, candidate.instance) or {}).unreached
    return IDENTICAL[identical]:format(record.settings.instances[1], candidate.instance)
      .. (unreached and (" The change to %s does not reach it."):format(unreached) or "")
  end
  local leading = metric_of(record, gate.judged(record.extended.goal)[1])
  local comparison = candidate[leading.name] or { reason = leading.title .. " was not measured" }
  local others = tables.map(metrics.among(record.extended.phase.samples), function(metric)
    local other = metric.name ~= leading.name and candidate[metric.name]
    return other and is_beyond_doubt(other) and (amount(other, metric)) or nil
  end)
  local also = others[1] and (" It takes %s."):format(text.enumerate(others)) or ""
  local name, base = label(record, candidate.instance), label(record, record.settings.instances[1])
  local built = (layouts.as_built(record, candidate.instance) or {})[leading.name]
  return (opening_on_luck(comparison, built, leading, name, base) or opening(comparison, leading, name, base))
    .. also
    .. threads_and_waits(record, candidate.instance, base)
end

---An interval narrows with the square root of the time.
---@param record ComparisonRecord With a judgement.
---@return number? seconds About how many more would give the answer that is missing.
---@return boolean? is_near The estimate lies so near the limit that no time may be enough.
function sentences.more_s(record)
  local own, factor, is_near = record.extended, nil, nil
  local limits, judgement = gate.limits(own.goal), assert(own.judgement)
  local function needs(comparison, bound)
    if comparison and comparison.low and comparison.high > comparison.low then
      local reach = math.log(comparison.high / comparison.low) / 2
      local distance = math.abs(math.log(comparison.ratio / bound)) / reach
      is_near = is_near or distance < LEAST_DISTANCE
      factor = math.max(factor or 0, math.max(distance, LEAST_DISTANCE) ^ -2)
    end
  end
  for _, candidate in ipairs(judgement.candidates) do
    for name, limit in pairs(limits) do
      if (candidate.gates or { wall = candidate.gate })[name] == "undecided" then
        needs(candidate[name], 1 + limit)
      end
    end
  end
  if own.goal and own.goal.precision and (judgement.precision or 0) > own.goal.precision then
    factor = math.max(factor or 0, (judgement.precision / own.goal.precision) ^ 2)
  end
  local last = table.remove(tables.concat(verdict.deciding_phase(record).samples))
  return factor and math.ceil((last.at_s + last.wall_s) * math.max(MARGIN * factor - 1, MARGIN - 1)), is_near
end

local GATE_SENTENCES = {
  fail = "Gate failed: %s slower by more than the limit of %s.",
  pass = "Gate passed: %s within the limit of %s.",
  undecided = "Gate undecided: %s neither clearly above nor below the limit of %s, and %s. %s",
}

---@param judgement Judgement
---@param limits table<string, number>
---@return boolean is_negligible A limit lies below a difference that is too small to mean anything.
local function is_negligible(judgement, limits)
  for name, limit in pairs(limits) do
    for _, comparison in ipairs(tables.having(tables.pluck(judgement.candidates, name), "negligible")) do
      if comparison.low > 1 + limit then
        return true
      end
    end
  end
  return false
end

---@param record ComparisonRecord With a gate.
---@return Styled
local function gate_sentence(record)
  local own = record.extended
  local judgement, limits = assert(own.judgement), gate.limits(own.goal)
  local names, decisive = {}, {}
  for _, candidate in ipairs(tables.filter_by(judgement.candidates, "gate", judgement.gate)) do
    table.insert(names, label(record, candidate.instance))
    for name, word in pairs(candidate.gates or { wall = candidate.gate }) do
      decisive[name] = decisive[name] or word == judgement.gate or nil
    end
  end
  local spelled = tables.map(tables.keys(decisive), function(name)
    local is_plain = name == "wall" and not own.goal.limits
    return ("%g%%%s"):format(
      (limits[name] or 0) * 100,
      is_plain and "" or " on " .. metric_of(record, name).title
    )
  end)
  local cause, advice = precision.why_stopped {
    samples = tables.concat(own.phase.samples, (verdict.finer_phase(record) or {}).samples),
  }
  if gate.is_doubted(judgement) then
    cause, advice = "the whole executions do not bear the figure out", "Measure on a quieter machine."
  elseif is_negligible(judgement, limits) then
    cause, advice = "two copies of one program can differ as much", "Set a wider limit."
  end
  local subject = text.enumerate(names) .. (#names == 1 and " is" or " are")
  local sentence = GATE_SENTENCES[judgement.gate]:format(subject, text.enumerate(spelled), cause, advice)
  return { text = sentence, tone = sentences.TONES[judgement.gate] }
end

---@param record ComparisonRecord
---@param hides_candidates? boolean Their verdicts are not shown, so none is called undecided.
---@return Styled[] outcome What became of the goal, or why there is no verdict.
function sentences.outcome(record, hides_candidates)
  local own, said = record.extended, {}
  local judgement, goal = own.judgement, own.goal or {}
  for _, name in ipairs(tables.keys(own.phase.failures)) do
    table.insert(said, { text = ("No verdict: %s %s"):format(name, own.phase.failures[name]), tone = "bad" })
  end
  if own.voided then
    table.insert(said, { text = ("No verdict: %s."):format(text.enumerate(own.voided)), tone = "bad" })
  end
  if not judgement then
    return said
  elseif judgement.gate then
    table.insert(said, gate_sentence(record))
  end
  for _, candidate in ipairs(judgement.gate and not gate.limits(goal).wall and judgement.candidates or {}) do
    if candidate.wall.verdict == "slower" and candidate.wall.low then
      local words = "The gate does not judge wall time, which is clearly worse: %s takes %s (%s)."
      table.insert(said, {
        text = words:format(candidate.instance, amount(candidate.wall, metric_of(record, "wall"))),
        tone = "warn",
      })
    end
  end
  if goal.precision then
    table.insert(
      said,
      precision.sentence(goal.precision, judgement.precision, verdict.deciding_phase(record))
    )
  end
  local more_s, is_near = sentences.more_s(record)
  if more_s and not hides_candidates then
    local unless = ", unless it lies right at the limit"
    local words = ("About %s s more would decide it%s."):format(
      text.grouped(more_s),
      is_near and unless or ""
    )
    table.insert(said, { text = words, tone = "dim" })
  end
  return said
end

return sentences
