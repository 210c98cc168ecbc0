// Inputs that hold one whole item in each cell: a list, or one column of records.

import { createInvalidValueError, createOptionError } from '../../errors.js';
import { Matrix } from '../../matrix.js';
import { isList, isObject } from '../../schema/option.js';
import * as arrow from '../arrow.js';
import type { Columns, PackOptions } from '../columns.js';

export interface ItemCells {
  size: number;
  getCell(row: number): unknown;
  locate(row: number): string;
  /** The column that holds the items, where the rows are records. */
  columns?: string[];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !(Symbol.iterator in value);
}

/** A table of `readPoints` whose items are cells, and not its rows of numbers. */
function isItemTable(
  input: unknown,
): input is { items: readonly unknown[]; layout: { itemColumn?: string } } {
  return input instanceof Matrix && 'items' in input && input.items !== undefined;
}

/** `columns` applies only if the rows are records. `expected` describes a list of the items. */
export function readItemCells(
  input: unknown,
  { columns, metric }: Pick<PackOptions, 'columns' | 'metric'>,
  expected: string,
): ItemCells {
  const locate = (row: number): string => `items: row ${row}`;
  if (isItemTable(input)) {
    const { items, layout } = input;
    const cells = { size: items.length, getCell: (row: number) => items[row], locate };
    return layout.itemColumn
      ? createColumnCells(layout.itemColumn, cells.size, cells.getCell)
      : cells;
  }
  if (isObject(input) && arrow.isArrowVector(input))
    return { size: input.length, getCell: (row) => input.get(row), locate };
  if (isObject(input) && arrow.isArrowTable(input)) {
    const name = chooseItemColumn(columns, arrow.listColumnNames(input), metric);
    const vector = arrow.getArrowColumn(input, name);
    return createColumnCells(name, input.numRows, (row) => vector.get(row));
  }
  if (!isList(input)) throw createInvalidValueError('ERR_INVALID_INPUT', 'items', input, expected);
  if (!isRecord(input[0])) return { size: input.length, getCell: (row) => input[row], locate };
  const name = chooseItemColumn(columns, Object.keys(input[0]), metric);
  return createColumnCells(name, input.length, (row) => Object(input[row])[name]);
}

function createColumnCells(name: string, size: number, getCell: ItemCells['getCell']): ItemCells {
  const locate = (row: number): string => `items: row ${row}, column "${name}"`;
  return { size, getCell, locate, columns: [name] };
}

function chooseItemColumn(columns: Columns | undefined, names: string[], metric?: string): string {
  const [key, ...others] = columns ?? names;
  if (key !== undefined && others.length === 0)
    return typeof key === 'number' ? (names[key] ?? String(key)) : key;
  const example = JSON.stringify(names.slice(0, 1));
  const problem = `must name the one field that ${metric} compares, for example ${example}`;
  throw createOptionError('columns', problem);
}

/** Whether each item is a row of a table of numbers, and not one cell. */
export function isNumericTable(input: unknown, columns: Columns | undefined): boolean {
  if (!isObject(input) || input instanceof Set || isItemTable(input) || arrow.isArrowVector(input))
    return false;
  if (arrow.isArrowTable(input)) return (columns ?? arrow.listColumnNames(input)).length > 1;
  if (!isList(input)) return true;
  if (isRecord(input[0])) return (columns?.length ?? 0) > 1;
  return !!columns?.some((column) => typeof column === 'number' || column.startsWith('#'));
}
