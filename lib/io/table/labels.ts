import { findPartitionPoint } from '../../data/search.js';
import { assertRowIndex } from '../../matrix.js';
import { getLabel, type RowBlock } from './block.js';

export interface LabelBlock extends Pick<RowBlock, 'layout' | 'labelBytes' | 'labelEnds'> {
  firstRow: number;
}

/** A column that is no part of the points. It is stored compactly, and gives strings on demand. */
export class LabelColumn implements Iterable<string> {
  readonly name: string;
  /** Why it is no part of the points, such as "text" or "an id". */
  readonly reason: string;
  readonly length: number;
  readonly #blocks: readonly LabelBlock[];
  readonly #label: number;

  constructor(blocks: readonly LabelBlock[], label: number, length: number) {
    ({ name: this.name, reason: this.reason } = blocks[0].layout.labels[label]);
    this.length = length;
    this.#blocks = blocks;
    this.#label = label;
  }

  at(row: number): string {
    assertRowIndex(row, this.length);
    const blocks = this.#blocks;
    const block =
      blocks[findPartitionPoint(blocks.length, (index) => blocks[index].firstRow <= row) - 1];
    return getLabel(block, row - block.firstRow, this.#label);
  }

  *[Symbol.iterator](): Iterator<string> {
    for (let row = 0; row < this.length; row++) yield this.at(row);
  }

  toArray(): string[] {
    return [...this];
  }
}
