// SNAP's temporal networks have a timestamp where other edge lists have a length.

import type { EdgeArrays } from '../../data/graph/edges.js';

/** Unix time in seconds, in 1979. */
const MIN_UNIX_TIME = 3e8;
/** The number of edges that are tested for chronological order. */
const [MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE] = [50, 4096];
/** The fraction of rows of an event log that may be out of order. */
const MAX_UNSORTED_FRACTION = 0.05;

/** Whether the lengths are Unix times, or ascend while edges recur, as in a log of events. */
export function hasTimestamps({
  from,
  to,
  length,
}: EdgeArrays & { length?: Float64Array }): boolean {
  if (!length) return false;
  if (length.every((value) => value >= MIN_UNIX_TIME)) return true;
  const sample = length.subarray(0, MAX_SAMPLE_SIZE);
  const ascentCount = sample.filter((value, edge) => value > sample[edge - 1]).length;
  const descentCount = sample.filter((value, edge) => value < sample[edge - 1]).length;
  if (ascentCount < MIN_SAMPLE_SIZE || descentCount > MAX_UNSORTED_FRACTION * ascentCount)
    return false;
  return new Set(Array.from(sample, (_, edge) => `${from[edge]} ${to[edge]}`)).size < sample.length;
}
