// Times the calls through each way in which a user can reach them. Every answer is in seconds.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { medoid, type StoredPoints } from 'exemplars';
import { root } from '../../scripts/run.js';
import { startRedis } from '../../test/support/redis.js';
import { npyHeader } from '../data/tables.js';
import { type Answer, asFloat64, type Points, toRows } from '../index.js';
import { CALLS, quickTime } from './calls.js';

const COMMAND = join(root, 'dist', 'cli', 'main.cjs');
const FILE = 'points.npy';
/** Beyond this many numbers, arrays of arrays outgrow the default heap. */
const MOST_BOXED_NUMBERS = 2e7;

const everywhere = Object.entries(CALLS).filter(([, { command }]) => command);

async function timeEach(works: [name: string, work: () => unknown][]): Promise<Answer> {
  const seconds: Answer = {};
  for (const [name, work] of works) seconds[name] = await quickTime(work);
  return seconds;
}

export function inMemory(points: Points): Promise<Answer> {
  const [rows, columns] = points.shape;
  // Chebyshev's search is quadratic in many dimensions, which would take hours at the largest size.
  const unfit = columns === 2 ? undefined : rows > 1e6 ? /haversine|chebyshev/ : /haversine/;
  const calls = Object.entries(CALLS).filter(([name]) => !unfit?.test(name));
  return timeEach(calls.map(([name, { prepare }]) => [name, prepare(points, rows)]));
}

export function timeEverywhere(points: Points | StoredPoints): Promise<Answer> {
  return timeEach(
    everywhere.map(([name, { prepare }]) => [name, prepare(points, points.shape[0])]),
  );
}

export function inForms(points: Points): Promise<Answer> {
  const [rows, width] = points.shape;
  const forms: Record<string, () => Promise<unknown>> = {};
  const doubles = asFloat64(points);
  forms['`Float64Array`'] = () => medoid(doubles);
  if (rows * width <= MOST_BOXED_NUMBERS && rows <= 1e6) {
    const arrays = toRows(points);
    const views = arrays.map((_, row) => points.data.subarray(row * width, (row + 1) * width));
    const columns = Array.from({ length: width }, (_, column) => `x${column}`);
    const records = JSON.parse(
      JSON.stringify(arrays.map((row) => Object.fromEntries(row.map((x, at) => [columns[at], x])))),
    );
    forms['`number[][]`'] = () => medoid(arrays);
    forms['`Float32Array[]`'] = () => medoid(views);
    forms.objects = () => medoid(records, { columns });
  }
  return timeEach(Object.entries(forms));
}

export async function inWorkerThread(points: Points): Promise<Answer> {
  const program = `
    const { parentPort, workerData } = require('node:worker_threads');
    import('tsx/esm/api')
      .then(({ tsImport }) => tsImport(${JSON.stringify(import.meta.url)}, ${JSON.stringify(import.meta.url)}))
      .then(async ({ timeEverywhere }) => parentPort.postMessage(await timeEverywhere(workerData)));`;
  return (await once(new Worker(program, { eval: true, workerData: points }), 'message'))[0];
}

async function withFile(points: Points, use: (folder: string) => Promise<Answer>): Promise<Answer> {
  const folder = mkdtempSync(join(tmpdir(), 'exemplars-width-'));
  try {
    writeFileSync(join(folder, FILE), npyHeader(...points.shape));
    appendFileSync(join(folder, FILE), new Uint8Array(points.data.buffer));
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function onCommandLine(points: Points): Promise<Answer> {
  return withFile(points, (cwd) => {
    const run = (args: string[]) => () =>
      execFileSync(process.execPath, args, { cwd, stdio: 'ignore' });
    return timeEach(
      everywhere.map(([name, { command = [] }]) => [name, run([COMMAND, ...command, FILE])]),
    );
  });
}

export function onQueueWorker(points: Points): Promise<Answer> {
  return withFile(points, async (folder) => {
    const { openShards } = await import('exemplars/bullmq');
    const redis = await startRedis();
    const worker = spawn(
      process.execPath,
      [COMMAND, 'worker', '--redis', redis.url, '--root', folder],
      { stdio: 'ignore' },
    );
    try {
      return await timeEverywhere(await openShards(FILE, { redis: redis.url }));
    } finally {
      worker.kill('SIGKILL');
      await redis.stop();
    }
  });
}
