// Dropped rows are listed, in ascending order, by their indices among all of a file's rows of data.
import { findPartitionPoint } from '../../data/search.js';

/** Adds those of a later block or file, which follows `keptCount` rows that were not dropped. */
export function appendDropped(
  dropped: number[],
  keptCount: number,
  laterDropped: Iterable<number>,
): void {
  const rowsBefore = keptCount + dropped.length;
  for (const row of laterDropped) dropped.push(rowsBefore + row);
}

export function indexInFile(dropped: readonly number[], row: number): number {
  return row + findPartitionPoint(dropped.length, (index) => dropped[index] - index <= row);
}
