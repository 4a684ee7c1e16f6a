---Reads `tokei --output json`, which has no field for files or lines.
local large_json = require "linebench.counters.definitions.large_json"

local BUCKETS = { "code", "comments", "blanks" }

local function table_at(node, key)
  return type(node) == "table" and type(node[key]) == "table" and node[key] or {}
end

---Adds one set of numbers, and those of the languages embedded in it.
local function add(sums, stats)
  for _, bucket in ipairs(BUCKETS) do
    local value = type(stats) == "table" and stats[bucket]
    sums[bucket] = sums[bucket] + (math.type(value) == "integer" and value or 0)
  end
  for _, blob in pairs(table_at(stats, "blobs")) do
    add(sums, blob)
  end
end

---@type Reader
return {
  read = function(output)
    local root, message = large_json.decode(output)
    if root == nil then
      return nil, "its output is not valid JSON: " .. message
    end
    local total, files, sums = table_at(root, "Total"), 0, { code = 0, comments = 0, blanks = 0 }
    if not next(total) then
      return nil, "its JSON has no `Total`"
    end
    local outer = { code = 0, comments = 0, blanks = 0 }
    for name, language in pairs(root) do
      if name ~= "Total" then
        files = files + #table_at(language, "reports")
        add(sums, language)
        add(outer, language)
        for _, reports in pairs(table_at(language, "children")) do
          for _, report in ipairs(type(reports) == "table" and reports or {}) do
            add(sums, table_at(report, "stats"))
          end
        end
      end
    end
    -- tokei 12 leaves the embedded languages out of its `Total`.
    local is_outer = outer.code == total.code
      and outer.comments == total.comments
      and outer.blanks == total.blanks
    for _, bucket in ipairs(is_outer and {} or BUCKETS) do
      if sums[bucket] ~= total[bucket] then
        return nil,
          ("its languages add up to %d %s, but `Total` says %s"):format(sums[bucket], bucket, total[bucket])
      end
    end
    return {
      files = files,
      lines = sums.code + sums.comments + sums.blanks,
      code = sums.code,
      comments = sums.comments,
      buckets = { blanks = sums.blanks },
    }
  end,
}
