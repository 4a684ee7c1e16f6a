---linebench.toml: a project's benchmarks, each with the options that `compare` or `ab` would be given.
local document = require "linebench.base.toml.document"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local key_of = require("linebench.base.options").key_of
local keys = require "linebench.suite.keys"
local metrics = require "linebench.engine.metrics"
local numbers = require "linebench.suite.numbers"
local paths = require "linebench.base.paths"
local shell = require "linebench.base.shell"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local suite = {}

suite.FILE_NAME = "linebench.toml"
suite.MOST_BENCHMARKS = 500

local USUAL_LIMIT = 0.03
local SHELL_LINES = tables.set { "command", "setup", "prepare", "conclude", "cleanup" }
local PLAIN_TEXTS = tables.set { "env", "input", "output", "target", "pattern", "json" }

---@class BenchmarkOptions: CompareOptions, AbOptions
---@field command? string
---@field counter? string
---@field pattern? string
---@field json? string
---@field reader? string
---@field unit? string
---@field more_is_better? boolean

---@class Benchmark
---@field name string
---@field line integer Of its table.
---@field options BenchmarkOptions

---@class Suite
---@field build? string
---@field budget? number
---@field benchmarks Benchmark[] In the file's order.

---@alias Lister fun(glob: string): string[] The files that match, from the top of the repository.

---@param given table<string, any> By key, with those of the top.
---@param refuse fun(key: string?, format: string, ...)
local function require_sense(given, refuse)
  local sources = tables.filter(keys.OF_NUMBERS, function(key)
    return given[key]
  end)
  local printing = sources[1]
  if (given.command == nil) == (given.counter == nil) then
    refuse(nil, 'needs either a `command`, as in "{binary} input.txt", or a `counter` and a `target`')
  elseif given.counter and not given.target then
    refuse("counter", "needs a `target`: a corpus or a folder")
  elseif sources[2] then
    refuse(sources[2], "does not go with `%s`; keep one", printing)
  elseif printing and (given.output or given["same-output"]) then
    refuse(printing, "does not go with `output` or `same-output`; drop one")
  elseif not (given.pattern or given.json) and (given.unit or given["more-is-better"]) then
    refuse(given.unit and "unit" or "more-is-better", "describes a printed number; add `pattern` or `json`")
  elseif (given.command or ""):find("{file}", 1, true) and not given.files then
    refuse("command", 'has {file}, which needs a glob, as in files = "bench/*.txt"')
  end
  local known = tables.pluck(metrics.all(), "name")
  tables.extend(known, { (given.command or ""):find("{binary}", 1, true) and "size" or nil })
  tables.extend(known, { printing and "printed" })
  local limits = type(given["fail-above"]) == "table" and tables.keys(given["fail-above"]) or nil
  for _, name in ipairs(tables.without(tables.concat(limits, { given.metric }), known)) do
    local advice = name == "size" and "`size` needs {binary} in the command"
      or name == "printed" and "`printed` needs a `pattern`, `json` or `reader`"
      or text.suggest(name, known)
    refuse(
      name == given.metric and "metric" or "fail-above",
      "names `%s`, which is no metric here; %s",
      name,
      advice
    )
  end
  if printing and not tables.index_of(limits or { given.metric or "printed" }, "printed") then
    refuse(printing, 'reads a number that no limit is on; write fail-above = "printed=3%%,wall=5%%", say')
  end
end

---@param given table<string, any>
---@param list Lister
---@return {name: string, values: table<string, string>}[] variants One for each file and combination.
local function variants_of(name, given, list, refuse)
  local variants = { { name = name, values = {} } }
  local function multiply(key, placeholder, choices)
    local is_used = tables.find(tables.keys(tables.merge(SHELL_LINES, PLAIN_TEXTS)), function(other)
      local value = given[other] or ""
      return (type(value) == "table" and table.concat(value) or value):find(
        "{" .. placeholder .. "}",
        1,
        true
      )
    end)
    if not is_used then
      refuse(key, "changes nothing; put {%s} into the command", placeholder)
    elseif #variants * #choices > suite.MOST_BENCHMARKS then
      refuse(key, "gives more than %d benchmarks; name fewer", suite.MOST_BENCHMARKS)
    end
    variants = tables.flatten(tables.map(variants, function(variant)
      return tables.map(choices, function(choice)
        local values = tables.merge(variant.values, { [placeholder] = choice.value })
        return { name = variant.name .. "/" .. choice.label, values = values }
      end)
    end))
  end
  if given.files then
    multiply(
      "files",
      "file",
      tables.flatten(tables.map(given.files, function(typed)
        local glob = typed:gsub("^%./", "")
        local found, folder = list(glob), glob:match("^[^*?[]*/") or ""
        if not found[1] then
          refuse("files", "has `%s`, which matches no file that git takes; write it from the top", typed)
        end
        return tables.map(found, function(path)
          return { value = path, label = path:sub(#folder + 1) }
        end)
      end))
    )
  end
  for _, parameter in ipairs(tables.keys(given.parameters or {})) do
    multiply(
      "parameters",
      parameter,
      tables.map(given.parameters[parameter], function(value)
        return { value = value, label = parameter .. "=" .. value }
      end)
    )
  end
  return variants
end

---@return BenchmarkOptions
local function options_of(given, values)
  local options = { fail_above = USUAL_LIMIT }
  for _, key in ipairs(tables.without(tables.keys(given), { "files", "parameters" })) do
    local function fill(typed)
      return SHELL_LINES[key] and shell.fill(typed, values) or (typed:gsub("{([%w_]+)}", values))
    end
    local value = given[key]
    if SHELL_LINES[key] or PLAIN_TEXTS[key] then
      value = type(value) == "table" and tables.map(value, fill) or fill(value)
    end
    options[key_of { name = key }] = value
  end
  return options
end

---@param file Document
---@param top table Checked.
---@param name string
---@param list Lister
---@return Benchmark[]
local function expand(file, top, name, list)
  local own, given = top.bench[name], {}
  local function refuse(key, ...)
    file:refuse(key and own[key] == nil and { key } or { "bench", name, key }, ...)
  end
  local is_counter = own.counter or not own.command and top.counter
  local foreign = is_counter and tables.concat({ "command" }, keys.FOR_COMMANDS, keys.OF_NUMBERS)
    or tables.concat({ "counter" }, keys.FOR_COUNTERS)
  for _, key in ipairs(tables.without(keys.INHERITED, foreign)) do
    given[key] = top[key]
  end
  for _, key in ipairs(foreign) do
    if own[key] ~= nil then
      refuse(key, "does not go with a %s; remove it", is_counter and "counter" or "command")
    end
  end
  given = tables.merge(given, own)
  require_sense(given, refuse)
  return tables.map(variants_of(text.trim(name), given, list, refuse), function(variant)
    return {
      name = text.one_line(text.valid_utf8(variant.name)),
      line = file.line_of { "bench", name },
      options = options_of(given, variant.values),
    }
  end)
end

---@param file Document
---@param list Lister
---@return Suite
function suite.of(file, list)
  local entries = type(file.value.bench) == "table" and file.value.bench or {}
  if entries[1] then
    file:refuse({ "bench" }, "is a list; give each benchmark a table with its name, as in [bench.parse]")
  end
  for _, name in ipairs(tables.keys(entries)) do
    file:refuse_strays(keys.OF_SUITE, { "bench", name })
  end
  local top, benchmarks, is_taken = file:check(keys.SHAPE), {}, {}
  if not next(top.bench or {}) then
    errors.refuse("%s has no benchmark; add a table such as [bench.start-up] with a `command`", file.path)
  end
  for _, name in ipairs(tables.keys(top.bench)) do
    for _, benchmark in ipairs(expand(file, top, name, list)) do
      if is_taken[benchmark.name] or benchmark.name == "" then
        file:refuse(
          { "bench", name },
          "gives the name `%s`, which is empty or taken; change it",
          benchmark.name
        )
      elseif #benchmarks == suite.MOST_BENCHMARKS then
        file:refuse({ "bench", name }, "makes more than %d benchmarks; name fewer", suite.MOST_BENCHMARKS)
      end
      benchmarks[#benchmarks + 1], is_taken[benchmark.name] = benchmark, true
    end
  end
  return { build = top.build, budget = top.budget, benchmarks = tables.sorted_by(benchmarks, "line") }
end

local function names_in(listed)
  return tables.sorted(tables.unique(text.matches(listed or "", "[^\0]+")))
end

---Reads the checkout's file, and changes to its folder, since its paths are written from there.
---@param repository Repository
---@return Suite
function suite.enter(repository)
  local top = repository.directory
  if not files.kind(paths.join(top, suite.FILE_NAME)) then
    errors.refuse("%s has no %s; `linebench gate --init` writes a first one", top, suite.FILE_NAME)
  elseif system.real_path(".") ~= system.real_path(top) and not (system.enter and system.enter(top)) then
    errors.refuse("the benchmarks run at the top of the repository; change to %s", top)
  end
  return suite.of(document.read(suite.FILE_NAME), function(glob)
    local words = { "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)" .. glob }
    return tables.filter(names_in(repository:ask(words)), files.kind)
  end)
end

---@param repository Repository
---@param commit Commit
---@return Suite? committed Nil if it has no file.
function suite.at(repository, commit)
  local source = repository:ask { "cat-file", "blob", commit.id .. ":" .. suite.FILE_NAME }
  local nothing = source and repository:git({ "hash-object", "-t", "tree", "--stdin" }, { input = "" })
  return source
    and suite.of(document.parse(suite.FILE_NAME, source .. "\n"), function(glob)
      local words = { "diff-tree", "-r", "-z", "--name-only", nothing, commit.tree, "--", ":(glob)" .. glob }
      return names_in(repository:ask(words))
    end)
end

---A name stands for itself and for all beneath it, and `*` for any text.
---@param typed string
---@param name string
---@return boolean
function suite.is_meant(typed, name)
  local rest, pieces = name .. "/", text.matches(typed .. "/*", "([^*]*)%*")
  for index, piece in ipairs(pieces) do
    local first, last = rest:find(piece, 1, true)
    if not first or index == 1 and first > 1 then
      return false
    end
    rest = rest:sub(last + 1)
  end
  return true
end

---@param benchmarks Benchmark[]
---@param typed string[] None stands for all.
---@param flag string
---@return Benchmark[]
function suite.choose(benchmarks, typed, flag)
  local is_chosen = {}
  for _, word in ipairs(typed) do
    local meant = tables.filter(benchmarks, function(benchmark)
      return suite.is_meant(word, benchmark.name)
    end)
    if not meant[1] then
      local names = tables.pluck(benchmarks, "name")
      errors.refuse("--%s %s matches no benchmark; %s", flag, word, text.suggest(word, names))
    end
    is_chosen = tables.merge(is_chosen, tables.set(meant))
  end
  return tables.filter(benchmarks, function(benchmark)
    return not typed[1] or is_chosen[benchmark]
  end)
end

---@param repository Repository
---@param name string `--bench`.
---@param args table The command's other options, which win.
---@return table args With the benchmark's command and build.
function suite.lend(repository, name, args)
  local read = suite.enter(repository)
  local chosen = { tables.find_by(read.benchmarks, "name", name) }
  chosen = chosen[1] and chosen or suite.choose(read.benchmarks, { name }, "bench")
  local options = chosen[1].options
  local limits = type(options.fail_above) == "table" and options.fail_above --[[@as table]] or { wall = 0 }
  local is_printed = numbers.is_printed(options)
  local lent = tables.merge(options, {
    build = read.build,
    repo = repository.directory,
    counters = options.counter and { options.counter },
    metric = options.metric or is_printed and "printed" or not limits.wall and tables.keys(limits)[1] or nil,
  })
  lent.fail_above, lent.runs, lent.json = nil, nil, nil
  for key, value in pairs(args) do
    if lent[key] == nil or type(value) ~= "table" or next(value) then
      lent[key] = value
    end
  end
  if chosen[2] then
    errors.refuse("--bench %s stands for several benchmarks; name one, such as %s", name, chosen[1].name)
  elseif lent.metric == "printed" or lent.metric == "size" then
    errors.refuse(
      "%s is judged by a number that only `gate` reads; add --metric wall, or see `gate --history`",
      name
    )
  end
  return lent
end

return suite
