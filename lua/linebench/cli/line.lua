---Reads a command line from left to right: the command that it names, its flags and its other words.
---Nothing is refused here, since `--help` and `--plugin` must be found even in a line that is wrong.
local global_flags = require "linebench.cli.flags"
local help = require "linebench.cli.help"
local options = require "linebench.base.options"
local registry = require "linebench.base.registry"
local tables = require "linebench.base.tables"

local line = {}

---@class Word A flag with its value, an argument, a command's name, or `--`.
---@field typed string[] As the shell gave it.
---@field text? string An argument.
---@field spelled? string A flag as typed, without its value: `--runs`.
---@field value? string

---@class Line
---@field title string Such as `linebench run`.
---@field name? string The first word that names a command.
---@field top? Command The command of that name.
---@field command? Command That command, or the subcommand that the line names.
---@field unknown? string A word in a command's place that names none.
---@field words Word[]
---@field rest string[] What a verbatim command leaves unread.
---@field globals table<string, any> The flags of every command.

---@param known Flag[]?
---@param spelled string
---@return Flag?
function line.find_flag(known, spelled)
  return tables.find(known or {}, function(flag)
    return spelled == "--" .. flag.name or (flag.short and spelled == "-" .. flag.short)
  end)
end

---A flag may come before its command's name. Any command that could still follow then says how to read it.
---@param read Line
---@return Flag?
local function flag_of(read, spelled)
  local flag = line.find_flag(global_flags, spelled)
  if flag or read.unknown then
    return flag
  end
  local command = read.command or { commands = registry.all("command") }
  local leaves = command.commands and tables.pluck(help.leaves(command.commands), "command") or { command }
  return tables.map(leaves, function(leaf)
    return line.find_flag(leaf.flags, spelled)
  end)[1]
end

---A flag's value is the next word, whatever that looks like: `--args --no-cocomo` means what it says.
---@param read Line
---@param following? string
---@return Word
local function read_flag(read, typed, following)
  local spelled, value = typed:match("^(%-%-[^=]+)=(.*)$")
  local word = { typed = { typed }, spelled = spelled or typed, value = value }
  local flag = not value and flag_of(read, typed) or {}
  if flag.implied and not (following or ""):find("^%d+$") then
    word.value = flag.implied
  elseif flag.value then
    word.value, word.typed[2] = following, following
  end
  return word
end

---@param read Line
local function choose(read, name)
  local parent = read.command
  local command = parent and tables.find_by(parent.commands, "name", name)
    or not parent and registry.get("command", name)
  read.name = read.name or name
  if command then
    read.command, read.title = command, read.title .. " " .. name
    read.top = read.top or command
  else
    read.unknown = name
  end
end

---The shell splits a list at `a, b` or `a ,b`. A flag that repeats takes no list, so `--env a=SEPARATOR=,`
---keeps its comma.
---@param read Line
---@return "text"|"value"|nil field Of the previous word, if `typed` continues it.
local function continued(read, typed)
  local previous, command = read.words[#read.words] or {}, read.command or {}
  local is_list = previous.value and not (flag_of(read, previous.spelled) or {}).repeats
  local field = previous.text and "text" or is_list and "value" or nil
  local is_split = field and (previous[field]:sub(-1) == "," or typed:find("^,"))
  return is_split and not (command.verbatim or command.takes_text) and field or nil
end

---Gives the word after a switch to the flag that declares a claim on it, as in `ab --json FILE`.
---@param read Line
local function settle_claims(read)
  local command = read.command or {}
  local is_surplus = #tables.having(read.words, "text") > #(command.arguments or {})
  for _, flag in ipairs(tables.having(command.flags or {}, "claims")) do
    for index, word in ipairs(read.words) do
      local following = (read.words[index + 1] or {}).text
      if following and not word.value and flag.claims(word.spelled, following, is_surplus) then
        word.spelled, word.value = "--" .. flag.name, following
        tables.extend(word.typed, table.remove(read.words, index + 1).typed)
      end
    end
  end
end

---@param words Word[]
---@return table<string, any>
local function globals_of(words)
  local found = { plugin = {} } ---@type table<string, any>
  for _, word in ipairs(tables.having(words, "spelled")) do
    -- An empty path would stand for the working directory. It is refused once the plugins are loaded.
    local flag = word.value ~= "" and line.find_flag(global_flags, word.spelled)
    if flag and flag.repeats then
      table.insert(found[flag.name], word.value)
    elseif flag then
      found[options.key_of(flag)] = word.value or not flag.value or nil
    end
  end
  return found
end

---@param argv string[]
---@param title? string With `command`, for words that follow a name which was read already.
---@param command? Command
---@return Line
function line.read(argv, title, command)
  local read = { title = title or "linebench", command = command, words = {}, rest = {}, globals = {} }
  local index, flags_ended = 1, false
  while argv[index] do
    local typed = argv[index]
    local word = { typed = { typed } }
    if typed == "--" and not flags_ended then
      flags_ended = true
    elseif typed:find("^%-.") and not flags_ended then
      word = read_flag(read, typed, argv[index + 1])
    elseif read.command and not read.command.commands then
      word.text = typed
    elseif not read.unknown then
      choose(read, typed)
    end
    index = index + #word.typed
    local previous, field = read.words[#read.words], word.text and continued(read, typed)
    if field then
      previous[field] = previous[field] .. typed
      table.insert(previous.typed, typed)
    else
      table.insert(read.words, word)
    end
    if word.text and read.command.verbatim then
      read.rest = table.move(argv, index, #argv, 1, {})
      break
    end
  end
  settle_claims(read)
  read.globals = globals_of(read.words)
  return read
end

return line
