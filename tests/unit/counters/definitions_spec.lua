local console = require "linebench.base.console"
local context = require "linebench.base.context"
local counters = require "tests.support.counters"
local counts = require "linebench.counters.work.counts"
local definitions = require "linebench.counters.definitions"
local errors = require "linebench.base.errors"
local files = require "linebench.base.files"
local launcher = require "linebench.counters.instances.launcher"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

local function load(...)
  return definitions.load(context.new({ add = { ... }, skip = {} }, console.new()))
end

local COUNTER = counters.DEFINITION:format("mine", "MINE")
local CORPUS = 'name = "mine"\nextensions = ["rs"]\n'

local function changed(source, from, to)
  local first, last = assert(source:find(from, 1, true))
  return source:sub(1, first - 1) .. to .. source:sub(last + 1)
end

describe("the shipped definitions", function()
  local shipped = load()

  it("can name every extension of every shipped corpus", function()
    assert.same({ "cpython", "jdk", "linux" }, tables.keys(shipped.corpora))
    assert.same(
      { "-t", "C,C Header,GNU Style Assembly,Assembly,Python,Perl,Perl,Rust,Shell" },
      launcher.languages(shipped.counters.tokei, shipped.corpora.linux.extensions)
    )
    for _, corpus in pairs(shipped.corpora) do
      for _, name in ipairs { "cloc", "codestats", "mezura", "scc", "tokei" } do
        assert.equal(2, #launcher.languages(shipped.counters[name], corpus.extensions))
      end
    end
    assert.is_true(shipped.counters.codestats.named_only)
  end)

  it("escape an extension in cloc's pattern", function()
    assert.equal(
      "--match-f=(?i)\\.(c|c\\+\\+)$",
      launcher.languages(shipped.counters.cloc, { "c", "c++" })[2]
    )
  end)

  it("read what scc really printed", function()
    local output = files.read(sandbox.test_data("counter-output/scc-4.0.0-beta.json", pending))
    assert.same(
      { files = 4, lines = 8, code = 4, comments = 2, buckets = { blanks = 2 } },
      counts.read(shipped.counters.scc, output)
    )
  end)

  it("read an empty answer as nothing counted", function()
    for name, output in pairs {
      scc = "[]",
      cloc = "{}\n",
      tokei = '{"Total":{"code":0,"comments":0,"blanks":0}}',
    } do
      assert.equal("counted nothing", counts.emptiness(counts.read(shipped.counters[name], output)))
    end
  end)

  it("read whichever bucket mezura prints", function()
    local output = '{"total":{"files":1,"lines":6,"code":3,"comments":2,"extra":1}}'
    assert.same({ extra = 1 }, counts.read(shipped.counters.mezura, output).buckets)
  end)

  it("add the languages that tokei finds inside others", function()
    local inner =
      '{"stats":{"code":2,"comments":0,"blanks":0,"blobs":{"Sh":{"code":0,"comments":1,"blanks":0}}}}'
    local rust = '"Rust":{"code":5,"comments":0,"blanks":1,"reports":[{},{}],"children":{"Markdown":['
      .. inner
      .. "]}}"
    local output = "{" .. rust .. ',"Total":{"code":7,"comments":1,"blanks":1,"reports":[]}}'
    local of_tokei_12 = changed(output, '"code":7,"comments":1', '"code":5,"comments":0')
    for _, printed in ipairs { output, of_tokei_12 } do
      assert.same(
        { files = 2, lines = 9, code = 7, comments = 1, buckets = { blanks = 1 } },
        counts.read(shipped.counters.tokei, printed)
      )
    end
    says(
      select(2, counts.read(shipped.counters.tokei, changed(output, '"code":7', '"code":8'))),
      "add up to 7 code"
    )
  end)

  local entry = '{"Count":1,"Lines":3,"Code":1,"Comment":1,"Blank":1}'
  local unreadable = {
    ["its buckets add up to 3 lines, but it reports 4"] = changed(entry, '"Lines":3', '"Lines":4'),
    ["`Code` is not a count"] = changed(entry, '"Code":1', '"Code":-1'),
    ["nothing at `Count`"] = changed(entry, '"Count":1,', ""),
    ["`Blank` is in only 1 of its 2 entries"] = entry .. "," .. changed(entry, ',"Blank":1', ""),
    ["none of the buckets blanks"] = changed(entry, ',"Blank":1', ""),
  }
  for message, entries in pairs(unreadable) do
    it("refuse output where " .. message, function()
      says(select(2, counts.read(shipped.counters.scc, "[" .. entries .. "]")), message)
    end)
  end
end)

describe("an added definition", function()
  it("reads the same however it was saved or typed", function()
    local box <close> = sandbox.new()
    local typed = '\239\187\191name = "mine"  \r\nextensions = [".RS", "c, *.h", "rs"]\r\n'
      .. 'tolerance = "2.5 %"\r\ncommit = ""'
    local corpus = load(box:write("mine.toml", typed)).corpora.mine
    assert.same({ { "rs", "c", "h" }, 0.025 }, { corpus.extensions, corpus.tolerance })
    assert.is_nil(corpus.commit)
  end)

  it("spells each extension in both cases for a counter that matches exactly", function()
    local box <close> = sandbox.new()
    local counter =
      load(box:write("mine.toml", changed(COUNTER, "[run]", '[run]\nextension-case = "exact"'))).counters.mine
    assert.same({ "--ext", "c,C,s,S" }, launcher.languages(counter, { "c", "s" }))
  end)

  it("takes a built-in's place, and a line says so", function()
    local box <close> = sandbox.new()
    box:write("own/counters/scc.toml", box:expect(0, { "definition", "scc" }).stdout .. "# mine\n")
    local result = box:expect(0, { "definition", "scc", "--add", "own" })
    says(result.stderr, "takes the place of the built-in scc")
    assert.equal(box:read("own/counters/scc.toml"), result.stdout)
  end)

  local faults = {
    {
      changed(COUNTER, "same-work =", "samework ="),
      "line 7: `run.samework` is not a known key; did you mean `same-work`?",
    },
    { changed(COUNTER, '["{target}"]', '["."]'), "line 4: `run.args` must hold {target}" },
    { changed(COUNTER, "{extensions}", "{extension}"), "did you mean `{extensions}`?" },
    { changed(COUNTER, "{extensions}", "{names}"), "add a [language-names] table" },
    { COUNTER .. '[language-names]\nc = "C"', "`language-names` is not used" },
    { changed(COUNTER, '["--json"]', '"--json"'), 'line 5: `run.json` must be a list, not "--json"' },
    { changed(COUNTER, '["--json"]', '["-j", 4]'), "`run.json[2]` must be text in quotes" },
    { changed(COUNTER, 'blanks = "blanks"', ""), "needs one more bucket" },
    { changed(COUNTER, 'code = "code"', ""), "`read.code` is missing" },
    { changed(COUNTER, '"files"\n', '"all[].files"\n'), "line 10: `read.files` may not hold `[]`" },
    { COUNTER .. 'each = "all"', "must end in `[]`" },
    { 'output = "tokei-json"\n' .. COUNTER, "keep one" },
    { 'output = "tokei_json"\n' .. COUNTER:match("^.*\n%f[[]"), "did you mean `tokei-json`?" },
    { changed(COUNTER, '"mine"', '"other"'), "rename the file to other.toml" },
    {
      CORPUS .. "tolerance = 1",
      'line 3: `tolerance` could be a percentage or a fraction; write it in quotes with its sign, as "1%"',
    },
    { CORPUS .. 'tolerance = "0,5%"', "with a decimal point" },
    { CORPUS .. 'commit = "34439b8"', "all 40 digits" },
    { CORPUS .. "files = 0", "a whole number from 1 up" },
    { CORPUS .. 'remote = "--upload-pack=x"', "not a flag" },
    { CORPUS .. '[skip]\nwsl = ["cloc"]', "`skip.wsl` is not a known key" },
    { CORPUS .. '[skip]\nlinux = ["clock"]', "did you mean `cloc`?" },
    { changed(CORPUS, '["rs"]', "[]"), "names no extension" },
    { 'name = "mine"', "neither a counter" },
  }
  for _, case in ipairs(faults) do
    it("is refused with: " .. case[2], function()
      local box <close> = sandbox.new()
      local ok, problem = errors.attempt(load, box:write("mine.toml", case[1]))
      assert.is_false(ok)
      says(problem.message, box:path("mine.toml"), case[2])
    end)
  end
end)
