import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';

/** What each program starts with, in the main thread and in its workers. */
const PRELUDE = `
  const exemplars = require('exemplars');
  const { Worker, isMainThread } = require('node:worker_threads');
  const { setTimeout: sleep } = require('node:timers/promises');
  const fillValues = (data) => {
    for (let i = 0; i < data.length; i++) data[i] = 1 + ((Math.imul(i * i + 1, 2654435761) >>> 8) % 80021) / 1000;
    return data;
  };
  const points = (n, d, data = new Float64Array(n * d)) => ({ data: fillValues(data), shape: [n, d] });
  const limitFreeMemory = (bytes) => {
    Object.assign(require('node:os'), { freemem: () => bytes, totalmem: () => process.memoryUsage.rss() + bytes });
    require('node:module').syncBuiltinESMExports();
  };
  const waitForStart = (call) => new Promise((onProgress) => call({ onProgress }));
`;

/**
 * Runs the body of an async function in a process of its own, which must exit cleanly and by
 * itself. Returns what the body returns. `startWorker(code)` starts a worker with the same prelude.
 */
export function runProgram(body, { env = {}, addressSpaceKb = undefined } = {}) {
  const source = `${PRELUDE}
    const startWorker = (code) => new Worker(${JSON.stringify(PRELUDE)} + code, { eval: true });
    (async () => { ${body} })().then((value) => console.log(JSON.stringify(value ?? null)));`;
  const node = [process.execPath, '--expose-gc', '--input-type=commonjs', '-e', source];
  const [command, ...args] = addressSpaceKb
    ? ['sh', '-c', `ulimit -v ${addressSpaceKb} && exec "$@"`, 'sh', ...node]
    : node;
  const { status, signal, stdout, stderr } = spawnSync(command, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    timeout: 110_000,
  });
  expect({ status, signal }, stderr).toEqual({ status: 0, signal: null });
  return JSON.parse(stdout || 'null');
}
