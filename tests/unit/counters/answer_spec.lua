local answer = require "linebench.counters.run.answer"
local chart = require "linebench.counters.run.answer.chart"
local filed = require "tests.support.filed"
local markdown = require "linebench.render.markdown"
local report = require "linebench.counters.run.answer.report"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

-- A run in which each instance's times are multiplied by its factor.
local function run(name, factors)
  local record = filed.record("20260101-100000")
  record.corpus.name = name
  for _, sample in ipairs(tables.flatten(tables.pluck(record.extended.phases, "samples"))) do
    sample.wall_s = sample.wall_s * ((factors or {})[sample.instance] or 1)
  end
  for _, row in ipairs(record.measurements) do
    row.mean_s = row.mean_s * ((factors or {})[row.instance] or 1)
  end
  return record
end

local function shown(records, scores)
  return markdown.render(report.blocks(answer.of(records), scores or {}))
end

describe("the answer", function()
  it(
    "is the geometric mean of the trees' ratios, with an interval that narrows as trees are added",
    function()
      local one = answer.of({ run("a") }).counters[2].mean
      local both = answer.of({ run("a"), run("b", { beta = 1.44 }) }).counters[2].mean
      assert.near(one.ratio * 1.2, both.ratio, 1e-9)
      assert.near(math.log(one.high / one.low) / math.sqrt(2), math.log(both.high / both.low), 1e-6)
      assert.is_true(both.low < both.ratio and both.ratio < both.high)
    end
  )

  it("names no winner within the noise, or without an interval", function()
    local ratio = answer.of({ run("a") }).counters[2].mean.ratio
    local level = answer.of { run("a", { beta = 1.01 / ratio }) }
    assert.matches("^alpha is not clearly faster than beta on a, but is 4", report.sentence(level))
    assert.falsy(chart(level):find('class="best"'))
    local in_blocks = run("b")
    tables.find_by(in_blocks.extended.phases, "name", "t1").schedule = "blocks"
    says(report.sentence(answer.of { run("a"), in_blocks }), "there is no interval")
  end)

  it("gives no mean to a counter that failed on a tree, and no rank to one that sees no comment", function()
    local failed = run("b")
    tables.find_by(failed.extended.phases, "name", "t1").failures.alpha = "exited with 1 at /srv/jo"
    local page = shown { run("a"), failed }
    says(page, "beta is the fastest of those ranked over 2 trees", "On b, alpha gave no result.")
    assert.falsy(page:find("/srv/jo"))
    local blind = run("a")
    for _, row in ipairs(blind.counts) do
      if row.instance ~= "alpha" then
        row.code, row.comments = 6, 1
      end
    end
    says(shown { blind }, "beta is the fastest of those ranked", "alpha does not tell code from comments")
  end)

  it("ranks nothing over a tree that changed, or whose work nobody compared", function()
    local changed, unjudged = run("a"), run("b")
    changed.extended.corpus_changed, unjudged.parity = true, nil
    says(shown { changed, unjudged }, "Nothing is ranked", "its files changed", "equal work was not shown")
  end)

  it("says when only the agreed files were timed", function()
    local record = run("a")
    local left_out = { change = "skipped", cause = "empty", instances = {}, lines = 6, paths = { "c.c" } }
    record.extended.agreed = { files = 2, lines = 2, left_out = { left_out } }
    says(
      shown { record },
      "On a only the 2 of 3 files on which all counters agree (25.0% of the lines) were timed."
    )
    says(require "linebench.counters.run.answer.chart"(answer.of { record }), ">a, agreed files only<")
  end)

  it("does not mix two builds under one name, nor give one the other's score", function()
    local newer = run("new")
    newer.stamp = "20260102-100000"
    filed.upgrade(newer, 2, "2.0")
    local older = run("old")
    local scored = tables.map(older.instances, function(instance, index)
      local identity = instance.identity
      return { name = identity.instance, sha256 = identity.sha256, args = {}, env = {}, text = index .. "0%" }
    end)
    local page = shown({ older, newer }, { { title = "accuracy", counters = scored } })
    says(page, "the fastest on new", "other counters or builds: old.", "| **accuracy** |  | 10% |  | 30% |")
  end)

  it("keeps users' text as text in the chart, and long names within it", function()
    local record = run("a")
    filed.with_markup(record)
    local svg = chart(answer.of { record })
    says(svg, ">alpha&lt;img src=x&gt;&amp;am…<")
    assert.falsy(svg:find("<img") or svg:find("\27"))
  end)

  it("spells out the chart's colours, since not every viewer knows CSS variables", function()
    local svg = chart(answer.of { run("a") })
    says(svg, ".best { fill: #2268d1; }", ".best { fill: #6aa7ff; }", "Written by linebench from")
    assert.falsy(svg:find("var(", 1, true))
  end)
end)
