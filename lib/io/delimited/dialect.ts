import type { Layout } from '../../data/layout.js';
import type { Message } from '../../errors.js';
import type { Chunks } from '../source.js';
import type { RowBlock } from '../table/block.js';

export interface Dialect {
  layout: Layout;
  delimiter: string;
  /** The row of names, which joined files repeat. */
  header?: readonly string[];
  /** The first line of data, counted from 1. */
  firstLine: number;
  /** Advice for an error in that line, in case it is not data. */
  firstLineHint?: Message;
  /** For a format whose rows end before the file does. */
  trimBody?(chunks: Chunks): Chunks;
  /** For a format whose numbers need converting. */
  convertBlock?(block: RowBlock): void;
  /** For a format that declares its row count. */
  checkRowCount?(rowCount: number): void;
}
