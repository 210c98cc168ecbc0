import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { readPoints } from '../../lib/io/index.js';

/** A temporary directory for one test file, with a function that saves a file in it. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'exemplars-'));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  const saveFile = (name, contents) => {
    writeFileSync(join(directory, name), contents);
    return join(directory, name);
  };
  return { directory, saveFile };
}

export async function* toChunks(contents, size = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(contents);
  for (let index = 0; index < bytes.length; index += size)
    yield bytes.subarray(index, index + size);
}

export function readContents(contents, options) {
  return readPoints(toChunks(contents), options);
}

export async function readRows(contents, options) {
  return (await readContents(contents, options)).toArray();
}

export function getLabels(table) {
  return Object.fromEntries(
    Object.entries(table.labels).map(([name, column]) => [name, column.toArray()]),
  );
}

/** What `rejects.toMatchObject` needs to check an error's code and message. */
export function matchError(code, message = /./) {
  return { code, message: expect.stringMatching(message) };
}

const WRITERS = {
  f4: 'setFloat32',
  f8: 'setFloat64',
  i1: 'setInt8',
  i2: 'setInt16',
  i4: 'setInt32',
  i8: 'setBigInt64',
  u1: 'setUint8',
  u2: 'setUint16',
  u4: 'setUint32',
  u8: 'setBigUint64',
  b1: 'setUint8',
  f2: 'setUint16', // The values are the halves' bits.
};

/** The bytes of a .npy file. */
export function encodeNpy(rows, descr = '<f8', { fortran = false, version = 1, shape } = {}) {
  const values = fortran ? rows[0].flatMap((_, j) => rows.map((row) => row[j])) : rows.flat();
  const [write, size] = [WRITERS[descr.slice(1)] ?? 'setFloat64', Number(descr.slice(2)) || 8];
  const body = new DataView(new ArrayBuffer(values.length * size));
  for (const [index, value] of values.entries()) {
    body[write](index * size, write.includes('Big') ? BigInt(value) : value, descr[0] !== '>');
  }
  const text = `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${
    shape ?? `(${rows.length}, ${rows[0].length})`
  }, }`;
  const length = version === 1 ? '\x76\x00' : '\x74\x00\x00\x00';
  const head = `\x93NUMPY${String.fromCharCode(version)}\x00${length}${text}`.padEnd(127);
  return Buffer.concat([Buffer.from(`${head}\n`, 'latin1'), Buffer.from(body.buffer)]);
}
