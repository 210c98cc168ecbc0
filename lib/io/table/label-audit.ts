// Detects columns that were excluded for their first rows, and whose later rows contradict that.

import { forEachRangeYielding } from '../../async/yield.js';
import type { Layout } from '../../data/layout.js';
import { describeValue } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { getLabel, type RowBlock } from './block.js';
import { isMissing, isNumeric } from './cells.js';
import { isNumericList, isZeroPadded } from './fields.js';
import { createLateValueError } from './layout.js';
import { listMissingTexts } from './missing.js';

/**
 * Every cell is examined until a column has had this many values. The stride then grows with their
 * count, so the work is logarithmic in the row count, and each sample is weighted by its stride.
 */
const EXHAUSTIVE_VALUES = 512;
/** Enough of a cell for any number, and for a message. */
const MAX_EXCERPT_LENGTH = 100;

/** What the sampled cells of a label column hold. Missing cells are not counted. */
export interface LabelTally {
  name: string;
  valueCount: number;
  numberCount: number;
  /** The first numeric cell, and the first that is not an integer above the previous one. */
  firstNumber?: string;
  firstNonRising?: string;
  lastNumber?: string;
}

export class LabelScanner {
  readonly tallies: LabelTally[];
  /** For each tally, its index among the layout's labels, and its next row in the current block. */
  readonly #cursors: { label: number; row: number }[];
  readonly #missingTexts: Set<unknown>;

  /** The later files of a set are read with the first file's labels, so they infer none. */
  constructor(
    { labels, inference, askedLabels }: Layout,
    private readonly options: ReadOptions,
  ) {
    const indices = new Map(labels.map(({ name }, index) => [name, index]));
    const scanned = inference?.labels.flatMap(({ name }) => indices.get(name) ?? []) ?? askedLabels;
    this.#cursors = scanned.map((label) => ({ label, row: 0 }));
    this.tallies = scanned.map((label) => ({
      name: labels[label].name,
      valueCount: 0,
      numberCount: 0,
    }));
    this.#missingTexts = listMissingTexts(options);
  }

  async addBlock(block: RowBlock): Promise<void> {
    if (this.tallies.length === 0) return;
    const scanRows = (_: number, end: number): void => {
      for (const index of this.tallies.keys()) this.#scanColumn(index, block, end);
    };
    await forEachRangeYielding(block.rows, this.tallies.length, scanRows, this.options.signal);
    for (const cursor of this.#cursors) cursor.row -= block.rows;
  }

  #scanColumn(index: number, block: RowBlock, end: number): void {
    const [tally, cursor] = [this.tallies[index], this.#cursors[index]];
    while (cursor.row < end) {
      const cell = getLabel(block, cursor.row, cursor.label);
      if (isMissing(cell) || this.#missingTexts.has(cell)) {
        cursor.row = skipRepeats(block, cursor.label, cursor.row, end);
        continue;
      }
      const stride = 1 + Math.floor(tally.valueCount / EXHAUSTIVE_VALUES);
      cursor.row += stride;
      tally.valueCount += stride;
      if (!isNumeric(cell) && !isNumericList(cell)) continue;
      if (!isZeroPadded(cell)) tally.numberCount += stride;
      const excerpt = cell.slice(0, MAX_EXCERPT_LENGTH);
      if (isNonRising(tally.lastNumber, cell)) tally.firstNonRising ??= excerpt;
      tally.firstNumber ??= excerpt;
      tally.lastNumber = excerpt;
    }
  }
}

export function mergeTallies(earlier: LabelTally[], later: LabelTally[]): LabelTally[] {
  const laterByName = new Map(later.map((tally) => [tally.name, tally]));
  return earlier.map((a) => {
    const b = laterByName.get(a.name);
    if (!b) return a;
    const atBoundary = isNonRising(a.lastNumber, b.firstNumber) ? b.firstNumber : undefined;
    return {
      name: a.name,
      valueCount: a.valueCount + b.valueCount,
      numberCount: a.numberCount + b.numberCount,
      firstNumber: a.firstNumber ?? b.firstNumber,
      firstNonRising: a.firstNonRising ?? atBoundary ?? b.firstNonRising,
      lastNumber: b.lastNumber ?? a.lastNumber,
    };
  });
}

/** As in `inferKind`, half of a column's values decide whether it is numeric. */
export function checkLabels({ file, inference }: Layout, tallies: readonly LabelTally[]): void {
  for (const [index, { name, kind }] of (inference?.labels ?? []).entries()) {
    const { valueCount, numberCount, firstNumber, firstNonRising } = tallies[index];
    const numericExample = 2 * numberCount >= valueCount ? firstNumber : undefined;
    const conflict = kind === 'rowNumber' ? firstNonRising : numericExample;
    if (conflict) throw createLateValueError(file, name, kind, describeValue(conflict));
  }
}

/** Row numbers have gaps where rows were deleted, but they keep rising. */
function isNonRising(previous?: string, cell?: string): boolean {
  return Number(cell) <= Number(previous) || Number(cell) % 1 > 0;
}

/** The next row before `end` whose label differs. A column may hold "NA" in every row. */
function skipRepeats(block: RowBlock, label: number, firstRow: number, end: number): number {
  const { labelBytes, labelEnds } = block;
  const stride = block.layout.labels.length;
  const firstCell = firstRow * stride + label;
  const start = firstCell === 0 ? 0 : labelEnds[firstCell - 1];
  const length = labelEnds[firstCell] - start;
  for (let row = firstRow + 1, cell = firstCell + stride; row < end; row++, cell += stride) {
    const cellStart = labelEnds[cell - 1];
    if (labelEnds[cell] - cellStart !== length) return row;
    for (let index = 0; index < length; index++) {
      if (labelBytes[cellStart + index] !== labelBytes[start + index]) return row;
    }
  }
  return end;
}
