// One triangle of a distance matrix: ragged rows, or full rows whose other half is empty.

import { forEachRangeYielding } from '../../async/yield.js';
import { pluralize } from '../../display.js';
import { describeValue, ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkMatrixSize } from '../limits.js';
import { referToOption } from '../messages.js';
import type { Chunks } from '../source.js';
import type { RowBlock } from '../table/block.js';
import { type Decimal, isMissing, isNumeric, toNumber } from '../table/cells.js';
import { findDecimal } from '../table/fields.js';
import { isDistanceMatrix } from '../table/layout.js';
import { isConsecutive } from '../table/roles.js';
import { expandTriangle } from '../table/triangle.js';
import { isUnreachable } from '../table/unreachable.js';
import { checkUtf8 } from '../text.js';
import { splitRecord, type TextRecord } from './records.js';

export interface TriangleDialect {
  isLower: boolean;
  delimiter: string;
  decimal: Decimal;
  firstLine: number;
  hasRowNames: boolean;
  /** The cells of the record above the first distances: a header, or a row with only a name. */
  namesAbove: string[];
}

/** Without the metric `precomputed`, fewer rows are more likely a table with missing cells. */
const MIN_DETECTED_ROWS = 4;
/** Splitting and converting a byte, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_BYTE = 20;
/** A computed diagonal may differ from zero by this fraction of the distances. */
const DIAGONAL_TOLERANCE = 1e-7;

const listValues = (cells: readonly string[]): string[] => cells.filter((cell) => !isMissing(cell));
const countNumbers = ({ cells }: TextRecord): number => cells.filter(isNumeric).length;

/** Recognizes records whose count of numbers rises or falls by one from each to the next. */
export function sniffTriangle(
  file: string,
  allRecords: readonly TextRecord[],
  delimiter: string,
  options: ReadOptions,
): TriangleDialect | undefined {
  const records = allRecords.filter(({ text }) => !text.startsWith('# '));
  let start = records.findLastIndex(({ cells }) => cells.some(isNumeric));
  if (start < 1 || options.rawCells) return undefined;
  const end = start + 1;
  const step = countNumbers(records[start]) - countNumbers(records[start - 1]);
  if (Math.abs(step) !== 1) return undefined;
  const counts = records.map(countNumbers);
  const minStart = options.header ? 1 : 0;
  while (start > minStart && counts[start - 1] > 0 && counts[start] - counts[start - 1] === step)
    start--;
  // Above the triangle there may be names, numbered names, or PHYLIP's count of rows.
  const isPreamble = ({ cells, text }: TextRecord): boolean => {
    const numbers = cells.filter(isNumeric).map(Number);
    const hasCorner = options.header || !isNumeric(cells[0]) || /^\s/.test(text);
    return numbers.length === 0 || (isConsecutive(numbers) && (numbers.length === 1 || hasCorner));
  };
  const [above, rows] = [records.slice(0, start), records.slice(start, end)];
  if (rows.length < 2 || !above.every(isPreamble)) return undefined;
  if (!isDistanceMatrix(options)) {
    if (rows.length < MIN_DETECTED_ROWS || options.columns) return undefined;
    throw new ExemplarsError('ERR_AMBIGUOUS', [
      `${file}: looks like one triangle of a distance matrix. If it is, use `,
      { option: 'metric', value: 'precomputed' },
      '; if not, name the columns in ',
      referToOption('columns'),
    ]);
  }
  const firstCells = rows.map(({ cells }) => cells[0]);
  const hasNumberedNames = counts[start - 1] > 1 && isConsecutive(firstCells.map(Number));
  const sample = rows.map(({ cells }) => cells.filter(isNumeric));
  return {
    isLower: step > 0,
    delimiter,
    decimal: options.decimal ?? findDecimal(file, sample, [0, 1, 2], delimiter),
    firstLine: rows[0].line,
    hasRowNames: hasNumberedNames || listValues(firstCells).some((cell) => !isNumeric(cell)),
    namesAbove: listValues(above.at(-1)?.cells ?? []),
  };
}

export async function readTriangle(
  file: string,
  chunks: Chunks,
  dialect: TriangleDialect,
  options: ReadOptions,
): Promise<RowBlock> {
  const { isLower, delimiter, decimal, hasRowNames, namesAbove } = dialect;
  const rows: Float64Array[] = [];
  const rowNames: string[] = [];
  const createError = (problem: string): ExemplarsError =>
    new ExemplarsError(
      'ERR_INCOMPLETE_ROW',
      `${file}: ${problem} in one triangle of a distance matrix`,
    );
  const addLine = (text: string, line: number): void => {
    const { cells } = splitRecord(text, delimiter);
    if (listValues(cells).length === 0 || /^(# |```)/.test(text)) return;
    if (hasRowNames) rowNames.push(cells[0]);
    const values = listValues(cells.slice(Number(hasRowNames)));
    const previous = rows.at(-1)?.length;
    const firstLength = isLower ? 1 : values.length;
    const expected = previous === undefined ? firstLength : previous + (isLower ? 1 : -1);
    if (values.length !== expected) {
      throw createError(
        `line ${line} has ${pluralize(values.length, 'value')}; expected ${Math.max(expected, 0)}`,
      );
    }
    const row = Float64Array.from(values, (cell) =>
      isUnreachable(cell) ? Infinity : toNumber(cell, decimal),
    );
    const invalid = row.findIndex(
      (value, index) => !Number.isFinite(value) && !isUnreachable(values[index]),
    );
    if (invalid >= 0)
      throw createError(`line ${line} has ${describeValue(values[invalid])}; expected a number`);
    rows.push(row);
  };
  let firstLine = dialect.firstLine;
  for await (const chunk of chunks) {
    checkUtf8(file, chunk, firstLine);
    checkMatrixSize(file, rows.length ** 2, 4 * chunk.length);
    const lines = chunk.toString().split(/\r\n?|\n/);
    const addLines = (from: number, to: number): void => {
      for (let index = from; index < to; index++) addLine(lines[index], firstLine + index);
    };
    await forEachRangeYielding(
      lines.length,
      (STEPS_PER_BYTE * chunk.length) / lines.length,
      addLines,
      options.signal,
    );
    firstLine += lines.length - 1;
  }
  const lastLength = rows[rows.length - 1].length;
  if (!isLower && lastLength > 1)
    throw createError(`${pluralize(lastLength - 1, 'row')} missing at the end,`);

  const distanceRows = rows.filter(({ length }) => length > 0);
  const isSimilarity = (row: Float64Array): boolean =>
    row.at(isLower ? -1 : 0) === 1 && row.every((value) => value <= 1);
  if (distanceRows.length > 2 && distanceRows.every(isSimilarity)) {
    const message = `${file}: the diagonal is 1, as that of similarities is; expected distances, with a diagonal of 0`;
    throw new ExemplarsError('ERR_AMBIGUOUS', message);
  }
  const offDiagonal = removeDiagonal(distanceRows, isLower);
  const size = offDiagonal.length + 1;
  // Without the diagonal, one item has no row, and only the record above names it.
  const known = new Set(rowNames);
  const otherName = namesAbove.findLast((name) => !known.has(name)) ?? '';
  if (hasRowNames && rowNames.length < size) rowNames.splice(isLower ? 0 : size, 0, otherName);
  const names = [rowNames, namesAbove].find(({ length }) => length === size);
  return expandTriangle(file, { rows: offDiagonal, isLower, names }, options);
}

/** The diagonal is present if every row has a zero at that end. */
function removeDiagonal(rows: readonly Float64Array[], isLower: boolean): readonly Float64Array[] {
  const longest = rows[isLower ? rows.length - 1 : 0];
  const tolerance =
    DIAGONAL_TOLERANCE *
    longest.filter(Number.isFinite).reduce((max, value) => Math.max(max, value), 0);
  if (rows.some((row) => Math.abs(row[isLower ? row.length - 1 : 0]) > tolerance)) return rows;
  const trimmed = rows.map((row) => (isLower ? row.subarray(0, -1) : row.subarray(1)));
  return trimmed.filter(({ length }) => length > 0);
}
