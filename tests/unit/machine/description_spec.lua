local other_machine = require "tests.support.other_machine"
local sandbox = require "tests.support.sandbox"
local unistd = require "posix.unistd"

local answer = other_machine.answer

local function description()
  return require "linebench.machine.description"
end

local function link(box, target, path)
  box:tree(path:match("^(.*)/"), {})
  assert(unistd.link(box:path(target), box:path(path), true))
end

local NVME = "sys/devices/pci/nvme/nvme0/nvme0n1"
local MOUNTS = table.concat({
  "21 30 0:5 / /dev rw - devtmpfs udev rw",
  "30 1 253:0 / / rw,relatime shared:1 - ext4 /dev/mapper/root rw",
  "40 30 0:40 / /srv/team\\040share rw - nfs4 files:/export rw",
  "41 30 0:41 / /mnt/c rw - 9p drvfs rw,aname=drvfs",
  "42 30 0:42 /@data /bulk rw - btrfs /dev/sda rw",
}, "\n")

local function laptop(box)
  box:tree(".", {
    ["etc/os-release"] = 'NAME="Debian"\nPRETTY_NAME="Debian GNU/Linux 13 (trixie)"\n',
    ["proc/cpuinfo"] = "model\t\t: 68\nmodel name\t: AMD Ryzen 7  9700X \nflags\t\t: fpu sse\n",
    ["proc/meminfo"] = "MemTotal:       63428228 kB\nMemFree: 1 kB\n",
    ["proc/self/mountinfo"] = MOUNTS,
    ["sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"] = "powersave\n",
    ["sys/devices/system/cpu/intel_pstate/no_turbo"] = "0\n",
    ["sys/devices/system/cpu/smt/active"] = "1\n",
    ["sys/class/power_supply/mouse/type"] = "Battery\n",
    ["sys/class/power_supply/mouse/scope"] = "Device\n",
    ["sys/class/power_supply/mouse/status"] = "Discharging\n",
    ["sys/class/power_supply/BAT0/type"] = "Battery\n",
    ["sys/class/power_supply/BAT0/status"] = "Full\n",
    [NVME .. "/nvme0n1p3/partition"] = "3\n",
    [NVME .. "/queue/rotational"] = "0\n",
    [NVME .. "/device/model"] = "Lexar SSD NQ790 2TB      \n",
    [NVME .. "/device/device/current_link_speed"] = "16.0 GT/s PCIe\n",
    [NVME .. "/device/device/current_link_width"] = "4\n",
    ["sys/class/block/sda/device/model"] = "WDC WD40\n",
    ["sys/class/block/sda/queue/rotational"] = "1\n",
    ["dev/dm-0"] = "",
    ["dev/sda"] = "",
  })
  link(box, NVME .. "/nvme0n1p3", "sys/devices/virtual/dm-0/slaves/nvme0n1p3")
  link(box, "sys/devices/virtual/dm-0", "sys/dev/block/253:0")
  link(box, "dev/dm-0", "dev/disk/by-uuid/6a161305-1bb6")
  return other_machine.become {
    system = "linux",
    root = box.root,
    machine = { cpu_times = answer { cpus = 16 } },
    process = { allowed_cpus = answer { 0, 1, 2, 3, 8, 10, 11 } },
    outputs = { ["git config --global --includes --get core.excludesFile"] = "~/.ignore\n" },
  }
end

describe("the machine block #host", function()
  it("describes this machine as its own tools do", function()
    local box <close> = sandbox.new()
    local machine = description().take(box.root)
    assert.equal(box:execute({ "uname", "-r" }).stdout, machine.kernel .. "\n")
    assert.equal(tonumber(box:execute({ "getconf", "_NPROCESSORS_ONLN" }).stdout), machine.logical_cores)
    if machine.platform ~= "macos" then
      local source, type = box:execute({ "df", "-PT", box.root }).stdout:match("\n(%S+) +(%S+)")
      assert.equal(type .. " " .. source, machine.corpus_fs)
    end
  end)

  it("follows an encrypted volume down to its disk on Linux", function()
    local box <close> = sandbox.new()
    local _ <close> = laptop(box)
    local machine, details = description().take("/nowhere/linux")
    assert.equal("linux", machine.platform)
    assert.equal("Debian GNU/Linux 13 (trixie)", machine.os)
    assert.equal("AMD Ryzen 7 9700X", machine.cpu)
    assert.equal(16, machine.logical_cores)
    assert.equal(64950505472, machine.ram_bytes)
    assert.equal("powersave", machine.cpu_scaling)
    assert.equal("ext4 /dev/mapper/root", machine.corpus_fs)
    assert.equal("Lexar SSD NQ790 2TB, 16.0 GT/s PCIe x4", machine.corpus_device)
    assert.equal("6a161305-1bb6", machine.corpus_volume)
    assert.equal("~/.ignore", machine.global_gitignore)
    assert.same({
      turbo = "on",
      smt = "on",
      power_source = "mains",
      virtualisation = "none",
      allowed_cpus = "0-3,8,10-11",
      started_as = "user",
    }, details)
    assert.same({}, description().warnings("/nowhere/linux"))
    assert.equal("WDC WD40, spinning", description().take("/bulk/linux").corpus_device)
    assert.equal("ext4 /dev/mapper/root", description().take("/bulkier").corpus_fs)
  end)

  it("says unknown, and invents no detail, where Linux tells nothing", function()
    local box <close> = sandbox.new()
    local _ <close> = other_machine.become { system = "linux", root = box.root }
    local machine, details = description().take("/nowhere")
    for _, key in ipairs { "os", "cpu", "corpus_fs", "corpus_device", "corpus_volume" } do
      assert.equal("unknown", machine[key])
    end
    assert.equal("none", machine.cpu_scaling)
    assert.equal("none", machine.global_gitignore)
    details.allowed_cpus = nil
    assert.same({ started_as = "user" }, details)
  end)

  it("warns of a network share, of a battery and of WSL's /mnt", function()
    local box <close> = sandbox.new()
    local _ <close> = laptop(box)
    assert.matches("on a network share", description().warnings("/srv/team share/linux")[1])
    box:write("proc/version", "Linux version 5.15.167.4-microsoft-standard-WSL2")
    box:write("sys/class/power_supply/BAT0/status", "Discharging\n")
    assert.equal("wsl", description().platform())
    local warnings = description().warnings("/mnt/c/linux")
    assert.matches("^/mnt/c/linux is on a Windows drive", warnings[1])
    assert.matches("on battery", warnings[2])
  end)

  for version, contents in pairs {
    v1 = {
      ["proc/self/cgroup"] = "4:memory:/docker/abc\n3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n",
      ["sys/fs/cgroup/cpu/cpu.cfs_quota_us"] = "150000\n",
      ["sys/fs/cgroup/cpu/cpu.cfs_period_us"] = "100000\n",
      ["sys/fs/cgroup/memory/docker/memory.limit_in_bytes"] = "1048576\n",
    },
    v2 = {
      ["proc/self/cgroup"] = "0::/a/b\n",
      ["sys/fs/cgroup/a/b/cpu.max"] = "max 100000\n",
      ["sys/fs/cgroup/a/cpu.max"] = "150000 100000\n",
      ["sys/fs/cgroup/cpu.max"] = "400000 100000\n",
      ["sys/fs/cgroup/a/b/memory.max"] = "max\n",
      ["sys/fs/cgroup/a/memory.max"] = "1048576\n",
    },
  } do
    it("finds the tightest limits of cpu and memory under cgroups " .. version, function()
      local box <close> = sandbox.new()
      local _ <close> = laptop(box)
      box:tree(".", contents)
      assert.equal(1.5, select(2, description().take("/nowhere")).cpu_limit_cores)
      assert.matches("quota of 1.5 cores", description().warnings("/nowhere")[1])
      assert.equal(1 << 20, require("linebench.machine.linux.cgroups").memory_bytes())
    end)
  end

  it("judges the answers of Windows", function()
    local _ <close> = other_machine.become {
      system = "windows",
      started_as = "administrator",
      process = { allowed_cpus = answer { 0, 1 } },
      machine = {
        facts = answer {
          os = "Microsoft Windows 11 Pro",
          cpu = "AMD Ryzen 7 9700X      ",
          logical_cores = 2,
          physical_cores = 1,
          ac_line_status = 0,
          battery_flag = 1,
          boost_mode = 0,
          manufacturer = "Microsoft Corporation",
          model = "Virtual Machine",
        },
        volume = answer { filesystem = "NTFS", model = "Lexar SSD ", bus_type = 17, seek_penalty = 0 },
        power_schemes = answer { active = "381b4222", ["381b4222"] = "Balanced" },
      },
    }
    local machine, details = description().take("D:/linux")
    assert.same(
      { "windows", "AMD Ryzen 7 9700X", "Balanced" },
      { machine.platform, machine.cpu, machine.cpu_scaling }
    )
    assert.same({ "NTFS", "Lexar SSD, SSD, NVMe" }, { machine.corpus_fs, machine.corpus_device })
    assert.same({
      turbo = "off",
      smt = "on",
      power_source = "battery",
      virtualisation = "Hyper-V",
      started_as = "administrator",
    }, details)
    assert.matches("network share", description().mount_warning([[\\server\share\linux]]))
    assert.is_nil(description().mount_warning([[\\?\D:\linux]]))
  end)

  it("judges the answers of macOS", function()
    local _ <close> = other_machine.become {
      system = "macos",
      process = { allowed_cpus = answer { 0, 1 } },
      machine = {
        facts = answer { os = "15.1", logical_cores = 2, physical_cores = 2, hypervisor = 0, translated = 1 },
        volume = answer { filesystem = "apfs", device = "/dev/disk3s5", remote = 0, id = "0A81F3B1" },
      },
      outputs = {
        ["/usr/sbin/diskutil info /dev/disk3s5"] = "  Part of Whole: disk3\n"
          .. "  File System Personality:  APFS\n",
        ["/usr/sbin/diskutil info disk3"] = "   Device / Media Name:  APPLE SSD\n   Protocol:  Apple Fabric\n"
          .. "   Solid State:  Yes\n",
        ["/usr/bin/pmset -g batt"] = "Now drawing from 'AC Power'\n -InternalBattery-0\t100%\n",
        ["/usr/bin/pmset -g"] = "Currently in use:\n hibernatemode        3\n lowpowermode         1\n",
      },
    }
    local machine, details = description().take("/nowhere")
    assert.same({ "macOS 15.1", "n/a", "APFS" }, { machine.os, machine.cpu_scaling, machine.corpus_fs })
    assert.same(
      { "APPLE SSD, SSD, Apple Fabric", "0A81F3B1" },
      { machine.corpus_device, machine.corpus_volume }
    )
    assert.same({
      smt = "off",
      energy_preference = "low power",
      power_source = "mains",
      virtualisation = "none",
      emulation = "Rosetta",
      started_as = "user",
    }, details)
  end)

  it("lists a record's details in a fixed order, and passes over what it cannot show", function()
    assert.same(
      { { label = "turbo", value = "on" }, { label = "cpu limit (cores)", value = "2" } },
      description().details_as_facts { cpu_limit_cores = 2.0, turbo = "on", smt = {}, later = "x" }
    )
    assert.same({}, description().details_as_facts(nil))
  end)
end)

describe("an EC2 machine", function()
  local named_by = require("linebench.machine.hypervisors").named_by

  it("is virtual in every size but metal", function()
    for _, model in ipairs { "t3.nano", "t3.micro", "t4g.small", "m6g.medium", "c7i.48xlarge" } do
      assert.equal("Amazon EC2", named_by("Amazon EC2", model))
    end
    assert.is_nil(named_by("Amazon EC2", "m5.metal"))
    assert.is_nil(named_by("Amazon EC2", "c7i.metal-24xl"))
  end)
end)
