local counters = require "tests.support.counters"
local json = require "linebench.base.json"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

local DEFINITION = [[
name = "%s"
version-flag = ""
output = "text"
run = { args = ["{target}"], languages = %s }
reader = { rows = ["{code} {path}"], all-lines = true }
]]

-- A counter that names its files. `rule` is shell text that may change $n, the lines of $f, or `continue`.
local function lister(box, name, rule, languages)
  local script = '#!/bin/sh\nfor f in "$1"/*.c; do n=$(wc -l <"$f"); %s; echo $n "$f"; done\n'
  local definition = box:write(name .. ".toml", DEFINITION:format(name, languages or '["{extensions}"]'))
  return {
    "--add",
    definition,
    "--given",
    name .. "=" .. box:write_program("bin/" .. name, script:format(rule)),
  }
end

-- Neither counts the last line of open.c, which the census does.
local function disputed(box, languages)
  box:tree("tree", { ["a.c"] = "1\n2\n", ["open.c"] = "1\n2", ["x.min.c"] = "1\n", ["odd.c"] = "1\n2\n3\n" })
  assert(require("posix.unistd").link("a.c", box:path("tree/link.c"), true))
  local picky = "case $f in *.min.c | */link.c) continue ;; */odd.c) n=9 ;; esac"
  return tables.concat(
    lister(box, "every", ":", languages),
    lister(box, "picky", picky),
    { "--counters", "every,picky", table.unpack(counters.ONCE) }
  )
end

local function left_out(record)
  return tables.map(record.extended.agreed.left_out, function(group)
    return table.concat(tables.concat(group.instances, { group.change, group.cause }, group.paths), " ")
  end)
end

describe("run --only-agreed", function()
  it("times the files on which all counters agree, and says what it left out", function()
    local box <close> = sandbox.stated()
    local words = disputed(box)
    local whole, _, unequal = counters.run(box, 0, words)
    assert.is_string(whole.parity.problems[1])
    says(unequal.stderr, "--only-agreed times")
    local record, directory, result =
      counters.run(box, 0, tables.concat(words, { "--only-agreed", "--strict" }))
    assert.same({ 2, 2, 5, 3 }, tables.pluck(record.counts, "files"))
    assert.same({ 3, 3, 9, 12 }, tables.pluck(record.counts, "lines"))
    assert.same({
      "every added link link.c",
      "picky miscounted unexplained odd.c",
      "picky skipped double extension x.min.c",
    }, left_out(record))
    for _, shown in ipairs { result.stderr, box:read("results/index.html") } do
      says(shown, "the 2 of 4 files on which all counters agree (50.0% of the lines)")
      says(shown, "1 file skipped by picky (double extension): x.min.c")
    end
    says(result.stderr, "the same work was over other files")
    says(box:read("results/summary.md"), "the 2 of 4 files on which all counters agree (50.0% of")
    box:expect(0, { "verify", directory })
    local stored = box:read(directory .. "/run.json")
    box:write(directory .. "/run.json", (stored:gsub('("agreed": ?{%s*"files": ?)2', "%13")))
    says(box:expect(1, { "verify", directory }).output, "the files agreed on and left out")
  end)

  it("holds the counters to each other in a corpus that declares its files, also with no filter", function()
    local box <close> = sandbox.stated()
    local words = disputed(box, "[]")
    local commit = counters.commit(box, "tree")
    box:write("tree.toml", ('name = "tree"\nextensions = ["c"]\ncommit = "%s"\nfiles = 4\n'):format(commit))
    local corpus = { "--add", "tree.toml", "--corpus-path", "tree", "--only-agreed", "--strict" }
    local run = box:expect_json(0, { "run", "tree", corpus, words }).runs[1]
    assert.same({ 2, true }, { run.record.extended.agreed.files, run.record.parity.compared })
    assert.is_true((run.record.parity.reference_files or json.null) == json.null)
    box:expect(0, { "verify", run.directory })
  end)

  it("refuses where it cannot be done, and writes nothing", function()
    local box <close> = sandbox.stated()
    local run = { "run", counters.small_tree(box), "--extensions=c", "--only-agreed" }
    says(box:expect(2, { run, counters.fake(box, "a"), "--counters=a" }).stderr, "files of a", "[explain]")
    local apart = tables.concat(lister(box, "b", ":"), lister(box, "c", "n=99"), { "--counters=b,c" })
    says(box:expect(2, { run, apart }).stderr, "agree on no file")
    says(box:expect(2, { run, apart, "--no-stage" }).stderr, "--no-stage forbids")
    assert.same({}, box:list("results"))
  end)
end)
