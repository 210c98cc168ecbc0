// Plain checks of a fit, which share no code with the solver.
import { expect } from 'vitest';
import { createRandom, createRows } from '../../support/random.js';

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const dot = (a, b) => sum(a.map((value, c) => value * b[c]));
export const subtract = (a, b) => a.map((value, c) => value - b[c]);
export const mixRows = (weights, rows) =>
  rows[0].map((_, c) => sum(rows.map((row, j) => weights[j] * row[c])));
const findMax = (values) => values.reduce((max, value) => Math.max(max, value));

export function expectSimplex(weights) {
  if (weights.every((weight) => weight >= 0) && Math.abs(sum(weights) - 1) < 1e-9) return;
  expect.fail(`not on the simplex: ${weights}`);
}

/**
 * Recomputes the RSS from a model's sources and mixtures, and measures how far each step is from
 * optimal. Both gaps are Frank-Wolfe gaps: by convexity, no A step can gain more than `mixtureGap`,
 * and no B step more than `sourceGap`.
 */
export async function evaluateFit(model, points, weights = points.map(() => 1)) {
  const toFitted = (row) =>
    row.map((value, c) => (value - model.mean[c]) / (model.scale?.[c] ?? 1));
  const rows = points.map(toFitted);
  const corners = model.archetypes.toArray().map(toFitted);
  const total = sum(rows.map((row, i) => weights[i] * dot(row, row)));
  for (const [j, sources] of model.sources.entries()) {
    const coefficients = sources.map(({ weight }) => weight);
    expectSimplex(coefficients);
    const gap = subtract(
      mixRows(
        coefficients,
        sources.map(({ index }) => rows[index]),
      ),
      corners[j],
    );
    expect(dot(gap, gap)).toBeLessThanOrEqual(1e-18 * total);
  }

  const mixtures = (await model.transform(points)).mixtures.toArray();
  const gradients = corners.map((corner) => corner.map(() => 0));
  let [rss, mixtureGap] = [0, 0];
  for (const [i, row] of rows.entries()) {
    expectSimplex(mixtures[i]);
    const nearest = mixRows(mixtures[i], corners);
    const residual = subtract(row, nearest);
    rss += weights[i] * dot(residual, residual);
    const maxProjection = findMax(corners.map((corner) => dot(residual, corner)));
    mixtureGap += 2 * weights[i] * (maxProjection - dot(residual, nearest));
    for (const [j, gradient] of gradients.entries()) {
      for (const c of gradient.keys()) gradient[c] += weights[i] * mixtures[i][j] * residual[c];
    }
  }
  const weightedRows = rows.filter((_, i) => weights[i] > 0);
  const computeGap = (gradient, j) =>
    findMax(weightedRows.map((row) => dot(gradient, row))) - dot(gradient, corners[j]);
  return { rss, total, mixtureGap, sourceGap: 2 * sum(gradients.map(computeGap)), mixtures };
}

/** Mixtures of k random corners, which are also the first k rows, plus noise. */
export function plantArchetypes(n, d, k, noise, seed = 1) {
  const { normal, uniform } = createRandom(seed);
  const corners = createRows(k, d, () => 3 * normal());
  const rows = Array.from({ length: n }, (_, i) => {
    const coefficients = corners.map(() => Math.log(uniform()) ** 2);
    const exact =
      i < k ? corners[i] : mixRows(coefficients, corners).map((value) => value / sum(coefficients));
    return exact.map((value) => value + noise * normal());
  });
  return { corners, rows };
}

/** The furthest that any of `expected` is from its nearest in `actual`. */
export function computeMaxError(expected, actual) {
  const distance = (a, b) => Math.hypot(...subtract(a, b));
  return findMax(expected.map((a) => Math.min(...actual.map((b) => distance(a, b)))));
}

export function matchError(code, message) {
  return { code, message: expect.stringMatching(message) };
}
