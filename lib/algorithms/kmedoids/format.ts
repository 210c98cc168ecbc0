// The fields of a k-medoids model, and their JSON form.

import * as v from 'valibot';
import { type Axis, findFirstAxis } from '../../data/coordinates.js';
import { findItemMetric } from '../../data/item-metrics/index.js';
import * as field from '../../data/model/fields.js';
import { omitUndefined, parseModel, readFields, readMatrix } from '../../data/model/json.js';
import { encodedValueField, encodeValue } from '../../data/model/values.js';
import { type Scaling, supportsStandardize } from '../../data/standardize.js';
import { ExemplarsError } from '../../errors.js';
import { Matrix } from '../../matrix.js';
import { isSpherical } from '../../native/metrics.js';
import type { NodeKey } from '../../schema/graph.js';
import { METRIC_NAMES, type Metric } from '../../schema/metrics.js';
import type { Triangle } from '../../schema/requests.js';
import type { Proof } from './limits.js';

const FORMAT = { format: 'exemplars/k-medoids', version: 2 } as const;
/** `{ mean, scale, model }`, where `model` was fitted on scaled points. Read, but never written. */
const STANDARDIZED_FORMAT = { format: 'exemplars/standardized', version: 1 };

/** The fit of one k. */
export interface KScore {
  k: number;
  loss: number;
  silhouette: number;
}

/** One cluster. Items of weight 0 do not count. */
export interface Cluster {
  /** The medoid's index in the input. */
  medoid: number;
  /** The number of items, or with `weights` their total weight. */
  size: number;
  /** The weighted mean of the items' distances from the medoid; 0 for an empty cluster. */
  meanDistance: number;
  maxDistance: number;
  /** The indices of up to 5 items: the medoid, and then those nearest it. */
  typical: number[];
}

/** What `predict` needs to recognize a row of a matrix that was passed as one triangle. */
export interface FittedTriangle {
  side: Triangle;
  /**
   * The maximum number of zeros at the empty end of a complete row: the number of consecutive
   * items there that coincide.
   */
  maxEdgeZeros: number;
}

export interface ModelFields<Item = unknown> extends Proof {
  /** `custom` stands for the caller's `distance`, and `graph` for shortest paths. */
  metric: Metric | 'cost' | 'custom' | 'graph';
  /** How many items were fitted. Under `cost` these are the clients. */
  count: number;
  /** The medoids' indices in the input. They ascend, unless `init` was a model. */
  medoids: number[];
  /** The number of items in each cluster, or with `weights` their total weight. */
  sizes: number[];
  clusters?: Cluster[];
  /** The indices of the medoids that the option `fixed` listed. */
  fixed?: number[];
  /** With `capacities`, the total demand of each cluster. */
  loads?: number[];
  /** With `capacities`, that of each medoid. */
  capacities?: number[];
  /** Under `cost`, the number of sites, among which `medoids` are indices. */
  siteCount?: number;
  /** Under `cost`, the medoids' column names or keys, if they have any. */
  sites?: NodeKey[];
  /** The weighted sum of each item's distance from its nearest medoid. */
  loss: number;
  /** Whether the search met its stopping criterion, as docs/k-medoids.md defines it. */
  converged: boolean;
  /** Where k was chosen from a range, the medoid silhouette: the mean of 1 − nearest / second. */
  silhouette?: number;
  /** Where k was chosen from a range, the fit of each k in it. */
  scores?: KScore[];
  /** Where k was chosen from a range, why. */
  kReason?: string;
  /**
   * Where k was chosen from a range, false if the data clusters no better than noise of its shape.
   * Absent if the test cannot tell.
   */
  hasStructure?: boolean;
  /** For points, the medoids' rows, in the original units. */
  points?: Matrix;
  /** With `standardize`, the weighted mean of each column. */
  mean?: number[];
  /** With `standardize`, what each column is divided by: its standard deviation, or 1 if that is 0. */
  scale?: number[];
  /** With `distance`, or a metric of items such as `levenshtein`, the medoids themselves. */
  items?: Item[];
  /** What a metric of items needs besides them, such as the `window` of `dtw`. */
  metricParameters?: object;
  /** For a graph, the medoids' keys. */
  nodes?: NodeKey[];
  /** Under `haversine`, the order of `points` and of unnamed input, where the fit had the latitude first. */
  inputColumns?: string[];
  /** Under `precomputed`, set where the matrix was passed as one triangle. */
  triangle?: FittedTriangle;
  /** Under `precomputed`, a hash of the medoids' rows where they differ from their columns. */
  checksum?: number;
}

export interface KMedoidsModelJSON<Item = unknown> extends Omit<ModelFields<Item>, 'points'> {
  format: typeof FORMAT.format;
  /** 2 only where a reader of version 1 would predict wrongly. */
  version: 1 | 2;
  /** In place of `items`, where JSON would alter those. */
  encodedItems?: unknown[];
  columns?: string[];
  points?: number[][];
}

/** The medoids' rows with `axis` first. Only a model with `inputColumns` has two orders. */
export function getOrderedPoints({ points, inputColumns }: ModelFields, axis: Axis) {
  if (!points || !inputColumns || findFirstAxis(points.columns) === axis) return points;
  const swapped = points.data.map((_, index) => points.data[index ^ 1]);
  return new Matrix(swapped, points.shape, points.columns?.toReversed());
}

export function serializeModel<Item>(model: ModelFields<Item>): KMedoidsModelJSON<Item> {
  const { metric, count, medoids, sizes, loss, converged, silhouette, scores } = model;
  const { points, items, nodes, mean, scale, inputColumns, checksum, triangle } = model;
  const { fixed, loads, capacities, siteCount, sites } = model;
  const { encoded, isPlain } = encodeValue(items ?? [], 'model.items');
  const proof = { lowerBound: model.lowerBound, gap: model.gap };
  const version1Fields = { metric, count, medoids, sizes, loss, converged, silhouette, scores };
  const choice = { kReason: model.kReason, hasStructure: model.hasStructure };
  const version2Fields = omitUndefined({ mean, scale, inputColumns, checksum, triangle });
  return omitUndefined({
    ...FORMAT,
    version: isPlain && Object.keys(version2Fields).length === 0 ? 1 : 2,
    ...proof,
    ...structuredClone({
      ...version1Fields,
      ...choice,
      ...version2Fields,
      nodes,
      clusters: model.clusters,
    }),
    metricParameters: structuredClone(model.metricParameters),
    ...structuredClone({ fixed, loads, capacities, siteCount, sites }),
    columns: points?.columns?.slice(),
    points: points?.toArray(),
    ...(isPlain ? { items: items?.slice() } : { encodedItems: encoded as unknown[] }),
  });
}

/** A sum of squares may overflow, a capacity may be unlimited, and JSON writes infinity as null. */
const lossField = v.nullable(field.number(0, Infinity), Infinity);
const scoreFields = { k: field.integer(1), loss: lossField, silhouette: field.number() };
const sideField = field.choice(['lower', 'upper']);
const nodeKeyField = v.union([v.number(), v.string()], 'a string or a number');

export function deserializeModel(json: unknown): ModelFields {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), json);
  const stored = parsed.success ? parsed.output : json;
  const isStandardized = Object(stored).format === STANDARDIZED_FORMAT.format;
  return isStandardized ? readStandardizedModel(stored) : readModel(stored);
}

function readModel(json: unknown): ModelFields {
  const model = parseModel(json, FORMAT);
  const { metric, count } = readFields(model, {
    metric: field.choice([...METRIC_NAMES, 'cost', 'custom', 'graph']),
    count: field.integer(1),
  });
  const indexField = field.integer(0, count - 1);
  const siteFields =
    metric === 'cost' ? readFields(model, { siteCount: field.integer(1) }) : undefined;
  const medoidField = siteFields ? field.integer(0, siteFields.siteCount - 1) : indexField;
  const { medoids } = readFields(model, { medoids: field.distinct(field.list(medoidField)) });
  const clusterField = field.object({
    medoid: medoidField,
    size: field.number(0),
    meanDistance: lossField,
    maxDistance: lossField,
    typical: v.array(indexField, 'a list'),
  });
  const fields = readFields(model, {
    sizes: field.list(field.number(0), medoids.length),
    clusters: field.optional(field.list(clusterField, medoids.length)),
    fixed: field.optional(field.distinct(field.list(medoidField))),
    loads: field.optional(field.list(field.number(0), medoids.length)),
    capacities: field.optional(field.list(lossField, medoids.length)),
    loss: lossField,
    lowerBound: field.optional(lossField),
    gap: field.optional(field.number(0, 1)),
    converged: field.boolean,
    silhouette: field.optional(field.number()),
    scores: field.optional(field.list(field.object(scoreFields))),
    kReason: field.optional(field.string),
    hasStructure: field.optional(field.boolean),
    inputColumns: field.optional(field.distinct(field.list(field.string, 2))),
    checksum: field.optional(field.integer()),
    triangle: field.optional(field.object({ side: sideField, maxEdgeZeros: field.integer() })),
  });
  const medoidFields = readMedoids(model, metric, medoids.length);
  const result = { metric, count, medoids, ...siteFields, ...fields, ...medoidFields };
  const { mean, scale } = Object(model);
  return (mean ?? scale) ? { ...result, ...readScaling(model, result) } : result;
}

function readStandardizedModel(json: unknown): ModelFields {
  const envelope = parseModel(json, STANDARDIZED_FORMAT);
  const fields = readModel(Object(envelope).model);
  const { mean, scale } = readScaling(envelope, fields);
  const { data } = fields.points as Matrix;
  data.set(data.map((z, index) => z * scale[index % scale.length] + mean[index % mean.length]));
  return { ...fields, mean, scale };
}

function readScaling(model: unknown, { metric, points }: ModelFields): Scaling {
  if (!points || !supportsStandardize(metric)) {
    const message = `model.scale does not apply to the metric ${metric}`;
    throw new ExemplarsError('ERR_INVALID_MODEL', message);
  }
  return readFields(model, {
    mean: field.list(field.number(), points.shape[1]),
    scale: field.list(field.number(Number.MIN_VALUE), points.shape[1]),
  });
}

function readMedoids(model: unknown, metric: string, k: number): Partial<ModelFields> {
  if (metric === 'precomputed') return {};
  if (metric === 'cost')
    return readFields(model, { sites: field.optional(field.list(nodeKeyField, k)) });
  if (metric === 'graph') return readFields(model, { nodes: field.list(nodeKeyField, k) });
  if (metric === 'custom') return { items: readItems(model, k) };
  const { metricParameters } = Object(model);
  const definition = findItemMetric({ ...metricParameters, metric });
  if (definition)
    return omitUndefined(definition.readModel({ items: readItems(model, k), metricParameters }));
  if (isSpherical(metric)) readFields(model, { points: field.list(field.list(v.unknown(), 2)) });
  return { points: readMatrix(model, 'points', k) };
}

function readItems(model: unknown, k: number): unknown[] {
  const { encodedItems } = readFields(model, {
    encodedItems: field.optional(field.list(encodedValueField, k)),
  });
  return encodedItems ?? readFields(model, { items: field.list(v.unknown(), k) }).items;
}
