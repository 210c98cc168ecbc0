// Deterministic row samples, so that the same input gives the same page.

import type { Rows } from '../input/rows.js';

/** More dots overlap, and silhouettes take quadratic time. */
const MAX_SAMPLE_ROWS = 2000;
/** Wide rows get a smaller sample, to bound the number of values. */
const [MAX_SAMPLE_VALUES, MIN_SAMPLE_ROWS] = [2_000_000, 400];
/** Items that are slow to compare get a smaller one, to bound the nanoseconds of all pairs. */
const [MAX_ITEM_PAIR_NANOSECONDS, MIN_SAMPLE_ITEMS] = [3e8, 100];

export function getSampleSize({ points: { rows, columns }, items }: Rows): number {
  const rowBudget = items
    ? Math.max(
        Math.floor(Math.sqrt(MAX_ITEM_PAIR_NANOSECONDS / items.nativeItems.pairCost)),
        MIN_SAMPLE_ITEMS,
      )
    : Math.max(Math.floor(MAX_SAMPLE_VALUES / columns), MIN_SAMPLE_ROWS);
  return Math.min(rows, MAX_SAMPLE_ROWS, rowBudget);
}

/** `size` ascending indices below `count`: one random index from each of `size` equal strata. */
export function sampleStratified(count: number, size: number): number[] {
  // A fixed stride would alias with periodic rows. This is Park and Miller's generator.
  let state = 1;
  return Array.from({ length: size }, (_, stratum) => {
    state = (state * 48_271) % 2_147_483_647;
    const [start, end] = [stratum, stratum + 1].map((edge) => Math.floor((edge * count) / size));
    return start + (state % (end - start));
  });
}

/** Allocates a quarter of the sample equally among clusters, and the rest in proportion to size. */
export async function sampleClusters(
  { clusters, labels }: { clusters: readonly { count: number }[]; labels: Int32Array },
  size: number,
  rows: Rows,
) {
  if (size >= labels.length) return sampleStratified(size, size);
  const baseQuota = Math.floor(size / 4 / clusters.length);
  if (baseQuota === 0) return sampleStratified(labels.length, size);
  const pendingRanks = clusters.map(({ count }) => {
    const quota =
      baseQuota + Math.floor(((size - baseQuota * clusters.length) * count) / labels.length);
    return sampleStratified(count, Math.min(count, quota)).reverse();
  });
  const visitedCounts = clusters.map(() => 0);
  const sample: number[] = [];
  await rows.forEach((row) => {
    const ranks = pendingRanks[labels[row]];
    if (!ranks || ranks.at(-1) !== visitedCounts[labels[row]]++) return;
    ranks.pop();
    sample.push(row);
  });
  return sample;
}
