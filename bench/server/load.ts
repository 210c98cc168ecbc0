// Drives servers with clients that each wait for an answer, pause, and ask again.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, random } from '../index.js';
import type { Counts, Kind } from './jobs.js';
import type { ServerReport } from './server.js';

/** 256 clients. The medium and long ones never pause, so the cores are always full. */
const CLIENTS: Record<Kind, { count: number; pauseMs: number }> = {
  tiny: { count: 224, pauseMs: 500 },
  medium: { count: 24, pauseMs: 0 },
  long: { count: 8, pauseMs: 0 },
};
const WARM_UP_MS = 2000;
const MEASURED_MS = 15_000;

async function ask<Reply>(server: ChildProcess, message?: number): Promise<Reply> {
  if (message !== undefined) server.send(message);
  return (await once(server, 'message'))[0];
}

interface Tally {
  isOver: boolean;
  done: Counts;
  lastAnswer: number;
  tinyLatencies: RecordableHistogram;
}

/** A bare socket, so that the clients take as little as possible of the cores under test. */
async function runClient(port: number, kind: Kind, seed: number, tally: Tally): Promise<void> {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true });
  const next = random(seed);
  const { pauseMs } = CLIENTS[kind];
  for (;;) {
    if (pauseMs) await sleep(2 * pauseMs * next());
    if (tally.isOver) break;
    const start = process.hrtime.bigint();
    socket.write(`GET /${kind} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    await once(socket, 'data');
    if (kind === 'tiny') tally.tinyLatencies.record(process.hrtime.bigint() - start);
    tally.done[kind]++;
    tally.lastAnswer = performance.now();
  }
  socket.end();
}

export async function underLoad(processes: number): Promise<Answer> {
  const servers = Array.from({ length: processes }, () =>
    fork(new URL('server.ts', import.meta.url)),
  );
  const ports = await Promise.all(servers.map((server) => ask<number>(server)));
  const before = await ask<Counts>(servers[0], 0);

  const kinds = Object.keys(CLIENTS) as Kind[];
  const start = performance.now();
  const done = { tiny: 0, medium: 0, long: 0 };
  const tally: Tally = { isOver: false, done, lastAnswer: start, tinyLatencies: createHistogram() };
  const clients = kinds
    .flatMap((kind) => Array<Kind>(CLIENTS[kind].count).fill(kind))
    .map((kind, at) => runClient(ports[at % processes], kind, at, tally));
  await sleep(WARM_UP_MS);
  tally.tinyLatencies.reset();
  const reports = await Promise.all(
    servers.map((server) => ask<ServerReport>(server, MEASURED_MS)),
  );
  // Throughput runs until the last answer, so that no job is counted in part.
  tally.isOver = true;
  await Promise.all(clients);
  // Timed on both sides of the load, since a machine's speed drifts.
  const after = await ask<Counts>(servers[0], 0);
  const alone = (kind: Kind): number => (before[kind] + after[kind]) / 2;
  for (const server of servers) server.disconnect();

  const worst = (of: (report: ServerReport) => number): number =>
    Number(Math.max(...reports.map(of)).toFixed(1));
  const backToBackMs = 1000 * kinds.reduce((sum, kind) => sum + done[kind] * alone(kind), 0);
  return {
    'loop delay p99, ms': worst(({ loopDelay }) => loopDelay),
    'fs.stat p99, ms': worst(({ fileCall }) => fileCall),
    'tiny job p99, ms': Number((tally.tinyLatencies.percentile(99) / 1e6).toFixed(1)),
    'throughput, % of back to back': Math.round((100 * backToBackMs) / (tally.lastAnswer - start)),
    'tiny, medium, long done': Object.values(done).join(', '),
    'ms each, alone': kinds.map((kind) => Number((1000 * alone(kind)).toPrecision(2))).join(', '),
  };
}
