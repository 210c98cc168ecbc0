// What the rows of each cluster or archetype are like.

import { mapYielding } from '../../async/map.js';
import type { LabelColumn, Rows } from '../input/rows.js';
import { formatLabel } from '../input/text.js';
import { sampleStratified } from './sample.js';
import { TopK } from './top-k.js';

/** A column with more distinct values holds names, and not categories. */
const MAX_CATEGORIES = 300;
const MAX_CATEGORY_COLUMNS = 4;
/** Enough rows to rule out most columns of names without reading all of them. */
const PROBE_ROWS = 1000;
/** Decoding and counting a label, in simple operations. */
const LABEL_COST = 64;

export interface Assignment {
  /** For each row, its cluster or its main archetype; −1 for none. */
  labels: Int32Array;
  /** For each row, its distance from what represents it. */
  distances: Float64Array;
}

export interface Neighbour {
  row: number;
  /** In the fitted units. */
  distance: number;
}

export interface Members {
  rowCount: number;
  /** Of the rows of non-zero weight, nearest first. */
  nearest: Neighbour[];
  /** Of the rows of non-zero weight and distance, farthest first. */
  farthest: Neighbour[];
}

export interface LabelCounts {
  name: string;
  /** For each listed label, its values with their row counts, most frequent first. */
  counts: [value: string, count: number][][];
}

/** For each of the ascending `listedLabels`, its `count` nearest and farthest rows. */
export async function summarizeMembers(
  { labels, distances }: Assignment,
  listedLabels: readonly number[],
  count: number,
  rows: Rows,
): Promise<Members[]> {
  const positions = indexLabels(listedLabels);
  const lists = listedLabels.map(() => ({
    rowCount: 0,
    nearest: new TopK(count),
    farthest: new TopK(count),
  }));
  await rows.forEach((row, weight) => {
    const position = positions[labels[row]];
    if (!(position >= 0)) return;
    lists[position].rowCount++;
    if (weight === 0) return;
    lists[position].nearest.offer(row, -distances[row]);
    if (distances[row] > 0) lists[position].farthest.offer(row, distances[row]);
  });
  const toNeighbours = (topK: TopK): Neighbour[] =>
    topK.getRanked().map(({ item }) => ({ row: item, distance: distances[item] }));
  return lists.map(({ rowCount, nearest, farthest }) => ({
    rowCount,
    nearest: toNeighbours(nearest),
    farthest: toNeighbours(farthest),
  }));
}

export function listNamedRows(members: readonly Members[]): number[] {
  return members.flatMap(({ nearest, farthest }) =>
    [...nearest, ...farthest].map(({ row }) => row),
  );
}

/** Over all rows, the counts of the label columns whose values repeat. */
export async function countLabels(
  { labels }: Assignment,
  listedLabels: readonly number[],
  rows: Rows,
): Promise<LabelCounts[]> {
  const positions = indexLabels(listedLabels);
  const results: LabelCounts[] = [];
  for (const labelColumn of rows.labels) {
    if (results.length === Math.max(MAX_CATEGORY_COLUMNS, rows.listedLabelCount ?? 0)) break;
    if (!(await isCategorical(labelColumn, rows))) continue;
    const [name, column] = labelColumn;
    const tallies = new Map<string, Uint32Array>();
    await rows.forEach((row) => {
      const position = positions[labels[row]];
      if (!(position >= 0) || tallies.size > MAX_CATEGORIES) return;
      const value = formatLabel(column.at(row));
      const tally = tallies.get(value) ?? new Uint32Array(listedLabels.length);
      if (tally[position]++ === 0) tallies.set(value, tally);
    }, LABEL_COST);
    if (tallies.size < 2 || tallies.size > MAX_CATEGORIES) continue;
    const counts = listedLabels.map((_, position) =>
      Array.from(tallies, ([value, tally]): [string, number] => [value, tally[position]])
        .filter(([, count]) => count > 0)
        .sort((a, b) => b[1] - a[1]),
    );
    results.push({ name, counts });
  }
  return results;
}

async function isCategorical([, column]: LabelColumn, { count, job }: Rows): Promise<boolean> {
  const sample = sampleStratified(count, Math.min(count, PROBE_ROWS));
  const values = await mapYielding(sample, (row) => formatLabel(column.at(row)), job.signal);
  return new Set(values).size <= Math.min(MAX_CATEGORIES, sample.length / 2);
}

/** Maps a label to its position in `listedLabels`, or else to −1 or undefined. */
function indexLabels(listedLabels: readonly number[]): Int32Array {
  const positions = new Int32Array(Math.max(...listedLabels) + 1).fill(-1);
  for (const [position, label] of listedLabels.entries()) positions[label] = position;
  return positions;
}
