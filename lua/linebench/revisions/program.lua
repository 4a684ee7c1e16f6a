---What a built revision runs, as far as an execution shows it.
local elf = require "linebench.revisions.elf"
local files = require "linebench.base.files"
local paths = require "linebench.base.paths"
local system = require "linebench.base.system"
local tables = require "linebench.base.tables"
local text = require "linebench.base.text"

local program = {}

local MOST_READ_BYTES = 256 << 20
local NOTES, ZEROS = 7, 8
local SECTION_HEADER_BYTES, FILE_HEADER_BYTES = 64, 64
local SIGNATURES = { [".comment"] = "[ -~]+", [".go.buildinfo"] = "go1%.[%w.]+" }
-- How ELF, PE and Mach-O files begin.
local MAGICS = { "\127ELF", "MZ\x90", "MZx", "\xCF\xFA\xED\xFE" }
-- Go writes the commit into every program.
local STAMPS = { "vcs%.revision=%x+", "vcs%.time=[%dTZ:-]+", "vcs%.modified=%l+", "\nmod\t[^\n]*" }

---Debugging data and build ids follow the folder that it was built in, and are never run.
---@param file Elf
---@return string bytes All else, anything appended included.
local function without_labels(file)
  local cuts = { { offset = #file.bytes, size = 0 } }
  for _, section in ipairs(file.sections) do
    local is_label = section.type == NOTES and section.name:find("build") or section.name:find("^%.z?debug_")
    if section.type ~= ZEROS then
      table.insert(cuts, tables.merge(section, { is_kept = not is_label }))
    end
    table.insert(cuts, { offset = section.at, size = SECTION_HEADER_BYTES })
  end
  local parts, at = {}, FILE_HEADER_BYTES
  for _, cut in ipairs(tables.sorted_by(cuts, "offset")) do
    -- Only the zeros that follow a section are padding. Others may be part of a number.
    table.insert(parts, file.bytes:sub(at + 1, cut.offset):match("^\0*(.*)"))
    table.insert(parts, cut.is_kept and file:content(cut) or "")
    at = math.max(at, cut.offset + cut.size)
  end
  local bytes = table.concat(parts)
  for _, stamp in ipairs(file:section("name", ".go.buildinfo") and STAMPS or {}) do
    bytes = bytes:gsub(stamp, "")
  end
  return bytes
end

---@param path string
---@param slot string
---@return string digest Alike for two slots' files that differ only in where they were built.
function program.digest(path, slot)
  local hash, kind = require "host.hash", files.kind(path)
  local bytes = kind == "file" and files.read(path, MOST_READ_BYTES)
  if not bytes then
    return kind == "file" and hash.sha256_file(path) or kind or "absent"
  end
  local file = elf.parse(bytes)
  local content = (file and without_labels(file) or bytes):gsub(text.as_pattern(slot), "")
  return hash.sha256(content) .. assert(system.stat(path)).mode
end

---@param slot string
---@param touched host.Touched
---@return string fingerprint The same for two builds only if their executions met the same files.
function program.fingerprint(slot, touched)
  local is_created, is_listed, parts = tables.set(touched.created), tables.set(touched.listed), {}
  for _, path in
    ipairs(tables.unique(tables.concat(touched.read, touched.probed, touched.listed, touched.written)))
  do
    local relative = not is_created[path] and paths.within(path, slot)
    if relative then
      local names = is_listed[path] and table.concat(files.list(path), "/") or ""
      table.insert(parts, table.concat({ relative, program.digest(path, slot), names }, "\0"))
    end
  end
  return require("host.hash").sha256(table.concat(tables.sorted(parts), "\0"))
end

---@param path string
---@return boolean
function program.is_machine_code(path)
  local file <close> = files.kind(path) == "file" and io.open(path, "rb") or nil
  local head = file and file:read(4) or ""
  return tables.find(MAGICS, function(magic)
    return text.starts_with(head, magic)
  end) ~= nil
end

---They are read from the files, since a build may choose its compiler in any way.
---@param loaded string[]
---@return string[] compilers Those that left their name.
function program.compilers(loaded)
  local names = {}
  for _, path in ipairs(tables.filter(loaded, program.is_machine_code)) do
    local file = elf.parse(files.read(path))
    for name, pattern in pairs(file and SIGNATURES or {}) do
      local section = assert(file):section("name", name)
      tables.extend(names, section and text.matches(assert(file):content(section), pattern))
    end
  end
  return tables.sorted(tables.unique(names))
end

return program
