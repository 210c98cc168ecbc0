// A file of nothing but complete numeric columns needs no decoding in JavaScript. It is read without
// a worker thread, whose start-up would take as long as a million rows.
import type { ReadOptions } from '../../schema/files.js';
import type { RowBlock } from '../table/block.js';
import { decodeNatively, getNativeChunks, sampleNatively } from './native.js';
import { openPart } from './part.js';
import { allocateNumbers, planDataset } from './plan.js';

/** The footer is parsed on the event loop, where this much takes a few milliseconds. */
const MAX_FOOTER_BYTES = 2 ** 16;

/** The whole file as one block. Undefined for any other file, and for an error of any kind. */
export async function readNumericFile(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
): Promise<RowBlock | undefined> {
  try {
    return await decodeNumericFile(name, from, options);
  } catch {
    options.signal?.throwIfAborted();
    return undefined; // The worker thread meets the same error, and reports it.
  }
}

async function decodeNumericFile(
  name: string,
  from: string | Uint8Array,
  options: ReadOptions,
): Promise<RowBlock | undefined> {
  const part = await openPart({ name, from, partition: new Map() }, MAX_FOOTER_BYTES);
  const isNumeric = [...part.columns.values()].every(({ nativeLeaf }) => nativeLeaf);
  if (!isNumeric) return;
  let isSampled = true;
  const plan = await planDataset(name, [part], options, async (group, column, rowCount) => {
    const cells = await sampleNatively(group, column, rowCount, options);
    isSampled &&= cells !== undefined;
    return cells ?? [];
  });
  const { layout, rowCount } = plan;
  if (!isSampled || layout.labels.length > 0 || layout.weights) return;
  const data = allocateNumbers(plan, rowCount);
  for (const group of part.groups) {
    const chunks = getNativeChunks(plan, group);
    const endRow = group.firstRow + group.rowCount;
    const output = data.subarray(group.firstRow * layout.width, endRow * layout.width);
    if (!chunks || !(await decodeNatively(group, chunks, output, options))) return;
    options.onBytes?.(Math.round((part.size * endRow) / rowCount), part.size);
  }
  const [labelBytes, labelEnds] = [new Uint8Array(0), new Int32Array(0)];
  return { layout, rows: rowCount, data, labelBytes, labelEnds, dropped: [] };
}
