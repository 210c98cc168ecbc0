// Robust fits, archetypoids, the bootstrap, and the choice of k.
import { readFileSync } from 'node:fs';
import { type ArchetypeOptions, archetypes, kMedoids } from 'exemplars';
import { archetypeTable } from '../data/archetypes.js';
import { appendOutliers, computeCornerError, plantCorners } from '../data/corners.js';
import {
  type Answer,
  type Bench,
  benchCase,
  type Case,
  gaussian,
  glossEmbeddings,
  head,
  type Points,
  python,
  readGlossTopics,
  standardize,
  toRows,
  uniform,
} from '../index.js';

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const method = 'archetypoids';

/** A case that counts successes, and times nothing. */
function createAccuracyCase(
  name: string,
  measure: (threads: number) => Promise<Answer>,
  slow = false,
): Case {
  return benchCase({
    name,
    slow,
    input: () => ({}),
    contenders: { exemplars: (_, { threads }) => measure(threads) },
  });
}

async function countSuccesses<Trial>(
  trials: Trial[],
  isSuccess: (trial: Trial) => Promise<boolean>,
): Promise<string> {
  let count = 0;
  for (const trial of trials) count += Number(await isSuccess(trial));
  return `${count} of ${trials.length}`;
}

function createContender(options: ArchetypeOptions = {}) {
  return async (
    { points, k, corners }: { points: Points; k: number; corners?: Points },
    { time, threads }: Bench,
  ): Promise<Answer> => {
    const model = await time(() => archetypes(points, { ...options, k, threads }));
    const displacements = model.stability?.map(({ displacement }) => displacement.toFixed(2));
    return {
      rss: model.rss,
      ...(corners && { error: computeCornerError(corners, model.archetypes.toArray()) }),
      ...(displacements && { displacements: displacements.join(' ') }),
    };
  };
}

function createRobustAccuracy(n: number, d: number, k: number, noise: number): Case {
  return createAccuracyCase(
    `Robust accuracy, ${n} × ${d}, k = ${k}, noise ${noise}`,
    async (threads) => ({
      'within twice the clean error': await countSuccesses(SEEDS, async (seed) => {
        const { points, corners } = plantCorners(n, d, k, noise, seed);
        const clean = await archetypes(points, { k, threads });
        const robust = await archetypes(appendOutliers(points, seed), { k, robust: true, threads });
        const [cleanError, error] = [clean, robust].map((model) =>
          computeCornerError(corners, model.archetypes.toArray()),
        );
        return error <= 2 * cleanError;
      }),
    }),
  );
}

const cleanRowAccuracy = createAccuracyCase(
  'Robust fit of clean rows, 50 × 2, k = 3',
  async (threads) => ({
    'no outliers': await countSuccesses(SEEDS, async (seed) => {
      const model = await archetypes(uniform(50, 2, seed), { k: 3, robust: true, threads });
      return model.outliers?.length === 0;
    }),
  }),
);

function createRobustRace(n: number, hasPeer: boolean): Case {
  return benchCase({
    name: `Robust time, ${n} × 10, k = 5`,
    input() {
      const { points, corners } = plantCorners(n, 10, 5, 0.05);
      return { points: appendOutliers(points), clean: points, corners, k: 5 };
    },
    contenders: {
      exemplars: createContender({ robust: true }),
      'plain fit': createContender(),
      'plain fit, no outliers': (input, bench) =>
        createContender()({ ...input, points: input.clean }, bench),
      ...(hasPeer && { 'SPAMS, robust': python('archetypes.py', 'spams_robust') }),
    },
  });
}

const searchAccuracy = createAccuracyCase(
  'Archetypoids by search, against enumeration',
  async (threads) => ({
    optimal: await countSuccesses(SEEDS, async (seed) => {
      const [n, k] = seed % 2 ? [60, 3] : [34, 4];
      const points = gaussian(n, 2 + (seed % 5), seed);
      const fitWith = (maxEnumerationWork: number) =>
        archetypes(points, {
          k,
          method,
          threads,
          ...({ [Symbol.for('exemplars.tuning')]: { maxEnumerationWork } } as object),
        });
      return (await fitWith(0)).rss <= (1 + 1e-9) * (await fitWith(1e9)).rss;
    }),
  }),
);

function createArchetypoidRace(
  name: string,
  getPoints: () => Points,
  k: number,
  slow = true,
): Case {
  return benchCase({
    name: `Archetypoids of ${name}, k = ${k}`,
    input: () => ({ points: getPoints(), k }),
    slow,
    cap: 600,
    noHigher: { rss: 1e-9 },
    contenders: {
      exemplars: createContender({ method }),
      ADA: python('archetypes.py', 'archetypoids'),
    },
  });
}

function createOverheadCase(
  name: string,
  getPoints: () => Points,
  k: number,
  options: ArchetypeOptions,
): Case {
  return benchCase({
    name: `${name}, k = ${k}`,
    input: () => ({ points: getPoints(), k }),
    contenders: {
      'exemplars, plain fit': createContender(),
      'with the option': createContender(options),
    },
  });
}

function createChoiceAccuracy(d: number, noise: number): Case {
  return createAccuracyCase(
    `Choice of k, 600 × ${d}, noise ${noise}`,
    async (threads) => {
      const trials = [3, 4, 5, 6, 7, 8].flatMap((k) =>
        [
          { min: 1, max: 10 },
          { min: 2, max: k },
          { min: k, max: 11 },
        ].map((range) => ({ k, range })),
      );
      return {
        right: await countSuccesses(trials, async ({ k, range }) => {
          const { points } = plantCorners(600, d, k, noise, 100 * k + range.min + range.max);
          // The tolerance shortens the fits of the curve, and has no effect on the choice.
          return (await archetypes(points, { k: range, tolerance: 1e-2, threads })).k === k;
        }),
      };
    },
    true,
  );
}

const readSkel = (): Points => standardize(archetypeTable('skel'));
const skelChoice = createAccuracyCase('Choice of k on skel', async (threads) => {
  const choices = new Set<number>();
  for (const min of [1, 2, 3]) {
    for (const max of [3, 4, 6, 10, 15]) {
      choices.add((await archetypes(readSkel(), { k: { min, max }, tolerance: 1e-2, threads })).k);
    }
  }
  return { 'chosen in 15 ranges': [...choices].join(', ') };
});

function createStructureCase(
  name: string,
  getRows: (seed: number) => object[],
  metric: 'cosine' | 'euclidean' | 'gower' | 'hamming' = 'euclidean',
  slow = false,
): Case {
  return createAccuracyCase(
    `hasStructure of ${name}`,
    async (threads) => ({
      true: await countSuccesses(SEEDS, async (seed) => {
        const model = await kMedoids(getRows(seed), {
          k: { min: 2, max: 8 },
          metric,
          seed,
          threads,
        });
        return model.hasStructure === true;
      }),
    }),
    slow,
  );
}

function createNoiseCases(
  name: string,
  generate: (n: number, d: number, seed: number) => Points,
): Case[] {
  return [2, 10].flatMap((d) => {
    const getRows = (seed: number) => toRows(generate(400, d, seed));
    const getCorrelatedRows = (seed: number) => {
      const mixing = toRows(gaussian(d, d, ~seed));
      return getRows(seed).map((row) =>
        mixing.map((factors) => factors.reduce((sum, factor, c) => sum + factor * row[c], 0)),
      );
    };
    return [
      createStructureCase(`${name} noise, 400 × ${d}`, getRows),
      createStructureCase(`correlated ${name} noise, 400 × ${d}`, getCorrelatedRows),
    ];
  });
}

/** Independent columns of 0, 1 or 2. */
const drawCodes = (seed: number): number[][] =>
  toRows(uniform(400, 3, seed)).map((row) => row.map((value) => Math.floor(3 * value)));

function drawMixedNoise(seed: number): object[] {
  const numbers = toRows(uniform(400, 2, ~seed));
  return drawCodes(seed).map((codes, row) => ({
    ...[...codes.map((code) => 'abc'[code]), ...numbers[row]],
  }));
}

const drawLognormal = (seed: number): number[][] =>
  toRows(gaussian(400, 4, seed)).map((row) => row.map((value, c) => 10 ** c * Math.exp(value)));

function readPenguins(): Points {
  const file = new URL('../../node_modules/vega-datasets/data/penguins.json', import.meta.url);
  const rows = (JSON.parse(readFileSync(file, 'utf8')) as object[])
    .map((penguin) => Object.values(penguin).slice(2, 6))
    .filter(([length]) => length);
  return { data: Float64Array.from(rows.flat()), shape: [rows.length, 4] };
}

/** WordNet's nouns for animals, parts of the body, food, people and plants. */
const TOPICS = [5, 8, 13, 18, 20];

function createTopicCase(rowsPerTopic: number): Case {
  let byTopic: number[][][] | undefined;
  const readTopics = (): number[][][] => {
    const {
      data,
      shape: [, d],
    } = glossEmbeddings();
    const topics = readGlossTopics();
    return TOPICS.map((topic) =>
      topics.flatMap((other, row) =>
        other === topic ? [Array.from(data.subarray(row * d, (row + 1) * d))] : [],
      ),
    );
  };
  const getRows = (seed: number): number[][] => {
    byTopic ??= readTopics();
    return byTopic.flatMap((rows) => rows.slice(30 * seed, 30 * seed + rowsPerTopic));
  };
  return createStructureCase(`5 topics of ${rowsPerTopic} embeddings`, getRows, 'cosine', true);
}

const plantPoints = (n: number) => (): Points => plantCorners(n, 10, 5, 0.1).points;

export const cases = [
  createRobustAccuracy(1000, 10, 5, 0.05),
  createRobustAccuracy(1000, 12, 8, 0.02),
  createRobustAccuracy(500, 4, 4, 0.2),
  cleanRowAccuracy,
  createRobustRace(2000, true),
  createRobustRace(10_000, true),
  createRobustRace(100_000, false),
  searchAccuracy,
  createArchetypoidRace('100 mixtures', () => plantCorners(100, 10, 4, 0.1).points, 4, false),
  createArchetypoidRace('150 rows of skel', () => head(readSkel(), 150), 4),
  createArchetypoidRace('skel', readSkel, 3),
  createOverheadCase('Archetypoids of 100000 × 10', plantPoints(100_000), 5, { method }),
  createOverheadCase('20 refits of 50000 × 10', plantPoints(50_000), 5, { bootstrap: 20 }),
  createOverheadCase('20 refits of Ijcnn1', () => archetypeTable('ijcnn1'), 10, { bootstrap: 20 }),
  createOverheadCase('20 refits of 500 × 10', plantPoints(500), 5, { bootstrap: 20 }),
  createOverheadCase('20 refits of skel', readSkel, 3, { bootstrap: 20 }),
  ...[0.02, 0.1, 0.3].flatMap((noise) => [10, 20].map((d) => createChoiceAccuracy(d, noise))),
  skelChoice,
  ...createNoiseCases('uniform', uniform),
  ...createNoiseCases('Gaussian', gaussian),
  createStructureCase('independent codes, euclidean', drawCodes),
  createStructureCase('independent codes, hamming', drawCodes, 'hamming'),
  createStructureCase('independent categories and numbers', drawMixedNoise, 'gower'),
  createStructureCase('independent lognormal columns', drawLognormal),
  createStructureCase('the penguins', () => toRows(readPenguins())),
  createStructureCase('the penguins, standardized', () => toRows(standardize(readPenguins()))),
  createTopicCase(10),
  createTopicCase(50),
];
