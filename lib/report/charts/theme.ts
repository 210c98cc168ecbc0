import {
  axisY,
  type Markish,
  type Plot,
  type PlotOptions,
  plot,
  type Scale,
} from '@observablehq/plot';
import { createElement } from './dom.js';

export const COLORS = { text: '#1d2433', muted: '#5a6275', line: '#d5d9e2', accent: '#4269d0' };
export const GRID_AXIS = { grid: true, tickSize: 0, tickPadding: 6, labelArrow: 'none' } as const;
export const FONT_SIZE = 12;

/** A plot in the page's style. `margins` are top, right, bottom and left, as in CSS. */
export function drawPlot(width: number, height: number, margins: number[], options: PlotOptions) {
  const [marginTop, marginRight, marginBottom, marginLeft] = margins;
  const style = { fontFamily: 'inherit', fontSize: `${FONT_SIZE}px`, color: COLORS.muted };
  const layout = { width, height, marginTop, marginRight, marginBottom, marginLeft };
  return plot({ ...layout, style, color: { type: 'identity' }, ...options }) as SVGSVGElement &
    Plot;
}

/** Adds the titles as HTML, which wraps on a narrow screen where SVG text would be cut. */
export function addAxisTitles(chart: Element, xTitle: string, yTitle?: string): HTMLElement {
  const yTitles = yTitle ? [createElement('p', { className: 'y' }, `↑ ${yTitle}`)] : [];
  const xParagraph = createElement('p', { className: 'x' }, xTitle);
  return createElement('div', {}, ...yTitles, chart, xParagraph);
}

/** Converts points from the units of the chart's scales to pixels. */
export function toPixels<Point extends { x: number; y: number }>(
  chart: Plot,
  points: readonly Point[],
): Point[] {
  const [xScale, yScale] = [chart.scale('x'), chart.scale('y')] as Scale[];
  const getCentre = (scale: Scale, value: number): number =>
    scale.apply(value) + (scale.bandwidth ?? 0) / 2;
  return points.map((point) => ({
    ...point,
    x: getCentre(xScale, point.x),
    y: getCentre(yScale, point.y),
  }));
}

export const formatCompact = new Intl.NumberFormat('en', { notation: 'compact' }).format;

const canvasContext = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
canvasContext.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** The width of the widest text, in pixels. */
export function measureTextWidth(texts: readonly string[]): number {
  return Math.ceil(Math.max(0, ...texts.map((text) => canvasContext.measureText(text).width)));
}

/** One line of at most `width` pixels, cut in the middle: long names often differ at their ends. */
export function truncateToWidth(text: string, width: number): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  let line = characters.join('');
  for (let half = characters.length >> 1; half > 0 && measureTextWidth([line]) > width; half--) {
    line = [...characters.slice(0, half), '…', ...characters.slice(-half)].join('');
  }
  return line;
}

/** A y-axis that labels each index with its name, and the left margin that it needs. */
export function createNameAxis(
  names: readonly string[],
  maxWidth: number,
): { axis: Markish; margin: number } {
  const lines = names.map((name) => truncateToWidth(name, maxWidth));
  const axis = axisY([...names.keys()], {
    text: (index: number) => lines[index],
    title: (index: number) => names[index],
    tickSize: 0,
    tickPadding: 8,
    label: null,
    fill: COLORS.text,
  });
  return { axis, margin: measureTextWidth(lines) + 10 };
}
