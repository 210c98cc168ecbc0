// One Parquet file, as its footer describes it.
import type { ColumnChunk, ColumnMetaData } from 'hyparquet';
import { parquetMetadata } from 'hyparquet/src/metadata.js';
import { checkExpansion } from '../limits.js';
import { createTruncatedFileError, openSeekable } from '../seekable.js';
import { type ColumnType, getColumnTypes } from './column-types.js';

export interface PartSource {
  name: string;
  /** A path, or the file's contents. */
  from: string | Uint8Array;
  /** The values of the partition keys, which are the same in all of its rows. */
  partition: Map<string, string | null>;
}

export interface Part extends PartSource {
  size: number;
  columns: Map<string, ColumnType>;
  /** The row groups that have rows. */
  groups: RowGroup[];
}

export interface RowGroup {
  part: Part;
  /** Counted within the part. */
  firstRow: number;
  rowCount: number;
  /** One for each leaf of the schema. */
  chunks: ColumnChunk[];
}

/** The footer's length and the magic number. */
const TRAILER_BYTES = 8;

export async function openPart(source: PartSource, maxFooterBytes = 2 ** 32): Promise<Part> {
  const file = await openSeekable(source.name, source.from);
  await file.close();
  const { size } = file;
  const trailer = Buffer.from(await readRange(source, size - TRAILER_BYTES, size));
  if (trailer.toString('latin1', 4) !== 'PAR1') throw new Error('it does not end with "PAR1"');
  const footerBytes = trailer.readUInt32LE(0);
  if (footerBytes > maxFooterBytes) throw new Error(`its footer has ${footerBytes} bytes`);
  const footer = await readRange(source, size - TRAILER_BYTES - footerBytes, size);
  const metadata = parquetMetadata(footer);

  const part: Part = { ...source, size, columns: getColumnTypes(metadata), groups: [] };
  let [firstRow, expandedBytes] = [0, 0];
  for (const { num_rows, columns: chunks } of metadata.row_groups) {
    const rowCount = Number(num_rows);
    if (!(rowCount > 0)) continue;
    part.groups.push({ part, firstRow, rowCount, chunks });
    firstRow += rowCount;
    for (const chunk of chunks) {
      const { total_uncompressed_size, num_values } = getChunkMetadata(chunk);
      expandedBytes += Math.max(Number(total_uncompressed_size), Number(num_values), rowCount);
    }
  }
  checkExpansion(source.name, size, expandedBytes);
  return part;
}

export async function readRange(
  { name, from }: PartSource,
  start: number,
  end: number,
): Promise<ArrayBuffer> {
  const file = await openSeekable(name, from);
  try {
    if (!(start >= 0 && start <= end && end <= file.size)) throw createTruncatedFileError(name);
    const bytes = new Uint8Array(end - start);
    await file.read(bytes, start);
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

export function getChunkMetadata(chunk: ColumnChunk | undefined): ColumnMetaData {
  if (!chunk?.meta_data) throw new Error('a column chunk has no metadata');
  return chunk.meta_data;
}
