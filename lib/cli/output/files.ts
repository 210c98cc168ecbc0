// Output files, which are replaced atomically and never overwrite an input.
import { type BigIntStats, constants, fstatSync, rmSync } from 'node:fs';
import { access, open, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ExemplarsError } from '../../errors.js';
import { toFileError } from '../../io/source.js';
import { createUsageError } from '../errors.js';
import { print } from '../terminal.js';
import { getRecordFormat } from './records.js';

export interface OutputValues {
  json?: boolean;
  out?: string;
  save?: string;
  report?: string;
}

type Chunks = Iterable<string> | AsyncIterable<string>;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** On Windows a file's number has more bits than a double, which would equate different files. */
const EXACT = { bigint: true } as const;
const IGNORES_CASE = ['win32', 'darwin'].includes(process.platform);

export function listOutputPaths({ out, save, report }: OutputValues): string[] {
  return [out, save, report].filter((path) => path !== undefined);
}

/** Rejects, before any work is done, outputs that cannot or must not be written. */
export async function checkOutputs(inputPaths: string[], values: OutputValues): Promise<void> {
  if (values.out !== undefined) getRecordFormat(values.out);
  const targets = new Set<string>();
  for (const path of listOutputPaths(values)) {
    const stats = path === '-' ? fstatSync(1, EXACT) : await tryStat(path);
    for (const inputPath of stats?.isFile() ? inputPaths : []) {
      const input = inputPath === '-' ? fstatSync(0, EXACT) : await tryStat(inputPath);
      if (input?.dev !== stats?.dev || input?.ino !== stats?.ino) continue;
      throw createUsageError(`${path} is an input, and will not be written over`);
    }
    if (stats?.isDirectory() || path === '' || /[/\\]$/.test(path)) {
      throw new ExemplarsError('ERR_FILE_ACCESS', `"${path}" is not the name of a file`);
    }
    const target = path === '-' || isSpecialFile(stats) ? path : await resolveWritablePath(path);
    const key = IGNORES_CASE ? target.toLowerCase() : target;
    if (targets.has(key)) throw createUsageError(`two outputs would be written to ${path}`);
    targets.add(key);
  }
}

/** Writes a temporary file and renames it, so that a failure or a signal leaves `path` intact. */
export async function writeFileAtomic(path: string, chunks: Chunks): Promise<void> {
  if (path === '-') {
    for await (const chunk of chunks) await print(chunk);
    return;
  }
  try {
    const stats = await tryStat(path);
    if (isSpecialFile(stats)) return await writeChunks(path, 'w', chunks);
    const target = await resolveWritablePath(path);
    const tempPath = join(dirname(target), `.exemplars-${process.pid}-${Date.now()}.tmp`);
    await withTempFile(tempPath, async () => {
      await writeChunks(tempPath, 'wx', chunks, stats && Number(stats.mode));
      await rename(tempPath, target).catch((error) => {
        if (process.platform !== 'win32' || !['EPERM', 'EBUSY'].includes(error.code)) throw error;
        const message = `${path}: is open in another program; close it, or name another file`;
        throw new ExemplarsError('ERR_FILE_ACCESS', message, { cause: error });
      });
    });
  } catch (error) {
    throw toFileError(path, error);
  }
}

function tryStat(path: string): Promise<BigIntStats | undefined> {
  return stat(path, EXACT).catch(() => undefined);
}

/** A pipe or a device, such as /dev/null, which must not be replaced. */
function isSpecialFile(stats: BigIntStats | undefined): boolean {
  return stats !== undefined && !stats.isFile();
}

/** Follows symbolic links, and checks write permission. */
async function resolveWritablePath(path: string): Promise<string> {
  try {
    const existing = await realpath(path).catch(() => undefined);
    const target = existing ?? join(await realpath(dirname(path)), basename(path));
    await access(dirname(target), constants.W_OK);
    if (existing) await access(existing, constants.W_OK);
    return target;
  } catch (error) {
    throw toFileError(path, error);
  }
}

async function writeChunks(path: string, flags: string, chunks: Chunks, mode?: number) {
  const file = await open(path, flags, mode);
  try {
    for await (const chunk of chunks) await file.writeFile(chunk);
    if (flags === 'wx') await file.sync();
  } finally {
    await file.close();
  }
}

/** Removes `tempPath` when `task` ends, or when a signal ends the process. */
async function withTempFile(tempPath: string, task: () => Promise<void>): Promise<void> {
  const cleanUp = (): void => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    rmSync(tempPath, { force: true });
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    // Windows reports a closed console as SIGHUP, but cannot send that signal.
    process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  await task().finally(cleanUp);
}
