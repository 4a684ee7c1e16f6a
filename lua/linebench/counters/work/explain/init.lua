---Holds a counter's list of files against the census. Nothing is netted: each difference keeps its sign.
local causes = require "linebench.counters.work.explain.causes"
local census = require "linebench.counters.work.census"
local errors = require "linebench.base.errors"
local listing = require "linebench.counters.work.listing"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local explain = {}

---@class Reference The census, file by file.
---@field directory string Absolute, links resolved.
---@field extensions? string[]
---@field files integer
---@field lines integer
---@field unreadable host.Unreadable[]
---@field lines_of table<string, integer> By relative path.
---@field lossy_names table<string, string> Paths that are not UTF-8, by how JSON would spell them.

---@class FileDifference
---@field path string
---@field lines? integer The counter's; absent if it skipped the file.
---@field census_lines? integer Absent if the counter added the file.

---@class DifferenceGroup
---@field change "added"|"skipped"|"miscounted"
---@field cause string
---@field lines_over integer
---@field lines_under integer
---@field files FileDifference[]

---@class Differences
---@field files integer As the counter has them.
---@field lines? integer Absent if it reports no total.
---@field differing integer Files.
---@field unexplained integer Files.
---@field groups DifferenceGroup[]

explain.CHANGES = { "added", "skipped", "miscounted" }

---@param directory string Absolute, links resolved.
---@param extensions? string[]
---@param exclude? string A folder to leave out.
---@return Reference
function explain.reference(directory, extensions, exclude)
  local walked <close> = census.walk(directory, { extensions = extensions, exclude = exclude }, true)
  local reference = {
    directory = directory,
    extensions = extensions,
    files = 0,
    lines = 0,
    unreadable = walked:unreadable(),
    lines_of = {},
    lossy_names = {},
  }
  for path, lines in walked:files() do
    reference.files, reference.lines, reference.lines_of[path] =
      reference.files + 1, reference.lines + lines, lines
    if not utf8.len(path) then
      reference.lossy_names[text.valid_utf8(path)] = path
    end
  end
  return reference
end

---@param reference Reference
---@param counts FileCount[]
---@return table<string, FileCount> by_path Spelled as the census does.
function explain.by_path(reference, counts)
  local counted = listing.by_path(reference.directory, counts)
  for lossy, path in pairs(reference.lossy_names) do
    if counted[lossy] and not reference.lines_of[lossy] then
      counted[path], counted[lossy] = counted[lossy], nil
    end
  end
  return counted
end

---cloc writes such names into its JSON unescaped, and tokei aborts on one that is not UTF-8.
---@param reference Reference
---@param failure Failure Of `listing.ask`.
---@return string reason
function explain.why_unlisted(reference, failure)
  if failure.kind == "no_listing" then
    return failure.text
  end
  local awkward = tables.find(tables.keys(reference.lines_of), function(path)
    return path:find('[%c"\\]') or not utf8.len(path)
  end)
  local advice = awkward and ("; some counters cannot print a name like `%s`"):format(text.one_line(awkward))
  return ("no list of files: %s%s"):format(failure.text, advice or "")
end

---@return string[] sorted
local function differing_paths(lines_of, counted)
  local differing = {}
  for path in pairs(lines_of) do
    differing[path] = not counted[path] or nil
  end
  for path, count in pairs(counted) do
    differing[path] = count.lines ~= lines_of[path] or nil
  end
  return tables.keys(differing)
end

---@param groups table<integer, DifferenceGroup> By their place in the report.
---@param file FileDifference
local function file_under(groups, change, cause, file)
  local place = tables.index_of(explain.CHANGES, change) * #causes.ALL + tables.index_of(causes.ALL, cause)
  local group = groups[place]
    or { change = change, cause = cause, lines_over = 0, lines_under = 0, files = {} }
  local excess = (file.lines or 0) - (file.census_lines or 0)
  group.lines_over = group.lines_over + math.max(excess, 0)
  group.lines_under = group.lines_under + math.max(-excess, 0)
  groups[place], group.files[#group.files + 1] = group, file
end

---@param reference Reference
---@param counted table<string, FileCount> From `explain.by_path`.
---@param ignore_files string[] The names of the counter's own.
---@return Differences
function explain.compare(reference, counted, ignore_files)
  local judge = causes.new {
    directory = reference.directory,
    extensions = reference.extensions,
    census_lines = reference.lines_of,
    unreadable = tables.set(tables.pluck(reference.unreadable or {}, "path")),
    counted = counted,
    ignore_files = ignore_files,
  }
  local differing, groups, unexplained = differing_paths(reference.lines_of, counted), {}, 0
  for _, path in ipairs(differing) do
    errors.stop_if_interrupted()
    local file = { path = path, lines = (counted[path] or {}).lines, census_lines = reference.lines_of[path] }
    local change = not file.census_lines and "added" or not file.lines and "skipped" or "miscounted"
    local cause = judge[change](judge, path)
    unexplained = unexplained + (cause == causes.UNEXPLAINED and 1 or 0)
    file_under(groups, change, cause, file)
  end
  local files, lines = 0, 0
  for _, count in pairs(counted) do
    files, lines = files + 1, lines + count.lines
  end
  return {
    files = files,
    lines = lines,
    differing = #differing,
    unexplained = unexplained,
    groups = tables.values(groups),
  }
end

---Of a counter that reports no total of lines, only the choice of files is held against the census.
---@param reference Reference
---@param counter Counter
---@param by_path table<string, FileCount> From `explain.by_path`.
---@param unreported string[]
---@return Differences
function explain.of_counter(reference, counter, by_path, unreported)
  local ignore_files = (counter.explain or {})["ignore-files"] or {}
  if not tables.index_of(unreported, "lines") then
    return explain.compare(reference, by_path, ignore_files)
  end
  local filled = {}
  for path, count in pairs(by_path) do
    filled[path] = { path = path, lines = reference.lines_of[path] or count.lines }
  end
  local found = explain.compare(reference, filled, ignore_files)
  found.lines = nil
  return found
end

local HARMLESS = { link = true, empty = true }

---@param row CountsRow
---@param groups DifferenceGroup[] Of that instance.
---@return CountsRow row As it would be if the counter treated links and empty files as the census does.
function explain.without_links_and_empty_files(row, groups)
  local evened = tables.merge(row)
  for _, group in ipairs(groups) do
    if HARMLESS[group.cause] then
      evened.files = evened.files + (({ added = -1, skipped = 1 })[group.change] or 0) * #group.files
      evened.lines = evened.lines - group.lines_over + group.lines_under
    end
  end
  return evened
end

return explain
