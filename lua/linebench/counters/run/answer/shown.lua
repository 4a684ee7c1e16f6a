---The answers that a results folder gives.
local answer = require "linebench.counters.run.answer"
local tables = require "linebench.base.tables"

local shown = {}

---@param machine ShownMachine
---@return Record[] records The newest run over each tree.
local function runs_of(machine)
  return tables.pluck(tables.pluck(machine.corpora, "run"), "record")
end

---@param machine ShownMachine
---@return Answer? found Nil for a machine with no run.
function shown.answer(machine)
  local records = runs_of(machine)
  return records[1] and answer.of(records)
end

---@param arranged Results
---@return ShownMachine? machine The one with the newest run.
function shown.machine(arranged)
  local with_runs = tables.filter(arranged.machines, function(machine)
    return machine.runs[1]
  end)
  return table.remove(tables.sorted_by(with_runs, function(machine)
    return machine.runs[1].stamp
  end))
end

---@param arranged Results
---@return Answer? found The one that opens the page.
function shown.newest(arranged)
  local machine = shown.machine(arranged)
  local found = machine and shown.answer(machine)
  if not (machine and found) then
    return nil
  end
  -- Runs with a local build are filed apart from those of releases, and neither may vanish unsaid.
  local records =
    tables.flatten(tables.map(tables.filter_by(arranged.machines, "title", machine.title), runs_of))
  local names = tables.unique(tables.pluck(tables.pluck(records, "corpus"), "name"))
  found.left_out = tables.without(names, answer.tree_names(found))
  return found
end

return shown
