import { dot, line, rectY, ruleX, ruleY, text } from '@observablehq/plot';
import type { Figures } from './figures.js';
import { addAxisTitles, COLORS, drawPlot, formatCompact, toPixels } from './theme.js';
import { attachTooltip } from './tooltip.js';

const MARGINS = [20, 24, 24, 44];
const MIN_TICK_SPACING = 28;
const yAxis = { grid: true, tickSize: 0, ticks: 5, label: null } as const;

export function drawCurve({ points, chosen, yTitle, isTall }: Figures['curve'], width: number) {
  const dots = points.map(({ k, value }) => ({
    x: k,
    y: value,
    tip: `k = ${k}: ${(100 * value).toFixed(1)}%`,
  }));
  const XY = { x: 'x', y: 'y' };
  const chosenDots = dots.filter(({ x }) => x === chosen);
  const span = dots[dots.length - 1].x - dots[0].x;
  const tickCount = (width - 100) / MIN_TICK_SPACING;
  const ticks = span < tickCount ? dots.map(({ x }) => x) : tickCount / 2;
  const chart = drawPlot(width, isTall ? Math.min(370, width) : 240, MARGINS, {
    x: { label: null, ticks, tickFormat: 'd', inset: 24 },
    y: { ...yAxis, domain: [0, 1], insetTop: 12, tickFormat: '.0%' },
    marks: [
      line(dots, { ...XY, stroke: COLORS.accent, strokeWidth: 2 }),
      dot(dots, { ...XY, fill: COLORS.accent, r: 4 }),
      dot(chosenDots, { ...XY, stroke: COLORS.text, strokeWidth: 2, r: 8 }),
      text(chosenDots, {
        ...XY,
        text: 'tip',
        dy: -20,
        fill: COLORS.text,
        stroke: 'white',
        fontWeight: 700,
      }),
    ],
  });
  attachTooltip(chart, toPixels(chart, dots));
  return addAxisTitles(chart, 'k', yTitle);
}

export function drawHistogram(
  { counts, end, xTitle, yTitle, color, mean }: Figures['histogram'],
  width: number,
) {
  const getBinEdge = (index: number): number => (index / counts.length) * end;
  const means = mean === undefined ? [] : [mean];
  const chart = drawPlot(width, 250, MARGINS, {
    x: { label: null, ticks: width / 110 },
    y: { ...yAxis, tickFormat: formatCompact },
    marks: [
      rectY(counts, {
        x1: (_, index) => getBinEdge(index),
        x2: (_, index) => getBinEdge(index + 1),
        y: (count) => count,
        fill: color,
        fillOpacity: 0.8,
        insetRight: 1,
      }),
      ruleY([0], { stroke: COLORS.line }),
      ruleX(means, { stroke: COLORS.text, strokeDasharray: '4 3' }),
      text(means, {
        x: (value) => value,
        text: () => 'mean',
        frameAnchor: 'top',
        dy: -14,
        fill: COLORS.text,
      }),
    ],
  });
  return addAxisTitles(chart, xTitle, yTitle);
}
