import type { ModelFields } from '../../algorithms/kmedoids/format.js';
import { isProvenOptimal } from '../../algorithms/kmedoids/limits.js';
import { formatNumbers } from '../../display.js';
import type { Diagnostics } from '../../schema/diagnostics.js';

type Result = Pick<ModelFields, 'loss' | 'lowerBound' | 'gap' | 'converged'> & {
  diagnostics?: Diagnostics;
};

/** The summary's lines on what k-medoids proved, and on why it stopped early. */
export function describeProof(result: Result): string[] {
  const { loss, lowerBound, gap, converged, diagnostics } = result;
  const reason = diagnostics?.terminationReason;
  const timeoutLines =
    reason === 'timeLimit' ? ['The search stopped at --time-limit-ms, with its best so far.'] : [];
  if (lowerBound === undefined || gap === undefined) {
    if (converged || reason === 'timeLimit') return timeoutLines;
    return ['The search stopped at its limit, before it converged.'];
  }
  if (isProvenOptimal(result)) return ['This loss is proven optimal.'];
  const [bound] = formatNumbers([lowerBound, loss]);
  return [
    `No loss is below ${bound}: a proven gap of ${Number((100 * gap).toPrecision(2))}%.`,
    ...timeoutLines,
    ...(reason === 'maxIterations'
      ? ['That is above --max-gap. With --time-limit-ms, the search goes on until that limit.']
      : []),
  ];
}
