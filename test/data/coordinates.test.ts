import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findCoordinates } from '../../lib/data/coordinates.js';
import { groupMedoids, KMedoidsModel, kMedoids, Matrix, medoid } from '../../lib/index.js';
import { openPoints, readPoints } from '../../lib/io/index.js';
import { report } from '../../lib/report/index.js';

const metric = 'haversine';
// Both axes are valid latitudes, so a swap raises no range error.
const lonLat = Array.from({ length: 40 }, (_, row) => [(row * 7.3) % 29, 55 + ((row * 3.1) % 17)]);
const latLon = lonLat.map((row) => row.toReversed());
const toRecords = (latitude: string, longitude: string) =>
  lonLat.map((row) => ({ [latitude]: row[1], [longitude]: row[0] }));
const toMatrix = (columns: string[]) =>
  new Matrix(Float64Array.from(latLon.flat()), [latLon.length, 2], columns);

function writeCsv(header: string[]) {
  const directory = mkdtempSync(join(tmpdir(), 'coordinates-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, 'towns.csv');
  writeFileSync(path, [header, ...latLon].join('\n'));
  return path;
}

test.each([
  ['lon,lat', [0, 1]],
  ['a,b', [0, 1]],
  ['LATITUDE,b', [1, 0]],
  ['a,pickupLng', [1, 0]],
  ['lat1,lon1', [1, 0]],
  ['POINT_Y,POINT_X', [1, 0]],
  ['ycoord,xcoord', [1, 0]],
  ['lat_x,lon_x', [1, 0]],
  ['latLng[0],latLng[1]', [1, 0]],
  ['lon_lat[0],lon_lat[1]', [0, 1]],
  ['population,y,x', [2, 1]],
  ['x,y,lat,lon', [3, 2]],
  ['INTPTLAT,INTPTLONG', [1, 0]],
  ['ALAND,INTPTLAT10,INTPTLON10', [2, 1]],
  ['pickuplatitude,pickuplongitude', [1, 0]],
  ['platformlon,platformlat', [0, 1]],
  ['plate,latdd,along,lngdd', [3, 1]],
  ['northing,easting', [1, 0]],
  ['plate,along', [0, 1]],
  ['flat,salon,x,y', [2, 3]],
  ['x,y,z', undefined],
  ['lat1,lon1,lat2,lon2', undefined],
])('the longitude and latitude of %s are at %j', (header, expected) => {
  expect(findCoordinates(header.split(','))).toEqual(expected);
});

test.each([
  ['lat', 'lon'],
  ['y', 'x'],
  ['INTPTLAT', 'INTPTLONG'],
  ['northing', 'easting'],
])('every form of points with the columns %s, %s gives one result', async (...columns) => {
  const expected = await medoid(lonLat, { metric });
  expect((await medoid(latLon, { metric })).energy).not.toBeCloseTo(expected.energy, -3);
  const path = writeCsv(columns);
  const stored = await openPoints(path);
  onTestFinished(() => stored.close());
  expect((await kMedoids(stored, { k: 1, metric })).medoids).toEqual([expected.index]);
  const results = [
    await medoid(toRecords(...columns), { metric, columns }),
    await medoid(latLon, { metric, columns }),
    await medoid(toMatrix(columns), { metric }),
    await medoid(await readPoints(path), { metric }),
    await medoid(await readPoints(path, { metric }), { metric }),
    (await groupMedoids(toMatrix(columns), new Int32Array(40), { metric })).get(0),
  ];
  for (const result of results) {
    expect(result).toMatchObject({
      index: expected.index,
      energy: expect.closeTo(expected.energy, 3),
    });
  }
});

test('predict and report order columns by name, whatever the names in the fit', async () => {
  const unnamed = await kMedoids(lonLat, { k: 3, metric });
  const expected = await unnamed.predict(lonLat);
  const named = await kMedoids(toRecords('lat', 'lon'), { k: 3, metric, columns: ['lat', 'lon'] });
  expect(named.loss).toBe(unnamed.loss);
  expect(named.points?.columns).toEqual(['lon', 'lat']);
  for (const model of [unnamed, named]) {
    const columns = ['y', 'x'];
    expect(await model.predict(lonLat)).toEqual(expected);
    expect(await model.predict(toMatrix(['lat', 'lon']))).toEqual(expected);
    expect(await model.predict(toRecords('y', 'x'), { columns })).toEqual(expected);
    // A report rejects points that do not reproduce the model's loss.
    expect(await report(model, toRecords('y', 'x'), { columns })).toContain('Longitude');
  }
});

test('a model expects unnamed columns in the order that its fit labelled them', async () => {
  const fitted = await kMedoids(latLon, { k: 3, metric, columns: ['lat', 'lon'] });
  const expected = await (await kMedoids(lonLat, { k: 3, metric })).predict(lonLat);
  for (const model of [fitted, KMedoidsModel.fromJSON(JSON.stringify(fitted))]) {
    expect(await model.predict(latLon)).toEqual(expected);
    expect(await model.predict(toRecords('lat', 'lon'))).toEqual(expected);
    expect(await model.predict(lonLat, { columns: ['lon', 'lat'] })).toEqual(expected);
    expect(model.points?.toArray()).toEqual(model.medoids.map((row) => latLon[row]));
    for (const points of [model.points, model.points?.toArray(), model.toJSON().points]) {
      expect((await model.predict(points)).distances).toEqual(new Float64Array(3));
    }
    expect(await report(model, latLon)).toContain('Longitude');
  }
});

test('a stored model that was fitted with its latitude first predicts as it was fitted', async () => {
  const fitted = await kMedoids(latLon, { k: 3, metric });
  const expected = await fitted.predict(latLon);
  const model = KMedoidsModel.fromJSON({ ...fitted.toJSON(), columns: ['lat', 'lon'] });
  expect(await model.predict(latLon)).toEqual(expected);
  expect(await model.predict(toRecords('lat', 'lon'))).toEqual(expected);
  for (const columns of [
    ['x', 'y'],
    ['y', 'x'],
  ]) {
    expect(await model.predict(toRecords('y', 'x'), { columns })).toEqual(expected);
  }
});
