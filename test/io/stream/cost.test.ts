import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { coreset, medoid } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { createTempDirectory, encodeNpy, encodeNpyHeader } from './files.js';

const { saveFile } = createTempDirectory();
const getBytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);

describe.runIf(process.platform === 'linux')('what a call on a file costs', () => {
  const { normal, uniform } = createRandom(5);

  it.each([
    ['a square', () => createRows(200_000, 2, uniform)],
    [
      'skewed columns',
      () => createRows(100_000, 6, (_, column) => Math.exp(normal()) * (1 + column)),
    ],
    [
      'separate clusters',
      () => createRows(100_000, 8, (i, c) => 20 * Math.sin((i % 10) * (c + 1)) + normal()),
    ],
    ['a wide normal cloud', () => createRows(20_000, 64, normal)],
  ])('is at most 8 passes for the medoid of %s, and 2 for a coreset', async (name, make) => {
    const path = saveFile(`${name}.npy`, encodeNpy(make()));
    await using points = await openPoints(path);
    const passes = async (call) => {
      const before = getBytesRead();
      await call();
      return Math.round((getBytesRead() - before) / statSync(path).size);
    };
    expect(await passes(() => medoid(points))).toBeLessThanOrEqual(8);
    expect(await passes(() => coreset(points, { size: 100 }))).toBe(2);
  });

  it.skipIf(process.env.EXEMPLARS_SANITIZED)('is far less memory than the file takes', () => {
    const part = new Float32Array(8192 * 64);
    const path = saveFile('large.npy', encodeNpyHeader([128 * 8192, 64]));
    for (let index = 0; index < 128; index++) {
      appendFileSync(path, part.map(uniform));
    }
    const script = `
      import fs from 'node:fs';
      import { coreset, medoid } from 'exemplars';
      import { openPoints } from 'exemplars/io';
      const points = await openPoints(process.argv[1]);
      await medoid(points, { threads: 2 });
      await coreset(points, { threads: 2, size: 1000 });
      console.log(/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]);`;
    const args = ['--input-type=module', '-e', script, path];
    const peak = 1024 * execFileSync(process.execPath, args, { timeout: 100_000 });
    expect(peak).toBeLessThan(statSync(path).size / 2);
  });
});
