---Refuses a command that takes the revisions' code from somewhere that is the same for every side: the user's
---checkout, or an installed copy.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local program = require "linebench.revisions.program"
local snapshot = require "linebench.revisions.snapshot"
local subjects = require "linebench.comparison.commands.subjects"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local checkout = {}

local DATA = text.word_set "bin csv dat gz json jsonl log md rst tar tsv txt xml zip"
local SEARCH_PATHS = { py = "PYTHONPATH", rb = "RUBYLIB", pm = "PERL5LIB", so = "LD_LIBRARY_PATH" }
local UNTIMED = "so the change would not be timed"

---@param path string
local function is_code(path)
  local stem, extension = paths.split_extension(path)
  return not (DATA[extension] or stem:find("^README") or stem:find("^LICENSE"))
end

---@param line string
---@param top? string The checkout's.
---@return string? advice The line, with `{dir}` before each word that names code in the checkout.
function checkout.with_dir(line, top)
  local changed = line:gsub(subjects.WORD, function(word)
    local real = top and files.kind(word) == "file" and is_code(word) and system.real_path(word)
    local relative = real and paths.within(real, assert(top))
    return relative and "{dir}/" .. relative or nil
  end)
  return changed ~= line and "write " .. process.shell_word(changed) or nil
end

---@class Stray A file that a side took from outside its folder, in place of its own.
---@field path string
---@field own string From the top of its folder.
---@field is_relative? boolean It lies at the same place in the checkout.

---Python reads the bytecode of a source that has not changed since it last ran.
---@param path string
local function source_of(path)
  return (path:gsub("__pycache__/([^/.]+)%.[^/]*%.pyc$", "%1.py"))
end

---What a command names is its input, and so is what lies in a folder that it names, or beside a script of its
---own. Changed input is alike for every side, which is fair.
---@param line string
---@param top string
---@param build Build
---@param is_identical boolean
---@return fun(path: string): boolean is_input
local function inputs_of(line, top, build, is_identical)
  -- A script that is named is code after all, if nothing else differs and the revision is no interpreter.
  local takes_scripts = not is_identical or tables.find(build.loaded, program.is_machine_code)
  local named = tables.map(text.matches(line, subjects.WORD), function(word)
    local real = system.real_path(word)
    if real and files.kind(real) == "directory" then
      return real
    end
    return real and takes_scripts and (paths.within(top, paths.parent(real)) and real or paths.parent(real))
      or nil
  end)
  return function(path)
    return tables.find(named, function(place)
      return paths.within(path, assert(place))
    end) ~= nil
  end
end

---@param build Build
---@param read string[] What it read outside its folder, but for its input.
---@param changed string[] The code that differs between the sides.
---@param top string
---@return Stray?
local function stray_source(build, read, changed, top)
  local is_loaded, is_changed, by_ending =
    tables.set(tables.map(build.loaded, source_of)), tables.set(changed), {}
  for _, relative in ipairs(changed) do
    by_ending[relative:match("[^/]+/[^/]+$") or ""] = relative
  end
  for _, path in ipairs(tables.map(read, source_of)) do
    local relative = paths.within(path, top)
    local own = is_changed[relative] and relative or by_ending[path:match("[^/]+/[^/]+$")]
    if own and not is_loaded[paths.join(build.slot.dir, own)] then
      return { path = path, own = own, is_relative = own == relative }
    end
  end
end

---@param builds Build[]
---@param read string[] What the base read outside its folder.
---@return Stray?
local function stray_library(builds, read)
  local slot, by_name = builds[1].slot, {}
  for _, path in ipairs(read) do
    by_name[paths.name(path):match("^.*%.so%f[.\0].*") or ""] = path
  end
  for _, path in ipairs(builds[1].loaded) do
    by_name[paths.name(path)] = nil
  end
  return files.find(slot.path, function(path)
    local own, theirs = assert(paths.within(path, slot.path)), by_name[paths.name(path)]
    local digests = tables.map(theirs and builds or {}, function(build)
      return program.digest(paths.join(build.slot.path, own), build.slot.path)
    end)
    return tables.unique(digests)[2]
      and { path = theirs, own = paths.within(path, slot.dir) or paths.name(path) }
  end)
end

---@param stray Stray
---@param line string
---@param top string
---@return string advice
local function advice_on(stray, line, top)
  local variable = SEARCH_PATHS[stray.own:match("%.(so)%f[.\0]") or stray.own:match("%.(%w+)$")]
  local named = checkout.with_dir(line, top)
  if named and line:find(paths.name(stray.own), 1, true) then
    return named
  elseif variable then
    local root = stray.own:match("^src/")
      or stray.own:match("^lib/")
      or variable == "LD_LIBRARY_PATH" and stray.own:match(".*/")
    return ("add --env '%s={dir}%s'"):format(variable, root and "/" .. root:sub(1, -2) or "")
  elseif stray.is_relative and not line:find("cd {dir}", 1, true) then
    local here = paths.within(system.real_path(".") or "", top) or ""
    return "write --shell "
      .. process.shell_word(("cd {dir}%s && %s"):format(here == "" and "" or "/" .. here, line))
  end
  return "have the command take it from {dir}"
end

---Where nothing is watched, a script that is the same on every side is taken for a launcher.
---@param builds Build[]
---@return boolean
local function is_one_launcher(builds)
  local sources = tables.unique(tables.map(builds, function(build)
    return files.read(build.slot.binary, 1 << 20) or ""
  end))
  return #sources == 1 and text.starts_with(sources[1], "#!")
end

---@param line string
---@param builds Build[] At least two, and not of one commit.
---@param seen Seen
function checkout.check_reads(line, builds, seen)
  local base, changed = builds[1], {}
  local top = system.real_path(base.snapshot.repository.directory) or base.snapshot.repository.directory
  for index = 2, #builds do
    tables.extend(changed, tables.filter(snapshot.changes(base.snapshot, builds[index].snapshot), is_code))
  end
  if not seen.touched then
    if changed[1] and not line:find("{dir}", 1, true) and is_one_launcher(builds) then
      errors.refuse(
        "every side builds the same script, %s; have the command take the rest from {dir}",
        UNTIMED
      )
    end
    return
  end
  local own, is_input = seen.touched[1], inputs_of(line, top, base, seen.identical ~= nil)
  local is_created = tables.set(own.created)
  local read = tables.filter(own.read, function(path)
    return not (is_created[path] or paths.within(path, base.slot.path) or is_input(path))
  end)
  local stray = stray_source(base, read, changed, top) or stray_library(builds, read)
  if stray then
    local taken = text.one_line(paths.for_display(stray.path))
    errors.refuse(
      "every side takes %s from %s, %s; %s",
      taken,
      paths.within(stray.path, top) and "your checkout" or "outside its revision",
      UNTIMED,
      advice_on(stray, line, top)
    )
  elseif seen.identical and not base.loaded[1] then
    errors.refuse("the command opens no file of any revision, %s; check the path after {dir}", UNTIMED)
  elseif seen.identical and changed[1] and base.revision.build:find(top, 1, true) then
    errors.refuse("every side is the same program, built from %s, %s; write {dir} in its place", top, UNTIMED)
  end
end

return checkout
