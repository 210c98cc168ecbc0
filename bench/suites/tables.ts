// Tables of mixed and missing cells, and the overhead of a `distance` function.
import { groupMedoids, kMedoids, medoid } from 'exemplars';
import { benchCase, blobs, type Case, type Points, python, random, toRows } from '../index.js';

/** Categories are integer codes, as the peer takes them. */
interface Input {
  rows: Points<Float64Array>;
  categorical: boolean[];
}

const NUMERIC_COLUMNS = 6;
const CATEGORY_COUNTS = [2, 3, 8, 40];
const SEGMENT_COUNT = 8;

/** Overlapping segments. Each has its own centre, and its own mode in each categorical column. */
function createCustomers(rowCount: number, missingShare = 0): Input {
  const next = random(rowCount);
  const categorical = [...Array(NUMERIC_COLUMNS).fill(false), ...CATEGORY_COUNTS.map(() => true)];
  const width = categorical.length;
  const centres = Array.from({ length: SEGMENT_COUNT * width }, next);
  const data = new Float64Array(rowCount * width);
  for (let row = 0; row < rowCount; row++) {
    const segment = Math.floor(next() * SEGMENT_COUNT);
    for (let column = 0; column < width; column++) {
      const centre = centres[segment * width + column];
      const value = categorical[column]
        ? Math.floor((next() < 0.6 ? centre : next()) * CATEGORY_COUNTS[column - NUMERIC_COLUMNS])
        : 10 ** column * (1 + centre + next() * next());
      data[row * width + column] = next() < missingShare ? Number.NaN : value;
    }
  }
  return { rows: { data, shape: [rowCount, width] }, categorical };
}

/** Records of numbers and strings, as an application has them. */
function toRecords({ rows, categorical }: Input): object[] {
  const toCell = (value: number, column: number) =>
    Number.isNaN(value) ? null : categorical[column] ? `level ${value}` : value;
  return toRows(rows).map((row) =>
    Object.fromEntries(row.map((value, column) => [`column${column}`, toCell(value, column)])),
  );
}

const formatRows = (count: number): string => `${count.toLocaleString('en-US')} rows`;

function createMedoidCase(rowCount: number, missingShare = 0): Case {
  return benchCase({
    name: `gower medoid, ${formatRows(rowCount)}${missingShare ? ', 5% missing' : ''}`,
    input: () => createCustomers(rowCount, missingShare),
    contenders: {
      async exemplars(input, { time, threads }) {
        const records = toRecords(input);
        const { index, energy } = await time(() => medoid(records, { metric: 'gower', threads }));
        return { index, energy };
      },
      ...(rowCount <= 10_000 && { gower: python('tables.py', 'find_medoid') }),
    },
    agree: { index: 0, energy: 1e-6 },
  });
}

function createClusteringCase(rowCount: number, k: number): Case {
  return benchCase({
    name: `gower k = ${k}, ${formatRows(rowCount)}`,
    input: () => createCustomers(rowCount),
    contenders: {
      async exemplars(input, { time, threads }) {
        const records = toRecords(input);
        const { loss } = await time(() => kMedoids(records, { k, metric: 'gower', threads }));
        return { loss };
      },
      ...(rowCount <= 10_000 && {
        'gower + FasterPAM': python('tables.py', 'run_fasterpam', { k }),
      }),
    },
    noHigher: { loss: 1e-6 },
  });
}

const GROUP_COUNT = 500;
const measure = (a: number[], b: number[]): number => Math.hypot(...a.map((x, j) => x - b[j]));

const tinyGroups = benchCase({
  name: `distance function, ${GROUP_COUNT} groups of 6`,
  input: () => ({ items: toRows(blobs(6 * GROUP_COUNT, 8, 4)) }),
  contenders: {
    async exemplars({ items }, { time }) {
      const labels = items.map((_, index) => index % GROUP_COUNT);
      const groups = await time(() => groupMedoids(items, labels, { distance: measure }));
      return { energy: [...groups.values()].reduce((sum, { energy }) => sum + energy, 0) };
    },
    async 'plain loop'({ items }, { time }) {
      const sumEnergies = (): number => {
        const groups = Array.from({ length: GROUP_COUNT }, (): number[][] => []);
        for (const [index, item] of items.entries()) groups[index % GROUP_COUNT].push(item);
        const getEnergy = (a: number[], _: number, group: number[][]): number =>
          group.reduce((sum, b) => sum + (a === b ? 0 : measure(a, b)), 0) / group.length;
        return groups.reduce((sum, group) => sum + Math.min(...group.map(getEnergy)), 0);
      };
      return { energy: await time(sumEnergies) };
    },
  },
  agree: { energy: 1e-12 },
});

export const cases = [
  createClusteringCase(10_000, 5),
  createClusteringCase(100_000, 5),
  ...[10_000, 250_000, 1_000_000].map((rowCount) => createMedoidCase(rowCount)),
  createMedoidCase(1_000_000, 0.05),
  tinyGroups,
];
