import { expect, test } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { createCollection, createFeature } from '../support/geojson.js';
import { createTempDirectory, getLabels, matchError, readContents, toChunks } from './support.js';

const { saveFile } = createTempDirectory();
const features = [
  createFeature([7.44, 46.95], { name: 'Bern', demand: 13, floors: 2 }),
  createFeature([8.54, 47.37, 408], { name: 'Zürich', demand: 42, floors: 9 }),
  createFeature([9.53, 46.85], { name: 'Chur', demand: 4, floors: 1 }),
];
const positions = features.map(({ geometry }) => geometry.coordinates.slice(0, 2));
const collection = createCollection(features);
const readValue = (value, options) => readContents(JSON.stringify(value), options);

test('a point is the coordinates of a feature, and its properties are labels', async () => {
  const table = await readValue(collection, { metric: 'haversine', weights: 'demand' });
  expect(table.toArray()).toEqual(positions);
  expect(table.columns).toEqual(['longitude', 'latitude']);
  expect([...table.weights]).toEqual([13, 42, 4]);
  expect(getLabels(table)).toEqual({ name: ['Bern', 'Zürich', 'Chur'], floors: ['2', '9', '1'] });
  expect(table.layout.notes).toEqual([]);
  expect((await readValue(collection)).layout.notes.join()).toMatch(/haversine/);
});

test.each([
  [
    'indented, with other members',
    JSON.stringify(
      { type: collection.type, name: 'Städte', features, bbox: [7, 46, 10, 48] },
      null,
      2,
    ),
  ],
  ['with its type last', JSON.stringify({ bbox: [7, 46, 10], features, type: collection.type })],
  ['as an array of features', JSON.stringify(features)],
  ['as lines', features.map((feature) => JSON.stringify(feature)).join('\n')],
  ['as a MultiPoint', JSON.stringify({ type: 'MultiPoint', coordinates: positions })],
  [
    'as geometries',
    JSON.stringify({
      type: 'GeometryCollection',
      geometries: features.map(({ geometry }) => geometry),
    }),
  ],
  [
    'as MultiPoints of one point',
    JSON.stringify(
      createCollection(
        positions.map((position) => ({
          type: 'Feature',
          properties: null,
          geometry: { type: 'MultiPoint', coordinates: [position] },
        })),
      ),
    ),
  ],
])('reads GeoJSON %s', async (_, text) => {
  expect((await readPoints(toChunks(text, 7))).toArray()).toEqual(positions);
});

test('reads a text sequence, a single feature and a collection of several slices', async () => {
  const sequence = features.map((feature) => `\x1e${JSON.stringify(feature)}\n`).join('');
  expect((await readPoints(saveFile('a.geojsons', sequence))).toArray()).toEqual(positions);
  expect((await readValue(features[0])).toArray()).toEqual([positions[0]]);
  const many = Array.from({ length: 2000 }, (_, row) =>
    createFeature([row / 100, 1.5], row < 1000 ? {} : { late: row }),
  );
  const table = await readValue(createCollection(many));
  expect([table.shape[0], table.row(1999)[0]]).toEqual([2000, 19.99]);
});

test('columns select properties, by name or by path', async () => {
  const table = await readValue(collection, { columns: ['properties.floors', 'demand'] });
  expect(table.toArray()[1]).toEqual([9, 42]);
  expect(getLabels(table).longitude).toEqual(['7.44', '8.54', '9.53']);
  const columns = ['geometry.coordinates[0]', 'geometry.coordinates[1]'];
  expect((await readValue(collection, { columns })).toArray()).toEqual(positions);
});

test('a feature that is not a point is an incomplete row', async () => {
  const line = { ...features[0], geometry: { type: 'LineString', coordinates: positions } };
  const mixed = createCollection([...features, line, { ...line, geometry: null }]);
  await expect(readValue(mixed)).rejects.toMatchObject(
    matchError('ERR_INCOMPLETE_ROW', /record 4.*a LineString geometry/),
  );
  expect((await readValue(mixed, { dropIncomplete: true })).dropped).toEqual([3, 4]);
  await expect(readValue(createCollection([line, line]))).rejects.toMatchObject(
    matchError('ERR_FILE_FORMAT', /LineString geometry; expected a Point/),
  );
});

test('rejects an empty, a truncated and a repeated collection', async () => {
  const text = JSON.stringify(collection);
  await expect(readValue(createCollection([]))).rejects.toMatchObject(matchError('ERR_EMPTY'));
  for (const damaged of [text.slice(0, -1), text.slice(0, -2), `${text}\n${text}`]) {
    await expect(readContents(damaged)).rejects.toMatchObject(matchError('ERR_FILE_FORMAT'));
  }
});
