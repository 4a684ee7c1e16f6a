-- Each side runs its own revision and does its work, or there is no pass.
local repository = require "tests.support.repository"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local sleeper = require "tests.support.sleeper"
local tables = require "linebench.base.tables"

local GATE = { "--rev=main~1", "--rev=main", "--fail-above=50%", "--schedule=interleaved" }
local IN_REPO = { directory = "repo" }

local function script(seconds, more)
  return ("#!/bin/sh\n%s\n%s\n"):format(sandbox.taking(seconds), more or "echo done")
end

local function history(...)
  local box = sandbox.stated()
  return box, sleeper.history(box, { ... })
end

local function gate(box, status, command, ...)
  return box:expect_json(status, { "compare", command, GATE, ... }, IN_REPO)
end

describe("a revision's folder", function()
  it("needs no build, has its own data, and has a path of the other's length", function()
    local run = 'echo "$0" >>../paths; . "${0%/*}/lib"\n'
    local box <close> = history({ app = run, lib = script(0.1) }, { lib = script(0.5) })
    assert.equal("fail", gate(box, 1, "sh {dir}/app").gate)
    local used = tables.unique(require("linebench.base.text").lines(box:read("paths")))
    assert.same({ 2, #used[1] }, { #used, #used[2] })
    assert.equal("fail", gate(box, 1, "sh -c '. $FROM/lib'", "--env=FROM={dir}").gate)
  end)

  it("is not the same for a file that is only asked about, or only listed", function()
    for _, test in ipairs { '[ -e "${0%/*}/on/slow" ]', 'ls "${0%/*}/on" | grep -q slow' } do
      local app = ("if %s; then %s; fi; echo done\n"):format(test, sandbox.taking(0.5))
      local box <close> = history({ app = app, ["on/keep"] = "" }, { ["on/slow"] = "" })
      assert.equal("fail", gate(box, 1, "sh {dir}/app").gate)
    end
  end)

  it("is not the same when a set-up line may have used the change", function()
    local box <close> = history({ app = '. "${0%/*}/made"', lib = script(0.1) }, { lib = script(0.5) })
    assert.equal("fail", gate(box, 1, "sh {dir}/app", "--setup=cp {dir}/lib {dir}/made").gate)
  end)

  it("passes at once for the same commit, in a record that verifies and cannot be faked", function()
    local box <close>, repo = history({ app = script(0.1) }, { app = script(0.5) })
    local line = { "compare", "sh {dir}/app", "--repo", repo.path, "--rev=main", "--rev=HEAD", "--out=r" }
    local document, result = box:expect_json(0, { line, "--fail-above=1%" })
    assert.matches("^[^\n]*same commit", result.stderr)
    box:expect(0, { "verify", document.directory })
    local path = document.directory .. "/compare.json"
    box:write(path, (box:read(path):gsub('"commit":"%x', '"commit":"z', 1)))
    says(box:expect(1, { "verify", path }).stdout, "said to be the same commit")
  end)

  it("is refused when the code comes from the checkout, with the line to type", function()
    local box <close> = history({ app = "#!/bin/sh\n. ./lib\n", lib = script(0.1) }, { lib = script(0.5) })
    says(gate(box, 2, "sh app").error, "'sh {dir}/app'")
    says(
      gate(box, 2, "sh {dir}/app").error,
      "takes lib from your checkout",
      "--shell 'cd {dir} && sh {dir}/app'"
    )
    assert.equal("fail", gate(box, 1, "cd {dir} && sh {dir}/app", "--shell").gate)
  end)

  it("is refused when a package comes from the checkout or is installed, whatever else differs", function()
    local bench = "import package.work\n"
    local box <close>, repo = history(
      { ["bench.py"] = bench, ["src/package/work.py"] = "" },
      { ["bench.py"] = bench .. "# edited", ["src/package/work.py"] = "# slow" }
    )
    box:write("site/package/work.py", "")
    for _, root in ipairs { repo.path .. "/src", box:path("site") } do
      local document = gate(box, 2, "/usr/bin/python3 {dir}/bench.py", "--env=PYTHONPATH=" .. root)
      says(document.error, "package/work.py", "--env 'PYTHONPATH={dir}/src'")
    end
    box:expect(
      0,
      { "compare", "/usr/bin/python3 bench.py", "--env=PYTHONPATH={dir}/src", GATE[1], GATE[2], "--runs=1" },
      IN_REPO
    )
  end)

  it("is refused when its library is loaded from elsewhere, or nothing of it is", function()
    local box <close> = history(
      { ["app.c"] = "int f(void); int main(void) { return f(); }", ["f.c"] = "int f(void) { return 0; }" },
      { ["f.c"] = "volatile int x; int f(void) { return x; }" }
    )
    local build = "cc -shared -fPIC f.c -o libf.so && cc app.c -L. -lf -Wl,-rpath,$PWD -o app"
    box:execute { "cc", "-shared", "-fPIC", "repo/f.c", "-o", "libf.so" }
    local document = gate(box, 2, "{dir}/app", "--build", build, "--env=LD_LIBRARY_PATH=" .. box.root)
    says(document.error, "libf.so from outside", "LD_LIBRARY_PATH={dir}")
    says(gate(box, 2, "true {dir}").error, "opens no file of any revision")
    says(gate(box, 2, "{cache}/app").error, "for the build line alone")
  end)

  it("is refused when the build line takes the sources from the checkout", function()
    local box <close>, repo = history({ app = script(0.1) }, { app = script(0.5) })
    for _, build in ipairs { "cd %s && cp app {binary}", "cp %s/app {binary}" } do
      says(gate(box, 2, "sh {binary}", "--build", build:format(repo.path)).error, "write {dir}")
    end
  end)

  it("has no CPU time if its own server does the work", function()
    local box <close> = history({ app = script(0.1) }, { app = script(0.5) })
    says(
      gate(box, 2, "sh {dir}/app", "--setup=cd {dir}; sleep 600 &", "--metric=cpu").error,
      "judge wall time"
    )
  end)

  it("passes when only its input has changed", function()
    local box <close> = history({ app = "cat in.txt", ["in.txt"] = "1" }, { ["in.txt"] = "2" })
    says(gate(box, 0, "sh {dir}/app").candidates[1].sentence, "the same program", "change to in.txt")
  end)

  it("is refused when the builds write what they load to one place", function()
    local box <close> = history({ app = '. "$1"', lib = script(0.1) }, { lib = script(0.5) })
    local shared = box:path("installed")
    says(
      gate(box, 2, "sh {dir}/app " .. shared, "--build=cp lib " .. shared).error,
      "which the build of main wrote"
    )
  end)

  it("is built in the subfolder where the line was typed, and at the top with --repo", function()
    local box <close> = history(
      { app = script(0.1), ["tool/app"] = script(0.1) },
      { ["tool/app"] = script(0.5) }
    )
    local line = tables.concat({ "compare", "sh {binary}", "--build=cp app {binary}" }, GATE)
    box:expect(1, line, { directory = "repo/tool" })
    says(box:expect(0, { line, "--repo=." }, { directory = "repo/tool" }).stdout, "the same program")
  end)
end)

describe("a side that does not build or run", function()
  it("may be one that cannot be checked out", function()
    local box <close>, repo = history({ app = script(0.1) }, { app = script(0.5) })
    os.remove(repo.path .. "/.git/objects/" .. repo:git("rev-parse", "main~1:app"):gsub("^..", "%0/"))
    assert.equal("base", gate(box, 2, "sh {dir}/app").unbuilt.side)
  end)

  it("is told from a slowdown if it is the base", function()
    local box <close> = history(sleeper.BROKEN, sleeper.source(0.1), sleeper.BROKEN)
    local line =
      { "compare", "{binary}", "--repo=repo", "--build", sleeper.BUILD, "--fail-above=3%", "--markdown=s.md" }
    local document = box:expect_json(2, { line, "--rev=main~2", "--rev=main~1" })
    assert.same({ rev = "main~2", side = "base" }, document.unbuilt)
    says(box:read("s.md"), "No verdict: the base", "does not build", "Syntax error")
    assert.equal("candidate", box:expect_json(1, { line, "--rev=main~1", "--rev=main" }).unbuilt.side)
    says(
      box:expect(2, { "compare", "sh {dir}/app", "--repo=repo", "--rev=main~2", "--rev=main~1" }).stderr,
      "the base"
    )
  end)
end)

describe("a quicker revision", function()
  local function verdict(status, base, candidate, ...)
    local box <close> = history({ app = script(0.5, base) }, { app = script(0.1, candidate) })
    local document, result = gate(box, status, "sh {dir}/app out", ...)
    return document.gate or result.stderr
  end

  it("gets no pass with another output, unless that is allowed", function()
    says(verdict(1, "seq 100", "echo usage"), "prints something else", "--any-output")
    says(verdict(1, "echo 100", "echo 0"), "prints something else")
    says(verdict(1, ":", "echo usage >&2"), "prints something else")
    assert.equal("pass", verdict(0, "seq 100", "echo usage", "--any-output"))
  end)

  it("gets none either if the first look at its output timed out", function()
    local hangs_once = ("[ -e ../hung ] || { : >../hung; %s; }; echo usage"):format(sandbox.taking(60))
    says(verdict(1, "seq 100", hangs_once, "--timeout=3"), "prints something else")
  end)

  it("passes when only its own path, or a number that always varies, is different", function()
    assert.equal("pass", verdict(0, 'echo "$0"', 'echo "$0"'))
    assert.equal("pass", verdict(0, "echo ran as $$", "echo ran as $$"))
  end)

  it("is held to a file that it writes", function()
    says(verdict(1, 'seq 100 >"$1"', ': >"$1"'), "writes something else")
    says(verdict(1, "seq 9 >made; echo ok", "echo ok", "--output=made"), "writes something else")
    assert.equal("pass", verdict(0, "seq 9 >made; echo a", "seq 9 >made; echo b", "--output=made"))
  end)
end)

describe("revisions run at once", function()
  it("only if they were seen to share nothing, in bisect as in compare", function()
    local box <close> = sandbox.new()
    local repo = repository.new(box, "repo")
    local source = 'mkdir "$1" || echo "$1" >>'
      .. box:path("collided")
      .. '; %s %d >/dev/null; rmdir "$1"; echo done'
    repo:commit("quick", { app = source:format(sandbox.program("work"), 100) })
    repo:commit("slow", { app = source:format(sandbox.program("work"), 101) })
    local revisions = { "--repo=repo", "--rev=main~1", "--rev=main", "--runs=1" }
    says(box:expect_json(0, { "compare", "sh {dir}/app held", revisions }).fallback, "share held")
    local apart =
      box:expect_json(0, { "compare", "sh {dir}/app {tmp}/held", revisions }).record.extended.finer
    local cause = (apart.fallback or {}).kind
    assert.is_true(apart.schedule ~= nil and cause ~= "collision" and cause ~= "unseen")
    box:run {
      "bisect",
      "main~1..main",
      "--repo=repo",
      "--command=sh {dir}/app held",
      "--budget=0.5",
      "--out=r",
    }
    says(box:execute({ "grep", "-rh", "share held", "r" }).stdout, "share held")
    assert.is_false(box:exists("collided"))
  end)
end)
