// A precomputed matrix whose other triangle is all zeros represents a symmetric one.

import { forEachItemYielding } from '../async/yield.js';
import { ExemplarsError } from '../errors.js';
import type { PackedPoints, Triangle } from '../schema/requests.js';
import { createValueReader } from './encoded.js';

/** A triangle with this many times fewer distances than the other holds only stray cells. */
const STRAY_RATIO = 10;

/**
 * Undefined unless the matrix is square and exactly one of its triangles is all zeros. Rejects zeros
 * that may stand for missing distances, since the items that have them would win.
 */
export async function findTriangle(
  points: PackedPoints,
  signal?: AbortSignal,
): Promise<Triangle | undefined> {
  const { rows, columns } = points;
  const readValue = createValueReader(points);
  if (rows !== columns || isSmallAndFull(readValue, rows)) return undefined;
  // Counting stops at a multiple of `rows`, so a full matrix takes linear time.
  const countNonZeros = (count: number, begin: number, end: number): number => {
    const maxCount = STRAY_RATIO * rows;
    for (let index = begin; index < end && count < maxCount; index++)
      if (readValue(index) !== 0) count++;
    return count;
  };
  let [lowerCount, upperCount, zeroRow] = [0, 0, -1];
  const scanRow = (row: number): void => {
    const start = row * rows;
    lowerCount = countNonZeros(lowerCount, start, start + row);
    upperCount = countNonZeros(upperCount, start + row + 1, start + rows);
    let column = 0;
    while (column < rows && readValue(start + column) === 0) column++;
    if (column === rows) zeroRow = row;
  };
  await forEachItemYielding(rows, rows, scanRow, signal);
  if (upperCount === 0) return lowerCount === 0 ? undefined : 'lower';
  if (lowerCount === 0) return 'upper';
  const strayCount = Math.min(lowerCount, upperCount);
  const hasStrays = STRAY_RATIO * strayCount <= Math.max(lowerCount, upperCount);
  if (!hasStrays && zeroRow < 0) return undefined;
  const problem = hasStrays
    ? `the ${lowerCount < upperCount ? 'lower' : 'upper'} triangle is zero but for ${strayCount} of its cells`
    : `row ${zeroRow} is all zeros, though other items are apart`;
  const message =
    `points: ${problem}. If zeros stand for missing distances, fill them in, or leave one whole ` +
    'triangle zero. If they are real costs, pass indices with distance: (a, b) => matrix[a][b]';
  throw new ExemplarsError('ERR_AMBIGUOUS', message);
}

/** Spares a call of microseconds the scan: up to 16 rows, no zero beside the diagonal is enough. */
function isSmallAndFull(readValue: (index: number) => number, rows: number): boolean {
  if (rows > 16) return false;
  for (let diagonal = rows + 1; diagonal < rows * rows; diagonal += rows + 1) {
    if (readValue(diagonal - 1) === 0 || readValue(diagonal - rows) === 0) return false;
  }
  return true;
}

/** The index in `data` of a cell, which is its mirror image if the cell is in the zero triangle. */
export function getCellIndex(
  { columns, triangle }: PackedPoints,
  row: number,
  column: number,
): number {
  const isMirrored = triangle === (row < column ? 'lower' : 'upper');
  return isMirrored ? column * columns + row : row * columns + column;
}

/** The consecutive zeros at that end of a row which `triangle` leaves empty. */
export function countEdgeZeros(points: PackedPoints, row: number, triangle: Triangle): number {
  const [{ columns }, readValue] = [points, createValueReader(points)];
  const [first, step] = triangle === 'lower' ? [(row + 1) * columns - 1, -1] : [row * columns, 1];
  let count = 0;
  while (count < columns && readValue(first + count * step) === 0) count++;
  return count;
}
