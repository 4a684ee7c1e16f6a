-- A plugin under which budgets pass four times as fast, for specs whose planted difference shows at once.
-- Executions are timed as ever.
local runtime = require "host.runtime"

local clock = runtime.clock

function runtime.clock()
  return 4 * clock()
end
