local blocks = require "linebench.render.blocks"
local html = require "linebench.render.html"
local markdown = require "linebench.render.markdown"
local says = require "tests.support.says"
local schema = require "linebench.base.schema"
local text = require "linebench.base.text"

local function page(block)
  return html.render({ assert(schema.check(block, blocks.SHAPE)) }, { title = "t" }):match("<main>(.*)")
end

local function boxes(block)
  local found = {}
  for width, class, name in page(block):gmatch('width:([%d.]+)%%"><span class="(%w+)"[^>]*>([^<]*)') do
    table.insert(found, ("%s %s %s"):format(name, width, (class:gsub("warm%d", "warm"))))
  end
  return found
end

describe("a flame graph", function()
  local graph = blocks.flame {
    title = "t",
    stacks = {
      { frames = { "main", "walk", "walk" }, value = 4 },
      { frames = { "main", "read_[k]" }, value = 2 },
      { frames = { "start" }, value = 2 },
    },
  }

  it("gives each box its share of its caller", function()
    local expected = "all 100.00 same,main 75.00 warm,read (kernel) 33.33 kernel,"
      .. "walk 66.66 warm,walk 100.00 warm,start 25.00 warm"
    assert.same(text.comma_list(expected), boxes(graph))
  end)

  it("is a table outside HTML, where a recursion counts once", function()
    says(markdown.render { graph }, "| `walk` | 4 | 4 |\n| `read_[k]` | 2 | 2 |")
    says(markdown.render { graph }, "| `main` | 0 | 6 |")
  end)

  it("is coloured by each function's own change", function()
    local stacks = {
      { frames = { "a" }, value = 10, before = 10 },
      { frames = { "a", "b" }, value = 6, before = 0 },
      { frames = { "c" }, value = 4, before = 6 },
    }
    local expected = { "all 100.00 same", "a 80.00 same", "b 37.50 more3", "c 20.00 less1" }
    assert.same(expected, boxes(blocks.flame { title = "t", stacks = stacks }))
  end)

  it("labels a Go function without its import path", function()
    local stacks = { { frames = { "example.org/a/v3/b.Sort[example.org/c.T]" }, value = 1 } }
    local drawn = page(blocks.flame { title = "t", stacks = stacks })
    says(drawn, 'data-path="example.org/a/v3/">b.Sort[example.org/c.T]</span>')
  end)

  it("keeps a name as text, and bears no stacks or a very deep one", function()
    local drawn = page(blocks.flame { title = "t", stacks = { { frames = { '"><script>%s' }, value = 1 } } })
    says(drawn, ">&quot;&gt;&lt;script&gt;%s</span>")
    assert.falsy(drawn:find("<script"))
    says(page(blocks.flame { title = "t", stacks = {} }), "Nothing to draw")
    local deep = { frames = text.matches(("f "):rep(5000), "f"), value = 1 }
    assert.equal(201, #boxes(blocks.flame { title = "t", stacks = { deep } }))
  end)
end)

describe("a picture", function()
  it("lies in the page as an image, and is its description elsewhere", function()
    for bytes, encoded in pairs { ["<svg/>"] = "PHN2Zy8+", ["\255\0a\n"] = "/wBhCg==", ["ab"] = "YWI=" } do
      local picture = { kind = "picture", title = "t", format = "svg", bytes = bytes, description = 'a "b"' }
      says(page(picture), ('alt="a &quot;b&quot;" src="data:image/svg+xml;base64,%s"'):format(encoded))
      assert.equal('**t**\n\na "b"\n', markdown.render { picture })
    end
  end)
end)
