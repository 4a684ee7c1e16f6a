local caveats = require "linebench.engine.profiler.caveats"
local files = require "linebench.base.files"
local folded = require "linebench.engine.profiler.folded"
local kernel = require "linebench.engine.profiler.kernel"
local names = require "linebench.engine.profiler.names"
local process = require "linebench.base.process"
local script = require "linebench.engine.profiler.script"

local function sample(event, ...)
  return ("    1000 %s: \n\t%s\n\n"):format(event, table.concat({ ... }, "\n\t"))
end

describe("perf's samples", function()
  it("are folded from the outermost caller, without the addresses that lie in no file", function()
    local read =
      { "ffffffff816d92ca ksys_read ([kernel.kallsyms])", "f8 read (/lib/libc.so.6)", "1 main (/a)" }
    local output = "Warning: lost 1 chunk\n"
      .. sample("cpu-clock", table.unpack(read)):rep(2)
      .. sample(
        "cpu-clock",
        "2 [unknown] (/b (1)/a)",
        "3 [unknown] (/b (1)/a)",
        "4d45529d8de27d2d [unknown] ([unknown])"
      )
      .. sample("cpu-clock", "2 [unknown] (/lib/libz.so.1)", "5 f<void (*)(int), [u8; 4]> (/a)")
    assert.same({
      ["main;read;ksys_read_[k]"] = 2000,
      [names.PROGRAM] = 1000,
      ["f<void (*)(int), [u8, 4]>;[libz.so.1]"] = 1000,
    }, script.parse(output).stacks)
  end)

  it("name a script's function in the words of any Node", function()
    for _, symbol in ipairs { "JS:*hot /a/app.js:3:13", "LazyCompile:*hot /a/app.js:3" } do
      local sampled = script.parse(sample("cpu-clock", ("7f10 %s (/tmp/perf-7.map)"):format(symbol)))
      assert.same({ ["hot (app.js)"] = { file = "/a/app.js", line = 3 } }, sampled.places)
    end
  end)

  it("keep a function's name from one build to the next", function()
    assert.equal("tokei::parse", names.tidy("tokei::parse::h0123456789abcdef.llvm.8812"))
    assert.equal("scan", names.tidy("scan.constprop.0.isra.0.cold"))
    assert.equal("main.(*T).Run.func1", names.tidy("main.(*T).Run.func1"))
  end)

  it("get readable C++ and Rust names", function()
    local _ = process.which("c++filt") or pending("no c++filt")
    local stacks = { ["_ZN4scan4lineEPKc;_RNvNtCs1234_5tokei8language5parse"] = 1, ["_Zoo;_Run"] = 2 }
    assert.same({ ["scan::line;tokei::language::parse"] = 1, ["_Zoo;_Run"] = 2 }, names.demangle(stacks))
  end)

  it("keep overloads apart, and no other function's parameters", function()
    local _ = process.which("c++filt") or pending("no c++filt")
    local overloads = { first = {}, found = {} }
    assert.is_false(names.note_overloads(overloads, "old", { ["_Z4walki;_Z4scand"] = 1 }))
    assert.is_false(names.note_overloads(overloads, "new", { ["_Z4walkl;_Z4scand"] = 1 }))
    assert.is_true(names.note_overloads(overloads, "new", { ["_Z4scanPKc"] = 1 }))
    assert.same(
      { ["walk;scan(double)"] = 1, ["scan(char const*)"] = 2 },
      names.demangle({ ["_Z4walkl;_Z4scand"] = 1, _Z4scanPKc = 2 }, overloads)
    )
  end)

  it("tell for what the kernel works", function()
    assert.same(
      { "syscall", "read" },
      { kernel.purpose("read;do_syscall_64_[k];ksys_read_[k];vfs_read_[k]") }
    )
    assert.same({ "syscall", "mmap" }, { kernel.purpose("__arm64_sys_mmap_[k];ksys_mmap_pgoff_[k]") })
    assert.same({ "faults", "" }, { kernel.purpose("ksys_read_[k];asm_exc_page_fault_[k];clear_page_[k]") })
    assert.same({ "function", "scan" }, { kernel.purpose("main;scan") })
  end)

  it("name the kernel's functions where its addresses are shown", function()
    local address = (files.read("/proc/kallsyms", 1 << 28) or ""):match("(ffff%x+) T vfs_read\n")
      or pending("the kernel's addresses are hidden")
    local frame = ("%x [unknown] ([kernel.kallsyms])"):format(tonumber(address, 16) + 1)
    assert.same({ ["vfs_read_[k]"] = 1000 }, script.parse(sample("cpu-clock", frame)).stacks)
  end)

  it("keep a function's earlier time when its caller was inlined", function()
    local before = { ["main;caller;hot"] = 10, ["main;copy"] = 2 }
    local after = { ["main;hot"] = 10, ["main;copy"] = 2, ["main;added;copy"] = 5 }
    assert.same({ ["main;hot"] = 10, ["main;copy"] = 2 }, folded.aligned(before, after))
  end)

  it("give the advice of the program's language", function()
    local profile = script.parse(sample("cpu-clock", "1 [unknown] (/usr/bin/perl5.36.0)"))
    local said = caveats.sentences("a", { "interpreter" }, caveats.language { profile })[1].text
    assert.matches("; use Devel::NYTProf%.$", said)
    assert.matches("RUSTFLAGS", caveats.sentences("a", { "no_frame_pointers" }, "rust")[1].text)
    assert.not_matches("RUSTFLAGS", caveats.sentences("a", { "no_frame_pointers" })[1].text)
  end)

  it("say what limits them", function()
    local function kinds(count, ...)
      return caveats.of { script.parse(sample(...):rep(count)) }
    end
    assert.same({}, kinds(30, "cpu-clock", "1 f (/a)", "2 main (/a)"))
    assert.same({ "too_short" }, kinds(3, "cpu-clock", "1 f (/a)"))
    assert.same({ "user_only" }, kinds(30, "cpu-clock:u", "1 f (/a)", "2 main (/a)"))
    assert.same({ "no_frame_pointers" }, kinds(30, "cpu-clock", "1 f (/a)", "22 [unknown] ([unknown])"))
    assert.same({ "stripped" }, kinds(30, "cpu-clock", "1 [unknown] (/a)", "2 [unknown] (/a)"))
    assert.same({ "interpreter" }, kinds(30, "cpu-clock", "1 [unknown] (/usr/bin/perl5.36.0)"))
    assert.same({ "interpreter" }, kinds(30, "cpu-clock", "1 eval (/lib/libpython3.11.so.1.0)"))
  end)

  it("lose no time when narrow stacks are cut", function()
    local thinned = folded.thinned({ { ["a;b"] = 1996e3, ["a;c;d"] = 2e3, e = 2e3 } }, 2)
    assert.same({ { ["a;b"] = 998, a = 1, ["[others]"] = 1 } }, thinned)
  end)
end)
