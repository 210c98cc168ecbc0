// Mixtures of known corners, for measuring how well a fit recovers them.
import { gaussian, random } from './generate.js';
import { type Points, toRows } from './points.js';

export interface PlantedCorners {
  points: Points<Float64Array>;
  corners: Points<Float64Array>;
}

/** Dirichlet(½) mixtures of `k` standard normal corners, plus normal noise of deviation `noise`. */
export function plantCorners(
  n: number,
  d: number,
  k: number,
  noise: number,
  seed = 1,
): PlantedCorners {
  const corners = gaussian(k, d, 3 * seed);
  const data = gaussian(n, d, 3 * seed + 1).data.map((value) => noise * value);
  for (const [row, normals] of toRows(gaussian(n, k, 3 * seed + 2)).entries()) {
    const total = normals.reduce((sum, value) => sum + value ** 2, 0);
    for (const [corner, value] of normals.entries()) {
      for (let c = 0; c < d; c++)
        data[row * d + c] += (value ** 2 / total) * corners.data[corner * d + c];
    }
  }
  return { points: { data, shape: [n, d] }, corners };
}

/** `points`, followed by 1% as many rows that are uniform in [-10, 10] on every axis. */
export function appendOutliers({ data, shape: [n, d] }: Points, seed = 1): Points<Float64Array> {
  const rowCount = n + Math.round(n / 100);
  const next = random(~seed);
  const values = Float64Array.from({ length: rowCount * d }, (_, i) => data[i] ?? 20 * next() - 10);
  return { data: values, shape: [rowCount, d] };
}

/** The greatest distance from a corner to its nearest archetype. */
export function computeCornerError(corners: Points, archetypes: number[][]): number {
  const getDistance = (a: number[], b: number[]) => Math.hypot(...a.map((x, c) => x - b[c]));
  return Math.max(
    ...toRows(corners).map((corner) =>
      Math.min(...archetypes.map((row) => getDistance(corner, row))),
    ),
  );
}
