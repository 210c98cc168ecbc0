// Converts the native result of a fit to the fields of a model.

import { forEachItemYielding } from '../../async/yield.js';
import type { PackedDataset } from '../../data/dataset.js';
import { Matrix } from '../../matrix.js';
import type { archetypeSchema, NativeArchetypes } from '../../schema/archetypes.js';
import type { KRange } from '../../schema/common.js';
import type { ValidatedOptions } from '../../schema/option.js';
import type { ArchetypeNote, CurvePoint, ModelFields, Source, Stability } from './format.js';
import { describeDominantRow, explainChoiceOfK } from './messages.js';

export async function unpackFields(
  result: NativeArchetypes,
  range: KRange,
  { columns, names }: PackedDataset,
  { method, standardize, robust, bootstrap, signal }: ValidatedOptions<typeof archetypeSchema>,
): Promise<ModelFields> {
  const k = result.shares.length;
  const curve = unpackCurve(result, range.min, robust);
  const fields: ModelFields = {
    ...curve[k - range.min],
    archetypes: new Matrix(result.archetypes, [k, columns], names),
    sources: await unpackSources(result, signal),
    shares: Array.from(result.shares),
    mean: Array.from(result.mean),
    scale: standardize ? Array.from(result.scale) : undefined,
    converged: result.converged,
    curve: range.isRange ? curve : undefined,
    percentiles: new Matrix(result.percentiles, [k, columns]).toArray(),
    notes: unpackNotes(result),
  };
  if (method === 'archetypoids') fields.method = method;
  if (range.isRange) fields.kReason = explainChoiceOfK(k, range, result);
  if (robust) fields.outliers = await unpackOutliers(result, signal);
  if (bootstrap > 0) fields.stability = unpackStability(result, columns);
  return fields;
}

function unpackCurve(result: NativeArchetypes, minK: number, isRobust?: boolean): CurvePoint[] {
  const { outliers, outlierRss, sumOfSquares, inlierSumOfSquares } = result;
  return Array.from(result.unexplained, (share, index) => {
    const rss = share * inlierSumOfSquares + outlierRss[index];
    const explainedVariance = 1 - (outliers.length > 0 ? rss / sumOfSquares : share);
    const point = { k: minK + index, rss, explainedVariance };
    return isRobust ? { ...point, inlierExplainedVariance: 1 - share } : point;
  });
}

async function unpackSources(result: NativeArchetypes, signal?: AbortSignal): Promise<Source[][]> {
  const { sourceCounts, sourceIndices, sourceWeights } = result;
  const sources = Array.from(sourceCounts, (): Source[] => []);
  let archetype = 0;
  const appendSource = (index: number): void => {
    if (sources[archetype].length === sourceCounts[archetype]) archetype++;
    sources[archetype].push({ index: sourceIndices[index], weight: sourceWeights[index] });
  };
  await forEachItemYielding(sourceIndices.length, 4, appendSource, signal);
  return sources;
}

async function unpackOutliers({ outliers }: NativeArchetypes, signal?: AbortSignal) {
  const indices: number[] = [];
  await forEachItemYielding(outliers.length, 1, (index) => indices.push(outliers[index]), signal);
  return indices;
}

function unpackNotes({ dominantRows }: NativeArchetypes): ArchetypeNote[] {
  return Array.from({ length: dominantRows.length / 3 }, (_, position) => {
    const [archetype, index, weight] = dominantRows.subarray(3 * position);
    return { archetype, index, weight, message: describeDominantRow(weight) };
  });
}

function unpackStability(result: NativeArchetypes, columns: number): Stability[] {
  return Array.from(result.displacements, (displacement, archetype) => ({
    displacement,
    interval: Array.from({ length: columns }, (_, column) => {
      const index = archetype * columns + column;
      return [result.lower[index], result.upper[index]];
    }),
  }));
}
