// Every form of a table, as one function for each column from a row to its cell.

import { forEachItemYielding } from '../../../async/yield.js';
import { createInvalidValueError, ExemplarsError } from '../../../errors.js';
import { isList, isObject } from '../../../schema/option.js';
import { suggestChoice } from '../../../schema/suggest.js';
import { getArrowColumn, isArrowTable, listColumnNames } from '../../arrow.js';
import {
  assertDistinctColumns,
  listItemNames,
  type PackOptions,
  selectColumns,
} from '../../columns.js';
import { createValueReader } from '../../encoded.js';
import type { Layout } from '../../layout.js';
import { countRows, packPoints } from '../../points.js';
import { isRecord } from '../cells.js';

export interface CellTable {
  rowCount: number;
  /** Undefined if the columns have no names. */
  names?: readonly string[];
  getters: ((row: number) => unknown)[];
  /** For each column, whether its source declares that it is categorical. */
  isCategorical?: boolean[];
}

export interface CellOptions extends PackOptions {
  scores?: unknown;
  capacities?: unknown;
  demands?: unknown;
  /** Whether cells may be categories. */
  isMixed: boolean;
  /** Whether a field in `columns` may be absent from every record, as long as some field is not. */
  allowsAbsentFields?: boolean;
}

type Row = Record<string, unknown>;

/** Listing a record's fields costs about this many simple steps. */
const RECORD_STEPS = 64;
/** The type id that apache-arrow and Flechette give a dictionary-encoded column. */
const ARROW_DICTIONARY = -1;

export async function readCells(input: unknown, options: CellOptions): Promise<CellTable> {
  if (isObject(input) && isArrowTable(input) && options.isMixed) {
    const allNames = listColumnNames(input);
    const columns = options.columns ?? omitRowValueFields(allNames, options);
    const { names = allNames } = selectColumns({ columns }, allNames.length, allNames);
    const vectors = names.map((name) => getArrowColumn(input, name));
    const getters = vectors.map((vector) => (row: number) => vector.get(row));
    const isCategorical = vectors.map(({ type }) => type.typeId === ARROW_DICTIONARY);
    return { rowCount: input.numRows, names, getters, isCategorical };
  }
  if (Array.isArray(input) && !options.dtype) {
    const [first] = input;
    if (Array.isArray(first)) return readArrays(input, options);
    if (isScalar(first) && (options.isMixed || typeof first !== 'string')) {
      const { names } = selectColumns(options, 1);
      return { rowCount: input.length, names, getters: [(row) => input[row]] };
    }
    const { isMixed, columns } = options;
    if (isRecord(first) && isMixed) return readRecords(input, options);
    if (isRecord(first) && columns) {
      // A model names the numbers of a vector field as "v[0]" and "v[1]".
      const fields = columns.map((key) =>
        key in first ? `${key}` : `${key}`.replace(/\[\d+\]$/, ''),
      );
      if (fields.every((field) => isScalar(first[field]))) return readRecords(input, options);
      const vector = first[fields[0]];
      if (Array.isArray(vector) && fields.every((field) => field === fields[0])) {
        const vectors = input.map((record) => Object(record)[fields[0]]);
        return readArrays(vectors, {
          ...options,
          columns: listItemNames(fields[0], vector.length),
        });
      }
    }
  }
  return readNumbers(input, options);
}

/**
 * As `readCells`, in the order of a model's `width` columns. Columns are matched by name if they
 * have the model's `names`, and otherwise by position.
 */
export async function readCellsForModel(
  input: unknown,
  options: CellOptions,
  names: readonly string[] | undefined,
  width: number,
): Promise<CellTable> {
  if (countRows(input) === 0) return { rowCount: 0, names, getters: Array(width).fill(() => null) };
  const columns = options.columns ?? names;
  const table = await readCells(input, { ...options, columns, allowsAbsentFields: true });
  if (table.getters.length !== width) {
    const message = `points has ${table.getters.length} columns; expected ${width}, as the model has`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  const getterByName = new Map(table.names?.map((name, column) => [name, table.getters[column]]));
  const matched = names?.flatMap((name) => getterByName.get(name) ?? []);
  const getters = matched?.length === width ? matched : table.getters;
  return { rowCount: table.rowCount, names, getters };
}

/** Whether the input of a model is one record or one array of cells, and not a table. */
export function isSingleRow(
  input: unknown,
  { ranges }: { ranges: readonly unknown[] },
  isMixed: boolean,
): boolean {
  if (!isList(input)) return isRecord(input) && !isTableObject(input);
  const isCell = isScalar(input[0]) && (isMixed || typeof input[0] !== 'string');
  return ranges.length > 1 && input.length > 0 && isCell;
}

/** Tensors and matrices are the objects that hold a list in `data` or `shape`. */
function isTableObject(input: Row): boolean {
  return isArrowTable(input) || isList(input.data) || isList(input.shape);
}

function isScalar(cell: unknown): boolean {
  return !isObject(cell) || cell instanceof Date;
}

function omitRowValueFields(names: Iterable<string>, options: CellOptions): string[] {
  const omitted = [options.weights, options.scores, options.capacities, options.demands];
  return [...names].filter((name) => !omitted.includes(name));
}

async function readArrays(rows: unknown[][], options: CellOptions): Promise<CellTable> {
  const width = rows[0].length;
  const checkRow = (row: number): void => {
    if (isList(rows[row]) && rows[row].length === width) return;
    const expected = `an array of ${width}, as row 0 is`;
    throw createInvalidValueError('ERR_SHAPE', `points: row ${row}`, rows[row], expected);
  };
  await forEachItemYielding(rows.length, 4, checkRow, options.signal);
  const { positions = [...rows[0].keys()], names } = selectColumns(options, width);
  const getters = positions.map((position) => (row: number) => rows[row][position]);
  return { rowCount: rows.length, names, getters };
}

/** A record may omit the fields that it lacks, so the default columns come from all records. */
async function readRecords(records: Row[], options: CellOptions): Promise<CellTable> {
  const fields = new Set<string>();
  const previousFields: string[] = [];
  const listFields = (row: number): void => {
    const record = records[row];
    if (!isObject(record) || isList(record))
      throw createInvalidValueError('ERR_SHAPE', `points: row ${row}`, record, 'an object');
    let position = 0;
    for (const field in record) {
      if (previousFields[position] !== field) fields.add(field);
      previousFields[position++] = field;
    }
  };
  await forEachItemYielding(records.length, RECORD_STEPS, listFields, options.signal);
  const names = options.columns?.map(String) ?? omitRowValueFields(fields, options);
  assertDistinctColumns(names);
  const absent = names.filter((name) => !fields.has(name) && !(name in records[0]));
  if (absent.length > (options.allowsAbsentFields ? Math.max(names.length - 1, 0) : 0)) {
    const message = `points has no column "${absent[0]}"; ${suggestChoice(absent[0], [...fields])}`;
    throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
  }
  const getters = names.map((name) => (row: number) => records[row][name]);
  return { rowCount: records.length, names, getters };
}

/** Any form of points, in which NaN is missing. A `Table` from a file may hold category codes. */
async function readNumbers(input: unknown, options: CellOptions): Promise<CellTable> {
  const { columns, dtype, signal } = options;
  const layout: Layout | undefined = Object(input).layout;
  const textColumn = layout?.labels?.find(({ reason }) => reason === 'text');
  if (options.isMixed && textColumn && !layout?.categories && !columns) {
    throw new ExemplarsError('ERR_AMBIGUOUS', [
      `points was read without its text column "${textColumn.name}"; pass `,
      [{ option: 'metric', value: 'gower' }, ' to readPoints, or name the ', { option: 'columns' }],
    ]);
  }
  const points = await packPoints(input, { columns, dtype, signal });
  const { rows, names, columns: width } = points;
  const readValue = createValueReader(points);
  const positions =
    layout?.categories && selectColumns({ columns }, layout.width, layout.columns).positions;
  const getters = Array.from({ length: width }, (_, column) => {
    const categories = layout?.categories?.[positions?.[column] ?? column];
    const getValue = (row: number): number => readValue(row * width + column);
    return categories ? (row: number) => categories[getValue(row)] : getValue;
  });
  return { rowCount: rows, names, getters };
}
