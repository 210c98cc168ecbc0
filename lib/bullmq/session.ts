// One call's use of the queue: its connection, its progress reports and its timeout.
import type { Queue, QueueEvents } from 'bullmq';
import { addAbortListener, withAbortSignal } from '../async/abort.js';
import { ExemplarsError } from '../errors.js';
import type { JobOptions } from '../schema/common.js';
import type { ValidatedOptions } from '../schema/option.js';
import { Connection, loadPeers } from './connection.js';
import type { queueSchema } from './options.js';
import { getBuildId, PING_JOB, POLL_INTERVAL_MS, type RoundInput, type Task } from './protocol.js';
import { type RoundContext, runRound } from './round.js';

export type SessionOptions = ValidatedOptions<typeof queueSchema> &
  JobOptions & { patience: number };

const TICK_MS = 100;
/** After this long without an event, progress reports a wait. */
const WAIT_NOTICE_MS = 3 * POLL_INTERVAL_MS;
/** Results stay in Redis until their turn, so a larger window takes more of its memory. */
const JOBS_PER_WORKER = 4;
const MIN_WINDOW_SIZE = 32;

export class Session implements RoundContext {
  readonly controller = new AbortController();
  readonly #workerIds = new Set<unknown>();
  #results?: AsyncGenerator<Buffer, void>;
  #status = { roundCount: 0, resultCount: 0, taskCount: 0, fraction: 0 };
  #resolveEvent = (): void => {};
  /** Counted in ticks, so that a blocked event loop does not cause a timeout. */
  #idleMs = 0;

  private constructor(
    readonly connection: Connection,
    readonly queue: Queue,
    readonly events: QueueEvents,
    readonly build: string,
    private readonly options: SessionOptions,
  ) {
    queue.on('error', () => {}); // The affected command rejects or waits.
    events.on('error', (error) => error.name === 'ReplyError' && this.#abort(error));
    events.on('progress', ({ data }) => this.#recordActivity(data));
    events.on('completed', ({ returnvalue }) => this.#recordActivity(returnvalue));
  }

  /** Runs `work`, and cleans up in Redis however it ends. */
  static async run<T>(options: SessionOptions, work: (session: Session) => Promise<T>): Promise<T> {
    const { signal } = options;
    const [{ Queue, QueueEvents, Redis }, build] = await Promise.all([loadPeers(), getBuildId()]);
    signal?.throwIfAborted();
    const connection = new Connection(Redis, options, 'caller');
    await connection.open(signal);
    const { queueName, bullOptions } = connection;
    const queue = new Queue(queueName, { ...bullOptions, skipMetasUpdate: true });
    const events = new QueueEvents(queueName, bullOptions);
    const session = new Session(connection, queue, events, build, options);
    const abort = (reason: unknown): void => session.controller.abort(reason);
    const unsubscribe = signal && addAbortListener(signal, abort);
    const timer = setInterval(() => session.#tick().catch(abort), TICK_MS);
    try {
      signal?.throwIfAborted();
      return await work(session);
    } finally {
      clearInterval(timer);
      unsubscribe?.();
      await session.#close();
    }
  }

  get windowSize(): number {
    return Math.max(JOBS_PER_WORKER * this.#workerIds.size, MIN_WINDOW_SIZE);
  }

  /** For the native job, which then aborts with the session and shares its progress. */
  get jobOptions(): JobOptions {
    const { threads, onProgress } = this.options;
    const report: typeof onProgress = (progress) => {
      this.#status.fraction = progress.fraction;
      return onProgress?.(progress);
    };
    return { threads, signal: this.controller.signal, onProgress: onProgress && report };
  }

  waitForEvent(): Promise<void> {
    return new Promise((resolve) => {
      this.#resolveEvent = resolve;
    });
  }

  /** Ends the previous round, if any. */
  async startRound(input: RoundInput, tasks: readonly Task[]): Promise<void> {
    await withAbortSignal(this.controller.signal, Promise.resolve(this.#results?.return()));
    this.#results = runRound(this, input, tasks);
    this.#status.roundCount++;
    this.#status.resultCount = 0;
    this.#status.taskCount = tasks.length;
  }

  async getNextResult(): Promise<Buffer> {
    const { signal } = this.controller;
    const next = this.#results?.next().catch((error) => this.#abort(error));
    const result = await withAbortSignal(signal, Promise.resolve(next));
    signal.throwIfAborted();
    this.#idleMs = 0;
    this.#status.resultCount++;
    return result?.value as Buffer;
  }

  #abort(error: unknown): undefined {
    this.controller.abort(this.connection.wrapError(error));
  }

  #recordActivity(workerId: unknown): void {
    this.#workerIds.add(workerId);
    this.#idleMs = 0;
    this.#resolveEvent();
  }

  async #tick(): Promise<void> {
    this.#resolveEvent();
    this.#idleMs += TICK_MS;
    const { patience, onProgress } = this.options;
    const { isConnected, name, queueName } = this.connection;
    if (this.#idleMs > patience) {
      const limit = `within ${patience} ms (option patience)`;
      if (!isConnected) throw this.connection.createOutageError(`no reconnection ${limit}`);
      const message = `${name}: no event from any worker on queue "${queueName}" ${limit}`;
      throw new ExemplarsError('ERR_NO_WORKERS', message);
    }
    if (isConnected && this.#idleMs % POLL_INTERVAL_MS === 0) {
      const options = { jobId: PING_JOB, removeOnComplete: true, removeOnFail: true };
      this.queue.add(PING_JOB, {}, options).catch((error) => this.#abort(error));
    }
    const { roundCount, resultCount, taskCount, fraction } = this.#status;
    let stage = roundCount > 0 && `round ${roundCount}: ${resultCount} of ${taskCount} jobs`;
    if (this.#idleMs > WAIT_NOTICE_MS) stage = 'waiting for a worker';
    if (!isConnected) stage = 'waiting for Redis';
    if (stage && fraction < 1) await onProgress?.({ stage, fraction });
  }

  async #close(): Promise<void> {
    this.controller.abort();
    const cleanup = this.#results && [this.#results.return(), this.queue.remove(PING_JOB)];
    await this.connection.waitForCleanup(Promise.allSettled(cleanup ?? []));
    for (const client of [this.queue, this.events]) client.close().catch(() => {});
    this.connection.close();
  }
}
