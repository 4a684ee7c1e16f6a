-- The cost of an address is simulated, so that every cpu shows it.
local counters = require "tests.support.counters"
local process = require "linebench.base.process"
local repository = require "tests.support.repository"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local toy = require "tests.support.toy"

local SOURCE = [[
#include <stdio.h>
__attribute__((aligned(256))) void unused(void) { __asm__(".skip %d"); }
void hot(long n) {
  for (volatile long i = (unsigned long)hot & 128 ? 2 * n : n; i > 0; i--) {}
}
int main(void) { hot(%d); puts(%s); }
]]
local BUILD = "cc -O0 -g app.c -o {binary}"
local ROUNDS = 20000000

local function source(unused_bytes, rounds, printed)
  return { ["app.c"] = SOURCE:format(unused_bytes, rounds or ROUNDS, printed or '"done"') }
end

local function history(box, pending, ...)
  if runtime.system ~= "linux" or runtime.arch ~= "x86_64" or not process.which("cc") then
    pending("needs cc on x86-64 Linux")
  end
  local made = repository.new(box, "repo")
  for index, contents in ipairs { ... } do
    made:commit("commit " .. index, contents)
  end
  return made
end

local function compare(box, status, flags, build)
  local revisions = { "--repo=repo", "--rev=main~1", "--rev=main", "--build", build or BUILD }
  return box:expect_json(status, { "compare", "{binary}", revisions, "--metric=cpu", "--no-prep", flags })
end

describe("a commit that only moves the hot code", function()
  it("passes over layouts, is told from its build, and verifies", function()
    local box <close> = sandbox.new()
    history(box, pending, source(8), source(136))
    local found, result = compare(box, 0, { "--fail-above=25%", "--schedule=shared", "--out=kept" })
    local candidate = found.candidates[1]
    assert.is_true(found.layouts >= 8)
    assert.is_true(candidate.as_built.cpu.low > 1.4)
    says(
      candidate.sentence,
      "This build of main is",
      "slower than main~1, but the change in the code accounts"
    )
    says(result.stderr, "CPU time, as built")
    box:expect(0, { "verify", found.directory })
    local path = found.directory .. "/compare.json"
    box:write(path, (box:read(path):gsub('"layout": ?2,', '"layout": 1,', 1)))
    box:expect(1, { "verify", path })
  end)

  it("gets a verdict over layouts from ab too, whose record has the plain build's hash", function()
    local box <close> = sandbox.new()
    local counts = [["{\"files\":3,\"lines\":7,\"code\":7,\"comments\":0,\"blanks\":0}"]]
    history(box, pending, source(8, 1000, counts), source(136, 1000, counts))
    local definition = box:write("fake.toml", counters.DEFINITION:format("fake", "FAKE"))
    local counter = { "--add", definition, "--counters=fake", "--extensions=c", "--no-prep", "--runs=2" }
    local revisions = { "--repo=repo", "--rev=main~1", "--rev=main", "--build", BUILD }
    local found = box:expect_json(0, { "ab", counters.small_tree(box), counter, revisions })
    assert.is_true(found.layouts >= 2 and found.candidates[1].cpu.ratio > 0)
    box:expect(0, { "verify", found.directory })
  end)

  it("fails with --layouts off, which says so, and --why marks the function", function()
    toy.require_perf(pending)
    local box <close> = sandbox.new()
    history(box, pending, source(8), source(136))
    local found, result =
      compare(box, 1, { "--fail-above=25%", "--layouts=off", "--why", table.unpack(sandbox.FAST_CLOCK) })
    assert.same({ 0, "hot", true }, { found.layouts, found.why[1]["function"], found.why[1].only_moved })
    says(result.stderr, "This result is about these two files", "--layouts is off", "hot", "same code")
  end)

  it("is no culprit, unless layouts cannot be had, and then with a warning", function()
    local box <close> = sandbox.new()
    history(box, pending, source(8), source(136))
    local function bisect(build)
      return {
        "bisect",
        "main~1..main",
        "--repo=repo",
        "--command={binary}",
        "--metric=cpu",
        "--build",
        build,
      }
    end
    local unseen, result = box:expect_json(0, bisect("env -u COMPILER_PATH " .. BUILD))
    says(unseen.no_layouts, "was not seen to link it")
    says(result.stderr, "may only have moved the code")
    local said = box:run({ bisect(BUILD), "--budget=3" }).output
    says(said, "Outcome")
    assert.is_nil(said:find("The culprit"))
  end)
end)

describe("layouts", function()
  it("are not waited for when the difference is far too large to be theirs", function()
    local box <close> = sandbox.new()
    history(box, pending, source(8, ROUNDS // 10), source(136, ROUNDS))
    local slow = box:write_program("slow/ld", '#!/bin/sh\nsleep 0.6\nexec ld.bfd "$@"\n')
    local found = compare(box, 1, { "--fail-above=1%" }, ("%s -B%s"):format(BUILD, slow:sub(1, -3)))
    assert.is_true(1 <= found.layouts and found.layouts <= 4, found.layouts)
  end)

  it("are given up if a program that was linked again does other work", function()
    local box <close> = sandbox.new()
    local printed = '(char *)hot - (char *)unused == %d ? "as built" : "moved"'
    history(box, pending, source(8, 1000, printed:format(15)), source(136, 1000, printed:format(143)))
    local found = compare(box, 0, { "--runs=2", "--same-output" })
    assert.equal(0, found.layouts)
    says(found.no_layouts, "once linked again")
  end)

  it("serve for a stripped program, but not for one that runs as a server", function()
    local box <close> = sandbox.new()
    history(box, pending, source(8, 1000), source(136, 1000))
    assert.equal(
      2,
      compare(box, 0, { "--runs=2", "--schedule=interleaved" }, BUILD .. " && strip {binary}").layouts
    )
    says(compare(box, 0, { "--runs=2", "--setup=sleep 60 &" }).no_layouts, "a server")
  end)

  it("are missed in one line for given programs, and not for scripts", function()
    local box <close> = sandbox.new()
    local pace = { "--runs=2", "--warmup=0", "--no-prep" }
    says(box:expect(0, { "compare", "true", "env true", pace }).output, "about these two files", "--rev")
    assert.is_nil(box:expect_json(0, { "compare", "sh -c :", "sh -c ':;:'", pace }).no_layouts)
  end)
end)
