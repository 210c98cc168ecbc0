// Brute force over a function distance(medoid, item) on indices.
import { expect } from 'vitest';

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export function computeLoss(size, distance, medoids, weights?) {
  let loss = 0;
  for (let item = 0; item < size; item++) {
    let nearest = Infinity;
    for (const medoid of medoids) nearest = Math.min(nearest, distance(medoid, item));
    loss += (weights?.[item] ?? 1) * nearest;
  }
  return loss;
}

/** The minimum loss of any k candidates. */
export function computeOptimalLoss(size, distance, k, { weights, candidates = range(size) } = {}) {
  const searchSubsets = (medoids, from) => {
    if (medoids.length === k) return computeLoss(size, distance, medoids, weights);
    const rest = candidates.slice(from);
    return Math.min(
      ...rest.map((item, offset) => searchSubsets([...medoids, item], from + offset + 1)),
    );
  };
  return searchSubsets([], 0);
}

/** The minimum loss after any one swap. */
export function computeBestSwapLoss(
  size,
  distance,
  medoids,
  { weights, candidates = range(size) } = {},
) {
  const ranked = range(size).map((item) =>
    medoids.map((medoid, label) => [distance(medoid, item), label]).sort((a, b) => a[0] - b[0]),
  );
  let minLoss = Infinity;
  for (const candidate of candidates) {
    const removalLosses = new Float64Array(medoids.length);
    let sharedLoss = 0;
    for (let item = 0; item < size; item++) {
      const [[nearest, label], [second] = [Infinity]] = ranked[item];
      const [weight, candidateDistance] = [weights?.[item] ?? 1, distance(candidate, item)];
      sharedLoss += weight * Math.min(candidateDistance, nearest);
      removalLosses[label] +=
        weight * (Math.min(candidateDistance, second) - Math.min(candidateDistance, nearest));
    }
    minLoss = Math.min(minLoss, sharedLoss + Math.min(...removalLosses));
  }
  return minLoss;
}

export function expectClose(actual, expected, tolerance = 1e-9) {
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(tolerance * expected + 1e-12);
}

/** Checks the invariants of every model. */
export function expectConsistent(model, size, distance, weights?) {
  expect(model.medoids).toEqual(model.medoids.toSorted((a, b) => a - b));
  expectAssignment(model, size, distance, weights);
}

/** The same, for a refit, whose medoids need not ascend. */
export function expectAssignment(model, size, distance, weights?) {
  const { k, medoids, labels, sizes } = model;
  expect(new Set(medoids).size).toBe(k);
  expect([medoids.length, labels.length]).toEqual([k, size]);
  const expectedSizes = new Array(k).fill(0);
  const mislabelled = range(size).filter((item) => {
    expectedSizes[labels[item]] += weights?.[item] ?? 1;
    const assignedDistance = distance(medoids[labels[item]], item);
    return medoids.some(
      (medoid) => !(assignedDistance <= distance(medoid, item) * (1 + 1e-12) + 1e-15),
    );
  });
  expect(mislabelled).toEqual([]);
  for (const label of range(k)) expectClose(sizes[label], expectedSizes[label]);
  expectClose(model.loss, computeLoss(size, distance, medoids, weights));
  expectClusters(model, distance, weights);
}

function expectClusters({ medoids, labels, distances, sizes, clusters }, distance, weights) {
  const isWrong = (value, item) => {
    const expected = distance(medoids[labels[item]], item);
    return !(Math.abs(value - expected) <= 1e-9 * expected + 1e-12);
  };
  expect([distances.length, distances.findIndex(isWrong)]).toEqual([labels.length, -1]);
  const members = medoids.map(() => []);
  for (const [item, label] of labels.entries())
    if (weights?.[item] !== 0) members[label].push(item);
  for (const [label, medoid] of medoids.entries()) {
    const items = members[label].sort((a, b) => distances[a] - distances[b]);
    const { meanDistance, typical, ...rest } = clusters[label];
    expect(rest).toEqual({ medoid, size: sizes[label], maxDistance: distances[items.at(-1)] ?? 0 });
    const loss = items.reduce((sum, item) => sum + (weights?.[item] ?? 1) * distances[item], 0);
    expectClose(meanDistance * sizes[label], loss);
    const others = items.filter((item) => item !== medoid).slice(0, 4);
    expect(typical).toEqual(items.length > 0 ? [medoid, ...others] : []);
  }
}
