import { ExemplarsError } from '../errors.js';
import type { RequestHandler } from '../native/job.js';
import { isSpherical } from '../native/metrics.js';
import type { CallName, NativeRequest, NativeResult } from '../schema/calls.js';
import type { itemSchema, JobOptions } from '../schema/common.js';
import type { Metric } from '../schema/metrics.js';
import type { ValidatedOptions } from '../schema/option.js';
import type { ItemsRequest } from '../schema/requests.js';
import { assertList, assertNonEmpty } from './arrays.js';
import { type PackedDataset, packDataset, runOnDataset } from './dataset.js';
import { createDistanceHandler } from './distance-callback.js';
import type { PackedItemList } from './item-metrics/definition.js';
import { assertMetricOptions, findItemMetric, packItemList } from './item-metrics/index.js';
import { applyTableWeights } from './points.js';
import { packWeights } from './records.js';
import { createNeedsMemoryError, StoredPoints } from './stored.js';

export interface PackedItems {
  request: ItemsRequest<PackedDataset>;
  /** Set if the job calls the caller's `distance`. */
  requestHandler?: RequestHandler;
  /** Set under a metric of lib/data/item-metrics, which applies `standardize` itself. */
  itemList?: PackedItemList;
}

export async function packItems(
  input: unknown,
  options: ValidatedOptions<typeof itemSchema>,
): Promise<PackedItems> {
  const { distance, isMetric, metric } = options;
  const definition = distance ? undefined : findItemMetric(options);
  assertMetricOptions(options, definition);
  if (definition) {
    const itemList = await packItemList(definition, input, options);
    const { size, nativeItems: items } = itemList;
    const weights = await packWeights(input, size, applyTableWeights(input, options));
    return { request: { metric, size, items, weights }, itemList };
  }
  if (!distance) {
    const isStored = input instanceof StoredPoints;
    if (isStored && metric === 'precomputed') throw createNeedsMemoryError('metric "precomputed"');
    const packed = packDataset(input, options);
    const points = packed instanceof Promise ? await packed : packed;
    assertMetricShape(points, metric);
    return { request: { metric, size: points.rows, points } };
  }
  if (input instanceof StoredPoints) throw createNeedsMemoryError('distance');
  assertList('items', input);
  const size = input.length;
  assertNonEmpty('items', size, 'item');
  const requestHandler = createDistanceHandler(distance, input);
  const weights = await packWeights(input, size, options);
  return { request: { metric: 'callback', size, weights, isMetric }, requestHandler };
}

export function assertMetricShape({ rows, columns }: PackedDataset, metric: Metric): void {
  if (columns !== 2 && isSpherical(metric)) {
    const message = `points has ${columns} columns; ${metric} expects 2, [longitude, latitude]`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  if (metric === 'precomputed' && columns !== rows) {
    const message = `points is ${rows} × ${columns}; a precomputed matrix must be square`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
}

/** Runs a native call whose request is that of `items`, to which it adds `fields`. */
export function runOnItems<Name extends CallName>(
  name: Name,
  { request, requestHandler }: PackedItems,
  fields: Omit<NativeRequest<Name>, keyof ItemsRequest<unknown>>,
  options: JobOptions,
): Promise<NativeResult<Name>> {
  const fullRequest = Object.assign(request, fields) as NativeRequest<Name, PackedDataset>;
  const jobOptions = requestHandler ? { ...options, threads: 1 } : options;
  return runOnDataset(name, fullRequest, jobOptions, requestHandler);
}
