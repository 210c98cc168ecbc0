// Columns of text that describe sites or clients, and the rows and numbers that a flag names in them.
import { statSync } from 'node:fs';
import type { Layout } from '../../data/layout.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import { readRowBlocks } from '../../io/rows.js';
import type { Source } from '../../io/source.js';
import { getLabel } from '../../io/table/block.js';
import { type Decimal, isMissing, toNumber } from '../../io/table/cells.js';
import { createNoRowsError } from '../../io/table/layout.js';
import { findColumns } from '../../io/table/names.js';
import { isUnreachable } from '../../io/table/unreachable.js';
import type { ReadOptions } from '../../schema/files.js';
import { suggestChoice } from '../../schema/suggest.js';
import { createUsageError } from '../errors.js';

export interface TextTable {
  file: string;
  rowCount: number;
  columns: string[];
  decimal: Decimal;
  getCell(row: number, column: number): string;
  /** A row's index among the file's rows of data. */
  getFileIndex(row: number): number;
}

const TRUE_TEXT = /^(true|yes|[tyx])$/i;
const FALSE_TEXT = /^(false|no|[fn])$/i;

/** A small table with a header, with every cell as text. */
export async function readTextTable(file: string, options: ReadOptions): Promise<TextTable> {
  const rows: string[][] = [];
  let layout: Layout | undefined;
  for await (const block of readRowBlocks(file, { ...options, header: true, rawCells: true })) {
    ({ layout } = block);
    for (let row = 0; row < block.rows; row++)
      rows.push(layout.labels.map((_, column) => getLabel(block, row, column)));
  }
  if (!layout || rows.length === 0) throw createNoRowsError(file);
  return {
    file: layout.file,
    rowCount: rows.length,
    columns: layout.labels.map(({ name }) => name),
    decimal: layout.decimal,
    getCell: (row, column) => rows[row][column],
    getFileIndex: (row) => row,
  };
}

/**
 * The name and kind of each column, as `labels`. Undefined for a pipe, which cannot be read twice,
 * and after an error, which the reader will report.
 */
export async function peekLayout(source: Source, options: ReadOptions) {
  if (typeof source !== 'string' || source === '-') return undefined;
  try {
    if (statSync(source).isFIFO()) return undefined;
    const { columns: _columns, labels: _labels, weights: _weights, ...readOptions } = options;
    for await (const { layout } of readRowBlocks(source, { ...readOptions, rawCells: true }))
      return layout;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
  }
  return undefined;
}

/** The position of a column by its name, in any letter case; -1 if there is none. */
export function findColumnByName(columns: readonly string[], name: string): number {
  const position = columns.indexOf(name);
  return position >= 0
    ? position
    : columns.findIndex((column) => column.toLowerCase() === name.toLowerCase());
}

/** `COLUMN=VALUE` as its two parts. */
export function splitCondition(item: string): [column: string, value: string] | undefined {
  const separator = item.indexOf('=');
  return separator > 0 ? [item.slice(0, separator), item.slice(separator + 1)] : undefined;
}

/** Resolves the entries of a flag such as `--fixed Leeds,existing,kind=depot`. */
export class RowSelector {
  readonly #rowsByText = new Map<number, Map<string, number[]>>();

  constructor(
    private readonly table: TextTable,
    private readonly flag: string,
  ) {}

  /** The rows that a column marks, that meet `COLUMN=VALUE`, or the one that has this name. */
  select(item: string): number[] | undefined {
    const { columns, file } = this.table;
    const marker = findColumnByName(columns, item);
    if (marker >= 0) return this.#selectMarked(marker);
    const [name = '', value = ''] = splitCondition(item) ?? [];
    const column = name ? findColumnByName(columns, name) : -1;
    if (column < 0) return this.#selectNamed(item);
    const rows = this.#indexColumn(column).get(value.normalize());
    if (rows) return rows;
    const hint = suggestChoice(value, [...this.#indexColumn(column).keys()]);
    throw createUsageError(`${this.flag} has "${item}", which no row of ${file} meets; ${hint}`);
  }

  /** For an item that `select` did not find: the name that it may be a misspelling of. */
  suggest(item: string): string {
    const { columns } = this.table;
    const names = columns.flatMap((_, column) => [...this.#indexColumn(column).keys()]);
    const hint = suggestChoice(item, [...columns, ...names]);
    return hint.startsWith('did you mean') ? `; ${hint}` : '';
  }

  #selectNamed(name: string): number[] | undefined {
    const { columns, getFileIndex } = this.table;
    const matches = columns
      .map((column, position) => ({
        column,
        rows: this.#indexColumn(position).get(name.normalize()) ?? [],
      }))
      .filter(({ rows }) => rows.length > 0);
    const match = matches.find(({ rows }) => rows.length === 1) ?? matches[0];
    if (!match || match.rows.length === 1) return match?.rows;
    const [first, second] = match.rows.map(getFileIndex);
    throw createUsageError(
      `${this.flag} has "${name}", which names ${match.rows.length} rows, such as ${first} and ` +
        `${second}; choose one by another column, or all by "${match.column}=${name}"`,
    );
  }

  #selectMarked(column: number): number[] {
    const { columns, decimal } = this.table;
    const selected = [...this.#indexColumn(column)].flatMap(([text, rows]) => {
      if (isMissing(text) || FALSE_TEXT.test(text)) return [];
      const value = TRUE_TEXT.test(text) || isUnreachable(text) ? 1 : toNumber(text, decimal);
      if (!Number.isNaN(value)) return value === 0 ? [] : rows;
      throw createUsageError(
        `${this.flag} names the column "${columns[column]}", which holds ${describeValue(text)}; ` +
          `expected true or false, or choose by value, as in "${columns[column]}=${text}"`,
      );
    });
    return selected.sort((a, b) => a - b);
  }

  #indexColumn(column: number): Map<string, number[]> {
    let index = this.#rowsByText.get(column);
    if (index) return index;
    index = new Map();
    for (let row = 0; row < this.table.rowCount; row++) {
      const text = this.table.getCell(row, column).trim().normalize();
      const rows = index.get(text);
      if (rows) rows.push(row);
      else index.set(text, [row]);
    }
    this.#rowsByText.set(column, index);
    return index;
  }
}

/** The numbers of a column, at `rows` or everywhere. Other rows are 0, whatever their cells hold. */
export function parseColumn(
  { file, rowCount, columns, decimal, getCell, getFileIndex }: TextTable,
  flag: string,
  name: string,
  rows?: Iterable<number>,
): Float64Array {
  const position = findColumnByName(columns, name);
  const column = position >= 0 ? position : findColumns(file, columns, [name])[0];
  const values = new Float64Array(rowCount);
  for (const row of rows ?? values.keys()) {
    const text = getCell(row, column);
    values[row] = isUnreachable(text) ? Infinity : toNumber(text.trim(), decimal);
    if (values[row] >= 0) continue;
    throw new ExemplarsError(
      'ERR_INCOMPLETE_ROW',
      `${file}: row ${getFileIndex(row)}, column "${columns[column]}" is ` +
        `${text === '' ? 'empty' : describeValue(text)}; expected a number of at least 0 for ${flag}`,
    );
  }
  return values;
}
