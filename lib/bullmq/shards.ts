import { findPartitionPoint } from '../data/search.js';
import type { PackedStored } from '../data/stored.js';
import { createNeedsMemoryError, RUN_JOB, StoredPoints } from '../data/stored.js';
import { assertSameSchema, inheritColumns } from '../io/stream/options.js';
import { checkColumns, mergeSummaries } from '../io/table/audit.js';
import { runJob } from '../native/job.js';
import type { CallName, NativeRequest, NativeResult } from '../schema/calls.js';
import { type JobOptions, jobSchema } from '../schema/common.js';
import { promoteDTypes } from '../schema/dtypes.js';
import { tableSchema } from '../schema/files.js';
import { type InputOptions, validateOptions } from '../schema/option.js';
import { arrayOption, customOption, integerOption, isString } from '../schema/validators.js';
import { type QueueOptions, queueSchema } from './options.js';
import type { RoundInput, ShardDescription, ShardReference, Task } from './protocol.js';
import { Session, type SessionOptions } from './session.js';

const shardSchema = {
  ...tableSchema,
  ...queueSchema,
  signal: jobSchema.signal,
  onProgress: jobSchema.onProgress,
  /**
   * The timeout, in milliseconds, while no worker responds or Redis is unreachable. `Infinity`
   * waits until the call is cancelled. Default: 60,000.
   */
  patience: customOption<number>(
    'at least 1000 milliseconds',
    (value) => typeof value === 'number' && value >= 1000,
  ).withDefault(60_000),
  /** About how many rows one job reads. Default: a 32nd of all, within 1 to 64 million numbers. */
  rowsPerJob: integerOption({ min: 1 }),
};
export interface ShardOptions
  extends QueueOptions,
    Omit<JobOptions, 'threads'>,
    InputOptions<typeof tableSchema>,
    InputOptions<typeof shardSchema> {}

const pathsArgument = arrayOption<string>(
  "a path, or a list of one or more, under the workers' root",
  isString,
  1,
);

// A job costs about a millisecond besides its work, and a pass lasts until its last job ends. The
// split ignores the number of workers, so that results do not depend on it.
const TARGET_JOB_COUNT = 32;
const MIN_JOB_VALUES = 2 ** 20;
const MAX_JOB_VALUES = 2 ** 26;

/**
 * Opens files that workers can reach as one set of rows, for calls that the workers then compute.
 * This process never reads them. See docs/scale.md.
 */
export async function openShards(
  paths: string | readonly string[],
  options: ShardOptions,
): Promise<Shards> {
  const pathList = pathsArgument.validate(typeof paths === 'string' ? [paths] : paths, 'paths');
  const { redis, tls, queue, patience, ...checked } = validateOptions(options, shardSchema);
  const { rowsPerJob, signal, onProgress, ...first } = checked;
  const sessionOptions = { redis, tls, queue, patience };
  const references = pathList.map((path, index) => ({ path, isFirst: index === 0 }));
  return Session.run({ ...sessionOptions, signal, onProgress }, async (session) => {
    const [head] = await describeShards(session, { first }, references.slice(0, 1));
    const formats = { first, later: inheritColumns(first, head.layout) };
    const rest = await describeShards(session, formats, references.slice(1));
    for (const { layout } of rest) assertSameSchema(layout, head.layout, first);
    const summaries = [head, ...rest].map(({ summary }) => summary);
    checkColumns(head.layout, summaries.reduce(mergeSummaries), first);
    onProgress?.({ stage: 'done', fraction: 1 });
    return new Shards(sessionOptions, formats, [head, ...rest], rowsPerJob);
  });
}

type ShardFormats = Pick<RoundInput, 'first' | 'later'>;
type DescribedShard = ShardReference & ShardDescription;

async function describeShards(
  session: Session,
  formats: ShardFormats,
  references: ShardReference[],
): Promise<DescribedShard[]> {
  const tasks = references.map((shard) => ({ shards: [shard], firstRow: 0, rows: [] }));
  await session.startRound({ ...formats, pass: new Uint8Array(0) }, tasks);
  const shards: DescribedShard[] = [];
  for (const shard of references) {
    shards.push({ ...shard, ...JSON.parse((await session.getNextResult()).toString()) });
  }
  return shards;
}

/** The result of `openShards`. It holds no connection between calls, so it needs no closing. */
export class Shards extends StoredPoints {
  /** Each shard's range among all rows, and how many of its rows `dropIncomplete` left out. */
  readonly shards: { path: string; first: number; rows: number; dropped: number }[] = [];
  readonly #references: ShardReference[] = [];
  readonly #sessionOptions: SessionOptions;
  readonly #formats: ShardFormats;
  readonly #rowsPerJob: number;

  /** @internal Use `openShards()`. */
  constructor(
    sessionOptions: SessionOptions,
    formats: ShardFormats,
    shards: DescribedShard[],
    rowsPerJob?: number,
  ) {
    const rowCount = shards.reduce((sum, { rows }) => sum + rows, 0);
    const { layout } = shards[0];
    super(rowCount, layout, promoteDTypes(shards.map(({ dtype }) => dtype)));
    let first = 0;
    for (const { path, isFirst, fingerprint, rows, dropped } of shards) {
      this.shards.push({ path, first, rows, dropped });
      this.#references.push({ path, isFirst, fingerprint });
      first += rows;
    }
    this.#sessionOptions = sessionOptions;
    this.#formats = formats;
    const values = Math.max((rowCount * layout.width) / TARGET_JOB_COUNT, MIN_JOB_VALUES);
    this.#rowsPerJob = rowsPerJob ?? Math.ceil(Math.min(values, MAX_JOB_VALUES) / layout.width);
  }

  override async [RUN_JOB]<Name extends CallName>(
    name: Name,
    request: { points: PackedStored },
    { threads, signal, onProgress }: JobOptions,
  ): Promise<NativeResult<Name>> {
    const { rows, columns, dtype, positions, weights } = request.points;
    if (weights)
      throw createNeedsMemoryError('weights as a list', 'name a column of weights in openShards');
    const input = { ...this.#formats, points: { rows, dtype, positions } };
    const points = { rows, columns, rowsPerTask: this.#rowsPerJob };
    const remoteRequest = { ...request, points } as NativeRequest<Name>;
    return Session.run({ ...this.#sessionOptions, threads, signal, onProgress }, (session) =>
      runJob(name, remoteRequest, session.jobOptions, async (message) => {
        if (message.length > 0) {
          const { pass, rowLists } = decodeRoundRequest(message);
          const tasks = rowLists.map((rowList) => this.#createTask(rowList));
          await session.startRound({ ...input, pass }, tasks);
        }
        return session.getNextResult();
      }),
    );
  }

  #createTask(rows: number[]): Task {
    const { shards } = this;
    const findShard = (row: number): number =>
      findPartitionPoint(shards.length, (index) => shards[index].first <= row) - 1;
    const [start, end] = [findShard(rows[0]), findShard(rows[rows.length - 1]) + 1];
    return { shards: this.#references.slice(start, end), firstRow: shards[start].first, rows };
  }
}

/** Reads what `runRound` in native/distributed/remote_dataset.cpp wrote: each task's rows, then a pass. */
function decodeRoundRequest(message: Uint8Array): { pass: Uint8Array; rowLists: number[][] } {
  const view = new DataView(message.buffer, message.byteOffset, message.length);
  let wordCount = 0;
  const readWord = (): number => Number(view.getBigInt64(8 * wordCount++, true));
  const readList = (): number[] => Array.from({ length: readWord() }, readWord);
  const rowLists = Array.from({ length: readWord() }, readList);
  return { pass: message.subarray(8 * wordCount), rowLists };
}
