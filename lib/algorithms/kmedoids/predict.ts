// The nearest medoid of new items, for each kind of model. Ties go to the first medoid.

import { forEachIndexYielding, forEachItemYielding } from '../../async/yield.js';
import { allocateArray, assertList } from '../../data/arrays.js';
import { createInvalidDistanceError, isDistance } from '../../data/distance-callback.js';
import { createValueReader } from '../../data/encoded.js';
import { packForInference } from '../../data/model/inputs.js';
import { attachToJSON } from '../../data/model/json.js';
import { applyScaling } from '../../data/standardize.js';
import { createInvalidNumberError, ExemplarsError } from '../../errors.js';
import type { Matrix } from '../../matrix.js';
import { runJob } from '../../native/job.js';
import type { Distance, PointOptions } from '../../schema/common.js';
import { getDType } from '../../schema/dtypes.js';
import type { PointMetric } from '../../schema/metrics.js';
import type { PackedPoints } from '../../schema/requests.js';
import type { ModelFields } from './format.js';
import { createCellLocator } from './matrix.js';

export interface Prediction {
  /** For each item, the position in `medoids` of its nearest; −1 if none reaches it, or beyond `maxDistance`. */
  labels: Int32Array;
  /** For each item, its distance from its nearest medoid. */
  distances: Float64Array;
}

/** As in a fit, a matrix of 1 − cos may be this far below zero through rounding. */
const NEGATIVE_TOLERANCE = 1e-6;

export async function predictPoints(
  input: unknown,
  { data, shape: [rows, columns], columns: names }: Matrix,
  model: ModelFields,
  options: PointOptions,
): Promise<Prediction> {
  const metric = model.metric as PointMetric;
  let points = await packForInference(input, columns, names, { ...options, metric });
  let medoids: PackedPoints = { data, rows, columns };
  const { mean, scale } = model;
  if (mean && scale) {
    points = await applyScaling(points, { mean, scale }, options.signal);
    // Rounded as the points are, so that a medoid's own row is at distance 0.
    medoids = await applyScaling(medoids, { mean, scale }, options.signal, getDType(points.data));
  }
  const prediction = allocatePrediction(points.rows);
  if (points.rows > 0)
    await runJob('nearestMedoids', { points, medoids, metric, ...prediction }, options);
  return prediction;
}

/** Each row of `input` holds an item's distance from each of the `count` fitted items. */
export async function predictPrecomputed(
  input: unknown,
  model: ModelFields,
  options: PointOptions,
): Promise<Prediction> {
  const { medoids, count } = model;
  const matrix = await packForInference(input, count, undefined, {
    ...options,
    metric: 'precomputed',
  });
  const [{ rows }, readValue] = [matrix, createValueReader(matrix)];
  const locateCell = await createCellLocator(matrix, model, options.signal);
  const prediction = allocatePrediction(rows);
  const assignRow = (row: number): void => {
    for (let label = 0; label < medoids.length; label++) {
      const cell = locateCell(row, medoids[label]);
      const distance = readValue(cell);
      if (!(distance > -NEGATIVE_TOLERANCE)) {
        const location = `points: row ${Math.floor(cell / count)}, column ${cell % count}`;
        throw createInvalidNumberError(location, distance, 'a distance of at least 0');
      }
      updateNearest(prediction, row, label, Math.max(distance, 0));
    }
  };
  await forEachItemYielding(rows, medoids.length, assignRow, options.signal);
  return prediction;
}

export async function predictItems<Item>(
  input: unknown,
  medoids: readonly Item[],
  distance: Distance<Item> | undefined,
  signal?: AbortSignal,
): Promise<Prediction> {
  if (!distance) {
    const message = 'this model needs its distance: KMedoidsModel.fromJSON(json, { distance })';
    throw new ExemplarsError('ERR_INVALID_OPTION', message);
  }
  assertList('items', input);
  const prediction = allocatePrediction(input.length);
  const k = medoids.length;
  const evaluatePair = (pair: number): void => {
    const [row, label] = [Math.floor(pair / k), pair % k];
    const value: unknown = distance(medoids[label], input[row] as Item);
    if (!isDistance(value))
      throw createInvalidDistanceError(`medoid ${label} and item ${row}`, value);
    updateNearest(prediction, row, label, value);
  };
  await forEachIndexYielding(input.length * k, evaluatePair, signal);
  return prediction;
}

/** Labels come in ascending order. */
export function updateNearest(
  prediction: Prediction,
  row: number,
  label: number,
  distance: number,
): void {
  if (label > 0 && distance >= prediction.distances[row]) return;
  prediction.labels[row] = distance < Infinity ? label : -1;
  prediction.distances[row] = distance;
}

export function unlabelDistantItems(
  { labels, distances }: Prediction,
  maxDistance: number,
  signal?: AbortSignal,
): Promise<void> {
  const checkRow = (row: number): void => {
    if (distances[row] > maxDistance) labels[row] = -1;
  };
  return forEachItemYielding(labels.length, 1, checkRow, signal);
}

export function getPredictionBytes(rows: number): number {
  return rows * (Int32Array.BYTES_PER_ELEMENT + Float64Array.BYTES_PER_ELEMENT);
}

export function allocatePrediction(rows: number): Prediction {
  return {
    labels: attachToJSON(allocateArray(Int32Array, rows, 'labels')),
    distances: attachToJSON(allocateArray(Float64Array, rows, 'distances')),
  };
}
