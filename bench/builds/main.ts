// Compares the release's musl and glibc binaries, after `npm run release`. Both run at once on one
// core and report CPU time, so that a change in the machine's speed affects both alike.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { HOSTS } from '../../scripts/hosts.js';
import { root } from '../../scripts/run.js';
import { formatSeconds, markdownTable } from '../index.js';
import { JOBS } from './jobs.js';

const DURATION_MS = 15_000;

function startChild(host: string, target: string, job: string): ChildProcess {
  const script = join(import.meta.dirname, 'child.ts');
  const child = spawn(
    'taskset',
    ['-c', '0', ...HOSTS[host]().command, '--import=tsx', script, job],
    {
      env: { ...process.env, EXEMPLARS_BINARIES: join(root, 'prebuilds', target) },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    },
  );
  return child.once('exit', (status) => status === 0 || process.exit(1));
}

function receiveMessages(children: ChildProcess[]): Promise<number[]> {
  return Promise.all(children.map(async (child) => (await once(child, 'message'))[0]));
}

const rows: string[][] = [];
for (const job of Object.keys(JOBS)) {
  const children = [
    startChild('node-22', 'linux-x64', job),
    startChild('musl', 'linuxmusl-x64', job),
  ];
  await receiveMessages(children);
  for (const child of children) child.send(Date.now() + DURATION_MS);
  const [glibc, musl] = await receiveMessages(children);
  rows.push([job, formatSeconds(glibc), formatSeconds(musl), (musl / glibc).toFixed(2)]);
}
console.log(markdownTable(['job', 'glibc, GCC', 'musl, zig', 'ratio'], rows));
