local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local says = require "tests.support.says"

describe("files.append", function()
  for _, size in ipairs { 1, 1 << 20 } do
    it(("fails when there is no room for %d bytes"):format(size), function()
      if not files.kind("/dev/full") then
        return pending("there is no /dev/full here")
      end
      local is_written, problem = errors.attempt(files.append, "/dev/full", ("x"):rep(size))
      assert.is_false(is_written)
      says(problem.message, "cannot write /dev/full: No space left")
    end)
  end
end)
