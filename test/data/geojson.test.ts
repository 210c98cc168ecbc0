import { expect, test } from 'vitest';
import { kMedoids, medoid } from '../../lib/index.js';
import { createCollection, createFeature } from '../support/geojson.js';

const positions = [
  [0, 60],
  [1, 60],
  [3, 60],
  [100, -5],
  [101, -5],
];
const weights = [1, 1, 9, 1, 2];
const features = positions.map((position, row) =>
  createFeature([...position, 500 * row], { demand: weights[row] }),
);
const metric = 'haversine';

test.each([
  ['a FeatureCollection', createCollection(features)],
  ['features', features],
  ['geometries', features.map(({ geometry }) => geometry)],
  ['a MultiPoint', { type: 'MultiPoint', coordinates: positions }],
])('%s gives the result of its positions', async (_, points) => {
  expect(await medoid(points, { metric })).toEqual(await medoid(positions, { metric }));
  const model = await kMedoids(points, { k: 2, metric, weights });
  expect(model.medoids).toEqual([2, 4]);
  expect([...(await model.predict(points)).labels]).toEqual([0, 0, 0, 1, 1]);
});

test('weights and columns name properties', async () => {
  const collection = createCollection(features);
  expect((await kMedoids(collection, { k: 2, metric, weights: 'demand' })).medoids).toEqual([2, 4]);
  expect((await medoid(collection, { columns: ['demand'] })).index).toBe(0);
  await expect(medoid(collection, { weights: 'demnd' })).rejects.toThrow(/"demand"/);
});

test('rejects a feature that is not a point, and an empty collection', async () => {
  const area = { ...features[0], geometry: { type: 'Polygon', coordinates: [positions] } };
  await expect(medoid([...features, area], { metric })).rejects.toThrow(/row 5.*Polygon/);
  await expect(medoid(createCollection([]))).rejects.toMatchObject({ code: 'ERR_EMPTY' });
});
