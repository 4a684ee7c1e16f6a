-- Makes docs/reference.md from what the program declares.
require "linebench.builtins"
local files = require "linebench.base.files"
local help = require "linebench.cli.help"
local registry = require "linebench.base.registry"
local sources = require "linebench.api.sources"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

-- Braces name the module and the constant that hold a limit, and a unit if it counts bytes.
local LIMITS = {
  {
    "TOML: a definition, the conf, `linebench.toml`, a file of cases, the manifest",
    "{base/toml/scanner LIMIT_BYTES MB}; {base/toml/types LIMIT_DEPTH} levels of nesting",
  },
  {
    "JSON: a record, an export, a counter's counts",
    "{base/json LIMIT_BYTES MB}; {base/json LIMIT_DEPTH} levels of nesting; each count up to 2⁵³",
  },
  { "CSV", "{base/csv/init LIMIT_BYTES MB}; {base/csv/init LIMIT_CELLS} cells" },
  {
    "A counter's version answer",
    "1 MB within 60 s; the first {counters/instances/version LONGEST_BYTES KB} are recorded",
  },
  { "The output of git or cargo", "{base/process ANSWER_LIMIT_BYTES MB}" },
  { "The output of a script's program", "{api/library/process CAPTURE_LIMIT_BYTES MB}" },
  { "The output from which `gate` reads a number", "{suite/numbers MOST_PRINTED_BYTES MB}" },
  {
    "An HTTP answer",
    "{base/http BODY_LIMIT_BYTES MB}, with 1 MB of headers; {base/http MOST_REDIRECTS} redirects; "
      .. "30 s of silence",
  },
  { "A release", "{counters/fetch/github LIMIT_FILES} files" },
  { "A checksum file", "{counters/fetch/github CHECKSUM_LIMIT_BYTES MB}" },
  { "A download", "{base/http FILE_LIMIT_BYTES GB}" },
  {
    "An archive",
    "{counters/fetch/unpack LIMIT_ENTRIES} entries; {counters/fetch/unpack LIMIT_BYTES GB} unpacked; "
      .. "names of {counters/fetch/unpack LONGEST_NAME_BYTES} bytes, none absolute or climbing out",
  },
  { "A plugin or a script", "{api/sources CODE_LIMIT_BYTES MB}" },
  { "The name of a counter, a corpus or a tag", "{counters/definitions/names LONGEST_BYTES} bytes" },
  { "`--runs`, `--warmup`", "{base/options MOST_COUNT}" },
  { "`compare --sweep`", "{jobs/compare/sweep MOST_VALUES} values" },
  { "`linebench.toml`", "{suite/init MOST_BENCHMARKS} benchmarks" },
  { "`--schedule turns` and `shared`", "16 commands" },
  {
    "An ignore file in `check --explain`",
    "One above {counters/work/explain/ignores LIMIT_BYTES MB} is passed over, "
      .. "as is a rule above {counters/work/explain/ignores LONGEST_RULE_BYTES} bytes",
  },
  { "A function's name in a profile", "The first {engine/profiler/names LONGEST_BYTES} bytes are kept" },
}

local function limit(module, name, unit)
  local source = assert(files.read("lua/linebench/" .. module .. ".lua"))
  local expression = assert(source:match("[ .]" .. name .. "%f[ ,][%u_, ]* = ([%d <]+)"), name)
  local value = assert(load("return " .. expression))()
  local shift = ({ KB = 10, MB = 20, GB = 30 })[unit]
  return shift and ("%d %s"):format(value >> shift, unit) or text.grouped(value)
end

-- Help is plain text, in which Markdown would read these as marks.
local function prose(sentence)
  return (
    ("`" .. sentence .. "`")
      :gsub("`[^`]*`", function(plain)
        return (plain:gsub("[*<]", "\\%0"))
      end)
      :sub(2, -2)
  )
end

local function table_of(header, rows)
  local lines = tables.map(tables.concat({ header }, rows), function(cells)
    return "| " .. table.concat(cells, "\0"):gsub("|", "\\|"):gsub("\0", " | ") .. " |"
  end)
  table.insert(lines, 2, ("|---"):rep(#header) .. "|")
  return table.concat(lines, "\n")
end

local function flag_row(flag)
  local spelled = (flag.short and "-" .. flag.short .. ", " or "") .. "--" .. flag.name
  return {
    "`" .. spelled .. (flag.value and " " .. flag.value or "") .. "`",
    prose(flag.help) .. (flag.repeats and " It can be repeated." or ""),
  }
end

local function command_parts(leaf)
  local command = leaf.command
  local rows = tables.map(command.arguments or {}, function(argument)
    return { "`" .. argument.name:upper() .. "`", prose(argument.help) }
  end)
  tables.extend(rows, tables.map(command.flags or {}, flag_row))
  return {
    "### " .. leaf.title,
    "    " .. help.synopsis("linebench " .. leaf.title, command),
    prose(command.description or command.summary:gsub("%.?$", ".", 1)),
    rows[1] and table_of({ "Argument or flag", "Meaning" }, rows) or nil,
  }
end

local function commands()
  local ours = tables.map(registry.all("command"), function(command)
    local _, source = registry.get("command", command.name)
    return (source == "built-in" or tables.find_by(sources.bundled(), "path", source)) and command or nil
  end)
  local leaves = help.leaves(ours)
  local index = tables.map(leaves, function(leaf)
    return { ("[`%s`](#%s)"):format(leaf.title, leaf.title:gsub(" ", "-")), prose(leaf.command.summary) }
  end)
  return tables.concat({
    table_of({ "Command", "Does" }, index),
    "### Flags of every command",
    table_of({ "Flag", "Meaning" }, tables.map(require "linebench.cli.flags", flag_row)),
  }, table.unpack(tables.map(leaves, command_parts)))
end

local function keys(shape)
  return table_of(
    { "Key", "Meaning" },
    tables.map(shape.fields, function(field)
      local default, note = field.default, ""
      if default == nil and not field.optional then
        note = " Required."
      elseif type(default) == "string" and default ~= "" then
        note = (' The default is "%s".'):format(default)
      end
      return { "`" .. field[1] .. "`", prose(assert(field.help, field[1] .. " has no help")) .. note }
    end)
  )
end

-- A section of the man page that is a list of terms.
local function terms(section, heading)
  local body = assert(files.read("docs/linebench.1.in")):match("\n%.SH " .. section .. "(\n.-\n)%.SH ")
  local rows = tables.map(text.matches(body:gsub("%.TP\n", "\0") .. "\0", "\0([^\0]+)"), function(item)
    local term, meaning = item:match("^%.%u+ ([^\n]+)\n(.*)\n$")
    meaning = meaning:gsub("\n%.[BI]R? (%S+) ?", " `%1`"):gsub("\n", " "):gsub("\\%(ti", "~")
    return { "`" .. term:gsub(' ", " ', "`, `") .. "`", meaning }
  end)
  return table_of({ heading, "Meaning" }, rows)
end

local function presets()
  local function spelled(words)
    return words[1] and "`" .. table.concat(words, "`, `") .. "`" or ""
  end
  local all = require "game.definition.presets"
  return table_of(
    { "Preset", "Extensions", "Looks for", "Options" },
    tables.map(tables.keys(all), function(name)
      local preset = all[name]
      return {
        spelled { name },
        spelled(tables.concat({ preset.extension }, preset.takes)),
        spelled(preset.command or { preset.version[1] }),
        spelled { preset.options and table.concat(preset.options, " ") },
      }
    end)
  )
end

return function()
  local counter = require("linebench.counters.definitions.counter").SHAPE
  local parts = tables.concat(
    {
      "<!-- Made from the program's declarations: build/linebench script tests/write_reference.lua -->",
      "# Reference",
      "[Commands](#commands), [exit status](#exit-status), [settings](#settings), [variables](#variables), "
        .. "[linebench.toml](#linebenchtoml), [definitions](#definitions) and [limits](#limits).",
      "## Commands",
      "`linebench COMMAND --help` prints the same, and `linebench help all` lists every flag.",
    },
    commands(),
    {
      "## Exit status",
      terms("EXIT STATUS", "Status"),
      "## Settings",
      "This is the `linebench.conf` that is made in the [data directory](platforms.md) on first use. A conf "
        .. "anywhere else is read only when `--config` names it, since it can name code to run.",
      "```toml\n" .. assert(files.read("definitions/linebench.conf.example")) .. "```",
      "## Variables",
      terms("ENVIRONMENT", "Variable"),
      "## linebench.toml",
      keys(require("linebench.suite.keys").SHAPE),
      "## Definitions",
      "### A corpus",
      keys(require("linebench.counters.definitions.corpus").SHAPE),
      "### A counter",
      keys(counter),
      "### A counter's `[run]`",
      keys(tables.find_by(counter.fields, 1, "run")[2]),
      "### A counter's `[explain]`",
      keys(tables.find_by(counter.fields, 1, "explain")[2]),
      "## The game's presets",
      presets(),
      "## Limits",
      "Larger input is refused with a message that says so. 1 MB is 2²⁰ bytes. A build has no time limit, "
        .. "and the output of a timed execution has no limit of size.",
      (table_of({ "Input", "Limit" }, LIMITS):gsub("{(%S+) ([%u_]+) ?(%u*)}", limit)),
    }
  )
  return table.concat(parts, "\n\n") .. "\n"
end
