import { statSync } from 'node:fs';
import { kMedoids } from '../../algorithms/kmedoids/kmedoids.js';
import { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import type { OptionReference } from '../../errors.js';
import { getMetricTraits } from '../../native/metrics.js';
import { graphKMedoidsSchema, kMedoidsSchema } from '../../schema/kmedoids.js';
import { type InputOptions, requireOption } from '../../schema/option.js';
import type { CommandDefinition } from '../command.js';
import { createUsageError } from '../errors.js';
import * as flag from '../flags.js';
import { isGeoJsonPath } from '../input/coordinates.js';
import { openGraph } from '../input/graph.js';
import {
  getCellFlags,
  getColumnOrder,
  getIdentityColumns,
  getModelColumns,
  parsePositionNames,
  readModel,
} from '../input/model.js';
import * as sites from '../input/sites.js';
import { callOnRows, isInMemory, openInput, parseRows, type Rows } from '../input/table.js';
import * as clusters from '../output/clusters.js';
import type { RecordColumn } from '../output/records.js';
import { createReport } from '../output/report.js';
import { getRowColumns } from '../output/rows.js';
import {
  createClusterScorer,
  getAssignmentColumns,
  scoreAsJson,
  scoreAsRecords,
} from '../output/scores.js';
import { describeMetric, summarizeGraph, summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';
import { withProgress } from '../terminal.js';
import { runOnCosts } from './kmedoids-costs.js';

const graphFlags = flag.createGraphFlags(kMedoidsSchema, graphKMedoidsSchema);
const flags = {
  ...flag.selectFlags(kMedoidsSchema),
  ...flag.siteFlags,
  out: flag.createOutFlag("each row's cluster"),
  save: flag.save,
  report: flag.report,
  ...flag.commonFlags,
  ...graphFlags,
  nodeWeights: graphFlags.nodeWeights.with({
    dependency: undefined,
    help: 'With --graph or --metric cost: a table of nodes or clients, and weights; others weigh 0',
  }),
};
type Values = InputOptions<typeof flags>;
type Names = readonly string[] | undefined;

export const command: CommandDefinition<typeof flags> = {
  summary: 'The k rows or nodes that best stand for all, each with its cluster',
  alias: 'k-medoids',
  operands: ['FILE'],
  flags,
  examples: [
    'embeddings.npy -k 20 --metric cosine --out clusters.csv',
    'customers.csv -k 2-10 --standardize --save model.json',
    'today.csv --init model.json --save model.json',
    'roads.csv --graph -k 3 --node-weights demand.csv',
    'towns.geojson -k 5 --metric haversine --fixed existing --out served.geojson',
    'minutes.csv -k 15 --metric cost --weights demand --capacities 400',
  ],
  run([file], values) {
    requireOption(values.k ?? values.init, 'k');
    return values.graph ? runOnGraph(file, values) : runOnRows(file, values);
  },
};

/** The model that `--init` names: a file that is not also a row or a node. */
async function loadInitialModel(values: Values, isItem: (name: string) => boolean) {
  const names = values.init as Names;
  if (!names || names.every(isItem)) return undefined;
  const path = names.join(',');
  const isFile = /\.json$/i.test(path) || statSync(path, { throwIfNoEntry: false });
  return isFile ? KMedoidsModel.fromJSON(await readModel(path)) : undefined;
}

/** The flags that determine how the file is read default to the model's settings. */
function inheritFlags(values: Values, model: KMedoidsModel): Values {
  const { metric } = model;
  const scale = model.scale ?? Object(model.metricParameters).scale;
  if (metric === 'custom' || metric === 'graph') return values;
  const names = getModelColumns(model);
  const columns = parsePositionNames(names)?.map((position) => `${position + 1}`) ?? names;
  return {
    metric,
    ...(scale && { standardize: true }),
    ...(columns && { columns }),
    ...getCellFlags(model, values.columns ?? columns),
    ...values,
  };
}

async function runOnRows(file: string, rawValues: Values): Promise<void> {
  const previous = await loadInitialModel(rawValues, (name) => /^\d+(-\d+)?$/.test(name));
  const values = previous ? inheritFlags(rawValues, previous) : rawValues;
  if (values.metric === 'cost') return runOnCosts(file, values, previous);
  rejectKeyedFlags(values);
  const input = await openInput(file, values, findInMemoryOption(values));
  const { points, weights, layout } = input;
  const options = flag.pickFlagValues(values, kMedoidsSchema);
  const init = previous ?? parseRows(input, '--init', values.init as Names);
  const columns = previous?.points && getIdentityColumns(points);
  const constraints = sites.resolveRowConstraints(input, values);
  const isLocation = sites.isLocationProblem(values);
  const nameLabel = isLocation ? await sites.findNameLabel(input, values.names) : undefined;
  const getName = (rows: Rows, row: number) =>
    nameLabel === undefined ? rows.getFileIndex(row) : rows.getLabel(row, nameLabel);
  const model = await sites.callWithClientNames(
    (row) => (isInMemory(input) ? getName(input, row) : input.getFileIndex(row)),
    () =>
      callOnRows(input, (onProgress) =>
        kMedoids(points, { ...options, init, columns, ...constraints, weights, onProgress }),
      ),
  );
  // With capacities, a row's own site may not be its nearest.
  const scorer = model.loads
    ? async () => getAssignmentColumns(model)
    : createClusterScorer(model, { threads: values.threads });
  const serialized = {
    ...model.toJSON(),
    count: input.rowCount + input.droppedCount,
    medoids: model.medoids.map(input.getFileIndex),
    ...(model.fixed && { fixed: model.fixed.map(input.getFileIndex) }),
    clusters: model.clusters.map((cluster) => ({
      ...cluster,
      medoid: input.getFileIndex(cluster.medoid),
      typical: cluster.typical.map(input.getFileIndex),
    })),
  };

  const medoidRows = await input.pickRows(model.medoids);
  const names = model.medoids.map((_, label) => getName(medoidRows, label));
  const getSiteColumns = (rows: Rows, getLabel: (row: number) => number): RecordColumn[] => {
    const medoidIndices = new Set(serialized.medoids);
    const marker: RecordColumn = ['isMedoid', (row) => medoidIndices.has(rows.getFileIndex(row))];
    return isLocation
      ? [
          clusters.createMedoidColumn(names, getLabel),
          ...(isGeoJsonPath(values.out) ? [marker] : []),
        ]
      : [];
  };

  await writeOutputs(summarizeTable(input), values, {
    async text() {
      return clusters.describeClusters(
        model,
        describeMetric(values),
        getRowColumns(medoidRows, !layout.isDistances),
        isLocation,
      );
    },
    async json() {
      const { format: _format, version: _version, ...fields } = serialized;
      const { k, diagnostics } = model;
      const siteFields =
        isLocation && clusters.getSiteFields(model, nameLabel === undefined ? undefined : names);
      return { k, ...fields, ...siteFields, diagnostics, ...(await scoreAsJson(input, scorer)) };
    },
    save: async () => ({ ...serialized, ...(await getColumnOrder(file, layout, values)) }),
    report: () => createReport(model, input, { ...options, candidates: constraints.candidates }),
    out: () => scoreAsRecords(input, scorer, getSiteColumns),
  });
}

function rejectKeyedFlags(values: Values): void {
  const option = (['nodeWeights', 'sites'] as const).find((key) => values[key] !== undefined);
  if (option)
    throw createUsageError({ option }, ' does not apply without --graph or --metric cost');
  if (values.long) throw createUsageError('--long does not apply without --metric cost');
}

function findInMemoryOption(values: Values): OptionReference | undefined {
  const { metric, method, standardize, maxGap } = values;
  if (maxGap !== undefined) return { option: 'maxGap' };
  if (standardize) return { option: 'standardize' };
  if (method && method !== 'auto') return { option: 'method', value: method };
  return metric && !getMetricTraits(metric) ? { option: 'metric', value: metric } : undefined;
}

async function runOnGraph(file: string, values: Values): Promise<void> {
  const input = await openGraph(file, values);
  const { graph, weights, parseKeys } = input;
  const options = flag.pickFlagValues(values, graphKMedoidsSchema);
  const isNode = (name: string) =>
    parseKeys([name])?.every((key) => graph.indexOf(key) >= 0) === true;
  const init = (await loadInitialModel(values, isNode)) ?? parseKeys(values.init as Names);
  const constraints = await sites.resolveGraphConstraints(input, values);
  const isLocation = sites.isLocationProblem(values);
  const model = await withProgress((onProgress) =>
    kMedoids(graph, { ...options, ...constraints, init, weights, onProgress }),
  );
  const { k, labels, distances, diagnostics, nodes: medoids } = model;
  const medoidColumn = { title: 'node', cells: medoids.map(String), isText: true };
  const columns: RecordColumn[] = [
    ['node', (node) => graph.nodes[node]],
    ['cluster', (node) => labels[node]],
    ['medoid', (node) => medoids[labels[node]]],
  ];
  if (isLocation) columns.push(['distance', (node) => distances[node]]);
  await writeOutputs(summarizeGraph(input), values, {
    text: () => clusters.describeClusters(model, 'shortest paths', [medoidColumn], true),
    json: () => ({
      k,
      ...model.toJSON(),
      ...clusters.getSiteFields(model),
      diagnostics,
      labels,
      distances,
      keys: graph.nodes,
    }),
    out: () => [{ rowCount: labels.length, columns }],
  });
}
