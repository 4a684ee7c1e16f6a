---The parts of a record that describe counters: the corpus, the instances and their counts.
local counts = require "linebench.counters.work.counts"
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"

local recorded = {}

local string, integer, number, boolean = schema.string, schema.integer, schema.number, schema.boolean
local strings = schema.list(string)

---@class Defender
---@field realtime string
---@field counters table<string, {process: string, binary: string}>

recorded.DEFENDER = schema.table {
  { "realtime", string },
  { "counters", schema.map(schema.table { { "process", string }, { "binary", string } }) },
}

---@class RecordedCorpus
---@field name string
---@field checkout string
---@field commit string Empty if unpinned.
---@field head? string
---@field clean? boolean
---@field pinned boolean
---@field extensions string[] Empty in early records.
---@field files? integer

recorded.CORPUS = schema.table {
  { "name", string },
  { "checkout", string },
  { "commit", string },
  { "head", string, nullable = true },
  { "clean", boolean, nullable = true },
  { "pinned", boolean },
  { "extensions", strings, default = {} },
  { "files", integer, nullable = true },
}

---@class Origin
---@field origin "fetched"|"built"|"given"
---@field channel? string
---@field version? string
---@field source? string
---@field built_with? string
---@field label? string

local ORIGIN = schema.table {
  { "origin", string },
  { "channel", string, optional = true },
  { "version", string, optional = true },
  { "source", string, optional = true },
  { "built_with", string, optional = true },
  { "label", string, optional = true },
}

---@class Identity
---@field instance string
---@field counter string
---@field binary string
---@field sha256 string
---@field version string
---@field origin Origin

local IDENTITY = schema.table {
  { "instance", string },
  { "counter", string },
  { "binary", string },
  { "sha256", string },
  { "version", string },
  { "origin", ORIGIN },
}

---@class RecordedInstance
---@field identity Identity
---@field languages string[]
---@field same_work string[]
---@field same_work_note string
---@field scrub_env string[]
---@field args string[]
---@field env table<string, string>

recorded.INSTANCE = schema.table {
  { "identity", IDENTITY },
  { "languages", strings },
  { "same_work", strings },
  { "same_work_note", string },
  { "scrub_env", strings },
  { "args", strings, default = {} },
  { "env", schema.map(string), default = {} },
}

---@class CountsRow: Counts
---@field set "t1"|"t2"
---@field instance string

recorded.COUNTS = schema.table {
  { "set", string },
  { "instance", string },
  { "files", integer },
  { "lines", integer },
  { "code", integer },
  { "comments", integer },
  { "buckets", schema.map(integer) },
}

recorded.PARITY = schema.table {
  { "reference_files", integer, nullable = true },
  { "tolerance", number },
  { "problems", strings },
  { "missing", strings, default = {} },
  { "counted", integer, default = 0 },
  { "compared", boolean, default = true },
}

---@class ChangedFiles
---@field instance string The candidate.
---@field differing integer
---@field files {path: string, base: Sorted?, candidate: Sorted?}[] The largest changes.
---@field not_listed? string Why no file is named.

local SIDE = schema.map(integer)

local CHANGED_FILES = schema.table {
  { "instance", string },
  { "differing", integer },
  {
    "files",
    schema.list(schema.table {
      { "path", string },
      { "base", SIDE, optional = true },
      { "candidate", SIDE, optional = true },
    }),
  },
  { "not_listed", string, optional = true },
}

---@class LeftOutFiles
---@field change "added"|"skipped"|"miscounted" Against the census.
---@field cause string
---@field instances string[] Those that did so.
---@field lines integer By the census.
---@field paths string[]

---@class Agreed The files on which all counters agree.
---@field files integer
---@field lines integer By the census.
---@field digest string Of their paths.
---@field left_out LeftOutFiles[]

local AGREED = schema.table {
  { "files", integer },
  { "lines", integer },
  { "digest", string },
  {
    "left_out",
    schema.list(schema.table {
      { "change", schema.one_of { "added", "skipped", "miscounted" } },
      { "cause", string },
      { "instances", strings },
      { "lines", integer },
      { "paths", strings },
    }),
  },
}

---What `extended` says of the work, in any record of counters.
---@class RecordedWork
---@field isolated? boolean
---@field timeout_s? number
---@field kept_homes? string[]
---@field staged? boolean The same work was over a staged tree.
---@field agreed? Agreed That tree held only these files.
---@field unreported? table<string, string[]> What an instance does not tell, whatever its rows hold.
---@field tolerated? boolean The tolerance holds between builds of one counter too.
---@field failed_on_counts? boolean
---@field changed_files? ChangedFiles[]

---@type Field[]
recorded.WORK = {
  { "staged", boolean, optional = true },
  { "agreed", AGREED, optional = true },
  { "unreported", schema.map(counts.UNREPORTED), optional = true },
  { "tolerated", boolean, optional = true },
  { "failed_on_counts", boolean, optional = true },
  { "changed_files", schema.list(CHANGED_FILES), optional = true },
}

---@class CountedHead: Head
---@field defender Defender
---@field corpus RecordedCorpus
---@field instances RecordedInstance[]

---@param instances RecordedInstance[]
---@return string[]
function recorded.names(instances)
  return tables.pluck(tables.pluck(instances, "identity"), "instance")
end

---@param record {instances: RecordedInstance[]}
---@param name string
---@return RecordedInstance?
function recorded.instance(record, name)
  for _, instance in ipairs(record.instances) do
    if instance.identity.instance == name then
      return instance
    end
  end
end

---@param record {instances: RecordedInstance[]}
---@return boolean is_local Whether it holds a build or arguments of the user's own.
function recorded.is_local(record)
  return tables.find(record.instances, function(instance)
    return instance.identity.origin.origin == "given" or #instance.args > 0 or next(instance.env)
  end) ~= nil
end

return recorded
