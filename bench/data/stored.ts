// Files of generated points, written block by block and deleted when the run ends.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gaussian, random, uniform } from './generate.js';
import type { Points } from './points.js';

const CLUSTERS = 8;
const NOISE_VALUES = 2 ** 16;
const BLOCK_VALUES = 2 ** 20;

let folder: string | undefined;

/** A .npy file of float32 points in overlapping normal clusters. */
export function clusterFile(rows: number, columns: number): string {
  const path = getTemporaryPath(`${rows}x${columns}.npy`);
  if (!existsSync(path)) write(path, rows, columns);
  return path;
}

/** Writes the points to a .npy file, which the next call overwrites, and returns its path. */
export function writePointsFile({ data, shape }: Points): string {
  const path = getTemporaryPath('points.npy');
  writeFileSync(path, createNpyHeader(shape, data.BYTES_PER_ELEMENT));
  writeFileSync(path, data, { flag: 'a' });
  return path;
}

function getTemporaryPath(name: string): string {
  if (!folder) {
    const made = mkdtempSync(join(tmpdir(), 'exemplars-bench-'));
    process.on('exit', () => rmSync(made, { recursive: true }));
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
    folder = made;
  }
  return join(folder, name);
}

function createNpyHeader([rows, columns]: [number, number], elementBytes: number): Buffer {
  const header = `{'descr': '<f${elementBytes}', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  return Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
}

function write(path: string, rows: number, columns: number): void {
  const file = openSync(path, 'w');
  writeSync(file, createNpyHeader([rows, columns], 4));
  const centres = uniform(CLUSTERS, columns).data.map((value) => 4 * value);
  // Adding two stretches of stored noise is many times as fast as drawing each value.
  const noise = Float32Array.from(gaussian(NOISE_VALUES + columns, 1).data);
  const next = random(2);
  const below = (count: number): number => Math.floor(next() * count);
  const step = Math.ceil(BLOCK_VALUES / columns);
  const block = new Float32Array(step * columns);
  for (let first = 0; first < rows; first += step) {
    const values = Math.min(step, rows - first) * columns;
    for (let at = 0; at < values; at += columns) {
      const centre = below(CLUSTERS) * columns;
      const a = below(NOISE_VALUES);
      const b = below(NOISE_VALUES);
      for (let j = 0; j < columns; j++) {
        block[at + j] = centres[centre + j] + 0.6 * noise[a + j] + 0.8 * noise[b + j];
      }
    }
    writeSync(file, block.subarray(0, values));
  }
  fsyncSync(file);
  closeSync(file);
}
