import { tableFromArrays, vectorFromArray } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { KMedoidsModel, kMedoids, medoid, selectExemplars } from '../../../lib/index.js';
import { createRandom, toTensor } from '../../support/random.js';
import { createSeries, createStrings, toBitRows } from './oracle.js';

const [levenshtein, jaccard, dtw] = ['levenshtein', 'jaccard', 'dtw'].map((metric) => ({ metric }));

const measure = async (a, b, options) => 2 * (await medoid([a, b], options)).energy;

test('distances have their published values', async () => {
  expect(await measure('kitten', 'sitting', levenshtein)).toBe(3);
  expect(await measure('😀', '😁a', levenshtein)).toBe(2);
  expect(await measure('\ud83d', '😀', levenshtein)).toBe(1);
  expect(await measure('', '', levenshtein)).toBe(0);
  expect(await measure(['a', 'b', 'b'], new Set(['b', 'c', 'd']), jaccard)).toBe(0.75);
  expect(await measure([1], ['1'], jaccard)).toBe(1);
  expect(await measure([], new Set(), jaccard)).toBe(0);
  expect(await measure([], [1], jaccard)).toBe(1);
  const series = [
    [0, 0, 1, 2, 1, 0, 1, 0, 0],
    [0, 1, 2, 0, 0, 0, 0, 0, 0],
  ];
  expect(await measure(...series, dtw)).toBe(Math.SQRT2);
  expect(await measure(...series, { ...dtw, window: 0 })).toBe(Math.sqrt(8));
});

test('dtw is not pruned by the triangle inequality', async () => {
  // The third series is near both others, which are far apart.
  const series = [Array(40).fill(0), Array(40).fill(1), [0.5]];
  await expect(medoid(series, { ...dtw, method: 'trimed' })).rejects.toThrow('dtw may break it');
  expect((await medoid(series, dtw)).index).toBe(2);
});

describe('forms of input', () => {
  const names = ['Lyon', 'Lyons', 'Lions', 'Paris', 'Parish'];

  test('strings in records and in Arrow', async () => {
    const expected = await medoid(names, { ...levenshtein, weights: [0, 1, 2, 3, 4] });
    const records = names.map((name, count) => ({ name, count }));
    const table = tableFromArrays({ name: names, count: Float64Array.of(0, 1, 2, 3, 4) });
    const options = { ...levenshtein, columns: ['name'], weights: 'count' };
    expect(await medoid(records, options)).toEqual(expected);
    expect(await medoid(table, options)).toEqual(expected);
    expect(await medoid(vectorFromArray(names), levenshtein)).toEqual(
      await medoid(names, levenshtein),
    );

    const model = KMedoidsModel.fromJSON((await kMedoids(records, { ...options, k: 2 })).toJSON());
    expect(model.items).toEqual(['Lions', 'Parish']);
    expect([...(await model.predict(records)).labels]).toEqual([0, 0, 0, 1, 1]);
    expect([...(await model.predict(names)).labels]).toEqual([0, 0, 0, 1, 1]);
  });

  test('sets as tokens, bits and indicator columns', async () => {
    const lists = [[0, 1, 9], [0, 1], [1, 9, 15], [4], []];
    const options = { ...jaccard, top: 5 };
    const { top } = await medoid(lists, options);
    const rows = toBitRows(lists, 16);
    const indicators = lists.map((list) => Array.from({ length: 16 }, (_, j) => +list.includes(j)));
    const inputs = [
      [lists.map((list) => Int32Array.from(list))],
      [lists.map((tags) => ({ id: 1, tags })), { columns: ['tags'] }],
      [rows, { dtype: 'bit' }],
      [rows.map((row) => Buffer.from(row).toString('base64')), { dtype: 'bit' }],
      [indicators.map((row) => row.join('')), { dtype: 'bit' }],
      [{ data: Buffer.concat(rows), shape: [5, 16] }, { dtype: 'bit' }],
      [toTensor(indicators)],
    ];
    for (const [input, extra] of inputs) {
      expect((await medoid(input, { ...options, ...extra })).top).toEqual(top);
      const model = await kMedoids(input, { ...jaccard, ...extra, k: 2 });
      const restored = KMedoidsModel.fromJSON(JSON.stringify(model));
      const { distances } = await restored.predict(input, { dtype: extra?.dtype });
      expect(distances).toEqual(model.distances);
    }
  });

  test('series as rows, a tensor, fields and bytes', async () => {
    const series = createSeries(createRandom(1), 9, [3]).map((row) => row.map(Math.fround));
    const expected = await medoid(series, dtw);
    const inputs = [
      [toTensor(series, Float32Array)],
      [series.map(([a, b, c]) => ({ a, b, c })), { columns: ['a', 'b', 'c'] }],
      [series.map((values) => ({ id: 1, values })), { columns: ['values'] }],
      [series.map((row) => [7, ...row]), { columns: [1, 2, 3] }],
      [series.map((row) => Buffer.from(Float32Array.from(row).buffer)), { dtype: 'float32' }],
    ];
    for (const [input, extra] of inputs) {
      expect(await medoid(input, { ...dtw, ...extra })).toEqual(expected);
      const model = await kMedoids(input, { ...dtw, ...extra, k: 2 });
      const { distances } = await model.predict(input, { dtype: extra?.dtype });
      expect(distances).toEqual(model.distances);
    }
  });

  test('one item, and none', async () => {
    expect(await medoid([''], levenshtein)).toMatchObject({ index: 0, energy: 0 });
    expect((await kMedoids([[], []], { ...jaccard, k: 2 })).loss).toBe(0);
    expect((await selectExemplars([], { ...levenshtein, radius: 1 })).indices).toEqual([]);
  });
});

test.each([
  [[], levenshtein, 'ERR_EMPTY', 'items is empty'],
  ['abc', levenshtein, 'ERR_INVALID_INPUT', 'items is "abc"; expected an array of strings'],
  [['a', null], levenshtein, 'ERR_INVALID_INPUT', 'items: row 1 is null; expected a string'],
  [[{ a: 'x', b: 'y' }], levenshtein, 'ERR_INVALID_OPTION', 'columns must name the one field'],
  [['', 'x'.repeat(100_001)], levenshtein, 'ERR_TOO_LARGE', 'row 1 has over 100,000 code points'],
  [['a'], { ...levenshtein, window: 0 }, 'ERR_INVALID_OPTION', 'window does not apply'],
  [['a'], { ...levenshtein, standardize: true }, 'ERR_INVALID_OPTION', 'standardize does not'],
  [['a', 'b'], { ...levenshtein, weights: [1, -1] }, 'ERR_OUT_OF_RANGE', 'weights'],
  [[[1]], { window: 2 }, 'ERR_INVALID_OPTION', 'window does not apply to the metric euclidean'],
  [['a b'], jaccard, 'ERR_INVALID_INPUT', 'expected a Set or an array of tokens'],
  [[['a'], [{}]], jaccard, 'ERR_INVALID_INPUT', 'row 1: a token is an object'],
  [[Buffer.of(3)], jaccard, 'ERR_AMBIGUOUS', 'dtype: "bit"'],
  [
    [
      [0, 1, 1],
      [1, 0, 0],
    ],
    jaccard,
    'ERR_AMBIGUOUS',
    'zeros and ones',
  ],
  [toTensor([[0, 2]]), jaccard, 'ERR_OUT_OF_RANGE', 'row 0, column 1 is 2; expected 0 or 1'],
  [[new Int32Array(1_000_001)], jaccard, 'ERR_TOO_LARGE', 'over 1,000,000 tokens'],
  [[[1], []], dtw, 'ERR_EMPTY', 'row 1 is empty'],
  [[[1, Number.NaN]], dtw, 'ERR_NOT_FINITE', 'row 0, value 1 is NaN'],
  [[[1, '2']], dtw, 'ERR_NOT_A_NUMBER', 'row 0, value 1'],
  [[[1e200]], dtw, 'ERR_OUT_OF_RANGE', 'row 0, value 0'],
  [[1, 2], dtw, 'ERR_SHAPE', 'expected a series of numbers'],
  [[new Float32Array(100_001)], dtw, 'ERR_TOO_LARGE', 'over 100,000 values'],
])('rejects invalid input %#', async (items, options, code, message) => {
  await expect(medoid(items, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

test('accepts strings at the limit', async () => {
  const text = '😀a'.repeat(50_000);
  expect(await measure(text, `${text.slice(2)}b`, levenshtein)).toBe(2);
});

test('rejects a damaged model', async () => {
  const load = (model, fields) => () => KMedoidsModel.fromJSON({ ...model.toJSON(), ...fields });
  const strings = await kMedoids(['a'], { ...levenshtein, k: 1 });
  const bits = await kMedoids([Uint8Array.of(3)], { ...jaccard, dtype: 'bit', k: 1 });
  const series = await kMedoids([[1]], { ...dtw, k: 1 });
  expect(load(strings, { items: [1] })).toThrow('model.items[0] is 1; expected a string');
  expect(load(bits, { items: [[8]] })).toThrow('model.items[0][0] is 8');
  expect(load(series, { items: [[]] })).toThrow('model.items[0]');
  expect(load(series, { metricParameters: { window: -1 } })).toThrow('metricParameters.window');
  await expect(bits.predict([Uint8Array.of(1, 2)])).rejects.toThrow('has 16 columns; expected 8');
  await expect(kMedoids([[1]], { ...dtw, init: strings })).rejects.toThrow('metric levenshtein');
});

test.each([
  [levenshtein, () => createStrings(createRandom(1), 40, 'ACGT', [100]).map((s) => s.repeat(900))],
  [dtw, () => createSeries(createRandom(1), 3, [90_000])],
])('a call on long items can be cancelled: %o', async (options, createItems) => {
  const items = createItems();
  const call = medoid(items, { ...options, signal: AbortSignal.timeout(150) });
  await expect(call).rejects.toMatchObject({ name: 'TimeoutError' });
});
