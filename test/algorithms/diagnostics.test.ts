// Each family's routes.test.ts checks the names of its algorithms.
import { expect, test } from 'vitest';
import {
  ArchetypeModel,
  archetypes,
  coreset,
  Graph,
  geometricMedian,
  groupMedoids,
  KMedoidsModel,
  kMedoids,
  medoid,
} from '../../lib/index.js';
import { distances } from '../support/metrics.js';
import { createRandom, createRows } from '../support/random.js';
import { cycle } from './medoid/graph/shapes.js';

const rows = createRows(100, 3, createRandom(1).normal);
const labels = rows.map((_, index) => index % 2);
const graph = Graph.fromEdges(cycle(20));
const distance = distances.manhattan;

test.each([
  ['medoid of points', 'exact', () => medoid(rows)],
  ['medoid of items', 'exact', () => medoid(rows, { distance })],
  ['medoid of a graph', 'exact', () => medoid(graph)],
  ['a sampled medoid', 'completed', () => medoid(rows, { method: 'rand' })],
  ['groupMedoids', 'exact', () => groupMedoids(rows, labels)],
  ['geometricMedian', 'converged', () => geometricMedian(rows)],
  ['kMedoids of points', 'converged', () => kMedoids(rows, { k: 3 })],
  ['kMedoids of items', 'converged', () => kMedoids(rows, { k: 3, distance })],
  ['kMedoids of a graph', 'converged', () => kMedoids(graph, { k: 3 })],
  ['kMedoids with k = 1', 'exact', () => kMedoids(rows, { k: 1 })],
  ['archetypes', 'converged', () => archetypes(rows, { k: 3 })],
  ['coreset', 'completed', () => coreset(rows, { size: 10 })],
])('%s reports the termination reason %s', async (_, terminationReason, call) => {
  const result = await call();
  expect(result.diagnostics).toEqual({
    algorithm: expect.stringMatching(/^[a-z]/),
    iterations: expect.toSatisfy((count) => Number.isInteger(count) && count >= 0),
    terminationReason,
  });
  expect(result).not.toHaveProperty('algorithm');
});

test.each([
  ['geometricMedian', geometricMedian, {}],
  ['archetypes', archetypes, { k: 5 }],
])('%s reports that it reached maxIterations', async (_, call, options) => {
  const { converged, diagnostics } = await call(rows, { ...options, maxIterations: 2 });
  expect(diagnostics).toMatchObject({ iterations: 2, terminationReason: 'maxIterations' });
  expect(converged).toBe(false);
});

test.each([
  ['a k-medoids', kMedoids, KMedoidsModel],
  ['an archetype', archetypes, ArchetypeModel],
])('%s model is saved without its diagnostics', async (_, call, Model) => {
  const json = JSON.stringify(await call(rows, { k: 3 }));
  expect(json).not.toMatch(/diagnostics|terminationReason/);
  expect(Model.fromJSON(json).diagnostics).toBeUndefined();
});

test('the Map of groupMedoids has no enumerable properties', async () => {
  expect(Object.keys(await groupMedoids(rows, labels))).toEqual([]);
});
