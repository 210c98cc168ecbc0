// The loss of kMedoids where a few rows decide it, over many seeds, against a planted solution.
import { kMedoids } from 'exemplars';
import { openPoints } from 'exemplars/io';
import {
  computePlantedLoss,
  type PlantedProblem,
  plantClusters,
  plantDistantSites,
  plantFillValues,
  plantHeavyTails,
  plantOneHot,
  restrictCandidates,
} from '../data/planted.js';
import { writePointsFile } from '../data/stored.js';
import { type Answer, benchCase, type Case, markdownTable, type Results } from '../index.js';

const SEED_COUNT = Number(process.env.SEED_COUNT ?? 50);
const REFERENCE_FIT_COUNT = 5;
const TOLERANCE = 0.01;

/**
 * Both sides of each row count at which the search changes: float32 (for 16 columns), cut costs, a
 * first search on a sample, shortlists, and a coreset. The last is far past all of them.
 */
const ROW_COUNTS = [512, 513, 1024, 1025, 1706, 1707, 2048, 2049, 65_536, 65_537, 300_000];
/** A file with fewer rows is read into memory, unless it has over 2²³ values. */
const MAX_GATHERED_ROWS = 65_536;

type Plant = (rowCount: number) => PlantedProblem;

const repeat = (count: number, scale: number): number[] => Array(count).fill(scale);
const plantRareClusters: Plant = (n) => plantClusters([n, 16], 10, 30, repeat(5, 1000));

const FAMILIES: Record<string, [Plant, number[]?]> = {
  'Far rows': [(n) => plantClusters([n, 16], 15, 1, repeat(10, 1e6))],
  'Rare clusters': [plantRareClusters],
  'Rare clusters, each worth 2% of the loss': [
    (n) => plantClusters([n, 16], 10, 30, repeat(5, Math.max(n / 1500, 5))),
  ],
  'Rare clusters at five scales': [
    (n) => plantClusters([n, 4], 8, 5, [1e4, 1e8, 1e12, 1e20, 1e40]),
  ],
  'Rare clusters, all rows as candidates': [
    (n) => restrictCandidates(plantRareClusters(n), () => true),
  ],
  'Rare clusters, a seventh of the rows as candidates': [
    (n) => restrictCandidates(plantRareClusters(n), (row) => row % 7 === 0 || row < 5),
    [2048, 2049, 8192 * 7 - 28, 8192 * 7 - 21, 65_536, 65_537, 300_000],
  ],
  'Fill values of 999999999': [(n) => plantFillValues(n, 999_999_999)],
  'Fill values of 3.4e38': [(n) => plantFillValues(n, 3.4e38)],
  'Cauchy rows': [(n) => plantHeavyTails(n, 15)],
  'A city and five distant sites': [plantDistantSites],
  'Far rows in 200 columns': [
    (n) => plantClusters([n, 200], 8, 1, repeat(5, 1e9)),
    [2048, 2049, 41_943, 41_944],
  ],
  'Far rows, k = 400': [(n) => plantClusters([n, 2], 400, 1, repeat(200, 1e6)), [80_000, 80_001]],
  'One-hot rows': [(n) => plantOneHot([n, 200], 100), [2048, 2049, 65_536, 100_000]],
};

async function runSeeds(
  problem: PlantedProblem,
  isFile: boolean,
  threads: number,
): Promise<Answer> {
  const plantedLoss = await computePlantedLoss(problem, REFERENCE_FIT_COUNT);
  await using file = isFile ? await openPoints(writePointsFile(problem.points)) : undefined;
  const ratios: number[] = [];
  const start = performance.now();
  for (let seed = 0; seed < SEED_COUNT; seed++) {
    const { loss } = await kMedoids(file ?? problem.points, { ...problem.options, seed, threads });
    ratios.push(loss / plantedLoss);
  }
  const missCount = ratios.filter((ratio) => !(ratio <= 1 + TOLERANCE)).length;
  const worst = Math.max(...ratios);
  if (missCount > 0) throw new Error(`${missCount} seeds missed; the worst ratio is ${worst}`);
  return { seconds: (performance.now() - start) / 1000 / SEED_COUNT, worst };
}

function createCase(family: string, plant: Plant, rowCount: number): Case {
  const createContender =
    (isFile: boolean) =>
    (_: object, { threads }: { threads: number }): Promise<Answer> =>
      runSeeds(plant(rowCount), isFile, threads);
  const isStreamed = rowCount > MAX_GATHERED_ROWS || rowCount === 41_944;
  return benchCase({
    name: `${family}: ${rowCount} rows`,
    input: () => ({}),
    slow: true,
    cap: 600,
    contenders: {
      exemplars: createContender(false),
      ...(isStreamed && { 'exemplars, in passes': createContender(true) }),
    },
  });
}

export const cases = Object.entries(FAMILIES).flatMap(([family, [plant, rowCounts]]) =>
  (rowCounts ?? ROW_COUNTS).map((rowCount) => createCase(family, plant, rowCount)),
);

export function summarize(results: Results): void {
  const rows = Object.keys(FAMILIES).flatMap((family) => {
    const outcomes = Object.entries(results)
      .filter(([name]) => name.startsWith(`${family}:`))
      .flatMap(([, byContender]) => Object.values(byContender));
    const passed = outcomes.filter(({ status }) => status === 'done');
    const worst = Math.max(...passed.map(({ answer }) => Number(answer.worst)));
    return outcomes.length
      ? [[family, `${passed.length} of ${outcomes.length}`, worst.toFixed(4)]]
      : [];
  });
  const header = ['data', `cases with all ${SEED_COUNT} seeds within 1%`, 'their worst ratio'];
  console.log(markdownTable(header, rows));
}
