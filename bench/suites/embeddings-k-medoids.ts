// kMedoids on the sentence embeddings of one request, beside FasterPAM.
import { kMedoids } from 'exemplars';
import {
  type Answer,
  asFloat32,
  type Bench,
  benchCase,
  type Case,
  gaussian,
  glossEmbeddings,
  head,
  type Points,
  python,
} from '../index.js';

export { summarize } from './k-medoids.js';

interface Input {
  points: Points;
  k: number;
  metric: 'euclidean' | 'cosine';
}

function createCase(
  name: string,
  load: () => Points,
  k: number,
  metric: Input['metric'],
  seeds: number,
): Case {
  /** The time is the median over all seeds, and the loss is their mean. */
  async function exemplars({ points }: Input, { time, threads }: Bench): Promise<Answer> {
    const computeLoss = async (seed: number): Promise<number> =>
      (await kMedoids(points, { k, metric, seed, threads })).loss;
    let callCount = 0;
    await time(() => computeLoss(callCount++ % seeds));
    let totalLoss = 0;
    for (let seed = 0; seed < seeds; seed++) totalLoss += await computeLoss(seed);
    return { loss: totalLoss / seeds };
  }
  return benchCase<Input>({
    name: `${name}, ${metric}, k = ${k}`,
    input: () => ({ points: load(), k, metric }),
    noHigher: { loss: 1e-3 },
    contenders: { exemplars, FasterPAM: python('k-medoids.py', 'fasterpam_request', { seeds }) },
  });
}

const SIZES = [
  { rowCount: 50, k: 5, seeds: 50 },
  { rowCount: 200, k: 10, seeds: 50 },
  { rowCount: 1000, k: 10, seeds: 20 },
  { rowCount: 5000, k: 50, seeds: 4 },
];

export const cases = [
  ...([384, 768] as const).flatMap((width) =>
    (['cosine', 'euclidean'] as const).flatMap((metric) =>
      SIZES.map(({ rowCount, k, seeds }) =>
        createCase(
          `${rowCount.toLocaleString('en-US')} × ${width}`,
          () => head(glossEmbeddings(width), rowCount),
          k,
          metric,
          seeds,
        ),
      ),
    ),
  ),
  createCase('Gaussian, 10,000 × 128', () => asFloat32(gaussian(10_000, 128)), 500, 'euclidean', 2),
];
