import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Redis } from 'ioredis';
import { expect, onTestFinished, vi } from 'vitest';
import { startWorker } from '../../lib/bullmq/index.js';
import { hasRedis, startRedis } from '../support/redis.js';

if (!hasRedis) process.stderr.write('Skipping tests of workers: redis-server is not installed.\n');

export const matchError = (code, text = '') => ({ code, message: expect.stringContaining(text) });
export const waitUntil = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** BullMQ keeps a few keys of its own for a queue. No key of a round or a job may remain. */
export async function expectNoCallKeys(redis) {
  expect(await redis.keys('*:round:*')).toEqual([]);
  // A job that was active when its call ended is removed by its worker.
  const isQueueKey = (key) =>
    /^bull:[^:]+:(meta|id|events|marker|stalled|stalled-check)$/.test(key);
  await waitUntil(async () =>
    expect((await redis.keys('*')).filter((key) => !isQueueKey(key))).toEqual([]),
  );
}

/** A server for one test, which can be killed and started again on its port. */
export async function startTestRedis(...settings) {
  let server = await startRedis(settings);
  const { port, url } = server;
  const stop = () => server.stop();
  const start = async () => {
    server = await startRedis(settings, port);
  };
  onTestFinished(stop);
  return { port, url, pid: server.pid, start, stop };
}

/** A client for one test. */
export function createClient(url) {
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

/** A worker in this process, for one test. */
export async function startTestWorker(options) {
  const started = await startWorker(options);
  onTestFinished(() => started.close());
  return started;
}

/** A worker in a process of its own, for one test. */
export async function spawnWorker(options) {
  const script = `
    const { startWorker } = await import(${JSON.stringify(new URL('../../dist/bullmq/index.js', import.meta.url))});
    await startWorker(${JSON.stringify(options)});
    console.log('ready');`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}
