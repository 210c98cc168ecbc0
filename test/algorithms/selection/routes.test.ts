// Compares each route of native/algorithms/selection with plain greedy selection.
import { describe, expect, test } from 'vitest';
import { Graph, selectExemplars } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { createQueries, expectGreedy, range } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');

const NO_SHORTCUTS = { maxDirectPicks: 0, maxMatrixRows: 0 };
const TUNINGS = [
  {},
  { ...NO_SHORTCUTS, leafSize: 5, minByteSearchRows: 0, falsePositiveCost: 0 },
  { ...NO_SHORTCUTS, maxTreeDimensions: 0, maxCachedNeighbours: 0, minCachedPerItem: 6 },
  { ...NO_SHORTCUTS, maxCachedNeighbours: 0, minCachedPerItem: 0 },
];

const memoize = (size, distance) => {
  const matrix = createRows(size, size, distance);
  return (from, to) => matrix[from][to];
};

/** Runs every query under every tuning, and returns the algorithms that ran. */
async function expectGreedyOnRows(random, rows, metric) {
  const distance = memoize(rows.length, (from, to) =>
    rows[from] === rows[to] ? 0 : distances[metric](rows[from], rows[to]),
  );
  const algorithms = new Set();
  for (const query of createQueries(random, rows.length, distance)) {
    const results = [];
    for (const tuning of TUNINGS) {
      const options = { ...query, metric, [TUNING]: tuning };
      const { diagnostics, ...result } = await selectExemplars(toTensor(rows), options);
      algorithms.add(diagnostics.algorithm);
      results.push(result);
    }
    expectGreedy(results[0], rows.length, distance, query);
    for (const result of results) expect(result).toEqual(results[0]);
  }
  return [...algorithms].sort();
}

test.each([
  ['euclidean', 2, ['boundMatrix', 'kdTree', 'productBounds', 'scan']],
  ['euclidean', 12, ['boundMatrix', 'byteProductBounds', 'productBounds', 'scan']],
  ['euclidean', 70, ['boundMatrix', 'byteProductBounds', 'lazy', 'productBounds']],
  ['sqeuclidean', 3, ['boundMatrix', 'kdTree', 'productBounds', 'scan']],
  ['sqeuclidean', 33, ['boundMatrix', 'byteProductBounds', 'lazy', 'productBounds']],
  ['cosine', 4, ['boundMatrix', 'kdTree', 'productBounds', 'scan']],
  ['cosine', 131, ['boundMatrix', 'byteProductBounds', 'lazy', 'productBounds']],
  ['manhattan', 3, ['distanceRows', 'kdTree', 'scan']],
  ['manhattan', 20, ['distanceRows', 'lazy', 'scan']],
  ['chebyshev', 5, ['distanceRows', 'kdTree', 'scan']],
  ['hamming', 24, ['distanceRows', 'lazy', 'scan']],
  ['haversine', 2, ['distanceRows', 'kdTree', 'scan']],
])('%s in %i dimensions picks as plain greedy does', async (metric, width, algorithms) => {
  const random = createRandom(width);
  const getCell = (row, column) => {
    if (metric === 'hamming') return random.nextInt(2);
    return 40 * Math.cos((row % 5) + 2 * column) + 8 * random.normal();
  };
  const rows = createRows(90, width, getCell);
  expect(await expectGreedyOnRows(random, rows, metric)).toEqual(algorithms);
});

describe.each([3, 40])('in %i dimensions', (width) => {
  const createNormalRows = (random, size) => createRows(size, width, random.normal);
  const scaleRows = (rows, factor) => rows.map((row) => row.map((x) => x * factor));
  const SHAPES = {
    'integer ties': (random) => createRows(60, width, () => random.nextInt(3)),
    duplicates: (random) => {
      const distinct = createNormalRows(random, 6);
      return range(40).map(() => random.pick(distinct));
    },
    'identical rows': () => Array(9).fill(range(width)),
    'one row': (random) => createNormalRows(random, 1),
    'two rows': (random) => createNormalRows(random, 2),
    'a far outlier': (random) => [...createNormalRows(random, 50), Array(width).fill(1e6)],
    'a large offset': (random) => createRows(50, width, () => 1e9 + random.normal()),
    'huge values': (random) => scaleRows(createNormalRows(random, 30), 1e100),
  };

  test.each(Object.keys(SHAPES))('picks as plain greedy does with %s', async (shape) => {
    const random = createRandom(shape.length);
    await expectGreedyOnRows(random, SHAPES[shape](random), 'euclidean');
  });
});

test('finds near-duplicates across blocks and from a projection', async () => {
  const random = createRandom(3);
  const originals = createRows(70, 320, random.normal);
  const rows = range(210).map(() => random.pick(originals).map((x) => x + 0.2 * random.normal()));
  const distance = memoize(210, (from, to) => distances.cosine(rows[from], rows[to]));
  for (const query of [{}, { scores: rows.map(random.uniform) }]) {
    const options = { ...query, radius: 0.04 };
    const tuning = TUNINGS[1];
    const result = await selectExemplars(rows, { ...options, metric: 'cosine', [TUNING]: tuning });
    expect(result.diagnostics.algorithm).toBe('byteProductBounds');
    expectGreedy(result, rows.length, distance, options);
  }
});

test('a projection that keeps every distance loses no pair at the radius', async () => {
  const { normal, nextInt } = createRandom(4);
  const axes = createRows(3, 384, () => Math.round(4 * normal()));
  const rows = createRows(300, 3, () => nextInt(7)).map((cell) =>
    range(384).map((column) => axes.reduce((sum, axis, i) => sum + cell[i] * axis[column], 0)),
  );
  const query = { radius: Math.sqrt(axes[0].reduce((sum, x) => sum + x * x, 0)) };
  const { diagnostics: _, ...expected } = await selectExemplars(rows, query);
  expect(expected.distances).toContain(query.radius);
  const result = await selectExemplars(rows, { ...query, [TUNING]: TUNINGS[1] });
  expect(result).toMatchObject({ ...expected, diagnostics: { algorithm: 'byteProductBounds' } });
});

test('blocks of several tiles give the picks of the k-d tree', async () => {
  const points = toTensor(createRows(2400, 3, createRandom(5).normal));
  for (const query of [{ k: 3 }, { radius: 0.2 }]) {
    const { diagnostics: _, ...expected } = await selectExemplars(points, query);
    const result = await selectExemplars(points, { ...query, [TUNING]: { maxTreeDimensions: 0 } });
    expect(result).toMatchObject({ ...expected, diagnostics: { algorithm: 'productBounds' } });
  }
});

describe.each([TUNINGS[0], TUNINGS[2]])('under the tuning %j', (tuning) => {
  const SIZE = 40;
  async function expectGreedyOn(input, options, distance, algorithm) {
    for (const query of createQueries(createRandom(7), SIZE, distance)) {
      const result = await selectExemplars(input, { ...query, ...options, [TUNING]: tuning });
      const rowAlgorithm = query.scores || query.method ? 'scan' : 'distanceRows';
      expect(result.diagnostics.algorithm).toBe(algorithm ?? rowAlgorithm);
      expectGreedy(result, SIZE, distance, query);
    }
  }
  const { uniform, nextInt } = createRandom(1);
  const matrix = createRows(SIZE, SIZE, (from, to) => (from === to ? 0 : uniform()));

  test('an asymmetric matrix is measured from the exemplars', () =>
    expectGreedyOn(matrix, { metric: 'precomputed' }, (from, to) => matrix[from][to]));

  test('distances beyond the range of float32 keep their order', async () => {
    const distance = (from, to) => matrix[from][to] * (from % 2 ? 1e60 : 1e61);
    await expectGreedyOn(createRows(SIZE, SIZE, distance), { metric: 'precomputed' }, distance);
  });

  test('a distance function is measured from the exemplars', () => {
    const distance = (from, to) => matrix[from][to];
    return expectGreedyOn(range(SIZE), { distance }, distance);
  });

  test.each(['out', 'in', 'roundTrip'])('a graph is measured in the direction %s', (direction) => {
    const edges = range(3 * SIZE).map((edge) => [
      edge % SIZE,
      edge < SIZE ? (edge + 1) % SIZE : nextInt(SIZE),
      1 + nextInt(5),
    ]);
    const paths = createRows(SIZE, SIZE, (from, to) => (from === to ? 0 : Infinity));
    for (const [from, to, length] of edges) paths[from][to] = Math.min(paths[from][to], length);
    for (const via of range(SIZE)) {
      for (const row of paths) {
        for (const to of range(SIZE)) row[to] = Math.min(row[to], row[via] + paths[via][to]);
      }
    }
    const distance = (from, to) =>
      (direction === 'in' ? 0 : paths[from][to]) + (direction === 'out' ? 0 : paths[to][from]);
    const graph = Graph.fromEdges(edges, { directed: true, nodes: range(SIZE) });
    return expectGreedyOn(
      graph,
      { direction },
      distance,
      direction === 'roundTrip' ? undefined : 'prunedDijkstra',
    );
  });
});
