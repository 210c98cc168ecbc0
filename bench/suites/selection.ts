import { createRequire } from 'node:module';
import { type SelectionMethod, selectExemplars } from 'exemplars';
import {
  benchCase,
  type Case,
  type Contender,
  glossEmbeddings,
  head,
  type Points,
  python,
  toRows,
} from '../index.js';

/** Search hits, with their cosine similarities to the query. */
interface Input {
  points: Points<Float32Array>;
  query: number[];
  scores: Float64Array;
  k: number;
}

const QUERY_ROW = 49_999;
const LAMBDA = 0.5;

function computeCosine(a: readonly number[], b: readonly number[]): number {
  const dot = (x: readonly number[], y: readonly number[]): number =>
    x.reduce((sum, value, column) => sum + value * y[column], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The `count` glosses that are nearest to another one, in descending order of similarity. */
function searchGlosses(count: number, k: number): Input {
  const rows = toRows(glossEmbeddings());
  const [query] = rows.splice(QUERY_ROW, 1);
  const hits = rows
    .map((row) => ({ row, score: computeCosine(row, query) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count);
  const data = Float32Array.from(hits.flatMap(({ row }) => row));
  const scores = Float64Array.from(hits, ({ score }) => score);
  return { points: { data, shape: [count, query.length] }, query, scores, k };
}

/** As `describe_picks` of selection.py. */
function describePicks(points: Points, indices: readonly number[]) {
  const rows = toRows(points);
  const getDistance = (row: number[]): number =>
    1 - Math.max(...indices.map((index) => computeCosine(row, rows[index])));
  return {
    loss: rows.reduce((sum, row) => sum + getDistance(row), 0) / rows.length,
    checksum: indices.reduce((sum, index, position) => sum + index * (position + 1), 0),
  };
}

function createContender(method: SelectionMethod): Contender<Input> {
  return async ({ points, scores, k }, { time, threads }) => {
    const options = { k, method, threads, ...(method === 'mmr' && { scores, lambda: LAMBDA }) };
    const { indices } = await time(() => selectExemplars(points, { ...options, metric: 'cosine' }));
    return describePicks(points, indices);
  };
}

const langChain: Contender<Input> = async ({ points, query, k }, { time }) => {
  const { maximalMarginalRelevance } = createRequire(import.meta.url)('@langchain/core/utils/math');
  const rows = toRows(points);
  return describePicks(points, await time(() => maximalMarginalRelevance(query, rows, LAMBDA, k)));
};

const createPyversity = (strategy: string, diversity: number) =>
  python('selection.py', 'run_pyversity', { strategy, diversity });

function createCases(count: number, k: number): Case[] {
  const size = `${k} of ${count.toLocaleString('en-US')} × 384`;
  const input = () => searchGlosses(count, k);
  return [
    benchCase({
      name: `mmr, ${size}`,
      input,
      contenders: {
        exemplars: createContender('mmr'),
        pyversity: createPyversity('mmr', 1 - LAMBDA),
        LangChain: langChain,
      },
      agree: { checksum: 0 },
    }),
    benchCase({
      name: `coverage, ${size}`,
      input,
      contenders: {
        exemplars: createContender('coverage'),
        // It maximizes a concave sum of similarities, and so picks other rows.
        pyversity: createPyversity('cover', 1),
        apricot: python('selection.py', 'run_apricot'),
        numpy: python('selection.py', 'run_numpy_greedy'),
      },
      // In float32, the peers may break a tie the other way.
      noHigher: { loss: 1e-3 },
    }),
  ];
}

function createRadiusCase(rowCount: number, radius: number, slow = false): Case {
  return benchCase({
    name: `radius ${radius}, ${rowCount.toLocaleString('en-US')} × 384`,
    input: () => ({ points: head(glossEmbeddings(), rowCount), radius }),
    contenders: {
      async exemplars({ points }, { time, threads }) {
        const { indices, distances } = await time(() =>
          selectExemplars(points, { radius, metric: 'cosine', threads }),
        );
        if (distances.some((distance) => !(distance <= radius))) throw new Error('uncovered row');
        return { exemplars: indices.length };
      },
      numpy: python('selection.py', 'search_threshold'),
    },
    noHigher: { exemplars: 0 },
    slow,
  });
}

export const cases = [
  ...createCases(200, 10),
  ...createCases(5000, 50),
  createRadiusCase(50_000, 0.1),
  createRadiusCase(50_000, 0.3),
  createRadiusCase(50_000, 0.5, true),
  createRadiusCase(25_000, 0.1, true),
];
