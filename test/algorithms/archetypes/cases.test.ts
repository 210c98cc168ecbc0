import { describe, expect, it } from 'vitest';
import { archetypes, coreset } from '../../../lib/index.js';
import { readAnswers, readTable } from '../../support/data.js';
import { createRandom, createRows } from '../../support/random.js';
import { evaluateFit, matchError, plantArchetypes } from './oracle.js';

const square = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
  [0.5, 0.5],
];

describe('small cases with known answers', () => {
  it('fits a triangle exactly', async () => {
    const rows = [
      [0, 0],
      [1, 0],
      [0, 1],
      [0.25, 0.25],
    ];
    const model = await archetypes(rows, { k: 3 });
    expect(model.rss).toBeCloseTo(0, 20);
    const mixture = [...(await model.transform(rows)).mixtures.row(3)];
    expect(mixture).toEqual([0.5, 0.25, 0.25].map((share) => expect.closeTo(share, 12)));
  });

  it("finds a square's corners", async () => {
    const model = await archetypes(square, { k: 4 });
    expect(model.archetypes.toArray().sort()).toEqual(square.slice(0, 4).sort());
  });

  it.each([0, 1000])('takes the mean for k = 1, at offset %i', async (offset) => {
    const model = await archetypes([offset, offset + 2], { k: 1 });
    expect(model).toMatchObject({ rss: 2, explainedVariance: 0, converged: true });
    expect(model.archetypes.toArray()).toEqual([[offset + 1]]);
  });

  it('ignores a constant column when it standardizes', async () => {
    const { rows } = plantArchetypes(200, 3, 4, 0.3);
    const options = { k: 4, standardize: true, tolerance: 1e-10 };
    const without = await archetypes(rows, options);
    const model = await archetypes(
      rows.map((row) => [0.1, ...row]),
      options,
    );
    expect(model.rss / without.rss).toBeCloseTo(1, 7);
    const expected = without.archetypes
      .toArray()
      .map((row) => row.map((x) => expect.closeTo(x, 3)));
    expect(model.archetypes.toArray()).toEqual(expected.map((row) => [0.1, ...row]));
  });

  const { uniform } = createRandom(1);
  it.each([
    ['a square', square, 5],
    ['a line in space', createRows(50, 3, (i, c) => i * (c + 1)), 6],
    ['a large filled square', [...createRows(20_000, 2, uniform), ...square], 7],
    ['a simplex', plantArchetypes(500, 6, 3, 0).rows, 9],
  ])('has no residual with redundant archetypes on %s', async (_, rows, k) => {
    const model = await archetypes(rows, { k });
    expect(model).toMatchObject({ k, converged: true });
    const { rss, total } = await evaluateFit(model, rows);
    expect(Math.max(model.rss, rss) / total).toBeLessThan(1e-13);
  });

  it.each([
    [1, 1, {}],
    [5, 3, { standardize: true }],
    [20_000, 3, {}],
    [20_000, 1, { coreset: { size: 10 } }],
  ])('fits %i equal rows with k = %i and %j', async (n, k, options) => {
    const model = await archetypes(Array(n).fill([7, 0.1]), { k, ...options });
    expect(model).toMatchObject({ rss: 0, explainedVariance: 1, converged: true });
    expect(model.archetypes.toArray()).toEqual(Array(k).fill([7, 0.1]));
  });

  it('is not disturbed by a huge row without weight', async () => {
    const weights = [1, 1, 1, 1, 1, 0];
    const model = await archetypes([...square, [1e200, -1e200]], { k: 4, weights });
    expect(model.archetypes.toArray().sort()).toEqual(square.slice(0, 4).sort());
  });
});

describe('bad input', () => {
  it.each([
    [{}, 'ERR_INVALID_OPTION', /k is required/],
    [{ k: 0 }, 'ERR_OUT_OF_RANGE', /k is 0/],
    [{ k: 2.5 }, 'ERR_OUT_OF_RANGE', /k is 2.5/],
    [{ k: 6 }, 'ERR_OUT_OF_RANGE', /k is 6; expected at most 5/],
    [{ k: { min: 3, max: 2 } }, 'ERR_OUT_OF_RANGE', /k.max is 2/],
    [{ k: 2, standardise: true }, 'ERR_UNKNOWN_OPTION', /did you mean "standardize"/],
    [{ k: 3, coreset: { size: 2 } }, 'ERR_OUT_OF_RANGE', /size of the coreset/],
    [{ k: 2, coreset: {} }, 'ERR_INVALID_OPTION', /coreset.size is required/],
    [{ k: 2, init: [0, 1, 2] }, 'ERR_SHAPE', /init has 3 entries, but k is 2/],
    [{ init: [0, 5] }, 'ERR_OUT_OF_RANGE', /init: entry 1 is 5/],
    [{ init: [[0], [1]] }, 'ERR_SHAPE', /init has 1 columns; expected 2/],
    [
      {
        init: [
          [0, 0],
          [1, Number.NaN],
        ],
      },
      'ERR_NOT_FINITE',
      /init: row 1, column 1/,
    ],
  ])('rejects %j', async (options, code, message) => {
    await expect(archetypes(square, options)).rejects.toMatchObject(matchError(code, message));
  });

  it.each([1e180, 1e-180])('rejects a spread of %f, whose RSS no number can hold', async (size) => {
    const expected = matchError('ERR_OUT_OF_RANGE', /column 0 spans/);
    await expect(archetypes([0, size], { k: 1 })).rejects.toMatchObject(expected);
  });

  it('reports the location of a bad value in new rows', async () => {
    const model = await archetypes(square, { k: 3 });
    const rows = createRows(1000, 2, (i, c) => (i === 777 && c === 1 ? Number.NaN : 0));
    const expected = matchError('ERR_NOT_FINITE', /row 777, column 1 is NaN/);
    await expect(model.transform(rows)).rejects.toMatchObject(expected);
    await expect(model.transform([[1, 2, 3]])).rejects.toMatchObject({ code: 'ERR_SHAPE' });
  });
});

describe('a running call', () => {
  const { normal } = createRandom(2);
  const values = Float64Array.from({ length: 400_000 }, normal);

  it('reports its stages, and can be cancelled', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => controller.abort(new Error(stage));
    const points = { data: values, shape: [20_000, 20] };
    const call = archetypes(points, {
      k: 20,
      restarts: 1e4,
      signal: controller.signal,
      onProgress,
    });
    await expect(call).rejects.toThrow(/start|search|refine/);
  });

  it.each([Number.NaN, Number.POSITIVE_INFINITY, 1e100, 0])(
    'ends when its rows and weights are overwritten with %f',
    async (invalidValue) => {
      for (const delay of [0, 1, 3, 10, 30]) {
        const points = { data: values.slice(), shape: [100_000, 4] };
        const weights = new Float64Array(100_000).fill(1);
        const calls = Promise.allSettled([
          archetypes(points, { k: 4, weights, tolerance: 1e-3 }),
          coreset(points, { size: 500, method: 'sensitivity', k: 9, weights }),
        ]);
        await new Promise((resolve) => setTimeout(resolve, delay));
        (delay === 3 ? weights : points.data).fill(invalidValue);
        for (const { reason } of await calls) {
          if (reason) expect(reason.code).toMatch(/^ERR_(INPUT_CHANGED|NOT_FINITE|OUT_OF_RANGE)$/);
        }
      }
    },
  );
});

const knownAnswers = readAnswers('archetypes');
describe.skipIf(!knownAnswers)('public data', () => {
  it.each(knownAnswers ?? [{}])('comes within 1% of the best known RSS on $file', async (entry) => {
    const { file, k, standardize, bestKnownRss, totalSumOfSquares } = entry;
    const model = await archetypes(readTable('archetypes', file), { k, standardize });
    expect(model.rss / bestKnownRss).toBeLessThan(1.01);
    expect(model.explainedVariance).toBeCloseTo(1 - model.rss / totalSumOfSquares, 6);
  });
});
