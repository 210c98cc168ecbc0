// One file of an opened set. A .npy file of floats is read in place; any other is parsed once,
// into a spool.

import { stat } from 'node:fs/promises';
import type { Layout } from '../../data/layout.js';
import type { PackedStored } from '../../data/stored.js';
import type { DType } from '../../schema/dtypes.js';
import type { NativeFile } from '../../schema/file-calls.js';
import type { OpenOptions } from '../../schema/files.js';
import type { FileDataset } from '../../schema/requests.js';
import { type NpyHeader, readNpyHeader } from '../npy/header.js';
import { readRowBlocks } from '../rows.js';
import { getPath, getSourceName, type Source } from '../source.js';
import { ColumnAudit, type RowSummary } from '../table/audit.js';
import { type Blocks, getRowLength, interleaveWeights, type RowBlock } from '../table/block.js';
import { appendDropped } from '../table/dropped.js';
import { createNoRowsError, isDistanceMatrix } from '../table/layout.js';
import { checkFingerprint, closeFile, getFileFingerprint, openFile, Spool } from './file.js';
import { LabelSpool } from './labels.js';

/** With `first` and `rows`, the fields of `FilePart` in native/io/file_dataset.h. */
interface Storage {
  file: NativeFile;
  offset: number;
  width: number;
  dtype: DType;
  /** Where the point's columns are in a stored row. */
  positions: number[];
  weightPosition?: number;
}

export interface Part {
  layout: Layout;
  rows: number;
  dropped: number[];
  storage: Storage;
  labels?: LabelSpool;
  /** Throws if the stored rows are no longer those that were opened. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** The caller merges the summaries of all parts, and passes the result to `checkColumns`. */
export interface SummarizedPart extends Part {
  summary: RowSummary;
}

export async function openPart(source: Source, options: OpenOptions): Promise<SummarizedPart> {
  const path = await getRegularFilePath(source);
  const fingerprint = path && (await getFileFingerprint(path));
  const check = async (): Promise<void> => {
    if (path && fingerprint) await checkFingerprint(path, fingerprint);
  };
  const { dropIncomplete, missingValues, transpose } = options;
  const isAsStored =
    !dropIncomplete && !missingValues?.length && !transpose && !isDistanceMatrix(options);
  const header = path && isAsStored && (await readInPlaceHeader(path));
  const audit = new ColumnAudit(options);
  const blocks = audit.observe(readRowBlocks(source, options));
  try {
    const { value: first } = await blocks.next();
    if (!first) throw createNoRowsError(getSourceName(source));
    const part =
      header && first.layout.labels.length === 0
        ? await openInPlace(path, header, first.layout, check)
        : await spoolBlocks(first, blocks, check, options.tempDir);
    return { ...part, summary: audit.summarize() };
  } finally {
    await blocks.return();
  }
}

/** What `readStoredDataset` reads, for parts that start at row `first`. */
export function toNativeDataset(
  parts: readonly Part[],
  { rows, columns, dtype, positions, weights }: Omit<PackedStored, 'source'>,
  first = 0,
): FileDataset {
  let next = first;
  const nativeParts = parts.map(({ storage, rows }) => {
    const used = positions?.map((column) => storage.positions[column]) ?? storage.positions;
    const isStart = used.every((position, index) => position === index);
    const isAll = isStart && used.length + Number('weightPosition' in storage) === storage.width;
    next += rows;
    const chosen = isAll ? undefined : Float64Array.from(used);
    return { ...storage, first: next - rows, rows, positions: chosen };
  });
  return { rows, columns, dtype, weights, parts: nativeParts };
}

/** A source's path, unless it is a stream or a pipe. The reader reports any error. */
async function getRegularFilePath(source: Source): Promise<string | undefined> {
  const path = getPath(source);
  const stats = path === undefined ? undefined : await stat(path).catch(() => undefined);
  return stats?.isFile() ? path : undefined;
}

async function readInPlaceHeader(path: string): Promise<NpyHeader | undefined> {
  const header = await readNpyHeader(path).catch(() => undefined);
  if (!header || header.isBigEndian || header.isFortranOrder) return undefined;
  return header.type === 'f4' || header.type === 'f8' ? header : undefined;
}

async function openInPlace(
  path: string,
  { offset, type, shape: [rows, width] }: NpyHeader,
  layout: Layout,
  check: Part['check'],
): Promise<Part> {
  const file = await openFile(path, path);
  const positions = layout.features.map(({ position }) => position);
  const storage: Storage = {
    file,
    offset,
    width,
    dtype: type === 'f4' ? 'float32' : 'float64',
    positions,
  };
  if (layout.weights) storage.weightPosition = layout.weights.position;
  return { layout, rows, dropped: [], storage, check, close: () => closeFile(file) };
}

async function spoolBlocks(
  first: RowBlock,
  rest: Blocks,
  checkSource: Part['check'],
  directory?: string,
): Promise<Part> {
  const { layout } = first;
  const numbers = await Spool.create(directory);
  let labels: LabelSpool | undefined;
  const close = async (): Promise<void> => {
    await Promise.all([numbers.close(), labels?.spool.close()]);
  };
  let rows = 0;
  const dropped: number[] = [];
  const add = async (block: RowBlock): Promise<void> => {
    appendDropped(dropped, rows, block.dropped);
    if (block.rows === 0) return;
    await Promise.all([numbers.append(interleaveWeights(block)), labels?.append(block, rows)]);
    rows += block.rows;
  };
  try {
    if (layout.labels.length > 0) labels = new LabelSpool(await Spool.create(directory), layout);
    await add(first);
    for await (const block of rest) await add(block);
    await Promise.all([numbers.endWriting(), labels?.spool.endWriting(), checkSource()]);
    if (rows === 0) throw createNoRowsError(layout.file, dropped.length);
  } catch (error) {
    await close();
    throw error;
  }
  const width = getRowLength(layout);
  const dtype = numbers.size === 4 * rows * width ? 'float32' : 'float64';
  const positions = Array.from({ length: layout.width }, (_, column) => column);
  const storage: Storage = { file: numbers.file, offset: 0, width, dtype, positions };
  if (layout.weights) storage.weightPosition = layout.width;
  return { layout, rows, dropped, storage, labels, check: async () => {}, close };
}
