import { dot, line, type Markish, text } from '@observablehq/plot';
import type { Dot, Figures } from './figures.js';
import { COLORS, drawPlot, toPixels } from './theme.js';
import { attachTooltip } from './tooltip.js';

const XY = { x: 'x', y: 'y' };
/** With more markers than this, they and their labels are drawn small. */
const MAX_LARGE_MARKERS = 24;

export function getDotStyle(dotCount: number): { r: number; fillOpacity: number } {
  return dotCount > 600 ? { r: 2.2, fillOpacity: 0.6 } : { r: 3, fillOpacity: 0.7 };
}

export function createDotMark(dots: Dot[]): Markish {
  return dot(dots, { ...XY, fill: 'color', ...getDotStyle(dots.length) });
}

export function drawSimplex({ dots, corners }: Figures['simplex'], width: number) {
  const isLarge = corners.length <= MAX_LARGE_MARKERS;
  const side = Math.min(width, isLarge ? 420 : 540);
  const margin = 30;
  const minY = Math.min(...corners.map(({ y }) => y));
  const labelRadius = 1 + 36 / (side - 2 * margin);
  const getLabelRotation = ({ x, y }: Dot): number =>
    (Math.atan2(-y * Math.sign(x || 1), Math.abs(x)) * 180) / Math.PI;
  const height = ((side - 2 * margin) * (1 - minY)) / 2 + 2 * margin;
  const sideMargin = margin + (width - side) / 2;
  const chart = drawPlot(width, height, [margin, sideMargin, margin, sideMargin], {
    x: { domain: [-1, 1], axis: null },
    y: { domain: [minY, 1], axis: null },
    marks: [
      line(corners, { ...XY, curve: 'linear-closed', stroke: COLORS.line, fill: '#fafbfc' }),
      createDotMark(dots),
      dot(corners, { ...XY, fill: 'color', stroke: 'white', r: isLarge ? 7 : 4 }),
      text(corners, {
        x: ({ x }) => x * labelRadius,
        y: ({ y }) => y * labelRadius,
        text: 'name',
        fill: COLORS.text,
        ...(isLarge
          ? { fontWeight: 700, fontSize: 13 }
          : { fontSize: 10, rotate: getLabelRotation }),
      }),
    ],
  });
  attachTooltip(chart, toPixels(chart, dots));
  return chart;
}
