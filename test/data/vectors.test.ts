// Vectors as databases and APIs return them: fields of records, BLOBs, base64 and text.
import sqlite from 'node-sqlite3-wasm';
import { describe, expect, it } from 'vitest';
import { archetypes, coreset, KMedoidsModel, kMedoids, medoid } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { matchError } from '../io/support.js';
import { createEncodedPoints, DTYPE_NAMES, readBack } from '../support/dtypes.js';

const toRecords = (cells) => cells.map((embedding, id) => ({ id, embedding }));
const toBase64 = (blobs, encoding = 'base64') => blobs.map((blob) => blob.toString(encoding));
const misalign = (bytes) => new Uint8Array([0, ...bytes]).subarray(1);
const columns = ['embedding'];

describe.each(DTYPE_NAMES)('%s', (dtype) => {
  const { rows, blobs, tensor } = createEncodedPoints(dtype, 12, 80);
  const texts = toBase64(blobs);
  const resizable = new Uint8Array(new ArrayBuffer(tensor.data.length, { maxByteLength: 1e5 }));
  resizable.set(tensor.data);

  it.each([
    ['Buffers', blobs],
    ['unaligned Uint8Arrays', blobs.map(misalign)],
    ['ArrayBuffers', blobs.map((blob) => new Uint8Array(blob).buffer)],
    ['DataViews', blobs.map((blob) => new DataView(misalign(blob).buffer, 1))],
    ['base64', texts],
    ['base64url', toBase64(blobs, 'base64url')],
    ["PostgreSQL's wrapped base64", texts.map((text) => text.replace(/.{8}/g, '$&\n'))],
    ['a mixture', blobs.map((blob, row) => (row % 2 ? blob : texts[row]))],
  ])('is read from %s, as rows or as a field', async (_, cells) => {
    expect(await readBack(cells, { dtype })).toEqual(rows);
    expect(await readBack(toRecords(cells), { dtype, columns })).toEqual(rows);
    const selected = rows.map((row) => [row[70], row[2]]);
    expect(await readBack(cells, { dtype, columns: [70, 2] })).toEqual(selected);
  });

  it.each([
    ['bytes', tensor.data],
    ['unaligned bytes', misalign(tensor.data)],
    ['a resizable buffer', resizable],
    ['an ArrayBuffer', tensor.data.buffer],
    ['base64', Buffer.from(tensor.data).toString('base64')],
  ])('is read from a tensor of %s', async (_, data) => {
    expect(await readBack({ ...tensor, data }, { dtype })).toEqual(rows);
    expect(await readBack({ ...tensor, data, dtype })).toEqual(rows);
    const selected = rows.map((row) => [row[70], row[2]]);
    expect(await readBack({ ...tensor, data }, { dtype, columns: [70, 2] })).toEqual(selected);
  });

  it('is read from the BLOBs of a SQLite database', async () => {
    const database = new sqlite.Database();
    database.exec('CREATE TABLE tickets (id INTEGER PRIMARY KEY, embedding BLOB, votes INTEGER)');
    const weights = rows.map((_, row) => (row * row) % 7);
    for (const [row, blob] of blobs.entries())
      database.run('INSERT INTO tickets VALUES (?, ?, ?)', [row, blob, weights[row]]);
    const tickets = database.all('SELECT * FROM tickets');
    database.close();
    const { top } = await medoid(tickets, { columns, dtype, weights: 'votes', top: 12 });
    expect(top).toEqual((await medoid(rows, { weights, top: 12 })).top);
  });
});

const { rows, blobs } = createEncodedPoints('float32', 30, 20);
const texts = toBase64(blobs);

it.each([
  ['arrays', rows],
  ['Float32Arrays', rows.map((row) => Float32Array.from(row))],
  ["pgvector's text", rows.map((row) => `[${row}]`)],
  ['tensors', rows.map((row) => ({ data: Float32Array.from(row), dims: [1, 20] }))],
  ['a mixture', rows.map((row, index) => [Float32Array.from(row), row, `[${row}]`][index % 3])],
])('reads %s with no dtype, as rows or as a field', async (_, cells) => {
  expect(await readBack(cells)).toEqual(rows);
  expect(await readBack(toRecords(cells), { columns })).toEqual(rows);
});

it("reads PostgreSQL's bit strings as bits, and not as base64", async () => {
  const expected = [
    [0, 1, 1, 0, 0, 0, 0, 1],
    [1, 1, 1, 1, 0, 0, 0, 0],
  ];
  expect(await readBack(['01100001', '11110000'], { dtype: 'bit' })).toEqual(expected);
});

it('never rounds a row of numbers that follows rows of bytes', async () => {
  const expected = [rows[0], rows[1].with(0, 0.1)];
  expect(await readBack([blobs[0], expected[1]], { dtype: 'float32' })).toEqual(expected);
});

it('joins vector fields and numeric fields, and names each column', async () => {
  const records = [0, 1].map((i) => ({ a: [i, 2], b: 3, c: Buffer.of(4, 5 + i) }));
  const { points } = await coreset(records, { size: 2, columns: ['c', 'b', 'a'], dtype: 'uint8' });
  expect(points.columns).toEqual(['c[0]', 'c[1]', 'b', 'a[0]', 'a[1]']);
  expect([...points.data]).toEqual([4, 5, 3, 0, 2, 4, 6, 3, 1, 2]);
});

it('keeps the rows of concurrent and later calls apart, though their buffers are reused', async () => {
  const inputs = [1, 2, 3, 4].map((seed) => createEncodedPoints('float64', 9, 600, seed).rows);
  const models = await Promise.all(inputs.map((rows) => kMedoids(rows, { k: 9 })));
  for (const rows of inputs) models.push(await kMedoids(rows, { k: 9 }));
  expect(models.map(({ points }) => points.toArray())).toEqual([...inputs, ...inputs]);
});

it('takes weights from a field of items that have a distance function', async () => {
  const items = [1, 2, 9].map((x) => ({ x, count: x }));
  const distance = (a, b) => Math.abs(a.x - b.x);
  expect((await medoid(items, { distance, weights: 'count' })).index).toBe(2);
});

it('starts archetypes from points in the same form as the rows', async () => {
  const model = await archetypes(blobs, { init: blobs.slice(0, 3), dtype: 'float32' });
  expect(model.rss).toBe((await archetypes(rows, { init: rows.slice(0, 3) })).rss);
});

it('reports on encoded records', async () => {
  const { rows, blobs } = createEncodedPoints('int8', 30, 4);
  const options = { columns, dtype: 'int8', weights: 'id' };
  const model = await kMedoids(toRecords(blobs), { ...options, k: 2 });
  expect(await report(model, toRecords(blobs), options)).toBe(
    await report(model, toRecords(rows), options),
  );
});

describe('predict and transform', async () => {
  const clusters = await kMedoids(toRecords(rows), { k: 3, columns });
  const mixtures = await archetypes(toRecords(rows), { k: 3, columns });
  const restored = KMedoidsModel.fromJSON(JSON.stringify(clusters));
  const unnamed = await kMedoids(rows, { k: 3 });
  const infer = async (...args) => [
    await clusters.predict(...args),
    await restored.predict(...args),
    await mixtures.transform(...args),
  ];

  it("take the model's field, another field, or bare rows", async () => {
    const expected = await infer(rows);
    expect(expected[0].labels).toEqual(unnamed.labels);
    expect(await infer(toRecords(rows))).toEqual(expected);
    expect(await infer(toRecords(texts), { dtype: 'float32' })).toEqual(expected);
    const renamed = rows.map((vector) => ({ vector }));
    expect(await infer(renamed, { columns: ['vector'] })).toEqual(expected);
    expect(await unnamed.predict(renamed, { columns: ['vector'] })).toEqual(expected[0]);
  });

  it.each([
    ['an array', rows[4]],
    ['a Float32Array', Float32Array.from(rows[4])],
    ['a tensor', { data: Float32Array.from(rows[4]), dims: [20] }],
    ['text', `[${rows[4]}]`],
    ['a Buffer', blobs[4], { dtype: 'float32' }],
    ['an ArrayBuffer', new Uint8Array(blobs[4]).buffer, { dtype: 'float32' }],
    ['base64', texts[4], { dtype: 'float32' }],
  ])('take one flat vector as %s', async (_, vector, options = {}) => {
    expect(await infer(vector, options)).toEqual(await infer([rows[4]]));
  });

  it('take no rows', async () => {
    for (const empty of [[], { data: new Float32Array(0), shape: [0, 20] }]) {
      const [prediction, , transformed] = await infer(empty);
      expect([prediction.labels.length, prediction.distances.length]).toEqual([0, 0]);
      expect([transformed.mixtures.shape, transformed.residuals.length]).toEqual([[0, 3], 0]);
    }
  });

  it('take a flat list as points if the model has one column', async () => {
    const model = await kMedoids([0, 1, 10, 11], { k: 2 });
    expect([...(await model.predict([12, -1, 9])).labels]).toEqual([1, 0, 1]);
  });

  it('reject a vector of another width', async () => {
    for (const points of [rows[0].slice(1), toRecords([rows[0].slice(1)])]) {
      await expect(infer(points)).rejects.toMatchObject(matchError('ERR_SHAPE', /19.*expected 20/));
    }
  });
});

describe('a bad vector is an error that names its row', () => {
  const dtype = 'float32';
  const replaceAt = (index, character) =>
    texts[7].slice(0, index) + character + texts[7].slice(index + 1);
  it.each([
    [blobs.with(7, blobs[7].subarray(4)), 'ERR_SHAPE', /row 7.* 19 columns \(76 bytes.*20/],
    [blobs.with(7, blobs[7].subarray(1)), 'ERR_SHAPE', /row 7.* 79 bytes.*multiple of 4/],
    [blobs.with(0, blobs[0].subarray(1)), 'ERR_SHAPE', /row 0.* 79 bytes/],
    [blobs.with(0, Buffer.alloc(0)), 'ERR_EMPTY', /row 0.* no columns/],
    [blobs.with(7, null), 'ERR_SHAPE', /row 7.* is null; expected a vector/],
    [rows.with(7, undefined), 'ERR_SHAPE', /row 7.* is undefined; expected a vector/],
    [blobs.with(0, null), expect.stringMatching(/SHAPE|NUMBER/), /row 0.* is null;.* a vector/],
    [rows.with(7, rows[7].with(3, null)), 'ERR_NOT_A_NUMBER', /row 7, column .*3.* is null/],
    [texts.with(7, texts[7].slice(16)), 'ERR_SHAPE', /row 7.* 17 columns/],
    [texts.with(7, `AAAAAAAAAAAAAAAA${texts[7]}`), 'ERR_SHAPE', /row 7.* 23 columns/],
    ...['!', ' ', '=', 'é', 'Ł'].flatMap((character) =>
      [0, 50, 105].map((index) => [
        texts.with(7, replaceAt(index, character)),
        'ERR_INVALID_INPUT',
        /row 7.*expected valid base64/,
      ]),
    ),
    [texts.with(7, `\\x${blobs[7].toString('hex')}`), 'ERR_INVALID_INPUT', /row 7.*base64/],
    [texts.with(7, '[1,2'), 'ERR_INVALID_INPUT', /row 7.* is "\[1,2"; expected a vector/],
    [blobs.with(7, new Uint16Array(40)), 'ERR_AMBIGUOUS', /row 7.*Uint16Array.*float32/],
  ])('case %#', async (cells, code, message) => {
    const expected = matchError(code, message);
    await expect(medoid(cells, { dtype })).rejects.toMatchObject(expected);
    await expect(medoid(toRecords(cells), { dtype, columns })).rejects.toMatchObject(expected);
  });
});

it.each([
  [texts, {}, 'ERR_AMBIGUOUS', /row 0 is a base64 string.*dtype/],
  [toRecords(blobs), { columns }, 'ERR_AMBIGUOUS', /row 0, column "embedding" is a Buffer.*dtype/],
  [toRecords(rows), {}, 'ERR_INVALID_OPTION', /for example \["embedding"\]/],
  [[[200, 3]], { dtype: 'bit' }, 'ERR_AMBIGUOUS', /row 0 holds numbers.*Uint8Array.from/],
  [Buffer.of(1, 2), { dtype: 'bit' }, 'ERR_AMBIGUOUS', /flat list of bits/],
  [{ data: new Uint8Array(6), shape: [3, 2] }, { dtype: 'bit' }, 'ERR_SHAPE', /\[3, 16\]/],
  [{ data: new Uint8Array(8), shape: [3, 2] }, { dtype: 'float16' }, 'ERR_SHAPE', /4 values/],
  [
    { data: new Uint16Array(2), dims: [1, 2], type: 'float16' },
    { dtype: 'bfloat16' },
    'ERR_INVALID_OPTION',
    /declares the type float16/,
  ],
  [blobs, { dtype: 'float' }, 'ERR_INVALID_OPTION', /dtype is "float"/],
  [rows, { weights: 'votes' }, 'ERR_INVALID_OPTION', /rows are not objects/],
  [toRecords(rows), { columns, weights: 'Id' }, 'ERR_UNKNOWN_COLUMN', /did you mean "id"/],
  [[{ x: 1, w: 1 }, { x: 2 }], { columns: ['x'], weights: 'w' }, 'ERR_NOT_A_NUMBER', /row 1/],
])('rejects options that do not fit the rows: %#', async (points, options, code, message) => {
  await expect(medoid(points, options)).rejects.toMatchObject(matchError(code, message));
});
