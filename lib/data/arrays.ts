import { types } from 'node:util';
import { forEachItemYielding, forEachRangeYielding } from '../async/yield.js';
import { createInvalidValueError, ExemplarsError } from '../errors.js';
import type { FloatArray } from '../matrix.js';
import { tryReserveMemory } from '../native/resources.js';
import { isList } from '../schema/option.js';
import type { Numbers } from '../schema/validators.js';

/** Smaller arrays are allocated without a check of the free memory. */
const MIN_CHECKED_BYTES = 2 ** 24;

/** Sorting a longer array would block the event loop. */
const MAX_SORTED_LENGTH = 16_384;

type ArrayType<T> = { new (length: number): T; BYTES_PER_ELEMENT: number };

/** `new Type(length)`, or ERR_OUT_OF_MEMORY. */
export function allocateArray<T>(Type: ArrayType<T>, length: number, purpose: string): T {
  return tryAllocate(() => new Type(length), length * Type.BYTES_PER_ELEMENT, purpose);
}

/** As `allocateArray`, without the cost of clearing bytes that the caller will all overwrite. */
export function allocateUninitialized(byteLength: number, purpose: string): Buffer {
  return tryAllocate(() => Buffer.allocUnsafeSlow(byteLength), byteLength, purpose);
}

function tryAllocate<T>(allocate: () => T, bytes: number, purpose: string): T {
  let cause: unknown;
  try {
    // The system overcommits memory, and kills the process once too much of it is written to.
    if (bytes < MIN_CHECKED_BYTES || tryReserveMemory(bytes)) return allocate();
  } catch (error) {
    cause = error;
  }
  const message = `${purpose}: cannot allocate ${Math.ceil(bytes / 1e6)} MB`;
  throw new ExemplarsError('ERR_OUT_OF_MEMORY', message, { cause });
}

/** Whether native code can read it in place. A resizable buffer could shrink under the job. */
export function isBorrowable(values: unknown): values is FloatArray {
  const isFloat = types.isFloat32Array(values) || types.isFloat64Array(values);
  return isFloat && !(values.buffer as ArrayBuffer).resizable;
}

/** A cell that is not of type number: a bigint converts, and nothing else does. */
export function convertCell(value: unknown, location: string, expected = 'a number'): number {
  if (typeof value === 'bigint') return Number(value);
  throw createInvalidValueError('ERR_NOT_A_NUMBER', location, value, expected);
}

/** Throws unless a list has one entry for each of `rows`. */
export function assertLength(name: string, length: number, rows: number): void {
  if (length === rows) return;
  const message = `${name} has ${length} entries; expected ${rows}, one for each row`;
  throw new ExemplarsError('ERR_SHAPE', message);
}

export function assertList(name: string, value: unknown): asserts value is ArrayLike<unknown> {
  if (!isList(value)) throw createInvalidValueError('ERR_INVALID_INPUT', name, value, 'an array');
}

export function assertNonEmpty(name: string, length: number, noun: string): void {
  if (length > 0) return;
  throw new ExemplarsError('ERR_EMPTY', `${name} is empty; expected at least one ${noun}`);
}

/** One number for each row as float64, from an array or a function. Their range is not checked. */
export async function packNumbers(
  name: string,
  values: Numbers | ((row: number) => unknown),
  rows: number,
  signal?: AbortSignal,
): Promise<Float64Array> {
  if (Buffer.isBuffer(values)) {
    const message = `${name} is a Buffer, whose dtype is unknown; pass a typed array, such as a Float32Array`;
    throw new ExemplarsError('ERR_AMBIGUOUS', message);
  }
  if (typeof values !== 'function') assertLength(name, values.length, rows);
  if (types.isFloat64Array(values) && isBorrowable(values)) return values;
  const packed = allocateArray(Float64Array, rows, name);
  const copyRange = (begin: number, end: number): void => {
    for (let row = begin; row < end; row++) {
      const value = typeof values === 'function' ? values(row) : values[row];
      packed[row] = typeof value === 'number' ? value : convertCell(value, `${name}: row ${row}`);
    }
  };
  await forEachRangeYielding(rows, 1, copyRange, signal);
  return packed;
}

/** A non-empty list of row indices as float64, for `Arguments::indices`. */
export async function packIndices(
  indices: Numbers | undefined,
  rows: number,
  name: string,
  signal?: AbortSignal,
  noun = 'row',
): Promise<Float64Array | undefined> {
  if (indices === undefined) return undefined;
  assertNonEmpty(name, indices.length, `${noun} index`);
  const packed = allocateArray(Float64Array, indices.length, name);
  const copyIndex = (entry: number): void => {
    const index = indices[entry];
    if (!Number.isInteger(index) || index < 0 || index >= rows) {
      const expected = `a ${noun} index from 0 to ${rows - 1}`;
      const location = [{ option: name }, `: entry ${entry}`];
      throw createInvalidValueError('ERR_OUT_OF_RANGE', location, index, expected);
    }
    packed[entry] = index;
  };
  await forEachItemYielding(packed.length, 1, copyIndex, signal);
  return packed;
}

/** As `packIndices`, but rejects an index that is listed twice. */
export async function packDistinctIndices(
  indices: Numbers | undefined,
  rows: number,
  name: string,
  signal?: AbortSignal,
  noun?: string,
): Promise<Float64Array | undefined> {
  const packed = await packIndices(indices, rows, name, signal, noun);
  if (!packed) return undefined;
  const isListed = allocateArray(Uint8Array, Math.ceil(rows / 8), name);
  const checkEntry = (entry: number): void => {
    const [byte, bit] = [Math.floor(packed[entry] / 8), 1 << (packed[entry] % 8)];
    if (isListed[byte] & bit) {
      const problem = `: entry ${entry} repeats entry ${packed.indexOf(packed[entry])}`;
      throw new ExemplarsError('ERR_INVALID_OPTION', [{ option: name }, problem]);
    }
    isListed[byte] |= bit;
  };
  await forEachItemYielding(packed.length, 1, checkEntry, signal);
  return packed;
}

/** The candidates in ascending order, without duplicates. */
export async function packCandidates(
  candidates: Numbers,
  size: number,
  signal?: AbortSignal,
  noun?: string,
): Promise<Float64Array> {
  const indices = (await packIndices(candidates, size, 'candidates', signal, noun)) as Float64Array;
  if (indices.length <= MAX_SORTED_LENGTH) {
    return indices.sort().filter((index, entry) => entry === 0 || index !== indices[entry - 1]);
  }
  const isListed = new Uint8Array(size);
  const markRange = (begin: number, end: number): void => {
    for (let entry = begin; entry < end; entry++) isListed[indices[entry]] = 1;
  };
  let count = 0;
  const collectRange = (begin: number, end: number): void => {
    for (let index = begin; index < end; index++) if (isListed[index]) indices[count++] = index;
  };
  await forEachRangeYielding(indices.length, 1, markRange, signal);
  await forEachRangeYielding(size, 1, collectRange, signal);
  return indices.subarray(0, count);
}
