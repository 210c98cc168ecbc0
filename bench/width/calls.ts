// Every call, by the name of its row in the table.
import {
  archetypes,
  coreset,
  geometricMedian,
  groupMedoids,
  kMedoids,
  type Metric,
  medoid,
  type Points,
  type StoredPoints,
} from 'exemplars';

export interface Call {
  /** Prepares what the call needs besides the points. */
  prepare(points: Points | StoredPoints, rows: number): () => Promise<unknown>;
  /** The same call on the command line, for those that are timed through every interface. */
  command?: string[];
}

export const K = 5;
export const CORESET_SIZE = 1000;
export const GROUP_ROWS = 10;

const byMetric = (metric: Metric): Call => ({
  prepare: (points) => () => medoid(points, { metric }),
});

export const CALLS: Record<string, Call> = {
  medoid: { ...byMetric('euclidean'), command: ['medoid'] },
  'medoid, sqeuclidean': byMetric('sqeuclidean'),
  'medoid, cosine': byMetric('cosine'),
  'medoid, manhattan': byMetric('manhattan'),
  'medoid, chebyshev': byMetric('chebyshev'),
  'medoid, hamming': byMetric('hamming'),
  'medoid, haversine': byMetric('haversine'),
  groupMedoids: {
    prepare(points, rows) {
      const labels = new Int32Array(rows).map((_, row) => Math.floor(row / GROUP_ROWS));
      return () => groupMedoids(points as Points, labels);
    },
  },
  geometricMedian: { prepare: (points) => () => geometricMedian(points), command: ['median'] },
  kMedoids: {
    prepare: (points) => () => kMedoids(points, { k: K }),
    command: ['kmedoids', '-k', `${K}`],
  },
  coreset: {
    prepare: (points) => () => coreset(points, { size: CORESET_SIZE }),
    command: ['coreset', '--size', `${CORESET_SIZE}`],
  },
  archetypes: {
    prepare: (points) => () => archetypes(points, { k: K }),
    command: ['archetypes', '-k', `${K}`],
  },
};

/** Repeats stop after this long. A first call that takes longer is its own warm-up. */
const BUDGET_MS = 150;

/** The median seconds of a call. The harness's own timer would take a process for each cell. */
export async function quickTime(work: () => unknown): Promise<number> {
  const samples: number[] = [];
  for (const start = performance.now(); performance.now() - start < BUDGET_MS; ) {
    const before = performance.now();
    await work();
    samples.push((performance.now() - before) / 1000);
  }
  return samples.sort((a, b) => a - b)[(samples.length - 1) >> 1];
}
