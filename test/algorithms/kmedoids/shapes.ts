import { distances } from '../../support/metrics.js';
import { createRows } from '../../support/random.js';

export const METRICS = Object.keys(distances);

/** Gaussian clusters about `separation` apart. Row i is in cluster i mod `clusters`. */
export function createBlobs(random, rows, columns, clusters, separation = 6) {
  const centres = createRows(clusters, columns, () => separation * random.normal());
  return createRows(rows, columns, (i, j) => centres[i % clusters][j] + random.normal());
}

/** Rows that suit the metric. */
export function createRowsForMetric(metric, random, rows, columns) {
  if (metric === 'hamming') return createRows(rows, columns + 3, () => random.nextInt(3));
  if (metric !== 'haversine') return createBlobs(random, rows, columns + 1, 5, 2);
  return createRows(rows, 2, (_, j) => (random.uniform() - 0.5) * (j ? 170 : 360));
}

export const createRowDistance =
  (rows, metric = 'euclidean') =>
  (a, b) =>
    a === b ? 0 : distances[metric](rows[a], rows[b]);
