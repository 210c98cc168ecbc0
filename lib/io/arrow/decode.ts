// Turns Arrow IPC into blocks. This runs in worker.ts.

import {
  CompressionType,
  type DataType,
  Precision,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from '@uwdata/flechette';
import { decompressZstd } from 'hyparquet-compressors';
import lz4 from 'lz4js';
import { type DType, getDecodedDType, promoteDTypes } from '../../schema/dtypes.js';
import { checkExpansion, checkMatrixSize } from '../limits.js';
import { createTruncatedFileError, openSeekable } from '../seekable.js';
import { type Blocks, listNumericColumns } from '../table/block.js';
import { BlockBuilder } from '../table/builder.js';
import { findPandasLabels, getSampleRowCount, inferLabelReason } from '../table/declared.js';
import { createNoRowsError } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import type { DecodeRequest } from '../worker-thread.js';

/** A block holds about this many numbers and labels. */
const BLOCK_CELLS = 2 ** 17;
const FILE_SIGNATURE = 'ARROW1';

const NUMERIC_TYPES: number[] = [Type.Null, Type.Int, Type.Float, Type.Bool, Type.Decimal];
const LIST_TYPES: number[] = [Type.List, Type.FixedSizeList, Type.LargeList, Type.ListView];
const LABEL_TYPES: [typeIds: number[], reason: string][] = [
  [[Type.Utf8, Type.LargeUtf8, Type.Utf8View], 'text'],
  [[Type.Binary, Type.LargeBinary, Type.BinaryView, Type.FixedSizeBinary], 'binary'],
  [[Type.Date, Type.Timestamp], 'a date'],
  [[Type.Time], 'a time'],
  [[Type.Duration, Type.Interval], 'a duration'],
  [[Type.Dictionary], 'a category'],
];

export async function* decodeArrow({ name, from, options }: DecodeRequest): Blocks {
  const bytes = await readContents(name, from);
  registerCodecs(name, bytes.length);
  const { schema, numRows, children } = tableFromIPC(bytes, { useBigInt: true, useDate: true });
  if (numRows === 0) throw createNoRowsError(name);
  const titles = schema.fields.map((field) => field.name);
  const rows = Array.from({ length: getSampleRowCount(numRows, titles.length) }, (_, row) =>
    children.map((column) => column.at(row)),
  );
  const pandasMetadata = schema.metadata?.get('pandas');
  const pandasReasons = pandasMetadata ? findPandasLabels(pandasMetadata) : undefined;
  const labelReasons = schema.fields.map(
    ({ name, type }, position) =>
      pandasReasons?.get(name) ??
      getLabelReason(type) ??
      inferLabelReason(rows.map((cells) => cells[position])),
  );
  const layout = planLayout({ file: name, titles, rows, labelReasons }, options);
  const features = listNumericColumns(layout);
  const dtype = promoteDTypes(
    features.map(({ position, dtype }) =>
      dtype ? getDecodedDType(dtype) : getDType(children[position].type),
    ),
  );
  const positions = [...features, ...layout.labels].map(({ position }) => position);

  const describeRow = (row: number): string => `row ${row} (counting from 0)`;
  const blockRowCount = Math.ceil(BLOCK_CELLS / (layout.width + layout.labels.length));
  for (let start = 0; start < numRows; start += blockRowCount) {
    const builder = new BlockBuilder(layout, options.dropIncomplete, describeRow, dtype);
    const end = Math.min(start + blockRowCount, numRows);
    const cells: unknown[] = [];
    for (let row = start; row < end; row++) {
      for (const position of positions) cells[position] = children[position].at(row);
      builder.add(cells, row);
    }
    options.onBytes?.(Math.round((bytes.length * end) / numRows), bytes.length);
    yield builder.finish();
  }
}

async function readContents(name: string, from: string | Uint8Array): Promise<Uint8Array> {
  const file = await openSeekable(name, from);
  try {
    checkMatrixSize(name, file.size, file.size);
    const bytes = Buffer.allocUnsafeSlow(file.size);
    await file.read(bytes, 0);
    const hasSignature = (start: number): boolean =>
      bytes.toString('latin1', start, start + FILE_SIGNATURE.length) === FILE_SIGNATURE;
    if (hasSignature(0) && !hasSignature(file.size - FILE_SIGNATURE.length))
      throw createTruncatedFileError(name);
    return new Uint8Array(bytes.buffer);
  } finally {
    await file.close();
  }
}

function registerCodecs(name: string, fileSize: number): void {
  let expandedSize = 0;
  const register = (type: 0 | 1, decompress: (bytes: Uint8Array, size: number) => Uint8Array) => {
    const decode = (bytes: Uint8Array, size = 0): Uint8Array => {
      expandedSize += size;
      checkExpansion(name, fileSize, expandedSize);
      checkMatrixSize(name, size, size);
      const decoded = decompress(bytes, size);
      if (decoded.length !== size) throw new Error('a compressed buffer is damaged');
      // Flechette views the bytes as elements of up to 64 bits.
      return decoded.byteOffset % 8 === 0 ? decoded : decoded.slice();
    };
    setCompressionCodec(type, { decode, encode: (bytes) => bytes });
  };
  register(CompressionType.LZ4_FRAME, (bytes, size) => lz4.decompress(bytes, size));
  register(CompressionType.ZSTD, (bytes) => decompressZstd(bytes));
}

/** A list's type of element, or else the type itself. */
function getScalarType(type: DataType): DataType {
  return LIST_TYPES.includes(type.typeId) && 'children' in type ? type.children[0].type : type;
}

function getLabelReason(type: DataType): string | undefined {
  if (NUMERIC_TYPES.includes(getScalarType(type).typeId)) return undefined;
  return LABEL_TYPES.find(([typeIds]) => typeIds.includes(type.typeId))?.[1] ?? 'nested values';
}

function getDType(type: DataType): DType {
  const scalar = getScalarType(type);
  const isSingle = scalar.typeId === Type.Float && scalar.precision !== Precision.DOUBLE;
  return isSingle ? 'float32' : 'float64';
}
