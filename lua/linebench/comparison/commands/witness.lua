---Holds commands to their work, by what they produce and what they leave running.
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local fitting = require "linebench.comparison.fitting"
local gate = require "linebench.engine.gate"
local look = require "linebench.comparison.commands.look"
local methods = require "linebench.engine.methods"
local tables = require "linebench.base.tables"
local touched = require "linebench.comparison.touched"

local witness = {}

-- An interval that lies below this is no luck.
local CLEARLY_QUICKER = 0.98

---@class Witness
---@field subjects Subject[]
---@field looks Look[]
---@field caches string[] Files that one command would leave to another. Every execution starts without them.
---@field work? "same"|"differs"|"silent" How the products stand to each other, if they were kept.
---@field package context Context
---@field package list PlainCommand[]
---@field package options CommandOptions
---@field package is_strict boolean Any difference is refused.
---@field package wanted? {output: string?}
---@field package goal Goal
local Witness = {}
Witness.__index = Witness

function Witness:remove_caches()
  for _, path in ipairs(self.caches) do
    files.remove(path)
  end
end

---Revisions are held to their base unasked.
---@param context Context
---@param list PlainCommand[]
---@param timed Subject[]
---@param options CommandOptions
---@return Witness
function witness.new(context, list, timed, options)
  if options.any_output and (options.same_output or options.output) then
    errors.refuse("--any-output contradicts --same-output and --output; drop one")
  end
  local are_revisions = list[1].values.dir ~= nil
  local is_strict = options.same_output or options.output and not are_revisions or false
  local made =
    setmetatable({ context = context, list = list, options = options, looks = {}, caches = {} }, Witness)
  made.is_strict = is_strict
  made.wanted = (is_strict or are_revisions and not options.any_output) and { output = options.output } or nil
  made.subjects = tables.map(timed, function(own)
    local function prepare()
      made:remove_caches()
      return own.prepare()
    end
    return tables.merge(own, { prepare = prepare, is_held = is_strict })
  end)
  return made
end

---@package
---@param index integer
---@return Look
function Witness:look(index)
  return look.at(self.context, self.list[index], self.subjects[index], self.wanted)
end

---Looks again, without it, if the command found a cache that an earlier one made.
---@package
---@param index integer
---@return Look
function Witness:first_look(index)
  local taken = self:look(index)
  local own, found = (taken.execution or {}).touched, {}
  for earlier = 1, own and index - 1 or 0 do
    local theirs = (self.looks[earlier].execution or {}).touched
    local named =
      tables.pluck(tables.concat(look.named(self.list[earlier]), look.named(self.list[index])), "path")
    tables.extend(found, theirs and tables.without(touched.handed_on(theirs, assert(own)), named))
  end
  found = tables.without(tables.unique(found), self.caches)
  tables.extend(self.caches, found)
  return found[1] and self:look(index) or taken
end

---The commands of one value of a sweep must agree; those of different values need not.
---@package
---@param index integer
---@return integer base
function Witness:base_of(index)
  return assert(tables.index_of(self.list, tables.find_by(self.list, "value", self.list[index].value)))
end

---@package
function Witness:compare_products()
  self.work = "same"
  for index, command in ipairs(self.list) do
    local base = self:base_of(index)
    local own, theirs = assert(self.looks[index].product), assert(self.looks[base].product)
    if own.is_unwritten and (self.is_strict or index == base) then
      errors.refuse("%s does not write %s; name with --output a file that it does", command.name, own.file)
    elseif own.sha256 ~= theirs.sha256 or own.is_unwritten then
      self.work = "differs"
      if self.is_strict then
        local words = "%s %s something else than %s, so their work is not the same; see --same-output"
        errors.refuse(words, command.name, own.file and "writes" or "prints", self.list[base].name)
      end
    elseif own.is_empty and self.work == "same" and index ~= base then
      self.work = "silent"
    end
  end
  if self.work == "silent" and self.is_strict then
    errors.refuse(
      "the outputs are empty, which proves nothing; name a file that is written, with --output PATH"
    )
  end
end

---A failure is handed to the sampler, so that it is recorded as any other.
---@package
---@param index integer
function Witness:pass_on_failure(index)
  local taken, command = self.looks[index], self.list[index]
  if index == 1 and command.values.dir and self.list[2] then
    errors.raise_with(
      errors.REFUSED,
      ("the base, %s, does not run: it %s"):format(command.name, taken.failure.text),
      { unrun = { side = "base" } }
    )
  elseif self.is_strict then
    errors.fail("%s %s", command.name, taken.failure.text)
  elseif taken.execution then
    self.subjects[index].executor = function()
      return taken.execution
    end
  end
end

---The first look at each command is its warm-up too. With no product to compare, slow ones do without.
---@param rules ComparisonRules
---@return Seen
function Witness:see(rules)
  self.goal = rules.goal
  local is_needed, spent_s, all = self.wanted or self.list[1].values.dir, 0, {}
  for index = 1, (is_needed or rules.warmup > 0) and #self.list or 0 do
    if not is_needed and fitting.is_slow(rules, spent_s / math.max(index - 1, 1) * #self.list) then
      break
    end
    local taken = self:first_look(index)
    self.looks[index], spent_s = taken, spent_s + touched.usual_s(taken.execution)
    if taken.failure then
      self:pass_on_failure(index)
    else
      tables.extend(all, { assert(taken.execution).touched })
    end
  end
  if self.wanted and not tables.having(self.looks, "failure")[1] then
    self:compare_products()
  end
  local is_watched = #all == #self.list
  return {
    round_s = spent_s / math.max(#self.looks, 1) * #self.list,
    spent_s = spent_s * (self.is_strict and 2 or 1),
    warmups = #self.looks == #self.list and 1 or 0,
    touched = is_watched and all or nil,
    is_equal_work = self.work == "same",
    obstacle = is_watched and touched.obstacle(all) or nil,
  }
end

---@package
---@param index integer
---@param sampling Sampling
---@return boolean
function Witness:is_quicker(index, sampling)
  local names, fine = { self.list[1].name, self.list[index].name }, sampling.finer
  local finer = fine and { schedule = fine.schedule, entries = tables.values(fine.by_name, names) }
  local found =
    methods.current().judge(tables.values(sampling.by_name, names), nil, true, finer).candidates[1]
  return tables.find(tables.concat({ "wall" }, gate.judged(self.goal)), function(name)
    return math.min((found[name] or {}).high or 1, ((found.whole or {})[name] or {}).high or 1)
      < CLEARLY_QUICKER
  end) ~= nil
end

---If the base's own numbers vary, as a time that it prints does, only the rest is compared.
---@package
---@param index integer
---@return boolean
function Witness:produces_other(index)
  local base, own = { self.looks[1], self:look(1) }, { self.looks[index], self:look(index) }
  if not (base[2].product and own[2].product) then
    return true
  end
  local by = base[1].product.sha256 == base[2].product.sha256 and "sha256" or "outline"
  for turn = 1, 2 do
    local complains = own[turn].execution.stderr_bytes > 0 and base[turn].execution.stderr_bytes == 0
    local product = assert(own[turn].product)
    if product[by] ~= base[turn].product[by] or product.is_unwritten or product.is_empty and complains then
      return true
    end
  end
  return false
end

---@param index integer
---@return string? change How one more execution differs from the first. Reads on from its name.
---@return boolean? has_failed
function Witness:recheck(index)
  local first, later = (self.looks[index] or {}).product, self:look(index)
  if later.failure then
    return later.failure.text, true
  elseif
    first and (first.sha256 ~= later.product.sha256 or first.is_unwritten ~= later.product.is_unwritten)
  then
    return first.file and "writes something else" or "prints something else"
  end
end

---@param index integer
---@param sampling Sampling
---@return string? doubt Why its times are not those of its work. Reads on from its name.
function Witness:doubt(index, sampling)
  local is_gated, leaving = next(gate.limits(self.goal)), #tables.keys(sampling.leftovers)
  -- If all leave something and still produce the same, it has no part in the work.
  local is_usual = leaving == #self.list and (self.work == "same" or not is_gated)
  if sampling.leftovers[self.list[index].name] and not is_usual then
    return "left processes behind, which were ended, so some of its work was not timed; have it wait for them"
  elseif self.is_strict then
    local later = self:look(index).product or {}
    local is_same = later.sha256 == self.looks[index].product.sha256 and not later.is_unwritten
    return not is_same and "printed something else after the timing" or nil
  elseif
    self.work
    and is_gated
    and index > 1
    and self:is_quicker(index, sampling)
    and self:produces_other(index)
  then
    local words =
      "is quicker than %s, but %s something else, so it may do less work; --any-output allows that"
    return words:format(self.list[1].name, self.looks[1].product.file and "writes" or "prints")
  end
end

return witness
