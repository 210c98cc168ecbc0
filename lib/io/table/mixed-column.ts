// One column of a table that may hold categories and missing cells, decoded from its text.

import { forEachItemYielding } from '../../async/yield.js';
import { allocateArray } from '../../data/arrays.js';
import type { ReadOptions } from '../../schema/files.js';
import { getLabel, type RowBlock } from './block.js';
import { isBoolean, isMissing, toNumber } from './cells.js';
import { listMissingNumbers, listMissingTexts } from './missing.js';

export interface DecodedColumn {
  /** NaN for a missing or malformed cell. */
  values: Float64Array;
  /** The text of each code, for a categorical column. */
  categories?: string[];
  validCount: number;
  firstMalformed?: { row: number; text: string };
}

export type CellType = 'number' | 'date' | 'category';

/** Decoding and converting a cell, in the simple steps that `forEachItemYielding` counts. */
export const STEPS_PER_CELL = 200;
/** V8's limit on the size of a Map. Further categories are malformed cells. */
const MAX_CATEGORIES = 2 ** 24;

/** These mean a missing number, but are answers in a column of categories. */
const NEGATIVE_ANSWER = /^(none|nil|[-–—]+)$/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?$/;

export function isDateText(text: string): boolean {
  return ISO_DATE.test(text);
}

/** Milliseconds since 1970, as a `Date` gives them. A time without a zone is in UTC. */
function parseDate(text: string): number {
  const match = ISO_DATE.exec(text);
  return match ? Date.parse(match[1] && !match[4] ? `${text}Z` : text) : Number.NaN;
}

/** Whether a cell's text means a missing cell, by convention or by the option `missingValues`. */
export function createMissingTest(options: ReadOptions, { layout }: RowBlock, type: CellType) {
  const [texts, numbers] = [listMissingTexts(options), listMissingNumbers(options)];
  // On the command line, "none" declares that there is no sentinel.
  texts.delete('none');
  return (text: string): boolean =>
    (isMissing(text) && (type !== 'category' || !NEGATIVE_ANSWER.test(text))) ||
    texts.has(text) ||
    (numbers.length > 0 && numbers.includes(toNumber(text, layout.decimal)));
}

/** `blocks` were read with `rawCells`, and have `rowCount` rows in all. */
export async function decodeColumn(
  blocks: readonly RowBlock[],
  rowCount: number,
  position: number,
  type: CellType,
  options: ReadOptions,
): Promise<DecodedColumn> {
  const { decimal, file } = blocks[0].layout;
  const values = allocateArray(Float64Array, rowCount, file);
  const column: DecodedColumn = { values, validCount: 0 };
  const isMissingText = createMissingTest(options, blocks[0], type);
  const codes = new Map<string, number>();
  const encodeCategory = (text: string): number => {
    const key = isBoolean(text) ? text.toLowerCase() : text.normalize();
    if (!codes.has(key) && codes.size < MAX_CATEGORIES) codes.set(key, codes.size);
    return codes.get(key) ?? Number.NaN;
  };
  const parseNumber = (text: string): number => toNumber(text, decimal);
  const parse = { number: parseNumber, date: parseDate, category: encodeCategory }[type];
  let row = 0;
  for (const block of blocks) {
    const decodeCell = (blockRow: number): void => {
      const text = getLabel(block, blockRow, position);
      const value = isMissingText(text) ? undefined : parse(text);
      if (Number.isFinite(value)) column.validCount++;
      else if (value !== undefined) column.firstMalformed ??= { row, text };
      values[row++] = Number.isFinite(value) ? (value as number) : Number.NaN;
    };
    await forEachItemYielding(block.rows, STEPS_PER_CELL, decodeCell, options.signal);
  }
  return type === 'category' ? { ...column, categories: [...codes.keys()] } : column;
}
