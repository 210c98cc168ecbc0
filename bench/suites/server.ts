import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  archetypes,
  coreset,
  Graph,
  geometricMedian,
  groupMedoids,
  kMedoids,
  medoid,
} from 'exemplars';
import {
  asFloat32,
  benchCase,
  blobs,
  type Contender,
  glossEmbeddings,
  head,
  type Points,
  toRows,
  uniform,
} from '../index.js';
import { cancellation } from '../server/cancel.js';
import { measureClusteringServer } from '../server/clustering.js';
import { underLoad } from '../server/load.js';

type Call = (signal: AbortSignal) => Promise<unknown>;
type Prepare = (points: Points) => Call | Promise<Call>;

function grid(side: number): Graph {
  const from = Int32Array.from({ length: 2 * side * (side - 1) }, (_, edge) =>
    edge % 2 ? edge >> 1 : (edge >> 1) + Math.floor((edge >> 1) / (side - 1)),
  );
  const to = from.map((node, edge) => node + (edge % 2 ? side : 1));
  return Graph.fromEdges({ from, to, length: uniform(from.length, 1).data });
}

const CALLS: Record<string, Prepare> = {
  ...Object.fromEntries(
    (['euclidean', 'cosine', 'manhattan', 'chebyshev', 'hamming'] as const).map(
      (metric): [string, Prepare] => [
        `medoid, ${metric}`,
        (points) => (signal) => medoid(points, { metric, signal }),
      ],
    ),
  ),
  ...Object.fromEntries(
    (['trimed', 'brute', 'toprank'] as const).map((method): [string, Prepare] => [
      `medoid, ${method}`,
      (points) => (signal) => medoid(points, { method, signal }),
    ]),
  ),
  'medoid, arrays': ({ data }) => {
    const rows = toRows({ data, shape: [500_000, 16] });
    return (signal) => medoid(rows, { signal });
  },
  'medoid, graph': () => {
    const graph = grid(1000);
    return (signal) => medoid(graph, { signal });
  },
  'medoid, haversine': () => {
    const places = uniform(4e6, 2);
    return (signal) => medoid(places, { metric: 'haversine', signal });
  },
  groupMedoids: (points) => {
    const labels = Int32Array.from({ length: points.shape[0] }, (_, row) => row % 1000);
    return (signal) => groupMedoids(points, labels, { signal });
  },
  geometricMedian: (points) => (signal) => geometricMedian(points, { signal }),
  kMedoids: (points) => (signal) => kMedoids(points, { k: 50, signal }),
  coreset: (points) => (signal) =>
    coreset(points, { size: 5000, method: 'sensitivity', k: 20, signal }),
  archetypes: (points) => (signal) => archetypes(points, { k: 20, signal }),
  'kMedoids, graph': () => {
    const graph = grid(300);
    return (signal) => kMedoids(graph, { k: 20, signal });
  },
  predict: async (points) => {
    const model = await kMedoids(head(points, 5000), { k: 200 });
    return (signal) => model.predict(points, { signal });
  },
  transform: async (points) => {
    const model = await archetypes(head(points, 5000), { k: 10, tolerance: 1e-2 });
    return (signal) => model.transform(points, { signal });
  },
};

const cancelled =
  (prepare: Prepare): Contender<{ points: Points }> =>
  async ({ points }) =>
    cancellation(await prepare(points));

const watched =
  (call: (points: Points) => Promise<unknown>): Contender<{ points: Points }> =>
  async ({ points }, { time }) => {
    let longest = 0;
    await time(async () => {
      const loop = monitorEventLoopDelay({ resolution: 1 });
      loop.enable();
      await sleep(2);
      await call(points);
      await sleep(2);
      loop.disable();
      longest = Math.max(longest, loop.max / 1e6);
    });
    return { 'longest stall, ms': Number(longest.toFixed(1)) };
  };

export const cases = [
  benchCase({
    name: 'Clustering 200 embeddings a request',
    input: () => ({ points: head(glossEmbeddings(), 20_000) }),
    contenders: {
      '1 client': ({ points }) => measureClusteringServer(points, 1),
      '16 clients': ({ points }) => measureClusteringServer(points, 16),
    },
  }),
  benchCase({
    name: 'Load: 256 HTTP clients',
    input: () => ({}),
    contenders: { 'one process': () => underLoad(1), 'two processes': () => underLoad(2) },
  }),
  benchCase({
    name: 'Cancellation: 4,000,000 × 16',
    input: () => ({ points: asFloat32(blobs(4e6, 16, 50)) }),
    contenders: Object.fromEntries(
      Object.entries(CALLS).map(([name, prepare]) => [name, cancelled(prepare)]),
    ),
    slow: true,
  }),
  benchCase({
    name: 'In place: a 1 GB Float32Array',
    input: () => ({ points: asFloat32(blobs(4e6, 64, 10)) }),
    contenders: {
      medoid: watched((points) => medoid(points)),
      coreset: watched((points) => coreset(points, { size: 5000 })),
      archetypes: watched((points) => archetypes(points, { k: 10 })),
    },
  }),
];
