// k-medoids of large graphs, as a multiple of the time of one medoid. No peer finishes on them, as
// all need the matrix of distances. Neither time includes building the Graph.
import { Graph, kMedoids, medoid } from 'exemplars';
import { type Edges, readEdges, sensorNet } from '../data/graphs.js';
import { benchCase, type Case, type Contender } from '../index.js';

async function buildGraph({ directed, tails, heads, lengths }: Edges): Promise<Graph> {
  const graph = Graph.fromEdges({ from: tails, to: heads, length: lengths }, { directed });
  // The first call lays the graph out.
  await medoid(graph, { candidates: [0] });
  return graph;
}

const findMedoid: Contender<Edges> = async (edges, { time, threads }) => {
  const graph = await buildGraph(edges);
  const { energy } = await time(() => medoid(graph, { threads }));
  return { loss: energy * edges.nodes };
};

function createFit(k: number): Contender<Edges> {
  return async (edges, { time, threads }) => {
    const graph = await buildGraph(edges);
    let maxSilence = 0;
    const { loss, diagnostics } = await time(() => {
      let reportTime = performance.now();
      const onProgress = (): void => {
        maxSilence = Math.max(maxSilence, performance.now() - reportTime);
        reportTime = performance.now();
      };
      return kMedoids(graph, { k, threads, onProgress });
    });
    return {
      loss,
      rounds: diagnostics.iterations,
      'longest ms without progress': Math.round(maxSilence),
    };
  };
}

function createCase(name: string, input: () => Promise<Edges>, ks: number[], slow = false): Case {
  const fits = Object.fromEntries(ks.map((k) => [`k = ${k}`, createFit(k)]));
  return benchCase({ name, input, slow, contenders: { 'exemplars medoid': findMedoid, ...fits } });
}

export const cases = [
  createCase('Sensor net', () => sensorNet(100_000, false), [10, 200]),
  createCase('New York, unweighted', () => readEdges('NY.gr', false), [10, 500]),
  createCase(
    'New York, with lengths',
    () => readEdges('USA-road-d.NY.gr', false, 1),
    [10, 500, 5000],
    true,
  ),
  createCase('Florida', () => readEdges('FLA.gr', false), [50], true),
];
