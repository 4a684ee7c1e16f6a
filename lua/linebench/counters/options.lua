---The options that choose a tree and the instances to run over it.
local engine = require "linebench.engine.options"
local numbers = require "linebench.base.numbers"
local options = require "linebench.base.options"
local schema = require "linebench.base.schema"
local shapes = require "linebench.base.schema.shapes"
local tables = require "linebench.base.tables"

local flags = {}

local WORDS = schema.list(schema.word)

---The API takes a map by instance, or the list of values that the flag takes.
---@param value_shape Shape
---@param spell fun(name: string, value: any): any[] An entry of the map as items of that list.
local function by_instance(value_shape, spell)
  local map_shape = schema.refine(schema.map(value_shape), function(map)
    local typed = {}
    for _, name in ipairs(tables.keys(map)) do
      tables.extend(typed, spell(name, map[name]))
    end
    return typed
  end)
  return shapes.by_value("a table", function(value)
    return tables.is_list(value) and WORDS or map_shape
  end)
end

local PATHS = by_instance(shapes.path, function(name, path)
  return { name .. "=" .. path }
end)

local LABELS = by_instance(schema.word, function(name, label)
  return { name .. "=" .. label }
end)

local ARGUMENTS = by_instance(WORDS, function(name, words)
  return { { name = name, words = words } }
end)

local VARIABLES = by_instance(schema.map(schema.word), function(name, env)
  return tables.map(tables.keys(env), function(variable)
    return ("%s=%s=%s"):format(name, variable, env[variable])
  end)
end)

local function repeated(name, value, help, shape)
  return { name = name, value = value, help = help, shape = shape, repeats = true }
end

flags.add =
  repeated("add", "PATH", "Read a definition, or a folder of them. One with a built-in's name replaces it.")
flags.counters_dir =
  { name = "counters-dir", value = "DIR", help = "The fetched binaries (LINEBENCH_COUNTERS)." }
flags.corpus_path =
  { name = "corpus-path", value = "DIR", help = "A checkout named like its corpus, or the folder of them." }
flags.strict = options.switch("strict", "Exit 1 on unequal work or a dirty pinned corpus.")
flags.control = options.word(
  "control",
  "The instance that shows the machine's own movement. By default the conf's, or else the "
    .. "first. Keep it the same across runs that you compare."
)
flags.allow_unequal_exclusions = options.switch(
  "allow-unequal-exclusions",
  "Measure although the antivirus treats the counters differently."
)
flags.extensions = options.list(
  "extensions",
  "For a directory: the file extensions to count. By default its main ones: up to six of code, "
    .. "each with at least a tenth of the commonest one's files."
)

---@type Flag[]
flags.INSTANCES = {
  options.list(
    "counters",
    "The instances to measure, in this order. By default, all that have a binary and are not skipped."
  ),
  repeated(
    "given",
    "NAME=PATH",
    "Measure a binary of your own as NAME: a counter's name, or counter@tag to stand beside it.",
    PATHS
  ),
  repeated(
    "label",
    "NAME=TEXT",
    "What to call a given build in records and histories, such as its commit. One bare TEXT for "
      .. "each --given works too.",
    LABELS
  ),
  repeated("definition", "NAME=FILE", "Run that instance under this definition.", PATHS),
  repeated(
    "args",
    "NAME=TEXT",
    "More arguments for an instance, or for `all`. They follow the target, and are split at spaces.",
    ARGUMENTS
  ),
  repeated("env", "NAME=VAR=VALUE", "Set a variable for an instance.", VARIABLES),
  options.switch("keep-home", "Let each execution find what earlier ones left in its home, as a cache."),
  options.switch("from-path", "Take the counters from PATH, even if some were fetched."),
}

local function tolerance(typed)
  local fraction = numbers.percent(typed)
  return fraction and fraction <= 1 and fraction or nil,
    "a percentage from 0% to 100% with its sign, such as 0.5%"
end

local FRACTION = shapes.such_that(shapes.non_negative, function(fraction)
  return fraction <= 1
end, "must be a fraction from 0 to 1")

---@type Flag[]
flags.EQUAL_WORK = {
  options.percent(FRACTION, tolerance)(
    "tolerance",
    "How far counts may differ and still be equal work. By default the corpus's tolerance, or 1% "
      .. "for a folder; builds of one counter in a comparison must agree exactly."
  ),
  options.switch("stage", "Do the same work over a copy that holds only the chosen files."),
  options.switch("no-stage", "Make no such copy, even for a counter with no language filter."),
}

flags.SELECTION = tables.concat(
  flags.INSTANCES,
  { flags.extensions, flags.counters_dir, flags.corpus_path, flags.add, engine.timeout }
)

---@type Argument
flags.TARGETS = {
  name = "target",
  optional = true,
  many = true,
  help = "Corpora, `all`, or directories (LINEBENCH_TARGET).",
}
---@type Argument
flags.TARGET = { name = "target", optional = true, help = "A corpus, or a directory (LINEBENCH_TARGET)." }

return flags
