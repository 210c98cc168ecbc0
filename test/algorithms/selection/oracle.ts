// Plain greedy selection on a function from two indices to their distance.
import { expect } from 'vitest';

/** Two formulas for one distance differ by less than this, relatively. */
const TIE_TOLERANCE = 1e-12;

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** The lowest index among those of the highest value. */
function findBest(candidates, getValue) {
  const values = candidates.map(getValue);
  const max = Math.max(...values);
  return candidates[values.findIndex((value) => value >= max - TIE_TOLERANCE * Math.abs(max))];
}

export function selectGreedily(size, distance, options) {
  const { k = size, radius, scores, weights, fixed = [] } = options;
  const { method = scores ? 'mmr' : 'coverage', lambda = radius === undefined ? 0.5 : 1 } = options;
  const items = range(size);
  const matrix = items.map((from) => items.map((to) => (from === to ? 0 : distance(from, to))));
  const sumWeighted = (getTerm) =>
    items.reduce((sum, item) => sum + (weights?.[item] ?? 1) * getTerm(item), 0);
  const [indices, labels, distances] = [[], items.map(() => -1), items.map(() => Infinity)];

  const getValue = (candidate) => {
    const row = matrix[candidate];
    if (method === 'coverage' && radius !== undefined) {
      return sumWeighted((item) => Number(distances[item] > radius && row[item] <= radius));
    }
    if (method === 'coverage') {
      if (indices.length === 0) return -sumWeighted((item) => row[item]);
      return sumWeighted((item) => Math.max(distances[item] - row[item], 0));
    }
    if (indices.length === 0) return scores?.[candidate] ?? 0;
    if (method === 'maxmin') return distances[candidate];
    return lambda * scores[candidate] - (1 - lambda) * (1 - distances[candidate]);
  };

  while (indices.length < k) {
    const candidates = items.filter((item) =>
      radius === undefined ? !indices.includes(item) : distances[item] > radius,
    );
    const pick = fixed[indices.length] ?? findBest(candidates, getValue);
    if (pick === undefined) break;
    for (const item of items) {
      if (item !== pick && !(matrix[pick][item] < distances[item])) continue;
      distances[item] = matrix[pick][item];
      labels[item] = indices.length;
    }
    indices.push(pick);
  }
  return { indices, labels, distances };
}

export function expectGreedy(result, size, distance, options) {
  const expected = selectGreedily(size, distance, options);
  const context = JSON.stringify({ size, ...options }).slice(0, 200);
  expect(result.indices, context).toEqual(expected.indices);
  if (options.radius === undefined) return expect(result).not.toHaveProperty('labels');
  expect([...result.labels], context).toEqual(expected.labels);
  const isWrong = (actual, item) =>
    !(actual <= options.radius && Math.abs(actual - expected.distances[item]) <= 1e-7 * actual);
  expect([...result.distances].filter(isWrong), context).toEqual([]);
}

/** Options for every method, with `k` and with a radius that about a tenth of the pairs are within. */
export function createQueries({ uniform, nextInt }, size, distance) {
  const scores = range(size).map(uniform);
  const weights = range(size).map((item) => (item === 0 ? 1 : nextInt(4)));
  const fixed = [...new Set([nextInt(size), nextInt(size)])];
  const k = 2 + nextInt(Math.min(size + 2, 25));
  const sample = range(40).map(() => distance(nextInt(size), nextInt(size)));
  const radius = 1.0001 * Math.max(sample.sort((a, b) => a - b)[4], 1e-6 * sample[39]);
  const rules = [
    {},
    { weights },
    { fixed },
    { scores },
    { scores, lambda: uniform(), fixed },
    { method: 'maxmin' },
    { method: 'maxmin', scores },
  ];
  return rules.flatMap((rule) => [
    { ...rule, k },
    { ...rule, radius },
  ]);
}
