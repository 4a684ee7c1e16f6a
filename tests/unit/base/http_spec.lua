local clone = require "linebench.counters.corpus.clone"
local errors = require "linebench.base.errors"
local http = require "linebench.base.http"
local process = require "linebench.base.process"
local sandbox = require "tests.support.sandbox"
local server = require "tests.support.server"

describe("the network", function()
  local real_pause, pauses, shown = process.pause, nil, nil
  local function show(_, line)
    shown[#shown + 1] = line
  end
  local context = { settings = {}, console = { warn = show, line = show, status = show } }

  before_each(function()
    pauses, shown = {}, {}
    process.pause = function(seconds)
      pauses[#pauses + 1] = seconds
    end
  end)
  after_each(function()
    process.pause = real_pause
  end)

  it("retries a reset and a cut-off body, and keeps only the whole one", function()
    local box <close> = sandbox.new()
    local web <close> = server.start()
    web:on("/file", { fault = "reset" }, { body = ("x"):rep(100), fault = "cut" }, { body = "whole" })
    assert(http.get(context, { url = web.url .. "/file", path = box:path("into/file"), label = "file" }))
    assert.equal("whole", box:read("into/file"))
    assert.same({ "file" }, box:list("into"))
    assert.same({ 4, 12 }, pauses)
  end)

  it("gives up on the third failure, leaving the former file and hiding the address's secrets", function()
    local box <close> = sandbox.new()
    local web <close> = server.start()
    web:on(
      "/file",
      { status = 503, headers = { ["Retry-After"] = "1" } },
      { status = 500 },
      { body = "half", fault = "cut" }
    )
    local url = web.url:gsub("//", "//me:s3cr3t@") .. "/file?key=s3cr3t"
    local response, message = http.get(context, { url = url, path = box:write("file", "former") })
    assert.is_nil(response)
    assert.matches("cannot get " .. web.url .. "/file: ", message, 1, true)
    assert.not_matches("s3cr3t", message .. table.concat(shown))
    assert.equal("former", box:read("file"))
    assert.same({ 1, 12 }, pauses)
  end)

  it("retries git on a server error", function()
    local box <close> = sandbox.new()
    local web <close> = server.start()
    web:on("/tiny.git/info/refs", { status = 502 }, { status = 404 })
    local _, problem = errors.attempt(
      clone.corpus,
      context,
      { name = "tiny", remote = web.url .. "/tiny.git" },
      box:path("tiny")
    )
    assert.matches("not found", problem.message)
    assert.same({ 4 }, pauses)
  end)

  for title, case in pairs {
    ["a refusal"] = { { status = 403 }, "answered HTTP 403" },
    ["an announced size over the limit"] = {
      { body = "x", length = 1 << 40 },
      "larger than the limit of 1 MB",
    },
    ["an unannounced one"] = {
      { body = ("x"):rep(2 << 20), length = false },
      "larger than the limit of 1 MB",
    },
    ["endless redirects"] = {
      { status = 302, headers = { Location = "/it" } },
      "redirects more than 10 times",
    },
  } do
    it("does not retry " .. title, function()
      local web <close> = server.start()
      web:on("/it", case[1])
      assert.matches(
        case[2],
        (select(2, http.get(context, { url = web.url .. "/it", limit_bytes = 1 << 20 })))
      )
      assert.same({}, pauses)
    end)
  end

  it("follows no redirect to a local file", function()
    local box <close> = sandbox.new()
    local web <close> = server.start()
    web:on("/it", { status = 302, headers = { Location = "file://" .. box:write("private", "text") } })
    assert.is_nil((http.get(context, { url = web.url .. "/it" })))
  end)

  it("reports progress, and passes on an error raised meanwhile", function()
    local web <close> = server.start()
    web:on("/it", { body = "12345" })
    local request = { url = web.url .. "/it", user_agent = "spec" }
    function request.on_progress(done, total)
      assert(done < 5, ("%d of %d"):format(done, total))
    end
    assert.error_matches(function()
      require("host.http").get(request)
    end, "5 of 5")
  end)
end)
