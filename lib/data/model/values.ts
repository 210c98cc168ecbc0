// The caller's own values inside a stored model. A value that JSON would alter is written as
// `{ $type, value }`.

import * as v from 'valibot';
import { truncateEnd } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { isObject } from '../../schema/option.js';

/** Bounds the recursion, and so also detects a cycle. */
const MAX_DEPTH = 1000;

const TYPED_ARRAYS = [
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
  'Uint32Array',
  'Float32Array',
  'Float64Array',
  'BigInt64Array',
  'BigUint64Array',
  'Buffer',
] as const;

/** Converts a type to and from a list of its parts, which are encoded in turn. */
interface Codec {
  split(value: never): unknown[];
  join(parts: never[]): unknown;
}

const splitIterable = (value: Iterable<unknown>): unknown[] => [...value];
const splitAsText = (value: unknown): string[] => [String(value)];

/** By the result of `getTypeName`. These names are part of the stored format. */
const CODECS: Record<string, Codec> = {
  undefined: { split: () => [], join: () => undefined },
  number: { split: splitAsText, join: ([text]) => Number(text) },
  bigint: { split: splitAsText, join: ([text]) => BigInt(text) },
  Date: { split: (date: Date) => [date.getTime()], join: ([time]) => new Date(time) },
  Object: { split: Object.entries, join: Object.fromEntries },
  Set: { split: splitIterable, join: (elements) => new Set(elements) },
  Map: { split: splitIterable, join: (entries) => new Map(entries) },
};
for (const name of TYPED_ARRAYS) {
  const join = (parts: never[]): unknown => (globalThis[name] as typeof Int8Array).from(parts);
  CODECS[name] = { split: splitIterable, join };
}

/** The class of an object, by name so that it also holds across `vm` contexts; else its `typeof`. */
function getTypeName(value: unknown): string {
  if (!isObject(value)) return typeof value;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return 'Object';
  return (Object.hasOwn(prototype, 'constructor') && prototype.constructor.name) || 'anonymous';
}

/** `encoded` is for `encodedValueField`. `isPlain` says that JSON also preserves `root` as it is. */
export function encodeValue(root: unknown, name: string): { encoded: unknown; isPlain: boolean } {
  let isPlain = true;
  const encode = (value: unknown, path: string, depth: number): unknown => {
    const type = getTypeName(value);
    if (value === null || type === 'string' || type === 'boolean' || Number.isFinite(value)) {
      return value;
    }
    if (depth > MAX_DEPTH)
      throw createEncodingError(path, `is circular, or over ${MAX_DEPTH} levels deep`);
    const encodeParts = (parts: unknown[]): unknown[] =>
      Array.from(parts, (part, index) => encode(part, `${path}[${index}]`, depth + 1));
    if (type === 'Array' && Array.isArray(value)) {
      if (Object.keys(value).length > value.length)
        throw createEncodingError(path, 'has named properties');
      return encodeParts(value);
    }
    if (type === 'Object' && !Object.hasOwn(value as object, '$type')) {
      const entries = Object.entries(value as object);
      return Object.fromEntries(
        entries.map(([key, field]) => [key, encode(field, `${path}.${key}`, depth + 1)]),
      );
    }
    if (!Object.hasOwn(CODECS, type)) throw createEncodingError(path, `is of type ${type}`);
    isPlain &&= type === 'Object';
    return { $type: type, value: encodeParts(CODECS[type].split(value as never)) };
  };
  const encoded = encode(root, name, 0);
  return { encoded, isPlain };
}

function createEncodingError(path: string, problem: string): ExemplarsError {
  const message =
    `${truncateEnd(path)} ${problem}, so toJSON cannot store it; use items made of primitives, plain ` +
    'objects, arrays, typed arrays, Sets, Maps and Dates';
  return new ExemplarsError('ERR_INVALID_INPUT', message);
}

function decodeValue(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(decodeValue);
  if (!Object.hasOwn(value, '$type')) {
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, decodeValue(part)]));
  }
  const tagged = value as { $type: string; value: unknown[] };
  return CODECS[tagged.$type].join(tagged.value.map(decodeValue) as never[]);
}

export const encodedValueField = v.pipe(
  v.unknown(),
  v.rawTransform(({ dataset, addIssue }) => {
    try {
      return decodeValue(dataset.value);
    } catch {
      return addIssue({ message: 'an item as toJSON encodes it' });
    }
  }),
);
