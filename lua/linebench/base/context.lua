---What every job is handed: the settings in force, the console and a scratch folder.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local tables = require "linebench.base.tables"

local context = {}

---@class GivenEntry An instance of the user's own, from the conf or from flags.
---@field binary? string
---@field label? string
---@field definition? string
---@field args? string[]
---@field env? table<string, string>

---@class Settings Flag over variable over conf, already decided. Paths are absolute.
---@field offline boolean No network request of any kind.
---@field dry_run boolean Leave nothing behind, look up and download nothing.
---@field yes boolean
---@field json boolean
---@field has_home boolean Without one, asking for a folder under it is refused.
---@field data_directory string
---@field conf_path string It need not exist.
---@field counters_directory string
---@field results_directory string
---@field corpus_path? string `--corpus-path`.
---@field corpora table<string, string> The conf's checkouts by corpus name.
---@field control? string The conf's.
---@field skip string[]
---@field add string[] The conf's, then the flags'.
---@field plugins string[] The conf's, then the flags'.
---@field given table<string, GivenEntry> The conf's.
---@field build {line: string?, by_counter: table<string, string>} The conf's build lines.
---@field build_cache_mb number

---@class Context Its scratch folder is removed by `<close>`.
---@field settings Settings
---@field console Console
---@field plugins {name: string, source: string, sha256: string}[] The user's plugins that were loaded.
---@field catalog? Catalog Kept by `counters.definitions` once read.
---@field keeps_nothing? boolean Results go to scratch, as under `--dry-run`, and nothing is said of them.
---@field package scratches table<string, Scratch> By the folder that each is in.
---@field typed? {words: string[], read: Word[], flags: Flag[], args: table} The command line.
local Context = {}
Context.__index = Context

---@param settings Settings
---@param console Console
---@return Context
function context.new(settings, console)
  return setmetatable({ settings = settings, console = console, plugins = {}, scratches = {} }, Context)
end

---@param parent string
---@return string directory A folder of this command's own in it, which lasts until the command ends.
function Context:scratch_under(parent)
  if not self.scratches[parent] then
    self.scratches[parent] = require("linebench.base.scratch").open(parent)
  end
  return self.scratches[parent].path
end

---@param ... string
---@return string directory An existing folder of that name, which lasts until the command ends.
function Context:scratch(...)
  local directory = paths.join(self:scratch_under(paths.temporary()), ...)
  files.make_directory(directory)
  return directory
end

---@return string[] directories Those that were made so far.
function Context:scratch_roots()
  return tables.pluck(tables.values(self.scratches), "path")
end

---@return string directory Where results are written: under `--dry-run`, not where they are read.
function Context:results_to_write()
  return self:keeps_results() and self.settings.results_directory or self:scratch("results")
end

---@return boolean
function Context:keeps_results()
  return not (self.settings.dry_run or self.keeps_nothing)
end

---@param changes table
---@return Context copy It shares this one's settings and scratch folders, and is not to be closed.
function Context:with(changes)
  return setmetatable(tables.merge(self, changes), Context)
end

---@param directory? string
---@return table undo On `<close>`, results go to their usual folder again.
function Context:redirect_results(directory)
  local settings, usual = self.settings, self.settings.results_directory
  settings.results_directory = directory or usual
  return errors.on_close(function()
    settings.results_directory = usual
  end)
end

function Context:__close()
  for _, scratch in pairs(self.scratches) do
    local _ <close> = scratch
  end
end

return context
