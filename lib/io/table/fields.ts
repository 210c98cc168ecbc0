// What each column of a file holds, inferred from its first rows.
import { describeValue, ExemplarsError } from '../../errors.js';
import type { InputDType } from '../../schema/dtypes.js';
import { type Decimal, isBoolean, isMissing, isNumeric, toList, toNumber } from './cells.js';

export type Cells = ArrayLike<unknown>;

/** `code` is digits with leading zeros, such as postal codes; `list` is an embedding. */
export type Kind = 'number' | 'list' | 'boolean' | 'code' | 'text' | 'empty';

export interface Field {
  /** As the file gives it: empty for a blank name, and undefined where the file names no column. */
  title: string | undefined;
  kind: Kind;
  /** How many numbers a list holds; 0 for the other kinds. */
  length: number;
  /** Set if the list is stored as bytes or base64. */
  dtype?: InputDType;
  /** Its numbers in the first rows. */
  values: number[];
}

/** The cells of a column that determine its kind. More would slow the start. */
const SAMPLE_CELLS = 16;

export function describeFields(
  titles: readonly (string | undefined)[],
  sample: readonly Cells[],
  decimal: Decimal,
  missingTexts: ReadonlySet<unknown>,
): Field[] {
  return titles.map((title, position) => {
    const cells = sample
      .map((row) => row[position])
      .filter((cell) => !isMissing(cell) && (!missingTexts.has(cell) || isNumeric(cell)));
    const kind = inferKind(cells);
    const values = kind === 'number' ? cells.map((cell) => toNumber(cell, decimal)) : [];
    const length = kind === 'list' ? (findMode(cells.map((cell) => toList(cell)?.length)) ?? 0) : 0;
    return { title, kind, length, values: values.filter(Number.isFinite) };
  });
}

/** Half of the cells decide, so that a single word among numbers is reported as an error. */
export function inferKind(cells: readonly unknown[]): Kind {
  if (cells.length === 0) return 'empty';
  const step = Math.ceil(cells.length / SAMPLE_CELLS);
  const sampled = cells.filter((_, index) => index % step === 0);
  const isMostly = (test: (cell: unknown) => boolean): boolean =>
    2 * sampled.filter(test).length >= sampled.length;
  if (isMostly(isNumeric)) return isCode(cells) ? 'code' : 'number';
  if (isMostly(isNumericList)) return 'list';
  return isMostly(isBoolean) ? 'boolean' : 'text';
}

/** Shorter padded numbers, such as the months "01" to "12", are still quantities. */
function isCode(cells: readonly unknown[]): boolean {
  const hasMark = (cell: unknown): boolean => typeof cell === 'string' && /[.,]/.test(cell);
  return cells.some(isZeroPadded) && !cells.some(hasMark);
}

export function isZeroPadded(cell: unknown): boolean {
  return typeof cell === 'string' && /^0\d{2,}$/.test(cell);
}

export function isNumericList(cell: unknown): boolean {
  const items = toList(cell);
  return items !== undefined && (isNumeric(items[0]) || isNumeric(items[items.length - 1]));
}

/** The most frequent number; the largest of those that tie. */
export function findMode(values: readonly (number | undefined)[]): number | undefined {
  const counts = new Map<number, number>();
  for (const value of values) {
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort(([a, countA], [b, countB]) => countB - countA || b - a)[0]?.[0];
}

/**
 * The decimal mark of the columns at `positions`. Cells such as "1,5" and "0.25" settle it. With
 * only cells such as "1,234", the delimiter's convention does, or else the user must.
 */
export function findDecimal(
  name: string,
  sample: readonly Cells[],
  positions: readonly number[],
  delimiter?: string,
): Decimal {
  const votes = { '.': 0, ',': 0 };
  let ambiguousCell: string | undefined;
  for (const position of positions) {
    const cells = sample.map((row) => row[position]).filter((cell) => typeof cell === 'string');
    for (const cell of cells) {
      if (!/[.,]/.test(cell)) continue;
      const [point, comma] = [toNumber(cell, '.'), toNumber(cell, ',')];
      if (Number.isNaN(point) !== Number.isNaN(comma)) votes[Number.isNaN(point) ? ',' : '.']++;
      else if (!Number.isNaN(point) && isAmbiguous(cell, cells, delimiter)) ambiguousCell ??= cell;
      // One unambiguous cell is enough for the usual case, and keeps small files quick.
      if (votes['.'] > 0 && votes[','] === 0) break;
    }
  }
  if (votes['.'] + votes[','] > 0) return votes[','] > votes['.'] ? ',' : '.';
  if (ambiguousCell === undefined)
    return delimiter === ';' && hasComma(sample, positions) ? ',' : '.';
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${name}: ${describeValue(ambiguousCell)} could hold a decimal mark or a thousands separator; ` +
      'name the decimal mark with ',
    { option: 'decimal', value: '.' },
    ' or ',
    { option: 'decimal', value: ',' },
  ]);
}

function isAmbiguous(cell: string, column: readonly string[], delimiter?: string): boolean {
  if (cell.includes(',')) return delimiter !== ',' && delimiter !== ';';
  // Where semicolons separate, "1.200" beside "950" is as likely to be twelve hundred.
  return delimiter === ';' && column.some((other) => /^-?\d+$/.test(other));
}

function hasComma(sample: readonly Cells[], positions: readonly number[]): boolean {
  return sample.some((row) => positions.some((position) => String(row[position]).includes(',')));
}
