---The style sheet of every page.
return [[
:root {
  color-scheme: light dark; --page: #f7f8fa; --card: #fff; --ink: #1a2029; --dim: #5a6472; --rule: #dde1e7;
  --faint: #eceff3; --accent: #1c5fc4; --good: #15713b; --warn: #8a5700; --bad: #bb2025; --c0: #2268d1;
  --c1: #d4610b; --c2: #0f8f6b; --c3: #a547b8; --c4: #997a00; --c5: #d03a66; --c6: #1791b0; --c7: #697382;
  --warm0: #fbd38d; --warm1: #f9b98a; --warm2: #fde29a; --warm3: #f7a99b; --kernel: #a9d8e6; --same: #e2e6ec;
  --more1: #fbd5d2; --more2: #f7aba5; --more3: #f2817a; --less1: #d3e3fb; --less2: #abcaf7; --less3: #80b0f2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #171c24; --ink: #e4e8ee; --dim: #9aa5b4; --rule: #2d3542; --faint: #222934;
    --accent: #7db2ff; --good: #5fd08a; --warn: #eebb55; --bad: #ff8a85; --c0: #6aa7ff; --c1: #ffa257;
    --c2: #45d1a6; --c3: #d68fe8; --c4: #e0c64d; --c5: #ff7fa3; --c6: #5ccfea; --c7: #a8b2c1;
    --warm0: #7a5214; --warm1: #85441c; --warm2: #6b5a17; --warm3: #84382f; --kernel: #1d5566;
    --same: #2f3845; --more1: #55302f; --more2: #80302d; --more3: #ad2b26; --less1: #293f5e;
    --less2: #254c85; --less3: #1f5ab3;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  -webkit-text-size-adjust: 100%;
  font: 15px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
}
header {
  background: var(--card); border-top: 4px solid var(--accent); border-bottom: 1px solid var(--rule);
}
header > div, main { max-width: 1200px; margin: 0 auto; padding: 22px 24px; }
main { padding-top: 4px; padding-bottom: 64px; }
h1, h2, h3, h4, h5, h6 {
  line-height: 1.25; margin: 1.7em 0 .55em; font-size: 1em; scroll-margin-top: 16px;
}
h1 { margin: 0; font-size: 1.75em; letter-spacing: -.02em; }
h2 {
  font-size: 1.45em; letter-spacing: -.015em; padding-bottom: .35em; border-bottom: 2px solid var(--ink);
}
main > h2:first-child { margin-top: 1em; }
h3 { font-size: 1.25em; letter-spacing: -.01em; }
h4 { font-size: 1.05em; }
h5, h6 { color: var(--dim); }
h2 .dim, h3 .dim { font-weight: 400; }
p, ul { margin: .6em 0; max-width: 80ch; }
ul { padding-left: 1.3em; }
li { margin: .2em 0; }
a { color: var(--accent); text-underline-offset: 2px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 14px; }
nav a {
  padding: 4px 12px; border: 1px solid var(--rule); border-radius: 15px; font-size: .87em;
  color: var(--ink); text-decoration: none;
}
nav a:hover { border-color: var(--accent); color: var(--accent); }
code, pre { font: .88em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
code {
  background: var(--faint); padding: .1em .35em; border-radius: 4px; -webkit-box-decoration-break: clone;
  box-decoration-break: clone;
}
pre, .scroll, figure, details, .checks li {
  background: var(--card); border: 1px solid var(--rule); border-radius: 8px;
}
pre { padding: 12px 14px; overflow-x: auto; tab-size: 4; }
.good { color: var(--good); font-weight: 600; }
.warn { color: var(--warn); font-weight: 600; }
.bad { color: var(--bad); font-weight: 700; }
.dim { color: var(--dim); }
.strong { font-weight: 650; }
#summary + p { font-size: 1.2em; }
#summary + p + .scroll td { padding-top: 3px; padding-bottom: 3px; }
#summary + p + .scroll tr:not(:has(> :first-child .strong)) td { border-color: transparent; }
dl {
  display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); gap: 3px 18px; margin: .7em 0;
  font-size: .94em;
}
dt { color: var(--dim); overflow-wrap: break-word; }
dd { margin: 0; }
.scroll { overflow-x: auto; margin: .7em 0; }
table {
  border-collapse: separate; border-spacing: 0; width: 100%; font-size: .92em;
  font-variant-numeric: tabular-nums;
}
th, td { padding: 7px 11px; text-align: left; white-space: nowrap; vertical-align: baseline; }
th { color: var(--dim); font-size: .88em; font-weight: 600; }
td { border-top: 1px solid var(--faint); }
tbody tr:first-child td { border-color: var(--rule); }
tr > :first-child { position: sticky; left: 0; background: var(--card); font-weight: 600; }
tbody tr:hover td { background: var(--faint); }
td .dim { font-weight: 400; }
.right { text-align: right; }
td.prose { white-space: normal; min-width: 16em; }
td.prose:first-child { position: static; }
.checks {
  display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 8px; padding: 0;
  max-width: none; list-style: none;
}
.checks li { margin: 0; padding: 8px 12px 9px; font-size: .87em; line-height: 1.4; color: var(--dim); }
.checks div { display: flex; justify-content: space-between; gap: 8px; margin-bottom: 2px; }
.checks b { color: var(--ink); font-size: 1.06em; }
.checks span { white-space: nowrap; }
.checks .is-doubt { border-color: var(--warn); }
.checks .is-bad { border-color: var(--bad); box-shadow: inset 0 0 0 1px var(--bad); }
.checks .is-unknown { border-style: dashed; background: none; }
details { margin: .9em 0; padding: 0 14px; }
summary { padding: 9px 0; cursor: pointer; font-weight: 600; font-size: .94em; }
.figures {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); gap: 10px;
  margin: 10px 0;
}
figure {
  margin: 0; padding: 12px 16px; min-width: 0; overflow: hidden; display: flex; flex-direction: column;
}
figcaption { font-weight: 650; font-size: .94em; margin-bottom: 2px; }
.note {
  color: var(--dim); font-size: .82em; line-height: 1.4; margin: auto 0 0; padding-top: 8px;
  max-width: none;
}
.legend {
  display: flex; flex-wrap: wrap; gap: 0 14px; margin: 0; padding: 0; max-width: none; list-style: none;
  font-size: .84em;
}
.legend li { display: flex; align-items: center; gap: 6px; }
.legend svg, .legend b { flex: none; }
.marks { margin-top: 6px; }
.frame { padding: 0 12px; }
.xy { padding: 18px 16px 0 54px; }
.frame > svg { display: block; width: 100%; }
svg { overflow: visible; }
.symbols { position: absolute; width: 0; height: 0; }
.row {
  display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 12px; margin: 7px 0 2px;
  font-size: .85em;
}
.row b { font-weight: 600; }
.row span { color: var(--dim); font-variant-numeric: tabular-nums; }
.axis { color: var(--dim); font-size: .8em; text-align: center; }
.axis.y { text-align: left; margin: 4px 0 -4px; }
]] .. require "linebench.render.html.shape_style" .. [[
.picture { max-width: 100%; align-self: center; margin-top: 6px; border-radius: 9px; background: #fff; }
figure:has(> .flame) { margin: 10px 0; }
.flame { margin-top: 6px; font-size: 12px; line-height: 19px; }
.flame div { display: flex; flex-wrap: wrap; align-content: flex-start; min-width: 0; }
.flame span {
  width: 100%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; text-indent: 3px;
  box-shadow: inset -1px -1px var(--card); cursor: pointer;
}
.flame span:hover { filter: brightness(1.1); }
.flame span:focus { white-space: normal; font-weight: 650; outline: none; }
.flame span:focus::before { content: attr(data-path); }
.flame span:focus::after { content: ": " attr(data-figures); font-weight: 400; }
.flame div:focus-within { width: 100% !important; }
.flame div:has(> div:focus-within) > div:not(:focus-within) { display: none; }
.legend i { width: 11px; height: 11px; border-radius: 2px; }
.warm0 { background: var(--warm0); }
.warm1 { background: var(--warm1); }
.warm2 { background: var(--warm2); }
.warm3 { background: var(--warm3); }
.kernel { background: var(--kernel); }
.same { background: var(--same); }
.more1 { background: var(--more1); }
.more2 { background: var(--more2); }
.more3 { background: var(--more3); }
.less1 { background: var(--less1); }
.less2 { background: var(--less2); }
.less3 { background: var(--less3); }
@media (max-width: 600px) {
  header > div, main { padding-left: 14px; padding-right: 14px; }
  h1 { font-size: 1.45em; }
  h2 { font-size: 1.25em; }
  h3 { font-size: 1.15em; }
  th, td { padding: 7px 9px; }
  figure { padding: 10px 12px; }
  #summary + p { font-size: 1.05em; }
  #summary + p + .scroll { font-size: .92em; }
  #summary + p + .scroll tr > * { padding-left: 5px; padding-right: 5px; }
  .minor { display: none; }
  .checks { grid-template-columns: 1fr 1fr; gap: 6px; }
  .checks div { flex-wrap: wrap; gap: 0 8px; }
  .checks li { padding: 7px 9px; }
}
@media print {
  nav { display: none; }
  .scroll { overflow: visible; }
  figure, tr { break-inside: avoid; }
}
]]
