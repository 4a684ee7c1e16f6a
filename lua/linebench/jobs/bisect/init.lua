local flags = require "linebench.counters.options"
local options = require "linebench.base.options"
local revisions = require "linebench.revisions.options"
local tables = require "linebench.base.tables"

local SELECTION = {
  counters = "The counter that the repository builds.",
  definition = true,
  args = true,
  ["keep-home"] = true,
  extensions = true,
  ["corpus-path"] = true,
  add = true,
}

local COMPARING = {
  metric = true,
  schedule = true,
  layouts = true,
  budget = "Time each comparison for this long at most; 60 by default.",
  why = "Find the cause of each culprit.",
  markdown = true,
  ["no-prep"] = true,
  yes = true,
  out = "Keep the record of each comparison in this folder. Without it none is written.",
}

---@type Command
return {
  order = 57,
  summary = "Find the commit that made it slower",
  example = "linebench bisect v1.0..main --build 'make && cp app {binary}' --command '{binary} input.txt'",
  arguments = { { name = "range", help = "GOOD..BAD, the quick commit and the slow one." }, flags.TARGET },
  flags = tables.concat(
    {
      options.word(
        "command",
        "Time this in place of a counter, with {dir} or {binary} for the revision.",
        { value = "LINE" }
      ),
      options.word(
        "bench",
        "Take the command and the build from this benchmark of linebench.toml. The search goes by "
          .. "time or memory, not by a printed number or the size."
      ),
      revisions.repo,
      revisions.build,
      options.switch("same-work", "Pin the counter to the corpus's languages."),
      flags.allow_unequal_exclusions,
    },
    options.chosen(flags.SELECTION, SELECTION),
    options.chosen(flags.EQUAL_WORK, { tolerance = true }),
    require "linebench.comparison.commands.options",
    options.chosen(require "linebench.comparison.options", COMPARING)
  ),
  uses_data_directory = true,
  run = function(args, context)
    return require("linebench.jobs.bisect.command")(context, args)
  end,
}
