local counters = require "tests.support.counters"
local filed = require "tests.support.filed"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local text = require "linebench.base.text"

local FIRST, SECOND = "20260101-100000", "20260102-100000"

local function file_tree(box, name, stamp, change)
  filed.run(box, name .. "/linux", stamp, function(record)
    record.corpus.name = name
    return change and change(record)
  end)
end

local function summary(box)
  box:expect(0, { "report" })
  return box:read("results/summary.md"), box:read("results/summary.svg")
end

describe("the summary", function()
  it("opens the page, and is a file of its own with its chart", function()
    local box <close> = sandbox.new()
    file_tree(box, "one", FIRST)
    file_tree(box, "two", SECOND)
    local markdown, svg = summary(box)
    assert.matches("^%*%*alpha is the fastest over 2 trees: 2%.%d%d times as fast as beta and 4%.", markdown)
    says(markdown, "| tree |  | alpha | beta | gamma |", "| **geometric mean** | ratio | **1.00x** |")
    says(markdown, "| 7 lines | memory | ", "95% interval", "](summary.svg)")
    says(svg, ">one<", ">geometric mean<", "prefers-color-scheme: dark")
    says(box:read("results/README.md"), "## Summary\n\n" .. markdown:match("^(.-)\n<!%-%-"))
    local html = box:read("results/index.html")
    says(html:match("<nav>.-</nav>"), ">Summary<", ">one<", ">two<")
    assert.matches('<main>\n<h2 id="summary">', html)
    assert.matches("<details><summary>%d+ checks with nothing amiss</summary>", html)
    box:write("results/summary.svg", svg:gsub("beta", "ours") .. "\n")
    says(box:expect(1, { "report", "--verify" }).stdout, "summary.svg differs", "summary.md matches")
  end)

  it("leaves unequal work out of the sentence, the mean and the chart", function()
    local box <close> = sandbox.new()
    local function unequal(record)
      record.parity.problems = { "files spread 900.0% (alpha 1 to beta 10)" }
    end
    file_tree(box, "lazy", FIRST, unequal)
    local markdown, svg = summary(box)
    says(markdown, "**Nothing is ranked", "lazy is not ranked, since the work was unequal: files spread 900")
    says(box:read("results/README.md"), "Same work (c)\n\n**The work was not equal, so these times")
    assert.falsy(markdown:find("%dx") or markdown:find("summary.svg") or svg:find("alpha"))
    file_tree(box, "fair", SECOND)
    markdown, svg = summary(box)
    says(markdown, "alpha is the fastest on fair", "| ratio | not ranked | not ranked | not ranked |")
    assert.falsy(markdown:find("geometric") or svg:find("lazy"))
  end)

  it("says why a counter has no mean", function()
    local box <close> = sandbox.new()
    file_tree(box, "one", FIRST)
    file_tree(box, "two", SECOND, function(record)
      table.remove(record.instances)
    end)
    says(summary(box), "No mean is given for gamma")
  end)

  it("shows no path of the machine, and keeps a summary.md that it did not write", function()
    local box <close> = sandbox.new()
    file_tree(box, "one", FIRST, function(record)
      record.extended.command =
        { "run", "/srv/jo doe/one,~/two", "/usr/include", "--given", "a=C:\\jo\\a.exe" }
      record.machine.global_gitignore = "~/jo/ignore"
      record.instances[1].identity.origin = { origin = "fetched", channel = "path", source = "/opt/jo/alpha" }
      record.instances[1].args = { "--config=/srv/jo/a.conf" }
    end)
    box:write("results/summary.md", "mine")
    summary(box)
    for _, name in ipairs { "README.md", "index.html", "summary.md", "summary.svg" } do
      assert.falsy(box:read("results/" .. name):find("[/\\]jo%f[%A]"), name)
    end
    says(box:read("results/README.md"), "run PATH/TO/one,PATH/TO/two /usr/include --given a=PATH/TO/a.exe")
    assert.equal("mine", box:read("results/summary.md.kept"))
  end)

  it("ends a run over several folders, each with its main extensions and its tables once", function()
    local box <close> = sandbox.stated()
    box:tree("a/src", { ["a.c"] = "int a;\n", ["a.md"] = "a\n" })
    box:tree("b/src", { ["b.py"] = "b = 1\n" })
    local quick = counters.fake(box, "quick", { on_timed = sandbox.taking(0.099) })
    local slow = counters.fake(box, "slow", { on_timed = sandbox.taking(0.299) })
    local output = box:expect(0, { "run", "a/src", "b/src,a/src/", quick, slow, counters.QUICK }).stdout
    assert.same({ "a-src", "b-src" }, box:list("results/local"))
    assert.same({ "c", "py" }, text.matches(output, "== Same work %((.-)%)"))
    local ending = output:match("== Summary\n(.*)")
    assert.matches("^ +quick is the fastest over 2 trees: [23]%.%d%d times as fast as slow%.\n", ending)
    says(ending, "geometric mean", "results/summary.md")
    assert.falsy(box:read("results/README.md"):find(box.root, 1, true))
  end)

  it("gives each folder one row over several commands, and says what the file adds or lacks", function()
    local box <close> = sandbox.stated()
    local words = { counters.fake(box, "quick"), counters.fake(box, "slow"), counters.QUICK }
    local function run(status, ...)
      return box:expect(status, { "run", { ... }, table.unpack(words) }).output
    end
    counters.small_tree(box, "a/src")
    counters.small_tree(box, "b/src")
    file_tree(box, "released", FIRST, function(record)
      record.machine =
        box:expect_json(0, { "run", "a/src", "--dry-run", table.unpack(words) }).runs[1].record.machine
    end)
    says(run(0, "a/src"), "It leaves out what was measured with other counters or builds: released.")
    says(run(0, "b/src"), "That summary also takes in earlier runs, over src.")
    run(0, "b/src", "a/src")
    assert(os.rename(box:path("a"), box:path("moved")))
    run(0, "moved/src")
    assert.same({ "b-src", "src" }, box:list("results/local"))
    assert.same({ 2, 3 }, { #box:list("results/local/b-src/linux"), #box:list("results/local/src/linux") })
    local before = box:read("results/summary.md")
    says(before, "**b-src**", "**src**", "other counters or builds: released.")
    says(run(2, "b/src", "--extensions=hpp,rs"), "holds no .hpp or .rs file")
    assert.equal(before, box:read("results/summary.md"))
  end)

  it("keeps the insights over two folders of one name apart too", function()
    local box <close> = sandbox.new()
    for _, folder in ipairs { "a/src", "b/src" } do
      local tree = counters.small_tree(box, folder)
      box:expect(0, { "insights", tree, "--only=memory", counters.fake(box, "a") })
    end
    assert.same({ "b-src", "src" }, box:list("results/insights/local"))
  end)
end)
