import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

// The second worker finds the addon loaded by a thread that has ended.
const program = new URL('import.mjs', import.meta.url);
await once(new Worker(program, { workerData: { isQuiet: true } }), 'exit');
new Worker(program);
