local counters = require "tests.support.counters"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

local QUICK = counters.QUICK

-- A corpus under trees/, pinned to its only commit. Returns the flags that name it, and the commit.
local function corpus(box, name, more)
  local commit = counters.commit(box, counters.small_tree(box, "trees/" .. name))
  local source = ('name = "%s"\nextensions = ["c"]\ncommit = "%s"\n%s'):format(
    name,
    commit,
    more or "files = 3\n"
  )
  return { "--add", box:write(name .. ".toml", source) }, commit
end

local TREES = { "--corpus-path", "trees" }

describe("a corpus", function()
  it("is recorded with its commit, and its file count is the reference", function()
    local box <close> = sandbox.new()
    local added, commit = corpus(box, "mine")
    local record = box:expect_json(
      0,
      { "run", "mine", added, TREES, counters.fake(box, "a", { files = 2 }), QUICK }
    ).runs[1].record
    assert.same({
      name = "mine",
      checkout = box:path("trees/mine"),
      commit = commit,
      head = commit,
      clean = true,
      pinned = true,
      extensions = { "c" },
      files = 3,
    }, record.corpus)
    assert.same({ "a files 33.3% under the corpus (2 against 3 declared)" }, record.parity.problems)
    says(
      box:expect(1, { "check", "mine", added, TREES, counters.fake(box, "a", { files = 2 }) }).stdout,
      "not ready"
    )
  end)

  it("is refused on another commit before anything runs", function()
    local box <close> = sandbox.new()
    local added, pinned = corpus(box, "mine")
    box:write("trees/mine/new.c", "int new;\n")
    local moved = counters.commit(box, "trees/mine")
    for _, command in ipairs { "check", "run" } do
      says(box:expect(2, { command, "mine", added, TREES, counters.fake(box, "a") }).stderr, pinned, moved)
    end
    assert.is_false(box:exists("calls.log") or box:exists("results"))
  end)

  it("may be dirty, unless --strict", function()
    local box <close> = sandbox.new()
    local words = { "run", "mine", (corpus(box, "mine")), TREES, counters.fake(box, "a"), QUICK }
    box:write("trees/mine/c.c", "int changed;\n")
    assert.is_false(box:expect_json(0, words).runs[1].record.corpus.clean)
    says(box:expect(1, tables.concat(words, { "--strict" })).stdout, "the corpus has changes")
  end)

  it("needs its file count once pinned: check prints the line, run refuses", function()
    local box <close> = sandbox.new()
    local added, fake = corpus(box, "mine", ""), counters.fake(box, "a")
    says(box:expect(0, { "check", "mine", added, TREES, fake }).stdout, "\nfiles = 3\n")
    says(box:expect(2, { "run", "mine", added, TREES, fake, QUICK }).stderr, "\nfiles = 3\n")
  end)

  it("leaves out the counters it skips, unless they are named", function()
    local box <close> = sandbox.new()
    local added = corpus(box, "mine", 'files = 3\n[skip]\nlinux = ["cloc"]\nmacos = ["cloc"]\n')
    local words = { "run", "mine", added, TREES, counters.fake(box, "a"), counters.ONCE }
    local document, result = box:expect_json(0, words)
    assert.equal("cloc: too slow over mine", document.runs[1].record.settings.skipped[1])
    says(result.stderr, "cloc is left out: too slow over mine")
    local named =
      box:expect_json(0, tables.concat(words, { counters.real("cloc", pending), "--counters", "cloc" }))
    assert.same({ "cloc" }, named.runs[1].record.settings.instances)
  end)
end)

describe("several corpora", function()
  it("each get a run, and one that fails is named while the rest go on", function()
    local box <close> = sandbox.new()
    local added = tables.concat(corpus(box, "one"), (corpus(box, "two")))
    local document, result =
      box:expect_json(2, { "run", "one,", "cpython,two", added, TREES, counters.fake(box, "a"), QUICK })
    assert.same({ "one", "two" }, box:list("results/local"))
    says(document.failures.cpython, "linebench fetch --corpus cpython")
    says(result.stderr, "== Summary", "Only a was timed", "cpython failed")
    assert.is_nil(box:read(document.runs[2].directory .. "/transcript.txt"):find("trees/one", 1, true))
  end)

  it("are `all` those with a checkout, the missing ones named in a line", function()
    local box <close> = sandbox.new()
    local added = tables.concat(corpus(box, "one"), (corpus(box, "two")))
    local result = box:expect(0, { "check", "all", added, TREES, counters.fake(box, "a") })
    says(result.stdout, "having no checkout here: cpython, jdk, linux\n", "== corpus one", "== corpus two")
  end)
end)

describe("a target is refused", function()
  local cases = {
    { "when there is none", {}, { "two forms", "cpython, jdk, linux", "DIR..." } },
    { "when it is a directory with no source", { "home" }, { "add --extensions EXT" } },
    {
      "when it is a corpus with extensions",
      { "linux", "--extensions", "c" },
      { "carries its own", "./linux" },
    },
    { "when it is mistyped", { "cpyton" }, { "did you mean `cpython`?" } },
    { "when it is a file", { "tree/c.c", "--extensions", "c" }, { "is not a directory" } },
    { "when no corpus is here", { "all" }, { "linebench fetch --corpus" } },
    { "with an extension that is none", { "tree", "--extensions", "d.ts" }, { "what follows the last dot" } },
  }
  for _, case in ipairs(cases) do
    it(case[1], function()
      local box <close> = sandbox.new()
      counters.small_tree(box)
      says(box:expect(2, { "check", case[2] }).stderr, table.unpack(case[3]))
    end)
  end
end)

describe("an instance is refused", function()
  local cases = {
    { "when it is mistyped", { "--counters", "tokie" }, "did you mean `tokei`?" },
    { "when it is named and has no binary", { "--counters", "scc" }, "linebench fetch --counters scc" },
    { "when its tag is not defined", { "--counters", "scc@dev" }, "--given scc@dev=PATH" },
    { "when it is named twice", { "--counters", "a,a" }, "twice" },
    { "when its binary is missing", { "--given", "scc=nothing" }, "is not a file" },
    { "when --given has no path", { "--given", "scc" }, "expected NAME=PATH" },
    { "when arguments come without a tag", { "--args", "scc=-c" }, "`scc@TAG`" },
    { "when a variable has no value", { "--env", "a=JOBS" }, "NAME=VAR=VALUE" },
    { "when a spreadsheet would take its name for a formula", { "--given", "+scc=bin/a" }, "formula" },
    { "when its name would leave the counters folder", { "--given", "a@x/../../y=bin/a" }, "without /" },
    { "as the control, when it is not in the run", { "--control", "scc" }, "is not in this run" },
    { "as identical to another counter", { "--expect-identical", "a=scc" }, "two instances of one counter" },
  }
  for _, case in ipairs(cases) do
    it(case[1], function()
      local box <close> = sandbox.new()
      local words =
        { "run", counters.small_tree(box), "--extensions", "c", counters.fake(box, "a"), case[2], QUICK }
      says(box:expect(2, words).stderr, case[3])
      assert.is_false(box:exists("calls.log") or box:exists("results"))
    end)
  end

  it("when it is a script whose interpreter is missing", function()
    local box <close> = sandbox.new()
    box:write_program("bin/cloc", "#!/nowhere/perl\n")
    local result =
      box:expect(1, { "check", counters.small_tree(box), "--extensions", "c", "--given", "cloc=bin/cloc" })
    says(result.stderr, "needs `/nowhere/perl` on this machine")
  end)
end)
