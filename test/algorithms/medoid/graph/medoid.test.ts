import { describe, expect, test } from 'vitest';
import { Graph, medoid } from '../../../../lib/index.js';
import { createRandom } from '../../../support/random.js';
import { allDistances, computeEnergies } from './oracle.js';
import { cycle, lollipop, path, sparseGrid, star, tree } from './shapes.js';

const EXACT = ['auto', 'trimed', 'brute'];
/** Edges from text such as 'a b 2, b c 1'. */
const parseEdges = (text) =>
  text
    .split(', ')
    .map((edge) => edge.split(' ').map((field) => (/^[\d.]+$/.test(field) ? +field : field)));
const undirected = (text) => Graph.fromEdges(parseEdges(text));
const directed = (text) => Graph.fromEdges(parseEdges(text), { directed: true });

describe.each(EXACT)('method %s', (method) => {
  test('follows the direction', async () => {
    const graph = directed('0 1 1, 1 2 2, 2 0 10');
    expect(await medoid(graph, { method })).toMatchObject({ node: 0, energy: 4 / 3 });
    expect(await medoid(graph, { method, direction: 'in' })).toMatchObject({
      node: 2,
      energy: 5 / 3,
    });
    expect(await medoid(graph, { method, direction: 'roundTrip' })).toMatchObject({
      node: 0,
      energy: 26 / 3,
    });
  });

  test('is right where the symmetric bound is wrong, with every seed', async () => {
    const graph = directed('0 1, 0 2, 1 0, 2 1');
    for (let seed = 0; seed < 30; seed++)
      expect((await medoid(graph, { method, seed })).node).toBe(0);
  });

  test('takes fractions as lengths', async () => {
    const { node, energy } = await medoid(undirected('0 1 0.1, 1 2 0.2, 0 2 0.9'), { method });
    expect(node).toBe(1);
    expect(energy).toBeCloseTo(0.1, 15);
  });

  test('gives a tie to the lowest index', async () => {
    expect((await medoid(undirected('3 2, 2 1, 1 0'), { method })).node).toBe(1);
    expect((await medoid(Graph.fromEdges(cycle(500).reverse()), { method })).node).toBe(0);
  });

  test.each([1e-150, 1e150])('is invariant under a scale of %d', async (scale) => {
    const random = createRandom(1);
    const edges = sparseGrid(400, random).map(([from, to]) => [from, to, random.uniform()]);
    const { node, energy } = await medoid(Graph.fromEdges(edges), { method });
    const scaled = await medoid(
      Graph.fromEdges(edges.map(([from, to, length]) => [from, to, length * scale])),
      { method },
    );
    expect(scaled.node).toBe(node);
    expect(scaled.energy / scale / energy).toBeCloseTo(1, 12);
  });
});

test.each(['toprank', 'rand'])(
  '%s comes close on a directed graph, and does not claim to be exact',
  async (method) => {
    const edges = [
      ...sparseGrid(900, createRandom(2)),
      ...cycle(900).map(([from, to]) => [to, from]),
    ];
    const graph = Graph.fromEdges(edges, { directed: true });
    const best = await medoid(graph, { direction: 'in' });
    const { energy, exact } = await medoid(graph, { method, direction: 'in' });
    expect(exact).toBe(false);
    expect(energy).toBeGreaterThanOrEqual(best.energy);
    expect(energy).toBeLessThanOrEqual(best.energy * (method === 'rand' ? 1.1 : 1));
  },
);

describe('a disconnected graph', () => {
  test('is rejected with the sizes of its components', async () => {
    const graph = directed('0 1, 1 0, 1 2, 2 1, 2 3');
    await expect(medoid(graph)).rejects.toMatchObject({
      code: 'ERR_DISCONNECTED',
      message: expect.stringMatching(
        /2 strongly connected components, of 3, 1 nodes, so nodes 0 and 3 .*largestComponent/,
      ),
    });
    expect((await medoid(graph.largestComponent())).node).toBe(1);
  });

  test('may be so because of a node with no edges', async () => {
    const graph = Graph.fromEdges([['a', 'b']], { nodes: ['z'] });
    await expect(medoid(graph)).rejects.toThrow('2 components, of 2, 1 nodes');
  });
});

describe('weights', () => {
  const graph = undirected('10 20, 20 30, 30 40');

  test.each([
    ['index', [0, 0, 1, 5]],
    [
      'Map',
      new Map([
        [40, 5],
        [30, 1],
      ]),
    ],
    ['object', { 40: 5, 30: 1 }],
  ])('are taken by %s', async (_, weights) => {
    expect(await medoid(graph, { weights })).toMatchObject({ node: 40, index: 3, energy: 1 / 6 });
  });

  test('may name nodes that largestComponent() excluded', async () => {
    const weights = { a: 1, c: 3, x: 100 };
    expect((await medoid(undirected('a b, b c, x y').largestComponent(), { weights })).node).toBe(
      'c',
    );
  });

  test.each([
    [[1, 2], 'ERR_SHAPE', 'expected 4'],
    [[1, -1, 1, 1], 'ERR_OUT_OF_RANGE', '1 is -1'],
    [[0, 0, 0, 0], 'ERR_OUT_OF_RANGE', 'sum to 0'],
    [{ 10: Number.NaN }, 'ERR_NOT_FINITE', 'node 10 is NaN'],
    [{ 11: 1 }, 'ERR_UNKNOWN_NODE', '11'],
    [new Map([['10', 1]]), 'ERR_UNKNOWN_NODE', 'did you mean 10?'],
  ])('%o is rejected', async (weights, code, message) => {
    await expect(medoid(graph, { weights })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
  });

  test('overwritten during a call cannot crash or hang it', async () => {
    const large = Graph.fromEdges(sparseGrid(20_000, createRandom(1)));
    const weights = new Float64Array(20_000).fill(1);
    const { node } = await medoid(large);
    const running = medoid(large, { weights }).then(
      (result) => result.node,
      (error) => error.code,
    );
    setImmediate(() => weights.fill(Number.NaN));
    expect([node, 'ERR_NOT_FINITE']).toContain(await running);
  });
});

test('candidates and top use node keys', async () => {
  const graph = undirected('a b, b c, c d, d e');
  const { top } = await medoid(graph, { candidates: ['e', 'b', 'e'], top: 5 });
  const energies = computeEnergies(allDistances(5, path(5), false));
  expect(top).toEqual([
    { node: 'b', index: 1, energy: energies[1] },
    { node: 'e', index: 4, energy: energies[4] },
  ]);
  await expect(medoid(graph, { candidates: ['a', 'x'] })).rejects.toThrow('entry 1 is "x"');
  await expect(medoid(graph, { candidates: [] })).rejects.toMatchObject({ code: 'ERR_EMPTY' });
  await expect(medoid(graph, { metric: 'cosine' })).rejects.toMatchObject({
    code: 'ERR_UNKNOWN_OPTION',
  });
});

test.each([
  ['a path', path(50_000)],
  ['a tree', tree(50_000, createRandom(1))],
  ['a star with lengths', star(50_000).map((edge, index) => [...edge, 1 + index])],
  ['a small world with a tail', lollipop(50_000, createRandom(1), 500), 2500],
  ['a sparse grid', sparseGrid(50_000, createRandom(1))],
  ['a ring of zero lengths', cycle(50_000).map((edge) => [...edge, 0])],
])('%s takes few rows', async (_, edges, maxRowCount = 500) => {
  expect((await medoid(Graph.fromEdges(edges))).rowsComputed).toBeLessThan(maxRowCount);
});

test('one graph serves many calls concurrently, and cancelling one leaves the others', async () => {
  const graph = Graph.fromEdges(sparseGrid(30_000, createRandom(1)));
  const controller = new AbortController();
  const cancelled = medoid(graph, { signal: controller.signal });
  const others = Array.from({ length: 6 }, () => medoid(graph));
  controller.abort(new Error('stop'));
  await expect(cancelled).rejects.toThrow('stop');
  const [first, ...rest] = await Promise.all(others);
  for (const result of rest) expect(result).toEqual(first);
});

test('a long search reports progress and can be cancelled', async () => {
  const controller = new AbortController();
  const onProgress = ({ fraction }) => controller.abort(fraction);
  const running = medoid(Graph.fromEdges(cycle(200_000)), {
    signal: controller.signal,
    onProgress,
  });
  expect(await running.catch((reason) => reason)).toBeLessThan(1);
});
