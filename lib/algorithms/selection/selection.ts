import { forEachItemYielding } from '../../async/yield.js';
import { runAdmitted } from '../../data/admission.js';
import { allocateArray } from '../../data/arrays.js';
import { Graph } from '../../data/graph/graph.js';
import { getNodeIndices, packGraph } from '../../data/graph/request.js';
import { packItems, runOnItems } from '../../data/items.js';
import { countRows, type Points } from '../../data/points.js';
import { getStandardizedBytes, standardizePoints } from '../../data/standardize.js';
import { createNeedsMemoryError, StoredPoints } from '../../data/stored.js';
import { runJob } from '../../native/job.js';
import type { ColumnKey } from '../../schema/common.js';
import {
  type Diagnostics,
  getDiagnostics,
  type WithDiagnostics,
} from '../../schema/diagnostics.js';
import type { ColumnsOf } from '../../schema/fields.js';
import type { NodeKey } from '../../schema/graph.js';
import { type ValidatedOptions, validateOptions } from '../../schema/option.js';
import * as schema from '../../schema/selection.js';
import { allocatePrediction, getPredictionBytes } from '../kmedoids/predict.js';
import { packQuery, resolveRule } from './query.js';

export interface Selection extends WithDiagnostics {
  /** The exemplars' rows, in the order in which they were picked. */
  indices: number[];
}

/** The result with `radius`. */
export interface RadiusSelection extends Selection {
  /** For each row, the position in `indices` of its nearest exemplar. */
  labels: Int32Array;
  /** For each row, its distance from that exemplar. None is above `radius`. */
  distances: Float64Array;
}

export interface SelectedNodes {
  /** The exemplars' keys, in the order of `indices`. */
  nodes: NodeKey[];
}

type WithRadius = { radius: number };
/** Requires `k` unless the options' own type, whose keys are `Key`, has `k` or `radius`. */
type WithSize<Key extends PropertyKey> = { [Name in Key]?: unknown } & ([
  Key & ('k' | 'radius'),
] extends [never]
  ? { k: number }
  : unknown);

const EMPTY_DIAGNOSTICS: Diagnostics = {
  algorithm: 'none',
  iterations: 0,
  terminationReason: 'completed',
};

/** Few nodes, such that every node is within `radius` of one. */
export function selectExemplars(
  graph: Graph,
  options: schema.GraphSelectionOptions & WithRadius,
): Promise<RadiusSelection & SelectedNodes>;
/** k nodes that are representative or diverse, in the order of their greedy selection. */
export function selectExemplars<
  Key extends keyof schema.GraphSelectionOptions = keyof schema.GraphSelectionOptions,
>(
  graph: Graph,
  options: schema.GraphSelectionOptions & WithSize<Key>,
): Promise<Selection & SelectedNodes>;
/** Few items, such that every item is within `radius` of one. */
export function selectExemplars<Item>(
  items: ArrayLike<Item>,
  options: schema.ItemSelectionOptions<Item> & WithRadius,
): Promise<RadiusSelection>;
/** k items that are representative or diverse, in the order of their greedy selection. */
export function selectExemplars<
  Item,
  Key extends keyof schema.ItemSelectionOptions<Item> = keyof schema.ItemSelectionOptions<Item>,
>(
  items: ArrayLike<Item>,
  options: schema.ItemSelectionOptions<Item> & WithSize<Key>,
): Promise<Selection>;
/** Few rows, such that every row is within `radius` of one. This removes near-duplicates. */
export function selectExemplars<Row extends object = object, Column extends ColumnKey = ColumnKey>(
  points: Points | readonly Row[],
  options: schema.SelectionOptions & ColumnsOf<Row, Column> & WithRadius,
): Promise<RadiusSelection>;
/** k rows that are representative or diverse, in the order of their greedy selection. */
export function selectExemplars<
  Row extends object = object,
  Column extends ColumnKey = ColumnKey,
  Key extends keyof schema.SelectionOptions = keyof schema.SelectionOptions,
>(
  points: Points | readonly Row[],
  options: schema.SelectionOptions & ColumnsOf<Row, Column> & WithSize<Key>,
): Promise<Selection>;
export async function selectExemplars(input: unknown, rawOptions: unknown): Promise<Selection> {
  if (input instanceof Graph) {
    const options = validateOptions(rawOptions, schema.graphSelectionSchema);
    const call = () => selectNodes(input, options);
    const getBytes = (rows: number): number => getArrayBytes(options, rows);
    return await runAdmitted('graphSelectExemplars', input, options, call, getBytes);
  }
  const options = validateOptions(rawOptions, schema.selectionSchema);
  if (input instanceof StoredPoints) throw createNeedsMemoryError('selectExemplars');
  const call = () => selectItems(input, options);
  const getBytes = (rows: number, columns: number): number =>
    getArrayBytes(options, rows) + getStandardizedBytes(options, rows, columns);
  return await runAdmitted('selectExemplars', input, options, call, getBytes);
}

/** The size of the packed scores and of the output, for admission control. */
function getArrayBytes({ k, scores }: { k?: number; scores?: unknown }, rows: number): number {
  return (
    (scores ? 8 * rows : 0) +
    (k === undefined ? 8 * rows + getPredictionBytes(rows) : 8 * Math.min(k, rows))
  );
}

async function selectItems(
  input: unknown,
  options: ValidatedOptions<typeof schema.selectionSchema>,
): Promise<Selection> {
  const rule = resolveRule(options);
  // A search may have no hits, so this call accepts what the others reject.
  const items = countRows(input) === 0 ? undefined : await packItems(input, options);
  const size = items?.request.size ?? 0;
  const query = await packQuery(rule, input, size, options);
  const out = allocateOutput(query, size);
  if (!items) {
    options.signal?.throwIfAborted();
    return unpackSelection(out, EMPTY_DIAGNOSTICS);
  }
  if (options.standardize && !items.itemList) {
    items.request.points = (await standardizePoints(items.request, options)).points;
  }
  const diagnostics = await runOnItems('selectExemplars', items, { query, out }, options);
  return unpackSelection(out, diagnostics, options.signal);
}

async function selectNodes(
  graph: Graph,
  options: ValidatedOptions<typeof schema.graphSelectionSchema>,
): Promise<Selection & SelectedNodes> {
  const { fixed: keys, signal } = options;
  const rule = resolveRule(options);
  const { nodes, request } = await packGraph(graph, options);
  const size = nodes.count;
  const fixed = keys?.length ? await getNodeIndices(nodes, keys, 'fixed', signal) : undefined;
  const query = await packQuery(rule, graph, size, { ...options, fixed });
  const out = allocateOutput(query, size);
  const diagnostics = await runJob('selectExemplars', { ...request, size, query, out }, options);
  const selection = await unpackSelection(out, diagnostics, signal);
  return { ...selection, nodes: selection.indices.map((index) => nodes.keyAt(index)) };
}

function allocateOutput(query: schema.SelectionQuery, size: number): schema.SelectionOutput {
  const indices = allocateArray(Float64Array, query.maxPicks, 'indices');
  if (query.radius === undefined) return { indices };
  return { indices, ...allocatePrediction(size) };
}

async function unpackSelection(
  out: schema.SelectionOutput,
  nativeResult: Diagnostics,
  signal?: AbortSignal,
): Promise<Selection> {
  const indices: number[] = [];
  const copyIndex = (position: number): number => indices.push(out.indices[position]);
  await forEachItemYielding(nativeResult.iterations, 1, copyIndex, signal);
  return { ...out, indices, diagnostics: getDiagnostics(nativeResult) };
}
