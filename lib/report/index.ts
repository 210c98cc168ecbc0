import { ArchetypeModel } from '../algorithms/archetypes/model.js';
import { KMedoidsModel } from '../algorithms/kmedoids/model.js';
import type { GroupMedoid } from '../algorithms/medoid/groups.js';
import type { MedoidResult } from '../algorithms/medoid/query.js';
import { runAdmitted } from '../data/admission.js';
import { CostTable } from '../data/cost-table.js';
import { Graph } from '../data/graph/graph.js';
import { assertMetricShape } from '../data/items.js';
import { applyTableWeights, type Points } from '../data/points.js';
import { getStandardizedBytes } from '../data/standardize.js';
import { createInvalidValueError, ExemplarsError } from '../errors.js';
import { DEFAULT_METRIC, type Metric } from '../schema/metrics.js';
import { validateOptions } from '../schema/option.js';
import { summarizeClusters } from './analysis/clusters.js';
import { summarizeGroups } from './analysis/groups.js';
import { renderPage } from './html/page.js';
import {
  type CostTableReportOptions,
  costTableReportSchema,
  getDroppedRows,
  type ReportOptions,
  reportSchema,
} from './input/options.js';
import { packRows } from './input/pack.js';
import { createMismatchError, type Rows } from './input/rows.js';
import { buildArchetypesPage } from './pages/archetypes.js';
import { buildClustersPage } from './pages/clusters.js';
import { buildMedoidPage } from './pages/medoid.js';
import type { Page } from './pages/page.js';
import { buildSitesPage } from './pages/sites.js';
import { renderFinder } from './sections/finder.js';

export type { CostTableReportOptions, Labels, ReportOptions } from './input/options.js';

/** Whatever the type of its items. */
type AnyKMedoidsModel = Omit<KMedoidsModel, 'items' | 'predict' | 'toJSON'>;

/** A result of `archetypes`, `kMedoids`, `medoid` or `groupMedoids`. */
export type Reportable =
  ArchetypeModel | AnyKMedoidsModel | MedoidResult | Map<unknown, GroupMedoid>;

/** Leaves the finder's own text a margin below 5 MB. */
const MAX_PAGE_BYTES = 4_980_000;

/** A self-contained HTML page on a result and the points that it came from. */
export async function report(
  result: Reportable,
  points: Points | ArrayLike<unknown> | CostTable,
  rawOptions?: ReportOptions | CostTableReportOptions,
): Promise<string> {
  const schema = points instanceof CostTable ? costTableReportSchema : reportSchema;
  const options = applyTableWeights(
    points,
    validateOptions(rawOptions, schema as typeof reportSchema),
  );
  validateResult(result, points, options);
  if (result instanceof KMedoidsModel) {
    options.metric = result.metric as Metric;
    options.columns ??= result.inputColumns;
  }
  options.metric ??= DEFAULT_METRIC;
  if (result instanceof KMedoidsModel || result instanceof ArchetypeModel)
    options.standardize = isStandardized(result);
  if (!options.dropped) Object.assign(options, getDroppedRows(options.original ?? points));
  const call = () => renderReport(result, points, options);
  // Every page needs at least a distance or a residual for each row.
  const getBytes = (rows: number, columns: number): number =>
    8 * rows + getStandardizedBytes(options, rows, columns);
  return await runAdmitted('report', points, options, call, getBytes);
}

async function renderReport(
  result: Reportable,
  points: unknown,
  options: ReportOptions,
): Promise<string> {
  options.onProgress?.({ stage: 'reporting', fraction: 0 });
  const rows = await packRows(result, points, options);
  const page = await buildPage(result, points, rows, options);
  const [before, after] = await renderPage(page, rows, options);
  const remainingBytes = MAX_PAGE_BYTES - Buffer.byteLength(before) - Buffer.byteLength(after);
  const finder = await renderFinder(page.finder, rows, options, remainingBytes);
  options.signal?.throwIfAborted();
  options.onProgress?.({ stage: 'done', fraction: 1 });
  return before + finder.text + after;
}

async function buildPage(
  result: Reportable,
  input: unknown,
  rows: Rows,
  options: ReportOptions,
): Promise<Page> {
  if (result instanceof ArchetypeModel) return buildArchetypesPage(result, rows, options);
  if (result instanceof KMedoidsModel) {
    const clustering = await summarizeClusters(result, input, rows, options);
    return (clustering.noun === 'site' ? buildSitesPage : buildClustersPage)(
      clustering,
      rows,
      options,
    );
  }
  assertMetricShape(rows.points, rows.metric);
  if (!(result instanceof Map)) return buildMedoidPage(result as MedoidResult, rows, options);
  return buildClustersPage(await summarizeGroups(result, options.groups, rows), rows, options);
}

/** Under `allowMissing`, the scale is among the metric's parameters. */
function isStandardized(model: { scale?: object; metricParameters?: object }): boolean {
  return (model.scale ?? Object(model.metricParameters).scale) !== undefined;
}

function validateResult(result: Reportable, points: unknown, options: ReportOptions): void {
  const isArchetypes = result instanceof ArchetypeModel;
  const isModel = isArchetypes || result instanceof KMedoidsModel;
  if (!isModel && !(result instanceof Map) && !Array.isArray(Object(result).top)) {
    const expected = 'the result of archetypes, kMedoids, medoid or groupMedoids';
    throw createInvalidValueError('ERR_INVALID_INPUT', 'result', result, expected);
  }
  const metric = isArchetypes ? 'euclidean' : (result as KMedoidsModel).metric;
  if (points instanceof Graph || metric === 'graph' || metric === 'custom') {
    const message = 'a report needs points or a precomputed matrix, not a graph or a distance';
    throw new ExemplarsError('ERR_INVALID_INPUT', message);
  }
  if ((points instanceof CostTable || options.metric === 'cost') && metric !== 'cost')
    throw createMismatchError('the result is not a model of the metric cost');
  if (isModel && options.metric && options.metric !== metric) {
    throw createMismatchError(`metric is ${options.metric}, but the model's is ${metric}`);
  }
  if (isModel && options.standardize === !isStandardized(result)) {
    throw createMismatchError(`standardize is ${options.standardize}, unlike the model's`);
  }
  if (isArchetypes && options.original) {
    const message = 'original does not apply to archetypes; fit them with standardize';
    throw new ExemplarsError('ERR_INVALID_OPTION', message);
  }
  if (options.groups && !(result instanceof Map)) {
    throw new ExemplarsError('ERR_INVALID_OPTION', 'groups applies only to groupMedoids');
  }
}
