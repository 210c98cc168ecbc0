import { expect, test } from 'vitest';
import { runProgram } from './program.js';

const env = { EXEMPLARS_THREADS: '2' };
/** 1,000 calls on these rows would hold from 200 MB to 1.6 GB. */
const SETUP = `
  const tensor = points(50_000, 4);
  const rows = Array.from({ length: 50_000 }, (_, i) => tensor.data.subarray(4 * i, 4 * i + 4));
  const indices = Array.from(rows.keys());
  const controller = new AbortController();
  const { signal } = controller;`;

test('queued calls hold neither their output nor a copy of their input', () => {
  const megabytes = runProgram(
    `${SETUP}
    const { Graph, archetypes, coreset, groupMedoids, kMedoids, medoid } = exemplars;
    const { report } = require('exemplars/report');
    const clusters = await kMedoids(rows.slice(0, 9), { k: 2 });
    const mixtures = await archetypes(rows.slice(0, 9), { k: 2 });
    const graph = Graph.fromEdges({ from: indices.slice(1), to: indices.slice(0, -1) });
    const result = await medoid(tensor);
    await medoid(graph);
    const calls = {
      labels: (signal) => kMedoids(tensor, { k: 5, signal }),
      itemLabels: (signal) => kMedoids(indices, { k: 5, distance: () => 1, signal }),
      nodeLabels: (signal) => kMedoids(graph, { k: 5, signal }),
      rows: (signal) => medoid(rows, { signal }),
      columns: (signal) => medoid(tensor, { columns: [0, 2], signal }),
      weights: (signal) => medoid(tensor, { weights: indices, signal }),
      nodeWeights: (signal) => medoid(graph, { weights: indices, signal }),
      candidates: (signal) => medoid(tensor, { candidates: indices, signal }),
      groups: (signal) => groupMedoids(tensor, indices, { signal }),
      predict: (signal) => clusters.predict(tensor, { signal }),
      transform: (signal) => mixtures.transform(tensor, { signal }),
      coreset: (signal) => coreset(tensor, { size: 10_000, signal }),
      archetypes: (signal) => archetypes(rows, { k: 3, signal }),
      median: (signal) => exemplars.geometricMedian(rows, { signal }),
      report: (signal) => report(result, rows, { signal }),
    };
    const megabytes = {};
    for (const [name, call] of Object.entries(calls)) {
      gc();
      await sleep(10);
      const controller = new AbortController();
      const before = process.memoryUsage().arrayBuffers;
      const settled = Promise.allSettled(Array.from({ length: 1000 }, () => call(controller.signal)));
      await new Promise(process.nextTick);
      megabytes[name] = (process.memoryUsage().arrayBuffers - before) / 1e6;
      controller.abort();
      await settled;
    }
    return megabytes;`,
    { env },
  );
  expect(Object.entries<number>(megabytes).filter(([, size]) => size > 40)).toEqual([]);
});

test('waiting calls all run, after failures and cancellations too', () => {
  const outcomes = runProgram(
    `${SETUP}
    const { index } = await exemplars.medoid(tensor);
    const invalidRows = [[1, 2, 3, 'x'], ...rows.slice(1)];
    const calls = Array.from({ length: 36 }, (_, i) =>
      exemplars.medoid(i % 3 === 0 ? invalidRows : rows, i % 3 === 1 ? { signal } : {}).then(
        (result) => result.index === index,
        (error) => error.code ?? error,
      ),
    );
    controller.abort('aborted');
    return Promise.all(calls);`,
    { env },
  );
  expect(outcomes).toEqual(Array(12).fill(['ERR_NOT_A_NUMBER', 'aborted', true]).flat());
});

test('a short call passes long calls that wait', () => {
  const settledLongCalls = runProgram(
    `${SETUP}
    let settledCount = 0;
    const options = { k: 50, restarts: 1_000_000, signal };
    const calls = Array.from({ length: 20 }, () =>
      exemplars.kMedoids(rows, options).finally(() => settledCount++),
    );
    await exemplars.kMedoids(rows.slice(0, 200), { k: 2 });
    await exemplars.medoid(rows);
    const result = settledCount;
    controller.abort();
    await Promise.allSettled(calls);
    return result;`,
    { env },
  );
  expect(settledLongCalls).toBe(0);
});
