// Strings, sets, series and other items that are not numeric rows.

import { mapYielding } from '../../async/map.js';
import type { ItemMetricDefinition, ItemModel } from '../../data/item-metrics/definition.js';
import { assertMetricOptions, packItemList } from '../../data/item-metrics/index.js';
import type { TableParameters } from '../../data/item-metrics/tables/parameters.js';
import { packWeights } from '../../data/records.js';
import { createOptionError } from '../../errors.js';
import type { ReportOptions } from './options.js';
import { getLabelColumns, type Items, type LabelColumn, Rows } from './rows.js';
import { splitTable } from './tables.js';

/** More tokens than this would be cut off anyway. */
const MAX_LISTED_TOKENS = 60;

/** A `model` has the parameters of its metric. Otherwise they come from `options`. */
export async function createItemRows(
  definition: ItemMetricDefinition,
  input: unknown,
  options: ReportOptions,
  model?: Pick<ItemModel, 'metricParameters'>,
): Promise<Rows> {
  const { metric, signal } = options;
  if (options.original)
    throw createOptionError('original', `does not apply to the metric ${metric}`);
  assertMetricOptions(options, definition);
  const parameters = model && { items: [], metricParameters: model.metricParameters };
  const list = await packItemList(definition, input, options, parameters);
  const { size, metricParameters, getItem } = list;
  const isTable = 'ranges' in Object(metricParameters);
  const items: Items = {
    ...list,
    // A copy of a table's row is valid input. Other copies, such as those of bits, are valid only
    // as the items of a model.
    async packSubset(subset) {
      const copies = await mapYielding(subset, getItem, signal);
      const [rows, items] = isTable ? [copies, []] : [[], copies];
      const packed = await definition.pack(rows, { metric, signal }, { items, metricParameters });
      return packed.nativeItems;
    },
  };
  const weights = await packWeights(input, size, options);
  const points = { data: new Float64Array(0), rows: size, columns: 0, weights };
  const display = isTable
    ? await splitTable(input, metricParameters as TableParameters, options)
    : { displayed: points, labels: listItemLabels(input, items, options) };
  return new Rows({ points, unscaled: points, items, ...display }, options);
}

/** A string is its own best name. A set follows the first label, which may be its name. */
function listItemLabels(input: unknown, items: Items, options: ReportOptions): LabelColumn[] {
  const { size: length, getItem, metricParameters } = items;
  const { columns = [] }: { columns?: string[] } = metricParameters ?? {};
  const isText = options.metric === 'levenshtein';
  const name = columns.length === 1 ? columns[0] : isText ? 'text' : 'set';
  // A table from a file also has its items among its labels, as they were written.
  const { items: cells, layout } = Object(input);
  const duplicateName = cells ? layout?.features[0]?.name : name;
  const others = getLabelColumns(input, options).filter(([other]) => other !== duplicateName);
  if (options.metric === 'dtw') return others;
  const at = isText ? getItem : (row: number) => formatSet(getItem(row) as Iterable<unknown>);
  return others.toSpliced(isText ? 0 : 1, 0, [name, { length, at }]);
}

function formatSet(set: Iterable<unknown>): string {
  const tokens = [...set];
  const ellipsis = tokens.length > MAX_LISTED_TOKENS ? ', …' : '';
  return `{${tokens.slice(0, MAX_LISTED_TOKENS).join(', ')}${ellipsis}}`;
}
