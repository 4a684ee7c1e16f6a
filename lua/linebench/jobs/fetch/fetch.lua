---Gets counters and corpora onto this machine. One that fails is named, and the rest go on.
local channel = require "linebench.counters.fetch.channel"
local checkout = require "linebench.counters.corpus.checkout"
local clone = require "linebench.counters.corpus.clone"
local definitions = require "linebench.counters.definitions"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local folder_lock = require "linebench.base.folder_lock"
local format = require "linebench.render.format"
local http = require "linebench.base.http"
local install = require "linebench.counters.fetch.install"
local manifest = require "linebench.counters.fetch.manifest"
local manifest_file = require "linebench.counters.fetch.manifest_file"
local pins = require "linebench.counters.fetch.pins"
local process = require "linebench.base.process"
local releases = require "linebench.counters.fetch.releases"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local fetch = {}

---@class FetchOptions
---@field counters? string[] Names, or `all`.
---@field corpora? string[] Names, or `all`.
---@field latest? boolean
---@field allow_elevated? boolean

---@class FetchItem
---@field name string
---@field outcome "fetched"|"already here"|"would fetch"|"unavailable"|"failed"
---@field error? string
---@field path? string
---@field [string] any Such as a counter's version and sha256, or a corpus's commit and files.

---@class FetchResult
---@field counters FetchItem[]
---@field corpora FetchItem[]
---@field failed integer

local function say(context, item, tone, details)
  context.console:line(item.name .. ": ", { text = item.outcome, tone = tone }, details)
  return item
end

---@return string? version The latest, unless the definition's is no older.
local function latest_version(context, counter)
  local latest, message = releases.look_up(context, counter)
  if not latest then
    errors.fail("its latest release is unknown: %s", message)
  end
  ---@cast latest string
  releases.remember(context, counter, latest)
  return pins.is_newer(latest, counter.acquisition.version) and latest or counter.acquisition.version
end

local function report_counter(context, counter, outcome, entry)
  local item = {
    name = counter.name,
    outcome = outcome,
    path = entry.path or manifest.holding(context, counter).path,
    version = entry.version,
    source = entry.source,
    sha256 = entry.sha256,
    verification = entry.verification,
    pinned = entry.latest or false,
  }
  local version = item.version == install.UNKNOWN_VERSION and "version unknown" or item.version
  say(context, item, "good", (", %s%s, %s"):format(version, item.pinned and " (pinned)" or "", item.path))
  if outcome == "fetched" then
    context.console:line(("   from %s, sha256 %s"):format(item.source, item.sha256))
    context.console:line("   ", manifest.describe_verification(entry))
  end
  return item
end

local function plan_counter(context, counter, wants_latest)
  local holding, source = manifest.holding(context, counter), counter.acquisition
  if holding.state == "ready" and not wants_latest then
    return report_counter(context, counter, "already here", holding.entry)
  end
  local version = not wants_latest and holding.version or nil
  local item = { name = counter.name, outcome = "would fetch", version = version, path = holding.path }
  local what = wants_latest and "the latest" or version or "it"
  return say(
    context,
    item,
    "warn",
    (" %s from %s (%s)"):format(what, source.name or counter.name, source.channel)
  )
end

local function fetch_by_channel(context, counter, options)
  local wants_latest = options.latest and releases.can_look_up(counter)
  if context.settings.dry_run then
    return plan_counter(context, manifest.as_fetched(context, counter), wants_latest)
  end
  local latest = wants_latest and latest_version(context, counter) or nil
  local directory = context.settings.counters_directory
  local _ <close> = folder_lock.wait_for(context.console, directory)
  local holding = manifest.holding(context, counter)
  local version = latest or holding.version
  if holding.state ~= "ready" or version ~= holding.version then
    if holding.state == "unlisted" or (holding.state == "altered" and not holding.entry.path) then
      context.console:line(
        ("%s: %s is not what fetch wrote, and will be replaced"):format(counter.name, holding.path)
      )
    end
    return report_counter(context, counter, "fetched", install.counter(context, counter, version))
  end
  local entry = holding.entry --[[@as ManifestEntry]]
  if entry.latest and not holding.pinned then
    entry.latest, entry["pinned-over"] = nil, nil
    manifest_file.record(directory, counter.name, entry)
  end
  manifest_file.settle(directory)
  files.remove(folder_lock.staging_path(directory, counter.name))
  return report_counter(context, counter, "already here", entry)
end

---The channels are tried in their order every time, so a passing failure of the first does not stick.
local function fetch_counter(context, counter, options)
  if not counter.acquisition then
    local given = process.shell_word(counter.name .. "=PATH")
    errors.fail("its definition has no [acquisition], so there is nothing to fetch; use --given %s", given)
  end
  local reasons, is_unavailable = {}, true
  for _, source in ipairs(counter.acquisitions) do
    local done, result =
      errors.attempt(fetch_by_channel, context, tables.merge(counter, { acquisition = source }), options)
    if done then
      for _, reason in ipairs(reasons) do
        context.console:line { text = "   not by " .. reason, tone = "warn" }
      end
      return tables.merge(result, { passed_over = reasons[1] and reasons })
    end
    table.insert(reasons, (counter.acquisitions[2] and source.channel .. ": " or "") .. result.message)
    is_unavailable = is_unavailable and result.kind == channel.UNAVAILABLE
    -- A wrong checksum is for a person to look at, and a binary that is here is not given up for a stand-in.
    local is_held = not is_unavailable
      and pins.is_same_source(source, manifest.entry_of(context, counter) or {})
    if result.kind == channel.DISTRUSTED or is_held then
      break
    end
  end
  errors.fail_as(is_unavailable and channel.UNAVAILABLE or nil, table.concat(reasons, "\n   "))
end

local function report_corpus(context, corpus, outcome, directory)
  local state, console = checkout.inspect(directory), context.console
  local item =
    { name = corpus.name, outcome = outcome, path = directory, commit = state.head, clean = state.clean }
  item.name_clashes = state.name_clashes
  item.files = state.head and checkout.count_files(directory, corpus.extensions)
  say(
    context,
    item,
    "good",
    (", %s%s"):format(state.head and format.short_hash(state.head) .. ", " or "", directory)
  )
  if state.clean == false then
    console:line("   ", { text = checkout.describe_changes(state), tone = "warn" })
  end
  if corpus.commit and item.files == 0 then
    console:warn(
      ("the commit of %s holds no file with its extensions; check them in %s"):format(
        corpus.name,
        corpus.path
      )
    )
  elseif corpus.commit and item.files and corpus.files ~= item.files then
    local lead = corpus.files and ("it declares files = %d; correct that in"):format(corpus.files)
      or "paste this into the top of"
    console:line(("   %s %s:"):format(lead, corpus.path))
    console:line(("files = %d"):format(item.files))
  end
  return item
end

local function fetch_corpus(context, corpus)
  local directory = checkout.directory_of(context.settings, corpus.name)
  local stands_as_it_is = not corpus.commit and not corpus.remote and files.kind(directory) == "directory"
  if corpus.remote and not context.settings.dry_run then
    local fetched = clone.corpus(context, corpus, directory)
    return report_corpus(context, corpus, fetched and "fetched" or "already here", directory)
  elseif stands_as_it_is or clone.is_held(corpus, directory) then
    return report_corpus(context, corpus, "already here", directory)
  elseif not corpus.remote then
    errors.fail("its definition has no `remote` to fetch from; add one, or put the tree at %s", directory)
  end
  clone.check_destination(corpus, directory)
  local item = { name = corpus.name, outcome = "would fetch", path = directory, commit = corpus.commit }
  local revision = corpus.commit and format.short_hash(corpus.commit) or "HEAD"
  return say(
    context,
    item,
    "warn",
    (" %s from %s into %s"):format(revision, http.for_display(corpus.remote), directory)
  )
end

---@param catalog Catalog
local function choose(catalog, noun, typed, is_in_all)
  local names, known = {}, noun == "counter" and catalog.counters or catalog.corpora
  for _, name in ipairs(typed or {}) do
    if name ~= "all" and not known[name] then
      local flag = catalog.corpora[name] and "--corpus" or catalog.counters[name] and "--counters"
      local advice = flag and "name it with " .. flag or text.suggest(name, tables.keys(known))
      errors.refuse("there is no %s `%s`; %s", noun, name, advice)
    end
    tables.extend(names, name ~= "all" and { name } or tables.filter(tables.keys(known), function(candidate)
      return is_in_all(known[candidate])
    end))
  end
  return tables.values(known, tables.unique(names))
end

local function refuse_misuse(catalog, options)
  if not options.counters and not options.corpora then
    errors.refuse(
      "name what to fetch, as a list or `all`:\n  --counters %s\n  --corpus %s",
      table.concat(tables.keys(catalog.counters), ","),
      table.concat(tables.keys(catalog.corpora), ",")
    )
  elseif options.latest and not options.counters then
    errors.refuse("--latest is about counters, and a corpus stays at its commit; name some with --counters")
  end
  local started_as = require("host.privilege").started_as()
  if (started_as == "root" or started_as == "sudo") and not options.allow_elevated then
    errors.refuse(
      "fetch does not run as root, so that its files belong to you; run it without sudo, or pass "
        .. "--allow-elevated where there is no ordinary user"
    )
  end
end

---@param context Context
---@param options FetchOptions
---@return FetchResult
function fetch.run(context, options)
  local catalog = definitions.load(context)
  local counters = choose(catalog, "counter", options.counters, function(counter)
    return counter.acquisition and not counter.named_only
  end)
  local corpora = choose(catalog, "corpus", options.corpora, function(corpus)
    return corpus.remote
  end)
  refuse_misuse(catalog, options)
  local function each(chosen, action)
    return tables.map(chosen, function(definition)
      local done, result = errors.attempt(action, context, definition, options)
      if done then
        return result
      elseif
        result.kind == channel.UNAVAILABLE and not tables.index_of(options.counters, definition.name)
      then
        local item = { name = definition.name, outcome = "unavailable", error = result.message }
        return say(context, item, "warn", " on this machine: " .. result.message)
      end
      context.console:error(("%s: %s"):format(definition.name, result.message))
      return { name = definition.name, outcome = "failed", error = result.message }
    end)
  end
  local result = { counters = each(counters, fetch_counter), corpora = each(corpora, fetch_corpus) }
  local unavailable = #tables.filter_by(result.counters, "outcome", "unavailable")
  -- `all` means all that can be had, but none at all is no success.
  result.failed = #tables.filter_by(tables.concat(result.counters, result.corpora), "outcome", "failed")
    + (unavailable == #counters and unavailable or 0)
  return result
end

return fetch
