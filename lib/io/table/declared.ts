// What Parquet and Arrow files, whose columns have declared types, say about labels.

import { type Cells, findMode } from './fields.js';

interface PandasMetadata {
  index_columns: unknown[];
  columns: { field_name: string; pandas_type: string; numpy_type: string }[];
}

const MAX_SAMPLE_ROWS = 128;
const MAX_SAMPLE_CELLS = 2 ** 17;
/** If at most this share of the lists differ in length, they are damaged rows of an embedding. */
const MAX_IRREGULAR_SHARE = 0.1;

export function getSampleRowCount(rowCount: number, columnCount: number): number {
  return Math.min(rowCount, MAX_SAMPLE_ROWS, Math.ceil(MAX_SAMPLE_CELLS / columnCount));
}

export function findPandasLabels(json: string): Map<string, string> {
  const { index_columns, columns }: PandasMetadata = JSON.parse(json);
  const reasons = new Map<string, string>();
  for (const { field_name, pandas_type, numpy_type } of columns) {
    if (index_columns.includes(field_name)) reasons.set(field_name, "pandas' index");
    else if (pandas_type === 'categorical') reasons.set(field_name, 'a category');
    else if (/^period/.test(numpy_type)) reasons.set(field_name, 'a period');
    else if (/^timedelta/.test(numpy_type)) reasons.set(field_name, 'a duration');
  }
  return reasons;
}

/** Why a column of a numeric type is a label all the same, judged by its first cells. */
export function inferLabelReason(cells: readonly unknown[]): string | undefined {
  const isInexact = (cell: unknown): boolean =>
    typeof cell === 'bigint' && !Number.isSafeInteger(Number(cell));
  if (cells.some(isInexact)) return 'integers too long for float64';
  const lengths = cells
    .filter((cell) => typeof cell === 'object' && cell !== null)
    .map((list) => (list as Cells).length);
  const usualLength = findMode(lengths);
  const irregularCount = lengths.filter((length) => length !== usualLength).length;
  const isRagged = irregularCount > Math.max(1, MAX_IRREGULAR_SHARE * lengths.length);
  return isRagged ? 'lists of unequal length' : undefined;
}
