// What a model keeps of a table's columns, and the options that determine it.

import * as v from 'valibot';
import { forEachRangeYielding } from '../../../async/yield.js';
import { createOptionError, ExemplarsError } from '../../../errors.js';
import type { ColumnKey } from '../../../schema/common.js';
import { isList } from '../../../schema/option.js';
import { suggestChoice } from '../../../schema/suggest.js';
import { type ColumnWeights, MAX_COLUMN_WEIGHT, type TableRow } from '../../../schema/tables.js';
import * as field from '../../model/fields.js';
import { omitUndefined, readFields } from '../../model/json.js';
import type { ItemModel } from '../definition.js';
import type { CellTable } from './cells.js';
import { MAX_CELL_MAGNITUDE } from './encoder.js';

/** The `metricParameters` of a model under `gower` or `allowMissing`. */
export interface TableParameters {
  /** The columns' names, if they have any. */
  columns?: string[];
  /** For each column, its maximum minus its minimum in the fit; null for a categorical one. */
  ranges: (number | null)[];
  /** Under `gower`, the columns that held categories in the fit. A refit inherits them. */
  categorical?: ColumnKey[];
  /** Under `gower`, the weight of each column. */
  columnWeights?: number[];
  allowMissing?: boolean;
  standardize?: boolean;
  /** With `standardize`, what each column is divided by: its standard deviation, or 1 if that is 0. */
  scale?: number[];
  minCompleteness?: number;
}

/** The index among the table's columns of each key. A number is a position in the input's rows. */
export function findColumnIndices(
  option: string,
  keys: readonly ColumnKey[],
  { names, getters }: CellTable,
): number[] {
  const isSelectedByPosition = names?.every((name) => /^#\d+$/.test(name));
  return keys.map((key) => {
    const name = typeof key === 'number' && isSelectedByPosition ? `#${key}` : key;
    const index = typeof name === 'number' ? name : (names?.indexOf(name) ?? -1);
    if (index >= 0 && index < getters.length) return index;
    const hint = names ? suggestChoice(`${key}`, names) : `expected 0 to ${getters.length - 1}`;
    const message = [{ option }, `: "${key}" is not among the columns used; ${hint}`];
    throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
  });
}

export function resolveColumnWeights(
  option: ColumnWeights | undefined,
  table: CellTable,
): number[] {
  const width = table.getters.length;
  let weights: number[] = Array(width).fill(1);
  if (isList(option)) weights = Array.from(option as ArrayLike<number>);
  else if (option) {
    const values = Object.values(option);
    const indices = findColumnIndices('columnWeights', Object.keys(option), table);
    for (const [entry, index] of indices.entries()) weights[index] = values[entry];
  }
  if (weights.length !== width) {
    const problem = ` has ${weights.length} entries; expected ${width}, one for each column used`;
    throw new ExemplarsError('ERR_SHAPE', [{ option: 'columnWeights' }, problem]);
  }
  if (weights.some((weight) => weight > 0)) return weights;
  throw createOptionError('columnWeights', 'is 0 for every column; expected at least one above 0');
}

/** The weighted standard deviation of the values that are not NaN, or 1 if that is 0. */
export async function computeScale(
  values: Float64Array,
  weights: Float64Array | undefined,
  signal?: AbortSignal,
): Promise<number> {
  let [totalWeight, mean, variance] = [0, 0, 0];
  const addRows = (begin: number, end: number): void => {
    for (let row = begin; row < end; row++) {
      const weight = weights ? weights[row] : 1;
      if (Number.isNaN(values[row]) || !(weight > 0)) continue;
      totalWeight += weight;
      const [share, deviation] = [weight / totalWeight, values[row] - mean];
      mean += share * deviation;
      variance = (1 - share) * (variance + share * deviation * deviation);
    }
  };
  await forEachRangeYielding(values.length, 4, addRows, signal);
  return Math.sqrt(variance) || 1;
}

const numberCell = v.nullable(field.number(-MAX_CELL_MAGNITUDE, MAX_CELL_MAGNITUDE));
const categoryCell = v.nullable(v.union([v.string(), v.boolean(), v.number()], 'a category'));

export function readTableModel(
  model: { items: unknown[]; metricParameters: unknown },
  isGower: boolean,
): ItemModel<TableRow, TableParameters> {
  const readParameters = <Entries extends v.ObjectEntries>(entries: Entries) =>
    readFields(model, { metricParameters: field.object(entries) }).metricParameters;
  const rangeField = field.number(0, 2 * MAX_CELL_MAGNITUDE);
  const { ranges } = readParameters({
    ranges: field.list<number | null>(isGower ? v.nullable(rangeField) : rangeField),
  });
  const width = ranges.length;
  const weightsField = v.pipe(
    field.list(field.number(0, MAX_COLUMN_WEIGHT), width),
    v.check((weights) => weights.some((weight) => weight > 0), 'a weight above 0'),
  );
  const metricParameters = omitUndefined({
    ranges,
    ...readParameters({
      columns: field.optional(field.distinct(field.list(field.string, width))),
      minCompleteness: field.optional(field.number(0, 1)),
    }),
    ...(isGower
      ? readParameters({
          columnWeights: weightsField,
          categorical: field.optional(
            v.array(v.union([field.string, field.integer()], 'a column'), 'a list'),
          ),
        })
      : readParameters({
          allowMissing: field.boolean,
          standardize: field.optional(field.boolean),
          scale: field.optional(field.list(field.number(Number.MIN_VALUE), width)),
        })),
  });
  const cells = ranges.map((range) => (range === null ? categoryCell : numberCell));
  const { columns } = metricParameters;
  const rowField = columns
    ? field.object(Object.fromEntries(columns.map((name, index) => [name, cells[index]])))
    : v.strictTuple(cells, `a list of ${width}`);
  readFields(model, { items: v.array(rowField) });
  return { items: structuredClone(model.items) as TableRow[], metricParameters };
}
