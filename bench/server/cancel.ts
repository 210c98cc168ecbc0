// How soon a cancelled call rejects, and how soon it gives its threads back.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../index.js';

/** Cancellations, spread over the call's whole run so that they meet every phase. */
const TRIALS = 8;
/** Of a call that runs longer, only this much is probed. */
const LONGEST_RUN_MS = 3000;
const SETTLE_MS = 120;

export async function cancellation(
  call: (signal: AbortSignal) => Promise<unknown>,
): Promise<Answer> {
  const start = performance.now();
  await call(AbortSignal.timeout(LONGEST_RUN_MS)).catch(() => {});
  const duration = performance.now() - start;
  await sleep(SETTLE_MS);

  let rejection = 0;
  let work = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const controller = new AbortController();
    const ended = call(controller.signal).catch(() => {});
    await sleep((duration * (trial + 0.5)) / TRIALS);
    const [aborted, usage] = [performance.now(), process.cpuUsage()];
    controller.abort();
    await ended;
    rejection = Math.max(rejection, performance.now() - aborted);
    await sleep(SETTLE_MS);
    const { user, system } = process.cpuUsage(usage);
    work = Math.max(work, (user + system) / 1000);
  }
  return {
    'rejects within, ms': Number(rejection.toFixed(1)),
    'CPU used afterwards, ms': Math.round(work),
  };
}
