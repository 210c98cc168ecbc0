// Detects the layout of an edge list from its first lines.

import type { ReadGraphOptions } from '../../schema/files.js';
import { DELIMITERS } from '../delimited/delimiter.js';
import { hasWidth, isEmpty, splitRecord, WHITESPACE } from '../delimited/records.js';
import { type Decimal, isNumeric } from '../table/cells.js';
import { findDecimal, findMode } from '../table/fields.js';
import { createUniqueNames, findColumns, isPosition } from '../table/names.js';
import { splitDictionary } from './attributes.js';
import {
  createColumnsError,
  findUnknownColumns,
  formatColumnsAdvice,
  type Row,
  selectColumns,
} from './columns.js';
import { findCostColumns } from './direction.js';
import { createFileError } from './errors.js';
import { startsAsComment } from './fields.js';
import { findHeader, findNamesInComment } from './header.js';
import type { GraphFileInfo } from './info.js';

export interface EdgeLayout {
  delimiter: string;
  width: number;
  names: Row;
  /** The indices of from, to and perhaps the length. */
  columns: number[];
  /** The indices of pgRouting's cost and reverse cost. */
  costColumns?: number[];
  /** If no length was found, the columns that must therefore hold no numbers. */
  unknownColumns?: number[];
  /** Whether the first of four unnamed columns was taken for an ascending id. */
  hasIdColumn: boolean;
  header?: Row;
  /** The index in the sample of the first line after the header and any titles. */
  start: number;
  hasNumericKeys: boolean;
  /** Whether lines end in NetworkX's dictionaries, which `width` does not count. */
  hasAttributes: boolean;
  isDirected: boolean;
  isKonect: boolean;
  /** Whether from and to have separate sets of keys. */
  isBipartite: boolean;
  /** The decimal mark of the lengths in the sample together with `cell`. */
  detectDecimal(cell: string): Decimal;
}

const MAX_COLUMN_COUNT = 1000;

const SNAP_DIRECTED = /^"?# Directed graph/i;
const KONECT_BANNER =
  /^"?%\s*(sym|asym|bip)(?:[\s,;]+(unweighted|positive|dynamic|(?:multi)?(?:signed|(?:pos)?weighted))\b|[\s,;"]*$)/i;

export function findLayout(
  file: string,
  options: ReadGraphOptions,
  info: GraphFileInfo,
): EdgeLayout {
  const hasAttributes = hasDictionaries(info.sample);
  const lines = hasAttributes ? info.sample.map((text) => splitDictionary(text)[0]) : info.sample;
  const uncommented = lines.filter((line) => /\S/.test(line) && !startsAsComment(line));
  const dataLines =
    uncommented.length > 0
      ? uncommented
      : lines.filter((line) => !/^\s*([#%]+(\s|$)|$)/.test(line));
  const delimiter = options.delimiter ?? findDelimiter(dataLines);
  const splitLine = (line: string): Row => splitRecord(line, delimiter).cells;
  const sample = dataLines.map(splitLine).filter((row) => !isEmpty(row));
  const width = hasAttributes ? 2 : findWidth(sample);
  if (width > MAX_COLUMN_COUNT) {
    throw createFileError(
      file,
      `has over ${MAX_COLUMN_COUNT} columns; expected one edge on each line`,
      'ERR_TOO_LARGE',
    );
  }

  const fullLines = lines
    .map((text, index) => ({ text, index, cells: splitLine(text) }))
    .filter(({ cells }) => hasWidth(cells, width) && cells.filter(Boolean).length >= 2);
  const commentNames = findNamesInComment(lines, delimiter, width);
  const hasNamedColumns = options.columns?.some(
    (key) => typeof key === 'string' && !isPosition(key),
  );
  const expectsHeader = options.header ?? (hasNamedColumns && !commentNames ? true : undefined);
  const headerLine = hasAttributes ? undefined : findHeader(fullLines, width, expectsHeader);
  const header = headerLine?.cells.slice(0, width);
  const start = headerLine ? headerLine.index + 1 : 0;
  const rows = fullLines
    .filter(({ text, index }) => index >= start && !startsAsComment(text))
    .map(({ cells }) => cells);

  const titles = header ?? commentNames;
  const names = createUniqueNames(titles ?? Array(width).fill(undefined));
  info.columnNames = [...names];
  const banner = lines.map((text) => KONECT_BANNER.exec(text.toLowerCase())).find(Boolean);
  const [, konectFormat, konectWeights] = banner ?? [];
  const columns = options.columns
    ? findColumns(file, names, options.columns.slice(0, hasAttributes ? 2 : 3))
    : konectWeights
      ? selectKonectColumns(file, names, konectWeights)
      : selectColumns(width, titles, rows);
  if (!columns || columns.length > 3) throw createColumnsError(file, names, columns?.slice(0, 2));

  const [from, to, length] = columns.map((index) => names[index]);
  const costColumns = findCostColumns(names, length);
  const reverseRole = costColumns?.[0] === columns[2] ? 'reverseLength' : 'direction';
  info.columns = { from, to, length, ...(costColumns && { [reverseRole]: names[costColumns[1]] }) };
  const isBipartite = konectFormat === 'bip';
  if (isBipartite)
    info.warnings.add('The graph is bipartite: its nodes are named L1, L2, … and R1, R2, ….');
  const isInferred = !options.columns && !konectWeights;
  const lengthCells = [...columns.slice(2), ...(costColumns ?? [])].flatMap((index) =>
    rows.map((row) => [row[index]]),
  );
  return {
    delimiter,
    width,
    names,
    columns,
    costColumns,
    unknownColumns:
      isInferred && titles && width > 2 && length === undefined
        ? findUnknownColumns(titles, columns)
        : undefined,
    hasIdColumn: isInferred && !titles && width === 4,
    header,
    start,
    hasNumericKeys: rows.length > 0 && rows.every((row) => isNumeric(row[columns[1]])),
    hasAttributes,
    isDirected:
      !!costColumns || konectFormat === 'asym' || lines.some((text) => SNAP_DIRECTED.test(text)),
    isKonect: konectFormat !== undefined,
    isBipartite,
    detectDecimal: (cell) =>
      hasAttributes ? '.' : findDecimal(file, [...lengthCells, [cell]], [0], delimiter),
  };
}

/** Whether every line ends in a dictionary, and some have just two keys before it. */
function hasDictionaries(lines: readonly string[]): boolean {
  const parts = lines.map(splitDictionary);
  const endpoints = parts.filter(([, dictionary]) => dictionary).map(([text]) => text);
  const delimiter = findDelimiter(endpoints);
  const pairs = endpoints.filter((text) => splitRecord(text, delimiter).cells.length === 2);
  const otherLines = parts.filter(([text, dictionary]) => !dictionary && /^\s*[^\s#%]/.test(text));
  return pairs.length > 0 && otherLines.length === 0;
}

/**
 * KONECT's third column is a multiplicity, a sign or a rating, and its fourth a timestamp. Only
 * `posweighted` values can be lengths, and in a `dynamic` network -1 removes an edge.
 */
function selectKonectColumns(file: string, names: Row, weights: string): number[] {
  if (names.length === 2 || !/posweighted|dynamic/.test(weights)) return [0, 1];
  if (weights !== 'dynamic') {
    throw createFileError(
      file,
      [
        'column 3 holds KONECT weights, which are usually strengths, not lengths. ',
        formatColumnsAdvice(names, [0, 1], names[2]),
      ],
      'ERR_AMBIGUOUS',
    );
  }
  throw createFileError(
    file,
    [
      'a dynamic KONECT network adds and removes edges over time. To read every row as an edge, use ',
      { option: 'columns', value: ['1', '2'] },
    ],
    'ERR_AMBIGUOUS',
  );
}

/** Keys may hold spaces, so any other delimiter that splits most lines is preferred, unless all are numbers. */
function findDelimiter(lines: readonly string[]): string {
  const isMajority = (predicate: (cells: Row) => boolean, delimiter: string): boolean =>
    2 * lines.filter((line) => predicate(splitRecord(line, delimiter).cells)).length > lines.length;
  const candidate = DELIMITERS.find((delimiter) =>
    isMajority((cells) => cells.length > 1, delimiter),
  );
  if (candidate === undefined) return WHITESPACE;
  const startsWithNumbers = (cells: Row): boolean =>
    cells.length > 1 && cells.slice(0, 2).every((cell) => /^-?\d+$/.test(cell));
  const isNumericRow = (cells: Row): boolean => startsWithNumbers(cells) && cells.every(isNumeric);
  // With a header such as "From node", tabs are the safer reading of the same numbers.
  return isMajority(isNumericRow, WHITESPACE) && !isMajority(startsWithNumbers, candidate)
    ? WHITESPACE
    : candidate;
}

function countUsedCells(cells: Row): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** The modal cell count, excluding the empty columns that trailing delimiters create. */
function findWidth(rows: readonly Row[]): number {
  const lengths = rows.map((cells) => cells.length).filter((length) => length > 1);
  const modalWidth = findMode(lengths) ?? 2;
  return Math.max(2, ...rows.filter((cells) => cells.length === modalWidth).map(countUsedCells));
}
