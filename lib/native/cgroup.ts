// Limits from Linux control groups, versions 1 and 2. Node's own functions read the innermost group
// alone, and take a soft limit for a hard one. Tests pass `root` to read another tree.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

export interface MemoryBudget {
  /** The most bytes that the process could use. */
  limit: number;
  /** The bytes that are left of it, beside every process of the group. */
  available: number;
}

/** Version 1 writes "no limit" as the largest multiple of the page size. */
const UNLIMITED_BYTES = 2 ** 62;

/** The CPU quota in cores. `availableParallelism` ignores it on Node 20. */
export function readCpuQuota(root = ''): number {
  const quotas = listGroups('cpu', root).map((directory) => {
    const text =
      readText(`${directory}/cpu.max`) ||
      `${readText(`${directory}/cpu.cfs_quota_us`)} ${readText(`${directory}/cpu.cfs_period_us`)}`;
    const [quota, period] = text.trim().split(/\s+/).map(Number);
    return quota > 0 && period > 0 ? quota / period : Infinity;
  });
  return Math.min(...quotas);
}

export function readMemoryBudget(root = ''): MemoryBudget {
  const budgets = listGroups('memory', root).map(readGroupMemory);
  return {
    limit: Math.min(...budgets.map(({ limit }) => limit)),
    available: Math.min(...budgets.map(({ available }) => available)),
  };
}

function readGroupMemory(directory: string): MemoryBudget {
  const readBytes = (name: string): number =>
    Number.parseInt(readText(`${directory}/memory.${name}`), 10);
  const isVersion1 = existsSync(`${directory}/memory.limit_in_bytes`);
  // Read only when needed, since most groups of version 2 have no limit.
  let statistics: string | undefined;
  const getStatistic = (name: string): number => {
    statistics ??= readText(`${directory}/memory.stat`);
    return Number(new RegExp(`^${name} (\\d+)$`, 'm').exec(statistics)?.[1] ?? 0);
  };
  // The hierarchical limit includes ancestors that a container cannot see.
  const limit = isVersion1
    ? getStatistic('hierarchical_memory_limit') || readBytes('limit_in_bytes')
    : readBytes('max');
  if (!(limit < UNLIMITED_BYTES)) return { limit: Infinity, available: Infinity };
  const cacheNames = isVersion1
    ? ['total_active_file', 'total_inactive_file']
    : ['active_file', 'inactive_file', 'slab_reclaimable'];
  const cacheBytes = cacheNames.reduce((sum, name) => sum + getStatistic(name), 0);
  const usedBytes = (readBytes(isVersion1 ? 'usage_in_bytes' : 'current') || 0) - cacheBytes;
  return { limit, available: limit - Math.max(usedBytes, 0) };
}

/** The directories of this process's group and of its ancestors, any of which may hold a limit. */
function listGroups(controller: string, root: string): string[] {
  const directories: string[] = [];
  for (const line of readText(`${root}/proc/self/cgroup`).split('\n')) {
    const [, controllers, group] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
    if (!group || (controllers && !controllers.split(',').includes(controller))) continue;
    const mount = `${root}/sys/fs/cgroup${controllers ? `/${controller}` : ''}`;
    // A container sees its own group as the top one.
    for (let path = group; ; path = posix.dirname(path)) {
      directories.push(mount + path);
      if (path === '/') break;
    }
  }
  return directories;
}

function readText(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
