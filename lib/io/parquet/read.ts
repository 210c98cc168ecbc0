// Parquet: one file, or a directory of parts.

import type { Layout } from '../../data/layout.js';
import type { ReadOptions } from '../../schema/files.js';
import type { Blocks, RowBlock } from '../table/block.js';
import type { DecodeRequest } from '../worker-thread.js';
import { readNumericFile } from './numeric-file.js';

export interface ParquetRequest extends DecodeRequest {
  /** Whether the blocks are to be consecutive views of one matrix. */
  isWholeFile: boolean;
}

export async function* readParquet(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
  isWholeFile: boolean,
): Blocks {
  const wholeFile = isWholeFile && (await readNumericFile(name, from, options));
  if (wholeFile) {
    yield wholeFile;
    return;
  }
  const { decodeInWorker } = await import('../worker-thread.js');
  const batches = decodeInWorker<RowBlock[], ParquetRequest>(
    'parquet',
    { name, from, options, isWholeFile },
    'a row group is too large to decode; write the file with smaller ones',
  );
  let layout: Layout | undefined;
  for await (const blocks of batches) {
    // Each message has its own copy of the layout, whose notes may have grown.
    layout ??= blocks[0].layout;
    for (const note of blocks[0].layout.notes) {
      if (!layout.notes.includes(note)) layout.notes.push(note);
    }
    for (const block of blocks) yield { ...block, layout };
  }
}
