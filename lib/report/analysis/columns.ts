// Selects the columns to display when there are too many.

import { mapYielding } from '../../async/map.js';
import { forEachItemYielding } from '../../async/yield.js';
import type { ColumnMoments } from '../../data/moments.js';
import type { Rows } from '../input/rows.js';
import { TopK } from './top-k.js';

/** More bars make a profile hard to read. */
export const MAX_COLUMNS = 20;

/**
 * In ascending order: for each profile, the columns that separate it from all others, then
 * those in which the profiles deviate most from the mean. The latter alone are often redundant.
 */
export async function selectDistinctiveColumns(
  profiles: readonly { values: ArrayLike<number> }[],
  mean: ArrayLike<number>,
  scale?: ArrayLike<number>,
  signal?: AbortSignal,
): Promise<number[]> {
  const overall = new TopK(MAX_COLUMNS);
  const perProfile = profiles.map(() => new TopK(Math.floor(MAX_COLUMNS / profiles.length)));
  const scoreColumn = (centre: number, column: number): void => {
    const scores = profiles.map(
      ({ values }) => (values[column] - centre || 0) / (scale?.[column] || 1),
    );
    overall.offer(column, Math.hypot(...scores));
    if (profiles.length > MAX_COLUMNS) return;
    for (const [index, score] of scores.entries()) {
      const others = scores.with(index, 0);
      const margin = Math.max(score - Math.max(...others), Math.min(...others) - score);
      if (margin > 0) perProfile[index].offer(column, margin);
    }
  };
  await mapYielding(mean, scoreColumn, signal);
  const ranked = [...perProfile, overall].flatMap((topK) =>
    topK.getRanked().map(({ item }) => item),
  );
  return [...new Set(ranked)].slice(0, MAX_COLUMNS).sort((a, b) => a - b);
}

/** The mean of each listed cluster's rows in `sample`, which is less noisy than its medoid. */
export async function computeClusterMeans(
  sample: readonly number[],
  labels: Int32Array,
  listedLabels: readonly number[],
  rows: Rows,
): Promise<{ values: Float64Array }[]> {
  const { columns } = rows.displayed;
  const means = listedLabels.map(() => ({
    values: new Float64Array(columns),
    counts: new Int32Array(columns),
  }));
  const addRow = (index: number): void => {
    const mean = means[listedLabels.indexOf(labels[sample[index]])];
    if (!mean) return;
    const values = rows.getValues(sample[index]);
    for (let column = 0; column < columns; column++) {
      if (!Number.isNaN(values[column]))
        mean.values[column] += (values[column] - mean.values[column]) / ++mean.counts[column];
    }
  };
  await forEachItemYielding(sample.length, columns + means.length, addRow, rows.job.signal);
  return means;
}

/** The weighted moments of the displayed values that are not NaN, by West's update (1979). */
export async function computePresentMoments(rows: Rows): Promise<ColumnMoments> {
  const { data, columns } = rows.displayed;
  const [mean, squares, weights] = [0, 1, 2].map(() => new Float64Array(columns));
  let totalWeight = 0;
  await rows.forEach((row, weight) => {
    totalWeight += weight;
    for (let column = 0; column < columns && weight > 0; column++) {
      const difference = data[row * columns + column] - mean[column];
      if (Number.isNaN(difference)) continue;
      weights[column] += weight;
      const step = (difference * weight) / weights[column];
      mean[column] += step;
      squares[column] += weight * difference * (difference - step);
    }
  }, 4 * columns);
  const deviation = squares.map((sum, column) => Math.sqrt(sum / weights[column]) || 0);
  return { totalWeight, mean, deviation };
}
