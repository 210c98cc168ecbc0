// Long k-medoids searches: wide rows, many medoids, both sides of each size threshold, and threads.
import { type KMedoidsModel, kMedoids } from 'exemplars';
import {
  type Answer,
  asFloat32,
  type Bench,
  benchCase,
  type Case,
  fashionMnist,
  gaussian,
  head,
  type Points,
  python,
} from '../index.js';

const PEERS = 'k-medoids.py';

interface Input {
  points: Points;
  k: number;
  metric: 'euclidean';
}

function describeModel({ loss, diagnostics }: KMedoidsModel): Answer {
  return { loss, algorithm: String(diagnostics?.algorithm) };
}

async function measureFit({ points, k }: Input, { time, threads }: Bench): Promise<Answer> {
  return describeModel(await time(() => kMedoids(points, { k, threads })));
}

function createCase(
  name: string,
  load: () => Points,
  k: number,
  definition: Omit<Case<Input>, 'name' | 'input'>,
): Case {
  return benchCase<Input>({
    name: `${name}, k = ${k}`,
    input: () => ({ points: load(), k, metric: 'euclidean' }),
    slow: true,
    cap: 180,
    ...definition,
  });
}

function createFashionCase(k: number, iterations: number): Case {
  return createCase('Passes: Fashion-MNIST, 60,000 × 784', () => fashionMnist('train'), k, {
    contenders: {
      exemplars: measureFit,
      async 'one predict'({ points }, { time, threads, earlier }) {
        const model = await kMedoids(head(points, k), { k, threads });
        const times: number[] = [];
        await time(async () => {
          const start = performance.now();
          await model.predict(points, { threads });
          times.push((performance.now() - start) / 1000);
        });
        return { 'fit / predict': Number(earlier.exemplars?.seconds) / Math.min(...times) };
      },
      'faiss k-means, snapped to rows': python(PEERS, 'faiss_snapped', { iterations }),
    },
  });
}

/** The last row count of one search beside the first of the next. Losses are per row. */
function createThresholdCase(name: string, load: () => Points, k: number, rowCount: number): Case {
  const contenders = [rowCount, rowCount + 1].map((count) => [
    `exemplars, ${count} rows`,
    async (input: Input, bench: Bench): Promise<Answer> => {
      const answer = await measureFit({ ...input, points: head(input.points, count) }, bench);
      return { ...answer, loss: Number(answer.loss) / count };
    },
  ]);
  return createCase(`Threshold: ${name}`, load, k, { contenders: Object.fromEntries(contenders) });
}

/** The serial share is that of Karp and Flatt (1990), so it includes the cost of threads. */
function createThreadsCase(name: string, load: () => Points, k: number): Case {
  return createCase(`Threads: ${name}`, load, k, {
    agree: { loss: 0 },
    contenders: {
      exemplars: measureFit,
      async 'exemplars, one thread'({ points }, { threads, earlier }) {
        const start = performance.now();
        const model = await kMedoids(points, { k, threads: 1 });
        const seconds = (performance.now() - start) / 1000;
        const speedup = seconds / Number(earlier.exemplars?.seconds);
        const serialShare = (threads / speedup - 1) / (threads - 1);
        return { ...describeModel(model), seconds, speedup, 'serial share': serialShare };
      },
    },
  });
}

const loadGaussian = (rowCount: number, columnCount: number) => (): Points =>
  asFloat32(gaussian(rowCount, columnCount));

export const cases = [
  createFashionCase(100, 10),
  createFashionCase(1000, 5),

  // FasterPAM's matrix takes 4.3 GB here, and would take 17 GB in the next case.
  createCase('Many medoids: Gaussian, 32,768 × 8', loadGaussian(32_768, 8), 1000, {
    noHigher: { loss: 1e-3 },
    contenders: { exemplars: measureFit, FasterPAM: python(PEERS, 'fasterpam', { seeds: 1 }) },
  }),
  createCase('Many medoids: Gaussian, 65,536 × 8', loadGaussian(65_536, 8), 2000, {
    contenders: { exemplars: measureFit },
  }),

  createThresholdCase('coreset, Gaussian × 16', loadGaussian(65_537, 16), 10, 65_536),
  createThresholdCase('coreset, Gaussian × 8', loadGaussian(65_537, 8), 100, 65_536),
  createThresholdCase('coreset, Gaussian × 64', loadGaussian(65_537, 64), 20, 65_536),
  createThresholdCase('pruning, Gaussian × 8', loadGaussian(13_378, 8), 400, 13_377),
  createThresholdCase('dense, Fashion-MNIST', () => fashionMnist('train'), 100, 16_384),
  createThresholdCase('dense, Gaussian × 128', loadGaussian(16_385, 128), 100, 16_384),

  createThreadsCase('Fashion-MNIST, 60,000 × 784', () => fashionMnist('train'), 100),
  createThreadsCase('Gaussian, 65,536 × 8', loadGaussian(65_536, 8), 2000),
  createThreadsCase('Gaussian, 65,536 × 16', loadGaussian(65_536, 16), 10),
];
