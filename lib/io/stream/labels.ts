// The labels of a file that is read in passes, kept in a spool block by block.

import type { Layout } from '../../data/layout.js';
import { findPartitionPoint } from '../../data/search.js';
import { getLabel, type RowBlock } from '../table/block.js';
import type { LabelBlock } from '../table/labels.js';
import type { Spool } from './file.js';

interface Entry {
  firstRow: number;
  rows: number;
  offset: number;
  bytes: number;
}

export class LabelSpool {
  readonly #entries: Entry[] = [];

  constructor(
    readonly spool: Spool,
    private readonly layout: Layout,
  ) {}

  async append({ rows, labelBytes, labelEnds }: RowBlock, firstRow: number): Promise<void> {
    const ends = labelEnds.subarray(0, rows * this.layout.labels.length);
    const offset = this.spool.size;
    await this.spool.append(ends);
    await this.spool.append(labelBytes.subarray(0, ends[ends.length - 1]));
    this.#entries.push({ firstRow, rows, offset, bytes: this.spool.size - offset });
  }

  /** The labels of the stored block that holds `row`. */
  async readBlockContaining(row: number): Promise<StoredLabels> {
    const entries = this.#entries;
    const { firstRow, rows, offset, bytes } =
      entries[findPartitionPoint(entries.length, (index) => entries[index].firstRow <= row) - 1];
    const { layout } = this;
    const stored = await this.spool.read(offset, bytes);
    const labelEnds = new Int32Array(stored.buffer, 0, rows * layout.labels.length);
    return { layout, firstRow, rows, labelEnds, labelBytes: stored.subarray(labelEnds.byteLength) };
  }
}

export interface StoredLabels extends LabelBlock {
  rows: number;
}

/** One row's labels, in the order of `target`. A file may have more labels than the first file. */
export function getRowLabels(block: LabelBlock, row: number, target: Layout): string[] {
  return target.labels.map(({ name }) => {
    const label = block.layout.labels.findIndex((label) => label.name === name);
    return label < 0 ? '' : getLabel(block, row - block.firstRow, label);
  });
}
