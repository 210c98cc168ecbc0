// The fast path for complete numeric columns: see native/io/parquet/row_group.h.

import type { FloatArray } from '../../matrix.js';
import { runFileJob } from '../../native/job.js';
import { getDType } from '../../schema/dtypes.js';
import type { NativeChunk } from '../../schema/file-calls.js';
import type { ReadOptions } from '../../schema/files.js';
import { createTruncatedFileError } from '../seekable.js';
import { listNumericColumns } from '../table/block.js';
import type { Cells } from '../table/fields.js';
import type { ColumnType } from './column-types.js';
import { getChunkMetadata, type RowGroup } from './part.js';
import type { Plan } from './plan.js';

const NATIVE_CODECS = ['UNCOMPRESSED', 'SNAPPY', 'ZSTD'];
const NATIVE_ENCODINGS = ['PLAIN', 'PLAIN_DICTIONARY', 'RLE_DICTIONARY', 'RLE', 'BIT_PACKED'];

/** The chunks of a row's numbers, in order. Undefined if the footer rules out the fast path. */
export function getNativeChunks(
  { layout, titles }: Plan,
  group: RowGroup,
): NativeChunk[] | undefined {
  const chunks: NativeChunk[] = [];
  for (const { position, length } of listNumericColumns(layout)) {
    const column = group.part.columns.get(titles[position]);
    const chunk = column && describeChunk(group, column);
    if (chunk?.listLength !== length) return undefined;
    chunks.push(chunk);
  }
  return chunks.length > 0 ? chunks : undefined;
}

/** Fills `output` from the group's first rows, or returns false if they are not complete. */
export async function decodeNatively(
  { part }: RowGroup,
  chunks: readonly NativeChunk[],
  output: FloatArray,
  { threads, signal }: ReadOptions,
): Promise<boolean> {
  const rowLength = chunks.reduce((sum, { listLength }) => sum + (listLength || 1), 0);
  const rowCount = output.length / rowLength;
  const path = typeof part.from === 'string' ? part.from : undefined;
  const request = { path, chunks, rowCount, output, dtype: getDType(output) };
  const { isDecoded } = await runFileJob('decodeParquetRowGroup', request, {
    threads,
    signal,
  });
  return isDecoded;
}

/** A column's first cells, if the fast path can decode them. */
export async function sampleNatively(
  group: RowGroup,
  column: ColumnType,
  rowCount: number,
  options: ReadOptions,
): Promise<Cells | undefined> {
  const chunk = describeChunk(group, column);
  if (!chunk) return undefined;
  const { listLength, type } = chunk;
  const numbers = new Float64Array(rowCount * (listLength || 1));
  if (!(await decodeNatively(group, [chunk], numbers, options))) return undefined;
  return Array.from({ length: rowCount }, (_, row) => {
    if (listLength > 0) return numbers.subarray(row * listLength, (row + 1) * listLength);
    return type === 'INT64' ? BigInt(numbers[row]) : numbers[row];
  });
}

function describeChunk(
  { part, chunks, rowCount }: RowGroup,
  { nativeLeaf, elements, firstChunk, isList }: ColumnType,
): NativeChunk | undefined {
  if (!nativeLeaf?.type) return undefined;
  const metadata = getChunkMetadata(chunks[firstChunk]);
  const valuesPerRow = Number(metadata.num_values) / rowCount;
  const hasNativeEncodings = metadata.encodings.every((name) => NATIVE_ENCODINGS.includes(name));
  if (!hasNativeEncodings || !NATIVE_CODECS.includes(metadata.codec)) return undefined;
  if (!Number.isInteger(valuesPerRow) || valuesPerRow < 1) return undefined;
  const offset = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
  const byteCount = Number(metadata.total_compressed_size);
  if (!(offset >= 0 && byteCount > 0 && offset + byteCount <= part.size))
    throw createTruncatedFileError(part.name);
  return {
    bytes: typeof part.from === 'string' ? undefined : part.from,
    offset,
    byteCount,
    type: nativeLeaf.type,
    codec: metadata.codec,
    maxDefinitionLevel: elements.filter((element) => element.repetition_type !== 'REQUIRED').length,
    listLength: isList ? valuesPerRow : 0,
    uncompressedBytes: Number(metadata.total_uncompressed_size),
  };
}
