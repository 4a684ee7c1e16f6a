local json = require "linebench.base.json"
local repository = require "tests.support.repository"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local sleeper = require "tests.support.sleeper"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local TOP = ('build = "%s"\nfail-above = "10%%"\nbudget = 600\n'):format(sleeper.BUILD)

-- A program that runs the shell text of the case that its argument names.
local function app(cases)
  local lines = tables.map(tables.keys(cases), function(name)
    local case = cases[name]
    return ("%s) %s;;"):format(name, type(case) == "number" and sandbox.taking(case) or case)
  end)
  return ("#!/bin/sh\ncase $1 in\n%s\n*) exit 9;;\nesac\n"):format(table.concat(lines, "\n"))
end

local function benches(...)
  return table.concat(tables.map({ ... }, function(name)
    return ('[bench.%s]\ncommand = "{binary} %s"\n'):format(name, name)
  end))
end

-- The base is committed on main, and the change lies in the working tree.
local function project(box, file, before, after, changed_file)
  local repo = repository.new(box, "repo")
  repo:commit("base", { app = app(before), ["linebench.toml"] = TOP .. file, ["sub/keep"] = "" })
  repo:write { app = app(after), ["linebench.toml"] = TOP .. (changed_file or file) }
  return repo
end

local function gate(box, status, ...)
  local words = { "gate", "--out", box:path("results"), sandbox.HURRIED, ... }
  local document, result = box:expect_json(status, words, { directory = "repo/sub" })
  local verdicts = {}
  for _, benchmark in ipairs(document.benchmarks or {}) do
    verdicts[benchmark.name] = benchmark.gate
  end
  return verdicts, result.stderr, document
end

describe("gate", function()
  it("builds each side once, and gives one verdict and one record, under one error rate", function()
    local box <close> = sandbox.stated()
    local repo = project(
      box,
      benches("a", "b", "fresh"),
      { a = 0.1, b = 0.1 },
      { a = 0.1, b = 0.15, fresh = 0.1 }
    )
    repo:write {
      ["linebench.toml"] = box:read("repo/linebench.toml"):gsub("sh %-n", "echo >>$HOME/builds; %0"),
    }
    local verdicts, shown, document = gate(box, 1, "--markdown", box:path("summary.md"))
    assert.same({ a = "pass", b = "fail", fresh = "new" }, verdicts)
    assert.same({ "fail", "\n\n" }, { document.gate, box:read("home/builds") })
    assert.matches("\n +b +wall time.-%+49%.%d+%%.-fail\n +fresh.-new\n +a .-pass\n", shown)
    assert.near(math.sqrt(0.151 / 0.101), document.mean, 0.005)
    local failed = document.benchmarks[2]
    assert.near(0.151 / 0.101, failed.candidates[1].wall.ratio, 0.005)
    -- The first look spends this much of 5%, and a third of that is this benchmark's.
    assert.near(0.05 * 144 / (144 + 130 ^ 2) / 3, 1 - failed.record.extended.judgement.confidence, 1e-9)
    says(box:read("summary.md"), "Gate failed: 1 over the limit (b); 1 new (fresh); 1 within the limit")
    says(box:read("results/index.html"), "Each change, with its interval")
    assert.is_nil(box:read("results/README.md"):lower():find("counter"))

    says(box:expect(0, { "verify", document.directory }).stdout, "verified")
    local path = document.directory .. "/gate.json"
    local bytes = box:read(path)
    for from, to in pairs {
      ['"gate":"fail"'] = '"gate":"pass"',
      ['"among":3'] = '"among":1',
      ['"wall_s":0%.15'] = '"wall_s":0.10',
    } do
      box:write(path, (bytes:gsub(from, to, 1)))
      box:expect(1, { "verify", path })
    end
  end)

  it("gives the time that later benchmarks leave to an earlier one that is undecided", function()
    local box <close> = sandbox.stated()
    -- Twelve pairs of `slow` take 48 s, and its even share is 30 s.
    project(box, benches("slow", "quick"), { slow = 1, quick = 0.01 }, { slow = 1.01, quick = 0.01 })
    local _, _, document = gate(box, 0, "--budget", "60")
    assert.same(
      { 12, false },
      { document.benchmarks[1].pairs, document.benchmarks[1].record.extended.budget_spent }
    )
    box:expect(0, { "verify", document.directory })
  end)

  it("keeps to one budget, and is not green while a benchmark is undecided", function()
    local box <close> = sandbox.stated()
    -- 0.8, 1.1 and 1.4 s in turn, so the mean lies right at the limit.
    local uneven = 'echo >>$HOME/$1; echo "took $((8 + $(wc -l <$HOME/$1) % 3 * 3))e-1" >&2'
    project(box, benches("a", "b"), { a = 1, b = 1 }, { a = uneven, b = uneven })
    local verdicts, _, document = gate(box, 3, "--budget", "40")
    assert.same({ a = "undecided", b = "undecided" }, verdicts)
    local pairs = document.benchmarks[1].pairs + document.benchmarks[2].pairs
    assert.is_true(pairs >= 7 and pairs * 4.2 <= 40, pairs)
  end)

  it("holds a change to its base's limits, names its edits, and accepts only what it is told to", function()
    local box <close> = sandbox.stated()
    local loosened = benches("a") .. 'fail-above = "90%"\nany-output = true\n'
    project(box, benches("a", "b"), { a = 0.1, b = 0.1 }, { a = 0.15, b = 0.3 }, loosened)
    local verdicts, shown = gate(box, 1)
    assert.same({ a = "fail" }, verdicts)
    says(shown, "gives a another limit", "removes b from", "edits a (any-output)")
    verdicts, shown = gate(box, 0, "--accept", "a")
    assert.same({ a = "accepted" }, verdicts)
    says(shown, "Gate passed: 1 accepted")
    says(select(2, gate(box, 2, "--accept", "x")), "--accept x matches no benchmark")
  end)

  it("keeps the base's direction of a number, and says when the outputs differ", function()
    local box <close> = sandbox.stated()
    local file = benches("other", "rate") .. 'pattern = "{number} rows/s"\n'
    local function cases(rate)
      return {
        rate = ("echo %d rows/s"):format(rate),
        other = ("echo %d; %s"):format(rate, sandbox.taking(0.1)),
      }
    end
    project(box, file .. "more-is-better = true\n", cases(100), cases(50), file)
    local verdicts, shown = gate(box, 1)
    assert.same({ rate = "fail", other = "pass" }, verdicts)
    says(shown, "gives rate another limit", "other: the outputs differ")
  end)

  it("fails a benchmark that the change breaks, or that neither side runs, and times the rest", function()
    local box <close> = sandbox.stated()
    project(box, benches("broken", "typo", "a"), { a = 0.1, broken = 0.1 }, { a = 0.1 })
    assert.same({ broken = "error", typo = "error", a = "pass" }, (gate(box, 1)))
    assert.same({ typo = "error" }, (gate(box, 1, "--only", "ty*", "--accept", "*")))
  end)

  it("leaves the linker alone when layouts are off", function()
    local box <close> = sandbox.stated()
    project(box, benches("a"), { a = 0.1 }, { a = 0.1 }):write {
      ["linebench.toml"] = (TOP .. benches("a")):gsub("sh %-n", "test ! -e {dir}/../links/tools && %0"),
    }
    assert.same({ a = "pass" }, (gate(box, 0, "--layouts", "off")))
  end)

  it("asks why only of the benchmarks that failed", function()
    local box <close> = sandbox.stated()
    project(box, benches("a", "b"), { a = 0.1, b = 0.1 }, { a = 0.1, b = 0.15 })
    local _, shown = gate(box, 1, "--why")
    assert.same({ "b" }, text.matches(shown, "== Why (%a+) failed"))
  end)

  it("compares with the point where the branch left the default one", function()
    local box <close> = sandbox.stated()
    local repo = project(box, benches("a"), { a = 0.1 }, { a = 0.1 })
    local fork = repo:git("rev-parse", "HEAD")
    repo:commit("main gets quicker", { app = app { a = 0.01 } })
    repo:git("checkout", "-qb", "topic", fork)
    repo:commit("notes", { notes = "" })
    local _, shown, document = gate(box, 0)
    assert.same({ fork:sub(1, 10), false }, { document.benchmarks[1].base, document.notable })
    says(shown, "same program")
  end)

  it("gates printed numbers in their own direction, and the program's size", function()
    local box <close> = sandbox.stated()
    local file = benches("rate")
      .. 'pattern = "{number} rows/s"\nunit = "rows/s"\nmore-is-better = true\n'
      .. benches("cost")
      .. 'json = "total.bytes"\n'
      .. benches("size")
      .. 'fail-above = "size=1%"\n'
    local function printing(rate, cost, padding)
      local said = ([[echo '{"total":{"bytes":%d}}']]):format(cost)
      return { rate = ("echo 7 rows at %s rows/s"):format(rate), cost = said, size = ": " .. padding }
    end
    project(box, file, printing("2,000", 500, ""), printing("1,600", 400, ("x"):rep(50)))
    local verdicts, shown, document = gate(box, 1)
    assert.same({ rate = "fail", cost = "pass", size = "fail" }, verdicts)
    assert.near(1.25, document.benchmarks[1].candidates[1].printed.ratio, 1e-9)
    assert.near(0.8, document.benchmarks[2].candidates[1].printed.ratio, 1e-9)
    local bytes = #box:read("repo/app")
    assert.near(bytes / (bytes - 50), document.benchmarks[3].candidates[1].size.ratio, 1e-9)
    assert.matches("2000 rows/s +1600 rows/s", shown)
    box:expect(0, { "verify", document.directory })
  end)

  it("gives each number of a reader a row, a plugin's reader too", function()
    local box <close> = sandbox.stated()
    local plugin = box:write(
      "pairs.lua",
      [[require("linebench").api(1).register_number_reader { name = "pairs", read = function(printed)
        local found = {}
        for name, value in printed:gmatch("(%a+)=(%d+)") do
          found[#found + 1] = { name = name, value = tonumber(value) }
        end
        return found
      end }]]
    )
    project(
      box,
      benches("m") .. 'reader = "pairs"\n',
      { m = "echo x=10 y=10 old=1" },
      { m = "echo x=10 y=20 z=1" }
    )
    local _, shown = gate(box, 1, "--plugin", plugin)
    assert.matches("m/y .-2%.00x.-fail\n +m/old .-gone\n +m/z .-new\n +m/x .-pass\n", shown)
    gate(box, 0, "--plugin", plugin, "--accept", "m/y")
  end)

  it("gates a counter beside a command", function()
    local box <close> = sandbox.stated()
    local tokei, repo = sandbox.real_counter("tokei", pending), repository.new(box, "repo")
    local function source(seconds)
      return ('#!/bin/sh\n%s\nexec %s "$@"\n'):format(sandbox.taking(seconds), tokei)
    end
    local file = TOP .. '[bench.count]\ncounter = "tokei"\ntarget = "sub"\nextensions = ["c"]\n'
    repo:commit("base", {
      app = source(0.1),
      ["sub/a.c"] = "int a;\n",
      ["linebench.toml"] = file .. '[bench.version]\ncommand = "{binary} --version"\n',
    })
    repo:write { app = source(0.2) }
    local verdicts, _, document = gate(box, 1)
    assert.same({ count = "fail", version = "fail" }, verdicts)
    box:expect(0, { "verify", document.directory })

    repo:commit("cannot count", { app = source(0.1):gsub("exec", '[ "$1" = --version ] && exec') })
    repo:write { app = source(0.1) }
    assert.same({ count = "new", version = "pass" }, (gate(box, 0)))
  end)

  it(
    "fills the history past a commit that does not build, flags a creep, and lends bisect a benchmark",
    function()
      local box <close> = sandbox.stated()
      local repo = project(box, benches("a"), { a = 1 }, { a = 1 })
      repo:commit("a little", { app = app { a = 1.06 } })
      local broken = repo:commit("broken", sleeper.BROKEN)
      repo:commit("a little more", { app = app { a = 1.12 } })
      local _, shown, document = gate(box, 0, "--history", "HEAD~3..HEAD")
      assert.same(
        { { "pass", "pass" }, { broken } },
        { tables.pluck(document.steps, "gate"), document.unbuilt }
      )
      assert.matches("a has crept up by 1[12]%.%d%% .- in the 2 changes since", shown)
      says(box:read("results/README.md"), "Commits: a", "has crept up")

      local slow = repo:commit("much", { app = app { a = 2 } })
      local words = { "bisect", "HEAD~1..HEAD", "--bench", "a", sandbox.HURRIED }
      assert.equal(slow, box:expect_json(0, words, { directory = "repo" }).culprit)
    end
  )

  it("writes a first file that builds the project, and never writes over one", function()
    local box <close> = sandbox.stated()
    local repo = repository.new(box, "repo")
    repo:commit(
      "base",
      { Makefile = "repo:\n\tcp app repo\n\tchmod +x repo\n", app = "#!/bin/sh\n", ["sub/keep"] = "" }
    )
    says(select(2, gate(box, 2)), "linebench gate --init")
    says(select(2, gate(box, 0, "--init")), "Makefile")
    assert.same({ first = "pass" }, (gate(box, 0)))
    says(json.encode(select(3, gate(box, 2, "--init"))), "exists")
  end)
end)
