// Turns the stored numbers of a .npy file into row-major floats.
import { decodeValues } from '../../data/encoded.js';
import type { FloatArray } from '../../matrix.js';
import type { Seekable } from '../seekable.js';
import type { NpyHeader, NpyType } from './header.js';

const DECODERS: Record<NpyType, (stored: ArrayBuffer) => FloatArray> = {
  f2: (stored) => decodeValues({ bytes: new Uint8Array(stored), dtype: 'float16' }),
  f4: (stored) => new Float32Array(stored),
  f8: (stored) => new Float64Array(stored),
  b1: (stored) => new Float32Array(new Uint8Array(stored)),
  i1: (stored) => new Float32Array(new Int8Array(stored)),
  u1: (stored) => new Float32Array(new Uint8Array(stored)),
  i2: (stored) => new Float32Array(new Int16Array(stored)),
  u2: (stored) => new Float32Array(new Uint16Array(stored)),
  i4: (stored) => new Float64Array(new Int32Array(stored)),
  u4: (stored) => new Float64Array(new Uint32Array(stored)),
  i8: (stored) => decodeInt64(new Uint32Array(stored), new Int32Array(stored)),
  u8: (stored) => decodeInt64(new Uint32Array(stored), new Uint32Array(stored)),
};

/** Reads `count` rows from row `first` on. The result is float32 wherever that is exact. */
export async function readRows(
  file: Seekable,
  { offset, type, dtype, itemBytes, isBigEndian, isFortranOrder, shape: [rows, width] }: NpyHeader,
  first: number,
  count: number,
): Promise<FloatArray> {
  const stored = new ArrayBuffer(count * width * itemBytes);
  const bytes = Buffer.from(stored);
  if (isFortranOrder && count < rows) {
    const columnBytes = count * itemBytes;
    for (let column = 0; column < width; column++) {
      const target = bytes.subarray(column * columnBytes, (column + 1) * columnBytes);
      await file.read(target, offset + (column * rows + first) * itemBytes);
    }
  } else {
    await file.read(bytes, offset + first * width * itemBytes);
  }
  if (isBigEndian && itemBytes > 1) bytes[`swap${(8 * itemBytes) as 16 | 32 | 64}`]();
  return dtype ? decodeValues({ bytes, dtype }) : DECODERS[type](stored);
}

/** Copies rows `from` up to `to` out of values that are stored column by column. */
export function transposeRows(
  values: FloatArray,
  width: number,
  from: number,
  to: number,
): FloatArray {
  const rows = values.length / width;
  const result = values.slice(0, (to - from) * width);
  for (let column = 0; column < width; column++) {
    for (let row = from; row < to; row++) {
      result[(row - from) * width + column] = values[column * rows + row];
    }
  }
  return result;
}

function decodeInt64(low: Uint32Array, high: Int32Array | Uint32Array): Float64Array {
  const values = new Float64Array(low.length / 2);
  for (let index = 0; index < values.length; index++)
    values[index] = high[2 * index + 1] * 2 ** 32 + low[2 * index];
  return values;
}
