local account = require "linebench.comparison.why.account"
local causes = require "linebench.comparison.why.causes"
local changes = require "linebench.comparison.why.changes"
local tables = require "linebench.base.tables"

-- Executions of 2,000 samples drawn by those weights, on a machine whose pace varies threefold.
local function profiles(weights)
  local total, all = 0, {}
  for _, weight in pairs(weights) do
    total = total + weight
  end
  for execution = 1, 16 do
    local stacks, period = {}, 1 + 2 * math.random()
    for _ = 1, 2000 do
      local left = math.random() * total
      local name = tables.find(tables.keys(weights), function(key)
        left = left - weights[key]
        return left <= 0
      end)
      stacks["main;" .. name] = (stacks["main;" .. name] or 0) + period
    end
    all[execution] = { stacks = stacks, samples = 2000 }
  end
  return all
end

describe("the functions whose time changed", function()
  local BASE = { scan = 60, read = 30, sum = 10 }
  local function between(weights, ratio)
    return (
      changes.between(
        profiles(BASE),
        profiles(weights),
        { base_ms = 100, ratio = ratio, ratio_sigma = 0.002 }
      )
    )
  end

  before_each(function()
    math.randomseed(7)
  end)

  it("are the one that grew, with its size, and not those whose share it took", function()
    local found = between({ scan = 60, read = 30, sum = 15 }, 1.05)
    assert.same({ "sum" }, tables.pluck(found, "function"))
    assert(found[1].low_ms < 5 and 5 < found[1].high_ms)
  end)

  it("can be the one that takes most of the time", function()
    assert.same({ "scan" }, tables.pluck(between({ scan = 68, read = 30, sum = 10 }, 1.08), "function"))
  end)

  it("are none for equal profiles", function()
    assert.same({}, between(BASE, 1))
  end)
end)

describe("the causes of a difference", function()
  local BASE = { wall_ms = 10, cpu_ms = 19, kernel_ms = 8, peak_bytes = 1 << 20, faults = 100, waits = 3 }
  local CALLS = { read = 227, futex = 1, clone3 = 2 }

  local function traced(counts, times_ms)
    local calls = {}
    for name, count in pairs(counts) do
      calls[name] = { calls = count }
    end
    return { calls = calls, times_ms = times_ms or {} }
  end

  -- Also returns the evidence that was asked for.
  local function find(other, seen)
    local asked = {}
    local found, parts = causes.find {
      metric = seen.metric or "wall",
      base = BASE,
      other = tables.merge(BASE, other),
      takes_more_cpu = seen.takes_more_cpu,
      is_over_layouts = seen.is_over_layouts,
      spent = function()
        asked.profile = true
        return seen.spent
      end,
      traced = function()
        asked.trace = true
        return { traced(CALLS), traced(tables.merge(CALLS, seen.calls), seen.times_ms) }
      end,
      caller = function()
        return "scan_file"
      end,
      toucher = function()
        return "fill", 1
      end,
    }
    return found, parts, asked
  end

  it("lead with the system call, its count, its caller and its cost", function()
    local spent = { { kind = "syscall", name = "read", change_ms = 3.8 } }
    local found, parts = find(
      { wall_ms = 12.1, cpu_ms = 23.2, kernel_ms = 12 },
      { spent = spent, calls = { read = 3882 } }
    )
    assert.same(
      { "It makes 17 times as many read calls, from scan_file; they cost 1.90 ms of the 2.10 ms." },
      tables.pluck(found, "text")
    )
    assert.near(2, parts.kernel_ms, 1e-9)
    assert.near(0.1, parts.user_ms, 1e-9)
  end)

  it("count the C library's side of a call as that call", function()
    for _, wrapper in ipairs { "read", "__libc_read", "__GI___libc_read" } do
      local spent = {
        { kind = "function", name = wrapper, change_ms = 2 },
        { kind = "syscall", name = "read", change_ms = 1.8 },
      }
      local found = find(
        { wall_ms = 12.1, cpu_ms = 23.2, kernel_ms = 10 },
        { spent = spent, calls = { read = 3882 } }
      )
      assert.same(
        { "It makes 17 times as many read calls, from scan_file; they cost 1.90 ms of the 2.10 ms." },
        tables.pluck(found, "text")
      )
    end
  end)

  it("are found in the kernel without a profile", function()
    local other = { wall_ms = 12, cpu_ms = 23, kernel_ms = 12 }
    assert.equal("syscall", find(other, { calls = { read = 3882 } })[1].kind)
    assert.equal("faults", find(tables.merge(other, { faults = 3000 }), { calls = { mmap = 200 } })[1].kind)
  end)

  it("need no profile for a sleep or a lost thread", function()
    local sleep = { calls = { clock_nanosleep = 1 }, times_ms = { clock_nanosleep = 5, futex = 9 } }
    local found, parts, asked = find({ wall_ms = 15 }, sleep)
    assert.same({ "waiting", 5, { trace = true } }, { found[1].kind, parts.waiting_ms, asked })
    found, parts, asked = find({ wall_ms = 19 }, { calls = { clone3 = 1 } })
    assert.same({ "threads", 9, { trace = true } }, { found[1].kind, parts.threads_ms, asked })
  end)

  it("make one cause of a lock, its calls and the wait for it", function()
    local spent = {
      { kind = "function", name = "pthread_mutex_lock", change_ms = 3.8 },
      { kind = "syscall", name = "futex", change_ms = 3.8 },
    }
    local found = find({ wall_ms = 22, cpu_ms = 26.6 }, { spent = spent, calls = { futex = 220 } })
    assert.same({ "waiting" }, tables.pluck(found, "kind"))
    assert.near(1, found[1].share, 1e-9)
  end)

  it("find a lock by the time in futex, where tracing kept the threads from meeting", function()
    local spent = {
      { kind = "function", name = "pthread_mutex_lock", change_ms = 3 },
      { kind = "syscall", name = "futex", change_ms = 4.6 },
    }
    local found = find({ wall_ms = 17.6, cpu_ms = 26.6 }, { spent = spent, calls = { futex = 4 } })
    assert.same({ "waiting" }, tables.pluck(found, "kind"))
    assert.matches("^Its threads wait for a lock[^%d]*; that costs", found[1].text)
  end)

  it("say so when the function that is named takes only a part of the added memory", function()
    local function said(share)
      return causes.find({
        metric = "peak",
        base = BASE,
        other = { peak_bytes = 9 << 20, faults = 2100 },
        toucher = function()
          return "fill", share
        end,
      })[1].text
    end
    assert.matches("2,000 more page faults, 58% of them in fill.", said(0.58), 1, true)
    assert.matches("2,000 more page faults, in fill.", said(0.97), 1, true)
  end)

  it("give work that was added on one thread to its function, and trace nothing", function()
    local spent = { { kind = "function", name = "sum%", change_ms = 5 } }
    local found, _, asked = find({ wall_ms = 15, cpu_ms = 24 }, { spent = spent })
    assert.same({ "sum%", 1, { profile = true } }, { found[1]["function"], found[1].share, asked })
  end)

  it("name added work on a machine so busy that most of its cost is the wait for a cpu", function()
    local seen = { takes_more_cpu = true, spent = { { kind = "function", name = "sum", change_ms = 50 } } }
    local found = find({ wall_ms = 1010, cpu_ms = 69 }, seen)
    assert.same({ "function", "sum", 0.05 }, { found[1].kind, found[1]["function"], found[1].share })
  end)

  it("blame the layout only where one layout was timed", function()
    local seen =
      { metric = "cpu", spent = { { kind = "function", name = "f", change_ms = 1, only_moved = true } } }
    assert.equal("layout", find({ cpu_ms = 20 }, seen)[1].kind)
    assert.equal("function", find({ cpu_ms = 20 }, tables.merge(seen, { is_over_layouts = true }))[1].kind)
  end)

  it("are none when a false verdict has no evidence behind it", function()
    assert.same({}, (find({ wall_ms = 10.3, cpu_ms = 19.2 }, { spent = {}, calls = { futex = 3 } })))
  end)
end)

describe("the two sides", function()
  it("leave out the machine's other load where the verdict does", function()
    local samples = tables.map({ "a", "b", "b", "a" }, function(name)
      return {
        instance = name,
        wall_s = 0.1,
        user_s = 0.016,
        system_s = 0.004,
        threads = 2,
        waiting_s = 0.001,
      }
    end)
    local function walls_ms(wall)
      local record = { extended = { phase = { samples = samples, seed = 1 } } }
      local candidate = { wall = wall, cpu = { ratio = 2 }, peak = { ratio = 1 } }
      local base, other =
        account.sides(record, { { name = "a", argv = { "a" } }, { name = "b", argv = { "b" } } }, candidate)
      return ("%.1f %.1f"):format(base.wall_ms, other.wall_ms)
    end
    assert.equal("11.0 22.0", walls_ms { ratio = 2, inferred = true })
    assert.equal("100.0 200.0", walls_ms { ratio = 2 })
  end)
end)
