// The shards that a worker has open. They stay open between jobs, so that text is parsed once.
import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { ExemplarsError } from '../errors.js';
import { toFileError } from '../io/source.js';
import { createFileChangedError, getFileFingerprint } from '../io/stream/file.js';
import { openPart, type SummarizedPart } from '../io/stream/part.js';
import type { OpenOptions } from '../schema/files.js';
import type { ShardReference } from './protocol.js';

export class ShardStore {
  readonly #parts = new Map<string, { part: SummarizedPart; lastUseTime: number }>();

  private constructor(
    /** As configured, and with symbolic links resolved. */
    private readonly root: string,
    private readonly realRoot: string,
  ) {}

  static async create(root: string): Promise<ShardStore> {
    const realRoot = await realpath(root).catch((error) => {
      throw toFileError(`root ${root}`, error);
    });
    if ((await stat(realRoot)).isDirectory()) return new ShardStore(resolve(root), realRoot);
    throw new ExemplarsError('ERR_FILE_ACCESS', `root ${root}: is not a directory`);
  }

  /** Throws unless the shard is a file under the root with the expected fingerprint. */
  async resolveShard({ path, fingerprint: expected }: ShardReference) {
    const message = `${path}: is outside the worker's root`;
    const outsideError = new ExemplarsError('ERR_OUTSIDE_ROOT', message);
    const absolutePath = resolve(this.root, path);
    // Checked before any file access, so that a job cannot probe for files outside the root.
    const isInsideRoot = isWithin(this.root, absolutePath) || isWithin(this.realRoot, absolutePath);
    if (!isInsideRoot || path.includes('\0')) throw outsideError;
    const file = await realpath(absolutePath).catch((error) => {
      throw toFileError(path, error);
    });
    if (!isWithin(this.realRoot, file)) throw outsideError;
    if (!(await stat(file)).isFile()) {
      throw new ExemplarsError('ERR_FILE_ACCESS', `${path}: is not a regular file`);
    }
    const fingerprint = await getFileFingerprint(file);
    if (expected !== undefined && fingerprint !== expected) throw createFileChangedError(path);
    return { file, fingerprint };
  }

  async open(shard: ShardReference, options: OpenOptions) {
    const { file, fingerprint } = await this.resolveShard(shard);
    const key = JSON.stringify([file, fingerprint, { ...options, signal: undefined }]);
    const part = this.#parts.get(key)?.part ?? (await openPart(file, options));
    this.#parts.set(key, { part, lastUseTime: performance.now() });
    return { part, fingerprint };
  }

  /** Closes the shards that no job has opened within `timeoutMs`. */
  async closeUnused(timeoutMs: number): Promise<void> {
    const deadline = performance.now() - timeoutMs;
    const unused = [...this.#parts].filter(([, { lastUseTime }]) => lastUseTime <= deadline);
    for (const [key] of unused) this.#parts.delete(key);
    await Promise.all(unused.map(([, { part }]) => part.close()));
  }
}

function isWithin(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return !isAbsolute(relativePath) && relativePath.split(sep)[0] !== '..';
}
