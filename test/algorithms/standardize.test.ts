import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Graph, groupMedoids, KMedoidsModel, kMedoids, medoid } from '../../lib/index.js';
import { openPoints } from '../../lib/io/index.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows, toTensor } from '../support/random.js';
import { expectClose, expectConsistent } from './kmedoids/oracle.js';
import { computeEnergies, expectTop } from './medoid/oracle.js';

const standardize = true;
const random = createRandom(1);
const UNITS = [1, 1e4, 1e-3, 0];
const rows = createRows(90, 4, (_, column) => 7 + UNITS[column] * random.normal());
const rowWeights = rows.map(() => random.nextInt(4));

/** The textbook two-pass z-scores. */
function computeZScores(points, weights = points.map(() => 1)) {
  const totalWeight = weights.reduce((a, b) => a + b);
  const average = (term) =>
    points[0].map(
      (_, j) => points.reduce((sum, row, i) => sum + weights[i] * term(row[j], j), 0) / totalWeight,
    );
  const mean = average((x) => x);
  const scale = average((x, j) => (x - mean[j]) ** 2).map((variance) => Math.sqrt(variance) || 1);
  return { mean, scale, scores: points.map((row) => row.map((x, j) => (x - mean[j]) / scale[j])) };
}

describe.each([
  ['euclidean', undefined],
  ['euclidean', rowWeights],
  ['sqeuclidean', rowWeights],
  ['manhattan', rowWeights],
  ['chebyshev', undefined],
  ['cosine', rowWeights],
] as const)('%s, case %#', (metric, weights) => {
  const { mean, scale, scores } = computeZScores(rows, weights);
  const options = { metric, weights, standardize };
  const distance = distances[metric];

  test('medoid measures z-scores', async () => {
    const { top } = await medoid(rows, { ...options, top: 3 });
    expectTop(top, computeEnergies(scores, distance, weights), { count: 3 });
  });

  test('groupMedoids scales by all rows, not by group', async () => {
    const labels = rows.map((_, index) => Math.floor(index / 45));
    const { index, energy } = (await groupMedoids(rows, labels, options)).get(0);
    expectTop(
      [{ index, energy }],
      computeEnergies(scores.slice(0, 45), distance, weights?.slice(0, 45)),
    );
  });

  test('kMedoids keeps the scaling, and its medoids in the original units', async () => {
    const model = await kMedoids(rows, { ...options, k: 4 });
    expectConsistent(model, rows.length, (a, b) => distance(scores[a], scores[b]), weights);
    expect(model.points.toArray()).toEqual(model.medoids.map((index) => rows[index]));
    expect(model.mean).toEqual(mean.map((value) => expect.closeTo(value, 9)));
    expect(model.scale).toEqual(scale.map((value) => expect.closeTo(value, 9)));

    const prediction = await KMedoidsModel.fromJSON(JSON.stringify(model)).predict(rows);
    expect(prediction.labels).toEqual(model.labels);
    for (const [index, label] of model.labels.entries()) {
      const expected = distance(scores[index], scores[model.medoids[label]]);
      expectClose(prediction.distances[index], expected);
    }
  });
});

test('float32 input is not modified, and each medoid is at distance 0 from its row', async () => {
  const points = toTensor(rows, Float32Array);
  const model = await kMedoids(points, { k: 3, standardize });
  expect(points).toEqual(toTensor(rows, Float32Array));
  for (const input of [points, { ...points, data: Float64Array.from(points.data) }]) {
    const prediction = await model.predict(input);
    expect(model.medoids.map((index) => prediction.distances[index])).toEqual([0, 0, 0]);
  }
});

describe('invalid uses', () => {
  const square = createRows(2, 2, (i, j) => Math.abs(i - j));
  const graph = Graph.fromEdges([[0, 1]]);

  test.each([
    [square, { metric: 'haversine' }, 'standardize does not apply to the metric haversine'],
    [square, { metric: 'hamming' }, 'standardize does not apply to the metric hamming'],
    [square, { metric: 'precomputed' }, 'standardize does not apply to the metric precomputed'],
    [square, { distance: () => 1 }, 'standardize does not apply to items with a distance function'],
    [graph, {}, 'unknown option "standardize"'],
    [[1, Number.NaN], {}, 'row 1, column 0 is NaN'],
    [[1, 2], { weights: [1, -1] }, 'weights: row 1 is -1'],
    [Float32Array.of(0, 1e-3, 3e38), { weights: [1, 1, 0] }, 'standard score fits in float32'],
    [[0, 1e-170], {}, 'column 0 is too large or too small to square'],
    [[0, 1e170], {}, 'column 0 is too large or too small to square'],
  ])('case %# is rejected', async (input, options, message) => {
    await expect(medoid(input, { ...options, standardize })).rejects.toThrow(message);
    await expect(kMedoids(input, { ...options, standardize, k: 1 })).rejects.toThrow(message);
  });

  test('groupMedoids rejects haversine', async () => {
    const call = groupMedoids(square, [0, 0], { metric: 'haversine', standardize });
    await expect(call).rejects.toMatchObject({ code: 'ERR_INVALID_OPTION' });
  });

  test('points that are read in passes are rejected', async () => {
    const directory = mkdtempSync(join(tmpdir(), 'exemplars-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    writeFileSync(join(directory, 'rows.csv'), rows.join('\n'));
    const points = await openPoints(join(directory, 'rows.csv'));
    const call = kMedoids(points, { k: 2, standardize }).finally(() => points.close());
    await expect(call).rejects.toMatchObject({ code: 'ERR_NEEDS_MEMORY' });
  });
});

describe.each(['kmedoids/fixtures/standardized-v2.json', '../cli/fixtures/standardized-v1.json'])(
  'the stored model %s',
  (path) => {
    const text = readFileSync(new URL(path, import.meta.url), 'utf8');
    const fittedRows = [
      { x: 0, y: 0 },
      { x: 2, y: 200 },
    ];

    test('equals the model that is fitted today, which is version 2', async () => {
      const fitted = await kMedoids(fittedRows, { k: 2, columns: ['x', 'y'], standardize });
      expect(KMedoidsModel.fromJSON(text).toJSON()).toEqual({
        ...fitted.toJSON(),
        clusters: undefined,
        version: 2,
      });
      expect(fitted.toJSON().version).toBe(2);
    });

    test('predicts in standard deviations', async () => {
      const prediction = await KMedoidsModel.fromJSON(JSON.parse(text)).predict([{ y: 120, x: 0 }]);
      expect([...prediction.labels, ...prediction.distances]).toEqual([0, expect.closeTo(1.2, 12)]);
    });

    test.each([
      [{ scale: [1, 0] }, 'model.scale[1] is 0'],
      [{ scale: undefined }, 'model.scale is undefined'],
      [{ mean: [1] }, 'expected a list of 2'],
      [{ version: 3 }, 'upgrade exemplars'],
    ])('is rejected with %j', (change, message) => {
      expect(() => KMedoidsModel.fromJSON({ ...JSON.parse(text), ...change })).toThrow(message);
    });

    test('is rejected with a metric that cannot be standardized', () => {
      const restore = () => KMedoidsModel.fromJSON(text.replace('euclidean', 'haversine'));
      expect(restore).toThrow('model.scale does not apply to the metric haversine');
    });
  },
);
