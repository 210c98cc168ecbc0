// The sentences that explain an archetype model.

import type { NativeArchetypes } from '../../schema/archetypes.js';
import type { KRange } from '../../schema/common.js';

const formatWholePercent = (fraction: number): string => `${Math.round(100 * fraction)}%`;

export function explainChoiceOfK(k: number, range: KRange, result: NativeArchetypes): string {
  if (range.min === range.max) return `k = ${k} is the only k in the range.`;
  const span = `from ${range.min} to ${range.max}`;
  if (result.isElbow) {
    return `k = ${k} is the clearest elbow ${span}: ${describeGains(k, result)}`;
  }
  const verdict = `No k ${span} is a clear elbow, so the best k may be outside the range or not exist.`;
  return k === range.min && result.gain === 0
    ? `${verdict} k = ${k} is the smallest.`
    : `${verdict} k = ${k} comes closest: ${describeGains(k, result)}`;
}

function describeGains(k: number, { gain, nextGain }: NativeArchetypes): string {
  return (
    `going from ${k - 1} to ${k} archetypes removes about ${formatWholePercent(gain)} of the ` +
    `remaining error, and each of the next three at most ${formatWholePercent(nextGain)}.`
  );
}

export function describeDominantRow(weight: number): string {
  // A far outlier can dominate an archetype with a small weight.
  const share = weight < 0.005 ? 'under 1%' : formatWholePercent(weight);
  return `It rests on one outlying row, which is ${share} of its mixture. Without that row it may be very different.`;
}
