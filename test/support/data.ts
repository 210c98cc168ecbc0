import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** The directory of public data sets with known answers. Tests that need it are skipped without it. */
export const dataDirectory = process.env.EXEMPLARS_DATA;

export const getDataPath = (...parts) => join(dataDirectory, ...parts);

/** A family's `answers.json`, or undefined without the directory. */
export function readAnswers(family) {
  if (!dataDirectory) return undefined;
  return JSON.parse(readFileSync(getDataPath(family, 'answers.json'), 'utf8'));
}

/** A gzipped numeric CSV or IDX file as `{ data, shape }`. */
export function readTable(...parts) {
  const bytes = gunzipSync(readFileSync(getDataPath(...parts)));
  if (parts.at(-1).includes('idx3')) {
    const rows = bytes.readUInt32BE(4);
    return {
      data: new Float32Array(bytes.subarray(16)),
      shape: [rows, (bytes.length - 16) / rows],
    };
  }
  const rows = String(bytes)
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number));
  if (rows[0].some(Number.isNaN)) rows.shift();
  return { data: Float64Array.from(rows.flat()), shape: [rows.length, rows[0].length] };
}
