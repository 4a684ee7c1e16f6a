---From the evidence to the causes of a difference. It measures nothing, and asks only for what it needs.
local folded = require "linebench.engine.profiler.folded"
local format = require "linebench.render.format"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local causes = {}

-- As shares of the difference: a part that is followed up, and a cause that is named.
local WORTH_FOLLOWING, LEAST_SHARE = 0.2, 0.1
local MOST_CAUSES = 4
-- A function with less than this share of the added faults is said to have only a part.
local MOST_OF_FAULTS = 0.8
-- A count has risen if it grew by this factor and by this many. The waits for a lock vary more.
local RISE, LOCKS_RISE, LEAST_MORE = 1.2, 3, 10
-- So many cores in use, on average, show that threads work side by side.
local PARALLEL = 1.2

local SLEEPS =
  text.matches("nanosleep clock_nanosleep poll ppoll select pselect6 epoll_wait epoll_pwait", "%S+")
-- These mostly return at once, and tracing alone slows them. They wait only if each takes this much longer.
local BLOCKING =
  text.matches("read write recvfrom recvmsg connect accept accept4 fsync fdatasync flock", "%S+")
local BLOCKED_MS = 1
local LOCKING =
  { "pthread_mutex_", "pthread_rwlock_", "lll_lock", "lll_unlock", "lock_contended", "^sync%.%(" }

---@class Spent A change in CPU time that a profile shows.
---@field kind "function"|"syscall"|"faults"
---@field name string
---@field change_ms number
---@field only_moved? true

---@class WhyEvidence
---@field metric "wall"|"cpu"|"peak"
---@field base Side
---@field other Side
---@field takes_more_cpu boolean By the verdict.
---@field is_over_layouts boolean
---@field spent fun(): Spent[]? Nil without a profile. One that holds the kernel refines each `kernel_ms`.
---@field traced fun(): Traced[]?
---@field caller fun(call: string): string? Who makes the calls that were added.
---@field toucher fun(): string?, number? Who takes the faults that were added, and what share of them.

---@class Lead A cause before it is worded.
---@field kind string
---@field ms? number Of the difference.
---@field said string With `%s` where the function that is responsible goes.
---@field pronoun? string For its cost.
---@field call? string One that is made more often, so that its caller can be found.
---@field costly_call? string
---@field function? string

local function ms(amount_ms)
  return format.seconds(amount_ms / 1e3)
end

local function whole(count)
  return text.grouped(math.floor(count + 0.5))
end

local function has_risen(before, after, factor)
  return after >= before * factor and after >= before + LEAST_MORE
end

---@return string? words Such as "17 times as many read calls", if there are more.
local function more(before, after, things)
  if before >= LEAST_MORE and after >= 2 * before then
    return ("%.0f times as many %s"):format(after / before, things)
  elseif after > before and after >= before * RISE then
    return ("%s %s in place of %s"):format(whole(after), things, whole(before))
  end
end

---@return integer before
---@return integer after
local function counts(traced, ...)
  local sums = { 0, 0 }
  for side, own in ipairs(traced or {}) do
    for _, name in ipairs { ... } do
      sums[side] = sums[side] + (own.calls[name] or { calls = 0 }).calls
    end
  end
  return sums[1], sums[2]
end

---@param evidence WhyEvidence
---@return Lead
local function of_call(evidence, name, cost_ms)
  local before, after = counts(evidence.traced(), name)
  local counted = more(before, after, name .. " calls")
  local said = counted and ("It makes %s%%s"):format(counted) or ("Its %s calls%%s take longer"):format(name)
  return {
    kind = "syscall",
    ms = cost_ms,
    said = said,
    pronoun = "they cost",
    call = counted and name,
    costly_call = name,
  }
end

---@param evidence WhyEvidence
---@return Lead
local function of_faults(evidence, cost_ms)
  local counted = more(evidence.base.faults, evidence.other.faults, "page faults")
  local said = counted and ("It takes %s%%s"):format(counted) or "Its page faults%s take longer"
  return { kind = "faults", ms = cost_ms, said = said, pronoun = "they cost" }
end

---@param evidence WhyEvidence
---@param spent Spent
---@return Lead
local function of_function(evidence, spent, cost_ms)
  local in_kernel = folded.in_kernel(spent.name)
  local said = "It spends more time in " .. (in_kernel and in_kernel .. " in the kernel" or spent.name)
  -- Over many layouts, where a function lies is no cause.
  local is_layout = spent.only_moved and not evidence.is_over_layouts
  local remark = is_layout and ", whose code only moved"
    or spent.only_moved and ", whose code is the same"
    or ""
  return {
    kind = is_layout and "layout" or "function",
    ms = cost_ms,
    said = said:gsub("%%", "%%%%") .. remark,
    ["function"] = not in_kernel and spent.name or nil,
  }
end

---@param evidence WhyEvidence
---@param is_profiled? boolean Time in futex shows a lock even where tracing kept the threads from meeting.
---@return Lead? lead With no cost yet.
local function of_lock(evidence, is_profiled)
  local before, after = counts(evidence.traced(), "futex")
  local counted = has_risen(before, after, LOCKS_RISE) and ", with " .. more(before, after, "futex calls")
  if counted or is_profiled then
    local said = "Its threads wait for a lock%s" .. (counted or "")
    return { kind = "waiting", ms = 0, said = said, call = "futex" }
  end
end

---@param evidence WhyEvidence
---@param idle_ms number
---@return string? call In which it waits at least half that much longer.
local function longest_wait(evidence, idle_ms)
  local traced, longest, most_ms = evidence.traced(), nil, idle_ms / 2
  for _, name in ipairs(traced and tables.concat(SLEEPS, BLOCKING) or {}) do
    ---@cast traced Traced[]
    local added_ms = (traced[2].times_ms[name] or 0) - (traced[1].times_ms[name] or 0)
    local _, calls = counts(traced, name)
    if added_ms > most_ms and (tables.index_of(SLEEPS, name) or added_ms >= calls * BLOCKED_MS) then
      longest, most_ms = name, added_ms
    end
  end
  return longest
end

---@param evidence WhyEvidence
---@param idle_ms number The wall time that the added CPU time cannot explain, even on one thread.
---@return Lead? lead With no cost yet.
local function of_idling(evidence, idle_ms)
  local base, other = evidence.base, evidence.other
  local cores_before, cores = base.cpu_ms / base.wall_ms, other.cpu_ms / other.wall_ms
  local in_use = ("keeps %.1f cores busy in place of %.1f"):format(cores, cores_before)
  local started_before, started = counts(evidence.traced(), "clone", "clone3")
  local call = longest_wait(evidence, idle_ms)
  if started < started_before and cores < cores_before and not call then
    local said = "It starts %s in place of %d, and %s"
    return { kind = "threads", said = said:format(text.count(started, "thread"), started_before, in_use) }
  elseif call then
    return { kind = "waiting", said = ("It waits in %s%%s"):format(call), call = call }
  end
  local lock = of_lock(evidence)
  if lock then
    return lock
  elseif has_risen(base.waits, other.waits, LOCKS_RISE) then
    return { kind = "waiting", said = ("It has %s"):format(more(base.waits, other.waits, "waits")) }
  elseif cores_before >= PARALLEL and cores * RISE <= cores_before and other.cpu_ms < base.cpu_ms * RISE then
    return { kind = "threads", said = "It " .. in_use }
  end
end

---Where no profile tells the kernel's work apart, its added time goes to the count that rose most.
---@param evidence WhyEvidence
---@return Lead?
local function of_unsampled_kernel(evidence, cost_ms)
  local base, other, traced = evidence.base, evidence.other, evidence.traced()
  local most, call = has_risen(base.faults, other.faults, RISE) and other.faults - base.faults or 0, nil
  for _, name in ipairs(tables.keys(traced and traced[2].calls or {})) do
    local before, after = counts(traced, name)
    if has_risen(before, after, RISE) and after - before > most then
      most, call = after - before, name
    end
  end
  local lead = call and of_call(evidence, call, cost_ms) or most > 0 and of_faults(evidence, cost_ms)
  return lead and tables.merge(lead, { pronoun = "the kernel's added work is" }) or nil
end

---The C library's function that makes a call is a part of that call's cost, and no cause of its own.
---@param leads Lead[]
---@return Lead[]
local function without_wrappers(leads)
  return tables.filter(leads, function(lead)
    local name = (lead["function"] or ""):gsub("^_+GI_", ""):gsub("^_+libc", ""):gsub("^_+", "")
    local made = tables.find_by(leads, "call", name)
    if made then
      made.ms = made.ms + lead.ms
    end
    return not made
  end)
end

---@param evidence WhyEvidence
---@param scale number The part of the difference that a millisecond of CPU time makes.
---@return Lead[]
local function of_cpu(evidence, scale, difference_ms)
  ---@type Lead[]
  local leads = tables.map(evidence.spent() or {}, function(entry)
    local cost_ms = entry.change_ms * scale
    if cost_ms <= 0 or entry.kind ~= "function" and cost_ms < LEAST_SHARE * difference_ms then
      return nil
    end
    return entry.kind == "syscall" and of_call(evidence, entry.name, cost_ms)
      or entry.kind == "faults" and of_faults(evidence, cost_ms)
      or of_function(evidence, entry, cost_ms)
  end)
  local kernel_ms = (evidence.other.kernel_ms - evidence.base.kernel_ms) * scale
  local has_kernel = tables.find(leads, function(lead)
    return not lead["function"] and lead.ms >= LEAST_SHARE * difference_ms
  end)
  if not has_kernel and kernel_ms >= WORTH_FOLLOWING * difference_ms then
    leads[#leads + 1] = of_unsampled_kernel(evidence, kernel_ms)
  end
  return without_wrappers(leads)
end

---@param lead Lead
local function is_locking(lead)
  return (lead.call or lead.costly_call) == "futex"
    or tables.find(LOCKING, function(pattern)
      return (lead["function"] or ""):find(pattern)
    end)
end

---Taking a lock, the calls behind it and the wait for it are one cause.
---@param evidence WhyEvidence
---@param leads Lead[]
---@return Lead[]
local function with_one_lock(evidence, leads)
  local locking = tables.filter(leads, is_locking)
  local lock = locking[1] and of_lock(evidence, tables.find_by(locking, "costly_call", "futex") ~= nil)
  if not lock then
    return leads
  end
  lock.ms = folded.total(tables.pluck(locking, "ms"))
  return tables.concat(tables.without(leads, locking), { lock })
end

---@param evidence WhyEvidence
---@return Account
---@return Lead[]
---@return number followed_ms The part of the difference against which a cause is large or small.
local function of_time(evidence)
  local base, other = evidence.base, evidence.other
  local cpu_ms = other.cpu_ms - base.cpu_ms
  local difference_ms = evidence.metric == "cpu" and cpu_ms or other.wall_ms - base.wall_ms
  local least_ms, cores = WORTH_FOLLOWING * difference_ms, math.max(1, base.cpu_ms / base.wall_ms)
  local idling = difference_ms - cpu_ms >= least_ms
    and of_idling(evidence, difference_ms - math.max(cpu_ms, 0))
  -- Added work is shared out like the old, unless nothing else accounts for the difference.
  local scale = not idling and cpu_ms > 0 and math.min(1, difference_ms / cpu_ms) or 1 / cores
  local rest_ms = difference_ms - cpu_ms * scale
  -- On a busy machine, most of the wall time that added work costs is spent waiting for a cpu.
  local followed_ms = evidence.takes_more_cpu and not idling and cpu_ms * scale or difference_ms
  local leads = cpu_ms * scale >= WORTH_FOLLOWING * followed_ms and of_cpu(evidence, scale, followed_ms) or {}
  if idling then
    table.insert(leads, tables.merge(idling, { ms = rest_ms }))
  end
  local kernel_ms = (other.kernel_ms - base.kernel_ms) * scale
  local is_threads = idling and idling.kind == "threads" or not idling and cores >= PARALLEL
  return {
    difference_ms = difference_ms,
    user_ms = cpu_ms * scale - kernel_ms,
    kernel_ms = kernel_ms,
    waiting_ms = is_threads and 0 or rest_ms,
    threads_ms = is_threads and rest_ms or 0,
  },
    with_one_lock(evidence, leads),
    followed_ms
end

---@param evidence WhyEvidence
---@return Cause[]
local function of_peak(evidence)
  local base, other = evidence.base, evidence.other
  if other.faults < base.faults + LEAST_MORE then
    return {}
  end
  local toucher, share = evidence.toucher()
  local part = toucher and share < MOST_OF_FAULTS and ("%.0f%% of them "):format(100 * share) or ""
  local said = ("It holds %s more at its peak, and takes %s more page faults%s."):format(
    format.bytes(math.floor(other.peak_bytes - base.peak_bytes)),
    whole(other.faults - base.faults),
    toucher and (", %sin %s"):format(part, toucher) or ""
  )
  return { { kind = "faults", text = said, share = share or 1, ["function"] = toucher } }
end

---@param evidence WhyEvidence
---@return Cause[] causes The largest first.
---@return Account? account Of a difference in time.
function causes.find(evidence)
  if evidence.metric == "peak" then
    return of_peak(evidence)
  end
  local account, leads, followed_ms = of_time(evidence)
  local difference_ms, found, explained_ms = account.difference_ms, {}, 0
  for _, lead in ipairs(tables.take(tables.reversed(tables.sorted_by(leads, "ms")), MOST_CAUSES)) do
    if lead.ms < LEAST_SHARE * followed_ms or explained_ms > (1 - LEAST_SHARE) * difference_ms then
      break
    end
    local is_followed = lead.ms >= WORTH_FOLLOWING * followed_ms
    local caller = is_followed and lead.call and evidence.caller(lead.call) or nil
    local toucher = is_followed and lead.kind == "faults" and evidence.toucher() or nil
    -- A cause costs more than the whole when something else got quicker, or by chance.
    local cost = lead.ms < difference_ms and ("%s of the %s"):format(ms(lead.ms), ms(difference_ms))
      or ("all of the %s"):format(ms(difference_ms))
    local where = caller and ", from " .. caller or toucher and ", in " .. toucher or ""
    explained_ms = explained_ms + lead.ms
    table.insert(found, {
      kind = lead.kind,
      text = ("%s; %s %s."):format(lead.said:format(where), lead.pronoun or "that costs", cost),
      share = math.min(1, lead.ms / difference_ms),
      ["function"] = lead["function"] or caller or toucher,
    })
  end
  return found, account
end

return causes
