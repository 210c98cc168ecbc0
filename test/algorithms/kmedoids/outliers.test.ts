import { expect, it } from 'vitest';
import { kMedoids } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';

it.each([
  ['euclidean', 2, 3.4e38],
  ['sqeuclidean', 2, 1e20],
  ['euclidean', 40, 1e20],
  ['sqeuclidean', 40, 3.4e38],
  ['manhattan', 3, 1e60],
  ['euclidean', 2, 1e200],
  ['sqeuclidean', 40, 1e200],
])(
  'gives a fill value its own medoid, and still fits the rest (%s, %i columns, %d)',
  async (metric, d, fill) => {
    const random = createRandom(d);
    const rows = createRows(300, d, (row) => 10 * (row % 3) + random.normal());
    const clean = await kMedoids(rows, { k: 3, metric });
    const model = await kMedoids([...rows, Array(d).fill(fill)], { k: 4, metric });
    expect([...model.medoids]).toEqual([...clean.medoids, 300]);
    expect(model.loss / clean.loss).toBeCloseTo(1, 9);
    expect(await model.predict(rows)).toEqual(await clean.predict(rows));
  },
);

it('gives an outlier its own medoid when the other distances are subnormal beside it', async () => {
  const rows = [...[0, 1, 2, 10, 11, 12].map((value) => [value * 1e-170, 0]), [1e150, 0]];
  const { medoids, loss } = await kMedoids(rows, { k: 3, metric: 'manhattan' });
  expect(medoids).toContain(6);
  expect(loss).toBeLessThan(1e-168);
});

it.each([
  ['auto', 2, 20_000],
  ['auto', 40, 3000],
  ['trikmeds', 40, 3000],
])('fits two equal groups 1e9 apart as if alone (%s, %i columns)', async (method, d, size) => {
  const random = createRandom(d);
  const half = createRows(size / 2, d, (row) => 10 * (row % 3) + random.normal());
  const rows = [...half, ...half.map((row) => row.map((value) => value + 1e9))];
  const init = [0, 1, 2, size / 2, size / 2 + 1, size / 2 + 2];
  const singleGroup = await kMedoids(half, { k: 3 });
  const { loss } = await kMedoids(rows, { k: 6, method, init });
  expect(loss / singleGroup.loss).toBeCloseTo(2, 3);
});
