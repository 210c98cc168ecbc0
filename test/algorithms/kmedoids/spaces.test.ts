import { describe, expect, test } from 'vitest';
import { pMedianProblem } from '../../../bench/data/p-median.js';
import { Graph, kMedoids } from '../../../lib/index.js';
import { dataDirectory } from '../../support/data.js';
import { distances } from '../../support/metrics.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { allDistances } from '../medoid/graph/oracle.js';
import { computeOptimalLoss, expectClose, expectConsistent, range } from './oracle.js';
import { createBlobs, createRowDistance } from './shapes.js';

describe('a matrix or a function', () => {
  test('row i holds the distances from i, and nothing else is assumed', async () => {
    for (const seed of range(20)) {
      const random = createRandom(seed);
      const matrix = createRows(12, 12, (i, j) => (i === j ? 0 : 1 + random.nextInt(50)));
      const distance = (a, b) => matrix[a][b];
      const weights = matrix.map(() => 1 + random.nextInt(3));
      const options = { k: 1 + (seed % 4), weights, seed };
      const model = await kMedoids(matrix, { ...options, metric: 'precomputed' });
      expectConsistent(model, 12, distance, weights);
      expect(model.loss).toBe(computeOptimalLoss(12, distance, options.k, { weights }));
      expect((await kMedoids(range(12), { ...options, distance })).medoids).toEqual(model.medoids);
      const alternated = await kMedoids(matrix, {
        ...options,
        metric: 'precomputed',
        method: 'trikmeds',
      });
      expectConsistent(alternated, 12, distance, weights);
    }
  });

  test('a very large distance may mark unreachable items', async () => {
    const matrix = createRows(9, 9, (i, j) => (i % 3 === j % 3 ? Math.abs(i - j) : 1e100));
    expect(await kMedoids(matrix, { k: 3, metric: 'precomputed' })).toMatchObject({
      medoids: [3, 4, 5],
      loss: 18,
    });
  });

  test("a large matrix without symmetry does as well as its clusters' medoids", async () => {
    const rows = createBlobs(createRandom(1), 2000, 2, 6, 30);
    const asymmetricDistance = (a, b) =>
      createRowDistance(rows)(a, b) * (rows[b][0] > rows[a][0] ? 3 : 1);
    const model = await kMedoids(toTensor(createRows(2000, 2000, asymmetricDistance)), {
      k: 6,
      metric: 'precomputed',
    });
    expectConsistent(model, 2000, asymmetricDistance);
    const solveBlob = (blob) => {
      const members = range(2000).filter((i) => i % 6 === blob);
      return computeOptimalLoss(
        members.length,
        (a, b) => asymmetricDistance(members[a], members[b]),
        1,
      );
    };
    expect(model.loss).toBeLessThanOrEqual(
      range(6).reduce((sum, blob) => sum + solveBlob(blob), 0),
    );
  });

  test('a metric function is called for a small part of all pairs', async () => {
    const rows = createBlobs(createRandom(2), 6000, 2, 8, 20);
    let callCount = 0;
    const distance = (a, b) => {
      callCount++;
      return distances.manhattan(a, b);
    };
    const model = await kMedoids(rows, { k: 8, distance, isMetric: true });
    expect(callCount).toBeLessThan(6000 ** 2 / 4);
    expectClose(model.loss, (await kMedoids(rows, { k: 8, metric: 'manhattan' })).loss, 2e-3);
  });
});

describe('graphs', () => {
  test.each(['out', 'in', 'roundTrip'] as const)('directed, %s: the optimum', async (direction) => {
    for (const seed of range(10)) {
      const random = createRandom(seed);
      const ring = range(13).map((i) => [i, (i + 1) % 13, 1 + random.nextInt(9)]);
      const edges = [...ring, ...createRows(12, 3, () => random.nextInt(13))];
      const paths = allDistances(13, edges, true);
      const distance = (a, b) =>
        (direction === 'in' ? 0 : paths[a][b]) + (direction === 'out' ? 0 : paths[b][a]);
      const model = await kMedoids(Graph.fromEdges(edges, { directed: true }), { k: 3, direction });
      expectConsistent(model, 13, distance);
      expect(model.loss).toBe(computeOptimalLoss(13, distance, 3));
    }
  });

  test('options and results name nodes by key', async () => {
    const graph = Graph.fromEdges(
      [...'abcde'].map((key, i) => [key, 'bcdef'[i], i === 2 ? 10 : 1]),
    );
    expect(await kMedoids(graph, { k: 2 })).toMatchObject({ nodes: ['b', 'e'], loss: 4 });
    const options = { candidates: ['a', 'c', 'd', 'f'], init: ['a', 'c'], weights: { c: 1, f: 5 } };
    expect(await kMedoids(graph, options)).toMatchObject({ nodes: ['c', 'f'], loss: 0 });
  });

  test.each(['auto', 'trikmeds'] as const)(
    '%s: a grid has the Manhattan distance',
    async (method) => {
      const cells = createRows(70 * 70, 2, (i, j) => (j ? i % 70 : Math.floor(i / 70)));
      const edges = cells.flatMap(([y, x], i) => [
        ...(x ? [[i, i - 1]] : []),
        ...(y ? [[i, i - 70]] : []),
      ]);
      const model = await kMedoids(Graph.fromEdges(edges), { k: 4, method });
      expectConsistent(model, cells.length, createRowDistance(cells, 'manhattan'));
      const quadrantLoss = 4 * 2 * 35 * 17 * 18;
      expect(model.loss).toBeLessThanOrEqual(quadrantLoss * (method === 'auto' ? 1.001 : 1.2));
    },
  );

  test.skipIf(!dataDirectory).each([1, 5, 9, 14, 21, 38])(
    'OR-Library problem %i',
    async (number) => {
      const { edges, k, optimum } = pMedianProblem(number);
      expect((await kMedoids(Graph.fromEdges(edges), { k })).loss).toBe(optimum);
    },
  );
});
