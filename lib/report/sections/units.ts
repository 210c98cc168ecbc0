// Distances as a page states them.

import { formatNumber, formatNumbers, pluralize } from '../../display.js';
import { isSpherical } from '../../native/metrics.js';
import { METRICS } from '../../schema/metrics.js';
import type { Sentences } from '../html/page.js';
import type { Rows } from '../input/rows.js';

const METRES_PER_KILOMETRE = 1000;

/** What a distance is divided by for display. */
export function getDistanceUnit({ metric }: Rows): number {
  return isSpherical(metric) ? METRES_PER_KILOMETRE : 1;
}

/** For a sentence in which `formatDistance` gives the unit. */
export function getDistanceName({ metric, isStandardized }: Rows): string {
  const { help } = METRICS[metric];
  return isStandardized ? `${help} of standardized columns` : help;
}

/** A table's heading, with the unit of its distances. */
export function getDistanceHeading(name: string, { metric, isStandardized }: Rows): string {
  if (isSpherical(metric)) return `${name} (km)`;
  return isStandardized ? `${name} (standardized)` : name;
}

/** One distance, for a sentence. */
export function formatDistance(distance: number, rows: Rows): string {
  const text = formatNumber(distance / getDistanceUnit(rows));
  return isSpherical(rows.metric) ? `${text} km` : text;
}

/** Distances to be compared, for a column under `getDistanceHeading`. */
export function formatDistances(distances: readonly number[], rows: Rows): string[] {
  const unit = getDistanceUnit(rows);
  return formatNumbers(distances.map((distance) => distance / unit));
}

/** Sentences on the options that change what a medoid or a distance means. */
export function describeSearch(rows: Rows, candidates: ArrayLike<unknown> | undefined): Sentences {
  return [
    rows.isStandardized &&
      'Each column counts in its own standard deviations, not in its raw units.',
    describeCandidates(candidates, pluralize(rows.count, 'row')),
  ];
}

/** `total` is such as "50 rows". */
export function describeCandidates(
  candidates: ArrayLike<unknown> | undefined,
  total: string,
): string | false {
  if (!candidates) return false;
  const candidateCount = new Set(Array.from(candidates)).size;
  return `Only ${pluralize(candidateCount, 'candidate')} among the ${total} could be chosen.`;
}
