import { describe, expect, it } from 'vitest';
import { archetypes, Graph, groupMedoids, kMedoids, medoid } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows, toTensor } from '../support/random.js';
import { createBlobs } from './support.js';

const rows = createBlobs(50, 3, 2);
const groups = rows.map((_, row) => row % 2);
const [medoidResult, clusters, archetypeModel, byGroup] = await Promise.all([
  medoid(rows),
  kMedoids(rows, { k: 2 }),
  archetypes(rows, { k: 2 }),
  groupMedoids(rows, groups),
]);
const graph = Graph.fromEdges([['a', 'b']]);
const rowsWithNaN = rows.with(7, [0, Number.NaN, 0]);

it.each([
  ['no result', () => report(undefined, rows), 'ERR_INVALID_INPUT', /result is undefined/],
  ['a graph', async () => report(await medoid(graph), graph), 'ERR_INVALID_INPUT', /not a graph/],
  [
    'a misspelt option',
    () => report(medoidResult, rows, { titel: '' }),
    'ERR_UNKNOWN_OPTION',
    /title/,
  ],
  [
    'short labels',
    () => report(medoidResult, rows, { labels: { id: [1] } }),
    'ERR_SHAPE',
    /labels.id/,
  ],
  [
    'bare labels',
    () => report(medoidResult, rows, { labels: groups }),
    'ERR_INVALID_OPTION',
    /labels/,
  ],
  ['no groups', () => report(byGroup, rows), 'ERR_INVALID_OPTION', /groups is required/],
  ['other columns', () => report(archetypeModel, createBlobs(50, 4, 2)), 'ERR_SHAPE', /4 columns/],
  [
    'another original',
    () => report(medoidResult, rows, { original: [1] }),
    'ERR_SHAPE',
    /original/,
  ],
  [
    'NaN for archetypes',
    () => report(archetypeModel, rowsWithNaN),
    'ERR_NOT_FINITE',
    /row 7, column 1/,
  ],
  [
    'NaN for a medoid',
    () => report(medoidResult, rowsWithNaN),
    'ERR_NOT_FINITE',
    /row 7, column 1/,
  ],
  ['NaN for clusters', () => report(clusters, rowsWithNaN), 'ERR_NOT_FINITE', /row 7, column 1/],
])('rejects %s', async (_, call, code, message) => {
  await expect(call()).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

it.each([
  ['another metric', () => report(medoidResult, rows, { metric: 'manhattan' })],
  ['another metric for groups', () => report(byGroup, rows, { groups, metric: 'manhattan' })],
  ['another metric for a model', () => report(clusters, rows, { metric: 'manhattan' })],
  ['other groups', () => report(byGroup, rows, { groups: groups.toReversed() })],
  ['other weights', () => report(clusters, rows, { weights: groups })],
  ['other points', () => report(clusters, createBlobs(50, 3, 2, 9))],
  ['another order', () => report(clusters, rows.toReversed())],
  ['fewer points', () => report(clusters, rows.slice(1))],
])('rejects a result that does not match %s', async (_, call) => {
  await expect(call()).rejects.toThrow(/that the result came from/);
});

it.each([1e-180, 1e180])(
  'rejects values near %d, whose variance float64 cannot represent',
  async (scale) => {
    const points = rows.map((row) => row.map((value) => value * scale));
    await expect(report(await medoid(points), points)).rejects.toThrow(/column 0 .* rescale it/);
  },
);

it('accepts every result with the input that it came from', async () => {
  const { nextInt, normal, pick } = createRandom(11);
  for (let trial = 0; trial < 120; trial++) {
    const metric = pick([...Object.keys(distances), 'precomputed']);
    const count = 2 + nextInt(40);
    const width = { haversine: 2, precomputed: count }[metric] ?? 1 + nextInt(6);
    const [scale, offset] =
      metric === 'haversine'
        ? [pick([1e-4, 9]), 40]
        : pick([
            [1, 0],
            [1e-9, 0],
            [1e9, 0],
            [1, 1e5],
          ]);
    const draw = pick([normal, () => 1 + nextInt(2)]);
    const cell = (i, j) =>
      metric === 'precomputed' ? Math.abs(draw()) * Number(i !== j) : offset + scale * draw();
    const points = toTensor(createRows(count, width, cell), pick([Float32Array, Float64Array]));
    const weights = pick([
      undefined,
      createRows(1, count, (_, row) => (row < 2 ? 0.5 : nextInt(3)))[0],
    ]);
    const options = { metric, weights };
    const method = pick(['auto', 'rand', 'toprank']);
    const pages = [
      await report(await medoid(points, { ...options, method }), points, options),
      await report(await kMedoids(points, { ...options, k: 1 + nextInt(count) }), points, options),
    ];
    if (metric !== 'precomputed') {
      const groups = createRows(1, count, (_, row) => row % 2)[0];
      pages.push(
        await report(await groupMedoids(points, groups, options), points, { ...options, groups }),
      );
    }
    for (const page of pages) {
      expect(
        page.split('<footer>')[0].match(/.{30}(NaN|Infinity|null|undefined)/)?.[0],
      ).toBeUndefined();
    }
  }
});

it('rejects with the reason of its signal', async () => {
  const controller = new AbortController();
  const pending = report(archetypeModel, rows, { signal: controller.signal });
  controller.abort('enough');
  await expect(pending).rejects.toBe('enough');
});

it.each([
  ['archetypes', (points) => archetypes(points, { k: 3 })],
  ['clusters', (points) => kMedoids(points, { k: 2 })],
  ['a medoid', medoid],
])('yields to the event loop while it reads labels, for %s', async (_, analyse) => {
  const points = createBlobs(2000, 3, 2);
  const result = await analyse(points);
  let [turn, isDone] = [0, false];
  const tick = () => {
    turn++;
    if (!isDone) setImmediate(tick);
  };
  const turns = new Set();
  const slowLabel = () => {
    turns.add(turn);
    for (const end = performance.now() + 0.05; performance.now() < end; );
    return 'label';
  };
  tick();
  await report(result, points, { labels: { name: { length: 2000, at: slowLabel } } });
  isDone = true;
  expect(turns.size).toBeGreaterThan(5);
});

describe('size', () => {
  it('stays under 5 MB with the longest and most escaped text', async () => {
    const points = createRows(2100, 21, createRandom(2).normal);
    const createLongTexts = (length) =>
      Array.from({ length }, (_, index) => `${'<'.repeat(5000)}${index}`);
    const named = { data: points.flat(), shape: [2100, 21], columns: createLongTexts(21) };
    const labels = Object.fromEntries(
      createLongTexts(4).map((name) => [name, createLongTexts(2100)]),
    );
    const models = [
      await kMedoids(named, { k: 150 }),
      await archetypes(named, { k: { min: 100, max: 101 }, maxIterations: 2 }),
    ];
    for (const model of models) {
      expect(Buffer.byteLength(await report(model, named, { labels }))).toBeLessThan(5e6);
    }
  });

  it('stays under 5 MB with such text on a map', async () => {
    const points = createBlobs(5000, 2, 9);
    const groups = points.map((_, row) => `${row % 100}${'<'.repeat(200)}`);
    const labels = Object.fromEntries([...'abcd'].map((name) => [name, groups.toSorted()]));
    const options = { metric: 'haversine' };
    const page = await report(await groupMedoids(points, groups, options), points, {
      ...options,
      groups,
      labels,
    });
    expect(Buffer.byteLength(page)).toBeLessThan(5e6);
  });
});
