import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../../lib/index.js';
import { createRandom, createRows } from '../../../support/random.js';
import { range } from '../oracle.js';
import { expectFeasible } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const LINE = [0, 1, 2, 3, 20, 21];

function drawPlane(size, seed) {
  const { uniform, nextInt } = createRandom(seed);
  const points = createRows(size, 2, () => 100 * uniform() ** 2);
  const costs = points.map(([x, y]) => points.map(([u, v]) => Math.hypot(x - u, y - v)));
  return { points, costs, demands: range(size).map(() => 1 + nextInt(20)) };
}

const sum = (values) => values.reduce((a, b) => a + b);

test('a client goes to a farther medoid, and the saved model keeps the loads', async () => {
  const model = await kMedoids(LINE, { k: 2, capacities: 3 });
  expect(model).toMatchObject({ medoids: [1, 4], loss: 20, loads: [3, 3], capacities: [3, 3] });
  expect([...model.labels]).toEqual([0, 0, 0, 1, 1, 1]);
  expect(model.clusters[1].maxDistance).toBe(17);
  const restored = KMedoidsModel.fromJSON(JSON.stringify(model));
  expect(restored.toJSON()).toEqual(model.toJSON());
  expect([...(await restored.predict([3])).labels]).toEqual([0]);
  const unlimited = await kMedoids(LINE, { k: 2, capacities: Infinity });
  expect(KMedoidsModel.fromJSON(JSON.stringify(unlimited)).capacities).toEqual([
    Infinity,
    Infinity,
  ]);
});

test('fields of records and keys of a graph give capacities and demands', async () => {
  const records = LINE.map((x, row) => ({
    x,
    size: row === 0 ? 7 : 1,
    need: row === 5 ? 1 : 1.25,
  }));
  const model = await kMedoids(records, {
    k: 2,
    columns: ['x'],
    capacities: 'size',
    demands: 'need',
  });
  expect([model.medoids, model.loads, model.loss]).toEqual([[0, 5], [6.25, 1], 26]);
  const graph = Graph.fromEdges([
    ['a', 'b', 1],
    ['b', 'c', 1],
    ['c', 'd', 5],
  ]);
  const keyed = await kMedoids(graph, {
    k: 2,
    candidates: ['a', 'd'],
    capacities: new Map([
      ['a', 4],
      ['d', Infinity],
    ]),
    demands: { a: 2, b: 2, c: 2 },
  });
  expect([keyed.loads, keyed.loss]).toEqual([[4, 2], 6]);
});

test('demands fit a capacity that equals their sum but for rounding', async () => {
  const model = await kMedoids(LINE, { k: 2, capacities: 0.3, demands: LINE.map(() => 0.1) });
  expect(model.loss).toBe(20);
});

test('a range skips each k that is too small, and a refit keeps the numbers', async () => {
  const model = await kMedoids(LINE, { k: { min: 1, max: 3 }, capacities: 2 });
  expect(model.scores.map(({ loss }) => loss)).toEqual([Infinity, Infinity, 3]);
  const previous = await kMedoids(LINE.toReversed(), { k: 2 });
  expect((await kMedoids(LINE, { init: previous, capacities: 3 })).medoids).toEqual([4, 1]);
});

test('with equal demands no cycle of clients lowers the loss', async () => {
  const { points, costs } = drawPlane(600, 1);
  const problem = { k: 6, capacities: 100 };
  const model = await kMedoids(points, problem);
  expectFeasible(model, { costs, ...problem });
  // The cheapest move from each cluster to each other, closed under paths by Floyd and Warshall.
  const paths = createRows(6, 6, () => Infinity);
  for (const [client, from] of model.labels.entries()) {
    for (const [to, site] of model.medoids.entries())
      paths[from][to] = Math.min(paths[from][to], costs[client][site] - model.distances[client]);
  }
  for (const via of range(6)) {
    for (const row of paths)
      for (const to of range(6)) row[to] = Math.min(row[to], row[via] + paths[via][to]);
  }
  expect(Math.min(...paths.map((row, slot) => row[slot]))).toBeGreaterThan(-1e-9);
});

describe('on 160 clients and 16 sites', () => {
  const { points, costs, demands } = drawPlane(160, 2);
  const problem = {
    k: 16,
    demands,
    capacities: Math.ceil(sum(demands) / 16 / 0.9),
    fixed: [7, 90],
  };
  const effort = { failuresPerSlot: 5 };
  let lowerBound = 0;
  beforeAll(async () => {
    ({ lowerBound } = await kMedoids(points, { ...problem, maxGap: 0.05, [TUNING]: effort }));
  });

  test.each([
    ['the whole problem', { maxSweeps: 0, failuresPerSlot: 20 }],
    ['fractional losses and regions', { ...effort, maxRoundedSlots: 0, regionSlots: 6 }],
    ['pools of candidates', { ...effort, maxPoolCosts: 0, minPoolSize: 0 }],
  ])('a search of %s ends near the bound, on any threads', async (_, tuning) => {
    const model = await kMedoids(points, { ...problem, threads: 1, [TUNING]: tuning });
    expectFeasible(model, { costs, ...problem });
    expect(model.loss).toBeGreaterThanOrEqual(lowerBound);
    expect(model.loss).toBeLessThan(1.07 * lowerBound);
    const parallel = await kMedoids(points, { ...problem, threads: 4, [TUNING]: tuning });
    expect([parallel.medoids, parallel.labels]).toEqual([model.medoids, model.labels]);
  });

  test.each([0, 1, 100])(
    'a time limit of %i ms gives a feasible result and a bound',
    async (timeLimitMs) => {
      const model = await kMedoids(points, { ...problem, maxGap: 0, timeLimitMs });
      expectFeasible(model, { costs, ...problem });
      expect(model.diagnostics.terminationReason).toBe('timeLimit');
      expect(model.lowerBound).toBeLessThan(model.loss);
    },
  );

  test('a proof can be cancelled', async () => {
    const options = { ...problem, maxGap: 0, signal: AbortSignal.timeout(150), [TUNING]: effort };
    await expect(kMedoids(points, options)).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});

test.each([
  [
    { capacities: 2 },
    'ERR_INFEASIBLE',
    'the total demand is 6, but 2 sites can take at most 4, a shortfall of 2',
  ],
  [{ capacities: [1, 9, 2, 2, 2, 2], fixed: [0, 2] }, 'ERR_INFEASIBLE', 'a shortfall of 3'],
  [
    { capacities: 8, demands: [1, 1, 1, 9, 1, 1] },
    'ERR_INFEASIBLE',
    'client 3 has a demand of 9, but the largest candidate site that reaches it can take 8',
  ],
  [
    { capacities: 9, demands: [5, 5, 5, 1, 1, 1] },
    'ERR_INFEASIBLE',
    'no choice of 2 sites can take every client whole: the best one found has a shortfall of 1',
  ],
  [{ capacities: -1 }, 'ERR_OUT_OF_RANGE', 'capacities is -1'],
  [{ capacities: [3, 3, Number.NaN, 3, 3, 3] }, 'ERR_NOT_FINITE', 'capacities: row 2 is NaN'],
  [{ capacities: [3] }, 'ERR_SHAPE', 'capacities has 1 entries; expected 6'],
  [{ capacities: { 0: 3 } }, 'ERR_INVALID_OPTION', 'capacities is an object'],
  [{ capacities: 3, demands: [1, 1, 1, 1, 1, -1] }, 'ERR_OUT_OF_RANGE', 'demands: row 5 is -1'],
  [{ demands: LINE }, 'ERR_INVALID_OPTION', 'demands applies only with capacities'],
  [
    { capacities: 3, method: 'trikmeds' },
    'ERR_INVALID_OPTION',
    'capacities does not apply with method',
  ],
])('rejects %j', async (options, code, text) => {
  const expected = { code, message: expect.stringContaining(text) };
  await expect(kMedoids(LINE, { k: 2, ...options })).rejects.toMatchObject(expected);
});

const directory = join(process.env.EXEMPLARS_DATA ?? '', 'location', 'pmedcap');

test.skipIf(!existsSync(directory))("reaches OR-Library's best-known losses", async () => {
  const misses = [];
  for (const name of readdirSync(directory)) {
    const numbers = readFileSync(join(directory, name), 'utf8').trim().split(/\s+/).map(Number);
    const [, bestKnownLoss, size, k, capacities] = numbers;
    const rows = range(size).map((row) => numbers.slice(6 + 4 * row, 9 + 4 * row));
    const costs = rows.map(([x, y]) =>
      rows.map(([u, v]) => Math.floor(Math.sqrt((x - u) ** 2 + (y - v) ** 2))),
    );
    const problem = { k, capacities, demands: rows.map((row) => row[2]) };
    const model = await kMedoids(costs, { ...problem, metric: 'precomputed' });
    expectFeasible(model, { costs, ...problem });
    if (model.loss !== bestKnownLoss) misses.push(name);
  }
  expect(misses.length, misses.join()).toBeLessThanOrEqual(1);
});

test('rejects a cost that overflows', async () => {
  const options = { k: 2, metric: 'sqeuclidean', capacities: 2 };
  await expect(kMedoids([0, 1, 1e180, 2e180], options)).rejects.toMatchObject({
    code: 'ERR_OUT_OF_RANGE',
    message: expect.stringContaining('weight × distance is Infinity'),
  });
});
