// Forces each route of native/algorithms/kmedoids on small inputs.
import { describe, expect, test } from 'vitest';
import { kMedoids } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeLoss, expectConsistent, range } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const [SIZE, K] = [600, 4];

const SHORTLISTS = {
  maxExhaustivePointPairs: 0,
  maxExhaustiveItemPairs: 0,
  maxExhaustiveNeighbours: 0,
  minShortlistSize: 40,
  shortlistSizePerMedoid: 10,
};
const PRUNING = {
  maxExhaustivePointPairs: 0,
  minPrunedDimensions: 1,
  minPrunedMedoids: 2,
  minPrunedProducts: 0,
};
const CORESET = {
  maxSwapRows: 0,
  minCoresetSize: 200,
  coresetSizePerMedoid: 0,
  minCoresetValues: 0,
};

const ROUTES = [
  ['all swaps', 'swap', {}],
  ['float32', 'swap', { maxExactValues: 0 }],
  ['tight caps on costs', 'swap', { maxRemovalRatio: 1 }],
  ['a first search on a sample', 'swap', { minSampleCandidates: 30 }],
  ['shards', 'swap', { minShardedLinks: 0 }],
  [
    '16 chains',
    'swap',
    { minLongSearchWork: 0, minLongSearchClients: 0, minLongSearchMedoids: 0, workPerPair: 10 },
  ],
  ['shortlists', 'shortlistSwap', SHORTLISTS],
  ['int16', 'shortlistSwap', { ...SHORTLISTS, maxExactValues: 0, minQuantizedDimensions: 1 }],
  ['pruned shortlists', 'prunedSwap', { ...SHORTLISTS, ...PRUNING }],
  ['pruned swaps with all candidates', 'prunedSwap', { ...PRUNING, maxExhaustiveNeighbours: SIZE }],
  ['a coreset', 'coreset', { ...CORESET, minSpreadToSwap: Infinity }],
  ['a coreset that is drawn again', 'coreset', { ...CORESET, maxReferenceRatio: 0 }],
  ['swaps among the first shortlists', 'coreset', { ...CORESET, minSpreadToSwap: 0 }],
];

/** Separate clusters in turn, and the loss of their brute-force medoids. */
function plantProblem(metric, columnCount, candidates = range(SIZE)) {
  const { normal, uniform } = createRandom(columnCount);
  const getCell = (row, column) => {
    if (metric === 'hamming') return (row % K) * 2 + Number(uniform() < 0.2);
    return 30 * Math.cos((row % K) * 1.5 + column * 1.5) + normal();
  };
  const rows = createRows(SIZE, columnCount, getCell);
  const distance = (a, b) => (a === b ? 0 : distances[metric](rows[a], rows[b]));
  const medoids = range(K).map((cluster) => {
    const members = range(SIZE).filter((row) => row % K === cluster);
    const sums = candidates
      .filter((row) => row % K === cluster)
      .map((row) => [members.reduce((sum, other) => sum + distance(row, other), 0), row]);
    return sums.sort((a, b) => a[0] - b[0])[0][1];
  });
  return { rows, distance, optimum: computeLoss(SIZE, distance, medoids) };
}

describe.each(Object.keys(distances))('%s', (metric) => {
  const { rows, distance, optimum } = plantProblem(metric, metric === 'haversine' ? 2 : 6);

  test.each(ROUTES)('finds the planted medoids by %s', async (_, algorithm, tuning) => {
    const model = await kMedoids(rows, { k: K, metric, [TUNING]: tuning });
    expect(model.diagnostics).toMatchObject({ algorithm, terminationReason: 'converged' });
    expectConsistent(model, SIZE, distance);
    expect(model.loss / optimum).toBeLessThan(algorithm === 'swap' ? 1 + 1e-6 : 1.01);
  });
});

test.each(ROUTES)('keeps to the candidates by %s', async (_, algorithm, tuning) => {
  const candidates = range(SIZE).filter((row) => row % 3 > 0);
  const { rows, optimum } = plantProblem('euclidean', 33, candidates);
  const model = await kMedoids(rows, {
    k: K,
    candidates,
    [TUNING]: { ...tuning, maxDenseCosts: 0 },
  });
  expect(model.diagnostics.algorithm).toBe(algorithm);
  expect(model.medoids.filter((row) => row % 3 === 0)).toEqual([]);
  expect(model.loss / optimum).toBeLessThan(1.01);
});

describe('with many medoids', () => {
  const { normal } = createRandom(7);
  const rows = createRows(1500, 8, () => normal());
  const fitRows = (tuning, options = {}) =>
    kMedoids(rows, { k: 150, ...options, [TUNING]: tuning });
  const routes = [
    ['shards', { minShardedLinks: 0 }],
    ['16 chains', { minLongSearchWork: 0, maxAnnealingSteps: 3, workPerPair: 2 }],
    ['pruning', PRUNING],
    ['pruned shortlists in int16', { ...PRUNING, ...SHORTLISTS, minQuantizedDimensions: 1 }],
  ];

  test.each(routes)('%s: the loss of all swaps, on any threads', async (_, tuning) => {
    const model = await fitRows(tuning, { threads: 1 });
    expect(model.loss / (await fitRows({})).loss).toBeLessThan(1.005);
    expect((await fitRows(tuning, { threads: 4 })).medoids).toEqual(model.medoids);
  });

  test('shards end where no swap improves', async () => {
    const { medoids, loss } = await fitRows({ minShardedLinks: 0 });
    const descent = { maxAnnealingSteps: 0, epochCount: 0, maxSampleShare: 0 };
    const again = await fitRows(descent, { init: medoids });
    expect(again.loss / loss).toBeGreaterThan(1 - 1e-6);
  });

  test('pruning finds far clusters of a few rows', async () => {
    const getShift = (row, column) => (row < 40 && row % 8 === column ? 300 : 0);
    const shifted = rows.map((values, row) => values.map((x, column) => x + getShift(row, column)));
    const tuning = { ...PRUNING, ...SHORTLISTS };
    const { medoids } = await kMedoids(shifted, { k: 30, [TUNING]: tuning });
    expect(new Set(medoids.filter((row) => row < 40).map((row) => row % 8)).size).toBe(8);
  });
});

test('a matrix takes shortlists too', async () => {
  const { distance, optimum } = plantProblem('manhattan', 3);
  const options = { k: K, metric: 'precomputed', [TUNING]: SHORTLISTS };
  const model = await kMedoids(createRows(SIZE, SIZE, distance), options);
  expect(model.diagnostics.algorithm).toBe('shortlistSwap');
  expect(model.loss / optimum).toBeLessThan(1.01);
});

test('one medoid is exact, and trikmeds counts its rounds', async () => {
  const { rows } = plantProblem('euclidean', 2);
  const single = await kMedoids(rows, { k: 1 });
  expect(single.diagnostics).toMatchObject({ algorithm: 'medoid', terminationReason: 'exact' });
  const { diagnostics } = await kMedoids(rows, { k: K, method: 'trikmeds' });
  expect(diagnostics.algorithm).toBe('trikmeds');
  expect(diagnostics.iterations).toBeGreaterThan(1);
});

test('a start of equal rows keeps one of them when costs are truncated', async () => {
  const rows = range(200).map((row) => (row < 150 ? 0 : 1000 + 10 * (row % 10)));
  const options = { k: 5, init: range(5), [TUNING]: { maxUntruncatedPairs: 0 } };
  const model = await kMedoids(rows, options);
  // Ten values that are 10 apart share four medoids, so six are 10 from theirs, in 5 rows each.
  expect([model.loss, model.converged]).toEqual([300, true]);
});
