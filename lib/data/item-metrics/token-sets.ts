// Sets and arrays of tokens, for `jaccard`. Tokens are numbered in the order of their first use.

import { types } from 'node:util';
import { formatInteger } from '../../display.js';
import { createInvalidValueError, ExemplarsError } from '../../errors.js';
import type { Token } from '../../schema/item-metrics.js';
import { isList, isObject } from '../../schema/option.js';
import { isArrowVector } from '../arrow.js';
import type { PackOptions } from '../columns.js';
import { readItemCells } from './cells.js';
import type { PackedItemList } from './definition.js';
import { createLengthError, SequenceWriter } from './sequences.js';

export type TokenSet = Set<Token> | Token[];

export const MAX_SET_SIZE = 1_000_000;
/** V8's limit on the size of a Map. */
const MAX_DISTINCT_TOKENS = 2 ** 24;

export function isToken(value: unknown): value is Token {
  const type = typeof value;
  return type === 'string' || type === 'number' || type === 'bigint' || type === 'boolean';
}

export async function packTokenSets(
  input: unknown,
  options: PackOptions,
  medoids: readonly TokenSet[] = [],
): Promise<PackedItemList<TokenSet, { columns?: string[] }>> {
  const cells = readItemCells(input, options, 'an array of Sets, or of arrays of tokens');
  const { size } = cells;
  const numbers = new Map<unknown, number>();
  const lastRows: number[] = [];
  const listLengths = new Set<number>();
  const writer = new SequenceWriter(Int32Array);
  const addToken = (token: unknown, row: number): number => {
    if (!isToken(token)) {
      const [location, expected] = [`${cells.locate(row)}: a token`, 'a string or a number'];
      throw createInvalidValueError('ERR_INVALID_INPUT', location, token, expected);
    }
    if (numbers.size === MAX_DISTINCT_TOKENS) {
      const message = `items has over ${formatInteger(MAX_DISTINCT_TOKENS)} distinct tokens`;
      throw new ExemplarsError('ERR_TOO_LARGE', message);
    }
    numbers.set(token, lastRows.length);
    return lastRows.push(-1) - 1;
  };
  const writeSet = (row: number): void => {
    const cell = row < size ? cells.getCell(row) : medoids[row - size];
    const length = countTokens(cell, cells.locate, row);
    if (listLengths.size < 2 && row < size) listLengths.add(types.isSet(cell) ? 0 : length);
    const values = writer.reserve(length);
    for (const token of cell as Iterable<unknown>) {
      const number = numbers.get(token) ?? addToken(token, row);
      if (lastRows[number] !== row) values[writer.length++] = number;
      lastRows[number] = row;
    }
  };
  const count = size + medoids.length;
  const sets = await writer.writeAll(count, writeSet, options.signal);
  if (size > 1 && medoids.length === 0) assertNotIndicators(listLengths, numbers);
  const pairCost = 1.5 + writer.length / count / 10;
  return {
    size,
    nativeItems: { space: 'tokenSets', pairCost, tokenCount: numbers.size, ...sets },
    metricParameters: cells.columns && { columns: cells.columns },
    getItem(row) {
      const cell = cells.getCell(row) as Iterable<Token>;
      return types.isSet(cell) ? new Set<Token>(cell as Set<Token>) : Array.from(cell);
    },
  };
}

/** Throws unless `cell` is a set or a list within the limit. */
function countTokens(cell: unknown, locate: (row: number) => string, row: number): number {
  if (types.isUint8Array(cell) || types.isUint16Array(cell)) {
    const problem = `${locate(row)} may be packed bits or tokens; pass `;
    const remedy = [{ option: 'dtype', value: 'bit' }, ', or a Set or an array of tokens'];
    throw new ExemplarsError('ERR_AMBIGUOUS', [problem, remedy]);
  }
  const isTokenList = isList(cell) || (isObject(cell) && isArrowVector(cell));
  if (!isTokenList && !types.isSet(cell)) {
    const expected = 'a Set or an array of tokens';
    throw createInvalidValueError('ERR_INVALID_INPUT', locate(row), cell, expected);
  }
  const length = isTokenList ? cell.length : cell.size;
  if (length > MAX_SET_SIZE) throw createLengthError(locate(row), MAX_SET_SIZE, 'tokens');
  return length;
}

/** As lists of tokens, rows of zeros and ones would nearly all be the set {0, 1}. */
function assertNotIndicators(listLengths: Set<number>, numbers: Map<unknown, number>): void {
  const [length] = listLengths;
  const isBinary = (token: unknown): boolean =>
    token === 0 || token === 1 || typeof token === 'boolean';
  if (listLengths.size > 1 || length <= 2 || numbers.size !== 2) return;
  if (![...numbers.keys()].every(isBinary)) return;
  const message =
    `items are arrays of ${length} zeros and ones, which jaccard would read as tokens; ` +
    'pass { data, shape } for indicator columns, or Sets for tokens';
  throw new ExemplarsError('ERR_AMBIGUOUS', message);
}
