---`check --explain`: one untimed run of each counter that names its files, held against the census.
local explain = require "linebench.counters.work.explain"
local explanation = require "linebench.jobs.check.explanation"
local listing = require "linebench.counters.work.listing"
local runtime = require "host.runtime"
local sorting = require "linebench.counters.work.sorting"
local tables = require "linebench.base.tables"
local terminal = require "linebench.render.terminal"

local check_explain = {}

-- The lists of a large tree are most of our memory, and the default would let it double.
local COLLECT_AT_PERCENT = 120

---@class ExplainedInstance: Differences
---@field instance string
---@field not_explained? string Why; it then has no other field.

---@class Explanation
---@field census {files: integer, lines: integer, unreadable: host.Unreadable[]}
---@field instances ExplainedInstance[]
---@field sorting {differing: integer, files: DisputedFile[]}

---@param setup Setup
---@param instance Instance
---@param reference Reference
---@param listed table[] Gains its files.
---@return table found
local function explain_instance(setup, instance, reference, listed)
  if not setup:can_do_same_work(instance) then
    return { not_explained = "it has no language filter, so it cannot be given the census's files" }
  end
  local told, failure = listing.ask(setup.launcher, instance, setup:work("t1"))
  if not told then
    return { not_explained = explain.why_unlisted(reference, assert(failure)) }
  end
  runtime.release_memory()
  local by_path = explain.by_path(reference, told.files)
  table.insert(listed, { instance = instance.name, by_path = by_path, unreported = told.unreported })
  local found = explain.of_counter(reference, instance.counter, by_path, told.unreported)
  found.files = #told.files
  return found
end

---Prints what it finds. It fails no check.
---@param setup Setup
---@return Explanation
function check_explain.run(setup)
  local console, work, listed = setup.context.console, setup:work("t1"), {}
  collectgarbage("incremental", COLLECT_AT_PERCENT)
  local reference = explain.reference(work.directory, work.extensions)
  local found = {
    census = { files = reference.files, lines = reference.lines, unreadable = reference.unreadable },
    instances = tables.map(setup.counters, function(instance)
      console:status(("asking %s for its files"):format(instance.name))
      return tables.merge({ instance = instance.name }, explain_instance(setup, instance, reference, listed))
    end),
  }
  found.sorting = sorting.disputed(listed)
  terminal.print(console, explanation.blocks(found))
  return found
end

return check_explain
