// The result of `groupMedoids`, as a clustering.

import type { GroupMedoid } from '../../algorithms/medoid/groups.js';
import { forEachItemYielding } from '../../async/yield.js';
import { allocateArray, assertLength } from '../../data/arrays.js';
import { requireOption } from '../../schema/option.js';
import { createMismatchError, type Rows } from '../input/rows.js';
import { assertEnergyMatches, type Cluster, type Clusters, createCluster } from './clusters.js';
import { computeDistances, getPairCost } from './distances.js';

/** The operations of one job: enough to hide its overhead, and few enough to waste little. */
const BATCH_COST = 2 ** 18;
const MIN_BATCH_ROWS = 1024;

export async function summarizeGroups(
  medoids: Map<unknown, GroupMedoid>,
  rawGroups: ArrayLike<unknown> | undefined,
  rows: Rows,
): Promise<Clusters> {
  const groups = requireOption(rawGroups, 'groups');
  assertLength('groups', groups.length, rows.count);
  const clusters: Cluster[] = [];
  const positions = new Map<unknown, number>();
  const labels = allocateArray(Int32Array, rows.count, 'labels');
  const addGroup = (key: unknown, row: number): number => {
    const group = medoids.get(key);
    if (!group || !Object.is(medoids.get(groups[group.index]), group)) {
      throw createMismatchError(`groups: the label of row ${row} has no medoid among its rows`);
    }
    positions.set(key, clusters.length);
    return clusters.push(createCluster(key, group.index, group.energy)) - 1;
  };
  await rows.forEach((row, weight) => {
    labels[row] = positions.get(groups[row]) ?? addGroup(groups[row], row);
    clusters[labels[row]].count++;
    clusters[labels[row]].weight += weight;
  });
  const distances = await computeMedoidDistances(clusters, labels, rows);

  // Group medoids do not record their metric, so recompute the largest energy to verify it.
  const widest = clusters.reduce((a, b) => (b.energy > a.energy ? b : a));
  let sum = 0;
  await rows.forEach((row, weight) => {
    if (clusters[labels[row]] === widest) sum += weight * distances[row];
  });
  assertEnergyMatches(sum / widest.weight, widest.energy);
  return { noun: 'group', clusters, labels, distances };
}

/** Each row's distance from its medoid. One job takes part of a large group, or many small ones. */
async function computeMedoidDistances(clusters: Cluster[], labels: Int32Array, rows: Rows) {
  const order = await sortByLabel(clusters, labels, rows);
  const distances = allocateArray(Float64Array, rows.count, 'distances');
  const maxPairs = BATCH_COST / getPairCost(rows);
  for (let begin = 0, end = 0; begin < rows.count; begin = end) {
    const firstLabel = labels[order[begin]];
    const getLabelCount = (last: number): number => labels[order[last]] - firstLabel + 1;
    const fitsInBatch = (last: number): boolean =>
      getLabelCount(last) * (last - begin) < maxPairs ||
      (getLabelCount(last) === 1 && last - begin < MIN_BATCH_ROWS);
    while (end < rows.count && fitsInBatch(end)) end++;

    const batchClusters = clusters.slice(firstLabel, firstLabel + getLabelCount(end - 1));
    const subset = batchClusters.map(({ medoid }) => medoid);
    const from = [...subset.keys()];
    for (let index = begin; index < end; index++) subset.push(order[index]);
    const block = await computeDistances(rows, from, subset);
    for (let index = from.length; index < subset.length; index++) {
      const row = subset[index];
      distances[row] = block[(labels[row] - firstLabel) * subset.length + index];
    }
  }
  return distances;
}

/** A counting sort of the rows. */
async function sortByLabel(clusters: Cluster[], labels: Int32Array, rows: Rows) {
  const offsets = new Int32Array(clusters.length + 1);
  const addCount = (label: number): void => {
    offsets[label + 1] = offsets[label] + clusters[label].count;
  };
  await forEachItemYielding(clusters.length, 4, addCount, rows.job.signal);
  const order = allocateArray(Int32Array, rows.count, 'labels');
  await rows.forEach((row) => {
    order[offsets[labels[row]]++] = row;
  });
  return order;
}
