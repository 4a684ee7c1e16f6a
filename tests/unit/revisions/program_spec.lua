local faults = require "tests.support.faults"
local program = require "linebench.revisions.program"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"

describe("a program", function()
  it("without sections is not the same as one with another number in it", function()
    local box <close> = sandbox.new()
    local function digest(count)
      local bytes = "\127ELF\2\1" .. ("\0"):rep(58) .. string.pack("<BI4B", 0xB9, count, 0xC3)
      return program.digest(box:write("program", bytes), box:path("slot"))
    end
    assert.equal(digest(0x100), digest(0x100))
    assert.are_not.equal(digest(0x100), digest(0x10000))
  end)

  it("is not taken for written when only a part of it fits", function()
    local box <close> = sandbox.new()
    box:write("write.lua", 'require("linebench.revisions.layouts.patches").write("big", ("x"):rep(1 << 20))')
    local line = "trap '' XFSZ; ulimit -f 64; " .. faults.line { "script", "write.lua" }
    says(box:execute({ "sh", "-c", line }).output, "File too large")
  end)
end)
