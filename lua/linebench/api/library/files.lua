---`lb.files`, `lb.paths` and `lb.resources`.
local api = require "linebench.api"
local checked = require "linebench.api.checked"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local plugins = require "linebench.api.plugins"
local schema = require "linebench.base.schema"
local shapes = require "linebench.base.schema.shapes"
local sources = require "linebench.api.sources"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local define = checked.define

local PATH, AS_TYPED = { "path", shapes.path }, { "path", schema.word }
local FROM_TO = { { "from", shapes.path }, { "to", shapes.path } }

local function info(path)
  local found = system.stat(path)
  return found and { kind = found.kind, size = found.size, modified_s = found.modified_s }
end

---A device or a pipe must not give way to a plain file. /dev/stdout looks like one when it is redirected.
local function write(path, bytes)
  if files.kind(path) == "other" or tables.index_of({ "/dev", "/dev/fd" }, paths.parent(path)) then
    files.append(path, bytes)
  else
    files.write(path, bytes)
  end
end

local function scratch()
  return files.temporary_directory(paths.join(api.context:scratch(), "folder-")).path
end

local function keep_foreign(path, signature)
  require("linebench.results.page").keep_if_foreign(api.context.console, path, signature)
end

local PLUGIN = {
  "plugin",
  schema.refine(schema.string, function(name)
    return plugins.folder(name), "must be the name of a loaded plugin that is a folder"
  end),
}
local FOLDER = { "folder", schema.word, default = "" }

local function list_resources(plugin, folder)
  local prefix = folder == "" and "" or paths.join(folder, "")
  return tables.map(sources.list(plugin), function(path)
    return text.starts_with(path, prefix) and path:sub(#prefix + 1) or nil
  end)
end

local function copy_resources(plugin, folder, to)
  local found = list_resources(plugin, folder)
  if #found == 0 then
    errors.fail("the plugin `%s` has no files in `%s`", plugin.name, folder)
  end
  for _, path in ipairs(found) do
    local bytes = errors.need(sources.read(plugin, folder == "" and path or paths.join(folder, path)))
    files.write(paths.join(to, path), bytes)
  end
end

return {
  files = {
    read = define(
      "lb.files.read",
      { PATH, { "limit_bytes", schema.integer_from(0), optional = true } },
      files.read
    ),
    write = define("lb.files.write", { PATH, { "bytes", schema.string } }, write),
    keep_foreign = define("lb.files.keep_foreign", { PATH, { "signature", schema.string } }, keep_foreign),
    copy = define("lb.files.copy", FROM_TO, files.copy),
    remove = define("lb.files.remove", { PATH }, files.remove),
    make_directory = define("lb.files.make_directory", { PATH }, files.make_directory),
    make_runnable = define("lb.files.make_runnable", { PATH }, files.make_runnable),
    kind = define("lb.files.kind", { PATH }, files.kind),
    info = define("lb.files.info", { PATH }, info),
    list = define("lb.files.list", { PATH }, files.list),
    walk = define("lb.files.walk", { PATH }, sources.walk),
    scratch = scratch,
  },
  paths = {
    join = define("lb.paths.join", { AS_TYPED, { "part", schema.word, many = true } }, paths.join),
    absolute = define("lb.paths.absolute", { AS_TYPED }, paths.absolute),
    resolve = define("lb.paths.resolve", { PATH }, function(path)
      return (system.real_path(path))
    end),
    name = define("lb.paths.name", { AS_TYPED }, paths.name),
    parent = define("lb.paths.parent", { AS_TYPED }, paths.parent),
    split_extension = define("lb.paths.split_extension", { AS_TYPED }, paths.split_extension),
    for_display = define("lb.paths.for_display", { AS_TYPED }, paths.for_display),
  },
  resources = {
    read = define("lb.resources.read", { PLUGIN, AS_TYPED }, sources.read),
    list = define("lb.resources.list", { PLUGIN, FOLDER }, list_resources),
    copy = define("lb.resources.copy", { PLUGIN, FOLDER, { "to", shapes.path } }, copy_resources),
  },
}
