import { ExemplarsError } from '../errors.js';
import type { JobOptions } from '../schema/common.js';
import { type PackedDataset, runOnDataset } from './dataset.js';

export interface ColumnMoments {
  totalWeight: number;
  mean: Float64Array;
  /** The standard deviation, over the total weight. Exactly 0 for a constant column. */
  deviation: Float64Array;
}

/** The squares of a smaller range underflow in float64. */
const MIN_RANGE = 1e-152;

/** Each column's weighted moments, computed off the event loop. Rejects invalid values and weights. */
export async function computeColumnMoments(
  points: PackedDataset,
  { threads, signal }: JobOptions,
): Promise<ColumnMoments> {
  const nativeResult = await runOnDataset('columnMoments', { points }, { threads, signal });
  const { totalWeight, mean, variance, range } = nativeResult;
  const column = range.findIndex(
    (span, index) => !Number.isFinite(variance[index]) || (span > 0 && span < MIN_RANGE),
  );
  if (column < 0) return { totalWeight, mean, deviation: variance.map(Math.sqrt) };
  const message = `points: column ${column} is too large or too small to square; rescale it`;
  throw new ExemplarsError('ERR_OUT_OF_RANGE', message);
}
