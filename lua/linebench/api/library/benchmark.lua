---Counters, corpora, whole benchmarks and their records.
local api = require "linebench.api"
local checked = require "linebench.api.checked"
local counts = require "linebench.counters.work.counts"
local errors = require "linebench.base.errors"
local flags = require "linebench.counters.options"
local json = require "linebench.base.json"
local launcher = require "linebench.counters.instances.launcher"
local lineup = require "linebench.counters.instances.lineup"
local listing = require "linebench.counters.work.listing"
local options = require "linebench.base.options"
local registry = require "linebench.base.registry"
local request = require "linebench.api.request"
local schema = require "linebench.base.schema"
local shapes = require "linebench.base.schema.shapes"
local tables = require "linebench.base.tables"
local targets = require "linebench.counters.targets"

local define = checked.define
local library = {}

local WORDS = schema.list(schema.word)

local function optional(key, shape)
  return { key, shape, optional = true }
end

local SELECTION = options.fields(flags.INSTANCES)
local TREE = { { "target", schema.word } }
local TARGET = tables.concat(TREE, options.fields { flags.extensions })

local function options_of(...)
  return { "options", schema.table(tables.concat(...)), default = {} }
end

local function catalog()
  return require("linebench.counters.definitions").load(api.context)
end

function library.counters()
  return tables.keys(catalog().counters)
end

function library.corpora()
  return tables.keys(catalog().corpora)
end

local function resolve(chosen, caller)
  return targets.inspect(targets.resolve_one(api.context, chosen.target, chosen.extensions, caller))
end

library.corpus = define("lb.corpus", { options_of(TARGET) }, function(chosen)
  local target = resolve(chosen, "lb.corpus")
  return {
    name = target.corpus.name,
    directory = target.directory,
    extensions = tables.concat(target.corpus.extensions),
    files = target.corpus.files,
    commit = target.head,
    pinned = target.corpus.commit ~= nil,
  }
end)

library.instances = define("lb.instances", { options_of(SELECTION) }, function(chosen)
  return tables.map(lineup.select(api.context, chosen).instances, function(instance)
    local public = {
      name = instance.name,
      counter = instance.counter.name,
      binary = instance.binary,
      program = instance.program or instance.binary,
      sha256 = instance.sha256,
      version = instance.version,
      filters_languages = instance.counter.filters,
      origin = tables.merge(instance.origin),
      args = tables.concat(instance.args),
      env = json.object(tables.merge(instance.env)),
      extensions = instance.counter.only_extensions and tables.concat(instance.counter.only_extensions),
    }
    api.instances[public] = instance
    return public
  end)
end)

local COUNTING = schema.table {
  { "directory", shapes.path },
  optional("extensions", require("linebench.counters.definitions.extensions").shape),
  optional("by_file", schema.boolean),
  optional("timeout", shapes.positive),
}

---@param instance Instance
local function count_by_file(instance, launches, work)
  local listed, failure = listing.ask(launches, instance, work)
  if not listed then
    return nil, assert(failure).text, assert(failure).kind
  end
  local by_file = {}
  for path, count in pairs(listing.by_path(work.directory, listed.files)) do
    by_file[path] = { lines = count.lines, code = count.code, comments = count.comments }
  end
  return { by_file = json.object(by_file), unreported = listed.unreported }
end

library.count = define(
  "lb.count",
  { { "instance", request.INSTANCE }, { "options", COUNTING } },
  function(instance, chosen)
    local launches = launcher.new(api.context, { instance }, chosen.timeout)
    local work = { directory = targets.existing_directory(chosen.directory), extensions = chosen.extensions }
    local is_spelled, problem = errors.attempt(launcher.languages, instance.counter, work.extensions or {})
    if not is_spelled then
      return nil, problem.message, "not_started"
    elseif chosen.by_file then
      return count_by_file(instance, launches, work)
    end
    local taken = counts.capture(instance, launches, work)
    if taken.failure then
      return nil, taken.failure.text, taken.failure.kind
    end
    return tables.merge(taken.counts, { unreported = taken.unreported or {} })
  end
)

library.commands = define(
  "lb.commands",
  { options_of(TARGET, SELECTION, { { "same_work", schema.boolean, default = true } }) },
  function(chosen)
    local target = resolve(chosen, "lb.commands")
    local instances = lineup.select(api.context, chosen, target.corpus).instances
    local launches = launcher.new(api.context, instances)
    local work =
      { directory = target.directory, extensions = chosen.same_work and target.corpus.extensions or nil }
    return tables.map(instances, function(instance)
      if chosen.same_work and not instance.counter.filters then
        local words =
          "lb.commands leaves out %s, which has no language filter; `same_work = false` includes it"
        api.context.console:warn(words:format(instance.name))
        return nil
      end
      return request.as_command(launches:command(instance, work))
    end)
  end
)

---A command as a function, with its flags as the fields of one table.
---@param name string
---@param carry_out fun(chosen: table): SessionResult
local function define_job(name, carry_out)
  local caller, command = "lb." .. name, registry.get("command", name)
  local fields = options.fields(command.flags)
  return define(caller, { options_of(TREE, fields) }, function(chosen)
    local is_bare = tables.find_by(command.flags, "name", "same-work") and not chosen.same_work
    targets.resolve_one(api.context, chosen.target, chosen.extensions, caller, is_bare)
    local _ <close> = api.context:redirect_results(chosen.out)
    local result = carry_out(chosen)
    return { status = result.status, directory = result.directory, record = result.record }
  end)
end

library.run = define_job("run", function(chosen)
  return require("linebench.counters.run.measure").corpora(api.context, chosen)[1]
end)

local function mention_large_limits(caller, chosen)
  local limits = type(chosen.fail_above) == "table" and tables.values(chosen.fail_above)
    or { chosen.fail_above }
  for _, limit in ipairs(limits) do
    if limit >= 1 then
      local words = "warning: %s: `fail_above` is a fraction, so this gate allows %g%%; 3%% is 0.03"
      api.context.console:error(words:format(caller, limit * 100))
    end
  end
end

library.ab = define_job("ab", function(chosen)
  mention_large_limits("lb.ab", chosen)
  return require "linebench.jobs.ab.measure"(api.context, chosen)[1]
end)

library.compare_commands = define("lb.compare_commands", {
  options_of(
    { { "commands", shapes.filled_list(schema.word) } },
    options.fields(require("linebench.jobs.compare").flags)
  ),
}, function(chosen)
  mention_large_limits("lb.compare_commands", chosen)
  local _ <close> = api.context:redirect_results(chosen.out)
  local result = require "linebench.jobs.compare.measure"(api.context, chosen)
  return { status = result.status, directory = chosen.out and result.directory, record = result.record }
end)

local FETCH = {
  optional("counters", WORDS),
  optional("corpora", WORDS),
  optional("latest", schema.boolean),
  optional("allow_elevated", schema.boolean),
}

library.fetch = define("lb.fetch", { options_of(FETCH) }, function(chosen)
  local result = require("linebench.jobs.fetch.fetch").run(api.context, chosen)
  return tables.map(tables.concat(result.counters, result.corpora), function(item)
    return { name = item.name, outcome = item.outcome, path = item.path, error = item.error }
  end)
end)

library.census = define(
  "lb.census",
  { { "directory", shapes.path }, optional("extensions", shapes.filled_list(schema.word)) },
  function(directory, extensions)
    local taken = require("linebench.counters.work.census").take(targets.existing_directory(directory), {
      extensions = extensions
        and tables.map(extensions, require("linebench.counters.definitions.extensions").clean),
    })
    return { files = taken.files, lines = taken.lines, bytes = taken.bytes }
  end
)

return library
