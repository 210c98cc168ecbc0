// The runners-up of a medoid, where its search did not list them.

import {
  type MedoidResult,
  packQuery,
  type RankedMedoid,
  unpackMedoids,
} from '../../algorithms/medoid/query.js';
import { runJob } from '../../native/job.js';
import { medoidSchema } from '../../schema/medoid.js';
import { validateOptions } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';
import { RANKED_ROWS } from '../input/limits.js';
import type { Rows } from '../input/rows.js';
import { getPairCost } from './distances.js';
import { TopK } from './top-k.js';

/** The operations that a second search may take: a few tenths of a second. */
const MAX_SEARCH_COST = 1e9;
/** The passes of a search with bounds cost about as much as this many distance rows. */
const BOUND_ROWS = 50;
/** Tiles evaluate all pairs this many times as fast as distance rows do. */
const TILE_SPEEDUP = 8;
const MIN_NEIGHBOURS = 2 * RANKED_ROWS;

export interface Ranking {
  /** Best first. It holds the result's own row, which is first unless the search was not exact. */
  top: RankedMedoid[];
  /** Set if only this many rows, those nearest the medoid, were ranked. */
  neighbourCount?: number;
}

export async function rankRows(
  result: MedoidResult,
  distanceRow: Float64Array,
  candidates: Numbers | undefined,
  rows: Rows,
): Promise<Ranking> {
  if (result.top.length > 1) return { top: result.top };
  const candidateCount = candidates?.length ?? rows.count;
  const affordableRows = Math.floor(MAX_SEARCH_COST / (rows.count * getPairCost(rows)));
  const neighbourCount = Math.max(affordableRows, MIN_NEIGHBOURS);
  const mayNeedAllPairs = !result.exact || /tiles|brute|pair/i.test(result.diagnostics?.algorithm);
  const searchRows = mayNeedAllPairs
    ? candidateCount / TILE_SPEEDUP
    : result.rowsComputed + BOUND_ROWS;
  if (searchRows <= affordableRows || candidateCount <= neighbourCount)
    return { top: await searchRanking(result, candidates, rows) };

  const eligible = candidates && new Set(Array.from(candidates, Number));
  const nearest = new TopK(neighbourCount);
  await rows.forEach((row) => {
    if (eligible?.has(row) !== false) nearest.offer(row, -distanceRow[row]);
  });
  return { top: await searchRanking(result, nearest.getSortedItems(), rows), neighbourCount };
}

async function searchRanking(
  { index, energy, exact }: MedoidResult,
  candidates: Numbers | undefined,
  { points, items, metric, count: size, job }: Rows,
): Promise<RankedMedoid[]> {
  const options = validateOptions({ ...job, top: RANKED_ROWS, candidates }, medoidSchema);
  const query = await packQuery(options, size);
  const space = items ? { items: items.nativeItems, weights: points.weights } : { points };
  const nativeResult = await runJob('medoid', { metric, size, ...space, query }, job);
  const { top } = await unpackMedoids(nativeResult, (index, energy) => ({ index, energy }));
  const own = top.find((entry) => entry.index === index) ?? { index, energy };
  const others = top.filter((entry) => entry !== own).slice(0, RANKED_ROWS - 1);
  // An estimate may lose to other rows. So may an exact result, if `candidates` was not passed.
  const isAhead = (entry: RankedMedoid): boolean =>
    entry.energy < own.energy && !isTie(entry.energy, own.energy);
  const better = others.filter(isAhead);
  if (exact && better.length > 0) return [own];
  return [...better, own, ...others.slice(better.length)];
}

/** Whether two mean distances differ by no more than the rounding of their sums. */
export function isTie(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(a, b);
}
