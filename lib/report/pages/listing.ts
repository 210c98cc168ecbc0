// The clusters that a page lists, and their names.

import { forEachRangeYielding } from '../../async/yield.js';
import { truncateEnd } from '../../display.js';
import type { Cluster, Clusters } from '../analysis/clusters.js';
import { TopK } from '../analysis/top-k.js';
import { UNASSIGNED_COLOR } from '../html/palette.js';
import { isolateText, nameEmptyLabel } from '../input/text.js';
import { MAX_LISTED } from '../sections/section.js';

/** A longer name would cover the dots or squeeze the bars. */
export const MAX_SHORT_NAME_LENGTH = 24;

export interface ListedCluster extends Cluster {
  label: number;
  name: string;
  shortName: string;
  color: string;
  share: number;
}

/** The totals over all clusters, and the labels of the largest in ascending order. */
export async function selectLargestClusters({ clusters }: Clusters, signal?: AbortSignal) {
  let [totalWeight, energy] = [0, 0];
  const largest = new TopK(MAX_LISTED);
  const accumulate = (begin: number, end: number): void => {
    for (let label = begin; label < end; label++) {
      totalWeight += clusters[label].weight;
      energy += clusters[label].weight * clusters[label].energy;
      largest.offer(label, clusters[label].weight);
    }
  };
  await forEachRangeYielding(clusters.length, 16, accumulate, signal);
  return { listedLabels: largest.getSortedItems(), totalWeight, energy };
}

export function listCluster(
  { noun, clusters }: Clusters,
  label: number,
  totalWeight: number,
  color: string,
): ListedCluster {
  const cluster = clusters[label];
  const shortName = getName(cluster, MAX_SHORT_NAME_LENGTH);
  const name = noun === 'cluster' ? `Cluster ${shortName}` : shortName;
  return { ...cluster, label, name, shortName, color, share: cluster.weight / totalWeight };
}

/** The name and colour that the finder shows for a label. */
export function getGroup(
  { clusters }: Clusters,
  label: number,
  getColor: (label: number) => string,
): [string, string] {
  return label < 0
    ? ['unreachable', UNASSIGNED_COLOR]
    : [getName(clusters[label]), getColor(label)];
}

export function getName({ key }: Cluster, maxLength?: number): string {
  return isolateText(truncateEnd(nameEmptyLabel(String(key)), maxLength));
}

/** As `getName`, and says whether the caller fixed the medoid. */
export function getTableName(cluster: Cluster, { model }: Clusters): string {
  return `${getName(cluster)}${model?.fixed?.includes(cluster.medoid) ? ' (fixed)' : ''}`;
}
