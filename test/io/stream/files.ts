import { createRandom, createRows } from '../../support/random.js';

export { createTempDirectory } from '../support.js';

const DESCR = { Float32Array: '<f4', Float64Array: '<f8', Int16Array: '<i2' };

export function encodeNpyHeader([rows, columns], descr = '<f4') {
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  return Buffer.from(`\x93NUMPY\x01\x00\x76\x00${text.padEnd(117)}\n`, 'latin1');
}

export function encodeNpy(rows, Type = Float32Array) {
  const header = encodeNpyHeader([rows.length, rows[0].length], DESCR[Type.name]);
  return Buffer.concat([header, Buffer.from(Type.from(rows.flat()).buffer)]);
}

export function formatCsv(names, rows) {
  return `${[names, ...rows].map((row) => row.join(',')).join('\n')}\n`;
}

/** Five unequal clusters, in values that float32 and text both hold exactly. */
export function createClusters(rows, columns, seed = 1) {
  const { normal, nextInt } = createRandom(seed);
  const centres = createRows(5, columns, () => 3 + 4 * normal());
  return Array.from({ length: rows }, () =>
    centres[Math.min(nextInt(7), 4)].map((centre) => Math.round(1024 * (centre + normal())) / 1024),
  );
}

/** `rows`, cut before each of `cuts`. */
export function splitRows(rows, cuts) {
  return [0, ...cuts].map((start, index) => rows.slice(start, cuts[index]));
}
