// Calls run in turn, since concurrent calls would divide the threads among themselves.
import { expect, test, vi } from 'vitest';
import { createRandom, createRows, toTensor } from '../support/random.js';
import { createBlobs } from './kmedoids/shapes.js';
import { smallWorld, sparseGrid } from './medoid/graph/shapes.js';

const THREAD_COUNT = 8;
vi.stubEnv('EXEMPLARS_THREADS', String(THREAD_COUNT));
const {
  archetypes,
  coreset,
  Graph,
  geometricMedian,
  groupMedoids,
  kMedoids,
  medoid,
  selectExemplars,
} = await import('../../lib/index.js');

const random = createRandom(1);
const smallPoints = toTensor(createBlobs(random, 4000, 2, 30));
const widePoints = toTensor(createBlobs(random, 3000, 40, 5, 1));
const largePoints = toTensor(createBlobs(random, 70_000, 8, 5, 20));
const skewedRows = createRows(12_000, 6, () => random.normal() + random.normal() ** 2);
const labels = Array.from({ length: 70_000 }, () => Math.floor(1 / random.uniform()));
const roadEdges = sparseGrid(5000, random).map((edge) => [...edge, random.uniform()]);
const roads = Graph.fromEdges(roadEdges);
const socialGraph = Graph.fromEdges(smallWorld(20_000, random));

const findGroupMedoids = (points, options) => groupMedoids(points, labels, options);

test.each([
  ['convex bounds', medoid, widePoints, { top: 5 }],
  ['tiles', medoid, widePoints, { method: 'brute' }],
  ['histograms', medoid, largePoints, { metric: 'manhattan' }],
  ['standardize', medoid, largePoints, { standardize: true }],
  ['graph sweeps', medoid, roads, { top: 5 }],
  ['breadth-first search', medoid, socialGraph, { top: 5 }],
  ['groupMedoids', findGroupMedoids, largePoints, {}],
  ['geometricMedian', geometricMedian, largePoints, {}],
  ['k-medoids swaps', kMedoids, smallPoints, { k: 25, seed: 3 }],
  ['trikmeds', kMedoids, smallPoints, { k: 25, seed: 3, method: 'trikmeds' }],
  ['k-medoids passes', kMedoids, largePoints, { k: 20 }],
  ['greedy coverage', selectExemplars, widePoints, { k: 10 }],
  ['a cover within a radius', selectExemplars, widePoints, { radius: 6 }],
  ['archetypes', archetypes, toTensor(skewedRows, Float32Array), { k: 5 }],
  ['an absolute coreset', coreset, largePoints, { size: 300 }],
  ['a lightweight coreset', coreset, largePoints, { size: 300, method: 'lightweight' }],
  ['a sensitivity coreset', coreset, largePoints, { size: 300, method: 'sensitivity', k: 6 }],
  ['a uniform coreset', coreset, largePoints, { size: 300, method: 'uniform' }],
])('%s: the result does not depend on the thread count', async (_, call, input, options) => {
  const expected = await call(input, { ...options, threads: 1 });
  const actual = await call(input, { ...options, threads: THREAD_COUNT });
  expect(actual).toEqual(expected);
  expect(actual.diagnostics).toEqual(expected.diagnostics);
});
