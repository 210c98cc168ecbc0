// Rows with named fields: an array of objects, or an Arrow table.

import { forEachRangeYielding } from '../async/yield.js';
import { createInvalidValueError, createOptionError, ExemplarsError } from '../errors.js';
import { isSpherical } from '../native/metrics.js';
import { isList, isObject } from '../schema/option.js';
import type { PackedPoints } from '../schema/requests.js';
import { suggestChoice } from '../schema/suggest.js';
import type { Numbers } from '../schema/validators.js';
import { allocateArray, convertCell, packNumbers } from './arrays.js';
import * as arrow from './arrow.js';
import { assertDistinctColumns, type Columns, listItemNames, type PackOptions } from './columns.js';
import { findFirstAxis } from './coordinates.js';
import { countElements } from './encoded.js';
import * as geoJson from './geojson.js';
import { CellReader, packRows } from './rows.js';
import { packTensor } from './tensor.js';

type Records = ArrayLike<unknown> | arrow.ArrowTable;

const FIRST_ITEM_NAME = /^(.+)\[0\]$/;

/** Packs the named fields, each of which holds numbers or vectors. */
export async function packRecords(records: Records, options: PackOptions): Promise<PackedPoints> {
  const { metric, dtype, signal } = options;
  const rows = isList(records) ? records.length : records.numRows;
  const fields = listFields(records, options);
  if (isSpherical(metric) && findFirstAxis(fields) === 'latitude') fields.reverse();
  const readers = fields.map(
    (field) => new CellReader(createFieldGetter(records, field, 'points'), dtype, field),
  );
  // 0 stands for a field of single numbers.
  const lengths = readers.map((reader) =>
    reader.findVector(0) ? countElements(reader.readVector(0)) : 0,
  );
  if (fields.length === 1 && lengths[0] > 0) {
    const tensor = !isList(records) && arrow.viewAsTensor(arrow.getArrowColumn(records, fields[0]));
    const packed = await (tensor
      ? packTensor(tensor, { dtype, signal }, true)
      : packRows(readers[0], rows, { ...options, columns: undefined }));
    return { ...packed, names: listItemNames(fields[0], packed.columns) };
  }

  const names = fields.flatMap((field, j) =>
    lengths[j] ? listItemNames(field, lengths[j]) : field,
  );
  const data = allocateArray(Float64Array, rows * names.length, 'points');
  const copyRows = (begin: number, end: number): void => {
    for (let row = begin, offset = begin * names.length; row < end; row++) {
      for (let j = 0; j < readers.length; offset += lengths[j++] || 1) {
        const reader = readers[j];
        const cell = reader.getCell(row);
        if (lengths[j] > 0)
          reader.copyNumbers(row, reader.readNumbers(row, lengths[j], cell), data, offset);
        else
          data[offset] = Number.isFinite(cell)
            ? (cell as number)
            : convertField(reader, row, metric);
      }
    }
  };
  await forEachRangeYielding(rows, 4 * names.length, copyRows, signal);
  return { data, rows, columns: names.length, names };
}

/** Rejects NaN here, where the column's name is known. */
function convertField(reader: CellReader, row: number, metric?: string): number {
  const value = reader.getCell(row);
  if (value === Infinity && (metric === 'cost' || metric === 'precomputed')) return value;
  const location = reader.locate(row);
  if (typeof value === 'number')
    throw createInvalidValueError('ERR_NOT_FINITE', location, value, 'a finite number');
  return convertCell(value, location, row === 0 ? 'a number or a vector' : 'a number');
}

function listFields(records: Records, { columns, weights }: PackOptions): string[] {
  if (!isList(records)) {
    const names = arrow.listColumnNames(records);
    if (!columns) return arrow.chooseArrowColumns(records, weights);
    const keys = columns.map((key) => (typeof key === 'number' ? (names[key] ?? key) : key));
    return collapseItemNames(keys, (name) => names.includes(name));
  }
  if (!columns && geoJson.isGeoJsonRow(records[0])) return [...geoJson.COORDINATE_FIELDS];
  const first = Object(geoJson.getRecordFields(records[0]));
  if (columns) return collapseItemNames(columns, (name) => name in first);
  const findFields = (isKept: (cell: unknown) => boolean): string[] =>
    Object.keys(first).filter((name) => isKept(first[name]));
  const vectors = findFields((cell) => isList(cell) && typeof cell[0] === 'number').slice(0, 1);
  const numbers = findFields((cell) => typeof cell === 'number').slice(0, 8);
  const example = JSON.stringify(vectors.length > 0 ? vectors : numbers);
  throw createOptionError('columns', `is required when rows are objects, for example ${example}`);
}

/** Replaces each run "v[0]", "v[1]", … by "v", unless the records have fields of those names. */
function collapseItemNames(columns: Columns, hasField: (name: string) => boolean): string[] {
  const fields: string[] = [];
  for (let index = 0; index < columns.length; ) {
    const name = String(columns[index++]);
    const field = hasField(name) ? undefined : FIRST_ITEM_NAME.exec(name)?.[1];
    fields.push(field ?? name);
    for (let item = 1; field && columns[index] === `${field}[${item}]`; item++) index++;
  }
  assertDistinctColumns(fields);
  return fields;
}

function createFieldGetter(records: Records, field: string, name: string) {
  if (!isList(records))
    return arrow.createCellGetter(
      arrow.getArrowColumn(records, field),
      `${name}: column "${field}"`,
    );
  const isGeoJson = geoJson.isGeoJsonRow(records[0]);
  return (row: number): unknown => {
    const record = records[row];
    if (isGeoJson && isObject(record)) return geoJson.getGeoJsonField(record, field);
    if (isObject(record)) return (record as Record<string, unknown>)[field];
    throw createInvalidValueError('ERR_SHAPE', `points: row ${row}`, record, 'an object');
  };
}

/**
 * An option such as `weights` as float64: one number for each of the `rows` of `points`, or the
 * name of a field of its records. The caller checks the range of the values.
 */
export async function packRowValues(
  option: string,
  values: Numbers | string,
  points: unknown,
  rows: number,
  signal?: AbortSignal,
): Promise<Float64Array> {
  if (typeof values !== 'string') return packNumbers(option, values, rows, signal);
  if (rows === 0) return new Float64Array(0);
  const input = geoJson.unwrapGeoJson(points);
  const hasRecords = isList(input)
    ? isObject(input[0]) && !isList(input[0])
    : isObject(input) && arrow.isArrowTable(input);
  if (!hasRecords) {
    throw createOptionError(option, `is "${values}", a field's name, but the rows are not objects`);
  }
  const fields = isList(input) && geoJson.getRecordFields(input[0]);
  if (fields && !(values in fields)) {
    const hint = suggestChoice(values, Object.keys(fields));
    const message = [{ option }, `: row 0 has no field "${values}"; ${hint}`];
    throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
  }
  return packNumbers(option, createFieldGetter(input as Records, values, option), rows, signal);
}

/** The option `weights` as float64. Its values are checked natively, off the event loop. */
export async function packWeights(
  input: unknown,
  rows: number,
  { weights, signal }: PackOptions,
): Promise<Float64Array | undefined> {
  return weights ? packRowValues('weights', weights, input, rows, signal) : undefined;
}
