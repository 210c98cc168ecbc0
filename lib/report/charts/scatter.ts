import { select } from 'd3-selection';
import { createElement } from './dom.js';
import { createDotMark } from './dots.js';
import type { Dot, Figures } from './figures.js';
import { drawMarkers } from './markers.js';
import { addAxisTitles, drawPlot, GRID_AXIS, toPixels } from './theme.js';
import { attachTooltip } from './tooltip.js';
import {
  fitViewport,
  getFullViewport,
  getInlierViewport,
  normalizePoint,
  type Viewport,
} from './viewport.js';

export function drawScatter(figure: Figures['scatter'], width: number): Element {
  const drawFull = (): Element => drawViewport(figure, width, getFullViewport(figure.dots)).chart;
  const inlierViewport = getInlierViewport(figure.dots);
  const zoomed = inlierViewport && drawViewport(figure, width, inlierViewport);
  if (!zoomed?.hiddenCount) return drawFull();

  const toggle = createElement('input', { type: 'checkbox' });
  toggle.onchange = () =>
    container.lastChild?.replaceWith(toggle.checked ? drawFull() : zoomed.chart);
  const { hiddenCount, hiddenMarkerCount } = zoomed;
  const medoids = hiddenMarkerCount ? ` (medoids among them: ${hiddenMarkerCount})` : '';
  const text = ` Show ${hiddenCount} far-off dot${hiddenCount > 1 ? 's' : ''}${medoids}`;
  const label = createElement('label', {}, toggle, text);
  const container = createElement('div', {}, label, zoomed.chart);
  return container;
}

function drawViewport(figure: Figures['scatter'], width: number, requestedViewport: Viewport) {
  const { xTitle, yTitle, aspect } = figure;
  const { x, y } = requestedViewport;
  const dataHeight = aspect ? (width * y.radius) / x.radius + 60 || 0 : width;
  const height = yTitle ? Math.min(470, width, Math.max(dataHeight, 260)) : 190;
  const margins = [12, 12, 24, yTitle ? 48 : 12];
  const plotWidth = width - margins[1] - margins[3];
  const plotHeight = height - margins[0] - margins[2];
  const viewport = fitViewport(requestedViewport, plotWidth, plotHeight, aspect);
  const isInside = (point: Dot): boolean =>
    normalizePoint(point, viewport).every((value) => Math.abs(value) <= 1);
  const [dots, markers] = [figure.dots.filter(isInside), figure.markers.filter(isInside)];

  const createAxis = (axis: 'x' | 'y') => {
    const { centre, radius } = viewport[axis];
    return { ...GRID_AXIS, domain: [centre - radius, centre + radius], label: null };
  };
  const chart = drawPlot(width, height, margins, {
    x: { ...createAxis('x'), ticks: Math.max(plotWidth / 120, 3) },
    y: { ...createAxis('y'), ticks: 6, ...(yTitle ? {} : { axis: null, grid: false }) },
    marks: [createDotMark(dots)],
  });
  const frame = { left: margins[3], top: 0, right: width, bottom: height - margins[2] };
  drawMarkers(select(chart).append('g'), toPixels(chart, markers), frame);
  attachTooltip(chart, toPixels(chart, [...markers, ...dots]));
  return {
    chart: addAxisTitles(chart, xTitle, yTitle),
    hiddenCount: figure.dots.length - dots.length,
    hiddenMarkerCount: figure.markers.length - markers.length,
  };
}
