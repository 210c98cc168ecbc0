// Finds where the table starts: which of the first records are titles, names and data.
import { resemblesBase64 } from '../../data/base64.js';
import { ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { isMissing, isNumeric } from '../table/cells.js';
import { findMode, inferKind } from '../table/fields.js';
import { isConsecutive } from '../table/roles.js';
import { countExtraHeaderRows } from './extra-headers.js';
import { isNumericHeader, isYear } from './numbered.js';
import {
  filterHashLines,
  hasWidth,
  holdsNumbers,
  isComment,
  isDataRow,
  type TextRecord,
  WHITESPACE,
} from './records.js';

export interface TableStart {
  /** One for each column; undefined where the file has no names. */
  titles: (string | undefined)[];
  header?: TextRecord;
  /** The rows of units or questions below the names. */
  extraHeaders: TextRecord[];
  /** The records of data, and those above them that are neither names nor comments. */
  body: TextRecord[];
  skipped: TextRecord[];
}

/** The number of final records that determine which columns are numeric. */
const SAMPLE_RECORDS = 12;

export function findStart(
  file: string,
  allRecords: readonly TextRecord[],
  delimiter: string,
  { header: headerOption, headerRows }: Pick<ReadOptions, 'header' | 'headerRows'>,
): TableStart {
  const hasHeader = headerOption ?? (headerRows === undefined ? undefined : true);
  const candidates = filterHashLines(allRecords);
  const width = findWidth(candidates, allRecords);
  const records = candidates.filter(
    ({ text, cells }) => text.startsWith('# ') || !isComment(text, cells, width),
  );
  const rows = records.filter(({ cells }) => hasWidth(cells, width));
  const numeric = findNumericPositions(rows, width);
  const countNumbers = ({ cells }: TextRecord): number =>
    numeric.filter((position) => holdsNumbers(cells[position] ?? '')).length;
  const firstEncoded =
    numeric.length > 0 ? undefined : rows.find((row) => holdsBase64(row, rows[rows.length - 1]));
  const firstData =
    firstEncoded ??
    rows.find((row) => 2 * countNumbers(row) > numeric.length) ??
    rows.find(countNumbers) ??
    rows[1];
  const above = rows.slice(0, firstData && rows.indexOf(firstData));

  let header: TextRecord | undefined;
  if (hasHeader) {
    header = findFullestRow(above, width) ?? firstData;
  } else if (hasHeader === undefined) {
    const isNames = (row: TextRecord): boolean => looksLikeNames(row.cells, numeric);
    header = findFullestRow(above.filter(isNames), width);
    if (
      !header &&
      !firstEncoded &&
      firstData &&
      isNumericHeader(file, firstData, rows.slice(above.length + 1))
    ) {
      header = firstData;
    }
  }
  if (header) {
    const index = records.indexOf(header);
    const titles = header.cells.slice(0, width).map(collapseWhitespace);
    titles[0] = titles[0].replace(/^#(?=\p{L})/u, '');
    const below = records.slice(index + 1);
    const extraCount = headerRows ? headerRows - 1 : countExtraHeaderRows(below, width, numeric);
    const [extraHeaders, body] = [below.slice(0, extraCount), below.slice(extraCount)];
    return { titles, header, extraHeaders, body, skipped: records.slice(0, index) };
  }

  // With no names, a short or broken first row is still data, and must be reported.
  const isData = (record: TextRecord): boolean =>
    record === firstData ||
    record.cells.every((cell) => isMissing(cell) || isNumeric(cell)) ||
    (hasWidth(record.cells, width) && (countNumbers(record) > 0 || isFull(record, width)));
  const index = Math.max(records.findIndex(isData), 0);
  const body = records.slice(index);
  // Rows at the top whose labels start with "# " are data too.
  const isHashRow = ({ cells }: TextRecord): boolean =>
    index === 0 &&
    numeric[0] > 0 &&
    isDataRow(cells, width, numeric) &&
    !cells.slice(1).every(isYear);
  let beforeIndex = allRecords.indexOf(body[0]) - 1;
  while (beforeIndex >= 0 && isHashRow(allRecords[beforeIndex]))
    body.unshift(allRecords[beforeIndex--]);
  const before = allRecords[beforeIndex];
  const isAdjacent =
    hasHeader !== false && before !== undefined && before.nextLine === body[0].line;
  const titles = isAdjacent ? parseIrregularNames(file, before, body, width, delimiter) : undefined;
  const skipped = records.slice(0, index).filter((record) => !titles || record !== before);
  return { titles: titles ?? Array(width).fill(undefined), extraHeaders: [], body, skipped };
}

function collapseWhitespace(title: string): string {
  return title.replace(/\s+/g, ' ');
}

/** The usual number of cells in a row of numbers, less the columns that trailing delimiters make. */
function findWidth(candidates: readonly TextRecord[], allRecords: readonly TextRecord[]): number {
  const last = candidates.slice(-SAMPLE_RECORDS);
  const hasNumbers = last.map(({ cells }) => cells.some(holdsNumbers));
  const sample = last.filter(
    ({ cells }, index) =>
      hasNumbers[index] || (hasNumbers[index + 1] && last[index + 1].cells.length === cells.length),
  );
  const length =
    findMode((sample.length > 0 ? sample : last).map(({ cells }) => cells.length)) ?? 1;
  const getUsedWidth = ({ cells }: TextRecord): number =>
    cells.length === length ? cells.findLastIndex((cell) => cell !== '') + 1 : 1;
  return allRecords.reduce((maxCount, record) => Math.max(maxCount, getUsedWidth(record)), 1);
}

function findNumericPositions(rows: readonly TextRecord[], width: number): number[] {
  const data = rows.slice(-SAMPLE_RECORDS).filter(({ cells }) => cells.some(holdsNumbers));
  return Array.from({ length: width }, (_, position) => position).filter((position) => {
    const cells = data.map(({ cells }) => cells[position]).filter((cell) => !isMissing(cell));
    return ['number', 'code', 'list'].includes(inferKind(cells));
  });
}

/** Words above the numbers. A row such as "1.5, oops" is a broken row of data. */
function looksLikeNames(cells: readonly string[], numeric: readonly number[]): boolean {
  const above = numeric.map((position) => cells[position]).filter((cell) => !isMissing(cell));
  const numbers = above.filter(holdsNumbers);
  if (numeric.length === 0) return true;
  if (numbers.length === above.length) return false;
  const areFew = 4 * numbers.length < above.length;
  const isName = (cell: string): boolean => (areFew ? /^\d+$/.test(cell) : isYear(cell));
  return numbers.every(isName) && (areFew || numbers.length !== 1);
}

/** Whether a cell is base64, and not words, of the same length as that cell of a row of data. */
function holdsBase64({ cells }: TextRecord, dataRow: TextRecord): boolean {
  return cells.some(
    (cell, position) =>
      cell.length === dataRow.cells[position]?.length &&
      resemblesBase64(cell) &&
      !/^([A-Z]?[a-z]+_?){1,4}$/.test(cell.slice(0, 20)),
  );
}

/** A blank first name counts, since pandas and R write one above their index. */
function countFilledCells({ cells }: TextRecord): number {
  return cells.filter((cell, position) => cell !== '' || position === 0).length;
}

function isFull(record: TextRecord, width: number): boolean {
  return 2 * countFilledCells(record) > width;
}

/**
 * The row with the most names. Of equals, the first of the last contiguous run: what follows it is
 * then read as data and reported if it is not, whereas a row taken for a title would be lost.
 */
function findFullestRow(rows: readonly TextRecord[], width: number): TextRecord | undefined {
  const maxCount = rows.reduce((maxCount, row) => Math.max(maxCount, countFilledCells(row)), 0);
  const best = rows.filter(
    (row) => countFilledCells(row) === maxCount && (isFull(row, width) || maxCount > 1),
  );
  return best.findLast((row, index) => best[index - 1]?.nextLine !== row.line);
}

/** Names in the line above the data that do not split as the data does. */
function parseIrregularNames(
  file: string,
  { text, cells, line }: TextRecord,
  body: readonly TextRecord[],
  width: number,
  delimiter: string,
): string[] | undefined {
  if (/^\s*[#%`]/.test(text)) {
    // As numpy.savetxt writes them.
    const names = [cells[0].replace(/^[#%]+\s*(?!of )/, ''), ...cells.slice(1)].filter(Boolean);
    return names.length === width && !/^\s*`/.test(text) ? names : undefined;
  }
  const firstCells = body.map((record) => record.cells[0]);
  const hasRowNames = !firstCells.some(isNumeric) || isConsecutive(firstCells.map(Number));
  // As R's write.table writes them.
  if (cells.length === width - 1 && hasRowNames && (width > 2 || text.startsWith('"'))) {
    return ['', ...cells];
  }
  if (delimiter === WHITESPACE) {
    const aligned = text.trim().split(/\s{2,}/);
    return aligned.length === width ? aligned : undefined;
  }
  const names = cells.filter(Boolean).length;
  const mayBeDecimals = delimiter === ',' && width === 2 && cells.length === 1;
  if (names === 1 && !(mayBeDecimals && body.every(({ text }) => /^-?\d+(,\d+)?$/.test(text)))) {
    return undefined;
  }
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: line ${line} has ${names} ${names === 1 ? 'name' : 'names'} but the rows have `,
    `${width} cells. If it is a title, use `,
    { option: 'skip', value: line },
    delimiter === ','
      ? ['; if the commas are decimal marks, use ', { option: 'decimal', value: ',' }]
      : '',
  ]);
}
