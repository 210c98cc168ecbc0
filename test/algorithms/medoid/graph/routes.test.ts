// Forces each search, and each branch inside it, on small graphs.
import { describe, expect, test } from 'vitest';
import { Graph, medoid } from '../../../../lib/index.js';
import { TUNING } from '../../../../lib/native/job.js';
import { createRandom } from '../../../support/random.js';
import { allDistances, computeEnergies, selectBest } from './oracle.js';
import { LENGTHS, randomizeGraph, SHAPES } from './shapes.js';

const NO_SHORTCUT = { maxBruteWork: 0, maxUnweightedBruteWork: 0, maxTrimedCandidates: 0 };
const BFS = { ...NO_SHORTCUT, smallWorldDepth: 1e9, maxTreeLikeDegree: 0 };
const DETOURS = { ...BFS, maxDetourTopFraction: 1, detourTrialCost: 1e9 };
const SWEEPS = { ...NO_SHORTCUT, smallWorldDepth: 0, minCellSize: 8 };

/** One query on each shape, directed and not, with its Floyd–Warshall answer. */
function createCases(lengths) {
  const random = createRandom(5);
  return Object.entries(SHAPES).flatMap(([shape, createPairs]) =>
    [false, true].map((directed) => {
      const n = shape === 'clique' ? 20 : 70 + random.nextInt(60);
      const style = { directed, length: random.pick(lengths) };
      const edges = randomizeGraph(n, createPairs(n, random), random, style);
      const nodes = Array.from({ length: n }, (_, node) => node);
      const options = {
        direction: random.pick(['out', 'in', 'roundTrip']),
        weights: random.pick([undefined, nodes.map(() => random.nextInt(3) * random.uniform())]),
        candidates: nodes.filter((node) => node === 0 || random.nextInt(8) > 0),
        top: random.pick([1, 3]),
      };
      const energies = computeEnergies(allDistances(n, edges, directed), options);
      const expected = selectBest(energies, options).map((node) => ({
        node,
        energy: expect.closeTo(energies[node], 11 - Math.log10(energies[node] || 1)),
      }));
      const graph = Graph.fromEdges(edges, { directed });
      return { label: `${shape}, directed: ${directed}`, graph, options, expected };
    }),
  );
}

const unweightedCases = createCases([LENGTHS.none, LENGTHS.equal]);
const weightedCases = createCases(Object.values(LENGTHS).slice(2));
const casesByRoute = new Map([
  [BFS, unweightedCases],
  [DETOURS, weightedCases],
]);

test.each(
  [
    ['brute', { maxBruteWork: 1e9, maxUnweightedBruteWork: 1e9 }, {}],
    ['trimedBestFirst', { ...NO_SHORTCUT, maxTrimedCandidates: 1e9 }, {}],
    ['prunedBfs', BFS, {}],
    ['prunedBfs', BFS, { maxNarrowSources: 0, extraWalkLength: -1e9, useHubEnergy: 0 }],
    ['prunedBfs', BFS, { useLevelBounds: 0, useNonBacktracking: 0 }],
    ['prunedBfs', BFS, { topDownArcCost: 0 }],
    ['prunedBfs', BFS, { topDownArcCost: 1e9 }],
    ['detours', DETOURS, {}],
    ['detours', DETOURS, { detourLevelCount: 1, potentialFraction: 0 }],
    ['detours', DETOURS, { detourLevelCount: 7, maxPotentialCount: 1 }],
    ['detours', DETOURS, { detourRange: 0.05 }],
    ['detours', DETOURS, { detourRange: 300 }],
    ['sweeps', SWEEPS, {}],
    ['sweeps', SWEEPS, { maxCellCount: 1 }],
    ['sweeps', SWEEPS, { minCellSize: 1 }],
    ['sweeps', SWEEPS, { useFloat32: 0, useTreeFolding: 0, useWitnessSearch: 0 }],
    ['sweeps', SWEEPS, { maxNeighbourDegree: 0 }],
    ['sweeps', SWEEPS, { maxNeighbourDegree: 0, maxBellmanFordPasses: 0 }],
    ['sweeps', SWEEPS, { maxNeighbourDegree: 0, maxBellmanFordPasses: 1 }],
    ['sweeps', SWEEPS, { batchesPerRound: 1, cellBoundFraction: 0 }],
    ['sweeps', SWEEPS, { batchesPerRound: 1, cellBoundFraction: 1 }],
  ].map(([algorithm, route, overrides]) => [algorithm, overrides, route]),
)('%s with %j agrees with Floyd–Warshall', async (algorithm, overrides, route) => {
  const cases = casesByRoute.get(route) ?? [...unweightedCases, ...weightedCases];
  for (const { label, graph, options, expected } of cases) {
    const result = await medoid(graph, { ...options, [TUNING]: { ...route, ...overrides } });
    expect(result, label).toMatchObject({
      top: expected,
      diagnostics: { algorithm, terminationReason: 'exact' },
    });
  }
});

test('detours hand their surviving candidates to sweeps, with the same result', async () => {
  const tuning = { ...DETOURS, detourLevelCount: 1, detourTrialCost: 0 };
  let handoverCount = 0;
  for (const { label, graph, options, expected } of weightedCases) {
    const { top, diagnostics } = await medoid(graph, { ...options, [TUNING]: tuning });
    expect(top, label).toMatchObject(expected);
    if (diagnostics.algorithm === 'sweeps') handoverCount++;
  }
  expect(handoverCount).toBeGreaterThan(weightedCases.length / 4);
});

test.each([false, true])(
  'detours prune a small world with lengths, directed: %s',
  async (directed) => {
    const random = createRandom(2);
    const pairs = [[0, 1]];
    for (let node = 2; node < 1500; node++) {
      for (let link = 0; link < 4; link++) pairs.push([node, random.pick(random.pick(pairs))]);
    }
    const arcs = directed ? [...pairs, ...pairs.map(([from, to]) => [to, from])] : pairs;
    const graph = Graph.fromEdges(
      arcs.map((pair) => [...pair, 0.1 + random.uniform()]),
      { directed },
    ).largestComponent();
    for (const direction of ['out', 'roundTrip']) {
      const result = await medoid(graph, { direction, top: 2 });
      const expected = await medoid(graph, { direction, top: 2, [TUNING]: SWEEPS });
      expect(result.top.map(({ node }) => node)).toEqual(expected.top.map(({ node }) => node));
      expect(result.diagnostics.algorithm).toBe('detours');
      expect(result.rowsComputed).toBeLessThan(300);
    }
  },
);

describe('by default', () => {
  const random = createRandom(1);
  const smallWorld = SHAPES.smallWorld(900, random);
  test.each([
    ['a tiny graph', 'brute', SHAPES.grid(50), {}],
    ['12 candidates', 'trimedBestFirst', smallWorld, { candidates: [...Array(12).keys()] }],
    ['a small world', 'prunedBfs', smallWorld, {}],
    ['a small world with lengths', 'detours', smallWorld.map((pair, i) => [...pair, i]), {}],
    ['a grid', 'sweeps', SHAPES.grid(900), {}],
    ['a shallow tree', 'sweeps', SHAPES.tree(900, random), {}],
  ])('%s selects %s', async (_, algorithm, edges, options) => {
    const { diagnostics } = await medoid(Graph.fromEdges(edges), options);
    expect(diagnostics.algorithm).toBe(algorithm);
  });
});

test('iterations counts rounds: where no bound prunes, 64 distance rows take 2', async () => {
  const result = await medoid(Graph.fromEdges(SHAPES.cycle(64)), { [TUNING]: SWEEPS });
  expect(result).toMatchObject({ rowsComputed: 64, diagnostics: { iterations: 2 } });
});
