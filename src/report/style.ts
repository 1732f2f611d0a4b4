// The page's text, cards and tables.
export const style = `
:root { --ink: #1c2430; --soft: #566070; --line: #d5dae1; --wash: #f4f6f8; --link: #0b5cad; color-scheme: light; }
* { box-sizing: border-box; print-color-adjust: exact; }
body { max-width: 1400px; margin: 0 auto; padding: 20px 32px 64px; color: var(--ink); background: #fff;
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
header, .title, .bar { display: flex; flex-wrap: wrap; gap: 4px 24px; align-items: baseline; justify-content: space-between; }
header { border-bottom: 1px solid var(--line); padding-bottom: 8px; margin-bottom: 16px; }
h1 { font-size: 15px; margin: 0; }
h2 { min-width: 0; font-size: 26px; margin: 0; }
h3 { font-size: 17px; margin: 24px 0 6px; }
h4 { font-size: 14px; margin: 12px 0 6px; }
section + section, .scroll + section { margin-top: 48px; }
p { margin: 6px 0; }
header p, .bar p { margin: 0; }
header p, .bar p, small, dt, .note { color: var(--soft); font-weight: 400; }
small { font-size: 12px; }
a { color: var(--link); }
nav { display: flex; flex-wrap: wrap; gap: 0 16px; }
:focus-visible { outline: 3px solid var(--link); outline-offset: 2px; }
code, pre { font: 12.5px/1.5 ui-monospace, monospace; }
pre { margin: 6px 0; padding: 8px 10px; background: var(--wash); border-radius: 4px; white-space: pre-wrap; }
pre .added { color: var(--link); }
pre .removed { color: #9a3412; }
summary { cursor: pointer; color: var(--link); }
dl { margin: 6px 0; }
dl > div { display: grid; grid-template-columns: 64px minmax(0, 1fr); margin: 2px 0; }
dd { margin: 0; }
.summary dl { display: flex; flex-wrap: wrap; gap: 4px 26px; margin: 10px 0; font-size: 13px; }
.summary dl > div { display: block; max-width: 100%; }
.summary dt { font-size: 12px; }
.badge { display: inline-block; padding: 1px 9px; border-radius: 10px; background: #e6e9ee; color: var(--ink);
  font-size: 12px; font-weight: 600; vertical-align: middle; }
a.badge { text-decoration: none; }
.badge.error { background: #a61b1b; color: #fff; }
.badge.warning { background: #fde68a; }
.badge.clean { background: #d7ecf8; }

.findings { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(520px, 100%), 1fr)); gap: 12px; align-items: start; }
.finding { min-width: 0; scroll-margin: 12px; padding: 0 14px 10px; border: 1px solid var(--line); border-radius: 6px; }
.finding:target { outline: 3px solid var(--link); }
.changelog { list-style: none; margin: 0; padding: 0 0 0 16px; border-left: 2px solid var(--line); }
.changelog ul { margin: 4px 0; padding-left: 18px; }
.changelog ul small { display: block; }

.scroll { max-height: 80vh; overflow: auto; border: 1px solid var(--line); border-radius: 6px; }
table { width: 100%; border-spacing: 0; font-size: 13px; }
th, td { padding: 5px 10px; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
tbody tr:last-child > * { border-bottom: 0; }
thead th { position: sticky; top: 0; z-index: 2; background: var(--wash); }
.number { font-variant-numeric: tabular-nums; }
.date, time { white-space: nowrap; }
.grid th small { display: block; }
.grid thead th:first-child { left: 0; z-index: 3; }
.grid tbody th { position: sticky; left: 0; background: #fff; }
.grid th:first-child { width: 190px; min-width: 190px; overflow-wrap: anywhere; }
.grid th + th, .grid td { min-width: 120px; border-left: 1px solid var(--line); }
.grid td span { padding: 0 4px; background: #fff; color: var(--soft); }

@media (max-width: 700px) { body { padding: 12px; } }
@media (max-width: 700px), print {
  .grid .scroll { max-height: none; }
  .grid :is(table, thead, tbody) { display: block; }
  .grid tr { display: flex; flex-wrap: wrap; overflow-wrap: anywhere; }
  .grid tr > :nth-child(n) { position: static; flex: 1 1 150px; min-width: 0; border-bottom: 1px solid var(--line); }
  .grid tbody tr > th:first-child { flex-basis: 100%; background: var(--wash); }
  .grid thead { display: none; }
  .grid tbody th small { display: inline; }
  .grid td div { clear: left; }
  .grid td::before { content: attr(data-eras); float: left; margin-right: 8px; background: #fff; color: var(--soft); }
}
@media print {
  body { padding: 0; }
  nav { display: none; }
  .scroll { max-height: none; overflow: visible; }
  .scroll :is(th, td) { position: static; overflow-wrap: anywhere; }
  .findings { display: block; }
  .finding { margin-bottom: 8px; }
  .finding, details, tr, .changelog > li { break-inside: avoid; }
  h2, h3, h4, summary { break-after: avoid; }
  ::details-content { content-visibility: visible; }
}
`;
