local counters = require "tests.support.counters"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

local function same_work(counts, field)
  local by_instance = {}
  for _, row in ipairs(counts) do
    if row.set == "t1" then
      by_instance[row.instance] = row[field]
    end
  end
  return by_instance
end

local function check(box, status, ...)
  local tree = box:exists("tree") and "tree" or counters.small_tree(box)
  local document, result = box:expect_json(status, { "check", tree, "--extensions=c", ... })
  return document.corpora and document.corpora[1] or document, result
end

describe("counters on PATH", function()
  it("give one page of four on the same work, for speed and accuracy, with no conf", function()
    local box <close> = sandbox.new()
    counters.on_path(box, { "cloc", "ohcount", "sloccount", "tokei" }, pending)
    counters.small_tree(box)
    box:tree("tree", { ["empty.c"] = "", ["copy.c"] = "int c;\n" })
    box:execute { "ln", "-s", "c.c", "tree/link.c" }
    local record, directory, result = counters.run(box, 0, { counters.ONCE, "--control=tokei", "--strict" })
    says(
      result.stderr,
      "cloc is taken from PATH",
      "a staged copy of 4 files",
      "sloccount reports no total of lines"
    )
    assert.same({ cloc = 4, ohcount = 4, sloccount = 4, tokei = 4 }, same_work(record.counts, "files"))
    assert.same({ cloc = 6, ohcount = 6, sloccount = 6, tokei = 6 }, same_work(record.counts, "code"))
    assert.equal(box:path("path/cloc"), record.instances[1].identity.origin.source)
    assert.falsy(directory:find("/local/"))
    box:expect(0, { "verify", directory })
    box:expect(0, { "accuracy" })
    local page = box:read("results/index.html")
    assert.matches("| %*%*accuracy%*%* |  |" .. (" %d+%% |"):rep(4) .. "\n", box:read("results/summary.md"))
    says(page, "Code, comments and blanks", "Cases right, by trap", "on PATH", "--from-path")
    assert.falsy(page:find("Local builds"))
    box:expect(0, { "report", "--verify" })
  end)

  it(
    "join a given one, and are passed over beside a fetched one unless they are named or asked for",
    function()
      local box <close> = sandbox.new()
      counters.on_path(box, { "tokei", "ohcount" }, pending)
      local function names(...)
        return tables.pluck(check(box, 0, ...).instances, "instance")
      end
      assert.same({ "a", "ohcount", "tokei" }, names(counters.fake(box, "a")))
      assert.same({ "a", "tokei" }, names(counters.fake(box, "a"), "--counters=a,tokei"))
      local fetched = {
        "--add",
        box:write("b.toml", counters.DEFINITION:format("b", "B") .. '[acquisition]\nchannel = "system"'),
      }
      box:write_program("path/b", box:read(counters.fake_program(box, "b")))
      box:expect(0, { "fetch", fetched, "--counters=b", "--allow-elevated" })
      assert.same({ "b" }, names(fetched))
      assert.equal("path", check(box, 0, fetched, "--from-path").instances[1].origin.channel)
      says(check(box, 2, "--from-path", "--counters=scc").error, "`scc` is not on PATH")
    end
  )

  it("go on without one that cannot run, or does not know the language", function()
    local box <close> = sandbox.new()
    counters.on_path(box, { "tokei", "sloccount" }, pending)
    box:write_program("path/scc", "#!/bin/sh\nexit 3\n")
    local result =
      box:expect(0, { "check", box:tree("rust", { ["a.rs"] = "fn f() {}\n" }), "--extensions=rs" })
    says(result.output, "scc cannot run", "sloccount is left out: it does not know the extension rs")
  end)

  it("serve ab and insights", function()
    local box <close> = sandbox.new()
    counters.on_path(box, { "tokei", "ohcount" }, pending)
    local tree = { counters.small_tree(box), "--extensions=c" }
    local ab = box:expect_json(0, { "ab", tree, "--counters=tokei,ohcount", "--same-work", counters.QUICK })
    assert.same({ tokei = 7, ohcount = 7 }, same_work(ab.record.counts, "lines"))
    box:expect(0, { "verify", ab.directory })
    says(
      box:expect(0, { "insights", tree, "--only=memory" }).stdout,
      "ohcount is taken from PATH",
      "staged copy"
    )
  end)
end)

describe("a staged tree", function()
  it("keeps a counter from the corpus, and is watched as the corpus is", function()
    local box <close> = sandbox.new()
    local writer = counters.fake(box, "a", { on_timed = '[ -z "$2" ] || echo >> "$1/c.c"' })
    local words = { "run", counters.small_tree(box), "--extensions=c", writer, "--stage", counters.ONCE }
    says(box:expect(1, words).output, "the corpus changed during the run")
    assert.equal("int c;\n", box:read("tree/c.c"))
  end)

  it("is refused where it cannot be meant", function()
    local box <close> = sandbox.new()
    local pair =
      tables.concat(counters.fake(box, "a"), counters.fake(box, "b"), { "--counters=a,b", "--stage" })
    says(check(box, 2, pair, "--no-stage").error, "contradict")
    says(box:expect(2, { "ab", "tree", "--extensions=c", pair }).stderr, "add --same-work")
  end)
end)

describe("an awkward counter", function()
  it("is handed the files, as real pmccabe wants, and the record does not list them", function()
    local box <close> = sandbox.new()
    counters.on_path(box, { "pmccabe", "tokei" }, pending)
    local record = counters.run(box, 0, { counters.ONCE, "--counters=pmccabe,tokei", "--strict" })
    assert.same({ pmccabe = 5, tokei = 5 }, same_work(record.counts, "code"))
    assert.is_nil(record.extended.staged)
    assert.truthy(record.measurements[1].command:find(' %-n "{files}"$'))
  end)

  it("is handed a file that lists them, as real cloc takes", function()
    local box <close> = sandbox.new()
    local listing =
      box:expect(0, { "definition", "cloc" }).stdout:gsub('"{target}"', '"--list-file={file-list}"')
    box:write("cloc.toml", (listing:gsub("\nlanguages = [^\n]*", "\nlanguages = []")))
    local checked = check(box, 0, "--add=cloc.toml", counters.real("cloc", pending))
    assert.same({ 3, 4 }, tables.pluck(checked.counts, "files"))
    box:write("cloc.toml", (listing:gsub("{file%-list}", "{files}")))
    says(check(box, 2, "--add=cloc.toml").error, "{files} stands for many words")
  end)

  it("needs no file total, and is then compared on its lines", function()
    local box <close> = sandbox.new()
    local checked, result = check(box, 0, counters.every_line_code(box), counters.real("tokei", pending))
    assert.same({ toy = { "files", "comments" } }, checked.unreported)
    says(result.stderr, "toy reports no total of files", "toy calls every line code")
    says(
      select(2, check(box, 1, counters.every_line_code(box), counters.fake(box, "a", { lines = 9 }))).stderr,
      "lines spread"
    )
  end)

  it("gets the flags of its version, which shows as its first line", function()
    local box <close> = sandbox.new()
    local fake = counters.fake(box, "a")
    local before =
      '[run.before."4.0"]\nsame-work = ["--three"]\n[run.before."3.10"]\njson = ["--old", "--json"]\n'
    box:write(fake[2], box:read(fake[2]) .. before)
    local due = { ["4.0.0"] = "--plain", ["3.10"] = "--three", ["3.7.0"] = "--three --old" }
    for version, flags in pairs(due) do
      counters.fake_program(box, "a", { version = version .. "\nCopyright 1.0" })
      box:write("calls.log", "")
      assert.equal("a " .. version, check(box, 0, fake).instances[1].version)
      says(box:read("calls.log"), ("--ext c %s --json"):format(flags))
    end
    box:write(fake[2], (box:read(fake[2]):gsub('"4.0"', "4.0")))
    says(check(box, 2, fake).error, "a version in quotes")
  end)
end)
