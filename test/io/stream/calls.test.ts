import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import {
  archetypes,
  coreset,
  geometricMedian,
  groupMedoids,
  kMedoids,
  medoid,
} from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createRandom, toTensor } from '../../support/random.js';
import { createClusters, createTempDirectory, encodeNpy, formatCsv, splitRows } from './files.js';

const { saveFile } = createTempDirectory();
const names = ['a', 'b', 'c', 'd', 'e', 'f'];
const rows = createClusters(30_000, 6);
const memory = toTensor(rows, Float32Array);
const file = saveFile('all.npy', encodeNpy(rows));

function findMedoidByBruteForce(points, weights) {
  const energy = (a) =>
    points.reduce((sum, b, j) => sum + weights[j] * Math.hypot(...a.map((x, c) => x - b[c])), 0);
  const energies = points.map(energy);
  return energies.indexOf(Math.min(...energies));
}

describe('a call on opened files', () => {
  it.each(['euclidean', 'sqeuclidean', 'cosine'])('finds the %s medoids', async (metric) => {
    await using points = await openPoints(file);
    const { top, exact } = await medoid(points, { metric, top: 3 });
    expect(top).toEqual((await medoid(memory, { metric, top: 3 })).top);
    expect(exact).toBe(true);
  });

  it('gives the results of memory, bit for bit, however the rows are split', async () => {
    const parts = splitRows(rows, [1, 7001, 7002, 22_222]);
    await using points = await openPoints(
      parts.map((part, index) => saveFile(`${index}.npy`, encodeNpy(part))),
    );
    expect(await geometricMedian(points)).toEqual(await geometricMedian(memory));
    for (const method of ['absolute', 'sensitivity']) {
      const options = { size: 200, method, k: 4, seed: 3 };
      expect(await coreset(points, options)).toEqual(await coreset(memory, options));
    }
    expect(await archetypes(points, { k: 4 })).toEqual(await archetypes(memory, { k: 4 }));
  });

  it('clusters as in memory, and streams the labels out', async () => {
    const many = createClusters(70_000, 4);
    await using points = await openPoints(saveFile('many.npy', encodeNpy(many)));
    const expected = await kMedoids(toTensor(many, Float32Array), { k: 5 });
    const model = await kMedoids(points, { k: 5 });
    expect(model.toJSON()).toEqual(expected.toJSON());
    const labels = new Int32Array(many.length);
    for await (const block of points.blocks()) {
      labels.set((await model.predict(block)).labels, block.first);
    }
    expect(labels.join()).toBe(expected.labels.join());
  });

  it.each([
    ['swap', 900],
    ['coreset', 70_000],
  ])('keeps fixed medoids in the search %s, as in memory', async (algorithm, rowCount) => {
    const data = createClusters(rowCount, 3);
    const parts = splitRows(data, [500]);
    await using points = await openPoints(
      parts.map((part, index) => saveFile(`${algorithm}-${index}.npy`, encodeNpy(part))),
    );
    const fixed = [7, rowCount - 1];
    const candidates = [1, 2, 3, 600, 601];
    for (const options of [{ k: 5 }, { k: 4, candidates }, { k: 2 }]) {
      const model = await kMedoids(points, { ...options, fixed });
      expect(model.medoids).toEqual(expect.arrayContaining(fixed));
      expect(model.diagnostics.algorithm).toBe(options.k > 2 ? algorithm : 'fixed');
      const expected = await kMedoids(toTensor(data, Float32Array), { ...options, fixed });
      expect(model.toJSON()).toEqual(expected.toJSON());
    }
  });

  it('agrees with brute force on random shapes, splits, types and weights', async () => {
    for (let seed = 0; seed < 25; seed++) {
      const { nextInt, pick } = createRandom(seed);
      const data = createClusters(3 + nextInt(400), 1 + nextInt(9), seed);
      const weights = data.map(() => 1 + nextInt(4));
      const cut = 1 + nextInt(data.length - 1);
      const files = splitRows(data, [cut]).map((part, index) =>
        saveFile(
          `random-${seed}-${index}.npy`,
          encodeNpy(part, pick([Float32Array, Float64Array])),
        ),
      );
      await using points = await openPoints(files);
      const expected = data[0].length > 1 && findMedoidByBruteForce(data, weights);
      const { index, energy } = await medoid(points, { weights });
      if (expected !== false) expect(index).toBe(expected);
      expect(energy).toBeCloseTo((await medoid(data, { weights })).energy, 10);
    }
  });

  const few = rows.slice(0, 3000);
  const records = few.map((row) => Object.fromEntries(names.map((name, c) => [name, row[c]])));
  const columnData = names.map((name, c) => ({ name, data: few.map((r) => r[c]), type: 'DOUBLE' }));
  it.each([
    ['few.csv', () => formatCsv(names, few)],
    ['few.csv.gz', () => gzipSync(formatCsv(names, few))],
    ['few.jsonl', () => records.map((record) => JSON.stringify(record)).join('\n')],
    ['few.json', () => JSON.stringify(few)],
    ['few.npy.gz', () => gzipSync(encodeNpy(few))],
    ['few.parquet', () => Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 700 }))],
  ])('reads %s', async (name, contents) => {
    await using points = await openPoints(saveFile(name, contents()));
    expect(points.shape).toEqual([3000, 6]);
    expect((await medoid(points)).top).toEqual((await medoid(few)).top);
  });

  it('takes columns from both the opening and the call', async () => {
    await using points = await openPoints(file, { columns: [5, 1, 3] });
    const options = { size: 50, columns: [2, 0] };
    const expected = await coreset(memory, { ...options, columns: [3, 5] });
    const result = await coreset(points, options);
    expect(result.points.columns).toEqual(['#2', '#0']);
    expect({ ...result, points: result.points.data }).toEqual({
      ...expected,
      points: expected.points.data,
    });
  });

  it.each(['npy', 'csv'])('applies a column of weights in .%s by itself', async (format) => {
    const weighted = few.map((row, index) => [row[0], 1 + (index % 7) ** 2, ...row.slice(1)]);
    const contents = format === 'npy' ? encodeNpy(weighted) : formatCsv(['w0', ...names], weighted);
    await using points = await openPoints(saveFile(`weighted.${format}`, contents), { weights: 1 });
    const weights = weighted.map((row) => row[1]);
    expect((await medoid(points)).top).toEqual((await medoid(few, { weights })).top);
    await expect(medoid(points, { weights })).rejects.toThrow('points has its weights in');
  });

  it('rejects at the start what needs every row in memory', async () => {
    await using points = await openPoints(file);
    const model = await archetypes(few, { k: 2 });
    for (const call of [
      () => medoid(points, { metric: 'manhattan' }),
      () => medoid(points, { method: 'brute' }),
      () => medoid(points, { metric: 'precomputed' }),
      () => groupMedoids(points, []),
      () => model.transform(points),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: 'ERR_NEEDS_MEMORY' });
    }
  });

  it('names a bad value by its row among all files', async () => {
    const damaged = rows.map((row, index) => (index === 29_000 ? row.with(2, Number.NaN) : row));
    await using points = await openPoints([file, saveFile('nan.npy', encodeNpy(damaged))]);
    await expect(medoid(points)).rejects.toThrow('row 59000, column 2 is NaN');
  });
});
