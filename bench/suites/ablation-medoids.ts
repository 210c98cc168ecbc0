// Each heuristic of the medoid search, on and off, on data where it should help.
import { geometricMedian, groupMedoids, type Metric, medoid } from 'exemplars';
import * as shapes from '../data/shapes.js';
import {
  benchCase,
  blobs,
  type Contender,
  gaussian,
  glossEmbeddings,
  head,
  type Points,
  uniform,
} from '../index.js';

type Tuning = Record<string, number>;
type Call = Metric | 'groups' | 'median';
type Ablation = [name: string, call: Call, createPoints: () => Points, off: Tuning];

/** Nine rows in ten in one Gaussian, and the rest far away. */
function createSkewed(n: number, d: number): Points {
  const points = gaussian(n, d);
  for (let row = 0; row < n; row += 10) points.data[row * d] += 100;
  return points;
}

export const ABLATIONS: Ablation[] = [
  ['Pairwise: groups of 10 in 10⁵ × 8', 'groups', () => gaussian(1e5, 8), { maxPairwiseRows: 0 }],
  ['Tiles first: 100 × 16', 'manhattan', () => gaussian(100, 16), { maxTiledRows: 0 }],
  ['Selection: 10⁶ × 1', 'euclidean', () => gaussian(1e6, 1), { useSelection: 0 }],
  ['Histograms: 10⁵ × 16', 'manhattan', () => blobs(1e5, 16, 10), { maxHistogramRows: 0 }],
  ['Expansion: 20,000 × 64', 'euclidean', () => uniform(2e4, 64), { useExpansion: 0 }],
  ['Centring: 10⁵ × 8', 'euclidean', () => createSkewed(1e5, 8), { centringSteps: 0 }],
  ['Re-expansion: 30,000 × 64', 'euclidean', () => blobs(3e4, 64, 4), { maxReexpansionCost: 0 }],
  ['Short first list: 10⁵ × 2', 'euclidean', () => uniform(1e5, 2), { initialCapacity: 65_536 }],
  [
    'Small batches: 20,000 × 256',
    'euclidean',
    () => blobs(2e4, 256, 10),
    { maxBatchSizeInMemory: 64 },
  ],
  [
    'Integer tiles: 500 × 384',
    'euclidean',
    () => head(glossEmbeddings(), 500),
    { minIntegerTileDimensions: 1e9 },
  ],
  [
    'Cells: 20,000 × 2',
    'haversine',
    () => shapes.antipodalClusters(2e4, 2),
    { minCellCandidates: 1e9 },
  ],
  [
    'Trial of planes: 10,000 × 2',
    'euclidean',
    () => shapes.sphere(1e4, 2),
    { planeTrialFraction: 0 },
  ],
  ['Byte tiles: 20,000 × 32', 'chebyshev', () => gaussian(2e4, 32), { minByteTileCandidates: 1e9 }],
  ['L-BFGS: 20,000 × 2', 'median', () => shapes.farClusters(2e4, 2), { historySize: 0 }],
  ['Deferred trial of rows: 10⁵ × 8', 'median', () => gaussian(1e5, 8), { smoothSteps: 0 }],
];

/** Reports the least CPU time of a call, over batches of at least 20 ms. */
export function createContender(call: Call, tuning: Tuning): Contender<{ points: Points }> {
  return async ({ points }, { threads }) => {
    const options = { threads, [Symbol.for('exemplars.tuning')]: tuning };
    const labels = Int32Array.from({ length: points.shape[0] }, (_, row) => row / 10);
    const run = async () => {
      if (call === 'median') return geometricMedian(points, options);
      if (call === 'groups') return (await groupMedoids(points, labels, options)).get(0);
      return medoid(points, { ...options, metric: call });
    };
    let [seconds, energy] = [Number.POSITIVE_INFINITY, 0];
    for (let batch = 0; batch < 5; batch++) {
      const start = process.cpuUsage();
      let [callCount, elapsed] = [0, 0];
      for (; elapsed < 0.02; callCount++) {
        energy = (await run())?.energy ?? Number.NaN;
        const { user, system } = process.cpuUsage(start);
        elapsed = (user + system) / 1e6;
      }
      seconds = Math.min(seconds, elapsed / callCount);
    }
    return { seconds, energy };
  };
}

export const cases = ABLATIONS.map(([name, call, createPoints, off]) =>
  benchCase({
    name,
    input: () => ({ points: createPoints() }),
    contenders: { exemplars: createContender(call, {}), off: createContender(call, off) },
    agree: { energy: 1e-6 },
    threads: 1,
    slow: true,
  }),
);
