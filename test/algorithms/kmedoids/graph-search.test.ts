// The search of native/algorithms/kmedoids/graph.
import { describe, expect, test } from 'vitest';
import { Graph, kMedoids, medoid } from '../../../lib/index.js';
import { createRandom } from '../../support/random.js';
import { allDistances } from '../medoid/graph/oracle.js';
import { LENGTHS, randomizeGraph, SHAPES } from '../medoid/graph/shapes.js';
import { computeLoss, expectClose, range } from './oracle.js';

const TUNING = Symbol.for('exemplars.tuning');
/** Treats every graph as large. */
const FORCED = { [TUNING]: { maxExhaustiveItemPairs: 0 } };

function createDistance(size, edges, directed, direction) {
  const distances = allDistances(size, edges, directed);
  return (from, to) =>
    (direction === 'in' ? 0 : distances[from][to]) +
    (direction === 'out' ? 0 : distances[to][from]);
}

function listSubsets(items, count) {
  if (count === 0) return [[]];
  return items.flatMap((item, index) =>
    listSubsets(items.slice(index + 1), count - 1).map((rest) => [item, ...rest]),
  );
}

/** Lengths such as 0.1 round differently along different paths, so only whole ones tie exactly. */
function expectLabels(model, size, distance, hasExactTies) {
  for (const node of range(size)) {
    const distances = model.medoids.map((site) => distance(site, node));
    const nearest = Math.min(...distances);
    expectClose(model.distances[node], nearest);
    expectClose(distances[model.labels[node]], nearest);
    if (hasExactTies) expect(model.labels[node]).toBe(distances.indexOf(nearest));
  }
}

describe('on small graphs, against enumeration', () => {
  const shapes = ['path', 'cycle', 'tree', 'band', 'sparseGrid'];
  test.each(shapes.flatMap((shape) => Object.keys(LENGTHS).map((length) => [shape, length])))(
    '%s with %s lengths',
    async (shape, lengthName) => {
      const seed = 10 * shapes.indexOf(shape) + Object.keys(LENGTHS).indexOf(lengthName);
      const random = createRandom(seed);
      const [size, k, directed] = [24 + random.nextInt(12), 2 + random.nextInt(2), seed % 3 > 0];
      const length = LENGTHS[lengthName];
      const edges = randomizeGraph(size, SHAPES[shape](size, random), random, { length, directed });
      const direction = random.pick(['out', 'in', 'roundTrip']);
      const weights = range(size).map((node) => (seed % 2 && node > 0 ? random.nextInt(4) : 1));
      const fixed = random.nextInt(2) ? [random.nextInt(size)] : [];
      const step = 1 + random.nextInt(2);
      const candidates = range(size).filter((node) => node % step === 0);
      const options = { k, direction, weights, fixed, candidates, ...FORCED };
      const model = await kMedoids(Graph.fromEdges(edges, { directed }), options);

      const distance = createDistance(size, edges, directed, direction);
      const free = candidates.filter((node) => !fixed.includes(node));
      const losses = listSubsets(free, k - fixed.length).map((sites) =>
        computeLoss(size, distance, [...fixed, ...sites], weights),
      );
      expect(model.medoids).toEqual(expect.arrayContaining(fixed));
      expect([...fixed, ...candidates]).toEqual(expect.arrayContaining(model.medoids));
      expectClose(model.loss, computeLoss(size, distance, model.medoids, weights));
      expectClose(
        model.loss,
        losses.reduce((min, loss) => Math.min(min, loss)),
        1e-5,
      );
      expectLabels(model, size, distance, !['equal', 'real', 'logUniform'].includes(lengthName));
    },
  );

  test.each(['out', 'roundTrip'])(
    'the silhouette is that of whole rows, for %s',
    async (direction) => {
      const random = createRandom(3);
      const shape = SHAPES.sparseGrid(150, random);
      const edges = randomizeGraph(150, shape, random, { length: LENGTHS.small, directed: true });
      const graph = Graph.fromEdges(edges, { directed: true });
      // With every candidate a medoid, both routes score the same medoids.
      const options = { k: { min: 50, max: 50 }, direction, candidates: range(50) };
      const [rows, search] = [
        await kMedoids(graph, options),
        await kMedoids(graph, { ...options, ...FORCED }),
      ];
      expect(search.labels).toEqual(rows.labels);
      expectClose(search.silhouette, rows.silhouette);
    },
  );
});

describe('on a graph of several cells, with more clients than groups', () => {
  const SIZE = 6400;
  const random = createRandom(1);
  const edges = randomizeGraph(SIZE, SHAPES.sparseGrid(SIZE, random), random, {
    length: LENGTHS.integer,
    directed: true,
  });
  const graph = Graph.fromEdges(edges, { directed: true });
  const candidates = range(SIZE / 32).map((index) => 32 * index);
  const EXHAUSTIVE = { [TUNING]: { maxExhaustiveItemPairs: 1e12 } };

  test.each(['in', 'roundTrip'])(
    'nearly equals a search of all swaps, for %s',
    async (direction) => {
      const options = { k: 40, direction, candidates };
      const model = await kMedoids(graph, options);
      expect(model.diagnostics.algorithm).toBe('graphSwap');
      const best = await kMedoids(graph, { ...options, ...EXHAUSTIVE });
      expect(model.loss).toBeLessThan(1.002 * best.loss);
      const rows = await kMedoids(graph, { k: 40, direction, fixed: model.medoids, ...EXHAUSTIVE });
      expect([model.labels, model.distances]).toEqual([rows.labels, rows.distances]);
    },
  );

  test('gives the same result on any number of threads, and refits it', async () => {
    const stages = new Set();
    const onProgress = ({ stage }) => stages.add(stage);
    const model = await kMedoids(graph, { k: 20, threads: 1, onProgress });
    expect(stages).toContain('swapping');
    expect((await kMedoids(graph, { k: 20, threads: 3 })).medoids).toEqual(model.medoids);

    const weights = range(SIZE).map(() => 1 + random.uniform() / 10);
    const refitted = await kMedoids(graph, { init: model, weights });
    expect(refitted.diagnostics.algorithm).toBe('refit');
    const keptCount = range(SIZE).filter(
      (node) => refitted.labels[node] === model.labels[node],
    ).length;
    expect(keptCount).toBeGreaterThan(0.97 * SIZE);
  });

  test('serves a remote client, and each of a few clients at no cost', async () => {
    const remote = [...edges, [0, SIZE, 1e12], [SIZE, 0, 1e12]];
    const model = await kMedoids(Graph.fromEdges(remote, { directed: true }), { k: 2 });
    expect(model.medoids).toEqual([(await medoid(graph)).index, SIZE]);
    const few = await kMedoids(graph, { k: 4, weights: { 5: 1, 900: 2, 4000: 3 } });
    expect([few.loss, few.converged, new Set(few.medoids).size]).toEqual([0, true, 4]);
  });

  test('k = 1 is the exact medoid', async () => {
    expect((await kMedoids(graph, { k: 1 })).medoids).toEqual([(await medoid(graph)).index]);
  });

  test('stops when it is cancelled', async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('cancelled'));
    const call = kMedoids(graph, { k: 50, signal: controller.signal, onProgress });
    await expect(call).rejects.toThrow('cancelled');
  });
});
