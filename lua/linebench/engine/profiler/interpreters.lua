---Has Python and Node name a script's functions to perf, in the file /tmp/perf-PID.map.
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local tables = require "linebench.base.tables"

local interpreters = {}

local FIRST_PYTHON_MINOR = 12
-- Through NODE_OPTIONS, Node would also leave a log in its working directory. Given /dev/null for it,
-- Node 18 writes the log to standard output.
local NODE = "#!/bin/sh\nexec %s --perf-basic-prof --interpreted-frames-native-stack "
  .. '--no-logfile-per-isolate --logfile=%s "$@"\n'

---@class Naming How a subject must be run.
---@field subject Subject
---@field unwinds boolean Python is seldom built with frame pointers, so its stacks must be unwound.

---@param argv string[]
---@param env string[]
---@param sampled Sampled
---@return string? path Of the Node that it ran.
local function node_of(argv, env, sampled)
  -- Debian's is a small launcher for a library, and is seldom sampled itself.
  local has_library = tables.find(tables.keys(sampled.paths), function(file)
    return file:find("^libnode%.so")
  end)
  local search_path = tables.map(env, function(entry)
    return entry:match("^PATH=(.*)")
  end)[1]
  return sampled.paths.node
    or has_library and process.which(paths.name(argv[1]) == "node" and argv[1] or "node", search_path)
    or nil
end

---@param timed Subject
---@param sampled Sampled Of a plain execution.
---@param scratch string A folder for this subject alone.
---@return Naming? naming Nil unless it ran such an interpreter.
function interpreters.naming(timed, sampled, scratch)
  local env, argv = timed.env or process.environment(), timed.argv
  local is_python = tables.find(tables.keys(sampled.paths), function(file)
    return (tonumber(file:match("python3%.(%d+)")) or 0) >= FIRST_PYTHON_MINOR
  end)
  if is_python then
    return {
      subject = tables.merge(timed, { env = tables.concat(env, { "PYTHONPERFSUPPORT=1" }) }),
      unwinds = true,
    }
  end
  local node = node_of(argv, env, sampled)
  if not node then
    return nil
  end
  local wrapper = paths.join(scratch, "node")
  files.make_directory(scratch)
  files.write(wrapper, NODE:format(process.shell_word(node), process.shell_word(wrapper .. ".log")))
  files.make_runnable(wrapper)
  env = tables.map(env, function(entry)
    return entry:find("^PATH=") and ("PATH=%s:%s"):format(scratch, entry:sub(#"PATH=" + 1)) or entry
  end)
  if paths.name(argv[1]) == "node" then
    argv = { wrapper, table.unpack(argv, 2) }
  end
  return { subject = tables.merge(timed, { env = env, argv = argv }), unwinds = false }
end

---@param symbol string From a map: `py::NAME:FILE`, or `JS:*NAME FILE:LINE:COLUMN`. Node 18 has no column.
---@return string? name With its file's name but not its folder, which differs between two revisions.
---@return SourcePlace? place
function interpreters.read_symbol(symbol)
  local name, file = symbol:match("^py::(.-):(.+)$")
  local line
  if not name then
    name, file, line = symbol:gsub("(:%d+):%d+$", "%1"):match("^%a+:[*~^+]?(.-) ([/fn].*):(%d+)$")
  end
  if not name then
    return nil
  end
  file = file:gsub("^file://", "")
  return ("%s (%s)"):format(name ~= "" and name or "[anonymous]", file:match("[^/]*$")),
    { file = file, line = line and math.tointeger(tonumber(line)) }
end

---@param sampled Sampled Of an execution that was asked for maps.
function interpreters.remove_maps(sampled)
  for pid in pairs(sampled.pids) do
    files.remove(("/tmp/perf-%s.map"):format(pid))
  end
end

return interpreters
