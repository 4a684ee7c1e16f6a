---From command lines as they were typed to subjects.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local shell = require "linebench.base.shell"
local subject = require "linebench.engine.subject"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local subjects = {}

---A part of a command line that may name a file.
subjects.WORD = "[^%s'\"=<>|;&]+"

---@class PlainCommand
---@field name string
---@field line string As typed, with its placeholders.
---@field value? string The sweep's.
---@field values? table<string, string> By placeholder.
---@field setup? string
---@field prepare? string
---@field conclude? string
---@field cleanup? string

---@param line string
---@return string[] words
---@return string? unheeded
local function split(line)
  local words, unheeded = shell.split(line)
  if not words then
    errors.refuse("the command `%s` opens a %s and never closes it", line, unheeded)
  elseif not words[1] then
    errors.refuse("a command is empty; put each in quotes, as in 'gzip -c FILE'")
  elseif words[1]:find("^[%a_][%w_]*=") then
    errors.refuse("`%s` sets a variable, which takes a shell; write it after --env, or add --shell", words[1])
  end
  return assert(words), unheeded
end

---@param line string
---@return string? warning If a shell would have read it otherwise.
function subjects.warning(line)
  local _, unheeded = split(line)
  return unheeded
    and ("the %s in `%s` is passed on as it is; add --shell to have it acted on"):format(unheeded, line)
end

---@param typed string
---@param values table<string, string>
---@return string
function subjects.fill(typed, values)
  return (typed:gsub("{([%w_]+)}", values))
end

---@param command PlainCommand
---@param options CommandOptions
---@return table<string, string> changes To our environment.
local function variables_of(command, options)
  local changes = {}
  for _, typed in ipairs(options.env or {}) do
    local name, value = typed:match("^([%a_][%w_]*)=(.*)$")
    if not name then
      errors.refuse("`--env %s`: expected NAME=VALUE, as in --env LC_ALL=C", typed)
    end
    changes[name] = subjects.fill(value, command.values)
  end
  return changes
end

---@param command PlainCommand
---@param step "setup"|"prepare"|"conclude"|"cleanup"
---@param options CommandOptions
---@return Subject? line Named as it was typed.
function subjects.step(command, step, options)
  return command[step]
    and {
      name = command[step],
      argv = shell.argv(shell.fill(command[step], command.values)),
      env = process.environment(variables_of(command, options)),
      timeout_s = options.timeout,
    }
end

---@param line? Subject
---@return string? failure
function subjects.run_step(line)
  local failure = line and select(2, subject.execute(line))
  return line and failure and ("`%s` %s"):format(line.name, failure.text)
end

local temporaries = 0

---A value stays one word, whatever it holds. The command runs in our own directory and environment.
---@param context Context
---@param command PlainCommand Its values gain `tmp`.
---@param options CommandOptions
---@return Subject
function subjects.of(context, command, options)
  temporaries = temporaries + 1
  local tmp = context:scratch("tmp", ("%06d"):format(temporaries))
  local values = tables.merge({ tmp = tmp }, command.values)
  command.values = values
  local argv = options.shell and shell.argv(shell.fill(command.line, values))
    or tables.map(split(command.line), function(word)
      return subjects.fill(word, values)
    end)
  local changes = variables_of(command, options)
  argv[1] = changes.PATH and process.which(argv[1], changes.PATH) or argv[1]
  if not (command.prepare or command.setup or values.dir or process.which(argv[1])) then
    errors.refuse(
      "`%s` is no program that can be run; check its name, or add --shell for a shell's own",
      argv[1]
    )
  end
  local input = options.input and paths.absolute(options.input)
  if input and files.kind(input) ~= "file" and not (command.setup and not files.kind(input)) then
    errors.refuse("--input: %s is not a file; every execution must be able to read it afresh", options.input)
  end
  local prepare, conclude =
    subjects.step(command, "prepare", options), subjects.step(command, "conclude", options)
  return tables.merge(options.subject_fields and options.subject_fields(command), {
    name = command.name,
    argv = argv,
    -- These folders will be gone when the record is read.
    display = text.valid_utf8(
      shell.fill(command.line, tables.merge(values, { binary = false, dir = false, tmp = false }))
    ),
    env = next(changes) and process.environment(changes),
    stdin = input,
    timeout_s = options.timeout,
    ok_exit = options.ok_exit,
    prepare = function()
      if files.kind(tmp) ~= "directory" or files.list(tmp)[1] then
        files.remove(tmp)
        files.make_directory(tmp)
      end
      return subjects.run_step(prepare)
    end,
    conclude = conclude and function()
      return subjects.run_step(conclude)
    end,
  })
end

return subjects
