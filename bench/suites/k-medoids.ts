import { Graph, type KMedoidsOptions, kMedoids } from 'exemplars';
import { pMedianProblem } from '../data/p-median.js';
import {
  type Answer,
  asFloat32,
  type Bench,
  benchCase,
  blobs,
  type Case,
  dataFile,
  fashionMnist,
  formatSeconds,
  gaussian,
  glossEmbeddings,
  head,
  markdownTable,
  type Points,
  python,
  type Results,
  readCsv,
  toRows,
  uniform,
} from '../index.js';

const SEEDS = 5;
const PEERS = 'k-medoids.py';

interface Input {
  points: Points;
  k: number;
  metric: 'euclidean' | 'cosine';
}

/** The mean time and loss over `seeds` seeds. */
function ours(seeds: number, options: KMedoidsOptions = {}) {
  return async ({ points, k, metric }: Input, { time, threads }: Bench): Promise<Answer> => {
    const times: number[] = [];
    const loss = await time(async () => {
      const start = performance.now();
      let total = 0;
      for (let seed = 0; seed < seeds; seed++) {
        total += (await kMedoids(points, { ...options, k, metric, seed, threads })).loss;
      }
      times.push((performance.now() - start) / 1000 / seeds);
      return total / seeds;
    });
    return { seconds: times.sort((a, b) => a - b)[times.length >> 1], loss };
  };
}

interface Extras {
  metric?: Input['metric'];
  slow?: boolean;
  /** Also runs FasterPAM without its tuning. */
  plain?: boolean;
}

function besideFasterPam(name: string, load: () => Points, k: number, extras: Extras = {}): Case {
  const { metric = 'euclidean', slow, plain } = extras;
  return benchCase<Input>({
    name: `${name}, k = ${k}`,
    input: () => ({ points: load(), k, metric }),
    noHigher: { loss: 1e-3 },
    cap: 180,
    slow,
    contenders: {
      exemplars: ours(SEEDS),
      FasterPAM: python(PEERS, 'fasterpam', { seeds: SEEDS }),
      ...(plain && { 'FasterPAM, plain': python(PEERS, 'fasterpam_plain') }),
    },
  });
}

function besideSamplers(name: string, load: () => Points, k: number, extras: Extras = {}): Case {
  const { metric = 'euclidean', slow } = extras;
  return benchCase<Input>({
    name: `${name}, k = ${k}`,
    input: () => ({ points: load(), k, metric }),
    noHigher: { loss: 0 },
    cap: 10,
    slow,
    contenders: {
      exemplars: ours(1),
      OneBatchPAM: python(PEERS, 'onebatchpam'),
      BanditPAM: python(PEERS, 'banditpam'),
    },
  });
}

/** A public set, or `count` evenly spaced rows of it. */
function publicSet(name: string, count = Infinity): () => Points {
  return () => {
    const points = readCsv(dataFile(`medoid/points/${name}.csv.gz`));
    const [size, width] = points.shape;
    if (size <= count) return points;
    const rows = toRows(points);
    const chosen = Array.from({ length: count }, (_, i) => rows[Math.floor((i * size) / count)]);
    return { data: Float64Array.from(chosen.flat()), shape: [count, width] };
  };
}

const square = (): Points => uniform(10_000, 2);
const slow = { slow: true };

export const cases = [
  besideFasterPam('Birch 1, 20,000 × 2', publicSet('birch1', 20_000), 100, { plain: true }),
  besideFasterPam('Europe, 20,000 × 2', publicSet('europe', 20_000), 20, slow),
  besideFasterPam('Mopsi Finland, 13,467 × 2', publicSet('mopsi-finland'), 5, slow),
  besideFasterPam('Mopsi Finland, 13,467 × 2', publicSet('mopsi-finland'), 500, slow),
  besideFasterPam('Mopsi Joensuu, 4,590 × 2', publicSet('mopsi-joensuu'), 20),
  besideFasterPam('Uniform, 10,000 × 2', square, 5, slow),
  besideFasterPam('Uniform, 10,000 × 2', square, 50),
  besideFasterPam('Uniform, 10,000 × 2', square, 500, slow),
  besideFasterPam('Gaussian, 10,000 × 5', () => gaussian(10_000, 5), 100, { ...slow, plain: true }),
  besideFasterPam('Uniform, 10,000 × 3', () => uniform(10_000, 3), 15, slow),
  besideFasterPam('Gaussian, 1,000 × 3', () => gaussian(1000, 3), 10),
  besideFasterPam('Fashion-MNIST, 10,000 × 784', fashionMnist, 10),
  besideFasterPam('Embeddings, 10,000 × 384', () => head(glossEmbeddings(), 10_000), 50, {
    metric: 'cosine',
    slow: true,
  }),

  besideSamplers('Blobs, 100,000 × 16', () => asFloat32(blobs(100_000, 16, 100)), 100),
  besideSamplers('Birch 1, 100,000 × 2', publicSet('birch1'), 100, slow),
  besideSamplers('Europe, 169,305 × 2', publicSet('europe'), 10, slow),
  besideSamplers('Gaussian, 100,000 × 128', () => asFloat32(gaussian(100_000, 128)), 20, slow),
  benchCase<Input>({
    name: 'Blobs, 1,000,000 × 16, k = 100',
    input: () => ({ points: asFloat32(blobs(1e6, 16, 100)), k: 100, metric: 'euclidean' }),
    contenders: { exemplars: ours(1) },
  }),

  benchCase<Input>({
    name: 'Methods on Uniform, 50,000 × 2, k = 100',
    input: () => ({ points: uniform(50_000, 2), k: 100, metric: 'euclidean' }),
    contenders: {
      exemplars: ours(1),
      'exemplars, trikmeds': ours(1, { method: 'trikmeds' }),
      'exemplars, trikmeds, epsilon 0.01': ours(1, { method: 'trikmeds', epsilon: 0.01 }),
    },
  }),

  benchCase<Input>({
    name: 'npm peer on Uniform, 200 × 2, k = 5',
    input: () => ({ points: uniform(200, 2), k: 5, metric: 'euclidean' }),
    noHigher: { loss: 1e-9 },
    contenders: {
      exemplars: ours(1),
      async 'k-medoids'({ points, k }, { time }) {
        const { Clusterer } = await import('k-medoids');
        const rows = toRows(points);
        const clusters = await time(() => Clusterer.getInstance(rows, k).getClusteredData());
        const total = (from: number[], members: number[][]): number =>
          members.reduce((sum, [x, y]) => sum + Math.hypot(x - from[0], y - from[1]), 0);
        const least = clusters.map((members) =>
          Math.min(...members.map((row) => total(row, members))),
        );
        return { loss: least.reduce((a, b) => a + b) };
      },
    },
  }),

  benchCase({
    name: 'OR-Library, 40 problems',
    input: () => ({ problems: Array.from({ length: 40 }, (_, i) => pMedianProblem(i + 1)) }),
    contenders: {
      async exemplars({ problems }, { time, threads }) {
        const gaps = await time(async () => {
          const found: number[] = [];
          for (const { edges, k, optimum } of problems) {
            found.push((await kMedoids(Graph.fromEdges(edges), { k, threads })).loss / optimum - 1);
          }
          return found;
        });
        return {
          optimal: gaps.filter((gap) => gap === 0).length,
          'mean gap, %': (100 * gaps.reduce((a, b) => a + b)) / gaps.length,
        };
      },
    },
  }),
];

export function summarize(results: Results): void {
  const rows = Object.entries(results).flatMap(([name, { exemplars: own, ...peers }]) =>
    Object.entries(peers)
      .filter(([, peer]) => peer.status === 'done' && own?.status === 'done')
      .map(([peerName, { seconds, answer }]) => [
        name,
        formatSeconds(Number(own.seconds)),
        peerName,
        formatSeconds(Number(seconds)),
        `${(Number(seconds) / Number(own.seconds)).toFixed(1)}×`,
        answer.loss ? (Number(own.answer.loss) / Number(answer.loss)).toFixed(4) : '',
      ]),
  );
  const header = ['input', 'exemplars', 'peer', 'its time', 'ratio', 'our loss over its'];
  if (rows.length > 0) console.log(markdownTable(header, rows));
}
