import { Deferred, type Steps } from '../../async/steps.js';
import { ExemplarsError } from '../../errors.js';
import type { GraphOptions, GraphologyOptions, NodeKey } from '../../schema/graph.js';
import { fromEdgesSchema } from '../../schema/graph.js';
import { validateOptions } from '../../schema/option.js';
import { keepLargestComponent } from './components.js';
import { copyEdges, copyKeys, type Edge, type EdgeArrays, type KeyedEdges } from './edges.js';
import { copyGraphology, type GraphologyGraph } from './graphology.js';
import { indexNodes, type Structure } from './structure.js';

/** Internal access to the private constructor and to `#structure`. */
export let createGraph: (steps: Steps<Structure>, directed: boolean) => Graph;
export let getStructure: (graph: Graph) => Deferred<Structure>;

/**
 * A graph whose distances are shortest paths. It is immutable and safe for concurrent calls.
 * Construction only validates and copies the edges; the first call indexes them asynchronously.
 */
export class Graph<Key extends NodeKey = NodeKey> {
  readonly directed: boolean;
  readonly #structure: Deferred<Structure>;
  #nodes?: readonly Key[];
  #largestComponent?: Graph<Key>;

  static {
    createGraph = (steps, directed) => new Graph(new Deferred(steps), directed);
    getStructure = (graph) => graph.#structure;
  }

  private constructor(structure: Deferred<Structure>, directed: boolean) {
    if (!(structure instanceof Deferred)) {
      const message = 'create a Graph with Graph.fromEdges, Graph.fromGraphology or readGraph';
      throw new ExemplarsError('ERR_INVALID_INPUT', message);
    }
    this.#structure = structure;
    this.directed = directed;
  }

  /**
   * From `[from, to, length?]` tuples or `{ from, to, length? }` arrays. Nodes are indexed in ascending
   * order if all keys are numbers, and otherwise in order of first appearance.
   */
  static fromEdges(
    edges: Iterable<Edge<number> | readonly number[]> | EdgeArrays<number>,
    options?: GraphOptions<number>,
  ): Graph<number>;
  static fromEdges(
    edges: Iterable<Edge<string>> | EdgeArrays<string>,
    options?: GraphOptions<string>,
  ): Graph<string>;
  static fromEdges(
    edges: Iterable<Edge | readonly NodeKey[]> | EdgeArrays,
    options?: GraphOptions,
  ): Graph;
  static fromEdges(edges: unknown, options?: GraphOptions): Graph {
    const { directed, nodes } = validateOptions(options, fromEdgesSchema);
    return createGraphFromEdges({ ...copyEdges(edges), nodes: nodes && copyKeys(nodes) }, directed);
  }

  /** From a graphology graph, with its nodes in its order. Directed if any of its edges is. */
  static fromGraphology<Attributes>(
    graph: GraphologyGraph<Attributes>,
    options?: GraphologyOptions<Attributes>,
  ): Graph<string> {
    const edges = copyGraphology(graph as GraphologyGraph, options);
    return createGraphFromEdges(edges, edges.directed) as Graph<string>;
  }

  /** The largest strongly connected component. Keys are preserved; indices are reassigned. */
  largestComponent(): Graph<Key> {
    const steps = extractLargestComponent(this.#structure);
    this.#largestComponent ??= createGraph(steps, this.directed) as Graph<Key>;
    return this.#largestComponent;
  }

  /** Finishes indexing asynchronously, so that the members below do not block the event loop. */
  async ready(): Promise<this> {
    await this.#structure.getAsync();
    return this;
  }

  get nodeCount(): number {
    return this.#structure.getSync().nodes.count;
  }

  /** Counts edges as they were given, with loops and parallel edges. */
  get edgeCount(): number {
    return this.#structure.getSync().from.length;
  }

  /** Every key, by index. */
  get nodes(): readonly Key[] {
    const { count, keyAt } = this.#structure.getSync().nodes;
    this.#nodes ??= Object.freeze(Array.from({ length: count }, (_, index) => keyAt(index) as Key));
    return this.#nodes;
  }

  /** The index of a key, or -1. */
  indexOf(key: Key): number {
    return Math.max(-1, this.#structure.getSync().nodes.indexOf(key));
  }
}

export function createGraphFromEdges(edges: KeyedEdges, directed: boolean): Graph {
  if (edges.from.length === 0 && !edges.nodes?.length) {
    throw new ExemplarsError('ERR_EMPTY', 'the graph is empty; expected at least one node');
  }
  return createGraph(indexNodes(edges, directed), directed);
}

function* extractLargestComponent(structure: Deferred<Structure>): Steps<Structure> {
  return yield* keepLargestComponent(yield* structure.steps());
}
