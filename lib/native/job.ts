import { AsyncResource } from 'node:async_hooks';
import { addAbortListener } from '../async/abort.js';
import { Semaphore } from '../async/semaphore.js';
import { type ErrorCode, ExemplarsError } from '../errors.js';
import type { CallName, NativeRequest, NativeResult } from '../schema/calls.js';
import type { JobOptions, Progress } from '../schema/common.js';
import { TUNING } from '../schema/option.js';
import {
  ExecutionMode,
  type MessageKind,
  type NativeBinding,
  type RecordParts,
} from './binding.js';
import { loadAddon } from './loader.js';
import { getFreeMemory, getThreadCount } from './resources.js';

export { TUNING };

/** Serves `Context::callHost`. `signal` aborts once the job has settled. */
export type RequestHandler = (request: Uint8Array, signal: AbortSignal) => Promise<Uint8Array>;

type Receiver = (kind: MessageKind, payload: unknown) => void;

const ALL_THREADS = 2 ** 30;
/** Inline jobs do not yield to the event loop, so each iteration allows them only this long. */
const INLINE_BUDGET_SECONDS = 1e-3;

/** Each job with a request handler holds a sleeping thread, so their number is limited. */
const dedicatedThreads = new Semaphore(64);

/** The jobs that have not ended. Each keeps its request's arrays alive, even once cancelled. */
const jobs = new Map<number, { request: object; receive: Receiver }>();
/** The keys of each kind of native record. A new string is slow to use as a key. */
const keyLists = new Map<string, string[]>();
let lastJobId = 0;
let binding: NativeBinding;
let inlineDeadline: number | undefined;

/** Runs the native call `name`. Typed arrays in `request` are read in place. */
export function runJob<Name extends CallName>(
  name: Name,
  request: NativeRequest<Name>,
  options: JobOptions = {},
  requestHandler?: RequestHandler,
): Promise<NativeResult<Name>> {
  if (!requestHandler) {
    const isInline = !options.onProgress && hasInlineBudget();
    return startJob(name, request, options, isInline ? ExecutionMode.inline : ExecutionMode.queued);
  }
  return dedicatedThreads.run(
    () => startJob(name, request, options, ExecutionMode.dedicatedThread, requestHandler),
    options.signal,
  );
}

/** As `runJob`, for a call that may wait for a disk, and so never runs on the event loop. */
export function runFileJob<Name extends CallName>(
  name: Name,
  request: NativeRequest<Name>,
  options: JobOptions = {},
): Promise<NativeResult<Name>> {
  return startJob(name, request, options, ExecutionMode.queued);
}

function hasInlineBudget(): boolean {
  const now = process.uptime();
  if (inlineDeadline === undefined) {
    inlineDeadline = now + INLINE_BUDGET_SECONDS;
    setImmediate(() => {
      inlineDeadline = undefined;
    });
  }
  return now < inlineDeadline;
}

function startJob<Result>(
  name: CallName,
  request: object,
  options: JobOptions,
  mode: ExecutionMode,
  requestHandler?: RequestHandler,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    binding ??= loadAddon().connect(getThreadCount(), dispatchMessage, createRecord);
    if (TUNING in options) Object.assign(request, { tuning: options[TUNING] });
    const id = ++lastJobId;
    const threads = Math.min(options.threads ?? ALL_THREADS, ALL_THREADS);
    const hasProgress = Boolean(options.onProgress);
    try {
      const result = binding.start(id, name, request, threads, getFreeMemory, hasProgress, mode);
      if (result) return resolve(result as Result);
    } catch (error) {
      throw toExemplarsError(error);
    }
    jobs.set(id, {
      request,
      receive: createReceiver(id, resolve, reject, options, requestHandler),
    });
  });
}

function dispatchMessage(id: number, kind: MessageKind, ...parts: RecordParts): void {
  jobs.get(id)?.receive(kind, createRecord(...parts));
}

function createRecord(joinedKeys: string, ...values: unknown[]): object {
  let keys = keyLists.get(joinedKeys);
  if (!keys) {
    keys = joinedKeys.split(',');
    keyLists.set(joinedKeys, keys);
  }
  const record: Record<string, unknown> = {};
  for (let index = 0; index < values.length; index++) record[keys[index]] = values[index];
  return record;
}

/** Turns the messages of a started job into callbacks and the outcome of its promise. */
function createReceiver<Result>(
  id: number,
  resolve: (result: Result) => void,
  reject: (reason: unknown) => void,
  options: JobOptions,
  requestHandler?: RequestHandler,
): Receiver {
  // Callbacks run in their caller's async context, so that its tracing and logging still work.
  const onProgress = options.onProgress && AsyncResource.bind(options.onProgress);
  const handleRequest = requestHandler && AsyncResource.bind(requestHandler);
  const controller = requestHandler && new AbortController();
  let isSettled = false;
  let maxFraction = 0;

  const settle = (): void => {
    isSettled = true;
    removeListener?.();
    controller?.abort();
  };
  /** Rejects immediately; the native job stops at its next check for cancellation. */
  const fail = (reason: unknown): void => {
    if (!isSettled && jobs.has(id)) binding.cancel(id);
    settle();
    reject(reason);
  };
  const removeListener = options.signal && addAbortListener(options.signal, fail);

  const reportProgress = async ({ stage, fraction }: Progress): Promise<void> => {
    if (fraction > maxFraction) maxFraction = Math.min(fraction, 1);
    try {
      await onProgress?.({ stage, fraction: maxFraction });
    } catch (error) {
      fail(error);
    }
  };
  const respond = async ({ request }: { request: Uint8Array }): Promise<void> => {
    const response = controller && (await handleRequest?.(request, controller.signal));
    if (response && !isSettled) binding.respond(id, response);
  };

  return (kind, payload) => {
    if (kind === 'result' || kind === 'error') {
      jobs.delete(id);
      binding.release(id);
    }
    if (isSettled) return;
    if (kind === 'progress') reportProgress(payload as Progress);
    else if (kind === 'request') respond(payload as { request: Uint8Array }).catch(fail);
    else if (kind === 'error') fail(toExemplarsError(payload));
    else {
      if (onProgress) reportProgress({ stage: 'done', fraction: 1 });
      settle();
      resolve(payload as Result);
    }
  };
}

function toExemplarsError(nativeError: unknown): ExemplarsError {
  const { code, message } = nativeError as { code?: ErrorCode; message: string };
  return new ExemplarsError(code ?? 'ERR_INTERNAL', message);
}
