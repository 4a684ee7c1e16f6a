local counters = require "tests.support.counters"
local embedded = require "host.embedded"
local fetching = require "tests.support.fetching"
local files = require "linebench.base.files"
local sandbox = require "tests.support.sandbox"

local CHECK = { "check", "tiny", "--counters", "toy" }

local function fetched_world()
  local world = fetching.world()
  local commit =
    fetching.commit(world.box, "upstream", { ["a.c"] = "int a;\n", ["b.c"] = "int b;\nint c;\n" })
  fetching.commit(world.box, "upstream", { ["later.c"] = "int d;\n" })
  world:define_corpus("tiny", ('remote = "upstream"\ncommit = "%s"\nfiles = 2'):format(commit))
  world:publish("1.0.0")
  world:fetch(0, { "--counters", "toy", "--corpus", "tiny" })
  return world
end

describe("what was fetched", function()
  it("passes check and run, real cloc among it, and the record says where each came from", function()
    local cloc = sandbox.real_counter("cloc", pending)
    local world <close> = fetched_world()
    local box = world.box
    local version = box:execute({ cloc, "--version" }).stdout:match("[%d.]+")
    local shipped = embedded.read("definitions/counters/cloc.toml")
    box:write(
      "definitions/cloc.toml",
      (shipped:gsub('\nversion *= "[^"]*"', ('\nversion = "%s"'):format(version)))
    )
    local asset = ("cloc-%s.pl"):format(version)
    world.web:release("AlDanial/cloc", "v" .. version, { [asset] = files.read(cloc) }, true)
    world:fetch(0, { "--counters", "cloc" })
    box:expect(0, { "check", "tiny", "--counters", "toy,cloc" })
    box:expect(0, { "run", "tiny", "--counters=toy,cloc", "--control=toy", counters.ONCE, "--strict" })
    local path = box:execute({ "find", "results", "-name", "run.json" }).stdout:match("[^\n]+")
    local identity = box:read_json(path).instances[2].identity
    assert.same(
      { origin = "fetched", channel = "github-release-file", version = version, source = asset },
      identity.origin
    )
    assert.equal(world:manifest().cloc.sha256, identity.sha256)
  end)

  it("is refused unexecuted once altered or unlisted, and both ways out work", function()
    local world <close> = fetched_world()
    local box, binary = world.box, world.counters .. "/toy"
    box:write(binary, fetching.toy("1.0.0", "touch " .. box:path("ran")))
    local said = box:expect(2, CHECK).stderr
    assert.matches("its sha256 has changed", said)
    assert.matches("linebench fetch --counters toy", said, 1, true)
    assert.matches("--given toy=" .. binary, said, 1, true)
    files.remove(world.counters .. "/linebench-fetched.toml")
    assert.matches("is not listed in", box:expect(2, CHECK).stderr)
    assert.is_false(box:exists("ran"))
    box:expect(0, { CHECK, "--given", "toy=" .. binary })
    world:fetch(0)
    box:expect(0, CHECK)
  end)

  it("is refused once its definition asks for another version", function()
    local world <close> = fetched_world()
    world:define("toy", fetching.from_github("1.1.0"))
    assert.matches("now asks for 1.1.0", world.box:expect(2, CHECK).stderr, 1, true)
  end)

  it(
    "is held against the latest release by check, from a cache of six hours that keeps no failure",
    function()
      local world <close> = fetched_world()
      local box, cache = world.box, world.counters .. "/linebench-latest.toml"
      assert.matches("not looked up %(offline%)", box:expect(0, { CHECK, "--offline" }).stdout)
      assert.matches("not looked up %(dry run%)", box:expect(0, { CHECK, "--dry-run" }).stdout)
      assert.same({}, world.web:requests("latest"))
      world.web:on("/repos/acme/toy/releases/latest", { status = 503 })
      assert.matches("the lookup failed: .*503", box:expect(0, CHECK).stdout)
      world:publish("1.0.0")
      assert.matches("== releases.*nothing newer", box:expect(0, CHECK).stdout)
      world:publish("1.2.0")
      assert.matches("nothing newer", box:expect(0, CHECK).stdout)
      box:write(cache, (box:read(cache):gsub("at = %d+", "at = " .. os.time() - 21601)))
      assert.matches("1.2.0 is out", box:expect(0, CHECK).stdout, 1, true)
      assert.equal(3, #world.web:requests("latest"))
    end
  )
end)
