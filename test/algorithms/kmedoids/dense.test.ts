// The routes for wide rows: native/algorithms/kmedoids/dense_fit.h.
import { describe, expect, test } from 'vitest';
import { kMedoids } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeBestSwapLoss, computeLoss, expectConsistent, range } from './oracle.js';
import { createBlobs, createRowDistance } from './shapes.js';

const TUNING = Symbol.for('exemplars.tuning');
const COLUMN_GENERATION = { maxExhaustivePointPairs: 0, minColumnsPerRound: 0 };
const METRICS = ['euclidean', 'sqeuclidean', 'cosine'];

describe('all candidates', () => {
  test.each(range(24))('no swap improves random problem %i', async (seed) => {
    const random = createRandom(seed);
    const size = 20 + random.nextInt(200);
    const rows = createBlobs(random, size, 32 + random.nextInt(40), 1 + random.nextInt(6), 0.7);
    const weights = seed % 2 ? rows.map(() => random.nextInt(3)) : undefined;
    const candidates = seed % 4 > 1 ? range(size).filter((row) => row % 3 > 0) : undefined;
    const [metric, k] = [METRICS[seed % 3], 2 + random.nextInt(8)];
    const model = await kMedoids(rows, { k, metric, weights, candidates, seed });
    const distance = createRowDistance(rows, metric);
    expect([model.diagnostics.algorithm, model.converged]).toEqual(['denseSwap', true]);
    expectConsistent(model, size, distance, weights);
    expect(model.medoids.filter((row) => candidates && row % 3 === 0)).toEqual([]);
    const swapLoss = computeBestSwapLoss(size, distance, model.medoids, { weights, candidates });
    expect(swapLoss / model.loss).toBeGreaterThan(1 - 2e-5);
  });

  // The tighter clusters are beyond the precision of 8 bits.
  test.each(METRICS.flatMap((metric) => [0.3, 1, 10].map((spread) => [metric, spread])))(
    '%s: no swap improves 300 columns with centres of spread %d',
    async (metric, spread) => {
      for (const seed of range(4)) {
        const rows = createBlobs(createRandom(seed), 80, 300, 4, spread);
        const weights = seed % 2 ? rows.map((_, row) => row % 3) : undefined;
        const model = await kMedoids(rows, {
          k: 4,
          metric,
          weights,
          seed,
          [TUNING]: { minInt8Rows: 0 },
        });
        const distance = createRowDistance(rows, metric);
        expectConsistent(model, 80, distance, weights);
        const swapLoss = computeBestSwapLoss(80, distance, model.medoids, { weights });
        expect(swapLoss / model.loss).toBeGreaterThan(1 - (spread < 10 ? 2e-4 : 2e-5));
      }
    },
  );

  test('of equal rows, the lowest is the medoid', async () => {
    const rows = createBlobs(createRandom(1), 60, 40, 3, 1);
    for (const seed of range(5)) {
      const { medoids } = await kMedoids([...rows, ...rows], { k: 3, seed });
      expect(Math.max(...medoids)).toBeLessThan(60);
    }
  });

  test('clusters that are too tight for 16 bits take another route', async () => {
    const rows = createBlobs(createRandom(2), 90, 40, 3, 1e3);
    const model = await kMedoids(rows, { k: 3 });
    expect(model.diagnostics.algorithm).toBe('swap');
    const swapLoss = computeBestSwapLoss(90, createRowDistance(rows), model.medoids);
    expect(swapLoss / model.loss).toBeGreaterThan(1 - 1e-6);
  });
});

describe('column generation', () => {
  test.each(METRICS)('%s: ends within 0.3 percent of all swaps', async (metric) => {
    const rows = createBlobs(createRandom(3), 700, 48, 12, 0.6);
    const weights = rows.map((_, row) => 1 + (row % 2));
    const candidates = range(700).filter((row) => row % 5 > 0);
    const options = { k: 8, metric, weights, candidates };
    const model = await kMedoids(rows, { ...options, [TUNING]: COLUMN_GENERATION });
    expect([model.diagnostics.algorithm, model.converged]).toEqual(['columnGeneration', true]);
    expectConsistent(model, 700, createRowDistance(rows, metric), weights);
    expect(model.medoids.filter((row) => row % 5 === 0)).toEqual([]);
    expect(model.loss / (await kMedoids(rows, options)).loss).toBeLessThan(1.003);
  });

  test('finds rare clusters behind farther single rows', async () => {
    const random = createRandom(4);
    const getGroup = (row) => (row < 60 ? row % 3 : row < 66 ? row - 57 : -1);
    const getShift = (row, column) => (getGroup(row) === column ? (row < 60 ? 40 : 60) : 0);
    const rows = createRows(3000, 32, (row, column) => random.normal() + getShift(row, column));
    const exhaustive = await kMedoids(rows, { k: 5, [TUNING]: { maxExhaustivePointPairs: 1e9 } });
    const expectedGroups = exhaustive.medoids.map(getGroup).sort();
    expect(expectedGroups).toEqual([-1, -1, 0, 1, 2]);
    for (const seed of range(10)) {
      const { medoids, diagnostics } = await kMedoids(rows, { k: 5, seed });
      expect(diagnostics.algorithm).toBe('columnGeneration');
      expect(medoids.map(getGroup).sort()).toEqual(expectedGroups);
    }
  });

  test('never ends above the loss of init', async () => {
    const rows = createBlobs(createRandom(5), 600, 40, 5, 0.5);
    const { medoids: init } = await kMedoids(rows, { k: 5, restarts: 10 });
    const { loss } = await kMedoids(rows, { init, [TUNING]: COLUMN_GENERATION });
    expect(loss / computeLoss(600, createRowDistance(rows), init)).toBeLessThan(1 + 1e-5);
  });
});
