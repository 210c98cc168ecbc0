// The Redis clients of one call or worker. Messages name a server by host and port alone, and no
// ioredis error is passed on: it carries the failed command, which may be AUTH.
import { isIP } from 'node:net';
import { unescape as decodePercent } from 'node:querystring';
import type { Redis } from 'ioredis';
import { withAbortSignal } from '../async/abort.js';
import { ExemplarsError } from '../errors.js';
import type { ValidatedOptions } from '../schema/option.js';
import type { queueSchema } from './options.js';

const RECONNECT_DELAY_MS = 250;
const START_TIMEOUT_MS = 10_000;
const CLEANUP_TIMEOUT_MS = 5000;

// Redis's error codes. Before Redis 7, a script's error has its code in the middle of the text.
const TRANSIENT_ERROR = /\b(LOADING|READONLY|MASTERDOWN|UNBLOCKED)\b/;
const CLUSTER_ERROR = /^(CROSSSLOT|MOVED|CLUSTERDOWN)\b/;

export async function loadPeers(): Promise<typeof import('bullmq') & { Redis: typeof Redis }> {
  try {
    const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]);
    return { ...bullmq, Redis };
  } catch (cause) {
    const message = 'exemplars/bullmq needs two more packages: npm install bullmq ioredis';
    throw new ExemplarsError('ERR_MISSING_PEER', message, { cause });
  }
}

export class Connection {
  readonly name: string;
  readonly queueName: string;
  readonly client: Redis;
  readonly #clients: Redis[];
  readonly #url: URL;
  #state: 'starting' | 'open' | 'closed' = 'starting';
  #lastError?: Error;
  #lastDisconnectTime = -Infinity;

  constructor(
    Client: typeof Redis,
    { redis, tls, queue }: ValidatedOptions<typeof queueSchema>,
    private readonly role: 'caller' | 'worker',
  ) {
    this.#url = new URL(redis);
    const { host, hostname, protocol } = this.#url;
    if (tls && protocol !== 'rediss:') {
      throw new ExemplarsError('ERR_INVALID_OPTION', 'tls needs a rediss:// URL as redis');
    }
    this.name = `Redis at ${host}`;
    this.queueName = queue;
    const servername = isIP(hostname.replace(/[[\]]/g, '')) ? undefined : hostname;
    const options = {
      tls: protocol === 'rediss:' ? { servername, ...tls } : undefined,
      enableReadyCheck: false, // It needs INFO, which ACLs often deny.
      maxRetriesPerRequest: null,
      disconnectTimeout: 0,
      retryStrategy: () => (this.#state === 'open' ? RECONNECT_DELAY_MS : null),
      reconnectOnError: (error: Error) => this.#selectRecovery(error),
    };
    this.#clients = [new Client(redis, options), new Client(redis, options)];
    for (const client of this.#clients) {
      client.on('connect', () => this.#state === 'closed' && client.disconnect());
      client.on('error', (error) => this.#recordError(error));
      client.on('reconnecting', () => {
        this.#lastDisconnectTime = performance.now();
      });
    }
    this.client = this.#clients[0];
    // BullMQ duplicates a client for its blocking commands. It gets one that is already connected,
    // since closing BullMQ 5 while it connects causes an unhandled rejection.
    this.client.duplicate = (() => this.#clients[1]) as Redis['duplicate'];
  }

  /** For BullMQ's classes. Their version check needs INFO too. */
  get bullOptions(): { connection: Redis; skipVersionCheck: true } {
    return { connection: this.client, skipVersionCheck: true };
  }

  /** False also between the attempts of a client that keeps reconnecting. */
  get isConnected(): boolean {
    const isStable = performance.now() > this.#lastDisconnectTime + 2 * RECONNECT_DELAY_MS;
    return isStable && this.#clients.every(({ status }) => status === 'ready');
  }

  /** Under BullMQ's prefix, so that one ACL pattern covers the keys of both. */
  getRoundKey(round: string): string {
    return `bull:${this.queueName}:round:${round}`;
  }

  /** Closes and rejects on any error. Once it has resolved, commands wait for a reconnection. */
  async open(signal?: AbortSignal): Promise<void> {
    // A write to two hash slots, which a replica and a cluster both refuse.
    const keys = [this.getRoundKey('probe-1'), this.getRoundKey('probe-2')];
    try {
      const probes = this.#clients.map((client) => client.del(keys));
      await withAbortSignal(signal, withTimeout(Promise.all(probes)));
      if (this.#state === 'starting' && this.#lastError) throw this.#lastError; // A failed SELECT.
      this.#state = 'open';
    } catch (error) {
      this.close();
      signal?.throwIfAborted();
      throw this.wrapError(this.#lastError ?? error);
    }
  }

  /** Waits for `cleanup` unless Redis is unreachable. Never rejects. */
  async waitForCleanup(cleanup: Promise<unknown>): Promise<void> {
    const timeoutMs = this.client.status === 'ready' ? CLEANUP_TIMEOUT_MS : 0;
    await withTimeout(cleanup, timeoutMs).catch(() => {});
  }

  close(): void {
    this.#state = 'closed';
    for (const client of this.#clients) if (client.status !== 'end') client.disconnect();
  }

  createOutageError(summary: string): ExemplarsError {
    const cause = this.#lastError?.message;
    return this.wrapError(new Error(cause ? `${summary} (last error: ${cause})` : summary));
  }

  wrapError(error: unknown): ExemplarsError {
    if (error instanceof ExemplarsError) return error;
    const { message, code } = Object(error) as NodeJS.ErrnoException;
    let text = message?.trim() || code || 'unknown error';
    if (CLUSTER_ERROR.test(text)) text = `Redis Cluster is not supported (${text})`;
    const { password, searchParams } = this.#url;
    for (const secret of [password, decodePercent(password), ...searchParams.getAll('password')]) {
      if (secret) text = text.replaceAll(secret, '***');
    }
    return new ExemplarsError('ERR_REDIS', `${this.name}: ${text}`);
  }

  /** Keeps the first error during start, since later ones follow from it. */
  #recordError(error: Error): void {
    if (this.#state === 'open' || !this.#lastError) this.#lastError = error;
  }

  /** For ioredis: 2 reconnects and resends the command, 1 reconnects and rejects it. */
  #selectRecovery(error: Error & { command?: { name: string } }): false | 1 | 2 {
    // A server that is loading its data is worth waiting for, even at the start.
    if (this.#state === 'starting' && error.message.startsWith('LOADING')) this.#state = 'open';
    const shouldResend = TRANSIENT_ERROR.test(error.message);
    // BullMQ's worker repeats a failed script with no delay. Reconnecting supplies one.
    const shouldBackOff = this.role === 'worker' && error.command?.name.startsWith('eval');
    if (this.#state !== 'open' || !(shouldResend || shouldBackOff)) return false;
    this.#recordError(error);
    return shouldResend ? 2 : 1;
  }
}

export function withTimeout<T>(promise: Promise<T>, timeoutMs = START_TIMEOUT_MS): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error(`no response within ${timeoutMs} ms`));
  const timer = setTimeout(abort, timeoutMs);
  return withAbortSignal(controller.signal, promise).finally(() => clearTimeout(timer));
}
