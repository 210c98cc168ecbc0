// Selects the columns of an edge list that hold the endpoints and the length.

import type { Message } from '../../errors.js';
import { describeValue, type ExemplarsError } from '../../errors.js';
import { referToOption } from '../messages.js';
import { isConsecutive } from '../table/roles.js';
import { createFileError } from './errors.js';

export type Row = readonly string[];

const SUFFIX = '(node|vertex)?(id)?$';
const FROM = new RegExp(`^(from|source|src|start|origin|tail|node1|vertex1|id1|nodea)${SUFFIX}`);
const TO = new RegExp(
  `^(to|target|tgt|dst|dest|destination|end|head|node2|vertex2|id2|nodeb)${SUFFIX}`,
);
const LENGTH =
  /^(edge)?(len$|length|dist$|distance|weight|cost|(travel)?time$|duration|km$|miles$|met(er|re)s$|minutes$|seconds$)/;
const ID = /^((edge|osm|g)?(id|key|index)|unnamed0|)$/;
export const ONEWAY = /^(is)?(oneway|directed)$/;

const MAX_LISTED_COLUMNS = 12;

export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

export function findMatchingColumns(names: Row, pattern: RegExp): number[] {
  return [...names.keys()].filter((index) => pattern.test(normalizeName(names[index])));
}

export function isLengthName(name: string): boolean {
  return LENGTH.test(normalizeName(name));
}

function findEndpoints(names: Row, patterns = [FROM, TO]): number[] | undefined {
  const matches = patterns.map((pattern) => findMatchingColumns(names, pattern));
  return matches.every((indices) => indices.length === 1) ? matches.flat() : undefined;
}

export function hasEndpointNames(names: Row): boolean {
  return findEndpoints(names) !== undefined;
}

/** The indices of from, to and every candidate for the length. Undefined without endpoints. */
export function selectColumns(
  width: number,
  names: Row | undefined,
  rows: readonly Row[],
): number[] | undefined {
  if (!names) return selectByContent(width, rows);
  const selectByName = (endpoints?: number[]): number[] | undefined =>
    endpoints && [...endpoints, ...findMatchingColumns(names, LENGTH)];
  return (
    selectByName(findEndpoints(names)) ??
    selectByPosition(names) ??
    selectByName(findEndpoints(names, [/^u$/, /^v$/]))
  );
}

/** The unselected columns in which a number could be a length under an unknown name. */
export function findUnknownColumns(names: Row, selected: readonly number[]): number[] {
  const known = [selected, findMatchingColumns(names, ID), findMatchingColumns(names, ONEWAY)];
  return [...names.keys()].filter((index) => !known.flat().includes(index));
}

/** With `endpoints`, the indices of from and to, only the length is in doubt. */
export function createColumnsError(
  file: string,
  names: Row,
  endpoints?: readonly number[],
): ExemplarsError {
  const listNames = (list: Row): string =>
    list.slice(0, MAX_LISTED_COLUMNS).map(describeValue).join(', ');
  if (!endpoints) {
    return createFileError(
      file,
      [
        `cannot tell which of the columns ${listNames(names)} are from, to and length; `,
        'list two or three in ',
        referToOption('columns'),
        ', or set ',
        referToOption('format'),
      ],
      'ERR_AMBIGUOUS',
    );
  }
  const others = names.filter((_, index) => !endpoints.includes(index));
  const candidates = others.some(isLengthName) ? others.filter(isLengthName) : others;
  return createFileError(
    file,
    [
      `cannot tell which column, if any, is the length: ${listNames(candidates)}. `,
      formatColumnsAdvice(names, endpoints, 'NAME'),
    ],
    'ERR_AMBIGUOUS',
  );
}

export function formatColumnsAdvice(
  names: Row,
  [from, to]: readonly number[],
  lengthName: string,
): Message {
  const endpoints = [names[from], names[to]];
  return [
    'Using ',
    { option: 'columns', value: endpoints },
    ' gives every edge length 1, and ',
    { option: 'columns', value: [...endpoints, lengthName] },
    ' reads lengths',
  ];
}

function selectByContent(width: number, rows: readonly Row[]): number[] | undefined {
  if (width < 4) return [0, 1, 2].slice(0, width);
  // Only a row counter and fractions distinguish "id from to length" from "from to length time".
  const isInteger = (column: number): boolean => rows.every((row) => /^\d+$/.test(row[column]));
  const hasCounter =
    width === 4 && rows.length > 2 && isConsecutive(rows.map(([id]) => Number(id)));
  return hasCounter && isInteger(1) && isInteger(2) && !isInteger(3) ? [1, 2, 3] : undefined;
}

function selectByPosition(names: Row): number[] | undefined {
  if (names.length === 2) return [0, 1];
  // pandas and R leave the name of their index blank.
  const indices = [...names.keys()]
    .slice(names[0] === '' ? 1 : 0)
    .filter((index) => index < 2 || !ONEWAY.test(normalizeName(names[index])));
  const hasId = findMatchingColumns(names, ID).some((index) => indices.includes(index));
  const isInOrder = [FROM, TO, LENGTH].every((pattern, role) =>
    findMatchingColumns(names, pattern).every((index) => index === indices[role]),
  );
  return isInOrder && !hasId && [2, 3].includes(indices.length) ? indices : undefined;
}
