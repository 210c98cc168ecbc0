import { expect, test } from 'vitest';
import { runProgram } from './program.js';

/** Each thread of the team must have started, so the program runs a job that uses them all. */
const PROGRAM = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { execSync } = require('node:child_process');
  const parseCpus = (status) => /Cpus_allowed_list:\\s*(\\S+)/.exec(status)[1];
  const listThreads = () => readdirSync('/proc/self/task');
  const initialThreadCount = listThreads().length;
  await exemplars.medoid(points(3000, 8), { method: 'brute' });
  const teamSize = listThreads().length - initialThreadCount;
  const worker = startWorker("require('node:worker_threads').parentPort.postMessage(0); setInterval(() => {}, 1000)");
  await require('node:events').once(worker, 'message');
  const statuses = listThreads().map((id) => readFileSync('/proc/self/task/' + id + '/status', 'utf8'));
  statuses.push(execSync('cat /proc/self/status', { encoding: 'utf8' }));
  await worker.terminate();
  return { cpuLists: [...new Set(statuses.map(parseCpus))], teamSize };`;

test
  .runIf(process.platform === 'linux')
  .each([
    { OMP_PROC_BIND: 'true' },
    { OMP_PLACES: 'threads', OMP_PROC_BIND: 'master', OMP_DYNAMIC: 'true' },
    { GOMP_CPU_AFFINITY: '0' },
  ])('%j changes neither the affinity of any thread or child, nor the team size', (env) => {
  const expected = runProgram(PROGRAM);
  expect(expected.cpuLists).toHaveLength(1);
  expect(runProgram(PROGRAM, { env })).toEqual(expected);
});
