// Compares new items with the medoids of a model whose metric is one of lib/data/item-metrics.

import type { ItemMetricDefinition, ItemPackOptions } from '../../data/item-metrics/definition.js';
import { findItemMetric, packItemList } from '../../data/item-metrics/index.js';
import { countRows } from '../../data/points.js';
import { runJob } from '../../native/job.js';
import type { JobOptions } from '../../schema/common.js';
import type { ModelFields } from './format.js';
import { allocatePrediction, type Prediction } from './predict.js';

type Options = ItemPackOptions & JobOptions;

/** For each item, its nearest medoid. */
export async function predictNativeItems(
  input: unknown,
  model: ModelFields,
  options: Options,
): Promise<Prediction> {
  const { items = [], metricParameters } = model;
  const isSingle = getDefinition(model).isSingleItem(input, { items, metricParameters });
  if (isSingle || countRows(input) !== 0)
    return await findNearest(isSingle ? [input] : input, model, options, false);
  options.signal?.throwIfAborted();
  return allocatePrediction(0);
}

/** For each medoid, its nearest item. */
export function findItemsNearMedoids(
  input: unknown,
  model: ModelFields,
  options: Options,
): Promise<Prediction> {
  // The fit that follows reports the call's progress.
  return findNearest(input, model, { ...options, onProgress: undefined }, true);
}

export function findModelMetric({ metric, metricParameters }: ModelFields) {
  return findItemMetric({ ...metricParameters, metric });
}

const getDefinition = (model: ModelFields) => findModelMetric(model) as ItemMetricDefinition;

async function findNearest(
  input: unknown,
  model: ModelFields,
  options: Options,
  isReversed: boolean,
): Promise<Prediction> {
  const { metric, items = [], metricParameters } = model;
  const { size, nativeItems } = await packItemList(
    getDefinition(model),
    input,
    { ...options, metric },
    { items, metricParameters },
  );
  const medoidCount = items.length;
  const nearest = allocatePrediction(isReversed ? medoidCount : size);
  const request = { size: size + medoidCount, items: nativeItems, medoidCount, isReversed };
  await runJob('nearestItems', { ...request, ...nearest }, options);
  return nearest;
}
