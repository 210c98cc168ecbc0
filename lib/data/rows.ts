// Packs vectors, one for each row, into one array.

import { forEachRangeYielding } from '../async/yield.js';
import { createInvalidValueError, ExemplarsError } from '../errors.js';
import type { FloatArray } from '../matrix.js';
import type { DType, InputDType } from '../schema/dtypes.js';
import type { EncodedValues, PackedPoints } from '../schema/requests.js';
import { allocateUninitialized, convertCell } from './arrays.js';
import { writeBase64 } from './base64.js';
import { type PackOptions, selectColumns } from './columns.js';
import { countElements, decodeValues, getRowBytes, isEncoded, viewValues } from './encoded.js';
import { SCRATCH } from './scratch.js';
import type { Values } from './values.js';
import { isBitString, readVector } from './vector.js';

/** From this width on, `set` copies a typed row faster than a loop does. */
const BULK_COPY_WIDTH = 16;
/** Bytes that are copied in the time of one of the operations that `forEachRangeYielding` counts. */
const BYTES_PER_OPERATION = 8;

/** One cell for each row: the rows of a list, or a field of records. */
export class CellReader {
  constructor(
    readonly getCell: (row: number) => unknown,
    readonly dtype?: InputDType,
    readonly field?: string,
  ) {}

  locate(row: number, column?: number): string {
    const { field } = this;
    if (field === undefined)
      return column === undefined ? `points: row ${row}` : `points: row ${row}, column ${column}`;
    return `points: row ${row}, column "${field}${column === undefined ? '' : `[${column}]`}"`;
  }

  /** Undefined if the cell is no vector. */
  findVector(row: number, cell = this.getCell(row)): Values | undefined {
    return readVector(cell, () => this.locate(row), this.dtype);
  }

  /** Throws unless the cell is a vector, of `width` values if that is given. */
  readVector(row: number, width?: number, cell = this.getCell(row)): Values {
    const vector = this.findVector(row, cell);
    if (!vector) throw createInvalidValueError('ERR_SHAPE', this.locate(row), cell, 'a vector');
    const length = countElements(vector);
    if (length === 0 && width === undefined)
      throw new ExemplarsError('ERR_EMPTY', `${this.locate(row)} has no columns`);
    if (length === (width ?? length)) return vector;
    const bytes = isEncoded(vector) ? ` (${vector.bytes.length} bytes of ${vector.dtype})` : '';
    const message = `${this.locate(row)} has ${length} columns${bytes}; expected ${width}, as in row 0`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }

  /** As `readVector`, with bytes decoded. */
  readNumbers(row: number, width: number, cell = this.getCell(row)): ArrayLike<unknown> {
    const isPlain = Array.isArray(cell) || isFloatArray(cell);
    if (isPlain && cell.length === width && this.dtype !== 'bit') return cell;
    const vector = this.readVector(row, width, cell);
    return isEncoded(vector) ? decodeValues(vector) : vector;
  }

  /** Writes the `numbers` of a row to `data` from `offset` on, or those at `positions`. */
  copyNumbers(
    row: number,
    numbers: ArrayLike<unknown>,
    data: FloatArray,
    offset: number,
    positions?: readonly number[],
  ): void {
    const count = positions?.length ?? numbers.length;
    const isBulk = !positions && count >= BULK_COPY_WIDTH;
    if (isBulk && isFloatArray(numbers)) {
      data.set(numbers, offset);
      return;
    }
    const start = isBulk && Array.isArray(numbers) ? copyPlainNumbers(numbers, data, offset) : 0;
    for (let index = start; index < count; index++) {
      const column = positions ? positions[index] : index;
      const cell = numbers[column];
      data[offset + index] =
        typeof cell === 'number' ? cell : convertCell(cell, this.locate(row, column));
    }
  }
}

/** Copies a prefix of `cells` that holds only numbers, and returns its length. */
function copyPlainNumbers(cells: readonly unknown[], data: FloatArray, offset: number): number {
  let index = 0;
  // Four cells in each iteration share the checks of the arrays.
  for (const end = cells.length - 3; index < end; index += 4) {
    const a = cells[index];
    const b = cells[index + 1];
    const c = cells[index + 2];
    const d = cells[index + 3];
    if (typeof a !== 'number' || typeof b !== 'number') break;
    if (typeof c !== 'number' || typeof d !== 'number') break;
    const target = offset + index;
    data[target] = a;
    data[target + 1] = b;
    data[target + 2] = c;
    data[target + 3] = d;
  }
  return index;
}

function allocateBytes(byteLength: number, options: PackOptions): Buffer {
  return options[SCRATCH]?.allocate(byteLength) ?? allocateUninitialized(byteLength, 'points');
}

function isFloatArray(values: unknown): values is FloatArray {
  return values instanceof Float32Array || values instanceof Float64Array;
}

/** Rows that all have one dtype keep it. Otherwise the result is float32 if that holds every row. */
export async function packRows(
  reader: CellReader,
  rows: number,
  options: PackOptions,
): Promise<PackedPoints> {
  const first = reader.readVector(0);
  const width = countElements(first);
  const { positions, names } = selectColumns(options, width);
  const isFloat32 = isEncoded(first) ? first.dtype !== 'float64' : first instanceof Float32Array;
  const data =
    (isEncoded(first) && !positions && (await joinBytes(reader, rows, first, options))) ||
    (isFloat32 && (await joinNumbers(reader, rows, width, 'float32', positions, options))) ||
    ((await joinNumbers(reader, rows, width, 'float64', positions, options)) as FloatArray);
  return { data, rows, columns: positions?.length ?? width, names };
}

/** Undefined if some row has another dtype than the first. */
async function joinBytes(
  reader: CellReader,
  rows: number,
  first: EncodedValues,
  options: PackOptions,
): Promise<PackedPoints['data'] | undefined> {
  const [{ dtype }, width, rowBytes] = [first, countElements(first), first.bytes.length];
  const bytes = allocateBytes(rows * rowBytes, options);
  const isOptionDType = dtype === reader.dtype;
  let isUniform = true;
  const copyRows = (begin: number, end: number): void => {
    for (let row = begin; row < end && isUniform; row++) {
      const cell = reader.getCell(row);
      const offset = row * rowBytes;
      if (isOptionDType && cell instanceof Uint8Array && cell.length === rowBytes) {
        bytes.set(cell, offset);
        continue;
      }
      const isText = isOptionDType && typeof cell === 'string' && !isBitString(cell, dtype);
      if (isText && writeBase64(cell, bytes, offset, rowBytes)) continue;
      const vector = reader.readVector(row, width, cell);
      if (isEncoded(vector) && vector.dtype === dtype) bytes.set(vector.bytes, offset);
      else isUniform = false;
    }
  };
  await forEachRangeYielding(rows, 4 + rowBytes / BYTES_PER_OPERATION, copyRows, options.signal);
  return isUniform ? viewValues({ bytes, dtype }) : undefined;
}

/** Undefined if `dtype` is float32 and some row is not. */
async function joinNumbers(
  reader: CellReader,
  rows: number,
  width: number,
  dtype: DType,
  positions: readonly number[] | undefined,
  options: PackOptions,
): Promise<FloatArray | undefined> {
  const columnCount = positions?.length ?? width;
  const bytes = allocateBytes(rows * getRowBytes(dtype, columnCount), options);
  const data = viewValues({ bytes, dtype }) as FloatArray;
  let isExact = true;
  const copyRows = (begin: number, end: number): void => {
    for (let row = begin; row < end && isExact; row++) {
      const numbers = reader.readNumbers(row, width);
      isExact = dtype === 'float64' || numbers instanceof Float32Array;
      reader.copyNumbers(row, numbers, data, row * columnCount, positions);
    }
  };
  // Text takes some 50 operations to parse for each number.
  const rowCost = typeof reader.getCell(0) === 'string' ? 50 * width : width;
  await forEachRangeYielding(rows, rowCost, copyRows, options.signal);
  return isExact ? data : undefined;
}
