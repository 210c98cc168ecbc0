import type { NativeClustering } from '../../schema/kmedoids.js';
import type { KScore } from './format.js';

/** Below this, even clear clusters may not differ enough from noise. */
const MIN_CONCLUSIVE_COUNT = 30;

/**
 * Why `k` was chosen from `scores`, and what `hasStructure` means for it, as sentences. `scores` ends
 * below `requestedMaxK` if `timeLimitMs` ended the fit, or if a table has fewer default candidates.
 */
export function explainChoiceOfK(
  k: number,
  scores: KScore[],
  requestedMaxK: number,
  count: number,
  { hasStructure, needsStandardize, terminationReason }: NativeClustering,
): string {
  const [minK, maxK] = [scores[0].k, scores[scores.length - 1].k];
  const silhouette = scores[k - minK].silhouette.toFixed(2);
  const ranking = `k = ${k} has the highest silhouette from ${minK} to ${maxK}, ${silhouette}.`;
  const isShortened = maxK < requestedMaxK;
  const onlyK = `k = ${k} is the only k ${isShortened ? 'that was fitted' : 'in the range'}.`;
  const cause =
    terminationReason === 'timeLimit'
      ? ` The time limit ended the search before k = ${maxK + 1}.`
      : ` No more than ${maxK} rows are complete enough to be medoids.`;
  const choice = (minK === maxK ? onlyK : ranking) + (isShortened ? cause : '');
  if (needsStandardize === undefined) return choice;
  if (hasStructure === undefined)
    return `${choice} It is unknown whether the data clusters better than noise: discrete noise can form such groups too.`;
  if (needsStandardize)
    return `${choice} The data clusters better than noise of its shape, but its widest columns hide that from this fit: standardize the columns.`;
  if (hasStructure) return `${choice} The data clusters better than noise of its shape.`;
  const consequence =
    count < MIN_CONCLUSIVE_COUNT
      ? `though ${count} items may be too few to tell`
      : 'so the clusters may be arbitrary parts of one group';
  return `${choice} But the data clusters no better than noise of its shape, ${consequence}.`;
}
