import { kMedoids, type MedoidOptions, medoid, type Points, selectExemplars } from 'exemplars';
import * as data from '../data/sequences.js';
import { benchCase, type Case, type Contender, python } from '../index.js';

const peer = (name: string, options?: object) => python('sequences.py', name, options);

function createMedoidContender(options: MedoidOptions): Contender<{ items: Points }> {
  return async ({ items }, { time, threads }) => {
    const { index, energy, rowsComputed } = await time(() =>
      medoid(items, { ...options, threads }),
    );
    return { index, energy, rowsComputed };
  };
}

/** `exemplars, brute` compares the kernels alone: it computes every pair. */
function createMedoidCase(
  name: string,
  getItems: () => Points,
  metric: 'levenshtein' | 'dtw',
  slow = false,
): Case {
  return benchCase({
    name: `medoid, ${name}`,
    input: () => ({ items: getItems() }),
    contenders: {
      exemplars: createMedoidContender({ metric }),
      'exemplars, brute': createMedoidContender({ metric, method: 'brute' }),
      [metric === 'dtw' ? 'dtaidistance' : 'RapidFuzz']: peer('find_medoid', { metric }),
    },
    agree: { index: 0, energy: 1e-12 },
    cap: 300,
    slow,
  });
}

function createSeriesClusteringCase(name: string, count: number, slow = false): Case {
  return benchCase({
    name: `k = 8, ${name}`,
    input: () => ({ items: data.generateDailyCurves(count, 48), k: 8 }),
    contenders: {
      async exemplars({ items, k }, { time, threads }) {
        return { loss: (await time(() => kMedoids(items, { metric: 'dtw', k, threads }))).loss };
      },
      'dtaidistance, FasterPAM': peer('cluster', { method: 'dtw' }),
    },
    noHigher: { loss: 1e-3 },
    cap: 300,
    slow,
  });
}

const FINGERPRINT_SHAPE = [20_000, 1024] as const;

export const cases = [
  createMedoidCase('20,000 place names', () => data.listPlaceNames(20_000), 'levenshtein'),
  ...[400, 2000].flatMap((count) => {
    const [size, slow] = [count.toLocaleString('en-US'), count > 400];
    const name = (kind: string): string => `${size} ${kind} sequences of 1,000 letters`;
    return [
      createMedoidCase(name('random'), () => data.generateDna(count, 1000), 'levenshtein', slow),
      createMedoidCase(
        name('related'),
        () => data.generateDna(count, 1000, 50),
        'levenshtein',
        slow,
      ),
    ];
  }),
  benchCase({
    name: 'radius 2, 50,000 titles',
    input: () => ({ items: data.generateTitles(50_000), radius: 2 }),
    contenders: {
      async exemplars({ items, radius }, { time, threads }) {
        const options = { metric: 'levenshtein', radius, threads } as const;
        const { indices } = await time(() => selectExemplars(items, options));
        const checksum = indices.reduce((sum, index, rank) => sum + index * (rank + 1), 0);
        return { exemplars: indices.length, checksum };
      },
      RapidFuzz: peer('remove_duplicates'),
    },
    agree: { exemplars: 0, checksum: 0 },
  }),
  ...[1000, 4000].flatMap((count) => {
    const [name, slow] = [`${count.toLocaleString('en-US')} series of 48 points`, count > 1000];
    return [
      createMedoidCase(name, () => data.generateDailyCurves(count, 48), 'dtw', slow),
      createSeriesClusteringCase(name, count, slow),
    ];
  }),
  benchCase({
    name: 'k = 50, 20,000 fingerprints of 1,024 bits',
    input: () => ({ items: data.generateFingerprints(...FINGERPRINT_SHAPE), k: 50 }),
    contenders: {
      async exemplars({ items, k }, { time, threads }) {
        const options = { metric: 'jaccard', dtype: 'bit', k, threads } as const;
        const points = { data: items, shape: FINGERPRINT_SHAPE };
        return { loss: (await time(() => kMedoids(points, options))).loss };
      },
      'SimSIMD, FasterPAM': peer('cluster', { method: 'simsimd', shape: FINGERPRINT_SHAPE }),
      'BLAS, FasterPAM': peer('cluster', { method: 'blas', shape: FINGERPRINT_SHAPE }),
    },
    noHigher: { loss: 1e-3 },
  }),
];
