// What constrained the search for a k-medoids model, and what it proved.

import type { ModelFields } from '../../algorithms/kmedoids/format.js';
import { isProvenOptimal, type Proof } from '../../algorithms/kmedoids/limits.js';
import { formatNumber, pluralize } from '../../display.js';
import type { Sentences } from '../html/page.js';
import type { Rows } from '../input/rows.js';
import { formatDistance } from './units.js';

export function describeProof(
  { gap, lowerBound }: Proof,
  totalWeight: number,
  rows: Rows,
): string | false {
  if (gap === undefined || lowerBound === undefined) return false;
  if (isProvenOptimal({ gap })) return 'This is proven optimal: no other choice does better.';
  const bound = formatDistance(lowerBound / totalWeight, rows);
  return `The proven gap is ${formatNumber(100 * gap)}%: no other choice can bring the mean below ${bound}.`;
}

export function describeConstraints(model: ModelFields | undefined, noun: string): Sentences {
  const fixedCount = model?.fixed?.length ?? 0;
  return [
    fixedCount > 0 &&
      `${pluralize(fixedCount, noun)} ${fixedCount > 1 ? 'were' : 'was'} fixed in advance.`,
    model?.capacities &&
      `Each ${noun} has a capacity, so a row may be served by another than its nearest.`,
  ];
}

export function getSearchWarnings(model: ModelFields | undefined): Sentences {
  return [
    model?.converged === false && 'The search stopped before it converged.',
    model?.hasStructure === false &&
      'These rows cluster no better than noise of their shape, so the clusters may be arbitrary parts of one group.',
  ];
}
