// Values that are held as little-endian bytes of a dtype. Native code reads them in place; the few
// values that TypeScript needs are decoded here.

import { forEachRangeYielding } from '../async/yield.js';
import type { FloatArray } from '../matrix.js';
import { DTYPES, ELEMENT_BITS, type InputDType } from '../schema/dtypes.js';
import type { EncodedValues, FloatPoints, PackedPoints } from '../schema/requests.js';
import { allocateArray } from './arrays.js';

/** For each exponent of an IEEE 754 half, its unit in the last place. */
const HALF_UNITS = Float64Array.from(
  { length: 32 },
  (_, exponent) => 2 ** (Math.max(exponent, 1) - 25),
);

function decodeHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const sign = 1 - 2 * (bits >> 15);
  if (exponent === 31) return bits & 1023 ? Number.NaN : sign * Infinity;
  return sign * ((bits & 1023) + (exponent === 0 ? 0 : 1024)) * HALF_UNITS[exponent];
}

const floatBits = new Int32Array(1);
const floatValue = new Float32Array(floatBits.buffer);

/** Element `index` of `bytes`. float32 and float64 are viewed as typed arrays instead. */
function decodeElement(bytes: Uint8Array, dtype: InputDType, index: number): number {
  switch (dtype) {
    case 'float16':
      return decodeHalf(bytes[2 * index] | (bytes[2 * index + 1] << 8));
    case 'bfloat16':
      floatBits[0] = (bytes[2 * index] << 16) | (bytes[2 * index + 1] << 24);
      return floatValue[0];
    case 'int8':
      return (bytes[index] << 24) >> 24;
    case 'bit':
      return (bytes[Math.floor(index / 8)] >> (~index & 7)) & 1;
    default:
      return bytes[index];
  }
}

export function isEncoded(values: object): values is EncodedValues {
  return !ArrayBuffer.isView(values) && !Array.isArray(values);
}

export function getRowBytes(dtype: InputDType, columns: number): number {
  return Math.ceil((columns * ELEMENT_BITS[dtype]) / 8);
}

/** Not an integer if the bytes end in the middle of an element. */
export function countElements(values: EncodedValues | ArrayLike<unknown>): number {
  return isEncoded(values) ? (8 * values.bytes.length) / ELEMENT_BITS[values.dtype] : values.length;
}

/** float32 and float64 as a typed array, and other types as they are. `bytes` must be aligned. */
export function viewValues(values: EncodedValues): FloatArray | EncodedValues {
  const { bytes, dtype } = values;
  if (dtype !== 'float32' && dtype !== 'float64') return values;
  const ArrayType = dtype === 'float32' ? Float32Array : Float64Array;
  return new ArrayType(bytes.buffer as ArrayBuffer, bytes.byteOffset, countElements(values));
}

export function isAligned({ bytes, dtype }: EncodedValues): boolean {
  return (8 * bytes.byteOffset) % ELEMENT_BITS[dtype] === 0;
}

/** The first `length` elements, in float32 unless they are float64. The result may be a view. */
export function decodeValues(values: EncodedValues, length = countElements(values)): FloatArray {
  const { bytes, dtype } = values;
  if (ELEMENT_BITS[dtype] >= 32) {
    const aligned = isAligned(values) ? values : { bytes: new Uint8Array(bytes), dtype };
    return viewValues(aligned) as FloatArray;
  }
  const decoded = new Float32Array(length);
  for (let index = 0; index < length; index++) decoded[index] = decodeElement(bytes, dtype, index);
  return decoded;
}

/** A function from a row-major index to the value of `points` there. */
export function createValueReader({
  data,
  columns,
}: Pick<PackedPoints, 'data' | 'columns'>): (index: number) => number {
  if (!isEncoded(data)) return (index) => data[index];
  const { bytes, dtype } = data;
  const padding = dtype === 'bit' ? -columns & 7 : 0;
  if (padding === 0) return (index) => decodeElement(bytes, dtype, index);
  return (index) => decodeElement(bytes, dtype, index + Math.floor(index / columns) * padding);
}

/** The values of one row. The result may be a view. */
export function getRowValues({ data, columns }: PackedPoints, row: number): FloatArray {
  if (!isEncoded(data)) return data.subarray(row * columns, (row + 1) * columns);
  const start = row * getRowBytes(data.dtype, columns);
  return decodeValues({ bytes: data.bytes.subarray(start), dtype: data.dtype }, columns);
}

/** `points`, or a float32 copy of them if they are encoded. */
export async function decodePoints(
  points: PackedPoints,
  signal?: AbortSignal,
): Promise<FloatPoints> {
  const { rows, columns } = points;
  if (!isEncoded(points.data)) return points as FloatPoints;
  const data = allocateArray(DTYPES.float32.ArrayType, rows * columns, 'points');
  const readValue = createValueReader(points);
  const decodeRange = (begin: number, end: number): void => {
    for (let index = begin; index < end; index++) data[index] = readValue(index);
  };
  await forEachRangeYielding(data.length, 1, decodeRange, signal);
  return { ...points, data };
}
