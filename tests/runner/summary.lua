-- What tests/run.lua prints: a line as each file ends, then the slowest specs, the skips and the failures.
local tables = require "linebench.base.tables"

local summary = {}

local SLOWEST_SHOWN = 10
local SLOW_S = 1

local function indented(text)
  return "    " .. text:gsub("%s+$", ""):gsub("\n", "\n    ")
end

local function all(results, kind)
  return tables.concat(table.unpack(tables.pluck(results, kind)))
end

function summary.print_file(result)
  print(("%-6s %5.1f s  %s"):format(#result.failed > 0 and "FAILED" or "ok", result.wall_s, result.file))
  if result.output ~= "" then
    print(indented(result.output))
  end
end

local function print_slowest(timed)
  local slow = tables.filter(timed, function(spec)
    return spec.seconds >= SLOW_S
  end)
  slow = tables.sorted_by(slow, function(spec)
    return -spec.seconds
  end)
  for rank = 1, math.min(#slow, SLOWEST_SHOWN) do
    io.write(rank == 1 and "\nThe slowest specs:\n" or "")
    print(("%12.1f s  %s: %s"):format(slow[rank].seconds, slow[rank].file, slow[rank].name))
  end
end

local function print_each(label, specs)
  for _, spec in ipairs(specs) do
    print(("\n%s %s: %s"):format(label, spec.file, spec.name))
    if spec.text ~= "" then
      print(indented(spec.text))
    end
  end
end

function summary.print_failures(results)
  print_each("FAILED", all(results, "failed"))
end

-- Returns the exit status.
function summary.close(results)
  local passed, failed, skipped = all(results, "passed"), all(results, "failed"), all(results, "skipped")
  print_slowest(all(results, "timed"))
  print_each("Skipped", skipped)
  summary.print_failures(results)
  print(#passed + #failed + #skipped == 0 and "\nNo spec ran." or "")
  print(("%d passed, %d failed, %d skipped"):format(#passed, #failed, #skipped))
  return (#failed == 0 and #passed + #skipped > 0) and 0 or 1
end

return summary
