import { expect, it } from 'vitest';
import { groupMedoids } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { computeEnergies, expectTop } from './oracle.js';

it.each(Object.keys(distances))('finds the %s medoid of groups of every size', async (metric) => {
  const random = createRandom(metric.length);
  const rows = createRows(1500, metric === 'haversine' ? 2 : 20, () => 1 + random.nextInt(80));
  const labels = rows.map((_, row) => (row < 50 ? 'first' : Math.floor(1 / random.uniform())));
  const weights = rows.map(() => 1 + random.nextInt(3));
  const groups = await groupMedoids(toTensor(rows, Float32Array), labels, { metric, weights });

  expect([...groups.keys()]).toEqual([...new Set(labels)]);
  for (const [label, { index, energy, size }] of groups) {
    const members = [...labels.keys()].filter((row) => labels[row] === label);
    const pick = (list) => members.map((row) => list[row]);
    const expectedEnergies = computeEnergies(pick(rows), distances[metric], pick(weights));
    expectTop([{ index: members.indexOf(index), energy }], expectedEnergies, {
      noise: metric === 'cosine' ? 1e-14 : 0,
    });
    expect(size).toBe(members.length);
  }
});

it.each([
  ['points', { metric: 'manhattan' }],
  ['a function', { distance: distances.manhattan }],
  ['a function that is a metric', { distance: distances.manhattan, isMetric: true }],
])('ranks the best of each group of %s', async (_, options) => {
  const random = createRandom(1);
  const rows = createRows(600, 3, random.normal);
  const labels = rows.map(() => Math.floor(1 / random.uniform()));
  const weights = rows.map(() => 1 + random.nextInt(3));
  const groups = await groupMedoids(rows, labels, { ...options, weights, top: 3 });
  for (const [label, { index, energy, top }] of groups) {
    const members = [...labels.keys()].filter((row) => labels[row] === label);
    const pick = (list) => members.map((row) => list[row]);
    expect([top.length, top[0]]).toEqual([Math.min(3, members.length), { index, energy }]);
    const ranked = top.map((entry) => ({ ...entry, index: members.indexOf(entry.index) }));
    expectTop(ranked, computeEnergies(pick(rows), distances.manhattan, pick(weights)), {
      count: 3,
    });
  }
});

it('preserves the identity of labels', async () => {
  const groups = await groupMedoids([1, 2, 3, 4], [7, '7', null, '__proto__']);
  expect([...groups].map(([label, { index }]) => [label, index])).toEqual([
    [7, 0],
    ['7', 1],
    [null, 2],
    ['__proto__', 3],
  ]);
});

it.each([
  [[1, 2, NaN], ['a', 'b', 'b'], {}, 'row 2, column 0'],
  [[1, 2, 3], ['a', 'b'], {}, 'labels has 2'],
  [[1, 2, 3], ['a', undefined, 'a'], {}, 'labels: row 1'],
  [[1, 2, 3], ['a', 'b', 'a'], { weights: [1, 0, 1] }, 'group of row 1'],
  [[1, 2, 3], ['a', 'b', 'a'], { weights: [1, 0, 1], distance: () => 1 }, 'group of row 1'],
  [[1, 2, 3], ['a', 'b', 'b'], { distance: () => -1 }, 'items 1 and 2'],
])('reports the location of bad input (%#)', async (points, labels, options, substring) => {
  await expect(groupMedoids(points, labels, options)).rejects.toThrow(substring);
});
