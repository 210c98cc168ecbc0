// Forces each route of the solver through its tuning, and checks the result by brute force.
import { describe, expect, it } from 'vitest';
import { archetypes, coreset } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { dot, evaluateFit, plantArchetypes, subtract, sum } from './oracle.js';

const withTuning = (options, tuning) => ({ ...options, [Symbol.for('exemplars.tuning')]: tuning });
const computeSquaredDistance = (a, b) => dot(subtract(a, b), subtract(a, b));

const ALTERNATING = { maxNewtonColumns: 0 };
// A descent switches after its first four accepted steps, unless it has converged.
const GAUSS_NEWTON = { minAlternatingSteps: 0, stallRatio: 0 };
const SAMPLED = { initialRowFactor: 3, searchRowFactor: 2, refineRowFactor: 4 };

const { rows } = plantArchetypes(1200, 3, 6, 0.3);

/** Checks the RSS and the optimality of both steps from the rows alone. */
async function expectLocalOptimum(model, points = rows, weights = undefined) {
  const { rss, mixtureGap, sourceGap } = await evaluateFit(model, points, weights);
  expect(model.rss / rss).toBeCloseTo(1, 8);
  expect(mixtureGap / rss).toBeLessThan(1e-8);
  expect(sourceGap / rss).toBeLessThan(1e-2);
}

describe('archetypes', () => {
  const options = { k: 4, tolerance: 1e-8 };

  describe.each([
    ['alternating', ALTERNATING],
    ['gaussNewton', GAUSS_NEWTON],
    ['sampledAlternating', { ...SAMPLED, ...ALTERNATING }],
    ['sampledGaussNewton', { ...SAMPLED, ...GAUSS_NEWTON }],
  ])('by %s', (algorithm, tuning) => {
    it.each([
      ['seeds', {}],
      ['initial rows', { init: [0, 1, 2, 3] }],
    ])('converges from %s', async (_, start) => {
      const model = await archetypes(rows, withTuning({ ...options, ...start }, tuning));
      expect(model.diagnostics).toMatchObject({ algorithm, terminationReason: 'converged' });
      expect(model.diagnostics.iterations).toBeGreaterThan(0);
      await expectLocalOptimum(model);
    });

    it('stops at maxIterations', async () => {
      const limited = { ...options, init: [6, 7, 8, 9], maxIterations: 2 };
      const model = await archetypes(rows, withTuning(limited, tuning));
      expect(model.diagnostics).toMatchObject({
        iterations: 2,
        terminationReason: 'maxIterations',
      });
      expect(model.rss / (await evaluateFit(model, rows)).rss).toBeCloseTo(1, 8);
    });
  });

  it.each([
    ['no search', { firstStageTrials: 0 }],
    ['only relocations', { perturbationPeriod: 1e6, reseedProbability: 0 }],
    ['only reseeding', { perturbationPeriod: 1e6, reseedProbability: 1 }],
    ['only perturbations', { perturbationPeriod: 1, minStallFraction: -1 }],
    ['no known basins', { maxBasins: 0 }],
    ['no batches', { minBatchRss: 1e9 }],
    ['curvature from few rows', { ...GAUSS_NEWTON, curvatureRowFactor: 4 }],
    ['no momentum', { momentum: 0 }],
    ['a line search at every other step', { ...GAUSS_NEWTON, extrapolationPeriod: 2 }],
    ['snapping at every step', { firstSnapRss: 1, snapInterval: 1 }],
    ['few candidates', { newCandidates: 1, passCandidates: 1, spareCandidates: 0, ...SAMPLED }],
    ['a sample that doubles in every pass', { ...SAMPLED, minSampleGainRatio: 1e9 }],
  ])('converges with %s', async (_, tuning) => {
    const model = await archetypes(rows, withTuning(options, tuning));
    expect(model.diagnostics.terminationReason).toBe('converged');
    await expectLocalOptimum(model);
  });

  it.each([
    ['mean', 1000, (count) => count === rows.length],
    ['alternating', 0, (count) => count <= 4],
  ])('finds the mean for k = 1 by %s', async (algorithm, meanRowsPerColumn, isExpectedCount) => {
    const model = await archetypes(rows, withTuning({ k: 1 }, { meanRowsPerColumn }));
    const mean = [0, 1, 2].map((c) => sum(rows.map((row) => row[c])) / rows.length);
    expect(model.diagnostics.algorithm).toBe(algorithm);
    expect(model.sources[0].length).toSatisfy(isExpectedCount);
    expect(computeSquaredDistance(model.archetypes.toArray()[0], mean)).toBeLessThan(1e-18);
    await expectLocalOptimum(model);
  });

  it('scores a fit on a coreset on all rows', async () => {
    const model = await archetypes(rows, { k: 4, coreset: { size: 200 } });
    expect(model.diagnostics.algorithm).toBe('coreset');
    expect(model.rss / (await evaluateFit(model, rows)).rss).toBeCloseTo(1, 8);
  });
});

describe('the A step in batches', () => {
  const { normal, nextInt } = createRandom(6);

  const createOptions = (points, k) => ({
    init: [...Array(k).keys()],
    weights: points.map((_, i) => (i < k ? 1 : i % 3)),
    maxIterations: 1,
  });

  it.each([
    ['interior rows', createRows(400, 3, normal), 9],
    ['supports beyond the largest batch', createRows(100, 60, normal), 40],
    ['affinely dependent archetypes', createRows(300, 4, () => nextInt(3)), 12],
    ['the largest k', createRows(100, 8, normal), 63],
    ['several batches', createRows(3000, 2, normal), 4],
  ])('finds the nearest mixtures with %s', async (_, points, k) => {
    const options = createOptions(points, k);
    const model = await archetypes(points, options);
    const { rss, mixtureGap } = await evaluateFit(model, points, options.weights);
    expect(model.rss / rss).toBeCloseTo(1, 9);
    expect(mixtureGap / rss).toBeLessThan(1e-8);
  });

  // With k at most d + 1 the mixtures are unique, and so is the step.
  it.each([3, 8, 30])('gives the step of the solver for single rows, with k = %i', async (k) => {
    const points = createRows(150, 30, normal);
    const options = createOptions(points, k);
    const model = await archetypes(points, options);
    const expected = await archetypes(points, withTuning(options, { minBatchRss: 1e9 }));
    expect(model.rss / expected.rss).toBeCloseTo(1, 9);
    expect(model.shares).toEqual(expected.shares.map((share) => expect.closeTo(share, 9)));
  });
});

describe('archetypes of wide rows', () => {
  const { normal } = createRandom(7);
  const tallRows = createRows(1300, 40, normal);
  const wideRows = createRows(60, 150, normal);
  const plantedRows = plantArchetypes(60, 150, 4, 1).rows;
  const options = { k: 4, tolerance: 1e-8 };

  it.each([
    ['coordinateDescent', {}],
    ['sampledCoordinateDescent', { ...SAMPLED, refineRowFactor: 26, minSampleGainRatio: -1e9 }],
    ['alternating', { minDiffuseRss: 1 }],
  ])('converge by %s', async (algorithm, tuning) => {
    const weights = tallRows.map((_, i) => i % 2);
    const model = await archetypes(tallRows, withTuning({ ...options, weights }, tuning));
    expect(model.diagnostics).toMatchObject({ algorithm, terminationReason: 'converged' });
    expect(model.sources.flat().filter(({ index }) => weights[index] === 0)).toEqual([]);
    await expectLocalOptimum(model, tallRows, weights);
  });

  it.each([
    ['independent', plantedRows],
    ['repeated', [...plantedRows, ...plantedRows.slice(0, 20)]],
    ['low-rank', plantArchetypes(60, 150, 5, 0).rows],
  ])('are the same from the Gram matrix of %s rows', async (_, points) => {
    const request = { ...options, restarts: 2 };
    const model = await archetypes(points, withTuning(request, { gramRowFactor: 1e9 }));
    const expected = await archetypes(points, withTuning(request, { gramRowFactor: 0 }));
    expect(model.rss / expected.rss).toBeCloseTo(1, 6);
    await expectLocalOptimum(model, points);
  });

  it('get the full search from a restart, even if the first fit has none', async () => {
    const request = { k: 8, restarts: 2 };
    const model = await archetypes(wideRows, withTuning(request, { effortFactor: 0 }));
    const unsearched = await archetypes(wideRows, withTuning(request, { firstStageTrials: 0 }));
    expect(model.rss).toBeLessThan(0.9998 * unsearched.rss);
  });
});

describe('coreset', () => {
  const options = { size: 200_000, method: 'sensitivity', k: 20 };

  it('takes more rounds of seeding with fewer proposals, and stays unbiased', async () => {
    const expected = sum(rows.map((row) => computeSquaredDistance(row, rows[0])));
    const rounds = [];
    for (const proposalsPerSeed of [1, 1000]) {
      const { indices, weights, diagnostics } = await coreset(
        rows,
        withTuning(options, { proposalsPerSeed }),
      );
      const terms = Array.from(indices, (index) => computeSquaredDistance(rows[index], rows[0]));
      expect(dot(terms, weights) / expected).toBeCloseTo(1, 1);
      expect(diagnostics.algorithm).toBe('sensitivity');
      rounds.push(diagnostics.iterations);
    }
    expect(rounds[0]).toBeGreaterThan(1);
    expect(rounds[1]).toBe(1);
  });

  it.each(['absolute', 'lightweight', 'uniform'])('needs no seeding for %s', async (method) => {
    const { diagnostics } = await coreset(rows, { size: 10, method });
    expect(diagnostics).toEqual({
      algorithm: method,
      iterations: 0,
      terminationReason: 'completed',
    });
  });
});
