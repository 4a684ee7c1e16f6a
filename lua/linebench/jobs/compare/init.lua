local options = require "linebench.base.options"
local revisions = require "linebench.revisions.options"
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"

local HELP = {
  out = "Keep a record in this folder. Without it nothing is written.",
  runs = "The pairs to take. By default at least 4, and 2.5 s for each command.",
  warmup = "Untimed executions first; 1 by default.",
  schedule = "interleaved (the default), turns, shared, or auto (with --rev): the finest that is sound.",
}

local comparison_flags = tables.map(require "linebench.comparison.options", function(flag)
  return tables.merge(flag, { help = HELP[flag.name] })
end)

local SWEEP = "write --sweep n=1,2,4 or --sweep n=1..8"

---@type Command
return {
  order = 56,
  summary = "Tell whether one command is slower than another",
  example = "linebench compare 'gzip -1 -c FILE' 'gzip -9 -c FILE'",
  arguments = { { name = "commands", many = true, help = "Each in quotes. The first is the base." } },
  takes_text = true,
  flags = tables.concat({
    {
      name = "name",
      value = "TEXT",
      repeats = true,
      shape = schema.list(schema.word),
      help = "What to call a command. Give one for each, in their order.",
    },
    options.word(
      "sweep",
      "Put each value in place of {NAME}, as n=1,2,4 or n=1..8. It takes neither --rev nor "
        .. "--fail-above.",
      { value = "NAME=VALUES" }
    ),
    revisions.rev,
    revisions.repo,
    revisions.build,
    options.path(
      "export-json",
      "Write the times in the layout of hyperfine 1. The scripts of hyperfine 2 expect another."
    ),
  }, require "linebench.comparison.commands.options", comparison_flags),
  refuses = {
    ["parameter-list"] = SWEEP,
    ["parameter-scan"] = SWEEP,
    ["command-name"] = "write --name",
    ["ignore-failure"] = "name the exit codes to allow, as in --ok-exit 0,1",
    ["export-markdown"] = "write --markdown",
  },
  run = function(args, context)
    local result, own = require "linebench.jobs.compare.measure"(context, args)
    local outcome = require "linebench.comparison.outcome"(own, result, "compare")
    outcome.json.sweep = require("linebench.jobs.compare.sweep").rows(result.record)
    return outcome
  end,
}
