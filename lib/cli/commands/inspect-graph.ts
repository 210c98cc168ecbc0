// `inspect --graph`: how a file of edges is read or, if it cannot be, what is known about it.
import { Deferred } from '../../async/steps.js';
import { findComponents } from '../../data/graph/components.js';
import { getStructure } from '../../data/graph/graph.js';
import { formatInteger, pluralize } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { createGraphFileInfo } from '../../io/graph/info.js';
import { getSourceName } from '../../io/source.js';
import { formatCliMessage } from '../errors.js';
import type { InputValues } from '../flags.js';
import { type GraphInput, openGraph } from '../input/graph.js';
import { describeEdgeColumns, summarizeGraph } from '../output/summary.js';
import { formatTable } from '../output/table.js';
import { writeOutputs } from '../output/write.js';

export async function inspectGraph(path: string, values: InputValues, rowCount: number) {
  const info = createGraphFileInfo();
  const result = await openGraph(path, values, info).catch((error) => {
    const hasContent = info.sample.some((line) => /\S/.test(line));
    if (error instanceof ExemplarsError && hasContent) return error;
    throw error;
  });
  if (!(result instanceof ExemplarsError)) return printEdges(result, values, rowCount);

  const file = getSourceName(path);
  const error = { code: result.code, message: formatCliMessage(result.parts) };
  const { format, columnNames, columns } = info;
  const summary = {
    lines: [`${file}: format ${format ?? 'not supported'}`, ...describeEdgeColumns(info)],
    warnings: [`Cannot be read as a graph: ${error.message} [${error.code}]`],
    json: { file, format, columnNames, columns },
  };
  const firstLines = info.sample.slice(0, rowCount);
  const cells = firstLines.map((line) => line.replaceAll('\t', '  '));
  await writeOutputs(summary, values, {
    text: () => formatTable([{ title: 'first lines', cells, isText: true }]),
    json: () => ({ firstLines, error }),
  });
}

async function printEdges(input: GraphInput, values: InputValues, rowCount: number): Promise<void> {
  const structure = await getStructure(input.graph).getAsync();
  const { nodes, from, to, length, directed } = structure;
  const { sizes, largest } = await new Deferred(findComponents(structure)).getAsync();
  const edges = Array.from(from.subarray(0, rowCount), (tail, edge) => [
    nodes.keyAt(tail),
    nodes.keyAt(to[edge]),
    length?.[edge] ?? 1,
  ]);
  const heading =
    pluralize(sizes.length, `${directed ? 'strongly ' : ''}connected component`) +
    (sizes.length > 1 ? `; the largest has ${formatInteger(sizes[largest])} of the nodes` : '');
  const columns = ['from', 'to', 'length'].map((title, index) => ({
    title,
    cells: edges.map((edge) => `${edge[index]}`),
    isText: index < 2,
  }));
  await writeOutputs(summarizeGraph(input), values, {
    text: async () => [heading, '', ...(await formatTable(columns))],
    json: () => ({ edges, components: sizes.length, largestComponent: sizes[largest] }),
  });
}
