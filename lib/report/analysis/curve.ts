// The explained variance of archetypes by k.
import { archetypes } from '../../algorithms/archetypes/archetypes.js';
import type { ArchetypeModel } from '../../algorithms/archetypes/model.js';
import { coreset } from '../../algorithms/coreset/coreset.js';
import { applyScaling } from '../../data/standardize.js';
import type { Rows } from '../input/rows.js';
import { computeDot, computeSum } from './statistics.js';
import { asMatrix } from './subsets.js';

/** Each point of a variance curve costs a fit. */
const MAX_CURVE_POINTS = 9;
/** Larger fits are slow, and the curve is flat by then. */
const MAX_CURVE_K = 64;
/** A curve is read to about a percent. */
const CURVE_TOLERANCE = 1e-3;
const MAX_ITERATIONS = 30;
/** The operations of one iteration of all fits, which limits the rows that they get. */
const MAX_FIT_COST = 2e7;
const [MIN_FIT_ROWS, MAX_FIT_ROWS] = [300, 2000];
/** The fits are measured on other draws, this many times as many. */
const TEST_SIZE_FACTOR = 5;

export interface Curve {
  points: { k: number; value: number }[];
  /** What the points at other values of k were fitted on. */
  source: 'model' | 'rows' | { coreset: number };
}

/** The explained variance of all rows by k: the model's own curve, or else from quick fits. */
export async function computeCurve(
  model: ArchetypeModel,
  rows: Rows,
  explained: number,
  isTrainingData: boolean,
): Promise<Curve> {
  if (isTrainingData && model.curve && model.curve.length > 1) {
    const points = model.curve.map(({ k, explainedVariance, inlierExplainedVariance }) => ({
      k,
      value: inlierExplainedVariance ?? explainedVariance,
    }));
    return { points, source: 'model' };
  }
  const getRowCost = (ks: number[]): number =>
    computeSum(ks.map((k) => k * (k + rows.points.columns)));
  const allKs = selectCurveKs(model.k).filter((k) => k !== model.k && k <= rows.count);
  // If even the fewest rows cost too much, every second k is left out.
  const isCostly = Math.min(MIN_FIT_ROWS, rows.count) * getRowCost(allKs) > MAX_FIT_COST / 2;
  const otherKs = allKs.filter((_, index) => !isCostly || index % 2 === 0);
  const rowCost = getRowCost(allKs);
  const size = Math.min(Math.max(Math.floor(MAX_FIT_COST / rowCost), MIN_FIT_ROWS), MAX_FIT_ROWS);
  const fitSample = await drawRows(model, rows, size, 0);
  const testSample = await drawRows(model, rows, TEST_SIZE_FACTOR * size, 1);
  const computeRss = async (fit: ArchetypeModel): Promise<number> => {
    const { residuals } = await fit.transform(testSample.points, rows.job);
    return testSample.weights ? computeDot(residuals, testSample.weights) : computeSum(residuals);
  };
  const { weights } = fitSample;
  const options = {
    ...rows.job,
    weights,
    tolerance: CURVE_TOLERANCE,
    maxIterations: MAX_ITERATIONS,
  };
  const fitRowCount = weights?.filter(Boolean).length ?? fitSample.points.shape[0];
  const totalRss = await computeRss(
    await archetypes(testSample.points, { ...options, weights: testSample.weights, k: 1 }),
  );
  const points = [{ k: model.k, value: explained }];
  for (const k of otherKs.filter((k) => k <= fitRowCount)) {
    const rss =
      k === 1 ? totalRss : await computeRss(await archetypes(fitSample.points, { ...options, k }));
    points.push({ k, value: totalRss > 0 ? Math.max(1 - rss / totalRss, 0) : 1 });
  }
  points.sort((a, b) => a.k - b.k);
  return { points, source: size < rows.count ? { coreset: size } : 'rows' };
}

/** A coreset of `size` draws, or all rows if they are no more, in the model's fitted units. */
async function drawRows(
  model: ArchetypeModel,
  { points, count, job }: Rows,
  size: number,
  seed: number,
) {
  const { mean, scale } = model;
  const all = { points: asMatrix(points), weights: points.weights };
  const options = { ...job, size, seed, weights: all.weights, standardize: scale !== undefined };
  const drawn = size < count ? await coreset(all.points, options) : all;
  if (!scale) return drawn;
  const {
    data,
    shape: [rows, columns],
  } = drawn.points;
  const scaled = await applyScaling({ data, rows, columns }, { mean, scale }, job.signal);
  return { points: asMatrix(scaled), weights: drawn.weights };
}

/** From 1 to k + 3: every integer if they are few, and otherwise in growing steps. */
function selectCurveKs(k: number): number[] {
  const maxK = Math.min(k + 3, MAX_CURVE_K);
  if (maxK <= MAX_CURVE_POINTS) return Array.from({ length: maxK }, (_, index) => index + 1);
  const getK = (_: unknown, step: number): number =>
    1 + Math.round((step / (MAX_CURVE_POINTS - 1)) ** 1.5 * (maxK - 1));
  return [...new Set(Array.from({ length: MAX_CURVE_POINTS }, getK))];
}
