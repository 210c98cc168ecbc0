// Statistics of an archetype model over all rows.
import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { forEachItemYielding, forEachRangeYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import type { ColumnMoments } from '../../data/moments.js';
import type { Rows } from '../input/rows.js';
import type { Assignment, Neighbour } from './members.js';
import { computeSum } from './statistics.js';
import { asMatrix, gatherRows } from './subsets.js';
import { TopK } from './top-k.js';

/** Rows are transformed in chunks of at most this many values. */
const MAX_CHUNK_VALUES = 2 ** 20;
/** A smaller explained variance is displayed as 0.0%. */
const MIN_EXPLAINED_VARIANCE = 5e-4;
export const PERMILLE = 1000;

/** A row's label is its main archetype, and its distance is from its mixture. */
export interface Mixtures extends Assignment {
  /** Each archetype's weighted mean coefficient. */
  shares: number[];
  explainedVariance: number;
}

export async function summarizeMixtures(
  model: ArchetypeModel,
  rows: Rows,
  moments: ColumnMoments,
): Promise<Mixtures> {
  const { k, scale } = model;
  const shares = new Float64Array(k);
  const labels = allocateArray(Int32Array, rows.count, 'labels');
  const distances = allocateArray(Float64Array, rows.count, 'distances');
  let unexplained = 0;
  const chunkRows = Math.ceil(MAX_CHUNK_VALUES / k);
  for (let first = 0; first < rows.count; first += chunkRows) {
    const chunk = asMatrix(rows.points, first, Math.min(first + chunkRows, rows.count));
    const { mixtures, residuals } = await model.transform(chunk, rows.job);
    const { data } = mixtures;
    const accumulate = (begin: number, end: number): void => {
      for (let row = begin; row < end; row++) {
        const weight = (rows.points.weights?.[first + row] ?? 1) / moments.totalWeight;
        unexplained += weight * residuals[row];
        let main = 0;
        for (let index = 0; index < k; index++) {
          shares[index] += weight * data[row * k + index];
          if (data[row * k + index] > data[row * k + main]) main = index;
        }
        labels[first + row] = main;
        distances[first + row] = Math.sqrt(Math.max(residuals[row], 0));
      }
    };
    await forEachRangeYielding(residuals.length, k, accumulate, rows.job.signal);
  }
  const variances = moments.deviation.map((value, column) => (value / (scale?.[column] ?? 1)) ** 2);
  const variance = computeSum(variances);
  const explained = variance > 0 ? 1 - unexplained / variance : 1;
  // One archetype explains nothing, which rounding must not turn into -0.0%.
  const explainedVariance = Math.abs(explained) < MIN_EXPLAINED_VARIANCE ? 0 : explained;
  return { shares: [...shares], explainedVariance, labels, distances };
}

/** Calls `transform` on the mixture of each of the `selected` rows. */
export async function mapMixtures<Result>(
  model: ArchetypeModel,
  selected: readonly number[],
  transform: (mixture: Float64Array) => Result,
  { points, job }: Rows,
): Promise<Result[]> {
  const results: Result[] = [];
  const chunkRows = Math.ceil(MAX_CHUNK_VALUES / Math.max(model.k, points.columns));
  for (let first = 0; first < selected.length; first += chunkRows) {
    const chunk = await gatherRows(points, selected.slice(first, first + chunkRows), job.signal);
    const { mixtures } = await model.transform(asMatrix(chunk), job);
    const append = (row: number): number => results.push(transform(mixtures.row(row)));
    await forEachItemYielding(chunk.rows, 32 * model.k, append, job.signal);
  }
  return results;
}

export interface Component {
  archetype: number;
  share: number;
}

/** The non-zero components of a mixture, largest first. */
export function getComponents(mixture: Float64Array): Component[] {
  const components: Component[] = [];
  // An insertion sort, since a mixture has few components.
  for (let archetype = 0; archetype < mixture.length; archetype++) {
    const share = mixture[archetype];
    if (!(share > 0)) continue;
    let index = components.length;
    for (; index > 0 && components[index - 1].share < share; index--)
      components[index] = components[index - 1];
    components[index] = { archetype, share };
  }
  return components;
}

/**
 * Archetypes, each followed by its non-zero part in thousandths, largest first. The parts are
 * rounded by the largest remainder method, so that they sum to exactly `PERMILLE`.
 */
export function roundMixture(mixture: Float64Array): number[] {
  // This runs for each row of the finder, so it avoids closures and spreads.
  const components = getComponents(mixture);
  const pairs: number[] = [];
  let shortfall = PERMILLE;
  for (const component of components) {
    const part = Math.floor(PERMILLE * component.share);
    pairs.push(component.archetype, part);
    component.share = PERMILLE * component.share - part;
    shortfall -= part;
  }
  for (; shortfall > 0; shortfall--) {
    let largest = 0;
    for (let index = 1; index < components.length; index++)
      if (components[index].share > components[largest].share) largest = index;
    pairs[2 * largest + 1]++;
    components[largest].share = -1;
  }
  // Parts of 0 come last, since the components descend.
  while (pairs.at(-1) === 0) pairs.length -= 2;
  return pairs;
}

/** The `count` nearest rows of the first `archetypeCount` archetypes, nearest first. */
export async function findNearestRows(
  model: ArchetypeModel,
  { points: { data, rows, columns }, job }: Rows,
  archetypeCount: number,
  count: number,
): Promise<Neighbour[][]> {
  const archetypeValues = model.archetypes.data;
  const factors = new Float64Array(columns).map((_, column) => 1 / (model.scale?.[column] ?? 1));
  const nearest = Array.from({ length: archetypeCount }, () => new TopK(count));
  const bounds = new Float64Array(archetypeCount).fill(Infinity);
  const scanRows = (begin: number, end: number): void => {
    for (let row = begin; row < end; row++) {
      for (let index = 0; index < archetypeCount; index++) {
        const bound = bounds[index];
        let squaredDistance = 0;
        for (let j = 0; j < columns && squaredDistance < bound; j++) {
          const difference =
            (data[row * columns + j] - archetypeValues[index * columns + j]) * factors[j];
          squaredDistance += difference * difference;
        }
        if (squaredDistance >= bound && row >= count) continue;
        nearest[index].offer(row, -squaredDistance);
        bounds[index] = -nearest[index].threshold;
      }
    }
  };
  await forEachRangeYielding(rows, archetypeCount * columns, scanRows, job.signal);
  return nearest.map((topK) =>
    topK.getRanked().map(({ item, score }) => ({ row: item, distance: Math.sqrt(-score) })),
  );
}
