import { countRows } from '../../lib/data/points.js';
import { kMedoids } from '../../lib/index.js';
import { createRandom, createRows } from './random.js';

const toFloatBytes = (Type, values) => Buffer.from(Type.from(values).buffer);

/** IEEE 754 binary16, from its definition. */
export function getHalfValue(bits) {
  const [sign, exponent, fraction] = [bits >> 15, (bits >> 10) & 31, bits & 1023];
  const magnitude = exponent ? 2 ** (exponent - 15) * (1 + fraction / 1024) : fraction * 2 ** -24;
  return sign ? -magnitude : magnitude;
}

/** For each dtype, a random row of `width` values and its bytes. Each of 3 `group`s is a cluster. */
const GENERATORS = {
  float64: (width, random, group) => {
    const values = Array.from({ length: width }, (_, j) => random.normal() + ((j + group) % 3));
    return [values, toFloatBytes(Float64Array, values)];
  },
  float32: (...args) => {
    const values = GENERATORS.float64(...args)[0].map(Math.fround);
    return [values, toFloatBytes(Float32Array, values)];
  },
  float16: (width, random, group) => {
    const getSign = (j) => ((j + group) % 3 === 0 ? 0x8000 : 0);
    const words = Array.from(
      { length: width },
      (_, j) => getSign(j) + 0x3000 + random.nextInt(5e3),
    );
    return [words.map(getHalfValue), toFloatBytes(Uint16Array, words)];
  },
  bfloat16: (...args) => {
    const words = new Uint32Array(Float32Array.from(GENERATORS.float64(...args)[0]).buffer);
    const values = new Float32Array(words.map((word) => word & 0xffff0000).buffer);
    return [
      [...values],
      toFloatBytes(
        Uint16Array,
        words.map((word) => word >>> 16),
      ),
    ];
  },
  int8: (width, random, group) => {
    const getValue = (_, j) => random.nextInt(128) - 64 * ((j + group) % 3);
    const values = Array.from({ length: width }, getValue);
    return [values, toFloatBytes(Int8Array, values)];
  },
  uint8: (...args) => {
    const values = GENERATORS.int8(...args)[0].map((value) => value + 128);
    return [values, Buffer.from(values)];
  },
  bit: (width, random, group) => {
    const getBit = (_, j) => Number(j === 0 || random.uniform() < 0.2 + 0.3 * ((j + group) % 3));
    const values = Array.from({ length: width }, getBit);
    // The padding is random, since it must be ignored.
    const digits = [...values, ...createRows(1, -width & 7, () => random.nextInt(2))[0]].join('');
    return [values, Buffer.from(digits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)))];
  },
};

export const DTYPE_NAMES = Object.keys(GENERATORS);

/** The same points as numbers, as one Buffer for each row, and as a tensor of bytes. */
export function createEncodedPoints(dtype, rowCount, width, seed = 1) {
  const random = createRandom(seed);
  const pairs = Array.from({ length: rowCount }, (_, i) => GENERATORS[dtype](width, random, i % 3));
  const blobs = pairs.map(([, bytes]) => bytes);
  const tensor = { data: new Uint8Array(Buffer.concat(blobs)), shape: [rowCount, width] };
  return { rows: pairs.map(([values]) => values), blobs, tensor };
}

/** The rows as native code reads them: with k as large as possible, each row is a medoid. */
export async function readBack(points, options) {
  return (await kMedoids(points, { ...options, k: countRows(points) })).points.toArray();
}
