-- The words of a command line, one to a line. They are read, and no command runs.
local arguments = require "linebench.cli.arguments"
local extensions = require "linebench.counters.definitions.extensions"
local given = require "linebench.counters.instances.given"
local help = require "linebench.cli.help"
local read_line = require("linebench.cli.line").read
local registry = require "linebench.base.registry"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local LINES = {
  "run linux, jdk --runs=2 --counters a, b --given a@x=~/a --args a@x=-j --env a@x=V=1 -y --timeout 0.5",
  "--json --config c check tree/ --extensions .RS,c --definition a=a.toml --given a=a",
  "ab tree --json out.json --counters a --rev main --rev .",
  "ab tree --given a=a --given a@b=b --label a=x",
  "fetch --counters all --latest --add a --add b",
  "script file.lua --anything -- else",
}

return function()
  local words = { "--", "-h", "--json", "all" }
  for _, leaf in ipairs(help.leaves(registry.all("command"))) do
    words[#words + 1] = leaf.title:gsub(" ", "\n")
    for _, flag in ipairs(leaf.command.flags or {}) do
      words[#words + 1] = "--" .. flag.name .. (flag.value and "\n1" or "")
    end
  end
  return {
    seeds = tables.map(LINES, function(line)
      return (line:gsub(" ", "\n"))
    end),
    words = words,
    feed = function(input)
      local argv = text.matches(input:gsub("\0", "") .. "\n", "([^\n]*)\n")
      local read = read_line(argv)
      arguments.refuse_unknown_command(read)
      local args = arguments.of(read)
      if args.given and args.env then
        given.gather({ given = {} }, args)
      end
      return not args.extensions or extensions.normalise(args.extensions)
    end,
  }
end
