// The same calls on points in memory, in a file and on workers. See docs/benchmarks/scale.md.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { archetypes, coreset, kMedoids, medoid, type Points, type StoredPoints } from 'exemplars';
import { openShards } from 'exemplars/bullmq';
import { openPoints, readPoints } from 'exemplars/io';
import { startRedis } from '../../test/support/redis.js';
import { clusterFile } from '../data/stored.js';
import type { Answer, Bench, Case } from '../harness/suite.js';
import { benchCase } from '../index.js';

type Call = (points: Points | StoredPoints, options: { threads?: number }) => Promise<Answer>;

const CALLS: Record<string, Call> = {
  medoid: async (points, options) => ({ index: (await medoid(points, options)).index }),
  'cosine medoid': async (points, options) => ({
    index: (await medoid(points, { ...options, metric: 'cosine' })).index,
  }),
  coreset: async (points, options) => ({
    index: (await coreset(points, { ...options, size: 1000 })).indices[0],
  }),
  archetypes: async (points, options) => ({
    loss: (await archetypes(points, { ...options, k: 8 })).rss,
  }),
  kMedoids: async (points, options) => ({
    loss: (await kMedoids(points, { ...options, k: 8 })).loss,
  }),
};

const agreeOn = (call: string): Case['agree'] =>
  ['archetypes', 'kMedoids'].includes(call) ? { loss: 0.01 } : { index: 0 };
const title = (rows: number, columns: number): string =>
  `${rows.toLocaleString('en-US')} × ${columns}`;

/** What a process has read, by the kernel's count. Known on Linux only. */
function bytesRead(pid: number | string = 'self'): number {
  const path = `/proc/${pid}/io`;
  return existsSync(path)
    ? Number(/rchar: (\d+)/.exec(readFileSync(path, 'utf8'))?.[1])
    : Number.NaN;
}

const rounded = (value: number): number => Math.round(100 * value) / 100;

async function inFile(call: string, path: string, { time, threads }: Bench): Promise<Answer> {
  await using points = await openPoints(path);
  return await time(async () => {
    const before = bytesRead();
    const answer = await CALLS[call](points, { threads });
    return { ...answer, passes: rounded((bytesRead() - before) / statSync(path).size) };
  });
}

async function inMemory(call: string, path: string, { time, threads }: Bench): Promise<Answer> {
  const points = await readPoints(path);
  return time(() => CALLS[call](points, { threads }));
}

async function spawnWorker(redis: string, root: string): Promise<ChildProcess> {
  const script = `import { startWorker } from 'exemplars/bullmq';
    await startWorker({ ...JSON.parse(process.argv[1]), threads: 1 });
    process.stdin.on('end', process.exit).resume();
    console.log();`;
  const args = ['--input-type=module', '-e', script, JSON.stringify({ redis, root })];
  const worker = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(worker.stdout as Readable, 'data');
  return worker;
}

async function onWorkers(
  call: string,
  path: string,
  count: number,
  { time }: Bench,
  rowsPerJob?: number,
): Promise<Answer> {
  const { Redis } = await import('ioredis');
  const { url, stop } = await startRedis();
  const redis = new Redis(url);
  const starting = Array.from({ length: count }, () => spawnWorker(url, dirname(path)));
  const workers = await Promise.all(starting);
  const counters = async (): Promise<number[]> => {
    const info = await redis.info('all');
    const field = (pattern: string): number =>
      Number(new RegExp(`${pattern}(\\d+)`).exec(info)?.[1] ?? 0);
    return [
      field('total_net_input_bytes:') + field('total_net_output_bytes:'),
      field('cmdstat_hdel:calls='),
      field('cmdstat_unlink:calls='),
      workers.reduce((sum, { pid }) => sum + bytesRead(pid), 0),
    ];
  };
  try {
    const shards = await openShards(path, { redis: url, rowsPerJob });
    return await time(async () => {
      const before = await counters();
      const answer = await CALLS[call](shards, {});
      const [traffic, jobs, rounds, read] = (await counters()).map((now, at) => now - before[at]);
      const passes = rounded(read / statSync(path).size);
      return { ...answer, passes, rounds, jobs, 'MB through Redis': rounded(traffic / 1e6) };
    });
  } finally {
    for (const worker of workers) worker.kill();
    redis.disconnect();
    await stop();
  }
}

function cachedCase(call: string, rows: number, columns: number): Case {
  return benchCase({
    name: `Page cache: ${call}, ${title(rows, columns)}`,
    input: () => ({ path: clusterFile(rows, columns) }),
    agree: agreeOn(call),
    slow: columns !== 64,
    contenders: {
      'exemplars, memory': ({ path }, bench) => inMemory(call, path, bench),
      'exemplars, file': ({ path }, bench) => inFile(call, path, bench),
    },
  });
}

function largeCase(call: string): Case {
  return benchCase({
    name: `8 GB: ${call}, ${title(16_000_000, 128)}`,
    input: () => ({ path: clusterFile(16_000_000, 128) }),
    slow: true,
    cap: 600,
    contenders: { 'exemplars, file': ({ path }, bench) => inFile(call, path, bench) },
  });
}

function workersCase(call: string, rows: number, columns: number): Case {
  return benchCase({
    name: `Workers: ${call}, ${title(rows, columns)}`,
    input: () => ({ path: clusterFile(rows, columns) }),
    agree: agreeOn(call),
    slow: true,
    cap: 600,
    contenders: {
      'exemplars, 2 workers': ({ path }, bench) => onWorkers(call, path, 2, bench),
      'exemplars, file': ({ path }, bench) => inFile(call, path, bench),
      'exemplars, 1 worker': ({ path }, bench) => onWorkers(call, path, 1, bench),
    },
  });
}

/** Jobs of one block each, which leaves little but what a job and a round cost. */
const overheadCase = benchCase({
  name: `Overhead: cosine medoid, ${title(1_000_000, 64)}`,
  input: () => ({ path: clusterFile(1_000_000, 64) }),
  agree: { index: 0 },
  slow: true,
  contenders: {
    'exemplars, small jobs': ({ path }, bench) => onWorkers('cosine medoid', path, 1, bench, 512),
    'exemplars, one job': ({ path }, bench) =>
      onWorkers('cosine medoid', path, 1, bench, 1_000_000),
  },
});

const SHAPES = [
  [2_000_000, 64],
  [10_000_000, 3],
  [100_000, 768],
];

export const cases = [
  ...SHAPES.flatMap(([n, d]) => Object.keys(CALLS).map((call) => cachedCase(call, n, d))),
  ...Object.keys(CALLS).map(largeCase),
  ...['medoid', 'coreset', 'kMedoids'].map((call) => workersCase(call, 16_000_000, 128)),
  workersCase('archetypes', 8_000_000, 64),
  overheadCase,
];
