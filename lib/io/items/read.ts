// A table whose items are the cells of one column: strings, sets or series.

import { forEachItemYielding } from '../../async/yield.js';
import type { Layout } from '../../data/layout.js';
import { pluralize } from '../../display.js';
import { createOptionError, describeValue, ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkMatrixSize } from '../limits.js';
import { readRowBlocks } from '../rows.js';
import { getSourceName, type Source } from '../source.js';
import { getLabel, packLabels, type RowBlock } from '../table/block.js';
import { toNumber } from '../table/cells.js';
import { indexInFile } from '../table/dropped.js';
import type { LabelBlock } from '../table/labels.js';
import { createNoRowsError } from '../table/layout.js';
import { findColumns } from '../table/names.js';
import { ITEM_SYNTAXES } from './cells.js';
import { hasItemLines, readLineBlocks } from './lines.js';
import { findItemColumn, hasItemCells } from './plan.js';

/** Parsing a byte, in the simple steps that `forEachItemYielding` counts. */
const STEPS_PER_BYTE = 10;
/** The memory that a byte of text may take once it is a token or a number. */
const ITEM_BYTES_PER_BYTE = 16;
/** A set of one token of this length is more likely an encoded row of bits. */
const ENCODED_BITS = /^[\w+/=]{32,}$/;

export interface ItemRows {
  layout: Layout;
  blocks: LabelBlock[];
  dropped: number[];
  weights: number[];
  items: unknown[];
}

/** Undefined, with the source unread, if its items are rows of numbers. */
export async function readItemRows(
  source: Source,
  rawOptions: ReadOptions,
): Promise<ItemRows | undefined> {
  if (!(await hasItemCells(source, rawOptions))) return undefined;
  for (const name of ['transpose', 'dtype'] as const)
    if (rawOptions[name]) throw createOptionError(name, 'does not apply to items that are text');
  const hasLines = hasItemLines(source, rawOptions);
  const options = hasLines ? { ...rawOptions, columns: undefined } : rawOptions;
  const blocks = hasLines
    ? readLineBlocks(source, options)
    : readRowBlocks(source, { ...options, rawCells: true });
  let collector: ItemCollector | undefined;
  for await (const block of blocks) {
    collector ??= new ItemCollector(block, options, hasLines);
    await collector.addBlock(block);
  }
  if (collector?.rows.items.length) return collector.finish();
  throw createNoRowsError(getSourceName(source), collector?.rows.dropped.length);
}

class ItemCollector {
  readonly rows: ItemRows;
  readonly #position: number;
  #emptyCount = 0;

  constructor(
    first: RowBlock,
    private readonly options: ReadOptions,
    hasLines: boolean,
  ) {
    const { file, labels } = first.layout;
    const names = labels.map(({ name }) => name);
    const weightKeys = options.weights === undefined ? [] : [options.weights];
    const toFeature = (position: number) => ({ name: names[position], position, length: 0 });
    this.#position = findItemColumn(first, options);
    const layout: Layout = {
      ...first.layout,
      features: [toFeature(this.#position)],
      askedLabels: findColumns(file, names, options.labels ?? []),
      weights: findColumns(file, names, weightKeys).map(toFeature)[0],
      itemColumn: first.layout.columns && !hasLines ? names[this.#position] : undefined,
    };
    this.rows = { layout, blocks: [], dropped: [], weights: [], items: [] };
  }

  async addBlock(block: RowBlock): Promise<void> {
    const { layout, blocks, dropped, items } = this.rows;
    const byteCount = block.labelBytes.length;
    checkMatrixSize(layout.file, items.length, ITEM_BYTES_PER_BYTE * byteCount);
    const [firstRow, firstIndex] = [items.length, items.length + dropped.length];
    const texts: string[] = [];
    const droppedHere = [...block.dropped];
    const addRow = (row: number): void => {
      const index = indexInFile(block.dropped, row);
      const cells = layout.labels.map(({ position }) => getLabel(block, row, position));
      const problem = this.#addItem(cells);
      if (!problem) for (const cell of cells) texts.push(cell);
      else if (this.options.dropIncomplete) droppedHere.push(index);
      else {
        throw new ExemplarsError('ERR_INCOMPLETE_ROW', [
          `${layout.file}: row ${firstIndex + index} (counting from 0), ${problem}. `,
          ['To leave out such rows, use ', { option: 'dropIncomplete', value: true }],
        ]);
      }
    };
    const rowSteps = STEPS_PER_BYTE * (layout.fields + byteCount / (block.rows + 1));
    await forEachItemYielding(block.rows, rowSteps, addRow, this.options.signal);
    for (const index of droppedHere.sort((a, b) => a - b)) dropped.push(firstIndex + index);
    if (texts.length > 0) blocks.push({ layout, ...packLabels(texts), firstRow });
  }

  finish(): ItemRows {
    const { layout, items } = this.rows;
    const { name } = layout.features[0];
    const isEncoded = (item: unknown): boolean =>
      item instanceof Set && item.size === 1 && ENCODED_BITS.test([...item][0]);
    if (items.every(isEncoded)) {
      throw new ExemplarsError('ERR_AMBIGUOUS', [
        `${layout.file}: each cell of "${name}" is one long token. If those are bits, use `,
        { option: 'dtype', value: 'bit' },
      ]);
    }
    const isBit = (token: unknown): boolean => `${token}` === '0' || `${token}` === '1';
    if (items.every((item) => item instanceof Set && item.size > 0 && [...item].every(isBit))) {
      throw new ExemplarsError('ERR_AMBIGUOUS', [
        `${layout.file}: every token is 0 or 1. If those are indicator columns, name them in `,
        { option: 'columns' },
      ]);
    }
    if (this.#emptyCount > 0) {
      const cells = pluralize(this.#emptyCount, 'empty cell');
      layout.notes.push(`Column "${name}" has ${cells}. Each counts as an empty item.`);
    }
    return this.rows;
  }

  /** Returns what is wrong with the row, if it cannot be added. */
  #addItem(cells: readonly string[]): string | undefined {
    const { layout, items, weights } = this.rows;
    const { metric, dropIncomplete, missingValues } = this.options;
    const { expected, parse } = ITEM_SYNTAXES[metric as string];
    const describeCell = (position: number, expectation: string): string =>
      `column "${layout.labels[position].name}" is ${describeValue(cells[position])}; expected ${expectation}`;
    const text = cells[this.#position];
    const isMissing = missingValues?.includes(text) || (dropIncomplete && text === '');
    const item = isMissing ? undefined : parse(text, layout.decimal);
    if (item === undefined) return describeCell(this.#position, expected);
    if (layout.weights) {
      const weight = toNumber(cells[layout.weights.position], layout.decimal);
      if (!Number.isFinite(weight)) return describeCell(layout.weights.position, 'a number');
      weights.push(weight);
    }
    if (text === '') this.#emptyCount++;
    items.push(item);
    return undefined;
  }
}
