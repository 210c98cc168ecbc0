// Views and copies of subsets of rows.

import { forEachRangeYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import { type FloatArray, Matrix } from '../../matrix.js';
import type { FloatPoints } from '../../schema/requests.js';

export function asMatrix(
  { data, rows, columns }: FloatPoints,
  begin = 0,
  end = rows,
): Matrix<FloatArray> {
  return new Matrix(data.subarray(begin * columns, end * columns), [end - begin, columns]);
}

/** A copy of some rows, without weights. */
export async function gatherRows(
  { data, columns }: FloatPoints,
  rows: readonly number[],
  signal?: AbortSignal,
): Promise<FloatPoints> {
  const Type = data instanceof Float32Array ? Float32Array : Float64Array;
  const copy = allocateArray<FloatArray>(Type, rows.length * columns, 'the sample');
  const copyRows = (begin: number, end: number): void => {
    for (let index = begin; index < end; index++) {
      const [source, target] = [rows[index] * columns, index * columns];
      for (let column = 0; column < columns; column++)
        copy[target + column] = data[source + column];
    }
  };
  await forEachRangeYielding(rows.length, columns, copyRows, signal);
  return { data: copy, rows: rows.length, columns };
}
