// `timeLimitMs`: wherever it ends a search, the result is valid.
import { describe, expect, test } from 'vitest';
import { Graph, kMedoids } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { expectAssignment, expectConsistent, range } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const [SIZE, K, FIXED] = [600, 8, [3]];
const CANDIDATES = range(SIZE).filter((item) => item % 5 > 0);

const { normal, uniform } = createRandom(0);
const createPoints = (columnCount) => {
  const rows = createRows(SIZE, columnCount, normal);
  return { rows, distance: (a, b) => distances.euclidean(rows[a], rows[b]) };
};
const [narrow, wide] = [createPoints(2), createPoints(40)];
const matrix = createRows(SIZE, SIZE, narrow.distance);
const path = Graph.fromEdges(range(SIZE - 1).map((node) => [node, node + 1]));
const CORESET = {
  maxSwapRows: 0,
  minCoresetSize: 200,
  coresetSizePerMedoid: 0,
  minCoresetValues: 0,
};
const COLUMNS = { maxExhaustivePointPairs: 0, minColumnsPerRound: 16 };

const ROUTES = [
  ['swaps', narrow.rows, narrow.distance, {}],
  ['trikmeds', narrow.rows, narrow.distance, { method: 'trikmeds' }],
  ['a coreset', narrow.rows, narrow.distance, { [TUNING]: CORESET }],
  ['dense swaps', wide.rows, wide.distance, {}],
  ['column generation', wide.rows, wide.distance, { [TUNING]: COLUMNS }],
  ['restarts', narrow.rows, narrow.distance, { restarts: 3 }],
  ['a range of k', narrow.rows, narrow.distance, { k: { min: 2, max: 5 } }],
  ['a proof', narrow.rows, narrow.distance, { maxGap: 0 }],
  ['a matrix', matrix, narrow.distance, { metric: 'precomputed' }],
  [
    'a proof before the search',
    matrix,
    narrow.distance,
    { metric: 'precomputed', maxGap: 0.01, [TUNING]: { minRelaxedClients: 0 } },
  ],
  ['a function', range(SIZE), narrow.distance, { distance: (a, b) => matrix[a][b] }],
  ['a graph', path, (a, b) => Math.abs(a - b), {}],
];

describe.each(ROUTES)('%s', (_, input, distance, routeOptions) => {
  test('returns a valid result at every stage, and the usual one given time', async () => {
    const options = { k: K, candidates: CANDIDATES, fixed: FIXED, ...routeOptions };
    const start = performance.now();
    const complete = await kMedoids(input, options);
    const elapsedMs = performance.now() - start;
    for (const share of [0, 0.1, 0.3, 0.6]) {
      const model = await kMedoids(input, { ...options, timeLimitMs: share * elapsedMs });
      expectConsistent(model, SIZE, distance);
      expect(model.medoids).toContain(FIXED[0]);
      expect(CANDIDATES).toEqual(expect.arrayContaining(model.medoids));
      if ('maxGap' in options) expect(model.lowerBound).toBeLessThanOrEqual(complete.loss);
      if (share > 0) continue;
      expect([model.converged, model.diagnostics.terminationReason]).toEqual([false, 'timeLimit']);
    }
    const unlimited = await kMedoids(input, { ...options, timeLimitMs: 1e9 });
    expect(unlimited).toEqual(complete);
  });
});

test('the limit leaves no unanswered pair in the cache of a function', async () => {
  const options = { k: K, distance: (a, b) => matrix[a][b], isMetric: true };
  for (const timeLimitMs of range(30)) {
    const model = await kMedoids(range(SIZE), { ...options, timeLimitMs });
    expectConsistent(model, SIZE, narrow.distance);
  }
});

test('a refit that has no time keeps the earlier medoids and their numbers', async () => {
  const previous = await kMedoids(narrow.rows, { k: K });
  const rows = narrow.rows.toReversed();
  const model = await kMedoids(rows, { init: previous, timeLimitMs: 0 });
  expect(model.medoids).toEqual(previous.medoids.map((medoid) => SIZE - 1 - medoid));
  expectAssignment(model, SIZE, (a, b) => distances.euclidean(rows[a], rows[b]));
});

test('kReason names the first k of a range that was not fitted', async () => {
  const { kReason } = await kMedoids(narrow.rows, { k: { min: 2, max: 5 }, timeLimitMs: 0 });
  expect(kReason).toMatch(/^k = 2 is the only k that was fitted.*time limit.*before k = 3/);
});

test('ends a proof that would not finish', async () => {
  const costs = createRows(300, 300, (a, b) => (a === b ? 0 : 1 + uniform()));
  const model = await kMedoids(costs, {
    k: 12,
    metric: 'precomputed',
    maxGap: 0,
    timeLimitMs: 500,
  });
  expect(model.diagnostics.terminationReason).toBe('timeLimit');
  expect(model.lowerBound).toBeLessThan(model.loss);
  expectConsistent(model, 300, (a, b) => costs[a][b]);
});

test('applies to a table of costs, whose result stays feasible', async () => {
  const costs = [
    [1, 5, Infinity],
    [4, 1, 3],
    [Infinity, 7, 2],
    [2, Infinity, 9],
  ];
  const options = { k: 2, metric: 'cost', maxGap: 0 };
  const model = await kMedoids(costs, { ...options, timeLimitMs: 1e9 });
  expect([model.medoids, model.loss, model.lowerBound]).toEqual([[0, 2], 8, 8]);
  const interrupted = await kMedoids(costs, { ...options, timeLimitMs: 0 });
  expect([8, 11, 17]).toContain(interrupted.loss);
  expect(interrupted.diagnostics.terminationReason).toBe('timeLimit');
});

test.each([-1, Number.NaN, '5'])('rejects a timeLimitMs of %s', async (timeLimitMs) => {
  await expect(kMedoids(narrow.rows, { k: 2, timeLimitMs })).rejects.toThrow(/^timeLimitMs is /);
});
