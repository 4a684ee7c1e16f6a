---@meta linebench
-- API 1 of linebench, for editors that read LuaCATS. docs/api.md is made from this file.

local linebench = {}

---@class lb
local lb = {} -- luacheck: ignore 241

---@param version 1
---@return lb
function linebench.api(version) end

--#region Measuring

---A program and its surroundings. No shell is involved.
---@class lb.Command
---@field name string
---@field argv? string[] Needed unless there is an `executor`.
---@field env? table<string, string|false> Changes to the environment; `false` removes a variable.
---@field directory? string Its working directory.
---@field stdin? string A file to read. Standard input is empty by default.
---@field input? string Bytes to read, in place of `stdin`.
---@field cpus? integer[] The logical cpus that it may run on, counted from 0. Not on macOS.
---@field prepare? string[]|fun() Runs, untimed, before every execution.
---@field check? fun(execution: lb.Execution): string? Sees each output. A complaint has it `rejected`.

---@class lb.Pace
---@field runs? integer Mirrored pairs of rounds, so twice as many executions; 15 by default.
---@field warmup? integer Untimed executions of each command; 3 by default.
---@field settle? number Seconds of quiet first; none by default.
---@field timeout? number Seconds for one execution.
---@field seed? integer Repeats an earlier order.
---@field stdout? string `"pipe"`, the default, is drained and dropped. Or `"null"`, or a file's path.
---@field isolate? boolean Give each execution an empty home, working directory and temporary folder.
---@field keep_home? boolean Let each execution of an isolated command find what the earlier ones left.
---@field executor? fun(command: lb.Command, finer: string?): table Replaces the timer; answers `wall_s`.
---@field schedule? "interleaved"|"turns"|"shared"|"auto" A finer one adds `runs` pairs of its own.
---@field metric? "wall"|"cpu" What `auto` chooses for, and what a finer schedule's `precision` is about.
---@field precision? number Add pairs until every ratio's interval is this narrow: 0.01 is ±1%.
---@field budget? number With `precision`: the most seconds to spend on adding them; 300 by default.

---@class lb.MeasureOptions: lb.Pace
---@field commands lb.Command[]

---What one execution cost.
---@class lb.Cost
---@field wall_s number
---@field user_s number
---@field system_s number
---@field peak_bytes integer The most resident memory that its processes held at once.
---@field largest_process_bytes? integer The peak of its largest process, where that is less.
---@field minor_faults integer
---@field major_faults integer
---@field voluntary_switches integer
---@field involuntary_switches integer
---@field disk_read_bytes integer
---@field stdout_bytes integer
---@field stderr string Its last 4 KB.
---@field exit_code? integer Absent if a signal or the time limit ended it.
---@field signal? integer
---@field timed_out? true
---@field leftovers? true Some of its children outlived it, and were ended.

---@class lb.Sample: lb.Cost
---@field instance string The command's name.
---@field at_s number When it began, from the start of the measurement.
---@field pair? integer
---@field direction? "fwd"|"rev"
---@field threads? number How many were ready to run, on average, where wall time may be inferred.
---@field waiting_s? number With `threads`: how long none was.
---@field metrics? table<string, number> Those that plugins have added.
---@field warmup? true A warm-up is kept only if it failed.

---@alias lb.FailureKind "not_started"|"not_prepared"|"suspended"|"other_work"|lb.EndingKind

---@alias lb.EndingKind "timed_out"|"flooded"|"over_memory"|"signal"|"exit"

---@class lb.Result
---@field samples table<string, lb.Sample[]> Whole executions by command, in the order run.
---@field finer? {schedule: string, samples: table<string, lb.Sample[]>, pairs: integer} Good for ratios only.
---@field fallback? string Why `auto` gave its finer schedule up.
---@field failures table<string, string> Why a command was dropped, which is also warned of. The rest go on.
---@field failure_kinds? table<string, lb.FailureKind|"rejected"> The same, as data. No record has them.
---@field pairs integer
---@field seed integer
---@field stdout string Where the output went.
---@field precision? number The one reached, if one was asked for.
---@field precise? boolean Whether that is enough.
---@field method? {name: string, version: integer} Of a record's: `lb.compare` computes as that record did.

---Times commands, interleaved in mirrored pairs of rounds. Hold `lb.machine.lock` meanwhile.
---@param options lb.MeasureOptions
---@return lb.Result
function lb.measure(options) end

---@class lb.Comparison
---@field verdict "faster"|"slower"|"unclear"
---@field pairs integer
---@field ratio? number Of the totals.
---@field schedule? string The one that gave it, if there was a finer one.
---@field inferred? true It is of the wall time with no other load, and not of the clock's.
---@field negligible? true The difference is clear, but under 0.5%. The verdict is `unclear`.
---@field low? number With `high`, its 95% interval.
---@field high? number
---@field reason? string Why there is no ratio, or no interval.

---Compares `other` over `base`, pair by pair.
---@param result lb.Result
---@param base string
---@param other string
---@param field? string `wall_s`, the default, `user_s`, `system_s`, `peak_bytes`, or a metric.
---@return lb.Comparison
function lb.compare(result, base, other, field) end

---One more figure of every execution. `ab` compares and shows it beside wall time, CPU time and memory.
---@class lb.Metric
---@field name string
---@field title string For a table's row.
---@field read fun(execution: lb.Execution): number? Called after the execution, untimed.
---@field unit? "seconds"|"bytes"|"number" `number` by default.
---@field events? string[] Performance events that `ab` is to count for it, by perf's names.

---@param entry lb.Metric
function lb.register_metric(entry) end

---@class lb.PrintedNumber
---@field name string The same from commit to commit.
---@field value number Above 0.
---@field unit? string
---@field more_is_better? boolean

---Reads a benchmark's output as many numbers, for `reader` in linebench.toml.
---@class lb.NumberReader
---@field name string
---@field read fun(printed: string): lb.PrintedNumber[]? Is given the standard output of every execution.

---@param entry lb.NumberReader
function lb.register_number_reader(entry) end

---@class lb.SweepOptions: lb.Pace
---@field parameters table<string, any[]> The values of each.
---@field commands fun(values: table<string, any>): lb.Command[] Called for each combination.

---One command at one combination. Its figures are medians, absent if it failed.
---@class lb.SweepPoint
---@field name string As `samples` and `lb.compare` know it, such as `tokei threads=2`.
---@field command string
---@field values table<string, any>
---@field failure? string
---@field wall_s? number
---@field user_s? number
---@field system_s? number
---@field peak_bytes? number

---@class lb.Sweep: lb.Result
---@field points lb.SweepPoint[] By combination, then by command.

---Times every combination in one interleaved measurement, so that any two points can be compared.
---@param options lb.SweepOptions
---@return lb.Sweep
function lb.sweep(options) end

---Runs a program once under perf. A frame in brackets, such as `[libc.so.6]`, is code without a name.
---@param options string[]|lb.ProcessOptions
---@return lb.Stack[]? stacks In seconds of CPU, as `lb.blocks.flame` takes them.
---@return string? message Why it failed, or why this machine cannot profile.
function lb.profile(options) end

---A part is a list of items. It is the same table in every call, so it can be a key.
---@class lb.Halving
---@field parts any[][] The first cut, each part measured once already.
---@field measure fun(part: any[]) Once more.
---@field suspicion fun(part: any[]): number? Higher is halved sooner. `math.huge` is a failure, nil none.
---@field confirm fun(part: any[]): any Whether a single suspect is a culprit.
---@field budget? number Seconds; 120 by default.
---@field most? integer How many to find; 10 by default. With 1, a suspect first half spares the second.

---Follows a suspicion down to single items, as the insight `files` does.
---@param options lb.Halving
---@return any[][] found Parts of one item; and parts that fail, although neither half does.
---@return integer unsearched How many suspect parts were left.
function lb.halve(options) end

--#endregion
--#region Counters, corpora and runs

---@return string[] names Of the counters' definitions.
function lb.counters() end

---@return string[] names Of the corpora's definitions.
function lb.corpora() end

---@class lb.Target
---@field target string A corpus's name, or a directory.
---@field extensions? string[] Needed with a directory.

---@class lb.Corpus
---@field name string
---@field directory string Absolute, links resolved.
---@field extensions string[]
---@field pinned boolean
---@field files? integer As its definition declares.
---@field commit? string The checkout's.

---Finds a corpus. One that is absent, or off its pinned commit, is refused.
---@param options lb.Target
---@return lb.Corpus
function lb.corpus(options) end

---Chooses instances as the flags of these names do. Each map may also be a list of that flag's values.
---`args` and `env` need a tagged instance, such as `tokei@fast`. A sweep can change a command's own instead.
---@class lb.Selection
---@field counters? string[] The default set if absent.
---@field keep_home? boolean Let each execution find what the earlier ones left in its folders.
---@field given? table<string, string>|string[] A binary by instance.
---@field label? table<string, string>|string[] What to call a given build, by instance.
---@field definition? table<string, string>|string[] A definition's file by instance.
---@field args? table<string, string[]>|string[] More arguments by instance.
---@field env? table<string, table<string, string>>|string[] Variables by instance.
---@field from_path? boolean Take the counters from PATH, even if some were fetched.

---@class lb.Instance
---@field name string
---@field counter string
---@field binary string
---@field program string The one to time: a copy that no other job can replace, gone when the script ends.
---@field sha256 string
---@field version string
---@field filters_languages boolean Whether it can do the same work without a staged tree.
---@field origin table<string, string> Where the binary came from, as a record has it.
---@field args string[] Its own.
---@field env table<string, string>
---@field extensions? string[] If its definition says that it knows only these.

---@param options? lb.Selection
---@return lb.Instance[]
function lb.instances(options) end

---@class lb.CountOptions
---@field directory string
---@field extensions? string[] With them it gets its same-work flags; without, it runs bare.
---@field by_file? boolean Ask for each file's counts, in place of the totals.
---@field timeout? number Seconds.

---@class lb.FileCounts
---@field lines integer
---@field code? integer With `comments`, if its definition says where they are.
---@field comments? integer
---@field path? string In a reader's `listed`: absolute, or relative to the target.

---@class lb.Counted: lb.Counts
---@field unreported string[]
---@field by_file? table<string, lb.FileCounts> By relative path. The totals are then absent.

---Runs an instance once, untimed and isolated, and reads its counts as its definition says.
---@param instance lb.Instance From `lb.instances`.
---@param options lb.CountOptions
---@return lb.Counted? counted
---@return string? message
---@return lb.FailureKind|"unreadable"|"no_listing"|nil kind
function lb.count(instance, options) end

---@class lb.CommandsOptions: lb.Target, lb.Selection
---@field same_work? boolean `false` for the bare commands. By default, counters with no filter are left out.

---The commands that a run would time, each isolated, ready for `lb.measure`.
---@param options lb.CommandsOptions
---@return lb.Command[]
function lb.commands(options) end

---The isolated command of one instance over a folder as it is now. Cheap enough to ask before each execution.
---@param instance lb.Instance From `lb.instances`.
---@param directory string It runs bare over this.
---@return lb.Command
function lb.command(instance, directory) end

---@class lb.Language
---@field name string
---@field title string
---@field extension string
---@field tokens table<string, string[]> By [role](faults.md#tokens). A list may be empty.

---The languages whose comment marks, quotes and tags linebench knows.
---@param added? string[] A user's files, which add tokens and languages. A faulty one is refused.
---@return lb.Language[] languages By name.
function lb.languages(added) end

---The flags that `linebench run` and `linebench ab` share, with each command's defaults.
---@class lb.JobOptions: lb.Target, lb.Selection
---@field runs? integer
---@field warmup? integer
---@field settle? integer
---@field seed? integer
---@field timeout? number
---@field precision? number|string A fraction, or text such as `"1%"`.
---@field budget? number Seconds.
---@field no_prep? boolean
---@field tolerance? number|string A fraction, or text such as `"1%"`.
---@field stage? boolean
---@field no_stage? boolean
---@field allow_unequal_exclusions? boolean
---@field out? string

---@class lb.RunOptions: lb.JobOptions
---@field control? string
---@field schedule? "interleaved"|"blocks"
---@field expect_identical? string[] Such as `{ "tokei=tokei@dev" }`.
---@field keep_raw? boolean
---@field only_agreed? boolean Do the same work over just the files on which all counters agree.
---@field strict? boolean
---@field against? string

---@class lb.Run
---@field status integer What `linebench run` would exit with.
---@field directory string
---@field record lb.Record

---Does a whole run over one corpus: prints its tables and writes its folder.
---@param options lb.RunOptions
---@return lb.Run
function lb.run(options) end

---@class lb.AbOptions: lb.JobOptions
---@field same_work? boolean
---@field rev? string[] Commits to build, or `"."` for the working tree. `counters` then has one name.
---@field repo? string Their repository; the current one by default.
---@field build? string The shell line that leaves the program at `{binary}`; the definition's by default.
---@field fail_above? number|string|table<string, number> A fraction, text such as `"3%"`, or by metric.
---@field metric? string `wall`, `cpu`, `peak`, `instructions` or a plugin's.
---@field schedule? "auto"|"interleaved"|"turns"|"shared"
---@field layouts? "auto"|"off" With `rev`: `off` judges the plain builds.
---@field fail_on_counts? boolean
---@field why? boolean Find the causes of a slowdown, in `extended.why`.
---@field events? string[] More perf events to compare.
---@field files? integer Compare on each of so many largest files instead. The record is then ab-files.json.
---@field markdown? string A file to append to.

---@class lb.Ab
---@field status integer What `linebench ab` would exit with.
---@field directory string
---@field record table<string, any> What ab.json holds. Its verdicts are in `extended.judgement`.

---Sets the later `counters` against the first, as `linebench ab` does.
---@param options lb.AbOptions
---@return lb.Ab
function lb.ab(options) end

---Each field is the flag of that name.
---@class lb.CompareOptions
---@field commands string[] Command lines. The first is the base.
---@field name? string[]
---@field sweep? string Such as `"n=1,2,4"`.
---@field shell? boolean
---@field setup? string[] One shell line for all, or one for each. So are the next three.
---@field prepare? string[]
---@field conclude? string[]
---@field cleanup? string[]
---@field env? string[] Each `NAME=VALUE`.
---@field output? string
---@field any_output? boolean
---@field input? string
---@field ok_exit? integer[]
---@field same_output? boolean
---@field timeout? number
---@field rev? string[]
---@field repo? string
---@field build? string
---@field fail_above? number|string|table<string, number>
---@field metric? string
---@field schedule? "auto"|"interleaved"|"turns"|"shared"
---@field layouts? "auto"|"off" With `rev`: `off` judges the plain builds.
---@field precision? number|string
---@field budget? number
---@field runs? integer
---@field warmup? integer
---@field settle? integer
---@field seed? integer
---@field why? boolean
---@field events? string[]
---@field markdown? string
---@field export_json? string
---@field no_prep? boolean
---@field out? string Without it nothing is written, and the answer has no `directory`.

---Sets the later commands against the first, as `linebench compare` does.
---@param options lb.CompareOptions
---@return lb.Ab
function lb.compare_commands(options) end

---@class lb.FetchOptions
---@field counters? string[]
---@field corpora? string[]
---@field latest? boolean
---@field allow_elevated? boolean

---@class lb.Fetched
---@field name string
---@field outcome "fetched"|"already here"|"would fetch"|"failed"
---@field path? string
---@field error? string

---Does what `linebench fetch` does.
---@param options lb.FetchOptions
---@return lb.Fetched[]
function lb.fetch(options) end

---@class lb.Census
---@field files integer
---@field lines integer
---@field bytes integer

---Counts a tree as `linebench census` does.
---@param directory string
---@param extensions? string[] Every file by default.
---@return lb.Census
function lb.census(directory, extensions) end

--#endregion
--#region Records

---What run.json holds, under the same keys. A null is an absent key.
---@class lb.Record
---@field stamp string
---@field date string
---@field machine table<string, any> `os`, `kernel`, `cpu`, `logical_cores`, `ram_bytes` and more.
---@field corpus table<string, any> `name`, `checkout` (its folder), `extensions`, `pinned` and more.
---@field settings table<string, any> `runs`, `warmup`, `settle` and more.
---@field instances table[] Each `identity` has `instance` (its name), `counter`, `version` and `sha256`.
---@field counts table[] `lb.Counts`, with `instance` and `set`: `t1` is same work, `t2` out of the box.
---@field measurements table[] One for each instance, table and order; `lb.records.standings` pools them.
---@field extended? table<string, any> Absent from the Rust linebench's. Has `plugins`, and hooks' `data`.
---@field [string] any

---A row of one of a run's tables, both orders pooled. One with `unranked` has no times.
---@class lb.Standing
---@field instance string
---@field unranked? string Why it has no rank.
---@field is_yardstick? boolean It is the census, which has times but no rank.
---@field files? integer
---@field lines? integer
---@field mean_s? number
---@field sigma_s? number
---@field mean_sigma_s? number How well the mean is known.
---@field user_s? number
---@field system_s? number
---@field parallelism? number
---@field lines_per_sec? number
---@field lines_per_cpu_s? number
---@field peak_bytes? integer
---@field ratio? number Its mean over the fastest's.
---@field ratio_sigma? number
---@field versus_fastest? lb.Comparison

---@class lb.Stored
---@field kind string `run`, `insights`, `ab`, or a plugin's.
---@field path string Of its JSON file.

lb.records = {}

---@param directory? string The results folder by default.
---@return lb.Stored[] records At any depth, sorted by path.
function lb.records.list(directory) end

---Reads and checks a record of any kind: a run, an insights session or an `ab`.
---@param path string A result's folder, or its JSON file.
---@return lb.Record|table<string, any>|nil record An `lb.Record` if it is a run.
---@return string? message
function lb.records.read(path) end

---Makes a folder for your own results. A read-only or full one is refused, so call it before measuring.
---@param name string In `output_directory`.
---@param ... string Folders beneath it.
---@return string directory
function lb.records.make_directory(name, ...) end

---Makes a copy that is fit to publish: its text is valid UTF-8, and has `~` for the home folder.
---@generic T
---@param value T Text, or plain data.
---@return T
function lb.records.publishable(value) end

---@param record lb.Record
---@param table? "same-work"|"out-of-the-box" `same-work` by default.
---@return lb.Standing[] rows The fastest first.
function lb.records.standings(record, table) end

---A timed phase of any record of ours, for `lb.compare`.
---@param record table
---@param phase string Such as `t1`, or the name given to `session.measure`.
---@return lb.Result
function lb.records.result(record, phase) end

---A file of yours that sums up the records beneath it. `linebench verify` then takes it, or its folder.
---@class lb.RecordSummary
---@field file string Its name.
---@field verify fun(path: string, check: function, gap: fun(what: string)) `check` is as for a record.

---A row for the summary's table. A `text` shows where the same binary, arguments and variables were timed.
---@class lb.Scores
---@field title string
---@field note? string Goes under the table.
---@field counters {name: string, sha256: string, args: string[]?, env: table?, text: string}[]

---A kind of result of your own, kept as `NAME.json`. `verify` checks its timings, and `report` shows it.
---@class lb.RecordKind
---@field name string
---@field blocks fun(record: table, view: lb.View): lb.Block[] For the terminal and the results page.
---@field data? lb.Shape Of the record's `data`.
---@field verify? fun(record: table, check: fun(holds: any, complaint: string): boolean) Your own checks.
---@field summary? lb.RecordSummary
---@field scores? fun(record: table): lb.Scores?

---@param entry lb.RecordKind
function lb.register_record_kind(entry) end

---@class lb.SessionOptions
---@field kind string From `lb.register_record_kind`.
---@field name string What is measured: the result goes to `KIND/NAME/PLATFORM/STAMP`.
---@field instances? lb.Instance[] The recorded command line names them; added definitions are copied.
---@field untimed? boolean Nothing will be timed, so the machine is neither prepared nor watched.
---@field no_prep? boolean
---@field out? string

---@class lb.Session
---@field measure fun(phase: string, options: lb.MeasureOptions): lb.Result `lb.measure`, kept in the record.
---@field keep_file fun(name: string, bytes: string): string Beside the record. Gives its path from there.

---Locks and prepares the machine, calls `body`, and writes and shows the record. A failed command fails it.
---@param options lb.SessionOptions
---@param body fun(session: lb.Session): any Returns the record's `data`.
---@return {status: integer, directory: string, record: table}
function lb.session(options, body) end

---The sections of a run's report, those of plugins too.
---@param record lb.Record
---@param medium lb.Medium
---@return lb.Block[]
function lb.records.blocks(record, medium) end

--#endregion
--#region Statistics

lb.stats = {}

---@class lb.Summary
---@field count integer
---@field mean number
---@field median number
---@field min number
---@field max number
---@field stddev? number The sample σ. Absent for one value.
---@field variation? number σ over the mean.

---@param values number[] At least one.
---@return lb.Summary
function lb.stats.summarise(values) end

---Interpolates between neighbouring values.
---@param values number[]
---@param fraction number From 0 to 1.
---@return number
function lb.stats.quantile(values, fraction) end

---@param values number[] Above 0.
---@param weights? number[]
---@return number? mean Nil if nothing has weight.
function lb.stats.geometric_mean(values, weights) end

---@class lb.Fit
---@field slope number
---@field intercept number
---@field r_squared number
---@field slope_margin? number Half its 95% interval. Absent for two points.
---@field intercept_margin? number

---Least squares.
---@param x number[]
---@param y number[]
---@return lb.Fit? fit
---@return string? message
function lb.stats.fit_line(x, y) end

--#endregion
--#region Tables and plots

---@alias lb.Medium "terminal"|"markdown"|"html"

---@alias lb.Tone "good"|"warn"|"bad"|"dim"|"strong"

---Always shown as text, never read as markup.
---@alias lb.Inline string|number|lb.Styled|(string|number|lb.Styled)[]

---A part of a report, from `lb.blocks`. Each medium draws it its own way.
---@alias lb.Block table

---@class lb.Styled
---@field text string
---@field tone? lb.Tone
---@field code? boolean A name, a path or a command.
---@field link? string A relative address.

lb.blocks = {}

---@param text lb.Inline
---@param level? integer 1 by default.
---@return lb.Block
function lb.blocks.heading(text, level) end

---@param text lb.Inline
---@return lb.Block
function lb.blocks.paragraph(text) end

---@param items lb.Inline[]
---@return lb.Block
function lb.blocks.list(items) end

---@param items {label: string, value: lb.Inline}[]
---@return lb.Block
function lb.blocks.facts(items) end

---@class lb.Column
---@field title string
---@field align? "left"|"right"

---@param columns (string|lb.Column)[]
---@param rows lb.Inline[][]
---@return lb.Block
function lb.blocks.table(columns, rows) end

---@param title string
---@return lb.Column column For numbers.
function lb.blocks.right(title) end

---@param text string Shown line by line, as it is.
---@return lb.Block
function lb.blocks.code(text) end

---@param items {label: string, state: "ok"|"unsteady"|"doubt"|"bad"|"unknown", text: string}[]
---@return lb.Block
function lb.blocks.checks(items) end

---Folded away in HTML and Markdown until it is opened.
---@param title string
---@param blocks lb.Block[]
---@return lb.Block
function lb.blocks.details(title, blocks) end

---@class lb.Axis
---@field label? string
---@field unit? "number"|"seconds"|"bytes"|"ratio"|"percent" A percent is given as a fraction.
---@field log? boolean
---@field min? number Reach down to here at least.
---@field max? number Reach up to here at least.
---@field ticks? {at: number, label: string}[] In place of round values.

---@class lb.Figure
---@field title string
---@field note? lb.Inline Says how to read it.
---@field x? lb.Axis

---@class lb.Series
---@field name string
---@field points {x: number, y: number, low: number?, high: number?}[]
---@field style? "both"|"line"|"points"|"area"

---@class lb.Plot: lb.Figure
---@field y? lb.Axis
---@field series lb.Series[]
---@field labelled? boolean Each name stands beside its series' last point, in place of a legend.
---@field marks? {x: number, label: string}[]

---Lines or points over two axes. Outside HTML, a table.
---@param options lb.Plot
---@return lb.Block
function lb.blocks.plot(options) end

---@class lb.Dots: lb.Figure
---@field rows {name: string, values: number[], median: number?, low: number?, high: number?}[]

---Each row's values as dots, with their median and its interval. Outside HTML, a table.
---@param options lb.Dots
---@return lb.Block
function lb.blocks.dots(options) end

---@class lb.Boxes: lb.Figure
---@field rows {name: string, values: number[]}[]

---Box plots: each row's median, the middle half of its values, and their range. Outside HTML, a table.
---@param options lb.Boxes
---@return lb.Block
function lb.blocks.boxes(options) end

---@class lb.Bars: lb.Figure
---@field rows {name: string, value: number, text: string?}[]

---@param options lb.Bars
---@return lb.Block
function lb.blocks.bars(options) end

---@class lb.Stack
---@field frames string[] The outermost caller first. A name that ends in `_[k]` is drawn as the kernel's.
---@field value number What was spent in the last frame. Its unit is that of the figure's `x`.
---@field before? number The same in an earlier profile. With it, colours show the change.

---@class lb.Flame: lb.Figure
---@field stacks lb.Stack[]

---A flame graph. Outside HTML, a table of the ten heaviest functions.
---@param options lb.Flame
---@return lb.Block
function lb.blocks.flame(options) end

---@class lb.Picture
---@field title string
---@field format "svg"|"png"|"jpeg"
---@field bytes string The image file's contents.
---@field description string What it shows, for a reader who cannot see it.
---@field note? lb.Inline

---An image, held in the page itself on a white ground. Outside HTML, its description.
---@param options lb.Picture
---@return lb.Block
function lb.blocks.picture(options) end

---@param media lb.Medium[]
---@param block lb.Block
---@return lb.Block block One that the other media leave out.
function lb.blocks.only(media, block) end

lb.render = {}

---Prints them.
---@param blocks lb.Block[]
function lb.render.terminal(blocks) end

---@param blocks lb.Block[]
---@return string
function lb.render.markdown(blocks) end

---@class lb.PageOptions
---@field title string
---@field summary? lb.Inline Goes under the title.

---@param blocks lb.Block[]
---@param options lb.PageOptions
---@return string page Whole, and needing no other file.
function lb.render.html(blocks, options) end

---Draws a figure alone, for `lb.files.write`. It is light or dark as the reader's system is.
---@param figure lb.Block A plot, dots, boxes, bars, a flame graph or a picture.
---@return string svg Whole, and needing no other file.
function lb.render.svg(figure) end

---Nil, an infinity and NaN read `n/a`.
lb.format = {}

---@param value? number
---@param sigma? number
---@return string text `10.4 ms ± 0.6`
function lb.format.seconds(value, sigma) end

---@param value? number
---@param sigma? number
---@return string text `1.94x ± 0.14`
function lb.format.ratio(value, sigma) end

---@param value? number
---@return string text `1.5 MB`, in powers of 1024.
function lb.format.bytes(value) end

---@param value? number
---@return string text `214.9M`
function lb.format.compact(value) end

---@param value? number A fraction.
---@return string text `0.2%`
function lb.format.percent(value) end

---@param value? number A fraction.
---@return string text `+37.9%`
function lb.format.change(value) end

---@param value? number Rounded to a whole one.
---@return string text `3,556`
function lb.format.grouped(value) end

--#endregion
--#region Commands and arguments

---@class lb.Argument
---@field name string
---@field help string
---@field optional? boolean
---@field many? boolean It takes the remaining words, as a list.

---@class lb.Flag
---@field name string Without the dashes.
---@field help string
---@field short? string One letter.
---@field value? string What the help calls its value. Without one it is a switch.
---@field type? "integer"|"number"|"percent"|"list"|"extensions"|"path" Text by default.
---@field least? number
---@field choices? string[]
---@field parse? fun(typed: string): any, string? In place of `type`: the value, or nil and what is expected.
---@field repeats? boolean Its values make a list.
---@field default? any

---Values are found under their names, with underscores for dashes. Flags called `out`, `counters-dir`,
---`corpus-path`, `add` (which repeats) and `yes` also change those settings.
---@class lb.Usage
---@field summary string One line.
---@field description? string For its own help.
---@field arguments? lb.Argument[]
---@field flags? lb.Flag[]
---@field instance_flags? boolean It takes `--counters`, `--given` and the rest, as `args.selection`.
---@field refuses? table<string, string> Flags that users may expect, each with why it is not taken.

---Reads a script's words. A misuse is refused, and `--help` ends the script.
---@param options lb.Usage
---@return table<string, any> args
function lb.arguments(options) end

---An exit status, or a table with one and with what `--json` prints.
---@alias lb.Outcome integer|{status: integer?, json: any}

---@class lb.CommandEntry: lb.Usage
---@field name string
---@field order? number Its place in the help; 1000 by default.
---@field run? fun(args: table<string, any>): lb.Outcome?, string? Nil and a message is a failure.
---@field commands? lb.CommandEntry[] Subcommands, in place of `run`.
---@field verbatim? boolean The words after its first argument are left unread, in `args.rest`.
---@field uses_data_directory? boolean Make the data directory and its conf first.
---@field prints_document? boolean Keep stdout for `lb.console.output`: notices and lines go to stderr.

---@param entry lb.CommandEntry
function lb.register_command(entry) end

--#endregion
--#region Channels, readers and definitions

---@class lb.ChannelRequest
---@field counter string
---@field binary_name string
---@field acquisition table<string, any> The definition's `[acquisition]`, with paths as typed.
---@field version? string The one to fetch, which `--latest` may have raised.
---@field system "linux"|"macos"|"windows"
---@field arch string `x86_64` or `arm64`.
---@field staging_directory string Empty, and removed afterwards.
---@field staging_path string In that directory.

---@class lb.Staged
---@field path? string `staging_path` by default.
---@field source? string Its name where it came from. An archive's name has it unpacked.
---@field digest? string The sha256 that its publisher gives.
---@field checksum_files? table<string, string> Their text by name. Each must vouch for `source`.
---@field built_with? string The compiler, if it was built here.
---@field version? string For a definition that declares none.
---@field in_place? boolean The binary stays at `path`, which is outside the staging directory.

---`keys` gives the kind of each key in `[acquisition]`: `text`, `list`, `table`, `boolean` or `integer`, with
---`?` after it if it is optional. `name`, `version` and `sha256` are optional unless listed.
---If this machine can never have the counter, `fetch` returns nil, the reason and `"unavailable"`.
---@class lb.Channel
---@field name string
---@field keys? table<string, string>
---@field fetch fun(request: lb.ChannelRequest): lb.Staged|true|nil, string?, string? A file, or why not.
---@field validate? fun(acquisition: table): string?, string? A wrong key, and words that read on from it.
---@field check? fun(): any, string? Whether this machine has what it needs, or what is lacking.
---@field latest? fun(acquisition: table): string?, string? The newest version. Not asked under `--offline`.
---@field extension? fun(acquisition: table): string? The stored binary's, such as `pl`.

---@param entry lb.Channel
function lb.register_channel(entry) end

---@class lb.Counts
---@field files integer
---@field lines integer Code, comments and the buckets must add up to it.
---@field code integer
---@field comments integer
---@field buckets? table<string, integer> Such as `blanks`.
---@field unreported? ("files"|"lines"|"comments")[] What the counter does not tell, and is not judged on.
---@field listed? lb.FileCounts[] For a reader with `lists_files`.

---@class lb.Reader
---@field name string What a definition's `output` says.
---@field read fun(output: string, options: table): lb.Counts?, string? The counts, or nil and why.
---@field options? lb.Shape Of the definition's `[reader]` table.
---@field lists_files? fun(options: table): boolean Whether its counts will have `listed`.

---@param entry lb.Reader
function lb.register_reader(entry) end

---Adds a counter or a corpus.
---@param name string
---@param source string Its TOML text, whose `name` is the same.
function lb.register_definition(name, source) end

--#endregion
--#region Sections, insights and hooks

---@class lb.View
---@field medium lb.Medium
---@field history? fun(): lb.EarlierRun[] For a run's section: the earlier runs of its corpus, oldest first.
---@field against? string The stamp that `--against` named.
---@field record? table<string, any> For an insight: its whole session.

---@class lb.EarlierRun
---@field stamp string
---@field date string
---@field path string For `lb.records.read`.
---@field is_local boolean It held a build or arguments of the user's own.
---@field obstacle? string Why its times cannot be held against this run's.
---@field standings lb.Standing[] Of the same work.

---What a section of the whole results page is handed.
---@class lb.Page
---@field runs integer
---@field sessions integer Of insights.
---@field machines {title: string, is_local: boolean, corpora: lb.PageCorpus[]}[]
---@field others {kind: string, record: table, link: string}[] Plugins' newest, by name and machine.

---@class lb.PageCorpus
---@field name string
---@field run? {record: lb.Record, link: string} The newest.

---@class lb.Section
---@field name string
---@field blocks fun(subject: lb.Record|lb.Page, view: lb.View): lb.Block[]?
---@field scope? "run"|"page" Drawn for each run, by default, or once on the results page.
---@field order? number 1000 by default. A run's own sections are between 100 and 600.

---@param entry lb.Section
function lb.register_section(entry) end

---An instance, as an insight sees it.
---@class lb.Subject
---@field name string
---@field binary string
---@field corpus table<string, any> As a record has it.
---@field counts? lb.Counts Of the same work, if they could be read.
---@field command lb.Command The same work over the corpus.
---@field empty_command lb.Command The same over a directory with no files.
---@field run fun(changes: table?): lb.Execution `lb.process.run` on `command`. A failure is the instance's.

---What the built-in insights measure with. Name each command after its instance.
---@class lb.Probe
---@field corpus table<string, any> As a record has it.
---@field scratch string An empty folder.
---@field each fun(job: fun(subject: lb.Subject): any, string?): any[] For the instances that have not failed.
---@field time fun(label: string, options: lb.Timing): table[] Kept and verified. Gives rows with `median_s`.
---@field sample fun(options: lb.Timing): table<string, lb.Execution[]> Interleaved, and not kept.
---@field keep_file fun(name: string, bytes: string): string Beside the record. Gives its path from there.

---@class lb.Timing
---@field commands lb.Command[]
---@field runs? integer
---@field warmup? integer
---@field timeout? number

---Its rows are kept in insights.json, as `extended.data[name]`. Each gains its `instance`. The reason for a
---missing row follows the instance's name: `is a script`.
---@class lb.Insight
---@field name string What `--only` says.
---@field summary string One line.
---@field measure? fun(subject: lb.Subject): table?, string? A row of plain data, or nil and why not.
---@field measure_all? fun(probe: lb.Probe): table[]?, string? In its place: all rows, each with `instance`.
---@field blocks? fun(rows: table[], view: lb.View): lb.Block[]? Below its heading; a table by default.
---@field verify? fun(row: table): string? What is wrong with a row, for `linebench verify`.
---@field tool? string A program that it needs on PATH.
---@field obstacle? fun(): string? Why this machine cannot measure it.
---@field only_when_named? boolean It is left out unless `--only` names it.
---@field order? number 1000 by default.

---@param entry lb.Insight
function lb.register_insight(entry) end

---A run's plan has every field. Other kinds have those that apply to them.
---@class lb.Plan
---@field kind string Of the record.
---@field corpus? table<string, any> As a record has it.
---@field instances? table[] As a record has them.
---@field control? string
---@field runs? integer
---@field warmup? integer
---@field settle? integer
---@field schedule? string
---@field seed? integer

---Called around each session, which is one for each corpus of a `run` or an `lb.run`.
---@class lb.Hook
---@field name string
---@field kinds? string[] The kinds of record that it is called for, such as `"ab"`; `{ "run" }` by default.
---@field before_run? fun(plan: lb.Plan): nil, string? Nil and a message, or an error, stops the run.
---@field after_run? fun(record: lb.Record): any Plain data, kept as `extended.data[name]`.
---@field order? number 1000 by default.

---@param entry lb.Hook
function lb.register_hook(entry) end

--#endregion
--#region The console and endings

---The program's version.
---@type string
lb.version = ""

---@class lb.Settings
---@field offline boolean
---@field dry_run boolean
---@field json boolean
---@field data_directory string
---@field counters_directory string
---@field results_directory string Where results are read.
---@field output_directory string Where they are written: under `--dry-run`, a temporary folder.
---@field executable string This program.

---@return lb.Settings
function lb.settings() end

---Control characters are spelled out. Under `--json` all but `output` goes to standard error.
lb.console = {}

---@param ... string|number|{text: string, tone: lb.Tone?}
function lb.console.line(...) end

---@param title string
function lb.console.heading(title) end

---@param message string
function lb.console.warn(message) end

---Writes to standard error.
---@param message string
function lb.console.error(message) end

---Writes to standard output, byte for byte.
---@param bytes string
function lb.console.output(bytes) end

---Shows, on a terminal, one line that the next output replaces.
---@param message? string Nil clears it.
function lb.console.status(message) end

---@param question string
---@return boolean? agreed True under `--yes`; nil with no terminal to ask.
function lb.console.confirm(question) end

---Hold it in a `<close>` variable.
---@class lb.Progress
---@field update fun(self: lb.Progress, done: number, total: number)

---@param label string
---@return lb.Progress
function lb.console.progress(label) end

---The exit statuses 0 to 3, and 130.
---@type {done: integer, failed: integer, refused: integer, inconclusive: integer, interrupted: integer}
lb.exit = { done = 0, failed = 1, refused = 2, inconclusive = 3, interrupted = 130 }

---Stops with exit status 2, because of what was asked or given.
---@param format string As for `string.format`.
---@param ... any
function lb.refuse(format, ...) end

---Stops with exit status 1, because the work went wrong.
---@param format string As for `string.format`.
---@param ... any
function lb.fail(format, ...) end

---Like `pcall`, for refusals and failures alone. Other errors and interrupts pass through.
---@param action function
---@param ... any
---@return boolean ok
---@return any ... The action's results, or the message and the exit status.
function lb.attempt(action, ...) end

---Ctrl-C ends only the action, so that its results can still be written. No program can be started after it.
---@param action function
---@return boolean is_interrupted Then end with `lb.exit.interrupted`.
function lb.until_interrupted(action) end

--#endregion
--#region Processes, the machine and HTTP

---@class lb.ProcessOptions
---@field argv string[]
---@field name? string Not used; it lets a command of `lb.commands` be run.
---@field env? table<string, string|false> This and the next four are as in `lb.Command`.
---@field directory? string
---@field stdin? string
---@field input? string
---@field cpus? integer[]
---@field stdout? string `"capture"` by default. Or `"pipe"`, `"null"`, `"inherit"`, or a file's path.
---@field stdout_limit? integer It is stopped once it has written more; 64 MB by default.
---@field stderr? "tail"|"null"|"stdout"|"inherit" `tail` by default.
---@field timeout? number Seconds.
---@field memory_limit? integer It is stopped once it and its children hold more bytes. Polled every 10 ms.
---@field isolate? boolean Give it an empty home, working directory and temporary folder.
---@field poll_ms? integer Sample its resident memory this often.
---@field events? string[] Performance events to count, by perf's names. Linux only.
---@field events_user_only? boolean Count them in user space alone.

---@class lb.Execution: lb.Cost
---@field failure? string Absent if it succeeded. Reads on from the program's name.
---@field failure_kind? lb.FailureKind
---@field stdout? string If it was captured.
---@field flooded? true It wrote more than `stdout_limit`.
---@field over_memory? true It held more than `memory_limit`.
---@field suspended? true It was suspended meanwhile, so its times mean nothing.
---@field stopped? true A signal stopped it. Left so, it is ended at its time limit, or with none in 2 s.
---@field stderr_bytes integer How much it wrote to stderr, when the end of that is kept; 0 otherwise.
---@field stderr_head? string The first 1 KB of that, when `stderr` is not the whole.
---@field memory? {polls: integer, samples: integer[], tree_samples: integer[]} With `poll_ms`, in bytes.
---@field events? {event: string, count: integer?, running_pct: number?, error: string?}[] With `events`.

lb.process = {}

---@param options string[]|lb.ProcessOptions
---@return lb.Execution? execution However it ended.
---@return string? message Why it could not be started.
function lb.process.run(options) end

---@param options string[]|lb.ProcessOptions
---@return string? stdout Nil unless it succeeded.
---@return string? message
function lb.process.output(options) end

---@param name string
---@return string? path Absolute. Relative folders on PATH are passed over.
function lb.process.which(name) end

---@param argv string[]
---@return string line For the user to paste into a shell.
function lb.process.quote(argv) end

---@param seconds number
function lb.process.sleep(seconds) end

---@return number seconds On a clock that never goes back.
function lb.process.clock() end

lb.machine = {}

---@type "linux"|"macos"|"windows"
lb.machine.system = "linux"

---`x86_64` or `arm64`.
---@type string
lb.machine.arch = ""

---@return integer[] cpus The logical ones that may be used, counted from 0.
function lb.machine.cpus() end

---@param directory? string Whose disk is described; the working directory by default.
---@return table<string, any> machine As a record has it.
---@return table<string, any> details As its `extended.machine`.
function lb.machine.describe(directory) end

---@return {cpus: integer[], is_strong: boolean}[]? cores The physical ones, efficiency cores last.
---@return string? message
function lb.machine.cores() end

---Drops a file's contents from the page cache, on Linux.
---@param path string
---@return boolean done
function lb.machine.evict(path) end

---Waits until no other linebench is measuring, and makes others wait. `lb.run` does this itself.
---@return table lock Hold it in a `<close>` variable.
function lb.machine.lock() end

---@class lb.HttpRequest
---@field url string
---@field headers? table<string, string>
---@field token? string A bearer token. It does not follow a redirect.
---@field path? string The body goes to this file.
---@field label? string Shows progress under this name.
---@field limit_bytes? integer 16 MB by default, or 1 GB for a file.

---@class lb.HttpResponse
---@field status integer
---@field headers table<string, string> By lower-case name.
---@field body string

lb.http = {}

---Follows redirects, and retries a server error. It heeds `--offline` and `--dry-run`.
---@param options lb.HttpRequest
---@return lb.HttpResponse? response Only for a 2xx status.
---@return string? message
---@return integer? status Of an answer that was not 2xx.
function lb.http.get(options) end

---Ask this before starting a program that uses the network.
---@return true? allowed
---@return string? message
function lb.http.may_connect() end

--#endregion
--#region Files

---A write that fails stops with exit status 1. Missing folders are made.
lb.files = {}

---@param path string
---@param limit_bytes? integer A larger file is not read.
---@return string? bytes
---@return string? message
function lb.files.read(path, limit_bytes) end

---The file is whole afterwards, or as it was. A device such as /dev/stdout is written in place.
---@param path string
---@param bytes string
function lb.files.write(path, bytes) end

---Call it before you write over a file that may be the user's own: that is copied to `PATH.kept`.
---@param path string
---@param signature string Text that only your own files hold.
function lb.files.keep_foreign(path, signature) end

---@param from string A file. One that cannot be read is refused.
---@param to string
function lb.files.copy(from, to) end

---@param path string A file or a whole folder. Links are not followed.
function lb.files.remove(path) end

---@param path string
function lb.files.make_directory(path) end

---@param path string
function lb.files.make_runnable(path) end

---@param path string
---@return "file"|"directory"|"other"|nil kind Nil if nothing is there.
function lb.files.kind(path) end

---@param path string
---@return {kind: string, size: integer, modified_s: integer}?
function lb.files.info(path) end

---@param path string
---@return string[] names Sorted. Empty if there is no such folder.
function lb.files.list(path) end

---@param path string
---@return string[] paths Of all the files beneath it, relative and sorted.
function lb.files.walk(path) end

---@return string directory A new empty one, removed when the command ends.
function lb.files.scratch() end

---Paths have forward slashes on every system.
lb.paths = {}

---@param path string
---@param ... string
---@return string
function lb.paths.join(path, ...) end

---@param path string It may start with `~`.
---@return string
function lb.paths.absolute(path) end

---@param path string
---@return string? resolved Absolute, with every link followed. Nil if nothing is there.
function lb.paths.resolve(path) end

---@param path string
---@return string name The last component.
function lb.paths.name(path) end

---@param path string
---@return string
function lb.paths.parent(path) end

---@param path string
---@return string stem
---@return string? extension Without the dot.
function lb.paths.split_extension(path) end

---@param path string
---@return string shown Relative to the working directory, if it lies inside.
function lb.paths.for_display(path) end

---The files of a plugin that is a folder, whether on disk or bundled.
lb.resources = {}

---@param plugin string Its name.
---@param path string
---@return string? bytes
---@return string? message
function lb.resources.read(plugin, path) end

---@param plugin string
---@param folder? string
---@return string[] paths Of all the files beneath it, relative and sorted.
function lb.resources.list(plugin, folder) end

---@param plugin string
---@param folder string
---@param to string
function lb.resources.copy(plugin, folder, to) end

--#endregion
--#region Formats, shapes and text

lb.json = {}

---Null inside a list. In an object, null reads as an absent key.
---@type userdata
lb.json.null = nil

---@param source string
---@return any value
---@return string? message
function lb.json.decode(source) end

---@param path string
---@return any value
---@return string? message
function lb.json.read(path) end

---@param value any
---@return string line With its keys sorted.
function lb.json.encode(value) end

---Marks a table as an object, since an empty one is otherwise written `[]`.
---@param map? table
---@return table
function lb.json.object(map) end

lb.toml = {}

---@param source string
---@return table? value
---@return string? message With line and column.
function lb.toml.decode(source) end

---@param value table
---@return string
function lb.toml.encode(value) end

---Refuses the file, naming the line of that place in it.
---@alias lb.RefuseAt fun(place: (string|integer)[], complaint: string)

---Reads a user's file. One that is not of that shape is refused with its line.
---@param path string
---@param shape lb.Shape
---@return any value
---@return lb.RefuseAt refuse_at
function lb.toml.read(path, shape) end

---As `lb.toml.read`, for text in hand.
---@param source string
---@param shape lb.Shape
---@param name string What messages call it.
---@return any value
---@return lb.RefuseAt refuse_at
function lb.toml.parse(source, shape, name) end

lb.csv = {}

---@param source string
---@return string[][]? rows
---@return string? message
function lb.csv.decode(source) end

---@class lb.Sheet
---@field columns string[]
---@field rows table<string, string>[] Each row's cells, by column.
---@field lines integer[] Where each row starts.
---@field separator string

---Reads the rows under a header. Commas, semicolons or tabs separate the cells, or what a `sep=` line says.
---@param path string
---@return lb.Sheet? sheet
---@return string? message
function lb.csv.read(path) end

---As `lb.csv.read`, passing over a title: the header is the first line that names most of `columns`.
---@param path string
---@param columns string[] The sheet gets these spellings, whatever the file's letter case and spacing.
---@return lb.Sheet? sheet
---@return string? message
function lb.csv.read_columns(path, columns) end

---Reads columns of numbers, with decimal points or commas and grouped digits. Ambiguity is an error.
---@param sheet lb.Sheet
---@param kinds table<string, "integer"|"number"> By column.
---@return table<string, number>[]? rows An empty cell is absent.
---@return string? message With the line and the cell.
function lb.csv.numbers(sheet, kinds) end

---Text that a spreadsheet would run as a formula gets an apostrophe first.
---Control characters other than tabs and line endings are spelled out.
---@param rows (string|number|boolean)[][]
---@return string
function lb.csv.encode(rows) end

---Describes plain data, to check it.
---@alias lb.Shape table

lb.shape = {}

---@type lb.Shape
lb.shape.any = {}

---@type lb.Shape
lb.shape.boolean = {}

---@type lb.Shape
lb.shape.integer = {}

---@type lb.Shape
lb.shape.number = {}

---@type lb.Shape
lb.shape.string = {}

---@param least integer
---@return lb.Shape
function lb.shape.integer_from(least) end

---@param choices string[]
---@return lb.Shape
function lb.shape.one_of(choices) end

---@param shape lb.Shape Of each item.
---@return lb.Shape
function lb.shape.list(shape) end

---@param shape lb.Shape Of each value; the keys are free.
---@return lb.Shape
function lb.shape.map(shape) end

---@param fields table[] Each `{ "key", shape }`, perhaps with `optional = true` or a `default`.
---@return lb.Shape
function lb.shape.table(fields) end

---@param shape lb.Shape
---@param rule fun(value: any): any, string? The value to keep, or nil and words that read on from its name.
---@return lb.Shape
function lb.shape.refine(shape, rule) end

---@param value any
---@param shape lb.Shape
---@return any checked A copy with the defaults filled in, or nil.
---@return string? message
function lb.shape.check(value, shape) end

lb.hash = {}

---@param bytes string
---@return string hex
function lb.hash.sha256(bytes) end

---@param path string
---@return string? hex
---@return string? message
function lb.hash.sha256_file(path) end

lb.gzip = {}

---@param bytes string
---@param level? integer From 1 to 9; 6 by default.
---@return string
function lb.gzip.compress(bytes, level) end

lb.text = {}

---@param text string
---@return string
function lb.text.trim(text) end

---@param text string
---@return string[] lines Without a BOM, LF or CRLF.
function lb.text.lines(text) end

---@param count integer
---@param noun string One whose plural adds an s.
---@return string phrase `3,556 files`
function lb.text.count(count, noun) end

---@param text string
---@return integer columns On a terminal, where a wide character takes two and a combining one none.
function lb.text.width(text) end

---@param items string[]
---@param conjunction? string `and` by default.
---@return string phrase `a, b and c`
function lb.text.enumerate(items, conjunction) end

---@param typed string
---@param known string[]
---@return string advice The likely name, or else all of them.
function lb.text.suggest(typed, known) end

--#endregion
--#region Lists and maps

---None changes its arguments but `extend`.
lb.tables = {}

---@generic T, U
---@param list T[]
---@param convert fun(item: T, index: integer): U? An item converted to nil is dropped.
---@return U[]
function lb.tables.map(list, convert) end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[]
function lb.tables.filter(list, keep) end

---@generic T
---@param list T[]
---@param matches fun(item: T): any
---@return T? first
function lb.tables.find(list, matches) end

---@param list any[]
---@param wanted any
---@return integer? index
function lb.tables.index_of(list, wanted) end

---@param list table[]
---@param field string
---@return any[] values That field of each item that has it.
function lb.tables.pluck(list, field) end

---@generic T
---@param list T[] Grows.
---@param more? T[]
---@return T[] list
function lb.tables.extend(list, more) end

---@generic T
---@param ... T[]?
---@return T[]
function lb.tables.concat(...) end

---@generic T
---@param list T[]
---@return T[] distinct In order of first appearance.
function lb.tables.unique(list) end

---Equal items keep their order.
---@generic T
---@param list T[]
---@param key fun(item: T): number|string
---@return T[]
function lb.tables.sorted_by(list, key) end

---@param map table<string, any>
---@return string[] sorted
function lb.tables.keys(map) end

---@param ... table? Later ones win.
---@return table
function lb.tables.merge(...) end

--#endregion

return linebench
