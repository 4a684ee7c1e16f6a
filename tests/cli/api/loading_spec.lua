local counters = require "tests.support.counters"
local hash = require "host.hash"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local scripting = require "tests.support.scripting"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local REGISTER = 'require("linebench").api(1).register_command { name = "%s", summary = "", run = '
  .. "function() %s end }"

local function command(name, body)
  return REGISTER:format(name, body or "")
end

local function own_plugins(box, status, words)
  return tables.filter(box:expect_json(status, { "plugin", "list", words }).plugins, function(plugin)
    return plugin.origin ~= "bundled"
  end)
end

describe("loading plugins", function()
  it("takes the data directory's by name, then the conf's, then the flags', each once", function()
    local box <close> = sandbox.new()
    local installed = box:tree(box.data_directory .. "/plugins", {
      ["y.lua"] = command("y"),
      ["x/init.lua"] = command("x"),
      ["y_spec.lua"] = "error('a spec')",
      [".hidden.lua"] = "error('hidden')",
    })
    box:tree(".", { ["c.lua"] = command("c"), ["b.lua"] = command("b"), ["a.lua"] = command("a") })
    box:write(box.data_directory .. "/linebench.conf", 'plugins = ["c.lua"]')
    local flags = { "--plugin", "b.lua", "--plugin", installed .. "/y.lua", "--plugin", "a.lua" }
    assert.same({ "x", "y", "c", "b", "a" }, tables.pluck(own_plugins(box, 0, flags), "name"))
  end)

  it("takes nothing from the working directory unasked", function()
    local box <close> = sandbox.new()
    box:tree(".", { ["plugins/a.lua"] = command("a"), ["linebench.conf"] = 'plugins = ["plugins"]' })
    assert.same({}, own_plugins(box, 0, {}))
  end)

  it("does not take an empty --plugin for the working directory", function()
    local box <close> = sandbox.new()
    box:write("a.lua", 'io.stderr:write("it ran")')
    for _, words in ipairs { { "status", "--plugin", "" }, { "status", "--plugin=" } } do
      assert.equal("linebench: `--plugin` needs a value: --plugin PATH\n", box:expect(2, words).stderr)
    end
  end)

  it("reads a file as editors save it", function()
    local box <close> = sandbox.new()
    box:write("é d/p.lua", "\239\187\191#!/usr/bin/env lua\r\n" .. command("p", '\r\nprint("é")  \r\n'))
    assert.equal("é\n", box:expect(0, { "p", "--plugin", "é d/p.lua" }).stdout)
    box:write("wide.lua", "\255\254" .. command("p"):gsub(".", "%0\0"))
    says(
      box:expect(2, { "status", "--plugin", "wide.lua" }).stderr,
      "wide.lua:1:",
      "UTF-16",
      "save it as UTF-8"
    )
  end)

  it("refuses a name that is taken, naming who has it", function()
    local box <close> = sandbox.new()
    box:tree(
      ".",
      { ["one.lua"] = command("same"), ["two.lua"] = command("same"), ["mine.lua"] = command("run") }
    )
    says(
      box:expect(2, { "status", "--plugin", "one.lua", "--plugin", "two.lua" }).stderr,
      "two.lua:1:",
      "`same` is already registered (" .. box:path("one.lua")
    )
    says(box:expect(2, { "status", "--plugin", "mine.lua" }).stderr, "`run` is already registered (built-in)")
  end)

  it("lets a user's command or folder take the place of ours, and reads the line by its flags", function()
    local box <close> = sandbox.new()
    local source = [[require("linebench").api(1).register_command {
      name = %q, summary = "Mine", flags = { { name = "runs", help = "A switch." } },
      arguments = { { name = "word", help = "Any." } },
      run = function(args) print(args.runs, args.word) end }]]
    for name, path in pairs { compare = "one.lua", accuracy = "two.lua", game = "game/init.lua" } do
      box:write(path, source:format(name))
      assert.equal("true  x\n", box:expect(0, { name, "--runs", "x", "--plugin", path }).stdout)
    end
    box:write("again.lua", source:format("compare"))
    says(box:expect(2, { "status", "--plugin=one.lua", "--plugin=again.lua" }).stderr, "already registered")
  end)

  it("tells a missing plugin from a failed one, whose file and line it names in full", function()
    local box <close> = sandbox.new()
    local long = box:write(("long/"):rep(20) .. "broken.lua", "\n\nlocal x = nil + 1")
    box:tree(
      ".",
      { ["syntax.lua"] = "\nif", ["needs.lua"] = '\nrequire "absent"', ["raises.lua"] = "error({})" }
    )
    local flags = tables.map({ "gone.lua", long, "syntax.lua", "needs.lua", "raises.lua" }, function(path)
      return "--plugin=" .. path
    end)
    local listed = own_plugins(box, 1, flags)
    assert.same({ "missing", "failed", "failed", "failed", "failed" }, tables.pluck(listed, "state"))
    for index, place in ipairs {
      "gone.lua is missing",
      long .. ":3:",
      "syntax.lua:2:",
      "needs.lua:2:",
      "raises.lua:1:",
    } do
      says(listed[index].error, place)
    end
    local refused = box:expect(2, { "status", flags })
    says(refused.stderr, "gone.lua is missing", "the plugin `broken` failed")
    assert.is_nil(refused.stderr:find("traceback"))
    says(box:expect(0, { "--help", flags }).stdout, "Usage")
  end)

  it("gives a folder its own modules and files", function()
    local box <close> = sandbox.new()
    box:tree("kit", {
      ["init.lua"] = command("kit", 'require "kit.parts.show"'),
      ["parts/show.lua"] = [[local lb = require("linebench").api(1)
        lb.resources.copy("kit", "data", "copied")
        print(lb.resources.read("kit", "data/a.txt"), table.unpack(lb.resources.list("kit", "data")))]],
      ["data/a.txt"] = "A",
      ["data/deep/b.txt"] = "B",
    })
    assert.equal("A  a.txt  deep/b.txt\n", box:expect(0, { "kit", "--plugin", "kit" }).stdout)
    assert.equal("B", box:read("copied/deep/b.txt"))
  end)

  it("keeps a plugin's globals, prints and exits to itself", function()
    local box <close> = sandbox.new()
    local first = scripting.plugin(box, "first", 'shared = 1 print("noise")')
    box:write("second.lua", command("second", "print(shared)\nos.exit(0)"))
    local document, result = box:expect_json(1, { "second", first, "--plugin", "second.lua" })
    says(result.stderr, "noise\nnil\n")
    says(document.error, "second.lua:2: a plugin must not call os.exit")
  end)

  it("lists a user's plugins in the record, with their hashes", function()
    local box <close> = sandbox.new()
    box:tree(".", { ["one.lua"] = command("one"), ["kit/init.lua"] = command("kit"), ["kit/a.txt"] = "A" })
    local record =
      counters.run(box, 0, { counters.fake(box, "a"), counters.QUICK, "--plugin=one.lua", "--plugin=kit" })
    local listing = ("%s  a.txt\n%s  init.lua\n"):format(hash.sha256("A"), hash.sha256(command("kit")))
    assert.same({ "one", "kit" }, tables.pluck(record.extended.plugins, "name"))
    assert.same(
      { hash.sha256(command("one")), hash.sha256(listing) },
      tables.pluck(record.extended.plugins, "sha256")
    )
  end)

  it("loads no more of the API than the bundled plugins need to register", function()
    local box <close> = sandbox.new()
    local loaded = scripting.run(box, 0, "for name in pairs(package.loaded) do print(name) end").stdout
    assert.same(
      { "register", "shape" },
      tables.sorted_by(text.matches(loaded, "api%.library%.(%l+)"), tostring)
    )
    assert.is_nil(loaded:find("api.kinds", 1, true))
    assert.is_nil(loaded:find("host.hash", 1, true))
  end)
end)

describe("plugin check", function()
  it("says what a plugin adds", function()
    local box <close> = sandbox.new()
    box:write("p.lua", command("p"))
    assert.matches("p +command p +%x+ +p%.lua", box:expect(0, { "plugin", "check", "p.lua" }).stdout)
  end)

  for name, case in pairs {
    ["a wrong field"] = {
      '\nlb.register_hook { name = "h", after = print }',
      "p.lua:2: lb.register_hook: `after`",
    },
    ["a bad definition"] = { [[lb.register_definition("d", 'name = "d"\n[run]')]], "d.toml", "`run.args`" },
    ["a file that registers nothing"] = { "", "registers nothing" },
  } do
    it("fails on " .. name, function()
      local box <close> = sandbox.new()
      local path = scripting.plugin(box, "p", case[1])[2]
      says(box:expect(1, { "plugin", "check", path }).stderr, table.unpack(case, 2))
    end)
  end
end)

describe("plugin new", function()
  for _, kind in ipairs(require("linebench.api.scaffold").KINDS) do
    it(("writes a working %s, whose spec passes with it and fails without"):format(kind), function()
      local box <close> = sandbox.new()
      box:expect(0, { "plugin", "new", kind, "my-own", "--directory", "a b" })
      local checked = box:expect_json(0, { "plugin", "check", "a b" }).plugins[1]
      assert.same({ { kind = kind, name = "my-own" } }, checked.provides)
      local function busted()
        return box:execute({ "busted", "a b/my-own_spec.lua" }, { env = { LINEBENCH = sandbox.BINARY } })
      end
      local passed = busted()
      assert.matches("[12] success%a* / 0 failures / 0 errors", passed.output)
      box:write("a b/my-own.lua", "")
      assert.matches("0 successes", busted().output)
    end)
  end

  it("refuses a wrong kind or name and overwrites nothing, and a dry run writes nothing", function()
    local box <close> = sandbox.new()
    box:write("mine_spec.lua", "kept")
    says(box:expect(2, { "plugin", "new", "chanel", "x" }).stderr, "did you mean `channel`?")
    says(box:expect(2, { "plugin", "new", "hook", "../X" }).stderr, "cannot name a plugin")
    says(box:expect(2, { "plugin", "new", "channel", "conda" }).stderr, "already registered")
    says(box:expect(2, { "plugin", "new", "hook", "mine" }).stderr, "mine_spec.lua exists")
    says(box:expect(0, { "plugin", "new", "hook", "x", "--dry-run" }).stdout, "would write x.lua")
    assert.same({ "home", "mine_spec.lua", "tmp" }, box:list("."))
    assert.equal("kept", box:read("mine_spec.lua"))
  end)
end)
