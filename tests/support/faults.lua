-- Bad luck for a command.
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"
local store = require "linebench.results.store"
local tables = require "linebench.base.tables"

local faults = {}

-- linebench with those words, as a line of sh.
function faults.line(words)
  return process.shell_line(tables.concat({ sandbox.BINARY }, words))
end

-- Orphans fall to the spawner that started this shell, so the shell can wait until it has no living sibling.
local KILL_AFTER = [[
  %s >/dev/null 2>&1 &
  sleep %.3f; kill -KILL $! 2>/dev/null; wait $!; echo "ended $?"
  until [ "$(ps -o state= --ppid $PPID | grep -vc Z)" = 1 ]; do sleep 0.01; done
]]

-- Kills the command at seeded moments of the time it takes undisturbed, and checks after each.
function faults.kill_at_random(box, line, times, pending, check)
  if runtime.system ~= "linux" then
    pending("orphans are only followed on Linux")
  end
  local whole, killed = box:execute { "sh", "-c", line }, 0
  assert(whole.status == 0, whole.output)
  math.randomseed(20)
  for index = 1, times do
    local delay_s = whole.wall_s * (index - math.random()) / times
    local result = box:execute({ "sh", "-c", KILL_AFTER:format(line, delay_s) }, { timeout_s = 60 })
    assert(result.status == 0 and not result.leftovers, "a process was left")
    killed = killed + (result.stdout:find("ended 137") and 1 or 0)
    check()
  end
  assert(killed > 0, "no kill came in time")
end

-- Verifies every record among the results, and returns how many there are.
function faults.count_verified(box)
  local listed = store.list(box:path("results"))
  for _, stored in ipairs(listed) do
    box:expect(0, { "verify", stored.path })
  end
  return #listed
end

return faults
