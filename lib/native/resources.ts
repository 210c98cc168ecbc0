import { availableParallelism, freemem, totalmem } from 'node:os';
import { readCpuQuota, readMemoryBudget } from './cgroup.js';

/** The threads that all calls of this process share. */
export function getThreadCount(): number {
  const requestedCount = Number.parseInt(process.env.EXEMPLARS_THREADS ?? '', 10);
  if (requestedCount > 0) return requestedCount;
  // Rounding a quota up would have the kernel pause the whole process, event loop included.
  return Math.max(1, Math.min(availableParallelism(), Math.floor(readCpuQuota())));
}

/** The bytes that this process may use in all. */
export function getMemoryLimit(): number {
  return Math.min(totalmem(), readMemoryBudget().limit);
}

/** Querying the system takes longer than a small call does. */
const CACHE_DURATION_SECONDS = 0.1;
/** The time is `process.uptime()`, since `performance` takes a millisecond to load. */
let cachedFreeMemory = { bytes: 0, expires: 0 };

/** The bytes that this process can still allocate, from a briefly cached value. */
export function getFreeMemory(): number {
  const now = process.uptime();
  if (now >= cachedFreeMemory.expires) {
    cachedFreeMemory = { bytes: measureFreeMemory(), expires: now + CACHE_DURATION_SECONDS };
  }
  return cachedFreeMemory.bytes;
}

/**
 * Whether a new block fits. The system counts it only once it is written, so it is deducted here,
 * and the job that fills it sees that much less.
 */
export function tryReserveMemory(bytes: number): boolean {
  if (bytes > getFreeMemory()) return false;
  cachedFreeMemory.bytes -= bytes;
  return true;
}

function measureFreeMemory(): number {
  // macOS leaves reclaimable caches out of `freemem`, and it and Windows can page memory out.
  if (process.platform !== 'linux') return totalmem() - process.memoryUsage.rss();
  return Math.min(freemem(), readMemoryBudget().available);
}
