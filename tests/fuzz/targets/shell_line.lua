-- A command line as a user types it, for --build and for a command to time.
local process = require "linebench.base.process"
local shell = require "linebench.base.shell"

return function()
  return {
    seeds = { [[{binary} -c "a b" 'c d' e\ f # note]], "make &&\\\n cp x '{binary}' >\"$LOG\"" },
    words = { "{binary}", "'", '"', "\\", "#", "\n" },
    feed = function(input)
      shell.fill(input, { binary = "/a b/it's" })
      local words, open = shell.split(input)
      local again = words and shell.split(process.shell_line(words))
      assert(table.concat(words or {}, "\0") == table.concat(again or {}, "\0"), "quoting changes the words")
      return words, open
    end,
  }
end
