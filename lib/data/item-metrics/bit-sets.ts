// Rows of bits, or of zeros and ones, for `jaccard`. A row is the set of its columns that hold 1.

import { forEachItemYielding } from '../../async/yield.js';
import { createInvalidValueError } from '../../errors.js';
import { isList } from '../../schema/option.js';
import type { PackedPoints } from '../../schema/requests.js';
import { allocateArray } from '../arrays.js';
import type { PackOptions } from '../columns.js';
import { createValueReader, getRowBytes, getRowValues, isEncoded } from '../encoded.js';
import { packForInference } from '../model/inputs.js';
import { omitUndefined } from '../model/json.js';
import { packPoints } from '../points.js';
import { isRecord } from './cells.js';
import type { PackedItemList } from './definition.js';
import { createLengthError } from './sequences.js';
import { MAX_SET_SIZE } from './token-sets.js';

export interface BitSetParameters {
  bitCount: number;
  columns?: string[];
}

/** A model's `medoids` are lists of column indices. */
export async function packBitSets(
  input: unknown,
  options: PackOptions,
  model?: BitSetParameters & { medoids: readonly number[][] },
): Promise<PackedItemList<number[], BitSetParameters>> {
  const { columns, signal } = options;
  const dtype = options.dtype ?? (model && hasByteRows(input) ? 'bit' : undefined);
  const points = await (model
    ? packForInference(input, model.bitCount, model.columns, { columns, dtype, signal })
    : packPoints(input, { ...options, weights: undefined }));
  const { rows, columns: bitCount, names } = points;
  if (bitCount > MAX_SET_SIZE) throw createLengthError('points: row 0', MAX_SET_SIZE, 'bits');
  const medoids = model?.medoids ?? [];
  const data = { bytes: await toBits(points, medoids, signal), dtype: 'bit' as const };
  const bits = { data, rows: rows + medoids.length, columns: bitCount };
  return {
    size: rows,
    nativeItems: { space: 'bitSets', pairCost: 1 + bitCount / 800, points: bits },
    metricParameters: omitUndefined({ bitCount, columns: names?.slice() }),
    getItem: (row) => Array.from(getRowValues(bits, row)).flatMap((bit, j) => (bit ? j : [])),
  };
}

function hasByteRows(input: unknown): boolean {
  const isBytes = (cell: unknown) => cell instanceof Uint8Array || typeof cell === 'string';
  const first = isList(input) ? input[0] : undefined;
  return isRecord(first) ? Object.values(first).some(ArrayBuffer.isView) : isBytes(first);
}

/** The rows of `points` and then `medoids`, as packed bits. */
async function toBits(points: PackedPoints, medoids: readonly number[][], signal?: AbortSignal) {
  const { data, rows, columns, names } = points;
  const packed = isEncoded(data) && data.dtype === 'bit' ? data.bytes : undefined;
  if (packed && medoids.length === 0) return packed;
  const rowBytes = getRowBytes('bit', columns);
  const bytes = allocateArray(Uint8Array, (rows + medoids.length) * rowBytes, 'points');
  const setBit = (row: number, column: number): void => {
    bytes[row * rowBytes + (column >> 3)] |= 0x80 >> (column & 7);
  };
  const readValue = createValueReader(points);
  const convertRow = (row: number): void => {
    for (let column = 0; column < columns; column++) {
      const value = readValue(row * columns + column);
      if (value === 1) setBit(row, column);
      else if (value !== 0) {
        const location = `points: row ${row}, column ${names ? `"${names[column]}"` : column}`;
        throw createInvalidValueError('ERR_OUT_OF_RANGE', location, value, '0 or 1 under jaccard');
      }
    }
  };
  if (packed) bytes.set(packed);
  else await forEachItemYielding(rows, columns, convertRow, signal);
  const writeMedoid = (label: number): void => {
    for (const column of medoids[label]) setBit(rows + label, column);
  };
  await forEachItemYielding(medoids.length, rowBytes, writeMedoid, signal);
  return bytes;
}
