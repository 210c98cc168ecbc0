import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { allocateArray } from '../../lib/data/arrays.js';
import { readCpuQuota, readMemoryBudget } from '../../lib/native/cgroup.js';

function createTree(membership, files) {
  const root = mkdtempSync(join(tmpdir(), 'cgroup-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const entries = Object.entries(files).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of [['proc/self/cgroup', membership], ...entries]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  return root;
}

it.each([
  ['a container', '0::/', { 'cpu.max': '150000 100000' }, 1.5],
  ['a parent group', '0::/a/b', { 'a/cpu.max': '200000 100000', 'a/b/cpu.max': 'max 100000' }, 2],
  [
    'version 1',
    '4:memory:/x\n3:cpu,cpuacct:/docker/1',
    { 'cpu/cpu.cfs_quota_us': 3e5, 'cpu/cpu.cfs_period_us': 1e5 },
    3,
  ],
  ['no limit', '1:cpu:/', { 'cpu/cpu.cfs_quota_us': -1, 'cpu/cpu.cfs_period_us': 1e5 }, Infinity],
  ['no control groups', '', {}, Infinity],
])('reads the CPU quota of %s', (_, membership, files, expected) => {
  expect(readCpuQuota(createTree(membership, files))).toBe(expected);
});

const version2 = (directory, max, current, stat = '') => ({
  [`${directory}/memory.max`]: max,
  [`${directory}/memory.current`]: current,
  [`${directory}/memory.stat`]: stat,
});
const version1 = (directory, limit, usage, stat = '') => ({
  [`memory/${directory}/memory.limit_in_bytes`]: limit,
  [`memory/${directory}/memory.usage_in_bytes`]: usage,
  [`memory/${directory}/memory.stat`]: stat,
});
const UNLIMITED = '9223372036854771712';

it.each([
  ['a container', '0::/', version2('.', 900, 300), [900, 600]],
  [
    'a parent whose other children use most of it',
    '0::/a/b',
    { ...version2('a', 900, 800), ...version2('a/b', 500, 100) },
    [500, 100],
  ],
  [
    'a group full of cache, which shared memory is not',
    '0::/a',
    version2(
      'a',
      900,
      900,
      'file 600\nshmem 100\ninactive_file 300\nactive_file 200\nslab_reclaimable 50',
    ),
    [900, 550],
  ],
  [
    'a soft limit',
    '0::/a',
    { ...version2('a', 'max', 300), 'a/memory.high': 400 },
    [Infinity, Infinity],
  ],
  [
    'version 1, with a soft limit and cache',
    '4:memory:/a/b\n3:cpu:/',
    {
      ...version1('a', 900, 700, 'inactive_file 1\ntotal_inactive_file 100\ntotal_active_file 50'),
      ...version1('a/b', UNLIMITED, 100),
      'memory/a/b/memory.soft_limit_in_bytes': 200,
    },
    [900, 350],
  ],
  [
    'version 1, with a limit above the container',
    '4:memory:/docker/1',
    version1('.', UNLIMITED, 100, 'hierarchical_memory_limit 900'),
    [900, 800],
  ],
  ['version 1, with no limit', '4:memory:/', version1('.', UNLIMITED, 100), [Infinity, Infinity]],
  ['no control groups', '', {}, [Infinity, Infinity]],
])('reads the memory budget of %s', (_, membership, files, [limit, available]) => {
  expect(readMemoryBudget(createTree(membership, files))).toEqual({ limit, available });
});

it('rejects an array that memory cannot hold', () => {
  expect(() => allocateArray(Float64Array, 2 ** 42, 'mixtures')).toThrow(
    expect.objectContaining({
      code: 'ERR_OUT_OF_MEMORY',
      message: expect.stringContaining('mixtures'),
    }),
  );
});
