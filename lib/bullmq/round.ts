// One round, from the caller's side. BullMQ recovers the jobs of dead workers. It cannot recover
// what Redis loses in a restart or failover, so the caller, which knows every task, resubmits that.
import { randomUUID } from 'node:crypto';
import type { Queue, QueueEvents } from 'bullmq';
import { withAbortSignal } from '../async/abort.js';
import { ExemplarsError } from '../errors.js';
import type { Connection } from './connection.js';
import type { RoundInput, Task } from './protocol.js';
import { addChecksum, decodeFailure, MAX_ATTEMPTS, verifyChecksum } from './protocol.js';

export interface RoundContext {
  readonly connection: Connection;
  readonly queue: Queue;
  readonly events: QueueEvents;
  readonly build: string;
  readonly controller: AbortController;
  /** How many jobs may be ahead of the awaited result. */
  readonly windowSize: number;
  /** Resolves when a job completes, or else at the next tick of the session's timer. */
  waitForEvent(): Promise<void>;
}

const REFRESH_INTERVAL_MS = 1000;
/** How long a round outlives a killed caller. */
const ROUND_TTL_MS = 60_000;
const CREATE_ROUND = `
redis.call('HSET', KEYS[1], 'spec', ARGV[1], 'pass', ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[3])`;
const JOB_OPTIONS = { attempts: MAX_ATTEMPTS, removeOnComplete: true, removeOnFail: true };

/** Yields the results in task order. Ending the generator deletes the round and its waiting jobs. */
export async function* runRound(
  context: RoundContext,
  { pass, ...spec }: RoundInput,
  tasks: readonly Task[],
): AsyncGenerator<Buffer, void> {
  const { connection, queue, events, build, controller } = context;
  const { client } = connection;
  const round = randomUUID();
  const key = connection.getRoundKey(round);
  const encodedSpec = await addChecksum('layout', Buffer.from(JSON.stringify(spec)));
  const encodedPass = await addChecksum('pass', pass);
  /** The submitted jobs whose results have not been yielded, in task order. */
  const pending = new Map<string, number>();
  let refreshTime = 0;

  function submitJobs(jobs: [id: string, task: number][]): Promise<unknown> {
    const name = spec.points ? 'pass' : 'describe';
    return queue.addBulk(
      jobs.map(([jobId, task]) => {
        pending.set(jobId, task);
        const data = { build, round, task, ...tasks[task] };
        return { name, data, opts: { ...JOB_OPTIONS, jobId } };
      }),
    );
  }

  /** Submits at least a quarter of a window at a time. */
  async function fillWindow(awaitedTask: number): Promise<void> {
    const start = awaitedTask + pending.size;
    const end = Math.min(awaitedTask + context.windowSize, tasks.length);
    if (start >= end || pending.size > 0.75 * context.windowSize) return;
    await submitJobs(tasks.slice(start, end).map((_, i) => [`${round}-${start + i}`, start + i]));
  }

  /** Returns whether the awaited task was lost. BullMQ ignores a job whose id it still holds. */
  async function refreshRound(task: number): Promise<boolean> {
    refreshTime = performance.now() + REFRESH_INTERVAL_MS;
    if (!(await client.pexpire(key, ROUND_TTL_MS))) {
      await client.eval(CREATE_ROUND, 1, key, encodedSpec, encodedPass, ROUND_TTL_MS);
    }
    // A worker stores its reply before its job is removed, so the job must be checked first.
    if (pending.size === 0 || (await queue.getJob(`${round}-${task}`))) return false;
    const answered = new Set((await client.hkeys(key)).map(Number));
    if (answered.has(task)) return false;
    await submitJobs([...pending].filter(([, index]) => !answered.has(index)));
    return true;
  }

  function createLostError(task: number, reason: string): ExemplarsError {
    const message = `a job was lost ${MAX_ATTEMPTS} times (${reason}); see the workers' logs`;
    return new ExemplarsError('ERR_WORKER_LOST', `${tasks[task].shards[0].path}: ${message}`);
  }

  function onFailed({ jobId, failedReason }: { jobId: string; failedReason: string }): void {
    const task = pending.get(jobId);
    if (task === undefined) return;
    const failure = decodeFailure(Buffer.from(failedReason));
    controller.abort(failure ?? createLostError(task, failedReason));
  }

  async function waitForReply(task: number): Promise<Buffer> {
    for (let lossCount = 0; lossCount < MAX_ATTEMPTS; ) {
      controller.signal.throwIfAborted();
      if (performance.now() >= refreshTime && (await refreshRound(task))) lossCount++;
      await fillWindow(task);
      const event = context.waitForEvent();
      const reply = await client.hgetBuffer(key, `${task}`);
      if (reply) return reply;
      await withAbortSignal(controller.signal, event);
    }
    throw createLostError(task, 'removed without a result, as by eviction at maxmemory');
  }

  events.on('failed', onFailed);
  try {
    for (const task of tasks.keys()) {
      const reply = await waitForReply(task);
      pending.delete(`${round}-${task}`);
      const failure = decodeFailure(reply);
      if (failure) throw failure;
      const deletion = client.hdel(key, `${task}`);
      yield (await Promise.all([verifyChecksum('worker result', reply), deletion]))[0];
    }
  } finally {
    events.off('failed', onFailed);
    // An active job cannot be removed. Its worker drops it on finding the round deleted.
    await Promise.allSettled([
      client.unlink(key),
      ...[...pending.keys()].map((id) => queue.remove(id)),
    ]);
  }
}
