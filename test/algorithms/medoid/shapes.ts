import { createRows } from '../../support/random.js';

/** Generators of point sets that each defeat some bound: (random, rows, columns) → rows. */
export const shapes = {
  uniform: (random, n, d) => createRows(n, d, () => random.uniform()),
  gaussian: (random, n, d) => createRows(n, d, (_, j) => random.normal() / (1 + j / 4)),
  'far offset': (random, n, d) => createRows(n, d, () => 1e6 + random.normal()),
  'heavy tails': (random, n, d) => createRows(n, d, () => random.normal() / random.normal()),
  lattice: (random, n, d) => createRows(n, d, () => 1 + random.nextInt(4)),
  'two far clusters': (random, n, d) => createRows(n, d, (i) => (i % 2) * 1e4 + random.normal()),
  sphere: (random, n, d) =>
    createRows(n, d, () => random.normal()).map((row) => row.map((x) => x / Math.hypot(...row))),
  polygon: (_, n, d) =>
    createRows(n, d, (i, j) => Math.cos((2 * Math.PI * i) / n + (j * Math.PI) / 2) + 2),
  line: (random, n, d) =>
    createRows(n, 1, () => random.normal()).map(
      ([t]) => createRows(1, d, (_, j) => t * (j + 1))[0],
    ),
  'mostly duplicates': (random, n, d) => {
    const distinctRows = createRows(5, d, () => random.normal());
    return createRows(n, d, () => random.normal()).map((row) =>
      random.nextInt(10) ? random.pick(distinctRows) : row,
    );
  },
};
