// s = (b − a) / max(a, b), where a is an item's mean distance to the rest of its cluster and b its
// least mean distance to another cluster (Rousseeuw, 1987). An item that is alone scores 0.
import { forEachIndexYielding } from '../../async/yield.js';
import type { Matrix } from '../../matrix.js';
import type { Clusters } from './clusters.js';
import { computeMean, computeSum } from './statistics.js';

export interface Silhouettes {
  /** Of each sampled row. */
  byRow: Map<number, number>;
  /** By label, in descending order. */
  byCluster: number[][];
  /** Each cluster counts by its number of rows, whatever its share of the sample. */
  mean: number;
}

/** The first rows and columns of `distances` are those of `sample`. */
export async function computeSilhouettes(
  distances: Matrix,
  sample: readonly number[],
  { clusters, labels: allLabels }: Clusters,
  signal?: AbortSignal,
): Promise<Silhouettes> {
  const k = clusters.length;
  const labels = sample.map((row) => allLabels[row]);
  const counts = new Int32Array(k);
  for (const label of labels) counts[label]++;
  const byRow = new Map<number, number>();
  const byCluster = clusters.map((): number[] => []);
  const sums = new Float64Array(k);
  const scoreItem = (item: number): void => {
    const [ownLabel, row] = [labels[item], distances.row(item)];
    sums.fill(0);
    for (let other = 0; other < labels.length; other++) sums[labels[other]] += row[other];
    const intraMean = sums[ownLabel] / (counts[ownLabel] - 1);
    let nearestMean = Infinity;
    for (let label = 0; label < k; label++) {
      if (label !== ownLabel && counts[label])
        nearestMean = Math.min(nearestMean, sums[label] / counts[label]);
    }
    const silhouette =
      (counts[ownLabel] > 1 && (nearestMean - intraMean) / Math.max(intraMean, nearestMean)) || 0;
    byRow.set(sample[item], silhouette);
    byCluster[ownLabel].push(silhouette);
  };
  await forEachIndexYielding(labels.length, scoreItem, signal);
  for (const values of byCluster) values.sort((a, b) => b - a);
  const totals = clusters.map(({ count }, label) => count * computeMean(byCluster[label]));
  return { byRow, byCluster, mean: computeSum(totals) / allLabels.length };
}
