// A scatter plot of the sample, with the medoids marked.

import { mapYielding } from '../../async/map.js';
import { formatPercent } from '../../display.js';
import type { Matrix } from '../../matrix.js';
import { isSpherical } from '../../native/metrics.js';
import { METRICS } from '../../schema/metrics.js';
import { type Axis, computeLandmarkMds, MAX_LANDMARKS } from '../analysis/landmark-mds.js';
import { computeCorrelation } from '../analysis/statistics.js';
import type { Dot, Figures } from '../charts/figures.js';
import type { Markup } from '../html/markup.js';
import type { Rows } from '../input/rows.js';
import { MAX_MAP_BYTES, MAX_MAP_DOTS, renderMap } from './map.js';
import { describeSample, renderChart, renderSection, roundValue } from './section.js';

/** At this correlation, a column explains half the variance of an axis. */
const STRONG_CORRELATION = 0.7;
/** Wider rows are embeddings or images, of which no single column explains an axis. */
const MAX_CORRELATED_COLUMNS = 100;
/** About a metre. */
const COORDINATE_DIGITS = 8;

export interface ScatterInput {
  title: string;
  /** Includes the marked rows. */
  sample: readonly number[];
  /** Among the sample. */
  distances: Matrix;
  /** Draws a sample of another size in the same way, without the marked rows. */
  drawSample(size: number): Promise<number[]>;
  /** Whether small clusters have more than their share of the sample. */
  isBalanced?: boolean;
  /** The name of each marked row. */
  marks: ReadonlyMap<number, string>;
  getStyle(row: number): { color: string; description: string };
}

interface Projection extends Pick<Figures['scatter'], 'xTitle' | 'yTitle' | 'aspect'> {
  xs: number[];
  ys: number[];
  caption: string;
}

export async function renderScatter(input: ScatterInput, rows: Rows): Promise<Markup> {
  const { title, marks } = input;
  if (isSpherical(rows.metric)) return renderMapSection(input, rows);
  const { xs, ys, caption, ...axes } =
    projectOnColumns(input, rows) ?? (await projectByMds(input, rows));
  const figure = await createDots(input, (_, index) => [xs[index], ys[index]], rows);
  return renderSection({
    title,
    caption: `${describeMarks(marks.size)} ${caption}`,
    body: renderChart('scatter', title, { ...figure, ...axes }),
    footnote: describeDots(input, rows),
  });
}

async function renderMapSection(input: ScatterInput, rows: Rows): Promise<Markup> {
  const { title, marks } = input;
  const drawnRows = await input.drawSample(Math.min(rows.count, MAX_MAP_DOTS));
  const getCoordinates = (row: number): number[] =>
    [0, 1].map((axis) => roundValue(rows.points.data[2 * row + axis], COORDINATE_DIGITS));
  let mapInput: ScatterInput = { ...input, sample: [...new Set([...drawnRows, ...marks.keys()])] };
  let body = await renderMap(title, await createDots(mapInput, getCoordinates, rows));
  if (Buffer.byteLength(body.text) > MAX_MAP_BYTES) {
    mapInput = input;
    body = await renderMap(title, await createDots(input, getCoordinates, rows));
  }
  return renderSection({
    title,
    caption: `${describeMarks(marks.size)} Zoom with the buttons, a double click, a pinch, or Ctrl and the wheel; then drag.`,
    body,
    footnote: `${describeDots(mapInput, rows)} Coastlines and borders are from Natural Earth, and may be off by a few kilometres.`,
  });
}

async function createDots(
  { sample, marks, getStyle }: ScatterInput,
  getPosition: (row: number, index: number) => number[],
  rows: Rows,
): Promise<Figures['map']> {
  const createDot = (row: number, index: number): Dot => {
    const [[x, y], { color, description }] = [getPosition(row, index), getStyle(row)];
    return { x, y, color, tip: `${rows.getName(row)}\n${description}` };
  };
  const dots = await mapYielding(sample, createDot, rows.job.signal);
  const markers = [...marks].map(([row, name]) => ({ ...dots[sample.indexOf(row)], name }));
  return { dots, markers };
}

function describeMarks(markCount: number): string {
  return `Each dot is a row, and a ring marks ${markCount > 1 ? 'each' : 'the'} medoid.`;
}

function describeDots({ sample, isBalanced }: ScatterInput, { count }: Rows): string {
  const bias =
    isBalanced && sample.length < count ? ', in which small clusters have extra dots' : '';
  return `Shows ${describeSample(sample.length, count)}${bias}. Point at or tap a dot for its name.`;
}

/** One or two columns need no projection. */
function projectOnColumns({ sample }: ScatterInput, rows: Rows): Projection | undefined {
  if (rows.metric === 'precomputed' || rows.items || rows.displayed.columns > 2) return undefined;
  const column = (index: number): number[] => sample.map((row) => rows.getValues(row)[index]);
  const [xs, xTitle] = [column(0), rows.getColumnName(0)];
  if (rows.displayed.columns === 1) {
    const ys = sample.map((_, index) => roundValue(Math.abs(1e4 * Math.sin(index + 1)) % 1));
    return { xs, ys, xTitle, caption: 'Height means nothing: it only keeps the dots apart.' };
  }
  return { xs, ys: column(1), xTitle, yTitle: rows.getColumnName(1), caption: '' };
}

async function projectByMds(input: ScatterInput, rows: Rows): Promise<Projection> {
  const { distances } = input;
  // With missing cells, a Euclidean distance is no longer one.
  const { euclideanPower } = METRICS[rows.usedColumns ? 'gower' : rows.metric];
  const isSquared = euclideanPower === 2;
  const landmarks = [...input.marks.keys()].map((row) => input.sample.indexOf(row));
  const [x, y] = await computeLandmarkMds(distances, isSquared, landmarks, rows.job.signal);
  const varianceRatio = x.varianceRatio + y.varianceRatio;
  const hasVariance = euclideanPower !== undefined && varianceRatio > 0;
  const qualifier = rows.count > MAX_LANDMARKS ? 'about ' : '';
  const caveat = varianceRatio < 0.5 ? ', so rows that look close may not be' : '';
  const quality = hasVariance
    ? ` It holds ${qualifier}${formatPercent(varianceRatio)} of the variance${caveat}.`
    : '';
  return {
    xs: x.coordinates.map((value) => roundValue(value)),
    ys: y.coordinates.map((value) => roundValue(value)),
    xTitle: await getAxisTitle('Main direction', x, input, rows),
    yTitle: await getAxisTitle('Second direction', y, input, rows),
    aspect: 1,
    caption: `This flat view keeps the distances as well as it can.${quality}`,
  };
}

/** Appends the name of the column that correlates most with the axis, if it does so strongly. */
async function getAxisTitle(title: string, axis: Axis, input: ScatterInput, rows: Rows) {
  const { names = [], data, columns } = rows.displayed;
  if (rows.metric === 'precomputed' || columns > MAX_CORRELATED_COLUMNS) return title;
  const correlateColumn = (_: string, column: number): number => {
    const values = input.sample.map((row) => data[row * columns + column]);
    const isPresent = (_: number, index: number): boolean => !Number.isNaN(values[index]);
    return computeCorrelation(axis.coordinates.filter(isPresent), values.filter(isPresent));
  };
  const correlations = await mapYielding(names, correlateColumn, rows.job.signal);
  const strongest = correlations.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
  if (Math.abs(strongest) < STRONG_CORRELATION) return title;
  return `${title}: ${rows.getColumnName(correlations.indexOf(strongest))} ${strongest > 0 ? 'rises' : 'falls'} along it`;
}
