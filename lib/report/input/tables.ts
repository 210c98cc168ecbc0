// Tables under `gower` or `allowMissing`: numeric columns become values, and the others labels.

import { forEachItemYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import { readCellsForModel } from '../../data/item-metrics/tables/cells.js';
import { isMissingCell } from '../../data/item-metrics/tables/encoder.js';
import type { TableParameters } from '../../data/item-metrics/tables/parameters.js';
import type { ReportOptions } from './options.js';
import { getLabelColumns, type LabelColumn, NAME_COLUMNS, type RowValues } from './rows.js';

/** Reading a cell, in simple operations. */
const CELL_COST = 8;
/** A table of rows lists no more categorical columns than this. */
const MAX_LISTED_CATEGORIES = 10;

/** In `displayed`, NaN is a missing cell. */
export async function splitTable(
  input: unknown,
  { columns, ranges }: TableParameters,
  options: ReportOptions,
): Promise<Pick<RowValues, 'displayed' | 'labels' | 'listedLabelCount' | 'usedColumns'>> {
  const cellOptions = { ...options, isMixed: options.metric === 'gower' };
  const { rowCount, getters } = await readCellsForModel(input, cellOptions, columns, ranges.length);
  const usedColumns = columns ?? ranges.map((_, column) => `column ${column}`);
  const numeric = [...ranges.keys()].filter((column) => ranges[column] !== null);
  const data = allocateArray(Float64Array, rowCount * numeric.length, 'points');
  const copyRow = (row: number): void => {
    for (let index = 0; index < numeric.length; index++) {
      const cell = getters[numeric[index]](row);
      data[row * numeric.length + index] = isMissingCell(cell) ? Number.NaN : Number(cell);
    }
  };
  await forEachItemYielding(rowCount, CELL_COST * numeric.length, copyRow, options.signal);
  const names = numeric.map((column) => usedColumns[column]);

  const categorical = getters.flatMap((getCell, column): LabelColumn[] => {
    const at = (row: number): unknown => (isMissingCell(getCell(row)) ? '' : getCell(row));
    return ranges[column] === null ? [[usedColumns[column], { length: rowCount, at }]] : [];
  });
  const others = getLabelColumns(input, options).filter(([name]) => !usedColumns.includes(name));
  return {
    displayed: { data, rows: rowCount, columns: numeric.length, names },
    labels: others.toSpliced(NAME_COLUMNS, 0, ...categorical),
    listedLabelCount:
      Math.min(others.length, NAME_COLUMNS) + Math.min(categorical.length, MAX_LISTED_CATEGORIES),
    usedColumns,
  };
}
