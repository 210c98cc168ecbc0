// What a model of archetypes says of its own reliability.

import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { formatTruncatedList, pluralize } from '../../display.js';
import { TopK } from '../analysis/top-k.js';
import type { Rows } from '../input/rows.js';
import { MAX_LISTED } from './section.js';

/** Median shifts, in standard deviations, as docs/archetypes.md interprets them. */
const [MAX_STABLE_SHIFT, MIN_UNSTABLE_SHIFT] = [0.2, 0.5];
const MAX_NOTES = 5;
const MAX_NAMED_OUTLIERS = 5;
const MAX_NAMED_ARCHETYPES = 12;

export function describeStability(displacement: number): string {
  const grade =
    displacement < MAX_STABLE_SHIFT
      ? 'Stable'
      : displacement > MIN_UNSTABLE_SHIFT
        ? 'Unstable'
        : 'Fairly stable';
  return `${grade}: it moves by ${displacement.toFixed(2)}σ when the rows are resampled.`;
}

/** The model's row indices name rows only if `isTrainingData`. */
export function getReliabilityWarnings(
  { notes = [], stability = [] }: ArchetypeModel,
  isTrainingData: boolean,
  rows: Rows,
): string[] {
  const warnings = notes.slice(0, MAX_NOTES).map(({ archetype, index, message }) => {
    const isNamed = isTrainingData && index < rows.count;
    return `A${archetype}: ${message}${isNamed ? ` That is ${rows.getName(index)}.` : ''}`;
  });
  if (notes.length > MAX_NOTES)
    warnings.push(`In all, ${notes.length} archetypes rest on one outlying row.`);
  const unstable = stability
    .slice(0, MAX_LISTED)
    .flatMap(({ displacement }, index) => (displacement > MIN_UNSTABLE_SHIFT ? `A${index}` : []));
  if (unstable.length > 0) {
    const names = formatTruncatedList(unstable, MAX_NAMED_ARCHETYPES);
    warnings.push(`Another sample of such rows would probably give a different ${names}.`);
  }
  return warnings;
}

export function describeOutliers(outliers: readonly number[], distances: Float64Array, rows: Rows) {
  if (outliers.length === 0) return 'The fit was robust, and found no outlier.';
  const farthest = new TopK(MAX_NAMED_OUTLIERS);
  for (const row of outliers) farthest.offer(row, distances[row]);
  const names = farthest.getRanked().map(({ item }) => rows.getName(item));
  const scope = outliers.length > names.length ? ', of which the farthest are' : ':';
  return `The fit ignores ${pluralize(outliers.length, 'outlier')}${scope} ${names.join('; ')}.`;
}
