import { createInvalidValueError } from './errors.js';

export type FloatArray = Float32Array | Float64Array;

export function assertRowIndex(index: number, rows: number): void {
  if (Number.isInteger(index) && index >= 0 && index < rows) return;
  throw createInvalidValueError('ERR_OUT_OF_RANGE', 'row', index, `an index from 0 to ${rows - 1}`);
}

/** A row-major matrix. Results come in this form, and it is valid input to every call. */
export class Matrix<Data extends FloatArray = Float64Array> {
  readonly data: Data;
  readonly shape: readonly [rows: number, columns: number];
  /** The columns' names, where they have any. */
  readonly columns?: readonly string[];

  constructor(data: Data, shape: readonly [number, number], columns?: readonly string[]) {
    this.data = data;
    this.shape = shape;
    this.columns = columns;
  }

  /** A view of one row, not a copy. */
  row(index: number): Data {
    const [rows, width] = this.shape;
    assertRowIndex(index, rows);
    return this.data.subarray(index * width, (index + 1) * width) as Data;
  }

  toArray(): number[][] {
    return Array.from({ length: this.shape[0] }, (_, index) => Array.from(this.row(index)));
  }

  toJSON(): number[][] {
    return this.toArray();
  }
}
