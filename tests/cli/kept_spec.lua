-- tests/kept/VERSION holds what that version wrote. Add a folder for each release, and never change one.
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local text = require "linebench.base.text"

local KEPT = paths.absolute("tests/kept")

describe("the kept results", function()
  it("include this version's", function()
    local box <close> = sandbox.new()
    local version = box:expect(0, { "--version" }).stdout:match("%d+%.%d+%.%d+")
    assert.equal(version, box:read_json(paths.join(KEPT, version, "run/run.json")).machine.linebench)
  end)

  for _, version in ipairs(files.list(KEPT)) do
    for _, kind in ipairs(files.list(paths.join(KEPT, version))) do
      it(("of %s verify with no gap: %s"):format(version, kind), function()
        local box <close> = sandbox.new()
        local document = box:expect_json(0, { "verify", paths.join(KEPT, version, kind) })
        assert.same({ kind, {} }, { document.kind, document.gaps })
      end)
    end

    it(("of %s give the page the figures that the run printed"):format(version), function()
      local box <close> = sandbox.new()
      local folder = paths.join(KEPT, version, "run")
      box:write("results/kept/run.json", box:read(folder .. "/run.json"))
      box:expect(0, { "report" })
      local printed = text.matches(box:read(folder .. "/transcript.txt"), "[%d.]+ m?s ± [%d.]+")
      says(box:read("results/README.md"), table.unpack(printed))
    end)
  end
end)
