// Turns the cells of one column into numbers: NaN for a missing cell, and a code for a category.

import { createInvalidValueError, describeValue, ExemplarsError } from '../../../errors.js';
import type { TableCell } from '../../../schema/tables.js';

export type ColumnType = 'numeric' | 'categorical';

/** Keeps sums of squared differences finite. */
export const MAX_CELL_MAGNITUDE = 1e100;
/** V8's limit on the size of a Map. */
const MAX_CATEGORIES = 2 ** 24;

export class ColumnEncoder {
  min = Infinity;
  max = -Infinity;
  hasMissing = false;
  readonly #codes = new Map<string, number>();
  /** Whether the first cell that is not missing decides `type`. */
  readonly #isInferred: boolean;

  constructor(
    /** The column's name or index, for messages. */
    readonly key: string | number,
    /** A view of its part of the packed table. */
    readonly values: Float64Array,
    public type?: ColumnType,
  ) {
    this.#isInferred = type === undefined;
  }

  /** Encodes the rows from `begin` up to `end`, which are stored from `offset + begin` on. */
  addCells(getCell: (row: number) => unknown, begin: number, end: number, offset = 0): void {
    const { values } = this;
    for (let row = begin; row < end; row++) {
      const cell = getCell(row);
      if (isMissingCell(cell)) {
        values[offset + row] = Number.NaN;
        this.hasMissing = true;
        continue;
      }
      this.type ??= isCategory(cell) ? 'categorical' : 'numeric';
      values[offset + row] =
        this.type === 'numeric' ? this.#encodeNumber(cell, row) : this.#encodeCategory(cell, row);
    }
  }

  /** A valid cell as plain JSON. */
  copyCell(cell: unknown): TableCell {
    if (isMissingCell(cell)) return null;
    if (this.type === 'numeric') return Number(cell);
    return isCategory(cell) || Number.isFinite(cell) ? (cell as TableCell) : toCategoryKey(cell);
  }

  #encodeNumber(cell: unknown, row: number): number {
    if (typeof cell !== 'number' && !isQuantity(cell)) throw this.#createTypeError(cell, row);
    const value = Number(cell);
    if (!(Math.abs(value) <= MAX_CELL_MAGNITUDE)) {
      const code = Number.isFinite(value) ? 'ERR_OUT_OF_RANGE' : 'ERR_NOT_FINITE';
      const expected = `a missing cell, or a number of magnitude up to ${MAX_CELL_MAGNITUDE}`;
      throw createInvalidValueError(code, this.#locate(row), value, expected);
    }
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    return value;
  }

  #encodeCategory(cell: unknown, row: number): number {
    if (!isCategory(cell) && (this.#isInferred || !isQuantity(cell)))
      throw this.#createTypeError(cell, row);
    const key = typeof cell === 'string' ? cell : toCategoryKey(cell);
    const code = this.#codes.get(key);
    if (code !== undefined) return code;
    if (this.#codes.size === MAX_CATEGORIES) {
      const message = `${this.#locate(row)}: the column has over ${MAX_CATEGORIES} categories`;
      throw new ExemplarsError('ERR_TOO_LARGE', message);
    }
    return this.#codes.set(key, this.#codes.size).size - 1;
  }

  #locate(row: number): string {
    return `points: row ${row}, column ${describeValue(this.key)}`;
  }

  #createTypeError(cell: unknown, row: number): ExemplarsError {
    const location = this.#locate(row);
    if (!this.#isInferred && this.type === 'numeric')
      return createInvalidValueError('ERR_NOT_A_NUMBER', location, cell, 'a number, or null');
    if (!isCategory(cell) && !isQuantity(cell)) {
      const expected = 'a number, a Date, a string, a boolean or null';
      return createInvalidValueError('ERR_INVALID_INPUT', location, cell, expected);
    }
    return new ExemplarsError('ERR_AMBIGUOUS', [
      `${location} is ${describeValue(cell)}, but earlier rows hold `,
      `${this.type === 'numeric' ? 'numbers' : 'categories'}. Write a missing cell as null; `,
      ['to compare all cells as categories, use ', { option: 'categorical', value: [this.key] }],
    ]);
  }
}

export function isMissingCell(cell: unknown): boolean {
  return cell === null || cell === undefined || Number.isNaN(cell);
}

function isCategory(cell: unknown): boolean {
  return typeof cell === 'string' || typeof cell === 'boolean';
}

function isQuantity(cell: unknown): boolean {
  return typeof cell === 'number' || typeof cell === 'bigint' || cell instanceof Date;
}

/** 7 and "7" are one category, so a model fitted on records applies to a text file. */
function toCategoryKey(cell: unknown): string {
  return String(cell instanceof Date ? cell.getTime() : cell);
}
