---Tries many families in one execution, and halves a suspect batch down to one family.
---A batch is held against itself at a quarter of the size, since honest costs differ widely from family to
---family.
local family = require "growth.family"
local lb = require("linebench").api(1)
local runner = require "growth.runner"

local screen = {}

local STEP = 4
-- What a step costs at an exponent of 1.5.
local STEEP = 8
local FIRST_BYTES, SMALLEST_BYTES, LARGEST_BYTES = 4 << 10, 16 << 10, 256 << 10
-- Files are as large as lets one of very short lines, the dearest honest kind, cost this much.
local FILE_S = 0.03
local FEWEST, MOST = 4, 32
-- A batch should cost so many start-ups, or so many seconds.
local BATCH_STARTS, BATCH_S = 3, 0.06
-- What grows faster than the size by no more than this may be noise.
local SLACK = 1.3
-- An execution is cut at so many times what the dearest honest file would cost.
local PATIENCE = 10
-- An excess of so many times the least is not lost in the noise of later executions.
local CLEAR = 5
local MOST_BALLAST_S = 3
local FIXED_NOISE, FILES_TRIED = 0.3, 16

---@class growth.Suspect
---@field family growth.Family
---@field bytes integer The size at which it shows.
---@field failure? string The kind.

---@class growth.Screen
---@field bytes integer The size of each file.
---@field package runner growth.Runner
---@field file_s number What one more file costs.
---@field package language_s table<string, number> What the first file of an extension costs.
---@field package ballast {extension: string, pieces: table[]}[] Files that every batch holds.
---@field package ballast_s number
---@field package room_bytes integer What they leave of the disk's limit.
---@field package byte_s number What a byte of very short lines costs.
---@field package families_s table<string, number>
local Screen = {}
Screen.__index = Screen

---@class growth.Reading What some families cost at one size.
---@field net_s number The least so far, above what the start-up, the language and the number of files cost.
---@field least_s number Less than this may be their noise.
---@field is_cut boolean It cost more than was waited for.
---@field failure? string The kind, or `stall`.

---@package
---@param families growth.Family[]
---@return growth.Cost
function Screen:cost(families, bytes, enough_s)
  return self.runner:cost(function(put)
    for index, each in ipairs(families) do
      put(("f%d.%s"):format(index, each.extension), family.pieces(each, family.n_for(each, bytes)))
    end
    for index, ballast in ipairs(self.ballast) do
      put(("b%d.%s"):format(index, ballast.extension), ballast.pieces)
    end
  end, enough_s)
end

---A cost that is paid once would make batch after batch suspect. From now on every batch pays it, and so none
---stands out.
---@param suspect growth.Suspect One that did not grow.
function Screen:absorb(suspect)
  local one, bytes = suspect.family, suspect.bytes
  local n = family.n_for(one, bytes)
  local room_bytes = self.room_bytes - family.bytes(one, n) - runner.BLOCK_BYTES
  if suspect.failure or room_bytes < 4 * math.max(family.bytes(one, n), self.bytes) then
    return
  end
  local once_s = math.huge
  for _ = 1, 2 do
    once_s = math.min(once_s, self.runner:net_s(self:cost({ one }, bytes, MOST_BALLAST_S)))
  end
  local thrice_s = self.runner:net_s(self:cost({ one, one, one }, bytes, 3 * once_s))
  if once_s < MOST_BALLAST_S and thrice_s - self.ballast_s < 2 * (once_s - self.ballast_s) then
    table.insert(self.ballast, { extension = one.extension, pieces = family.pieces(one, n) })
    self.ballast_s, self.room_bytes = once_s, room_bytes
  end
end

---@package
---@return number seconds What so many small ordinary files cost, at the least.
function Screen:tiny_files_s(extension, count)
  local least_s = math.huge
  for _ = 1, 2 do
    local cost = self.runner:cost(function(put)
      for index = 1, count do
        put(("f%d.%s"):format(index, extension), family.pieces(family.ordinary(extension), index + 2))
      end
    end)
    least_s = math.min(least_s, self.runner:net_s(cost))
    -- Too little to matter is not worth a second look.
    if least_s < self.runner.least_s then
      break
    end
  end
  return least_s
end

---@package
---@param families growth.Family[] Of one extension.
---@param earlier? growth.Reading
---@return growth.Reading
function Screen:read(families, bytes, enough_s, earlier)
  local extension = families[1].extension
  self.language_s[extension] = self.language_s[extension] or self:tiny_files_s(extension, 1)
  local fixed_s = self.ballast_s + self.language_s[extension] + (#families - 1) * self.file_s
  local cost = self:cost(families, bytes, enough_s + 2 * fixed_s)
  local failure = cost.is_stalled and "stall" or cost.failure and cost.failure.kind
  local net_s = math.max(self.runner:net_s(cost) - fixed_s, 0)
  local reading = { net_s = net_s, is_cut = net_s >= enough_s + fixed_s, failure = failure }
  reading.least_s = self.runner.least_s + fixed_s * FIXED_NOISE
  local is_worse = earlier
    and not (earlier.failure or earlier.is_cut)
    and (failure or earlier.net_s < reading.net_s)
  return is_worse and earlier or reading
end

---It is cut once it has shown itself steep.
---@package
---@param small growth.Reading
function Screen:read_large(families, bytes, small, earlier)
  return self:read(families, bytes, STEEP * small.net_s + 8 * self.runner.least_s, earlier)
end

---It is cut once it costs as much as the large size did.
---@package
---@param large growth.Reading
function Screen:read_small(families, bytes, large, earlier)
  return self:read(families, bytes // STEP, large.net_s + 4 * self.runner.least_s, earlier)
end

---@class growth.Trial
---@field small? growth.Reading
---@field large? growth.Reading

---@package
---@param trial growth.Trial It is brought up to date.
---@param small? growth.Reading If it has just been taken.
function Screen:measure(trial, families, bytes, small)
  local patience_s = 4 * self.runner.least_s + PATIENCE * self.byte_s * #families * bytes / STEP
  trial.small = small or self:read(families, bytes // STEP, patience_s, trial.small)
  if not (trial.small.is_cut or trial.small.failure) then
    trial.large = self:read_large(families, bytes, trial.small, trial.large)
  end
end

---@param trial growth.Trial
---@return number? excess_s What the size does not explain; infinite for a failure.
---@return string? failure
local function suspicion_of(trial)
  local small, large = assert(trial.small), trial.large or {}
  local failure = small.failure or large.failure
  if failure then
    return math.huge, failure
  elseif small.is_cut then
    return small.net_s * STEP ^ 2
  end
  local excess_s = large.net_s - small.net_s * STEP * SLACK
  return excess_s >= 2 * small.least_s and excess_s or nil
end

---@param one growth.Family
---@param bytes integer
---@return number? excess_s Nil unless its cost clearly outgrows its size, or it fails.
---@return string? failure
function Screen:try(one, bytes)
  local trial = {}
  self:measure(trial, { one }, bytes)
  local excess_s, failure = suspicion_of(trial)
  local is_steep = failure or trial.small.is_cut or trial.large.net_s >= STEEP * trial.small.net_s
  return is_steep and excess_s or nil, failure
end

---A suspect is taken to a size at which noise will not decide how it shrinks.
---@param one growth.Family
---@param bytes integer
---@return growth.Suspect?
function Screen:suspect(one, bytes)
  for _ = 1, 3 do
    local excess_s, failure = self:try(one, bytes)
    if excess_s and excess_s >= CLEAR * self.runner.least_s then
      return { family = one, bytes = bytes, failure = failure }
    elseif 2 * bytes + family.bytes(one, 1) > self.room_bytes then
      break
    end
    bytes = bytes * 2
  end
end

---A part costs no more than its batch at the small size, so the large size alone often settles it.
---@package
---@param small growth.Reading The whole batch's.
---@return growth.Trial
function Screen:first_trial(part, bytes, small)
  local trial = {}
  if small.is_cut or small.failure then
    self:measure(trial, part, bytes)
    return trial
  end
  trial.small, trial.large = small, self:read_large(part, bytes, small)
  if not suspicion_of(trial) and trial.large.net_s >= 2 * trial.large.least_s then
    trial.small = self:read_small(part, bytes, trial.large, small)
  end
  return trial
end

---@package
---@return growth.Family?
function Screen:halve(families, first, bytes, budget_s)
  local trials = { [families] = first }
  local found = lb.halve {
    parts = { families },
    measure = function(part)
      if trials[part] then
        return self:measure(trials[part], part, bytes)
      end
      trials[part] = self:first_trial(part, bytes, first.small)
    end,
    suspicion = function(part)
      return (suspicion_of(trials[part]))
    end,
    confirm = function()
      return true
    end,
    most = 1,
    budget = budget_s,
  }
  return found[1] and #found[1] == 1 and found[1][1] or nil
end

---Small files go first, so that a steep family is caught where halving is cheap.
---@package
---@return growth.Family? culprit
---@return integer? bytes
function Screen:climb(families, budget_s)
  local trial = {}
  for steps = math.floor(math.log(self.bytes / FIRST_BYTES, STEP) + 1e-9), 0, -1 do
    local bytes = self.bytes // math.tointeger(STEP ^ steps)
    local small = trial.large and not trial.large.is_cut and trial.large or nil
    trial = {}
    self:measure(trial, families, bytes, small)
    local excess_s = suspicion_of(trial)
    local is_ripe = excess_s and (steps == 0 or excess_s >= CLEAR * self.runner.least_s)
    local culprit = is_ripe and self:halve(families, trial, bytes, budget_s)
    if culprit then
      return culprit, bytes
    end
  end
end

---Most batches are cleared by one execution, or by two.
---@param families growth.Family[] Of one extension.
---@param budget_s number For the halving.
---@return growth.Family? culprit The most suspect one.
---@return integer? bytes The size at which it shows.
function Screen:run(families, budget_s)
  local extension, least_s = families[1].extension, self.runner.least_s
  local usual_s = self:family_s(extension)
  local large = self:read(families, self.bytes, 3 * usual_s * #families + 8 * least_s)
  local culprit, bytes
  if large.is_cut or large.failure then
    culprit, bytes = self:climb(families, budget_s)
  elseif large.net_s >= 2 * large.least_s then
    local trial = { large = large, small = self:read_small(families, self.bytes, large) }
    culprit, bytes = suspicion_of(trial) and self:halve(families, trial, self.bytes, budget_s), self.bytes
  end
  if not culprit then
    self.families_s[extension] = (usual_s + large.net_s / #families) / 2
  end
  return culprit, bytes
end

---@package
---@return number seconds What one family of that extension has lately cost.
function Screen:family_s(extension)
  return self.families_s[extension] or self.byte_s * self.bytes / 2
end

---@param extension string
---@return integer count How many families the next batch should hold.
function Screen:batch_size(extension)
  local wanted_s =
    math.max(BATCH_S, BATCH_STARTS * (self.runner.start.cpu_s + self.ballast_s), self.runner.start.wall_s)
  local fitting = self.room_bytes // (self.bytes + runner.BLOCK_BYTES)
  return math.floor(
    math.min(math.max(wanted_s / (self:family_s(extension) + self.file_s), FEWEST), MOST, fitting)
  )
end

---@param of growth.Runner
---@param extension string
---@return growth.Screen
function screen.new(of, extension)
  local self = setmetatable({
    runner = of,
    ballast = {},
    ballast_s = 0,
    room_bytes = of.limits.disk_bytes,
    language_s = {},
    families_s = {},
  }, Screen)
  self.file_s = self:tiny_files_s(extension, FILES_TRIED) / FILES_TRIED
  local short_lines, reading = { family.new(extension, { unit = { family.LETTER, family.NEWLINE } }) }, nil
  local tried_bytes = LARGEST_BYTES // 4
  for _ = 1, 2 do
    reading = self:read(short_lines, tried_bytes, 1, reading)
  end
  self.byte_s = math.max(assert(reading).net_s, of.least_s / 4) / tried_bytes
  self.bytes = math.floor(math.min(math.max(FILE_S / self.byte_s, SMALLEST_BYTES), LARGEST_BYTES))
  self.bytes = 1 << math.floor(math.log(self.bytes, 2) + 0.5)
  return self
end

return screen
