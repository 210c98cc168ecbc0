// The general path: hyparquet decodes a column of a row group into JavaScript values.
import { isUtf8 } from 'node:buffer';
import { type ColumnData, type FileMetaData, parquetRead, type SchemaElement } from 'hyparquet';
import { checkColumnCount } from '../limits.js';
import { createTruncatedFileError } from '../seekable.js';
import type { Cells } from '../table/fields.js';
import { type ColumnType, getTypeName } from './column-types.js';
import { getChunkMetadata, type RowGroup, readRange } from './part.js';

export type CellGetter = (row: number) => unknown;

interface SparkVector {
  type: number | bigint;
  size: number | bigint | null;
  indices: (number | bigint)[] | null;
  values: number[] | null;
}

/** hyparquet would round the first, parse the second, and throw for the others. */
const UNCONVERTED_TYPES = ['DECIMAL', 'JSON', 'BSON', 'INTERVAL'];
/** The package with the other codecs is slow to load. */
const BUILT_IN_CODECS = ['UNCOMPRESSED', 'SNAPPY'];
const TICKS_PER_MS = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const SPARK_DENSE_TYPE = 1;

/** Decodes the column's first `rowCount` cells. A duration is a number, unless it `isLabel`. With
 * `keepsBytes`, binary cells are never taken for text. */
export async function decodeCells(
  { part, chunks, rowCount: groupRowCount }: RowGroup,
  column: ColumnType,
  { rowCount = groupRowCount, isLabel = false, keepsBytes = false },
): Promise<CellGetter> {
  const columns = chunks.slice(column.firstChunk, column.firstChunk + column.chunkCount);
  const [top, ...nested] = column.elements;
  const isUnconverted = UNCONVERTED_TYPES.includes(getTypeName(top));
  const element = isUnconverted
    ? { ...top, converted_type: undefined, logical_type: undefined }
    : top;
  // A footer with only this column and row group keeps the cost of each call constant.
  const num_rows = BigInt(groupRowCount);
  const metadata: FileMetaData = {
    version: 2,
    schema: [{ name: 'root', num_children: 1 }, element, ...nested],
    num_rows,
    row_groups: [{ columns, num_rows, total_byte_size: 0n }],
    metadata_length: 0,
  };
  const isBuiltInCodec = columns.every((chunk) =>
    BUILT_IN_CODECS.includes(getChunkMetadata(chunk).codec),
  );
  const pages: Cells[] = [];
  await parquetRead({
    file: { byteLength: part.size, slice: (start, end = part.size) => readRange(part, start, end) },
    metadata,
    compressors: isBuiltInCodec ? undefined : (await import('hyparquet-compressors')).compressors,
    utf8: false,
    rowEnd: rowCount,
    onChunk: ({ columnData }: ColumnData) => pages.push(columnData),
  });
  const cells = concatPages(pages);
  if (cells.length < rowCount) throw createTruncatedFileError(part.name);
  const convert = getConverter(part.name, column, isLabel, keepsBytes);
  return (row) => (cells[row] === null || cells[row] === undefined ? null : convert(cells[row]));
}

function concatPages(pages: Cells[]): Cells {
  if (pages.length === 1) return pages[0];
  const length = pages.reduce((sum, page) => sum + page.length, 0);
  const isFloat = pages.every(
    (page) => page instanceof Float32Array || page instanceof Float64Array,
  );
  const cells: Record<number, unknown> & Cells = isFloat ? new Float64Array(length) : Array(length);
  let index = 0;
  for (const page of pages) {
    for (let row = 0; row < page.length; row++) cells[index++] = page[row];
  }
  return cells;
}

function getConverter(
  name: string,
  column: ColumnType,
  isLabel: boolean,
  keepsBytes: boolean,
): (cell: unknown) => unknown {
  const [element] = column.elements;
  const typeName = getTypeName(element);
  if (column.isSparkVector) return (cell) => toDenseVector(name, cell as SparkVector);
  if (column.durationUnit && isLabel) return (cell) => `${cell} ${column.durationUnit}`;
  if (typeName === 'DECIMAL') return (cell) => toDecimal(cell as Uint8Array | bigint, element);
  if (/^TIME(_|$)/.test(typeName)) return (cell) => formatTime(Number(cell), element);
  if (typeName === 'INTERVAL' && element.type_length === 12)
    return (cell) => formatInterval(Buffer.from(cell as Uint8Array));
  // Older writers leave strings unannotated.
  const mayBeText = typeName === 'BYTE_ARRAY' ? !keepsBytes : ['JSON', 'ENUM'].includes(typeName);
  if (!mayBeText) return (cell) => cell;
  return (cell) =>
    cell instanceof Uint8Array && isUtf8(cell) ? Buffer.from(cell).toString() : cell;
}

/** A bigint if the scale is 0, so that an id keeps its digits. */
function toDecimal(cell: Uint8Array | bigint | number, element: SchemaElement): bigint | number {
  const unscaled =
    cell instanceof Uint8Array
      ? BigInt.asIntN(8 * cell.length, BigInt(`0x0${Buffer.from(cell).toString('hex')}`))
      : BigInt(cell);
  const scale =
    element.logical_type?.type === 'DECIMAL' ? element.logical_type.scale : element.scale;
  return scale ? Number(`${unscaled}e${-scale}`) : unscaled;
}

function formatTime(ticks: number, { logical_type, type }: SchemaElement): string {
  const legacyUnit = type === 'INT32' ? 'MILLIS' : 'MICROS';
  const unit = logical_type?.type === 'TIME' ? logical_type.unit : legacyUnit;
  return new Date(ticks / TICKS_PER_MS[unit]).toJSON()?.replace(/^.*T|(\.000)?Z$/g, '') ?? '';
}

/** In ISO 8601. */
function formatInterval(bytes: Buffer): string {
  const [months, days, milliseconds] = [0, 4, 8].map((offset) => bytes.readUInt32LE(offset));
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

function toDenseVector(name: string, { type, size, indices, values }: SparkVector): Cells | null {
  if (Number(type) === SPARK_DENSE_TYPE) return values;
  checkColumnCount(name, Number(size));
  const vector = Array(Math.max(Number(size), 0)).fill(0);
  for (const [entry, index] of (indices ?? []).entries()) {
    if (!(index >= 0 && index < vector.length)) return null;
    vector[Number(index)] = values?.[entry] ?? Number.NaN;
  }
  return vector;
}
