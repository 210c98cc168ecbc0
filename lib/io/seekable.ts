// Random access, for the formats that are not read from start to end.
import { constants } from 'node:buffer';
import { open, stat } from 'node:fs/promises';
import { ExemplarsError } from '../errors.js';
import { getFreeMemory } from '../native/resources.js';
import { type Chunks, getPath, getSourceName, isGzip, type Source } from './source.js';

/** The allocator usually holds this much already, whatever the system says is free. */
const MIN_CHECKED_BYTES = 2 ** 24;
/** Every system can read this much in one call. */
const MAX_READ_BYTES = 2 ** 30;

export interface Seekable {
  size: number;
  /** Fills `target`, or throws if the file ends first. */
  read(target: Uint8Array, position: number): Promise<void>;
  close(): Promise<void>;
}

/** The path of a plain file, or else all of `bytes`: a pipe or gzip cannot be read out of order. */
export async function getPathOrContents(
  source: Source,
  bytes: Chunks,
): Promise<string | Uint8Array> {
  const path = getPath(source);
  if (path !== undefined && (await getPlainFileSize(path)) !== undefined) return path;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    size += chunk.length;
    // Joining the chunks takes as much memory again.
    if (size > MIN_CHECKED_BYTES && size > getFreeMemory()) {
      const message = `${getSourceName(source)}: too large for the free memory; give it as an uncompressed file`;
      throw new ExemplarsError('ERR_OUT_OF_MEMORY', message);
    }
    if (size < Math.min(constants.MAX_LENGTH, 2 ** 32)) continue;
    const message = `${getSourceName(source)}: over 4 GiB of this format must come as an uncompressed file`;
    throw new ExemplarsError('ERR_TOO_LARGE', message);
  }
  return Buffer.concat(chunks);
}

/** Undefined for a pipe or for gzip. */
export async function getPlainFileSize(path: string): Promise<number | undefined> {
  const stats = await stat(path);
  if (!stats.isFile()) return undefined;
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  return isGzip(buffer) ? undefined : stats.size;
}

export async function openSeekable(name: string, from: string | Uint8Array): Promise<Seekable> {
  if (typeof from !== 'string') {
    return {
      size: from.length,
      async read(target, position) {
        if (position + target.length > from.length) throw createTruncatedFileError(name);
        target.set(from.subarray(position, position + target.length));
      },
      async close() {},
    };
  }
  const { size } = await stat(from);
  const file = await open(from);
  return {
    size,
    async read(target, position) {
      for (let filledBytes = 0; filledBytes < target.length; ) {
        const length = Math.min(target.length - filledBytes, MAX_READ_BYTES);
        const { bytesRead } = await file.read(
          target.subarray(filledBytes),
          0,
          length,
          position + filledBytes,
        );
        if (bytesRead === 0) throw createTruncatedFileError(name);
        filledBytes += bytesRead;
      }
    },
    close: () => file.close(),
  };
}

export function createTruncatedFileError(name: string): ExemplarsError {
  return new ExemplarsError(
    'ERR_FILE_FORMAT',
    `${name}: ends too soon; it may have been truncated`,
  );
}
