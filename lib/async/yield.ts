// Long computations on the event loop, in time slices.
import { Semaphore } from './semaphore.js';

/** How long one computation may block the event loop. */
const TIME_SLICE_MS = 2;
/** Simple operations between two reads of the clock. */
const OPERATIONS_PER_STEP = 16_384;

/** All computations share one time slice in each iteration of the event loop. */
const timeSlice = new Semaphore(1);

export async function yieldToEventLoop(signal?: AbortSignal): Promise<void> {
  await timeSlice.run(() => new Promise((resolve) => setImmediate(resolve)), signal);
  signal?.throwIfAborted();
}

/** Calls `runStep` until it returns false, and yields to the event loop after each time slice. */
export async function runYielding(runStep: () => boolean, signal?: AbortSignal): Promise<void> {
  for (let deadline = performance.now() + TIME_SLICE_MS; runStep(); ) {
    if (performance.now() < deadline) continue;
    await yieldToEventLoop(signal);
    deadline = performance.now() + TIME_SLICE_MS;
  }
}

/** Calls `visit` on consecutive ranges that cover `count` items of `itemCost` simple operations. */
export async function forEachRangeYielding(
  count: number,
  itemCost: number,
  visit: (begin: number, end: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const stepSize = Math.ceil(OPERATIONS_PER_STEP / Math.max(itemCost, 1));
  if (count <= stepSize) return visit(0, count);
  let begin = 0;
  await runYielding(() => {
    visit(begin, Math.min(begin + stepSize, count));
    begin += stepSize;
    return begin < count;
  }, signal);
}

/** As `forEachRangeYielding`, one index at a time, for loops where a call for each is negligible. */
export function forEachItemYielding(
  count: number,
  itemCost: number,
  visit: (index: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const visitRange = (begin: number, end: number): void => {
    for (let index = begin; index < end; index++) visit(index);
  };
  return forEachRangeYielding(count, itemCost, visitRange, signal);
}

/** Calls `visit` on each index in [0, count), at a cost that is not known in advance. */
export async function forEachIndexYielding(
  count: number,
  visit: (index: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  await yieldToEventLoop(signal);
  let [index, stepSize, stepStart] = [0, 1, performance.now()];
  await runYielding(() => {
    for (const end = Math.min(index + stepSize, count); index < end; index++) visit(index);
    // Reading the clock costs more than a cheap call, so steps grow while they stay short.
    const now = performance.now();
    stepSize = now - stepStart < TIME_SLICE_MS / 100 ? Math.min(2 * stepSize, 128) : 1;
    stepStart = now;
    return index < count;
  }, signal);
}
