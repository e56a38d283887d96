export const STYLE = `
:root { color-scheme: light; --ink: #1b1f27; --soft: #59616d; --rule: #d9dde4; --wash: #f4f6f9; --blue: #1d5fc4; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 900px; margin: 0 auto; padding: 40px 32px; color: var(--ink); background: #fff;
  font: 14px/1.45 system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif; font-variant-numeric: tabular-nums; }
header { display: flex; gap: 24px; justify-content: space-between; align-items: center; }
h1 { margin: 0; font-size: 2em; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 2em 0 .6em; font-size: 1.15em; break-after: avoid; }
h3 { margin: 1.2em 0 .3em; font-size: 1em; break-after: avoid; }
p { margin: .5em 0; overflow-wrap: anywhere; }
code { font: .88em/1.45 ui-monospace, Consolas, 'DejaVu Sans Mono', monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
small { display: block; color: var(--soft); font-size: .88em; overflow-wrap: anywhere; }
footer { margin-top: 2.5em; padding-top: .8em; border-top: 1px solid var(--rule); }
footer, .remark, .kind { color: var(--soft); font-size: .88em; }
.remark { break-before: avoid; }
.kind { margin: 0; }
.lead { margin: 1em 0; font-size: 1.1em; }
.good { --tone: #17733a; } .warn { --tone: #8a5a00; } .bad { --tone: #bf2630; }
.halt { --tone: #6b46c1; } .idle { --tone: #59616d; } .busy { --tone: #1d5fc4; }
.outcome { color: var(--tone); font-weight: 600; white-space: nowrap; }
.outcome svg { width: 1em; height: 1em; margin-right: .35em; vertical-align: -.14em; }
.outcome path { fill: none; stroke: currentColor; stroke-width: 1.9; stroke-linecap: round; stroke-linejoin: round; }
header .outcome { padding: .35em .9em; border: 1.5px solid; border-radius: 2em; font-size: 1.05em; }
.cause { margin: 1em 0; padding: .4em 1em; border-left: 3px solid #bf2630; background: #fdf3f3; break-inside: avoid; }
.message { white-space: pre-line; overflow-wrap: anywhere; }
.tiles { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 10px; margin: 1.2em 0 0; }
.tiles div { padding: .7em .9em; border-radius: 6px; background: var(--wash); }
.tiles dt { color: var(--tone, var(--soft)); font-size: .88em; }
.tiles dd { margin: 0; font-size: 1.5em; font-weight: 600; white-space: nowrap; }
.tiles small { font-size: .58em; font-weight: 400; }
table { width: 100%; border-collapse: collapse; font-size: .93em; }
th, td { padding: .42em .6em; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
td { overflow-wrap: break-word; }
th { color: var(--soft); font-size: .92em; font-weight: 600; white-space: nowrap; }
th:first-child, td:first-child { padding-left: 0; } th:last-child, td:last-child { padding-right: 0; }
tr, .chart, .tiles { break-inside: avoid; }
.figure { text-align: right; white-space: nowrap; }
.total { font-weight: 600; }
.name { display: inline-block; max-width: 16em; overflow-wrap: break-word; }
time { white-space: nowrap; }
.chart { display: block; width: 100%; height: auto; font-size: 12px; }
.chart text { fill: var(--soft); } .chart .strong { fill: var(--ink); font-weight: 600; }
.chart line { stroke: var(--rule); } .chart .band { fill: var(--wash); } .chart .bar { fill: var(--tone); }
.chart .area { fill: var(--blue); fill-opacity: .16; stroke: var(--blue); stroke-width: 1.2; stroke-linejoin: round; }
.chart .pale { fill-opacity: .55; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.5em; font-size: .88em; }
@page { margin: 16mm 15mm 18mm;
  @bottom-right { content: 'Page ' counter(page) ' of ' counter(pages); font: 8pt system-ui, sans-serif; color: #59616d; } }
@media print { body { max-width: none; padding: 0; font-size: 9.5pt; } }
@media screen and (max-width: 640px) { body { padding: 16px; } .tiles { grid-auto-flow: row; grid-template-columns: 1fr 1fr; }
  header { flex-wrap: wrap; gap: 8px; } section { overflow-x: auto; } }
`;
