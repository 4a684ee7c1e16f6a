---Plain commands as the source of a comparison. The witness is what they print or write.
local checkout = require "linebench.comparison.commands.checkout"
local description = require "linebench.machine.description"
local errors = require "linebench.base.errors"
local gate = require "linebench.engine.gate"
local metrics = require "linebench.engine.metrics"
local paths = require "linebench.base.paths"
local recorded = require "linebench.revisions.recorded"
local repository = require "linebench.revisions.repository"
local secrets = require "linebench.base.secrets"
local session = require "linebench.results.session"
local set_up = require "linebench.comparison.commands.set_up"
local subjects = require "linebench.comparison.commands.subjects"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"
local witness = require "linebench.comparison.commands.witness"

local commands = {}

commands.STEPS = { "setup", "prepare", "conclude", "cleanup" }

-- Together about what hyperfine takes by default: ten executions, or three seconds.
local USUAL = { runs = 4, warmup = 1, seconds_each = 2.5 }
local UNSEEN = { kind = "unseen", text = "it could not be seen that the sides share nothing" }

---@param list PlainCommand[] Changed, so that no two have one name.
local function tell_apart(list)
  local taken = {}
  for index, command in ipairs(list) do
    command.name = text.one_line(text.valid_utf8(command.name))
    while taken[command.name] do
      command.name = ("%s (%d)"):format(command.name, index)
    end
    taken[command.name] = true
  end
end

---@param begun Session
---@param list PlainCommand[]
---@param options CommandOptions
---@param held Witness
local function describe(begun, list, options, held)
  local record = begun.record
  record.commands = tables.map(list, function(command, index)
    local kept = tables.merge(
      command,
      { output_sha256 = held.work == "same" and held.looks[index].product.sha256 or nil }
    )
    kept.values = nil
    return kept
  end)
  record.extended.timeout_s = options.timeout
  record.settings = {
    shell = options.shell or false,
    input = options.input,
    env = (options.env or {})[1] and options.env,
    output = held.work and held.looks[1].product.file,
    work = held.work,
  }
  local lines = options.shell and {} or tables.unique(tables.pluck(list, "line"))
  tables.extend(begun.warnings, tables.map(lines, subjects.warning))
  tables.extend(begun.warnings, description.warnings(paths.absolute(".")))
  if held.caches[1] then
    local words = "one command would find a cache that another left, so every execution starts without %s"
    table.insert(begun.warnings, words:format(recorded.some_of(tables.map(held.caches, paths.for_display))))
  end
end

---@param context Context
---@param list PlainCommand[] The base first.
---@param options CommandOptions
---@param parameter? string The sweep's.
---@return Source
function commands.source(context, list, options, parameter)
  tell_apart(list)
  local made = { kind = "compare", names = tables.pluck(list, "name"), usual = USUAL }
  local timed = tables.map(list, function(command)
    return subjects.of(context, command, options)
  end)
  local held, around = witness.new(context, list, timed, options), set_up.new(context, list, options)
  made.ending = errors.on_close(function()
    local _ <close> = around
    held:remove_caches()
  end)

  function made.witness(rules)
    around:run()
    local unseen = tables.without(gate.judged(rules.goal), { "wall" })[1]
    if unseen and around:has_own_servers() then
      errors.refuse(
        "each side has a server of its own, whose %s is not counted; judge wall time",
        metrics.named(unseen).title
      )
    end
    local seen = held:see(rules)
    if seen.touched then
      around:require_apart(seen.touched)
    end
    seen.has_server = around.has_server
    seen.obstacle = seen.obstacle
      or around.has_server and { kind = "server", text = "--setup has left a server" }
      or nil
    return seen
  end

  function made.begin(reserved)
    local program = secrets.mask(list[1].line):match("[^%s'\"]+"):match("([%w_-]+)[^/\\]*$") or "command"
    local begun = session.begin(reserved, {
      kind = "compare",
      folders = { "compare", program:sub(1, 40), description.platform() },
      directory = paths.absolute("."),
    })
    describe(begun, list, options, held)
    begun.record.parameter = parameter
    return begun
  end

  function made.parts()
    local function doubt(index, sampling)
      return held:doubt(index, sampling)
    end
    local function recheck(index)
      return held:recheck(index)
    end
    return {
      {
        name = "commands",
        label = "the commands",
        subjects = held.subjects,
        doubt = doubt,
        recheck = recheck,
      },
    }
  end

  return made
end

---@param options CommandOptions|{name: string[]?}
---@param count integer Of commands or revisions.
function commands.require_one_for_each(options, count)
  for _, step in ipairs(commands.STEPS) do
    local given = #(options[step] or {})
    if given > 1 and given ~= count or #(options.name or {}) > count then
      errors.refuse("give --name once for each command, and --%s once for each or once for all", step)
    end
  end
end

---@param line string
---@param index integer
---@param options CommandOptions|{name: string[]?}
---@param name? string If it is not the line.
---@return PlainCommand
function commands.of(line, index, options, name)
  local command = { name = (options.name or {})[index] or name or text.trim(line), line = line }
  for _, step in ipairs(commands.STEPS) do
    command[step] = (options[step] or {})[index] or (options[step] or {})[1]
  end
  return command
end

---@param options CommandOptions
---@return string? line One that runs around every execution, and may touch what both sides use.
local function shared_step(options)
  return tables.find(tables.concat(options.prepare, options.conclude), function(line)
    return not line:find("{tmp}", 1, true)
  end)
end

---@param lines string[]
---@param options CommandOptions
---@return string all Whatever may hold a placeholder.
function commands.typed(lines, options)
  local steps = tables.flatten(tables.values(options, commands.STEPS))
  return table.concat(tables.concat(lines, options.env, steps, { options.output }), " ")
end

---@param typed string
---@return string? placeholder The first that stands for a revision.
function commands.placeholder_in(typed)
  return typed:match("{binary}") or typed:match("{dir}")
end

---@param context Context
---@param line string
---@param options CompareOptions
---@return Program
function commands.program(context, line, options)
  local own = table.concat(tables.concat({ line }, options.env, options.prepare), " ")
  if commands.typed({ line }, options):find("{cache}", 1, true) then
    errors.refuse("{cache} is for the build line alone; build in {dir}, or copy the program to {binary}")
  elseif not commands.placeholder_in(own) then
    local found = repository.find(context, paths.absolute(options.repo or "."))
    errors.refuse(
      "the command must hold {binary} or {dir}, or every side would run the same files; %s",
      checkout.with_dir(line, found and system.real_path(found.directory))
        or "put {dir}/ before a path, or add a variable such as --env 'PYTHONPATH={dir}'"
    )
  end
  return {
    identity = { line },
    needs_binary = commands.typed({ line }, options):find("{binary}", 1, true) ~= nil,
    has_unseen_steps = commands.placeholder_in(
      table.concat(tables.concat(options.setup, options.prepare), " ")
    ) ~= nil,
    is_set_apart = tables.find(commands.STEPS, function(step)
      return (options[step] or {})[2]
    end) ~= nil,
    check_reads = function(builds, seen)
      checkout.check_reads(line, builds, seen)
    end,
    source = function(builds)
      local list = tables.map(builds, function(build, index)
        local values = { binary = build.slot.binary, dir = build.slot.dir }
        return tables.merge(commands.of(line, index, options, build.tag), { values = values })
      end)
      local made = commands.source(context, list, options)
      local see = made.witness
      made.usual = tables.merge(USUAL, { schedule = "auto" })
      function made.witness(rules)
        local seen = see(rules)
        local is_unseen = (not seen.touched or shared_step(options)) and not rules.is_schedule_named
        return tables.merge({ obstacle = is_unseen and UNSEEN or nil }, seen)
      end
      return made
    end,
  }
end

return commands
