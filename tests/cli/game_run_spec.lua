local game = require "tests.support.game"
local namespace = require "tests.support.namespace"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local scripting = require "tests.support.scripting"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local RUN = { "game", "run", "mine" }
local ECHO = "echo $1\n"

local function in_c(body)
  return "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n"
    .. ("int main(int argc, char **argv) { int n = atoi(argv[1]); %s return 0; }\n"):format(body)
end

describe("game run", function()
  it(
    "gives a wrong, a crashing, an endless and a non-compiling program each its status, and goes on",
    function()
      local box <close> = sandbox.stated()
      game.suite(box, game.GCC .. game.ECHO, {
        ["echo.c"] = in_c 'printf("%d\\n", n == 3 ? 33 : n);',
        ["echo#2.c"] = in_c 'if (n > 1) { fputs("giving up\\n", stderr); abort(); } puts("1");',
        ["echo#3.c"] = in_c 'if (n > 1) fputs("took 1e6\\n", stderr); puts("1");',
        ["echo#4.c"] = in_c "undeclared_name++;",
        ["echo#5.c"] = in_c 'for (;;) puts("more");',
        ["echo#6.c"] = in_c 'printf("%d\\n", n);',
      })
      local outcome, result = box:expect_json(1, { RUN, "--timeout", "3" })
      assert.same({
        ["echo.c"] = "ok, ok, bad output",
        ["echo#2.c"] = "ok, error, error",
        ["echo#3.c"] = "ok, timeout, timeout",
        ["echo#4.c"] = "failed build, failed build, failed build",
        ["echo#5.c"] = "bad output, bad output, bad output",
        ["echo#6.c"] = "ok, ok, ok",
      }, game.statuses(outcome))
      says(box:read("results/game/mine/programs/echo.gcc.1.html"), "- 3\n+ 33")
      says(box:read("results/game/mine/programs/echo.gcc.2.html"), "SIGABRT", "giving up")
      says(box:read("results/game/mine/programs/echo.gcc.4.html"), "gcc -O0 echo.c -o ./echo", "error: ")
      says(result.stderr, "6 programs measured, 0 unchanged, 5 failed")
      local shown = box:expect_json(0, { "game", "show", "echo" })
      assert.same(
        { 4, 2, 1 },
        tables.map(shown.inputs, function(input)
          return #tables.pluck(input.programs, "rank")
        end)
      )
      local reread = box:expect_json(0, { "game", "show", "echo", "--from", "results/game/mine/ndata.csv" })
      assert.same(
        tables.pluck(shown.inputs[3].programs, "status"),
        tables.pluck(reread.inputs[3].programs, "status")
      )
    end
  )

  it("checks before and after the measured runs, keeping the lowest time and the highest memory", function()
    local box <close> = sandbox.new()
    game.suite(box, game.GCC .. "[benchmarks.echo]\ninputs = [1]\n", {
      ["echo.c"] = in_c(([[
        FILE *log = fopen("%s", "a"); fputc('x', log); long turn = ftell(log); fclose(log);
        size_t bytes = (turn == 1 ? 96 : turn == 3 ? 32 : 1) << 20; memset(malloc(bytes), 1, bytes);
        while (turn == 2 && clock() < CLOCKS_PER_SEC / 5);
        puts("1");]]):format(box:path("turns"))),
    })
    local row = box:expect_json(0, { RUN, "--runs", "3" }).programs[1].rows[1]
    assert.equal("xxxxxx", box:read("turns"))
    local a, b, c, d = table.unpack(row.cpu_runs_s)
    local mean = (a + b + c + d) / 4
    assert.is_true(a >= 0.19)
    assert.equal(math.min(a, b, c, d), row.cpu_s)
    assert.equal(math.min(table.unpack(row.elapsed_runs_s)), row.elapsed_s)
    local squares = (a - mean) ^ 2 + (b - mean) ^ 2 + (c - mean) ^ 2 + (d - mean) ^ 2
    assert.near(math.sqrt(squares / 3) / mean, row.variation, 1e-9)
    assert.is_true(row.memory_bytes > 32 << 20 and row.memory_bytes < 64 << 20)
  end)

  it("measures again only what changed", function()
    local box <close> = sandbox.new()
    local counted = ("echo $1 >> %s; echo $1\n"):format(box:path("log"))
    local toml = game.SHELL .. game.ECHO
    game.suite(box, toml, { ["echo.sh"] = counted, ["echo#2.sh"] = ECHO })
    local function measured(...)
      box:write("log", "")
      return table.concat(box:expect_json(0, { RUN, ... }).measured, ", ")
    end
    local both = "echo sh, echo sh#2"
    assert.equal(both, measured())
    assert.equal("", measured("--timeout", "500"))
    assert.equal("", box:read("log"))
    box:write("mine/programs/echo#2.sh", "echo  $1\n")
    assert.equal("echo sh#2", measured())
    box:write("mine/programs/echo#2.sh", "\239\187\191echo  $1\r\n")
    assert.equal("", measured())
    box:write("mine/expected/echo-2.txt", "2")
    assert.equal(both, measured())
    assert.equal(("2\n"):rep(8), box:read("log"))
    box:write("mine/suite.toml", (toml:gsub("sh 1", "sh 2")))
    assert.equal(both, measured())
    box:write("mine/suite.toml", (toml:gsub("sh 1", "sh 2"):gsub('"{source}"', '"-e", %0')))
    assert.equal(both, measured())
    assert.equal(both, measured("--force"))
    assert.equal(both, measured("--runs", "1"))
    os.remove(box:path("mine/programs/echo#2.sh"))
    assert.equal("", measured("--runs", "1"))
    assert.same({ "echo.sh.1.html" }, box:list("results/game/mine/programs"))
  end)

  it("measures again when a header that the programs share has changed, and not for one another", function()
    local box <close> = sandbox.new()
    local program = '#include "shown.h"\n' .. in_c 'printf("%d\\n", SHOWN(n));'
    game.suite(
      box,
      game.GCC:gsub('"%-O0"', '"-I{suite}"') .. "[benchmarks.echo]\ninputs = [1]\n",
      { ["echo.c"] = program, ["echo#2.c"] = program },
      { ["shown.h"] = "#define SHOWN(n) n\n" }
    )
    box:expect(0, { RUN, "--runs", "1" })
    box:write("mine/programs/echo#2.c", program .. "int unused;\n")
    assert.same({ "echo gcc#2" }, box:expect_json(0, { RUN, "--runs", "1" }).measured)
    box:write("mine/shown.h", "#define SHOWN(n) n + 1\n")
    local statuses = game.statuses(box:expect_json(1, { RUN, "--runs", "1" }))
    assert.same({ ["echo.c"] = "bad output", ["echo#2.c"] = "bad output" }, statuses)
  end)

  it("keeps a failure until something changes, and tries a timeout again under another limit", function()
    local box <close> = sandbox.new()
    game.suite(box, game.SHELL .. "[benchmarks.echo]\ninputs = [1]\n", { ["echo.sh"] = "sleep 0.3; echo 1" })
    box:expect(1, { RUN, "--timeout", "0.05" })
    says(
      box:expect(1, { RUN, "--timeout", "0.05" }).stdout,
      "--force",
      "timeout at N = 1",
      "0 programs measured"
    )
    says(box:expect(0, RUN).stdout, "1 program measured")
  end)

  it("keeps the results of what a filter leaves out, and nothing of a dry run", function()
    local box <close> = sandbox.new()
    local toml = game.SHELL .. game.SHELL:gsub("%.sh", ".twin") .. game.ECHO
    game.suite(box, toml, { ["echo.sh"] = ECHO })
    box:expect(0, { RUN, "--dry-run" })
    assert.is_false(box:exists("results"))
    box:expect(0, { RUN, "--implementations", "sh", "--out", "there" })
    local outcome = box:expect_json(0, { RUN, "--implementations", "twin", "--out", "there" })
    assert.same({ "echo twin" }, outcome.measured)
    assert.same({ "sh", "twin" }, tables.pluck(outcome.programs, "implementation"))
  end)

  it("feeds N copies of a file, or starts a program N times", function()
    local box <close> = sandbox.new()
    local toml = game.SHELL
      .. game.ECHO
      .. 'input = "stdin"\nstdin = "one.txt"\n'
      .. '[benchmarks.hello]\ninput = "starts"\ninputs = [5]\nexpected = "one.txt"\n'
    game.suite(box, toml, {
      ["echo.sh"] = "test $# = 0 && grep -c '^line$'",
      ["hello.sh"] = ("printf x$1 >> %s; echo line"):format(box:path("starts")),
    }, { ["one.txt"] = "line" })
    box:expect(0, RUN)
    assert.equal(("x"):rep(1 + 6 * 5 + 1), box:read("starts"))
  end)

  it("builds in steps, from split files, with a program's own options", function()
    local box <close> = sandbox.new()
    local steps =
      'build = [["gcc", "{options}", "-c", "part.c"], ["gcc", "{source}", "part.o", "-o", "{binary}"]]'
    game.suite(
      box,
      game.GCC:gsub("build[^\n]*", steps) .. 'options-for = { "echo#2.c" = ["-DSTEP=1"] }\n' .. game.ECHO,
      {
        ["echo#2.c"] = "int part(int);\n"
          .. in_c 'printf("%d\\n", part(n));'
          .. "// SPLITFILE=part.c\nint part(int n) { return n * STEP; }\n",
      }
    )
    assert.same(
      { "gcc -DSTEP=1 -c part.c", "gcc echo.c part.o -o ./echo" },
      box:expect_json(0, RUN).programs[1].build_commands
    )
  end)

  it("sets 400 starts against one start with 400 repetitions", function()
    local box <close> = sandbox.new()
    local timed = [[
      seconds=3; left=${GAME_REPEAT:-1}
      while [ $left -gt 0 ]; do
        echo $1; [ -z "$GAME_REPEAT" ] || echo "GAME_TIME $seconds"; seconds=1; left=$((left - 1))
      done]]
    local toml = game.SHELL .. game.ECHO .. 'self-timed = ["echo.sh", "echo#2.sh"]\n'
    game.suite(box, toml, { ["echo.sh"] = timed, ["echo#2.sh"] = ECHO })
    local outcome, result = box:expect_json(1, RUN, { env = { GAME_REPEAT = "7" } })
    local taken = outcome.programs[1].repetition
    assert.same({ mean_s = 3, stddev_s = 0 }, taken.restarted)
    assert.near(402 / 400, taken.once.mean_s, 1e-9)
    assert.near(0.1, taken.once.stddev_s, 1e-9)
    assert.equal("ok, ok, ok", game.statuses(outcome)["echo#2.sh"])
    says(result.stderr, "started 400 times", "1.005 s ± 0.100", "printed 0 GAME_TIME lines")
  end)

  it("shows an alternative and its credit, never ranks it, and keeps its text as text", function()
    local box <close> = sandbox.new()
    game.suite(box, game.SHELL .. game.ECHO .. 'alternatives = ["echo#2.sh"]\nabout = "<b>bold</b>"\n', {
      ["echo.sh"] = "true; true; " .. ECHO,
      ["echo#2.sh"] = "# contributed by <script>the team</script> \27[31m \233\n" .. ECHO,
    })
    assert.same({ echo = 1 }, box:expect_json(0, RUN).scores[1].programs)
    for _, from in ipairs { "results/game/mine", "results/game/mine/data.csv" } do
      local first, second =
        table.unpack(box:expect_json(0, { "game", "show", "echo", "--from", from }).inputs[1].programs)
      assert.same({ 1, 1, 1 }, { first.id, first.rank, first.ratios.size })
      assert.is_true(second.is_alternative and second.rank == nil and second.ratios.size < 1)
    end
    local index, own =
      box:read("results/game/mine/index.html"), box:read("results/game/mine/programs/echo.sh.2.html")
    says(index, "&lt;b&gt;bold", 'href="programs/echo.sh.2.html"', "interesting alternative", "<polyline")
    says(
      own,
      "<dt>credit</dt><dd>contributed by &lt;script&gt;",
      "sh 1",
      "sh echo.sh N",
      "../index.html#echo"
    )
    assert.is_nil(own:find("<script"))
    assert.is_nil(box:expect(0, { "game", "show", "echo", "sh#2" }).stdout:find("\27"))
  end)

  it("leaves out an implementation that is not installed, unless it was named", function()
    local box <close> = sandbox.new()
    local absent = game.SHELL:gsub("%.sh", ".gone"):gsub('"echo"', '"no-such-compiler"')
    game.suite(box, game.SHELL .. absent .. game.ECHO, { ["echo.sh"] = ECHO, ["ecko.sh"] = ECHO })
    says(
      box:expect(0, RUN).output,
      "gone is left out",
      "no-such-compiler",
      "ecko.sh is left out",
      "did you mean `echo`?"
    )
    says(box:expect(2, { RUN, "--implementations", "gone" }).stderr, "gone cannot be used")
  end)

  it("takes names with accents", function()
    local box <close> = sandbox.new()
    local toml = 'name = "été"\n' .. game.SHELL .. '[benchmarks."écho"]\ninputs = [1]\n'
    game.suite(box, toml, { ["écho.sh"] = ECHO }, { ["expected/écho-1.txt"] = "1\n" })
    box:expect(0, RUN)
    assert.equal("ok", box:expect_json(0, { "game", "show", "écho", "sh" }).rows[1].status)
    assert.is_true(box:exists("results/game/été/programs/écho.sh.1.html"))
  end)

  it("keeps what it had measured when it is killed", function()
    local box <close> = sandbox.new()
    local waits = ("test -e %s || { touch %s; sleep 300; }\n"):format(
      box:path("reached"),
      box:path("reached")
    )
    local logs = ("echo $1 >> %s; "):format(box:path("log"))
    game.suite(box, game.SHELL .. game.ECHO, { ["echo.sh"] = logs .. "test $1 -lt 3 || " .. waits .. ECHO })
    local script = '"$0" game run mine & until test -e reached; do sleep 0.05; done; kill -KILL $!; wait'
    box:execute { "sh", "-c", script, sandbox.BINARY }
    box:write("log", "")
    assert.equal("ok, ok, ok", game.statuses(box:expect_json(0, RUN))["echo.sh"])
    assert.equal(("3\n"):rep(8), box:read("log"))
  end)

  it("leaves damaged results as they are", function()
    local box <close> = sandbox.new()
    game.suite(box, game.SHELL .. game.ECHO, { ["echo.sh"] = ECHO })
    for content, complaint in pairs {
      ["{"] = "move it away",
      ["[1]"] = "move it away",
      ['{"format":4}'] = "upgrade",
    } do
      box:write("results/game/mine/results.json", content)
      says(box:expect(2, RUN).stderr, "results.json", complaint)
      assert.equal(content, box:read("results/game/mine/results.json"))
    end
  end)

  for _, case in ipairs {
    { game.ECHO .. "tolerence = 1", "line 7", "did you mean `tolerance`?" },
    { game.ECHO:gsub("3", "4"), "line 6", "expected/echo-4.txt, which is missing" },
    { game.ECHO:gsub("1, 2, 3", ""), "line 6", "at least one input" },
    { game.ECHO .. 'input = "stdin"', "`benchmarks.echo.stdin` is missing" },
    { game.ECHO .. 'alternatives = ["echo#3.sh"]', "line 7", "`echo#3.sh`, which is not there" },
    { game.ECHO .. 'reference = "echo.c"', "line 7", "`echo.c`, which is not there" },
    { game.ECHO .. 'stdin-from = "echo"', "line 7", "has a `reference`" },
    { '[implementations.cc]\npreset = "gc"\n' .. game.ECHO, "line 6", "gcc" },
    { '[implementations.cc]\nextension = "c"\n' .. game.ECHO, "version", "add it, or a `preset`" },
    { game.ECHO:gsub("echo", '"../up"'), "line 5", "letters, digits" },
    { 'build = ["cc", "{sorce}"]\n' .. game.ECHO, "line 5", "did you mean `{source}`?" },
    { 'build = "cc -O2"\n' .. game.ECHO, "line 5", "must be a list" },
    { 'options = ["-O2"]\n' .. game.ECHO, "line 5", "put {options} in" },
    {
      game.SHELL:gsub("%.sh", ".odd"):gsub('"sh"', '"odd"') .. game.ECHO,
      "line 6",
      "add `syntax` or `comments`",
    },
  } do
    it("refuses a suite, naming the place: " .. text.collapse(case[#case]), function()
      local box <close> = sandbox.new()
      game.suite(box, game.SHELL .. case[1], { ["echo.sh"] = ECHO })
      says(box:expect(2, RUN).stderr, "suite.toml", table.unpack(case, 2))
      assert.is_false(box:exists("results"))
    end)
  end

  it("refuses two files for one program, and a folder that is no suite", function()
    local box <close> = sandbox.new()
    game.suite(box, game.SHELL .. game.ECHO, { ["echo.sh"] = ECHO, ["echo#1.sh"] = ECHO })
    says(box:expect(2, RUN).stderr, "echo#1.sh and echo.sh are the same program")
    says(box:expect(2, { "game", "run", "home" }).stderr, "suite.toml", "linebench game init")
  end)
end)

describe("the bundled suite", function()
  it("passes, every program at every input", function()
    local box <close> = sandbox.new()
    local outcome = box:expect_json(0, { "game", "run", "--runs", "1", "--starts", "3" })
    assert.equal(24, #outcome.measured)
    assert.equal(3, #tables.pluck(outcome.programs, "repetition"))
    for _, entry in ipairs(outcome.scores) do
      assert.same({}, entry.missing)
    end
    says(
      table.concat(box:list("results/game/bundled"), " "),
      "data.csv index.html",
      "ndata.csv programs results.json"
    )
    assert.same({}, box:expect_json(0, { "verify", "results/game/bundled" }).gaps)
  end)

  it("reproduces the outputs that the Benchmarks Game published, with no tolerance", function()
    local outputs = sandbox.test_data("game/outputs", pending)
    local box <close> = sandbox.new()
    box:expect(0, { "game", "init", "mine" })
    says(box:expect(2, { "game", "init", "mine" }).stderr, "already in use")
    local toml = box:read("mine/suite.toml"):match("^(.-)%[benchmarks")
    for name, n in pairs {
      nbody = 1000,
      nsieve = 2,
      fannkuch = 7,
      spectralnorm = 100,
      binarytrees = 10,
      hello = 1,
      sumcol = 1,
    } do
      toml = ("%s[benchmarks.%s]\ninputs = [%d]\nexpected = '%s/%s.txt'\n"):format(
        toml,
        name,
        n,
        outputs,
        name
      )
      toml = toml
        .. (name == "sumcol" and ("input = 'stdin'\nstdin = '%s/sumcol-input.txt'\n"):format(outputs) or "")
    end
    box:write("mine/suite.toml", toml)
    assert.equal(24, #box:expect_json(0, { RUN, "--runs", "1" }).measured)
  end)
end)

describe("game run, before it measures,", function()
  local function marking_suite(box)
    local program = ("touch '%s'; %s"):format(box:path("ran"), ECHO)
    game.suite(box, game.SHELL .. game.ECHO, { ["echo.sh"] = program })
  end

  for cause, spoil in pairs {
    ["read-only"] = "mount -o remount,bind,ro results",
    ["No space left on device"] = "cat /dev/zero >results/filler 2>/dev/null",
  } do
    it("refuses a results folder that cannot be written, and keeps what is there: " .. cause, function()
      local box <close> = sandbox.new()
      marking_suite(box)
      local line = [[mkdir results && mount -t tmpfs -o size=2m tmpfs results || exit 9
        "$LINEBENCH" game run mine >first && rm ran && cp -r results/game before || exit 9
        %s; "$LINEBENCH" game run mine --force; echo status $?; diff -r before results/game]]
      local result = namespace.as_root(box, {}, pending):shell(line:format(spoil))
      assert.equal("status 2\n", result.stdout, result.output)
      says(result.stderr, cause, "--out")
      assert.is_false(box:exists("ran"))
    end)
  end

  it("waits for another linebench that is measuring", function()
    local box <close> = sandbox.new()
    marking_suite(box)
    local source = [[local _ <close> = lb.machine.lock()
      local line = '"$0" game run mine >out 2>&1 & until [ -s out ]; do sleep 0.01; done'
      lb.process.run { "sh", "-c", line, lb.settings().executable }]]
    scripting.run(box, 0, source)
    says(box:read("out"), "another linebench is measuring")
    assert.is_false(box:exists("ran"))
  end)
end)
