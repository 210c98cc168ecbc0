import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { Graph, selectExemplars } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { expectGreedy, range } from './oracle.js';

const { maximalMarginalRelevance } = createRequire(import.meta.url)('@langchain/core/utils/math');

const LINE = [[0], [1], [2], [10], [11], [30]];

test.each(range(12))("mmr picks what LangChain's does, with seed %i", async (seed) => {
  const { normal, uniform, nextInt } = createRandom(seed);
  const [query, ...rows] = createRows(2 + nextInt(120), 2 + nextInt(80), () =>
    Math.fround(normal()),
  );
  const scores = rows.map((row) => 1 - distances.cosine(row, query));
  const [lambda, k] = [seed < 2 ? seed : uniform(), 1 + nextInt(15)];
  const points = toTensor(rows, Float32Array);
  const { indices } = await selectExemplars(points, { k, scores, lambda, metric: 'cosine' });
  expect(indices).toEqual(maximalMarginalRelevance(query, rows, lambda, k));
});

test('the default is coverage, which starts from the medoid', async () => {
  expect(await selectExemplars(LINE, { k: 3 })).toEqual({
    indices: [2, 5, 3],
    diagnostics: { algorithm: 'boundMatrix', iterations: 3, terminationReason: 'completed' },
  });
});

test('a radius is inclusive, and labels are positions in indices', async () => {
  expect(await selectExemplars(LINE, { radius: 1 })).toMatchObject({
    indices: [1, 3, 5],
    labels: Int32Array.of(0, 0, 0, 1, 1, 2),
    distances: Float64Array.of(1, 0, 1, 0, 1, 0),
  });
  const bits = createRows(2, 10, (row, column) => row * Number(column < 3));
  expect((await selectExemplars(bits, { radius: 0.3, metric: 'hamming' })).indices).toEqual([0]);
});

test.each([3, 50])('radius 0 removes exact duplicates of %i columns', async (width) => {
  const [a, b] = createRows(2, width, createRandom(width).normal);
  const rows = [a, b, a, a.with(0, a[0] + 1e-9), b, b];
  for (const metric of ['euclidean', 'cosine', 'manhattan']) {
    expect((await selectExemplars(rows, { radius: 0, metric })).indices).toEqual([1, 0, 3]);
  }
});

test('with scores, a radius keeps the best of each group', async () => {
  const { indices } = await selectExemplars(LINE, { radius: 2, scores: [1, 2, 3, 5, 4, 0] });
  expect(indices).toEqual([3, 2, 5]);
});

test('scores may name a field', async () => {
  const hits = LINE.map(([x], row) => ({ x, relevance: row === 4 ? 9n : 1 }));
  const options = { k: 3, columns: ['x'], scores: 'relevance' };
  expect((await selectExemplars(hits, options)).indices).toEqual([4, 5, 0]);
});

test.each([{ k: 9 }, { k: 9, method: 'maxmin' }, { radius: 0.4 }])(
  'encoded rows give the result of their numbers with %j',
  async (query) => {
    const { nextInt } = createRandom(6);
    const bits = createRows(120, 40, () => nextInt(2));
    const packBits = (row) =>
      Uint8Array.from(range(5), (byte) => parseInt(row.slice(8 * byte, 8 * byte + 8).join(''), 2));
    const bytes = createRows(120, 40, () => nextInt(150) - 50);
    for (const [rows, encode, dtype, metric] of [
      [bits, packBits, 'bit', 'hamming'],
      [bytes, (row) => Buffer.from(row), 'int8', 'cosine'],
    ]) {
      const expected = await selectExemplars(rows, { ...query, metric });
      expect(await selectExemplars(rows.map(encode), { ...query, metric, dtype })).toEqual(
        expected,
      );
    }
  },
);

test('JSON.stringify gives arrays', async () => {
  const result = JSON.parse(JSON.stringify(await selectExemplars([[0], [1]], { radius: 1 })));
  expect(result).toMatchObject({ indices: [0], labels: [0, 0], distances: [0, 1] });
});

test('an integer weight equals repeating the row', async () => {
  const weights = [1, 1, 1, 1, 1, 9];
  const repeated = [...LINE, ...Array(8).fill(LINE[5])];
  for (const query of [{ k: 4 }, { radius: 1 }, { k: 4, method: 'maxmin' }]) {
    const { indices } = await selectExemplars(repeated, query);
    expect((await selectExemplars(LINE, { ...query, weights })).indices).toEqual(indices);
  }
});

test('standardize measures each column in its standard deviations', async () => {
  const { normal } = createRandom(2);
  const rows = createRows(40, 3, (_, column) => normal() * 100 ** column);
  const variances = range(3).map((column) => {
    const mean = rows.reduce((sum, row) => sum + row[column], 0) / rows.length;
    return rows.reduce((sum, row) => sum + (row[column] - mean) ** 2, 0) / rows.length;
  });
  const scaled = rows.map((row) => row.map((x, column) => x / Math.sqrt(variances[column])));
  const distance = (from, to) => distances.euclidean(scaled[from], scaled[to]);
  for (const query of [{ k: 6 }, { radius: 1 }]) {
    expectGreedy(await selectExemplars(rows, { ...query, standardize: true }), 40, distance, query);
  }
});

test('a graph takes and gives the keys of nodes', async () => {
  const graph = Graph.fromEdges([...'abcd'].map((key, index) => [key, 'bcde'[index]]));
  const result = await selectExemplars(graph, { k: 3, method: 'maxmin', fixed: ['b'] });
  expect(result).toMatchObject({ indices: [1, 4, 0], nodes: ['b', 'e', 'a'] });
});

describe('no rows give no exemplars', () => {
  test.each([
    ['an array', [], { k: 3, columns: ['embedding'], scores: 'score', fixed: [] }],
    ['a tensor', { data: new Float32Array(), dims: [0, 384] }, { k: 3, scores: [] }],
    ['items', [], { k: 3, distance: () => 1 }],
  ])('%s', async (_, input, options) => {
    expect((await selectExemplars(input, options)).indices).toEqual([]);
  });

  test('with a radius', async () => {
    const expected = { indices: [], labels: new Int32Array(), distances: new Float64Array() };
    expect(await selectExemplars([], { radius: 1 })).toMatchObject(expected);
  });
});

test.each([
  [{}, 'ERR_INVALID_OPTION', 'k or radius is required'],
  [{ k: 2, radius: 1 }, 'ERR_INVALID_OPTION', 'radius does not apply with k'],
  [{ k: 0 }, 'ERR_OUT_OF_RANGE', 'k is 0'],
  [{ radius: -1 }, 'ERR_OUT_OF_RANGE', 'radius is -1'],
  [{ k: 2, method: 'mmr' }, 'ERR_INVALID_OPTION', 'scores is required'],
  [{ k: 2, lambda: 0.5 }, 'ERR_INVALID_OPTION', 'lambda applies only with scores'],
  [{ k: 2, scores: range(6), lambda: 2 }, 'ERR_OUT_OF_RANGE', 'lambda is 2'],
  [{ k: 2, scores: range(6), method: 'coverage' }, 'ERR_INVALID_OPTION', 'scores does not apply'],
  [{ k: 2, scores: range(6), method: 'maxmin', lambda: 1 }, 'ERR_INVALID_OPTION', 'lambda does'],
  [{ k: 2, scores: [1, 2] }, 'ERR_SHAPE', 'scores has 2 entries; expected 6'],
  [{ k: 2, scores: range(6).with(3, NaN) }, 'ERR_NOT_FINITE', 'scores: row 3 is NaN'],
  [{ k: 2, scores: range(6).with(1, '1') }, 'ERR_NOT_A_NUMBER', 'scores: row 1 is "1"'],
  [{ k: 2, scores: 'score' }, 'ERR_INVALID_OPTION', 'the rows are not objects'],
  [{ k: 2, fixed: [6] }, 'ERR_OUT_OF_RANGE', 'fixed: entry 0 is 6'],
  [{ k: 3, fixed: [1, 2, 1] }, 'ERR_INVALID_OPTION', 'fixed: entry 2 repeats entry 0'],
  [{ k: 1, fixed: [1, 2] }, 'ERR_INVALID_OPTION', 'fixed has 2 entries; expected at most k'],
  [{ k: 2, weights: range(6).with(2, -1) }, 'ERR_OUT_OF_RANGE', 'weights: row 2 is -1'],
])('rejects the options %j', async (options, code, message) => {
  await expect(selectExemplars(LINE, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

describe.each([{ k: 1 }, { k: 1, method: 'maxmin' }, { radius: 1 }])('with %j', (query) => {
  const rows = createRows(30, 20, createRandom(0).normal);

  test.each([
    ['cosine', rows.with(27, Array(20).fill(0)), 'row 27 is a zero vector'],
    ['cosine', rows.with(27, rows[0].with(4, NaN)), 'row 27, column 4 is NaN'],
    ['euclidean', rows.with(27, rows[0].with(4, Infinity)), 'row 27, column 4 is Infinity'],
    [
      'precomputed',
      [
        [0, 1, 1],
        [1, 0, 1],
        [1, -1, 0],
      ],
      'row 2, column 1 is -1',
    ],
  ])('a bad row under %s is named', async (metric, points, message) => {
    await expect(selectExemplars(points, { ...query, metric })).rejects.toThrow(message);
  });
});

test('a long selection reports progress and can be cancelled', async () => {
  const points = toTensor(createRows(20_000, 3, createRandom(0).normal));
  const controller = new AbortController();
  const options = { k: 500, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(selectExemplars(points, options)).rejects.toMatchObject({ name: 'AbortError' });
});
