---What this machine holds and where. It writes nothing and executes no counter.
local blocks = require "linebench.render.blocks"
local checkout = require "linebench.counters.corpus.checkout"
local definitions = require "linebench.counters.definitions"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local flags = require "linebench.counters.options"
local format = require "linebench.render.format"
local manifest = require "linebench.counters.fetch.manifest"
local newest = require "linebench.counters.fetch.newest"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local releases = require "linebench.counters.fetch.releases"
local tables = require "linebench.base.tables"
local terminal = require "linebench.render.terminal"
local text = require "linebench.base.text"

local function fact(label, ...)
  return { label = label, value = { ... } }
end

local function styled(words, tone)
  return { text = words, tone = tone }
end

---Each survey returns plain data, and the facts that show it.
local function survey_counter(context, counter)
  local item, name = { name = counter.name }, process.shell_word(counter.name)
  if not counter.acquisition then
    item.state = "no release"
    local advice = ("nothing to fetch; measure yours with --given %s=PATH"):format(name)
    return item, { fact(item.name, styled(advice, "dim")) }
  end
  local readable, holding = errors.attempt(function()
    counter = manifest.as_fetched(context, counter)
    return manifest.holding(context, counter)
  end)
  item.state, item.problem =
    readable and holding.state or "unreadable", not readable and holding.message or nil
  item.problem = item.problem or manifest.complaint(counter, holding)
  if item.problem then
    local facts = {}
    for line in item.problem:gmatch("[^\n]+") do
      facts[#facts + 1] = #facts == 0 and fact(item.name, styled(line, "bad")) or fact("", line)
    end
    return item, facts
  end
  item.version, item.pinned = holding.version, holding.pinned
  if holding.state == "absent" then
    local advice = ("not fetched; `linebench fetch --counters %s` takes %s"):format(
      name,
      item.version or "it"
    )
    return item, { fact(item.name, styled(advice, "dim")) }
  end
  local entry, tone, remark = holding.entry, nil, nil
  item.version, item.path, item.sha256, item.source = entry.version, holding.path, entry.sha256, entry.source
  item.verification = entry.verification
  if releases.can_look_up(counter) then
    item.release = newest.standing(context, counter, entry.version, { read_only = true })
    tone, remark = newest.describe(item.release)
  end
  local pin = holding.pinned and (" (pinned by --latest over %s)"):format(counter.acquisition.version) or ""
  return item,
    {
      fact(item.name, styled(item.version, tone), pin, "  ", item.path),
      fact("", ("sha256 %s, "):format(format.short_hash(item.sha256)), manifest.describe_verification(entry)),
      tone == "warn" and fact("", styled(remark, tone)) or nil,
    }
end

---@return string state
---@return string remark
---@return Tone? tone
local function judge_checkout(corpus, state)
  local advice = ("`linebench fetch --corpus %s`"):format(process.shell_word(corpus.name))
  if not state.head and state.problem then
    return "unreadable", "its repository cannot be read: " .. state.problem, "bad"
  elseif not corpus.commit then
    return "ready",
      state.head and ("at %s, unpinned"):format(format.short_hash(state.head)) or "unpinned",
      nil
  elseif state.head == corpus.commit then
    return "ready", ("at %s, the pinned commit"):format(format.short_hash(state.head)), "good"
  end
  local place = state.head and "at " .. format.short_hash(state.head) or "at no commit"
  return "elsewhere",
    ("%s, not the pinned %s; see %s"):format(place, format.short_hash(corpus.commit), advice),
    "bad"
end

local function survey_corpus(context, corpus)
  local directory = checkout.directory_of(context.settings, corpus.name)
  local item = { name = corpus.name, path = directory, commit = corpus.commit, state = "absent" }
  if #files.list(directory) == 0 then
    local advice = corpus.remote
      and ("`linebench fetch --corpus %s` puts it"):format(process.shell_word(corpus.name))
    return item,
      { fact(item.name, styled(("not here; %s at %s"):format(advice or "it is expected", directory), "dim")) }
  end
  local state = checkout.inspect(directory)
  local verdict, remark, tone = judge_checkout(corpus, state)
  local changes = state.head and ", " .. checkout.describe_changes(state) or ""
  return tables.merge(item, state, { state = verdict }),
    {
      fact(item.name, directory),
      fact("", styled(remark, tone), styled(changes, not state.clean and "warn" or nil)),
    }
end

local function survey_given(context, name)
  local entry = context.settings.given[name]
  local item, values = tables.merge(entry, { name = name }), {}
  for _, key in ipairs { "binary", "definition" } do
    if entry[key] then
      local is_there = files.kind(entry[key]) == "file"
      item[key .. "_exists"] = is_there
      values[#values + 1] =
        { key .. " ", entry[key], is_there and styled(" (there)", "good") or styled(" (missing)", "bad") }
    elseif key == "binary" then
      values[1] = { "the release's binary" }
    end
  end
  if entry.args and #entry.args > 0 then
    values[#values + 1] = { "args ", process.shell_line(entry.args) }
  end
  item.env = entry.env and next(entry.env) and entry.env or nil
  for _, variable in ipairs(tables.keys(entry.env or {})) do
    values[#values + 1] = { "env ", process.shell_word(variable .. "=" .. entry.env[variable]) }
  end
  return item,
    tables.map(values, function(value, index)
      return { label = index == 1 and name or "", value = value }
    end)
end

---@param context Context
---@return table holdings What was printed, as plain data.
local function show(context)
  local settings, catalog = context.settings, definitions.load(context)
  local places = {
    conf = settings.conf_path,
    counters = settings.counters_directory,
    corpora = paths.join(settings.data_directory, "corpora"),
  }
  local page = {
    blocks.heading("paths"),
    blocks.facts {
      fact("conf", places.conf, files.kind(places.conf) and "" or styled(" (not made yet)", "dim")),
      fact("counters", places.counters),
      fact("corpora", places.corpora),
    },
  }
  local function section(title, known, survey)
    local facts = {}
    local items = tables.map(tables.keys(known), function(name)
      local item, lines = survey(context, title == "given" and name or known[name])
      tables.extend(facts, lines)
      return item
    end)
    tables.extend(page, #facts > 0 and { blocks.heading(title), blocks.facts(facts) } or nil)
    return items
  end
  local holdings = {
    paths = places,
    counters = section("counters", catalog.counters, survey_counter),
    corpora = section("corpora", catalog.corpora, survey_corpus),
    given = section("given", settings.given, survey_given),
  }
  terminal.print(context.console, page)
  for _, name in ipairs(tables.keys(settings.corpora)) do
    if not catalog.corpora[name] then
      local advice = text.suggest(name, tables.keys(catalog.corpora))
      context.console:warn(("the conf's [corpora] names `%s`, which is no corpus; %s"):format(name, advice))
    end
  end
  return holdings
end

---@type Command
return {
  order = 20,
  summary = "Show what this machine holds, and where",
  flags = { flags.counters_dir, flags.add },
  run = function(_, context)
    return { json = show(context) }
  end,
}
