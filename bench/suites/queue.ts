// The memory of calls that wait for a thread.
import { setTimeout as sleep } from 'node:timers/promises';
import { kMedoids, medoid } from 'exemplars';
import { benchCase, blobs, type Contender, type Points, toRows } from '../index.js';

const CALL_COUNT = 40_000;

type Call = (signal: AbortSignal) => Promise<unknown>;

function measureQueue(createCall: (points: Points) => Call): Contender<{ points: Points }> {
  return async ({ points }) => {
    const call = createCall(points);
    const controller = new AbortController();
    const initialBytes = process.memoryUsage.rss();
    const calls = Array.from({ length: CALL_COUNT }, () => call(controller.signal));
    await sleep(200);
    const addedBytes = process.memoryUsage.rss() - initialBytes;
    controller.abort();
    await Promise.allSettled(calls);
    return { 'added memory, MB': Math.round(addedBytes / 1e6) };
  };
}

export const cases = [
  benchCase({
    name: '40,000 queued calls on one input of 20,000 × 2',
    input: () => ({ points: blobs(20_000, 2, 5) }),
    contenders: {
      'kMedoids, in place': measureQueue(
        (points) => (signal) => kMedoids(points, { k: 5, signal }),
      ),
      'medoid, arrays': measureQueue((points) => {
        const rows = toRows(points);
        return (signal) => medoid(rows, { signal });
      }),
    },
  }),
];
