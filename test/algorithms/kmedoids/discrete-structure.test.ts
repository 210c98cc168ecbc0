import { describe, expect, it } from 'vitest';
import { KMedoidsModel, kMedoids } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';

const GOWER = { metric: 'gower' };
const HAMMING = { metric: 'hamming' };
const JACCARD = { metric: 'jaccard' };
const LEVENSHTEIN = { metric: 'levenshtein' };
const PRECOMPUTED = { metric: 'precomputed' };

const createList = (length, createEntry) => Array.from({ length }, (_, i) => createEntry(i));
const createSet = (length, createToken) => [...new Set(createList(length, createToken))];
const createString = ({ pick }, length, alphabet) =>
  createList(length, () => pick(alphabet)).join('');

/** Records whose first `categoryCount` columns are letters. */
const toRecords = (rows, categoryCount) =>
  rows.map((row) => ({ ...row.map((x, c) => (c < categoryCount ? 'abcd'[x] : x)) }));

/** Independent columns: first codes from 0 to 2, then uniform numbers. */
const createMixedNoise = ({ nextInt, uniform }, n, codeCount, numberCount) =>
  createRows(n, codeCount + numberCount, (_, c) => (c < codeCount ? nextInt(3) : uniform()));

const computeGowerMatrix = (rows) =>
  rows.map((a) =>
    rows.map((b) => a.reduce((sum, x, c) => sum + Math.min(1, Math.abs(x - b[c])), 0)),
  );

/** Three classes, whose rows keep each code of their class with a probability of 0.8. */
function createClasses({ nextInt, uniform }, d, levelCount) {
  const prototypes = createRows(3, d, () => nextInt(levelCount));
  return createRows(150, d, (i, c) =>
    uniform() < 0.8 ? prototypes[i % 3][c] : nextInt(levelCount),
  );
}

async function collectVerdicts(createItems, options, k = 3) {
  const verdicts = [];
  for (let seed = 0; seed < 5; seed++) {
    const items = createItems(createRandom(seed));
    const model = await kMedoids(items, { ...options, k: { min: k, max: k }, seed });
    verdicts.push(model.hasStructure);
  }
  return [...new Set(verdicts)];
}

describe('hasStructure of discrete data', () => {
  it.each([
    [
      'categories and numbers',
      (random) => toRecords(createMixedNoise(random, 200, 3, 2), 3),
      GOWER,
    ],
    [
      'one category and numbers',
      (random) => toRecords(createMixedNoise(random, 200, 1, 2), 1),
      GOWER,
    ],
    ['categories alone', (random) => toRecords(createMixedNoise(random, 200, 2, 0), 2), GOWER],
    ['few codes', (random) => createMixedNoise(random, 200, 3, 0), HAMMING],
    ['ratings', (random) => createMixedNoise(random, 200, 2, 0), {}],
    ['bits', ({ nextInt }) => createRows(200, 4, () => nextInt(2)), {}],
    [
      'indicators of categories',
      (random) =>
        createMixedNoise(random, 200, 2, 0).map((row) =>
          row.flatMap((code) => createList(3, (level) => Number(level === code))),
        ),
      {},
    ],
    [
      'numbers with missing cells',
      ({ normal, uniform }) =>
        createRows(200, 3, (_, c) => (uniform() < [0, 0.3, 0.95][c] ? Number.NaN : 9 + normal())),
      { allowMissing: true },
    ],
    [
      'tokens of uneven frequency',
      ({ nextInt, uniform }) =>
        createList(100, () => createSet(2 + nextInt(10), () => Math.floor(200 ** uniform()))),
      JACCARD,
    ],
    ['few tokens', ({ nextInt }) => createList(100, () => createSet(3, () => nextInt(5))), JACCARD],
    [
      'long strings',
      (random) => createList(100, () => createString(random, 12, 'ACGT')),
      LEVENSHTEIN,
    ],
  ])('is false for independent %s', async (_, createItems, options) => {
    expect(await collectVerdicts(createItems, options)).toEqual([false]);
  });

  it.each([
    ['categories', (random) => toRecords(createClasses(random, 6, 3), 6), GOWER],
    [
      'numbers beside an independent category',
      ({ nextInt, normal }) =>
        toRecords(
          createRows(150, 3, (i, c) => (c === 0 ? nextInt(3) : 10 * (i % 3) + normal())),
          1,
        ),
      GOWER,
    ],
    ['codes', (random) => createClasses(random, 12, 4), HAMMING],
    ['bits', (random) => createClasses(random, 16, 2), {}],
    ['ratings', (random) => createClasses(random, 8, 5), {}],
    [
      'sets',
      ({ nextInt }) => createList(100, (i) => createSet(8, () => 20 * (i % 3) + nextInt(30))),
      JACCARD,
    ],
    [
      'sets of bits',
      (random) => {
        const data = Uint8Array.from(createClasses(random, 9, 256).flat());
        return { data, shape: [150, 72], dtype: 'bit' };
      },
      JACCARD,
    ],
    [
      'strings',
      (random) => {
        const stems = createList(3, () => createString(random, 16, 'ACGT'));
        return createList(100, (i) => stems[i % 3] + createString(random, 2, 'ACGT'));
      },
      LEVENSHTEIN,
    ],
    [
      'series',
      ({ normal }) =>
        createRows(90, 20, (i, t) => Math.sin(((1 + (i % 3)) * t) / 3) + 0.3 * normal()),
      { metric: 'dtw' },
    ],
  ])('is true for classes of %s', async (_, createItems, options) => {
    expect(await collectVerdicts(createItems, options)).toEqual([true]);
  });

  it.each([
    [
      'a matrix of mixed noise',
      (random) => computeGowerMatrix(createMixedNoise(random, 80, 3, 2)),
      PRECOMPUTED,
      3,
    ],
    [
      'a matrix of codes',
      (random) => computeGowerMatrix(createMixedNoise(random, 80, 2, 0)),
      PRECOMPUTED,
      9,
    ],
    [
      'short strings',
      (random) => createList(80, () => createString(random, 3, 'AC')),
      LEVENSHTEIN,
      8,
    ],
  ])('is never true for %s', async (_, createItems, options, k) => {
    expect(await collectVerdicts(createItems, options, k)).not.toContain(true);
  });

  it('is absent for one discrete column, and the saved reason says why', async () => {
    const rows = createMixedNoise(createRandom(1), 100, 1, 0);
    const model = await kMedoids(rows, { k: { min: 2, max: 3 } });
    const restored = KMedoidsModel.fromJSON(JSON.stringify(model));
    expect(restored.hasStructure).toBeUndefined();
    expect(restored.kReason).toMatch(/It is unknown whether.*discrete noise/);
  });
});
