// Embeddings in binary columns, or in base64 as OpenAI's API and others return them.

import { decodeBase64 } from '../../data/base64.js';
import { decodeValues } from '../../data/encoded.js';
import { ExemplarsError } from '../../errors.js';
import type { FloatArray } from '../../matrix.js';
import { ELEMENT_BITS, INPUT_DTYPES, type InputDType } from '../../schema/dtypes.js';
import type { ReadOptions } from '../../schema/files.js';
import { referToOption } from '../messages.js';
import { isMissing } from './cells.js';
import { type Cells, type Field, findMode } from './fields.js';
import { findColumns } from './names.js';

const VECTOR_NAME = /embed|vector|(^|[._])(emb|vec)s?$/i;
const HEXADECIMAL = /^[\da-f-]*$/i;
/** Shorter base64 cannot be told from words. */
const MIN_BYTES = 8;
/** Hashes and random ids fall in this range of magnitudes one time in six. */
const [MIN_MAGNITUDE, MAX_MAGNITUDE] = [1e-9, 1e4];
/** So this many numbers rule out chance. */
const MIN_FLOAT_COUNT = 16;
/** The share of the first rows that must have the usual length. The others are damaged rows. */
const MIN_REGULAR_SHARE = 0.5;

/** A column of text or binary cells, most of which hold the same number of bytes. */
interface Candidate {
  position: number;
  byteCount: number;
  isBinary: boolean;
  /** Whether its name or its values show that it is an embedding, and not a hash or an id. */
  isEmbedding: boolean;
}

function toBytes(cell: unknown): Uint8Array | undefined {
  if (typeof cell === 'string') return decodeBase64(cell.trim());
  return cell instanceof Uint8Array ? cell : undefined;
}

/** Undefined unless the cell is the bytes or the base64 of exactly `length` values. */
export function decodeCell(
  cell: unknown,
  dtype: InputDType,
  length: number,
): FloatArray | undefined {
  const bytes = toBytes(cell);
  const isComplete = bytes && 8 * bytes.length === length * ELEMENT_BITS[dtype];
  return isComplete ? decodeValues({ bytes, dtype }) : undefined;
}

/**
 * `fields`, with each column to decode by the option `dtype` as a list. Without that option, rejects
 * an encoded embedding, unless the options or a list column settle which columns are used.
 */
export function markEncodedFields(
  { file, rows }: { file: string; rows: readonly Cells[] },
  names: readonly string[],
  fields: readonly Field[],
  options: ReadOptions,
): readonly Field[] {
  const { dtype, columns } = options;
  const hasList = fields.some(({ kind }) => kind === 'list');
  if (!dtype && !columns && hasList) return fields;
  const candidates = fields.flatMap(({ kind }, position) =>
    kind === 'text' ? (describeCandidate(rows, position, names[position], dtype) ?? []) : [],
  );
  if (candidates.length === 0) return fields;
  const encoded = selectCandidates(file, names, candidates, hasList, options);
  const marked = [...fields];
  for (const { position, byteCount, isBinary } of encoded) {
    const subject = `${file}: column "${names[position]}"`;
    if (!dtype) {
      throw new ExemplarsError('ERR_AMBIGUOUS', [
        `${subject} looks like an embedding in ${isBinary ? 'binary' : 'base64'}, whose element `,
        ['type the file does not state. Set ', referToOption('dtype')],
        [` to one of ${INPUT_DTYPES.join(', ')}, or name the other columns to use in `],
        referToOption('columns'),
      ]);
    }
    const length = (8 * byteCount) / ELEMENT_BITS[dtype];
    if (!Number.isInteger(length)) {
      const expected = `a multiple of ${ELEMENT_BITS[dtype] / 8} for ${dtype}`;
      const message = `${subject} has ${byteCount} bytes in a row; expected ${expected}`;
      throw new ExemplarsError('ERR_SHAPE', message);
    }
    marked[position] = { ...fields[position], kind: 'list', length, dtype };
  }
  return marked;
}

function selectCandidates(
  file: string,
  names: readonly string[],
  candidates: readonly Candidate[],
  hasList: boolean,
  { dtype, columns, labels = [] }: ReadOptions,
): Candidate[] {
  if (columns) {
    // A model names each number of an embedding, as "v[0]" and "v[1]".
    const keys = columns.map((key) =>
      typeof key === 'string' && !names.includes(key) ? key.replace(/\[\d+\]$/, '') : key,
    );
    const named = findColumns(file, names, [...new Set(keys)]);
    return candidates.filter(
      ({ position, isBinary, isEmbedding }) =>
        named.includes(position) && (dtype || isBinary || isEmbedding),
    );
  }
  const labelPositions = findColumns(file, names, labels);
  const unassigned = candidates.filter(({ position }) => !labelPositions.includes(position));
  const embeddings = unassigned.filter(({ isEmbedding }) => isEmbedding);
  if (embeddings.length > 0 || !dtype || hasList) return embeddings;
  if (unassigned.length < 2) return unassigned;
  const [first, second] = unassigned.map(({ position }) => names[position]);
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: both "${first}" and "${second}" could hold ${dtype} values; name one in `,
    referToOption('columns'),
  ]);
}

function describeCandidate(
  rows: readonly Cells[],
  position: number,
  name: string,
  dtype?: InputDType,
): Candidate | undefined {
  const cells = rows.map((row) => row[position]).filter((cell) => !isMissing(cell));
  const buffers = cells.map(toBytes);
  const byteCount = findMode(buffers.map((bytes) => bytes?.length));
  const regular = buffers.filter((bytes): bytes is Uint8Array => bytes?.length === byteCount);
  const hasVectorName = VECTOR_NAME.test(name);
  const isBinary = cells.some((cell) => cell instanceof Uint8Array);
  // Without dtype, words that only happen to be base64 must not stop the read.
  const minShare = dtype ? MIN_REGULAR_SHARE : 1;
  if (!byteCount || regular.length < minShare * cells.length) return undefined;
  if (!isBinary) {
    const isPadded = cells.some((cell) => String(cell).endsWith('='));
    if (byteCount < MIN_BYTES && !(dtype && (hasVectorName || isPadded))) return undefined;
    if (!dtype && String(cells[0]).length % 4 !== 0) return undefined;
    if (cells.every((cell) => HEXADECIMAL.test(String(cell)))) return undefined;
  }
  const isEmbedding =
    hasVectorName || holdsFloats(regular, 'float32') || holdsFloats(regular, 'float64');
  return { position, byteCount, isBinary, isEmbedding };
}

function holdsFloats(buffers: readonly Uint8Array[], dtype: InputDType): boolean {
  const magnitudes = new Set<number>();
  for (const bytes of buffers) {
    if ((8 * bytes.length) % ELEMENT_BITS[dtype] !== 0) return false;
    for (const value of decodeValues({ bytes, dtype })) {
      const magnitude = Math.abs(value);
      if (value !== 0 && !(magnitude > MIN_MAGNITUDE && magnitude < MAX_MAGNITUDE)) return false;
      if (magnitudes.size < MIN_FLOAT_COUNT) magnitudes.add(magnitude);
    }
  }
  return magnitudes.size === MIN_FLOAT_COUNT;
}
