export type { QueueOptions, TlsOptions } from './options.js';
export { openShards, type ShardOptions, type Shards } from './shards.js';
export { type ShardWorker, startWorker, type WorkerOptions } from './worker.js';
