import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';

const k = { min: 2, max: 5 };
const correlate = (rows) => rows.map((row) => row.map((x, c) => (c > 0 ? 0.3 * x + row[0] : x)));
const distance = (a, b) => Math.hypot(...a.map((x, c) => x - b[c]));

function createClusters({ normal }, n, d, spread) {
  const centres = createRows(4, d, normal);
  return createRows(n, d, (i, c) => centres[i % 4][c] + spread * normal());
}

describe('hasStructure', () => {
  it.each([
    ['uniform', ({ uniform }) => createRows(200, 2, uniform), {}],
    ['correlated uniform', ({ uniform }) => correlate(createRows(200, 3, uniform)), {}],
    ['Gaussian', ({ normal }) => createRows(200, 5, normal), {}],
    ['correlated Gaussian', ({ normal }) => correlate(createRows(200, 5, normal)), {}],
    ['wide Gaussian', ({ normal }) => createRows(80, 100, normal), { metric: 'cosine' }],
    ['circular', ({ normal }) => createRows(200, 2, normal), { metric: 'cosine' }],
    ['lognormal', ({ normal }) => createRows(300, 3, () => Math.exp(normal())), {}],
    ['unevenly scaled', ({ normal }) => createRows(200, 4, (_, c) => 10 ** c * normal()), {}],
    [
      'geographic',
      ({ uniform }) => createRows(200, 2, () => 40 * uniform()),
      { metric: 'haversine' },
    ],
    ['categorical', ({ nextInt }) => createRows(200, 20, () => nextInt(4)), { metric: 'hamming' }],
    ['measured', ({ uniform }) => createRows(60, 2, uniform), { distance }],
  ])('is false for %s noise on 19 seeds of 20', async (_, createNoise, options) => {
    let falseCount = 0;
    for (let seed = 0; seed < 20; seed++) {
      const model = await kMedoids(createNoise(createRandom(seed)), { ...options, k, seed });
      falseCount += Number(model.hasStructure === false);
    }
    expect(falseCount).toBeGreaterThanOrEqual(19);
  });

  it.each([
    [200, 4, 0.15, {}],
    [5000, 4, 0.15, { metric: 'manhattan' }],
    [120, 200, 2, { metric: 'cosine' }],
    [100, 4, 0.15, { distance }],
  ])('is true for clusters in %i × %i with spread %f and %j', async (n, d, spread, options) => {
    const model = await kMedoids(createClusters(createRandom(1), n, d, spread), { ...options, k });
    expect(model.hasStructure).toBe(true);
    expect(model.kReason).toMatch(/highest silhouette from 2 to 5.*clusters better than noise/);
  });

  it('is judged for a matrix, and with capacities', async () => {
    const random = createRandom(3);
    const noise = createRows(80, 2, random.uniform);
    for (const rows of [noise, createClusters(random, 80, 4, 0.1)]) {
      const matrix = rows.map((a) => rows.map((b) => distance(a, b)));
      const models = [
        await kMedoids(matrix, { k, metric: 'precomputed' }),
        await kMedoids(rows, { k, capacities: 80 }),
      ];
      expect(models.map((model) => model.hasStructure)).toEqual([rows !== noise, rows !== noise]);
    }
  });

  it('is true for the penguins', async () => {
    const penguins = JSON.parse(
      readFileSync('node_modules/vega-datasets/data/penguins.json', 'utf8'),
    );
    const rows = penguins
      .map((penguin) => Object.values(penguin).slice(2, 6))
      .filter(([length]) => length);
    const models = [await kMedoids(rows, { k, standardize: true }), await kMedoids(rows, { k })];
    expect(models.map((model) => model.hasStructure)).toEqual([true, true]);
    expect(models.map((model) => model.kReason.includes('standardize'))).toEqual([false, true]);
  });

  it('ignores rows of weight 0, and a fill value', async () => {
    const { uniform } = createRandom(2);
    const rows = createRows(3000, 2, uniform).with(0, [1e20, 0]);
    expect((await kMedoids(rows, { k })).hasStructure).toBe(false);
    const weights = rows.map(([x]) => Number(Math.abs(x - 0.5) > 0.35));
    expect((await kMedoids(rows, { k, weights })).hasStructure).toBe(true);
  });

  it('tells a grid from a chain of towns', async () => {
    const createGrid = (getLength) =>
      Graph.fromEdges(
        Array.from({ length: 400 }, (_, i) => [
          ...(i % 20 < 19 ? [[i, i + 1, getLength(i % 20)]] : []),
          ...(i < 380 ? [[i, i + 20, 1]] : []),
        ]).flat(),
      );
    expect(
      (
        await kMedoids(
          createGrid(() => 1),
          { k },
        )
      ).hasStructure,
    ).toBe(false);
    expect(
      (
        await kMedoids(
          createGrid((x) => (x % 7 === 6 ? 60 : 1)),
          { k },
        )
      ).hasStructure,
    ).toBe(true);
  });

  it('is set only for a range, and saved with its reason', async () => {
    const rows = createRows(8, 2, () => 1);
    expect((await kMedoids(rows, { k: 2 })).hasStructure).toBeUndefined();
    const restored = KMedoidsModel.fromJSON(JSON.stringify(await kMedoids(rows, { k })));
    expect(restored.hasStructure).toBe(false);
    expect(restored.kReason).toMatch(/no better than noise.*8 items may be too few/);
  });
});
