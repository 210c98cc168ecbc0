import { AsyncLocalStorage } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { medoid } from '../../lib/index.js';
import { shapes } from '../algorithms/medoid/shapes.js';
import { createRandom } from '../support/random.js';

const data = Float64Array.from({ length: 4e6 }, createRandom(1).uniform);
const takeRows = (count) => ({ data: data.subarray(0, 2 * count), shape: [count, 2] });
/** Runs for minutes, unless it is stopped. */
const startLongJob = (options) => medoid(takeRows(2e6), { method: 'brute', ...options });

it('rejects with the reason of a signal that has already aborted', async () => {
  await expect(medoid([1, 2], { signal: AbortSignal.abort('why') })).rejects.toBe('why');
});

it('runs a tiny call inline, unless it is cancelled first', async () => {
  await setImmediate();
  expect(await Promise.race([medoid([0, 1, 5]), setImmediate('turned')])).toMatchObject({
    index: 1,
  });
  const controller = new AbortController();
  const call = medoid([0, 1, 5], { signal: controller.signal });
  controller.abort('late');
  await expect(call).rejects.toBe('late');
});

it('yields to the event loop during an unbounded chain of tiny calls', async () => {
  let hasTimerFired = false;
  setTimeout(() => (hasTimerFired = true), 5);
  while (!hasTimerFired) expect((await medoid([0, 1, 5])).index).toBe(1);
});

it('moves a call whose cost was underestimated off the event loop', async () => {
  // On a regular polygon every energy ties, so this takes a hundred times as long as is usual.
  const polygon = {
    data: Float64Array.from(shapes.polygon(null, 2000, 2).flat()),
    shape: [2000, 2],
  };
  await setImmediate();
  const call = medoid(polygon);
  for (let tick = 0; tick < 100; tick++) await null;
  expect(await Promise.race([call, 'still running'])).toBe('still running');
  expect(await call).toEqual(await medoid(polygon, { onProgress() {} }));
});

it('cancels running and queued calls through one listener', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [];
  await new Promise((onProgress) => {
    for (let i = 0; i < 300; i++) calls.push(startLongJob({ signal, onProgress }));
  });
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  controller.abort('stop');
  expect(new Set((await Promise.allSettled(calls)).map(({ reason }) => reason))).toEqual(
    new Set(['stop']),
  );
  expect(getEventListeners(signal, 'abort')).toHaveLength(0);
});

it('serves small calls and file reads while long calls fill every core', async () => {
  const controller = new AbortController();
  const longJobs = Array.from({ length: 300 }, () => startLongJob({ signal: controller.signal }));
  expect((await medoid([0, 1, 10])).index).toBe(1);
  expect((await medoid(takeRows(50_000))).exact).toBe(true);
  expect(await readFile(import.meta.filename, 'utf8')).toContain('fill every core');
  controller.abort();
  await Promise.allSettled(longJobs);
});

it('reports non-decreasing progress that ends at 1, in the async context of the caller', async () => {
  const storage = new AsyncLocalStorage();
  const reports = [];
  const onProgress = ({ fraction }) => reports.push([fraction, storage.getStore()]);
  await storage.run('request', () => medoid(takeRows(30_000), { method: 'brute', onProgress }));
  const fractions = reports.map(([fraction]) => fraction);
  expect(fractions.length).toBeGreaterThan(1);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(reports.at(-1)).toEqual([1, 'request']);
});

it('stops and rejects when onProgress throws or rejects', async () => {
  const failure = new Error('broken bar');
  const throwFailure = () => {
    throw failure;
  };
  await expect(startLongJob({ onProgress: throwFailure })).rejects.toBe(failure);
  await expect(startLongJob({ onProgress: async () => throwFailure() })).rejects.toBe(failure);
  await expect(medoid([1], { onProgress: throwFailure })).rejects.toBe(failure);
});

it('serves thousands of calls with a distance function at once', async () => {
  const distance = (a, b) => Math.abs(a - b);
  const results = await Promise.all(
    Array.from({ length: 2000 }, () => medoid([0, 1, 5], { distance })),
  );
  expect(new Set(results.map(({ index }) => index))).toEqual(new Set([1]));
});
