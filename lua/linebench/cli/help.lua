---Help and completions, which lua-argparse makes from the commands' descriptions.
local argparse = require "argparse"
local global_flags = require "linebench.cli.flags"
local registry = require "linebench.base.registry"
local tables = require "linebench.base.tables"

local help = {}

local SUMMARY = "A benchmark harness for line counters: the same tree, equal work, and the machine's state "
  .. "beside every number."

local GROUPS = {
  { title = "Is it slower, and why?", "gate", "ab", "compare", "bisect", "insights", ends_part = true },
  { title = "Which line counter is best?", "demo", "fetch", "check", "run", "accuracy", ends_part = true },
  { title = "Results:", "report", "verify", "export", is_brief = true },
  { title = "This machine:", "status", "noise", "census", is_brief = true },
  { title = "The Benchmarks Game:", "game", is_brief = true },
  {
    title = "Extending it:",
    "definition",
    "plugin",
    "script",
    "completions",
    is_brief = true,
    ends_part = true,
  },
}

local function add_flags(node, list)
  return tables.map(list, function(flag)
    local names = (flag.short and "-" .. flag.short .. " " or "") .. "--" .. flag.name
    local option = flag.value and node:option(names):argname(flag.value) or node:flag(names)
    option:description(flag.help)
    if flag.repeats then
      option:count("*")
    end
    return option
  end)
end

local function lay_out(node)
  return node:add_help(false):help_max_width(100):help_description_margin(32):usage_max_width(100)
end

---@param command Command
local function describe(node, command)
  lay_out(node):description(command.description or command.summary)
  if command.example then
    node:epilog("Example: " .. command.example)
  end
  for _, argument in ipairs(command.arguments or {}) do
    local count = argument.many and (argument.optional and "*" or "+") or (argument.optional and "?" or 1)
    node:argument(argument.name, argument.help):args(count)
  end
  node:group("Flags", table.unpack(add_flags(node, command.flags or {})))
  for _, subcommand in ipairs(command.commands or {}) do
    describe(node:command(subcommand.name):summary(subcommand.summary), subcommand)
  end
  return node
end

local function add_global_flags(node)
  return node:group("Flags of every command", table.unpack(add_flags(node, global_flags)))
end

---@param title string Such as `linebench run`.
---@param command Command
---@return string synopsis The title with the command's arguments.
function help.synopsis(title, command)
  local parts = { title, command.commands and "COMMAND" or nil }
  for _, argument in ipairs(command.arguments or {}) do
    local shown = argument.name:upper() .. (argument.many and "..." or "")
    parts[#parts + 1] = argument.optional and "[" .. shown .. "]" or shown
  end
  return table.concat(parts, " ")
end

---@param title string Such as `linebench run`.
---@param command Command
---@return table parser For that command alone.
function help.for_command(title, command)
  local usage = ("Usage: %s [flags]"):format(help.synopsis(title, command))
  return add_global_flags(describe(argparse(title), command)):usage(usage)
end

---@return table parser With every command.
function help.whole()
  local root = lay_out(argparse("linebench", SUMMARY)):usage("Usage: linebench COMMAND [flags]")
  for _, command in ipairs(registry.all("command")) do
    describe(root:command(command.name):summary(command.summary), command)
  end
  return add_global_flags(root)
end

---@param commands Command[]
---@param prefix? string
---@return {title: string, command: Command}[] leaves The commands that can be run, subcommands included.
function help.leaves(commands, prefix)
  local leaves = {}
  for _, command in ipairs(commands) do
    local title = (prefix and prefix .. " " or "") .. command.name
    local own = { { title = title, command = command } }
    tables.extend(leaves, command.commands and help.leaves(command.commands, title) or own)
  end
  return leaves
end

---@return string help The commands by what they are for, on one screen.
function help.overview()
  local lines, rest = { "Usage: linebench COMMAND [flags]" }, registry.all("command")
  local function list(commands)
    for _, command in ipairs(commands) do
      table.insert(lines, ("   %-10s %s"):format(command.name, command.summary))
    end
  end
  for _, group in ipairs(GROUPS) do
    local commands = tables.map(group, function(name)
      return tables.find_by(rest, "name", name)
    end)
    rest = tables.without(rest, commands)
    if group.is_brief then
      table.insert(lines, ("%-21s %s"):format(group.title, table.concat(group, ", ")))
    else
      tables.extend(lines, { group.title })
      list(commands)
    end
    tables.extend(lines, group.ends_part and { "" } or nil)
  end
  tables.extend(lines, rest[1] and { "From plugins:" })
  list(rest)
  table.insert(lines, 2, "")
  table.insert(lines, "`linebench COMMAND --help` explains one; `linebench help all` lists every flag.")
  return table.concat(lines, "\n")
end

---@return string help The commands, then each one's flags.
function help.everything()
  local parts =
    { help.whole():get_help(), "", "Flags by command (`linebench COMMAND --help` explains them):" }
  for _, leaf in ipairs(help.leaves(registry.all("command"))) do
    local line = ("   %-14s"):format(leaf.title)
    for _, flag in ipairs(leaf.command.flags or {}) do
      if #line + #flag.name + 3 > 100 then
        parts[#parts + 1], line = line, (" "):rep(17)
      end
      line = line .. " --" .. flag.name
    end
    parts[#parts + 1] = line:find("--", 1, true) and line or nil
  end
  return table.concat(parts, "\n")
end

return help
