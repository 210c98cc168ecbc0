// A file of edges as the input of a command.
import type { Graph } from '../../data/graph/graph.js';
import { createGraphFileInfo, type GraphFileInfo } from '../../io/graph/info.js';
import { readPoints } from '../../io/points.js';
import { getSourceName } from '../../io/source.js';
import { readGraphSchema } from '../../schema/files.js';
import type { NodeKey } from '../../schema/graph.js';
import { type InputValues, pickReadOptions } from '../flags.js';
import { withReadProgress } from '../terminal.js';
import { checkGeoJsonOutput } from './coordinates.js';

export interface GraphInput {
  file: string;
  info: GraphFileInfo;
  fullGraph: Graph;
  /** `fullGraph`, or with `--largest-component` a part of it. */
  graph: Graph;
  weights?: Map<NodeKey, number>;
  /** The keys of the nodes that a flag lists. */
  parseKeys(names?: ArrayLike<unknown>): NodeKey[] | undefined;
}

/** The reader fills in `info`, also if it fails. */
export async function openGraph(
  file: string,
  values: InputValues,
  info = createGraphFileInfo(),
): Promise<GraphInput> {
  checkGeoJsonOutput({ out: values.out });
  const { readGraphWithInfo } = await import('../../io/graph/read.js');
  const options = {
    ...pickReadOptions(values, readGraphSchema),
    ...(values.undirected && { directed: false }),
    columns: values.columns?.map((key) => (/^\d+$/.test(`${key}`) ? Number(key) - 1 : key)),
  };
  const fullGraph = await withReadProgress((onBytes) =>
    readGraphWithInfo(file, { ...options, onBytes }, info),
  );
  // An argument does not distinguish 7 from "7", nor one Unicode normalization form from another.
  const parseKey = (name: string): NodeKey =>
    [name, name.normalize('NFC'), name.normalize('NFD')].find(
      (key) => fullGraph.indexOf(key) >= 0,
    ) ?? (`${Number(name)}` === name ? Number(name) : name);
  const { largestComponent, nodeWeights } = values;
  return {
    file: getSourceName(file),
    info,
    fullGraph,
    graph: await (largestComponent ? fullGraph.largestComponent() : fullGraph).ready(),
    weights: nodeWeights === undefined ? undefined : await readNodeWeights(nodeWeights, parseKey),
    parseKeys: (names) => names && Array.from(names, String).map(parseKey),
  };
}

export async function readNodeWeights(file: string, parseKey: (name: string) => NodeKey) {
  const table = await withReadProgress((onBytes) =>
    readPoints(file, { labels: ['1'], columns: ['2'], onBytes }),
  );
  const nodes = table.labels[table.layout.labels[0].name];
  const weights = new Map<NodeKey, number>();
  for (const [row, weight] of table.data.entries()) {
    const key = parseKey(nodes.at(row));
    weights.set(key, (weights.get(key) ?? 0) + weight);
  }
  return weights;
}
