// Pages on location problems: costs, capacities, fixed sites and unreachable pairs.
import { describe, expect, it } from 'vitest';
import { CostTable, KMedoidsModel, kMedoids, Matrix } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { createRandom, createRows } from '../support/random.js';
import {
  createBlobs,
  getHeader,
  parseCards,
  parseFigures,
  parseFinder,
  parseTableCells,
} from './support.js';

const { nextInt } = createRandom(3);
const sites = ['Leeds', 'York', 'Hull', 'Bath', 'Ely'];
const clients = Array.from({ length: 14 }, (_, row) => `shop ${row}`);
const costs = createRows(clients.length, sites.length, () => 1 + nextInt(90));
const weights = clients.map((_, row) => 1 + (row % 3));
const pairs = clients.flatMap((client, row) =>
  sites.map((site, column) => [site, client, costs[row][column]]),
);

describe.each([
  [
    'wide',
    new Matrix(Float64Array.from(costs.flat()), [14, 5], sites),
    { metric: 'cost', weights },
  ],
  [
    'long',
    CostTable.fromPairs(pairs),
    { weights: new Map(clients.map((client, row) => [client, weights[row]])) },
  ],
])('a page on a %s table of costs', (_, table, options) => {
  it("has each client's site and cost, the fixed site and the proof", async () => {
    const model = await kMedoids(table, { ...options, k: 3, fixed: ['Ely'], maxGap: 0 });
    const page = await report(KMedoidsModel.fromJSON(JSON.stringify(model)), table, options);
    expect(parseFinder(page)).toMatchObject({
      site: Array.from(model.labels, (label) => model.sites[label]),
      cost: [...model.distances],
    });
    expect(getHeader(page)).toMatch(
      /3 of 5 sites serve 14 clients.*proven optimal.*1 site was fixed/s,
    );
    expect(
      parseTableCells(page)
        .slice(1)
        .map((cells) => [cells[0], Number(cells[3])]),
    ).toEqual(
      model.sites.map((site, label) => [
        site === 'Ely' ? 'Ely (fixed)' : site,
        model.clusters[label].maxDistance,
      ]),
    );
    expect(Object.keys(parseCards(page)[0])).toEqual(['Cheapest', 'Costliest']);
    await expect(report(model, table)).rejects.toThrow(/came from/);
  });

  it('has the loads beside the capacities', async () => {
    const model = await kMedoids(table, { ...options, k: 3, capacities: 10 });
    const page = await report(model, table, options);
    expect(parseFigures(page, 'sizes')[0].bands).toMatchObject(
      model.loads.map((size) => ({ size, capacity: 10, text: `${size} of 10` })),
    );
    expect(parseFinder(page).cost).toEqual([...model.distances]);
  });
});

it('shows the assignment under capacities, which a saved model lacks', async () => {
  const points = [...createBlobs(20, 2, 1), ...createBlobs(4, 2, 1, 7)];
  const model = await kMedoids(points, { k: 2, capacities: 12 });
  expect(model.labels).not.toEqual((await model.predict(points)).labels);
  expect(parseFinder(await report(model, points)).cluster).toEqual(
    Array.from(model.labels, String),
  );
  const saved = KMedoidsModel.fromJSON(JSON.stringify(model));
  await expect(report(saved, points)).rejects.toMatchObject({ code: 'ERR_NO_LABELS' });
});

it('marks a row of weight 0 that reaches no medoid', async () => {
  const getDistance = (a, b) =>
    Math.floor(a / 3) === Math.floor(b / 3) ? Math.abs(a - b) : Infinity;
  const matrix = createRows(7, 7, getDistance);
  const weights = [1, 1, 1, 1, 1, 1, 0];
  const page = await report(
    await kMedoids(matrix, { metric: 'precomputed', k: 2, weights }),
    matrix,
    { weights },
  );
  expect(parseFinder(page).cluster).toEqual([...'000111', 'unreachable']);
  const [{ dots }] = parseFigures(page, 'scatter');
  expect(dots.flatMap(({ x, y }) => [x, y]).filter(Number.isFinite)).toHaveLength(12);
});
