// Reads the bytes of a source: a path, standard input or a stream, gzipped or not.
import { open, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createInvalidValueError, ExemplarsError } from '../errors.js';
import type { SourceOptions } from '../schema/files.js';
import { checkExpansion } from './limits.js';
import { acquireBuffer } from './pool.js';

/** A path, a `file:` URL, `'-'` for standard input, or a stream of bytes. */
export type Source = string | URL | AsyncIterable<Uint8Array | string>;

export type Chunks = AsyncGenerator<Buffer, void>;

/** Larger chunks mean fewer calls; smaller ones stay in cache and block the event loop less. */
const CHUNK_BYTES = 1_000_000;

const ERRNO_MESSAGES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  EISDIR: 'is a directory, not a file',
  EACCES: 'permission denied',
  ENOSPC: 'no space left on the disk',
};

/** The path of a source that has one. */
export function getPath(source: Source): string | undefined {
  if (source instanceof URL && source.protocol === 'file:') return fileURLToPath(source);
  if (typeof source === 'string' && !source.includes('\0'))
    return source === '-' ? undefined : source;
  if (Symbol.asyncIterator in Object(source)) return undefined;
  const expected = "a path, a file: URL, '-' or a stream of bytes";
  throw createInvalidValueError('ERR_INVALID_INPUT', 'source', source, expected);
}

/** The name of a source in messages. */
export function getSourceName(source: Source): string {
  return getPath(source) ?? (source === '-' ? 'standard input' : 'the stream');
}

/** The extension in lower case, under any `.gz`: `'.csv'` for `A.CSV.gz`, `''` for a stream. */
export function getExtension(source: Source): string {
  return extname((getPath(source) ?? '').toLowerCase().replace(/\.gz$/, ''));
}

/** Converts an error of the file system or of zlib to an ExemplarsError. Other errors pass unchanged. */
export function toFileError(name: string, error: unknown): unknown {
  const { code = '', errno, message } = Object(error) as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  if (code.startsWith('Z_')) {
    return new ExemplarsError('ERR_FILE_FORMAT', `${name}: damaged gzip data (${message})`);
  }
  return new ExemplarsError('ERR_FILE_ACCESS', `${name}: ${ERRNO_MESSAGES[code] ?? message}`);
}

/** The source's bytes, decompressed. Ending the iteration closes the source. */
export async function* readBytes(source: Source, options: SourceOptions = {}): Chunks {
  const path = getPath(source);
  const name = getSourceName(source);
  options.signal?.throwIfAborted();
  const stream = source === '-' ? process.stdin : (source as AsyncIterable<Uint8Array | string>);
  try {
    const raw =
      path === undefined ? readStreamChunks(stream, options) : readFileChunks(path, options);
    const { head, chunks } = await peek(raw, 2);
    for await (const chunk of isGzip(head) ? gunzip(name, chunks) : chunks) {
      options.signal?.throwIfAborted();
      yield chunk;
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw toFileError(name, error);
  }
}

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/**
 * Looks at the first `bytes` bytes or more (fewer only if the source ends). `chunks` then gives
 * everything from the start, with `head` as its first chunk.
 */
export async function peek(
  source: Chunks,
  bytes: number,
): Promise<{ head: Buffer; chunks: Chunks }> {
  const headChunks: Buffer[] = [];
  for (let length = 0; length < bytes; ) {
    const next = await source.next();
    if (next.done) break;
    headChunks.push(next.value);
    length += next.value.length;
  }
  const head = headChunks.length === 1 ? headChunks[0] : Buffer.concat(headChunks);
  async function* replay(): Chunks {
    try {
      if (head.length > 0) yield head;
      yield* source;
    } finally {
      await source.return();
    }
  }
  return { head, chunks: replay() };
}

async function* readFileChunks(path: string, { onBytes }: SourceOptions): Chunks {
  const stats = await stat(path);
  const size = stats.isFile() ? stats.size : undefined;
  const file = await open(path);
  const readNext = async (): Promise<Buffer> => {
    const buffer = acquireBuffer(Math.min(CHUNK_BYTES, size || CHUNK_BYTES));
    return buffer.subarray(0, (await file.read(buffer, 0, buffer.length)).bytesRead);
  };
  let reading = readNext();
  try {
    for (let bytesRead = 0; ; ) {
      const chunk = await reading;
      if (chunk.length === 0) return;
      reading = readNext();
      reading.catch(() => {}); // It is awaited later.
      bytesRead += chunk.length;
      onBytes?.(bytesRead, size);
      yield chunk;
    }
  } finally {
    // A read ahead on a pipe may wait indefinitely, and the file must stay open until it ends.
    const closing = Promise.allSettled([reading]).then(() => file.close().catch(() => {}));
    if (size !== undefined) await closing;
  }
}

async function* readStreamChunks(
  stream: AsyncIterable<Uint8Array | string>,
  { signal, onBytes }: SourceOptions,
): Chunks {
  const { PassThrough, pipeline } = await import('node:stream');
  // The signal on this stage also ends a wait for a source that has stalled.
  const stage = new PassThrough({ signal, highWaterMark: CHUNK_BYTES });
  let bytesRead = 0;
  for await (const chunk of pipeline(stream, stage, () => {})) {
    bytesRead += chunk.length;
    onBytes?.(bytesRead, undefined);
    for (let offset = 0; offset < chunk.length; offset += CHUNK_BYTES)
      yield chunk.subarray(offset, offset + CHUNK_BYTES);
  }
}

async function* gunzip(name: string, chunks: Chunks): Chunks {
  const { pipeline } = await import('node:stream');
  const { createGunzip } = await import('node:zlib');
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  let expanded = 0;
  for await (const chunk of pipeline(chunks, inflater, () => {})) {
    expanded += chunk.length;
    checkExpansion(name, inflater.bytesWritten, expanded);
    yield chunk;
  }
}
