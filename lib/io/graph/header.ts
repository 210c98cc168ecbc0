// Finds the column names of an edge list, in a header or in a comment.

import { splitRecord, WHITESPACE } from '../delimited/records.js';
import { isNumeric } from '../table/cells.js';
import { hasEndpointNames, type Row } from './columns.js';
import { startsAsComment } from './fields.js';

interface Line {
  text: string;
  /** The index in the sample. */
  index: number;
  cells: Row;
}

/** Includes the rows that group the names, above them. */
const MAX_HEADER_ROW_COUNT = 3;

/** Lines above a header are titles. Without a header they may be malformed edges, so none is skipped. */
export function findHeader(
  lines: readonly Line[],
  width: number,
  isExpected?: boolean,
): Line | undefined {
  const rows = lines.filter(({ text }) => !startsAsComment(text));
  const hasFewBlanks = ({ cells }: Line): boolean => cells.filter(Boolean).length >= width - 1;
  const first = rows.find(hasFewBlanks);
  if (isExpected === false) return undefined;
  const isHeaderRow = ({ cells, index }: Line): boolean => {
    const sharesKey = (row: Line): boolean =>
      row.index > index &&
      row.cells.join() !== cells.join() &&
      row.cells.slice(0, 2).some((cell) => cell !== '' && cells.includes(cell));
    return !cells.some(isNumeric) && !rows.some(sharesKey);
  };
  const candidates = rows.filter(hasFewBlanks).slice(0, MAX_HEADER_ROW_COUNT);
  const namedRow = candidates.find(({ cells }) => hasEndpointNames(cells));
  if (
    namedRow &&
    candidates.slice(0, candidates.indexOf(namedRow)).every(isHeaderRow) &&
    !namedRow.cells.some(isNumeric)
  )
    return namedRow;
  if (isExpected) {
    // A header may start with #, as numpy's savetxt writes it.
    const previous = lines[first ? lines.indexOf(first) - 1 : 0];
    const isCommented =
      previous &&
      startsAsComment(previous.text) &&
      !previous.cells.some((cell) => isNumeric(cell) || /^[#%]+$/.test(cell)) &&
      (/^\s*[#%]+[^\s#%]/.test(previous.text) || first?.cells.some(isNumeric));
    return isCommented ? previous : first;
  }
  if (
    !first ||
    rows.some(({ index, cells }) => index < first.index && cells.slice(0, 2).every(isNumeric))
  )
    return undefined;
  const isAboveNumbers = (column: number): boolean =>
    2 * rows.filter(({ cells }) => isNumeric(cells[column])).length >= rows.length;
  return [...first.cells.keys()].some(isAboveNumbers) && isHeaderRow(first) ? first : undefined;
}

/** SNAP names the columns in a comment, such as "# FromNodeId ToNodeId Sign". */
export function findNamesInComment(
  lines: readonly string[],
  delimiter: string,
  width: number,
): Row | undefined {
  return lines
    .filter(startsAsComment)
    .flatMap((line) =>
      [delimiter, WHITESPACE].map(
        (separator) => splitRecord(line.replace(/^[\s#%]+/, ''), separator).cells,
      ),
    )
    .find((cells) => cells.length === width && hasEndpointNames(cells));
}
