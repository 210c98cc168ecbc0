// Each heuristic of kMedoids switched off, on data where it should help.
import { kMedoids } from 'exemplars';
import {
  type PlantedProblem,
  plantClusters,
  plantFillValues,
  plantOneHot,
} from '../data/planted.js';
import {
  type Answer,
  benchCase,
  type Case,
  dataFile,
  fashionMnist,
  gaussian,
  head,
  type Points,
  readCsv,
  uniform,
} from '../index.js';

const TUNING = Symbol.for('exemplars.tuning');

type Overrides = Record<string, number>;
type Problem = Pick<PlantedProblem, 'options'> & { points: Points };

/** The mean CPU time, and the mean and greatest loss, over the seeds. */
async function measure(
  { points, options }: Problem,
  seedCount: number,
  tuning: Overrides,
): Promise<Answer> {
  const losses: number[] = [];
  const start = process.cpuUsage();
  for (let seed = 0; seed < seedCount; seed++) {
    const tuned = { ...options, seed, threads: 1, [TUNING]: tuning };
    losses.push((await kMedoids(points, tuned)).loss);
  }
  const { user, system } = process.cpuUsage(start);
  const loss = losses.reduce((a, b) => a + b) / seedCount;
  return { seconds: (user + system) / 1e6 / seedCount, loss, worst: Math.max(...losses) };
}

function createCase(
  name: string,
  create: () => Problem,
  seedCount: number,
  variants: Record<string, Overrides>,
): Case {
  const contenders = Object.entries({ exemplars: {}, ...variants }).map(([variant, tuning]) => [
    variant,
    () => measure(create(), seedCount, tuning),
  ]);
  return benchCase({
    name,
    input: () => ({}),
    slow: true,
    threads: 1,
    contenders: Object.fromEntries(contenders),
  });
}

/** Far rows that the pilot misses fill this, as they would the default one on far more rows. */
const SMALL_CORESET = { minCoresetSize: 400, minCoresetValues: 0 };

const SEARCH = {
  'no annealing': { maxAnnealingSteps: 0 },
  'no perturbation': { epochCount: 0 },
};

export const cases = [
  createCase(
    'Gaussian, 1,000 × 3, k = 10',
    () => ({ points: gaussian(1000, 3), options: { k: 10 } }),
    30,
    {
      ...SEARCH,
    },
  ),
  createCase(
    'Uniform, 10,000 × 2, k = 50',
    () => ({ points: uniform(10_000, 2), options: { k: 50 } }),
    8,
    {
      ...SEARCH,
      'no first search on a sample': { maxSampleShare: 0 },
      'no nearest candidates': { nearestShare: 0 },
      'no quota for each cluster': { localShare: 0 },
    },
  ),
  createCase(
    'Uniform, 20,000 × 2, k = 500',
    () => ({ points: uniform(20_000, 2), options: { k: 500 } }),
    4,
    {
      'shortlists for small clusters': { maxExhaustiveNeighbours: 0 },
    },
  ),
  createCase(
    'Fashion-MNIST, 20,000 × 784, k = 100',
    () => ({ points: head(fashionMnist('train'), 20_000), options: { k: 100 } }),
    2,
    {
      'no pruning by clusters': { minPrunedProducts: 1e30 },
      float32: { minQuantizedDimensions: 1e9 },
    },
  ),
  createCase(
    'Gaussian, 20,000 × 8, k = 600',
    () => ({ points: gaussian(20_000, 8), options: { k: 600 } }),
    1,
    {
      'a stored swap table': { minShardedLinks: 1e9 },
    },
  ),
  createCase(
    'Rare clusters, 20,000 × 16, k = 20',
    () => plantClusters([20_000, 16], 20, 3, Array(15).fill(30)),
    10,
    {
      'no outlier probes': { outlierRatio: 1e30 },
    },
  ),
  createCase(
    'Fill values, 65,536 × 4, k = 8',
    () => ({ ...plantFillValues(65_536, 999_999_999), options: { k: 8 } }),
    2,
    {
      'unbounded caps': { maxRemovalRatio: 1e30 },
    },
  ),
  createCase(
    'Gaussian, 70,000 × 16, k = 5',
    () => ({ points: gaussian(70_000, 16), options: { k: 5 } }),
    10,
    {
      'no swaps among the first shortlists': { minSpreadToSwap: 1e30 },
    },
  ),
  createCase(
    'Europe, 169,305 × 2, k = 10',
    () => ({ points: readCsv(dataFile('medoid/points/europe.csv.gz')), options: { k: 10 } }),
    6,
    {
      'no larger coreset for narrow rows': { minCoresetValues: 0 },
    },
  ),
  createCase('One-hot, 70,000 × 100, k = 50', () => plantOneHot([70_000, 100], 50), 4, {
    'one anchor for each medoid': { anchorsPerMedoid: 1 },
  }),
  createCase(
    'Clusters at three scales, 1,000,000 × 4, k = 4',
    () => plantClusters([1e6, 4], 4, 2000, [1e9, 1e6, 1e3]),
    6,
    {
      'a small coreset': SMALL_CORESET,
      'a small coreset, drawn once': { ...SMALL_CORESET, maxReferenceRatio: 1e30 },
    },
  ),
];
