import { expect, test } from 'vitest';
import { archetypes, coreset, geometricMedian, kMedoids } from '../../lib/index.js';

const points = [0, 1, 2, 10];

test.each([
  ['labels', () => kMedoids(points, { k: 2 })],
  ['distances', () => kMedoids(points, { k: 2 })],
  ['residuals', async () => (await archetypes(points, { k: 2 })).transform([3, 12])],
  ['weights', () => coreset(points, { size: 3 })],
  ['point', () => geometricMedian(points)],
])('JSON.stringify writes %s as an array', async (field, call) => {
  const values = (await call())[field];
  expect(JSON.parse(JSON.stringify(values))).toEqual([...values]);
  expect(values).toStrictEqual(values.slice());
});
