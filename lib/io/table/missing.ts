// The option `missingValues`, applied to the blocks of any format.
import { forEachRangeYielding } from '../../async/yield.js';
import { getDType } from '../../schema/dtypes.js';
import type { ReadOptions } from '../../schema/files.js';
import { releaseBuffer } from '../pool.js';
import {
  type Blocks,
  getLabel,
  getRowLength,
  interleaveWeights,
  listNumericColumns,
  type RowBlock,
} from './block.js';
import { BlockBuilder } from './builder.js';
import { toNumber } from './cells.js';
import { indexInFile } from './dropped.js';

/** Comparing a cell, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_CELL = 4;

export function listMissingTexts({ missingValues = [] }: ReadOptions): Set<unknown> {
  return new Set(missingValues.map((value) => `${value}`.trim()));
}

export function listMissingNumbers({ missingValues = [] }: ReadOptions): number[] {
  return missingValues.map((value) => toNumber(value, '.')).filter(Number.isFinite);
}

/** Rejects or drops each row that has a number listed in `missingValues`. */
export async function* filterMissingValues(blocks: Blocks, options: ReadOptions): Blocks {
  let firstIndex = 0;
  for await (const block of blocks) {
    const rowCount = block.rows + block.dropped.length;
    yield await filterBlock(block, firstIndex, options);
    firstIndex += rowCount;
  }
}

async function filterBlock(
  block: RowBlock,
  firstIndex: number,
  options: ReadOptions,
): Promise<RowBlock> {
  const { layout, dropped, textBytes } = block;
  const numbers = interleaveWeights(block);
  const packed = { ...block, numbers };
  const dtype = getDType(numbers);
  const listed = listMissingNumbers(options);
  const sentinels = dtype === 'float32' ? listed.map(Math.fround) : listed;
  const describeRow = (row: number): string =>
    `row ${firstIndex + indexInFile(dropped, row)} (counting from 0)`;
  const builder = new BlockBuilder(layout, options.dropIncomplete, describeRow, dtype);
  const names = listNumericColumns(layout).flatMap(({ name, length }) =>
    Array(length || 1).fill(name),
  );
  const length = getRowLength(layout);
  let copiedRows = 0;
  const filterRows = (from: number, to: number): void => {
    for (let index = from * length; index < to * length; index++) {
      const match = sentinels.indexOf(numbers[index]);
      const row = Math.floor(index / length);
      if (match < 0 || row < copiedRows) continue;
      builder.addPacked(packed, copiedRows, row);
      copiedRows = row + 1;
      const problem = `, column "${names[index % length]}" is missing (${listed[match]})`;
      const labels = layout.labels.map((_, label) => getLabel(block, row, label));
      builder.reject(row, problem, labels);
    }
  };
  await forEachRangeYielding(block.rows, STEPS_PER_CELL * length, filterRows, options.signal);
  if (copiedRows === 0) return block;
  builder.addPacked(packed, copiedRows, block.rows);
  const filtered = builder.finish();
  releaseBuffer(block.data);
  const allDropped = [...dropped, ...filtered.dropped.map((row) => indexInFile(dropped, row))];
  const droppedLabels = new Map(block.droppedLabels);
  for (const [row, labels] of filtered.droppedLabels ?? [])
    droppedLabels.set(indexInFile(dropped, row), labels);
  return { ...filtered, textBytes, dropped: allDropped.sort((a, b) => a - b), droppedLabels };
}
