// A plain HTTP server that runs one job for each request, and watches its own event loop.
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createHistogram, monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counts, JOBS, type Kind } from './jobs.js';

export interface ServerReport {
  /** 99th percentiles, in milliseconds. */
  loopDelay: number;
  fileCall: number;
}

const CALIBRATION_MS: Counts = { tiny: 200, medium: 1500, long: 2000 };

/** Each kind's time when it has the machine to itself, one call after another. */
async function backToBack(): Promise<Counts> {
  const seconds = { tiny: 0, medium: 0, long: 0 };
  for (const kind of Object.keys(JOBS) as Kind[]) {
    await JOBS[kind]();
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < CALIBRATION_MS[kind] || calls < 3; calls++)
      await JOBS[kind]();
    seconds[kind] = (performance.now() - start) / 1000 / calls;
  }
  return seconds;
}

async function watch(milliseconds: number): Promise<ServerReport> {
  const loop = monitorEventLoopDelay({ resolution: 1 });
  const files = createHistogram();

  loop.enable();
  const start = performance.now();
  while (performance.now() - start < milliseconds) {
    const before = process.hrtime.bigint();
    await stat('.');
    files.record(process.hrtime.bigint() - before);
    await sleep(10);
  }
  loop.disable();
  return { loopDelay: loop.percentile(99) / 1e6, fileCall: files.percentile(99) / 1e6 };
}

const server = createServer(async (request, response) => {
  const kind = request.url?.slice(1) as Kind;
  await JOBS[kind]();
  response.end();
});
server.keepAliveTimeout = 0;
await once(server.listen(0, '127.0.0.1'), 'listening');

// Told a duration, it watches itself for that long. Told 0, it calibrates.
process.on('message', async (milliseconds: number) => {
  process.send?.(await (milliseconds ? watch(milliseconds) : backToBack()));
});
process.on('disconnect', () => process.exit());
process.send?.((server.address() as AddressInfo).port);
