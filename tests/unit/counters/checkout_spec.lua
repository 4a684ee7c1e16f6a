local checkout = require "linebench.counters.corpus.checkout"
local fetching = require "tests.support.fetching"
local sandbox = require "tests.support.sandbox"

local TREE =
  { ["a.c"] = "a\n", ["é/B.C"] = "b\n", ["mark.h"] = "1\n", ["MARK.h"] = "2\n", [".c"] = "", ["d.c/e"] = "" }

describe("a checkout's directory", function()
  it("is the flag's, or under it, or the conf's, or in the data directory", function()
    local settings = { data_directory = "/data", corpora = { jdk = "/conf/java" } }
    assert.equal("/data/corpora/linux", checkout.directory_of(settings, "linux"))
    assert.equal("/conf/java", checkout.directory_of(settings, "jdk"))
    settings.corpus_path = "/flag/Linux"
    assert.equal("/flag/Linux", checkout.directory_of(settings, "linux"))
    assert.equal("/flag/Linux/jdk", checkout.directory_of(settings, "jdk"))
  end)
end)

for title, library in pairs { ["with libgit2"] = require "host.git", ["by the git command alone"] = false } do
  describe("inspecting " .. title, function()
    local real = require "host.git"
    local function cannot() end
    before_each(function()
      package.loaded["host.git"] = library or { head = cannot, is_clean = cannot, tree_paths = cannot }
    end)
    after_each(function()
      package.loaded["host.git"] = real
    end)

    it("tells clean from name clashes from changes, and counts the commit's files regardless", function()
      local box <close> = sandbox.new()
      local head, directory = fetching.commit(box, "tree", TREE), box:path("tree")
      assert.same({ head = head, clean = true, name_clashes = 0 }, checkout.inspect(directory))
      box:write("tree/MARK.h", "1\n1\n")
      assert.same({ head = head, clean = false, name_clashes = 1 }, checkout.inspect(directory))
      box:write("tree/new.c", "")
      assert.same({ head = head, clean = false, name_clashes = 0 }, checkout.inspect(directory))
      assert.equal(2, checkout.count_files(directory, { "c" }))
    end)

    it("knows no commit below the top or before the first, and says why a broken one has none", function()
      local box <close> = sandbox.new()
      fetching.commit(box, "tree", TREE)
      assert.same({ name_clashes = 0 }, checkout.inspect(box:path("tree/é")))
      fetching.git(box, ".", { "init", "-q", "new" })
      assert.same({ clean = true, name_clashes = 0 }, checkout.inspect(box:path("new")))
      box:write("tree/.git/HEAD", "nonsense")
      assert.matches("not a git repository", checkout.inspect(box:path("tree")).problem)
    end)

    it("reads a sparse checkout and a linked working tree as clean", function()
      local box <close> = sandbox.new()
      local clean = { head = fetching.commit(box, "tree", TREE), clean = true, name_clashes = 0 }
      fetching.git(box, "tree", { "worktree", "add", "-q", "../linked" })
      assert.same(clean, checkout.inspect(box:path("linked")))
      fetching.git(box, "tree", { "sparse-checkout", "set", "d.c" })
      assert.same(clean, checkout.inspect(box:path("tree")))
    end)

    it("writes no index, and runs none of the programs that plain git status would", function()
      local box <close> = sandbox.new()
      fetching.commit(box, "tree", { ["a.c"] = "a\n", [".gitattributes"] = "*.c filter=Spy\n" })
      for key, name in pairs { ["core.fsmonitor"] = "monitor", ["filter.Spy.clean"] = "filter" } do
        fetching.git(box, "tree", { "config", key, ("touch %s/%s; cat"):format(box:tree("ran", {}), name) })
      end
      fetching.git(box, "tree", { "config", "filter.Spy.required", "true" })
      box:write("tree/a.c", "b\n")
      local index = box:read("tree/.git/index")
      assert.is_false(checkout.inspect(box:path("tree")).clean)
      assert.same({}, box:list("ran"))
      assert.equal(index, box:read("tree/.git/index"))
      fetching.git(box, "tree", { "status" })
      assert.same({ "filter", "monitor" }, box:list("ran"))
    end)
  end)
end
