import { runAdmitted } from '../../data/admission.js';
import { findFirstAxis } from '../../data/coordinates.js';
import type { CostTable } from '../../data/cost-table.js';
import { getDatasetDType } from '../../data/dataset.js';
import { getRowValues } from '../../data/encoded.js';
import { Graph } from '../../data/graph/graph.js';
import { getNodeIndices, packGraph } from '../../data/graph/request.js';
import { packItems, runOnItems } from '../../data/items.js';
import type { Points } from '../../data/points.js';
import { getStandardizedBytes, standardizePoints } from '../../data/standardize.js';
import { createNeedsMemoryError, type StoredPoints } from '../../data/stored.js';
import { Matrix } from '../../matrix.js';
import { runJob } from '../../native/job.js';
import { isSpherical } from '../../native/metrics.js';
import type { ColumnKey, KOption } from '../../schema/common.js';
import { attachDiagnostics } from '../../schema/diagnostics.js';
import type { ColumnsOf, IsRange, RequiredK } from '../../schema/fields.js';
import type { NodeKey } from '../../schema/graph.js';
import type { ItemOf } from '../../schema/item-metrics.js';
import * as schema from '../../schema/kmedoids.js';
import type { Metric, PointMetric } from '../../schema/metrics.js';
import { isList, type ValidatedOptions, validateOptions } from '../../schema/option.js';
import type { TableRow } from '../../schema/tables.js';
import { createKeyedTarget, createRowTarget, packCapacities } from './constraints.js';
import { clusterCosts, isCostCall } from './costs.js';
import { assertFeasible, COMPLETENESS_ADVICE } from './infeasible.js';
import { recordStartTime } from './limits.js';
import { computeMatrixFingerprint } from './matrix.js';
import { KMedoidsModel } from './model.js';
import type {
  CostMatrixKMedoidsOptions,
  CostTableKMedoidsOptions,
  GraphKMedoidsOptions,
  ItemKMedoidsOptions,
  KMedoidsOptions,
} from './options.js';
import { allocatePrediction, getPredictionBytes } from './predict.js';
import * as refit from './refit.js';
import { packFit } from './request.js';
import { unpackClustering } from './result.js';

type FittedModel = KMedoidsModel<unknown>;

/** `Key` is the keys of the options' own type, or every key where those are not inferred. */
type HasAllowMissing<Key> = keyof KMedoidsOptions extends Key
  ? false
  : 'allowMissing' extends Key
    ? true
    : false;
type ItemOptions = ValidatedOptions<typeof schema.kMedoidsSchema> & { metric: Metric };

/** The k nodes with the least total distance to all nodes: the p-median problem. */
export function kMedoids<
  K extends KOption = KOption,
  Key extends keyof GraphKMedoidsOptions = keyof GraphKMedoidsOptions,
>(
  graph: Graph,
  options: GraphKMedoidsOptions & RequiredK<K, Key>,
): Promise<KMedoidsModel<never, true, IsRange<K>, boolean, true>>;
/** The k sites with the least total cost to all clients. */
export function kMedoids<
  K extends KOption = KOption,
  Key extends keyof CostTableKMedoidsOptions = keyof CostTableKMedoidsOptions,
>(
  table: CostTable,
  options: CostTableKMedoidsOptions & RequiredK<K, Key>,
): Promise<KMedoidsModel<never, true, IsRange<K>>>;
/** The same, from a row for each client and a column for each site. */
export function kMedoids<
  K extends KOption = KOption,
  Key extends keyof CostMatrixKMedoidsOptions = keyof CostMatrixKMedoidsOptions,
>(
  costs: Points,
  options: CostMatrixKMedoidsOptions & RequiredK<K, Key>,
): Promise<KMedoidsModel<never, true, IsRange<K>>>;
/** The k items with the least total `distance` to all items, each counted from its nearest. */
export function kMedoids<
  Item,
  K extends KOption = KOption,
  Key extends keyof ItemKMedoidsOptions<Item> = keyof ItemKMedoidsOptions<Item>,
>(
  items: ArrayLike<Item>,
  options: ItemKMedoidsOptions<Item> & RequiredK<K, Key>,
): Promise<KMedoidsModel<Item, true, IsRange<K>>>;
/** The k rows with the least total distance to all rows, each counted from its nearest. */
export function kMedoids<
  Row extends object = object,
  Column extends ColumnKey = ColumnKey,
  Name extends Metric | 'cost' = 'euclidean',
  K extends KOption = KOption,
  Key extends keyof KMedoidsOptions = keyof KMedoidsOptions,
>(
  points: Points | StoredPoints | readonly Row[],
  options: Omit<KMedoidsOptions, 'metric'> & { metric?: Name | undefined } & ColumnsOf<
      Row,
      Column
    > &
    RequiredK<K, Key>,
): Promise<
  HasAllowMissing<Key> extends true
    ? KMedoidsModel<TableRow, true, IsRange<K>>
    : KMedoidsModel<ItemOf<Name>, true, IsRange<K>, Name extends PointMetric ? true : boolean>
>;
export async function kMedoids(input: unknown, rawOptions: unknown): Promise<object> {
  if (input instanceof Graph) {
    const options = validateOptions(rawOptions, schema.graphKMedoidsSchema);
    recordStartTime(options);
    const call = () => clusterNodes(input, options);
    return await runAdmitted('graphKMedoids', input, options, call, getPredictionBytes);
  }
  if (isCostCall(input, rawOptions)) return await clusterCosts(input, rawOptions);
  const options = validateOptions(
    refit.inheritOptions(rawOptions),
    schema.kMedoidsSchema,
  ) as ItemOptions;
  recordStartTime(options);
  const call = () => clusterItems(input, options);
  const getBytes = (rows: number, columns: number): number =>
    getPredictionBytes(rows) + getStandardizedBytes(options, rows, columns);
  return await runAdmitted('kMedoids', input, options, call, getBytes);
}

async function clusterItems(input: unknown, options: ItemOptions): Promise<FittedModel> {
  const items = await packItems(input, options);
  const { metric, points, size } = items.request;
  const fit = await packFit(options, size);
  const { itemList } = items;
  const standardized =
    options.standardize && !itemList && (await standardizePoints(items.request, options));
  if (standardized) items.request.points = standardized.points;
  const modelMetric = metric === 'callback' ? 'custom' : metric;
  const { init, distance, signal } = options;
  if (init instanceof KMedoidsModel) {
    refit.assertSameMetric(init, modelMetric);
    if (distance) {
      Object.assign(fit, await refit.locateInItems(init, input as unknown[], distance, signal));
    } else if (itemList || init.items) {
      Object.assign(fit, await refit.locateInNativeItems(init, input, options));
    } else if (points && init.points) {
      const scaling = standardized ? standardized.scaling : undefined;
      const dtype = getDatasetDType(items.request.points ?? points);
      fit.previousRows = await refit.packPreviousRows(init, points, { scaling, dtype, signal });
    } else {
      Object.assign(fit, refit.locateInMatrix(init, size));
    }
  }
  const isStreamed = points !== undefined && !('data' in points);
  if (isStreamed && options.capacities !== undefined)
    throw createNeedsMemoryError({ option: 'capacities' });
  Object.assign(fit, await packCapacities(options, fit, createRowTarget(input, size, signal)));
  const assignment = isStreamed ? undefined : allocatePrediction(size);
  const hasDefaultCandidates = (metric === 'gower' || options.allowMissing) && !options.candidates;
  const nativeResult = assertFeasible(
    await runOnItems('kMedoids', items, { fit, ...assignment }, options),
    undefined,
    hasDefaultCandidates ? COMPLETENESS_ADVICE : undefined,
  );
  const fields = unpackClustering(nativeResult, modelMetric, size, fit);
  const { medoids } = fields;
  if (metric === 'callback') {
    fields.items = medoids.map((index) => (input as ArrayLike<unknown>)[index]);
  } else if (itemList) {
    fields.items = medoids.map((index) => itemList.getItem(index));
    if (itemList.metricParameters) fields.metricParameters = itemList.metricParameters;
  } else if (points && metric !== 'precomputed') {
    const width = points.columns;
    fields.points = new Matrix(nativeResult.rows, [medoids.length, width], points.names);
    if (standardized && 'data' in points) {
      Object.assign(fields, standardized.scaling);
      // The model holds the medoids in their original units.
      for (const [label, row] of medoids.entries()) {
        fields.points.row(label).set(getRowValues(points, row));
      }
    }
    const columns = options.columns?.map(String);
    const isUnnamed = isList(input) ? isList(input[0]) : !Object(input).columns;
    if (isSpherical(metric) && isUnnamed && findFirstAxis(columns) === 'latitude') {
      fields.inputColumns = columns;
    }
  } else if (points && 'data' in points) {
    Object.assign(fields, await computeMatrixFingerprint(points, medoids, signal));
  }
  return attachDiagnostics(new KMedoidsModel(fields, assignment, distance), nativeResult);
}

async function clusterNodes(
  graph: Graph,
  options: ValidatedOptions<typeof schema.graphKMedoidsSchema>,
): Promise<FittedModel> {
  const { nodes, request } = await packGraph(graph, options);
  const resolveNodeKeys = (keys: object | undefined, name: string) =>
    isList(keys) ? getNodeIndices(nodes, keys as NodeKey[], name, options.signal) : undefined;
  const init = (await resolveNodeKeys(options.init, 'init')) ?? options.init;
  const candidates = await resolveNodeKeys(options.candidates, 'candidates');
  const fixed = await resolveNodeKeys(options.fixed?.length ? options.fixed : undefined, 'fixed');
  const fit = await packFit({ ...options, init, candidates, fixed }, nodes.count);
  Object.assign(fit, await packCapacities(options, fit, createKeyedTarget(nodes, options.signal)));
  if (init instanceof KMedoidsModel) {
    refit.assertSameMetric(init, 'graph');
    Object.assign(fit, refit.locateInGraph(init, nodes));
  }
  const size = nodes.count;
  const assignment = allocatePrediction(size);
  const result = await runJob('kMedoids', { ...request, size, fit, ...assignment }, options);
  const nativeResult = assertFeasible(result, nodes.keyAt);
  const fields = unpackClustering(nativeResult, 'graph', nodes.count, fit);
  fields.nodes = fields.medoids.map((index) => nodes.keyAt(index));
  return attachDiagnostics(new KMedoidsModel(fields, assignment), nativeResult);
}
