import { Readable } from 'node:stream';
import { getStructure } from '../../../lib/data/graph/graph.js';
import { readGraph } from '../../../lib/io/index.js';

export const readText = (text, options?) => readGraph(Readable.from([Buffer.from(text)]), options);

/** The edges, sorted, as "from>to:length" if the graph is directed and "from-to:length" if not. */
export async function readEdges(text, options?) {
  const { nodes, from, to, length, directed } = getStructure(
    await readText(text, options),
  ).getSync();
  const formatEdge = (tail, edge) =>
    `${nodes.keyAt(tail)}${directed ? '>' : '-'}${nodes.keyAt(to[edge])}:${length?.[edge] ?? 1}`;
  return Array.from(from, formatEdge).sort().join(' ');
}
