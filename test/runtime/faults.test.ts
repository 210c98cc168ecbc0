import { describe, expect, it } from 'vitest';
import { runProgram } from './program.js';

const hasProcFiles = process.platform === 'linux';

describe('a call still gives its result when its buffer is', () => {
  // The rows are few enough to search quickly, in a buffer large enough to be unmapped when freed.
  const mutateDuringCall = (buffer, mutation) =>
    runProgram(`
      let buffer = ${buffer};
      let input = points(40000, 2, new Float64Array(buffer, 0, 80000));
      const expected = await exemplars.medoid(input);
      let call;
      await waitForStart((options) => (call = exemplars.medoid(input, { ...options, method: 'brute', threads: 1 })));
      ${mutation};
      buffer = input = undefined;
      gc(), await sleep(1), gc();
      return (await call).index === expected.index;`);

  it('transferred', () => {
    expect(
      mutateDuringCall('new ArrayBuffer(64e6)', 'structuredClone(buffer, { transfer: [buffer] })'),
    ).toBe(true);
  });

  it('detached by a byte stream', () => {
    const detach = `await new ReadableStream({ type: 'bytes', start: (c) => c.enqueue(new Uint8Array(buffer)) }).cancel()`;
    expect(mutateDuringCall('new ArrayBuffer(64e6)', detach)).toBe(true);
  });

  it('resized', () => {
    expect(
      mutateDuringCall('new ArrayBuffer(64e6, { maxByteLength: 64e6 })', 'buffer.resize(0)'),
    ).toBe(true);
  });
});

it('ends every call whose rows and weights are overwritten as it runs', () => {
  const outcomes = runProgram(`
    const { medoid, groupMedoids, geometricMedian, kMedoids, coreset, archetypes } = exemplars;
    const labels = Int32Array.from({ length: 3000 }, (_, row) => row % 7);
    const metrics = ['euclidean', 'cosine', 'manhattan', 'chebyshev', 'hamming'];
    const calls = [
      ...metrics.map((metric) => (input, options) => medoid(input, { ...options, metric })),
      ...['trimed', 'brute', 'toprank', 'rand'].map((method) => (input, options) => medoid(input, { ...options, method })),
      (input, options) => groupMedoids(input, labels, options),
      (input, options) => geometricMedian(input, options),
      ...['auto', 'trikmeds'].map((method) => (input, options) => kMedoids(input, { ...options, k: 5, method })),
      ...['absolute', 'sensitivity'].map((method) => (input, options) =>
        coreset(input, { ...options, size: 99, method, k: method === 'sensitivity' ? 3 : undefined })),
      (input, options) => archetypes(input, { ...options, k: 4 }),
      ...[{ k: 5, method: 'maxmin' }, { radius: 1e-3 }, { k: 2, fixed: [0] }].map((query) => (input, options) =>
        exemplars.selectExemplars(input, { ...options, ...query })),
    ];
    const invalidValues = [NaN, Infinity, -1e308, 0, 1e-320];
    const outcomes = new Set();
    for (const call of calls) {
      for (let round = 0; round < 20; round++) {
        const isWide = round >= 15;
        const input = points(3000, isWide ? 40 : [1, 3, 20][round % 3]);
        const weights = new Float64Array(3000).fill(1);
        const running = call(input, { weights, threads: 1 }).then(() => 'done', (error) => error.code);
        for (let tick = 0; tick < 20; tick++) await null;
        for (const end = performance.now() + 0.02 * 1.5 ** (isWide ? 3 * (round - 14) : round); performance.now() < end; );
        (round % 2 ? weights : input.data).fill(invalidValues[round % 5], round % 4 ? 0 : 1500);
        outcomes.add(await running);
      }
    }
    return [...outcomes];`);
  expect(outcomes).toContain('ERR_INPUT_CHANGED');
  expect(outcomes).not.toContain('ERR_INTERNAL');
});

it('survives workers that are terminated with running, queued and waiting calls', () => {
  const index = runProgram(`
    for (let round = 0; round < 6; round++) {
      const worker = startWorker(\`
        const input = points(1e6, 2);
        exemplars.medoid(input.data, { distance: (a, b) => Math.abs(a - b) });
        const onProgress = () => require('node:worker_threads').parentPort.postMessage(0);
        for (let i = 0; i < 40; i++) exemplars.medoid(input, { method: 'brute', onProgress });
        (async () => { for (;;) await exemplars.medoid([1, 2, 3]); })();\`);
      await new Promise((resolve) => worker.once('message', resolve));
      await sleep(round);
      await worker.terminate();
    }
    return (await exemplars.medoid([0, 1, 5])).index;`);
  expect(index).toBe(1);
});

it('lets the process exit in the middle of calls', () => {
  const output = runProgram(`
    const input = points(1e6, 2);
    startWorker("exemplars.medoid(points(1e6, 2), { method: 'trimed' })");
    exemplars.medoid(input.data, { distance: () => 1 });
    await waitForStart((options) => exemplars.medoid(input, { ...options, method: 'brute' }));
    await sleep(100);
    require('node:fs').writeSync(1, '"exiting"');
    process.exit(0);`);
  expect(output).toBe('exiting');
});

it('keeps the process alive for a running call, and not for a cancelled one', () => {
  const result = runProgram(`
    const signal = AbortSignal.timeout(20);
    await exemplars.medoid(points(3e6, 2), { method: 'brute', signal }).catch(() => {});
    return (await exemplars.medoid(points(20000, 2), { method: 'brute' })).exact;`);
  expect(result).toBe(true);
});

describe.skipIf(process.env.EXEMPLARS_SANITIZED)('resources', () => {
  const readStatus = `(field) => Number(require('node:fs').readFileSync('/proc/self/status', 'utf8').match(field + ':\\\\s*(\\\\d+)')[1])`;

  it.runIf(hasProcFiles)('a failed allocation rejects one call and no other', () => {
    const outcome = runProgram(
      `await exemplars.medoid(points(1e5, 2));
      const input = { data: new Float32Array(3e7), shape: [3e7, 1] };
      const allocations = [];
      while ((${readStatus})('VmSize') < 3.8e6) allocations.push(new ArrayBuffer(2e7));
      const code = await exemplars.medoid(input, { method: 'trimed' }).catch((error) => error.code);
      return [code, (await exemplars.medoid([0, 1, 5])).index, allocations.length > 0];`,
      { addressSpaceKb: 4e6, env: { EXEMPLARS_THREADS: '2', MALLOC_ARENA_MAX: '2' } },
    );
    expect(outcome).toEqual(['ERR_OUT_OF_MEMORY', 1, true]);
  });

  it('a call that needs more memory than is free is rejected before it allocates', () => {
    const message = runProgram(`
      limitFreeMemory(3e8);
      const input = { data: new Float32Array(4e7), shape: [4e7, 1] };
      return exemplars.medoid(input, { method: 'trimed' }).catch((error) => error.message);`);
    expect(message).toMatch(/needs 640 MB, and only \d+ MB are free/);
  });

  it('the blocks of one call add up', () => {
    // Its bounds take 320 MB, and so does its distance row.
    const message = runProgram(`
      limitFreeMemory(5e8);
      const input = { data: new Float32Array(2e7), shape: [2e7, 1] };
      return exemplars.medoid(input, { method: 'trimed' }).catch((error) => error.message);`);
    expect(message).toMatch(/needs 320 MB, and only 180 MB are free beside the rest of this call/);
  });

  it('calls that fit in memory one by one, but not together, do not both start', () => {
    const messages = runProgram(
      `const input = { data: new Float32Array(4e7), shape: [4e7, 1] };
      limitFreeMemory(1.5e9);
      const controller = new AbortController();
      const call = () => exemplars.medoid(input, { method: 'trimed', threads: 1, signal: controller.signal })
        .then(() => 'done', (error) => error.message).finally(() => controller.abort());
      return Promise.all([call(), call()]);`,
      { env: { EXEMPLARS_THREADS: '2' } },
    );
    expect(messages).toContainEqual(expect.stringMatching(/free beside the other running calls/));
  });

  it('a piped .npy file is rejected before it fills the memory', () => {
    const message = runProgram(`
      limitFreeMemory(3e7);
      const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000, 16), }".padEnd(117) + '\\n';
      async function* bytes() {
        yield Buffer.from('\\x93NUMPY\\x01\\x00\\x76\\x00' + header, 'latin1');
        for (let part = 0; part < 128; part++) yield Buffer.alloc(1e6);
      }
      const stream = require('node:stream').Readable.from(bytes());
      return require('exemplars/io').readPoints(stream).catch((error) => error.message);`);
    expect(message).toMatch(/too large for the free memory; give it as an uncompressed file/);
  });

  it('memory is flat over a million calls', () => {
    // V8's young generation would otherwise grow by tens of megabytes, at a time of its choosing.
    const env = { NODE_OPTIONS: '--max-semi-space-size=2' };
    const growth = runProgram(
      `
      const { signal } = new AbortController();
      const measureRssAfter = async (calls) => {
        const caller = async () => { for (let i = 0; i < calls / 50; i++) await exemplars.medoid([0, 1, 5], { signal }); };
        await Promise.all(Array.from({ length: 50 }, caller));
        // After any other collection, Node 22 keeps the old generation's free pages resident.
        gc(), await sleep(10), gc({ type: 'major', execution: 'sync', flavor: 'last-resort' });
        return process.memoryUsage.rss();
      };
      const before = await measureRssAfter(2e5);
      return (await measureRssAfter(8e5)) - before;`,
      { env },
    );
    expect(growth).toBeLessThan(16e6);
  });

  it('a large Float32Array is not copied', () => {
    const growthKb = runProgram(
      `
      const input = points(5e5, 128, new Float32Array(64e6));
      const before = process.resourceUsage().maxRSS;
      await exemplars.medoid(input, { epsilon: 0.05 });
      await exemplars.coreset(input, { size: 1000 });
      return process.resourceUsage().maxRSS - before;`,
      { env: { EXEMPLARS_THREADS: '2' } },
    );
    expect(growthKb).toBeLessThan(60_000);
  });

  it.runIf(hasProcFiles)('worker threads share one budget of cores', () => {
    const addedThreadCount = runProgram(
      `const countThreads = () => (${readStatus})('Threads');
      const workers = [1, 2, 3, 4].map(() => startWorker(\`
        const { parentPort } = require('node:worker_threads');
        parentPort.on('message', async () => parentPort.postMessage(await exemplars.medoid(points(1e5, 2))));
        parentPort.postMessage('ready');\`));
      const waitForReplies = () => Promise.all(workers.map((worker) => new Promise((resolve) => worker.once('message', resolve))));
      await waitForReplies();
      const before = countThreads();
      for (const worker of workers) worker.postMessage('go');
      await waitForReplies();
      const addedThreadCount = countThreads() - before;
      await Promise.all(workers.map((worker) => worker.terminate()));
      return addedThreadCount;`,
      { env: { EXEMPLARS_THREADS: '3' } },
    );
    expect(addedThreadCount).toBe(3);
  });
});
