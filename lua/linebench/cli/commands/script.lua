local arguments = require "linebench.cli.arguments"
local errors = require "linebench.base.errors"
local global_flags = require "linebench.cli.flags"
local help = require "linebench.cli.help"
local options = require "linebench.base.options"
local read_line = require("linebench.cli.line").read
local script = require "linebench.api.script"
local settings = require "linebench.cli.settings"

---What `lb.arguments` does. The flags of every command were settled before the script started.
---@param usage Command
---@param context Context
local function parse(title, usage, words, context)
  local line = read_line(words, title, usage)
  if line.globals.help then
    context.console:line((help.for_command(title, usage):get_help():gsub("%s*Flags of every command.*", "")))
    return nil
  end
  local args = arguments.of(line)
  for _, flag in ipairs(global_flags) do
    local key = options.key_of(flag)
    if flag.repeats and args[key][1] or not flag.repeats and args[key] then
      errors.refuse("`--%s` is a flag of linebench itself; put it before the script's name", flag.name)
    end
    args[key] = nil
  end
  settings.apply(context.settings, args)
  return args
end

---@type Command
return {
  order = 200,
  keeps_name = true,
  summary = "Run a Lua file with the linebench API",
  description = 'Run a Lua file, with its words in `arg` and the API in require("linebench").api(1).',
  arguments = { { name = "file", help = "The script. What follows is passed to it unread." } },
  verbatim = true,
  run = function(args, context)
    local status = script.run(args.file, args.rest, function(usage)
      return parse("linebench script " .. args.file, usage, args.rest, context)
    end)
    return { status = status }
  end,
}
