import { describe, expect, test } from 'vitest';
import { KMedoidsModel, kMedoids, medoid } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { createCli } from '../cli/support.js';
import { matchError } from '../io/support.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows, toTensor } from '../support/random.js';

const metric = 'precomputed';
const cli = createCli();

/** The first two items coincide, and so do the last two. */
function createMatrix(size: number) {
  const points = createRows(size, 3, createRandom(size).normal);
  if (size > 4) [points[0], points[size - 1]] = [points[1], points[size - 2]];
  return points.map((a) => points.map((b) => Math.fround(distances.euclidean(a, b))));
}

describe.each(['lower', 'upper'])('a matrix given as its %s triangle', (side) => {
  const toTriangle = (matrix: number[][]) =>
    createRows(matrix.length, matrix.length, (i, j) =>
      i > j === (side === 'lower') ? matrix[i][j] : 0,
    );

  test.each([1, 2, 3, 7, 200])('of %i items gives the results of the full one', async (size) => {
    const full = createMatrix(size);
    const weights = full.map((_, row) => 1 + (row % 3));
    for (const triangle of [toTriangle(full), toTensor(toTriangle(full), Float32Array)]) {
      for (const method of ['auto', 'brute', 'toprank', 'rand'] as const) {
        const options = { metric, method, weights, top: 3 } as const;
        expect(await medoid(triangle, options)).toEqual(await medoid(full, options));
      }
      for (const method of ['auto', 'trikmeds'] as const) {
        const options = { metric, method, weights, k: Math.ceil(size ** 0.4) } as const;
        const [model, expected] = [
          await kMedoids(triangle, options),
          await kMedoids(full, options),
        ];
        expect(model).toMatchObject({ ...expected });
        expect(await model.predict(triangle)).toEqual(await expected.predict(full));
      }
    }
  });

  test('predict accepts complete rows, and rejects single rows of the triangle', async () => {
    const full = createMatrix(20);
    const triangle = toTriangle(full);
    const fitted = await kMedoids(triangle, { k: 3, metric });
    for (const model of [fitted, KMedoidsModel.fromJSON(JSON.stringify(fitted))]) {
      expect((await model.predict(full)).labels).toEqual(fitted.labels);
      await expect(model.predict([full[0], triangle[10]])).rejects.toMatchObject(
        matchError('ERR_NOT_DISTANCES', /row 1 (ends with 10|starts with 11) zeros/),
      );
    }
  });

  test('gives the report and the command line output of the full one', async () => {
    const full = createMatrix(20);
    const outputs = [];
    for (const matrix of [full, toTriangle(full)]) {
      cli.saveFile('matrix.csv', matrix.join('\n'));
      const { labels, loss } = cli.runJson('kmedoids matrix.csv --metric precomputed -k 3');
      outputs.push([
        { labels, loss },
        await report(await medoid(matrix, { metric }), matrix, { metric }),
        await report(await kMedoids(matrix, { k: 3, metric }), matrix),
      ]);
    }
    expect(outputs[1]).toEqual(outputs[0]);
  });

  test.each([7, 200])('of %i items is ambiguous with a stray cell in the other', async (size) => {
    // The first cell leaves the triangle's row of zeros as it is, and the second does not.
    for (const [i, j] of [
      [2, 4],
      [0, size - 1],
    ]) {
      const matrix = toTriangle(createMatrix(size));
      matrix[side === 'lower' ? i : j][side === 'lower' ? j : i] = 1;
      const expected = matchError('ERR_AMBIGUOUS', /triangle is zero but for 1 of its cells/);
      await expect(medoid(matrix, { metric })).rejects.toMatchObject(expected);
      await expect(kMedoids(matrix, { metric, k: 2 })).rejects.toMatchObject(expected);
    }
  });

  test('an error names the stored cell', async () => {
    const triangle = toTriangle(createMatrix(7));
    const [row, column] = side === 'lower' ? [5, 2] : [2, 5];
    triangle[row][column] = -1;
    await expect(medoid(triangle, { metric })).rejects.toMatchObject(
      matchError('ERR_OUT_OF_RANGE', new RegExp(`row ${row}, column ${column} is -1`)),
    );
  });
});

test('one distance in each triangle makes a matrix asymmetric', async () => {
  const matrix = [
    [0, 0, 3],
    [4, 0, 0],
    [5, 6, 0],
  ];
  expect(await medoid(matrix, { metric })).toMatchObject({ index: 0, energy: 1 });
});

test('a row of zeros is ambiguous unless all items coincide', async () => {
  const matrix = createMatrix(7);
  matrix[3].fill(0);
  const expected = matchError('ERR_AMBIGUOUS', /row 3 is all zeros.*distance: /);
  await expect(medoid(matrix, { metric })).rejects.toMatchObject(expected);
  await expect(kMedoids(matrix, { metric, k: 2 })).rejects.toMatchObject(expected);
  const distance = (a, b) => matrix[a][b];
  expect(await medoid([...matrix.keys()], { distance })).toMatchObject({ index: 3, energy: 0 });
  const zeros = createRows(7, 7, () => 0);
  expect(await medoid(zeros, { metric })).toMatchObject({ index: 0, energy: 0 });
});
