import { runAdmitted } from '../../data/admission.js';
import { Graph } from '../../data/graph/graph.js';
import { getNodeIndices, packGraph } from '../../data/graph/request.js';
import { findItemMetric } from '../../data/item-metrics/index.js';
import { type PackedItems, packItems, runOnItems } from '../../data/items.js';
import type { Points } from '../../data/points.js';
import { getStandardizedBytes, standardizePoints } from '../../data/standardize.js';
import type { StoredPoints } from '../../data/stored.js';
import { createOptionError } from '../../errors.js';
import { runJob } from '../../native/job.js';
import { getMetricTraits } from '../../native/metrics.js';
import type { ColumnKey } from '../../schema/common.js';
import type { ColumnsOf } from '../../schema/fields.js';
import type { NodeKey } from '../../schema/graph.js';
import type { GraphMedoidOptions, ItemMedoidOptions, MedoidOptions } from '../../schema/medoid.js';
import { graphMedoidSchema, medoidSchema } from '../../schema/medoid.js';
import { type ValidatedOptions, validateOptions } from '../../schema/option.js';
import { type MedoidResult, packQuery, type RankedMedoid, unpackMedoids } from './query.js';

export interface RankedNode<Key extends NodeKey = NodeKey> extends RankedMedoid {
  /** The caller's own key, which is `graph.nodes[index]`. */
  node: Key;
}

export interface GraphMedoidResult<Key extends NodeKey = NodeKey>
  extends MedoidResult,
    RankedNode<Key> {
  top: RankedNode<Key>[];
}

/** The node with the least mean shortest-path distance to all nodes. */
export function medoid<Key extends NodeKey>(
  graph: Graph<Key>,
  options?: GraphMedoidOptions,
): Promise<GraphMedoidResult<Key>>;
/** The item with the least mean `distance` to all items. */
export function medoid<Item>(
  items: ArrayLike<Item>,
  options: ItemMedoidOptions<Item>,
): Promise<MedoidResult>;
/** The row with the least mean distance to all rows. */
export function medoid<Row extends object = object, Column extends ColumnKey = ColumnKey>(
  points: Points | StoredPoints | readonly Row[],
  options?: MedoidOptions & ColumnsOf<Row, Column>,
): Promise<MedoidResult>;
export async function medoid(input: unknown, rawOptions?: unknown): Promise<MedoidResult> {
  if (input instanceof Graph) {
    const options = validateOptions(rawOptions, graphMedoidSchema);
    return runAdmitted('graphMedoid', input, options, () => findGraphMedoid(input, options));
  }
  const options = validateOptions(rawOptions, medoidSchema);
  const getBytes = (rows: number, columns: number) => getStandardizedBytes(options, rows, columns);
  return await runAdmitted('medoid', input, options, () => findMedoid(input, options), getBytes);
}

async function findMedoid(
  input: unknown,
  options: ValidatedOptions<typeof medoidSchema>,
): Promise<MedoidResult> {
  const items = await packItems(input, options);
  if (options.method === 'trimed') assertTriangleInequality(items, options);
  const { request } = items;
  const query = await packQuery(options, request.size);
  if (options.standardize && !items.itemList)
    request.points = (await standardizePoints(request, options)).points;
  const nativeResult = await runOnItems('medoid', items, { query }, options);
  return await unpackMedoids(nativeResult, (index, energy) => ({ index, energy }), options.signal);
}

function assertTriangleInequality(
  { request: { metric, isMetric }, itemList }: PackedItems,
  options: ValidatedOptions<typeof medoidSchema>,
): void {
  const traits = itemList ? findItemMetric(options) : getMetricTraits(metric);
  if (isMetric || traits?.hasTriangleInequality) return;
  const remedy =
    metric === 'callback' ? 'set isMetric if distance obeys it' : `${metric} may break it`;
  const problem = `"trimed" needs the triangle inequality (${remedy}); use `;
  throw createOptionError('method', problem, { option: 'method' }, ' "auto"');
}

async function findGraphMedoid(
  graph: Graph,
  options: ValidatedOptions<typeof graphMedoidSchema>,
): Promise<GraphMedoidResult> {
  const { nodes, request } = await packGraph(graph, options);
  const { candidates: keys, signal } = options;
  const candidates = keys && (await getNodeIndices(nodes, keys, 'candidates', signal));
  const query = await packQuery({ ...options, candidates }, nodes.count);
  const nativeResult = await runJob('graphMedoid', { ...request, query }, options);
  const toEntry = (index: number, energy: number) => ({ node: nodes.keyAt(index), index, energy });
  const result = await unpackMedoids(nativeResult, toEntry, signal);
  return { node: result.top[0].node, ...result };
}
