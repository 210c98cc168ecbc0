// Chooses the delimiter under which the first lines make the best table of numbers. Counting
// fields alone, as CSV libraries do, cannot tell "1,5;2,5" from three comma-separated fields.
import { findMode } from '../table/fields.js';
import { filterHashLines, holdsNumbers, splitLines, WHITESPACE } from './records.js';

/** In order of preference. */
export const DELIMITERS = ['\t', ';', ',', '|'];

/** How many of the last records are scored; the first ones may be titles. */
const SCORED_RECORDS = 12;

interface Trial {
  delimiter: string;
  /** The characters that lie within numbers. */
  score: number;
  /** The line of the names; infinite if there are none. */
  headerLine: number;
  /** Of several columns: "1,2" beside a stray space is no lone number with a decimal comma. */
  isAllNumeric: boolean;
}

export function findDelimiter(lines: readonly string[], decimal?: string): string {
  const occurs = (mark: string): boolean => lines.some((line) => line.includes(mark));
  const isPossible = (mark: string): boolean => occurs(mark) && (mark !== decimal || occurs('"'));
  const marks = DELIMITERS.filter(isPossible);
  // Names that only this mark separates need no scoring.
  if (marks.length === 1 && isRowOfNames(lines, marks[0])) return marks[0];
  const [best] = marks
    .flatMap((delimiter) => scoreDelimiter(lines, delimiter) ?? [])
    .sort(compareTrials);
  // Spaces are everywhere in text, so they need stronger evidence than the others.
  const whitespace = occurs(WHITESPACE) ? scoreDelimiter(lines, WHITESPACE) : undefined;
  if (!best) return whitespace?.score || !occurs(WHITESPACE) ? WHITESPACE : '\t';
  if (!whitespace || compareTrials(whitespace, best) >= 0) return best.delimiter;
  const isClearlyBetter = whitespace.isAllNumeric || whitespace.headerLine < best.headerLine;
  return best.score === 0 || isClearlyBetter ? WHITESPACE : best.delimiter;
}

function isRowOfNames([first, second = '']: readonly string[], mark: string): boolean {
  const names = first.split(mark);
  const isSplit = names.length > 1 && names.length === second.split(mark).length;
  return isSplit && /^[a-z]/i.test(first) && !first.includes(WHITESPACE);
}

function compareTrials(a: Trial, b: Trial): number {
  const hasHeader = ({ headerLine }: Trial): number => Number(Number.isFinite(headerLine));
  return hasHeader(b) - hasHeader(a) || b.score - a.score;
}

function scoreDelimiter(lines: readonly string[], delimiter: string): Trial | undefined {
  const records = filterHashLines(splitLines(lines, 1, delimiter));
  const last = records.slice(-SCORED_RECORDS).map(({ cells }) => cells);
  const width = findMode(last.map((cells) => cells.length)) ?? 0;
  if (width < 2 && delimiter !== WHITESPACE) return undefined;
  const rows = last.filter((cells) => cells.length === width);
  const numbers = rows.map((cells) => cells.filter(holdsNumbers));
  const score = numbers.reduce((sum, cells) => sum + cells.join('').length, 0);
  // The row of names comes right before the first row of numbers.
  const first = records.findIndex(
    ({ cells }) => cells.length === width && cells.some(holdsNumbers),
  );
  const hasHeader = score > 0 && width > 1 && records[first - 1]?.cells.length === width;
  return {
    delimiter,
    score,
    headerLine: hasHeader ? records[first - 1].line : Number.POSITIVE_INFINITY,
    isAllNumeric:
      width > 1 && numbers.every((cells) => cells.length === width || cells.length === 0),
  };
}
