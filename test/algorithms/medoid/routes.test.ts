import { describe, expect, it } from 'vitest';
import { geometricMedian, groupMedoids, medoid } from '../../../lib/index.js';
import { TUNING } from '../../../lib/schema/option.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeEnergies, expectTop } from './oracle.js';
import { shapes } from './shapes.js';

// The oracle's own formulas lose this much near 0 and at the antipodes.
const noises = { cosine: 1e-14, haversine: 1e-2 };
const noShortcuts = { maxPairwiseRows: 0, maxTiledRows: 0 };
const planesOnly = { useExpansion: 0, planeTrialFraction: 1e9 };
const noPlanes = { useExpansion: 0, planeTrialFraction: 0 };
const cells = { rowsBeforeCells: 0, minCellCandidates: 1, cellPairCost: 0 };
const tinyShortlist = { initialCapacity: 1, shortlistCapacity: 4 };

function createProblem(metric, shape, n, d, seed) {
  const random = createRandom(seed);
  let rows = shapes[shape](random, n, d);
  if (metric === 'haversine') rows = rows.map(([x, y]) => [(x * 40) % 180, (y * 20) % 90]);
  const weights = seed % 2 ? rows.map(() => 1 + random.nextInt(3)) : undefined;
  return { rows, weights, expected: computeEnergies(rows, distances[metric], weights) };
}

const routes = [
  ...Object.keys(distances).map((metric) =>
    /sqeuclidean|cosine/.test(metric)
      ? ['nearestMean', metric, 'gaussian', 80, 2, {}]
      : ['pairwise', metric, 'gaussian', 80, 2, { maxPairwiseRows: 80 }],
  ),
  ...['euclidean', 'manhattan', 'chebyshev', 'hamming', 'haversine'].map((metric) => [
    'tiles',
    metric,
    'lattice',
    80,
    2,
    { maxTiledRows: 80 },
  ]),
  ['int8Tiles', 'euclidean', 'uniform', 100, 70, {}],
  ['int8Tiles', 'euclidean', 'heavy tails', 50, 40, { minIntegerTileFraction: 1 }],
  ['int8Tiles', 'euclidean', 'mostly duplicates', 50, 40, { minIntegerTileFraction: 1 }],
  ['int16Tiles', 'euclidean', 'two far clusters', 100, 70, {}],
  ['int16Tiles', 'euclidean', 'sphere', 100, 70, { minIntegerTileFraction: -1 }],
  ['histograms', 'manhattan', 'gaussian', 120, 5, {}],
  ['histograms', 'hamming', 'lattice', 120, 5, {}],
  ['histograms', 'manhattan', 'lattice', 5, 3, {}],
  ['columnSort', 'manhattan', 'heavy tails', 120, 20, { maxHistogramRows: 0 }],
  ['columnSort', 'hamming', 'lattice', 120, 5, { maxHistogramRows: 0 }],
  ['columnSort', 'euclidean', 'gaussian', 120, 1, { useSelection: 0 }],
  ...['euclidean', 'chebyshev', 'haversine'].flatMap((metric) => [
    ['convexPlanes', metric, 'gaussian', 120, 2, planesOnly],
    ['convexPlanes', metric, 'mostly duplicates', 120, 2, { ...planesOnly, ...tinyShortlist }],
  ]),
  ['convexExpansion', 'euclidean', 'uniform', 300, 2, { planeTrialFraction: 1e9 }],
  [
    'convexExpansion',
    'euclidean',
    'uniform',
    400,
    20,
    { planeTrialFraction: 1e9, maxReexpansionCost: 0, ...tinyShortlist },
  ],
  [
    'convexReexpansion',
    'euclidean',
    'two far clusters',
    300,
    8,
    { planeTrialFraction: 1e9, maxReexpansionCost: 1e9 },
  ],
  ['convexCells', 'haversine', 'heavy tails', 200, 2, cells],
  ['convexCells', 'haversine', 'gaussian', 200, 2, { ...cells, ...tinyShortlist }],
  ['convexCells', 'haversine', 'polygon', 200, 2, { ...cells, cellPairCost: 1e9 }],
  ['convexTiles', 'euclidean', 'sphere', 120, 40, noPlanes],
  ['convexTiles', 'euclidean', 'polygon', 150, 2, { ...noPlanes, ...tinyShortlist }],
  ['convexTiles', 'chebyshev', 'uniform', 120, 20, noPlanes],
  ['convexByteTiles', 'chebyshev', 'gaussian', 120, 20, { ...noPlanes, minByteTileCandidates: 1 }],
];

describe('routes of method "auto"', () => {
  it.each(routes)(
    '%s is exact for %s on %s, %i × %i',
    async (algorithm, metric, shape, n, d, overrides) => {
      for (const [seed, top] of [
        [0, 1],
        [1, 1],
        [2, 3],
      ]) {
        const { rows, weights, expected } = createProblem(metric, shape, n, d, seed);
        const options = { metric, weights, seed, [TUNING]: { ...noShortcuts, ...overrides } };
        const result = await medoid(rows, { ...options, top });
        expect(result.diagnostics).toMatchObject({ algorithm, terminationReason: 'exact' });
        expectTop(result.top, expected, { count: top, noise: noises[metric] });

        const groups = await groupMedoids(rows, new Int32Array(n), options);
        expectTop([groups.get(0)], expected, { noise: noises[metric] });
      }
    },
  );

  it.each([
    ['selection', {}],
    ['columnSort', { bracketStandardErrors: 0 }],
  ])('%s finds the median of one column with tuning %o', async (algorithm, tuning) => {
    const values = createRows(1, 3001, createRandom(1).normal)[0];
    const { index, diagnostics } = await medoid(values, { [TUNING]: tuning });
    expect(diagnostics.algorithm).toBe(algorithm);
    expect(values[index]).toBe(values.toSorted((a, b) => a - b)[1500]);
  });

  it.each([
    ['brute', false],
    ['trimedBestFirst', true],
  ])('%s serves a distance function with isMetric %s', async (algorithm, isMetric) => {
    const { rows, expected } = createProblem('euclidean', 'gaussian', 100, 2, 0);
    const result = await medoid(rows, { distance: distances.euclidean, isMetric });
    expect(result.diagnostics.algorithm).toBe(algorithm);
    expect(result.rowsComputed < 100).toBe(isMetric);
    expectTop(result.top, expected);
  });
});

describe('shapes that defeat planes take few distance rows', () => {
  it.each([0, 1, 2])('two antipodal clusters, seed %i', async (seed) => {
    const random = createRandom(seed);
    const centres = [
      [10, 20],
      [-170, -20],
    ];
    const rows = createRows(3000, 2, (i, j) => centres[i % 2][j] + random.normal());
    const result = await medoid(rows, { metric: 'haversine' });
    expect(result.index).toBe((await medoid(rows, { metric: 'haversine', method: 'brute' })).index);
    expect(result.rowsComputed).toBeLessThan(150);
  });

  it.each([0, 1, 2, 3])('two far clusters in 32 dimensions, seed %i', async (seed) => {
    const random = createRandom(seed);
    const rows = createRows(2000, 32, (i, j) => (j === 0 ? (i % 2) * 1e6 : 0) + random.normal());
    expect((await medoid(rows)).rowsComputed).toBeLessThan(150);
  });
});

describe('diagnostics', () => {
  const { rows, expected } = createProblem('euclidean', 'gaussian', 400, 2, 0);

  it.each([
    ['brute', 'tiles', 'exact'],
    ['trimed', 'trimed', 'exact'],
    ['toprank', 'toprank', 'completed'],
    ['rand', 'rand', 'completed'],
  ])('of method %s name %s and %s', async (method, algorithm, terminationReason) => {
    const result = await medoid(rows, { method });
    expect(result.diagnostics).toEqual({ algorithm, iterations: 0, terminationReason });
    expectTop(result.top, expected);
  });

  it('say "converged" where epsilon ends the search', async () => {
    const { exact, diagnostics } = await medoid(rows, { method: 'trimed', epsilon: 10 });
    expect([exact, diagnostics.terminationReason]).toEqual([false, 'converged']);
  });

  it('count the passes of geometricMedian, which L-BFGS reduces', async () => {
    const points = shapes
      .uniform(createRandom(0), 500, 4)
      .map((row) => row.map((x, j) => x / 10 ** j));
    const result = await geometricMedian(points);
    const weiszfeld = await geometricMedian(points, { [TUNING]: { historySize: 0 } });
    expect(result.diagnostics.terminationReason).toBe('converged');
    expect(result.energy).toBeCloseTo(weiszfeld.energy, 8);
    expect(result.diagnostics.iterations).toBeLessThan(weiszfeld.diagnostics.iterations);
    expect((await geometricMedian(points, { maxIterations: 2 })).diagnostics).toEqual({
      algorithm: 'weiszfeldLbfgs',
      iterations: 2,
      terminationReason: 'maxIterations',
    });
  });
});

it.each(['euclidean', 'sqeuclidean'])(
  'groupMedoids with %s resolves a group far smaller than the data',
  async (metric) => {
    const rows = [
      [1e-100, 0],
      [2e-100, 0],
      [9e-100, 0],
      [1e90, 0],
      [2e90, 0],
    ];
    const groups = await groupMedoids(rows, [0, 0, 0, 1, 1], { metric });
    expectTop([groups.get(0)], computeEnergies(rows.slice(0, 3), distances[metric]));
  },
);
