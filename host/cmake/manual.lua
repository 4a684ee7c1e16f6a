-- linebench script manual.lua TEMPLATE
-- Prints the man page: the template, with the commands and flags that the program has now.
local global_flags = require "linebench.cli.flags"
local help = require "linebench.cli.help"
local registry = require "linebench.base.registry"
local runtime = require "host.runtime"
local tables = require "linebench.base.tables"

local ESCAPES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ['"'] = "\\(dq", ["~"] = "\\(ti" }

---Help text as roff. It stays text, but for `code`, which turns bold.
local function roff(words)
  local escaped = words:gsub("[\\'\"~-]", ESCAPES):gsub("`([^`]*)`", "\\fB%1\\fR")
  escaped = escaped:gsub("[\194-\244][\128-\191]+", function(character)
    return ("\\[u%04X]"):format(utf8.codepoint(character))
  end)
  return (escaped:gsub("%f[^\n\0]%.", "\\&."))
end

local function bold(words)
  return "\\fB" .. roff(words) .. "\\fR"
end

local function italic(words)
  return "\\fI" .. roff(words) .. "\\fR"
end

---@param flag Flag
local function flag_item(flag)
  local tag = (flag.short and bold("-" .. flag.short) .. ", " or "") .. bold("--" .. flag.name)
  local said = (flag.help or "") .. (flag.repeats and " May be repeated." or "")
  return (".TP\n%s%s\n%s"):format(tag, flag.value and " " .. italic(flag.value) or "", roff(said))
end

---@param argument Argument
local function argument_item(argument)
  return (".TP\n%s\n%s"):format(italic(argument.name:upper()), roff(argument.help))
end

---@param leaf {title: string, command: Command}
local function command_section(leaf)
  local command = leaf.command
  local heading = {
    (".SS %s"):format(roff(help.synopsis("linebench " .. leaf.title, command))),
    roff(command.description or command.summary .. "."),
  }
  local items = tables.concat(
    heading,
    tables.map(command.arguments or {}, argument_item),
    tables.map(command.flags or {}, flag_item)
  )
  return table.concat(items, "\n")
end

local template <close> = assert(io.open(arg[1]))
local page = template:read("a"):gsub("@([%u_]+)@", {
  DATE = os.date("!%Y-%m-%d", tonumber(os.getenv("SOURCE_DATE_EPOCH") or "")),
  VERSION = runtime.version,
  GLOBAL_FLAGS = table.concat(tables.map(global_flags, flag_item), "\n"),
  COMMANDS = table.concat(tables.map(help.leaves(registry.all("command")), command_section), "\n"),
})
assert(io.stdout:write(page))
assert(io.stdout:flush())
