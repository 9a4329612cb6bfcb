#include "analysis/report/page/style.hpp"

namespace portune::analysis::report {
namespace {

// The series' colours follow Okabe and Ito's palette for colour-blind readers. Heat is one hue that
// varies in lightness.
constexpr Literal rules = R"css(
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #1a2029; --muted: #5b6573; --rule: #e2e5ea;
  --faint: #f1f3f6; --accent: #0072b2; --alarm: #b83c00; --warning: #8a6100; --good: #00704f;
  --c0: #0072b2; --c1: #d99000; --c2: #009e73; --c3: #c4619a; --c4: #3fa9e0; --c5: #d55e00;
  --c6: #4b5563;
  --h0: #f3f8fc; --h1: #deecf7; --h2: #c3dcf0; --h3: #a0c8e6; --h4: #76aed8; --h5: #3379b5;
  --h6: #1f609c; --h7: #124679; --on-hot: #fff;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #181e27; --ink: #e5e9ef; --muted: #9aa5b4; --rule: #2c3542;
    --faint: #202833; --accent: #56b4e9; --alarm: #ff8f5a; --warning: #f0c14b; --good: #3ecf9f;
    --c0: #56b4e9; --c1: #e69f00; --c2: #2fc596; --c3: #e08fbd; --c4: #f0e442; --c5: #f07b3a;
    --c6: #c3cad4;
    --h0: #1b2532; --h1: #1d3249; --h2: #204162; --h3: #24527d; --h4: #2a659a; --h5: #5a9fd4;
    --h6: #82bbe5; --h7: #b0d7f3; --on-hot: #0f1319;
  }
}

* { box-sizing: border-box; print-color-adjust: exact; }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: break-word;
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
header, main, nav div { max-width: 1180px; margin: 0 auto; padding: 0 20px; }
header { padding-block: 24px 8px; }
h1 { margin: 0; font-size: 26px; line-height: 1.2; }
h2 { margin: 0 0 8px; font-size: 19px; }
header p { margin: 4px 0 0; color: var(--muted); }
a { color: var(--accent); }
nav { position: sticky; top: 0; z-index: 2; background: var(--page); }
nav div { display: flex; gap: 20px; padding-block: 10px; overflow-x: auto; white-space: nowrap; }
nav a { text-decoration: none; font-weight: 600; font-size: 14px; }
section { margin: 4px 0 16px; padding: 18px 20px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px; scroll-margin-top: 48px; }
small { display: block; color: var(--muted); font-size: 12px; font-weight: 400; }
code { font: 12px/1.6 ui-monospace, monospace; overflow-wrap: anywhere; }
.note { max-width: 96ch; margin: 4px 0 12px; color: var(--muted); font-size: 14px; }

.findings { margin: 0 0 14px; padding: 0; list-style: none; }
.findings li { margin: 6px 0; padding: 8px 12px; background: var(--faint);
  border-left: 4px solid var(--tone); border-radius: 4px; }
.findings details { border: 0; padding: 0; }
.findings summary { padding: 0; }
.findings details p { margin: 6px 0 0 15px; }
.findings li > b, .findings summary > b, b.alarm, b.good { color: var(--tone); }
.alarm { --tone: var(--alarm); } .warning { --tone: var(--warning); } .good { --tone: var(--good); }
.plain { --tone: var(--muted); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(136px, 1fr)); gap: 12px 20px; }
.tiles b { display: block; font-size: 26px; line-height: 1.25; }
.tiles + .scroll { max-width: 720px; margin-top: 12px; }

details { border-top: 1px solid var(--rule); }
details[open] { padding-bottom: 12px; }
details details { margin-left: 16px; }
summary { padding: 8px 0; cursor: pointer; }
summary > * { unicode-bidi: isolate; }
summary > span { margin-left: 8px; color: var(--muted); font-size: 14px; }

.scroll { overflow-x: auto; }
table { font-size: 14px; }
th { text-align: left; font-weight: 400; }
thead th { color: var(--muted); font-size: 12px; font-weight: 600; vertical-align: bottom; }
.list { width: 100%; margin-bottom: 8px; border-collapse: collapse; }
.list :is(th, td) { padding: 5px 20px 5px 0; }
.list tr > :last-child { padding-right: 0; }
.list tbody tr { border-top: 1px solid var(--rule); vertical-align: baseline; }
.list tbody th { min-width: 9em; }
/* However long a name is, it must leave room for the figures. */
.list tbody tr > :not(:last-child, .number), .map tbody th { max-width: 24em; }
.list td:last-child:not(.number) { min-width: 12em; overflow-wrap: anywhere; }
/* Each problem has a table of its own, and their columns should line up. */
#winners .list tbody th { width: 16em; }
#winners .list td.number { width: 8.5em; }
.number { text-align: right; white-space: nowrap; }
.settings > * { display: inline-block; margin-right: 4px; }
.settings:has(b) span { color: var(--muted); }
.bar { display: inline-flex; gap: 8px; align-items: center; white-space: nowrap; }
.bar > :first-child { min-width: 3.2em; text-align: right; }
.bar > :last-child { width: 80px; height: 8px; background: var(--faint); }
.bar i { display: block; height: 100%; background: var(--accent); }
.tree { max-width: 720px; margin-top: 8px; }
.tree .list tbody tr { border: 0; }
.tree .list tbody :is(th, td) { padding-block: 0; }
.branch { display: block; padding: 2px 0 2px calc(var(--depth) * 18px);
  background: repeating-linear-gradient(90deg, transparent 0 5px, var(--muted) 0 6px,
    transparent 0 18px) 0 / calc(var(--depth) * 18px) no-repeat; }

.map { border-spacing: 2px; }
.map thead th { max-width: 10em; padding: 2px 4px; text-align: center; }
.map td { width: 92px; min-width: 56px; padding: 5px 4px; text-align: center; border-radius: 3px;
  font-size: 13px; }
.map tr > :first-child { position: sticky; left: 0; padding: 0 12px 0 0; text-align: left;
  background: var(--card); box-shadow: -2px 0 var(--card); }
.map td.score { width: 0; padding-left: 12px; text-align: left; font-weight: 600; }
.blank { color: var(--muted); outline: 1px dashed var(--rule); outline-offset: -1px; }
.h0 { background: var(--h0); } .h1 { background: var(--h1); } .h2 { background: var(--h2); }
.h3 { background: var(--h3); } .h4 { background: var(--h4); } .h5 { background: var(--h5); }
.h6 { background: var(--h6); } .h7 { background: var(--h7); }
.h5, .h6, .h7 { color: var(--on-hot); }
.heat-key { display: inline-flex; gap: 6px; align-items: center; margin-left: 12px;
  color: var(--muted); font-size: 12px; font-weight: 400; }
.heat-key i { float: left; width: 12px; height: 10px; }

figure { min-width: 0; margin: 8px 0 14px; break-inside: avoid; }
figcaption { margin-bottom: 4px; font-size: 14px; font-weight: 600; }
figcaption small { display: inline-block; max-width: 100%; }
.charts { display: grid; gap: 0 28px; align-items: end;
  grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); }
.charts.wide { grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); }
.charts > figure:only-child { grid-column: 1 / -1; max-width: 720px; }
svg { overflow: visible; }
.plot { display: block; width: calc(100% - 64px); margin: 12px 16px 0 48px; }
.charts .plot:last-child { margin-bottom: 18px; }
.plot text { fill: var(--muted); font-size: 11px; }
.plot .label { fill: var(--ink); font-weight: 600; stroke: var(--card); stroke-width: 3px;
  paint-order: stroke; }
.y-ticks { text-anchor: end; transform: translate(-6px, 4px); }
.x-ticks { text-anchor: middle; transform: translateY(17px); }
.x-title, .y-title { color: var(--muted); font-size: 12px; }
.x-title { margin: 22px 16px 0 48px; text-align: center; }
.grid, .baseline, .line { fill: none; vector-effect: non-scaling-stroke; }
.grid { stroke: var(--rule); } .baseline { stroke: var(--muted); }
.line { stroke: var(--tone); stroke-width: 1.8px; stroke-linejoin: round; }
.area { fill: var(--tone); opacity: .25; pointer-events: none; }
.shade { fill: var(--muted); opacity: .09; }
.mark { fill: var(--tone); }
.c0 { --tone: var(--c0); } .c1 { --tone: var(--c1); } .c2 { --tone: var(--c2); }
.c3 { --tone: var(--c3); } .c4 { --tone: var(--c4); } .c5 { --tone: var(--c5); }
.c6 { --tone: var(--c6); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 0 0 8px; font-size: 13px; }
.keyed { min-width: 0; }
.keyed svg { width: 12px; height: 12px; margin-right: 6px; vertical-align: -1px; }

@media screen and (max-width: 720px) {
  header, main, nav div { padding-inline: 10px; }
  section { padding: 14px 12px; }
  details details { margin-left: 6px; }
  summary > span { display: block; margin-left: 15px; }
  .list, .list thead, .list tbody { display: block; }
  .list tr { display: flex; flex-wrap: wrap; gap: 0 8px; padding: 4px 0; }
  .list tr > :is(th, td) { flex: 1 1 0; min-width: 0; padding: 1px 0; white-space: normal; }
  .list tbody tr > :not(:last-child, .number) { max-width: none; }
  .list tr > :is(:first-child, :last-child) { flex-basis: 100%; text-align: left; }
  :not(.tree) > .scroll > .list thead th:is(:first-child, :last-child) { display: none; }
  .list tbody th { font-weight: 600; }
  .list .number { text-align: left; }
  .list .number .bar > :last-child { display: none; }
  .tree .list tr { flex-wrap: nowrap; gap: 0 2px; padding: 0; }
  .tree .list tr > * { flex: 0 0 48px; font-size: 12px; text-align: right; }
  .tree .list tr > :first-child { flex: 1 1 0; font-weight: 400; text-align: left; }
  .map tbody th { max-width: 40vw; font-size: 12px; }
  .map td { min-width: 48px; font-size: 12px; }
}

@media print {
  :root { --page: #fff; }
  body { zoom: .8; }
  nav { display: none; }
  header, main { max-width: none; padding-inline: 0; }
  section { margin: 20px 0 0; padding: 0; border: 0; }
  h2, summary, .legend, h2 + .note { break-after: avoid; }
  tr, .findings li, .tiles { break-inside: avoid; }
  /* Paper does not scroll. */
  .scroll { overflow: visible; }
  .map th { font-size: 11px; overflow-wrap: anywhere; }
  .map tbody th { min-width: 12em; }
  .map td { min-width: 0; padding-inline: 1px; font-size: 11px; }
  .branch { background: none; }
  figure:has(.map) { break-inside: auto; }
}
)css";

}  // namespace

Markup style_sheet() { return tag("style", Markup::verbatim(rules)); }

}  // namespace portune::analysis::report
