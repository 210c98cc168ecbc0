// The tables and vectors of apache-arrow and Flechette, which are recognized by their structure.

import { createOptionError, ExemplarsError } from '../errors.js';
import { isList, isObject } from '../schema/option.js';
import { suggestChoice } from '../schema/suggest.js';
import type { DeclaredType } from './values.js';

interface ArrowType {
  readonly typeId: number;
  readonly precision?: number;
  readonly children?: readonly { readonly type: ArrowType }[] | null;
}

/** A `Vector` of apache-arrow, or a `Column` of Flechette. */
export interface ArrowVector {
  readonly length: number;
  readonly nullCount: number;
  readonly type: { readonly typeId: number };
  readonly data: readonly unknown[];
  get(index: number): unknown;
}

/** A `Table` or `RecordBatch` of apache-arrow, or a `Table` of Flechette. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChild(name: never): unknown;
}

interface Chunk {
  nullCount: number;
  stride: number;
  values?: unknown;
  children: Chunk[];
}

/** A tensor, whose `data` may also be an array with nulls. */
interface ArrowValues {
  data: ArrayLike<unknown>;
  shape: number[];
  type: DeclaredType;
}

/** From the enum `Type` of Arrow's Schema.fbs. */
const [INT, FLOAT, FIXED_SIZE_LIST] = [2, 3, 16];
const LIST_TYPES = [12, FIXED_SIZE_LIST, 21, 25, 26];
const BINARY_TYPES = [4, 15, 19, 23];
const TEXT_TYPES = [5, 20, 24];
const HALF_PRECISION = 0;

const ID_NAME = /(^|[ _])(id|ID|index)$|[a-z]I[dD]$|^_/;

export function isArrowVector(value: object): value is ArrowVector {
  const { type, data, get } = value as ArrowVector;
  return typeof get === 'function' && typeof type?.typeId === 'number' && Array.isArray(data);
}

export function isArrowTable(value: object): value is ArrowTable {
  const { getChild, schema } = value as ArrowTable;
  return typeof getChild === 'function' && Array.isArray(schema?.fields);
}

export const isNumericType = ({ typeId }: ArrowType): boolean => typeId === INT || typeId === FLOAT;

function isNumericListType({ typeId, children }: ArrowType): boolean {
  return LIST_TYPES.includes(typeId) && !!children && isNumericType(children[0].type);
}

function isVectorType(type: ArrowType): boolean {
  return isNumericListType(type) || BINARY_TYPES.includes(type.typeId);
}

function getElementType({ typeId, precision }: ArrowType): DeclaredType {
  return typeId === FLOAT && precision === HALF_PRECISION ? 'float16' : 'integer';
}

/** A vector of numbers or of fixed-size lists, without a copy, if it is one chunk with no null. */
export function viewAsTensor(vector: ArrowVector): ArrowValues | undefined {
  const type: ArrowType = vector.type;
  const [chunk] = vector.data as Chunk[];
  if (vector.data.length !== 1 || vector.nullCount > 0) return undefined;
  const isMatrix = type.typeId === FIXED_SIZE_LIST;
  const elementType = isMatrix ? type.children?.[0].type : type;
  const { values, nullCount } = isMatrix ? chunk.children[0] : chunk;
  if (!elementType || !isNumericType(elementType) || nullCount > 0 || !isList(values))
    return undefined;
  const shape = isMatrix ? [vector.length, chunk.stride] : [vector.length];
  const data = (values as Uint8Array).subarray(0, vector.length * (shape[1] ?? 1));
  return { data, shape, type: getElementType(elementType) };
}

/** One row, which apache-arrow gives as a vector of numbers. */
export function readArrowRow(vector: ArrowVector): ArrowValues | undefined {
  if (!isNumericType(vector.type)) return undefined;
  const { length } = vector;
  const getCells = (): unknown[] => Array.from({ length }, (_, index) => vector.get(index));
  return viewAsTensor(vector) ?? { data: getCells(), shape: [length], type: 'integer' };
}

/** Reads the cells of a column. Rejects types such as decimals, whose cells would be misread. */
export function createCellGetter(vector: ArrowVector, location: string): (row: number) => unknown {
  const type: ArrowType = vector.type;
  if (!isNumericType(type) && !isVectorType(type) && !TEXT_TYPES.includes(type.typeId)) {
    const expected = 'integers, floats, lists of them, binary or text';
    const message = `${location} has the Arrow type id ${type.typeId}; expected ${expected}`;
    throw new ExemplarsError('ERR_NOT_A_NUMBER', message);
  }
  if (!isNumericListType(type)) return (row) => vector.get(row);
  // Flechette gives a list as a typed array, whose elements are known to be numbers.
  return (row) => {
    const cell = vector.get(row);
    return isList(cell) ? { data: cell, shape: [cell.length] } : cell;
  };
}

export function getArrowColumn(table: ArrowTable, name: string): ArrowVector {
  const column = table.getChild(name as never);
  if (isObject(column)) return column as ArrowVector;
  const message = `points has no column "${name}"; ${suggestChoice(name, listColumnNames(table))}`;
  throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
}

export function listColumnNames(table: ArrowTable): string[] {
  return table.schema.fields.map(({ name }) => name);
}

/** The only column of vectors, or else all columns if they are all numbers and none is an id. */
export function chooseArrowColumns(table: ArrowTable, weights: unknown): string[] {
  const names = listColumnNames(table).filter((name) => name !== weights);
  const filterByType = (isKept: (type: ArrowType) => boolean): string[] =>
    names.filter((name) => isKept(getArrowColumn(table, name).type));
  const lists = filterByType(isNumericListType);
  const vectors = lists.length > 0 ? lists : filterByType(isVectorType);
  if (vectors.length === 1) return vectors;
  const numbers = filterByType(isNumericType).filter((name) => !ID_NAME.test(name));
  if (numbers.length === names.length && names.length > 0) return numbers;
  const example = JSON.stringify(vectors.length > 0 ? [vectors[0]] : numbers.slice(0, 8));
  throw createOptionError('columns', `is required for this Arrow table, for example ${example}`);
}
