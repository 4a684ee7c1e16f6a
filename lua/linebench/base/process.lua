---Starting other programs. Commands are argument lists; no shell is involved.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local host = require "host.process"
local paths = require "linebench.base.paths"
local runtime = require "host.runtime"
local secrets = require "linebench.base.secrets"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local process = {}

local WINDOWS = runtime.system == "windows"
local ANSWER_LIMIT_BYTES = 64 << 20
local QUOTED_BYTES = 300
local SIGNAL_NAMES = {
  [1] = "SIGHUP",
  [2] = "SIGINT",
  [4] = "SIGILL",
  [6] = "SIGABRT",
  [8] = "SIGFPE",
  [9] = "SIGKILL",
  [11] = "SIGSEGV",
  [13] = "SIGPIPE",
  [15] = "SIGTERM",
}
---On Windows a crash is an exit code.
local CRASH_NAMES = {
  [0xC0000005] = "access violation",
  [0xC00000FD] = "stack overflow",
  [0xC0000135] = "a DLL is missing",
  [0xC0000409] = "aborted",
}

---Relative folders on PATH are passed over, so that nothing runs from the working directory unasked.
---@param name string A program's name, or a path.
---@param search_path? string Our PATH by default.
---@return string? path Absolute.
function process.which(name, search_path)
  local folders = text.matches(search_path or os.getenv("PATH") or "", WINDOWS and "[^;]+" or "[^:]+")
  local candidates = name:find(WINDOWS and "[/\\]" or "/") and { paths.absolute(name) }
    or tables.map(folders, function(folder)
      folder = WINDOWS and folder:gsub('"', "") or folder -- cmd lets an entry stand in quotes.
      return paths.is_absolute(folder) and paths.join(folder, name) or nil
    end)
  for _, candidate in ipairs(candidates) do
    for _, ending in ipairs(WINDOWS and { ".exe", "" } or { "" }) do
      if files.kind(candidate .. ending) == "file" and system.may(candidate .. ending, "x") then
        return candidate .. ending
      end
    end
  end
end

---@param interpreter? string[] Passed over for an `.exe`, so one definition serves both forms of a counter.
---@param program string
---@return string[] argv What starts the program.
function process.through(interpreter, program)
  if not interpreter or program:lower():find("%.exe$") then
    return { program }
  end
  local argv = tables.concat(interpreter, { program })
  argv[1] = process.which(argv[1]) or argv[1]
  return argv
end

---@param changes? table<string, string|false> `false` removes a variable.
---@return string[] env Our environment with those changes, as a request takes it.
function process.environment(changes)
  local entries = {}
  secrets.note_variables(changes or {})
  for _, layer in ipairs { system.environment(), changes or {} } do
    for name, value in pairs(layer) do
      entries[WINDOWS and name:upper() or name] = value and name .. "=" .. value or nil
    end
  end
  return tables.values(entries)
end

---@param request host.Request
---@return host.Request? located
---@return string? message
local function locate(request)
  local program = request.argv[1]
  secrets.note_words(request.argv)
  if paths.is_absolute(program) then
    return request
  end
  local found = process.which(program)
  if not found then
    return nil, ("`%s` was not found; install it or put it on PATH"):format(program)
  end
  return tables.merge(request, { argv = { found, table.unpack(request.argv, 2) } })
end

---@param start function The host's.
---@param request host.Request
---@return host.Execution? execution
---@return string? message
---@return host.Keeper? keeper
local function execute(start, request)
  errors.stop_if_interrupted()
  local located, absence = locate(request)
  if not located then
    return nil, absence
  end
  local execution, keeper_or_cause = start(located)
  if not execution then
    errors.stop_if_interrupted()
    return nil, ("could not be started: %s"):format(keeper_or_cause)
  end
  local is_going_on, interruption = pcall(errors.stop_if_interrupted, execution.interrupted)
  if not is_going_on then
    local _ <close> = keeper_or_cause
    error(interruption, 0)
  end
  return execution, nil, keeper_or_cause
end

---@param request host.Request `argv[1]` may be a name to find on PATH.
---@return host.Execution? execution However it ended; an interrupt raises.
---@return string? message Why it could not be started.
function process.run(request)
  local execution, message = execute(host.run, request)
  return execution, message
end

---Runs a program that may leave a server behind. It waits for the program alone.
---@param request host.Request As for `run`.
---@return host.Execution? execution
---@return string? message Why it could not be started.
---@return host.Keeper? keeper Comes with every execution. `<close>` ends all that the program left.
function process.start_lasting(request)
  return execute(host.start_lasting, request)
end

---@param requests host.Request[] Each has been run alone before.
---@param mode "turns"|"shared"
---@return host.FinerExecution[]? executions
---@return string? message Why one could not be started.
---@return integer? index Which.
function process.run_together(requests, mode)
  errors.stop_if_interrupted()
  local located = tables.map(requests, function(request)
    return locate(request) or request
  end)
  local executions, message, _, index = host.run_together(located, { mode = mode })
  errors.stop_if_interrupted()
  return executions, not executions and ("could not be started: %s"):format(message) or nil, index
end

---@class Ending The part of an execution that tells how it ended.
---@field exit_code? integer
---@field signal? integer
---@field timed_out? true
---@field flooded? true
---@field over_memory? true
---@field stdout? string
---@field stderr? string
---@field stderr_head? string

---@alias LimitKind "timed_out"|"flooded"|"over_memory"
---@alias FailureKind "not_started"|"not_prepared"|LimitKind|"signal"|"exit"|"suspended"

---@param execution Ending|host.Execution
---@return FailureKind? kind Nil if it succeeded.
function process.failure_kind(execution)
  return execution.timed_out and "timed_out"
    or execution.flooded and "flooded"
    or execution.over_memory and "over_memory"
    or execution.signal and "signal"
    or execution.exit_code ~= 0 and "exit"
    or nil
end

---It is masked first, since half a secret would not be recognised.
---@param output? string
---@param bytes integer
local function excerpt(output, bytes)
  local whole, enough = output or "", 64 * bytes
  local ends = #whole > 2 * enough and whole:sub(1, enough) .. " " .. whole:sub(-enough) or whole
  return text.ends(secrets.mask(ends), bytes)
end

---A program may name the cause first and then print its usage, or last, after its progress.
---@param execution Ending|host.Execution
---@return string words The first and the last on standard error; empty if there are none.
local function complaint_of(execution)
  local head = execution.stderr_head
  return excerpt((head and head .. " ... " or "") .. (execution.stderr or ""), QUOTED_BYTES)
end

---@param execution Ending|host.Execution One that ended well, but whose output is of no use.
---@param with_stdout? boolean
---@return string remark What it said, to follow the reason; empty if there is nothing to add.
function process.quote_output(execution, with_stdout)
  local remark, complaint = "", complaint_of(execution)
  if with_stdout then
    local printed = excerpt(execution.stdout, QUOTED_BYTES // 2)
    remark = printed == "" and "; it printed nothing" or ("; it printed `%s`"):format(printed)
  end
  return complaint == "" and remark or ("%s; on stderr it said: %s"):format(remark, complaint)
end

---@param execution Ending|host.Execution
---@return string? reason Nil if it succeeded. Reads on from the program's name.
function process.failure(execution)
  if execution.timed_out then
    return "timed out" .. process.quote_output(execution)
  elseif execution.flooded then
    -- What was captured ends at the limit.
    local bytes = #(execution.stdout or "")
    local limit = bytes < 1 << 20 and text.count(bytes, "byte") or ("%g MB"):format(bytes / 2 ^ 20)
    return ("wrote more output than the limit of %s and was stopped"):format(limit)
  elseif execution.over_memory then
    return "took more memory than the limit and was stopped"
  elseif execution.exit_code == 0 then
    return nil
  end
  local signal, code = execution.signal, execution.exit_code
  local reason = signal and "was killed by " .. (SIGNAL_NAMES[signal] or ("signal " .. signal))
    or CRASH_NAMES[code] and ("exited with 0x%X (%s)"):format(code, CRASH_NAMES[code])
    or ("exited with %s"):format(code)
  local said = complaint_of(execution)
  if said == "" then
    said = excerpt(execution.stdout, QUOTED_BYTES)
  end
  return said == "" and reason or ("%s: %s"):format(reason, said)
end

---@param event string By perf's name.
---@param with_kernel? boolean Otherwise it is counted in user space alone.
---@return host.EventReading reading From counting it over a short execution.
function process.try_event(event, with_kernel)
  local argv = { runtime.executable, "--version" }
  local trial = process.run { argv = argv, events = { event }, events_user_only = not with_kernel }
  return trial and trial.events and trial.events[1] or { event = event }
end

---Runs a program for what it prints.
---@param argv string[]
---@param options? table More of a `host.Request`.
---@return string? stdout Nil unless it succeeded.
---@return string? message Names the program.
function process.output(argv, options)
  local request =
    tables.merge({ argv = argv, stdout = "capture", stdout_limit = ANSWER_LIMIT_BYTES }, options)
  local execution, message = process.run(request)
  if not execution then
    return nil, message
  end
  local failure = process.failure(execution)
  if failure then
    return nil, ("%s %s"):format(paths.name(argv[1]), failure)
  end
  return execution.stdout
end

---Sleeps; an interrupt raises.
---@param seconds number
function process.pause(seconds)
  if seconds > 0 then
    runtime.sleep(seconds)
  end
  errors.stop_if_interrupted()
end

---Quotes a word for a line that the user is told to paste into a shell.
---@param word string
---@return string
function process.shell_word(word)
  if word:find("^[%w_./:@=+,-]+$") then
    return word
  end
  return WINDOWS and '"' .. word .. '"' or "'" .. word:gsub("'", "'\\''") .. "'"
end

---@param words string[]
---@return string line That a shell splits into those words.
function process.shell_line(words)
  return table.concat(tables.map(words, process.shell_word), " ")
end

return process
