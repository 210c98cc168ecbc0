// Compares every call with brute force, under each metric of items.
import { beforeAll, describe, expect, test } from 'vitest';
import { computeItemDistances } from '../../../lib/data/item-metrics/distances.js';
import {
  groupMedoids,
  KMedoidsModel,
  kMedoids,
  medoid,
  selectExemplars,
} from '../../../lib/index.js';
import { createRandom } from '../../support/random.js';
import { computeEnergies, expectTop } from '../medoid/oracle.js';
import { createQueries, expectGreedy, range } from '../selection/oracle.js';
import {
  CASE_NAMES,
  computeJaccard,
  computeLevenshtein,
  computeMatrix,
  createCase,
  createStrings,
} from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
/** More than one panel, and not a multiple of any lane count. */
const SIZE = 171;

const isClose = (actual, expected) => Math.abs(actual - expected) <= 1e-12 * expected;

function computeLoss(matrix, medoids, weights?) {
  const getNearest = (row) => Math.min(...medoids.map((index) => row[index]));
  return matrix.reduce((sum, row, item) => sum + (weights?.[item] ?? 1) * getNearest(row), 0);
}

function expectNearest({ labels, distances }, rows, medoids) {
  const isWrong = (row, item) => {
    const toMedoids = medoids.map((index) => row[index]);
    const nearest = Math.min(...toMedoids);
    return labels[item] !== toMedoids.indexOf(nearest) || !isClose(distances[item], nearest);
  };
  expect(labels).toHaveLength(rows.length);
  expect(range(rows.length).filter((item) => isWrong(rows[item], item))).toEqual([]);
}

describe.each(CASE_NAMES)('%s', (name) => {
  const random = createRandom(CASE_NAMES.indexOf(name));
  const weights = range(SIZE).map((item) => (item % 7 === 6 ? 0 : 0.5 + random.nextInt(4)));
  let [items, options, matrix] = [[], {}, []];
  const getDistance = (from, to) => matrix[from][to];
  beforeAll(() => {
    ({ items, options, matrix } = createCase(name, random, SIZE));
  });

  test('every distance is right', async () => {
    const actual = await computeItemDistances(items, Float64Array.from(range(SIZE)), options);
    expect(matrix.flat().findIndex((expected, i) => !isClose(actual[i], expected))).toBe(-1);
  });

  test('medoid', async () => {
    const candidates = range(60).map(() => random.nextInt(SIZE));
    const methods = options.metric === 'dtw' ? ['auto', 'brute'] : ['auto', 'brute', 'trimed'];
    for (const query of [{}, { weights }, { top: 7, candidates }, { top: SIZE, weights }]) {
      const energies = computeEnergies(range(SIZE), getDistance, query.weights);
      for (const method of methods) {
        const result = await medoid(items, { ...options, ...query, method });
        expectTop(result.top, energies, { count: query.top, candidates: query.candidates });
        expect(result.exact).toBe(true);
      }
    }
  });

  // A group of `top` items or fewer would hide a bound that is too high.
  test.each([1, 3, 20])('groupMedoids of %i groups', async (groupCount) => {
    const labels = range(SIZE).map((item) => item % groupCount);
    const tuning = { [TUNING]: { maxPairwiseRows: 0 } };
    const groups = await groupMedoids(items, labels, { ...options, ...tuning, weights, top: 2 });
    expect(groups.size).toBe(groupCount);
    for (const [label, { top }] of groups) {
      const members = range(SIZE).filter((item) => labels[item] === label);
      const memberWeights = members.map((item) => weights[item]);
      const ranks = top.map(({ index, energy }) => ({ index: members.indexOf(index), energy }));
      expectTop(ranks, computeEnergies(members, getDistance, memberWeights), { count: 2 });
    }
  });

  test('kMedoids ends where no swap improves it', async () => {
    const model = await kMedoids(items, { ...options, k: 3, weights });
    const { medoids, loss } = model;
    expect(isClose(loss, computeLoss(matrix, medoids, weights))).toBe(true);
    expectNearest(model, matrix, medoids);
    const swaps = range(3).flatMap((slot) => range(SIZE).map((item) => medoids.with(slot, item)));
    const best = Math.min(...swaps.map((swap) => computeLoss(matrix, swap, weights)));
    expect(best).toBeGreaterThan(loss * (1 - 1e-5));
  });

  test('kMedoids with shortlists and trikmeds', async () => {
    const tuning = {
      maxExhaustiveItemPairs: 0,
      maxExhaustiveNeighbours: 0,
      maxUntruncatedPairs: 0,
      maxDenseCosts: 0,
      minShortlistSize: 20,
      shortlistSizePerMedoid: 4,
    };
    const exhaustive = await kMedoids(items, { ...options, k: 9 });
    const shortlisted = await kMedoids(items, { ...options, k: 9, [TUNING]: tuning });
    expect(shortlisted.diagnostics.algorithm).toBe('shortlistSwap');
    expectNearest(shortlisted, matrix, shortlisted.medoids);
    expect(shortlisted.loss).toBeLessThan(1.1 * exhaustive.loss);

    const { medoids, labels } = await kMedoids(items, { ...options, k: 3, method: 'trikmeds' });
    for (const [label, index] of medoids.entries()) {
      const members = range(SIZE).filter((item) => labels[item] === label);
      const energies = computeEnergies(members, getDistance);
      expect(isClose(energies[members.indexOf(index)], Math.min(...energies))).toBe(true);
    }
  });

  test('a saved model predicts unseen items, and starts a refit', async () => {
    const fitted = await kMedoids(items.slice(0, 100), { ...options, k: 5 });
    const model = KMedoidsModel.fromJSON(JSON.stringify(fitted));
    expect(model.items).toEqual(fitted.items);
    expectNearest(await model.predict(items), matrix, model.medoids);
    expectNearest(await model.predict(items[150]), [matrix[150]], model.medoids);
    expectNearest(await model.predict([]), [], model.medoids);

    const reversed = items.slice(0, 100).reverse();
    const refit = await kMedoids(reversed, { init: model, dtype: options.dtype });
    expect(refit.metricParameters).toEqual(fitted.metricParameters);
    expect(refit.medoids.map((index, label) => matrix[99 - index][model.medoids[label]])).toEqual([
      0, 0, 0, 0, 0,
    ]);
  });

  test('selectExemplars', async () => {
    const distances = matrix.flat().sort((a, b) => a - b);
    const small = distances.find((distance, rank) => rank > 3 * SIZE && distance > 0);
    const radii = [0, options.metric === 'dtw' ? 1.0001 * small : small];
    const queries = createQueries(random, SIZE, getDistance);
    for (const radius of radii) queries.push({ radius }, { radius, scores: weights });
    for (const query of queries) {
      const result = await selectExemplars(items, { ...options, ...query });
      expectGreedy(result, SIZE, getDistance, query);
    }
  });

  test('results do not depend on the threads', async () => {
    const run = (threads) =>
      Promise.all([
        medoid(items, { ...options, top: 3, weights, threads }),
        kMedoids(items, { ...options, k: 4, threads }),
      ]);
    expect(await run(1)).toEqual(await run(3));
  });
});

test.each([
  ['near copies', 'ACGT', [700], 12],
  ['many lengths', 'ACGT', [0, 40, 65, 128, 129, 300, 600], 60],
  ['one letter in a hundred', `${'a'.repeat(99)}b`, [200, 500], 100],
])('long strings are exact in any band: %s', async (_, alphabet, lengths, maxEdits) => {
  const strings = createStrings(createRandom(maxEdits), 18, alphabet, lengths, maxEdits);
  // A rotation aligns only along a distant diagonal.
  strings.push(...strings.slice(0, 3).map((text) => text.slice(90) + text.slice(0, 90)));
  const matrix = computeMatrix(strings, computeLevenshtein);
  const [all, options] = [range(strings.length), { metric: 'levenshtein' }];
  const distances = await computeItemDistances(strings, Float64Array.from(all), options);
  expect([...distances]).toEqual(matrix.flat());
  const { top } = await medoid(strings, { ...options, top: all.length });
  const energies = computeEnergies(all, (from, to) => matrix[from][to]);
  expectTop(top, energies, { count: all.length });
});

test.each([
  ['short strings', [0, 1, 2]],
  ['astral and rare code points', [1, 2, 3.5]],
  ['arrays of words', [0, 0.2, 0.25, 0.5]],
  ['series of one length in a window', [1.2]],
  ['series of unequal lengths', [0.8]],
])('a range index misses no neighbour: %s', async (name, radii) => {
  const { items, options, matrix } = createCase(name, createRandom(99), 260);
  const algorithms = [];
  for (const radius of radii) {
    const result = await selectExemplars(items, { ...options, radius });
    algorithms.push(result.diagnostics.algorithm);
    expectGreedy(result, items.length, (from, to) => matrix[from][to], { radius });
  }
  expect(algorithms).toContain('rangeIndex');
});

test('column generation on equidistant sets ends near the loss of all swaps', async () => {
  const random = createRandom(3);
  const sets = range(400).map(() => range(12).map(() => random.nextInt(60)));
  const matrix = computeMatrix(sets, computeJaccard);
  const weights = sets.map((_, item) => (item % 9 === 0 ? 0 : 1 + (item % 2)));
  const candidates = range(400).filter((item) => item % 4 > 0);
  const tuning = { maxExhaustiveItemPairs: 0, minShortlistSize: 64, shortlistSizePerMedoid: 8 };
  for (const query of [{}, { weights, candidates }]) {
    const options = { metric: 'jaccard', k: 6, ...query };
    const model = await kMedoids(sets, { ...options, [TUNING]: tuning });
    expect(model.diagnostics.algorithm).toBe('columnGeneration');
    expect(query.candidates ?? range(400)).toEqual(expect.arrayContaining(model.medoids));
    expectNearest(model, matrix, model.medoids);
    expect(model.loss).toBeLessThan(1.01 * (await kMedoids(sets, options)).loss);
    expect(await kMedoids(sets, { ...options, threads: 1, [TUNING]: tuning })).toEqual(model);
  }
});

test.each(['short strings', 'arrays of words', 'series of one length'])(
  'bounds prune candidates for the medoid of %s',
  async (name) => {
    const { items, options, matrix } = createCase(name, createRandom(7), 300);
    const { top, rowsComputed } = await medoid(items, options);
    const energies = computeEnergies(range(300), (from, to) => matrix[from][to]);
    expectTop(top, energies);
    expect(rowsComputed).toBeLessThan(250);
  },
);
