// What a report costs: its time beside the fit's, its size, and its speed in Chromium.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { archetypes, kMedoids, medoid } from 'exemplars';
import { type Reportable, type ReportOptions, report } from 'exemplars/report';
import { findBrowser, launchBrowser } from '../../scripts/browsers.js';
import {
  type Answer,
  benchCase,
  markdownTable,
  type Points,
  type Results,
  random,
} from '../index.js';

type Options = { threads: number; metric?: 'haversine' };
type Fit = (points: Points, options: Options) => Promise<Reportable>;

const BROWSER_FIELDS = ['open, ms', 'open, CPU ms', 'search, ms', 'search, CPU ms'];
const CENTRE_COUNT = 12;
const CATEGORIES = ['north', 'south', 'east', 'west'];
const QUERIES = ['c', 'cus', 'customer 4', 'north 77', '31337', 'no such row'];

/** Runs in the page: the time from an input event to the table's new layout. */
const TIME_SEARCH = `((query) => {
  const [input, start] = [document.querySelector('[type=search]'), performance.now()];
  input.value = query;
  input.dispatchEvent(new Event('input'));
  document.body.getBoundingClientRect();
  return performance.now() - start;
})`;
/** Runs in the page: the time from the navigation to the first frame with the table in it. */
const TIME_OPENING = `new Promise((resolve) => {
  const poll = () => document.querySelector('.finder table')
    ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))
    : setTimeout(poll);
  poll();
})`;

/** Overlapping blobs, with values that are also valid coordinates. */
function createBlobs(rows: number, columns: number): Points<Float32Array> {
  const next = random(rows + columns);
  const centres = Array.from({ length: CENTRE_COUNT * columns }, () => 80 * next() - 40);
  const data = new Float32Array(rows * columns).map(
    (_, index) => centres[index % centres.length] + 30 * (next() + next() - 1),
  );
  return { data, shape: [rows, columns] };
}

async function measureInBrowser(page: string): Promise<Answer> {
  if (!findBrowser('chromium')) return {};
  const directory = mkdtempSync(join(tmpdir(), 'exemplars-report-'));
  const browser = await launchBrowser('chromium');
  try {
    const file = join(directory, 'page.html');
    writeFileSync(file, page);
    const tab = await browser.newPage();
    const session = await tab.createCDPSession();
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const getCpuMs = async (): Promise<number> => {
      const { metrics } = await session.send('Performance.getMetrics');
      return 1000 * Number(metrics.find(({ name }) => name === 'TaskDuration')?.value);
    };
    await tab.setViewport({ width: 1280, height: 800 });
    await tab.goto(pathToFileURL(file).href);
    const openMs = Number(await tab.evaluate(TIME_OPENING));
    const openCpuMs = await getCpuMs();
    let [searchMs, searchCpuMs] = [0, 0];
    for (const query of QUERIES) {
      const startCpuMs = await getCpuMs();
      searchMs = Math.max(searchMs, Number(await tab.evaluate(`${TIME_SEARCH}('${query}')`)));
      searchCpuMs = Math.max(searchCpuMs, (await getCpuMs()) - startCpuMs);
    }
    const times = [openMs, openCpuMs, searchMs, searchCpuMs].map(Math.round);
    return Object.fromEntries(BROWSER_FIELDS.map((field, index) => [field, times[index]]));
  } finally {
    await browser.close();
    rmSync(directory, { recursive: true });
  }
}

function createCase(
  name: string,
  rows: number,
  columns: number,
  analyze: Fit,
  metric?: 'haversine',
) {
  return benchCase({
    name: `${name}, ${rows.toLocaleString('en-US')} × ${columns}`,
    input: () => ({ points: createBlobs(rows, columns) }),
    contenders: {
      // One call of each, with no warm-up, as on the command line.
      async exemplars({ points }, { threads }) {
        const labels: ReportOptions['labels'] = {
          name: Array.from({ length: rows }, (_, row) => `Customer ${row}`),
          region: Array.from({ length: rows }, (_, row) => CATEGORIES[row % CATEGORIES.length]),
        };
        const options = metric ? { threads, metric } : { threads };
        const fitStart = performance.now();
        const result = await analyze(points, options);
        const reportStart = performance.now();
        const page = await report(result, points, { ...options, labels });
        const reportMs = performance.now() - reportStart;
        return {
          seconds: reportMs / 1000,
          'fit, ms': Math.round(reportStart - fitStart),
          'report, ms': Math.round(reportMs),
          'size, MB': Number((Buffer.byteLength(page) / 1e6).toFixed(2)),
          ...(await measureInBrowser(page)),
        };
      },
    },
  });
}

const fitArchetypes =
  (k: number): Fit =>
  (points, { threads }) =>
    archetypes(points, { threads, k });
const fitClusters =
  (k: number): Fit =>
  (points, options) =>
    kMedoids(points, { ...options, k });
const findMedoid: Fit = (points, options) => medoid(points, options);

export const cases = [
  createCase('5 archetypes', 1e6, 10, fitArchetypes(5)),
  createCase('8 clusters', 1e6, 10, fitClusters(8)),
  createCase('Medoid', 1e6, 10, findMedoid),
  createCase('30 clusters on a map', 1e6, 2, fitClusters(30), 'haversine'),
  createCase('10 archetypes', 50_000, 384, fitArchetypes(10)),
  createCase('20 clusters', 50_000, 384, fitClusters(20)),
  createCase('Medoid', 50_000, 384, findMedoid),
  createCase('30 archetypes', 2000, 384, fitArchetypes(30)),
];

export function summarize(results: Results): void {
  const fields = ['fit, ms', 'report, ms', 'size, MB', ...BROWSER_FIELDS];
  const rows = Object.entries(results).map(([name, { exemplars }]) => [
    name,
    ...fields.map((field) => exemplars?.answer[field]?.toLocaleString('en-US') ?? ''),
  ]);
  console.log(`${markdownTable(['', ...fields], rows)}\n`);
}
