import { describe, expect, it } from 'vitest';
import { medoid } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, toTensor } from '../../support/random.js';
import { computeEnergies, expectTop } from './oracle.js';
import { shapes } from './shapes.js';

const ROUND_COUNT = Number(process.env.EXEMPLARS_ROUNDS ?? 4);
// The oracle's own formulas lose this much near 0 and at the antipodes.
const ORACLE_ERRORS = { cosine: 1e-14, haversine: 1e-2 };

function createProblem(metric, shape, seed) {
  const random = createRandom(seed);
  const n = random.pick([2, 3, 7, 33, 100, 257, 420, 700]);
  const d = metric === 'haversine' ? 2 : random.pick([1, 2, 2, 3, 5, 8, 15, 16, 19, 33, 70]);
  let rows = shapes[shape](random, n, d);
  if (metric === 'haversine') rows = rows.map(([x, y]) => [(x * 40) % 180, (y * 20) % 90]);
  const Type = random.pick([Float32Array, Float64Array]);
  rows = rows.map((row) => [...Type.from(row)]);
  const drawWeight = random.pick([undefined, () => random.nextInt(3), () => random.uniform() ** 8]);
  const weights = drawWeight && rows.map((_, i) => drawWeight() + (i === 1 ? 1 : 0));
  const options = {
    metric,
    weights,
    seed,
    top: random.pick([1, 1, 3, 40]),
    candidates: random.pick([
      undefined,
      undefined,
      Array.from({ length: random.pick([1, 9, n]) }, () => random.nextInt(n)),
    ]),
  };
  return {
    points: toTensor(rows, Type),
    options,
    expectedEnergies: computeEnergies(rows, distances[metric], weights),
  };
}

describe.each(Object.keys(distances))('%s', (metric) => {
  const noise = ORACLE_ERRORS[metric] ?? 0;
  const methods = ['auto', 'brute', ...(/sqeuclidean|cosine/.test(metric) ? [] : ['trimed'])];

  it.each(Object.keys(shapes))('agrees with all pairs on %s', async (shape) => {
    for (let round = 0; round < ROUND_COUNT; round++) {
      const seed = round * 1000 + metric.length * 31 + Object.keys(shapes).indexOf(shape);
      const { points, options, expectedEnergies } = createProblem(metric, shape, seed);
      const { top: count, candidates } = options;
      for (const method of methods) {
        const result = await medoid(points, { ...options, method, threads: 2 });
        expectTop(result.top, expectedEnergies, { count, candidates, noise });
        expect(result).toMatchObject({ ...result.top[0], exact: true });
        expect(await medoid(points, { ...options, method, threads: 1 })).toEqual(result);
      }

      const best = await medoid(points, options);
      const approximate = await medoid(points, { ...options, epsilon: 0.05 });
      approximate.top.forEach(({ index, energy }, rank) => {
        expect(Math.abs(energy - expectedEnergies[index])).toBeLessThanOrEqual(
          1e-10 * energy + noise,
        );
        expect(energy).toBeLessThanOrEqual(
          best.top[rank].energy * (approximate.exact ? 1 + 1e-12 : 1.05) + noise,
        );
      });
    }
  });
});

// Enough rows for the bounds to matter, and for a shortlist to overflow.
describe.each(['manhattan', 'hamming', 'chebyshev', 'haversine'])('%s on many rows', (metric) => {
  it.each(['gaussian', 'heavy tails', 'lattice', 'far offset'])(
    'agrees with trimed on %s',
    async (shape) => {
      const random = createRandom(3);
      const isFlat = metric === 'haversine' || metric === 'chebyshev';
      const n = isFlat && shape !== 'lattice' ? 80_000 : 3000;
      let rows = shapes[shape](random, n, isFlat ? 2 : 5);
      if (metric === 'haversine') rows = rows.map(([x, y]) => [x % 180, y % 90]);
      const weights = rows.map(() => random.nextInt(3));
      const options = { metric, weights, top: 3 };
      const { top } = await medoid(rows, { ...options, method: 'trimed' });
      const expected = top.map(({ index, energy }) => ({
        index,
        energy: expect.closeTo(energy, 10 - Math.log10(energy)),
      }));
      expect((await medoid(rows, options)).top).toEqual(expected);
    },
  );
});

it.each([
  ['manhattan', 'gaussian'],
  ['manhattan', 'lattice'],
  ['hamming', 'lattice'],
])('histograms leave a few rows to compute for %s on a %s', async (metric, shape) => {
  const { rowsComputed } = await medoid(shapes[shape](createRandom(1), 20_000, 12), { metric });
  expect(rowsComputed).toBeGreaterThan(0);
  expect(rowsComputed).toBeLessThan(20);
});

it.each(['manhattan', 'hamming'])('%s agrees with all pairs on rounded values', async (metric) => {
  for (let seed = 0; seed < 3 * ROUND_COUNT; seed++) {
    const random = createRandom(seed);
    const rows = shapes['heavy tails'](random, 600, 1 + (seed % 7)).map((row) =>
      row.map(Math.round),
    );
    const weights = rows.map(() => random.uniform() ** 20);
    const candidates = Array.from({ length: 300 }, () => random.nextInt(600));
    const { top } = await medoid(rows, { metric, weights, candidates, top: 4 });
    expectTop(top, computeEnergies(rows, distances[metric], weights), { count: 4, candidates });
  }
});

it('is exact when most rows are far away and have negligible weight', async () => {
  const rows = [[0, 0], [1, 1], [2, 2], ...Array(10_000).fill([1e20, 1e20])];
  const weights = rows.map((_, row) => (row < 3 ? 1 : 1e-14));
  expect((await medoid(rows, { metric: 'manhattan', weights })).index).toBe(1);
});

it('lists a very large top completely and in order', async () => {
  const values = Array.from({ length: 20_001 }, (_, index) => index);
  const { top } = await medoid(values, { metric: 'sqeuclidean', top: values.length });
  const fromMiddle = values.map((rank) => 10_000 + (rank % 2 ? -(rank + 1) / 2 : rank / 2));
  expect(top.map(({ index }) => index)).toEqual(fromMiddle);
});
