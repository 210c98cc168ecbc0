// Chooses the definition of a metric of items, and packs an input with it.

import { createOptionError } from '../../errors.js';
import { itemMetricSchema } from '../../schema/item-metrics.js';
import { type ItemMetric, METRICS, POINT_METRIC_NAMES } from '../../schema/metrics.js';
import { assertNonEmpty } from '../arrays.js';
import { countRows } from '../points.js';
import { createNeedsMemoryError, StoredPoints } from '../stored.js';
import type { ItemMetricDefinition, ItemPackOptions, PackedItemList } from './definition.js';
import { dtw } from './dtw.js';
import { jaccard } from './jaccard.js';
import { levenshtein } from './levenshtein.js';
import { defineTableMetric } from './tables/pack.js';

const DEFINITIONS: Record<ItemMetric, ItemMetricDefinition> = {
  levenshtein,
  jaccard,
  dtw,
  gower: defineTableMetric('gower'),
};

/** The metrics of numeric rows that `allowMissing` redefines. */
const MISSING_CELL_DEFINITIONS = new Map<string, ItemMetricDefinition>(
  POINT_METRIC_NAMES.filter((name) => METRICS[name].normOrder).map((name) => [
    name,
    defineTableMetric(name),
  ]),
);

const METRIC_OPTIONS = Object.keys(itemMetricSchema) as (keyof typeof itemMetricSchema)[];

/** Undefined for numeric rows, a matrix, a graph or the caller's distance. */
export function findItemMetric({
  metric = '',
  allowMissing,
}: ItemPackOptions): ItemMetricDefinition | undefined {
  if (Object.hasOwn(DEFINITIONS, metric)) return DEFINITIONS[metric as ItemMetric];
  return allowMissing ? MISSING_CELL_DEFINITIONS.get(metric) : undefined;
}

/** Rejects the options that belong to other metrics. */
export function assertMetricOptions(
  options: ItemPackOptions & { distance?: unknown },
  definition?: ItemMetricDefinition,
): void {
  const isRejected = (name: keyof ItemPackOptions): boolean =>
    (options[name] ?? false) !== false && !definition?.options.includes(name);
  const name =
    definition && isRejected('standardize') ? 'standardize' : METRIC_OPTIONS.find(isRejected);
  if (!name) return;
  const subject = options.distance ? 'a distance function' : `the metric ${options.metric}`;
  throw createOptionError(name, `does not apply to ${subject}`);
}

/** As the definition's `pack`, after the checks that all metrics share. */
export function packItemList(
  definition: ItemMetricDefinition,
  ...[input, options, model]: Parameters<ItemMetricDefinition['pack']>
): Promise<PackedItemList> {
  options.signal?.throwIfAborted();
  if (input instanceof StoredPoints) throw createNeedsMemoryError(`metric "${options.metric}"`);
  if (countRows(input) === 0) assertNonEmpty('items', 0, 'item');
  return definition.pack(input, options, model);
}
