import { describe, expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { createRandom, createRows } from '../support/random.js';
import {
  createTempDirectory,
  getLabels,
  matchError,
  readContents,
  readRows,
  toChunks,
} from './support.js';

const { saveFile } = createTempDirectory();

describe('JSON', () => {
  it.each([
    ['[[1,2],[3,4.5]]', undefined],
    ['[1,2]\r\n\r\n[3,4.5]', undefined],
    ['[["x","y"],[1,2],[3,4.5]]', 'x,y'],
    ['\uFEFF [ {"x":1,"y":2}, {"y":"4.5","x":3}, ]', 'x,y'],
    ['{"x":1,"y":2}\n{"x":3,"y":4.5}\n', 'x,y'],
    ['{\n"x":1,\n"y":2\n}\n{\n"x":3,\n"y":4.5\n}', 'x,y'],
    ['[{"at":{"x":1,"y":2}},{"at":{"x":3,"y":4.5}}]', 'at.x,at.y'],
    ['{"id":1,"n":7,"v":[1,2]}\n{"id":2,"n":9,"v":[3,4.5]}', 'v[0],v[1]'],
    ['{"model":"m","data":[{"index":0,"v":[1,2]},{"index":1,"v":[3,4.5]}]}', 'v[0],v[1]'],
    ['{"ids":["a","b"],"v":[[1,2],[3,4.5]]}', 'v[0],v[1]'],
    ['{"columns":["x","y"],"index":[0,1],"data":[[1,2],[3,4.5]]}', 'x,y'],
    ['{"x":{"0":1,"1":3},"y":{"0":2,"1":4.5}}', 'x,y'],
    ['{"cat":{"x":1,"y":2},"dog":{"x":3,"y":4.5}}', 'x,y'],
    ['{"shape":[2,2],"data":[1,2,3,4.5]}', undefined],
    [
      '[{"__proto__":1,"constructor":2},{"__proto__":3,"constructor":4.5}]',
      '__proto__,constructor',
    ],
  ])('holds a table as %j', async (text, columns) => {
    const result = await readContents(text);
    expect([result.toArray().join('|'), result.columns?.join()]).toEqual(['1,2|3,4.5', columns]);
  });

  it('takes a flat array for points on a line, but one line of JSON Lines for one row', async () => {
    expect(await readRows('[7,0,1]')).toEqual([[7], [0], [1]]);
    expect((await readPoints(saveFile('one.jsonl', '[7,0,1]\n'))).toArray()).toEqual([[7, 0, 1]]);
  });

  it('does not guess whether the arrays of an object are columns', async () => {
    const text = '{"x":[1,3],"y":[2,4]}';
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /option columns/),
    );
    expect((await readRows(text, { columns: ['x', 'y'] })).join('|')).toBe('1,2|3,4');
  });

  it('keeps the digits of ids that no double holds', async () => {
    const result = await readContents(
      '[{"id":9007199254740993,"t":"NaN: 1234567890123456789","x":1}]',
    );
    expect(getLabels(result)).toEqual({
      id: ['9007199254740993'],
      t: ['NaN: 1234567890123456789'],
    });
  });

  it.each([
    ['{"x":null}', /line 2, record 2, column "x" is missing/],
    ['{"x":NaN}', /line 2, record 2, column "x" is missing/],
    ['{"z":"a"}', /column "x" is empty/],
    ['{"x":[1]}', /column "x" is an array/],
    ['{"x":3', /line 2, record 2 is not valid JSON/],
    ['{"x":"3}', /line 2, record 2 is not valid JSON/],
    ['[3]', /is not an object/],
  ])('reports or drops the row %s', async (row, message) => {
    const text = `{"x":1}\n${row}\n{"x":5}\n`;
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_INCOMPLETE_ROW', message),
    );
    const result = await readContents(text, { dropIncomplete: true });
    expect([[...result.data], result.dropped]).toEqual([[1, 5], [1]]);
  });

  it.each([
    ['[[1,2],[3,4],[5]]', 'ERR_INCOMPLETE_ROW', /record 3 has 1 values; expected 2/],
    ['[{"v":[1,2]},{"v":[3,4]},{"v":[5]}]', 'ERR_INCOMPLETE_ROW', /expected a list of 2 numbers/],
    ['[[1,2],\n[3,4]', 'ERR_FILE_FORMAT', /line 2 ends before/],
    ['[[1,2]] [[3,4]]', 'ERR_FILE_FORMAT', /more after the end/],
    ['{"data":[[1,2]', 'ERR_FILE_FORMAT', /not valid JSON/],
    ['[]', 'ERR_EMPTY', /no rows/],
  ])('rejects %j', async (text, code, message) => {
    await expect(readContents(text)).rejects.toMatchObject(matchError(code, message));
  });

  it('is split identically wherever its chunks end', async () => {
    const random = createRandom(3);
    const word = () => random.pick(['\\', '"', ']', '}', '{', ',', '\n', 'é', '😀']);
    const records = createRows(6000, 1, () => ({
      text: `<${word()}${word()}>`,
      v: [random.normal(), random.normal()],
    })).flat();
    const lines = records.map((record) => JSON.stringify(record)).join('\n');
    for (const text of [lines, JSON.stringify(records, null, 1)]) {
      const result = await readPoints(toChunks(text, 211));
      expect(result.toArray()).toEqual(records.map(({ v }) => v));
      expect(getLabels(result).text).toEqual(records.map(({ text }) => text));
    }
  });
});

const toLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');

describe('a key that first appears late', () => {
  const withLateField = (field, base = (row) => ({ x: Math.sin(row) })) =>
    toLines(Array.from({ length: 200 }, (_, row) => ({ ...base(row), ...(row >= 150 && field) })));

  it.each([
    [{ y: 0.5 }, 'y'],
    [{ y: [1, 2] }, 'y'],
    [{ at: { y: '0.5' } }, 'at.y'],
  ])('is an error if it would be used: %j', async (field, title) => {
    const message = new RegExp(`"${title}" first appears at line 151.*missing from line 1,`);
    for (const dropIncomplete of [false, true]) {
      await expect(readContents(withLateField(field), { dropIncomplete })).rejects.toMatchObject(
        matchError('ERR_AMBIGUOUS', message),
      );
    }
  });

  it("is read or left out as the error's advice says", async () => {
    const text = withLateField({ y: 0.5 });
    expect((await readContents(text, { columns: ['x'] })).shape).toEqual([200, 1]);
    const table = await readContents(text, { columns: ['x', 'y'], dropIncomplete: true });
    expect([table.shape, table.toArray()[0]]).toEqual([
      [50, 2],
      [Math.sin(150), 0.5],
    ]);
  });

  it.each([
    [{ remark: 'late' }, undefined],
    [{ user_id: 7 }, undefined],
    [{ tokens: 7 }, (row) => ({ v: [Math.sin(row), 1] })],
  ])('gets a note if it would be a label: %j', async (field, base) => {
    const [[title, value]] = Object.entries(field);
    const text = withLateField(field, base);
    expect((await readContents(text)).layout.notes).toEqual([
      expect.stringContaining(`"${title}"`),
    ]);
    expect((await readContents(text, { labels: [title] })).labels[title].at(150)).toBe(`${value}`);
  });
});

describe('an embedding in base64', () => {
  const random = createRandom(4);
  const writeRecords = (key, createArray) =>
    toLines(
      Array.from({ length: 20 }, () => ({
        [key]: Buffer.from(createArray().buffer).toString('base64'),
        tokens: random.nextInt(40),
      })),
    );

  it.each([
    ['payload', () => Float32Array.from({ length: 2 }, random.normal)],
    ['payload', () => Float64Array.from({ length: 3 }, random.normal)],
    ['embedding', () => Int8Array.from({ length: 9 }, () => random.nextInt(256))],
  ])('is ambiguous, until the columns are named: %#', async (key, createArray) => {
    const text = writeRecords(key, createArray);
    await expect(readContents(text)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', /base64.*option columns/),
    );
    await expect(readContents(text, { columns: [key] })).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS'),
    );
    expect((await readContents(text, { columns: ['tokens'] })).shape).toEqual([20, 1]);
  });

  it('is not suspected in a hash', async () => {
    const text = writeRecords('digest', () =>
      Uint8Array.from({ length: 16 }, () => random.nextInt(256)),
    );
    expect((await readContents(text)).columns).toEqual(['tokens']);
  });
});

describe('a long list of numbers', () => {
  it('equals what JSON.parse gives, wherever the chunks end', async () => {
    const random = createRandom(6);
    const createList = () =>
      Array.from({ length: 40 }, () => random.normal() * 10 ** (random.nextInt(12) - 9));
    const records = Array.from({ length: 300 }, () => ({
      text: `a\\"${JSON.stringify(createList())}\\`,
      v: createList(),
    }));
    const lines = toLines(records);
    for (const text of [
      lines,
      lines.replaceAll(',"v":[', ', "v": [ '),
      JSON.stringify(records),
      JSON.stringify({ data: records }),
    ]) {
      const result = await readPoints(toChunks(text, 2000 + random.nextInt(9000)), {
        columns: ['v'],
        labels: ['text'],
      });
      expect(result.toArray()).toEqual(records.map(({ v }) => v));
      expect(getLabels(result).text).toEqual(records.map(({ text }) => text));
    }
  });

  it.each(['01', '1.', '.5', '1.e3', '+1', '1e', '1e999', '1 2', '', 'null', 'NaN'])(
    'is rejected if it holds %j',
    async (item) => {
      const writeRow = (last) => `{"v":[${'0.5,'.repeat(40)}${last}]}\n`;
      const text = writeRow(1) + writeRow(item) + writeRow(2);
      await expect(readContents(text)).rejects.toMatchObject(
        matchError('ERR_INCOMPLETE_ROW', /line 2/),
      );
    },
  );
});
