// The two columns that `haversine` measures.

import { findCoordinates } from '../../data/coordinates.js';
import { ExemplarsError } from '../../errors.js';
import { referToOption } from '../messages.js';

/** Puts longitude first. Where the names say nothing, the order stays. */
export function selectCoordinates(
  file: string,
  names: readonly string[],
  used: number[],
  mayChoose: boolean,
): number[] {
  if (used.length < 2) return used;
  const indices = findCoordinates(used.map((position) => names[position]));
  if (indices && (mayChoose || used.length === 2)) return indices.map((index) => used[index]);
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: haversine needs one longitude and one latitude, and ${used.length} columns are ` +
      'numeric; name the two in ',
    referToOption('columns'),
  ]);
}
