// Validates and copies the caller's edges, so that later mutation does not affect the graph.

import { types } from 'node:util';
import {
  createInvalidNumberError,
  createInvalidValueError,
  describeValue,
  type ErrorCode,
  ExemplarsError,
} from '../../errors.js';
import type { NodeKey } from '../../schema/graph.js';
import { isList, isObject } from '../../schema/option.js';

/** An edge with no length has length 1. */
export type Edge<Key extends NodeKey = NodeKey> = readonly [from: Key, to: Key, length?: number];

/** Edges as columns, usually typed arrays. */
export interface EdgeArrays<Key extends NodeKey = NodeKey> {
  from: ArrayLike<Key>;
  to: ArrayLike<Key>;
  length?: ArrayLike<number>;
}

export interface KeyedEdges extends EdgeArrays {
  length?: Float64Array;
  hasOnlyNumbers: boolean;
  /** Keys that take the first indices. */
  nodes?: readonly NodeKey[];
}

/** Arcs and shortcuts have 32-bit indices. */
export const MAX_EDGE_COUNT = 2 ** 28;

/** Keeps weighted sums of path lengths finite. */
const MAX_EDGE_LENGTH = 1e180;

export function isLength(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= MAX_EDGE_LENGTH;
}

export function createLengthError(location: string, value: unknown): ExemplarsError {
  return createInvalidNumberError(location, value, `a number from 0 to ${MAX_EDGE_LENGTH}`);
}

export function isKey(value: unknown): value is NodeKey {
  return typeof value === 'string' || Number.isFinite(value);
}

export function checkEdgeCount(name: string, count: number): void {
  if (count <= MAX_EDGE_COUNT) return;
  const message = `${name}: more than the limit of ${MAX_EDGE_COUNT} edges`;
  throw new ExemplarsError('ERR_TOO_LARGE', message);
}

export function copyEdges(edges: unknown): KeyedEdges {
  if (Array.isArray(edges)) return copyTuples(edges);
  if (isObject(edges) && !isList(edges)) {
    if ('from' in edges && 'to' in edges) return copyColumns(edges as EdgeArrays);
    if (Symbol.iterator in edges) return copyTuples([...(edges as Iterable<unknown>)]);
  }
  const expected = 'an array of [from, to, length?], or { from, to, length? } arrays';
  throw createInvalidValueError('ERR_INVALID_INPUT', 'edges', edges, expected);
}

export function copyKeys(keys: ArrayLike<unknown>): NodeKey[] {
  return Array.from(keys, (key, index) => {
    if (isKey(key)) return key;
    throw createKeyError('ERR_INVALID_OPTION', `nodes: entry ${index}`, key);
  });
}

function copyTuples(tuples: readonly unknown[]): KeyedEdges {
  const count = tuples.length;
  checkEdgeCount('edges', count);
  let from: Float64Array | NodeKey[] = new Float64Array(count);
  let to: Float64Array | NodeKey[] = new Float64Array(count);
  let lengths: Float64Array | undefined;
  let hasOnlyNumbers = true;
  for (let edge = 0; edge < count; edge++) {
    const tuple = tuples[edge];
    if (!isList(tuple) || tuple.length < 2 || tuple.length > 3) {
      const expected = '[from, to] or [from, to, length]';
      throw createInvalidValueError('ERR_SHAPE', `edges: edge ${edge}`, tuple, expected);
    }
    const tail = tuple[0];
    const head = tuple[1];
    const length = tuple.length > 2 ? tuple[2] : undefined;
    if (!isKey(tail) || !isKey(head)) throw createEdgeError(edge, tail, head);
    if (hasOnlyNumbers && (typeof tail === 'string' || typeof head === 'string')) {
      from = toPlainArray(from, edge);
      to = toPlainArray(to, edge);
      hasOnlyNumbers = false;
    }
    from[edge] = tail;
    to[edge] = head;
    if (length === undefined) continue;
    if (!isLength(length)) throw createEdgeError(edge, tail, head, length);
    lengths ??= new Float64Array(count).fill(1);
    lengths[edge] = length;
  }
  return { from, to, length: lengths, hasOnlyNumbers };
}

/** An array of `keys.length` entries, with the first `filledCount` copied. */
function toPlainArray(keys: ArrayLike<NodeKey>, filledCount: number): NodeKey[] {
  const plain = new Array<NodeKey>(keys.length);
  for (let index = 0; index < filledCount; index++) plain[index] = keys[index];
  return plain;
}

function copyColumns(columns: EdgeArrays): KeyedEdges {
  // Lengths under another name would otherwise be silently ignored.
  const misnamedKey = Object.keys(columns).find((name) => /^(len|weight|cost|dist)/i.test(name));
  if (misnamedKey && columns.length === undefined && misnamedKey !== 'length') {
    const message = `edges has "${misnamedKey}"; did you mean "length"?`;
    throw new ExemplarsError('ERR_INVALID_INPUT', message);
  }
  const from = copyColumn(columns.from, 'from');
  const to = copyColumn(columns.to, 'to', from.length);
  const length =
    columns.length === undefined ? undefined : copyColumn(columns.length, 'length', from.length);
  let hasOnlyNumbers = true;
  const isValidByType =
    !length && [from, to].every((keys) => types.isInt32Array(keys) || types.isUint32Array(keys));
  for (let edge = 0; !isValidByType && edge < from.length; edge++) {
    const tail = from[edge];
    const head = to[edge];
    if (!isKey(tail) || !isKey(head) || (length && !isLength(length[edge]))) {
      throw createEdgeError(edge, tail, head, length?.[edge]);
    }
    if (typeof tail === 'string' || typeof head === 'string') hasOnlyNumbers = false;
  }
  const lengths =
    length instanceof Float64Array
      ? length
      : length && new Float64Array(length as ArrayLike<number>);
  return { from, to, length: lengths, hasOnlyNumbers } as KeyedEdges;
}

function copyColumn(column: unknown, name: string, count?: number): ArrayLike<unknown> {
  if (!isList(column)) {
    const expected = 'an array or a typed array';
    throw createInvalidValueError('ERR_INVALID_INPUT', `edges.${name}`, column, expected);
  }
  checkEdgeCount('edges', column.length);
  if (count !== undefined && column.length !== count) {
    const message = `edges.${name} has ${column.length} entries; expected ${count}, as edges.from has`;
    throw new ExemplarsError('ERR_SHAPE', message);
  }
  // A Buffer's slice() would share its memory.
  const copy = Array.isArray(column) ? Array.prototype.slice : Uint8Array.prototype.slice;
  return column.length === 0 ? [] : (copy as () => ArrayLike<unknown>).call(column);
}

/** The error for the first invalid one of `from`, `to` and `length`. */
function createEdgeError(edge: number, from: unknown, to: unknown, length?: unknown): Error {
  if (!isKey(from))
    return createKeyError('ERR_INVALID_INPUT', `edges: "from" of edge ${edge}`, from);
  if (!isKey(to)) return createKeyError('ERR_INVALID_INPUT', `edges: "to" of edge ${edge}`, to);
  const endpoints = `from ${describeValue(from)} to ${describeValue(to)}`;
  return createLengthError(`edges: the length of edge ${edge}, ${endpoints},`, length);
}

function createKeyError(code: ErrorCode, location: string, key: unknown): ExemplarsError {
  return createInvalidValueError(code, location, key, 'a string or a finite number');
}
