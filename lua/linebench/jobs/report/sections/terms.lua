local blocks = require "linebench.render.blocks"
local tables = require "linebench.base.tables"

local TERMS = {
  { "instance", "A counter's definition and one binary, under the name that the tables show." },
  { "same work", "Every instance gets the corpus's languages, and the flags that turn its extras off." },
  { "out of the box", "Default flags, so a ratio mixes speed with how much each counter chose to do." },
  {
    "wall",
    "The mean time from start to exit, ± one σ from one execution to the next, both orders pooled.",
  },
  {
    "vs fastest",
    "Its wall over the fastest's, ± one σ propagated from the two. A ratio whose ± reaches 1.00 is within "
      .. "the noise.",
  },
  {
    "paired 95%",
    "The 95% interval of that ratio, from executions that ran side by side and so shared the machine's "
      .. "noise. Interleaved runs only.",
  },
  { "vs reading", "Its wall over that of the census, which only reads the files and is never ranked." },
  { "cpu", "User and system time together, over all threads." },
  { "parallelism", "cpu over wall: how many cores were kept busy." },
  { "peak", "The most resident memory of any execution." },
  { "lines/s", "The lines that the instance reported, over its wall." },
  { "drift", "The gap between the control's time at the start and at the end." },
  { "order effect", "The widest gap between an instance's means in the two orders." },
  { "halves", "The widest gap between an instance's earlier rounds and its later ones." },
  { "equal work", "Whether the same-work counts agree, within the corpus's tolerance." },
  {
    "since the last run",
    "Each same-work time against that instance's newest earlier one on the same cpu, commit and disk. The ± "
      .. "is one σ of the change in the mean.",
  },
  {
    "within the noise",
    "The change cannot be told from the machine's own shift, which the control shows. Between interleaved "
      .. "runs the paired ratio to the control decides, at 95%; otherwise three σ do.",
  },
}

---@type Section
return {
  scope = "page",
  order = 2100,
  blocks = function(arranged)
    local facts = tables.map(TERMS, function(term)
      return { label = term[1], value = term[2] }
    end)
    return arranged.has_counters and { blocks.heading("Terms"), blocks.facts(facts) } or {}
  end,
}
