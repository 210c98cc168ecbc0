// The clients of a table of costs.

import { CostTable, getCostTableContents } from '../../data/cost-table.js';
import { packNodeValues } from '../../data/graph/request.js';
import { countRows } from '../../data/points.js';
import { packWeights } from '../../data/records.js';
import { createInvalidValueError } from '../../errors.js';
import type { NodeWeights } from '../../schema/graph.js';
import type { ReportOptions } from './options.js';
import { getLabelColumns, type LabelColumn, Rows } from './rows.js';

/** Their points have no columns, since a cost is not a property of the client. */
export async function createClientRows(input: unknown, options: ReportOptions): Promise<Rows> {
  const isPairs = input instanceof CostTable;
  const count = isPairs ? input.clients.length : countRows(input);
  if (!count)
    throw createInvalidValueError('ERR_INVALID_INPUT', 'points', input, 'a table of costs');
  const weights = isPairs
    ? options.weights && (await packClientWeights(input, options))
    : await packWeights(input, count, options);
  const points = {
    data: new Float64Array(0),
    rows: count,
    columns: 0,
    weights: weights || undefined,
  };
  const keys: LabelColumn[] = isPairs ? [['client', input.clients]] : [];
  const labels = [...keys, ...getLabelColumns(input, options)];
  return new Rows({ points, unscaled: points, displayed: points, labels }, options);
}

function packClientWeights(table: CostTable, { weights, signal }: ReportOptions) {
  const { clients } = getCostTableContents(table);
  return packNodeValues(clients, weights as NodeWeights, { option: 'weights', signal });
}
