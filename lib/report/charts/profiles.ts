import { areaY, axisX, barX, cell, line, ruleX, ruleY, text } from '@observablehq/plot';
import type { Figures } from './figures.js';
import {
  COLORS,
  createNameAxis,
  drawPlot,
  FONT_SIZE,
  formatCompact,
  GRID_AXIS,
  measureTextWidth,
  toPixels,
  truncateToWidth,
} from './theme.js';
import { attachTooltip } from './tooltip.js';

const LINE_HEIGHT = 20;
const MIN_SLANTED_CELL_WIDTH = 28;
/** Most values fit this, so the cards' bars come out at one scale. */
const VALUE_WIDTH = 44;

export function drawProfile(
  { columns, entries, color, maxScore }: Figures['profile'],
  width: number,
) {
  const { axis, margin } = createNameAxis(columns, 0.42 * width);
  const y = (_: unknown, index: number): number => index;
  const marginRight =
    Math.max(measureTextWidth(entries.map(({ value }) => value)), VALUE_WIDTH) + 8;
  const tick = Math.floor(maxScore);
  return drawPlot(width, LINE_HEIGHT * columns.length + 28, [4, marginRight, 24, margin], {
    x: {
      ...GRID_AXIS,
      domain: [-maxScore, maxScore],
      clamp: true,
      ticks: [-tick, 0, tick],
      tickFormat: (score) => (score ? `${score > 0 ? '+' : '−'}${tick}σ` : '0'),
      label: null,
    },
    y: { type: 'band', padding: 0.25 },
    marks: [
      axis,
      barX(entries, { x1: 0, x2: 'score', y, fill: color, rx: 2 }),
      ruleX([0], { stroke: COLORS.muted }),
      ruleY(entries, {
        x1: ({ interval }) => interval?.scores[0],
        x2: ({ interval }) => interval?.scores[1],
        y,
        stroke: COLORS.text,
        strokeWidth: 1.5,
        marker: 'tick',
      }),
      text(entries, { y, text: 'value', frameAnchor: 'right', dx: marginRight, fill: COLORS.text }),
    ],
  });
}

export function drawOverview(
  { ranges, domain, columns, color }: Figures['overview'],
  width: number,
) {
  const x = (_: unknown, index: number): number => (index * (columns - 1)) / (ranges.length - 1);
  return drawPlot(width, 84, [4, 4, 24, 36], {
    x: { ticks: 4, tickSize: 2, tickFormat: 'd', label: null },
    y: { domain, ticks: 2, tickSize: 0, tickFormat: formatCompact, grid: true },
    marks: [areaY(ranges, { x, y1: '0', y2: '1', fill: color, curve: 'step' })],
  });
}

export function drawSeries({ lines, domain, color }: Figures['series'], width: number) {
  const [medoid, ...others] = lines;
  return drawPlot(width, 150, [6, 10, 24, 40], {
    x: { ticks: 4, tickSize: 2, tickFormat: (step) => (step % 1 ? '' : `${step}`), label: null },
    y: { domain, ticks: 3, tickSize: 0, tickFormat: '~g', grid: true },
    marks: [
      ...others.map((points) => line(points, { stroke: color, strokeWidth: 1, opacity: 0.4 })),
      line(medoid, { stroke: color, strokeWidth: 2.5, marker: medoid.length === 1 }),
    ],
  });
}

export function drawHeatmap(
  { columns, names, entries, maxScore }: Figures['heatmap'],
  width: number,
) {
  const { axis, margin } = createNameAxis(names, 0.3 * width);
  const headings = columns.map((name) => truncateToWidth(name, 160));
  const headingLength = measureTextWidth(headings);
  // Slanted headings need wide cells, and a margin on the right. Otherwise they stand upright.
  const slantExtent = 0.72 * headingLength;
  const isSlanted = (width - margin - slantExtent) / columns.length >= MIN_SLANTED_CELL_WIDTH;
  const [marginTop, marginRight] = isSlanted
    ? [slantExtent + 20, slantExtent]
    : [headingLength + 12, 0];
  const cellWidth = Math.min((width - margin - marginRight) / columns.length, 110);
  const cells = entries.flatMap((profile, y) =>
    profile.map(({ score, value, interval }, x) => {
      const tip = `${names[y]}\n${columns[x]}: ${value} (${score.toFixed(1)}σ)${interval ? `\n95% of refits: ${interval.text}` : ''}`;
      return { score, value, x, y, tip };
    }),
  );
  const hasValues = measureTextWidth(cells.map(({ value }) => value)) + 6 < cellWidth;
  const height = 17 * names.length + marginTop + 4;
  const margins = [marginTop, marginRight, 4, margin];
  const chart = drawPlot(margin + cellWidth * columns.length + marginRight, height, margins, {
    round: false,
    padding: 0.05,
    color: {
      type: 'linear',
      domain: [-maxScore, 0, maxScore],
      range: ['#5b8fe0', '#f7f7f7', '#f0705a'],
      clamp: true,
    },
    marks: [
      axis,
      axisX({
        anchor: 'top',
        text: (index) => headings[index],
        tickRotate: isSlanted ? -45 : -90,
        fontSize: Math.min(FONT_SIZE, 0.8 * cellWidth),
        tickSize: 0,
        label: null,
        fill: COLORS.text,
      }),
      cell(cells, { x: 'x', y: 'y', fill: 'score' }),
      hasValues
        ? text(cells, {
            x: 'x',
            y: 'y',
            text: 'value',
            fontSize: 11,
            fill: COLORS.text,
          })
        : null,
    ],
  });
  attachTooltip(chart, toPixels(chart, cells), cellWidth);
  return chart;
}
