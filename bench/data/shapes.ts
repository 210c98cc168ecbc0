// Point sets that each defeat one of the medoid search's bounds.
import { gaussian, random } from './generate.js';
import type { Points } from './points.js';

type Shape = (n: number, d: number) => Points<Float64Array>;

function reshaped(change: (row: Float64Array, index: number, next: () => number) => void): Shape {
  return (n, d) => {
    const points = gaussian(n, d, 7);
    const next = random(8);
    for (let index = 0; index < n; index++) {
      change(points.data.subarray(index * d, (index + 1) * d), index, next);
    }
    return points;
  };
}

/** On the unit sphere, which in two dimensions is a ring. */
export const sphere = reshaped((row) => {
  const length = Math.hypot(...row);
  row.set(row.map((value) => value / length));
});

export const polygon: Shape = (n, d) =>
  reshaped((row, index) => {
    const angle = (2 * Math.PI * index) / n;
    row.fill(0).set([Math.cos(angle), Math.sin(angle)]);
  })(n, d);

export const farClusters = reshaped((row, index) => {
  row[0] += 1000 * (index % 2);
});

/** Longitudes and latitudes about two opposite points, with a standard deviation of 1°. */
export const antipodalClusters = reshaped((row, index) => {
  row[0] += index % 2 ? -170 : 10;
  row[1] += index % 2 ? -20 : 20;
});

export const lattice: Shape = (n, d) => {
  const side = Math.round(n ** (1 / d));
  return reshaped((row, index) => row.set(row.map((_, j) => Math.floor(index / side ** j) % side)))(
    n,
    d,
  );
};

/** Cauchy distributed. */
export const heavyTails = reshaped((row, _, next) => {
  row.set(row.map(() => Math.tan(Math.PI * (next() - 0.5))));
});

/** Nine rows in ten are copies of five points. */
export const mostlyDuplicates = reshaped((row, _, next) => {
  const copy = Math.floor(next() * 5);
  if (next() < 0.9) row.set(row.map((_, j) => Math.sin((copy + 1) * (j + 1))));
});
