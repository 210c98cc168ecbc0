// The option `dtype` of the file readers.
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { medoid } from '../../lib/index.js';
import { openPoints } from '../../lib/io/index.js';
import { createCli } from '../cli/support.js';
import { createEncodedPoints, DTYPE_NAMES } from '../support/dtypes.js';
import { encodeNpy, getLabels, matchError, readContents, readRows } from './support.js';

const { saveFile, runText, runJson } = createCli();
const toText = (blob) => blob?.toString('base64');
const getTokenCount = (row) => (7 * row) % 11;

const WRITERS = {
  'JSON Lines': (name, blobs) =>
    blobs
      .map((blob, row) => JSON.stringify({ [name]: toText(blob), tokens: getTokenCount(row) }))
      .join('\n'),
  CSV: (name, blobs) =>
    `${name},tokens\n${blobs.map((blob, row) => `${toText(blob) ?? ''},${getTokenCount(row)}\n`).join('')}`,
  Parquet: (name, blobs) => {
    const columnData = [
      { name, data: blobs, type: 'BYTE_ARRAY' },
      { name: 'tokens', data: blobs.map((_, row) => getTokenCount(row)), type: 'INT32' },
    ];
    return Buffer.from(parquetWriteBuffer({ columnData }));
  },
};

describe.each(Object.entries(WRITERS))('%s', (_, write) => {
  const { rows, blobs } = createEncodedPoints('float32', 20, 4);
  const dtype = 'float32';

  it.each(DTYPE_NAMES)('gives an embedding in %s', async (dtype) => {
    const { rows, blobs } = createEncodedPoints(dtype, 20, 16);
    const table = await readContents(write('embedding', blobs), { dtype });
    expect(table.toArray()).toEqual(rows);
    expect([table.columns[15], Object.keys(getLabels(table))]).toEqual([
      'embedding[15]',
      ['tokens'],
    ]);
  });

  it('is ambiguous without dtype', async () => {
    await expect(readContents(write('payload', blobs))).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /"payload".*option dtype/),
    );
  });

  it('decodes a column of any name, also where its bytes are valid UTF-8', async () => {
    const bytes = [1, 2, 3].map((value) => Buffer.alloc(12, value));
    const expected = bytes.map((row) => [...row]);
    expect(await readRows(write('a', bytes), { dtype: 'int8' })).toEqual(expected);
    const options = { dtype: 'int8', columns: ['tokens', 'a'] };
    expect((await readRows(write('a', bytes), options))[1]).toEqual([7, ...expected[1]]);
  });

  it.each([blobs[5].subarray(4), blobs[5].subarray(1), null])(
    'names a bad row: %#',
    async (blob) => {
      const contents = write('embedding', blobs.with(5, blob));
      await expect(readContents(contents, { dtype })).rejects.toMatchObject(
        matchError('ERR_INCOMPLETE_ROW', /(row 5|record 6|line 7).*"embedding".*4 float32 values/),
      );
      expect(await readRows(contents, { dtype, dropIncomplete: true })).toEqual(
        rows.toSpliced(5, 1),
      );
    },
  );

  it('is read in passes, and by the command with a saved model', async () => {
    const path = saveFile('vectors', write('embedding', blobs));
    const { index } = await medoid(rows);
    const points = await openPoints(path, { dtype });
    expect((await medoid(points)).index).toBe(index);
    await points.close();
    runText('kmedoids vectors -k 1 --dtype float32 --save model.json');
    expect(runJson('apply model.json vectors --dtype float32').distances[index]).toBe(0);
  });
});

it('leaves an id in base64 as a label beside an embedding, and rejects a choice', async () => {
  const [{ rows, blobs }, ids] = [1, 2].map((seed) => createEncodedPoints('int8', 9, 12, seed));
  const write = (name) =>
    JSON.stringify(
      blobs.map((blob, row) => ({ key: toText(ids.blobs[row]), [name]: toText(blob) })),
    );
  expect(await readRows(write('vector'), { dtype: 'int8' })).toEqual(rows);
  await expect(readContents(write('payload'), { dtype: 'int8' })).rejects.toMatchObject(
    matchError('ERR_AMBIGUOUS', /both "key" and "payload"/),
  );
  await expect(readContents(write('vector'), { dtype: 'float64' })).rejects.toMatchObject(
    matchError('ERR_SHAPE', /12 bytes.*multiple of 8/),
  );
});

it.each(['', 'embedding_vector\n'])('reads every line of base64 below %j', async (header) => {
  const { rows, blobs } = createEncodedPoints('float32', 9, 3);
  expect(await readRows(header + blobs.map(toText).join('\n'), { dtype: 'float32' })).toEqual(rows);
});

it('reads packed bits and bfloat16 from the integers of a .npy file', async () => {
  const bits = createEncodedPoints('bit', 5, 24);
  const bytes = bits.blobs.map((blob) => [...blob]);
  expect(await readRows(encodeNpy(bytes, '|u1'), { dtype: 'bit' })).toEqual(bits.rows);
  const words = encodeNpy([[0x3f80, 0xc020]], '>u2');
  expect(await readRows(words, { dtype: 'bfloat16' })).toEqual([[1, -2.5]]);
});

it('never takes numbers for packed bits', async () => {
  for (const contents of ['[[200, 3], [7, 9]]', encodeNpy([[200, 3]])]) {
    await expect(readContents(contents, { dtype: 'bit' })).rejects.toMatchObject(
      matchError('ERR_INVALID_OPTION', /dtype is "bit"/),
    );
  }
});
