export const STYLE = `
* { box-sizing: border-box; print-color-adjust: exact }
body { max-width: 1200px; margin: 0 auto; padding: 32px 24px; color: #1d2433; background: #f6f7f9;
  font: 15px/1.45 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  overflow-wrap: anywhere }
h1 { margin: 4px 0 6px; font-size: 28px; line-height: 1.2; letter-spacing: -0.01em }
h2 { margin: 0; font-size: 17px }
h3 { margin: 0; font-size: 15px; display: flex; align-items: baseline }
h3 small { margin-left: auto; padding-left: 8px; font-size: 13px; font-weight: 400; white-space: nowrap }
h4 { margin: 8px 0 2px; font-size: 13px; display: flex; justify-content: space-between }
h4 small { font-size: 12px; font-weight: 400; color: #5a6275 }
a { color: #3558b8; white-space: nowrap }
button, input, select { font: inherit; color: inherit }
button, summary { cursor: pointer }
:focus-visible { outline: 2px solid #4269d0; outline-offset: 1px }
p { margin: 0; color: #5a6275 }
.warning { margin-top: 12px; padding: 8px 12px; color: #5c4300; background: #fff4d6; border-radius: 6px }
.kicker { font-weight: 600; color: #4269d0 }
.kicker span { font-weight: 400; color: #5a6275 }
main { display: flex; flex-wrap: wrap; gap: 16px; margin: 20px 0 }
section { flex: 1 1 100%; min-width: 0; padding: 18px 20px; background: white;
  border: 1px solid #e2e5eb; border-radius: 10px; break-inside: avoid }
section.half { flex-basis: 400px }
section > p { margin: 2px 0 14px; font-size: 13.5px }
section > p.aside { margin: 10px 0 0; font-size: 12.5px }
figure { margin: 0 }
figure p { font-size: 12px }
figure p.x { text-align: center }
.tooltip, .cursor { position: absolute; top: 0; left: 0; z-index: 1; pointer-events: none }
.tooltip { width: max-content; max-width: min(340px, 100vw - 16px); padding: 6px 9px; font-size: 12.5px;
  white-space: pre-line; background: white; border: 1px solid #aab1c0; border-radius: 6px;
  box-shadow: 0 2px 8px #1d243326 }
.cursor { width: 12px; height: 12px; margin: -6px; border: 2px solid #1d2433; border-radius: 50% }
figure svg.map { max-width: 100%; height: auto; overflow: hidden; border-radius: 6px;
  font-size: 12px; cursor: grab; user-select: none }
svg.map * { pointer-events: none }
.zoom { display: flex; justify-content: end; gap: 4px; margin: -6px 0 6px }
.zoom button, .controls > * { min-width: 34px; height: 34px; padding: 0 10px; background: white;
  border: 1px solid #aab1c0; border-radius: 6px }
.controls { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 0 8px; align-items: center }
.controls input { flex: 1 1 200px; max-width: 420px; font-size: 16px }
.controls select { max-width: 100% }
.controls p { flex: 1; height: auto; padding: 0; border: 0; font-size: 13px }
.controls [aria-disabled=true] { color: #aab1c0; cursor: default }
.finder .scroll { margin-bottom: 8px }
.finder tbody tr:nth-child(even) { background: #1d243308 }
.finder thead th { overflow: visible }
.finder th button { max-width: 184px; padding: 4px 0; border: 0; background: none; text-align: inherit;
  overflow: hidden; text-overflow: ellipsis }
[aria-sort=ascending] button::after { content: "\\a0↑" }
[aria-sort=descending] button::after { content: "\\a0↓" }
.finder td.dropped { text-align: left; color: #8a5a00 }
figure svg { display: block; overflow: visible }
figure label { display: block; text-align: right; font-size: 13px; cursor: pointer }
.cards { display: grid; gap: 4px 24px; margin-bottom: -20px; grid-template-columns: repeat(var(--across), minmax(0, 1fr)) }
.cards article { display: grid; grid-row: span 4; grid-template-rows: subgrid; gap: 4px;
  grid-template-columns: minmax(0, 1fr); padding: 8px 0 20px; border-top: 3px solid var(--color) }
.cards p { font-size: 13px }
.cards p.traits { color: inherit }
.cards ul { margin: 0; padding: 0; list-style: none }
.cards li, .cards summary { padding: 1px 4px; font-size: 13px }
.cards li { display: flex; justify-content: space-between; gap: 10px }
.cards li > :last-child, .cards summary span { white-space: nowrap; color: #5a6275;
  font-variant-numeric: tabular-nums }
.cards summary span { float: right }
.counts li { margin-bottom: 1px; background: linear-gradient(to right,
  color-mix(in srgb, var(--color) 28%, white) var(--share), #f6f7f9 0) }
.more > summary { margin: 14px 0; color: #3558b8 }
@media (max-width: 960px) { .cards { grid-template-columns: repeat(auto-fit, minmax(250px, 1fr)) } }
.chip { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 50%;
  background: var(--color) }
.scroll { overflow-x: auto; background: linear-gradient(to left, white 16px, #fff0) right / 40px 100%
  no-repeat local, linear-gradient(to left, #1d243330, #fff0) right / 16px 100% no-repeat }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 8px; text-align: right; white-space: nowrap }
thead th { max-width: 200px; overflow: hidden; text-overflow: ellipsis; white-space: normal;
  overflow-wrap: normal; vertical-align: bottom; color: #5a6275; font-weight: 600 }
tbody { border-top: 1px solid #e2e5eb }
tbody th { max-width: 260px; overflow: hidden; text-overflow: ellipsis }
th.text, td.text { text-align: left }
td.text bdi { display: block; width: max-content; max-width: 480px; white-space: normal }
footer { font-size: 12.5px }
@media (max-width: 520px) { body { padding: 16px 8px } header, footer { padding: 0 4px }
  section { padding: 14px 12px } h1 { font-size: 23px } td.text bdi { max-width: 120px } th, td { padding: 4px 5px } }
@media print {
  body { padding: 0; background: white }
  header a, .zoom, .tooltip, .cursor, .controls :not(p) { display: none }
  main { display: block }
  section { margin-bottom: 12px }
  .scroll { overflow: visible; background: none }
  table { font-size: 10px }
  th, td { padding: 2px 4px }
  thead th, tbody th { white-space: normal; overflow-wrap: anywhere }
  td.text bdi, .finder th button { width: auto; overflow-wrap: anywhere }
  /* Too many columns for a sheet: each row becomes a paragraph of named cells. */
  .wide, .wide tbody { display: block }
  .wide thead, .wide th:empty { display: none }
  .wide tr { display: flex; flex-wrap: wrap; padding: 2px 0; break-inside: avoid }
  .wide td { white-space: normal; text-align: left }
  .wide td::before { content: attr(data-heading) " "; color: #5a6275 }
  .wide td.text bdi { display: inline }
}
`;
