// The messages between a caller and its workers. A round is one request, split into tasks that each
// become a BullMQ job. Its input and replies are binary and may be large, so they bypass BullMQ's
// JSON and event stream: they are fields of one hash, which expires unless the caller refreshes it.
import { createRequire } from 'node:module';
import type { Layout } from '../data/layout.js';
import { ERROR_CODES, ExemplarsError } from '../errors.js';
import type { RowSummary } from '../io/table/audit.js';
import { runJob } from '../native/job.js';
import type { DType } from '../schema/dtypes.js';
import type { ReadOptions } from '../schema/files.js';

/** The input that all tasks of a round share. */
export interface RoundInput {
  /** The options for reading the first shard, and for the others. */
  first: ReadOptions;
  later?: ReadOptions;
  /** The whole data set. Absent in a round that describes shards. */
  points?: { rows: number; dtype: DType; positions?: number[] };
  pass: Uint8Array;
}

export interface ShardReference {
  path: string;
  isFirst: boolean;
  /** From the shard's description. */
  fingerprint?: string;
}

export interface Task {
  /** Consecutive shards, which start at row `firstRow`. */
  shards: ShardReference[];
  firstRow: number;
  /** The first and last row of a pass, or the rows to gather. */
  rows: number[];
}

/** Every version keeps these three fields and `encodeFailure`, so that it can refuse another's job. */
export interface JobData extends Task {
  build: string;
  round: string;
  task: number;
}

export interface ShardDescription {
  layout: Layout;
  rows: number;
  dropped: number;
  dtype: DType;
  fingerprint: string;
  summary: RowSummary;
}

/** The name and id of a job with no work, whose events show a caller that an idle worker is alive. */
export const PING_JOB = 'ping';
/** How often a worker reports on its job and checks that the round still exists. */
export const POLL_INTERVAL_MS = 500;
/** A job that stalls or fails this often is probably what kills its workers. */
export const MAX_ATTEMPTS = 6;
/** Half of Redis's default limit on one value. */
const MAX_MESSAGE_BYTES = 2 ** 28;
const CHECKSUM_BYTES = 32;
const FAILURE_PREFIX = 'failure:';

/** Passes hold rows that are padded to whole vectors, so builds must agree on their width too. */
export async function getBuildId(): Promise<string> {
  const { version } = createRequire(import.meta.url)('exemplars/package.json');
  const { bits } = await runJob('vectorWidth', {});
  return `exemplars ${version} (${bits}-bit vectors)`;
}

export function createBadMessageError(name: string, problem: string): ExemplarsError {
  return new ExemplarsError('ERR_BAD_MESSAGE', `${name} from Redis: ${problem}`);
}

async function computeChecksum(bytes: Uint8Array): Promise<Buffer> {
  return Buffer.from(await crypto.subtle.digest('SHA-256', bytes));
}

/** Without a checksum, a corrupted number would be a wrong answer. */
export async function addChecksum(name: string, bytes: Uint8Array): Promise<Buffer> {
  if (bytes.length <= MAX_MESSAGE_BYTES)
    return Buffer.concat([await computeChecksum(bytes), bytes]);
  const message = `${name} has ${bytes.length} bytes; the limit in Redis is ${MAX_MESSAGE_BYTES}`;
  throw new ExemplarsError('ERR_TOO_LARGE', message);
}

export async function verifyChecksum(name: string, message: Buffer): Promise<Buffer> {
  const bytes = message.subarray(CHECKSUM_BYTES);
  if ((await computeChecksum(bytes)).equals(message.subarray(0, CHECKSUM_BYTES))) return bytes;
  throw createBadMessageError(name, 'SHA-256 checksum does not match');
}

export function encodeFailure(error: unknown): string {
  const code = error instanceof ExemplarsError ? error.code : 'ERR_INTERNAL';
  return FAILURE_PREFIX + JSON.stringify({ code, message: (error as Error).message });
}

/** Undefined if `reply` is not from `encodeFailure`. */
export function decodeFailure(reply: Buffer): ExemplarsError | undefined {
  if (reply.toString('utf8', 0, FAILURE_PREFIX.length) !== FAILURE_PREFIX) return undefined;
  try {
    const { code, message } = JSON.parse(reply.toString('utf8', FAILURE_PREFIX.length));
    const isValid = ERROR_CODES.includes(code);
    if (isValid && typeof message === 'string') return new ExemplarsError(code, message);
  } catch {
    // Reported below.
  }
  return createBadMessageError('worker failure', 'expected JSON with a code and a message');
}
