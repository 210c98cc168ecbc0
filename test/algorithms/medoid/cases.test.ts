import { describe, expect, it } from 'vitest';
import { medoid } from '../../../lib/index.js';
import { readAnswers, readTable } from '../../support/data.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeEnergies, expectTop } from './oracle.js';
import { shapes } from './shapes.js';

const parseRows = (text) => JSON.parse(text);
const findMedoidIndex = async (points, options) => (await medoid(points, options)).index;

describe('small cases', () => {
  it.each([
    ['[[2,0],[1,1],[3,3],[3,1]]', { metric: 'cosine' }, 3],
    ['[[1,0],[5,5],[0,1]]', { metric: 'cosine' }, 1],
    ['[[3,6,9],[1,2,3],[0.1,0.2,0.3]]', { metric: 'cosine' }, 0],
    ['[7,0,1,2]', { metric: 'sqeuclidean' }, 3],
    ['[0,1,10]', { weights: [1, 1, 5] }, 2],
    ['[1e20,0,1,2,7]', { metric: 'sqeuclidean', weights: [0, 1, 1, 1, 1] }, 3],
    ['[[0,1,1],[9,0,1],[9,9,0]]', { metric: 'precomputed' }, 0],
    ['[[178,0],[-179,0],[-178,0]]', { metric: 'haversine' }, 1],
    ['[[0,-0.0],[0,0],[1,1]]', { metric: 'hamming' }, 0],
    ['[[4,2]]', {}, 0],
  ])('%s with %j has medoid %i', async (points, options, index) => {
    expect(await findMedoidIndex(parseRows(points), options)).toBe(index);
  });

  it('measures haversine in metres, across the date line', async () => {
    const { energy } = await medoid(parseRows('[[178,0],[-179,0],[-178,0]]'), {
      metric: 'haversine',
    });
    expect((3 * energy) / 1000).toBeCloseTo(444.78, 2);
  });

  it('takes a precomputed matrix with rounding noise on its diagonal', async () => {
    const matrix = parseRows('[[1e-7,0.3,0.5],[0.3,-1e-7,0.2],[0.5,0.2,0]]');
    expect(await findMedoidIndex(matrix, { metric: 'precomputed' })).toBe(1);
  });

  it.each([
    ['[[1,0],[0,0]]', { metric: 'cosine' }, 'ERR_ZERO_VECTOR', 'row 1'],
    ['[[1,0.2],[0.2,1]]', { metric: 'precomputed' }, 'ERR_NOT_DISTANCES', 'similarities'],
    ['[[1,500],[500,1]]', { metric: 'precomputed' }, 'ERR_NOT_DISTANCES', 'similarities'],
    ['[1e170,0,1,2]', { weights: [0, 1, 1, 1] }, 'ERR_OUT_OF_RANGE', 'no weight'],
    ['[[0,-2],[2,0]]', { metric: 'precomputed' }, 'ERR_OUT_OF_RANGE', 'row 0, column 1'],
    ['[[0,1,2],[1,0,2]]', { metric: 'precomputed' }, 'ERR_SHAPE', 'square'],
    ['[[0,0],[40,120]]', { metric: 'haversine' }, 'ERR_OUT_OF_RANGE', 'row 1, column 1'],
    ['[[0,0,0]]', { metric: 'haversine' }, 'ERR_SHAPE', 'longitude'],
    ['[[1],[2]]', { metric: 'cosine', method: 'trimed' }, 'ERR_INVALID_OPTION', 'triangle'],
    ['[1,2]', { candidates: [2] }, 'ERR_OUT_OF_RANGE', 'candidates: entry 0'],
    ['[1,2]', { candidates: [] }, 'ERR_EMPTY', 'candidates'],
  ])('%s with %j is rejected', async (points, options, code, substring) => {
    const message = expect.stringContaining(substring);
    await expect(medoid(parseRows(points), options)).rejects.toMatchObject({ code, message });
  });
});

describe.each([
  [20, 2],
  [900, 1],
  [900, 2],
  [900, 40],
])('%i × %i', (n, d) => {
  const points = createRows(
    n,
    d,
    (
      (random) => () =>
        random.nextInt(2 ** 20) / 2 ** 16 + 1
    )(createRandom(n + d)),
  );
  const metrics = ['euclidean', 'sqeuclidean', 'manhattan', 'chebyshev', 'cosine'];

  it.each(metrics)('keeps its %s medoid when moved or scaled', async (metric) => {
    const index = await findMedoidIndex(points, { metric });
    const transforms = [1e-150, 1e150, 1e-250, 1e190].map((factor) => (x) => x * factor);
    if (metric !== 'cosine') transforms.push((x) => x + 1e9);
    for (const transform of transforms) {
      for (const method of ['auto', 'brute']) {
        expect(
          await findMedoidIndex(
            points.map((row) => row.map(transform)),
            { metric, method },
          ),
        ).toBe(index);
      }
    }
  });
});

describe('large inputs', () => {
  it.each(Object.keys(distances))('give index 0 for a million equal rows by %s', async (metric) => {
    const points = { data: new Float32Array(2e6).fill(0.1), shape: [1e6, 2] };
    const { index, energy, rowsComputed } = await medoid(points, { metric });
    expect({ index, energy }).toEqual({ index: 0, energy: 0 });
    expect(rowsComputed).toBeLessThan(10);
  });

  it.each([5001, 400_000])('give the sorted median of %i numbers', async (n) => {
    const random = createRandom(n);
    const values = Float64Array.from({ length: n }, random.normal);
    const sorted = values.toSorted();
    const medianIndices = [sorted[(n - 1) >> 1], sorted[n >> 1]].map((value) =>
      values.indexOf(value),
    );
    expect(await findMedoidIndex(values)).toBe(Math.min(...medianIndices));
  });

  it.each(Object.keys(shapes))('of shape %s give what trimed gives', async (shape) => {
    for (const [n, d, metric] of [
      [3000, 1, 'euclidean'],
      [4000, 3, 'euclidean'],
      [2500, 24, 'euclidean'],
      [3000, 4, 'chebyshev'],
      [2000, 21, 'chebyshev'],
      [3000, 3, 'manhattan'],
    ]) {
      const random = createRandom(n + d);
      const points = shapes[shape](random, n, d);
      const weights = d % 2 ? points.map(() => random.uniform() ** 6) : undefined;
      const options = { metric, weights, top: d === 1 ? 1 : 4 };
      const expected = await medoid(points, { ...options, method: 'trimed' });
      const top = expected.top.map(({ index, energy }) => ({
        index,
        energy: expect.closeTo(energy, 9),
      }));
      expect((await medoid(points, options)).top).toEqual(top);
    }
  });

  it('need few rows for clusters in many dimensions, each row repeated', async () => {
    const random = createRandom(2);
    const centres = createRows(5, 48, () => 20 * random.uniform());
    const distinct = createRows(3000, 48, (i, j) => centres[i % 5][j] + random.normal());
    const { index, rowsComputed } = await medoid(Array(8).fill(distinct).flat());
    expect(index).toBe(await findMedoidIndex(distinct, { method: 'brute' }));
    expect(rowsComputed).toBeLessThan(300);
  });

  it('need few rows when more of them survive than one list holds', async () => {
    const points = shapes.sphere(createRandom(1), 70_000, 2);
    const { index, rowsComputed } = await medoid(points);
    expect(index).toBe(await findMedoidIndex(points, { method: 'brute' }));
    expect(rowsComputed).toBeLessThan(5000);
  });

  it('cost trimed about √N rows in the plane', async () => {
    const countRowsComputed = async (n) =>
      (await medoid(shapes.uniform(createRandom(n), n, 2), { method: 'trimed' })).rowsComputed;
    const growth = (await countRowsComputed(64_000)) / (await countRowsComputed(4000));
    expect(growth).toBeGreaterThan(3);
    expect(growth).toBeLessThan(5);
  });
});

describe('the baselines', () => {
  const points = shapes.gaussian(createRandom(3), 1500, 2);
  const expectedEnergies = computeEnergies(points, distances.euclidean);

  it('toprank finds the best, without proof', async () => {
    const { top, exact, rowsComputed } = await medoid(points, { method: 'toprank', top: 3 });
    expectTop(top, expectedEnergies, { count: 3 });
    expect(exact).toBe(false);
    expect(rowsComputed).toBeGreaterThan(1500 ** (2 / 3));
  });

  it('rand comes close, and reports the true energy of its choice', async () => {
    const { index, energy, exact, rowsComputed } = await medoid(points, { method: 'rand' });
    expect(energy).toBeCloseTo(expectedEnergies[index], 12);
    expect(energy).toBeLessThan(1.02 * Math.min(...expectedEnergies));
    expect({ exact, rowsComputed }).toEqual({ exact: false, rowsComputed: 733 });
  });
});

it('saves rows with epsilon, and then does not claim a proof', async () => {
  const points = shapes.uniform(createRandom(4), 5000, 2);
  const best = await medoid(points, { method: 'trimed' });
  const approximate = await medoid(points, { method: 'trimed', epsilon: 0.2 });
  expect(approximate.exact).toBe(false);
  expect(approximate.rowsComputed).toBeLessThan(best.rowsComputed / 4);
  expect(approximate.energy).toBeLessThanOrEqual(1.2 * best.energy);
});

describe.skipIf(!readAnswers('medoid'))('public data', () => {
  it.each(readAnswers('medoid')?.points ?? [])(
    '$file has its known medoid',
    async ({ file, d, index, energy }) => {
      const points = readTable('medoid', file);
      for (const method of ['auto', d === 2 ? 'trimed' : 'brute']) {
        const result = await medoid(points, { method });
        expect(result.index).toBe(index);
        expect(result.energy / energy).toBeCloseTo(1, 11);
      }
    },
  );
});
