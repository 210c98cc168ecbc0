// Joins blocks of numbers, whose count is not known beforehand, without holding them twice.
import { forEachRangeYielding } from '../async/yield.js';
import type { FloatArray } from '../matrix.js';
import { loadAddon } from '../native/loader.js';
import { checkMatrixSize } from './limits.js';
import { releaseBuffer } from './pool.js';

/** The numbers in a slab: few enough to copy in one iteration of the event loop. */
const SLAB_NUMBERS = 2 ** 18;

type FloatArrayType = new (
  from: number | ArrayBuffer,
  offset?: number,
  length?: number,
) => FloatArray;

/**
 * Accumulates numbers in slabs, which are resizable buffers: shrinking one frees its memory
 * immediately, whereas an ordinary one waits for the garbage collector.
 */
export class Collector {
  /** The first block, or the array from `preallocate`, and its filled length. */
  #first?: FloatArray;
  #filled = 0;
  #isPreallocated = false;
  readonly #slabs: FloatArray[] = [];
  #length = 0;

  constructor(private readonly name: string) {}

  /**
   * Before the first block, allocates `length` numbers, which saves copying them twice. The
   * system provides memory only for the part that is filled.
   */
  preallocate(length: number): void {
    try {
      const numbers = new Float64Array(length);
      loadAddon().requestHugePages(numbers.buffer);
      this.#first = numbers;
      this.#isPreallocated = true;
    } catch {} // Fall back to slabs, which report a file that is too large.
  }

  /** Takes ownership of `numbers`. */
  add(numbers: FloatArray): void {
    if (!this.#first) {
      this.#first = numbers;
      this.#filled = numbers.length;
      return;
    }
    if (this.#extendInPlace(this.#first, numbers)) return;
    checkMatrixSize(this.name, this.#filled + this.#length + numbers.length, numbers.byteLength);
    const fitting = numbers.subarray(0, this.#first.length - this.#filled);
    this.#first.set(fitting, this.#filled);
    this.#filled += fitting.length;
    this.#append(numbers.subarray(fitting.length));
    releaseBuffer(numbers);
  }

  async finish(signal?: AbortSignal): Promise<FloatArray> {
    const first = this.#first?.subarray(0, this.#filled) ?? new Float64Array(0);
    const isReturnable = this.#isPreallocated || first.byteLength === first.buffer.byteLength;
    if (this.#length === 0) return isReturnable ? first : first.slice();
    checkMatrixSize(this.name, first.length + this.#length, first.byteLength);
    const result = new (first.constructor as FloatArrayType)(first.length + this.#length);
    const copyFirst = (from: number, to: number): void =>
      result.set(first.subarray(from, to), from);
    await forEachRangeYielding(first.length, 1, copyFirst, signal);
    const moveSlabs = (from: number, to: number): void => {
      for (let slab = from; slab < to; slab++) {
        const start = slab * SLAB_NUMBERS;
        const numbers = this.#slabs[slab];
        result.set(numbers.subarray(0, this.#length - start), first.length + start);
        (numbers.buffer as ArrayBuffer).resize(0);
      }
    };
    await forEachRangeYielding(this.#slabs.length, SLAB_NUMBERS, moveSlabs, signal);
    return result;
  }

  /** Consecutive views of one buffer, which the Parquet reader yields, are joined without a copy. */
  #extendInPlace(first: FloatArray, numbers: FloatArray): boolean {
    const { buffer, byteOffset, byteLength } = first;
    if (numbers.buffer !== buffer || numbers.byteOffset !== byteOffset + byteLength) return false;
    if (this.#length > 0) return false;
    this.#filled += numbers.length;
    this.#first = new (first.constructor as FloatArrayType)(
      buffer as ArrayBuffer,
      byteOffset,
      this.#filled,
    );
    this.#isPreallocated = true;
    return true;
  }

  #append(numbers: FloatArray): void {
    for (let copiedLength = 0; copiedLength < numbers.length; ) {
      const slabOffset = this.#length % SLAB_NUMBERS;
      if (slabOffset === 0) {
        const bytes = SLAB_NUMBERS * numbers.BYTES_PER_ELEMENT;
        const slab = new ArrayBuffer(bytes, { maxByteLength: bytes });
        this.#slabs.push(new (numbers.constructor as FloatArrayType)(slab));
      }
      const part = numbers.subarray(copiedLength, copiedLength + SLAB_NUMBERS - slabOffset);
      this.#slabs[this.#slabs.length - 1].set(part, slabOffset);
      copiedLength += part.length;
      this.#length += part.length;
    }
  }
}
