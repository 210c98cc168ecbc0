// Turns a graph, and the options that name its nodes, into a native request.

import { forEachItemYielding } from '../../async/yield.js';
import {
  createInvalidNumberError,
  createInvalidValueError,
  describeValue,
  ExemplarsError,
} from '../../errors.js';
import type { graphCallSchema, NodeKey, NodeWeights } from '../../schema/graph.js';
import { isList, type ValidatedOptions } from '../../schema/option.js';
import type { GraphRequest } from '../../schema/requests.js';
import type { Numbers } from '../../schema/validators.js';
import { assertNonEmpty, packNumbers } from '../arrays.js';
import type { Graph } from './graph.js';
import { getNativeGraph } from './native.js';
import { EXCLUDED, type Nodes, UNKNOWN } from './nodes.js';

/** The cost of one key lookup, in the units of `forEachItemYielding`. */
const LOOKUP_COST = 20;

export interface PackedGraph {
  nodes: Nodes;
  /** What `readGraphSpace` reads. */
  request: GraphRequest;
}

export async function packGraph(
  graph: Graph,
  options: ValidatedOptions<typeof graphCallSchema>,
): Promise<PackedGraph> {
  const { direction, signal } = options;
  const { handle, nodes } = await getNativeGraph(graph, signal);
  const weights =
    options.weights &&
    (await packNodeValues(nodes, options.weights, { option: 'weights', signal }));
  return { nodes, request: { network: handle, direction, weights } };
}

/** The indices of `keys`, every one of which must be a node. */
export async function getNodeIndices(
  nodes: Nodes,
  keys: ArrayLike<NodeKey>,
  name: string,
  signal?: AbortSignal,
): Promise<Float64Array> {
  assertNonEmpty(name, keys.length, nodes.noun ?? 'node');
  const indices = new Float64Array(keys.length);
  const lookUpKey = (position: number): void => {
    indices[position] = nodes.indexOf(keys[position]);
    if (indices[position] < 0)
      throw createUnknownNodeError(nodes, keys[position], `${name}: entry ${position}`);
  };
  await forEachItemYielding(indices.length, LOOKUP_COST, lookUpKey, signal);
  return indices;
}

interface NodeValueOptions {
  option: string;
  /** The value of a node whose key is not given. Default: 0. */
  omittedValue?: number;
  signal?: AbortSignal;
}

/** An option such as `weights`, as one number for each node. Only a capacity may be infinite. */
export async function packNodeValues(
  nodes: Nodes,
  values: NodeWeights,
  { option, omittedValue, signal }: NodeValueOptions,
): Promise<Float64Array> {
  if (isList(values)) {
    if (values.length === nodes.count)
      return packNumbers(option, values as Numbers, nodes.count, signal);
    const expected = `${nodes.count}, one for each ${nodes.noun ?? 'of graph.nodes'}, or a Map by key`;
    const message = `${option} has ${values.length} numbers; expected ${expected}`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  const packed = new Float64Array(nodes.count);
  if (omittedValue !== undefined) packed.fill(omittedValue);
  const maxValue = option === 'capacities' ? Infinity : Number.MAX_VALUE;
  const setValue = (key: NodeKey, value: unknown): void => {
    const index = nodes.indexOf(key);
    if (index === UNKNOWN) throw createUnknownNodeError(nodes, key, `${option}: a key`);
    if (!(typeof value === 'number' && value >= 0 && value <= maxValue)) {
      const location = `${option}: the ${option === 'weights' ? 'weight' : 'value'} of ${nodes.noun ?? 'node'} ${describeValue(key)}`;
      throw createInvalidNumberError(location, value, 'a finite number of at least 0');
    }
    if (index !== EXCLUDED) packed[index] = value;
  };
  if (values instanceof Map) {
    const entries = values.entries();
    const copyEntry = (): void => {
      const entry = entries.next().value;
      if (entry) setValue(entry[0], entry[1]);
    };
    await forEachItemYielding(values.size, LOOKUP_COST, copyEntry, signal);
  } else {
    const names = Object.keys(values);
    const copyProperty = (position: number): void => {
      const name = names[position];
      // Property names are strings, even for numeric keys.
      const key = nodes.indexOf(name) === UNKNOWN ? toAlternateKeyType(name) : name;
      setValue(key, (values as Record<string, unknown>)[name]);
    };
    await forEachItemYielding(names.length, LOOKUP_COST, copyProperty, signal);
  }
  return packed;
}

/** `7` for `'7'` and the reverse; any other key stays as it is. */
function toAlternateKeyType(key: NodeKey): NodeKey {
  if (typeof key === 'number') return String(key);
  return typeof key === 'string' && String(Number(key)) === key ? Number(key) : key;
}

function createUnknownNodeError(nodes: Nodes, key: NodeKey, location: string): ExemplarsError {
  let hint = '';
  if (nodes.indexOf(key) === EXCLUDED) hint = ' (this one is outside the largest component)';
  else if (nodes.indexOf(toAlternateKeyType(key)) >= 0)
    hint = ` (did you mean ${describeValue(toAlternateKeyType(key))}?)`;
  const expected = nodes.noun ? `a ${nodes.noun} of the table` : 'a node of the graph';
  return createInvalidValueError('ERR_UNKNOWN_NODE', location, key, expected + hint);
}
