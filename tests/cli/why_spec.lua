local folded = require "linebench.engine.profiler.folded"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local profiler = require "linebench.engine.profiler"
local repository = require "tests.support.repository"
local sampler = require "linebench.engine.sampler"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"
local toy = require "tests.support.toy"

local function ab(box, status, dev, ...)
  local words = { "ab", "tree", "--extensions=c", toy.flags(box, pending, { dev = dev }), "--no-prep", ... }
  return box:expect_json(status, words)
end

describe("--why", function()
  it("names the planted function first, in the summary and in a differential flame graph", function()
    toy.require_perf(pending)
    local box <close> = sandbox.new()
    toy.tree(box, 20, 500000)
    local document = ab(
      box,
      1,
      "TOY_PLANT=150",
      "--why",
      "--metric=cpu",
      "--fail-above=5%",
      "--markdown=job.md",
      sandbox.FAST_CLOCK
    )
    local first = document.why[1]
    assert.same({ "planted_function", "toy@dev", 0 }, { first["function"], first.instance, first.base_ms })
    assert(0 < first.low_ms and first.low_ms < first.change_ms and first.change_ms < first.high_ms)
    says(box:read("job.md"), "Why toy@dev is slower", "`planted_function`")
    says(box:read(document.directory .. "/why.html"), ">planted_function</span>")
    box:expect(0, { "verify", document.directory })
    local path = document.directory .. "/ab.json"
    box:write(path, (box:read(path):gsub('"change_ms":', '"change_ms":1', 1)))
    says(box:expect(1, { "verify", path }).stdout, "planted_function do not agree")
  end)

  it("names nothing without a slower verdict, and keeps the verdict without perf", function()
    local box <close> = sandbox.new()
    local work, pace = sandbox.program("work"), { "--why", "--runs=4", "--warmup=0" }
    local quicker, result = box:expect_json(0, { "compare", work .. " 500", work .. " 1", pace })
    assert.same({}, quicker.why)
    says(result.stderr, "nothing to explain")
    local bare = { env = { PATH = box:tree("nothing", {}) } }
    local slower, said = box:expect_json(0, { "compare", work .. " 1", work .. " 500", pace }, bare)
    assert.same({ "slower", {} }, { slower.candidates[1].cpu.verdict, slower.why })
    says(said.stderr, "Not profiled:", "perf")
  end)
end)

describe("the causes", function()
  local function changed(box, name, repeats)
    toy.require_perf(pending)
    local _ = process.which("strace") or pending("no strace")
    local source = paths.absolute("tests/support/programs/threaded_counter_linux.c")
    box:write("a.c", ("int a;\n"):rep(30000))
    return tables.map({ "NONE", name }, function(change)
      local built = box:execute { "cc", "-O1", "-g", "-pthread", "-DCHANGE=" .. change, source, "-o", change }
      assert(built.status == 0, built.output)
      return "./" .. change .. (" a.c"):rep(repeats)
    end)
  end

  it("name the function that touches the added memory, and its place", function()
    local box <close> = sandbox.new()
    local document, result =
      box:expect_json(0, { "compare", changed(box, "HOARD", 1), "--why", "--metric=peak", "--runs=4" })
    local first = document.causes[1]
    assert.same(
      { "faults", "hoard", "threaded_counter_linux.c" },
      { first.kind, first["function"], paths.name(first.file) }
    )
    says(result.stderr, "takes more memory", "more page faults, in hoard")
  end)

  it("name a new wait and its caller, with the hunk that brought it, without perf", function()
    local _ = process.which("strace") or pending("no strace")
    local box <close> = sandbox.new()
    local program = "#include <unistd.h>\nint puts(const char *);\nvoid rest(void) {\n  %s;\n}\n"
      .. 'int main(void) {\n  rest();\n  return puts("done") < 0;\n}\n'
    local repo = repository.new(box, "repo")
    repo:commit("quick", { ["app.c"] = program:format("getpid()") })
    repo:commit("slow", { ["app.c"] = program:format("usleep(400000)") })
    box:write_program("bin/perf", "#!/bin/sh\nexit 1\n")
    local words = { "--repo=repo", "--rev=main~1", "--rev=main", "--build=cc -g app.c -o {binary}" }
    local document, result = box:expect_json(
      0,
      { "compare", "{binary}", words, "--why", "--runs=4", "--warmup=0", "--schedule=interleaved" },
      { env = { PATH = box:path("bin") .. ":" .. os.getenv("PATH") } }
    )
    local first = document.causes[1]
    assert.same({ "waiting", "rest", "app.c", 3 }, { first.kind, first["function"], first.file, first.line })
    assert.is_true(document.layouts > 1)
    says(first.hunk, "-  getpid();\n+  usleep(400000);")
    says(result.stderr, "It waits in clock_nanosleep, from rest; that costs")
  end)

  for interpreter, script in pairs {
    node = "function hot(n) {\n  let x = 0\n  while (n--) x ^= n * n\n}\nhot(process.argv[2] * 1e8)\n",
    python3 = "import sys\ndef hot(n):\n  while n: n -= 1\nhot(int(sys.argv[1]) * 10000000)\n",
  } do
    it("are a script's own functions under " .. interpreter, function()
      toy.require_perf(pending)
      local version = process.output { interpreter, "--version" } or pending("no " .. interpreter)
      local _ = tonumber(version:match("Python 3%.(%d+)") or 12) >= 12 or pending("needs Python 3.12")
      local box <close> = sandbox.new()
      local script_path, rate = box:write("work/app", script), { app = 499 }
      local timed = {
        name = "app",
        argv = { process.which(interpreter), script_path, "1" },
        directory = box:path("work"),
      }
      local profiling = {
        subjects = { timed },
        rates_hz = rate,
        scratch = box:tree("scratch", {}),
        wants_more = function() end,
      }
      local sampled = profiler.run(profiling, function(subjects, pace)
        sampler.run(tables.merge(pace, { subjects = subjects, seed = 1 }))
      end).app[1]
      assert(folded.sum({ sampled.stacks }, folded.leaf)["hot (app)"] > 0)
      assert.equal(script_path, sampled.places["hot (app)"].file)
      assert.same({ "app" }, box:list("work"))
      for pid in pairs(sampled.pids) do
        assert.is_false(box:exists(("/tmp/perf-%s.map"):format(pid)))
      end
    end)
  end
end)

describe("ab --files", function()
  it("puts the file on which the builds differ first, and sums by folder", function()
    local box <close> = sandbox.new()
    toy.tree(
      box,
      4,
      1000000,
      { ["odd/new.c"] = "new 90000\n" .. ("int a;\n"):rep(400000), ["big.bin"] = ("x"):rep(4e6) }
    )
    local document, result = ab(box, 0, "TOY_NEW=1", "--files", "3", "--runs=3")
    local found = document.candidates[1]
    assert.same({ 3, "odd/new.c", "odd" }, { #found.files, found.files[1].path, found.folders[1].path })
    assert(found.files[1].per_mb > 2 * found.files[1].base_per_mb)
    says(result.stderr, "per MB")
    box:expect(0, { "verify", document.directory })
  end)

  it("takes ten by default, warns of small files, and refuses the whole tree's flags", function()
    local box <close> = sandbox.new()
    toy.tree(box, 12, 1000)
    local document, result = ab(box, 0, "A=1", "--files", "--runs=1")
    assert.equal(10, #document.record.files)
    assert.equal(1, #tables.unique(tables.pluck(document.record.files, "floor")))
    says(result.stderr, "10 files under 64 KB")
    says(ab(box, 2, "A=1", "--files", "--events=cycles").error, "does not go with --files")
    says(ab(box, 2, "A=1", "--files", "101").error, "from 1 to 100")
  end)
end)
