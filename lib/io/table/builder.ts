import type { Feature, Layout } from '../../data/layout.js';
import type { Message } from '../../errors.js';
import { describeValue, ExemplarsError, formatMessage } from '../../errors.js';
import type { FloatArray } from '../../matrix.js';
import type { DType } from '../../schema/dtypes.js';
import { DTYPES } from '../../schema/dtypes.js';
import { acquireBuffer } from '../pool.js';
import {
  getRowLength,
  listNumericColumns,
  type PackedRows,
  type RowBlock,
  toBlock,
} from './block.js';
import { isMissing, toLabel, toList, toNumber } from './cells.js';
import { decodeCell } from './encoded.js';
import type { Cells } from './fields.js';
import { createLateValueError } from './layout.js';
import { isUnreachable } from './unreachable.js';

/** Checks rows of cells one at a time, and packs them into a block. */
export class BlockBuilder {
  #rows = 0;
  #numbers: FloatArray;
  #labelBytes = Buffer.alloc(0);
  #labelEnds = new Int32Array(0);
  #labelSize = 0;
  readonly #dropped: number[] = [];
  readonly #droppedLabels = new Map<number, string[]>();
  readonly #columns: Feature[];
  readonly #rowLength: number;

  /** `describeRow` formats a row's location, such as "line 7", from the argument of `add`. */
  constructor(
    private readonly layout: Layout,
    private readonly dropIncomplete: boolean | undefined,
    private readonly describeRow: (location: number) => Message,
    dtype: DType = 'float64',
  ) {
    this.#numbers = new DTYPES[dtype].ArrayType(0);
    this.#columns = listNumericColumns(layout);
    this.#rowLength = getRowLength(layout);
  }

  /** Before the first row, takes room from the pool for about as many rows as `packed` has. */
  preallocate({ rows, numbers, labelBytes }: PackedRows): void {
    this.#numbers = new Float64Array(acquireBuffer(8 * numbers.length).buffer, 0, numbers.length);
    this.#reserve(rows);
    this.#reserveLabelBytes(labelBytes.length);
  }

  add(cells: Cells, location: number): void {
    for (const { name, position } of this.layout.inference?.emptyColumns ?? []) {
      if (isMissing(cells[position])) continue;
      const example = `${describeValue(cells[position])} (${formatMessage(this.describeRow(location))})`;
      throw createLateValueError(this.layout.file, name, 'empty', example);
    }
    this.#reserve(1);
    const problem = this.#writeNumbers(cells);
    if (problem) {
      const labels = this.layout.labels.map(({ position }) => toLabel(cells[position]).trim());
      this.reject(location, problem, labels);
      return;
    }
    let cell = this.#rows++ * this.layout.labels.length;
    for (const { position } of this.layout.labels) {
      const text = toLabel(cells[position]);
      this.#reserveLabelBytes(3 * text.length);
      this.#labelSize += this.#labelBytes.write(text, this.#labelSize);
      this.#labelEnds[cell++] = this.#labelSize;
    }
  }

  /** Adds the rows from `from` up to `to`, which need no checking. */
  addPacked({ numbers, labelBytes, labelEnds }: PackedRows, from: number, to: number): void {
    if (from === to) return;
    this.#reserve(to - from);
    const length = this.#rowLength;
    this.#numbers.set(numbers.subarray(from * length, to * length), this.#rows * length);
    const labels = this.layout.labels.length;
    const start = from * labels === 0 ? 0 : labelEnds[from * labels - 1];
    const bytes = labelBytes.subarray(start, labels === 0 ? 0 : labelEnds[to * labels - 1]);
    this.#reserveLabelBytes(bytes.length);
    this.#labelBytes.set(bytes, this.#labelSize);
    for (let cell = from * labels, offset = this.#rows * labels; cell < to * labels; cell++) {
      this.#labelEnds[offset++] = labelEnds[cell] - start + this.#labelSize;
    }
    this.#labelSize += bytes.length;
    this.#rows += to - from;
  }

  /** Drops the row at `location` or throws. `problem` continues the sentence that its location begins. */
  reject(location: number, problem: string, labels: string[] = []): void {
    if (!this.dropIncomplete) {
      // Without one of its rows, a matrix of distances is no longer square.
      const advice = this.layout.isDistances
        ? ''
        : ['. To leave out such rows, use ', { option: 'dropIncomplete', value: true }];
      throw new ExemplarsError('ERR_INCOMPLETE_ROW', [
        `${this.layout.file}: `,
        this.describeRow(location),
        problem,
        advice,
      ]);
    }
    const index = this.#rows + this.#dropped.length;
    this.#dropped.push(index);
    if (labels.length > 0) this.#droppedLabels.set(index, labels);
  }

  finish(): RowBlock {
    const packed = {
      rows: this.#rows,
      numbers: this.#numbers,
      // Tables keep their labels, so these must have no spare capacity.
      labelBytes: new Uint8Array(this.#labelBytes.subarray(0, this.#labelSize)),
      labelEnds: this.#labelEnds.slice(0, this.#rows * this.layout.labels.length),
    };
    return { ...toBlock(this.layout, packed, this.#dropped), droppedLabels: this.#droppedLabels };
  }

  #writeNumbers(cells: Cells): string | undefined {
    const numbers = this.#numbers;
    const { isDistances } = this.layout;
    let offset = this.#rows * this.#rowLength;
    for (const { name, position, length, dtype } of this.#columns) {
      const cell = cells[position];
      if (length === 0) {
        numbers[offset] = toNumber(cell, this.layout.decimal);
        if (Number.isFinite(numbers[offset++])) continue;
        if (!isDistances) return describeCellProblem(name, cell, 'a number');
        if (!isUnreachable(cell))
          return describeCellProblem(name, cell, 'inf (unreachable) or a number');
        numbers[offset - 1] = Infinity;
        continue;
      }
      const items = dtype ? decodeCell(cell, dtype, length) : toList(cell);
      if (items?.length !== length) {
        const expected = dtype
          ? `${length} ${dtype} values, in binary or base64`
          : `a list of ${length} numbers`;
        return describeCellProblem(name, items ?? cell, expected);
      }
      for (let item = 0; item < length; item++) {
        numbers[offset] = toNumber(items[item], '.');
        if (isDistances && isUnreachable(items[item])) numbers[offset++] = Infinity;
        else if (!Number.isFinite(numbers[offset++])) {
          return describeCellProblem(`${name}[${item}]`, items[item], 'a number');
        }
      }
    }
    return undefined;
  }

  #reserve(rows: number): void {
    this.#numbers = ensureCapacity(this.#numbers, (this.#rows + rows) * this.#rowLength);
    this.#labelEnds = ensureCapacity(
      this.#labelEnds,
      (this.#rows + rows) * this.layout.labels.length,
    );
  }

  #reserveLabelBytes(bytes: number): void {
    const size = this.#labelSize + bytes;
    if (size > this.#labelBytes.length)
      this.#labelBytes = Buffer.concat([this.#labelBytes], 2 * size);
  }
}

function describeCellProblem(name: string, cell: unknown, expected: string): string {
  const isBlank = cell === undefined || cell === '';
  const description = isBlank
    ? 'empty'
    : isMissing(cell)
      ? `missing (${describeValue(cell)})`
      : describeValue(cell);
  return `, column "${name}" is ${description}; expected ${expected}`;
}

function ensureCapacity<T extends FloatArray | Int32Array>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(2 * length);
  larger.set(array);
  return larger;
}
