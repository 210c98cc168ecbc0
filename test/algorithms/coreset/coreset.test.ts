import { describe, expect, it } from 'vitest';
import { coreset } from '../../../lib/index.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';

const METHODS = ['absolute', 'lightweight', 'sensitivity', 'uniform'];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;

const { normal, nextInt } = createRandom(1);
const rows = createRows(3000, 3, (i) => normal() * (i % 50 === 0 ? 5 : 1) + (i % 3));
const weights = rows.map(() => nextInt(4));

describe('coreset', () => {
  it('returns rows in a buffer of their own, which later calls leave unchanged', async () => {
    const wideRows = createRows(100, 100, (row, column) => row * 100 + column);
    const results = [];
    for (const seed of [1, 2, 3]) results.push(await coreset(wideRows, { size: 80, seed }));
    for (const { indices, points } of results) {
      const expected = indices.flatMap((row) => wideRows[row]);
      expect([...new Float64Array(points.data.buffer)]).toEqual(expected);
    }
  });

  it.each([
    ['absolute', {}, [1 / 12, 1 / 12, 1 / 12, 3 / 4].map((q) => 0.99 * q + 0.01 / 4)],
    ['lightweight', {}, [1 / 6, 1 / 6, 1 / 6, 1 / 2]],
    ['uniform', {}, [1 / 4, 1 / 4, 1 / 4, 1 / 4]],
    ['sensitivity', { k: 2 }, [1 / 6, 1 / 6, 1 / 6, 1 / 2]],
    [
      'absolute',
      { weights: [2, 1, 3, 2] },
      [1 / 12, 1 / 24, 1 / 8, 3 / 4].map((q, row) => 0.99 * q + (0.01 * [2, 1, 3, 2][row]) / 8),
    ],
  ])(
    'draws from 0, 0, 0, 4 with the probabilities of %s with %j',
    async (method, options, probabilities) => {
      const sampledRows = new Set();
      for (let seed = 0; seed < 200; seed++) {
        const { indices, weights } = await coreset([0, 0, 0, 4], {
          size: 1,
          method,
          seed,
          ...options,
        });
        const [row] = indices;
        sampledRows.add(row);
        expect(weights[0]).toBeCloseTo((options.weights?.[row] ?? 1) / probabilities[row], 9);
      }
      expect(sampledRows.size).toBe(4);

      const size = 100_000;
      const largeSample = await coreset([0, 0, 0, 4], { size, method, ...options });
      const drawCounts = probabilities.map(
        (q, row) => (largeSample.weights[row] * size * q) / (options.weights?.[row] ?? 1),
      );
      expect(sum(drawCounts)).toBeCloseTo(size, 4);
      for (const [row, q] of probabilities.entries()) {
        expect(Math.abs(drawCounts[row] - size * q)).toBeLessThan(4 * Math.sqrt(size * q));
      }
    },
  );

  it('counts the rows that equal the mean', async () => {
    const { weights } = await coreset([-1, 1, ...Array(98).fill(0)], { size: 100_000 });
    expect(sum(weights) / 100).toBeCloseTo(1, 0.5);
  });

  it.each(METHODS)('estimates a cost without bias and within 1/√m, with %s', async (method) => {
    // The squared distance from the segment between (0, 1, 1) and (2, 1, 1).
    const computeCost = ([x, y, z]) => Math.max(0, -x, x - 2) ** 2 + (y - 1) ** 2 + (z - 1) ** 2;
    const expectedCost = sum(rows.map((row, i) => weights[i] * computeCost(row)));
    const points = toTensor(rows);
    const seedCount = 300;
    const rmsErrors = [];
    for (const size of [50, 800]) {
      const errors = [];
      for (let seed = 0; seed < seedCount; seed++) {
        const sample = await coreset(points, { size, method, k: 4, weights, seed });
        errors.push(
          sum(
            sample.indices.map((i, position) => sample.weights[position] * computeCost(rows[i])),
          ) /
            expectedCost -
            1,
        );
      }
      rmsErrors.push(Math.sqrt(mean(errors.map((error) => error ** 2))));
      expect(Math.abs(mean(errors))).toBeLessThan((4 * rmsErrors.at(-1)) / Math.sqrt(seedCount));
    }
    expect(rmsErrors[0] / rmsErrors[1]).toBeGreaterThan(3);
    expect(rmsErrors[0] / rmsErrors[1]).toBeLessThan(5.3);
  });

  it.each(METHODS)('gives equal rows weights that sum to their number, with %s', async (method) => {
    const sample = await coreset(Array(100).fill([3, 0.1]), { size: 10, method, k: 3 });
    expect(sum(sample.weights)).toBeCloseTo(100, 9);
  });

  it('returns distinct rows with weight, in order, with their type and names', async () => {
    const points = { ...toTensor(rows, Float32Array), columns: ['a', 'b', 'c'] };
    const sample = await coreset(points, { size: 2000, weights });
    expect(sample.indices).toEqual([...new Set(sample.indices)].sort((a, b) => a - b));
    expect(sample.indices.filter((i) => weights[i] === 0)).toEqual([]);
    expect(sample.points.data).toEqual(Float32Array.from(sample.indices.flatMap((i) => rows[i])));
    expect(sample.points.columns).toEqual(['a', 'b', 'c']);
  });

  it.each(METHODS)('depends on the seed, with %s', async (method) => {
    const points = { data: Float32Array.from({ length: 200_000 }, normal), shape: [40_000, 5] };
    const draw = (options) => coreset(points, { size: 300, method, k: 6, ...options });
    expect((await draw({ seed: 1 })).indices).not.toEqual((await draw({})).indices);
  });

  it('ignores the units of a column when it standardizes', async () => {
    const options = { size: 100, standardize: true };
    const stretched = await coreset(
      rows.map(([x, y, z]) => [x, 1024 * y, z]),
      options,
    );
    expect(stretched.indices).toEqual((await coreset(rows, options)).indices);
  });

  it.each([
    [{}, 'ERR_INVALID_OPTION', /size is required/],
    [{ size: 0 }, 'ERR_OUT_OF_RANGE', /size is 0/],
    [{ size: 1e9 }, 'ERR_OUT_OF_RANGE', /size is 1000000000/],
    [{ size: 5, method: 'absolut' }, 'ERR_INVALID_OPTION', /did you mean "absolute"/],
    [{ size: 5, method: 'sensitivity' }, 'ERR_INVALID_OPTION', /k is required/],
    [{ size: 5, weights: [1, -1, 1] }, 'ERR_OUT_OF_RANGE', /weights: row 1/],
  ])('rejects %j', async (options, code, message) => {
    const expected = { code, message: expect.stringMatching(message) };
    await expect(coreset([1, 2, 3], options)).rejects.toMatchObject(expected);
  });
});
