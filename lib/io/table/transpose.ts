// The option `transpose`: each column of the file becomes a row.

import { forEachRangeYielding } from '../../async/yield.js';
import type { Label } from '../../data/layout.js';
import { formatTruncatedList, pluralize } from '../../display.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkColumnCount, checkMatrixSize } from '../limits.js';
import { type Blocks, getLabel, type RowBlock } from './block.js';
import { BlockBuilder } from './builder.js';
import { createNoRowsError } from './layout.js';
import { planLayout, REASONS } from './plan.js';
import { isTotal } from './roles.js';

/** The cells in a block, and in the sample that determines the layout. */
const BLOCK_CELLS = 2 ** 17;
const SAMPLE_CELLS = 2 ** 12;
const MIN_SAMPLE_ROWS = 4;
/** Decoding and converting a cell, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_CELL = 200;

/** `rawBlocks` are read with `rawCells`. `options` apply to the transposed table. */
export async function* transposeBlocks(
  file: string,
  rawBlocks: Blocks,
  options: ReadOptions,
): Blocks {
  const blocks: RowBlock[] = [];
  let width = 0;
  let droppedCount = 0;
  for await (const block of rawBlocks) {
    // The reader of .npy transposes by itself.
    if (block.layout.isMatrix) {
      yield block;
      return yield* rawBlocks;
    }
    droppedCount += block.dropped.length;
    blocks.push(block);
    width += block.rows;
    checkColumnCount(file, width);
    checkMatrixSize(file, width * block.layout.fields, block.labelBytes.length);
  }
  if (width === 0) throw createNoRowsError(file);
  const { labels, columns, notes, noteParts, decimal } = blocks[0].layout;
  const getColumn = (label: number): string[] =>
    blocks.flatMap((block) =>
      Array.from({ length: block.rows }, (_, row) => getLabel(block, row, label)),
    );

  // The other columns describe the features, and the first of them names the features.
  const isSample = ({ name, reason }: Label, label: number): boolean =>
    (reason === REASONS.number || (reason === REASONS.empty && name !== `column ${label + 1}`)) &&
    !isTotal(name);
  const samples = [...labels.keys()].filter((label) => isSample(labels[label], label));
  const others = labels.filter((column, label) => !isSample(column, label));
  const namesColumn = others.find(({ name, reason }) => reason !== REASONS.empty && !isTotal(name));
  const featureNames = namesColumn ? getColumn(namesColumn.position) : Array(width).fill(undefined);
  // The samples' names come last, so that column i is row i of the file.
  const titles = columns ? [...featureNames, namesColumn && 'sample'] : featureNames;
  const getRow = (label: number): string[] =>
    columns ? [...getColumn(label), labels[label].name] : getColumn(label);
  const sampleSize = Math.max(MIN_SAMPLE_ROWS, Math.floor(SAMPLE_CELLS / width));
  const labelReasons = titles.map((_, index) => (index === width ? REASONS.text : undefined));
  const layout = planLayout(
    { file, titles, rows: samples.slice(0, sampleSize).map(getRow), labelReasons },
    { ...options, decimal },
  );
  layout.notes.unshift(...notes);
  layout.noteParts = noteParts;
  const skipped = others.filter((column) => column !== namesColumn).map(({ name }) => `"${name}"`);
  if (skipped.length > 0)
    layout.notes.push(`Did not transpose ${formatTruncatedList(skipped, 5)}.`);
  if (droppedCount > 0) {
    layout.notes.push(`Dropped ${pluralize(droppedCount, 'malformed row')} before transposing.`);
  }

  const describeRow = (label: number): string => `transposed column "${labels[label].name}"`;
  const blockRows = Math.ceil(BLOCK_CELLS / width);
  for (let first = 0; first < samples.length; first += blockRows) {
    const builder = new BlockBuilder(layout, options.dropIncomplete, describeRow);
    const batch = samples.slice(first, first + blockRows);
    const addRows = (from: number, to: number): void => {
      for (const label of batch.slice(from, to)) builder.add(getRow(label), label);
    };
    await forEachRangeYielding(batch.length, STEPS_PER_CELL * width, addRows, options.signal);
    yield builder.finish();
  }
}
