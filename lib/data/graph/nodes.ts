import type { NodeKey } from '../../schema/graph.js';

/** Returned by `indexOf` for a key that was never a node. */
export const UNKNOWN = -1;
/** Returned by `indexOf` for a node that `largestComponent()` excluded. */
export const EXCLUDED = -2;

/** The keys of a graph's nodes, by index and back. */
export interface Nodes {
  readonly count: number;
  /** What messages call one, where these are the sites or clients of a table of costs. */
  readonly noun?: string;
  keyAt(index: number): NodeKey;
  indexOf(key: unknown): number;
}

/** The integers in [first, first + count). */
export function createConsecutiveNodes(first: number, count: number): Nodes {
  const hasKey = (key: unknown): key is number =>
    Number.isInteger(key) && (key as number) >= first && (key as number) < first + count;
  return {
    count,
    keyAt: (index) => first + index,
    indexOf: (key) => (hasKey(key) ? key - first : UNKNOWN),
  };
}

/** `keys` must be distinct and ascending. */
export function createSortedNodes(keys: Float64Array): Nodes {
  const indexOf = (key: unknown): number => {
    if (typeof key !== 'number') return UNKNOWN;
    // Not `findPartitionPoint`, whose callback makes indexing a graph 20% slower.
    let low = 0;
    for (let high = keys.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return keys[low] === key ? low : UNKNOWN;
  };
  return { count: keys.length, keyAt: (index) => keys[index], indexOf };
}

export function createMappedNodes(
  keys: readonly NodeKey[],
  indices: ReadonlyMap<unknown, number>,
): Nodes {
  return {
    count: keys.length,
    keyAt: (index) => keys[index],
    indexOf: (key) => indices.get(key) ?? UNKNOWN,
  };
}

/** The nodes that `keptNodes` lists. `newIndices` gives each old node's new index, or a negative. */
export function createNodeSubset(
  nodes: Nodes,
  keptNodes: Int32Array,
  newIndices: Int32Array,
): Nodes {
  const indexOf = (key: unknown): number => {
    const oldIndex = nodes.indexOf(key);
    if (oldIndex < 0) return oldIndex;
    return newIndices[oldIndex] < 0 ? EXCLUDED : newIndices[oldIndex];
  };
  return { count: keptNodes.length, keyAt: (index) => nodes.keyAt(keptNodes[index]), indexOf };
}
