import graphology from 'graphology';
import { describe, expect, test } from 'vitest';
import { Graph, medoid } from '../../lib/index.js';
import { allDistances } from '../algorithms/medoid/graph/oracle.js';
import { path } from '../algorithms/medoid/graph/shapes.js';
import { createRandom } from '../support/random.js';

describe('keys', () => {
  test.each([
    [9007199254740001, 5, -3],
    ['007', '7', 7],
    [0.5, 1e300, 2],
    ['__proto__', 'constructor', ''],
  ])('such as %o are returned as given', async (middle, first, last) => {
    const graph = Graph.fromEdges([
      [first, middle],
      [middle, last],
    ]);
    const { node, index } = await medoid(graph);
    expect([node, graph.nodes[index], graph.indexOf(middle)]).toEqual([middle, middle, index]);
  });

  test.each([1, 3, -2, 1e9, 0.25])(
    'that are multiples of %d are indexed in ascending order',
    (step) => {
      const random = createRandom(1);
      const edges = Array.from({ length: 10_000 }, () =>
        [0, 0].map(() => step * (1 + random.nextInt(9000))),
      );
      expect(Graph.fromEdges(edges).nodes).toEqual(
        [...new Set(edges.flat())].sort((a, b) => a - b),
      );
    },
  );

  test('that include a string are indexed as they appear, after those in `nodes`', () => {
    const edges = [
      [9, 3],
      ['b', 9],
      ['a', 'b'],
    ];
    expect(Graph.fromEdges(edges).nodes).toEqual([9, 3, 'b', 'a']);
    expect(Graph.fromEdges(edges, { nodes: ['a', 'z'] }).nodes).toEqual(['a', 'z', 9, 3, 'b']);
    expect(() => Graph.fromEdges(edges, { nodes: [1, 1] }).nodes).toThrow('lists 1 twice');
  });
});

describe('fromEdges', () => {
  test.each([Int32Array, Uint32Array, Uint8Array, Float64Array, Buffer, Array])(
    'copies columns of $name',
    async (Type) => {
      const [from, to, length] = [
        [0, 1, 0],
        [1, 2, 2],
        [1, 2, 9],
      ].map((values) => Type.from(values));
      const graph = Graph.fromEdges({ from, to, length });
      for (const column of [from, to, length]) column.fill(77);
      expect(await medoid(graph)).toMatchObject({ node: 1, energy: 1 });
    },
  );

  test('takes any iterable, and a missing length as 1', async () => {
    expect(
      await medoid(
        Graph.fromEdges(
          new Set([
            [0, 1],
            [1, 2, 5],
          ]),
        ),
      ),
    ).toMatchObject({ node: 1, energy: 2 });
  });

  test('takes a single node', async () => {
    expect(await medoid(Graph.fromEdges([], { nodes: ['a'] }))).toMatchObject({
      node: 'a',
      energy: 0,
    });
  });

  test.each([
    [
      [
        [0, 1, 1],
        ['a', 'b', -2],
      ],
      'ERR_OUT_OF_RANGE',
      'edge 1, from "a" to "b", is -2',
    ],
    [[[0, 1, Number.NaN]], 'ERR_NOT_FINITE', 'edge 0, from 0 to 1, is NaN'],
    [[[0, 1, Infinity]], 'ERR_NOT_FINITE', 'is Infinity'],
    [[[0, 1, '3']], 'ERR_NOT_A_NUMBER', 'is "3"'],
    [[[0, 1, null]], 'ERR_NOT_A_NUMBER', 'is null'],
    [[[0, null]], 'ERR_INVALID_INPUT', '"to" of edge 0 is null'],
    [[[0, 1], [2]], 'ERR_SHAPE', 'edge 1'],
    [[{ from: 0, to: 1 }], 'ERR_SHAPE', 'edge 0'],
    [{ from: [0], to: [1], length: Float32Array.of(-1) }, 'ERR_OUT_OF_RANGE', 'edge 0'],
    [{ from: Float64Array.of(Number.NaN), to: [1] }, 'ERR_INVALID_INPUT', '"from" of edge 0'],
    [{ from: [0, 1], to: [1] }, 'ERR_SHAPE', 'edges.to has 1'],
    [{ from: [0], to: [1], lengths: [2] }, 'ERR_INVALID_INPUT', 'did you mean "length"?'],
    [[], 'ERR_EMPTY', 'empty'],
    ['0 1', 'ERR_INVALID_INPUT', 'edges'],
  ])('rejects %j', (edges, code, message) => {
    expect(() => Graph.fromEdges(edges)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(message) }),
    );
  });

  test('yields to the event loop while it indexes a large graph', async () => {
    const graph = Graph.fromEdges(path(200_000).map((edge) => edge.map(String)));
    let isReady = false;
    const ready = graph
      .largestComponent()
      .ready()
      .then(() => {
        isReady = true;
      });
    let iterationCount = 0;
    for (; !isReady; iterationCount++) await new Promise(setImmediate);
    await ready;
    expect(iterationCount).toBeGreaterThan(3);
  });
});

describe('fromGraphology', () => {
  const source = new graphology.MultiGraph();
  for (const node of ['c', 'b', 'a']) source.addNode(node);
  source.addUndirectedEdge('a', 'b', { km: 1 });
  source.addDirectedEdge('b', 'c', { km: 2 });
  source.addDirectedEdge('c', 'a', { km: 10 });
  source.addDirectedEdge('c', 'a', { km: 20 });

  test('keeps the order of nodes, and reads a mixed graph as directed', async () => {
    const graph = Graph.fromGraphology(source, { length: 'km' });
    expect([graph.directed, graph.nodes]).toEqual([true, ['c', 'b', 'a']]);
    expect(await medoid(graph)).toMatchObject({ node: 'b', energy: 1 });
    expect(
      (await medoid(Graph.fromGraphology(source, { length: ({ km }) => 2 * km }))).energy,
    ).toBe(2);
    expect((await medoid(Graph.fromGraphology(source))).energy).toBe(2 / 3);
  });

  test('names an edge that lacks its length', () => {
    expect(() => Graph.fromGraphology(source, { length: 'miles' })).toThrow(
      /"miles" of the edge from .* is undefined/,
    );
    expect(() => Graph.fromGraphology([])).toThrow('a graphology graph');
  });
});

test('largestComponent() keeps the first of the largest sets of mutually reachable nodes', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = createRandom(seed);
    const [n, directed] = [2 + random.nextInt(20), seed % 4 > 0];
    const nodes = Array.from({ length: n }, (_, node) => node);
    const edges = Array.from({ length: random.nextInt(2 * n) }, () => [
      random.nextInt(n),
      random.nextInt(n),
      random.nextInt(9),
    ]);
    const distances = allDistances(n, edges, directed);
    const sets = nodes.map((i) =>
      nodes.filter((j) => distances[i][j] + distances[j][i] < Infinity),
    );
    const [largest] = sets.sort((a, b) => b.length - a.length);
    const component = Graph.fromEdges(edges, { directed, nodes }).largestComponent();
    expect(component.nodes).toEqual(largest);
    const sums = largest.map((i) => largest.reduce((sum, j) => sum + distances[i][j], 0));
    expect((await medoid(component)).energy).toBeCloseTo(Math.min(...sums) / largest.length, 12);
  }
});
