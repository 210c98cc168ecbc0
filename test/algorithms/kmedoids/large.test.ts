import { describe, expect, test } from 'vitest';
import { kMedoids, medoid } from '../../../lib/index.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { computeLoss, expectClose, expectConsistent, range } from './oracle.js';
import { createBlobs, createRowDistance, createRowsForMetric } from './shapes.js';

const SIZE = 70_000;

describe('a sample, then passes', () => {
  const rows = createBlobs(createRandom(1), SIZE, 8, 5, 20);
  const points = toTensor(rows);

  test.each([
    ['euclidean', 1e-4],
    ['sqeuclidean', 1e-4],
    ['cosine', 1e-4],
    ['manhattan', 1e-2],
  ])('%s: separate clusters get their own medoids', async (metric, tolerance) => {
    const model = await kMedoids(points, { k: 5, metric });
    expectConsistent(model, SIZE, createRowDistance(rows, metric));
    let expectedLoss = 0;
    for (const blob of range(5)) {
      const { energy } = await medoid(
        rows.filter((_, i) => i % 5 === blob),
        { metric },
      );
      expectedLoss += (energy * SIZE) / 5;
    }
    expectClose(model.loss, expectedLoss, tolerance);
    expect(model.converged).toBe(true);
  });

  test.each(['haversine', 'hamming', 'chebyshev'] as const)('%s is consistent', async (metric) => {
    const others = createRowsForMetric(metric, createRandom(2), SIZE, 2);
    expectConsistent(
      await kMedoids(others, { k: 4, metric }),
      SIZE,
      createRowDistance(others, metric),
    );
  });

  // Rows 0 to 3 are the centres. Every other row is a perturbed copy of one of them.
  const { normal, nextInt } = createRandom(3);
  const cities = createRows(4, 2, (city, axis) => (axis ? 40 * city - 60 : 179.5 - 90 * city));
  const wrapLongitude = (degrees) => (degrees > 180 ? degrees - 360 : degrees);
  test.each([
    ['haversine', cities, (x) => wrapLongitude(x + normal()), 1e-3],
    ['hamming', createRows(4, 24, () => nextInt(5)), (x) => (nextInt(4) ? x : nextInt(5)), 1e-2],
    ['chebyshev', createRows(4, 4, () => 20 * normal()), (x) => x + normal(), 1e-2],
  ])('%s: reaches the loss of planted medoids', async (metric, centres, perturb, tolerance) => {
    const plantedRows = range(SIZE).map((i) => (i < 4 ? centres[i] : centres[i % 4].map(perturb)));
    const distance = createRowDistance(plantedRows, metric);
    const model = await kMedoids(plantedRows, { k: 4, metric });
    expect(model.medoids.map((index) => index % 4).sort()).toEqual(range(4));
    expectClose(model.loss, computeLoss(SIZE, distance, range(4)), tolerance);
  });

  test('three rows far away are not missed', async () => {
    const far = rows.map((row, i) => (i >= 500 && i < 503 ? row.map((x) => x + 1e6) : row));
    const { medoids } = await kMedoids(far, { k: 6 });
    expect(medoids.filter((index) => index >= 500 && index < 503)).toHaveLength(1);
  });

  test('only a few rows have a weight', async () => {
    const weights = rows.map((_, i) => Number(i % 20_000 === 7));
    const model = await kMedoids(points, { k: 6, weights });
    expect([model.loss, new Set(model.medoids).size]).toEqual([0, 6]);
  });

  test.each([12, 30_000])('medoids are among %i candidates', async (count) => {
    const candidates = range(count).map((i) => 2 * i + 1);
    const model = await kMedoids(points, { k: 5, candidates, init: candidates.slice(2, 7) });
    expect(model.medoids.filter((index) => index % 2 === 1 && index < 2 * count)).toHaveLength(5);
    expect(new Set(model.medoids.map((index) => index % 5)).size).toBe(5);
  });

  test('equal rows converge with a loss of 0', async () => {
    const model = await kMedoids(new Float32Array(300_000).fill(3), { k: 4 });
    expect([model.loss, new Set(model.medoids).size, model.converged]).toEqual([0, 4, true]);
  });
});
