import { gzipSync } from 'node:zlib';
import * as arrow from 'apache-arrow';
import { expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { createEncodedPoints } from '../support/dtypes.js';
import { getLabels, matchError, readContents, readRows } from './support.js';

const { rows, blobs } = createEncodedPoints('float16', 40, 6);
const createLists = (values) =>
  arrow.vectorFromArray(
    values,
    new arrow.FixedSizeList(6, new arrow.Field('item', new arrow.Float16(), true)),
  );

function writeTable(vector, format = 'file') {
  const id = arrow.makeVector(BigInt64Array.from(rows, (_, row) => 2n ** 60n + BigInt(row)));
  const table = new arrow.Table({ id, vector });
  return Buffer.from(arrow.tableToIPC(table.slice(0, 25).concat(table.slice(25)), format));
}

it.each(['file', 'stream'])('reads the batches of the %s format', async (format) => {
  const contents = writeTable(createLists(rows), format);
  const table = await readContents(contents);
  expect(table.toArray()).toEqual(rows);
  expect(table.data).toBeInstanceOf(Float32Array);
  expect(table.labels.id.at(39)).toBe('1152921504606847015');
  expect(await readRows(gzipSync(contents))).toEqual(rows);
});

it.each(['file', 'stream'])('rejects a truncated %s', async (format) => {
  const contents = writeTable(createLists(rows), format);
  for (const length of [20, 700, 1150, contents.length - 30]) {
    await expect(readContents(contents.subarray(0, length))).rejects.toMatchObject(
      matchError('ERR_FILE_FORMAT'),
    );
  }
});

/** Written by pandas' `to_feather`, whose default is LZ4. Row i has x = i % 7 and y = i / 4. */
it.each(['lz4', 'zstd'])('reads a file of pandas with %s, by its declared types', async (codec) => {
  const table = await readPoints(new URL(`fixtures/pandas-${codec}.feather`, import.meta.url));
  expect(table.toArray()).toEqual(Array.from({ length: 300 }, (_, i) => [i % 7, i / 4]));
  const firstLabels = Object.entries(getLabels(table)).map(([name, [first]]) => [name, first]);
  expect(Object.fromEntries(firstLabels)).toMatchObject({ day: '2024-01-05', grade: '3' });
  expect(table.labels.wait.reason).toBe('a duration');
});

it('decodes a binary column by dtype', async () => {
  const contents = writeTable(arrow.vectorFromArray(blobs, new arrow.Binary()));
  expect(await readRows(contents, { dtype: 'float16' })).toEqual(rows);
  await expect(readContents(contents)).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', /dtype/));
});

it('names a null row, or drops it', async () => {
  const contents = writeTable(createLists(rows.with(30, null)));
  await expect(readContents(contents)).rejects.toMatchObject(
    matchError('ERR_INCOMPLETE_ROW', /row 30 .*"vector" is missing/),
  );
  expect((await readContents(contents, { dropIncomplete: true })).dropped).toEqual([30]);
});
