---From what the user named to the trees to measure.
local census = require "linebench.counters.work.census"
local checkout = require "linebench.counters.corpus.checkout"
local corpus_definition = require "linebench.counters.definitions.corpus"
local definitions = require "linebench.counters.definitions"
local errors = require "linebench.base.errors"
local extensions = require "linebench.counters.definitions.extensions"
local files = require "linebench.base.files"
local main_extensions = require "linebench.counters.work.main_extensions"
local name_folders = require "linebench.counters.corpus.folder_names"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local targets = {}

---@class Target
---@field corpus Corpus
---@field directory string Absolute; `inspect` resolves its links.
---@field head? string Set by `inspect`.
---@field clean? boolean Set by `inspect`.
---@field is_inspected? true
---@field is_warned_of? true

---@param typed string
---@return string directory Absolute, links resolved.
function targets.existing_directory(typed)
  local directory = system.real_path(paths.absolute(typed))
  if not directory or files.kind(directory) ~= "directory" then
    errors.refuse("%s is not a directory; name a folder of source files", typed)
  end
  return directory --[[@as string]]
end

---@param directory string Absolute, links resolved.
---@param list string[] Cleaned extensions.
---@return Target
function targets.of_directory(directory, list)
  local name = directory:match("([^/]+)$") or "root"
  local corpus = {
    name = text.valid_utf8(name),
    extensions = list,
    tolerance = corpus_definition.DEFAULT_TOLERANCE,
    skip = {},
  }
  return { corpus = corpus, directory = directory }
end

local function from_directory(context, typed, typed_extensions, is_bare)
  local directory = targets.existing_directory(typed)
  if not typed_extensions and is_bare then
    return targets.of_directory(directory, {})
  elseif not typed_extensions then
    local found = main_extensions.of(context, directory, tables.values(definitions.load(context).counters))
    if not found[1] then
      errors.refuse(
        "%s holds no source files that every counter can name; name another, or add --extensions EXT,EXT",
        typed
      )
    end
    context.console:line(
      ("%s: counting %s; --extensions chooses others"):format(typed, table.concat(found, ","))
    )
    return targets.of_directory(directory, found)
  end
  return targets.of_directory(directory, extensions.normalise(typed_extensions))
end

---@param context Context
local function from_corpus(context, corpus)
  return { corpus = corpus, directory = checkout.directory_of(context.settings, corpus.name) }
end

---@param context Context
local function all_present(context)
  local corpora, present, absent = definitions.load(context).corpora, {}, {}
  for _, name in ipairs(tables.keys(corpora)) do
    local target = from_corpus(context, corpora[name])
    local is_here = files.kind(target.directory) == "directory"
    table.insert(is_here and present or absent, is_here and target or name)
  end
  if #present == 0 then
    errors.refuse("no corpus has a checkout on this machine; get one with `linebench fetch --corpus cpython`")
  elseif #absent > 0 then
    context.console:line(("left out, having no checkout here: %s"):format(table.concat(absent, ", ")))
  end
  return present
end

---@param list Target[]
---@return Target[] list Each tree once.
local function distinct(list)
  local seen = {}
  return tables.filter(list, function(target)
    local key = target.directory .. "\0" .. target.corpus.name
    local is_new = not seen[key]
    seen[key] = true
    return is_new
  end)
end

---@param words string[]
---@param corpora table<string, Corpus>
---@return string[] names A word is a list, unless something of that very name is there.
local function split(words, corpora)
  local names = {}
  for _, word in ipairs(words) do
    local is_path = word:find("%S") and not corpora[word] and files.kind(paths.absolute(word))
    for _, name in ipairs(is_path and { word } or text.comma_list(word)) do
      local bare = name:gsub("[/\\]$", "")
      table.insert(names, corpora[bare] and not files.kind(paths.absolute(name)) and bare or name)
    end
  end
  return names
end

---A corpus's name wins over a folder of that name, which is written `./name`.
---@param context Context
---@param typed? string|string[] Corpora, `all` or directories, as words or joined by commas.
---@param typed_extensions? string[]
---@param is_bare? boolean No counter will be pointed at extensions, so a directory needs none.
---@return Target[]
function targets.resolve(context, typed, typed_extensions, is_bare)
  local corpora, list = definitions.load(context).corpora, {}
  local known = tables.keys(corpora)
  local names = split(type(typed) == "table" and typed or { typed }, corpora)
  if not names[1] then
    errors.refuse(
      "name what to measure, in one of two forms:\n  CORPUS...    %s, or all\n  DIR...       any directories",
      table.concat(known, ", ")
    )
  end
  for index, name in ipairs(names) do
    local is_corpus = corpora[name] or name == "all"
    if is_corpus and typed_extensions then
      errors.refuse(
        "a corpus carries its own extensions: drop --extensions, or write ./%s for a folder of that name",
        name
      )
    elseif is_corpus then
      tables.extend(list, corpora[name] and { from_corpus(context, corpora[name]) } or all_present(context))
    elseif name:find("[/\\]") or files.kind(paths.absolute(name)) then
      table.insert(list, from_directory(context, name, typed_extensions, is_bare))
    else
      local advice = index > 1
        and typed_extensions
        and "join extensions with commas, and quote a path with spaces"
      errors.refuse("`%s` is neither a corpus nor a directory; %s", name, advice or text.suggest(name, known))
    end
  end
  list = distinct(list)
  name_folders(context.settings.results_directory, list)
  return list
end

---@param context Context
---@param typed? string|string[]
---@param typed_extensions? string[]
---@param who string What takes only one, such as `noise`.
---@param is_bare? boolean
---@return Target
function targets.resolve_one(context, typed, typed_extensions, who, is_bare)
  local list = targets.resolve(context, typed, typed_extensions, is_bare)
  if #list > 1 then
    errors.refuse("%s takes one corpus; name one, such as %s", who, list[1].corpus.name)
  end
  return list[1]
end

---A run over nothing would take the place of the folder's last result on the page.
---@param target Target A folder, with the extensions that were typed.
function targets.require_files(target)
  local corpus = target.corpus
  if census.take(target.directory, { extensions = corpus.extensions, lines = false }).files == 0 then
    errors.refuse(
      "%s holds no .%s file; leave out --extensions to count its main ones",
      paths.for_display(target.directory),
      table.concat(corpus.extensions, " or .")
    )
  end
end

local function how_to_get(corpus)
  return corpus.remote and ("run `linebench fetch --corpus %s`"):format(process.shell_word(corpus.name))
    or ("name its folder under [corpora] in the conf; --corpus-path finds only a folder called %s"):format(
      corpus.name
    )
end

---Reads the checkout's commit and status, and refuses one that is not where its definition pins it.
---@param target Target Filled in.
---@return Target target
function targets.inspect(target)
  local corpus = target.corpus
  if target.is_inspected then
    return target
  elseif files.kind(target.directory) ~= "directory" then
    errors.refuse("%s has no checkout at %s; %s", corpus.name, target.directory, how_to_get(corpus))
  end
  target.directory = targets.existing_directory(target.directory)
  local state = checkout.inspect(target.directory)
  target.head, target.clean, target.is_inspected = state.head, state.clean, true
  if corpus.commit and state.head ~= corpus.commit then
    local found = state.head and "sits on " .. state.head
      or state.problem and "cannot be read: " .. state.problem
      or "is not a git checkout"
    local advice = corpus.remote and how_to_get(corpus) or "check that commit out"
    errors.refuse(
      "%s is pinned to %s, but %s %s; %s",
      corpus.name,
      corpus.commit,
      target.directory,
      found,
      advice
    )
  end
  return target
end

---@param target Target
---@return string? advice If it is pinned and declares no file count: the line to paste, and where.
function targets.missing_file_count(target)
  local corpus = target.corpus
  if corpus.commit and not corpus.files then
    local count, in_submodules = checkout.count_files(target.directory, corpus.extensions)
    local advice =
      "%s pins a commit but declares no file count; add this line near the top of %s%s:\nfiles = %d"
    local caveat = (" (it counts %d in submodules, which must stay checked out)"):format(in_submodules)
    return advice:format(corpus.name, corpus.path, in_submodules > 0 and caveat or "", count)
  end
end

---Does a job for each target. Of several, one that fails is named and the rest go on.
---@generic T: {status: integer}
---@param context Context
---@param list Target[]
---@param job fun(target: Target): T
---@return T[] results
---@return integer status
---@return table<string, string> failures By corpus.
function targets.each(context, list, job)
  if #list == 1 then
    local result = job(list[1])
    return { result }, result.status, {}
  end
  local results, status, failures = {}, errors.DONE, {}
  for _, target in ipairs(list) do
    context.console:heading("corpus " .. target.corpus.name)
    local ok, result = errors.attempt(job, target)
    if ok then
      results[#results + 1] = result
    else
      failures[target.corpus.name] = result.message
      context.console:error(("%s failed: %s"):format(target.corpus.name, result.message))
    end
    status = errors.graver(status, ok and result.status or errors.REFUSED)
  end
  return results, status, failures
end

return targets
