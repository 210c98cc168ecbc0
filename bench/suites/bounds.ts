// k-medoids against published optima, its proofs, and its time limit.
import { Graph, type KMedoidsOptions, kMedoids } from 'exemplars';
import { glossEmbeddings } from '../data/glosses.js';
import { readEdges } from '../data/graphs.js';
import { pMedianProblem, readTsplibCases, readTsplibMatrix } from '../data/p-median.js';
import type { Points } from '../data/points.js';
import { type Bench, benchCase, type Case, python, uniform } from '../index.js';

const MAX_GAP = 0.001;
/** A proof of MAX_GAP is expected where the LP bound is this near the optimum. */
const MAX_LP_GAP = 0.0007;

const TIME_LIMITS_MS = [0, 300, 1000];

type Limits = Pick<KMedoidsOptions, 'timeLimitMs' | 'threads'>;

const formatGap = (gap = Number.NaN) => ({ 'gap, %': 100 * gap });

function createTsplibCase(instance: string, maxGap?: number): Case {
  return benchCase({
    name: `TSPLIB ${instance}, ${maxGap ? `maxGap ${maxGap}` : 'default'}`,
    input: () => ({
      matrix: readTsplibMatrix(instance),
      problems: readTsplibCases().filter((problem) => problem.instance === instance),
    }),
    cap: 300,
    contenders: {
      async exemplars({ matrix, problems }, { time, threads }) {
        const selected = problems.filter(
          ({ loss, lpBound }) => !maxGap || 1 - lpBound / loss <= MAX_LP_GAP,
        );
        const results = await time(async () => {
          const fits = [];
          for (const { k, loss } of selected) {
            const model = await kMedoids(matrix, { k, metric: 'precomputed', maxGap, threads });
            fits.push({ excess: 100 * (model.loss / loss - 1), gap: model.gap ?? 1 });
          }
          return fits;
        });
        const excesses = results.map(({ excess }) => excess);
        return {
          cases: results.length,
          'mean excess, %': excesses.reduce((a, b) => a + b) / results.length,
          'worst excess, %': Math.max(...excesses),
          ...(maxGap && { proven: results.filter(({ gap }) => gap <= maxGap).length }),
        };
      },
    },
  });
}

function createSolverCase(instance: string, k: number): Case {
  return benchCase({
    name: `Against HiGHS, ${instance}, k = ${k}`,
    input: () => ({ matrix: readTsplibMatrix(instance), k, maxGap: MAX_GAP }),
    agree: { loss: MAX_GAP },
    slow: true,
    contenders: {
      async exemplars({ matrix, maxGap }, { time, threads }) {
        const { loss, gap } = await time(() =>
          kMedoids(matrix, { k, metric: 'precomputed', maxGap, threads }),
        );
        return { loss, ...formatGap(gap) };
      },
      HiGHS: python('bounds.py', 'highs'),
    },
  });
}

function createPointContender(options: KMedoidsOptions & { k: number }) {
  return async ({ points }: { points: Points }, { time, threads }: Bench) => {
    const { loss, gap } = await time(() => kMedoids(points, { ...options, threads }));
    return { loss, ...(gap !== undefined && formatGap(gap)) };
  };
}

function readEmbeddings(rowCount: number): { points: Points } {
  const { data, shape } = glossEmbeddings();
  return { points: { data: data.slice(0, rowCount * shape[1]), shape: [rowCount, shape[1]] } };
}

/** `prepare` returns a call of `kMedoids`, to which the limit and the threads are added. */
function createTimeLimitCase<Input extends object>(
  name: string,
  input: () => Input | Promise<Input>,
  prepare: (input: Input) => (limits: Limits) => Promise<{ loss: number }>,
): Case {
  const createContender =
    (timeLimitMs: number) =>
    async (data: Input, { time, threads }: Bench) => {
      const runFit = prepare(data);
      const { loss } = await time(() => runFit({ timeLimitMs, threads }));
      return { loss };
    };
  const contenders = TIME_LIMITS_MS.map((ms) => [`exemplars, ${ms} ms`, createContender(ms)]);
  return benchCase({
    name: `Time limit, ${name}`,
    input,
    contenders: Object.fromEntries(contenders),
  });
}

function preparePoints(options: KMedoidsOptions & { k: number }) {
  return ({ points }: { points: Points }) =>
    (limits: Limits) =>
      kMedoids(points, { ...options, ...limits });
}

function prepareFunction({ points }: { points: Points }) {
  const [rowCount, width] = points.shape;
  const rows = Array.from({ length: rowCount }, (_, row) =>
    points.data.slice(row * width, (row + 1) * width),
  );
  const distance = (a: ArrayLike<number>, b: ArrayLike<number>): number => {
    let sum = 0;
    for (let column = 0; column < width; column++) sum += Math.abs(a[column] - b[column]);
    return sum;
  };
  return (limits: Limits) => kMedoids(rows, { k: 10, distance, ...limits });
}

const INSTANCES = ['fl1400', 'pcb3038', 'rl5934'];

export const cases = [
  ...INSTANCES.map((instance) => createTsplibCase(instance)),
  ...INSTANCES.map((instance) => createTsplibCase(instance, MAX_GAP)),
  ...[10, 50, 100].map((k) => createSolverCase('fl1400', k)),
  ...[100, 300, 500].map((k) => createSolverCase('pcb3038', k)),
  ...[500, 1000, 1500].map((k) => createSolverCase('rl5934', k)),

  benchCase({
    name: 'OR-Library, 40 problems, maxGap 0',
    input: () => ({ problems: Array.from({ length: 40 }, (_, i) => pMedianProblem(i + 1)) }),
    contenders: {
      async exemplars({ problems }, { time, threads }) {
        return await time(async () => {
          let proven = 0;
          for (const { edges, k, optimum } of problems) {
            const model = await kMedoids(Graph.fromEdges(edges), { k, maxGap: 0, threads });
            proven += Number(model.loss === optimum && model.lowerBound === optimum);
          }
          return { proven };
        });
      },
    },
  }),

  benchCase({
    name: 'Sentence embeddings, 2,000 × 384, k = 20',
    input: () => readEmbeddings(2000),
    contenders: {
      'exemplars, default': createPointContender({ k: 20, metric: 'cosine' }),
      'exemplars, maxGap 0.005': createPointContender({ k: 20, metric: 'cosine', maxGap: 0.005 }),
    },
  }),

  createTimeLimitCase(
    'uniform, 50,000 × 2',
    () => ({ points: uniform(50_000, 2) }),
    preparePoints({ k: 100 }),
  ),
  createTimeLimitCase(
    'embeddings, 20,000 × 384',
    () => readEmbeddings(20_000),
    preparePoints({ k: 50 }),
  ),
  createTimeLimitCase(
    'matrix, rl5934',
    () => ({ points: readTsplibMatrix('rl5934') }),
    preparePoints({ k: 1500, metric: 'precomputed' }),
  ),
  createTimeLimitCase(
    'costs, 20,000 × 500',
    () => ({ points: uniform(20_000, 500) }),
    ({ points }) =>
      (limits) =>
        kMedoids(points, { k: 50, metric: 'cost', ...limits }),
  ),
  createTimeLimitCase(
    'function, 3,000 × 300',
    () => ({ points: uniform(3000, 300) }),
    prepareFunction,
  ),
  createTimeLimitCase(
    'graph, New York',
    () => readEdges('NY.gr', false),
    (edges) => {
      const graph = Graph.fromEdges({ from: edges.tails, to: edges.heads });
      return (limits) => kMedoids(graph, { k: 500, ...limits });
    },
  ),
  createTimeLimitCase(
    'capacities, 100,000 × 2',
    () => ({ points: uniform(100_000, 2) }),
    preparePoints({ k: 20, capacities: 5500 }),
  ),
  createTimeLimitCase(
    'capacities, 10,000 × 2',
    () => ({ points: uniform(10_000, 2) }),
    preparePoints({ k: 1000, capacities: 11 }),
  ),
];
