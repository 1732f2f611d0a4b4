// Shades differ in lightness, and states in pattern, so that nothing depends on hue. Values use the palette of
// Okabe and Ito, with a line between neighbours.
export const chartStyle = `
figure { --label: min(190px, 30vw); --zoom: 1; --track: 22px; margin: 0; }
figure.dense { --track: 15px; }
figure.mix { --track: 64px; }
.readout { height: calc(2lh + 10px); margin-bottom: 4px; padding: 5px 10px; overflow-y: auto; background: var(--wash); font-size: 13px; font-variant-numeric: tabular-nums; }
.readout a { margin-left: 10px; }
.readout a:not([href]) { color: var(--soft); }
.bar { margin-bottom: 6px; font-size: 12.5px; }
.controls { display: flex; flex-wrap: wrap; gap: 4px 20px; white-space: nowrap; }
.controls input { margin: 0 0 0 6px; vertical-align: -2px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 12px; margin: 0; padding: 0; list-style: none; font-size: 12.5px; }
.legend li { min-width: 0; }
.legend i { display: inline-block; width: 16px; height: 12px; margin-right: 5px; vertical-align: -1px; box-shadow: 0 0 0 1px #0003; }
.legend .apart { margin-left: 12px; }
.row .legend { position: sticky; left: var(--label); z-index: 2; width: fit-content; max-width: min(100%, 60vw); margin: 3px 0 8px; padding-left: 1px; background: #fff; }
.chart { scroll-padding: 64px 24px 8px calc(var(--label) + 24px); }
.sheet { position: relative; width: calc(var(--label) + (100% - var(--label)) * var(--zoom)); padding: 0 4px 2px 0; }
.head, .row { display: grid; grid-template-columns: var(--label) minmax(0, 1fr); padding-bottom: 2px; }
.head { position: sticky; top: 0; z-index: 5; margin-bottom: 3px; background: #fff; }
.name { position: sticky; left: 0; z-index: 4; padding-right: 10px; align-content: center; background: #fff; box-shadow: 0 2px #fff;
  overflow-wrap: anywhere; font: 12.5px/15px ui-monospace, monospace; }
.mix .name { align-content: start; }
.bare .name { font-style: italic; }
.axis, .eras, .track { position: relative; height: 18px; }
.axis { display: none; overflow: hidden; }
.zoom-1 { display: block; }
.axis span { position: absolute; padding-left: 4px; border-left: 1px solid var(--soft); color: var(--soft); font-size: 11.5px; white-space: nowrap; }
.eras > * { position: absolute; height: 100%; overflow: hidden; background-color: #3b4658; box-shadow: inset 1px 0 #fff; color: #fff;
  font-size: 11.5px; line-height: 18px; text-indent: 6px; white-space: nowrap; container-type: inline-size; }
@container (max-width: 40px) { .eras span { display: none; } }
@container (max-width: 110px) { .eras :is(.mixed, .unknown, .proposed) span { display: none; } }
.eras b:nth-child(even) { background-color: #626e82; }
.eras b.unknown { min-width: 3px; z-index: 1; background: #6d3fb5; box-shadow: none; }
.eras b.mixed, i.mixed { background: repeating-linear-gradient(135deg, #3b4658 0 4px, #6c788c 0 8px); }
.eras .proposed, i.proposed { min-width: 4px; border: 1px dashed #713f12; background: #fde68a; color: var(--ink); line-height: 16px; box-shadow: none; }
.track { z-index: 0; height: var(--track); }
.heat .track { height: 100%; min-height: var(--track); background: #dfeaf2; }
.heat .bare .track { background: linear-gradient(var(--line) 0 0) center / 100% 1px no-repeat; }
.track > * { position: absolute; top: 0; height: 100%; min-width: 2px; }
.track svg { width: 100%; shape-rendering: crispEdges; }
path { fill: var(--paint); vector-effect: non-scaling-stroke; }
.mix path { stroke: #fff; stroke-width: 0.5; shape-rendering: auto; }
.mix.long path { stroke: none; }
path.shade-4, path.shade-5 { stroke: var(--paint); stroke-width: 1; }
.legend [class^="shade"], .legend [class^="value"] { background: var(--paint); }
.shade-0 { --paint: #dfeaf2; } .shade-1 { --paint: #fbd59c; } .shade-2 { --paint: #f5a54f; }
.shade-3 { --paint: #dd7018; } .shade-4 { --paint: #a54407; } .shade-5 { --paint: #451603; }
.value-0 { --paint: #0072b2; } .value-1 { --paint: #e69f00; } .value-2 { --paint: #56b4e9; } .value-3 { --paint: #d55e00; }
.value-4 { --paint: #f0e442; } .value-5 { --paint: #009e73; } .value-6 { --paint: #cc79a7; } .value-7 { --paint: #444; }
.unrecorded { --hatch: #9aa3b1; background: linear-gradient(135deg, var(--hatch) 9%, #fff 0 50%, var(--hatch) 0 59%, #fff 0) 0 0 / 7px 7px; }
td.unrecorded { --hatch: #d5dae1; }
i.implied { background: repeating-linear-gradient(#dfeaf2 0 3px, #7f9db5 3px 4px); }
i.unknown { background: #6d3fb5 radial-gradient(#fff 1px, transparent 1.3px) 0 0 / 4px 4px; }
.track .found, .track .known { outline: 2px solid #000; outline-offset: 1px; box-shadow: 0 0 0 1px #fff; }
.track .known { outline: 1.5px dashed #000; }
.track .undated { min-width: 10px; margin-left: -10px; outline-style: dotted; }
.track .found:focus-visible { outline: 4px solid var(--link); }
.legend .found { border: 2px solid #000; }
.legend .known { border: 1.5px dashed #000; box-shadow: none; }
.overlay { position: absolute; inset: 0 4px 0 var(--label); pointer-events: none; }
.overlay i { position: absolute; z-index: 1; height: 100%; border-left: 1px solid #3b4658; }
.cursor { position: absolute; z-index: 3; min-width: 2px; outline: 2px solid var(--link); outline-offset: 1px; box-shadow: 0 0 0 1px #fff; }
@media screen {
  figure:has([value="4"]:checked) { --zoom: 4; }
  figure:has([value="16"]:checked) { --zoom: 16; }
  figure:has([value="4"]:checked) .zoom-4, figure:has([value="16"]:checked) .zoom-16 { display: block; }
  figure:has([value="4"]:checked, [value="16"]:checked) .zoom-1, figure:has([type="checkbox"]:checked) .steady { display: none; }
  .chart { max-height: max(200px, 100vh - 190px); overflow: auto; }
  .part { display: contents; }
  .part + .part :is(.head, .lines) { display: none; }
}
@media screen and (pointer: coarse) { figure.heat { --track: 28px; } .controls label { display: inline-block; padding: 6px 2px; } }
@media screen and (max-width: 700px) { .readout { height: calc(4lh + 10px); } .axis span:nth-child(even) { display: none; } }
@media print {
  .controls, .readout, .cursor { display: none; }
  .bar { break-after: avoid; break-inside: avoid; }
  .part { position: relative; margin-bottom: 8px; break-inside: avoid; }
  .part .lines { inset: 0 0 0 var(--label); }
  .head, .name, .row .legend { position: relative; left: 0; max-width: none; }
}
`;
