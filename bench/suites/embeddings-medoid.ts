// medoid on the sentence embeddings of one request, beside numpy.
import { medoid } from 'exemplars';
import { benchCase, type Case, glossEmbeddings, head, type Points, python } from '../index.js';

interface Input {
  points: Points;
  metric: 'euclidean' | 'cosine';
}

function createCase(rowCount: number, width: 384 | 768, metric: Input['metric']): Case {
  return benchCase<Input>({
    name: `${rowCount.toLocaleString('en-US')} × ${width}, ${metric}`,
    input: () => ({ points: head(glossEmbeddings(width), rowCount), metric }),
    // numpy's float32 distance from a row to itself is not quite 0.
    agree: { index: 0, energy: 1e-4 },
    slow: metric === 'cosine',
    contenders: {
      async exemplars({ points }, { time, threads }) {
        const { index, energy } = await time(() => medoid(points, { metric, threads }));
        return { index, energy };
      },
      numpy: python('medoids.py', 'fastest_product'),
      ...(metric === 'cosine' && { 'numpy, no matrix': python('medoids.py', 'nearest_to_mean') }),
    },
  });
}

export const cases = (['euclidean', 'cosine'] as const).flatMap((metric) =>
  ([384, 768] as const).flatMap((width) =>
    [50, 200, 1000, 2000, 5000].map((rowCount) => createCase(rowCount, width, metric)),
  ),
);
