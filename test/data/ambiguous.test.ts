import { expect, test } from 'vitest';
import {
  archetypes,
  coreset,
  geometricMedian,
  groupMedoids,
  kMedoids,
  medoid,
} from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { matchError } from '../io/support.js';

const rows = [
  [1, 2, 3, 4],
  [2, 3, 4, 5],
  [9, 1, 1, 1],
];
const clusters = await kMedoids(rows, { k: 2 });
const mixtures = await archetypes(rows, { k: 2 });
const calls = {
  medoid,
  geometricMedian,
  groupMedoids: (points) => groupMedoids(points, [0, 0, 1]),
  kMedoids: (points) => kMedoids(points, { k: 2 }),
  archetypes: (points) => archetypes(points, { k: 2 }),
  coreset: (points) => coreset(points, { size: 2 }),
  predict: (points) => clusters.predict(points),
  transform: (points) => mixtures.transform(points),
  report: (points) => report(clusters, points),
};

test.each(Object.entries(calls))('%s rejects rows whose dtype is unknown', async (_, call) => {
  for (const [points, message] of [
    [rows.map((row) => Buffer.from(Float32Array.from(row).buffer)), /row 0 is a Buffer.*dtype/],
    [rows.map((row) => Uint8Array.from(row)), /row 0 is a Uint8Array.*dtype.*uint8/],
    [rows.map((row) => Uint16Array.from(row)), /row 0 is a Uint16Array.*dtype/],
    [[rows[0], rows[1], Buffer.from(rows[2])], /row 2 is a Buffer.*dtype/],
    [rows.map((row) => Float32Array.from(row).buffer), /row 0 is an ArrayBuffer.*dtype/],
    [rows.map((row) => new DataView(Float32Array.from(row).buffer)), /row 0 is a DataView.*dtype/],
    [[rows[0], rows[1], new ArrayBuffer(16)], /row 2 is an ArrayBuffer.*dtype/],
    [Buffer.from(rows.flat()), /(points|row 0) is a Buffer.*dtype/],
  ] as const) {
    await expect(call(points)).rejects.toMatchObject(matchError('ERR_AMBIGUOUS', message));
  }
});

test('weights in a Buffer are rejected, and those in a Uint8Array are integers', async () => {
  const expected = matchError('ERR_AMBIGUOUS', /weights is a Buffer.*dtype/);
  for (const weights of [Buffer.of(1, 1, 9), Buffer.from(Float32Array.of(1, 1, 9).buffer)]) {
    await expect(medoid(rows, { weights })).rejects.toMatchObject(expected);
    await expect(archetypes(rows, { k: 2, weights })).rejects.toMatchObject(expected);
  }
  expect((await medoid(rows, { weights: Uint8Array.of(1, 1, 9) })).index).toBe(2);
});

test('integers keep their meaning where the form is unambiguous', async () => {
  const expected = await medoid(rows);
  for (const data of [
    Buffer.from(rows.flat()),
    Uint8Array.from(rows.flat()),
    Uint16Array.from(rows.flat()),
  ]) {
    expect(await medoid({ data, shape: [3, 4] })).toEqual(expected);
  }
  expect(await medoid(rows.map((row) => Int8Array.from(row)))).toEqual(expected);
  expect((await medoid(Uint8Array.of(9, 1, 4))).index).toBe(2);
  const buffers = ['a', 'abc', 'ab'].map((text) => Buffer.from(text));
  const distance = (a, b) => Math.abs(a.length - b.length);
  expect((await medoid(buffers, { distance })).index).toBe(2);
});

test('cosine rejects a flat list, and accepts an explicit single column', async () => {
  const metric = 'cosine';
  const data = Float32Array.of(-1, 2, 3);
  for (const points of [data, [...data], { data, dims: [3] }]) {
    const expected = matchError('ERR_AMBIGUOUS', /flat list of 3 values.*shape/);
    await expect(medoid(points, { metric })).rejects.toMatchObject(expected);
    await expect(kMedoids(points, { k: 1, metric })).rejects.toMatchObject(expected);
    await expect(groupMedoids(points, [0, 0, 1], { metric })).rejects.toMatchObject(expected);
  }
  expect((await medoid({ data, shape: [3, 1] }, { metric })).index).toBe(1);
});
