// Generated files for the readers, kept in the cache.
import { closeSync, existsSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../scripts/run.js';
import { cachePath } from '../cache.js';
import { installPython, peersFolder } from '../harness/python.js';
import { gaussian } from './generate.js';

/** Distinct rows in a file; a larger file repeats them, which no reader can exploit. */
const DISTINCT_NUMBERS = 2 ** 20;

function cached(name: string, write: (path: string) => void | Promise<void>): Promise<string> {
  const path = cachePath(name);
  if (existsSync(path)) return Promise.resolve(path);
  return Promise.resolve(write(`${path}.part`)).then(() => {
    renameSync(`${path}.part`, path);
    return path;
  });
}

function repeated(path: string, head: Uint8Array, body: Uint8Array, times: number): void {
  const file = openSync(path, 'w');
  writeSync(file, head);
  for (let time = 0; time < times; time++) writeSync(file, body);
  closeSync(file);
}

/** A text file of about `bytes`, whose rows of `width` normal numbers `line` writes out. */
export function textFile(
  name: string,
  bytes: number,
  width: number,
  header: string,
  line: (numbers: number[], row: number) => string,
): Promise<string> {
  return cached(name, (path) => {
    const rows = Math.ceil(Math.min(DISTINCT_NUMBERS, bytes / 20) / width);
    const { data } = gaussian(rows, width, 1);
    const lines = Array.from({ length: rows }, (_, row) =>
      line(Array.from(data.subarray(row * width, (row + 1) * width)), row),
    );
    const body = Buffer.from(`${lines.join('\n')}\n`);
    repeated(path, Buffer.from(header && `${header}\n`), body, Math.ceil(bytes / body.length));
  });
}

/** The start of a `.npy` file of float32. */
export function npyHeader(rows: number, width: number): Buffer {
  const entries = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${width}), }`;
  return Buffer.from(`\x93NUMPY\x01\x00\x76\x00${entries.padEnd(117)}\n`, 'latin1');
}

export function npyFile(name: string, bytes: number, width: number): Promise<string> {
  return cached(name, (path) => {
    const rows = Math.ceil(DISTINCT_NUMBERS / width);
    const body = Buffer.from(Float32Array.from(gaussian(rows, width, 1).data).buffer);
    const times = Math.ceil(bytes / body.length);
    repeated(path, npyHeader(rows * times, width), body, times);
  });
}

export function parquetFile(name: string, rows: number, width: number): Promise<string> {
  return cached(name, async (filename) => {
    const { parquetWriteFile } = await import('hyparquet-writer');
    const columnData = Array.from({ length: width }, (_, column) => ({
      name: `x${column}`,
      data: Float64Array.from(gaussian(rows, 1, column).data),
    }));
    parquetWriteFile({ filename, columnData, rowGroupSize: 2 ** 17 });
  });
}

/** A file that pandas wrote: Parquet with that codec, or .xlsx. See bench/peers/files.py. */
export function writeWithPandas(
  content: 'table' | 'embeddings' | 'worksheet',
  format: 'snappy' | 'zstd' | 'xlsx',
): Promise<string> {
  const name = `pandas-${content}.${format === 'xlsx' ? format : `${format}.parquet`}`;
  return cached(name, (path) => {
    run(installPython(), [join(peersFolder, 'files.py'), content, format, path]);
  });
}
