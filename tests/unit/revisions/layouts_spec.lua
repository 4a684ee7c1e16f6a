-- Real compilers and linkers: two sides are built as they would be for a comparison, and linked again.
local capture = require "linebench.revisions.layouts.capture"
local elf = require "linebench.revisions.elf"
local files = require "linebench.base.files"
local layouts = require "linebench.revisions.layouts"
local process = require "linebench.base.process"
local runtime = require "host.runtime"
local sandbox = require "tests.support.sandbox"
local says = require "tests.support.says"
local tables = require "linebench.base.tables"

-- A jump table, a table of labels, static calls, a tail call, a cold part and the address of a function.
local WORK = [[
#include <stdlib.h>
#define APART __attribute__((noinline))
APART static long twice(long n) { return 2 * n + 1; }
%s
APART static long pick(long n) {
  switch (n %% 7) {
  case 0: return twice(n);
  case 1: return n * 3;
  case 2: return n ^ 85;
  case 3: return twice(n + 9) + 4;
  case 4: return n / 5;
  case 5: if (n < 0) abort(); return n << 2;
  default: return 11;
  }
}
APART static long go_to(long n) {
  static void *const labels[] = {&&even, &&odd};
  goto *labels[n & 1];
even: return pick(n) + 1;
odd: return pick(n + 2);
}
long (*volatile chosen)(long);
%s APART long work(long n) {
  long sum = 0;
  chosen = twice;
  while (n--) sum += go_to(n) + chosen(n);
  return sum;
}
]]
local MAIN =
  '#include <stdio.h>\nlong work(long);\nint main(int n, char **v) { printf("%ld", work(999 + n)); }\n'
local UNCALLED = '__attribute__((used)) void uncalled(void) { __asm__(".skip 200, 0x90"); }'

local function c_sources(extra, attribute)
  return { ["work.c"] = WORK:format(extra or "", attribute or ""), ["main.c"] = MAIN }
end

local function needs(pending, ...)
  for _, name in ipairs { ... } do
    if runtime.system ~= "linux" or runtime.arch ~= "x86_64" or not process.which(name) then
      pending("needs " .. name .. " on x86-64 Linux")
    end
  end
end

local function build(box, name, sources, line, loaded)
  local slot, directory = box:path(name), box:tree(name .. "/dir", sources)
  local env = tables.merge(capture.environment(slot), { HOME = os.getenv("HOME") })
  local result = box:execute({ "sh", "-c", line }, { directory = directory, env = env })
  assert(result.status == 0, result.output)
  return {
    slot = slot,
    program = directory .. "/app",
    loaded = tables.map(loaded or { "app" }, function(path)
      return directory .. "/" .. path
    end),
  }
end

local function address_of(path, pattern)
  return assert(tables.find(assert(elf.parse(files.read(path))):symbols(), function(symbol)
    return symbol.name:find(pattern) and symbol.type == elf.FUNCTION
  end)).value
end

-- Returns the function's addresses on each side, in so many layouts, all of which must print the same.
local function addresses_over(box, sides, count, pattern)
  local expected, plain = box:execute({ sides[1].program }).stdout, files.read(sides[1].loaded[1])
  local seen = { {}, {} }
  assert.is_true(#expected > 2)
  do
    local opened <close> = layouts.open(sides)
    assert.is_true(opened.differs)
    assert.is_nil(opened:prepare(box:path("tmp")))
    for layout = 1, count do
      opened:place_next()
      for index, side in ipairs(sides) do
        assert.equal(expected, box:execute({ side.program }).stdout)
        seen[index][layout] = address_of(side.loaded[1], pattern)
      end
    end
  end
  assert.is_true(plain == files.read(sides[1].loaded[1]))
  return seen[1], seen[2]
end

local function assert_twins(box, sides, pattern)
  local base, other = addresses_over(box, sides, 4, pattern)
  assert.same(base, other)
  assert.is_true(#tables.unique(base) > 1)
end

describe("twin layouts", function()
  local SEPARATELY =
    "%s -c work.c main.c && ar %s libwork.a work.o && %s main.o -L. -lwork -o app && rm *.[oa]"
  for _, case in ipairs {
    { "gcc -O2 -g main.c work.c -o app", "gcc" },
    { "gcc -O0 -no-pie -fno-pie main.c work.c -o app", "gcc" },
    { "gcc -O2 -static -ffunction-sections main.c work.c -o app", "gcc" },
    { "gcc -O2 -fuse-ld=gold main.c work.c -o app", "ld.gold" },
    { "gcc -O2 -g -flto main.c work.c -o app", "gcc" },
    { "echo main.c work.c > 'a b' && gcc -O2 '@a b' -o built && cp built app", "gcc" },
    { SEPARATELY:format("gcc -O2", "rc", "gcc"), "gcc" },
    { SEPARATELY:format("gcc -O2", "rcT", "gcc -fuse-ld=lld"), "ld.lld" },
    { "clang -O2 -g main.c work.c -o app", "clang" },
    { "clang -O2 -flto -fuse-ld=lld main.c work.c -o app", "clang", "ld.lld" },
    { SEPARATELY:format("clang -O2 -flto=thin", "rc", "clang -flto=thin -fuse-ld=lld"), "clang", "ld.lld" },
    { SEPARATELY:format("clang -O2 -flto", "rc", "clang -flto"), "clang" },
  } do
    it("hide a function added within a file: " .. case[1], function()
      needs(pending, table.unpack(case, 2))
      local box <close> = sandbox.new()
      local sides =
        { build(box, "a 1", c_sources(), case[1]), build(box, "a 2", c_sources(UNCALLED), case[1]) }
      assert_twins(box, sides, "^work")
    end)
  end

  it("move a shared library, and keep the search path that it was installed with", function()
    needs(pending, "cmake", "ninja")
    local box <close> = sandbox.new()
    local project = {
      ["CMakeLists.txt"] = [[
        cmake_minimum_required(VERSION 3.13)
        project(p C)
        set(CMAKE_INSTALL_RPATH $ORIGIN)
        add_library(work SHARED work.c)
        add_executable(app main.c)
        target_link_libraries(app work)
        install(TARGETS app work DESTINATION ${CMAKE_SOURCE_DIR})
      ]],
    }
    local line, loaded = "cmake -G Ninja -B b && ninja -C b install && rm -r b", { "libwork.so", "app" }
    local changed = tables.merge(c_sources(UNCALLED), project, { ["main.c"] = MAIN .. UNCALLED })
    local base = build(box, "a", tables.merge(c_sources(), project), line, loaded)
    assert_twins(box, { base, build(box, "b", changed, line, loaded) }, "^work")
  end)

  it("still unwind C++", function()
    needs(pending, "g++")
    local box <close> = sandbox.new()
    local source = [[
      #include <cstdio>
      #include <string>
      %s
      __attribute__((noinline)) static void inner(int n) { std::string s(40, 'x'); if (n) throw s; }
      extern "C" __attribute__((noinline)) void work(int n) {
        try { inner(n); } catch (const std::string &s) { std::puts(s.c_str()); }
      }
      int main(int n, char **) { work(n); }
    ]]
    local line = "g++ -O2 a.cc -o app"
    local base = build(box, "a", { ["a.cc"] = source:format("") }, line)
    assert_twins(box, { base, build(box, "b", { ["a.cc"] = source:format(UNCALLED) }, line) }, "^work$")
  end)

  it("serve for Rust, also when cargo sees no need to link again", function()
    needs(pending, "cargo")
    local box <close> = sandbox.new()
    local function project(extra)
      return {
        ["Cargo.toml"] = '[package]\nname = "app"\nversion = "0.1.0"\n',
        ["src/main.rs"] = extra .. [[
          #[inline(never)] fn work(n: usize) -> usize { (0..n).map(|i| i * i % 7).sum() }
          fn main() { extra(); println!("{}", work(999 + std::env::args().count())); }
        ]],
      }
    end
    -- An older rustc lets the linker drop a function that nothing calls, even through a `#[used]` static.
    local extra = '#[inline(never)] fn extra() { if std::env::args().count() > 9 { println!("many"); } }'
    local line = "cargo build --offline --release && cp target/release/app app"
    local base = build(box, "a", project("fn extra() {}"), line)
    build(
      box,
      "a",
      {},
      "rm app && cargo build -v --offline --release 2>&1 | grep Fresh && cp target/release/app app"
    )
    assert_twins(box, { base, build(box, "b", project(extra), line) }, "app4work")
  end)

  it("serve for Go", function()
    needs(pending, "go")
    local box <close> = sandbox.new()
    local source = [[
package main
import "os"
%s
//go:noinline
func work(n int) (sum int) { for i := 0; i < n; i++ { sum += i * i %% 7 }; return }
func main() { defer func() { recover(); os.Stdout.WriteString("ran" + string(rune(work(999)))) }(); panic(1) }
]]
    local extra = 'func init() { if len(os.Args) > 9 { os.Chdir(os.Getenv("A")) } }'
    local line = "go build -o app main.go"
    local base = build(box, "a", { ["main.go"] = source:format("") }, line)
    assert_twins(box, { base, build(box, "b", { ["main.go"] = source:format(extra) }, line) }, "^main%.work$")
  end)

  it("keep an alignment that the author asked for, and no other", function()
    needs(pending, "gcc")
    local box <close> = sandbox.new()
    local line = "gcc -O2 main.c work.c -o app"
    local aligned = c_sources(nil, "__attribute__((aligned(64)))")
    local sides = { build(box, "a", c_sources(), line), build(box, "b", aligned, line) }
    local base, other = addresses_over(box, sides, 12, "^work$")
    local function remainders(addresses)
      return tables.unique(tables.map(addresses, function(address)
        return address % 64
      end))
    end
    assert.same({ 0 }, remainders(other))
    assert.is_true(#remainders(base) > 1)
  end)
end)

describe("capturing a link", function()
  it("leaves the program's bytes as they would have been", function()
    needs(pending, "gcc", "clang", "go")
    local box <close> = sandbox.new()
    local sources = tables.merge(c_sources(), { ["go/main.go"] = "package main\nfunc main() {}\n" })
    for _, line in ipairs {
      "gcc -O2 -flto main.c work.c -o app",
      "clang -O2 main.c work.c -o app",
      "go build -o app go/main.go",
    } do
      local side = build(box, "a", sources, line)
      local captured = files.read(side.program)
      files.remove(side.program)
      box:execute({ "sh", "-c", line }, { directory = "a/dir", env = { HOME = os.getenv("HOME") } })
      assert.is_true(captured == files.read(side.program), line)
    end
  end)

  it("is not needed for sides with the same machine code, and is missed by name otherwise", function()
    needs(pending, "gcc")
    local box <close> = sandbox.new()
    local line = "env -u COMPILER_PATH gcc main.c work.c -o app"
    local base = build(box, "a", c_sources(), line)
    assert.is_false(layouts.open({ base, build(box, "b", c_sources(), line) }).differs)
    local opened <close> = layouts.open { base, build(box, "c", c_sources(UNCALLED), line) }
    says(opened:prepare(box.root).text, "app cannot be linked again")
  end)
end)
