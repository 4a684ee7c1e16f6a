local options = require "linebench.base.options"
local revisions = require "linebench.revisions.options"
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"

local HELP = {
  ["fail-above"] = "One limit for every benchmark, in place of the file's.",
  budget = "Time the whole suite for this long at most; the file's, or 300.",
  schedule = true,
  layouts = true,
  why = "Find the causes of each benchmark that fails. This is outside the budget.",
  markdown = true,
  ["no-prep"] = true,
  yes = true,
  out = true,
}

local function names(name, help)
  return { name = name, value = "NAME", repeats = true, shape = schema.list(schema.word), help = help }
end

---@type Command
return {
  order = 54,
  summary = "Judge a change by the benchmarks in linebench.toml",
  example = "linebench gate --only parse",
  flags = tables.concat({
    options.switch("init", "Write a first linebench.toml that fits the project."),
    names("only", "Time only this benchmark, or those beneath it; * stands for any text."),
    names("accept", "Let this benchmark be slower. The result says so. An error is never accepted."),
    options.word(
      "history",
      "Time each commit against the one before, as v1.0..main. Each gets the whole budget and "
        .. "today's file; one that does not build is passed over.",
      { value = "RANGE" }
    ),
    tables.merge(revisions.rev, { help = "The base, and then the candidate: by default the working tree." }),
    revisions.repo,
  }, options.chosen(require "linebench.comparison.options", HELP)),
  run = function(args, context)
    return require("linebench.jobs.gate.command")(context, args)
  end,
}
