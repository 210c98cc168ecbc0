// The base class of all parsers: edge storage, and errors that name the line.

import { allocateArray } from '../../data/arrays.js';
import { checkEdgeCount, createLengthError, isLength } from '../../data/graph/edges.js';
import type { Graph } from '../../data/graph/graph.js';
import type { Message } from '../../errors.js';
import {
  createInvalidValueError,
  describeValue,
  type ErrorCode,
  ExemplarsError,
} from '../../errors.js';
import type { ReadGraphOptions } from '../../schema/files.js';
import { referToOption } from '../messages.js';
import { type Decimal, isBoolean, toNumber } from '../table/cells.js';
import { isLengthName } from './columns.js';
import { createFileError } from './errors.js';
import type { Field } from './fields.js';
import type { GraphFileInfo } from './info.js';

export abstract class Parser {
  /** The line being read, counted from 1. */
  line = 0;
  protected edgeCount = 0;
  #from: Float64Array = new Float64Array(0);
  #to: Float64Array = new Float64Array(0);
  #length?: Float64Array;

  constructor(
    protected readonly file: string,
    protected readonly options: ReadGraphOptions,
    protected readonly info: GraphFileInfo,
  ) {}

  abstract read(text: string): void;
  abstract finish(): Graph;

  /** Storage grows with the edges read; a header's count is untrusted. */
  protected addEdge(from: number, to: number, length?: number): void {
    const edge = this.edgeCount++;
    if (edge === this.#from.length) this.#growStorage();
    this.#from[edge] = from;
    this.#to[edge] = to;
    if (length !== undefined) this.#length ??= new Float64Array(this.#from.length).fill(1, 0, edge);
    if (this.#length) this.#length[edge] = length ?? 1;
  }

  protected get edges(): { from: Float64Array; to: Float64Array; length?: Float64Array } {
    const count = this.edgeCount;
    return {
      from: this.#from.subarray(0, count),
      to: this.#to.subarray(0, count),
      length: this.#length?.subarray(0, count),
    };
  }

  protected parseLength(field: Field, decimal: Decimal = '.'): number {
    const length = toNumber(field, decimal);
    if (isLength(length) && (length > 1 || !isBoolean(field))) return length;
    const column = this.info.columns.length;
    const error = createLengthError(
      `${this.location}: the length`,
      isLength(length) || Number.isNaN(length) ? field : length,
    );
    const parts = [error.parts];
    if (column !== undefined && !isLengthName(column) && !this.options.columns)
      parts.push(
        `. If column ${describeValue(column)} holds no lengths, set `,
        referToOption('columns'),
      );
    if (length < 0 && this.options.columns?.length === 3) {
      const value = this.options.columns
        .slice(0, 2)
        .map((key) => (typeof key === 'number' ? `${key + 1}` : key));
      parts.push('. If the column holds no lengths, use ', { option: 'columns', value });
    }
    if (length < 0 && /^cost/i.test(column ?? ''))
      parts.push('. A negative cost closes a direction only beside a column reverse_cost');
    throw new ExemplarsError(error.code, parts);
  }

  protected get location(): string {
    return `${this.file}: line ${this.line}`;
  }

  protected createLineError(text: string, expected: Message): ExemplarsError {
    return createInvalidValueError('ERR_FILE_FORMAT', this.location, text, expected);
  }

  protected createFileError(message: Message, code: ErrorCode = 'ERR_FILE_FORMAT'): ExemplarsError {
    return createFileError(this.file, message, code);
  }

  #growStorage(): void {
    checkEdgeCount(this.file, this.edgeCount);
    const growArray = (oldValues: Float64Array): Float64Array => {
      const values = allocateArray(Float64Array, Math.max(1024, 2 * oldValues.length), this.file);
      values.set(oldValues);
      return values;
    };
    this.#from = growArray(this.#from);
    this.#to = growArray(this.#to);
    this.#length &&= growArray(this.#length);
  }
}
