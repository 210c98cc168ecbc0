// Charts with a band for each cluster. Side by side, their bands line up.
import { type Markish, type PlotOptions, rect, ruleX, ruleY, text } from '@observablehq/plot';
import type { Band, Figures } from './figures.js';
import { COLORS, createNameAxis, drawPlot, GRID_AXIS, measureTextWidth } from './theme.js';

/** The fraction of a band's height that its bars fill. */
const FILL_RATIO = 0.8;

function drawBandChart(bands: Band[], width: number, x: PlotOptions['x'], marks: Markish[]) {
  const names = bands.map(({ name }) => name);
  const { axis, margin } = createNameAxis(names, 0.3 * width);
  const marginRight = measureTextWidth(bands.map((band) => band.text)) + 12;
  const bandHeight = Math.min(Math.max(300 / bands.length, 15), 44);
  return drawPlot(width, bandHeight * bands.length + 46, [4, marginRight, 42, margin], {
    x: { ...GRID_AXIS, ticks: Math.min(width / 90, 5), labelAnchor: 'center', ...x },
    y: { type: 'linear', domain: [bands.length - 0.5, -0.5] },
    marks: [
      axis,
      ...marks,
      ruleX([0], { stroke: COLORS.muted }),
      text(bands, {
        y: (_, index) => index,
        text: 'text',
        frameAnchor: 'right',
        dx: marginRight,
        fill: COLORS.text,
      }),
    ],
  });
}

export function drawSizes({ bands, xTitle }: Figures['sizes'], width: number) {
  const extent = {
    x1: 0,
    y1: (_: unknown, index: number) => index - FILL_RATIO / 2,
    y2: (_: unknown, index: number) => index + FILL_RATIO / 2,
  };
  const hasCapacities = bands.some(({ capacity }) => capacity !== undefined);
  return drawBandChart(bands, width, { label: xTitle }, [
    rect(bands, { ...extent, x2: 'size', fill: 'color' }),
    hasCapacities ? rect(bands, { ...extent, x2: 'capacity', stroke: COLORS.text }) : null,
  ]);
}

export function drawSilhouettes({ bands, mean }: Figures['silhouettes'], width: number) {
  const bars = bands.flatMap(({ values, color }, band) => {
    const getBarEdge = (index: number): number => band + FILL_RATIO * (index / values.length - 0.5);
    return values.map((value, index) => ({
      value,
      color,
      y1: getBarEdge(index),
      y2: getBarEdge(index + 1),
    }));
  });
  const negatives = bars.filter(({ value }) => value < 0);
  const least = Math.min(0, ...negatives.map(({ value }) => value));
  const domain = [least && least - 0.05, 1];
  return drawBandChart(bands, width, { label: 'Silhouette of each row, best first', domain }, [
    rect(bars, {
      x1: 0,
      x2: 'value',
      y1: 'y1',
      y2: 'y2',
      fill: 'color',
      shapeRendering: 'crispEdges',
    }),
    // One row of thousands is thinner than a pixel, so those below 0 are drawn again.
    ruleY(negatives, { x1: 0, x2: 'value', y: 'y2', stroke: 'color', strokeWidth: 2 }),
    ruleX([mean], { stroke: COLORS.text, strokeDasharray: '4 3' }),
  ]);
}
