---One machine's part of the results page: what it is, and its newest records over each corpus.
local answer_report = require "linebench.counters.run.answer.report"
local answers = require "linebench.counters.run.answer.shown"
local blocks = require "linebench.render.blocks"
local compose = require "linebench.render.compose"
local description = require "linebench.machine.description"
local format = require "linebench.render.format"
local repeating = require "linebench.jobs.report.repeating"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local machine_results = {}

---@param machine Machine
---@param details? table<string, any>
local function describe(machine, details)
  local parts = { machine.arch, text.count(machine.logical_cores, "logical core") }
  parts[#parts + 1] = machine.ram_bytes and format.bytes(machine.ram_bytes) .. " of memory"
  parts[#parts + 1] = "kernel " .. machine.kernel
  for _, fact in ipairs(description.details_as_facts(details)) do
    parts[#parts + 1] = ("%s: %s"):format(fact.label, fact.value)
  end
  return table.concat(parts, ", ")
end

---@param kind string
---@param shown Shown
local function byline(kind, shown)
  local record = shown.record
  local corpus = record.corpus
  return blocks.paragraph {
    kind .. " ",
    { text = record.stamp, link = shown.link },
    (", measured %s over %s"):format(
      format.date(record.date),
      corpus.files and text.count(corpus.files, "file") or "the tree"
    ),
    corpus.head and (" at commit %s."):format(format.short_hash(corpus.head)) or " as it stood.",
  }
end

---@param corpus ShownCorpus
---@param view View
---@return Block[]?
local function run_blocks(corpus, view)
  local run = corpus.run
  if not run then
    return nil
  end
  local sections = compose.sections("run", run.record, tables.merge(view, { history = corpus.history }))
  local heading, command = blocks.heading(corpus.name, 2), repeating(run)
  heading.is_navigated = true
  return tables.concat(
    { heading, byline("Run", run) },
    blocks.demoted(sections, 2),
    command[1] and { blocks.details("The command", command) }
  )
end

---@param corpus ShownCorpus
---@param view View
---@return Block[]?
local function session_blocks(corpus, view)
  local session = corpus.session
  if not session then
    return nil
  end
  local versions = tables.map(tables.pluck(session.record.instances, "identity"), function(identity)
    return ("%s %s"):format(identity.instance, format.version(identity))
  end)
  return tables.concat({
    blocks.heading("Insights over " .. corpus.name, 2),
    byline("Session", session),
    blocks.paragraph { text = table.concat(versions, ", "), tone = "dim" },
  }, repeating(session), blocks.demoted(session.blocks(view.medium), 2))
end

---@param arranged Results
---@param shown ShownMachine
---@param view View
---@return Block[] blocks To go under a heading of level 1.
function machine_results.blocks(arranged, shown, view)
  local list = { blocks.paragraph { text = describe(shown.machine, shown.details), tone = "dim" } }
  -- The page's opening is that of the newest machine.
  local found = shown ~= answers.machine(arranged) and answers.answer(shown)
  tables.extend(list, found and answer_report.blocks(found, arranged.scores) or nil)
  for _, blocks_of in ipairs { run_blocks, session_blocks } do
    for _, corpus in ipairs(shown.corpora) do
      tables.extend(list, blocks_of(corpus, view))
    end
  end
  return list
end

return machine_results
