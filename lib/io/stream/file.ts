// Files that native code holds open (native/io/file.h).
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, stat, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExemplarsError } from '../../errors.js';
import { runFileJob } from '../../native/job.js';
import type { NativeFile } from '../../schema/file-calls.js';
import { toFileError } from '../source.js';

export async function openFile(path: string, name: string): Promise<NativeFile> {
  return (await runFileJob('openFile', { path, name })).file;
}

export async function closeFile(file: NativeFile): Promise<void> {
  await runFileJob('closeFile', { file });
}

/** Text that differs once the file has been written to or replaced. */
export async function getFileFingerprint(path: string): Promise<string> {
  try {
    // The change time catches copies that preserve the modification time.
    const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
    return `${size} ${mtimeNs} ${ctimeNs}`;
  } catch (error) {
    throw toFileError(path, error);
  }
}

export async function checkFingerprint(path: string, fingerprint: string): Promise<void> {
  if ((await getFileFingerprint(path)) !== fingerprint) throw createFileChangedError(path);
}

export function createFileChangedError(path: string): ExemplarsError {
  return new ExemplarsError('ERR_FILE_CHANGED', `${path}: has changed since it was opened`);
}

/** A temporary file. It is deleted before anything is written, so not even a crash leaves it. */
export class Spool {
  size = 0;

  private constructor(
    readonly file: NativeFile,
    private readonly name: string,
    private readonly writer: FileHandle,
  ) {}

  static async create(directory: string = tmpdir()): Promise<Spool> {
    const name = `the temporary file in ${directory} (see the option tempDir)`;
    const path = join(directory, `exemplars-${randomUUID()}`);
    const writer = await open(path, 'wx', 0o600).catch((error) => {
      throw toFileError(name, error);
    });
    try {
      return new Spool(await openFile(path, name), name, writer);
    } catch (error) {
      await writer.close();
      throw error;
    } finally {
      await unlink(path);
    }
  }

  async append({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<void> {
    try {
      for (let writtenBytes = 0; writtenBytes < byteLength; ) {
        const rest = new Uint8Array(buffer, byteOffset + writtenBytes, byteLength - writtenBytes);
        writtenBytes += (await this.writer.write(rest)).bytesWritten;
      }
      this.size += byteLength;
    } catch (error) {
      throw toFileError(this.name, error);
    }
  }

  async read(offset: number, bytes: number): Promise<Uint8Array> {
    const out = new Uint8Array(bytes);
    await runFileJob('readFile', { file: this.file, offset, out });
    return out;
  }

  /** Closes the file for writing. */
  endWriting(): Promise<void> {
    return this.writer.close();
  }

  async close(): Promise<void> {
    await this.endWriting();
    await closeFile(this.file);
  }
}
