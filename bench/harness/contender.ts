// The process of one JavaScript contender. contest.ts describes what it says and is told.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { loadInput } from './input.js';
import type { Suite } from './suite.js';

const job = JSON.parse(process.argv[2]);
const orders = createInterface(process.stdin)[Symbol.asyncIterator]();
const say = (message: object): number => writeSync(3, `${JSON.stringify(message)}\n`);

async function time<T>(work: () => T | Promise<T>): Promise<T> {
  let result: T | undefined;
  gc?.();
  say({});
  for (;;) {
    const calls = Number((await orders.next()).value);
    if (!calls) return result as T;
    result = undefined;
    const start = performance.now();
    for (let call = 0; call < calls; call++) result = await work();
    say({ seconds: (performance.now() - start) / 1000 });
  }
}

const { cases }: Suite = await import(job.suite);
const contender = cases.find(({ name }) => name === job.case)?.contenders[job.contender];
if (typeof contender !== 'function') throw new Error(`${job.case} has no ${job.contender}`);
const { threads, earlier } = job;
say({ answer: await contender(loadInput(job.input), { threads, earlier, time }) });
process.exit();
