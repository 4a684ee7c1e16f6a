---An untimed execution of a command: what it produced, and what it touched.
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local subject = require "linebench.engine.subject"
local subjects = require "linebench.comparison.commands.subjects"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local look = {}

local MOST_READ_BYTES = 16 << 20

---@class Look
---@field execution? host.Execution
---@field failure? Failure
---@field product? Product If it was asked for.

---@class Product
---@field sha256 string Apart from the names of the command's own folders.
---@field outline string The same, apart from all numbers.
---@field is_empty boolean
---@field is_unwritten? boolean The execution did not write the file that was named.
---@field file? string The file that it is, as the command names it. Standard output otherwise.

---@param path string
---@param values table<string, string>
---@return Product
local function product_in(path, values)
  local hash, bytes = require "host.hash", files.read(path, MOST_READ_BYTES)
  if not bytes then
    local sha256 = hash.sha256_file(path) or ""
    return { sha256 = sha256, outline = sha256, is_empty = sha256 == "" }
  end
  for _, folder in ipairs(tables.concat({ values.tmp }, { values.dir and paths.parent(values.dir) })) do
    bytes = bytes:gsub(text.as_pattern(folder), "")
  end
  return {
    sha256 = hash.sha256(bytes),
    outline = hash.sha256((bytes:gsub("%s*%d[%d.,]*", "0"))),
    is_empty = bytes == "",
  }
end

---@param command PlainCommand
---@return {word: string, path: string}[] named Whatever its words may name.
function look.named(command)
  return tables.map(text.matches(command.line, subjects.WORD), function(word)
    return { word = word, path = paths.absolute(subjects.fill(word, command.values)) }
  end)
end

---@param command PlainCommand
---@param touched? host.Touched
---@return string? word The last that names a file which it wrote.
local function written_by(command, touched)
  local found = touched
    and tables.find(tables.reversed(look.named(command)), function(named)
      return tables.index_of(touched.written, named.path) and files.kind(named.path) == "file"
    end)
  return found and found.word
end

---@param command PlainCommand
---@param typed string
---@return fun(execution: host.Execution): Product read
local function file_reader(command, typed)
  local path = paths.absolute(subjects.fill(typed, command.values))
  local before = system.stat(path)
  -- Where nothing is watched, only its time shows that a file was written again.
  while runtime.system ~= "linux" and before and before.modified_s == os.time() do
    process.pause(0.1)
  end
  return function(execution)
    local after, touched = system.stat(path), execution.touched
    local is_written = after
      and after.kind == "file"
      and (
        touched and tables.index_of(touched.written, system.real_path(path))
        or not touched
          and (not before or after.modified_s > before.modified_s or after.modified_s >= os.time() - 1)
      )
    return tables.merge(
      product_in(path, command.values),
      { file = typed, is_unwritten = not is_written or nil }
    )
  end
end

---A command that prints nothing is judged by a file that it names and writes, if there is one.
---@param context Context
---@param command PlainCommand
---@param timed Subject
---@param wanted? {output: string?} Without it, no product is kept.
---@return Look
function look.at(context, command, timed, wanted)
  local taken, printed = {}, paths.join(context:scratch(), "printed")
  local read_file = wanted and wanted.output and file_reader(command, wanted.output)
  -- As a check, since `--conclude` may remove what was written.
  local function keep(execution)
    taken.product = read_file and read_file(execution) or product_in(printed, command.values)
    local word = not read_file and taken.product.is_empty and written_by(command, execution.touched)
    if word then
      taken.product = file_reader(command, word)(execution)
    end
  end
  local kept = wanted and { check = keep, stdout = not read_file and "file" or nil, stdout_path = printed }
  taken.execution, taken.failure = subject.execute(tables.merge(timed, kept, { watch_paths = true }))
  -- Being watched slows it, and the time limit is for the command alone.
  if taken.execution and taken.execution.timed_out then
    taken.execution, taken.failure = subject.execute(tables.merge(timed, kept))
  end
  files.remove(printed)
  return taken
end

return look
