// Runs tasks on a worker. A task has come through Redis, so every field is validated.

import { ExemplarsError } from '../errors.js';
import { type SummarizedPart, toNativeDataset } from '../io/stream/part.js';
import { runJob } from '../native/job.js';
import { DTYPES } from '../schema/dtypes.js';
import { type OpenOptions, tableSchema } from '../schema/files.js';
import { validateOptions } from '../schema/option.js';
import type { Connection } from './connection.js';
import type { JobData, RoundInput, ShardDescription, Task } from './protocol.js';
import { addChecksum, createBadMessageError, verifyChecksum } from './protocol.js';
import type { ShardStore } from './store.js';

/** An idle worker closes its shards after this long, and a busy one those that it does not use. */
const IDLE_TIMEOUT_MS = 30_000;
const UNUSED_TIMEOUT_MS = 3_600_000;

export class TaskRunner {
  #cached?: { round: string; input: RoundInput };
  #lastTaskTime = 0;

  constructor(
    private readonly connection: Connection,
    private readonly store: ShardStore,
    private readonly build: string,
    private readonly options: Pick<OpenOptions, 'threads' | 'tempDir'>,
  ) {}

  /** Returns the result with its checksum, or undefined if the round has been deleted. */
  async run({ build, round, ...task }: JobData, signal: AbortSignal): Promise<Buffer | undefined> {
    if (build !== this.build) {
      const advice = 'install the same version, and set the same EXEMPLARS_VARIANT if CPUs differ';
      const message = `a worker runs ${this.build}, and the caller ${build}; ${advice}`;
      throw new ExemplarsError('ERR_INCOMPATIBLE', message);
    }
    const input = await this.#loadInput(round);
    if (!input) return undefined;
    await this.store.closeUnused(UNUSED_TIMEOUT_MS);
    try {
      const result = await runTask(this.store, input, task, { ...this.options, signal });
      return await addChecksum('result', result);
    } finally {
      this.#lastTaskTime = performance.now();
      if (signal.aborted) this.#cached = undefined;
    }
  }

  /** Call only between tasks. */
  async releaseIdleResources(): Promise<void> {
    if (performance.now() < this.#lastTaskTime + IDLE_TIMEOUT_MS) return;
    this.#cached = undefined;
    await this.store.closeUnused(0);
  }

  async #loadInput(round: string): Promise<RoundInput | undefined> {
    if (this.#cached?.round === round) return this.#cached.input;
    const [spec, pass] = await this.connection.client
      .hmgetBuffer(this.connection.getRoundKey(round), 'spec', 'pass')
      .catch((error) => Promise.reject(this.connection.wrapError(error)));
    if (!spec || !pass) return undefined;
    const json = await verifyChecksum('layout', spec);
    const input = { ...JSON.parse(json.toString()), pass: await verifyChecksum('pass', pass) };
    this.#cached = { round, input };
    return input;
  }
}

const isIndex = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

function isIndexList(values: unknown, start: number, end: number): boolean {
  return Array.isArray(values) && values.every((i) => isIndex(i) && i >= start && i < end);
}

async function runTask(
  store: ShardStore,
  { first, later, points, pass }: RoundInput,
  { shards, firstRow, rows }: Task,
  options: Pick<OpenOptions, 'threads' | 'tempDir' | 'signal'>,
): Promise<Uint8Array> {
  const hasPaths =
    Array.isArray(shards) && shards.every((shard) => typeof shard?.path === 'string');
  if (!hasPaths || shards.length === 0 || !isIndex(firstRow)) {
    throw createBadMessageError('job', 'expected a list of shards and their first row');
  }
  const opened: { part: SummarizedPart; fingerprint: string }[] = [];
  for (const shard of shards) {
    const readOptions = validateOptions(shard.isFirst ? first : later, tableSchema);
    opened.push(await store.open(shard, { ...readOptions, ...options }));
  }
  if (!points) return describeShard(opened[0].part, opened[0].fingerprint);
  const parts = opened.map(({ part }) => part);
  const { rows: rowCount, dtype, positions } = points;
  const { width, weights } = parts[0].layout;
  const endRow = parts.reduce((sum, part) => sum + part.rows, firstRow);
  const columns = positions?.length ?? width;
  const isValid =
    parts.every(({ layout }) => layout.width === width && !layout.weights === !weights) &&
    isIndexList(positions ?? [], 0, width) &&
    isIndexList(rows, firstRow, endRow) &&
    columns > 0 &&
    Object.hasOwn(DTYPES, dtype) &&
    isIndex(rowCount) &&
    endRow <= rowCount;
  if (!isValid) throw createBadMessageError('job', 'rows or columns do not match its shards');
  const shape = { rows: rowCount, columns, dtype, positions };
  const dataset = toNativeDataset(parts, shape, firstRow);
  const request = { points: dataset, pass, rows: Float64Array.from(rows) };
  try {
    return (await runJob('runTask', request, options)).result;
  } finally {
    await Promise.all(shards.map((shard) => store.resolveShard(shard)));
  }
}

function describeShard(part: SummarizedPart, fingerprint: string): Uint8Array {
  const { layout, rows, dropped, storage, summary } = part;
  const { dtype } = storage;
  const description = { layout, rows, dropped: dropped.length, dtype, fingerprint, summary };
  return Buffer.from(JSON.stringify(description satisfies ShardDescription));
}
