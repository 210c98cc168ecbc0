// The rules for `k`, and for a range of k, that all calls share.

import { createInvalidValueError, type ErrorCode, ExemplarsError } from '../errors.js';
import { type KRange, kOption } from '../schema/common.js';
import { requireOption } from '../schema/option.js';

/** `k` defaults to the length of `init`, and must equal it. `code` is that of a mismatch. */
export function resolveK(k: KRange | undefined, initLength: number | undefined, code: ErrorCode) {
  const range = k ?? kOption.validate(requireOption(initLength, 'k'), 'k');
  if (initLength === undefined || (!range.isRange && range.max === initLength)) return range;
  const problem = ` has ${initLength} entries, but `;
  const actual = ` is ${range.isRange ? 'a range' : range.max}`;
  throw new ExemplarsError(code, [{ option: 'init' }, problem, { option: 'k' }, actual]);
}

export function assertKAtMost({ max, isRange }: KRange, limit: number, limitName: string): void {
  if (max <= limit) return;
  const location = { option: isRange ? 'k.max' : 'k' };
  const expected = `at most ${limit}, ${limitName}`;
  throw createInvalidValueError('ERR_OUT_OF_RANGE', location, max, expected);
}
