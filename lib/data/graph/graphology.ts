import { createInvalidValueError, describeValue } from '../../errors.js';
import { fromGraphologySchema, type GraphologyAttributes } from '../../schema/graph.js';
import { validateOptions } from '../../schema/option.js';
import { checkEdgeCount, createLengthError, isLength, type KeyedEdges } from './edges.js';

/** The part of a graphology graph that is read. */
export interface GraphologyGraph<EdgeAttributes = GraphologyAttributes> {
  readonly directedSize: number;
  readonly undirectedSize: number;
  nodes(): string[];
  forEachEdge(
    visit: (
      edge: string,
      attributes: EdgeAttributes,
      source: string,
      target: string,
      sourceAttributes: unknown,
      targetAttributes: unknown,
      undirected: boolean,
    ) => void,
  ): void;
}

/** In a mixed graph, an undirected edge becomes two directed ones. */
export function copyGraphology(
  graph: GraphologyGraph,
  options: unknown,
): KeyedEdges & { directed: boolean } {
  const { length: lengthSource } = validateOptions(options, fromGraphologySchema);
  if (typeof graph?.forEachEdge !== 'function' || typeof graph.nodes !== 'function') {
    throw createInvalidValueError('ERR_INVALID_INPUT', 'graph', graph, 'a graphology graph');
  }
  const directed = graph.directedSize > 0;
  checkEdgeCount('graph', graph.directedSize + (directed ? 2 : 1) * graph.undirectedSize);
  const from: string[] = [];
  const to: string[] = [];
  const lengths: number[] = [];
  const addEdge = (source: string, target: string, length: number): void => {
    from.push(source);
    to.push(target);
    if (lengthSource !== undefined) lengths.push(length);
  };
  graph.forEachEdge((edge, attributes, source, target, _source, _target, undirected) => {
    const length =
      typeof lengthSource === 'string'
        ? attributes[lengthSource]
        : lengthSource?.(attributes, edge);
    if (lengthSource !== undefined && !isLength(length)) {
      const name = typeof lengthSource === 'string' ? describeValue(lengthSource) : 'the length';
      const endpoints = `from ${describeValue(source)} to ${describeValue(target)}`;
      throw createLengthError(`graph: ${name} of the edge ${endpoints}`, length);
    }
    addEdge(source, target, length);
    if (directed && undirected) addEdge(target, source, length);
  });
  const length = lengthSource === undefined ? undefined : new Float64Array(lengths);
  return { from, to, length, nodes: graph.nodes(), hasOnlyNumbers: false, directed };
}
