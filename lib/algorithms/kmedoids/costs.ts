// `metric: 'cost'`. Native code takes one list of items, the clients and then the sites, so this
// module shifts the indices of sites on the way in and out.

import { runAdmitted } from '../../data/admission.js';
import { allocateArray } from '../../data/arrays.js';
import { CostTable, getCostTableContents } from '../../data/cost-table.js';
import { createConsecutiveNodes, createMappedNodes, type Nodes } from '../../data/graph/nodes.js';
import { getNodeIndices, packNodeValues } from '../../data/graph/request.js';
import { attachToJSON } from '../../data/model/json.js';
import { applyTableWeights, packPoints } from '../../data/points.js';
import { createOptionError, ExemplarsError } from '../../errors.js';
import { runJob } from '../../native/job.js';
import { pointSchema } from '../../schema/common.js';
import { attachDiagnostics } from '../../schema/diagnostics.js';
import type { NodeKey } from '../../schema/graph.js';
import * as schema from '../../schema/kmedoids.js';
import type { CostRequest } from '../../schema/location.js';
import { isList, type ValidatedOptions, validateOptions } from '../../schema/option.js';
import {
  createKeyedTarget,
  createRowTarget,
  packCapacities,
  type ValueTarget,
} from './constraints.js';
import type { ModelFields } from './format.js';
import { assertFeasible } from './infeasible.js';
import { recordStartTime } from './limits.js';
import { KMedoidsModel } from './model.js';
import { allocatePrediction, getPredictionBytes } from './predict.js';
import { assertSameMetric, packPreviousItems } from './refit.js';
import { packFit } from './request.js';
import { unpackClustering } from './result.js';

type MatrixOptions = ValidatedOptions<typeof schema.kMedoidsSchema>;
type TableOptions = ValidatedOptions<typeof schema.costTableKMedoidsSchema>;

/** Either form of costs. */
interface CostProblem {
  request: Pick<CostRequest, 'costs' | 'pairs'>;
  clientCount: number;
  weights?: Float64Array;
  sites: Nodes;
  clients: ValueTarget;
  /** Whether the sites have names or keys. */
  hasKeys: boolean;
  /** Whether a number in a list of sites is a key, and not an index. */
  hasNumericKeys?: boolean;
  getClientName?: (client: number) => NodeKey;
}

const MATRIX_OPTIONS = { ...pointSchema, ...schema.kMedoidsFitSchema, metric: true };

export function isCostCall(input: unknown, rawOptions: unknown): boolean {
  const { metric, init, distance } = Object(rawOptions);
  const inherited = init instanceof KMedoidsModel && !distance ? init.metric : undefined;
  return input instanceof CostTable || (metric ?? inherited) === 'cost';
}

export function clusterCosts(input: unknown, rawOptions: unknown): Promise<object> {
  if (input instanceof CostTable) {
    const options = validateOptions(rawOptions, schema.costTableKMedoidsSchema);
    recordStartTime(options);
    const call = async () => fitCosts(await packCostTable(input, options), options);
    const shape = { shape: [input.clients.length, 1] };
    return runAdmitted('costTableKMedoids', shape, options, call, getPredictionBytes);
  }
  const options = validateOptions(rawOptions, schema.kMedoidsSchema);
  recordStartTime(options);
  for (const [name, value] of Object.entries(options)) {
    if (value !== false && !(name in MATRIX_OPTIONS))
      throw createOptionError(name, 'does not apply to the metric cost');
  }
  const call = async () => fitCosts(await packCostMatrix(input, options), options);
  return runAdmitted('costKMedoids', input, options, call, getPredictionBytes);
}

async function packCostMatrix(input: unknown, options: MatrixOptions): Promise<CostProblem> {
  const packOptions = applyTableWeights(input, { ...options, metric: 'cost' });
  const { weights, ...costs } = await packPoints(input, packOptions);
  const { rows, columns, names } = costs;
  // A column that was selected by its position is named "#3", which says nothing of the site.
  const hasKeys = names?.some((name) => !/^#\d+$/.test(name)) ?? false;
  const sites =
    names && hasKeys
      ? createMappedNodes(names, new Map(names.map((name, index) => [name, index])))
      : createConsecutiveNodes(0, columns);
  const clients = createRowTarget(input, rows, options.signal);
  const problem = { request: { costs }, clientCount: rows, weights, clients, hasKeys };
  return { ...problem, sites: { ...sites, noun: 'site' } };
}

async function packCostTable(table: CostTable, options: TableOptions): Promise<CostProblem> {
  const { sites, clients, pairs } = getCostTableContents(table);
  const { weights, signal } = options;
  return {
    request: { pairs },
    clientCount: clients.count,
    weights: weights && (await packNodeValues(clients, weights, { option: 'weights', signal })),
    sites,
    clients: createKeyedTarget(clients, signal),
    hasKeys: true,
    hasNumericKeys: true,
    getClientName: clients.keyAt,
  };
}

async function fitCosts(problem: CostProblem, options: MatrixOptions | TableOptions) {
  const { clientCount, sites } = problem;
  const size = clientCount + sites.count;
  const fit = await packSiteFit(problem, options);
  const weights = allocateArray(Float64Array, size, 'weights');
  if (problem.weights) weights.set(problem.weights);
  else weights.fill(1, 0, clientCount);
  const { labels, distances } = allocatePrediction(size);
  const request = { ...problem.request, size, weights, labels, distances };
  const itemFit = convertToItems(fit, clientCount, sites.count);
  const result = await runJob('kMedoids', { ...request, fit: itemFit }, options);
  const clustering = assertFeasible(result, problem.getClientName);
  clustering.medoids = clustering.medoids.map((item) => item - clientCount);
  const fields = unpackClustering(clustering, 'cost', clientCount, fit);
  fields.siteCount = sites.count;
  if (problem.hasKeys) fields.sites = fields.medoids.map((site) => sites.keyAt(site));
  const assignment = {
    labels: attachToJSON(labels.slice(0, clientCount)),
    distances: attachToJSON(distances.slice(0, clientCount)),
  };
  return attachDiagnostics(new KMedoidsModel(fields, assignment), clustering);
}

/** Its indices are those of the sites. */
async function packSiteFit(problem: CostProblem, options: MatrixOptions | TableOptions) {
  const { sites, clients } = problem;
  const { signal } = options;
  const resolveKeys = async (list: object | undefined, name: string) =>
    isList(list) && list.length > 0 && (problem.hasNumericKeys || typeof list[0] === 'string')
      ? await getNodeIndices(sites, list as NodeKey[], name, signal)
      : (list as Float64Array | undefined);
  const lists = {
    init: await resolveKeys(options.init, 'init'),
    candidates: await resolveKeys(options.candidates, 'candidates'),
    fixed: await resolveKeys(options.fixed, 'fixed'),
  };
  const fit = await packFit({ ...options, ...lists }, sites.count, 'site');
  Object.assign(fit, await packCapacities(options, fit, createKeyedTarget(sites, signal), clients));
  if (options.init instanceof KMedoidsModel) Object.assign(fit, locateSites(options.init, problem));
  return fit;
}

/** An earlier model's medoids: by name where both sides have names, and else by column. */
function locateSites(model: ModelFields, { sites, hasKeys }: CostProblem) {
  assertSameMetric(model, 'cost');
  if (hasKeys && model.sites) {
    const previous = packPreviousItems(model.sites.map((key) => sites.indexOf(key)));
    if (previous.init?.length) return previous;
    throw createOptionError('init', 'is a model none of whose sites is in this table');
  }
  if (sites.count >= (model.siteCount ?? 0)) return packPreviousItems(model.medoids);
  const problem = ` is a model of ${model.siteCount} sites, but the table has ${sites.count}; expected the fitted sites first, in the same order`;
  throw new ExemplarsError('ERR_SHAPE', [{ option: 'init' }, problem]);
}

function convertToItems(fit: schema.KMedoidsFit, clientCount: number, siteCount: number) {
  const shift = (sites?: Float64Array) => sites?.map((site) => site + clientCount);
  const pad = (values: Float64Array, offset: number): Float64Array => {
    const padded = allocateArray(Float64Array, clientCount + siteCount, 'capacities');
    padded.set(values, offset);
    return padded;
  };
  const { init, fixed, capacities, demands } = fit;
  const candidates = fit.candidates ?? new Float64Array(siteCount).map((_, site) => site);
  return {
    ...fit,
    init: shift(init),
    fixed: shift(fixed),
    candidates: shift(candidates),
    capacities: capacities && (capacities.length > 1 ? pad(capacities, clientCount) : capacities),
    demands: demands && pad(demands, 0),
  };
}
