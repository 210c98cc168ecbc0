import { types } from 'node:util';
import { forEachRangeYielding } from '../async/yield.js';
import { createInvalidValueError, ExemplarsError } from '../errors.js';
import { getMetricTraits } from '../native/metrics.js';
import { DTYPES, ELEMENT_BITS } from '../schema/dtypes.js';
import { isList } from '../schema/option.js';
import type { EncodedValues, PackedPoints } from '../schema/requests.js';
import { allocateArray, allocateUninitialized, convertCell, isBorrowable } from './arrays.js';
import { type PackOptions, selectColumns } from './columns.js';
import {
  countElements,
  createValueReader,
  getRowBytes,
  isAligned,
  isEncoded,
  viewValues,
} from './encoded.js';
import { getDeclaredType, readValues, type Values } from './values.js';

/** A flat array with its shape, as ONNX Runtime, transformers.js and ndarray libraries give it. */
export interface Tensor {
  readonly data: ArrayLike<unknown>;
  readonly shape?: readonly number[];
  readonly dims?: readonly number[];
  /** The columns' names. */
  readonly columns?: readonly string[];
}

/** A tensor whose `data` may also be bytes or base64, of the option `dtype` or of its own type. */
export interface EncodedTensor extends Omit<Tensor, 'data'> {
  readonly data: Tensor['data'] | ArrayBufferLike | ArrayBufferView;
  readonly type?: string;
  readonly dtype?: string;
}

/** The fields by which libraries declare that a tensor is not plain row-major numbers. */
interface TensorLayout {
  stride?: readonly number[];
  strides?: readonly number[];
  offset?: number;
  order?: unknown;
  fortranOrder?: boolean;
  fortran_order?: boolean;
  type?: unknown;
  dtype?: unknown;
}

/** Validates the tensor, and resolves its layout and the columns to keep. */
function planPacking(tensor: EncodedTensor & TensorLayout, options: PackOptions, isTyped: boolean) {
  const declaredType = getDeclaredType(tensor);
  const source = readValues(tensor.data, () => 'points.data', options.dtype, declaredType);
  if (!source) {
    throw createInvalidValueError('ERR_INVALID_INPUT', 'points.data', tensor.data, 'a typed array');
  }
  let [rows, width] = readShape(tensor, options.metric);
  let length = countElements(source);
  if (isEncoded(source) && source.dtype === 'bit') {
    // A library's tensor of packed bits has its shape in bytes.
    if (isTyped || declaredType === 'int8' || declaredType === 'uint8') width *= 8;
    assertBitShape(tensor, source, rows, width);
    length = rows * width;
  }
  const { offset, rowStride, columnStride } = readLayout(tensor, length, rows, width);
  const { positions, names } = selectColumns(options, width, readNames(tensor, width));
  const isRowMajor = (rowStride === width || rows === 1) && (columnStride === 1 || width === 1);
  const isContiguous = isRowMajor && !positions;
  return { source, isContiguous, rows, width, offset, rowStride, columnStride, positions, names };
}

function canBorrow(source: Values): boolean {
  if (!isEncoded(source)) return isBorrowable(source);
  return isAligned(source) && !(source.bytes.buffer as ArrayBuffer).resizable;
}

export function isReadInPlace(tensor: EncodedTensor, options: PackOptions): boolean {
  if (!ArrayBuffer.isView(tensor.data) && !types.isAnyArrayBuffer(tensor.data)) return false;
  const { source, isContiguous } = planPacking(tensor, options, false);
  return isContiguous && canBorrow(source);
}

/** `isTyped` says that the shape counts the elements of `data`, whatever `dtype` they encode. */
export function packTensor(
  tensor: EncodedTensor,
  options: PackOptions,
  isTyped = false,
): PackedPoints | Promise<PackedPoints> {
  const plan = planPacking(tensor, options, isTyped);
  const { source, isContiguous, rows, width, offset, positions, names } = plan;
  const withData = (data: PackedPoints['data']): PackedPoints => ({
    data,
    rows,
    columns: positions?.length ?? width,
    names,
  });
  if (isContiguous && isBorrowable(source)) {
    const isWhole = source.length === rows * width;
    return withData(isWhole ? source : source.subarray(offset, offset + rows * width));
  }
  if (!isContiguous || !isEncoded(source)) return copyCells(plan, options.signal).then(withData);
  const { dtype } = source;
  const start = getRowBytes(dtype, offset);
  const bytes = source.bytes.subarray(start, start + rows * getRowBytes(dtype, width));
  if (canBorrow(source)) return withData(viewValues({ bytes, dtype }));
  return copyBytes({ bytes, dtype }, options.signal).then(withData);
}

/** Points in one dimension. */
export function packFlatList(
  list: EncodedTensor['data'],
  options: PackOptions,
): PackedPoints | Promise<PackedPoints> {
  const declaredType = Buffer.isBuffer(list) ? undefined : 'integer';
  const values = readValues(list, () => 'points', options.dtype, declaredType) as Values;
  if (options.dtype === 'bit') {
    const message = 'points is a flat list of bits; pass { data, shape: [rows, columns] }';
    throw new ExemplarsError('ERR_AMBIGUOUS', message);
  }
  return packTensor({ data: list, shape: [countElements(values)] }, options);
}

async function copyBytes({ bytes, dtype }: EncodedValues, signal?: AbortSignal) {
  const copy = allocateUninitialized(bytes.length, 'points');
  const copyRange = (begin: number, end: number): void => {
    copy.set(bytes.subarray(begin, end), begin);
    if (bytes.length < end) throw new ExemplarsError('ERR_INPUT_CHANGED', 'points.data has shrunk');
  };
  await forEachRangeYielding(copy.length, 1, copyRange, signal);
  return viewValues({ bytes: copy, dtype });
}

/** Gathers the cells of a strided tensor, or its selected columns, as floats. */
async function copyCells(plan: ReturnType<typeof planPacking>, signal?: AbortSignal) {
  const { source, rows, width, offset, rowStride, columnStride, positions } = plan;
  const columnCount = positions?.length ?? width;
  let getCell = (index: number): unknown => (source as ArrayLike<unknown>)[index];
  let isNarrow = types.isFloat32Array(source) || (source as Uint8Array).BYTES_PER_ELEMENT <= 2;
  if (isEncoded(source)) {
    const data = isAligned(source) ? viewValues(source) : await copyBytes(source, signal);
    getCell = createValueReader({ data, columns: width });
    isNarrow = ELEMENT_BITS[source.dtype] <= 32;
  }
  const { ArrayType } = DTYPES[isNarrow ? 'float32' : 'float64'];
  const data = allocateArray(ArrayType, rows * columnCount, 'points');
  const copyRows = (begin: number, end: number): void => {
    for (let i = begin; i < end; i++) {
      for (let j = 0; j < columnCount; j++) {
        const column = positions ? positions[j] : j;
        const cell = getCell(offset + i * rowStride + column * columnStride);
        data[i * columnCount + j] =
          typeof cell === 'number' ? cell : convertCell(cell, `points: row ${i}, column ${column}`);
      }
    }
  };
  await forEachRangeYielding(rows, columnCount, copyRows, signal);
  return data;
}

function assertBitShape(
  { offset, stride, strides = stride }: TensorLayout,
  { bytes }: EncodedValues,
  rows: number,
  width: number,
): void {
  const rowBytes = getRowBytes('bit', width);
  const isStrided = offset || (isList(strides) && (strides[0] !== width || strides[1] !== 1));
  if (isStrided) throw new ExemplarsError('ERR_SHAPE', 'points: packed bits cannot have strides');
  if (bytes.length === rows * rowBytes) return;
  const hint =
    bytes.length === rows * width ? `. The shape counts bits: [${rows}, ${8 * width}]` : '';
  const expected = `${rows * rowBytes}, for ${rows} rows of ${width} bits in ${rowBytes} bytes each`;
  const message = `points.data has ${bytes.length} bytes; expected ${expected}${hint}`;
  throw new ExemplarsError('ERR_SHAPE', message);
}

function readShape(tensor: EncodedTensor, metric?: string): [rows: number, columns: number] {
  const shape = tensor.shape ?? tensor.dims;
  const name = tensor.dims && !tensor.shape ? 'points.dims' : 'points.shape';
  if (!isList(shape)) throw createInvalidValueError('ERR_SHAPE', name, shape, '[rows, columns]');
  const [rows, columns = 1] = shape;
  const isCount = (size: number): boolean => Number.isSafeInteger(size) && size >= 0;
  if (shape.length > 2 || !isCount(rows) || !isCount(columns)) {
    const message = `${name} is [${shape.slice(0, 8).join(', ')}]; expected [rows, columns]`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  if (rows === 0 || columns === 0) {
    const message = `points has no ${rows === 0 ? 'rows' : 'columns'}; expected at least one`;
    throw new ExemplarsError('ERR_EMPTY', message);
  }
  // In one dimension a cosine is only a sign, so this is one vector or a matrix without its shape.
  if (shape.length === 1 && getMetricTraits(metric)?.mapping === 'normalize') {
    const message =
      `points is a flat list of ${rows} values, and metric "${metric}" needs vectors; ` +
      'pass { data, shape: [rows, columns] }, or [vector] for one row';
    throw new ExemplarsError('ERR_AMBIGUOUS', message);
  }
  return [rows, columns];
}

function readLayout(tensor: TensorLayout, length: number, rows: number, columns: number) {
  const { offset = 0, order, strides = tensor.stride } = tensor;
  // transformers.js has stride(), a method, and is always row-major.
  const declaredStrides = isList(strides) ? strides : undefined;
  const isColumnMajor =
    tensor.fortranOrder || tensor.fortran_order || order === 'column-major' || order === 'F';
  const [rowStride, columnStride = 1] =
    declaredStrides ?? (isColumnMajor ? [1, rows] : [columns, 1]);

  const extents = [rowStride * (rows - 1), columnStride * (columns - 1)];
  const minIndex = offset + Math.min(extents[0], 0) + Math.min(extents[1], 0);
  const maxIndex = offset + Math.max(extents[0], 0) + Math.max(extents[1], 0);
  const isView = declaredStrides !== undefined || offset !== 0;
  const isInBounds = isView
    ? [offset, rowStride, columnStride].every(Number.isInteger) &&
      minIndex >= 0 &&
      maxIndex < length
    : length === rows * columns;
  if (!isInBounds) {
    const layout = isView ? `, offset ${offset} and strides [${rowStride}, ${columnStride}]` : '';
    const message = `points.data has ${length} values, which does not match the shape [${rows}, ${columns}]${layout}`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  return { offset, rowStride, columnStride };
}

function readNames({ columns }: EncodedTensor, width: number): readonly string[] | undefined {
  if (!Array.isArray(columns)) return undefined;
  if (columns.length !== width) {
    throw createInvalidValueError('ERR_SHAPE', 'points.columns', columns, `${width} names`);
  }
  return columns.map(String);
}
