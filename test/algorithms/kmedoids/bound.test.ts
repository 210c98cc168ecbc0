// `maxGap`: losses and bounds against enumeration.
import { describe, expect, test } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeLoss, expectAssignment, expectClose, expectConsistent, range } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
/** Forces raised caps, a small core and depth-first branching. */
const TIGHT_LIMITS = { minNeighbourCount: 0, minCoreSize: 0, maxQueuedValues: 0 };

function enumerateOptimum(size, distance, { k, weights, candidates = range(size), fixed = [] }) {
  const free = candidates.filter((item) => !fixed.includes(item));
  const searchSubsets = (medoids, from) => {
    if (medoids.length === k) return computeLoss(size, distance, medoids, weights);
    let best = Infinity;
    for (let index = from; index < free.length; index++) {
      best = Math.min(best, searchSubsets([...medoids, free[index]], index + 1));
    }
    return best;
  };
  return searchSubsets(fixed, 0);
}

const tabulate = (size, distance) => {
  const matrix = createRows(size, size, (a, b) => (a === b ? 0 : distance(a, b)));
  return { matrix, distance: (a, b) => matrix[a][b] };
};

function createPoints(metric, columnCount, getCell) {
  return (size, random) => {
    const rows = createRows(size, columnCount, (row) => getCell(random, row));
    const { distance } = tabulate(size, (a, b) => distances[metric](rows[a], rows[b]));
    return { input: rows, options: { metric }, distance };
  };
}

function createMatrix(getCell) {
  return (size, random) => {
    const { matrix, distance } = tabulate(size, () => getCell(random));
    return { input: matrix, options: { metric: 'precomputed' }, distance };
  };
}

function createGraph(size, { nextInt }) {
  const edges = range(2 * size).map((index) => [
    index % size,
    index < size ? (index + 1) % size : (index + 1 + nextInt(size - 1)) % size,
    1 + nextInt(20),
  ]);
  const { matrix, distance } = tabulate(size, () => Infinity);
  for (const [a, b, length] of edges) matrix[a][b] = matrix[b][a] = Math.min(matrix[a][b], length);
  for (const via of range(size)) {
    for (const row of matrix) {
      for (const to of range(size)) row[to] = Math.min(row[to], row[via] + matrix[via][to]);
    }
  }
  return { input: Graph.fromEdges(edges), options: {}, distance };
}

function createItems(size, { uniform }) {
  const { distance } = tabulate(size, () => 0.5 + uniform());
  return { input: range(size), options: { distance }, distance };
}

/** Each kind of problem, and whether its distances are whole numbers. */
const PROBLEMS = [
  ['euclidean points', createPoints('euclidean', 2, ({ normal }) => normal()), false],
  ['points with ties', createPoints('manhattan', 2, ({ nextInt }) => nextInt(5)), true],
  ['a grid with irrational ties', createPoints('euclidean', 2, ({ nextInt }) => nextInt(5)), false],
  ['tiny points', createPoints('sqeuclidean', 3, ({ normal }) => 1e-60 * normal()), false],
  ['geographic points', createPoints('haversine', 2, ({ uniform }) => 80 * uniform()), false],
  ['wide rows', createPoints('cosine', 40, ({ normal }) => normal()), false],
  [
    'tight clusters of wide rows',
    createPoints('euclidean', 33, ({ normal }, row) => 1e5 * (row % 2) + normal()),
    false,
  ],
  ['an asymmetric matrix', createMatrix(({ uniform }) => 0.5 + uniform()), false],
  ['a matrix of whole numbers', createMatrix(({ nextInt }) => 1 + nextInt(30)), true],
  ['a matrix of mixed scales', createMatrix(({ nextInt }) => 10 ** (nextInt(12) - 4)), false],
  ['a graph', createGraph, true],
  ['a function', createItems, false],
];

/** The low bits of `seed` select every combination of weights, candidates and fixed medoids. */
function drawOptions(seed, size, { nextInt }) {
  const k = 1 + nextInt(4);
  const options = { k, seed };
  if (seed & 1) options.weights = range(size).map((item) => (item ? nextInt(6) : 1));
  if (seed & 2) options.candidates = range(size).filter((item) => item < k || nextInt(3) > 0);
  if (seed & 4) options.fixed = range(1 + nextInt(Math.max(k - 1, 1)));
  if (seed & 8) options[TUNING] = TIGHT_LIMITS;
  // Alternation ends at a poor solution, which leaves the bound something to improve.
  if (seed & 16) options.method = 'trikmeds';
  return options;
}

describe.each(PROBLEMS)('%s', (_, createProblem, isWhole) => {
  test.each([0, 0.03])('maxGap %d brackets the enumerated optimum', async (maxGap) => {
    for (const seed of range(32)) {
      const random = createRandom(seed + 1000 * maxGap);
      const size = 8 + random.nextInt(13);
      const { input, distance, options: metricOptions } = createProblem(size, random);
      const options = drawOptions(seed, size, random);
      const optimum = enumerateOptimum(size, distance, options);
      const model = await kMedoids(input, { ...metricOptions, ...options, maxGap });

      expectConsistent(model, size, distance, options.weights);
      expect(model.medoids).toEqual(expect.arrayContaining(options.fixed ?? []));
      expect(options.candidates ?? range(size)).toEqual(expect.arrayContaining(model.medoids));
      // The oracle's own distances are rounded too.
      expect(model.lowerBound, `seed ${seed}`).toBeLessThanOrEqual(optimum * (1 + 1e-14));
      expect(model.gap, `seed ${seed}`).toBeLessThanOrEqual(maxGap || (isWhole ? 0 : 2e-10));
      expect(model.gap).toBe(model.loss > 0 ? (model.loss - model.lowerBound) / model.loss : 0);
      expect(model.converged).toBe(true);
      if (maxGap === 0) expect(model.diagnostics.terminationReason).toBe('exact');
    }
  });
});

describe('a proof that precedes the search', () => {
  const EARLY = { minRelaxedClients: 0 };

  test.each(PROBLEMS.filter(([name]) => name.includes('matrix')))(
    'brackets the enumerated optimum of %s',
    async (_, createProblem) => {
      const algorithms = new Set();
      for (const seed of range(32)) {
        const random = createRandom(seed);
        const size = 8 + random.nextInt(13);
        const { input, distance, options: metricOptions } = createProblem(size, random);
        const options = drawOptions(seed % 16, size, random);
        const maxGap = seed < 16 ? 0.001 : 0.1;
        const tuning = { ...options[TUNING], ...EARLY };
        const model = await kMedoids(input, {
          ...metricOptions,
          ...options,
          maxGap,
          [TUNING]: tuning,
        });
        expectConsistent(model, size, distance, options.weights);
        expect(model.medoids).toEqual(expect.arrayContaining(options.fixed ?? []));
        expect(options.candidates ?? range(size)).toEqual(expect.arrayContaining(model.medoids));
        const optimum = enumerateOptimum(size, distance, options);
        expect(model.lowerBound, `seed ${seed}`).toBeLessThanOrEqual(optimum * (1 + 1e-14));
        expect(model.gap, `seed ${seed}`).toBeLessThanOrEqual(maxGap);
        expect(model.converged).toBe(true);
        algorithms.add(model.diagnostics.algorithm);
      }
      expect([...algorithms]).toEqual(expect.arrayContaining(['relaxation', 'swap']));
    },
  );

  test('gives the same result on any threads', async () => {
    const rows = createRows(1000, 2, createRandom(2).uniform);
    const { matrix } = tabulate(1000, (a, b) => distances.euclidean(rows[a], rows[b]));
    const options = { k: 200, metric: 'precomputed', maxGap: 0.001 };
    const model = await kMedoids(matrix, { ...options, threads: 1 });
    expect(model.diagnostics.algorithm).toBe('relaxation');
    expect(await kMedoids(matrix, { ...options, threads: 4 })).toEqual(model);
  });
});

describe('maxGap', () => {
  const random = createRandom(1);
  const { input: rows, distance } = createPoints('euclidean', 2, random.uniform)(300, random);
  const hard = createMatrix(({ nextInt }) => 1 + nextInt(1000))(60, random);

  test('branches to the optimum where the relaxation has a gap', async () => {
    const options = { ...hard.options, k: 3 };
    const optimum = enumerateOptimum(60, hard.distance, options);
    const root = await kMedoids(hard.input, {
      ...options,
      maxGap: 1e-6,
      [TUNING]: { maxBranchingWork: 0 },
    });
    expect(root.lowerBound).toBeLessThan(0.99 * optimum);
    expect([root.converged, root.diagnostics.terminationReason]).toEqual([false, 'maxIterations']);
    const model = await kMedoids(hard.input, { ...options, maxGap: 0 });
    expect([model.loss, model.lowerBound, model.gap]).toEqual([optimum, optimum, 0]);
  });

  test('proves an optimum among many tied pairs, on any number of threads', async () => {
    const [one, all] = await Promise.all(
      [1, 4].map((threads) => kMedoids(rows, { k: 100, maxGap: 0, threads })),
    );
    expect(one.diagnostics.terminationReason).toBe('exact');
    expect(one.toJSON()).toEqual(all.toJSON());
    expectConsistent(one, rows.length, distance);
  });

  test('proves the k that a range selects', async () => {
    const model = await kMedoids(rows, { k: { min: 2, max: 5 }, maxGap: 0, restarts: 2 });
    const alone = await kMedoids(rows, { k: model.k, maxGap: 0 });
    expectClose(model.lowerBound, alone.loss);
    expectConsistent(model, rows.length, distance);
  });

  test("keeps a refit's cluster numbers", async () => {
    const previous = await kMedoids([30, 31, 32, 0, 1, 2], { k: 2 });
    const values = [0, 1, 3, 4, 5, 30, 32, 33];
    const model = await kMedoids(values, { init: previous, maxGap: 0 });
    expect([model.medoids, model.lowerBound]).toEqual([[6, 2], 11]);
    expectAssignment(model, values.length, (a, b) => Math.abs(values[a] - values[b]));
  });

  test('is saved with the model, and adds no field where it is absent', async () => {
    const model = await kMedoids(rows, { k: 5, maxGap: 0.01 });
    const { lowerBound, gap } = KMedoidsModel.fromJSON(JSON.stringify(model));
    expect([lowerBound, gap]).toEqual([model.lowerBound, model.gap]);
    expect(() => KMedoidsModel.fromJSON({ ...model.toJSON(), gap: 2 })).toThrow(/gap/);
    expect(Object.keys(await kMedoids(rows, { k: 5 }))).not.toContain('gap');
  });

  test.each([-0.1, 1.5, Number.NaN, '0'])('rejects %s', async (maxGap) => {
    await expect(kMedoids(rows, { k: 2, maxGap })).rejects.toThrow(/^maxGap is .*from 0 to 1/);
  });

  test('rejects neighbour lists that cannot fit, before it searches', async () => {
    const stages = [];
    const options = { k: 2, maxGap: 0.01, onProgress: ({ stage }) => stages.push(stage) };
    await expect(kMedoids(new Float32Array(3e6), options)).rejects.toMatchObject({
      code: 'ERR_OUT_OF_MEMORY',
      message: expect.stringMatching(/neighbour lists.*maxGap/),
    });
    expect(stages).toEqual([]);
  });

  test('can be cancelled while it branches', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'bounding' && controller.abort();
    const { input, options } = createMatrix(({ uniform }) => 1 + uniform())(300, random);
    const call = kMedoids(input, {
      ...options,
      k: 12,
      maxGap: 0,
      onProgress,
      signal: controller.signal,
    });
    await expect(call).rejects.toMatchObject({ name: 'AbortError' });
  });
});

test('the relaxation guides the default search to the optimum of a matrix', async () => {
  const random = createRandom(2);
  const { distance } = createPoints('euclidean', 2, random.uniform)(250, random);
  const options = { k: 30, metric: 'precomputed', fixed: [7] };
  const matrix = createRows(250, 250, distance);
  const model = await kMedoids(matrix, {
    ...options,
    [TUNING]: { minRelaxedClients: 0, relaxedSearchShare: 0 },
  });
  const { lowerBound } = await kMedoids(matrix, { ...options, maxGap: 0 });
  expectConsistent(model, 250, distance);
  expect(model.medoids).toContain(7);
  expectClose(model.loss, lowerBound, 1e-4);
});
