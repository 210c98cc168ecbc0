// The whole default call on sentence embeddings, at the sizes of a request.
import { type ArchetypeOptions, archetypes } from 'exemplars';
import {
  type Bench,
  benchCase,
  type Case,
  glossEmbeddings,
  head,
  type Points,
  python,
} from '../index.js';

function createContender(options: ArchetypeOptions) {
  return async ({ points, k }: { points: Points; k: number }, { time, threads }: Bench) => {
    const { rss } = await time(() => archetypes(points, { ...options, k, threads }));
    return { rss };
  };
}

function createCase(rowCount: number, columnCount: 384 | 768): Case {
  const k = rowCount === 50 ? 5 : 10;
  return benchCase({
    name: `${rowCount.toLocaleString('en-US')} × ${columnCount}, k = ${k}`,
    input: () => ({ points: head(glossEmbeddings(columnCount), rowCount), k }),
    cap: 600,
    slow: rowCount > 1000,
    noHigher: { rss: 1e-3 },
    contenders: {
      exemplars: createContender({}),
      'exemplars, 2 restarts': createContender({ restarts: 2 }),
      SPAMS: python('archetypes.py', 'spams'),
    },
  });
}

export const cases = [50, 200, 1000, 5000].flatMap((rowCount) => [
  createCase(rowCount, 384),
  createCase(rowCount, 768),
]);
