---Runs one command line, and turns how it ended into words and an exit status.
require "linebench.builtins"
local arguments = require "linebench.cli.arguments"
local conf = require "linebench.cli.conf"
local console = require "linebench.base.console"
local context = require "linebench.base.context"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local help = require "linebench.cli.help"
local json = require "linebench.base.json"
local paths = require "linebench.base.paths"
local privilege = require "host.privilege"
local read_line = require("linebench.cli.line").read
local registry = require "linebench.base.registry"
local runtime = require "host.runtime"
local secrets = require "linebench.base.secrets"
local settings = require "linebench.cli.settings"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"

local dispatch = {}

---@param line Line
---@return string
local function help_for(line)
  if line.globals.help and line.unknown == "all" and not line.command then
    return help.everything()
  end
  arguments.refuse_unknown_command(line)
  if not (line.command or line.globals.help) then
    arguments.of(line) -- Refuses a stray flag.
  end
  return line.command and help.for_command(line.title, line.command):get_help() or help.overview()
end

---A conf in the working directory could name code to run, so it is never read unasked.
---@param current Context
local function mention_local_conf(current)
  local here = files.kind(conf.FILE_NAME) == "file" and system.real_path(conf.FILE_NAME)
  if here and here ~= system.real_path(current.settings.conf_path) then
    current.console:line(
      ("./%s is not read; `--config %s` would read it"):format(conf.FILE_NAME, conf.FILE_NAME)
    )
  end
end

---`sudo -i` starts in root's home, which is closed to the user that we have become.
---@param current Context
local function mention_closed_directory(current)
  if privilege.started_as() == "sudo" and not system.may(".", "x") then
    current.console:warn(
      ("under sudo linebench runs as %s, who cannot enter the working directory; "):format(system.user().name)
        .. "change to one of theirs, or unset SUDO_UID to stay root"
    )
  end
end

---@param current Context
local function prepare_data_directory(current)
  local chosen = current.settings
  if not chosen.dry_run and chosen.conf_path == paths.join(chosen.data_directory, conf.FILE_NAME) then
    local made, problem = errors.attempt(conf.create, chosen.data_directory)
    if not made then
      current.console:warn(problem.message)
    end
  end
end

---@param line Line
---@param screen Console
---@return Context
local function open_context(line, screen)
  local current, need = context.new(settings.load(line.globals), screen), (line.top or {}).plugins
  if need ~= "named" or line.globals.plugin[1] then
    require("linebench.api").start(current, line.globals.help or need == "lenient")
  end
  return current
end

---@param argv string[]
---@param line Line As it reads before any plugin is loaded.
---@param screen Console
---@return Outcome?
local function execute(argv, line, screen)
  local globals = line.globals
  if globals.version then
    screen:line("linebench " .. runtime.version)
    return { json = { version = runtime.version } }
  end
  local opened, result = errors.attempt(open_context, line, screen)
  local current <close> = opened and result or nil
  -- Help is given even when the conf is at fault, which is when it is needed.
  if not opened and not globals.help then
    error(result, 0)
  end
  -- Only a plugin knows how the words of its command are read.
  if line.name and not (line.top and line.top == registry.get("command", line.name)) then
    line = read_line(argv)
  end
  local command = line.command
  if globals.help or not command or command.commands then
    local shown = help_for(line)
    screen:line(shown)
    return { json = { help = shown } }
  end
  ---@cast current Context
  local args = arguments.of(line)
  current.typed = { words = argv, read = line.words, flags = command.flags or {}, args = args }
  settings.apply(current.settings, args)
  if command.prints_document then
    screen:send_text_to(2)
  end
  if command.uses_data_directory then
    mention_closed_directory(current)
    prepare_data_directory(current)
  end
  if not command.verbatim and not globals.config then
    mention_local_conf(current)
  end
  local outcome = command.run(args, current) or {}
  -- A script's standard output is its own.
  outcome.json = outcome.json or (not command.verbatim and { status = outcome.status or errors.DONE } or nil)
  return outcome
end

---@param cause Problem|string
---@param screen Console
---@return Outcome
local function explain(cause, screen)
  local problem = errors.is_problem(cause) and cause
    or runtime.interrupted() and { status = errors.INTERRUPTED, message = "interrupted" }
    or runtime.out_of_memory() and {
      status = errors.FAILED,
      message = "out of memory; " .. errors.MEMORY_ADVICE,
    }
    or {
      status = errors.BUG,
      message = "this is a bug in linebench; please report it with what follows\n" .. cause,
    }
  screen:error(problem.message)
  return {
    status = problem.status,
    json = tables.merge({ error = problem.message, status = problem.status }, problem.details),
  }
end

---@param argv string[]
---@return integer status
function dispatch.run(argv)
  argv = tables.map(argv, function(typed, index)
    -- A shell script saved with CRLF leaves a CR on the last word of each line.
    local is_ended = index == #argv and typed:sub(-1) == "\r"
    return not is_ended and typed or #typed > 1 and typed:sub(1, -2) or nil
  end)
  argv[1] = argv[1] == "help" and "--help" or argv[1]
  secrets.note_words(argv)
  local line = read_line(argv)
  local screen = console.new { json = line.globals.json }
  local ok, result = xpcall(execute, errors.trace, argv, line, screen)
  local outcome = ok and result or explain(result --[[@as Problem|string]], screen)
  local status = outcome.status or errors.DONE
  if line.globals.json and outcome.json then
    screen:output(json.document(outcome.json, outcome.shape))
  end
  if screen.write_error then
    screen:error(
      ("standard output could not be written (%s); files were not affected"):format(screen.write_error)
    )
    return math.max(status, errors.FAILED)
  end
  return status
end

return dispatch
