import { describe, expect, test } from 'vitest';
import { CostTable, KMedoidsModel, kMedoids, medoid } from '../../../../lib/index.js';
import { createRandom, createRows, toTensor } from '../../../support/random.js';
import { range } from '../oracle.js';
import { expectFeasible } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const SITES = ['north', 'east', 'south'];
const COSTS = [
  [1, 9, Infinity],
  [2, 8, 7],
  [Infinity, 3, 4],
  [9, Infinity, 2],
];
const NAMED = { ...toTensor(COSTS), columns: SITES };
const RECORDS = COSTS.map((row) => Object.fromEntries(SITES.map((site, j) => [site, row[j]])));
const TABLE = CostTable.fromPairs(
  COSTS.flatMap((row, client) => row.map((cost, j) => [SITES[j], 'abcd'[client], cost])),
);

const expectRejection = (promise, code, text) =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringContaining(text) });

test.each([
  ['rows', COSTS, {}, undefined],
  ['float32', toTensor(COSTS, Float32Array), {}, undefined],
  ['named columns', NAMED, {}, ['north', 'south']],
  ['records', RECORDS, { columns: SITES }, ['north', 'south']],
  ['a CostTable', TABLE, {}, ['north', 'south']],
])('fits, saves and predicts %s', async (_, input, options, sites) => {
  const model = await kMedoids(input, { k: 2, metric: 'cost', ...options });
  expect(model).toMatchObject({ metric: 'cost', count: 4, siteCount: 3, medoids: [0, 2], loss: 9 });
  expect(model.sites).toEqual(sites);
  expect(model.clusters[1]).toEqual({
    medoid: 2,
    size: 2,
    meanDistance: 3,
    maxDistance: 4,
    typical: [3, 2],
  });
  const restored = KMedoidsModel.fromJSON(JSON.stringify(model));
  expect(restored.toJSON()).toEqual(model.toJSON());
  const { labels, distances } = await restored.predict(input);
  expect([[...labels], [...distances]]).toEqual([[...model.labels], [1, 2, 4, 2]]);
});

test('names stand for sites, and predict matches them', async () => {
  const options = {
    k: 2,
    metric: 'cost',
    fixed: ['east'],
    capacities: { north: 1, east: 2, south: 2 },
  };
  for (const input of [NAMED, TABLE]) {
    const model = await kMedoids(input, options);
    expect([model.sites, model.fixed, model.loss]).toEqual([['east', 'south'], [1], 21]);
    const { labels } = await model.predict([
      { south: 1, east: 2 },
      { south: Infinity, east: Infinity },
    ]);
    expect([...labels]).toEqual([1, -1]);
  }
});

test('a CostTable takes columns, numeric keys and weights by key', async () => {
  const table = CostTable.fromPairs({
    site: Int32Array.of(70, 70, 80, 80, 80),
    client: [70, 5, 70, 5, 5],
    cost: [1, 4, 3, 9, 1],
  });
  expect([table.sites, table.clients]).toEqual([
    [70, 80],
    [70, 5],
  ]);
  expect((await kMedoids(table, { k: 1 })).loss).toBe(4);
  expect((await kMedoids(table, { k: 1, weights: { 70: 9, 5: 1 } })).sites).toEqual([70]);
  expect((await kMedoids(table, { k: 1, fixed: [70] })).loss).toBe(5);
});

test('a refit finds its sites by name', async () => {
  const previous = await kMedoids(TABLE, { k: 2 });
  const model = await kMedoids(RECORDS, { init: previous, columns: SITES.toReversed() });
  expect([model.sites, model.medoids]).toEqual([
    ['north', 'south'],
    [2, 0],
  ]);
});

test('a range of k skips those that are infeasible', async () => {
  const model = await kMedoids(COSTS, { k: { min: 1, max: 2 }, metric: 'cost' });
  expect(model.scores.map(({ loss }) => loss)).toEqual([Infinity, 9]);
  expect(KMedoidsModel.fromJSON(JSON.stringify(model)).scores).toEqual(model.scores);
});

test('a precomputed triangle may have unreachable pairs', async () => {
  const lower = [
    [0, 0, 0],
    [5, 0, 0],
    [Infinity, 7, 0],
  ];
  const model = await kMedoids(lower, { k: 1, metric: 'precomputed', weights: [9, 1, 1] });
  expect([model.medoids, model.loss]).toEqual([[1], 52]);
  expect([...(await model.predict([[1, Infinity, 1]])).labels]).toEqual([-1]);
});

describe('on 700 clients and 200 sites in a plane', () => {
  const { uniform } = createRandom(3);
  const points = createRows(900, 2, () => uniform());
  const [clients, sites] = [points.slice(0, 700), points.slice(700)];
  const costs = clients.map(([x, y]) => sites.map(([u, v]) => Math.hypot(x - u, y - v)));
  const shortlists = {
    maxExhaustiveItemPairs: 0,
    maxExhaustiveNeighbours: 0,
    minShortlistSize: 40,
    shortlistSizePerMedoid: 6,
  };

  test.each([{}, shortlists])('costs give the loss of the points, with %j', async (tuning) => {
    const weights = range(900).map((row) => Number(row < 700));
    const { loss } = await kMedoids(points, { k: 12, weights, candidates: range(900).slice(700) });
    const model = await kMedoids(costs, { k: 12, metric: 'cost', [TUNING]: tuning });
    expectFeasible(model, { costs, k: 12 });
    expect(model.loss / loss).toBeLessThan(1.01);
  });

  test('finds a cover where the best free solution has none', async () => {
    const free = await kMedoids(costs, { k: 12, metric: 'cost' });
    const radius = 0.92 * Math.max(...free.distances);
    const near = costs.map((row) => row.map((cost) => (cost < radius ? cost : Infinity)));
    const model = await kMedoids(near, { k: 12, metric: 'cost' });
    expectFeasible(model, { costs: near, k: 12 });
    expect(model.loss / free.loss).toBeLessThan(1.05);
  });
});

describe('errors', () => {
  test('name a client that nothing reaches, unless its weight is 0', async () => {
    const options = { k: 1, metric: 'cost', candidates: [0] };
    const error = await kMedoids(COSTS, options).catch((reason) => reason);
    expect(error).toMatchObject({ code: 'ERR_INFEASIBLE', client: 2, isProven: true });
    expect(error.message).toBe('client 2 is unreachable from every candidate site');
    expect(error.withClientName('York').message).toContain('client "York" is');
    const { labels } = await kMedoids(COSTS, { ...options, weights: [1, 1, 0, 1] });
    expect([...labels]).toEqual([0, 0, -1, 0]);
  });

  test('name a client that k sites leave out', async () => {
    const text = 'no choice of 1 site can serve every client: the best one found leaves client "c"';
    await expectRejection(kMedoids(TABLE, { k: 1, fixed: ['north'] }), 'ERR_INFEASIBLE', text);
    const options = { k: 1, [TUNING]: { maxFeasibilityCosts: 0 } };
    await expectRejection(kMedoids(TABLE, options), 'ERR_INFEASIBLE', 'found no choice of 1 site');
  });

  test.each([
    [[[Infinity, Number.NaN]], {}, 'ERR_NOT_FINITE', 'row 0, column 1 is NaN'],
    [[[1, -1]], {}, 'ERR_OUT_OF_RANGE', 'row 0, column 1 is -1'],
    [COSTS, { k: 4 }, 'ERR_OUT_OF_RANGE', 'the number of sites'],
    [COSTS, { fixed: [3] }, 'ERR_OUT_OF_RANGE', 'expected a site index from 0 to 2'],
    [COSTS, { weights: [1, -1, 1, 1] }, 'ERR_OUT_OF_RANGE', 'weights'],
    [COSTS, { capacities: [1, 2] }, 'ERR_SHAPE', 'capacities has 2 numbers; expected 3'],
    [COSTS, { standardize: true }, 'ERR_INVALID_OPTION', 'standardize does not apply'],
    [NAMED, { fixed: ['west'] }, 'ERR_UNKNOWN_NODE', 'fixed: entry 0 is "west"; expected a site'],
    [
      TABLE,
      { capacities: { north: 9 } },
      'ERR_NOT_A_NUMBER',
      'capacities: site "east" is undefined',
    ],
    [
      [
        [Infinity, 1],
        [1, 0],
      ],
      { metric: 'precomputed' },
      'ERR_NOT_DISTANCES',
      'row 0, column 0',
    ],
    [
      [
        [0, Infinity, Number.NaN],
        [1, 0, 1],
        [1, 1, 0],
      ],
      { metric: 'precomputed' },
      'ERR_NOT_FINITE',
      'column 2 is NaN',
    ],
  ])('reject bad input, case %#', async (input, options, code, text) => {
    await expectRejection(kMedoids(input, { k: 1, metric: 'cost', ...options }), code, text);
  });

  test('only kMedoids takes costs', async () => {
    await expectRejection(
      medoid(COSTS, { metric: 'cost' }),
      'ERR_INVALID_OPTION',
      'metric is "cost"',
    );
  });

  test.each([
    [[], 'pairs is empty'],
    [[['a', 'b']], 'pairs: entry 0 is an array of 2; expected [site, client, cost]'],
    [[['a', null, 1]], 'pairs: the client of entry 0 is null'],
    [[['a', 'b', '1']], 'pairs: entry 0, from "a" to "b", is "1"'],
    [{ site: [1], client: [1, 2], cost: [1] }, '1 sites, 2 clients and 1 costs'],
    [{ from: [1] }, '{ site, client, cost } arrays'],
  ])('CostTable rejects %j', (pairs, text) => {
    expect(() => CostTable.fromPairs(pairs)).toThrow(text);
  });
});
