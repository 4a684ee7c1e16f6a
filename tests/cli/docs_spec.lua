-- Runs every linebench command line of the manual, each page in a world where its names exist: small corpora
-- called cpython and linux, the real cloc and tokei, a folder src, a build at target/release, and a
-- repository with a program app.c. tokei stands in for scc, and src for the system's headers.
local fetching = require "tests.support.fetching"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local sandbox = require "tests.support.sandbox"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local SOURCES = { ["a.c"] = "// a\nint a;\n", ["b.c"] = "int b;\n", ["lib/c.h"] = "int c(void);\n" }

-- The pace is cut to the least, and the game to the benchmarks that its page names. Nothing else is changed.
local WRAPPER = [=[
#!/bin/bash
words=() quick=()
case $1 in
  run | ab) quick=(--runs 2 --warmup 0 --settle 0 --no-prep) ;;
  compare) quick=(--runs 2 --warmup 0) ;;
  fetch) [[ " $* " == *" --allow-elevated "* ]] || quick=(--allow-elevated) ;;
  game) [[ $2 != run ]] || quick=(--runs 1 --starts 3) ;;
  growth) quick=(--budget 1) ;;
  noise) quick=(--plugin tests/support/hurried.lua) ;;
esac
[[ $* != "game run" ]] || quick+=(--benchmarks hello,nbody,nsieve)
[[ " $* " != *" --fail-above "* && " $* " != *" --precision "* ]] || quick+=(--budget 0.3)
while (($#)); do
  case $1 in
    --runs | --warmup | --settle) ((${#quick[@]})) || words+=("$1" "$2"); shift ;;
    --budget) shift ;;
    --no-prep) ;;
    *) words+=("$1") ;;
  esac
  shift
done
exec "$LINEBENCH" "${words[@]}" "${quick[@]}"
]=]

-- Their statuses are verdicts on this machine's noise, or on two commits that build one program.
local ALSO_RIGHT = {
  ["^linebench noise"] = { 1 },
  ["%-%-fail%-above"] = { 1, 3 },
  ["^linebench bisect"] = { 1 },
  ["^linebench growth"] = { 1 },
}

local function define_counters(box)
  for _, name in ipairs { "cloc", "tokei" } do
    sandbox.real_counter(name, pending)
    local shipped = box:expect(0, { "definition", name }).stdout:gsub("%[acquisition%.file%].-\n\n", "")
    local from_path = shipped:gsub("%[acquisition%].-\n\n", '[acquisition]\nchannel = "system"\n\n')
    -- cloc takes a quarter of a second to start, so it runs only where a line names it.
    box:write(
      ("definitions/%s.toml"):format(name),
      (name == "cloc" and "named-only = true\n" or "") .. from_path
    )
  end
  for _, name in ipairs { "mezura", "scc" } do
    box:write(
      ("definitions/%s.toml"):format(name),
      "named-only = true\n" .. box:expect(0, { "definition", name }).stdout
    )
  end
end

local function make_repository(box)
  box:write("app.c", "int main(void) { return 0; }\n")
  box:write("app.py", "print(1)\n")
  box:write("input.txt", ("some words\n"):rep(1000))
  local script = "git init -qb main && echo '/*' >.git/info/exclude && echo '!/src' >>.git/info/exclude && "
    .. "git config user.name t && git config user.email t@example.invalid && git add -f app.* && "
    .. "git commit -qm first && git tag v1.0 && git tag v3.6.0 && "
    .. "git commit -qm second --allow-empty && git tag v3.7.0"
  assert.equal(0, box:execute({ "sh", "-c", script }).status)
end

local function open_world(box)
  define_counters(box)
  local commit = fetching.commit(box, "remote", SOURCES)
  for _, name in ipairs { "cpython", "linux" } do
    local corpus = 'name = "%s"\nremote = "%s"\ncommit = "%s"\nfiles = 3\nextensions = ["c", "h"]\n'
      .. '[skip]\nlinux = ["cloc"]\nmacos = ["cloc"]\n'
    box:write(("definitions/%s.toml"):format(name), corpus:format(name, box:path("remote"), commit))
  end
  box:write(
    box.data_directory .. "/linebench.conf",
    ('add = [%q]\n[build]\ntokei = "cp %s {binary}"\n'):format(
      box:path("definitions"),
      box:path("target/release/tokei")
    )
  )
  box:tree("src", SOURCES)
  box:tree("myproject", SOURCES)
  files.copy_program(sandbox.real_counter("tokei", pending), box:path("target/release/tokei"))
  box:execute { "ln", "-s", paths.absolute("tests"), "tests" }
  box:write_program("bin/linebench", WRAPPER)
  box.env.PATH, box.env.LINEBENCH = box:path("bin") .. ":" .. os.getenv("PATH"), sandbox.BINARY
  box:expect(0, { "fetch", "--counters", "cloc,tokei", "--corpus", "cpython,linux", "--allow-elevated" })
end

-- A block that starts with a comment of one word is a file of that name.
local function steps_of(page)
  local steps = {}
  for language, body in assert(files.read(page)):gmatch("```(%l+)\n(.-)```") do
    local name = language ~= "sh" and body:match("^[-#]+ (%S+%.%S+)\n")
    steps[#steps + 1] = name and { file = name, bytes = body } or nil
    for _, line in ipairs(language == "sh" and text.lines((body:gsub("\\\n", ""))) or {}) do
      local command = line:gsub("^sudo ", ""):gsub("^build/", ""):match("^linebench .*")
      if command then
        command = command:gsub("/usr/include[%w/]*", "src"):gsub("%-%-counters scc ", "--counters tokei ")
        table.insert(steps, { line = command })
      end
    end
  end
  return steps
end

local function follow(box, step)
  if step.file then
    box:write(step.file, step.bytes)
    return
  end
  local result, right = box:execute { "sh", "-c", step.line }, { 0 }
  for pattern, statuses in pairs(ALSO_RIGHT) do
    tables.extend(right, step.line:find(pattern) and statuses or nil)
  end
  local is_right = tables.index_of(right, result.status) and not result.stderr:find("linebench: ")
  assert(is_right, ("`%s` exited %s:\n%s"):format(step.line, result.status, result.output))
end

local PAGES = tables.map(files.list("docs"), function(name)
  return name:find("%.md$") and "docs/" .. name or nil
end)
table.insert(PAGES, "README.md")

describe("the command lines of", function()
  for _, page in ipairs(PAGES) do
    -- That one has a spec of its own, which looks at what they print too.
    local steps = page ~= "docs/plugins.md" and steps_of(page) or {}
    if #tables.pluck(steps, "line") > 0 then
      it(page .. " work", function()
        local box <close> = sandbox.new()
        open_world(box)
        local lines = table.concat(tables.pluck(steps, "line"), " ")
        if lines:find("--rev", 1, true) or lines:find("linebench bisect") or lines:find("linebench gate") then
          make_repository(box)
        end
        if page == "docs/results.md" then
          follow(box, { line = "linebench run cpython" })
        end
        for _, step in ipairs(steps) do
          follow(box, step)
        end
      end)
    end
  end
end)

describe("the manual", function()
  local function anchors_of(page)
    return tables.map(text.matches(assert(files.read(page)), "\n#+ ([^\n]+)"), function(heading)
      return (heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-"))
    end)
  end

  it("has a reference that says what the program declares", function()
    local is_current = files.read("docs/reference.md") == require "tests.support.reference"()
    assert.is_true(is_current, "run: build/linebench script tests/write_reference.lua")
  end)

  it("links only to pages and headings that exist, and the README to every page", function()
    for _, page in ipairs(PAGES) do
      for file, anchor in assert(files.read(page)):gmatch("%]%(([%w./_-]*)#?([%w_-]*)%)") do
        local target = file == "" and page or paths.join(paths.parent(paths.absolute(page)), file)
        local exists = files.kind(target) and (anchor == "" or tables.index_of(anchors_of(target), anchor))
        assert(exists, ("%s links to %s#%s"):format(page, file, anchor))
      end
      assert(page == "README.md" or files.read("README.md"):find("(" .. page .. ")", 1, true), page)
    end
  end)
end)
