import { mkdirSync, readdirSync, readlinkSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { archetypes, medoid } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { isTooLargeForMemory } from '../../../lib/io/stream/size.js';
import { isPosix, isWine } from '../../support/platform.js';
import { createClusters, createTempDirectory, encodeNpy, formatCsv, splitRows } from './files.js';

const { directory, saveFile } = createTempDirectory();
const rows = createClusters(70_000, 3);
const labelled = rows.map((row, index) => [`né ${index}`, ...row]);
const names = ['name', 'x', 'y', 'z'];
const code = (code, words = '') => ({ code, message: expect.stringContaining(words) });

describe('openPoints', () => {
  const files = splitRows(labelled, [60_000]).map((part, index) =>
    saveFile(`${index}.csv`, formatCsv(names, part)),
  );

  it('streams out every row once, in order, with its labels', async () => {
    await using points = await openPoints(files);
    const seen = [];
    for await (const block of points.blocks()) {
      expect(block.first).toBe(seen.length);
      for (const [index, row] of block.toArray().entries())
        seen.push([block.labels.name.at(index), ...row]);
    }
    expect(JSON.stringify(seen)).toBe(JSON.stringify(labelled));
  });

  it('streams out mixtures whose residuals sum to the RSS', async () => {
    await using points = await openPoints(saveFile('mixtures.npy', encodeNpy(rows)));
    const model = await archetypes(points, { k: 3 });
    let rss = 0;
    for await (const block of points.blocks()) {
      for (const residual of (await model.transform(block)).residuals) rss += residual;
    }
    expect(rss / model.rss).toBeCloseTo(1, 8);
  });

  it('picks rows in any order', async () => {
    await using points = await openPoints(files);
    const indices = [69_999, 0, 1, 60_000, 59_999, 0];
    const picked = await points.pick(indices);
    expect(picked.toArray()).toEqual(indices.map((row) => rows[row]));
    expect(picked.labels.name.toArray()).toEqual(indices.map((row) => `né ${row}`));
    expect((await points.pick([])).shape).toEqual([0, 3]);
    await expect(points.pick([70_000])).rejects.toMatchObject(code('ERR_OUT_OF_RANGE'));
  });

  it('parses text once, so that a stream will do', async () => {
    await using points = await openPoints(
      Readable.from([formatCsv(names, labelled.slice(0, 500))]),
    );
    expect((await medoid(points)).index).toBe((await medoid(rows.slice(0, 500))).index);
  });

  it('converts a .npy file of integers', async () => {
    await using points = await openPoints(
      saveFile('short.npy', encodeNpy([[7], [0], [1]], Int16Array)),
    );
    expect((await points.pick([0, 2])).toArray()).toEqual([[7], [1]]);
  });

  it('matches the columns of later files by name', async () => {
    const pair = [saveFile('xy.csv', 'x,y\n1.5,2.5\n'), saveFile('yx.csv', 'y,x\n4.5,3.5\n')];
    await using points = await openPoints(pair);
    expect([...(await points.pick([0, 1])).data]).toEqual([1.5, 2.5, 3.5, 4.5]);
  });

  it('counts dropped rows across files', async () => {
    const gappy = saveFile('gappy.csv', 'x,y\n1.5,2\n,3\n4.5,5\n');
    await using points = await openPoints([gappy, gappy], { dropIncomplete: true });
    expect(points.dropped).toEqual([1, 4]);
    expect([0, 1, 2, 3].map((row) => points.indexInFile(row))).toEqual([0, 2, 3, 5]);
  });

  it('names a file that is missing, short, empty or unlike the first', async () => {
    const good = saveFile('good.npy', encodeNpy(rows.slice(0, 9)));
    for (const [bad, expected] of [
      [join(directory, 'none.npy'), 'ERR_FILE_ACCESS'],
      [saveFile('cut.npy', encodeNpy(rows.slice(0, 9)).subarray(0, -12)), 'ERR_FILE_FORMAT'],
      [saveFile('empty.csv', ''), 'ERR_EMPTY'],
      [saveFile('wide.npy', encodeNpy([[1, 2, 3, 4]])), 'ERR_SHAPE'],
    ]) {
      await expect(openPoints([good, bad])).rejects.toMatchObject(code(expected, bad));
    }
    await expect(openPoints([])).rejects.toMatchObject(code('ERR_EMPTY'));
  });

  it.for([
    ['rewritten', () => saveFile('live.npy', encodeNpy(rows.toReversed())), 'ERR_FILE_CHANGED'],
    ['truncated', (path) => truncateSync(path, 5000), 'ERR_FILE_CHANGED'],
    ['deleted', rmSync, 'ERR_FILE_ACCESS'],
  ])('notices a file that is %s once open', async ([name, change, expected], { skip }) => {
    skip(isWine && name === 'deleted', 'wine 8 keeps a deleted file until it is closed');
    const path = saveFile('live.npy', encodeNpy(rows));
    await using points = await openPoints(path);
    change(path);
    await expect(medoid(points)).rejects.toMatchObject(code(expected, path));
  });

  it('notices a file that is truncated during a call', async () => {
    const path = saveFile('during.npy', encodeNpy(rows));
    await using points = await openPoints(path);
    const call = archetypes(points, {
      k: 8,
      restarts: 50,
      onProgress: () => truncateSync(path, 999),
    });
    await expect(call).rejects.toMatchObject(code('ERR_FILE_CHANGED', path));
  });

  it('lets a running call finish after close(), and rejects new ones', async () => {
    const points = await openPoints(files);
    const model = await archetypes(points, { k: 4, onProgress: () => points.close() });
    expect(model.rss).toBe((await archetypes(rows, { k: 4 })).rss);
    await expect(medoid(points)).rejects.toMatchObject(code('ERR_CLOSED'));
  });

  it('leaves no temporary file, open or not', async () => {
    const tempDir = join(directory, 'spools');
    mkdirSync(tempDir);
    const target = (fd) => {
      try {
        return readlinkSync(`/proc/self/fd/${fd}`);
      } catch {
        return '';
      }
    };
    const isLinux = process.platform === 'linux';
    const held = () =>
      (isLinux ? readdirSync('/proc/self/fd') : []).filter((fd) => target(fd).startsWith(tempDir));
    const points = await openPoints(files[1], { tempDir });
    // Older versions of Windows list a deleted file until it is closed.
    if (isPosix) expect(readdirSync(tempDir)).toEqual([]);
    expect(held()).toHaveLength(isLinux ? 2 : 0);
    await points.close();

    const faulty = saveFile('faulty.csv', `${formatCsv(names, labelled)}last,1,oops,3\n`);
    await expect(openPoints([files[1], faulty], { tempDir })).rejects.toThrow('oops');
    const stop = new AbortController();
    const onBytes = (bytes) => bytes > 2 ** 21 && stop.abort(new Error('enough'));
    const stopped = openPoints(faulty, { tempDir, signal: stop.signal, onBytes });
    await expect(stopped).rejects.toThrow('enough');
    expect([...readdirSync(tempDir), ...held()]).toEqual([]);
  });
});

it('estimates from its size whether a file is too large for memory', async () => {
  const path = saveFile('sparse.npy', '');
  expect(await isTooLargeForMemory(path)).toBe(false);
  if (process.platform === 'win32') return; // Its files are not sparse.
  truncateSync(path, 2 ** 42);
  expect(await isTooLargeForMemory(path)).toBe(true);
});
