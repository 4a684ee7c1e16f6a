-- The script behind .github/actions/speed, run as a runner would: in a checkout of one commit.
local fetching = require "tests.support.fetching"
local hash = require "host.hash"
local json = require "linebench.base.json"
local paths = require "linebench.base.paths"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local server = require "tests.support.server"
local sleeper = require "tests.support.sleeper"
local tables = require "linebench.base.tables"

local function step(box, name, inputs)
  box:write("output", "")
  local env = tables.merge({
    PATH = paths.parent(sandbox.BINARY) .. ":" .. os.getenv("PATH"),
    RUNNER_TEMP = box:path("tmp"),
    RUNNER_OS = "Linux",
    RUNNER_ARCH = "X64",
    GITHUB_OUTPUT = box:path("output"),
    GITHUB_STEP_SUMMARY = box:path("summary.md"),
    INPUT_COMMAND = "{binary} $(touch pwned)",
    INPUT_BUILD = sleeper.BUILD,
    INPUT_FAIL_ABOVE = "100%",
    INPUT_BUDGET = "20",
    INPUT_OUT = box:path("kept"),
  }, inputs)
  local script = paths.absolute(".github/actions/speed/speed.sh")
  return box:execute({ script, name }, { directory = "checkout", env = env }), box:read("output")
end

local function check_out(box, sources)
  local repo, ids = sleeper.history(box, sources)
  repo:git("clone", "-q", "--depth=1", "file://" .. repo.path, box:path("checkout"))
  return ids
end

describe("the speed gate's action", function()
  it("fetches the base, fails a slower head, passes a quicker one, and writes the summary", function()
    local box <close> = sandbox.stated()
    local ids = check_out(box, { sleeper.source(0.2), sleeper.source(0), sleeper.source(0.08) })
    local failed, output = step(box, "gate", { INPUT_BASE = ids[2], INPUT_ARGUMENTS = "--warmup=0\r\n\n" })
    assert.same({ 1, "gate=fail\n" }, { failed.status, output }, failed.output)
    local passed, later = step(box, "gate", { INPUT_BASE = ids[1] })
    assert.same({ 0, "gate=pass\n" }, { passed.status, later }, passed.output)
    says(box:read("summary.md"), "Gate failed", "Gate passed", "step 3")
    says(box:read("kept/README.md"), "Commits:")
    assert.is_false(box:exists("checkout/pwned"))
  end)

  it("fails on an undecided gate, or warns if told to", function()
    local box <close> = sandbox.stated()
    local ids = check_out(box, { sleeper.source(0), sleeper.source(0, "b") })
    -- One pair gives no interval.
    local inputs = { INPUT_BASE = ids[1], INPUT_BUDGET = "0.001", INPUT_ARGUMENTS = "--runs\n1" }
    local warned, output = step(box, "gate", tables.merge(inputs, { INPUT_UNDECIDED = "warn" }))
    assert.same({ 0, "gate=undecided\n" }, { warned.status, output }, warned.output)
    says(warned.stdout, "::warning")
    assert.equal(3, step(box, "gate", inputs).status)
  end)

  it("refuses pull_request_target, also with a base that is named", function()
    local box <close> = sandbox.stated()
    check_out(box, { sleeper.source(0) })
    local refused = step(box, "gate", { INPUT_BASE = "HEAD", GITHUB_EVENT_NAME = "pull_request_target" })
    assert.equal(2, refused.status)
    says(refused.stdout, "use pull_request")
  end)

  it("says so when there is no base or nothing to time, and keys its cache by the sources", function()
    local box <close> = sandbox.stated()
    check_out(box, { sleeper.source(0) })
    says(step(box, "gate", { INPUT_BASE = ("0"):rep(40) }).stdout, "::notice")
    says(step(box, "gate", { INPUT_BASE = "HEAD", INPUT_COMMAND = "" }).stdout, "::error", "either command")
    assert.matches(
      "^key=linebench%-Linux%-%-X64%-%x+\n$",
      select(2, step(box, "key", { ImageOS = false, ImageVersion = false }))
    )
  end)
end)

describe("the action's download", function()
  local TAG = "v" .. runtime.version
  local NAME = ("linebench-%s-linux-%s"):format(runtime.version, require("posix.sys.utsname").uname().machine)

  -- Publishes a release of these sources, with `changes` to its files, and runs the step.
  local function download(box, changes, program)
    local web <close> = server.start(box)
    box:tree("checkout", {})
    local tarball = fetching.tar_gz { { name = NAME .. "/bin/linebench", body = program or "#!/bin/sh\n" } }
    local release = {
      SOURCES = step(box, "sources").stdout,
      SHA256SUMS = ("%s  SOURCES\n%s  %s.tar.gz\n"):format(("0"):rep(64), hash.sha256(tarball), NAME),
      [NAME .. ".tar.gz"] = tarball,
    }
    web:release("acme/linebench", changes and TAG or "v0.1.0", tables.merge(release, changes))
    return step(box, "download", { GITHUB_SERVER_URL = web.url, ACTION_REPOSITORY = "acme/linebench" })
  end

  it("takes the release of its sources, and builds nothing", function()
    local box <close> = sandbox.new()
    local result, output = download(box, {})
    assert.same({ 0, "released=true\n" }, { result.status, output }, result.output)
    assert.equal(0, step(box, "install", { GITHUB_PATH = box:path("path") }).status)
    assert.equal(box:path("tmp/linebench/bin") .. "\n", box:read("path"))
    assert.equal("#!/bin/sh\n", box:read("tmp/linebench/bin/linebench"))
  end)

  it("leaves it to a build where there is none that fits", function()
    for reason, case in pairs {
      ["has no SOURCES"] = {},
      ["other sources"] = { { SOURCES = "1234\n" } },
      ["does not run here"] = { {}, "#!/no/such/loader\n" },
    } do
      local box <close> = sandbox.new()
      local result, output = download(box, case[1], case[2])
      assert.same({ 0, "", false }, { result.status, output, box:exists("tmp/linebench") }, result.output)
      says(result.stdout, reason)
    end
  end)

  it("fails on a tarball that the checksums do not vouch for", function()
    for _, changes in ipairs { { [NAME .. ".tar.gz"] = fetching.tar_gz {} }, { SHA256SUMS = "\n" } } do
      local box <close> = sandbox.new()
      local result, output = download(box, changes)
      assert.same({ 2, "", false }, { result.status, output, box:exists("tmp/linebench") }, result.output)
      says(result.stdout, "::error", "SHA256SUMS")
    end
  end)
end)

describe("the action with no inputs", function()
  local SUITE = ('build = "%s"\nfail-above = "20%%"\n[bench.app]\ncommand = "{binary}"\n'):format(
    sleeper.BUILD
  )
  local NONE = { INPUT_COMMAND = "", INPUT_BUILD = "", INPUT_FAIL_ABOVE = "", INPUT_BUDGET = "" }

  -- main gets slower after the pull request has left it. The checkout holds `ref` alone.
  local function pull_request(box, change, ref)
    local repo =
      sleeper.history(box, { tables.merge(sleeper.source(0.1), { ["linebench.toml"] = SUITE, a = "1" }) })
    repo:git("checkout", "-qb", "topic")
    local head = repo:commit("Print ##[error]MARK", change)
    repo:git("checkout", "-q", "main")
    repo:commit("main moves on", change.app and { a = "2" } or sleeper.source(0.3))
    repo:git("checkout", "-qb", "merge")
    repo:git("merge", "--no-ff", "-m", "Merge ##[error]MARK", "topic")
    repo:git("clone", "-q", "--depth=1", "-b", ref, "file://" .. repo.path, box:path("checkout"))
    return tables.merge(NONE, { PULL_HEAD = head, GITHUB_BASE_REF = "main", EVENT_BASE = head })
  end

  it("charges a pull request with its own change alone, and is then quiet", function()
    for _, ref in ipairs { "merge", "topic" } do
      local box <close> = sandbox.stated()
      local passed, output = step(box, "gate", pull_request(box, { notes = "" }, ref))
      assert.same({ 0, "gate=pass\n" }, { passed.status, output }, passed.output)
      assert.same({ "body.md", "quiet" }, box:list("tmp/linebench-comment"))
      local token, rest = passed.stdout:match("^::stop%-commands::(%x+)\n(.*)")
      assert.matches("MARK.*\n::" .. token .. "::\n$", rest)
    end
  end)

  it("fails a slowdown under a loosened limit, until a label accepts it", function()
    local box <close> = sandbox.stated()
    local change = tables.merge(sleeper.source(0.2), { ["linebench.toml"] = SUITE:gsub("20%%", "900%%") })
    local inputs = pull_request(box, change, "merge")
    assert.equal(1, step(box, "gate", tables.merge(inputs, { PULL_LABELS = "bug" })).status)
    says(box:read("tmp/linebench-comment/body.md"), "Gate failed", "another limit")
    assert.equal(
      0,
      step(box, "gate", tables.merge(inputs, { PULL_LABELS = "bug,accept-slowdown:app" })).status
    )
    assert.same({ "body.md" }, box:list("tmp/linebench-comment"))
    says(box:read("tmp/linebench-comment/body.md"), "1 accepted")
  end)

  it("takes a merge queue's base, and leaves a whole clone whole", function()
    local box <close> = sandbox.stated()
    local first = tables.merge(sleeper.source(0.1), { ["linebench.toml"] = SUITE })
    local repo = sleeper.history(box, { first, {}, sleeper.source(0.2) })
    repo:git("clone", "-q", "file://" .. repo.path, box:path("checkout"))
    local base = repo:commit("only at the origin", sleeper.source(0.1))
    assert.equal(1, step(box, "gate", tables.merge(NONE, { EVENT_BASE = base })).status)
    assert.is_false(box:exists("checkout/.git/shallow"))
  end)
end)

-- https://docs.github.com/en/rest/issues/comments and https://docs.github.com/en/rest/pulls/pulls
describe("the comment's action", function()
  local MARKER, COMMENTS = "<!-- linebench-comment -->", "/repos/o/r/issues/7/comments"

  -- Returns the result, and the requests that write. `...` are the answers at the pull request's comments.
  local function comment(artifact, sha, ...)
    local box <close> = sandbox.new()
    local web <close> = server.start(box)
    web:on("/repos/o/r/pulls", { json = { { number = 7, head = { sha = "abc" } } } })
    web:on(COMMENTS, ...)
    web:on("/repos/o/r/issues/comments/42", { json = { id = 42 } })
    box:tree("tmp/linebench-comment", artifact)
    local fork = { owner = { login = "fork" } }
    local run = { event = "pull_request", head_sha = sha, head_branch = "a&b", head_repository = fork }
    local env = {
      RUNNER_TEMP = box:path("tmp"),
      GITHUB_API_URL = web.url,
      GITHUB_REPOSITORY = "o/r",
      GITHUB_EVENT_PATH = box:write("event.json", json.encode { workflow_run = run }),
      INPUT_NAME = "linebench-comment",
      INPUT_TOKEN = "t0ken",
    }
    local result = box:execute({ paths.absolute(".github/actions/comment/comment.sh") }, { env = env })
    says(web:requests()[1].target, "head=fork%3Aa%26b")
    assert.equal("Bearer t0ken", web:requests()[1].headers.authorization)
    return result,
      tables.filter(web:requests(), function(request)
        return request.method ~= "GET"
      end)
  end

  it("writes a first comment on a fork's pull request, within GitHub's limit", function()
    local body = '"$(x)" ' .. ("é"):rep(70000)
    local result, sent = comment(
      { ["body.md"] = body },
      "abc",
      { body = "[]" },
      { status = 201, body = "{}" }
    )
    assert.same({ 0, 1, "POST", COMMENTS }, { result.status, #sent, sent[1].method, sent[1].target })
    local written = json.decode(sent[1].body).body
    says(written, MARKER, '"$(x)" é')
    assert.is_true(utf8.len(written) <= 65536)
  end)

  it("updates its own comment on a later page, and nobody else's", function()
    local others = {}
    for id = 1, 100 do
      others[id] = { id = 100 + id, body = MARKER, user = { type = "User" } }
    end
    local ours = { json = { { id = 42, body = MARKER .. "\nold", user = { type = "Bot" } } } }
    local _, sent = comment({ ["body.md"] = "passed", quiet = "" }, "abc", { json = others }, ours)
    assert.same({ 1, "PATCH", "/repos/o/r/issues/comments/42" }, { #sent, sent[1].method, sent[1].target })
  end)

  it(
    "writes nothing when nothing changed, for an overtaken commit, or when it cannot read the comments",
    function()
      for _, case in ipairs {
        { 0, { ["body.md"] = "passed", quiet = "" }, "abc", { body = "[]" } },
        { 0, { ["body.md"] = "failed" }, "old", { body = "[]" } },
        { 1, { ["body.md"] = "failed" }, "abc", { status = 403 } },
      } do
        local result, sent = comment(table.unpack(case, 2))
        assert.same({ case[1], {} }, { result.status, sent })
      end
    end
  )
end)
