// `kmedoids --metric cost`, and `apply` with such a model.
import { kMedoids } from '../../algorithms/kmedoids/kmedoids.js';
import type { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import { CostTable } from '../../data/cost-table.js';
import { pluralize } from '../../display.js';
import { describeValue } from '../../errors.js';
import { kMedoidsSchema, type PredictOptions } from '../../schema/kmedoids.js';
import { type InputValues, pickFlagValues } from '../flags.js';
import { type CostInput, openCosts } from '../input/costs.js';
import { callWithClientNames, resolveKeyedConstraints, selectSites } from '../input/sites.js';
import { callOnRows } from '../input/table.js';
import * as clusters from '../output/clusters.js';
import type { OutputValues } from '../output/files.js';
import { createBatch, type RecordBatch, type RecordColumn } from '../output/records.js';
import { createReport } from '../output/report.js';
import { getAssignmentColumns, scoreAsJson } from '../output/scores.js';
import { type InputSummary, summarizeTable } from '../output/summary.js';
import { writeOutputs } from '../output/write.js';

type Values = InputValues & OutputValues;
type Assignment = Pick<KMedoidsModel, 'labels' | 'distances'>;

export async function runOnCosts(
  file: string,
  values: Values & { init?: object },
  previous?: KMedoidsModel,
): Promise<void> {
  const input = await openCosts(file, values);
  const { rows, costs, sites, clients, weights, demands } = input;
  const { fixed, candidates, capacities } = await resolveKeyedConstraints(sites, values);
  // A CostTable takes keys, and a wide table takes indices.
  const convert = (list?: number[]) =>
    costs instanceof CostTable ? list?.map(sites.getKey) : list;
  const options = {
    ...pickFlagValues(values, kMedoidsSchema),
    init: previous ?? convert(selectSites(sites, '--init', values.init as string[] | undefined)),
    ...{ fixed: convert(fixed), candidates: convert(candidates), capacities, demands, weights },
  };
  const fitModel = kMedoids as (costs: unknown, options: object) => Promise<KMedoidsModel>;
  const model = await callWithClientNames(clients.getKey, () =>
    callOnRows(rows, (onProgress) => fitModel(costs, { ...options, onProgress })),
  );
  const names = model.medoids.map(sites.getKey);
  const siteColumn = { title: 'site', cells: names.map(String), isText: true };
  await writeOutputs(summarizeCosts(input), values, {
    text: () => clusters.describeClusters(model, 'cost', [siteColumn], true),
    async json() {
      const { format: _format, version: _version, ...fields } = model.toJSON();
      const { k, diagnostics } = model;
      const siteFields = clusters.getSiteFields(model, names);
      return { k, ...fields, ...siteFields, diagnostics, ...(await listAssignment(input, model)) };
    },
    save: async () => model.toJSON(),
    report: () =>
      createReport(
        model,
        rows,
        { metric: 'cost', weights, candidates, threads: values.threads },
        costs instanceof CostTable ? costs : undefined,
      ),
    out: () => createRecords(input, model, names),
  });
}

export async function applyToCosts(
  file: string,
  model: KMedoidsModel,
  values: Values & PredictOptions,
): Promise<void> {
  const input = await openCosts(file, { ...values, metric: 'cost' }, model.sites !== undefined);
  const { threads, maxDistance } = values;
  const prediction = await callOnRows(input.rows, (onProgress) =>
    model.predict(input.costs, { threads, maxDistance, onProgress }),
  );
  await writeOutputs(summarizeCosts(input), values, {
    text: async () => [`Gave each client the cheapest of ${pluralize(model.k, 'site')}.`],
    json: () => listAssignment(input, prediction),
    out: () => createRecords(input, prediction, model.sites ?? model.medoids),
  });
}

function summarizeCosts({ rows, pairColumns, sites, clients }: CostInput): InputSummary {
  const summary = summarizeTable(rows);
  const counts = `${pluralize(clients.count, 'client')} and ${pluralize(sites.count, 'site')}`;
  const json = { ...summary.json, clients: clients.count, sites: sites.count };
  if (!pairColumns)
    return { ...summary, json, lines: summary.lines.with(0, `${rows.layout.file}: ${counts}`) };
  const [site, client, cost] = pairColumns.map(describeValue);
  const lines = [
    `${rows.layout.file}: ${pluralize(rows.rowCount, 'pair')} of ${counts}`,
    `Columns: ${site} (site), ${client} (client), ${cost} (cost)`,
  ];
  return { ...summary, lines, json: { ...json, columns: pairColumns } };
}

async function listAssignment({ rows, costs }: CostInput, assignment: Assignment): Promise<object> {
  const { labels, distances } = assignment;
  if (costs instanceof CostTable) return { labels, distances, keys: costs.clients };
  return scoreAsJson(rows, async () => getAssignmentColumns(assignment));
}

async function* createRecords(
  { rows, costs }: CostInput,
  assignment: Assignment,
  names: readonly (string | number)[],
): AsyncGenerator<RecordBatch> {
  const columns: RecordColumn[] = [
    ...getAssignmentColumns(assignment).columns,
    clusters.createMedoidColumn(names, (row) => assignment.labels[row]),
  ];
  if (costs instanceof CostTable) {
    const { clients } = costs;
    yield { rowCount: clients.length, columns: [['client', (row) => clients[row]], ...columns] };
  } else {
    for await (const block of rows.readBlocks()) yield createBatch(block, columns);
  }
}
