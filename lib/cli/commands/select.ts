import { resolveRule } from '../../algorithms/selection/query.js';
import {
  type RadiusSelection,
  type Selection,
  selectExemplars,
} from '../../algorithms/selection/selection.js';
import type { Points } from '../../data/points.js';
import { formatInteger, pluralize } from '../../display.js';
import type { Table } from '../../io/points.js';
import { Matrix } from '../../matrix.js';
import type { InputOptions } from '../../schema/option.js';
import { graphSelectionSchema, selectionSchema } from '../../schema/selection.js';
import { stringOption } from '../../schema/validators.js';
import type { CommandDefinition } from '../command.js';
import * as flag from '../flags.js';
import { openGraph } from '../input/graph.js';
import { callOnRows, type Input, openInput, parseRows } from '../input/table.js';
import { createBatch, type RecordColumn } from '../output/records.js';
import { getRowColumns } from '../output/rows.js';
import { describeMetric, summarizeGraph, summarizeTable } from '../output/summary.js';
import { formatTable, type TableColumn } from '../output/table.js';
import { writeOutputs } from '../output/write.js';
import { withProgress } from '../terminal.js';

/** In the terminal; `--out` and `--json` give all. */
const MAX_SHOWN_EXEMPLARS = 100;

const flags = {
  ...flag.selectFlags(selectionSchema),
  scores: stringOption.with({
    ...flag.getHelp(selectionSchema.scores),
    conflicts: ['weights', 'graph'],
  }),
  out: flag.createOutFlag("the exemplars, or with --radius each row's exemplar,"),
  ...flag.commonFlags,
  ...flag.createGraphFlags(selectionSchema, graphSelectionSchema),
};
type Values = InputOptions<typeof flags>;
type Result = Selection & Partial<RadiusSelection>;

export const command: CommandDefinition<typeof flags> = {
  summary: 'A ranked subset of representative or diverse rows, or the rows without near-duplicates',
  operands: ['FILE'],
  flags,
  examples: [
    'hits.jsonl -k 10 --metric cosine --scores relevance',
    'embeddings.npy --radius 0.1 --metric cosine --out duplicates.csv',
    'roads.csv --graph -k 5 --method maxmin',
  ],
  run([file], values) {
    const { method } = resolveRule(values);
    return (values.graph ? runOnGraph : runOnRows)(file, { ...values, method });
  },
};

async function runOnRows(file: string, values: Values): Promise<void> {
  // The reader has one numeric column besides the points, and no method uses both of these.
  const input = await openInput(
    file,
    { ...values, weights: values.scores ?? values.weights },
    { option: values.k ? 'k' : 'radius' },
  );
  const { layout } = input;
  const options = {
    ...flag.pickFlagValues(values, selectionSchema),
    fixed: parseRows(input, '--fixed', values.fixed),
    [values.scores ? 'scores' : 'weights']: input.weights,
  };
  // A Table would apply the column of scores as weights too.
  const { data, shape, columns, items } = input.points as Table;
  const points =
    (items as Points | undefined) ?? Object.assign(new Matrix(data, shape, columns), { layout });
  const result: Result = await callOnRows(input, (onProgress) =>
    selectExemplars(points, { ...options, onProgress }),
  );
  const { indices, labels, distances, diagnostics } = result;
  const fileIndices = indices.map(input.getFileIndex);
  const summary = summarizeTable(
    values.scores ? { ...input, layout: { ...layout, weights: undefined } } : input,
  );
  if (values.scores) summary.lines.push(`Scores: ${layout.weights?.name}`);

  await writeOutputs(summary, values, {
    async text() {
      const rows = await input.pickRows(indices.slice(0, MAX_SHOWN_EXEMPLARS));
      const columns = getRowColumns(rows, !layout.isDistances);
      return describeSelection(result, values, describeMetric(values), columns);
    },
    json: () => ({
      indices: fileIndices,
      labels: labels && listByFileIndex(input, labels),
      distances: distances && listByFileIndex(input, distances),
      diagnostics,
    }),
    async *out() {
      const columns = getResultColumns(result, fileIndices);
      for await (const rows of labels ? input.readBlocks() : [input.pickRows(indices)]) {
        yield createBatch(rows, columns);
      }
    },
  });
}

/** An entry for every row of the file, which is null if the row was dropped. */
function listByFileIndex(input: Input, values: ArrayLike<number>): (number | null)[] {
  const list = Array(input.rowCount + input.droppedCount).fill(null);
  for (let row = 0; row < values.length; row++) list[input.getFileIndex(row)] = values[row];
  return list;
}

async function runOnGraph(file: string, values: Values): Promise<void> {
  const input = await openGraph(file, values);
  const { graph, weights, parseKeys } = input;
  const options = flag.pickFlagValues(values, graphSelectionSchema);
  const fixed = parseKeys(values.fixed);
  const selection = await withProgress((onProgress) =>
    selectExemplars(graph, { ...options, fixed, weights, onProgress }),
  );
  const { nodes } = selection;
  const { labels }: Result = selection;
  const listedNodes = labels ? graph.nodes : nodes;
  const cells = nodes.slice(0, MAX_SHOWN_EXEMPLARS).map(String);
  const nodeColumn = { title: 'node', cells, isText: true };
  const columns: RecordColumn[] = [
    ['node', (row) => listedNodes[row]],
    ...getResultColumns(selection, nodes),
  ];
  await writeOutputs(summarizeGraph(input), values, {
    text: () => describeSelection(selection, values, 'shortest paths', [nodeColumn]),
    json: () => ({ ...selection, keys: labels && graph.nodes }),
    out: () => [{ rowCount: listedNodes.length, columns }],
  });
}

/** The columns of `--out`: for every row with a radius, and otherwise for each exemplar. */
function getResultColumns(
  { labels, distances }: Result,
  exemplarKeys: readonly (number | string)[],
): RecordColumn[] {
  if (!labels || !distances) return [['rank', (row) => row]];
  return [
    ['exemplar', (row) => exemplarKeys[labels[row]]],
    ['distance', (row) => distances[row]],
  ];
}

async function describeSelection(
  { indices, labels }: Result,
  { method, radius }: Values,
  metric: string,
  exemplarColumns: TableColumn[],
): Promise<string[]> {
  const sizes = indices.slice(0, MAX_SHOWN_EXEMPLARS).map(() => 0);
  for (const label of labels ?? []) if (label < sizes.length) sizes[label]++;
  const omittedCount = indices.length - sizes.length;
  const coverage = labels ? `, with every row within ${radius} of one` : '';
  return [
    `${pluralize(indices.length, 'exemplar')} by ${method}${coverage} (${metric})`,
    '',
    ...(await formatTable([
      { title: 'rank', cells: sizes.map((_, rank) => `${rank}`) },
      ...(labels ? [{ title: 'size', cells: sizes.map(formatInteger) }] : []),
      ...exemplarColumns,
    ])),
    ...(omittedCount ? [`… and ${formatInteger(omittedCount)} more, which --out gives`] : []),
  ];
}
