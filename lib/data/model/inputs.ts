import { ExemplarsError } from '../../errors.js';
import { isSpherical } from '../../native/metrics.js';
import { isList, isObject } from '../../schema/option.js';
import type { PackedPoints } from '../../schema/requests.js';
import { isArrowVector, isNumericType } from '../arrow.js';
import type { Columns, PackOptions } from '../columns.js';
import { findFirstAxis } from '../coordinates.js';
import { decodePoints } from '../encoded.js';
import { countRows, packPoints } from '../points.js';
import { isUntypedBuffer } from '../values.js';

/** As `packForModel`, but also takes one flat vector, and an empty list, which gives 0 rows. */
export function packForInference(
  points: unknown,
  width: number,
  names: readonly string[] | undefined,
  options: PackOptions,
): Promise<PackedPoints> {
  // For a model of one column, a flat list is points in one dimension.
  if (typeof points === 'string' || (width > 1 && isFlatVector(points)))
    return packForModel([points], width, names, options);
  if (countRows(points) !== 0) return packForModel(points, width, names, options);
  options.signal?.throwIfAborted();
  return Promise.resolve({ data: new Float64Array(0), rows: 0, columns: width });
}

function isFlatVector(points: unknown): boolean {
  if (isList(points)) return typeof points[0] === 'number' || typeof points[0] === 'bigint';
  if (!isObject(points) || countRows(points) === 0) return false;
  if (isArrowVector(points)) return isNumericType(points.type);
  const { dims, shape = dims } = Object(points);
  return isUntypedBuffer(points) || shape?.length === 1;
}

/**
 * Packs points for a model of `width` columns. Where both sides name their columns, they are matched
 * by name; otherwise by position. The option `columns` selects or names the columns of the points.
 */
export async function packForModel(
  points: unknown,
  width: number,
  names: readonly string[] | undefined,
  { columns, dtype, metric, signal }: PackOptions,
): Promise<PackedPoints> {
  const packed = await packPoints(points, { columns: columns ?? names, dtype, metric, signal });
  if (packed.columns !== width) {
    const message = `points has ${packed.columns} columns; expected ${width}, as the model has`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  // Selected columns with the model's names may still be in another order. With other names,
  // they are matched by position.
  const packedNames = packed.names;
  if (!packedNames || !names || packedNames.every((name, index) => name === names[index])) {
    return packed;
  }
  const reorder = async (order: Columns): Promise<PackedPoints> => {
    const { data } = await decodePoints(packed, signal);
    const named = { data, shape: [packed.rows, width], columns: packedNames };
    return packPoints(named, { columns: order, signal });
  };
  const modelNames = new Set(names);
  if (packedNames.every((name) => modelNames.has(name))) return reorder(names);
  // A stored model may have been fitted with its latitude first. Each axis must match the model's.
  const isReversed =
    isSpherical(metric) && findFirstAxis(names) === 'latitude' && findFirstAxis(packedNames);
  return isReversed ? reorder([1, 0]) : packed;
}
