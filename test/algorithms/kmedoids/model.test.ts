import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Graph, KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows } from '../../support/random.js';
import { expectClose } from './oracle.js';
import { createRowsForMetric, METRICS } from './shapes.js';

const stored = readFileSync(new URL('fixtures/model-v1.json', import.meta.url), 'utf8');
const roundTrip = (model, options?) => KMedoidsModel.fromJSON(JSON.stringify(model), options);

describe('predict', () => {
  test('rejects after the metric was changed to one that does not fit the columns', async () => {
    const rows = Array.from({ length: 300 }, (_, i) => Array(40).fill(i % 7));
    const model = Object.assign(await kMedoids(rows, { k: 2 }), { metric: 'haversine' });
    await expect(model.predict(rows)).rejects.toMatchObject({ code: 'ERR_SHAPE' });
  });

  test.each(
    METRICS.flatMap((metric) => [
      [metric, 2],
      [metric, 40],
    ]),
  )('%s, %i columns: gives the fitted labels, also after toJSON', async (metric, columns) => {
    const rows = createRowsForMetric(metric, createRandom(3), 400, columns);
    const model = await kMedoids(rows, { k: 21, metric });
    for (const variant of [model, roundTrip(model)]) {
      const prediction = await variant.predict(rows);
      expect(prediction.labels).toEqual(model.labels);
      expectClose(
        prediction.distances.reduce((a, b) => a + b),
        model.loss,
      );
    }
    const {
      labels,
      distances: [singleDistance],
    } = await model.predict([rows[7]]);
    expect(labels[0]).toBe(model.labels[7]);
    expectClose(singleDistance, distances[metric](rows[7], model.points.toArray()[labels[0]]));
  });

  test('takes points of any size', async () => {
    const model = await kMedoids([1e-150, 2e-150, 9e-150], { k: 2 });
    expect([...(await model.predict([1e160])).distances]).toEqual([1e160]);
    expect([...(await model.predict([8e-150, 0])).labels]).toEqual([1, 0]);
  });

  test('takes distances from the fitted items, for a matrix', async () => {
    const positions = [0, 1, 2, 10, 11, 12];
    const matrix = createRows(6, 6, (i, j) => Math.abs(positions[i] - positions[j]));
    const model = roundTrip(await kMedoids(matrix, { k: 2, metric: 'precomputed' }));
    const { labels, distances } = await model.predict([positions.map((x) => Math.abs(x - 8))]);
    expect([labels[0], distances[0]]).toEqual([1, 3]);
    await expect(model.predict([[0, Number.NaN, 0, 0, 0, 0]])).rejects.toThrow(
      'row 0, column 1 is NaN',
    );
  });

  test('gives the fitted labels on an asymmetric matrix, and on its transpose', async () => {
    const matrix = [
      [0, 1, 1.5, 9],
      [9, 0, 9, 9],
      [9, 9, 0, 1],
      [1, 9, 9, 0],
    ];
    const transposed = createRows(4, 4, (i, j) => matrix[j][i]);
    const fitted = await kMedoids(matrix, { k: 2, metric: 'precomputed' });
    const expected = { labels: Int32Array.of(0, 0, 1, 1), distances: Float64Array.of(0, 1, 0, 1) };
    expect(fitted.labels).toEqual(expected.labels);
    // Stored models hold this value.
    expect(fitted.toJSON()).toMatchObject({ version: 2, checksum: 919479597 });
    for (const model of [fitted, roundTrip(fitted)]) {
      for (const rows of [matrix, matrix.map((row) => Float32Array.from(row)), transposed]) {
        expect(await model.predict(rows)).toEqual(expected);
      }
      expect((await model.predict(transposed.slice(3))).labels).toEqual(Int32Array.of(1));
    }
  });

  test('needs the function again after toJSON', async () => {
    const distance = (a, b) => Math.abs(a.length - b.length);
    const model = await kMedoids(['a', 'ab', 'abc', 'abcdefgh'], { k: 2, distance });
    expect(model.items).toEqual(['ab', 'abcdefgh']);
    for (const variant of [model, roundTrip(model, { distance })]) {
      expect([...(await variant.predict(['0123456', ''])).distances]).toEqual([1, 2]);
    }
    await expect(roundTrip(model).predict([1])).rejects.toThrow('fromJSON(json, { distance })');
  });

  test('rejects what it cannot label', async () => {
    const model = KMedoidsModel.fromJSON(stored);
    await expect(model.predict([{ x: 1 }])).rejects.toThrow('"y"');
    await expect(model.predict([{ x: 1, y: Number.NaN }])).rejects.toMatchObject({
      code: 'ERR_NOT_FINITE',
    });
    await expect((await kMedoids([[1, 2]], { k: 1 })).predict([[1, 2, 3]])).rejects.toMatchObject({
      code: 'ERR_SHAPE',
    });
    const graphModel = roundTrip(await kMedoids(Graph.fromEdges([['a', 'b']]), { k: 1 }));
    expect(graphModel.nodes).toEqual(['a']);
    await expect(graphModel.predict([1])).rejects.toThrow('graph');
  });
});

describe('version 1 of the stored model', () => {
  test('opens, matches columns by name, and is written back as it was', async () => {
    const model = KMedoidsModel.fromJSON(stored);
    const { labels, distances } = await model.predict([
      { y: 4, x: 14 },
      { y: 0, x: 0 },
    ]);
    expect([...labels, ...distances]).toEqual([1, 0, 5, 1]);
    expect([...(await model.predict([[14, 4]])).labels]).toEqual([1]);
    expect(model.toJSON()).toEqual(JSON.parse(stored));
    expect(() => model.labels).toThrow('use predict');
  });

  test('is what a fit writes', async () => {
    const rows = [0, 1, 2, 10, 11, 12].map((x) => ({ x, y: 0 }));
    const model = await kMedoids(rows, { k: 2, columns: ['x', 'y'] });
    // A reader of version 1 ignores `clusters`.
    expect(model.toJSON()).toEqual({ ...JSON.parse(stored), clusters: model.clusters });
  });

  test.each([
    [{ version: 3 }, 'ERR_MODEL_VERSION'],
    [{ format: 'exemplars/archetypes' }, 'ERR_INVALID_MODEL'],
    [{ medoids: [1, 6] }, 'ERR_INVALID_MODEL'],
    [{ medoids: [1, 1] }, 'ERR_INVALID_MODEL'],
    [{ points: [[1, 0], [11]] }, 'ERR_INVALID_MODEL'],
    [{ metric: 'graph' }, 'ERR_INVALID_MODEL'],
  ])('with %j is rejected', (overrides, code) => {
    expect(() => KMedoidsModel.fromJSON({ ...JSON.parse(stored), ...overrides })).toThrow(
      expect.objectContaining({ code }),
    );
  });
});

describe('a prediction', () => {
  const fitLine = () => kMedoids([0, 1, 2, 10, 11, 12], { k: 2 });

  test('has the label −1 only beyond maxDistance', async () => {
    const { labels, distances } = await (await fitLine()).predict([13, 14, 1], { maxDistance: 2 });
    expect([[...labels], [...distances]]).toEqual([
      [1, -1, 0],
      [2, 3, 0],
    ]);
    await expect((await fitLine()).predict([1], { maxDistance: NaN })).rejects.toThrow(
      'maxDistance',
    );
  });

  test('is written to JSON as arrays', async () => {
    expect(JSON.stringify(await (await fitLine()).predict([13]))).toBe(
      '{"labels":[1],"distances":[2]}',
    );
  });
});

test('a saved model has its clusters, but no distances', async () => {
  const model = KMedoidsModel.fromJSON(JSON.stringify(await kMedoids([0, 2, 3, 9], { k: 2 })));
  expect(model.clusters).toEqual([
    { medoid: 1, size: 3, meanDistance: 1, maxDistance: 2, typical: [1, 2, 0] },
    { medoid: 3, size: 1, meanDistance: 0, maxDistance: 0, typical: [3] },
  ]);
  expect(() => model.distances).toThrow('holds no distances');
});
