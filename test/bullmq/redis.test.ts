import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openShards, startWorker } from '../../lib/bullmq/index.js';
import { archetypes, medoid } from '../../lib/index.js';
import { createClusters, createTempDirectory, encodeNpy } from '../io/stream/files.js';
import { createCertificates, findFreePort, hasRedis } from '../support/redis.js';
import { createClient, matchError, startTestRedis, startTestWorker, waitUntil } from './support.js';

const { directory: root, saveFile } = createTempDirectory();
const rows = createClusters(20_000, 8);
const path = saveFile('points.npy', encodeNpy(rows));

const countSockets = () =>
  process.getActiveResourcesInfo().filter((type) => type === 'TCPSocketWrap').length;

/** Both a caller and a worker must reject, with no password in the error and no socket left open. */
async function expectStartToFail(options, expected) {
  const socketCount = countSockets();
  for (const start of [() => openShards(path, options), () => startWorker({ ...options, root })]) {
    const error = await start().catch((error) => error);
    expect(error).toMatchObject(expected);
    expect(inspect(error, { depth: null, showHidden: true })).not.toMatch(/horse|PRIVATE KEY/);
  }
  await waitUntil(() => expect(countSockets()).toBeLessThanOrEqual(socketCount));
}

async function expectCorrectMedoid(options) {
  const shards = await openShards(path, options);
  expect((await medoid(shards)).index).toBe((await medoid(rows)).index);
}

/** Starts a server whose user `app` has every permission except those that `rules` take away. */
async function startRedisWithAcl(rules) {
  const server = await startTestRedis('--user', ...`app on >horse ~* +@all ${rules}`.split(' '));
  return { admin: createClient(server.url), redis: server.url.replace('//', '//app:horse@') };
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

describe.skipIf(!hasRedis)('a connection to Redis (needs redis-server)', () => {
  it('works silently under an ACL without INFO', async () => {
    const { redis } = await startRedisWithAcl(
      '-@dangerous resetchannels resetkeys ~bull:exemplars:*',
    );
    const [log, warn] = [vi.fn(), vi.spyOn(console, 'warn')];
    onTestFinished(() => warn.mockRestore());
    await startTestWorker({ redis, root, log });
    await expectCorrectMedoid({ redis });
    expect([...log.mock.calls, ...warn.mock.calls]).toEqual([]);
  });

  it.each(['-@scripting', '-@write', 'resetkeys ~other:*'])(
    'fails to start under the ACL rule %s',
    async (rules) => {
      const { admin, redis } = await startRedisWithAcl(rules);
      await admin.ping();
      await expectStartToFail({ redis }, matchError('ERR_REDIS', 'NOPERM'));
    },
  );

  it('does not start a worker that may not wait for jobs', async () => {
    const { redis } = await startRedisWithAcl('-@blocking');
    await expect(startWorker({ redis, root })).rejects.toMatchObject(
      matchError('ERR_REDIS', 'bzpopmin'),
    );
  });

  it.each([false, true])('refuses Redis Cluster, with slots assigned: %s', async (hasSlots) => {
    const { url } = await startTestRedis(
      ...['--cluster-enabled', 'yes', '--cluster-port', `${await findFreePort()}`],
      ...['--cluster-config-file', join(root, `nodes-${hasSlots}.conf`)],
    );
    const admin = createClient(url);
    await (hasSlots ? admin.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383) : admin.ping());
    await expectStartToFail({ redis: url }, matchError('ERR_REDIS', 'Cluster is not supported'));
  });

  it('fails to start on a replica, a missing database, or a server out of connections', async () => {
    const { url } = await startTestRedis();
    const admin = createClient(url);
    await admin.ping();
    await expectStartToFail({ redis: `${url}/99` }, matchError('ERR_REDIS', 'DB index'));
    await admin.replicaof('127.0.0.1', (await startTestRedis('--requirepass', 'other')).port);
    await expectStartToFail({ redis: url }, matchError('ERR_REDIS', 'READONLY'));
    await admin.replicaof('NO', 'ONE');
    // Enough for the first connection of a caller or worker, but not for its second.
    await admin.config('SET', 'maxclients', 2);
    await expectStartToFail({ redis: url }, matchError('ERR_REDIS'));
  });

  it('rejects URL parameters that would reconfigure the client', async () => {
    const { url } = await startTestRedis('--requirepass', 'horse');
    for (const parameter of ['keyPrefix=app:', 'maxRetriesPerRequest=3', 'horse']) {
      const redis = `${url}?password=horse&${parameter}`;
      await expectStartToFail({ redis }, matchError('ERR_INVALID_OPTION', 'set queue'));
    }
    const redis = `${url}?password=horse&family=4&db=2`;
    await startTestWorker({ redis, root });
    await expectCorrectMedoid({ redis });
  });

  it('follows a failover in the middle of a call', async () => {
    const [primary, standby] = [await startTestRedis(), await startTestRedis('--dir', root)];
    // Like a DNS name, the proxy sends only new connections to the new primary.
    let target = primary;
    const proxy = createServer({ noDelay: true }, (socket) => {
      const upstream = connect({ port: target.port, host: '127.0.0.1', noDelay: true });
      socket.pipe(upstream).pipe(socket);
      socket.on('error', () => upstream.destroy());
      upstream.on('error', () => socket.destroy());
    });
    const redis = `redis://127.0.0.1:${await listen(proxy)}`;
    await startTestWorker({ redis, root });
    const shards = await openShards(path, { redis, rowsPerJob: 2000 });
    const expected = await archetypes(shards, { k: 3 });
    const admin = createClient(primary.url);
    const call = archetypes(shards, { k: 3 });
    await waitUntil(async () => expect(await admin.llen('bull:exemplars:wait')).toBeGreaterThan(2));
    await admin.replicaof('127.0.0.1', (await startTestRedis('--requirepass', 'other')).port);
    target = standby;
    expect(await call).toEqual(expected);
  });

  it('backs off and logs once while an error persists, then recovers', async () => {
    const { admin, redis } = await startRedisWithAcl('resetchannels');
    const lines = [];
    await startTestWorker({ redis, root, log: (line) => lines.push(line) });
    const shards = await openShards(path, { redis, rowsPerJob: 1000 });
    const call = archetypes(shards, { k: 3, restarts: 1000 }).catch((error) => error);
    await waitUntil(async () => expect(await admin.llen('bull:exemplars:wait')).toBeGreaterThan(5));
    await admin.acl('SETUSER', 'app', '-@scripting');
    expect(await call).toMatchObject(matchError('ERR_REDIS', 'NOPERM'));
    await waitUntil(() => expect(lines.join()).toContain('NOPERM'));
    await admin.config('RESETSTAT');
    const startTime = performance.now();
    await sleep(1000);
    const errorCount = Number(/total_error_replies:(\d+)/.exec(await admin.info('stats'))[1]);
    expect(errorCount).toBeLessThan((performance.now() - startTime) / 20);
    expect(lines).toEqual([...new Set(lines)]);
    await admin.acl('SETUSER', 'app', '+@scripting');
    await expectCorrectMedoid({ redis });
  });

  it('names maxmemory when Redis is full', async () => {
    const { url: redis } = await startTestRedis();
    await startTestWorker({ redis, root });
    const shards = await openShards(path, { redis, rowsPerJob: 1000 });
    const admin = createClient(redis);
    const expected = matchError('ERR_REDIS', 'maxmemory');
    const call = archetypes(shards, { k: 3, restarts: 1000 }).catch((error) => error);
    await waitUntil(async () => expect(await admin.llen('bull:exemplars:wait')).toBeGreaterThan(5));
    await admin.config('SET', 'maxmemory', 1);
    expect(await call).toMatchObject(expected);
    await expectStartToFail({ redis }, expected);
    await admin.config('SET', 'maxmemory', 0);
    await expectCorrectMedoid({ redis });
  });

  describe('over TLS', () => {
    function readCertificates() {
      const { server, client, settings } = createCertificates(root);
      const [ca, serverKey] = [readFileSync(server.cert), readFileSync(server.key)];
      const [cert, key] = [readFileSync(client.cert, 'utf8'), readFileSync(client.key, 'utf8')];
      return { ca, serverKey, cert, key, settings };
    }

    it('takes a CA, a client certificate and a server name', async () => {
      const { ca, cert, key, settings } = readCertificates();
      const { url: redis } = await startTestRedis(...settings);
      const tls = { ca, cert, key, servername: 'localhost' };
      for (const [change, expected] of [
        [{ ca: undefined }, matchError('ERR_REDIS', 'self-signed')],
        [{ servername: undefined }, matchError('ERR_REDIS', 'altnames')],
        [{ cert: undefined, key: undefined }, matchError('ERR_REDIS')],
        [{ key: undefined }, matchError('ERR_INVALID_OPTION', 'tls.key')],
        [{ key: key.slice(0, 60) }, matchError('ERR_INVALID_OPTION', 'tls')],
        [{ ca: 'horse.pem' }, matchError('ERR_INVALID_OPTION', 'tls.ca')],
      ]) {
        await expectStartToFail({ redis, tls: { ...tls, ...change } }, expected);
      }
      const plain = redis.replace('rediss', 'redis');
      await expectStartToFail({ redis: plain, tls }, matchError('ERR_INVALID_OPTION', 'rediss://'));
      await expectStartToFail({ redis: plain }, matchError('ERR_REDIS'));
      await startTestWorker({ redis, tls, root });
      await expectCorrectMedoid({ redis, tls });
    });

    it.each(['rediss', 'REDISS'])('sends the host of a %s URL as server name', async (scheme) => {
      const { ca, serverKey } = readCertificates();
      const serverNames = new Set();
      const SNICallback = (name, callback) => callback(null, void serverNames.add(name));
      const port = await listen(createTlsServer({ cert: ca, key: serverKey, SNICallback }));
      const redis = `${scheme}://localhost:${port}?family=4`;
      await expectStartToFail({ redis }, matchError('ERR_REDIS', 'self-signed'));
      expect([...serverNames]).toEqual(['localhost']);
    });
  });
});
