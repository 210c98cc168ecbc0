// Runs the native parser over chunks of whole lines, several at a time, and keeps their order.
import { runJob } from '../../native/job.js';
import type { DelimitedFormat, ParsedText } from '../../schema/file-calls.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkLineLength } from '../limits.js';
import { acquireBuffer } from '../pool.js';
import type { Chunks } from '../source.js';
import { getRowLength, listNumericColumns } from '../table/block.js';
import type { Dialect } from './dialect.js';
import { createUnclosedQuoteError } from './sniff.js';

export interface ParsedChunk extends ParsedText {
  /** Both may be released, once they are no longer needed. */
  text: Buffer;
  numbers: Float64Array;
  firstLine: number;
}

/** Chunks being parsed concurrently. The event loop cannot feed many more. */
const CHUNKS_IN_FLIGHT = 4;

export async function* parseChunks(
  chunks: Chunks,
  dialect: Dialect,
  { threads = CHUNKS_IN_FLIGHT, signal }: ReadOptions,
): AsyncGenerator<ParsedChunk, void> {
  const { file } = dialect.layout;
  const format = toNativeFormat(dialect);
  const start = (text: Buffer) => {
    const length = Math.ceil(text.length / 2) + getRowLength(dialect.layout);
    const numbers = new Float64Array(acquireBuffer(8 * length).buffer, 0, length);
    const parsing = runJob('parseDelimited', { text, format, numbers }, { threads: 1, signal });
    parsing.catch(() => {}); // After an error in one chunk, nobody awaits the later ones.
    return { text, numbers, parsing };
  };

  let firstLine = dialect.firstLine;
  /** From a record whose quote was still open at the end of a chunk. */
  let unused: Buffer[] = [];
  let unusedBytes = 0;
  async function finish({
    text,
    numbers,
    parsing,
  }: ReturnType<typeof start>): Promise<ParsedChunk> {
    const parsed = { ...(await parsing), text, numbers, firstLine };
    firstLine += parsed.linesUsed;
    unusedBytes = text.length - parsed.bytesUsed;
    unused = unusedBytes > 0 ? [Buffer.from(text.subarray(parsed.bytesUsed))] : [];
    checkLineLength(`${file}, line ${firstLine} (is a quote unclosed?)`, unusedBytes);
    return parsed;
  }

  // Each chunk is parsed as if it began a record. If it began inside quotes it is parsed again,
  // once the text has doubled, so that a very long field takes linear time.
  for await (const started of prefetch(chunks, start, Math.min(threads, CHUNKS_IN_FLIGHT))) {
    if (unused.length === 0) {
      yield await finish(started);
      continue;
    }
    unused.push(started.text);
    unusedBytes += started.text.length;
    if (unusedBytes >= 2 * unused[0].length) yield await finish(start(Buffer.concat(unused)));
  }
  if (unused.length > 1) yield await finish(start(Buffer.concat(unused)));
  if (unused.length > 0) throw createUnclosedQuoteError(file, firstLine);
}

/** Starts `count` chunks before it yields the first. */
async function* prefetch<T>(chunks: Chunks, start: (chunk: Buffer) => T, count: number) {
  const queue: T[] = [];
  for await (const chunk of chunks) {
    if (queue.push(start(chunk)) === count) yield queue.splice(0, 1)[0];
  }
  yield* queue;
}

/** For each field: where its numbers go, how long a list it is, and 1 for a label or -1 if empty. */
function toNativeFormat({ layout, delimiter }: Dialect): DelimitedFormat {
  const fields = Int32Array.from({ length: 3 * layout.fields }, (_, index) =>
    index % 3 === 0 ? -1 : 0,
  );
  let offset = 0;
  for (const { position, length } of listNumericColumns(layout)) {
    fields[3 * position] = offset;
    fields[3 * position + 1] = length;
    offset += length || 1;
  }
  for (const { position } of layout.labels) fields[3 * position + 2] = 1;
  for (const { position } of layout.inference?.emptyColumns ?? []) fields[3 * position + 2] = -1;
  return { delimiter, decimal: layout.decimal, rowLength: getRowLength(layout), fields };
}
