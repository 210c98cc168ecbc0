// Excel workbooks. A worksheet is read as the CSV file that it would be saved as, so that titles,
// names, totals and numbers stored as text follow the same rules in both formats.

import type { ReadOptions } from '../../schema/files.js';
import { readDelimited } from '../delimited/read.js';
import type { Chunks } from '../source.js';
import type { Blocks } from '../table/block.js';
import { createNoRowsError } from '../table/layout.js';
import { decodeInWorker } from '../worker-thread.js';
import type { CsvChunk } from './decode.js';

export async function* readXlsx(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
): Blocks {
  const advice = 'the workbook is too large to decode; save the worksheet as CSV';
  const chunks = decodeInWorker<CsvChunk>('xlsx', { name, from, options }, advice);
  try {
    const { value: first } = await chunks.next();
    if (!first) throw createNoRowsError(name);
    const { text, decimal, note } = first;
    async function* encodeChunks(): Chunks {
      yield Buffer.from(text);
      for await (const chunk of chunks) yield Buffer.from(chunk.text);
    }
    for await (const block of readDelimited(name, encodeChunks(), {
      ...options,
      delimiter: ',',
      decimal,
    })) {
      if (note && !block.layout.notes.includes(note)) block.layout.notes.unshift(note);
      yield block;
    }
  } finally {
    await chunks.return();
  }
}
