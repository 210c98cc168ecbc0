import { afterEach, expect, test, vi } from 'vitest';
import { Deferred, forEachRange } from '../../lib/async/steps.js';
import {
  forEachIndexYielding,
  forEachRangeYielding,
  yieldToEventLoop,
} from '../../lib/async/yield.js';

afterEach(() => vi.restoreAllMocks());

/** Every read of the clock ends a time slice. */
function useFastClock() {
  let time = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (time += 10));
}

const visitRange = (visit) => (begin, end) => {
  for (let index = begin; index < end; index++) visit(index);
};
const loops = Object.entries({
  range: (count, visit, signal) => forEachRangeYielding(count, 5000, visitRange(visit), signal),
  index: forEachIndexYielding,
});

test.each(loops)('the %s loop visits each index once, in order', async (_, loop) => {
  for (const count of [0, 1, 4, 5, 1000]) {
    const visited = [];
    await loop(count, (index) => visited.push(index));
    expect(visited).toEqual([...Array(count).keys()]);
  }
});

test.each(loops)('the %s loop yields, and stops once its signal aborts', async (_, loop) => {
  useFastClock();
  const controller = new AbortController();
  let visitCount = 0;
  const visit = () => visitCount++ === 0 && setImmediate(() => controller.abort('aborted'));
  await expect(loop(1000, visit, controller.signal)).rejects.toBe('aborted');
  expect(visitCount).toBeLessThan(10);
});

test('concurrent computations share one time slice in each iteration of the event loop', async () => {
  let iteration = 0;
  let timer = setImmediate(function countIteration() {
    iteration++;
    timer = setImmediate(countIteration);
  });
  const waits = Array.from({ length: 5 }, () => yieldToEventLoop().then(() => iteration));
  expect(new Set(await Promise.all(waits)).size).toBe(5);
  clearImmediate(timer);
});

test('Deferred runs each step once, even if getSync interrupts getAsync', async () => {
  useFastClock();
  function* countItems() {
    let itemCount = 0;
    yield* forEachRange(50_000, (begin, end) => (itemCount += end - begin));
    return itemCount;
  }
  const deferred = new Deferred(countItems());
  const promise = deferred.getAsync();
  expect([deferred.getSync(), await promise]).toEqual([50_000, 50_000]);
});
