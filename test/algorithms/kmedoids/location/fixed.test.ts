import { expect, test } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../../lib/index.js';
import { distances } from '../../../support/metrics.js';
import { createRandom, createRows } from '../../../support/random.js';
import { computeLoss, expectConsistent, range } from '../oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const [SIZE, CLUSTER_COUNT] = [600, 3];
/** Two rows near the same cluster, which no free search would keep. */
const FIXED = [303, 0];
const K = CLUSTER_COUNT + 1;

const SHORTLISTS = { maxExhaustivePointPairs: 0, maxExhaustiveNeighbours: 0, minShortlistSize: 40 };
const PRUNING = { minPrunedDimensions: 1, minPrunedMedoids: 2, minPrunedProducts: 0 };
const CORESET = {
  maxSwapRows: 0,
  minCoresetSize: 200,
  coresetSizePerMedoid: 0,
  minCoresetValues: 0,
};

function plantProblem(metric, columnCount) {
  const { normal, uniform } = createRandom(columnCount);
  const rows = createRows(SIZE, columnCount, (row, column) =>
    metric === 'hamming'
      ? (row % CLUSTER_COUNT) * 2 + Number(uniform() < 0.2)
      : 30 * Math.cos((row % CLUSTER_COUNT) * 2 + column * 1.5) + normal(),
  );
  const distance = (a, b) => distances[metric](rows[a], rows[b]);
  const medoids = [1, 2].map((cluster) => {
    const members = range(SIZE).filter((row) => row % CLUSTER_COUNT === cluster);
    const sums = members.map((row) =>
      members.reduce((sum, other) => sum + distance(row, other), 0),
    );
    return members[sums.indexOf(Math.min(...sums))];
  });
  return { rows, distance, optimum: computeLoss(SIZE, distance, [...FIXED, ...medoids]) };
}

test.each([
  ['swap', 'euclidean', 6, {}],
  ['swap', 'euclidean', 6, { minShardedLinks: 0 }],
  ['swap', 'manhattan', 6, { minSampleCandidates: 30 }],
  ['shortlistSwap', 'euclidean', 6, SHORTLISTS],
  ['prunedSwap', 'euclidean', 6, { ...SHORTLISTS, ...PRUNING }],
  ['coreset', 'euclidean', 6, { ...CORESET, minSpreadToSwap: Infinity }],
  ['coreset', 'manhattan', 6, { ...CORESET, minSpreadToSwap: 0 }],
  ['denseSwap', 'euclidean', 33, {}],
  ['denseSwap', 'hamming', 33, {}],
  ['columnGeneration', 'euclidean', 33, { maxExhaustivePointPairs: 0, clusterRowsPerStart: 50 }],
])(
  '%s keeps fixed medoids under %s in %i columns, with %j',
  async (algorithm, metric, width, tuning) => {
    const { rows, distance, optimum } = plantProblem(metric, width);
    const options = { k: K, metric, fixed: FIXED, restarts: 2, [TUNING]: tuning };
    const model = await kMedoids(rows, options);
    expect(model.diagnostics.algorithm).toBe(algorithm);
    expect(model.medoids).toEqual(expect.arrayContaining(FIXED));
    expectConsistent(model, SIZE, distance);
    expect(model.loss / optimum).toBeLessThan(1.01);
  },
);

const LINE = [0, 1, 2, 10, 11, 12, 30, 31, 33];

test('trikmeds moves only the other medoids', async () => {
  const model = await kMedoids(LINE, { init: [0, 3, 8], fixed: [0, 8], method: 'trikmeds' });
  expect(model.medoids).toEqual([0, 4, 8]);
});

test('k fixed medoids are only evaluated, and a range of k keeps them', async () => {
  const model = await kMedoids(LINE, { k: 2, fixed: [8, 0] });
  expect([model.medoids, model.fixed, model.loss]).toEqual([[0, 8], [0, 8], 41]);
  expect(model.diagnostics).toMatchObject({ algorithm: 'fixed', terminationReason: 'exact' });
  const chosen = await kMedoids(LINE, { k: { min: 1, max: 4 }, fixed: [8] });
  expect(chosen.medoids).toEqual([1, 4, 8]);
  expect(KMedoidsModel.fromJSON(JSON.stringify(chosen)).fixed).toEqual([8]);
});

test('in a refit, a fixed medoid takes the number of the nearest earlier one', async () => {
  const previous = await kMedoids(LINE.toReversed(), { k: 3 });
  expect((await kMedoids(LINE, { init: previous, fixed: [3] })).medoids).toEqual([7, 3, 1]);
  const appended = await kMedoids(LINE, { init: previous, fixed: [8], k: 4 });
  expect(appended.medoids.slice(1)).toEqual([4, 1, 8]);
});

test('a graph takes node keys, which need not be candidates', async () => {
  const graph = Graph.fromEdges([...'abcde'].map((key, i) => [key, 'bcdef'[i], 1]));
  const model = await kMedoids(graph, { k: 2, fixed: ['a'], candidates: ['c', 'e'] });
  expect([model.nodes, model.fixed, model.loss]).toEqual([['a', 'e'], [0], 5]);
  expect((await kMedoids(graph, { k: 1, fixed: [] })).loss).toBe(9);
});

test.each([
  [
    { k: 1, fixed: [0, 1] },
    'ERR_OUT_OF_RANGE',
    'k is 1; expected at least 2, the number of entries in fixed',
  ],
  [{ k: { min: 1, max: 3 }, fixed: [0, 1] }, 'ERR_OUT_OF_RANGE', 'k.min is 1; expected at least 2'],
  [{ k: 2, fixed: [9] }, 'ERR_OUT_OF_RANGE', 'fixed: entry 0 is 9'],
  [{ k: 2, fixed: [4, 4] }, 'ERR_INVALID_OPTION', 'fixed: entry 1 repeats entry 0'],
  [{ init: [0, 1], fixed: [4] }, 'ERR_INVALID_OPTION', 'init must include every entry of fixed'],
])('rejects %j', async (options, code, text) => {
  await expect(kMedoids(LINE, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(text),
  });
});
