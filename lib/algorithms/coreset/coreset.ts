import { forEachItemYielding } from '../../async/yield.js';
import { runAdmitted } from '../../data/admission.js';
import { allocateArray, allocateUninitialized } from '../../data/arrays.js';
import { getDatasetDType, packDataset, runOnDataset } from '../../data/dataset.js';
import { getRowBytes, viewValues } from '../../data/encoded.js';
import { attachToJSON } from '../../data/model/json.js';
import type { Points } from '../../data/points.js';
import { Scratch } from '../../data/scratch.js';
import type { StoredPoints } from '../../data/stored.js';
import { createOptionError } from '../../errors.js';
import { type FloatArray, Matrix } from '../../matrix.js';
import type { ColumnKey } from '../../schema/common.js';
import { type CoresetOptions, coresetParameters, coresetSchema } from '../../schema/coreset.js';
import { getDiagnostics, type WithDiagnostics } from '../../schema/diagnostics.js';
import { DTYPES, getDType } from '../../schema/dtypes.js';
import type { ColumnsOf } from '../../schema/fields.js';
import { pickOptions, type ValidatedOptions, validateOptions } from '../../schema/option.js';
import { assertKAtMost } from '../k-range.js';

export interface Coreset extends WithDiagnostics {
  /** Distinct rows of the input, in ascending order. */
  indices: number[];
  /** A weighted sum over the coreset estimates that sum over all rows, without bias. */
  weights: Float64Array;
  /** Copies of those rows, in float32 if the input is. */
  points: Matrix<FloatArray>;
}

/** A small weighted sample that approximates all the points (Mair and Brefeld, 2019). */
export async function coreset<Row extends object = object, Column extends ColumnKey = ColumnKey>(
  points: Points | StoredPoints | readonly Row[],
  rawOptions: CoresetOptions & ColumnsOf<Row, Column>,
): Promise<Coreset> {
  const options = validateOptions(rawOptions, coresetSchema);
  const getOutputBytes = (rows: number, columns: number): number =>
    8 * Math.min(options.size, rows) * (columns + 2);
  const call = () => drawCoreset(points, options);
  return await runAdmitted('coreset', points, options, call, getOutputBytes);
}

async function drawCoreset(
  points: Points | StoredPoints,
  options: ValidatedOptions<typeof coresetSchema>,
): Promise<Coreset> {
  const { size, method, k } = options;
  if (method === 'sensitivity' && k === undefined) {
    throw createOptionError('k', 'is required with the method "sensitivity"');
  }
  const packed = await packDataset(points, options);
  const { rows, columns, names } = packed;
  if (k) assertKAtMost({ min: k, max: k, isRange: false }, rows, 'the number of rows');

  const capacity = Math.min(size, rows);
  const dtype = getDatasetDType(packed);
  const valueCount = capacity * columns;
  // The number of distinct rows is unknown, so a small result is drawn into a reused buffer.
  const scratch = valueCount <= MAX_COPIED_VALUES ? new Scratch() : undefined;
  const bytes = scratch?.allocate(getRowBytes(dtype, valueCount));
  const out = {
    indices: allocateArray(Float64Array, capacity, 'coreset'),
    weights: allocateArray(Float64Array, capacity, 'coreset'),
    values: bytes
      ? (viewValues({ bytes, dtype }) as FloatArray)
      : allocateArray(DTYPES[dtype].ArrayType, valueCount, 'coreset'),
    dtype,
  };
  const request = { points: packed, k: k ?? 1, out, ...pickOptions(options, coresetParameters) };
  const nativeResult = await runOnDataset('coreset', request, options);
  const { count } = nativeResult;
  const values = truncateArray(out.values, count * columns);
  // Not after a rejection, since a cancelled job may still be writing.
  scratch?.release();

  const indices: number[] = [];
  const appendIndex = (index: number) => indices.push(out.indices[index]);
  await forEachItemYielding(count, 1, appendIndex, options.signal);
  return {
    indices,
    weights: attachToJSON(truncateArray(out.weights, count)),
    points: new Matrix(values, [count, columns], names),
    diagnostics: getDiagnostics(nativeResult),
  };
}

/** Copying more values than this would block the event loop, so a view is returned instead. */
const MAX_COPIED_VALUES = 1 << 20;

function truncateArray<T extends FloatArray>(values: T, length: number): T {
  const view = values.subarray(0, length) as T;
  if (length > MAX_COPIED_VALUES) return view;
  const bytes = allocateUninitialized(view.byteLength, 'coreset');
  const copy = viewValues({ bytes, dtype: getDType(values) }) as T;
  copy.set(view);
  return copy;
}
