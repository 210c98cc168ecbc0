// The experiment of Mair and Brefeld (2019): what a fit on a coreset alone loses, and what it saves.
import { type ArchetypeOptions, archetypes, type CoresetMethod } from 'exemplars';
import { archetypeTable } from '../data/archetypes.js';
import { type Bench, benchCase, type Points, type Results, writeChart } from '../index.js';

const K = 25;
const SEEDS = 10;
const SIZES = [1000, 5000, 8000];
const METHODS: CoresetMethod[] = ['uniform', 'lightweight', 'sensitivity', 'absolute'];
const TABLES = { Ijcnn1: 'ijcnn1', Covertype: 'covertype-286k' };
/** Loose enough to leave out most of the search, as the paper has none. */
const TOLERANCE = 1e-3;
const ALL_ROWS = 'exemplars, all rows';

/** The paper's excess RSS on Ijcnn1 in percent, in the order of METHODS. */
const PUBLISHED = { 1000: [7.9, 8.9, 9.4, 8.5], 5000: [4.5, 3.9, 5.1, 4.0] };

const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

async function overSeeds(points: Points, options: ArchetypeOptions) {
  const start = performance.now();
  const rss: number[] = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    rss.push((await archetypes(points, { ...options, k: K, tolerance: TOLERANCE, seed })).rss);
  }
  return { rss, seconds: (performance.now() - start) / 1000 / SEEDS };
}

async function allRows({ points }: { points: Points }, { threads }: Bench) {
  const { rss, seconds } = await overSeeds(points, { threads });
  return { rss: mean(rss), seconds };
}

function onCoreset(method: CoresetMethod, size: number) {
  return async ({ points }: { points: Points }, { threads, earlier }: Bench) => {
    const { rss, seconds } = await overSeeds(points, { coreset: { size, method }, threads });
    const excess = rss.map((value) => 100 * (value / Number(earlier[ALL_ROWS]?.answer.rss) - 1));
    const average = mean(excess);
    const error = Math.sqrt(mean(excess.map((value) => (value - average) ** 2)) / (SEEDS - 1));
    return { rss: mean(rss), seconds, 'excess %': average, 'standard error': error };
  };
}

const runs = METHODS.flatMap((method) =>
  SIZES.map((size) => ({ method, size, label: `exemplars, ${method} ${size}` })),
);

export const cases = Object.entries(TABLES).map(([name, file]) =>
  benchCase({
    name,
    slow: true,
    input: () => ({ points: archetypeTable(file) }),
    contenders: {
      [ALL_ROWS]: allRows,
      ...Object.fromEntries(
        runs.map(({ label, method, size }) => [label, onCoreset(method, size)]),
      ),
    },
  }),
);

export async function summarize(results: Results): Promise<void> {
  if (!Object.keys(TABLES).every((name) => runs.every(({ label }) => results[name]?.[label])))
    return;
  const measured = Object.keys(TABLES).flatMap((table) =>
    runs.map(({ method, size, label }) => {
      const { answer, seconds } = results[table][label];
      return { table, method, size, seconds, excess: answer['excess %'], from: 'measured' };
    }),
  );
  const published = Object.entries(PUBLISHED).flatMap(([size, row]) =>
    row.map((excess, at) => ({
      table: 'Ijcnn1',
      method: METHODS[at],
      size: Number(size),
      excess,
      from: 'paper',
    })),
  );
  const panel = (table: string, field: string, title: string) => ({
    title: table,
    width: 280,
    height: 180,
    data: {
      values: [...measured, ...published].filter((row) => row.table === table && field in row),
    },
    mark: { type: 'line', point: true } as const,
    encoding: {
      x: { field: 'size', type: 'quantitative', title: 'coreset size m', axis: { values: SIZES } },
      y: { field, type: 'quantitative', title },
      color: { field: 'method', type: 'nominal', title: 'sampler' },
      strokeDash: { field: 'from', type: 'nominal', title: null },
    } as const,
  });
  const row = (field: string, title: string) => ({
    hconcat: Object.keys(TABLES).map((table) => panel(table, field, title)),
  });
  await writeChart('coresets.svg', {
    background: 'white',
    vconcat: [row('excess', 'excess RSS on all rows (%)'), row('seconds', 'seconds for a call')],
  });
}
