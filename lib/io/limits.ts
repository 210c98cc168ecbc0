// The readers' limits, so that a damaged or hostile file cannot exhaust the process.
// docs/files.md states each of these.

import { constants } from 'node:buffer';
import { formatInteger } from '../display.js';
import { ExemplarsError } from '../errors.js';
import { getFreeMemory } from '../native/resources.js';

const MIB = 2 ** 20;

/** The longest line or JSON value. A row of a million full-precision numbers takes 25 MB. */
const MAX_LINE_BYTES = 64 * MIB;

/** The maximum number of columns in a row, counting each number of an embedding. */
export const MAX_COLUMNS = 1_000_000;

/** Compressed data may always expand to this size. */
const FREE_EXPANSION_BYTES = 256 * MIB;

/** And beyond it by this factor. Tables shrink 2 to 50 times; gzip bombs about 1,000 times. */
const MAX_EXPANSION = 500;

/** The memory that reading needs beside the matrix. */
const RESERVED_BYTES = 64 * MIB;

export function checkLineLength(name: string, bytes: number): void {
  if (bytes <= MAX_LINE_BYTES) return;
  throw new ExemplarsError(
    'ERR_TOO_LARGE',
    `${name}: a line or value is longer than the limit of ${MAX_LINE_BYTES / MIB} MiB`,
  );
}

export function checkColumnCount(name: string, columns: number): void {
  if (columns <= MAX_COLUMNS) return;
  throw new ExemplarsError(
    'ERR_TOO_LARGE',
    `${name}: a row has more than the limit of ${formatInteger(MAX_COLUMNS)} columns`,
  );
}

export function checkExpansion(name: string, compressed: number, expanded: number): void {
  if (expanded <= Math.max(FREE_EXPANSION_BYTES, MAX_EXPANSION * compressed)) return;
  throw new ExemplarsError(
    'ERR_TOO_LARGE',
    `${name}: expands to over ${FREE_EXPANSION_BYTES / MIB} MiB and over ${MAX_EXPANSION} times ` +
      'its size, which is the limit; if you trust it, decompress it first',
  );
}

/** Throws if growing a matrix to `length`, by `bytes`, leaves too little memory. */
export function checkMatrixSize(name: string, length: number, bytes: number): void {
  if (bytes + RESERVED_BYTES <= getFreeMemory() && length < constants.MAX_LENGTH) return;
  throw new ExemplarsError(
    'ERR_OUT_OF_MEMORY',
    `${name}: too large for the free memory; openPoints reads a file block by block`,
  );
}
