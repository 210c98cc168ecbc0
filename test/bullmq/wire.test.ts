import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { addChecksum, verifyChecksum } from '../../lib/bullmq/protocol.js';
import { runJob } from '../../lib/native/job.js';
import { createClusters } from '../io/stream/files.js';

const native = new URL('../../native/', import.meta.url);
const readSource = (path) => readFileSync(new URL(path, native), 'utf8');

it('lists for workers every pass that a header declares', () => {
  const listedPasses = /using Passes =([^;]*);/
    .exec(readSource('distributed/passes.h'))[1]
    .match(/[\w:]+Pass\b/g);
  const declaredPasses = readdirSync(native, { recursive: true })
    .filter((path) => path.endsWith('.h') && !path.startsWith('vendor'))
    .map(readSource)
    .flatMap((text) => {
      const namespace = /^namespace exemplars::(\w+)/m.exec(text)?.[1];
      const names = text.match(/(?<=^struct )\w+Pass\b/gm) ?? [];
      return names.map((name) => (namespace ? `${namespace}::${name}` : name));
    });
  expect(listedPasses.toSorted()).toEqual(declaredPasses.toSorted());
});

describe('a message from Redis', () => {
  const rows = createClusters(3000, 5);
  const packRows = (rows) => ({
    data: Float64Array.from(rows.flat()),
    rows: rows.length,
    columns: rows[0].length,
  });
  const points = packRows(rows);
  const narrowerPoints = packRows(rows.map((row) => row.slice(1)));
  const runTask = async (task, taskPoints = points) =>
    (await runJob('runTask', { points: taskPoints, ...task })).result;

  /** A medoid search whose rounds have one task each, which go to `handleTask`. */
  function runSearch(handleTask) {
    const query = { method: 'auto', top: 1, epsilon: 0, seed: 0 };
    const remote = { rows: 3000, columns: 5, rowsPerTask: 3000 };
    const request = { points: remote, size: 3000, metric: 'euclidean', query };
    return runJob('medoid', request, {}, (message) => {
      const words = new BigInt64Array(message.buffer, 0, message.length >> 3);
      const end = 2 + Number(words[1]);
      const rows = Float64Array.from(words.subarray(2, end), Number);
      return handleTask({ rows, pass: message.slice(8 * end) });
    });
  }
  const badMessage = { code: 'ERR_BAD_MESSAGE' };

  it('is rejected if a pass is truncated, has trailing bytes, or was made for other columns', async () => {
    const passes = [];
    await runSearch((task) => {
      if (task.pass.length > 8) passes.push(task);
      return runTask(task);
    });
    expect(passes.length).toBeGreaterThan(1);
    for (const task of passes) {
      await expect(runTask(task, narrowerPoints)).rejects.toMatchObject(badMessage);
      const extendedPass = Buffer.concat([task.pass, Buffer.alloc(1)]);
      await expect(runTask({ ...task, pass: extendedPass })).rejects.toMatchObject(badMessage);
      for (let length = 0; length < task.pass.length; length += 7) {
        const pass = task.pass.subarray(0, length);
        await expect(runTask({ ...task, pass })).rejects.toMatchObject(badMessage);
      }
    }
  });

  it('names the field of a pass that has another shape', async () => {
    const passes = [];
    await runSearch((task) => {
      if (task.pass.length > 8) passes.push(task);
      return runTask(task);
    });
    await expect(runTask(passes.at(-1), narrowerPoints)).rejects.toThrow(
      'worker task: `transform.centre` has 5 values; expected 4',
    );
  });

  it('is rejected if a result has other shapes', async () => {
    const runWithValidGather = (task) =>
      runTask(task, task.rows.length === 1 ? points : narrowerPoints);
    await expect(runSearch(runWithValidGather)).rejects.toMatchObject({
      ...badMessage,
      message: 'worker result: `mean` has 4 values; expected 5',
    });
    await expect(runSearch((task) => runTask(task, narrowerPoints))).rejects.toMatchObject({
      ...badMessage,
      message: 'worker result: `values` has 1 × 4 values; expected 1 × 5',
    });
  });

  it('is rejected if one bit has flipped', async () => {
    const message = await addChecksum('result', Buffer.from('1234'));
    expect(`${await verifyChecksum('result', message)}`).toBe('1234');
    message[message.length - 1] ^= 1;
    await expect(verifyChecksum('result', message)).rejects.toMatchObject(badMessage);
  });
});
