local insights = require "tests.support.insights"
local json = require "linebench.base.json"
local namespace = require "tests.support.namespace"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local sysfs = require "linebench.machine.sysfs"
local toy = require "tests.support.toy"

describe("the profile insight", function()
  it("names the functions of a real program, on the page and in folded stacks", function()
    toy.require_perf(pending)
    local box <close> = sandbox.new()
    toy.tree(box, 20, 500000)
    local program = toy.compile(box, { "-O0", "-fno-omit-frame-pointer" })
    local words =
      { toy.flags(box, pending, { program = program }), "--env", "toy=TOY_PLANT=50", sandbox.FAST_CLOCK }
    local record, directory, result = insights.session(box, 0, "profile", words)
    local row = record.extended.data.profile.instances[1]
    local first, second = table.unpack(row.functions)
    assert.same({ "count_lines", "planted_function" }, { first["function"], second["function"] })
    assert.is_true(second.total_ms >= second.self_ms and second.self_ms > 0)
    assert.is_true(row.kernel_share < 0.5)
    assert.falsy(result.output:find("frame pointers") or result.output:find("stripped"))
    assert.matches("visit;planted_function %d+\n", box:read(directory .. "/" .. row.folded))
    says(box:read("results/index.html"), ">planted_function</span>")

    local text = box:read(directory .. "/insights.json")
    local altered =
      text:gsub('"self_ms": ?' .. json.encode(second.self_ms):gsub("%.0$", ""), '"self_ms":9999')
    box:write(directory .. "/insights.json", altered)
    says(box:expect(1, { "verify", directory }).output, "planted_function has 9999")
  end)

  it("works for an ordinary user #host", function()
    toy.require_perf(pending)
    if tonumber(sysfs.read("/proc/sys/kernel/perf_event_paranoid")) ~= 2 then
      pending("needs kernel.perf_event_paranoid=2, the kernel's default")
    end
    local box <close> = sandbox.new()
    toy.tree(box, 20, 500000)
    local program = toy.compile(box, { "-O0", "-fno-omit-frame-pointer" })
    local flags = table.concat(toy.flags(box, pending, { program = program }), " ")
    local line = '"$LINEBENCH" insights tree --extensions c --only profile --dry-run ' .. flags
    local space = namespace.as_user(box, {}, pending)
    -- perf samples only the cpus that are listed.
    box:write("cpu/online", sysfs.read("/sys/devices/system/cpu/online") .. "\n")
    says(space:shell(line).output, "count_lines", "in user space alone")
  end)

  it("says that perf is missing, and that a tree is too small", function()
    toy.require_perf(pending)
    local box <close> = sandbox.stated()
    local words = { toy.flags(box, pending) }
    local record = insights.session(box, 0, "profile", words, { env = { PATH = box:tree("nothing", {}) } })
    says(record.extended.unmeasured.profile, "perf is not on PATH; install linux-perf")
    says(insights.session(box, 0, "profile", words).extended.unmeasured.profile, "use a larger tree")
  end)

  it("gives way to a plugin of its name, whose sessions open without it", function()
    local box <close> = sandbox.new()
    local plugin = box:write(
      "own.lua",
      'require("linebench").api(1).register_insight { name = "profile", summary = "mine",'
        .. " measure = function() return { answer = 42 } end }"
    )
    local record, directory =
      insights.session(box, 0, "profile", { toy.flags(box, pending), "--plugin", plugin })
    assert.same({ { instance = "toy", answer = 42 } }, record.extended.data.profile)
    says(box:expect(0, { "verify", directory }).output, "load its plugin")
  end)
end)
