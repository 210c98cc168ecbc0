// Assigns node indices: in ascending order if all keys are numbers, else in order of appearance.

import { forEachRange, STEP_SIZE, type Steps } from '../../async/steps.js';
import { createOptionError, describeValue, ExemplarsError } from '../../errors.js';
import type { NodeKey } from '../../schema/graph.js';
import type { KeyedEdges } from './edges.js';
import type { Nodes } from './nodes.js';
import { createConsecutiveNodes, createMappedNodes, createSortedNodes } from './nodes.js';

/** A graph over node indices. Nothing outside this package can reach its arrays. */
export interface Structure {
  readonly nodes: Nodes;
  readonly directed: boolean;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly length?: Float64Array;
}

type Indexing = Pick<Structure, 'nodes' | 'from' | 'to'>;

type NumberKeys = ArrayLike<number>;

/** Integer keys below this multiple of the edge count are indexed by a table, others by sorting. */
const TABLE_SIZE_PER_EDGE = 4;

/** V8's maximum size of a Map. */
export const MAX_MAPPED_NODE_COUNT = 2 ** 24;

export function* indexNodes(edges: KeyedEdges, directed: boolean): Steps<Structure> {
  const indexing =
    edges.hasOnlyNumbers && !edges.nodes
      ? yield* indexAscending(edges.from as NumberKeys, edges.to as NumberKeys)
      : yield* indexByFirstAppearance(edges);
  return { ...indexing, directed, length: edges.length };
}

/** For edges among the nodes 1 to `count`, some of which may have none. */
export function* indexOneBasedNodes(
  count: number,
  edges: { from: NumberKeys; to: NumberKeys; length?: Float64Array },
  directed: boolean,
): Steps<Structure> {
  const from = yield* mapKeys(edges.from, (key) => key - 1);
  const to = yield* mapKeys(edges.to, (key) => key - 1);
  return { nodes: createConsecutiveNodes(1, count), directed, from, to, length: edges.length };
}

function* indexByFirstAppearance(edges: KeyedEdges): Steps<Indexing> {
  const keys: NodeKey[] = [];
  const indices = new Map<NodeKey, number>();
  const addNode = (key: NodeKey): number => {
    if (keys.length === MAX_MAPPED_NODE_COUNT) {
      const message = `edges: more than ${MAX_MAPPED_NODE_COUNT} nodes; use numbers as their keys`;
      throw new ExemplarsError('ERR_TOO_LARGE', message);
    }
    indices.set(key, keys.length);
    return keys.push(key) - 1;
  };
  const initialKeys = edges.nodes ?? [];
  yield* forEachRange(initialKeys.length, (begin, end) => {
    for (const key of initialKeys.slice(begin, end)) {
      if (indices.has(key)) throw createOptionError('nodes', `lists ${describeValue(key)} twice`);
      addNode(key);
    }
  });
  const from = new Int32Array(edges.from.length);
  const to = new Int32Array(from.length);
  yield* forEachRange(from.length, (begin, end) => {
    for (let edge = begin; edge < end; edge++) {
      from[edge] = indices.get(edges.from[edge]) ?? addNode(edges.from[edge]);
      to[edge] = indices.get(edges.to[edge]) ?? addNode(edges.to[edge]);
    }
  });
  return { nodes: createMappedNodes(keys, indices), from, to };
}

function* indexAscending(from: NumberKeys, to: NumberKeys): Steps<Indexing> {
  const isUsed = new Uint8Array(TABLE_SIZE_PER_EDGE * from.length);
  let maxKey = 0;
  for (const keys of [from, to]) {
    yield* forEachRange(keys.length, (begin, end) => {
      maxKey = Math.max(maxKey, markKeys(isUsed, keys, begin, end));
    });
  }
  if (maxKey < Infinity) return yield* indexByTable(from, to, isUsed.subarray(0, maxKey + 1));
  const nodes = createSortedNodes(yield* sortDistinctKeys(from, to));
  const { indexOf } = nodes;
  return { nodes, from: yield* mapKeys(from, indexOf), to: yield* mapKeys(to, indexOf) };
}

/** Returns the maximum key in the range, or Infinity if a key is not an index of `isUsed`. */
function markKeys(isUsed: Uint8Array, keys: NumberKeys, begin: number, end: number): number {
  const size = isUsed.length;
  let maxKey = 0;
  for (let index = begin; index < end; index++) {
    const key = keys[index] | 0;
    if (key !== keys[index] || key < 0 || key >= size) return Infinity;
    isUsed[key] = 1;
    if (key > maxKey) maxKey = key;
  }
  return maxKey;
}

function* indexByTable(from: NumberKeys, to: NumberKeys, isUsed: Uint8Array): Steps<Indexing> {
  if (!isUsed.includes(0) && from instanceof Int32Array && to instanceof Int32Array) {
    return { nodes: createConsecutiveNodes(0, isUsed.length), from, to };
  }
  const keys = new Float64Array(isUsed.length);
  const indices = new Int32Array(isUsed.length);
  let count = 0;
  yield* forEachRange(isUsed.length, (begin, end) => {
    for (let key = begin; key < end; key++) {
      keys[count] = key;
      indices[key] = count;
      count += isUsed[key];
    }
  });
  const isConsecutive = keys[count - 1] - keys[0] === count - 1;
  const nodes = isConsecutive
    ? createConsecutiveNodes(keys[0], count)
    : createSortedNodes(keys.slice(0, count));
  return { nodes, from: yield* lookUpKeys(from, indices), to: yield* lookUpKeys(to, indices) };
}

function* lookUpKeys(keys: NumberKeys, table: Int32Array): Steps<Int32Array> {
  const indices = new Int32Array(keys.length);
  yield* forEachRange(keys.length, (begin, end) => {
    for (let index = begin; index < end; index++) indices[index] = table[keys[index] | 0];
  });
  return indices;
}

export function* mapKeys(keys: NumberKeys, indexOf: (key: number) => number): Steps<Int32Array> {
  const indices = new Int32Array(keys.length);
  yield* forEachRange(keys.length, (begin, end) => {
    for (let index = begin; index < end; index++) indices[index] = indexOf(keys[index]);
  });
  return indices;
}

/** A merge sort, as one call of `sort()` on millions of keys would block the event loop. */
function* sortDistinctKeys(
  from: NumberKeys,
  to: NumberKeys,
  begin = 0,
  end = from.length,
): Steps<Float64Array> {
  if (end - begin > STEP_SIZE / 2) {
    const middle = (begin + end) >>> 1;
    const low = yield* sortDistinctKeys(from, to, begin, middle);
    return yield* mergeDistinct(low, yield* sortDistinctKeys(from, to, middle, end));
  }
  const sortRange = (keys: NumberKeys): Float64Array =>
    new Float64Array(end - begin).map((_, index) => keys[begin + index]).sort();
  return yield* mergeDistinct(sortRange(from), sortRange(to));
}

function* mergeDistinct(a: Float64Array, b: Float64Array): Steps<Float64Array> {
  const merged = new Float64Array(a.length + b.length);
  let [indexA, indexB, count] = [0, 0, 0];
  yield* forEachRange(merged.length, (begin, end) => {
    for (let step = begin; step < end; step++) {
      const takesA = indexB === b.length || (indexA < a.length && a[indexA] <= b[indexB]);
      const key = takesA ? a[indexA++] : b[indexB++];
      if (count === 0 || key !== merged[count - 1]) merged[count++] = key;
    }
  });
  return merged.subarray(0, count);
}
