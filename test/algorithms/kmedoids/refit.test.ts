import { describe, expect, it } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createTempDirectory, encodeNpy } from '../../io/support.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { expectAssignment, range } from './oracle.js';
import { createBlobs, createRowDistance, createRowsForMetric, METRICS } from './shapes.js';

const TUNING = Symbol.for('exemplars.tuning');
const CORESET = {
  maxSwapRows: 0,
  minCoresetSize: 200,
  coresetSizePerMedoid: 0,
  minCoresetValues: 0,
  maxGatheredValues: 4000,
};
const K = 5;

function shuffle(random, list) {
  const keyed = list.map((item) => [random.uniform(), item]);
  return keyed.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

/** The share of `rows` to which two models give the same label. */
async function computeKeptShare(previous, model, rows) {
  const [before, after] = [await previous.predict(rows), await model.predict(rows)];
  return before.labels.filter((label, row) => label === after.labels[row]).length / rows.length;
}

describe('a refit of points', () => {
  it.each(METRICS)('keeps the cluster numbers of shuffled rows under %s', async (metric) => {
    const random = createRandom(metric.length);
    const rows = createRowsForMetric(metric, random, 630, 4);
    const previous = await kMedoids(rows.slice(0, 600), { k: K, metric });
    const today = shuffle(random, rows);
    const model = await kMedoids(today, { init: KMedoidsModel.fromJSON(JSON.stringify(previous)) });

    expect([model.metric, model.k, model.diagnostics.algorithm]).toEqual([metric, K, 'refit']);
    expectAssignment(model, today.length, createRowDistance(today, metric));
    expect(model.points.toArray()).toEqual(model.medoids.map((row) => today[row]));
    expect(await computeKeptShare(previous, model, rows)).toBeGreaterThan(0.85);
    const { distances: initial } = await previous.predict(today);
    expect(model.loss / initial.reduce((sum, value) => sum + value)).toBeLessThan(1 + 1e-12);
  });

  it('refuses swaps that relabel many rows for a small gain', async () => {
    const rows = createRows(420, 64, createRandom(1).normal);
    const previous = await kMedoids(rows.slice(0, 300), { k: 8 });
    const stable = await kMedoids(rows, { init: previous });
    const greedy = await kMedoids(rows, { init: previous, [TUNING]: { relabelCost: 0 } });
    expect(await computeKeptShare(previous, stable, rows)).toBeGreaterThan(0.9);
    expect(await computeKeptShare(previous, greedy, rows)).toBeLessThan(0.9);
    expect(stable.loss).toBeLessThan(1.01 * greedy.loss);
  });

  it.each([
    ['refit', {}],
    ['refit', { standardize: true }],
    ['trikmeds', { method: 'trikmeds' }],
    ['coreset', { [TUNING]: CORESET }],
    [expect.any(String), { restarts: 3 }],
    ['refit', { candidates: range(300).map((index) => 3 * index) }],
    ['refit', { weights: range(1000).map((index) => index % 3) }],
  ])('follows clusters that drift, on all new rows (%#)', async (algorithm, options) => {
    const random = createRandom(2);
    const rows = createBlobs(random, 2000, 3, K, 30);
    const previous = await kMedoids(rows.slice(0, 1000), {
      k: K,
      standardize: options.standardize,
    });
    const today = shuffle(random, rows.slice(1000)).map((row) => row.map((value) => value + 2));
    const model = await kMedoids(toTensor(today, Float32Array), { ...options, init: previous });
    expect(model.diagnostics.algorithm).toEqual(algorithm);
    expect(await computeKeptShare(previous, model, rows)).toBe(1);
    expect(model.loss).toBeLessThan(
      1.02 * (await kMedoids(today, { ...options, method: 'auto', k: K })).loss,
    );
    if (options.candidates)
      expect(options.candidates).toEqual(expect.arrayContaining(model.medoids));
  });

  it.each(['cosine', 'euclidean', 'manhattan'])(
    'replaces the removed %s medoids of wide rows',
    async (metric) => {
      const rows = createBlobs(createRandom(7), 1000, 200, K, 2);
      const previous = await kMedoids(rows, { k: K, metric });
      const today = rows.filter((_, row) => !previous.medoids.includes(row));
      const model = await kMedoids(today, { init: previous });
      expect(await computeKeptShare(previous, model, rows)).toBe(1);
      const { loss } = await kMedoids(today, { k: K, metric });
      expect(model.loss / loss).toBeLessThan(metric === 'manhattan' ? 1.01 : 1.002);
    },
  );

  it('keeps the cluster numbers of rows that are read in passes', async () => {
    const random = createRandom(3);
    const rows = createBlobs(random, 3000, 3, K, 30);
    const previous = await kMedoids(rows.slice(0, 500), { k: K });
    const today = shuffle(random, rows);
    await using file = await openPoints(
      createTempDirectory().saveFile('rows.npy', encodeNpy(today)),
    );
    const model = await kMedoids(file, { init: previous, [TUNING]: CORESET });
    expect(await computeKeptShare(previous, model, rows)).toBe(1);
    expectAssignment({ ...model, ...(await model.predict(today)) }, 3000, createRowDistance(today));
  });

  it.each([K + 2, { min: K, max: K + 4 }])('appends new clusters for k = %j', async (k) => {
    const random = createRandom(4);
    const rows = createBlobs(random, 1400, 100, K + 2, 2);
    const oldRows = rows.filter((_, row) => row % (K + 2) < K);
    const newRows = rows.filter((_, row) => row % (K + 2) >= K).slice(0, 50);
    const previous = await kMedoids(oldRows, { k: K });
    const model = await kMedoids(shuffle(random, [...oldRows, ...newRows]), { init: previous, k });
    expect(await computeKeptShare(previous, model, oldRows)).toBe(1);
    expect(model.sizes.slice(K)).toEqual([25, 25]);
  });

  it('gives the number of a vanished cluster to a new one', async () => {
    const previous = await kMedoids([0, 1, 2, 50, 51, 52, 100, 101, 102], { k: 3 });
    const model = await kMedoids([900, 901, 902, 100, 101, 102, 0, 1, 2], { init: previous });
    expect(model.points.toArray()).toEqual([[1], [901], [101]]);
    expect(KMedoidsModel.fromJSON(model.toJSON()).medoids).toEqual([7, 1, 4]);
  });

  it('handles equal rows, and k = 1', async () => {
    const model = await kMedoids([7, 7, 7], { init: await kMedoids([1, 2, 3], { k: 3 }) });
    expect([model.medoids.toSorted(), model.loss]).toEqual([[0, 1, 2], 0]);
    const single = await kMedoids([1, 2, 3], { k: 1 });
    expect((await kMedoids([5, 9, 6], { init: single })).medoids).toEqual([2]);
    expect((await kMedoids([90, 1, 2, 3], { init: single, k: 2 })).medoids).toEqual([2, 0]);
  });

  it('matches columns by name, in either order', async () => {
    const sites = [
      { lat: 10, lon: 60 },
      { lat: 60, lon: 10 },
    ];
    for (const metric of ['euclidean', 'haversine']) {
      const previous = await kMedoids(sites, { k: 2, metric, columns: ['lat', 'lon'] });
      for (const columns of [undefined, ['lon', 'lat']]) {
        expect((await kMedoids(sites.toReversed(), { init: previous, columns })).medoids).toEqual([
          1, 0,
        ]);
      }
      const rows = sites.map(({ lat, lon }) => [lat, lon]);
      const unnamed = await kMedoids(rows, { k: 2, metric, columns: ['lat', 'lon'] });
      expect((await kMedoids(rows.toReversed(), { init: unnamed })).medoids).toEqual([1, 0]);
    }
  });

  it('does not depend on the thread count', async () => {
    const rows = createRows(4000, 24, createRandom(5).normal);
    const init = await kMedoids(rows.slice(0, 100), { k: 20 });
    const refitWith = async (threads) => (await kMedoids(rows, { init, k: 22, threads })).toJSON();
    expect(await refitWith(1)).toEqual(await refitWith(4));
  });
});

describe('a refit of other items', () => {
  it('finds the nearest items under a distance function', async () => {
    const distance = (a, b) => Math.abs(a.length - b.length);
    const createWords = (...lengths) => lengths.map((length) => 'x'.repeat(length));
    const previous = await kMedoids(createWords(1, 2, 3, 20, 21, 22, 40), { k: 3, distance });
    const model = await kMedoids(createWords(90, 24, 23, 22, 3, 4, 5), {
      init: previous,
      distance,
    });
    expect(model.items).toEqual(createWords(4, 23, 90));
  });

  it('finds nodes by key, and replaces those that are gone or are not candidates', async () => {
    const createPath = (keys) =>
      Graph.fromEdges(
        range(8).map((index) => [keys[index], keys[index + 1], index % 3 === 2 ? 50 : 1]),
      );
    const previous = await kMedoids(createPath('abcdefghi'), { k: 3 });
    expect(previous.nodes).toEqual(['b', 'e', 'h']);
    const graph = createPath('ihgfXdcba');
    expect((await kMedoids(graph, { init: previous })).nodes).toEqual(['b', 'X', 'h']);
    expect((await kMedoids(graph, { init: previous, candidates: [...'iXa'] })).nodes).toEqual([
      ...'aXi',
    ]);
    await expect(kMedoids(createPath('123456789'), { init: previous })).rejects.toThrow(
      'none of whose medoids',
    );
  });

  it('takes the first items of a matrix to be the fitted ones', async () => {
    const rows = createBlobs(createRandom(6), 500, 2, K, 40);
    const createMatrix = (size) =>
      createRows(size, size, (i, j) => distances.euclidean(rows[i], rows[j]));
    const metric = 'precomputed';
    const init = await kMedoids(createMatrix(20), { k: K, metric });
    const model = await kMedoids(createMatrix(500), { init, metric });
    expect(model.labels.subarray(0, 20)).toEqual(init.labels);
    expect(model.loss).toBeLessThan(1.01 * (await kMedoids(rows, { k: K })).loss);
    await expect(kMedoids(createMatrix(19), { init, metric })).rejects.toThrow(
      'a model of 20 items',
    );
  });
});

it.each([
  [[1, 2, 3], { k: 1 }, 'at least 2, the k of the model in init'],
  [[1], {}, 'at most 1, the number of items'],
  [
    [
      [1, 2],
      [3, 4],
    ],
    {},
    'init is a model of 1 columns, but points has 2',
  ],
  [
    [1, 2, 3],
    { metric: 'manhattan' },
    'the metric euclidean, but this call has the metric manhattan',
  ],
  [[1, 2, 3], { distance: () => 1 }, 'this call has a distance function'],
  [[1, 2, 3], { init: { medoids: [0, 1] } }, 'KMedoidsModel.fromJSON'],
  [[1, NaN, 3], {}, 'row 1, column 0'],
])('rejects a refit that does not match its model (%#)', async (points, options, message) => {
  const init = await kMedoids([1, 2, 9], { k: 2 });
  await expect(kMedoids(points, { init, ...options })).rejects.toThrow(message);
});
