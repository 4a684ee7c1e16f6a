---The checks that say how far a record's numbers can be trusted.
local format = require "linebench.render.format"
local load_checks = require "linebench.results.load"
local sorting = require "linebench.counters.work.sorting"
local steadiness = require "linebench.counters.run.report.steadiness"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local trust = {}

local IS_ANSWER = { yes = true, no = true }

local function check(label, state, pattern, ...)
  return { label = label, state = state, text = pattern:format(...) }
end

---@param parity Parity?
---@param unreported? table<string, string[]>
---@return Check
function trust.equal_work(parity, unreported)
  if not parity then
    return check("equal work", "unknown", "not judged")
  end
  local problems = tables.concat(
    parity.problems,
    tables.map(parity.missing, function(name)
      return name .. " gave no counts"
    end)
  )
  local gaps = table.concat(tables.map(tables.keys(unreported or {}), function(name)
    local untold = tables.filter({ "files", "lines" }, function(field)
      return tables.index_of(assert(unreported)[name], field)
    end)
    return untold[1] and ("; %s reports no total of %s"):format(name, text.enumerate(untold, "or"))
  end))
  if #problems > 0 then
    return check("equal work", "bad", "%s", table.concat(problems, "; "))
  elseif not parity.compared and parity.counted > 1 then
    return check("equal work", "unknown", "no count is reported by two instances%s", gaps)
  elseif not parity.compared then
    return check("equal work", "unknown", "one instance, and no declared file count to hold it against")
  end
  local against = parity.reference_files
      and ("the %s declared"):format(text.count(parity.reference_files, "file"))
    or "each other"
  return check(
    "equal work",
    "ok",
    "the counts are within %g%% of %s%s",
    parity.tolerance * 100,
    against,
    gaps
  )
end

---@param corpus RecordedCorpus
---@return Check
function trust.corpus(corpus)
  local at = corpus.head and "at " .. format.short_hash(corpus.head)
  if not corpus.pinned then
    return check("corpus", "unknown", "unpinned, measured as it stands%s", at and " " .. at or "")
  end
  local state = corpus.clean and "ok" or corpus.clean == false and "doubt" or "unknown"
  local words = { ok = "clean", doubt = "with changes", unknown = "its status unread" }
  return check(
    "corpus",
    state,
    "pinned %s, %s",
    at or ("to " .. format.short_hash(corpus.commit)),
    words[state]
  )
end

---@param defender Defender
---@param unequal? string
---@return Check? check Nil where there is no Defender.
function trust.antivirus(defender, unequal)
  if unequal then
    return check("antivirus", "bad", "unequal exclusions: %s", unequal)
  elseif defender.realtime == "not applicable" then
    return nil
  end
  local answers = tables.unique(tables.map(tables.keys(defender.counters), function(name)
    return ("process excluded: %s, binary excluded: %s"):format(
      defender.counters[name].process,
      defender.counters[name].binary
    )
  end))
  local first = tables.values(defender.counters)[1]
  local is_known = #answers == 1 and IS_ANSWER[first.process] and IS_ANSWER[first.binary]
  return check(
    "antivirus",
    is_known and "ok" or "unknown",
    "real-time protection: %s; %s",
    defender.realtime,
    table.concat(answers, "; ")
  )
end

---One check for each warning, with the phases that gave it.
---@param record Record
---@return Check[]
local function warnings(record)
  local phases, sentences = {}, {}
  for _, warning in ipairs(record.hyperfine_warnings) do
    local phase, sentence = warning:match("^([%w-]+): (.*)$")
    sentence = sentence or warning
    -- hyperfine goes on with advice about flags of its own.
    sentence = not record.extended and sentence:match("^(.-)%. %u") or sentence
    phases[sentence], sentences[#sentences + 1] = tables.concat(phases[sentence], { phase }), sentence
  end
  return tables.map(tables.unique(sentences), function(sentence)
    local named = table.concat(tables.unique(phases[sentence]), ", ")
    return check("timings", "doubt", "%s", named ~= "" and named .. ": " .. sentence or sentence)
  end)
end

---@param record Record
---@return Check[]
function trust.checks(record)
  local checks, extended = steadiness(record), record.extended
  local function add(found)
    checks[#checks + 1] = found or nil
  end
  add(trust.equal_work(record.parity, extended and extended.unreported))
  add(sorting.check(sorting.same_work(record.counts, extended and extended.unreported)))
  for _, verdict in ipairs(record.identity_checks) do
    add(check("same output", text.starts_with(verdict, "identical") and "ok" or "bad", "%s", verdict))
  end
  tables.extend(checks, load_checks(record))
  add(trust.corpus(record.corpus))
  add(extended and extended.corpus_changed and check("corpus", "bad", "its files changed during the run"))
  for _, name in ipairs(extended and extended.binaries_changed or {}) do
    add(check("binary", "bad", "that of %s changed during the run", name))
  end
  add(trust.antivirus(record.defender, record.settings.unequal_exclusions))
  add(
    #record.hyperfine_failures > 0
      and check("timings", "bad", "a command failed in %s", table.concat(record.hyperfine_failures, ", "))
  )
  for _, failure in ipairs(record.capture_failures) do
    add(check("counts", "bad", "%s", failure))
  end
  return tables.extend(checks, warnings(record))
end

return trust
