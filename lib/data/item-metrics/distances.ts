import { runJob } from '../../native/job.js';
import type { JobOptions } from '../../schema/common.js';
import { allocateArray } from '../arrays.js';
import type { ItemMetricDefinition, ItemPackOptions } from './definition.js';
import { findItemMetric, packItemList } from './index.js';

/** A distance row for each index in `from`, end to end. `options` must name a metric of items. */
export async function computeItemDistances(
  input: unknown,
  from: Float64Array,
  options: ItemPackOptions & JobOptions,
): Promise<Float64Array> {
  const definition = findItemMetric(options) as ItemMetricDefinition;
  const { size, nativeItems: items } = await packItemList(definition, input, options);
  const distances = allocateArray(Float64Array, from.length * size, 'distances');
  await runJob('itemDistances', { size, items, from, distances }, options);
  return distances;
}
