import { once } from 'node:events';
import type { Job } from 'bullmq';
import { jobSchema } from '../schema/common.js';
import { directoryOption } from '../schema/files.js';
import { type InputOptions, validateOptions } from '../schema/option.js';
import { functionOption, integerOption } from '../schema/validators.js';
import { Connection, loadPeers, withTimeout } from './connection.js';
import { type QueueOptions, queueSchema } from './options.js';
import { encodeFailure, getBuildId, MAX_ATTEMPTS, PING_JOB, POLL_INTERVAL_MS } from './protocol.js';
import { ShardStore } from './store.js';
import { TaskRunner } from './task.js';

export const workerSchema = {
  ...queueSchema,
  /** The directory that shards' paths are relative to. No file outside it is opened. */
  root: directoryOption.asRequired(),
  /** The threads that work on a job. Default: every core. */
  threads: jobSchema.threads,
  /** Where shards that need parsing are kept. Default: `os.tmpdir()`. */
  tempDir: directoryOption,
  /** Milliseconds after which a dead worker's job goes to another. Default: 10,000. */
  lockDuration: integerOption({ min: 500, max: 2 ** 31 - 1 }).withDefault(10_000),
  /** Gets failed jobs, Redis errors and reconnections; the same line at most once a minute. */
  log: functionOption<(line: string) => void>(),
};
export interface WorkerOptions extends QueueOptions, InputOptions<typeof workerSchema> {}

export interface ShardWorker extends AsyncDisposable {
  /** Aborts the active job, which goes to another worker, and disconnects. */
  close(): Promise<void>;
}

const LOG_REPEAT_MS = 60_000;
/** A reply to a deleted round must not recreate its hash, which would have no expiry. */
const STORE_REPLY = `
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end`;

/** Serves the calls on `openShards` until it is closed. Rejects if it cannot take jobs. */
export async function startWorker(options: WorkerOptions): Promise<ShardWorker> {
  const { threads, tempDir, lockDuration, ...checked } = validateOptions(options, workerSchema);
  const store = await ShardStore.create(checked.root);
  const [{ Redis, Worker }, build] = await Promise.all([loadPeers(), getBuildId()]);
  const connection = new Connection(Redis, checked, 'worker');
  await connection.open();
  const { client } = connection;
  const runner = new TaskRunner(connection, store, build, { threads, tempDir });
  const log = createLogger(checked.log);
  let active: { job: Job; controller: AbortController } | undefined;
  let timer: NodeJS.Timeout | undefined;
  let closing: Promise<void> | undefined;
  let wasConnected = true;

  /** Returns the worker's id, by which callers count workers. BullMQ retries a job that throws. */
  async function processJob(job: Job): Promise<string> {
    if (job.name === PING_JOB) return worker.id;
    const controller = new AbortController();
    if (closing) controller.abort();
    active = { job, controller };
    const reply = await runner.run(job.data, controller.signal).catch((error) => {
      if (controller.signal.aborted) return undefined;
      log(`a job failed: ${JSON.stringify(error.message)}`);
      return encodeFailure(error);
    });
    active = undefined;
    if (!reply && closing) throw new Error('its worker was closed');
    try {
      const key = connection.getRoundKey(job.data.round);
      if (reply) await client.eval(STORE_REPLY, 1, key, job.data.task, reply);
      return worker.id;
    } catch (error) {
      throw new Error(encodeFailure(connection.wrapError(error)));
    }
  }

  async function poll(): Promise<void> {
    const { isConnected } = connection;
    if (!isConnected) log(connection.createOutageError('connection lost').message);
    else if (!wasConnected) log(`${connection.name}: reconnected`);
    wasConnected = isConnected;
    if (!active) return runner.releaseIdleResources();
    const { job, controller } = active;
    if (!isConnected) return;
    if (!(await client.exists(connection.getRoundKey(job.data.round)))) controller.abort();
    else await active?.job.updateProgress(worker.id);
  }

  /** An error during start rejects it, and `poll` reports a lost connection. */
  function logError(error: unknown): void {
    if (timer && !closing && connection.isConnected) log(connection.wrapError(error).message);
  }

  async function shutDown(): Promise<void> {
    clearInterval(timer);
    active?.controller.abort();
    // Pausing waits for the aborted job as a graceful close would, but a forced close can follow it.
    await connection.waitForCleanup(worker.pause());
    await worker.close(true);
    connection.close();
    await store.closeUnused(0);
  }

  const close = (): Promise<void> => (closing ??= shutDown());
  const worker = new Worker(connection.queueName, processJob, {
    ...connection.bullOptions,
    lockDuration,
    maxStalledCount: MAX_ATTEMPTS - 1,
    stalledInterval: POLL_INTERVAL_MS,
    runRetryDelay: POLL_INTERVAL_MS,
    drainDelay: 1,
  }).on('error', logError);
  try {
    const firstFetch = Promise.race([once(worker, 'active'), once(worker, 'drained')]);
    // BullMQ waits for jobs with this command, which an ACL may deny by itself.
    const probe = client.bzpopmin(connection.getRoundKey('probe-1'), 0.01);
    await withTimeout(Promise.all([firstFetch, probe]));
  } catch (error) {
    await close();
    throw connection.wrapError(error);
  }
  timer = setInterval(() => poll().catch(logError), POLL_INTERVAL_MS);
  return { close, [Symbol.asyncDispose]: close };
}

/** Passes on each distinct line at most once in `LOG_REPEAT_MS`, and ignores errors of `log`. */
function createLogger(log?: (line: string) => void): (line: string) => void {
  const recentLines = new Set<string>();
  return (line) => {
    if (recentLines.has(line)) return;
    recentLines.add(line);
    setTimeout(() => recentLines.delete(line), LOG_REPEAT_MS).unref();
    (async () => log?.(line))().catch(() => {});
  };
}
