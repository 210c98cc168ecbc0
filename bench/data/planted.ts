// k-medoids problems in which a few rows decide the loss, each with a planted solution.
import { type KMedoidsModel, type KMedoidsOptions, kMedoids, medoid } from 'exemplars';
import { gaussian, random } from './generate.js';
import type { Points } from './points.js';

export interface PlantedProblem {
  points: Points<Float64Array>;
  options: Pick<KMedoidsOptions, 'metric'> & { k: number; candidates?: number[] };
  /** Sets of rows that get one medoid each. The other rows share the remaining medoids. */
  groups: number[][];
}

/** `count` evenly spaced rows, shifted by `offset`. */
function spaceRows(rowCount: number, count: number, offset = 0): number[] {
  return Array.from({ length: count }, (_, i) => Math.floor((i * rowCount) / count) + offset);
}

function shiftRows({ data, shape }: Points, rows: number[], scale: number, seed: number): void {
  const shift = gaussian(1, shape[1], seed).data;
  for (const row of rows) {
    for (const [column, value] of shift.entries()) data[row * shape[1] + column] += scale * value;
  }
}

function groupRows(rowCount: number, getKey: (row: number) => number): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let row = 0; row < rowCount; row++) {
    const key = getKey(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(row);
  }
  return groups;
}

/** Normal rows, and one far cluster of `clusterSize` rows at each of `scales`. */
export function plantClusters(
  [rowCount, columnCount]: [number, number],
  k: number,
  clusterSize: number,
  scales: number[],
): PlantedProblem {
  const points = gaussian(rowCount, columnCount);
  const groups = scales.map((_, index) => spaceRows(rowCount, clusterSize, index));
  for (const [index, rows] of groups.entries()) shiftRows(points, rows, scales[index], index + 2);
  return { points, options: { k }, groups };
}

/** Normal rows in which 0.2% of the cells hold `fillValue`. */
export function plantFillValues(rowCount: number, fillValue: number): PlantedProblem {
  const points = gaussian(rowCount, 4);
  const next = random(2);
  const groups = groupRows(rowCount, (row) => {
    let mask = 0;
    for (let column = 0; column < 4; column++) {
      if (next() >= 0.002) continue;
      points.data[4 * row + column] = fillValue;
      mask |= 1 << column;
    }
    return mask;
  });
  groups.delete(0);
  return { points, options: { k: Math.max(10, groups.size + 3) }, groups: [...groups.values()] };
}

/** Cauchy rows. The planted solution gives a medoid to each of the farthest k − 1. */
export function plantHeavyTails(rowCount: number, k: number): PlantedProblem {
  const next = random(3);
  const data = Float64Array.from({ length: 4 * rowCount }, () => Math.tan(Math.PI * next()));
  const norms = spaceRows(rowCount, rowCount).map((row) => ({
    row,
    norm: Math.hypot(...data.subarray(4 * row, 4 * row + 4)),
  }));
  const farthest = norms.sort((a, b) => b.norm - a.norm).slice(0, k - 1);
  const groups = farthest.map(({ row }) => [row]);
  return { points: { data, shape: [rowCount, 4] }, options: { k }, groups };
}

/** Longitudes and latitudes in three districts of one city, and five on other continents. */
export function plantDistantSites(rowCount: number): PlantedProblem {
  const points = gaussian(rowCount, 2);
  const districts = [2.35, 48.85, 2.356, 48.854, 2.359, 48.848];
  points.data = points.data.map((value, index) => districts[index % 6] + 0.001 * value);
  const sites = [-74, 41, 140, 36, 151, -34, -43, -23, 18, -34];
  const rows = spaceRows(rowCount, sites.length / 2, 1);
  for (const [i, row] of rows.entries()) points.data.set(sites.slice(2 * i, 2 * i + 2), 2 * row);
  return { points, options: { k: 8, metric: 'haversine' }, groups: rows.map((row) => [row]) };
}

/** One-hot rows with Zipf frequencies. The k most frequent are the optimum. */
export function plantOneHot([rowCount, columnCount]: [number, number], k: number): PlantedProblem {
  const data = new Float64Array(rowCount * columnCount);
  const next = random(4);
  const categories = groupRows(rowCount, (row) => {
    const column = Math.floor((columnCount + 1) ** next()) - 1;
    data[row * columnCount + column] = 1;
    return column;
  });
  const groups = [...categories.values()].sort((a, b) => b.length - a.length).slice(0, k);
  return { points: { data, shape: [rowCount, columnCount] }, options: { k }, groups };
}

/** Restricts the candidates to the rows that `isCandidate` accepts. */
export function restrictCandidates(
  problem: PlantedProblem,
  isCandidate: (row: number) => boolean,
): PlantedProblem {
  const [rowCount] = problem.points.shape;
  const candidates = spaceRows(rowCount, rowCount).filter(isCandidate);
  return { ...problem, options: { ...problem.options, candidates } };
}

/**
 * The loss of each group's exact medoid, and of a fit on the other rows alone. Those rows have no
 * planted optimum, so the fit is the median of `fitCount` seeds.
 */
export async function computePlantedLoss(problem: PlantedProblem, fitCount = 1): Promise<number> {
  const { points, options, groups } = problem;
  const { metric, k } = options;
  const [rowCount, width] = points.shape;
  const allowed = options.candidates && new Set(options.candidates);
  const getRows = (rows: number[]): Float64Array[] =>
    rows.map((row) => points.data.subarray(row * width, (row + 1) * width));
  const getOptions = (rows: number[]): Omit<PlantedProblem['options'], 'k'> => ({
    metric,
    candidates: allowed && [...rows.keys()].filter((position) => allowed.has(rows[position])),
  });
  const medoids: number[] = [];
  for (const rows of groups) {
    medoids.push(rows[(await medoid(getRows(rows), getOptions(rows))).index]);
  }
  if (medoids.length < k) {
    const grouped = new Set(groups.flat());
    const rows = spaceRows(rowCount, rowCount).filter((row) => !grouped.has(row));
    const fits: KMedoidsModel[] = [];
    for (let seed = 0; seed < fitCount; seed++) {
      fits.push(
        await kMedoids(getRows(rows), { ...getOptions(rows), k: k - medoids.length, seed }),
      );
    }
    const fit = fits.sort((a, b) => a.loss - b.loss)[fitCount >> 1];
    medoids.push(...fit.medoids.map((position) => rows[position]));
  }
  return (await kMedoids(points, { k, metric, candidates: medoids })).loss;
}
