import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openShards } from '../../lib/bullmq/index.js';
import { medoid } from '../../lib/index.js';
import { startTestRedis } from '../bullmq/support.js';
import { createCertificates, hasRedis } from '../support/redis.js';
import { createCli, MAIN } from './support.js';

const { directory, run } = createCli({ 'a.csv': 'x\n0.5\n1\n', 'b.csv': 'x\n10\n' });

describe('exemplars worker', () => {
  it('assumes no server', () => {
    const { status, stderr } = run('worker --root .', { env: { ...process.env, REDIS_URL: '' } });
    expect([status, stderr]).toEqual([2, expect.stringContaining('--redis is required')]);
  });

  it('names a certificate file that it cannot read', () => {
    const { status, stderr } = run('worker --root . --redis rediss://127.0.0.1:1 --tls-ca no.pem');
    expect([status, stderr]).toEqual([1, expect.stringContaining('no.pem')]);
  });
});

describe.runIf(hasRedis)('exemplars worker (needs redis-server)', () => {
  async function spawnWorker(...flags) {
    const worker = spawn(process.execPath, [MAIN, 'worker', '--root', directory, ...flags]);
    onTestFinished(() => void worker.kill('SIGKILL'));
    expect(`${await once(worker.stderr, 'data')}`).toMatch(/^Ready/);
    return worker;
  }

  async function expectCleanExit(worker) {
    worker.kill('SIGTERM');
    expect(await once(worker, 'exit')).toEqual([0, null]);
  }

  async function expectCorrectMedoid(options) {
    expect((await medoid(await openShards(['a.csv', 'b.csv'], options))).index).toBe(1);
  }

  it('serves a call under an ACL without INFO, and exits on SIGTERM', async () => {
    const server = await startTestRedis(...'--user app on >horse ~* +@all -@dangerous'.split(' '));
    const redis = server.url.replace('//', '//app:horse@');
    const worker = await spawnWorker('--redis', redis);
    await expectCorrectMedoid({ redis });
    await expectCleanExit(worker);
  });

  it('serves a call over TLS with a client certificate', async () => {
    const { server, client, settings } = createCertificates(directory);
    const { url: redis } = await startTestRedis(...settings);
    await spawnWorker(
      ...['--redis', redis, '--tls-servername', 'localhost', '--tls-ca', server.cert],
      ...['--tls-cert', client.cert, '--tls-key', client.key],
    );
    const [ca, cert, key] = [server.cert, client.cert, client.key].map((path) =>
      readFileSync(path),
    );
    await expectCorrectMedoid({ redis, tls: { ca, cert, key, servername: 'localhost' } });
  });

  it.each(['SIGKILL', 'SIGSTOP'])('exits on SIGTERM after Redis got %s', async (signal) => {
    const { url, pid } = await startTestRedis();
    const worker = await spawnWorker('--redis', url);
    process.kill(pid, signal);
    await expectCleanExit(worker);
  });

  it('does not print "Ready" if it cannot take jobs', async () => {
    const { url } = await startTestRedis(
      ...'--user default on nopass ~* +@all -@scripting'.split(' '),
    );
    const { status, stderr } = run(`worker --root . --redis ${url}`);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^exemplars: .*NOPERM.*\n$/)]);
  });
});
