// `robust`, `bootstrap`, archetypoids and ranges, under the rules of every call.
import { describe, expect, it } from 'vitest';
import { archetypes } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createTempDirectory, encodeNpy } from '../../io/stream/files.js';
import { toTensor } from '../../support/random.js';
import { matchError, plantArchetypes } from './oracle.js';

const { saveFile } = createTempDirectory();
const rows = plantArchetypes(6000, 4, 3, 0.2).rows.with(9, [90, 0, 0, 0]);
const BOTH_METHODS = [
  { k: { min: 3, max: 4 }, bootstrap: 4 },
  { k: 3, bootstrap: 4, method: 'archetypoids' },
];

describe.each(BOTH_METHODS)('a fit with %j', (options) => {
  it.each([200, 6000])('does not depend on the thread count for %i rows', async (n) => {
    const fitWith = (threads) =>
      archetypes(rows.slice(0, n), { ...options, robust: true, threads });
    expect(await fitWith(2)).toEqual(await fitWith(1));
  });

  it('is the same from a file, which a robust fit rejects', async () => {
    await using points = await openPoints(
      saveFile(`${options.method}.npy`, encodeNpy(rows, Float64Array)),
    );
    expect(await archetypes(points, options)).toEqual(await archetypes(rows, options));
    await expect(archetypes(points, { ...options, robust: true })).rejects.toMatchObject(
      matchError('ERR_NEEDS_MEMORY', /^robust needs its rows in memory/),
    );
  });

  it('names a value that is not finite', async () => {
    await expect(
      archetypes(rows.with(5000, [0, Number.NaN, 0, 0]), { ...options, robust: true }),
    ).rejects.toMatchObject(matchError('ERR_NOT_FINITE', /row 5000, column 1/));
  });

  it('can be cancelled during its refits', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'bootstrap' && controller.abort(new Error(stage));
    const call = archetypes(rows, {
      ...options,
      bootstrap: 10_000,
      signal: controller.signal,
      onProgress,
    });
    await expect(call).rejects.toThrow('bootstrap');
  });

  it.each([Number.NaN, 1e100, 0])('ends when its input is overwritten with %f', async (value) => {
    for (const delay of [0, 1, 3, 8, 15, 30]) {
      for (const target of ['data', 'weights']) {
        const input = { ...toTensor(rows), weights: new Float64Array(rows.length).fill(1) };
        const { weights, ...points } = input;
        const calls = Promise.allSettled([
          archetypes(points, { ...options, robust: true, weights }),
        ]);
        await new Promise((resolve) => setTimeout(resolve, delay));
        input[target].fill(value);
        const [{ reason }] = await calls;
        if (reason) expect(reason.code).toMatch(/^ERR_(INPUT_CHANGED|NOT_FINITE|OUT_OF_RANGE)$/);
      }
    }
  });
});
