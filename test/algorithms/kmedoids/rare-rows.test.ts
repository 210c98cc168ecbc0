// A few seeds of the sweep in bench/suites/rare-rows.ts.
import { expect, test } from 'vitest';
import {
  computePlantedLoss,
  plantClusters,
  plantDistantSites,
  plantFillValues,
  plantHeavyTails,
  plantOneHot,
  restrictCandidates,
} from '../../../bench/data/planted.js';
import { kMedoids } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createTempDirectory, encodeNpyHeader } from '../../io/stream/files.js';

const { saveFile } = createTempDirectory();
const LARGE = 65_537;
const repeat = (count, scale) => Array(count).fill(scale);
const plantRareClusters = () => plantClusters([150_000, 4], 6, 7, repeat(5, 1e4));

async function expectPlantedLoss(input, problem, seedCount) {
  const plantedLoss = await computePlantedLoss(problem);
  for (let seed = 0; seed < seedCount; seed++) {
    const { loss, converged } = await kMedoids(input, { ...problem.options, seed });
    expect(loss / plantedLoss, `seed ${seed}`).toBeLessThan(1.01);
    expect(converged).toBe(true);
  }
}

test.each([
  ['far rows', 8, () => plantClusters([LARGE, 16], 15, 1, repeat(10, 1e6))],
  ['many far rows', 2, () => plantClusters([LARGE, 2], 151, 1, repeat(150, 1e6))],
  [
    'clusters at five scales',
    1,
    () => plantClusters([3000, 4], 6, 5, [1e4, 1e8, 1e12, 1e20, 1e40]),
  ],
  ['wide rows beside far ones', 1, () => plantClusters([2100, 64], 5, 3, [1e4, 1e40])],
  ['clusters worth 2% of the loss', 3, () => plantClusters([8000, 16], 10, 5, repeat(5, 32))],
  ['every row as a candidate', 2, () => restrictCandidates(plantRareClusters(), () => true)],
  [
    'one candidate in each rare cluster',
    2,
    () => restrictCandidates(plantRareClusters(), (row) => row < 5 || row % 21_428 > 15_000),
  ],
  ['fill values', 1, () => plantFillValues(30_000, 999_999_999)],
  ['Cauchy rows', 3, () => plantHeavyTails(LARGE, 15)],
  ['distant sites', 3, () => plantDistantSites(LARGE)],
  ['one-hot rows in 16-bit products', 1, () => plantOneHot([20_000, 200], 100)],
  ['one-hot rows', 2, () => plantOneHot([LARGE, 100], 50)],
])('%s: ends within a hundredth of the planted loss', async (_, seedCount, plant) => {
  const problem = plant();
  await expectPlantedLoss(problem.points, problem, seedCount);
});

test('finds far rows in passes over a file', async () => {
  const problem = plantClusters([LARGE, 16], 12, 1, repeat(10, 1e6));
  const { data, shape } = problem.points;
  const bytes = Buffer.concat([encodeNpyHeader(shape, '<f8'), Buffer.from(data.buffer)]);
  await using file = await openPoints(saveFile('far.npy', bytes));
  await expectPlantedLoss(file, problem, 4);
});

test('finds a rare cluster beside a farther one with large weights', async () => {
  const problem = plantClusters([400_000, 1], 3, 40, [1e12, 1e6]);
  const weights = new Float64Array(400_000).fill(1);
  for (const row of problem.groups[0]) weights[row] = 1e6;
  const { medoids } = await kMedoids(problem.points, { k: 3, weights });
  expect(problem.groups.map((rows) => medoids.filter((row) => rows.includes(row)).length)).toEqual([
    1, 1,
  ]);
});
