import { createInvalidValueError, ExemplarsError } from '../errors.js';
import { Matrix } from '../matrix.js';
import { isList, isObject } from '../schema/option.js';
import type { PackedPoints } from '../schema/requests.js';
import type { Numbers } from '../schema/validators.js';
import * as arrow from './arrow.js';
import type { PackOptions } from './columns.js';
import { type GeoJsonPoints, unwrapGeoJson } from './geojson.js';
import * as libraries from './libraries.js';
import { packRecords, packWeights } from './records.js';
import { CellReader, packRows } from './rows.js';
import { createNeedsMemoryError, StoredPoints } from './stored.js';
import { type EncodedTensor, packFlatList, packTensor, type Tensor } from './tensor.js';
import { findTriangle } from './triangle.js';
import { isUntypedBuffer } from './values.js';

/** Every in-memory form of points. Rows are samples; a flat list is 1-D points. */
export type Points =
  | Tensor
  | EncodedTensor
  | Numbers
  | ArrayBufferLike
  | readonly (Numbers | object | string)[]
  | GeoJsonPoints
  | arrow.ArrowTable
  | arrow.ArrowVector
  | libraries.TensorFlowTensor
  | libraries.MlMatrix;

/**
 * Converts points to row-major form, in place where possible. Shapes and types are checked here;
 * NaN and ranges are left to the native job, off the event loop.
 */
export async function packPoints(points: unknown, options: PackOptions): Promise<PackedPoints> {
  return packPointsEagerly(points, options);
}

/** Returns no promise if nothing is copied, since each is measurable in a call of microseconds. */
export function packPointsEagerly(
  points: unknown,
  options: PackOptions,
): PackedPoints | Promise<PackedPoints> {
  const { weights, metric, signal } = options;
  signal?.throwIfAborted();
  const values = packValues(points, options);
  if (!weights && metric !== 'precomputed') return values;
  return Promise.resolve(values).then(async (packed) => {
    packed.weights = await packWeights(points, packed.rows, options);
    if (metric === 'precomputed') packed.triangle = await findTriangle(packed, signal);
    return packed;
  });
}

/** `options`, with `weights` defaulting to those of a `Table` that was read with `weights`. */
export function applyTableWeights<Options extends PackOptions>(
  points: unknown,
  options: Options,
): Options {
  const weights = points instanceof Matrix && 'weights' in points && points.weights;
  return weights && !options.weights ? { ...options, weights } : options;
}

/** The number of rows of points in any form, or NaN. It validates nothing. */
export function countRows(points: unknown): number {
  if (!isObject(points)) return Number.NaN;
  const { dims, shape = dims, numRows, length, rows } = Object(unwrapGeoJson(points));
  return Number(
    isList(shape) ? shape[0] : (numRows ?? length ?? (Number.isInteger(rows) ? rows : Number.NaN)),
  );
}

function packValues(points: unknown, options: PackOptions): PackedPoints | Promise<PackedPoints> {
  if (points instanceof StoredPoints) {
    const remedy = 'use readPoints, or make it on each of their blocks()';
    throw createNeedsMemoryError('this call', remedy);
  }
  if (isObject(points)) {
    if (countRows(points) === 0)
      throw new ExemplarsError('ERR_EMPTY', 'points has no rows; expected at least one');
    const members = unwrapGeoJson(points);
    if (isList(members)) return packList(members, options);
    if (libraries.isTensorFlowTensor(points))
      return packTensor(libraries.readTensorFlowTensor(points), options);
    if (libraries.isMlMatrix(points)) {
      const reader = new CellReader(libraries.createRowGetter(points), options.dtype);
      return packRows(reader, points.rows, options);
    }
    if (arrow.isArrowTable(points)) return packRecords(points, options);
    if (arrow.isArrowVector(points)) return packArrowVector(points, options);
    if ('data' in points) return packTensor(points as Tensor, options);
    if (isUntypedBuffer(points)) return packFlatList(points, options);
  }
  const expected = 'an array of rows or { data, shape }';
  throw createInvalidValueError('ERR_INVALID_INPUT', 'points', points, expected);
}

function packList(list: ArrayLike<unknown>, options: PackOptions) {
  const first = list[0];
  if (typeof first === 'number') return packFlatList(list, options);
  const reader = new CellReader((row) => list[row], options.dtype);
  const field = options.columns?.[0];
  const hasField = isObject(first) && !isList(first) && field !== undefined && field in first;
  if (!hasField && (isList(first) || reader.findVector(0)))
    return packRows(reader, list.length, options);
  if (isObject(first)) return packRecords(list, options);
  // A missing first row is reported as such, and not as a missing number.
  const hasRows = options.dtype || isObject(list[1]) || String(list[1]).startsWith('[');
  return hasRows ? packRows(reader, list.length, options) : packFlatList(list, options);
}

function packArrowVector(vector: arrow.ArrowVector, options: PackOptions) {
  const tensor = arrow.viewAsTensor(vector) ?? arrow.readArrowRow(vector);
  if (tensor) return packTensor(tensor, options, true);
  const reader = new CellReader(arrow.createCellGetter(vector, 'points'), options.dtype);
  return packRows(reader, vector.length, options);
}
