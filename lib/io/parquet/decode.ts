// Turns Parquet into blocks, one row group at a time. This runs in worker.ts.
import { stat } from 'node:fs/promises';
import type { Layout } from '../../data/layout.js';
import { formatTruncatedList } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import type { FloatArray } from '../../matrix.js';
import type { ReadOptions } from '../../schema/files.js';
import { getRowLength, listNumericColumns, type RowBlock, toBlock } from '../table/block.js';
import { BlockBuilder } from '../table/builder.js';
import { toDecodeError } from '../worker-thread.js';
import { type CellGetter, decodeCells } from './cells.js';
import { listParts } from './directory.js';
import { decodeNatively, getNativeChunks, sampleNatively } from './native.js';
import { getChunkMetadata, openPart, type Part, type RowGroup } from './part.js';
import { allocateNumbers, type Plan, planDataset, type Sampler } from './plan.js';
import type { ParquetRequest } from './read.js';

/** A block holds about this many numbers and labels, or this many stored bytes if that is less. */
const BLOCK_CELLS = 2 ** 17;
const BLOCK_BYTES = 2 ** 24;

/** Yields batches of blocks. The blocks of a batch may share a buffer. */
export async function* decodeParquet(request: ParquetRequest): AsyncGenerator<RowBlock[], void> {
  const { options, isWholeFile } = request;
  const { plan, size } = await planRequest(request);
  const matrix = isWholeFile ? allocateNumbers(plan, plan.rowCount) : undefined;
  const matrixBlocks: RowBlock[] = [];
  let [filledLength, decodedRowCount] = [0, 0];
  const allocate = (rowCount: number): FloatArray =>
    matrix?.subarray(filledLength, filledLength + rowCount * getRowLength(plan.layout)) ??
    allocateNumbers(plan, rowCount);
  for (const group of plan.groups) {
    for await (const blocks of decodeGroup(plan, group, allocate, options)) {
      if (!matrix) {
        yield blocks;
        continue;
      }
      for (const block of blocks) {
        const data = matrix.subarray(filledLength, filledLength + block.data.length);
        const isInPlace =
          block.data.buffer === data.buffer && block.data.byteOffset === data.byteOffset;
        if (!isInPlace) data.set(block.data);
        matrixBlocks.push({ ...block, data });
        filledLength += data.length;
      }
    }
    decodedRowCount += group.rowCount;
    options.onBytes?.(Math.round((size * decodedRowCount) / plan.rowCount), size);
  }
  if (matrix) yield matrixBlocks;
}

async function planRequest({
  name,
  from,
  options,
}: ParquetRequest): Promise<{ plan: Plan; size: number }> {
  const { sources, skippedPaths } =
    typeof from === 'string' && (await stat(from)).isDirectory()
      ? await listParts(from)
      : { sources: [{ name, from, partition: new Map() }], skippedPaths: [] };
  const parts: Part[] = [];
  for (const source of sources) {
    parts.push(
      await openPart(source).catch((error) => {
        throw toDecodeError(source.name, 'Parquet', error);
      }),
    );
  }
  const sampleColumn: Sampler = async (group, column, rowCount) => {
    try {
      const cells = await sampleNatively(group, column, rowCount, options);
      if (cells) return cells;
      const getCell = await decodeCells(group, column, { rowCount, keepsBytes: !!options.dtype });
      return Array.from({ length: rowCount }, (_, row) => getCell(row));
    } catch {
      // The column is planned by its declared type, and fails later only if it is used.
      return Array(rowCount).fill(column.isList ? [0.5] : 0.5);
    }
  };
  const plan = await planDataset(name, parts, options, sampleColumn);
  if (skippedPaths.length > 0) {
    plan.layout.notes.push(
      `Skipped the files that are not Parquet: ${formatTruncatedList(skippedPaths, 5)}.`,
    );
  }
  return { plan, size: parts.reduce((sum, part) => sum + part.size, 0) };
}

async function* decodeGroup(
  plan: Plan,
  group: RowGroup,
  allocate: (rowCount: number) => FloatArray,
  options: ReadOptions,
): AsyncGenerator<RowBlock[], void> {
  const { layout } = plan;
  const getters = new Map<number, CellGetter>();
  const decodeLabels = async (): Promise<void> => {
    for (const [index, { position }] of layout.labels.entries()) {
      const isRequired = layout.askedLabels.includes(index);
      getters.set(position, await decodeColumn(plan, group, position, isRequired));
    }
  };
  const decodeNumbers = async (): Promise<FloatArray | undefined> => {
    const chunks = getNativeChunks(plan, group);
    if (!chunks) return undefined;
    const output = allocate(group.rowCount);
    // The general path reports a damaged page, with its column's name.
    const isDecoded = await decodeNatively(group, chunks, output, options).catch(() => false);
    return isDecoded ? output : undefined;
  };
  const [numbers] = await Promise.all([decodeNumbers(), decodeLabels()]);

  const buildBlock = (blockLayout: Layout, start: number, end: number): RowBlock => {
    const describeRow = (row: number): string => `row ${group.firstRow + row} (counting from 0)`;
    const partLayout = { ...blockLayout, file: group.part.name };
    const builder = new BlockBuilder(partLayout, options.dropIncomplete, describeRow, plan.dtype);
    const cells: unknown[] = [];
    for (let row = start; row < end; row++) {
      for (const [position, getCell] of getters) cells[position] = getCell(row);
      builder.add(cells, row);
    }
    return { ...builder.finish(), layout };
  };
  const ranges = splitIntoBlocks(layout, group);
  if (numbers) {
    const labelLayout = { ...layout, features: [], weights: undefined, width: 0 };
    yield ranges.map(([start, end]) =>
      toBlock(layout, {
        ...buildBlock(labelLayout, start, getters.size > 0 ? end : start),
        rows: end - start,
        numbers: numbers.subarray(start * getRowLength(layout), end * getRowLength(layout)),
      }),
    );
    return;
  }
  for (const { position } of listNumericColumns(layout)) {
    getters.set(position, await decodeColumn(plan, group, position, true));
  }
  for (const [start, end] of ranges) yield [buildBlock(layout, start, end)];
}

/** A column that cannot be decoded is empty, with a note, unless it `isRequired`. */
async function decodeColumn(
  { layout, titles }: Plan,
  group: RowGroup,
  position: number,
  isRequired: boolean,
): Promise<CellGetter> {
  const { name, columns, partition } = group.part;
  const title = titles[position];
  const column = columns.get(title);
  if (!column) return () => partition.get(title);
  try {
    const feature = listNumericColumns(layout).find((feature) => feature.position === position);
    return await decodeCells(group, column, { isLabel: !feature, keepsBytes: !!feature?.dtype });
  } catch (error) {
    const problem = `"${title}" cannot be read as Parquet`;
    const cause = (error as Error).message;
    if (isRequired) {
      throw new ExemplarsError('ERR_FILE_FORMAT', `${name}: column ${problem} (${cause})`);
    }
    if (!layout.notes.some((note) => note.includes(problem))) {
      layout.notes.push(`Column ${problem} (${cause}), so its labels are empty.`);
    }
    return () => undefined;
  }
}

function splitIntoBlocks(
  layout: Layout,
  { chunks, rowCount }: RowGroup,
): [start: number, end: number][] {
  const byteCount = chunks.reduce(
    (sum, chunk) => sum + Number(getChunkMetadata(chunk).total_uncompressed_size),
    1,
  );
  const blockRowCount = Math.ceil(
    Math.min(
      BLOCK_CELLS / (layout.width + layout.labels.length),
      (BLOCK_BYTES * rowCount) / Math.max(byteCount, 1),
    ),
  );
  return Array.from({ length: Math.ceil(rowCount / blockRowCount) }, (_, index) => [
    index * blockRowCount,
    Math.min((index + 1) * blockRowCount, rowCount),
  ]);
}
