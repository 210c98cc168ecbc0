// Compares the loss and the bound with enumeration, under every combination of constraints.
import { describe, expect, test } from 'vitest';
import { CostTable, Graph, kMedoids } from '../../../../lib/index.js';
import { distances } from '../../../support/metrics.js';
import { createRandom, createRows } from '../../../support/random.js';
import { expectClose, range } from '../oracle.js';
import { computeOptimum, expectFeasible } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
const SEED_COUNT = Number(process.env.EXEMPLARS_LOCATION_SEEDS ?? 1);
const FLAGS = ['weights', 'candidates', 'fixed', 'capacities', 'demands', 'isWhole'];
/** Leaves it to branching to find the optimum, and even a first solution. */
const WEAK_SEARCH = { failuresPerSlot: 0, penaltyRounds: 0, maxSweeps: 0 };

function drawCosts(random, isWhole, rows, columns, unreachableShare) {
  return createRows(rows, columns, () => {
    if (random.uniform() < unreachableShare) return Infinity;
    return isWhole ? 1 + random.nextInt(30) : 30 * random.uniform();
  });
}

function drawSquare(random, isWhole, size, unreachableShare) {
  const matrix = drawCosts(random, isWhole, size, size, unreachableShare);
  for (const item of range(size)) matrix[item][item] = 0;
  return matrix;
}

const transpose = (matrix) => createRows(matrix[0].length, matrix.length, (i, j) => matrix[j][i]);

/** Each returns the input, its options, and `costs[client][site]`. */
const FORMS = {
  points(random, isWhole, size) {
    const [rows, metric] = [
      drawCosts(random, isWhole, size, 2, 0),
      isWhole ? 'manhattan' : 'euclidean',
    ];
    return [
      rows,
      { metric },
      createRows(size, size, (i, j) => distances[metric](rows[i], rows[j])),
    ];
  },
  'a function'(random, isWhole, size) {
    const matrix = drawSquare(random, isWhole, size, 0);
    return [range(size), { distance: (a, b) => matrix[a][b] }, transpose(matrix)];
  },
  'a graph'(random, isWhole, size) {
    const paths = drawSquare(random, isWhole, size, 0);
    const edges = paths.flatMap((row, from) => row.map((length, to) => [from, to, length]));
    for (const via of range(size)) {
      for (const [from, to] of edges)
        paths[from][to] = Math.min(paths[from][to], paths[from][via] + paths[via][to]);
    }
    return [Graph.fromEdges(edges, { directed: true }), {}, transpose(paths)];
  },
  'a matrix with unreachable pairs'(random, isWhole, size) {
    const matrix = drawSquare(random, isWhole, size, 0.45);
    return [matrix, { metric: 'precomputed' }, transpose(matrix)];
  },
  'wide costs'(random, isWhole, size) {
    const costs = drawCosts(random, isWhole, size, 5 + random.nextInt(4), 0);
    return [costs, { metric: 'cost' }, costs];
  },
  'wide costs with unreachable pairs'(random, isWhole, size) {
    const costs = drawCosts(random, isWhole, size, 5 + random.nextInt(4), 0.35);
    return [costs, { metric: 'cost' }, costs];
  },
  'long costs'(random, isWhole, size) {
    const costs = drawCosts(random, isWhole, size, 5 + random.nextInt(4), 0.3);
    const pairs = costs.flatMap((row, client) => row.map((cost, site) => [site, client, cost]));
    const keys = { sites: range(costs[0].length), clients: range(size) };
    const listed = pairs.filter(([, , cost]) => cost < Infinity).reverse();
    return [CostTable.fromPairs(listed, keys), {}, costs];
  },
};

function drawConstraints(random, flags, clientCount, siteCount) {
  const k = 1 + random.nextInt(4);
  const drawAmount = () => (flags.isWhole ? 1 + random.nextInt(9) : 9 * random.uniform());
  const drawAmounts = () =>
    range(clientCount).map((client) => (client > 0 && random.uniform() < 0.15 ? 0 : drawAmount()));
  const drawSites = (count) =>
    range(siteCount)
      .map((site) => [random.uniform(), site])
      .sort(([a], [b]) => a - b)
      .slice(0, count)
      .map(([, site]) => site);
  const options = { k };
  if (flags.weights) options.weights = drawAmounts();
  if (flags.candidates) options.candidates = drawSites(k + random.nextInt(siteCount - k));
  if (flags.fixed) options.fixed = drawSites(1 + random.nextInt(k));
  if (flags.demands) options.demands = drawAmounts();
  if (flags.capacities) {
    const total = (options.demands ?? options.weights)?.reduce((a, b) => a + b) ?? clientCount;
    const drawCapacity = (low, high) => (total / k) * (low + (high - low) * random.uniform());
    options.capacities =
      random.uniform() < 0.5
        ? drawCapacity(0.98, 1.3)
        : range(siteCount).map(() => (random.uniform() < 0.05 ? Infinity : drawCapacity(0.5, 1.5)));
  }
  return options;
}

const COMBINATIONS = range(2 ** FLAGS.length)
  .map((bits) => Object.fromEntries(FLAGS.map((flag, bit) => [flag, Boolean((bits >> bit) & 1)])))
  .filter(({ capacities, demands }) => capacities || !demands);

async function checkProblem(input, options, problem) {
  const optimum = computeOptimum(problem);
  const fitWith = (extra) => kMedoids(input, { ...options, ...extra });
  if (optimum === Infinity) {
    for (const extra of [{}, { maxGap: 0, [TUNING]: WEAK_SEARCH }])
      await expect(fitWith(extra)).rejects.toMatchObject({
        code: 'ERR_INFEASIBLE',
        isProven: true,
      });
    return;
  }
  const heuristic = await fitWith({});
  expectFeasible(heuristic, problem);
  expectClose(heuristic.loss, optimum, 1e-6);
  for (const maxGap of [0, 0.1]) {
    const model = await fitWith({ maxGap, [TUNING]: WEAK_SEARCH });
    expectFeasible(model, problem);
    expect(model.lowerBound).toBeLessThanOrEqual(optimum * (1 + 1e-14));
    expect(model.loss).toBeGreaterThanOrEqual(optimum * (1 - 1e-12));
    expect(model.gap).toBeLessThanOrEqual(maxGap + 1e-9);
  }
}

describe.each(Object.keys(FORMS))('%s', (form) => {
  test.each(range(SEED_COUNT))('matches enumeration, with seed %i', async (seed) => {
    const random = createRandom(seed * 100 + Object.keys(FORMS).indexOf(form));
    for (const flags of COMBINATIONS) {
      const [input, formOptions, costs] = FORMS[form](random, flags.isWhole, 6 + random.nextInt(5));
      const constraints = drawConstraints(random, flags, costs.length, costs[0].length);
      const problem = { costs, ...constraints };
      await checkProblem(input, { ...formOptions, ...constraints }, problem).catch((error) => {
        throw new Error(`${error.message}\n${JSON.stringify(problem)}`, { cause: error });
      });
    }
  });
});
