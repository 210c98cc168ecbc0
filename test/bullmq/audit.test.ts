import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openShards, startWorker } from '../../lib/bullmq/index.js';
import { createTempDirectory, matchError } from '../io/support.js';
import { hasRedis, startRedis } from '../support/redis.js';

describe.skipIf(!hasRedis)('the check of columns over all shards (needs redis-server)', () => {
  const { directory: root, saveFile } = createTempDirectory();
  let server: Awaited<ReturnType<typeof startRedis>>;
  let worker: Awaited<ReturnType<typeof startWorker>>;

  beforeAll(async () => {
    server = await startRedis();
    worker = await startWorker({ redis: server.url, root, threads: 1 });
  });
  afterAll(async () => {
    await worker.close();
    await server.stop();
  });

  /** Three shards of 20 rows, with the column `name` beside one of small integers. */
  function openWithColumn(name, getCell) {
    const lines = Array.from({ length: 60 }, (_, row) => `${getCell(row)},${row % 7}`);
    const paths = [0, 20, 40].map((start) =>
      saveFile(`${name}-${start}.csv`, [`${name},a`, ...lines.slice(start, start + 20)].join('\n')),
    );
    return openShards(paths, { redis: server.url });
  }

  it.each([
    ['v', (row) => (row === 25 || row === 45 ? -999 : row % 5), /-999 is repeated/],
    ['late', (row) => (row < 20 ? '' : 1.5), /"late" is empty at first/],
    ['customer', (row) => 1000 * Math.floor(row / 20), /"customer" looks like an id/],
  ])('rejects what only later shards show: %s', async (name, getCell, message) => {
    await expect(openWithColumn(name, getCell)).rejects.toMatchObject(
      matchError('ERR_AMBIGUOUS', message),
    );
  });

  it('accepts a column that looks like an id in the first shard alone', async () => {
    const shards = await openWithColumn('mass', (row) => (row < 20 ? 101 * row : (row * 37) % 500));
    expect([shards.shape, shards.layout.dominantColumn.name]).toEqual([[60, 2], 'mass']);
  });
});
