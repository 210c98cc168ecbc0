// Arrow IPC, in the file format (Feather version 2) or the stream format.

import type { Layout } from '../../data/layout.js';
import type { ReadOptions } from '../../schema/files.js';
import type { Blocks, RowBlock } from '../table/block.js';
import { decodeInWorker } from '../worker-thread.js';

export async function* readArrow(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
): Blocks {
  const advice = 'the table is too large to decode; save it as Parquet';
  let layout: Layout | undefined;
  for await (const block of decodeInWorker<RowBlock>('arrow', { name, from, options }, advice)) {
    layout ??= block.layout; // Each message has its own copy.
    yield { ...block, layout };
  }
}
