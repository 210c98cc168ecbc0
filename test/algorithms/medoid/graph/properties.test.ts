import { describe, expect, test } from 'vitest';
import { Graph, medoid } from '../../../../lib/index.js';
import { createRandom } from '../../../support/random.js';
import { allDistances, computeEnergies, selectBest } from './oracle.js';
import { LENGTHS, randomizeGraph, SHAPES } from './shapes.js';

const ROUND_COUNT = Number(process.env.EXEMPLARS_ROUNDS ?? 1);

function createRandomOptions(n, random) {
  const nodes = Array.from({ length: n }, (_, i) => i);
  const drawWeight = random.pick([
    undefined,
    undefined,
    () => random.nextInt(3),
    () => random.uniform() ** 8,
    () => +!random.nextInt(20),
  ]);
  return {
    direction: random.pick(['out', 'in', 'roundTrip']),
    weights: drawWeight && nodes.map(drawWeight).with(random.nextInt(n), random.pick([1, n])),
    candidates: random.nextInt(3)
      ? undefined
      : [random.nextInt(n), ...nodes.filter(() => random.nextInt(2))],
    top: random.pick([1, 1, 3, 70]),
    seed: random.nextInt(100),
  };
}

function expectTop(result, indices, getEnergy, label) {
  expect(
    result.top.map(({ node }) => node),
    label,
  ).toEqual(indices);
  const errors = result.top.map(
    ({ node, energy }) => Math.abs(energy - getEnergy(node)) - 1e-12 * energy,
  );
  expect(Math.max(...errors), label).toBeLessThanOrEqual(0);
  expect(result.exact).toBe(true);
}

describe.each(Object.keys(SHAPES))('on a %s', (shape) => {
  test('every exact method agrees with Floyd–Warshall', async () => {
    for (let seed = 0; seed < 24 * ROUND_COUNT; seed++) {
      const random = createRandom(seed + 100 * shape.length);
      // Tiny graphs get brute force, so most of these are just large enough for the fast searches.
      const [minSize, span] = seed % 5 === 0 ? [1, 12] : shape === 'clique' ? [52, 20] : [210, 20];
      const n = minSize + random.nextInt(span);
      const directed = seed % 2 === 1;
      const length = Object.values(LENGTHS)[(seed >> 1) % 8];
      const edges = randomizeGraph(n, SHAPES[shape](n, random), random, { length, directed });
      const graph = Graph.fromEdges(edges, { directed });
      const options = createRandomOptions(n, random);
      const energies = computeEnergies(allDistances(n, edges, directed), options);
      for (const method of ['auto', 'trimed', 'brute']) {
        const result = await medoid(graph, { ...options, method });
        expectTop(
          result,
          selectBest(energies, options),
          (node) => energies[node],
          `${method}, seed ${seed}`,
        );
      }
    }
  });
});

describe.each(['cycle', 'tree', 'band', 'smallWorld', 'sparseGrid'])(
  'on a %s of many cells',
  (shape) => {
    const generateCases = function* (count) {
      for (let seed = 0; seed < count * ROUND_COUNT; seed++) {
        const random = createRandom(seed + 1000);
        const n = 600 + random.nextInt(600);
        const directed = seed % 2 === 1;
        const length = seed % 4 < 2 ? LENGTHS.none : random.pick(Object.values(LENGTHS));
        const edges = randomizeGraph(n, SHAPES[shape](n, random), random, { length, directed });
        yield {
          seed,
          graph: Graph.fromEdges(edges, { directed }),
          options: createRandomOptions(n, random),
        };
      }
    };

    test('auto agrees with brute, and with itself on one thread', async () => {
      for (const { seed, graph, options } of generateCases(8)) {
        const { top } = await medoid(graph, { ...options, method: 'brute' });
        const result = await medoid(graph, options);
        const getEnergy = (node) => top.find((item) => item.node === node).energy;
        expectTop(
          result,
          top.map(({ node }) => node),
          getEnergy,
          `seed ${seed}`,
        );
        expect(await medoid(graph, { ...options, threads: 1 })).toEqual(result);
      }
    });

    test('epsilon stays within its factor, and exact is true only for the optimum', async () => {
      for (const { graph, options } of generateCases(4)) {
        const exact = await medoid(graph, { ...options, top: 1 });
        const approximate = await medoid(graph, { ...options, top: 1, epsilon: 0.05 });
        expect(approximate.energy).toBeLessThanOrEqual(
          exact.energy * (approximate.exact ? 1 + 1e-12 : 1.05),
        );
      }
    });
  },
);

test.each([
  { directed: false, length: LENGTHS.none },
  { directed: true, length: LENGTHS.real },
])(
  'auto agrees with trimed on a sparse grid of several bands, directed: $directed',
  async (style) => {
    const random = createRandom(7);
    const n = 40_000;
    const graph = Graph.fromEdges(
      randomizeGraph(n, SHAPES.sparseGrid(n, random, 40), random, style),
      {
        directed: style.directed,
      },
    );
    const candidates = Array.from({ length: 30 }, () => random.nextInt(n));
    const { top } = await medoid(graph, { candidates, method: 'trimed' });
    expectTop(
      await medoid(graph, { candidates }),
      [top[0].node],
      () => top[0].energy,
      'sparseGrid',
    );
  },
);

test('a core of winding paths, which defeats plain passes, gives the same answer', async () => {
  // Dense enough not to contract, and so long that its one cheap path doubles back at every step.
  const random = createRandom(3);
  const n = 1500;
  const cheapEdges = randomizeGraph(n, SHAPES.path(n), random, { length: LENGTHS.real });
  const expensiveEdges = SHAPES.smallWorld(n, random, 30).map(([from, to]) => [from, to, 1e4]);
  const graph = Graph.fromEdges([...cheapEdges, ...expensiveEdges]);
  const { top } = await medoid(graph, { method: 'trimed' });
  expectTop(await medoid(graph), [top[0].node], () => top[0].energy, 'winding');
});
