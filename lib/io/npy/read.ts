// NumPy's .npy: a bare matrix, all of whose columns are used.
import { forEachRangeYielding, yieldToEventLoop } from '../../async/yield.js';
import type { Layout } from '../../data/layout.js';
import { createOptionError } from '../../errors.js';
import type { FloatArray } from '../../matrix.js';
import { getDType } from '../../schema/dtypes.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkColumnCount, checkMatrixSize } from '../limits.js';
import { openSeekable, type Seekable } from '../seekable.js';
import { type Blocks, type RowBlock, toBlock } from '../table/block.js';
import { BlockBuilder } from '../table/builder.js';
import { createNoRowsError } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import { readRows, transposeRows } from './decode.js';
import { type NpyHeader, readHeader } from './header.js';

/** Numbers in a block: as many as the event loop converts in about a millisecond. */
const BLOCK_NUMBERS = 2 ** 17;
/** Column-major files take a read for each column, so they are read several blocks at a time. */
const FORTRAN_BLOCKS = 16;
/** Reading in place: the bytes of one read, and the concurrent reads. Node's pool has 4 threads. */
const PART_BYTES = 2 ** 21;
const PARALLEL_READS = 2;
/** Checking a cell, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_CELL = 10;

const NO_LABELS = { labelBytes: new Uint8Array(0), labelEnds: new Int32Array(0) };

/** With `isWholeFile`, a file that needs no converting is read in place, as a single block. */
export async function* readNpy(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
  isWholeFile: boolean,
): Blocks {
  const file = await openSeekable(name, from);
  try {
    const stored = applyDType(name, await readHeader(name, file), options);
    const header = options.transpose ? transposeHeader(stored) : stored;
    const [rows, width] = header.shape;
    if (rows * width === 0) throw createNoRowsError(name);
    checkColumnCount(name, width);
    const titles = Array(width).fill(undefined);
    const layout = planLayout(
      { file: name, titles, rows: [], isMatrix: true },
      { ...options, dtype: undefined, rawCells: options.rawCells && !options.transpose },
    );
    const matrix =
      isWholeFile && usesAllColumns(layout) && (await readInPlace(name, file, header, options));
    if (matrix) {
      yield toBlock(layout, { rows, numbers: matrix, ...NO_LABELS });
      return;
    }
    let first = 0;
    for await (const numbers of readRowMajorParts(file, header)) {
      yield await buildBlock(layout, numbers, first, options);
      first += numbers.length / width;
      options.onBytes?.(header.offset + first * width * header.itemBytes, file.size);
      await yieldToEventLoop(options.signal);
    }
  } finally {
    await file.close();
  }
}

/** NumPy has no types for packed bits and bfloat16, so files hold them as integers. */
function applyDType(name: string, header: NpyHeader, { dtype, transpose }: ReadOptions): NpyHeader {
  const { type, shape, isFortranOrder } = header;
  if ((dtype === 'float16' || dtype === 'bfloat16') && (type === 'u2' || type === 'i2'))
    return { ...header, dtype };
  if (dtype !== 'bit') return header;
  if ((type === 'u1' || type === 'i1') && !isFortranOrder && !transpose)
    return { ...header, dtype, itemBytes: 1 / 8, shape: [shape[0], 8 * shape[1]] };
  throw createOptionError('dtype', `is "bit", but the rows of ${name} are not contiguous bytes`);
}

/** The same bytes, read in the other order, are the transposed matrix. */
function transposeHeader(header: NpyHeader): NpyHeader {
  const [rows, width] = header.shape;
  return { ...header, shape: [width, rows], isFortranOrder: !header.isFortranOrder };
}

function usesAllColumns({ features, fields, labels }: Layout): boolean {
  const isInOrder = features.every(({ position }, index) => position === index);
  return isInOrder && features.length === fields && labels.length === 0;
}

async function* readRowMajorParts(file: Seekable, header: NpyHeader): AsyncGenerator<FloatArray> {
  const [rows, width] = header.shape;
  const blockRows = Math.ceil(BLOCK_NUMBERS / width);
  const step = header.isFortranOrder ? FORTRAN_BLOCKS * blockRows : blockRows;
  for (let first = 0; first < rows; first += step) {
    const count = Math.min(step, rows - first);
    const values = await readRows(file, header, first, count);
    for (let from = 0; from < count; from += blockRows) {
      const to = Math.min(from + blockRows, count);
      yield header.isFortranOrder ? transposeRows(values, width, from, to) : values;
    }
  }
}

async function buildBlock(
  layout: Layout,
  numbers: FloatArray,
  first: number,
  { dropIncomplete, signal }: ReadOptions,
): Promise<RowBlock> {
  const { fields } = layout;
  const rows = numbers.length / fields;
  if (usesAllColumns(layout) && areFinite(numbers))
    return toBlock(layout, { rows, numbers, ...NO_LABELS });
  const describeRow = (row: number): string => `row ${first + row} (counting from 0)`;
  const builder = new BlockBuilder(layout, dropIncomplete, describeRow, getDType(numbers));
  const addRows = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      builder.add(numbers.subarray(row * fields, (row + 1) * fields), row);
    }
  };
  await forEachRangeYielding(rows, STEPS_PER_CELL * fields, addRows, signal);
  return builder.finish();
}

/** Undefined if the file needs converting, or has a number that is not finite. */
async function readInPlace(
  name: string,
  file: Seekable,
  { type, offset, itemBytes, isBigEndian, isFortranOrder, shape }: NpyHeader,
  { signal, onBytes }: ReadOptions,
): Promise<FloatArray | undefined> {
  if (isBigEndian || isFortranOrder || (type !== 'f4' && type !== 'f8')) return undefined;
  const length = shape[0] * shape[1];
  if (length * itemBytes > PART_BYTES) checkMatrixSize(name, length, length * itemBytes);
  const numbers = type === 'f4' ? new Float32Array(length) : new Float64Array(length);
  const partLength = PART_BYTES / itemBytes;
  const reads: Promise<FloatArray>[] = [];
  try {
    for (let next = 0, checkedLength = 0; checkedLength < length; ) {
      for (; next < length && reads.length <= PARALLEL_READS; next += partLength) {
        const part = numbers.subarray(next, next + partLength);
        const bytes = new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
        const reading = file.read(bytes, offset + part.byteOffset).then(() => part);
        reading.catch(() => {}); // It is awaited later.
        reads.push(reading);
      }
      const part = await reads.splice(0, 1)[0];
      if (!areFinite(part)) return undefined;
      checkedLength += part.length;
      onBytes?.(offset + checkedLength * itemBytes, file.size);
      signal?.throwIfAborted();
    }
    return numbers;
  } finally {
    await Promise.allSettled(reads);
  }
}

/** Tests the exponents as integers, which is several times as fast as testing the floats. */
function areFinite(numbers: FloatArray): boolean {
  const words = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.byteLength / 4);
  const step = numbers.BYTES_PER_ELEMENT / 4;
  const exponent = step === 1 ? 0x7f800000 : 0x7ff00000;
  for (let index = step - 1; index < words.length; index += step) {
    if ((words[index] & exponent) === exponent) return false;
  }
  return true;
}
