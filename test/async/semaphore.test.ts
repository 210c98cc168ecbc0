import { getEventListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Semaphore } from '../../lib/async/semaphore.js';
import { createRandom } from '../support/random.js';

test.each([1, 2, 5])('%i permits survive failures and cancellations, in order', async (permits) => {
  const random = createRandom(permits);
  const semaphore = new Semaphore(permits);
  for (let round = 0; round < 3; round++) {
    const controller = new AbortController();
    const { signal } = controller;
    const startOrder = [];
    let [runningCount, maxRunningCount] = [0, 0];
    const runTask = async (index) => {
      startOrder.push(index);
      maxRunningCount = Math.max(maxRunningCount, ++runningCount);
      for (let ticks = random.nextInt(3); ticks >= 0; ticks--) await setImmediate();
      runningCount--;
      if (index % 4 === 0) throw new Error('failed');
    };
    const indices = [...Array(30).keys()];
    const isCancelled = (index) => index >= permits && index % 3 === 0;
    const calls = indices.map((index) =>
      semaphore.run(() => runTask(index), isCancelled(index) ? signal : undefined),
    );
    controller.abort('aborted');
    const outcomes = await Promise.allSettled(calls);
    expect(indices.filter((index) => outcomes[index].reason === 'aborted')).toEqual(
      indices.filter(isCancelled),
    );
    expect(startOrder).toEqual(indices.filter((index) => !isCancelled(index)));
    expect(maxRunningCount).toBe(permits);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  }
});
