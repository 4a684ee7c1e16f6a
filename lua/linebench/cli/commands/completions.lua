local errors = require "linebench.base.errors"
local help = require "linebench.cli.help"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local SHELLS = { "bash", "fish", "zsh" }

---@type Command
return {
  order = 900,
  summary = "Print a completion script for a shell",
  arguments = { { name = "shell", help = "bash, fish or zsh." } },
  prints_document = true,
  run = function(args, context)
    if not tables.index_of(SHELLS, args.shell) then
      errors.refuse("there are no completions for `%s`; %s", args.shell, text.suggest(args.shell, SHELLS))
    end
    local whole = help.whole()
    local script = whole[("get_%s_complete"):format(args.shell)](whole)
    if not context.settings.json then
      context.console:output(script)
    end
    return { json = { shell = args.shell, script = script } }
  end,
}
