---Times revisions over many layouts of their code, and then as they were built. docs/method.md says why.
local errors = require "linebench.base.errors"
local paths = require "linebench.base.paths"
local phase = require "linebench.results.phase"
local placing = require "linebench.engine.pacing.placing"
local process = require "linebench.base.process"
local program_of = require "linebench.revisions.program"
local relinker = require "linebench.revisions.layouts"
local runtime = require "host.runtime"
local sampler = require "linebench.engine.sampler"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"

local layouts = {}

-- The plain builds get this share of the budget, and half as many pairs as the layouts within these bounds.
local AS_BUILT_SHARE, LEAST_AS_BUILT, MOST_AS_BUILT = 0.15, 4, 15
local WHOLE_AS_BUILT = 2

---@class Varied The files of a comparison's subjects, for as long as they are timed.
---@field placer? Placer Absent if they are not ours to replace.
---@field obstacle? Failure
---@field is_linked boolean
---@field programs string[][] Each subject's files of machine code.
---@field package files Layouts
---@field package is_eager? boolean
---@field package started_s number
local Varied = {}
Varied.__index = Varied

function Varied:__close()
  local _ <close> = self.files
end

---Puts the plain builds back. Only they have the recorded hash, and debugging data that is true.
function Varied:place_plain()
  if self.is_linked then
    self.files:place_plain()
  end
end

---@param is_linked boolean Otherwise the plain builds are copied.
---@return Placer? placer Nil if there are no files of ours to replace.
function Varied:start_placing(is_linked)
  local opened = self.files
  return opened:can_replace()
      and placing.start(is_linked and "layout" or "copy", function()
        return (is_linked and opened.place_next or opened.place_plain)(opened)
      end, self.is_eager)
    or nil
end

---@package
---@param context Context
---@param part Part
---@return Failure? obstacle
function Varied:link(context, part)
  local opened = self.files
  context.console:status("linking again")
  local obstacle = opened:prepare(context:scratch())
  if obstacle then
    return obstacle
  end
  local is_placed, placer = errors.attempt(self.start_placing, self, true)
  if not is_placed then
    return { kind = "toolchain", text = "linking again failed: " .. placer.message }
  end
  local changes = tables.map(part.subjects, function(timed, index)
    local change, has_failed = assert(part.recheck)(index)
    return change
      and {
        index = index,
        has_failed = has_failed,
        text = ("once linked again, %s %s"):format(timed.name, change),
      }
  end)
  if changes[1] then
    opened:place_plain()
    for _, change in ipairs(changes) do
      -- A plain build that differs from itself, as by printing the time, shows nothing against its layouts.
      if change.has_failed or not assert(part.recheck)(change.index) then
        return { kind = "witness", text = change.text }
      end
    end
    placer = self:start_placing(true)
  end
  self.placer, self.is_linked = placer, true
end

---@param timed Subject
---@param build? Build
---@return {slot: string, loaded: string[], used: string[]} side Our files, and all that are known.
local function side_of(timed, build)
  local program = system.real_path(process.which(timed.argv[1]) or "")
  if not build then
    return { slot = paths.parent(timed.own_copy or ""), loaded = { timed.own_copy }, used = { program } }
  end
  -- These are known even where an execution is not watched, or a step starts them.
  local known = tables.filter(
    tables.concat({ program }, { (system.real_path(build.slot.binary)) }),
    function(path)
      return paths.within(path, build.slot.path)
    end
  )
  local loaded = tables.unique(tables.concat(build.loaded, known))
  return { slot = build.slot.path, loaded = loaded, used = loaded }
end

---@param context Context
---@param source Source
---@param part Part
---@param rules ComparisonRules
---@param seen Seen
---@return Varied varied To be closed, which puts the plain builds back.
function layouts.vary(context, source, part, rules, seen)
  local varied = setmetatable(
    { is_linked = false, is_eager = rules.is_eager, started_s = runtime.clock() - seen.spent_s },
    Varied
  )
  local sides = tables.map(part.subjects, function(timed, index)
    return side_of(timed, (source.builds or {})[index])
  end)
  varied.programs = tables.map(sides, function(side)
    return tables.filter(side.used, program_of.is_machine_code)
  end)
  varied.files = relinker.open((seen.identical or not part.recheck) and {} or sides)
  if not source.builds then
    local given = tables.flatten(varied.programs)
    local differ = tables.unique(given)[2]
      and tables.unique(tables.map(given, require("host.hash").sha256_file))[2]
    varied.obstacle = differ and { kind = "given", text = "they were not built here, with --rev" } or nil
  elseif varied.files.differs then
    varied.obstacle = rules.layouts == "off" and { kind = "off", text = "--layouts is off" }
      or seen.has_server and { kind = "server", text = "a server from --setup keeps its first layout" }
      or varied:link(context, part)
    context.console:status(nil)
  end
  varied.placer = varied.placer or varied:start_placing(false)
  return varied
end

---@param rules ComparisonRules
---@return ComparisonRules rules For the timing that decides.
function Varied:pace(rules)
  local kept_s = self.is_linked and not rules.without_as_built and AS_BUILT_SHARE * (rules.goal.budget_s or 0)
    or 0
  -- Whoever is timed meanwhile must find the plain builds, and leaves other files behind.
  local function wait_plain()
    self.files:place_plain()
    local more_s = assert(rules.more_time)()
    if self.placer then
      self.placer:renew()
    end
    return more_s
  end
  return tables.merge(rules, {
    placer = self.placer,
    spent_s = runtime.clock() - self.started_s + kept_s,
    more_time = rules.more_time and wait_plain,
  })
end

---@package
---@param plan Plan That the layouts were timed by.
---@param decided Phase What their verdict rests on.
---@param rules ComparisonRules
---@return Phase[]? phases Nil if an execution failed, which costs no verdict.
function Varied:time_as_built(plan, decided, rules)
  local deadline_s = self.started_s + (rules.goal.budget_s or math.huge)
  local pairs = math.max(LEAST_AS_BUILT, math.min(MOST_AS_BUILT, decided.runs // 2))
  local finer = decided.schedule ~= plan.schedule and decided.schedule or nil
  local began_s = runtime.clock()
  local own = tables.merge(plan, {
    runs = 1,
    is_warm = true,
    warmup = 0,
    settle_s = 0,
    placer = self:start_placing(false),
    next_step = function(sampling)
      local fine, now_s = sampling.finer and sampling.finer.runs or 0, runtime.clock()
      local has_time = now_s + (now_s - began_s) / (sampling.runs + fine) < deadline_s
      local is_done = finer and fine >= pairs and sampling.runs >= WHOLE_AS_BUILT or sampling.runs >= pairs
      if next(sampling.failures) or is_done or not has_time then
        return "stop"
      end
      return finer and fine < pairs and "finer" or "whole"
    end,
  })
  local sampling = sampler.run(own)
  if next(sampling.failures) then
    return nil
  end
  return tables.map({ sampling, sampling.finer }, function(taken)
    return phase.from_sampling("as-built-" .. taken.schedule, own, taken, {})
  end)
end

---@param plan Plan That the layouts were timed by.
---@param decided Phase What their verdict rests on.
---@param rules ComparisonRules
---@return LayoutsPart?
function Varied:finish(plan, decided, rules)
  local as_built = self.is_linked and not rules.without_as_built and self:time_as_built(plan, decided, rules)
    or nil
  return (as_built or self.obstacle) and { obstacle = self.obstacle, as_built = as_built }
end

return layouts
