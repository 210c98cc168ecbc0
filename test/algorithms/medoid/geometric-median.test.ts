import { expect, it } from 'vitest';
import { geometricMedian } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { shapes } from './shapes.js';

/** The norm of the smallest subgradient at `point`, if positive. At a median it is at most 0. */
function computeSubgradientNorm(point, rows, weights) {
  const gradient = point.map(() => 0);
  let coincidentWeight = 0;
  rows.forEach((row, i) => {
    const distance = distances.euclidean(row, point);
    if (distance === 0) coincidentWeight += weights[i];
    else for (const j of row.keys()) gradient[j] += (weights[i] * (row[j] - point[j])) / distance;
  });
  return (Math.hypot(...gradient) - coincidentWeight) / weights.reduce((a, b) => a + b);
}

it.each(Object.keys(shapes))('has a zero subgradient on %s', async (shape) => {
  for (let seed = 0; seed < 25; seed++) {
    const random = createRandom(seed);
    const rows = shapes[shape](
      random,
      random.pick([1, 2, 3, 4, 10, 301, 1000]),
      random.pick([1, 2, 3, 20]),
    );
    const weights = rows.map(() => (seed % 2 ? 1 : random.uniform() ** 3));
    const { point, energy, converged } = await geometricMedian(rows, { weights });
    const total = rows.reduce(
      (sum, row, i) => sum + weights[i] * distances.euclidean(row, point),
      0,
    );
    expect(converged).toBe(true);
    expect(computeSubgradientNorm(point, rows, weights)).toBeLessThan(
      shape === 'far offset' ? 1e-6 : 1e-8,
    );
    expect(energy).toBeCloseTo(total / weights.reduce((a, b) => a + b), 8);
  }
});

it.each([
  [1e8, 10],
  [1e8, 1],
  [1e12, 3],
  [1e15, 1],
])('converges at an offset of %d in %i of 10 columns', async (offset, offsetColumnCount) => {
  const getOffset = (column) => (column < offsetColumnCount ? offset : 0);
  for (let seed = 0; seed < 8; seed++) {
    const { normal } = createRandom(seed);
    const rows = createRows(1000, 10, (_, c) => getOffset(c) + normal());
    const expected = await geometricMedian(rows.map((row) => row.map((x, c) => x - getOffset(c))));
    const { point, converged } = await geometricMedian(rows, { maxIterations: 60 });
    expect(converged).toBe(true);
    const error = distances.euclidean(
      point.map((x, c) => x - getOffset(c)),
      expected.point,
    );
    expect(error).toBeLessThan(1e-8 + 2 * Number.EPSILON * offset);
  }
});

it('returns a data point exactly when that is the median', async () => {
  const obtuse = [
    [0.1, 0.3],
    [5, 0.7],
    [-4, 0.9],
  ];
  expect([...(await geometricMedian(obtuse)).point]).toEqual([0.1, 0.3]);
});

it('leaves a data point that it starts on, when that is not the median', async () => {
  const { point } = await geometricMedian([
    [0, 0],
    [-3, 0],
    [1, 0],
    [1, 0],
    [1, 0],
  ]);
  expect([...point]).toEqual([1, 0]);
});

it('is not converged when maxIterations is reached', async () => {
  const points = shapes['heavy tails'](createRandom(1), 100, 3);
  expect((await geometricMedian(points, { maxIterations: 2 })).converged).toBe(false);
});
