// A call packs its input and allocates its output before its job is queued. So calls beyond those
// that keep the threads busy wait here first, where they hold nothing but their arguments.

import { Semaphore } from '../async/semaphore.js';
import { getThreadCount } from '../native/resources.js';
import { ELEMENT_BITS, type InputDType } from '../schema/dtypes.js';
import { isList, isObject } from '../schema/option.js';
import type { Numbers } from '../schema/validators.js';
import { isBorrowable } from './arrays.js';
import { isArrowTable } from './arrow.js';
import type { PackOptions } from './columns.js';
import { countRows } from './points.js';
import { SCRATCH, Scratch } from './scratch.js';
import { isReadInPlace, type Tensor } from './tensor.js';

/** A call that allocates no more than this never waits: waiting takes as much memory. */
const MAX_EXEMPT_BYTES = 2048;
/** What the admitted calls of one class may hold, unless the threads need more calls than that. */
const MAX_CLASS_BYTES = 2 ** 24;
/** Each candidate is packed, deduplicated, and copied by the native job. */
const CANDIDATE_BYTES = 24;

/** The options that determine a call's memory and duration. */
interface CallOptions extends Omit<PackOptions, 'weights'> {
  weights?: object | string;
  candidates?: Pick<Numbers, 'length'>;
  distance?: unknown;
  method?: string;
  k?: number | { max: number };
}

/** A semaphore for each class of similar calls, so that a short call never waits for long ones. */
const semaphores = new Map<string, Semaphore>();
let threadCount: number | undefined;

/** Runs `call`, which packs `input`, once there is room for it among the calls of its class. */
export function runAdmitted<Result>(
  name: string,
  input: unknown,
  options: CallOptions,
  call: () => Promise<Result>,
  getOutputBytes?: (rows: number, columns: number) => number,
): Promise<Result> {
  const { weights, candidates, distance, metric, method, k = 1, signal } = options;
  const [rows, columns] = distance ? [Object(input).length, 1] : estimateShape(input, options);
  let bytes = CANDIDATE_BYTES * (candidates?.length ?? 0) + (getOutputBytes?.(rows, columns) ?? 0);
  if (weights && !(weights instanceof Float64Array)) bytes += 8 * rows;
  const copyBytes = distance ? 0 : 8 * rows * columns;
  const isPacked = bytes + copyBytes > MAX_EXEMPT_BYTES && isCopied(input, options);
  if (isPacked) bytes += copyBytes;
  // Invalid input gives NaN, and the call then rejects it.
  if (!(bytes > MAX_EXEMPT_BYTES)) return call();

  const byteClass = roundUpToPowerOf2(bytes);
  const workClass = roundUpToPowerOf2(rows * columns * (typeof k === 'number' ? k : k.max));
  const key = `${name} ${distance ? 'custom' : metric} ${method} ${byteClass} ${workClass}`;
  let semaphore = semaphores.get(key);
  if (!semaphore) {
    threadCount ??= getThreadCount();
    semaphore = new Semaphore(Math.max(threadCount + 1, MAX_CLASS_BYTES / byteClass));
    semaphores.set(key, semaphore);
  }
  if (!isPacked) return semaphore.run(call, signal);
  const scratch = new Scratch();
  options[SCRATCH] = scratch;
  return semaphore.run(() => call().finally(() => scratch.release()), signal);
}

function roundUpToPowerOf2(value: number): number {
  return 2 ** Math.ceil(Math.log2(value));
}

/** The shape that points, stored points or a graph will have once packed. It validates nothing. */
function estimateShape(input: unknown, options: CallOptions): [rows: number, columns: number] {
  const { columns, dtype } = options;
  const { dims, shape = dims, nodeCount } = Object(input);
  const rows = Number(nodeCount ?? countRows(input));
  if (isList(shape)) return [rows, columns?.length ?? Number(shape[1] ?? 1)];
  const first = isList(input) ? input[0] : undefined;
  if (!columns) return [rows, first ? estimateWidth(first, dtype) : estimateLibraryWidth(input)];
  const isRecord = isObject(first) && columns.length === 1;
  return [rows, isRecord ? estimateWidth(Object(first)[columns[0]], dtype) : columns.length];
}

function estimateWidth(cell: unknown, dtype?: InputDType): number {
  const { byteLength, length = 1 } = Object(cell);
  const bytes = typeof cell === 'string' ? 0.75 * length : byteLength;
  return (dtype && bytes ? (8 * bytes) / ELEMENT_BITS[dtype] : length) || 1;
}

/** The columns of an ml-matrix, or the list size of an Arrow vector. */
function estimateLibraryWidth(input: unknown): number {
  const { columns, stride } = Object(input);
  return Number(columns ?? stride) || 1;
}

function isCopied(input: unknown, { columns, dtype, metric, distance }: CallOptions): boolean {
  if (distance) return false;
  if (isList(input)) return !isBorrowable(input);
  const isInMemory = 'data' in Object(input) || isArrowTable(Object(input));
  try {
    return isInMemory && !isReadInPlace(input as Tensor, { columns, dtype, metric });
  } catch {
    return false; // The call reports what is wrong, unless it is one flat vector for a model.
  }
}
