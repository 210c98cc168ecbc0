// Readers for clean benchmark files. They share no code with the readers under test.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Points } from './points.js';

/** Thrown by a loader whose data is not on this machine. The harness skips the case. */
export class MissingData extends Error {}

/** A file in the folder given as `--data`. */
export function dataFile(path: string): string {
  const folder = process.env.EXEMPLARS_DATA;
  if (folder && existsSync(resolve(folder, path))) return resolve(folder, path);
  throw new MissingData(`needs --data DIR with ${path}`);
}

export function debianFile(debianPackage: string, path: string): string {
  if (existsSync(path)) return path;
  throw new MissingData(`needs ${path}, from Debian's ${debianPackage}`);
}

/** A file's bytes, unzipped if its name ends in `.gz`. */
export function readBytes(path: string): Buffer {
  return path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path);
}

/** A CSV file of numbers, with or without a header. */
export function readCsv(path: string): Points<Float64Array> {
  const lines = readBytes(path).toString().trim().split('\n');
  if (Number.isNaN(Number.parseFloat(lines[0]))) lines.shift();
  const d = lines[0].split(',').length;
  const data = new Float64Array(lines.length * d);
  for (const [row, line] of lines.entries()) data.set(line.split(',').map(Number), row * d);
  return { data, shape: [lines.length, d] };
}

/** An IDX file of byte images, one row an image, with values from 0 to 255. */
export function readIdxImages(path: string): Points<Float32Array> {
  const bytes = readBytes(path);
  const [n, height, width] = [4, 8, 12].map((offset) => bytes.readUInt32BE(offset));
  return { data: new Float32Array(bytes.subarray(16)), shape: [n, height * width] };
}

/** Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017): 10,000 test or 60,000 training images. */
export function fashionMnist(part: 't10k' | 'train' = 't10k'): Points<Float32Array> {
  const path = `/usr/share/datasets/fashion-mnist/${part}-images-idx3-ubyte.gz`;
  return readIdxImages(debianFile('dataset-fashion-mnist', path));
}
