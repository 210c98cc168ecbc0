import { stat } from 'node:fs/promises';
import { getMemoryLimit } from '../../native/resources.js';
import { getExtension, getPath, type Source } from '../source.js';

/** The share of the memory that a file's points may take. A call in memory needs working space too. */
const MEMORY_SHARE = 0.25;
/** Bytes in memory for each byte of a file, at the high end of what is usual. */
const GROWTH = { npy: 1, parquet: 4, text: 2, gzip: 5 };

/** Estimates, without reading it, whether a file is better opened than read into memory. */
export async function isTooLargeForMemory(source: Source): Promise<boolean> {
  const path = getPath(source);
  if (path === undefined) return false;
  const size = await stat(path).then(
    (stats) => stats.size,
    () => 0, // The reader reports the error.
  );
  const extension = getExtension(source);
  const kind = extension === '.npy' ? 'npy' : extension === '.parquet' ? 'parquet' : 'text';
  const growth = GROWTH[kind] * (/\.gz$/i.test(path) ? GROWTH.gzip : 1);
  return size * growth > MEMORY_SHARE * getMemoryLimit();
}
