// Each heuristic of the graph medoid search, on and off, on a graph where it should help.
import { Graph, medoid } from 'exemplars';
import * as graphs from '../data/graphs.js';
import { benchCase, type Contender } from '../index.js';

/** Overrides of native/algorithms/graph/tuning.h. */
type Tuning = Record<string, number>;

const { fromRows, readEdges, preferentialAttachment } = graphs;
const GRAPHS = {
  Facebook: () => readEdges('facebook_combined.txt', false),
  Bremen: () => readEdges('bremen_dist.gr', true, 1),
  California: () => readEdges('cal.cedge', false, 1),
  'New York, with lengths': () => readEdges('USA-road-d.NY.gr', false, 1),
  'random graph': () => fromRows(graphs.randomGraph(20_000, 2)),
  'small world with a tail': () =>
    fromRows([...preferentialAttachment(20_000, 5), ...graphs.path(20_300).slice(19_999)]),
  'small world with lengths': () =>
    fromRows(graphs.withRandomLengths(preferentialAttachment(5000, 5))),
  tree: () => fromRows(graphs.tree(50_000)),
  'cycle of 100': () => fromRows(graphs.cycle(100)),
  'sensor net': () => graphs.sensorNet(100_000, false),
};

type Ablation = [heuristic: string, graph: keyof typeof GRAPHS, off: Tuning, candidates?: number[]];

const ABLATIONS: Ablation[] = [
  ['Brute force when tiny', 'cycle of 100', { maxBruteWork: 0, maxUnweightedBruteWork: 0 }],
  ['trimed for few candidates', 'sensor net', { maxTrimedCandidates: 0 }, [0, 1]],
  ['BFS for small worlds', 'Facebook', { smallWorldDepth: 0 }],
  ['Sweeps for shallow trees', 'tree', { maxTreeLikeDegree: 0 }],
  ['Walk bounds', 'random graph', { extraWalkLength: -1e9 }],
  ['Non-backtracking walks', 'random graph', { useNonBacktracking: 0 }],
  ['Level bounds', 'small world with a tail', { useLevelBounds: 0 }],
  ["The hub's energy first", 'Facebook', { useHubEnergy: 0 }],
  ['Bottom-up BFS steps', 'random graph', { topDownArcCost: 0 }],
  ['Detours', 'small world with lengths', { maxDetourTopFraction: 0 }],
  ['Walk bounds on detours', 'small world with lengths', { detourLevelCount: 1 }],
  ['Potentials', 'small world with lengths', { maxPotentialCount: 1 }],
  ['Tree folding', 'tree', { useTreeFolding: 0 }],
  ['Contraction', 'California', { maxNeighbourDegree: 0 }],
  ['Witness search', 'New York, with lengths', { useWitnessSearch: 0 }],
  ['Cell bounds', 'New York, with lengths', { cellBoundFraction: 0 }],
  ['float32 distances', 'Bremen', { useFloat32: 0 }],
  ['Bellman-Ford in the core', 'New York, with lengths', { maxBellmanFordPasses: 0 }],
];

/** Reports the least CPU time of a search, without building the graph. */
function createContender(tuning: Tuning, candidates?: number[]): Contender<graphs.Edges> {
  return async ({ directed, tails, heads, lengths }, { threads }) => {
    const graph = Graph.fromEdges({ from: tails, to: heads, length: lengths }, { directed });
    const options = { threads, candidates, [Symbol.for('exemplars.tuning')]: tuning };
    const { energy, rowsComputed } = await medoid(graph, options);
    let seconds = Number.POSITIVE_INFINITY;
    for (let sampleCount = 0, total = 0; sampleCount < 200 && total < 0.5; sampleCount++) {
      const start = process.cpuUsage();
      await medoid(graph, options);
      const { user, system } = process.cpuUsage(start);
      total += (user + system) / 1e6;
      seconds = Math.min(seconds, (user + system) / 1e6);
    }
    return { seconds, energy, rows: rowsComputed };
  };
}

export const cases = ABLATIONS.map(([heuristic, graph, off, candidates]) =>
  benchCase({
    name: `${heuristic}: ${graph}`,
    input: GRAPHS[graph],
    contenders: {
      exemplars: createContender({}, candidates),
      off: createContender(off, candidates),
    },
    agree: { energy: 1e-9 },
    threads: 1,
    slow: true,
  }),
);
