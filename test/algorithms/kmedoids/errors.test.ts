import { describe, expect, test } from 'vitest';
import { Graph, kMedoids } from '../../../lib/index.js';
import { runProgram } from '../../runtime/program.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { range } from './oracle.js';
import { createBlobs } from './shapes.js';

const fivePoints = [1, 2, 3, 4, 5];
const matchError = (code, text) => ({ code, message: expect.stringContaining(text) });

test.each([
  [{}, 'ERR_INVALID_OPTION', 'k is required'],
  [{ k: 6 }, 'ERR_OUT_OF_RANGE', 'k is 6; expected at most 5'],
  [{ k: 0 }, 'ERR_OUT_OF_RANGE', 'k is 0'],
  [{ k: 2.5 }, 'ERR_OUT_OF_RANGE', 'k is 2.5'],
  [{ k: { min: 2, max: 9 } }, 'ERR_OUT_OF_RANGE', 'k.max is 9'],
  [{ k: 3, candidates: [1, 1, 2] }, 'ERR_OUT_OF_RANGE', 'at most 2, the number of candidates'],
  [{ k: 2, init: [1, 1] }, 'ERR_INVALID_OPTION', 'init: entry 1 repeats entry 0'],
  [{ k: 2, init: [1, 5] }, 'ERR_OUT_OF_RANGE', 'init: entry 1 is 5'],
  [{ k: 3, init: [1, 2] }, 'ERR_INVALID_OPTION', 'init has 2 entries, but k is 3'],
  [{ k: { min: 2, max: 3 }, init: [1, 2] }, 'ERR_INVALID_OPTION', 'but k is a range'],
  [{ init: [0, 1], candidates: [0, 2] }, 'ERR_INVALID_OPTION', 'entry 1 is not among'],
  [{ k: 2, epsilon: 0.1 }, 'ERR_INVALID_OPTION', 'trikmeds'],
  [{ k: 2, restarts: 0 }, 'ERR_OUT_OF_RANGE', 'restarts is 0'],
  [{ k: 2, distance: () => Number.NaN }, 'ERR_INVALID_DISTANCE', 'distance between items'],
])('%j is rejected', async (options, code, text) => {
  await expect(kMedoids(fivePoints, options)).rejects.toMatchObject(matchError(code, text));
});

test('bad values are named', async () => {
  await expect(kMedoids([1, Number.NaN, 3], { k: 2 })).rejects.toMatchObject(
    matchError('ERR_NOT_FINITE', 'row 1'),
  );
  await expect(kMedoids([[1], [0], [3]], { k: 2, metric: 'cosine' })).rejects.toMatchObject(
    matchError('ERR_ZERO_VECTOR', 'row 1'),
  );
  await expect(kMedoids(fivePoints, { k: 2, weights: [0, 0, 0, 0, 0] })).rejects.toThrow('weights');
  await expect(
    kMedoids(
      Graph.fromEdges([
        [0, 1],
        [2, 3],
      ]),
      { k: 2 },
    ),
  ).rejects.toMatchObject({ code: 'ERR_DISCONNECTED' });
});

test('a bad cell of a matrix is found, even in a row that the search does not read', async () => {
  const matrix = createRows(200, 200, (i, j) => Math.abs(i - j));
  matrix[77][5] = Number.NaN;
  const call = kMedoids(matrix, { k: 2, metric: 'precomputed', candidates: [1, 2, 3] });
  await expect(call).rejects.toMatchObject(matchError('ERR_NOT_FINITE', 'row 77, column 5'));
});

describe('a running call', () => {
  const rows = createBlobs(createRandom(1), 70_000, 3, 10);

  test('can be cancelled', async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('cancelled'));
    const options = { k: 50, restarts: 1e6, signal: controller.signal, onProgress };
    await expect(kMedoids(rows, options)).rejects.toThrow('cancelled');
  });

  test.each([
    [300, 'auto'],
    [5000, 'auto'],
    [70_000, 'auto'],
    [5000, 'trikmeds'],
  ] as const)('on %i rows (%s) survives their being overwritten', async (size, method) => {
    for (const [delay, invalidValue] of [Number.NaN, -1e300, Infinity, 0].entries()) {
      const points = toTensor(rows.slice(0, size));
      const weights = new Float64Array(size).fill(1);
      const call = kMedoids(points, { k: 8, weights, method, restarts: 2 });
      setTimeout(() => {
        for (const i of range(size / 2)) points.data[6 * i] = weights[2 * i] = invalidValue;
      }, delay ** 2);
      const outcome = await call.then(
        ({ k }) => k,
        ({ code }) => code,
      );
      expect([8, 'ERR_NOT_FINITE', 'ERR_OUT_OF_RANGE']).toContain(outcome);
    }
  });
});

test('holds a distance to the same limit in predict as in a fit', async () => {
  const model = await kMedoids([0, 1, 2], { k: 1, distance: (a, b) => Math.abs(a - b) });
  await expect(model.predict([1e250])).rejects.toMatchObject({
    code: 'ERR_INVALID_DISTANCE',
    message: 'distance between medoid 0 and item 0 is 1e+250; expected a number from 0 to 1e+200',
  });
});

test('a fit whose swap costs exceed the free memory is rejected, and a smaller one runs', () => {
  const [error, medoids] = runProgram(`
    limitFreeMemory(20e6);
    const error = await exemplars.kMedoids(points(60000, 30), { k: 10 }).catch((error) => error);
    const { medoids } = await exemplars.kMedoids([0, 1, 2, 10, 11, 12], { k: 2 });
    return [{ code: error.code, message: error.message }, medoids];`);
  expect(error).toEqual(matchError('ERR_OUT_OF_MEMORY', 'the costs of swaps needs'));
  expect(medoids).toEqual([1, 4]);
});
