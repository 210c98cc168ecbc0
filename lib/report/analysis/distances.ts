import { forEachIndexYielding, forEachItemYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import { getCellIndex } from '../../data/triangle.js';
import { Matrix } from '../../matrix.js';
import { runJob } from '../../native/job.js';
import type { PointMetric } from '../../schema/metrics.js';
import type { FloatPoints } from '../../schema/requests.js';
import type { Rows } from '../input/rows.js';
import { gatherRows } from './subsets.js';

const OPERATIONS_PER_NANOSECOND = 3;

/** The distance from one row to every row. */
export function computeDistanceRow(rows: Rows, row: number): Promise<Float64Array> {
  return computeDistances(rows, [row]);
}

/** The square matrix of distances among some rows. */
export async function computePairwiseDistances(
  rows: Rows,
  sample: readonly number[],
): Promise<Matrix> {
  const size = sample.length;
  const distances = await computeDistances(rows, [...sample.keys()], sample);
  for (let index = 0; index < size; index++) distances[index * size + index] = 0;
  if (rows.metric === 'precomputed') await replaceInfinities(distances, rows.job.signal);
  return new Matrix(distances, [size, size]);
}

/** Draws an unreachable pair as twice as far apart as any other. */
async function replaceInfinities(distances: Float64Array, signal?: AbortSignal): Promise<void> {
  let max = 0;
  const updateMax = (index: number): void => {
    if (distances[index] > max && distances[index] < Infinity) max = distances[index];
  };
  await forEachItemYielding(distances.length, 1, updateMax, signal);
  const replace = (index: number): void => {
    if (distances[index] === Infinity) distances[index] = 2 * max || 1;
  };
  await forEachItemYielding(distances.length, 1, replace, signal);
}

/** For each position in `from`, the distances from that row of `subset` to all of its rows. */
export async function computeDistances(
  { points, items, metric, count, job }: Rows,
  from: readonly number[],
  subset?: readonly number[],
): Promise<Float64Array> {
  const size = subset?.length ?? count;
  const distances = allocateArray(Float64Array, from.length * size, 'distances');
  if (items) {
    const packed = subset ? await items.packSubset(subset) : items.nativeItems;
    const request = { size, items: packed, from: Float64Array.from(from), distances };
    await runJob('itemDistances', request, job);
    return distances;
  }
  if (metric === 'precomputed') {
    const getRow = (position: number): number => subset?.[position] ?? position;
    const fillRow = (i: number): void => {
      for (let j = 0; j < size; j++)
        distances[i * size + j] = getMatrixEntry(points, getRow(from[i]), getRow(j));
    };
    await forEachIndexYielding(from.length, fillRow, job.signal);
    return distances;
  }
  const selected = subset ? await gatherRows(points, subset, job.signal) : points;
  const request = {
    points: selected,
    metric: metric as PointMetric,
    from: Float64Array.from(from),
    distances,
  };
  await runJob('distances', request, job);
  return distances;
}

/** A precomputed distance, clamped at 0 as the searches clamp it. */
export function getMatrixEntry(matrix: FloatPoints, from: number, to: number): number {
  return Math.max(matrix.data[getCellIndex(matrix, from, to)], 0);
}

/** Roughly the arithmetic operations that one distance takes. */
export function getPairCost({ points, items, metric }: Rows): number {
  if (items) return OPERATIONS_PER_NANOSECOND * items.nativeItems.pairCost;
  return metric === 'precomputed' ? 8 : Math.max(points.columns, 4);
}
