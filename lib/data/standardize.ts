// The option `standardize` of the calls that measure distances: z = (x − mean) / scale.

import { forEachRangeYielding } from '../async/yield.js';
import { createInvalidValueError, createOptionError } from '../errors.js';
import type { FloatArray } from '../matrix.js';
import { getMetricTraits } from '../native/metrics.js';
import type { JobOptions } from '../schema/common.js';
import { DTYPES, getDType } from '../schema/dtypes.js';
import type { FloatPoints, PackedPoints } from '../schema/requests.js';
import { allocateArray } from './arrays.js';
import type { PackedDataset } from './dataset.js';
import { createValueReader } from './encoded.js';
import { computeColumnMoments } from './moments.js';
import { createNeedsMemoryError } from './stored.js';

export interface Scaling {
  mean: number[];
  /** Each column's standard deviation, or 1 if that is 0. */
  scale: number[];
}

/** Whether the metric treats each column as a quantity with a unit of its own. */
export function supportsStandardize(metric: string): boolean {
  const mapping = getMetricTraits(metric)?.mapping;
  return mapping === 'scale' || mapping === 'normalize';
}

/** A standardized copy of the points of a request, and the scaling that gave it. */
export async function standardizePoints(
  { points, metric }: { points?: PackedDataset; metric: string },
  options: JobOptions,
): Promise<{ points: FloatPoints; scaling: Scaling }> {
  if (!points || !supportsStandardize(metric)) {
    const subject = points ? `the metric ${metric}` : 'items with a distance function';
    throw createOptionError('standardize', `does not apply to ${subject}`);
  }
  if (!('data' in points)) throw createNeedsMemoryError({ option: 'standardize' });
  const { mean, deviation } = await computeColumnMoments(points, options);
  const scaling = { mean: Array.from(mean), scale: Array.from(deviation, (value) => value || 1) };
  return { points: await applyScaling(points, scaling, options.signal), scaling };
}

/** A scaled copy of `points`, by default in their own precision. */
export async function applyScaling(
  points: PackedPoints,
  { mean, scale }: Scaling,
  signal?: AbortSignal,
  dtype = getDType(points.data),
): Promise<FloatPoints> {
  const { rows, columns } = points;
  const readValue = createValueReader(points);
  const scaled = allocateArray<FloatArray>(DTYPES[dtype].ArrayType, rows * columns, 'standardize');
  const scaleRows = (begin: number, end: number): void => {
    for (let index = begin * columns; index < end * columns; ) {
      for (let column = 0; column < columns; column++, index++) {
        const value = readValue(index);
        scaled[index] = (value - mean[column]) / scale[column];
        // Native code reports the values that were not finite to begin with.
        if (Number.isFinite(scaled[index]) || !Number.isFinite(value)) continue;
        const location = `points: row ${Math.floor(index / columns)}, column ${column}`;
        const expected = `a value whose standard score fits in ${dtype}`;
        throw createInvalidValueError('ERR_OUT_OF_RANGE', location, value, expected);
      }
    }
  };
  await forEachRangeYielding(rows, columns, scaleRows, signal);
  return { ...points, data: scaled };
}

/** An upper bound on the size of the standardized copy, for admission control. */
export function getStandardizedBytes(
  { standardize }: { standardize?: boolean },
  rows: number,
  columns: number,
): number {
  return standardize ? rows * columns * Float64Array.BYTES_PER_ELEMENT : 0;
}
