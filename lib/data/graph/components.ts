// Strongly connected components, after Gabow, "Path-based depth-first search for strong and
// biconnected components" (2000). An undirected edge is followed both ways.

import { forEachRange, STEP_SIZE, type Steps } from '../../async/steps.js';
import { createNodeSubset } from './nodes.js';
import type { Structure } from './structure.js';

export interface Components {
  /** The component of each node. */
  readonly labels: Int32Array;
  readonly sizes: readonly number[];
  /** The label of the largest component; ties go to the lowest node index. */
  readonly largest: number;
}

const NONE = -1;

/** Each node's arcs as a linked list. Arc 2e runs along edge e, and arc 2e + 1 against it. */
function* linkArcs(graph: Structure): Steps<{ firstArc: Int32Array; nextArc: Int32Array }> {
  const { from, to, directed } = graph;
  const firstArc = new Int32Array(graph.nodes.count).fill(NONE);
  const nextArc = new Int32Array(2 * from.length);
  const linkArc = (arc: number, tail: number): void => {
    nextArc[arc] = firstArc[tail];
    firstArc[tail] = arc;
  };
  yield* forEachRange(from.length, (begin, end) => {
    for (let edge = begin; edge < end; edge++) {
      linkArc(2 * edge, from[edge]);
      if (!directed) linkArc(2 * edge + 1, to[edge]);
    }
  });
  return { firstArc, nextArc };
}

export function* findComponents(graph: Structure): Steps<Components> {
  const { from, to } = graph;
  const { count } = graph.nodes;
  const { firstArc: nextUnvisitedArc, nextArc } = yield* linkArcs(graph);
  const labels = new Int32Array(count).fill(NONE);
  const sizes: number[] = [];
  // `stack` holds visited, unlabelled nodes; `boundaries` holds the start of each tentative component.
  const [path, stack, boundaries] = [0, 0, 0].map(() => new Int32Array(count));
  const stackIndex = new Int32Array(count).fill(NONE);
  let [depth, stackSize, boundaryCount, root, largest] = [0, 0, 0, 0, NONE];

  const enterNode = (node: number): void => {
    path[depth++] = node;
    stackIndex[node] = boundaries[boundaryCount++] = stackSize;
    stack[stackSize++] = node;
  };
  const leaveNode = (node: number): void => {
    depth--;
    if (boundaries[boundaryCount - 1] !== stackIndex[node]) return;
    boundaryCount--;
    sizes.push(stackSize - stackIndex[node]);
    while (stackSize > stackIndex[node]) labels[stack[--stackSize]] = sizes.length - 1;
  };
  const followArc = (node: number, arc: number): void => {
    nextUnvisitedArc[node] = nextArc[arc];
    const head = arc & 1 ? from[arc >> 1] : to[arc >> 1];
    if (stackIndex[head] === NONE) enterNode(head);
    else if (labels[head] === NONE)
      while (boundaries[boundaryCount - 1] > stackIndex[head]) boundaryCount--;
  };
  const advanceSearch = (): void => {
    for (let step = 0; step < STEP_SIZE && root < count; step++) {
      if (depth > 0) {
        const node = path[depth - 1];
        if (nextUnvisitedArc[node] === NONE) leaveNode(node);
        else followArc(node, nextUnvisitedArc[node]);
      } else if (stackIndex[root] === NONE) enterNode(root);
      else {
        if (largest === NONE || sizes[labels[root]] > sizes[largest]) largest = labels[root];
        root++;
      }
    }
  };
  while (root < count) yield advanceSearch();
  return { labels, sizes, largest };
}

/** The nodes of the largest component, in their order, with the edges among them. */
export function* keepLargestComponent(graph: Structure): Steps<Structure> {
  const { labels, sizes, largest } = yield* findComponents(graph);
  if (sizes.length === 1) return graph;

  const keptNodes = new Int32Array(sizes[largest]);
  const newIndices = new Int32Array(labels.length);
  let nodeCount = 0;
  yield* forEachRange(labels.length, (begin, end) => {
    for (let node = begin; node < end; node++) {
      newIndices[node] = labels[node] === largest ? nodeCount : NONE;
      if (labels[node] === largest) keptNodes[nodeCount++] = node;
    }
  });

  const from = new Int32Array(graph.from.length);
  const to = new Int32Array(from.length);
  const length = graph.length && new Float64Array(from.length);
  let edgeCount = 0;
  yield* forEachRange(from.length, (begin, end) => {
    for (let edge = begin; edge < end; edge++) {
      const tail = newIndices[graph.from[edge]];
      const head = newIndices[graph.to[edge]];
      if (tail === NONE || head === NONE) continue;
      if (length && graph.length) length[edgeCount] = graph.length[edge];
      from[edgeCount] = tail;
      to[edgeCount++] = head;
    }
  });
  return {
    nodes: createNodeSubset(graph.nodes, keptNodes, newIndices),
    directed: graph.directed,
    from: from.subarray(0, edgeCount),
    to: to.subarray(0, edgeCount),
    length: length?.subarray(0, edgeCount),
  };
}
