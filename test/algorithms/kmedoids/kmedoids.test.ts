import { describe, expect, test } from 'vitest';
import { kMedoids, medoid } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import {
  computeBestSwapLoss,
  computeLoss,
  computeOptimalLoss,
  expectClose,
  expectConsistent,
  range,
} from './oracle.js';
import { createBlobs, createRowDistance, createRowsForMetric, METRICS } from './shapes.js';

describe('small cases', () => {
  test('equal rows give a loss of 0', async () => {
    expect(await kMedoids([1, 1, 1, 1, 5, 9], { k: 3 })).toMatchObject({
      loss: 0,
      medoids: [0, 4, 5],
    });
  });

  test.each(['auto', 'trikmeds'] as const)(
    '%s: medoids differ though rows do not',
    async (method) => {
      const model = await kMedoids([0, 0, 7, 7], { k: 3, method });
      expect([new Set(model.medoids).size, model.loss, model.converged]).toEqual([3, 0, true]);
    },
  );

  test('swaps escape a start that alternation cannot', async () => {
    const points = [0, 1, 2, 10, 11, 12, 30, 31, 32];
    const model = await kMedoids(points, { k: 3, init: [0, 1, 5] });
    expect(model).toMatchObject({ medoids: [1, 4, 7], loss: 6, sizes: [3, 3, 3], converged: true });
    expect([...model.labels]).toEqual([0, 0, 0, 1, 1, 1, 2, 2, 2]);
    expect((await kMedoids(points, { init: [0, 1, 5], method: 'trikmeds' })).loss).toBeGreaterThan(
      6,
    );
  });

  test('ties go to the lowest index, with every seed', async () => {
    for (const seed of range(20)) {
      expect((await kMedoids([0, 1, 10, 11], { k: 2, seed })).medoids).toEqual([0, 2]);
      expect((await kMedoids([7, 3, 7, 3, 3, 7], { k: 2, seed })).medoids).toEqual([0, 1]);
    }
    expect([...(await kMedoids([0, 0, 2, 2, 1], { k: 2 })).labels]).toEqual([0, 0, 1, 1, 0]);
  });

  test('k may be every row, and one row is its own medoid', async () => {
    expect(await kMedoids([3, 1, 2], { k: 3 })).toMatchObject({ medoids: [0, 1, 2], loss: 0 });
    expect(await kMedoids([[4, 2]], { k: 1 })).toMatchObject({ medoids: [0], loss: 0 });
  });

  test('a range of k is decided by the medoid silhouette', async () => {
    const model = await kMedoids([0, 1, 2, 10, 11, 12, 20, 21, 22], { k: { min: 2, max: 5 } });
    expect([model.k, model.loss]).toEqual([3, 6]);
    expect(model.scores.map(({ k }) => k)).toEqual([2, 3, 4, 5]);
    expectClose(model.silhouette, 1 - (2 / 11 + 4 / 9) / 9);
    expect(model.scores[1]).toEqual({ k: 3, loss: 6, silhouette: model.silhouette });
    expect([...model.labels]).toEqual([0, 0, 0, 1, 1, 1, 2, 2, 2]);
  });
});

describe.each(METRICS)('%s', (metric) => {
  test('finds the optimum of small sets, with weights and candidates', async () => {
    for (const seed of range(25)) {
      const random = createRandom(seed);
      const size = 6 + random.nextInt(9);
      const rows = createRowsForMetric(metric, random, size, 1 + random.nextInt(4));
      const weights = seed % 2 ? rows.map((_, i) => (i ? random.nextInt(4) : 0.5)) : undefined;
      const candidates = seed % 3 ? undefined : range(size).filter((i) => i % 3 !== 1);
      const k = 1 + random.nextInt(4);
      const model = await kMedoids(rows, { k, metric, weights, candidates, seed });
      const distance = createRowDistance(rows, metric);
      expectConsistent(model, size, distance, weights);
      expectClose(model.loss, computeOptimalLoss(size, distance, k, { weights, candidates }), 1e-6);
      if (candidates) expect(candidates).toEqual(expect.arrayContaining(model.medoids));
    }
  });

  test.each([
    [1100, 2, 30],
    [260, 40, 6],
  ])('no swap improves %i × %i with k = %i', async (size, columns, k) => {
    const rows = createRowsForMetric(metric, createRandom(size), size, columns);
    const model = await kMedoids(rows, { k, metric });
    const distance = createRowDistance(rows, metric);
    expectConsistent(model, size, distance);
    expect(model.converged).toBe(true);
    expect(computeBestSwapLoss(size, distance, model.medoids)).toBeGreaterThan(
      model.loss * (1 - 1e-6),
    );
  });

  test('k = 1 is the medoid', async () => {
    const rows = createRowsForMetric(metric, createRandom(1), 2000, 3);
    const { index } = await medoid(rows, { metric });
    expect((await kMedoids(rows, { k: 1, metric })).medoids).toEqual([index]);
  });
});

describe('shortlisted swaps', () => {
  const rows = createBlobs(createRandom(4), 4000, 2, 30);
  const distance = createRowDistance(rows);

  test('end within 0.1% of the best further swap', async () => {
    const weights = rows.map((_, i) => 1 + (i % 5));
    const model = await kMedoids(rows, { k: 12, weights });
    expectConsistent(model, rows.length, distance, weights);
    const candidates = range(1000).map((i) => 4 * i);
    const bestSwapLoss = computeBestSwapLoss(rows.length, distance, model.medoids, {
      weights,
      candidates,
    });
    expect(bestSwapLoss).toBeGreaterThan(model.loss * 0.999);
  });

  test('restarts and init never end higher', async () => {
    const singleStart = await kMedoids(rows, { k: 40 });
    expect((await kMedoids(rows, { k: 40, restarts: 3 })).loss).toBeLessThanOrEqual(
      singleStart.loss,
    );
    const resumed = await kMedoids(rows, { init: singleStart.medoids, seed: 9 });
    expect(resumed.loss).toBeLessThanOrEqual(singleStart.loss * (1 + 1e-9));
  });

  test('each k of a range is the fit of that k alone', async () => {
    const { scores } = await kMedoids(rows, { k: { min: 3, max: 4 } });
    expect(scores[1].loss).toBe((await kMedoids(rows, { k: 4 })).loss);
  });

  test('few distinct rows among many give a loss of 0', async () => {
    const repeated = createRows(20_000, 2, (i, j) => (i % 7) * (j + 1));
    const model = await kMedoids(repeated, { k: 9 });
    expect([model.loss, new Set(model.medoids).size]).toEqual([0, 9]);
  });
});

describe('numerical edge cases', () => {
  const rows = createBlobs(createRandom(2), 60, 3, 4);

  test.each([
    ['shifted by 1e9', (x) => x + 1e9],
    ['scaled by 1e-150', (x) => x * 1e-150],
    ['scaled by 1e150', (x) => x * 1e150],
  ])('%s gives the same medoids', async (_, transform) => {
    const changed = rows.map((row) => row.map(transform));
    expect((await kMedoids(changed, { k: 4 })).medoids).toEqual(
      (await kMedoids(rows, { k: 4 })).medoids,
    );
  });

  test.each([12, 40])(
    'tight clusters far apart in %i columns get their exact medoids',
    async (columns) => {
      const far = createBlobs(createRandom(5), 900, columns, 3, columns < 32 ? 1e9 : 1e4);
      const model = await kMedoids(far, { k: 3 });
      const solveBlob = async (blob) =>
        3 * (await medoid(far.filter((_, i) => i % 3 === blob))).index + blob;
      expect(new Set(model.medoids)).toEqual(new Set(await Promise.all(range(3).map(solveBlob))));
    },
  );

  test('an outlier does not reduce the precision of the other rows', async () => {
    const model = await kMedoids([0, 1, 2, 10, 11, 12, 1e25], { k: 3 });
    expect(model).toMatchObject({ medoids: [1, 4, 6], loss: 4 });
  });

  test('an integer weight equals repeating the row', async () => {
    const weights = rows.map((_, i) => 1 + (i % 3));
    const repeated = rows.flatMap((row, i) => new Array(weights[i]).fill(row));
    const [weighted, plain] = [
      await kMedoids(rows, { k: 6, weights }),
      await kMedoids(repeated, { k: 6 }),
    ];
    expectClose(weighted.loss, plain.loss);
  });

  test('1,000 × 512 float32 rows with k = 100', async () => {
    const wide = createBlobs(createRandom(6), 1000, 512, 100, 1).map((row) => row.map(Math.fround));
    const model = await kMedoids(toTensor(wide, Float32Array), { k: 100 });
    expect(new Set(model.medoids.map((index) => index % 100)).size).toBe(100);
    const getDistance = (row, i) => distances.euclidean(row, wide[model.medoids[model.labels[i]]]);
    expectClose(
      model.loss,
      wide.map(getDistance).reduce((a, b) => a + b),
    );
  });
});

describe('trikmeds', () => {
  test.each([...METRICS.map((metric) => [metric, 0]), ['euclidean', 0.1]])(
    '%s, epsilon %d: each medoid is that of its cluster',
    async (metric, epsilon: number) => {
      const random = createRandom(8);
      const rows = createRowsForMetric(metric, random, 500, 2);
      const weights = rows.map(() => random.nextInt(3));
      const candidates = range(500).filter((i) => i % 4 > 0);
      const options = { k: 20, metric, weights, candidates, epsilon, method: 'trikmeds' } as const;
      const model = await kMedoids(rows, options);
      const distance = createRowDistance(rows, metric);
      expectConsistent(model, 500, distance, weights);
      expect(model.converged).toBe(true);
      for (const [label, medoidIndex] of model.medoids.entries()) {
        const clusterWeights = weights.map((weight, i) => (model.labels[i] === label ? weight : 0));
        const members = candidates.filter((i) => model.labels[i] === label);
        const minLoss = Math.min(
          ...members.map((i) => computeLoss(500, distance, [i], clusterWeights)),
        );
        expect(computeLoss(500, distance, [medoidIndex], clusterWeights)).toBeLessThanOrEqual(
          minLoss * (1 + epsilon + 1e-9),
        );
      }
    },
  );
});
