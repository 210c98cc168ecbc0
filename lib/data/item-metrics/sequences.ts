// Packs lists of unequal length end to end, as native/spaces/items/sequences.h reads them.

import { runYielding } from '../../async/yield.js';
import { formatInteger } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { allocateArray } from '../arrays.js';

/** Offsets are 32-bit. */
const MAX_TOTAL_LENGTH = 2 ** 31 - 1;
/** The values that are packed between two reads of the clock. An item counts as 8 more. */
const VALUES_PER_STEP = 4096;

type Values = Int32Array | Float64Array;

export class SequenceWriter<T extends Values> {
  values: T;
  length = 0;

  constructor(readonly ArrayType: { new (length: number): T; BYTES_PER_ELEMENT: number }) {
    this.values = new ArrayType(0);
  }

  /** Makes room in `values` for `count` more after `length`, and returns that array. */
  reserve(count: number): T {
    const needed = this.length + count;
    if (needed <= this.values.length) return this.values;
    if (needed > MAX_TOTAL_LENGTH) {
      const message = `items has over ${formatInteger(MAX_TOTAL_LENGTH)} values in all`;
      throw new ExemplarsError('ERR_TOO_LARGE', message);
    }
    const capacity = Math.min(2 * needed + 128, MAX_TOTAL_LENGTH);
    const values = allocateArray(this.ArrayType, capacity, 'items');
    values.set(this.values);
    this.values = values;
    return values;
  }

  /** Calls `writeItem` for each index below `count`, which must add its values and to `length`. */
  async writeAll(count: number, writeItem: (index: number) => void, signal?: AbortSignal) {
    const offsets = allocateArray(Int32Array, count + 1, 'items');
    let index = 0;
    await runYielding(() => {
      const end = this.length + 8 * index + VALUES_PER_STEP;
      while (index < count && this.length + 8 * index < end) {
        writeItem(index);
        offsets[++index] = this.length;
      }
      return index < count;
    }, signal);
    return { values: this.values.subarray(0, this.length) as T, offsets };
  }
}

/** `unit` is what the length counts, in the plural. */
export function createLengthError(location: string, limit: number, unit: string): ExemplarsError {
  const message = `${location} has over ${formatInteger(limit)} ${unit}, the limit for one item`;
  return new ExemplarsError('ERR_TOO_LARGE', message);
}
