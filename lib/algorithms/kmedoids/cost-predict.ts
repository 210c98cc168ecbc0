// The cheapest medoid of new clients, for a model of the metric `cost`. Capacities do not apply.

import { forEachItemYielding } from '../../async/yield.js';
import { isArrowTable } from '../../data/arrow.js';
import { CostTable, EXPECTED_COST, getCostTableContents, isCost } from '../../data/cost-table.js';
import { createValueReader } from '../../data/encoded.js';
import { packForInference } from '../../data/model/inputs.js';
import { createInvalidNumberError, ExemplarsError } from '../../errors.js';
import type { PointOptions } from '../../schema/common.js';
import { isList, isObject } from '../../schema/option.js';
import type { ModelFields } from './format.js';
import { allocatePrediction, type Prediction, updateNearest } from './predict.js';

export async function predictCosts(
  input: unknown,
  model: ModelFields,
  options: PointOptions,
): Promise<Prediction> {
  if (input instanceof CostTable) return predictPairs(input, model, options.signal);
  const { medoids, sites, siteCount = 0 } = model;
  // By name, only the medoids' own columns are needed.
  const names = hasNamedColumns(input) ? sites?.map(String) : undefined;
  const columns = names ?? options.columns;
  const packOptions = { ...options, columns, metric: 'cost' };
  const matrix = await packForInference(input, names?.length ?? siteCount, names, packOptions);
  const readValue = createValueReader(matrix);
  const prediction = allocatePrediction(matrix.rows);
  const assignRow = (row: number): void => {
    for (let label = 0; label < medoids.length; label++) {
      const column = names ? label : medoids[label];
      const cost = readValue(row * matrix.columns + column);
      if (!isCost(cost)) {
        const location = `points: row ${row}, column ${names ? `"${names[label]}"` : column}`;
        throw createInvalidNumberError(location, cost, EXPECTED_COST);
      }
      updateNearest(prediction, row, label, cost);
    }
  };
  await forEachItemYielding(matrix.rows, medoids.length, assignRow, options.signal);
  return prediction;
}

function hasNamedColumns(input: unknown): boolean {
  if (isList(input)) return isObject(input[0]) && !isList(input[0]);
  return isObject(input) && (isArrowTable(input) || isList(Object(input).columns));
}

async function predictPairs(
  table: CostTable,
  { sites: keys }: ModelFields,
  signal?: AbortSignal,
): Promise<Prediction> {
  const { sites, pairs } = getCostTableContents(table);
  const siteLabels = new Map(keys?.map((key, label) => [sites.indexOf(key), label]));
  if (![...siteLabels.keys()].some((site) => site >= 0)) {
    const message = "points is a CostTable that has none of the model's sites";
    throw new ExemplarsError('ERR_UNKNOWN_NODE', message);
  }
  const prediction = allocatePrediction(pairs.clientCount);
  const { labels, distances } = prediction;
  labels.fill(-1);
  distances.fill(Infinity);
  const offerPair = (pair: number): void => {
    const label = siteLabels.get(pairs.sites[pair]);
    const [client, cost] = [pairs.clients[pair], pairs.costs[pair]];
    if (label === undefined || cost > distances[client]) return;
    if (cost === distances[client] && label > labels[client]) return;
    labels[client] = label;
    distances[client] = cost;
  };
  await forEachItemYielding(pairs.costs.length, 10, offerPair, signal);
  return prediction;
}
