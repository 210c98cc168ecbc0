import { expect } from 'vitest';

/** Every item's energy, by all pairs. */
export function computeEnergies(items, distance, weights = items.map(() => 1)) {
  const total = weights.reduce((a, b) => a + b);
  return items.map(
    (a, i) =>
      items.reduce((sum, b, j) => sum + (i === j ? 0 : weights[j] * distance(a, b)), 0) / total,
  );
}

/** Checks `top` against the true energies: the right values, in order, and ties by lowest index. */
export function expectTop(
  top,
  expectedEnergies,
  { count = 1, candidates = expectedEnergies.keys(), noise = 0 } = {},
) {
  const remaining = [...new Set(candidates)].sort((a, b) => a - b);
  expect(top).toHaveLength(Math.min(count, remaining.length));
  for (const { index, energy } of top) {
    const minEnergy = remaining.reduce((low, i) => Math.min(low, expectedEnergies[i]), Infinity);
    expect(remaining).toContain(index);
    expect(Math.abs(energy - expectedEnergies[index])).toBeLessThanOrEqual(
      1e-10 * expectedEnergies[index] + noise,
    );
    expect(expectedEnergies[index]).toBeLessThanOrEqual(minEnergy * (1 + 1e-12) + noise);
    // An inexact oracle can detect a tie only between equal items.
    const isTied = (i) =>
      noise
        ? expectedEnergies[i] === expectedEnergies[index] && minEnergy > 1e6 * noise
        : expectedEnergies[i] <= minEnergy * (1 + 1e-14);
    expect(index).toBeLessThanOrEqual(remaining.find(isTied) ?? index);
    remaining.splice(remaining.indexOf(index), 1);
  }
}
