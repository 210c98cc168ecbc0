// Textbook distances between strings, sets and series, and seeded inputs for each.
import { range } from '../selection/oracle.js';

export function computeLevenshtein(first, second) {
  const [a, b] = [first, second].map((text) => Array.from(text, (symbol) => symbol.codePointAt(0)));
  const row = Int32Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const cost = Math.min(diagonal + (a[i] === b[j] ? 0 : 1), row[j] + 1, row[j + 1] + 1);
      diagonal = row[j + 1];
      row[j + 1] = cost;
    }
  }
  return row[b.length];
}

export function computeJaccard(first, second) {
  const [a, b] = [new Set(first), new Set(second)];
  const shared = [...a].filter((token) => b.has(token)).length;
  const union = a.size + b.size - shared;
  return union === 0 ? 0 : (union - shared) / union;
}

export function computeDtw(a, b, window = Infinity) {
  const low = Math.min(b.length - a.length, 0) - window;
  const high = Math.max(b.length - a.length, 0) + window;
  let previous = new Float64Array(b.length + 1).fill(Infinity, 1);
  for (let i = 0; i < a.length; i++) {
    const row = new Float64Array(b.length + 1).fill(Infinity);
    for (let j = Math.max(i + low, 0); j < b.length && j <= i + high; j++) {
      row[j + 1] = (a[i] - b[j]) ** 2 + Math.min(previous[j], previous[j + 1], row[j]);
    }
    previous = row;
  }
  return Math.sqrt(previous[b.length]);
}

/** Lists in a few families, each a copy of an earlier one with up to `maxEdits` edits. */
function createFamilies(random, count, createRoot, createElement, maxEdits) {
  const lists = [];
  while (lists.length < count) {
    const list = lists.length < 3 || random.nextInt(5) === 0 ? createRoot() : random.pick(lists);
    const copy = [...list];
    for (let edits = random.nextInt(maxEdits + 1); edits > 0; edits--) {
      const inserted = range(random.nextInt(2)).map(createElement);
      copy.splice(random.nextInt(copy.length + 1), random.nextInt(2), ...inserted);
    }
    lists.push(copy);
  }
  return lists;
}

export function createStrings(random, count, alphabet, lengths, maxEdits = 3) {
  const symbols = [...alphabet];
  const createSymbol = () => random.pick(symbols);
  const createRoot = () => range(random.pick(lengths)).map(createSymbol);
  const lists = createFamilies(random, count, createRoot, createSymbol, maxEdits);
  return lists.map((list) => list.join(''));
}

/** Arrays with repeated tokens, of which the low numbers are the most frequent. */
export function createTokenLists(random, count, tokenCount, maxSize) {
  const createToken = () => Math.floor(tokenCount * random.uniform() ** 3);
  const createRoot = () => range(random.nextInt(maxSize + 1)).map(createToken);
  return createFamilies(random, count, createRoot, createToken, 3);
}

export function createSeries(random, count, lengths) {
  return range(count).map(() => {
    let value = 2 * random.nextInt(4);
    return range(random.pick(lengths)).map(() => {
      value += 0.4 * random.normal();
      return value;
    });
  });
}

export function toBitRows(lists, bitCount) {
  return lists.map((list) => {
    const bytes = new Uint8Array(bitCount / 8);
    for (const bit of list) bytes[bit >> 3] |= 0x80 >> (bit & 7);
    return bytes;
  });
}

const CJK = String.fromCodePoint(...range(600).map((index) => 0x4e00 + index));

const stringCase = (alphabet, lengths, maxEdits?) => (random, count) => ({
  items: createStrings(random, count, alphabet, lengths, maxEdits),
  options: { metric: 'levenshtein' },
  distance: computeLevenshtein,
});

const seriesCase = (lengths, window?) => (random, count) => ({
  items: createSeries(random, count, lengths),
  options: { metric: 'dtw', window },
  distance: (a, b) => computeDtw(a, b, window),
});

const GENERATORS = {
  'short strings': stringCase('abcde', range(12)),
  'strings at the lane widths': stringCase('ab', [0, 15, 16, 17, 31, 32, 33, 63, 64, 65], 2),
  'astral and rare code points': stringCase(`😀😁𝒜é${CJK}`, range(20)),
  'small sets': (random, count) => ({
    items: createTokenLists(random, count, 12, 5).map((list) => new Set(list)),
    options: { metric: 'jaccard' },
    distance: computeJaccard,
  }),
  'arrays of words': (random, count) => ({
    items: createTokenLists(random, count, 3000, 20).map((list) => list.map((n) => `w${n}`)),
    options: { metric: 'jaccard' },
    distance: computeJaccard,
  }),
  bits: (random, count) => {
    const lists = createTokenLists(random, count, 584, 24);
    const options = { metric: 'jaccard', dtype: 'bit' };
    return { items: toBitRows(lists, 584), values: lists, options, distance: computeJaccard };
  },
  'series of one length': seriesCase([16]),
  'series of one length in a window': seriesCase([20], 6),
  'series of unequal lengths': seriesCase([1, 2, 9, 14, 25, 30]),
  'series of unequal lengths in a window': seriesCase([1, 5, 12, 13, 20], 2),
  'series without warping': seriesCase([7, 8], 0),
};

export const CASE_NAMES = Object.keys(GENERATORS);

/** `count` items, the options that name their metric, and all their distances. */
export function createCase(name, random, count) {
  const { items, values = items, options, distance } = GENERATORS[name](random, count);
  return { items, options, matrix: computeMatrix(values, distance) };
}

export function computeMatrix(items, distance) {
  const lower = items.map((a, i) => range(i).map((j) => distance(a, items[j])));
  return lower.map((row, i) => [...row, 0, ...lower.slice(i + 1).map((later) => later[i])]);
}
