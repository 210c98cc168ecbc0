// Medoids of graphs. Our times include building the Graph from edge arrays unless they say
// otherwise; the peers' never do.
import { createRequire } from 'node:module';
import { Graph, type GraphMedoidOptions, medoid } from 'exemplars';
import * as graphs from '../data/graphs.js';
import {
  benchCase,
  type Case,
  type Contender,
  markdownTable,
  python,
  type Results,
} from '../index.js';

type Contenders = Record<string, Contender<graphs.Edges>>;

function ours(options: GraphMedoidOptions = {}, reusesGraph = false): Contender<graphs.Edges> {
  return async ({ nodes, directed, tails, heads, lengths }, { time, threads }) => {
    const build = (): Graph =>
      Graph.fromEdges({ from: tails, to: heads, length: lengths }, { directed });
    const built = reusesGraph ? build() : undefined;
    const { energy, rowsComputed } = await time(() =>
      medoid(built ?? build(), { ...options, threads }),
    );
    return { nodes, energy, rows: rowsComputed };
  };
}

const graphology: Contender<graphs.Edges> = async ({ nodes, tails, heads }, { time }) => {
  const require = createRequire(import.meta.url);
  const closeness = require('graphology-metrics/centrality/closeness');
  const graph = new (require('graphology').DirectedGraph)();
  // Its closeness follows edges inward.
  for (const [edge, tail] of tails.entries()) graph.mergeEdge(heads[edge], tail);
  const scores: Record<string, number> = await time(() => closeness(graph));
  return { energy: (nodes - 1) / nodes / Math.max(...Object.values(scores)) };
};

const trimed = ours({ method: 'trimed' });
const igraph = python('graphs.py', 'igraph_closeness');
const networKit = (...settings: [first: boolean, second: boolean][]) =>
  python('graphs.py', 'networkit_top', { settings });

// Each kind of graph leaves out the settings of NetworKit's heuristics that are far slower on it.
const wide = { NetworKit: networKit([false, true]), trimed };
const reused = { 'exemplars, graph built': ours({}, true) };
const small = {
  ...reused,
  NetworKit: networKit([false, false], [false, true], [true, false], [true, true]),
};
const large = { ...reused, NetworKit: networKit([false, false], [true, false], [true, true]) };

function graphCase(
  name: string,
  input: () => Promise<graphs.Edges>,
  others: Contenders,
  extra: Partial<Case> = {},
): Case {
  const contenders = { exemplars: ours(), ...others };
  return { ...benchCase({ name, input, agree: { energy: 1e-9 }, contenders }), ...extra };
}

const slow = { slow: true, cap: 120 };
/** igraph takes minutes on these roads. */
const capped = { slow: true, cap: 10 };
const roundTrip = {
  exemplars: ours({ direction: 'roundTrip' }),
  trimed: ours({ direction: 'roundTrip', method: 'trimed' }),
};
const brute = { brute: ours({ method: 'brute' }) };
const { readEdges, fromRows, sensorNet, withRandomLengths } = graphs;

const { path, cycle, star, tree, grid, clique } = graphs;

const shapes = Object.entries({ path, cycle, star, tree, grid, clique }).flatMap(
  ([shape, make]) => {
    const size = shape === 'clique' ? 900 : 4900;
    return [
      graphCase(`Shape: ${shape} of 600`, () => fromRows(make(600)), brute, { slow: true }),
      graphCase(`Shape: ${shape} of ${size}`, () => fromRows(make(size)), brute),
      graphCase(
        `Shape: ${shape} of ${size}, with lengths`,
        () => fromRows(withRandomLengths(make(size))),
        brute,
        { slow: true },
      ),
    ];
  },
);

export const cases = [
  graphCase('New York', () => readEdges('NY.gr', false), wide),
  graphCase('Florida', () => readEdges('FLA.gr', false), wide, slow),
  graphCase('Undirected sensor net', () => sensorNet(360_000, false), wide),
  graphCase('Directed sensor net', () => sensorNet(360_000, true), { trimed }, slow),
  graphCase('Directed sensor net, round trip', () => sensorNet(360_000, true), roundTrip, slow),
  graphCase('Gnutella', () => readEdges('p2p-Gnutella08.txt', true), {
    ...small,
    trimed,
    graphology,
  }),
  graphCase('Gnutella, round trip', () => readEdges('p2p-Gnutella08.txt', true), roundTrip),
  graphCase('Facebook', () => readEdges('facebook_combined.txt', false), small),
  graphCase('wiki-Vote', () => readEdges('wiki-Vote.txt', true), small),
  graphCase(
    'Preferential attachment, 100,000',
    () => fromRows(graphs.preferentialAttachment(100_000, 5)),
    large,
  ),
  graphCase('Random, 20,000', () => fromRows(graphs.randomGraph(20_000, 2)), {
    ...reused,
    NetworKit: networKit([true, false]),
  }),
  graphCase(
    'Bremen, with lengths',
    () => readEdges('bremen_dist.gr', true, 1),
    { igraph, trimed },
    capped,
  ),
  graphCase(
    'California, with lengths',
    () => readEdges('cal.cedge', false, 1),
    { igraph, trimed },
    capped,
  ),
  graphCase(
    'New York, with lengths',
    () => readEdges('USA-road-d.NY.gr', false, 1),
    { trimed },
    slow,
  ),
  graphCase(
    'Preferential attachment, 5,000, with lengths',
    () => fromRows(withRandomLengths(graphs.preferentialAttachment(5000, 5))),
    { igraph },
  ),
  ...[20_000, 200_000].map((size) =>
    graphCase(
      `Growth: preferential attachment, ${size.toLocaleString('en-US')}, with lengths`,
      () => fromRows(withRandomLengths(graphs.preferentialAttachment(size, 5))),
      reused,
    ),
  ),
  ...shapes,
];

/** The mean rows of TOPRANK and trimed on Newling and Fleuret's poster. */
const POSTER: [ours: string, theirs: string, toprank: number, trimed: number][] = [
  ['Undirected sensor net', 'U-Sensor Net', 113_838, 1593],
  ['Directed sensor net, round trip', 'D-Sensor Net', 99_896, 1372],
  ['Florida', 'Pennsylvania roads', 216_390, 2633],
  ['Gnutella, round trip', 'Gnutella', 7043, 6328],
];

export function summarize(results: Results): void {
  const rows = POSTER.filter(([name]) => results[name]).map(([name, ...poster]) => {
    const rowsOf = (contender: string): string =>
      String(results[name][contender]?.answer.rows ?? '');
    return [...poster, name, rowsOf('trimed'), rowsOf('exemplars')];
  });
  if (rows.length > 0)
    console.log(
      markdownTable(['poster', 'TOPRANK', 'trimed', 'here', 'our trimed', 'our auto'], rows),
    );
}
