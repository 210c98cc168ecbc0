import { Redis } from 'ioredis';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { openShards, type Shards, type ShardWorker, startWorker } from '../../lib/bullmq/index.js';
import { archetypes, coreset, geometricMedian, kMedoids, medoid } from '../../lib/index.js';
import {
  createClusters,
  createTempDirectory,
  encodeNpy,
  formatCsv,
  splitRows,
} from '../io/stream/files.js';
import { createRandom, createRows, toTensor } from '../support/random.js';
import { hasRedis, startRedis } from '../support/redis.js';
import { expectNoCallKeys, matchError } from './support.js';

describe.skipIf(!hasRedis)('a call on shards (needs redis-server)', () => {
  const { directory: root, saveFile } = createTempDirectory();
  const rows = createClusters(70_000, 6);
  const memory = toTensor(rows, Float32Array);
  const logLines = [];
  let server: Awaited<ReturnType<typeof startRedis>>;
  let redis: Redis;
  let workers: ShardWorker[];
  let shards: Shards;

  function createShards(name, rows, cuts, options) {
    const paths = splitRows(rows, cuts).map((part, index) =>
      saveFile(`${name}-${index}.npy`, encodeNpy(part)),
    );
    return openShards(paths, { redis: server.url, ...options });
  }

  beforeAll(async () => {
    server = await startRedis();
    redis = new Redis(server.url);
    const options = { redis: server.url, root, threads: 1, log: (line) => logLines.push(line) };
    workers = [await startWorker(options), await startWorker(options)];
    shards = await createShards('main', rows, [1, 9000, 9001, 41_234], { rowsPerJob: 15_000 });
  });
  afterEach(async () => {
    await expectNoCallKeys(redis);
    expect(logLines.splice(0).filter((line) => !line.startsWith('a job failed'))).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all(workers.map((worker) => worker.close()));
    redis.disconnect();
    await server.stop();
  });

  async function expectSameMedoids(shards, memory, options) {
    const [result, expected] = [await medoid(shards, options), await medoid(memory, options)];
    expect(result.top.map(({ index }) => index)).toEqual(expected.top.map(({ index }) => index));
    expect(result.energy / expected.energy).toBeCloseTo(1, 11);
    expect(result.exact).toBe(true);
  }

  it.each(['euclidean', 'sqeuclidean', 'cosine', 'chebyshev'])('finds the %s medoids', (metric) =>
    expectSameMedoids(shards, memory, { metric, top: 3 }),
  );

  it('takes candidates and columns', () =>
    expectSameMedoids(shards, memory, { candidates: [5, 9000, 30_000, 69_999], columns: [4, 1] }));

  it.each([40, 150])('finds the medoid of points on a sphere in %i dimensions', async (width) => {
    const { normal } = createRandom(width);
    const sphere = createRows(2500, width, normal).map((row) => {
      const length = Math.hypot(...row);
      return row.map((value) => Math.fround(value / length));
    });
    await expectSameMedoids(
      await createShards('sphere', sphere, [999], { rowsPerJob: 900 }),
      sphere,
    );
  });

  it('finds the geometric median', async () => {
    const [result, expected] = [await geometricMedian(shards), await geometricMedian(memory)];
    expect(result.energy / expected.energy).toBeCloseTo(1, 8);
  });

  it.each(['absolute', 'sensitivity'])('draws the same %s coreset as in memory', async (method) => {
    const options = { size: 300, method, k: 4, seed: 7 };
    const [result, expected] = [await coreset(shards, options), await coreset(memory, options)];
    expect(result.indices).toEqual(expected.indices);
    expect(result.points).toEqual(expected.points);
    expect(result.weights[0] / expected.weights[0]).toBeCloseTo(1, 9);
  });

  it.each([{ k: 4 }, { k: 1 }, { k: 3, coreset: { size: 500 } }, { init: rows.slice(0, 3) }])(
    'fits archetypes as well as in memory: %#',
    async (options) => {
      const result = await archetypes(shards, options);
      expect(result.rss / (await archetypes(memory, options)).rss).toBeCloseTo(1, 2);
    },
  );

  it('fits archetypoids, refits and chooses k as in memory', async () => {
    for (const method of ['archetypes', 'archetypoids'] as const) {
      const options = { k: { min: 3, max: 4 }, method, bootstrap: 3, standardize: true };
      const result = await archetypes(shards, options);
      const expected = await archetypes(memory, options);
      expect([result.method, result.kReason]).toEqual([expected.method, expected.kReason]);
      expect(result.rss / expected.rss).toBeCloseTo(1, 2);
      const getDisplacements = ({ stability }) => stability.map(({ displacement }) => displacement);
      expect(getDisplacements(result)).toEqual(
        getDisplacements(expected).map((displacement) => expect.closeTo(displacement, 1)),
      );
    }
  });

  it.each([
    { k: 5 },
    { k: { min: 2, max: 3 }, metric: 'cosine' },
    { k: 4, metric: 'manhattan' },
    { k: 3, metric: 'haversine', columns: [0, 1] },
  ])('clusters as well as in memory: %j', async (options) => {
    const result = await kMedoids(shards, options);
    expect(result.loss / (await kMedoids(memory, options)).loss).toBeCloseTo(1, 2);
  });

  it('keeps fixed medoids', async () => {
    const options = { k: 5, fixed: [7, rows.length - 1] };
    const result = await kMedoids(shards, options);
    expect(result.medoids).toEqual(expect.arrayContaining(options.fixed));
    expect(result.loss / (await kMedoids(memory, options)).loss).toBeCloseTo(1, 2);
  });

  it('gives the same bits on one worker as on two', async () => {
    const options = { redis: server.url, queue: 'single' };
    await using _ = await startWorker({ ...options, root });
    const paths = shards.shards.map(({ path }) => path);
    const singleWorker = await openShards(paths, { ...options, rowsPerJob: 15_000 });
    expect(await archetypes(singleWorker, { k: 3 })).toEqual(await archetypes(shards, { k: 3 }));
  });

  it('isolates concurrent calls', async () => {
    const metrics = ['euclidean', 'sqeuclidean', 'cosine'];
    await Promise.all(metrics.map((metric) => expectSameMedoids(shards, memory, { metric })));
  });

  it('reads text by relative paths, with names and a column of weights', async () => {
    const records = rows
      .slice(0, 900)
      .map(([x, y], index) => [`row ${index}`, x, y, 1 + (index % 5) ** 3]);
    saveFile('a.csv', formatCsv(['name', 'x', 'y', 'w'], records.slice(0, 400)));
    saveFile(
      'b.csv',
      formatCsv(
        ['w', 'y', 'x', 'name'],
        records.slice(400).map((row) => row.toReversed()),
      ),
    );
    const text = await openShards(['a.csv', 'b.csv'], { redis: server.url, weights: 'w' });
    expect(text).toMatchObject({ shape: [900, 2], columns: ['x', 'y'] });
    const weights = records.map((row) => row[3]);
    const expected = await medoid(
      records.map((row) => row.slice(1, 3)),
      { weights },
    );
    expect((await medoid(text)).index).toBe(expected.index);
  });

  it('reports progress that never falls', async () => {
    const fractions = [];
    await archetypes(shards, { k: 3, onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  it('stops when it is cancelled, or when onProgress throws', async () => {
    const controller = new AbortController();
    const longFit = { k: 8, restarts: 1000 };
    const onProgress = ({ stage }) =>
      stage.startsWith('round') && controller.abort(new Error('cancelled'));
    const call = archetypes(shards, { ...longFit, signal: controller.signal, onProgress });
    await expect(call).rejects.toThrow('cancelled');
    const throwing = ({ stage }) =>
      stage.startsWith('round') && Promise.reject(new Error('callback failed'));
    await expect(archetypes(shards, { ...longFit, onProgress: throwing })).rejects.toThrow(
      'callback failed',
    );
  });

  it('names a bad value by its row among all shards', async () => {
    const damaged = rows.with(69_000, [0, 0, Number.NaN, 0, 0, 0]);
    const call = medoid(await createShards('nan', damaged, [20_000], { rowsPerJob: 9000 }));
    await expect(call).rejects.toMatchObject(matchError('ERR_NOT_FINITE', 'row 69000, column 2'));
  });

  it('refuses what needs memory', async () => {
    for (const options of [{ metric: 'manhattan' }, { weights: new Float64Array(70_000) }]) {
      await expect(medoid(shards, options)).rejects.toMatchObject(matchError('ERR_NEEDS_MEMORY'));
    }
    await expect(archetypes(shards, { k: 3, robust: true })).rejects.toMatchObject(
      matchError('ERR_NEEDS_MEMORY', 'robust'),
    );
  });
});
