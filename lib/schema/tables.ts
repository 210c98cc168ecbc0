// The options of tables with mixed and missing cells.

import { isList, isObject } from './option.js';
import { arrayOption, booleanOption, customOption, isString, numberOption } from './validators.js';

/** A cell as a model holds it. Null is missing. */
export type TableCell = number | string | boolean | null;

/** A medoid's cells: a record, or an array if the columns have no names. */
export type TableRow = Record<string, TableCell> | TableCell[];

/** One weight for each column, or weights by name, where other columns weigh 1. */
export type ColumnWeights = ArrayLike<number> | Readonly<Record<string, number>>;

/** Keeps weighted sums finite. */
export const MAX_COLUMN_WEIGHT = 1e50;

function isColumnWeights(value: unknown): boolean {
  const isWeight = (weight: unknown): boolean =>
    typeof weight === 'number' && weight >= 0 && weight <= MAX_COLUMN_WEIGHT;
  if (isList(value)) return Array.from(value).every(isWeight);
  return isObject(value) && !(Symbol.iterator in value) && Object.values(value).every(isWeight);
}

/** These also determine how a file is read. */
export const cellSchema = {
  /** Under `euclidean` and `manhattan`, compares rows by the columns that both have. */
  allowMissing: booleanOption.withFlag('Compare rows by the columns that both have'),
  /** Under `gower`, the columns whose numbers are codes of categories. */
  categorical: arrayOption<string | number>(
    'a list of column names or positions',
    (key) => isString(key) || Number.isInteger(key),
  ).withFlag('For gower, the numeric columns that hold codes of categories', 'A,B'),
};

export const tableMetricSchema = {
  ...cellSchema,
  /** Under `gower`, the columns whose numbers are codes of categories. */
  // On the command line the reader applies it, so it is no flag of a call.
  categorical: cellSchema.categorical.with({ help: undefined }),
  /** Under `gower`, one weight for each column, or weights by name. Default: 1 for each. */
  columnWeights: customOption<ColumnWeights>(
    `numbers from 0 to ${MAX_COLUMN_WEIGHT}, one for each column or by name`,
    isColumnWeights,
    'numbers',
  ).withFlag("For gower, the columns' weights (default: 1 for each)", 'A=2,B=0.5'),
  /**
   * With missing cells, the share of the columns that a row needs to be a default candidate.
   * Default: that of the median row, and over half that of the most complete row.
   */
  minCompleteness: numberOption({ min: 0, max: 1 }).withFlag(
    "The share of the columns that a chosen row needs (default: the median row's)",
    'SHARE',
  ),
};
