// A common summary of a k-medoids model and of group medoids.

import { getOrderedPoints } from '../../algorithms/kmedoids/format.js';
import type { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import type { Prediction } from '../../algorithms/kmedoids/predict.js';
import { forEachIndexYielding } from '../../async/yield.js';
import { assertMetricShape } from '../../data/items.js';
import { ExemplarsError } from '../../errors.js';
import type { ReportOptions } from '../input/options.js';
import { createMismatchError, type Rows } from '../input/rows.js';
import { getMatrixEntry } from './distances.js';
import type { Assignment } from './members.js';
import { asMatrix } from './subsets.js';

export interface Cluster {
  /** A position in the model's `medoids`, a group's label, or a site's name. */
  key: unknown;
  medoid: number;
  count: number;
  weight: number;
  /** The weighted mean distance from the medoid. */
  energy: number;
}

/** A row's label is an index in `clusters`, or −1 if it can reach no medoid. */
export interface Clusters extends Assignment {
  noun: 'cluster' | 'group' | 'site';
  clusters: Cluster[];
  model?: KMedoidsModel<unknown>;
}

/** Allows for one of two sums of the same distances being computed in float32. */
const RELATIVE_TOLERANCE = 1e-3;
/** The rounding error of a cosine distance of 0. */
const ABSOLUTE_TOLERANCE = 1e-12;

export function createCluster(key: unknown, medoid: number, energy = 0): Cluster {
  return { key, medoid, count: 0, weight: 0, energy };
}

/** Throws unless the recomputed mean distance matches the result's. */
export function assertEnergyMatches(actual: number, expected: number): void {
  if (!(Math.abs(actual - expected) > RELATIVE_TOLERANCE * expected + ABSOLUTE_TOLERANCE)) return;
  throw createMismatchError(
    `the result has a mean distance of ${expected}, but these points give ${actual}`,
  );
}

export async function summarizeClusters(
  model: KMedoidsModel<unknown>,
  input: unknown,
  rows: Rows,
  options: ReportOptions,
): Promise<Required<Clusters>> {
  const { count, unscaled: points } = rows;
  if (model.count !== count)
    throw createMismatchError(`the model has ${model.count} rows, not ${count}`);
  const medoidRows = getOrderedPoints(model, 'longitude');
  const { labels, distances } = await assignRows(model, input, rows, options);
  const hasSites = model.metric === 'cost';
  const clusters = model.medoids.map((medoid, label) =>
    createCluster(hasSites ? (model.sites?.[label] ?? `site ${medoid}`) : label, medoid),
  );
  for (const [key, medoid] of model.medoids.entries()) {
    const matchesRow = (value: number, j: number): boolean =>
      Math.fround(value) === Math.fround(points.data[medoid * points.columns + j]);
    if (medoidRows?.row(key).every(matchesRow) === false)
      throw createMismatchError(`row ${medoid} is no medoid`);
    // `predict` gives an empty row the greatest distance, even from itself.
    if (model.metricParameters && !model.capacities) distances[medoid] = 0;
    // Equal medoids tie, and each still belongs to its own cluster.
    if (!hasSites && !model.capacities && distances[medoid] < Infinity) labels[medoid] = key;
  }
  await rows.forEach((row, weight) => {
    if (distances[row] === Infinity) labels[row] = -1;
    const cluster = clusters[labels[row]];
    if (!cluster) return;
    cluster.count++;
    cluster.weight += weight;
    cluster.energy += weight * distances[row];
  });
  const sumField = (field: 'weight' | 'energy'): number =>
    clusters.reduce((sum, cluster) => sum + cluster[field], 0);
  assertEnergyMatches(sumField('energy') / sumField('weight'), model.loss / sumField('weight'));
  for (const cluster of clusters) cluster.energy /= cluster.weight || 1;
  return { noun: hasSites ? 'site' : 'cluster', clusters, labels, distances, model };
}

function assignRows(
  model: KMedoidsModel<unknown>,
  input: unknown,
  rows: Rows,
  { columns, dtype }: ReportOptions,
) {
  const { items, unscaled, job } = rows;
  if (model.capacities) return getOwnAssignment(model);
  if (items || model.metric === 'cost')
    return model.predict(input as unknown[], { ...job, columns, dtype });
  const medoidRows = getOrderedPoints(model, 'longitude');
  if (!medoidRows) return assignByMatrix(model.medoids, rows);
  return model.predict(asMatrix(unscaled), {
    ...job,
    columns: model.inputColumns && medoidRows.columns,
  });
}

/** With capacities, a row's medoid is not always its nearest, so `predict` cannot tell it. */
function getOwnAssignment(model: KMedoidsModel<unknown>): Prediction {
  if (Object.hasOwn(model, 'labels'))
    return { labels: model.labels.slice(), distances: model.distances };
  const message = 'a saved model with capacities holds no labels; report on the result of kMedoids';
  throw new ExemplarsError('ERR_NO_LABELS', message);
}

/** A fit reads the medoids' rows of a matrix, and `predict` their columns, which may differ. */
async function assignByMatrix(
  medoids: number[],
  { points, count, job }: Rows,
): Promise<Prediction> {
  assertMetricShape(points, 'precomputed');
  const labels = new Int32Array(count);
  const distances = new Float64Array(count).fill(Infinity);
  const assignNearerRows = (label: number): void => {
    for (let row = 0; row < count; row++) {
      const distance = getMatrixEntry(points, medoids[label], row);
      if (distance < distances[row]) [labels[row], distances[row]] = [label, distance];
    }
  };
  await forEachIndexYielding(medoids.length, assignNearerRows, job.signal);
  return { labels, distances };
}
