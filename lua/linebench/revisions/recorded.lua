---What a record says of the commits that were built for it.
local schema = require "linebench.base.schema"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local recorded = {}

local LONGEST_SUBJECT, MOST_NAMED = 72, 3

---@class Revision
---@field instance? string
---@field rev string As it was typed.
---@field commit string
---@field subject string
---@field dirty boolean It had uncommitted changes on top of that commit.
---@field date string The commit's.
---@field depth? integer The number of commits up to it. Absent for a shallow clone.
---@field build string The build line; empty if there was none.
---@field left_out? string What the working tree has, and git does not take.
---@field unreached? string What it changes, if it is still the same program as the base.
---@field compilers? string[] Those that left their names in what it ran.
---@field program? string A fingerprint of all that an execution met in its folder.

---For a record's `extended`.
---@type Field
recorded.FIELD = {
  "revisions",
  schema.list(schema.table {
    { "instance", schema.string },
    { "rev", schema.string },
    { "commit", schema.string },
    { "subject", schema.string },
    { "dirty", schema.boolean },
    { "date", schema.string },
    { "depth", schema.integer, optional = true },
    { "build", schema.string },
    { "left_out", schema.string, optional = true },
    { "unreached", schema.string, optional = true },
    { "compilers", schema.list(schema.string), optional = true },
    { "program", schema.string, optional = true },
  }),
  optional = true,
}

---@param id string
---@return string
function recorded.short(id)
  return id:sub(1, 10)
end

---@param record {extended: {revisions: Revision[]?}}
---@param name string
---@return Revision?
function recorded.of(record, name)
  return tables.find_by(record.extended.revisions or {}, "instance", name)
end

---@param id string
---@param subject string Anyone's text, of any length.
---@return string
function recorded.title(id, subject)
  local shown = text.one_line(subject)
  local cut = utf8.offset(shown, LONGEST_SUBJECT + 1)
  return ('%s "%s"'):format(
    recorded.short(id),
    cut and cut <= #shown and shown:sub(1, cut - 1) .. "..." or shown
  )
end

---@param names string[]
---@return string phrase The first few.
function recorded.some_of(names)
  local shown = tables.map(tables.take(names, MOST_NAMED), text.one_line)
  return text.enumerate(
    tables.concat(shown, names[MOST_NAMED + 1] and { ("%d more"):format(#names - MOST_NAMED) })
  )
end

---@param revision Revision
---@return string
function recorded.describe(revision)
  local changes = revision.dirty and ", with uncommitted changes" or ""
  local lacks = revision.left_out and (", without %s, which git leaves out"):format(revision.left_out) or ""
  local by = revision.compilers and "; built by " .. text.enumerate(revision.compilers) or ""
  return ("commit %s%s%s%s"):format(recorded.title(revision.commit, revision.subject), changes, lacks, by)
end

return recorded
