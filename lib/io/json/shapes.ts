// The ways in which JSON holds a table, each turned into names and rows of cells.

import { COORDINATE_FIELDS, getPosition, isGeoJsonRow, unwrapGeoJson } from '../../data/geojson.js';
import type { Message } from '../../errors.js';
import { ExemplarsError } from '../../errors.js';
import { checkColumnCount } from '../limits.js';
import { referToOption } from '../messages.js';
import { isMissing, isNumeric } from '../table/cells.js';
import { type Cells, findMode } from '../table/fields.js';

type JsonObject = Record<string, unknown>;

export interface Shape {
  titles: (string | undefined)[];
  /** Whether the first row is the names. */
  hasHeader?: boolean;
  isGeoJson?: boolean;
  /** A row's cells, or what is wrong with it. */
  getCells(row: unknown, onUnknownKey?: KeyHandler): Cells | string;
}

/** Called for each value that is not missing and whose key the sample lacked. */
type KeyHandler = (title: string, value: unknown) => void;

/** Objects nested deeper than this are labels, not further columns. */
const MAX_FIELD_DEPTH = 4;

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** With `isArrayOneCell`, a row that is an array is one set or series, of any length. */
export function findShape(file: string, sample: readonly unknown[], isArrayOneCell = false): Shape {
  const arrays = sample.filter(Array.isArray);
  const objects = sample.filter(isObject);
  if (2 * objects.filter(isGeoJsonRow).length > sample.length) {
    const properties = objects.map((feature) => feature.properties).filter(isObject);
    return createFeatureShape(objects, createRecordShape(file, properties));
  }
  if (objects.length > arrays.length) return createRecordShape(file, objects);
  if (arrays.length > 0 && !isArrayOneCell) return createArrayShape(file, arrays);
  return { titles: [undefined], getCells: (value) => [value] };
}

function createArrayShape(file: string, sample: readonly unknown[][]): Shape {
  const [first, second] = sample;
  const width =
    sample.length === 2 ? first.length : (findMode(sample.map((row) => row.length)) ?? 0);
  checkColumnCount(file, width);
  const isName = (cell: unknown): boolean => typeof cell === 'string' && !isNumeric(cell);
  const hasHeader = first.length === width && first.every(isName) && second?.some(isNumeric);
  return {
    titles: hasHeader ? (first as string[]) : Array(width).fill(undefined),
    hasHeader,
    getCells(row) {
      if (!Array.isArray(row)) return ' is not an array, as the other rows are';
      return row.length === width ? row : ` has ${row.length} values; expected ${width}`;
    },
  };
}

/** GeoJSON. `properties` is the shape of the features' properties. */
function createFeatureShape(sample: readonly object[], properties: Shape): Shape {
  const hasId = sample.some((feature) => 'id' in feature) && !properties.titles.includes('id');
  return {
    titles: [...COORDINATE_FIELDS, ...(hasId ? ['id'] : []), ...properties.titles],
    isGeoJson: true,
    getCells(feature, onUnknownKey) {
      if (!isObject(feature)) return ' is not a feature, as the other rows are';
      const cells = properties.getCells(Object(feature).properties ?? {}, onUnknownKey);
      if (typeof cells === 'string') return ' has properties that are not an object';
      const position = getPosition(feature);
      const coordinates = [0, 1].map((axis) =>
        typeof position === 'object' ? position[axis] : position,
      );
      return [...coordinates, ...(hasId ? [Object(feature).id] : []), ...Array.from(cells)];
    },
  };
}

/** For each key, its column's position, the keys nested in it, or in different records both. */
type KeyTree = Map<string, { position?: number; inner?: KeyTree }>;

/** Nested fields become columns such as "position.x". */
function createRecordShape(file: string, sample: readonly JsonObject[]): Shape {
  const titles: string[] = [];
  const addKeys = (record: JsonObject, tree: KeyTree, path: string[]): void => {
    for (const [key, value] of Object.entries(record)) {
      const entry = tree.get(key) ?? {};
      tree.set(key, entry);
      if (isObject(value) && path.length + 1 < MAX_FIELD_DEPTH) {
        entry.inner ??= new Map();
        addKeys(value, entry.inner, [...path, key]);
      } else {
        entry.position ??= titles.push([...path, key].join('.').trim()) - 1;
        checkColumnCount(file, titles.length);
      }
    }
  };
  const root: KeyTree = new Map();
  for (const record of sample) addKeys(record, root, []);
  return {
    titles,
    getCells: (row, onUnknownKey) =>
      isObject(row)
        ? fillCells(row, root, [], [], onUnknownKey)
        : ' is not an object, as the other rows are',
  };
}

function fillCells(
  record: JsonObject,
  tree: KeyTree | undefined,
  path: string[],
  cells: unknown[],
  onUnknownKey?: KeyHandler,
): unknown[] {
  for (const key of Object.keys(record)) {
    const [entry, value] = [tree?.get(key), record[key]];
    if (entry?.position !== undefined) cells[entry.position] = value;
    if (isObject(value) && path.length + 1 < MAX_FIELD_DEPTH) {
      fillCells(value, entry?.inner, [...path, key], cells, onUnknownKey);
    } else if (entry?.position === undefined && !isMissing(value)) {
      onUnknownKey?.([...path, key].join('.').trim(), value);
    }
  }
  return cells;
}

/** The rows of a file that is one value and no array of rows, such as `{ "data": [...] }`. */
export function extractRows(file: string, root: unknown, columnsAreNamed: boolean): unknown[] {
  const members = unwrapGeoJson(root);
  if (Array.isArray(members)) return members;
  if (!isObject(root) || isGeoJsonRow(root)) return [root];
  const { columns, data } = root;
  // pandas' "split".
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row) => Object.fromEntries(row.map((cell, index) => [columns[index], cell])));
  }
  const shape = root.shape ?? root.dims;
  if (Array.isArray(shape) && Array.isArray(data) && shape.length === 2 && shape[1] >= 1) {
    if (data.length !== shape[0] * shape[1])
      throw createAmbiguityError(file, 'its data do not fit its shape');
    return Array.from({ length: shape[0] }, (_, index) =>
      data.slice(index * shape[1], (index + 1) * shape[1]),
    );
  }
  const entries = Object.entries(root);
  const arrays = entries.filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const tables = arrays.filter(([, [first]]) => typeof first === 'object' && first !== null);
  const areColumns =
    arrays.length > 1 && new Set(arrays.map(([, items]) => items.length)).size === 1;
  if (areColumns && !tables.some(([, [first]]) => isObject(first))) {
    // Nothing distinguishes { "x": [1, 2], "y": [3, 4] } from { "cat": [1, 2], "dog": [3, 4] }.
    if (columnsAreNamed || !arrays.every(([, [first]]) => isNumeric(first))) {
      return transposeColumns(arrays, Object.keys(arrays[0][1]));
    }
    throw createAmbiguityError(file, [
      'its arrays could be columns or rows; if columns, list them in ',
      referToOption('columns'),
    ]);
  }
  if (tables.length === 1) return tables[0][1];
  if (tables.length > 1) {
    throw createAmbiguityError(
      file,
      `both "${tables[0][0]}" and "${tables[1][0]}" hold rows; extract one`,
    );
  }
  return entries.length > 0 && entries.every(([, value]) => isObject(value))
    ? extractKeyedRows(entries as [string, JsonObject][])
    : [root];
}

/** An object of objects: pandas' default if the inner keys are row numbers, else rows by key. */
function extractKeyedRows(entries: [string, JsonObject][]): unknown[] {
  const inner = Object.keys(entries[0][1]);
  const isFull = entries.every(([, cells]) => Object.keys(cells).length === inner.length);
  if (isFull && inner.every((key) => /^\d+$/.test(key))) return transposeColumns(entries, inner);
  return entries.map(([key, record]) => ({ key, ...record }));
}

function transposeColumns(columns: [string, object][], rows: string[]): JsonObject[] {
  return rows.map((row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, (cells as JsonObject)[row]])),
  );
}

function createAmbiguityError(file: string, reason: Message): ExemplarsError {
  return new ExemplarsError('ERR_AMBIGUOUS', [`${file}: `, reason]);
}
