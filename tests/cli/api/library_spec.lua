local counters = require "tests.support.counters"
local paths = require "linebench.base.paths"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local scripting = require "tests.support.scripting"
local server = require "tests.support.server"
local tables = require "linebench.base.tables"

local function value(source)
  local box <close> = sandbox.new()
  return (scripting.value(box, source))
end

describe("lb.files.write", function()
  it("writes to a device in place", function()
    local box <close> = sandbox.new()
    box:write("s.lua", 'require("linebench").api(1).files.write("/dev/fd/1", "a page")')
    assert.equal("a page", box:expect(0, { "script", "s.lua" }).stdout)
  end)

  it("writes into a named pipe, and leaves it one", function()
    local box <close> = sandbox.new()
    box:write("s.lua", 'require("linebench").api(1).files.write("pipe", "a page")')
    local line = 'mkfifo pipe && exec 3<>pipe && "$0" script s.lua && test -p pipe && head -c 6 <&3'
    assert.equal("a page", box:execute({ "sh", "-c", line, sandbox.BINARY }).stdout)
  end)
end)

describe("a wrong argument", function()
  for call, complaint in pairs {
    ['lb.measure { commands = { { name = "a", argv = "ls" } } }'] = "lb.measure: `commands[1].argv` must",
    ['lb.measure { commands = { { name = "a" } } }'] = "lb.measure: the command `a` needs `argv`",
    ["lb.measure { comands = {} }"] = "lb.measure: `comands` is not a known key; did you mean `commands`?",
    ['lb.compare({ samples = { tokei = {} } }, "tokei", "toke")'] = "lb.compare: no command is called `toke`",
    ['lb.process.run { argv = { "ls" }, env = { A = 1 } }'] = "lb.process.run: `env.A` must be text",
    ['lb.blocks.table({ "a" }, { { true } })'] = "lb.blocks.table: `rows[1][1]` must be text",
    ["lb.files.read()"] = "lb.files.read: `path` must be text",
    ["lb.stats.summarise { 1, 0 / 0 }"] = "lb.stats.summarise: `values[2]` must be a number",
    ["lb.tables.map({}, 1)"] = "lb.tables.map: `convert` must be a function",
    ["lb.json.encode { print }"] = "lb.json.encode: `value` must be plain data",
    ["lb.run {}"] = "lb.run: `target` is missing",
    ['lb.blocks.table({ "a" }, { { 1, 2 } })'] = "lb.blocks.table: `rows[1]` has 2 cells for 1 column",
    ["lb.blocks.list { 1, nil, 3 }"] = "lb.blocks.list: `items` must be a list, not a table with nil at [2]",
    ['lb.render.html(lb.blocks.code "")'] = "lb.render.html: `blocks` must be a list, not a table; put { }",
    ['lb.measure { "ls" }'] = "lb.measure: `options` must name its fields, as in { commands = ... }",
    ['lb.register_hook { name = "h" }'] = "lb.register_hook: `entry` needs `before_run` or `after_run`",
    ["lb.mesure {}"] = "lb has no `mesure`; did you mean `measure`?",
    ["lb.stat.summarise {}"] = "lb has no `stat`; did you mean `stats`?",
    ["lb.stats.summarize {}"] = "lb.stats has no `summarize`; did you mean `summarise`?",
    ['require("linebench").measure {}'] = "the module has no `measure`; get the API first",
    ['require("linebench").api()'] = "the API is asked for by its number",
    ['require "helper"'] = "there is no module `helper`; load a file of your own with `dofile(PATH)`",
    ['lb.register_definition("a/b", "")'] = "lb.register_definition: `name`",
  } do
    it("is named with the caller's line: " .. call, function()
      local box <close> = sandbox.new()
      says(
        scripting.run(box, 1, "local function helper()\n" .. call .. "\nend\nhelper()").stderr,
        "s.lua:2: " .. complaint
      )
    end)
  end
end)

describe("a script", function()
  it("may ask for a name that this release lacks", function()
    assert.same({ false, false }, value "return { lb.later ~= nil, lb.files.later ~= nil }")
  end)

  it("makes its own folder under the --out that it declares", function()
    local box <close> = sandbox.new()
    local source = [[lb.arguments { summary = "", flags = { { name = "out", value = "DIR", help = "" } } }
      print(lb.records.make_directory("a", "b"))]]
    assert.equal(box:path("there/a/b") .. "\n", scripting.run(box, 0, source, "--out", "there").stdout)
    assert.same({ "b" }, box:list("there/a"))
    assert.same({}, box:list("there/a/b"))
  end)

  it("is told how to begin if it has no `lb`", function()
    local box <close> = sandbox.new()
    box:write("s.lua", "lb.run {}")
    says(box:expect(1, { "script", "s.lua" }).stderr, "s.lua:1: `lb` is not defined; begin the file with")
  end)

  it("fails by returning false, or nil and a message", function()
    local box <close> = sandbox.new()
    assert.equal("", scripting.run(box, 1, "return false").stderr)
    assert.equal("linebench: 5% short\n", scripting.run(box, 1, 'return nil, "5% short"').stderr)
  end)
end)

describe("lb.format.grouped", function()
  it("rounds, and takes what is no count as the other formats do", function()
    local source = "local f = lb.format.grouped return { f(4000 / 2), f(1234.5), f(), f(1 / 0), f(0 / 0) }"
    assert.same({ "2,000", "1,235", "n/a", "n/a", "n/a" }, value(source))
  end)
end)

describe("lb.records.read", function()
  it("reads every kind that is listed, of which only a run has standings", function()
    local box <close> = sandbox.new()
    local source = [[return lb.tables.map(lb.records.list(%q), function(stored)
      local record = assert(lb.records.read(lb.paths.parent(stored.path)))
      local same = lb.records.read(stored.path).stamp == record.stamp
      return ("%%s %%s %%s"):format(stored.kind, same, (pcall(lb.records.standings, record)))
    end)]]
    local kinds = tables.unique(scripting.value(box, source:format(paths.absolute("tests/kept/1.0.0"))))
    table.sort(kinds)
    assert.same({ "ab true false", "insights true false", "run true true" }, kinds)
  end)

  it("says why a path is no record", function()
    says(value 'return select(2, lb.records.read("nowhere"))', "nowhere does not exist")
  end)
end)

describe("lb.measure", function()
  it("warns of a command that it drops", function()
    local box <close> = sandbox.new()
    local result = scripting.run(box, 0, 'lb.measure { commands = { { name = "a", argv = { "false" } } } }')
    says(result.stderr, "warning: `a` was dropped: exited with 1")
  end)

  it("gives each command its environment, directory, input and prepare step", function()
    local box <close> = sandbox.new()
    box:tree("work", { ["in.txt"] = "from a file" })
    local result = scripting.value(
      box,
      [[
      local say = { "sh", "-c", 'echo "$WHO ${HOME-homeless} $(cat)" >> log' }
      return lb.measure { runs = 1, warmup = 1, commands = {
        { name = "a", argv = say, env = { WHO = "a", HOME = false }, directory = "work",
          stdin = "work/in.txt", prepare = { "sh", "-c", 'echo "before $WHO" >> log' } },
        { name = "b", argv = say, env = { WHO = "b", HOME = "h" }, input = "typed" },
      } }]]
    )
    assert.equal(("before a\na homeless from a file\n"):rep(3), box:read("work/log"))
    assert.equal(("b h typed\n"):rep(3), box:read("log"))
    assert.equal(2, #result.samples.a)
    assert.is_true(result.samples.b[1].peak_bytes > 0)
  end)

  it("shows each output to a command's check, and drops the command when that complains", function()
    local box <close> = sandbox.new()
    local found = scripting.value(
      box,
      [[
      local seen = {}
      local function check(execution)
        table.insert(seen, execution.stdout)
        return #seen == 3 and "printed too often" or nil
      end
      local commands = { { name = "a", argv = { "echo", "hi" }, check = check } }
      local result = lb.measure { commands = commands, runs = 3, warmup = 0 }
      return { table.concat(seen), result.failures.a, result.failure_kinds.a }]]
    )
    assert.same({ "hi\nhi\nhi\n", "printed too often", "rejected" }, found)
  end)

  it("drops a command that fails or cannot be prepared, and gives no verdict on it", function()
    local answer = value [[
      local result = lb.measure { runs = 2, warmup = 0, commands = {
        { name = "good", argv = { "true" } },
        { name = "bad", argv = { "sh", "-c", "echo why >&2; exit 4" } },
        { name = "unready", argv = { "true" }, prepare = { "false" } },
      } }
      return { #result.samples.good, result.failures, lb.compare(result, "good", "bad") }]]
    assert.same({
      4,
      { bad = "exited with 4: why", unready = "could not be prepared: exited with 1" },
      { verdict = "unclear", pairs = 0, reason = "bad: exited with 4: why" },
    }, answer)
  end)

  it("takes an executor in place of the timer, and repeats an order from its seed", function()
    local answer = value [[
      local function measure()
        local order = {}
        local result = lb.measure { runs = 5, warmup = 0, seed = 7,
          commands = { { name = "a" }, { name = "b" } },
          executor = function(command)
            table.insert(order, command.name)
            return { wall_s = command.name == "a" and 1 or 2 }
          end }
        return table.concat(order), result
      end
      local order, result = measure()
      return { order == measure(), #order, lb.compare(result, "a", "b"),
        lb.compare(result, "b", "a").verdict }]]
    assert.same(
      { true, 20, { ratio = 2, low = 2, high = 2, verdict = "slower", pairs = 5 }, "faster" },
      answer
    )
  end)
end)

describe("lb.sweep", function()
  it("measures every combination together, and gives medians", function()
    local points = value [[return lb.sweep {
      parameters = { x = { 1, 2 }, y = { 10, 20 } }, runs = 1,
      commands = function(at) return { { name = "c", env = { COST = tostring(at.x * at.y) } } } end,
      executor = function(command) return { wall_s = tonumber(command.env.COST) } end,
    }.points]]
    assert.same({ "c x=1 y=10", "c x=1 y=20", "c x=2 y=10", "c x=2 y=20" }, tables.pluck(points, "name"))
    assert.same({ 10, 20, 20, 40 }, tables.pluck(points, "wall_s"))
  end)
end)

describe("a script's benchmark", function()
  it("resolves a real counter, runs it into a folder and reads the record back", function()
    local box <close> = sandbox.new()
    counters.small_tree(box)
    box:hide_counters()
    local answer = scripting.value(
      box,
      ([[
      local job = { target = "tree", extensions = { "c" }, given = { tokei = %q } }
      local bare = { same_work = false, args = { all = { "--exclude", "*.{c,h}", "--files" } } }
      local printed = lb.process.output(lb.commands(lb.tables.merge(job, bare))[1])
      local pace = { runs = 1, warmup = 0, settle = 0, no_prep = true, out = "mine" }
      local run = lb.run(lb.tables.merge(job, pace))
      local record = lb.records.read(lb.records.list("mine")[1].path)
      return {
        printed = printed, status = run.status, same = record.stamp == run.record.stamp,
        usual = #lb.records.list(),
        lines = { lb.records.standings(record)[1].lines,
          lb.records.standings(record, "out-of-the-box")[1].lines },
        page = lb.render.markdown(lb.records.blocks(record, "markdown")),
      }]]):format(sandbox.real_counter("tokei", pending))
    )
    says(answer.printed, "tool.py")
    says(answer.page, "Same work (c)", "Efficiency")
    assert.same({ 0, true, 0, { 7, 9 } }, { answer.status, answer.same, answer.usual, answer.lines })
  end)

  it("hands an instance its arguments and variables exactly as written", function()
    local box <close> = sandbox.new()
    counters.small_tree(box)
    counters.fake_program(box, "tokei")
    local source = [[return lb.commands { target = "tree", extensions = { "c" }, same_work = false,
      given = { tokei = "bin/tokei" }, args = { tokei = { "a b", "" } }, env = { tokei = { V = "x=1 y" } } }]]
    local command = scripting.value(box, source)[1]
    assert.same({ "a b", "", "x=1 y" }, { command.argv[3], command.argv[4], command.env.V })
  end)

  it("says which counter it gives no command for the same work", function()
    local box <close> = sandbox.new()
    counters.small_tree(box)
    counters.fake_program(box, "ohcount")
    local source = [[return #lb.commands { target = "tree", extensions = { "c" },
      given = { ohcount = "bin/ohcount" }, counters = { "ohcount" } }]]
    says(scripting.run(box, 0, source).output, "leaves out ohcount, which has no language filter")
  end)

  it("can catch a refusal, while its own errors pass through", function()
    local answer = value [[
      local _, message, status = lb.attempt(lb.corpus, { target = "linxu" })
      return { message, status, (pcall(lb.attempt, error, "bug")) }]]
    says(answer[1], "did you mean `linux`?")
    assert.same({ 2, false }, { answer[2], answer[3] })
  end)
end)

describe("lb.arguments", function()
  local SOURCE =
    [[local args = lb.arguments { summary = "Greets.", arguments = { { name = "who", help = "" } },
    flags = { { name = "times", value = "N", type = "integer", default = 1, help = "How often." } } }
    print(args.who:rep(args.times))]]

  it("reads the script's words, shows its help and refuses a misuse", function()
    local box <close> = sandbox.new()
    assert.equal("haha\n", scripting.run(box, 0, SOURCE, "ha", "--times=2").stdout)
    local help = scripting.run(box, 0, SOURCE, "--help")
    says(help.stdout, "Usage: linebench script s.lua WHO", "How often.")
    assert.same({ "" }, { help.stderr, help.stdout:find("offline") })
    says(scripting.run(box, 2, SOURCE, "ha", "--time=2").stderr, "did you mean `--times`?")
    says(scripting.run(box, 2, SOURCE, "ha", "--offline").stderr, "put it before the script's name")
  end)
end)

describe("the helpers", function()
  it("compute statistics", function()
    local summary, quantile, mean, fit = table.unpack(value [[return {
      lb.stats.summarise { 2, 4, 4, 4, 5, 5, 7, 9 }, lb.stats.quantile({ 40, 10, 20 }, 0.75),
      lb.stats.geometric_mean({ 2, 16 }, { 2, 1 }), lb.stats.fit_line({ 1, 2, 3, 4 }, { 2, 4, 5, 9 }) }]])
    assert.same({ 8, 5, 4.5, 30 }, { summary.count, summary.mean, summary.median, quantile })
    assert.near(math.sqrt(32 / 7), summary.stddev, 1e-12)
    assert.near(4, mean, 1e-12)
    assert.near(2.2, fit.slope, 1e-12)
    assert.near(-0.5, fit.intercept, 1e-12)
    -- The residuals' variance is 0.9, the sum of squares of x is 5, and t for two degrees of freedom 4.3027.
    assert.near(4.3027 * math.sqrt(0.9 / 5), fit.slope_margin, 1e-3)
    assert.near(4.3027 * math.sqrt(0.9 * (1 / 4 + 2.5 ^ 2 / 5)), fit.intercept_margin, 1e-3)
  end)

  it("run programs, and say how they ended", function()
    assert.same(
      {
        "IN",
        "timed out",
        "`absent-program` was not found; install it or put it on PATH",
        "false exited with 1",
      },
      value [[
      return { lb.process.output { argv = { "tr", "a-z", "A-Z" }, input = "in" },
        lb.process.run { argv = { "sleep", "60" }, timeout = 0.05 }.failure,
        select(2, lb.process.run { "absent-program" }), (select(2, lb.process.output { "false" })) }]]
    )
  end)

  it("handle files, hashes and formats", function()
    local ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert.same(
      { { "a/b.txt", "c.txt" }, 3, ABC, { x = { 1 } }, '\'=1+1,"a,b"\n', "gone" },
      value [[
      local folder = lb.files.scratch()
      lb.files.write(folder .. "/a/b.txt", "abc")
      lb.files.copy(folder .. "/a/b.txt", folder .. "/c.txt")
      local answer = { lb.files.walk(folder), lb.files.info(folder .. "/c.txt").size,
        lb.hash.sha256_file(folder .. "/c.txt"), lb.toml.decode(lb.toml.encode { x = { 1 } }),
        lb.csv.encode { { "=1+1", "a,b" } } }
      lb.files.remove(folder)
      return lb.tables.extend(answer, { lb.files.kind(folder) or "gone" })]]
    )
  end)

  it("refuse a user's TOML file by its line", function()
    local box <close> = sandbox.new()
    box:write("my.toml", '# mine\nsize = "big"\n')
    local source = 'lb.toml.read("my.toml", lb.shape.table { { "size", lb.shape.integer } })'
    says(scripting.run(box, 2, source).stderr, "my.toml: line 2", "`size` must be a whole number")
  end)

  it("get an address, unless offline", function()
    local box <close> = sandbox.new()
    local web <close> = server.start(box)
    web:on("/a", { body = "hello" })
    local source = ([[
      local found, why = lb.http.get { url = "%s/a" }
      return { found and found.body or why, (select(3, lb.http.get { url = "%s/absent" })) }]]):format(
      web.url,
      web.url
    )
    assert.same({ "hello", 404 }, (scripting.value(box, source)))
    says(scripting.value(box, source, { "--offline" })[1], "the network is off")
    assert.equal(2, #web:requests())
  end)
end)

describe("a search for costly input", function()
  it("halves down to the culprits, the worst first", function()
    local found = value [[
      local items, costs, slow = {}, {}, { [7] = 1, [13] = 5, [20] = 2 }
      for index = 1, 20 do items[index] = index end
      local function measure(part)
        costs[part] = 0
        for _, item in ipairs(part) do costs[part] = costs[part] + (slow[item] or 0) end
      end
      measure(items)
      return (lb.halve { parts = { items }, measure = measure,
        suspicion = function(part) return costs[part] > 0 and costs[part] or nil end,
        confirm = function(part) return part[1] ~= 20 end })]]
    assert.same({ { 13 }, { 7 } }, found)
  end)

  it("stops a program whose children hold more than the memory limit", function()
    local ended = value [[
      local argv = { "sh", "-c", "perl -e '$a = q(a) x $ARGV[0]; sleep 600' 60000000; :" }
      local hog = lb.process.run { argv = argv, memory_limit = 40 << 20, timeout = 60 }
      local modest = lb.process.run { argv = { "sleep", "0.05" }, memory_limit = 40 << 20 }
      return { hog.failure_kind, hog.over_memory, hog.timed_out or false, modest.exit_code }]]
    assert.same({ "over_memory", true, false, 0 }, ended)
  end)

  it("gives an instance the files that a folder holds now", function()
    local box <close> = sandbox.new()
    local _, definition, _, given = table.unpack(counters.every_line_code(box))
    local source = [[
      local toy, printed = lb.instances { counters = { "toy" }, given = { %q } }[1], {}
      for index = 1, 2 do
        lb.files.write("tree/" .. index .. ".c", "a\n")
        printed[index] = tonumber(lb.process.run(lb.command(toy, "tree")).stdout)
      end
      return printed]]
    box:write("my.conf", ("add = [%q]"):format(definition))
    assert.same({ 1, 2 }, (scripting.value(box, source:format(given), { "--config", "my.conf" })))
  end)

  it("profiles one execution", function()
    local obstacle = require("linebench.engine.profiler.perf").obstacle()
    local _ = obstacle and pending(obstacle)
    local source = "return lb.profile { %q, '.', '200', '0' }"
    local total_s, names = 0, ""
    for _, stack in ipairs(value(source:format(sandbox.program("linear_counter")))) do
      total_s, names = total_s + stack.value, names .. table.concat(stack.frames, " ")
    end
    assert.is_true(total_s > 0.05)
    assert.matches("spend", names)
  end)
end)
