// A fingerprint of a precomputed matrix, by which `predict` recognizes the fitted matrix.

import { forEachItemYielding } from '../../async/yield.js';
import { createValueReader } from '../../data/encoded.js';
import { countEdgeZeros, getCellIndex } from '../../data/triangle.js';
import { ExemplarsError } from '../../errors.js';
import type { PackedPoints } from '../../schema/requests.js';
import type { FittedTriangle, ModelFields } from './format.js';

/** Items that are read together, so that each cache line of a medoid's row is loaded once. */
const SCANNED_ITEMS = 32;
/** A symmetric matrix needs no checksum, but beyond this size a test of symmetry is slower. */
const MAX_COMPARED_CELLS = 2 ** 18;

export async function computeMatrixFingerprint(
  matrix: PackedPoints,
  medoids: readonly number[],
  signal?: AbortSignal,
): Promise<Pick<ModelFields, 'triangle' | 'checksum'>> {
  const side = matrix.triangle;
  if (side) {
    const maxEdgeZeros = countEdgeZeros(matrix, side === 'lower' ? matrix.rows - 1 : 0, side);
    return { triangle: { side, maxEdgeZeros } };
  }
  const isSmall = matrix.rows * medoids.length <= MAX_COMPARED_CELLS;
  if (isSmall && (await isSymmetricAtMedoids(matrix, medoids, signal))) return {};
  return { checksum: await computeChecksum(matrix, medoids, signal) };
}

/**
 * A function from an item and a medoid to the index of their distance in `matrix.data`. New items
 * have a row each, whereas the fitted matrix has a row for each medoid.
 */
export async function createCellLocator(
  matrix: PackedPoints,
  { medoids, triangle, checksum }: ModelFields,
  signal?: AbortSignal,
): Promise<(item: number, medoid: number) => number> {
  if (triangle && !matrix.triangle) await rejectPartialRows(matrix, triangle, signal);
  const isFittedMatrix =
    checksum !== undefined &&
    matrix.rows === matrix.columns &&
    checksum === (await computeChecksum(matrix, medoids, signal));
  return isFittedMatrix
    ? (item, medoid) => getCellIndex(matrix, medoid, item)
    : (item, medoid) => getCellIndex(matrix, item, medoid);
}

/** Whether each medoid's row equals its column. */
async function isSymmetricAtMedoids(
  matrix: PackedPoints,
  medoids: readonly number[],
  signal?: AbortSignal,
): Promise<boolean> {
  const [{ rows }, readValue] = [matrix, createValueReader(matrix)];
  let isSymmetric = true;
  const compareItem = (item: number): void => {
    isSymmetric &&= medoids.every(
      (medoid) => readValue(medoid * rows + item) === readValue(item * rows + medoid),
    );
  };
  await forEachItemYielding(rows, 4 * medoids.length, compareItem, signal);
  return isSymmetric;
}

/** Hashes the medoids' rows as float32, item by item. */
async function computeChecksum(
  matrix: PackedPoints,
  medoids: readonly number[],
  signal?: AbortSignal,
): Promise<number> {
  const [{ rows }, readValue] = [matrix, createValueReader(matrix)];
  const k = medoids.length;
  const block = new Float32Array(SCANNED_ITEMS * k);
  const bits = new Int32Array(block.buffer);
  const rowStarts = medoids.map((medoid) => medoid * rows);
  let hash = 0;
  const scanBlock = (blockIndex: number): void => {
    const first = blockIndex * SCANNED_ITEMS;
    const count = Math.min(SCANNED_ITEMS, rows - first);
    copyColumns(readValue, rowStarts, first, count, block);
    hash = extendHash(hash, bits.subarray(0, count * k));
  };
  const blockCount = Math.ceil(rows / SCANNED_ITEMS);
  await forEachItemYielding(blockCount, 4 * block.length, scanBlock, signal);
  return hash >>> 0;
}

/** Writes `count` columns of some rows to `output`, transposed. */
function copyColumns(
  readValue: (index: number) => number,
  rowStarts: readonly number[],
  firstColumn: number,
  count: number,
  output: Float32Array,
): void {
  const rowCount = rowStarts.length;
  for (let row = 0; row < rowCount; row++) {
    const start = rowStarts[row] + firstColumn;
    for (let offset = 0; offset < count; offset++) {
      output[offset * rowCount + row] = readValue(start + offset) + 0; // JSON turns -0 into 0.
    }
  }
}

/** Stored models hold this hash, so it cannot change. */
function extendHash(initialHash: number, words: Int32Array): number {
  let hash = initialHash;
  for (let index = 0; index < words.length; index++) {
    hash = Math.imul(hash ^ words[index], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** A row that was taken from the fitted triangle has zeros in place of some of its distances. */
function rejectPartialRows(
  matrix: PackedPoints,
  { side, maxEdgeZeros }: FittedTriangle,
  signal?: AbortSignal,
): Promise<void> {
  const checkRow = (row: number): void => {
    const zeroCount = countEdgeZeros(matrix, row, side);
    if (zeroCount <= maxEdgeZeros) return;
    const message =
      `points: row ${row} ${side === 'lower' ? 'ends' : 'starts'} with ${zeroCount} zeros, ` +
      'like a row of the triangular matrix that was fitted; pass that whole matrix, or rows ' +
      `with all ${matrix.columns} distances`;
    throw new ExemplarsError('ERR_NOT_DISTANCES', message);
  };
  return forEachItemYielding(matrix.rows, maxEdgeZeros, checkRow, signal);
}
