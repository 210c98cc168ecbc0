// Bytes as text: UTF-8 with no byte-order mark, cut into chunks of whole lines.
import { isUtf8 } from 'node:buffer';
import { ExemplarsError } from '../errors.js';
import { checkLineLength } from './limits.js';
import { acquireBuffer, releaseBuffer } from './pool.js';
import { type Chunks, peek } from './source.js';

export const LF = 0x0a;
export const CR = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** Re-encodes text as UTF-8. `encoding` is a label that `TextDecoder` knows. */
export async function* transcode(name: string, chunks: Chunks, encoding: string): Chunks {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  } catch (error) {
    if (!String(Object(error).code).startsWith('ERR_ENCODING')) throw error;
    throw new ExemplarsError('ERR_FILE_FORMAT', `${name}: cannot be read as ${encoding} text`);
  }
}

export async function* stripByteOrderMark(source: Chunks): Chunks {
  const { head, chunks } = await peek(source, BYTE_ORDER_MARK.length);
  let skip = BYTE_ORDER_MARK.equals(head.subarray(0, 3)) ? BYTE_ORDER_MARK.length : 0;
  for await (const chunk of chunks) {
    yield chunk.subarray(skip);
    skip = 0;
  }
}

/**
 * Chunks that each end with a line's end (LF, CR LF or CR), except perhaps the last, with no
 * byte-order mark. A line over the limit is rejected. Takes ownership of the input chunks.
 */
export async function* alignToLines(name: string, chunks: Chunks): Chunks {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const chunk of stripByteOrderMark(chunks)) {
    // A CR in the last byte may be half of a CR LF.
    const end = chunk.lastIndexOf(LF) + 1 || chunk.subarray(0, -1).lastIndexOf(CR) + 1;
    if (end > 0) {
      yield concatenate([...pending, chunk.subarray(0, end)], pendingBytes + end);
      pending = [];
      pendingBytes = 0;
    }
    pending.push(Buffer.from(chunk.subarray(end)));
    releaseBuffer(chunk);
    pendingBytes += chunk.length - end;
    checkLineLength(name, pendingBytes);
  }
  if (pendingBytes > 0) yield Buffer.concat(pending);
}

function concatenate(parts: readonly Buffer[], bytes: number): Buffer {
  const result = acquireBuffer(bytes);
  let offset = 0;
  for (const part of parts) offset += part.copy(result, offset);
  return result;
}

/** Rejects text in another encoding, whose letters would be lost. It starts at `firstLine`. */
export function checkUtf8(name: string, text: Buffer, firstLine: number): void {
  if (isUtf8(text)) return;
  const lines = text.toString('latin1').split(/\r\n?|\n/);
  const line = firstLine + lines.findIndex((bytes) => !isUtf8(Buffer.from(bytes, 'latin1')));
  throw createEncodingError(`${name}: line ${line}`);
}

export function createEncodingError(location: string): ExemplarsError {
  return new ExemplarsError('ERR_FILE_FORMAT', [
    `${location} is not UTF-8 text. Save it as UTF-8, or name its encoding, as in `,
    { option: 'encoding', value: 'windows-1252' },
    ' or ',
    { option: 'encoding', value: 'utf-16le' },
  ]);
}
