// `init: model`: an earlier model's settings, and its medoids in terms of the new items.

import { forEachIndexYielding } from '../../async/yield.js';
import { createInvalidDistanceError, isDistance } from '../../data/distance-callback.js';
import type { Nodes } from '../../data/graph/nodes.js';
import type { ItemPackOptions } from '../../data/item-metrics/definition.js';
import { findItemMetric } from '../../data/item-metrics/index.js';
import { packForModel } from '../../data/model/inputs.js';
import { applyScaling, type Scaling } from '../../data/standardize.js';
import { createOptionError, ExemplarsError } from '../../errors.js';
import type { Distance } from '../../schema/common.js';
import type { DType } from '../../schema/dtypes.js';
import type { KMedoidsFit } from '../../schema/kmedoids.js';
import type { PackedPoints } from '../../schema/requests.js';
import { getOrderedPoints, type ModelFields } from './format.js';
import { findItemsNearMedoids, findModelMetric } from './item-model.js';
import { KMedoidsModel } from './model.js';
import type { KMedoidsOptions } from './options.js';

type PreviousItems = Pick<KMedoidsFit, 'init' | 'initLabels'>;

/** Defaults `metric`, `standardize`, `columns` and the metric's options to those of `init`. */
export function inheritOptions(rawOptions: unknown): unknown {
  const options: KMedoidsOptions & { distance?: unknown } = Object(rawOptions);
  const { init } = options;
  if (!(init instanceof KMedoidsModel) || options.distance) return rawOptions;
  const definition = findModelMetric(init);
  if (definition && (options.metric ?? init.metric) === init.metric) {
    const inherited: Record<PropertyKey, unknown> = { ...options, metric: init.metric };
    for (const name of [...definition.options, 'columns'])
      inherited[name] ??= Object(init.metricParameters)[name];
    return inherited;
  }
  if (!init.points) return rawOptions;
  return {
    ...options,
    metric: options.metric ?? init.metric,
    standardize: options.standardize ?? init.scale !== undefined,
    columns: options.columns ?? init.inputColumns ?? init.points.columns,
  };
}

export function assertSameMetric(model: ModelFields, metric: ModelFields['metric']): void {
  if (model.metric === metric) return;
  const problem = `is a model of ${describeMetric(model.metric)}, but this call has ${describeMetric(metric)}`;
  throw createOptionError('init', problem);
}

function describeMetric(metric: string): string {
  if (metric === 'graph') return 'a graph';
  return metric === 'custom' ? 'a distance function' : `the metric ${metric}`;
}

/** The model's medoids, in the column order of `points` and scaled as they are. */
export async function packPreviousRows(
  model: ModelFields,
  points: Pick<PackedPoints, 'columns' | 'names'>,
  { scaling, dtype, signal }: { scaling?: Scaling; dtype: DType; signal?: AbortSignal },
): Promise<PackedPoints> {
  const medoids = getOrderedPoints(model, 'longitude');
  const width = medoids?.shape[1];
  if (width !== points.columns) {
    const problem = ` is a model of ${width} columns, but points has ${points.columns}`;
    throw new ExemplarsError('ERR_SHAPE', [{ option: 'init' }, problem]);
  }
  const options = { columns: medoids?.columns, metric: model.metric, signal };
  const rows = await packForModel(medoids, width, points.names, options);
  return scaling ? applyScaling(rows, scaling, signal, dtype) : rows;
}

/** A matrix does not identify its items, so the fitted ones must come first, in their order. */
export function locateInMatrix({ medoids, count }: ModelFields, size: number): PreviousItems {
  if (size >= count) return packPreviousItems(medoids);
  const problem = ` is a model of ${count} items, but the matrix has ${size}; expected the fitted items first, in the same order`;
  throw new ExemplarsError('ERR_SHAPE', [{ option: 'init' }, problem]);
}

export function locateInGraph(model: ModelFields, nodes: Nodes): PreviousItems {
  const previous = packPreviousItems((model.nodes ?? []).map((key) => nodes.indexOf(key)));
  if (previous.init?.length) return previous;
  throw createOptionError('init', 'is a model none of whose medoids is a node of this graph');
}

/** The item nearest each medoid. Where several medoids have the same, the nearest takes it. */
export async function locateInItems(
  { items: medoids = [] }: ModelFields,
  items: ArrayLike<unknown>,
  distance: Distance<unknown>,
  signal?: AbortSignal,
): Promise<PreviousItems> {
  const size = items.length;
  const matches = medoids.map((_, label) => ({ label, index: 0, distance: Infinity }));
  const evaluatePair = (pair: number): void => {
    const [match, index] = [matches[Math.floor(pair / size)], pair % size];
    if (match.distance === 0) return;
    const value: unknown = distance(medoids[match.label], items[index]);
    if (!isDistance(value)) {
      throw createInvalidDistanceError(`medoid ${match.label} of init and item ${index}`, value);
    }
    if (value < match.distance) [match.index, match.distance] = [index, value];
  };
  await forEachIndexYielding(medoids.length * size, evaluatePair, signal);
  return packMatches(matches);
}

/** As `locateInItems`, under a metric of lib/data/item-metrics. */
export async function locateInNativeItems(
  model: ModelFields,
  input: unknown,
  options: ItemPackOptions,
): Promise<PreviousItems> {
  const definition = findModelMetric(model);
  if (definition !== findItemMetric(options)) {
    const problem = `is a model that was fitted ${definition ? 'with' : 'without'} `;
    throw createOptionError('init', problem, { option: 'allowMissing' }, ', unlike this call');
  }
  const { labels, distances } = await findItemsNearMedoids(input, model, options);
  return packMatches(
    Array.from(labels, (index, label) => ({ label, index, distance: distances[label] })),
  );
}

function packMatches(matches: { label: number; index: number; distance: number }[]): PreviousItems {
  const byItem = new Map<number, number>();
  for (const { label, index } of matches.sort((a, b) => a.distance - b.distance)) {
    if (!byItem.has(index)) byItem.set(index, label);
  }
  return { init: Float64Array.from(byItem.keys()), initLabels: Float64Array.from(byItem.values()) };
}

/** `indices` has an entry for each cluster, which is negative if its medoid is missing. */
export function packPreviousItems(indices: readonly number[]): PreviousItems {
  const labels = [...indices.keys()].filter((label) => indices[label] >= 0);
  return {
    init: Float64Array.from(labels, (label) => indices[label]),
    initLabels: Float64Array.from(labels),
  };
}
