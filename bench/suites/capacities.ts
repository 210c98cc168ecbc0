// The capacitated p-median problem, against HiGHS and against our own lower bound.
import { readFileSync } from 'node:fs';
import { kMedoids } from 'exemplars';
import {
  benchCase,
  blobs,
  type Case,
  type Contender,
  dataFile,
  type Points,
  python,
  random,
} from '../index.js';

interface Problem {
  costs: Points<Float64Array>;
  demands: Float64Array;
  capacity: number;
  k: number;
  bestKnownLoss: number;
}

/** The share of the total capacity that a generated problem's demand takes. */
const UTILIZATION = 0.9;

/** OR-Library's pmedcap1 (Osman and Christofides, 1994). Distances are rounded down. */
function readProblem(name: string): Problem {
  const text = readFileSync(dataFile(`location/pmedcap/${name}.txt`), 'utf8');
  const [, bestKnownLoss, size, k, capacity, ...cells] = text.trim().split(/\s+/).map(Number);
  const data = new Float64Array(size * size).map((_, index) => {
    const [a, b] = [4 * Math.floor(index / size), 4 * (index % size)];
    return Math.floor(
      Math.sqrt((cells[a + 1] - cells[b + 1]) ** 2 + (cells[a + 2] - cells[b + 2]) ** 2),
    );
  });
  const demands = new Float64Array(size).map((_, row) => cells[4 * row + 3]);
  return { costs: { data, shape: [size, size] }, demands, capacity, k, bestKnownLoss };
}

function createContender(maxGap?: number): Contender<Problem> {
  return async ({ costs, demands, capacity, k, bestKnownLoss }, { time, threads }) => {
    const options = { k, demands, capacities: capacity, maxGap, threads };
    const { loss } = await time(() => kMedoids(costs, { ...options, metric: 'precomputed' }));
    return { loss, bestKnownLoss };
  };
}

function createLibraryCase(number: number): Case {
  const name = `pmedcap${String(number).padStart(2, '0')}`;
  return benchCase({
    name,
    input: () => readProblem(name),
    contenders: {
      exemplars: createContender(),
      'HiGHS, until the best-known loss': python('capacities.py', 'run_highs', {
        stops_at_best_known: true,
      }),
      'exemplars, proof': createContender(0),
      'HiGHS, proof': python('capacities.py', 'run_highs', { stops_at_best_known: false }),
    },
  });
}

function createGeneratedCase(size: number, k: number, hasBound: boolean): Case {
  const createInput = () => {
    const draw = random(2);
    const demands = new Float64Array(size).map(() => 1 + Math.floor(20 * draw()));
    const capacities = Math.ceil(demands.reduce((a, b) => a + b) / k / UTILIZATION);
    return { points: blobs(size, 2, 7), demands, capacities };
  };
  const createFit =
    (limits = {}): Contender<ReturnType<typeof createInput>> =>
    async ({ points, ...constraints }, { time, threads }) => {
      const options = { k, threads, ...limits, ...constraints };
      const { loss, lowerBound = '' } = await time(() => kMedoids(points, options));
      return { loss, lowerBound };
    };
  return benchCase({
    name: `Blobs, ${size} × 2, k = ${k}`,
    input: createInput,
    contenders: {
      exemplars: createFit(),
      ...(hasBound && { 'exemplars, bound': createFit({ maxGap: 0, timeLimitMs: 5000 }) }),
    },
  });
}

export const cases = [
  ...[1, 3, 5, 7, 9, 11, 13, 15, 17, 19].map(createLibraryCase),
  createGeneratedCase(1000, 10, true),
  createGeneratedCase(1000, 100, true),
  createGeneratedCase(10_000, 50, false),
  createGeneratedCase(100_000, 20, false),
];
