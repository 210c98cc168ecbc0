import { medoid } from '../../algorithms/medoid/medoid.js';
import type { MedoidResult } from '../../algorithms/medoid/query.js';
import { formatNumber, formatNumbers } from '../../display.js';
import type { OptionReference } from '../../errors.js';
import { getMetricTraits } from '../../native/metrics.js';
import type { Direction } from '../../schema/graph.js';
import { graphMedoidSchema, groupMedoidsSchema, medoidSchema } from '../../schema/medoid.js';
import { DEFAULT_METRIC } from '../../schema/metrics.js';
import type { InputOptions } from '../../schema/option.js';
import { stringOption } from '../../schema/validators.js';
import type { CommandDefinition } from '../command.js';
import * as flag from '../flags.js';
import { openGraph } from '../input/graph.js';
import { callOnRows, openInput, parseRows } from '../input/table.js';
import { createBatch, type RecordColumn } from '../output/records.js';
import { createReport, getReportTop } from '../output/report.js';
import { formatFirstRow, getRowCells, getRowColumns, getRowLabels } from '../output/rows.js';
import { describeMetric, summarizeGraph, summarizeTable } from '../output/summary.js';
import { formatTable } from '../output/table.js';
import { writeOutputs } from '../output/write.js';
import { withProgress } from '../terminal.js';
import { runGroupMedoids } from './medoid-groups.js';

const flags = {
  ...flag.selectFlags(medoidSchema),
  by: stringOption
    .withFlag('Find the medoid of each group of rows that share this label', 'COLUMN')
    .with({ conflicts: Object.keys(flag.subtractSchema(medoidSchema, groupMedoidsSchema)) }),
  out: flag.createOutFlag('the medoids'),
  report: flag.report,
  ...flag.commonFlags,
  ...flag.createGraphFlags(medoidSchema, graphMedoidSchema),
};
type Values = InputOptions<typeof flags>;

export const command: CommandDefinition<typeof flags> = {
  summary: 'The row or node with the least mean distance to all others',
  operands: ['FILE'],
  flags,
  examples: [
    'embeddings.jsonl --metric cosine --by topic',
    'cities.csv --metric haversine --weights population --top 5',
    'roads.gr.gz --graph --largest-component',
  ],
  run([file], values) {
    if (values.by !== undefined) return runGroupMedoids(file, values.by, values);
    return values.graph ? runOnGraph(file, values) : runOnRows(file, values);
  },
};

async function runOnRows(file: string, values: Values): Promise<void> {
  const input = await openInput(file, values, findInMemoryOption(values));
  const { points, weights, getFileIndex, layout } = input;
  const candidates = parseRows(input, '--candidates', values.candidates);
  const options = { ...flag.pickFlagValues(values, medoidSchema), candidates, weights };
  const searchTop = values.report === undefined ? options.top : getReportTop(options);
  const result = await callOnRows(input, (onProgress) =>
    medoid(points, { ...options, top: searchTop, onProgress }),
  );
  const top = result.top.slice(0, options.top ?? 1);
  const rows = await input.pickRows(top.map(({ index }) => index));

  await writeOutputs(summarizeTable(input), values, {
    async text() {
      const name = `index ${getFileIndex(result.index)}`;
      const heading = formatHeading(name, result, describeMetric(values));
      const [index, ...columns] = getRowColumns(rows, !layout.isDistances);
      const table = await (top.length > 1
        ? formatTable([index, getEnergyColumn(result), ...columns])
        : formatFirstRow(rows));
      return table.length > 0 ? [heading, '', ...table] : [heading];
    },
    json: () => ({
      ...result,
      index: getFileIndex(result.index),
      top: top.map(({ index, energy }) => ({ index: getFileIndex(index), energy })),
      point: layout.isDistances ? undefined : getRowCells(rows, 0),
      labels: getRowLabels(rows, 0),
    }),
    report: () => createReport(result, input, options),
    out: () => [createBatch(rows, [['energy', (rank) => top[rank].energy]])],
  });
}

function findInMemoryOption(values: Values): OptionReference | undefined {
  const { metric = DEFAULT_METRIC, method = 'auto', standardize } = values;
  if (standardize) return { option: 'standardize' };
  if (method !== 'auto') return { option: 'method', value: method };
  if (!getMetricTraits(metric)?.supportsStreaming) return { option: 'metric', value: metric };
  return undefined;
}

const PATH_DESCRIPTIONS: Record<Direction, string> = {
  out: 'shortest paths from it',
  in: 'shortest paths to it',
  roundTrip: 'shortest paths there and back',
};

async function runOnGraph(file: string, values: Values): Promise<void> {
  const input = await openGraph(file, values);
  const { graph, weights } = input;
  const options = flag.pickFlagValues(values, graphMedoidSchema);
  const candidates = input.parseKeys(values.candidates);
  const result = await withProgress((onProgress) =>
    medoid(graph, { ...options, candidates, weights, onProgress }),
  );
  const { top } = result;
  const columns: RecordColumn[] = [
    ['node', (rank) => top[rank].node],
    ['energy', (rank) => top[rank].energy],
  ];

  await writeOutputs(summarizeGraph(input), values, {
    async text() {
      const paths = PATH_DESCRIPTIONS[options.direction ?? 'out'];
      const heading = formatHeading(`node ${result.node}`, result, paths);
      if (top.length === 1) return [heading];
      const nodes = { title: 'node', cells: top.map(({ node }) => `${node}`), isText: true };
      return [heading, '', ...(await formatTable([nodes, getEnergyColumn(result)]))];
    },
    json: () => result,
    out: () => [{ rowCount: top.length, columns }],
  });
}

function getEnergyColumn({ top }: MedoidResult) {
  return { title: 'mean distance', cells: formatNumbers(top.map(({ energy }) => energy)) };
}

function formatHeading(name: string, { energy, exact }: MedoidResult, metric: string): string {
  const caveat = exact ? '' : '; not proven to be the best';
  return `Medoid: ${name}, at a mean distance of ${formatNumber(energy)} (${metric})${caveat}`;
}
