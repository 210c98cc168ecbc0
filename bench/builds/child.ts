// Times one job in one build, from the parent's message until the time that it holds.
import { once } from 'node:events';
import { JOBS } from './jobs.js';

const call = await JOBS[process.argv[2]]();
await call();
process.send?.('ready');
const [endTime] = await once(process, 'message');
const samples: number[] = [];
do {
  const start = process.cpuUsage();
  await call();
  const { user, system } = process.cpuUsage(start);
  samples.push((user + system) / 1e6);
} while (Date.now() < Number(endTime));
process.send?.(samples.sort((a, b) => a - b)[samples.length >> 1], () => process.disconnect());
