import { once } from 'node:events';
import { mkdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { Queue, Worker } from 'bullmq';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openShards, startWorker } from '../../lib/bullmq/index.js';
import { decodeFailure } from '../../lib/bullmq/protocol.js';
import { ShardStore } from '../../lib/bullmq/store.js';
import { archetypes, medoid } from '../../lib/index.js';
import { createClusters, createTempDirectory, encodeNpy, splitRows } from '../io/stream/files.js';
import { hasRedis } from '../support/redis.js';
import {
  createClient,
  expectNoCallKeys,
  matchError,
  spawnWorker,
  startTestRedis,
  startTestWorker,
  waitUntil,
} from './support.js';

const { directory, saveFile } = createTempDirectory();
const root = join(directory, 'root');
mkdirSync(root);
const rows = createClusters(40_000, 8);
const paths = splitRows(rows, [10_000, 25_000]).map((part, index) =>
  saveFile(`root/${index}.npy`, encodeNpy(part)),
);
const fitArchetypes = (shards, options) => archetypes(shards, { k: 4, ...options });

async function startDeployment(...settings) {
  const server = await startTestRedis(...settings);
  const worker = await startTestWorker({ redis: server.url, root, lockDuration: 1000 });
  const open = (paths, options) => openShards(paths, { redis: server.url, ...options });
  return { server, worker, open, redis: createClient(server.url) };
}

async function startMockWorker(processJob, options) {
  const { url } = await startTestRedis();
  const redis = createClient(url);
  const worker = new Worker('exemplars', async (job) => processJob(job), {
    ...options,
    connection: redis,
  });
  worker.on('error', () => {});
  onTestFinished(() => worker.close(true));
  return { redis, open: () => openShards('0.npy', { redis: url }) };
}

describe.skipIf(!hasRedis)('shards, when something fails (needs redis-server)', () => {
  it('gives the same answer after a worker is killed in the middle of a job', async () => {
    const { server, worker, open, redis } = await startDeployment();
    const shards = await open(paths, { rowsPerJob: 8000 });
    const expected = await fitArchetypes(shards);
    await worker.close();
    const child = await spawnWorker({ redis: server.url, root, lockDuration: 5000 });
    // The idle worker must keep the call alive while the dead worker's lock outlasts `patience`.
    const call = fitArchetypes(await open(paths, { rowsPerJob: 8000, patience: 3000 }));
    // Frozen first, to be sure that it dies holding a job.
    await waitUntil(async () => {
      child.kill('SIGSTOP');
      await redis.ping();
      const activeCount = await redis.llen('bull:exemplars:active');
      child.kill(activeCount ? 'SIGKILL' : 'SIGCONT');
      expect(activeCount).toBe(1);
    });
    await startTestWorker({ redis: server.url, root });
    expect(await call).toEqual(expected);
    await expectNoCallKeys(redis);
  });

  it.each(['yes', 'no'])(
    'gives the same answer after a restart, appendonly %s',
    async (appendOnly) => {
      const dir = join(directory, `redis-${appendOnly}`);
      mkdirSync(dir);
      const { server, open, redis } = await startDeployment(
        '--appendonly',
        appendOnly,
        '--dir',
        dir,
      );
      const shards = await open(paths, { rowsPerJob: 2000 });
      const expected = await fitArchetypes(shards);
      const stages = [];
      const call = fitArchetypes(shards, { onProgress: ({ stage }) => stages.push(stage) });
      await waitUntil(async () =>
        expect(await redis.llen('bull:exemplars:wait')).toBeGreaterThan(5),
      );
      await server.stop();
      await waitUntil(() => expect(stages).toContain('waiting for Redis'));
      await server.start();
      expect(await call).toEqual(expected);
      await expectNoCallKeys(redis);
    },
  );

  it('names a shard that is missing, short, changed or of another width', async () => {
    const { open, redis } = await startDeployment();
    const expectOpen = (name) => expect(open([paths[0], name])).rejects;
    await expectOpen('none.npy').toMatchObject(matchError('ERR_FILE_ACCESS', 'none.npy'));
    saveFile('root/cut.npy', encodeNpy(rows).subarray(0, 999));
    await expectOpen('cut.npy').toMatchObject(matchError('ERR_FILE_FORMAT', 'cut.npy'));
    saveFile('root/wide.npy', encodeNpy([[...rows[0], 1]]));
    await expectOpen('wide.npy').toMatchObject(matchError('ERR_SHAPE', 'wide.npy'));
    for (const [change, expected] of [
      [() => saveFile('root/live.npy', encodeNpy(rows.toReversed())), 'ERR_FILE_CHANGED'],
      [(path) => truncateSync(path, 5000), 'ERR_FILE_CHANGED'],
      [rmSync, 'ERR_FILE_ACCESS'],
    ]) {
      const path = saveFile('root/live.npy', encodeNpy(rows));
      const shards = await open([paths[0], 'live.npy']);
      change(path);
      await expect(medoid(shards)).rejects.toMatchObject(matchError(expected, 'live.npy'));
    }
    await expectNoCallKeys(redis);
  });

  it('waits visibly for a worker, until it is cancelled or times out', async () => {
    const { worker, open, redis } = await startDeployment();
    const shards = await open(paths);
    await worker.close();
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'waiting for a worker' && controller.abort(stage);
    await Promise.all([
      expect(medoid(shards, { signal: controller.signal, onProgress })).rejects.toMatch('waiting'),
      expect(open(paths, { patience: 1000 })).rejects.toMatchObject(matchError('ERR_NO_WORKERS')),
    ]);
    await expectNoCallKeys(redis);
  });

  it('fails when Redis is unreachable at the start of a call or during it', async () => {
    const { server, open, redis } = await startDeployment();
    const shards = await open(paths, { patience: 3000 });
    const call = fitArchetypes(shards, { restarts: 1000 });
    await waitUntil(async () => expect(await redis.keys('*:round:*')).not.toEqual([]));
    await server.stop();
    const failure = matchError('ERR_REDIS', `127.0.0.1:${server.port}`);
    await expect(call).rejects.toMatchObject(failure);
    await expect(open(paths)).rejects.toMatchObject(failure);
    await expect(startWorker({ redis: server.url, root })).rejects.toMatchObject(failure);
  });

  it('hands the job of a closed worker to another without waiting for its lock', async () => {
    const { server, worker, open, redis } = await startDeployment();
    const shards = await open(paths, { rowsPerJob: 8000 });
    const expected = await fitArchetypes(shards);
    await worker.close();
    const call = fitArchetypes(shards);
    for (let count = 0; count < 3; count++) {
      const next = await startTestWorker({ redis: server.url, root, lockDuration: 2 ** 30 });
      await next.close();
      expect(await redis.llen('bull:exemplars:active')).toBe(0);
    }
    await startTestWorker({ redis: server.url, root });
    expect(await call).toEqual(expected);
  });

  it('gives up on a job that repeatedly ends without a result', async () => {
    const { open } = await startMockWorker(() => {});
    await expect(open()).rejects.toMatchObject(matchError('ERR_WORKER_LOST', '0.npy'));
  });

  it('gives up on a job that has stalled 6 times', async () => {
    const options = { skipLockRenewal: true, lockDuration: 50, stalledInterval: 50 };
    const processJob = vi.fn(({ name }) => name === 'describe' && new Promise(() => {}));
    const { open } = await startMockWorker(processJob, {
      ...options,
      maxStalledCount: 5,
      concurrency: 9,
    });
    await expect(open()).rejects.toMatchObject(matchError('ERR_WORKER_LOST', 'stalled'));
    expect(processJob.mock.calls.filter(([{ name }]) => name === 'describe')).toHaveLength(6);
  });

  it('names the cause when workers cannot store their results', async () => {
    const { server, worker, open, redis } = await startDeployment();
    await worker.close();
    // This user may read the keys of rounds, and write every other key.
    const keyRules =
      '%R~* ~bull:exemplars: ~bull:exemplars:[^r]* ~bull:exemplars:r[^o]* ~*:probe-?';
    await redis.acl('SETUSER', ...`app on >horse +@all ${keyRules}`.split(' '));
    await startTestWorker({ redis: server.url.replace('//', '//app:horse@'), root });
    await expect(open(paths)).rejects.toMatchObject(matchError('ERR_REDIS', 'NOPERM'));
  });

  it('rejects a damaged failure reply', async () => {
    let reply = 'failure:{"code":"ERR_SHAPE","message":"intact"}';
    const { open, redis } = await startMockWorker(async ({ name, data }) => {
      if (name === 'describe')
        await redis.hset(`bull:exemplars:round:${data.round}`, data.task, reply);
    });
    await expect(open()).rejects.toMatchObject(matchError('ERR_SHAPE', 'intact'));
    for (reply of [
      'failure:{"code":"ERR_SHAPE","mess',
      'failure:',
      'failure:null',
      'failure:{"code":"ERR_SHAPE"}',
      'failure:{"code":"RR_SHAPE","message":"intact"}',
      'failure:{"code":["ERR_SHAPE"],"message":"intact"}',
      'fa1lure:{"code":"ERR_SHAPE","message":"intact"}',
    ]) {
      await expect(open()).rejects.toMatchObject(matchError('ERR_BAD_MESSAGE'));
    }
    await expectNoCallKeys(redis);
  });
});

describe.skipIf(!hasRedis)('a worker (needs redis-server)', () => {
  it('keeps a call alive through a job longer than patience, and drops it when cancelled', async () => {
    const { open, redis } = await startDeployment();
    const openShard = vi.spyOn(ShardStore.prototype, 'open');
    onTestFinished(() => openShard.mockRestore());
    openShard.mockImplementationOnce(async (_, { signal }) => {
      await once(signal, 'abort');
      signal.throwIfAborted();
    });
    const call = open(paths, { patience: 2000, signal: AbortSignal.timeout(3500) });
    await expect(call).rejects.toMatchObject({ name: 'TimeoutError' });
    await expectNoCallKeys(redis);
    expect(openShard.mock.calls[0][1].signal.aborted).toBe(true);
  });

  it('opens nothing outside its root', async () => {
    const { open } = await startDeployment();
    const outside = saveFile('root-sibling.npy', encodeNpy(rows.slice(0, 5)));
    symlinkSync(outside, join(root, 'link.npy'));
    for (const path of [outside, '../root-sibling.npy', '../none.npy', 'link.npy']) {
      await expect(open(path)).rejects.toMatchObject(matchError('ERR_OUTSIDE_ROOT', path));
    }
    await expect(open('-')).rejects.toMatchObject(matchError('ERR_FILE_ACCESS'));
    await expect(open('.')).rejects.toMatchObject(
      matchError('ERR_FILE_ACCESS', 'not a regular file'),
    );
  });

  it('refuses a job from another version', async () => {
    const { redis } = await startDeployment();
    await redis.hset('bull:exemplars:round:r', 'spec', '');
    const data = { build: 'exemplars 0.0.1', call: 'c', round: 'r', task: 0 };
    await new Queue('exemplars', { connection: redis }).add('pass', data);
    await waitUntil(async () => expect(await redis.hexists('bull:exemplars:round:r', '0')).toBe(1));
    const failure = decodeFailure(await redis.hgetBuffer('bull:exemplars:round:r', '0'));
    expect(failure).toMatchObject(matchError('ERR_INCOMPATIBLE', 'exemplars 0.0.1'));
  });

  it('keeps a password out of every error, log and result', async () => {
    const server = await startTestRedis('--requirepass', 'right/horse');
    const address = `@127.0.0.1:${server.port}`;
    const outputs = [];
    const redis = `redis://:right%2Fhorse${address}`;
    const worker = await startTestWorker({ redis, root, log: (line) => outputs.push(line) });
    const shards = await openShards(paths, { redis });
    outputs.push(worker, shards, JSON.stringify(shards));
    for (const [redis, expected] of [
      [`redis://:wrong-horse${address}`, 'ERR_REDIS'],
      [`redis://:right/horse${address}`, 'ERR_INVALID_OPTION'],
      [`redis://:horse%${address}`, 'ERR_INVALID_OPTION'],
      [`:horse${address}`, 'ERR_INVALID_OPTION'],
    ]) {
      for (const start of [
        () => openShards(paths, { redis }),
        () => startWorker({ redis, root }),
      ]) {
        outputs.push(await start().catch((error) => error));
        expect(outputs.at(-1).code).toBe(expected);
      }
    }
    await server.stop();
    outputs.push(await medoid(shards).catch((error) => error));
    await waitUntil(() => expect(outputs.some((line) => `${line}`.includes('lost'))).toBe(true));
    expect(inspect(outputs, { depth: null, showHidden: true })).not.toContain('horse');
  });
});
