local process = require "linebench.base.process"
local sandbox = require "tests.support.sandbox"
local system = require "linebench.base.system"
local tool_caches = require "linebench.revisions.builder.tool_caches"

describe("a Go project's build", function()
  it("gets cgo flags that change when the system's libraries do, and only then", function()
    local _ = process.which("go") or pending("go is missing")
    local box <close> = sandbox.new()
    local project, list = box:tree("go", { ["cmd/go.mod"] = "module m\n" }), box:write("ld.so.cache", "")
    local function flags_at(modified_s)
      assert(system.set_modified(list, modified_s))
      return tool_caches.cgo_environment(project, list).CGO_CPPFLAGS
    end
    local before = flags_at(1000)
    assert.equal(before, flags_at(1000))
    assert.are_not.equal(before, flags_at(2000))
    assert.is_nil(tool_caches.cgo_environment(box:tree("c", { ["a.c"] = "" }), list))
    assert.is_nil(tool_caches.cgo_environment(project, box:path("absent")))
  end)
end)

describe("a folder named cache/download", function()
  it("outlasts a build only if it holds Go's modules", function()
    local box <close> = sandbox.new()
    local own = box:tree("own", { ["cache/download/a.zip"] = "", ["stale.o"] = "" })
    local modules = box:tree("mod", { ["cache/download/example.com/m/@v/list"] = "" })
    assert.same({ false, true }, { (tool_caches.prune(own)), (tool_caches.prune(modules)) })
    assert.is_false(box:exists("own/stale.o"))
  end)
end)
