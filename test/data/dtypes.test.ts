// Narrow types give the answer of their exact float copy, on every route.
import { describe, expect, it } from 'vitest';
import { packPoints } from '../../lib/data/points.js';
import * as api from '../../lib/index.js';
import { matchError } from '../io/support.js';
import { createEncodedPoints, getHalfValue } from '../support/dtypes.js';
import { createRows, toTensor } from '../support/random.js';

const { archetypes, coreset, geometricMedian, groupMedoids, kMedoids, medoid } = api;
const TUNING = Symbol.for('exemplars.tuning');
const METRICS = ['euclidean', 'sqeuclidean', 'cosine', 'manhattan', 'chebyshev', 'hamming'];
const SHAPES = [
  [20, 3],
  [130, 77],
  [400, 24],
];

describe.each(['float16', 'bfloat16', 'int8', 'uint8', 'bit'])('%s', (dtype) => {
  /** Runs `call` on the bytes and on their float32 copy. */
  const expectSameAnswer = async (shape, call) => {
    const { rows, tensor } = createEncodedPoints(dtype, ...shape);
    expect(await call(tensor, { dtype })).toEqual(await call(toTensor(rows, Float32Array), {}));
  };

  it('is read in place', async () => {
    const { tensor } = createEncodedPoints(dtype, 5, 9);
    const { data } = await packPoints(tensor, { dtype });
    expect(data.dtype).toBe(dtype);
    expect(data.bytes.buffer).toBe(tensor.data.buffer);
  });

  it.each(METRICS)('gives the same medoids and clusters under %s', async (metric) => {
    for (const shape of SHAPES) {
      const weights = Array.from({ length: shape[0] }, (_, row) => row % 4);
      const labels = weights.map((_, row) => row % 3);
      await expectSameAnswer(shape, async (points, options) => {
        const model = await kMedoids(points, { ...options, metric, k: 3 });
        return [
          await medoid(points, { ...options, metric, top: 3, weights }),
          await groupMedoids(points, labels, { ...options, metric }),
          await api.selectExemplars(points, { ...options, metric, k: 4 }),
          model,
          await kMedoids(points, { ...options, metric, init: model }),
          await model.predict(points, options),
        ];
      });
    }
  });

  it('gives the same medoid by sorting columns', () =>
    expectSameAnswer([400, 19], async (points, options) => {
      const tuning = { maxTiledRows: 0, maxHistogramRows: 0 };
      const result = await medoid(points, { ...options, metric: 'manhattan', [TUNING]: tuning });
      expect(result.diagnostics.algorithm).toBe('columnSort');
      return result;
    }));

  it('gives the same median, coreset, archetypes and standardized model', () =>
    expectSameAnswer([60, 21], async (points, options) => {
      const mixtures = await archetypes(points, { ...options, k: 3 });
      const clusters = await kMedoids(points, { ...options, k: 3, standardize: true });
      return [
        await geometricMedian(points, options),
        await coreset(points, { ...options, size: 20 }),
        [mixtures, await mixtures.transform(points, options)],
        await archetypes(points, { ...options, init: mixtures }),
        [clusters, await clusters.predict(points, options)],
        await medoid(points, { ...options, columns: [20, 3, 9] }),
      ];
    }));
});

describe('packed bits under hamming', () => {
  const options = { dtype: 'bit', metric: 'hamming' };
  const getDistance = (a, b) => a.filter((value, j) => value !== b[j]).length / a.length;

  it.each([1, 8, 63, 64, 65, 200, 1100, 4500])(
    'have exact distances at %i columns',
    async (width) => {
      const { rows, tensor } = createEncodedPoints('bit', 70, width);
      const model = await kMedoids(tensor, { ...options, k: 2 });
      const expected = rows.map((row) =>
        Math.min(...model.medoids.map((index) => getDistance(row, rows[index]))),
      );
      expect([...(await model.predict(tensor, { dtype: 'bit' })).distances]).toEqual(expected);
      expect(model).toEqual(await kMedoids(rows, { metric: 'hamming', k: 2 }));
    },
  );

  it.each([
    ['denseSwap', {}],
    ['swap', { minDenseDimensions: 1000 }],
  ])('end where no swap lowers the loss, by %s', async (algorithm, tuning) => {
    const { rows, tensor } = createEncodedPoints('bit', 75, 100);
    const matrix = rows.map((a) => rows.map((b) => getDistance(a, b)));
    const getLoss = (medoids) =>
      matrix.reduce((sum, row) => sum + Math.min(...medoids.map((index) => row[index])), 0);
    const model = await kMedoids(tensor, { ...options, k: 4, [TUNING]: tuning });
    const { medoids, loss } = model;
    expect(model.diagnostics.algorithm).toBe(algorithm);
    expect(loss).toBeCloseTo(getLoss(medoids), 9);
    const losses = medoids.flatMap((_, slot) =>
      rows.map((_, row) => getLoss(medoids.with(slot, row))),
    );
    expect(Math.min(...losses)).toBeCloseTo(loss, 9);
  });

  it.each([3, 5, 40, 60])('give %i distinct medoids among copies of 3 rows', async (k) => {
    const { blobs } = createEncodedPoints('bit', 3, 64);
    const copies = Array.from({ length: 60 }, (_, row) => blobs[row % 3]);
    const { medoids, loss } = await kMedoids(copies, { ...options, k });
    expect([new Set(medoids).size, loss]).toEqual([k, 0]);
  });

  it('give the same clusters from a coreset', async () => {
    const { rows, tensor } = createEncodedPoints('bit', 900, 70);
    const tuning = { maxSwapRows: 0, minCoresetSize: 100, coresetSizePerMedoid: 10 };
    const fitOptions = {
      metric: 'hamming',
      k: 3,
      [TUNING]: { ...tuning, minCoresetValues: 0, minDenseDimensions: 1000 },
    };
    const model = await kMedoids(tensor, { ...fitOptions, dtype: 'bit' });
    expect(model.diagnostics.algorithm).toMatch(/coreset/i);
    expect(model).toEqual(await kMedoids(rows, fitOptions));
  });

  it('differ from every value of a medoid that is neither 0 nor 1', async () => {
    const model = await kMedoids([[1, 0, 0.5, 2, 1, 0, -1, 1]], { metric: 'hamming', k: 1 });
    const { distances } = await model.predict([Buffer.of(0b1011_1011)], { dtype: 'bit' });
    expect([...distances]).toEqual([3 / 8]);
  });
});

it('decodes every finite float16, natively and in TypeScript', async () => {
  const data = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).filter(
    (bits) => (bits & 0x7c00) !== 0x7c00,
  );
  const expected = Float64Array.from(data, (bits) => getHalfValue(bits) + 2 ** 16);
  const model = await kMedoids([-(2 ** 16)], { k: 1, metric: 'manhattan' });
  const distances = async (tensor) => (await model.predict(tensor, { dtype: 'float16' })).distances;
  const shape = [data.length, 1];
  expect(await distances({ data, shape })).toEqual(expected);
  const reversed = { data: data.toReversed(), shape, stride: [-1, 1], offset: data.length - 1 };
  expect(await distances(reversed)).toEqual(expected);
});

it.each([
  ['float16', 0x7e00, 'NaN'],
  ['float16', 0xfc00, '-Infinity'],
  ['bfloat16', 0x7f80, 'Infinity'],
])('rejects a %s that is not finite, with its location', async (dtype, bits, name) => {
  const data = new Uint16Array(300 * 20).fill(0x3c00).fill(bits, 5007, 5008);
  for (const metric of ['euclidean', 'cosine']) {
    await expect(medoid({ data, shape: [300, 20] }, { dtype, metric })).rejects.toMatchObject(
      matchError('ERR_NOT_FINITE', `row 250, column 7 is ${name}`),
    );
  }
});

it.each([
  ['full', () => true],
  ['lower', (i, j) => j < i],
])('reads a %s precomputed matrix of bytes', async (_, isStored) => {
  const rows = createRows(30, 30, (i, j) => (isStored(i, j) ? Math.abs(i * i - j * j) % 251 : 0));
  const options = { metric: 'precomputed', k: 3 };
  const [model, expected] = [
    await kMedoids(toTensor(rows, Uint8Array), options),
    await kMedoids(rows, options),
  ];
  expect(model).toEqual(expected);
  expect(await model.predict(toTensor(rows, Uint8Array))).toEqual(await expected.predict(rows));
});
