-- Runs the specs with busted, inside the program itself: each file in a process of its own, several at once.
-- From the top of the checkout:
--
--     build/linebench script tests/run.lua [--jobs=N] [--timeout=SECONDS] [files, folders or busted options]
dofile("tests/runner/paths.lua")
require("posix.stdlib").setenv("LINEBENCH_OFFLINE", "1")

local durations = require "tests.runner.durations"
local pool = require "tests.runner.pool"
local request = require "tests.runner.request"
local summary = require "tests.runner.summary"

io.stdout:setvbuf("line")
local asked, refusal = request.read(arg)
if not asked then
  io.stderr:write(refusal, "\n")
  return 1
end

local results = {}
local finished = pool.run(durations.longest_first(asked.files), asked, function(result)
  results[#results + 1] = result
  summary.print_file(result)
end)
if not finished then
  summary.print_failures(results)
  return 130
end
if #asked.busted_options == 0 then
  durations.remember(results)
end
return summary.close(results)
