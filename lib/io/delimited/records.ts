// Splits delimited text into cells with Papa Parse: the first lines, and any irregular ones.
import { createRequire } from 'node:module';
import type * as Papa from 'papaparse';
import { isMissing, isNumeric } from '../table/cells.js';
import { isNumericList } from '../table/fields.js';

/** As a delimiter, this stands for any run of spaces and tabs. */
export const WHITESPACE = ' ';

export interface Split {
  /** Without quotes and outer whitespace. */
  cells: string[];
  /** `open` if a quote is never closed; `stray` if text follows a closing quote. */
  quotes?: 'open' | 'stray';
}

export interface TextRecord extends Split {
  text: string;
  /** The line on which it starts, counted from 1, and the line after its last. */
  line: number;
  nextLine: number;
}

const WHITESPACE_SEPARATED = /"((?:[^"]|""){0,100000})"(?![^ \t])|[^ \t]+/g;
/** How often a record of many lines is tested for its end, each time from its start. */
const MAX_ATTEMPTS = 50;
let papa: typeof Papa;

export function splitRecord(text: string, delimiter: string): Split {
  if (delimiter === WHITESPACE) {
    const cells = Array.from(text.matchAll(WHITESPACE_SEPARATED), ([match, quoted]) =>
      quoted === undefined ? match : quoted.replaceAll('""', '"').trim(),
    );
    return { cells };
  }
  if (!text.includes('"')) return { cells: text.split(delimiter).map((cell) => cell.trim()) };
  // Required, not imported: Node would first scan the whole library for its exports.
  papa ??= createRequire(import.meta.url)('papaparse');
  const { data, errors } = new papa.Parser({ delimiter, newline: '\n' }).parse(
    trimBeforeQuotes(text, delimiter).replace(/ $/, ''),
    0,
    false,
  ) as Papa.ParseResult<string[]>;
  if (errors.length === 0 && data.length === 1)
    return { cells: data[0].map((cell) => cell.trim()) };
  // Many programs write tab-separated text without regard to quotes.
  const quotes = errors[0]?.code === 'MissingQuotes' ? 'open' : 'stray';
  return { cells: text.split(delimiter).map((cell) => cell.trim()), quotes };
}

/** Papa Parse sees a quote only at the very start of a field, and people write `1, "a, b"`. */
function trimBeforeQuotes(text: string, delimiter: string): string {
  if (!text.includes(' "')) return text;
  const mark = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return text.replace(new RegExp(`(^|${mark}) *("[^"]*(?:""[^"]*){0,1000}")`, 'g'), '$1$2');
}

/** The records of `lines` that are not empty. One that the lines truncate is left out. */
export function splitLines(
  lines: readonly string[],
  firstLine: number,
  delimiter: string,
): TextRecord[] {
  const records: TextRecord[] = [];
  for (let index = 0; index < lines.length; ) {
    const line = firstLine + index;
    let text = lines[index++];
    let split = splitRecord(text, delimiter);
    if (split.quotes === 'open' && hasLiteralQuote(split.cells, delimiter)) {
      const width = records.at(-1)?.cells.length ?? lines[index]?.split(delimiter).length;
      if (split.cells.length === width) split = { cells: split.cells };
    }
    for (let attempts = 0; split.quotes === 'open' && index < lines.length; index++) {
      text += `\n${lines[index]}`;
      if (hasOddQuotes(lines[index]) && attempts++ < MAX_ATTEMPTS)
        split = splitRecord(text, delimiter);
    }
    if (split.quotes === 'open' && records.length > 1) break;
    if (!isEmpty(split.cells) || isQuotedEmpty(text))
      records.push({
        cells: split.cells,
        quotes: split.quotes,
        text,
        line,
        nextLine: firstLine + index,
      });
  }
  return records;
}

/**
 * Whether a quote that its line leaves open is text, provided that the line is a complete row: a
 * lone `"`, as in a word list, or the start of a word before tab-separated numbers. The native
 * parser applies the same rule.
 */
function hasLiteralQuote(cells: readonly string[], delimiter: string): boolean {
  const index = cells.findLastIndex((cell) => cell.startsWith('"'));
  const isVector =
    delimiter === '\t' && index === 0 && cells.length > 2 && /\d$/.test(cells[cells.length - 1]);
  return isVector || (cells[index] === '"' && index < cells.length - 1);
}

/** pandas writes a missing value in a table of one column like this, to tell it from no row. */
export function isQuotedEmpty(text: string): boolean {
  return text.trim() === '""';
}

/** The records that show the table's shape. Those that start with "# " do if no others have numbers. */
export function filterHashLines(records: readonly TextRecord[]): TextRecord[] {
  const hasNumbers = ({ cells }: TextRecord): boolean => cells.some(isNumeric);
  const others = records.filter(({ text }) => !text.startsWith('# '));
  if (others.length === records.length || others.some(hasNumbers)) return others;
  // Only below a row of names, as a file of comments alone has no rows.
  const start = others.at(-1)?.line ?? Number.POSITIVE_INFINITY;
  return [...others, ...records.filter((record) => record.line > start && hasNumbers(record))];
}

/** Whether the record has `width` cells, and numbers in at least half of the `numeric` positions. */
export function isDataRow(
  cells: readonly string[],
  width: number,
  numeric: readonly number[],
): boolean {
  const numberCount = numeric.filter((position) => holdsNumbers(cells[position] ?? '')).length;
  return hasWidth(cells, width) && numberCount > 0 && 2 * numberCount >= numeric.length;
}

export function holdsNumbers(cell: string): boolean {
  return isNumeric(cell) || isNumericList(cell);
}

export function hasOddQuotes(line: string): boolean {
  let isOdd = false;
  for (let index = line.indexOf('"'); index >= 0; index = line.indexOf('"', index + 1))
    isOdd = !isOdd;
  return isOdd;
}

export function isEmpty(cells: readonly string[]): boolean {
  return cells.every((cell) => cell === '');
}

/** Whether a record has `width` cells, not counting empty ones beyond them. */
export function hasWidth(cells: readonly string[], width: number): boolean {
  return cells.length === width || (cells.length > width && isEmpty(cells.slice(width)));
}

/** Comments and Markdown fences, but not rows that start with "#N/A", "#ff0000" or "% cover". */
export function isComment(text: string, cells: readonly string[], width: number): boolean {
  if (/^\s*(# |```)/.test(text)) return true;
  const isRow = (width > 1 && hasWidth(cells, width)) || isMissing(cells[0]);
  return /^\s*[#%]/.test(text) && !isRow && (/^\s*% /.test(text) || !cells.some(isNumeric));
}
