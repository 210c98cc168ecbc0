// The native layout of a graph, which is built once and shared by every call.

import { withAbortSignal } from '../../async/abort.js';
import { Deferred, forEachRange, type Steps } from '../../async/steps.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import { runJob } from '../../native/job.js';
import type { NativeHandle } from '../../schema/requests.js';
import { findComponents } from './components.js';
import { type Graph, getStructure } from './graph.js';
import type { Nodes } from './nodes.js';
import type { Structure } from './structure.js';

interface NativeGraph {
  handle: NativeHandle<'graph'>;
  nodes: Nodes;
}

/** The number of component sizes in the message of ERR_DISCONNECTED. */
const MAX_LISTED_SIZES = 5;

const nativeGraphs = new WeakMap<Graph, Promise<NativeGraph>>();

/** Rejects if the graph is disconnected. `signal` aborts this wait, not the shared build. */
export async function getNativeGraph(graph: Graph, signal?: AbortSignal): Promise<NativeGraph> {
  signal?.throwIfAborted();
  const pendingGraph = nativeGraphs.get(graph) ?? buildNativeGraph(graph);
  nativeGraphs.set(graph, pendingGraph);
  return signal ? withAbortSignal(signal, pendingGraph) : pendingGraph;
}

async function buildNativeGraph(graph: Graph): Promise<NativeGraph> {
  const structure = await getStructure(graph).getAsync();
  const request = { ...structure, nodes: structure.nodes.count };
  try {
    const { network } = await runJob('graphNetwork', request);
    return { handle: network, nodes: structure.nodes };
  } catch (error) {
    if ((error as ExemplarsError).code === 'ERR_DISCONNECTED') {
      throw await new Deferred(createDisconnectedError(structure)).getAsync();
    }
    nativeGraphs.delete(graph); // Memory may be free by the next call.
    throw error;
  }
}

function* createDisconnectedError(structure: Structure): Steps<ExemplarsError> {
  const { labels, sizes, largest } = yield* findComponents(structure);
  let largestSizes: number[] = [];
  yield* forEachRange(sizes.length, (begin, end) => {
    largestSizes = [...largestSizes, ...sizes.slice(begin, end)]
      .sort((a, b) => b - a)
      .slice(0, MAX_LISTED_SIZES);
  });
  const insideKey = structure.nodes.keyAt(labels.indexOf(largest));
  const outsideKey = structure.nodes.keyAt(labels.findIndex((label) => label !== largest));
  const [kind, problem] = structure.directed
    ? ['strongly connected components', 'cannot both reach each other']
    : ['components', 'cannot reach each other'];
  return new ExemplarsError('ERR_DISCONNECTED', [
    `the graph has ${sizes.length} ${kind}, of ${largestSizes.join(', ')}` +
      `${sizes.length > MAX_LISTED_SIZES ? ', …' : ''} nodes, so nodes ${describeValue(insideKey)} and ` +
      `${describeValue(outsideKey)} ${problem}; use `,
    { option: 'largestComponent', apiText: 'graph.largestComponent()' },
  ]);
}
