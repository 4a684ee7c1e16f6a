-- The man page and the completions that the build writes, as their real readers see them.
local embedded = require "host.embedded"
local help = require "linebench.cli.help"
local paths = require "linebench.base.paths"
local process = require "linebench.base.process"
local registry = require "linebench.base.registry"
local sandbox = require "tests.support.sandbox"
local text = require "linebench.base.text"

local function generated(name)
  return paths.join(paths.parent(sandbox.BINARY), "generated", name)
end

local function program(name, pending)
  return process.which(name) or pending(name .. " is missing")
end

local function rendered(box, page, pending)
  local result = box:execute { program("mandoc", pending), "-Tutf8", "-Wwarning", "-Owidth=400", page }
  assert.same({ 0, "" }, { result.status, result.stderr })
  local without_overstrikes = result.stdout:gsub(utf8.charpattern .. "\b", "")
  return without_overstrikes
end

describe("the man page", function()
  it("has every built-in command, each with its own flags", function()
    local box <close> = sandbox.new()
    local page = rendered(box, generated("linebench.1"), pending)
    local checked = 0
    for _, name in ipairs(registry.names("command")) do
      local command, source = registry.get("command", name)
      for _, leaf in ipairs(source == "built-in" and help.leaves { command } or {}) do
        local _, start = page:find("\n   linebench " .. leaf.title:gsub("%p", "%%%0") .. "%s")
        local section = page:match("^(.-)\n ? ? ?%S", (assert(start, leaf.title)))
        for _, flag in ipairs(leaf.command.flags or {}) do
          assert.truthy(section:find("--" .. flag.name, 1, true), leaf.title .. " --" .. flag.name)
          checked = checked + 1
        end
      end
    end
    assert.is_true(checked > 50)
  end)

  it("names every variable of ours that the program reads", function()
    local box <close> = sandbox.new()
    local page = rendered(box, generated("linebench.1"), pending)
    local variables = {}
    for _, path in ipairs(embedded.list("lua/linebench/")) do
      for name in box:read(paths.absolute(path)):gmatch('"(LINEBENCH_[%u_]+)"') do
        variables[name] = true
        assert.truthy(page:find(name, 1, true), name .. " is not in docs/linebench.1.in")
      end
    end
    assert.is_true(variables.LINEBENCH_OFFLINE)
  end)

  it("keeps a command's text as text", function()
    local box <close> = sandbox.new()
    local words = [[.so C:\new 'café' "a-b" ~/x]]
    local source = 'require("linebench").api(1).register_command { name = "odd", summary = %q, run = print }'
    local plugin = box:write("odd.lua", source:format(words))
    local sources = { paths.absolute("host/cmake/manual.lua"), paths.absolute("docs/linebench.1.in") }
    local page = box:write("page.1", box:expect(0, { "--plugin", plugin, "script", sources }).stdout)
    assert.truthy(rendered(box, page, pending):find(words, 1, true))
  end)
end)

describe("completions", function()
  it("offer a command's own flags in bash", function()
    local box <close> = sandbox.new()
    local line =
      '. "$0"; COMP_WORDS=(linebench run --sched); COMP_CWORD=2; _linebench; echo "${COMPREPLY[@]}"'
    local result = box:execute { program("bash", pending), "-c", line, generated("linebench") }
    assert.equal("--schedule\n", result.output)
  end)

  it("offer a command's own flags in fish", function()
    local box <close> = sandbox.new()
    local line = "source $argv[1]; complete --do-complete 'linebench run --schedu'"
    local argv = { program("fish", pending), "--no-config", "-c", line, generated("linebench.fish") }
    local result = box:execute(argv)
    assert.same({ "--schedule", "" }, { result.stdout:match("^%S+"), result.stderr })
  end)

  it("are found and read by zsh", function()
    local box <close> = sandbox.new()
    local line = 'fpath+=("$0"); autoload -U compinit; compinit -u -D; autoload +X _linebench && '
      .. "echo $_comps[linebench]"
    local result = box:execute { program("zsh", pending), "-f", "-c", line, generated("") }
    assert.equal("_linebench", text.trim(result.output))
  end)
end)
