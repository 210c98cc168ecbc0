import { describe, expect, it } from 'vitest';
import { archetypes, coreset } from '../../../lib/index.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { computeMaxError, dot, evaluateFit, plantArchetypes, subtract, sum } from './oracle.js';

function createSkewedRows(n, d, seed = 1) {
  const { normal } = createRandom(seed);
  return createRows(n, d, (_, c) => normal() * (1 + c / d) + normal() ** 2);
}

describe('a fit', () => {
  const { normal, nextInt } = createRandom(3);
  it.each([
    ['small data', createSkewedRows(200, 3), 4, {}],
    ['data that is sampled', createSkewedRows(9000, 5), 4, {}],
    ['more columns than rows', createSkewedRows(40, 150), 5, {}],
    ['more archetypes than columns', createSkewedRows(300, 4), 12, {}],
    ['many archetypes', createSkewedRows(150, 40), 40, {}],
    ['heavy tails', createRows(600, 4, () => normal() / normal()), 5, { standardize: true }],
    ['repeated rows', createRows(500, 3, () => nextInt(3)), 5, {}],
    [
      'weights',
      createSkewedRows(8000, 4),
      3,
      { weights: Array.from({ length: 8000 }, () => nextInt(4) / 2) },
    ],
    ['one archetype of many rows', createSkewedRows(9000, 3), 1, {}],
  ])('is optimal in both steps on %s', async (_, rows, k, options) => {
    const model = await archetypes(rows, { k, tolerance: 1e-10, ...options });
    const { rss, total, mixtureGap, sourceGap } = await evaluateFit(model, rows, options.weights);
    expect(model.converged).toBe(true);
    expect(model.rss / rss).toBeCloseTo(1, 9);
    expect(model.explainedVariance).toBeCloseTo(1 - rss / total, 9);
    expect(mixtureGap / rss).toBeLessThan(1e-8);
    expect(sourceGap / rss).toBeLessThan(2e-3);
  });

  it('never has a higher RSS after more steps, and is not converged at maxIterations', async () => {
    const rows = createSkewedRows(300, 6);
    const fits = [];
    for (const maxIterations of [1, 2, 3, 5, 8, 13, 21, 1000]) {
      fits.push(await archetypes(rows, { k: 5, maxIterations }));
    }
    const path = fits.map(({ rss }) => rss);
    expect(path).toEqual(path.toSorted((a, b) => b - a));
    expect(path.at(-1)).toBeLessThan(path[0]);
    expect([fits[0].converged, fits.at(-1).converged]).toEqual([false, true]);
  });

  it('reports the RSS of all rows when stopped early on a sample', async () => {
    const rows = createSkewedRows(9000, 5);
    const model = await archetypes(rows, { k: 4, maxIterations: 1 });
    expect(model.converged).toBe(false);
    expect(model.rss / (await evaluateFit(model, rows)).rss).toBeCloseTo(1, 9);
  });

  it.each([
    [300, 5, 4, 0],
    [20_000, 8, 6, 0],
    [20_000, 8, 6, 0.01],
    [60, 400, 5, 0.001],
  ])('recovers planted archetypes in %i × %i, k = %i, noise %f', async (n, d, k, noise) => {
    const { corners, rows } = plantArchetypes(n, d, k, noise);
    const model = await archetypes(rows, { k });
    expect(computeMaxError(corners, model.archetypes.toArray())).toBeLessThan(1e-6 + 60 * noise);
  });

  it('treats an integer weight as repeating the row', async () => {
    const { rows } = plantArchetypes(150, 3, 4, 0.3);
    const weights = rows.map((_, i) => i % 4);
    const repeated = rows.flatMap((row, i) => Array(weights[i]).fill(row));
    const options = { k: 4, standardize: true, tolerance: 1e-10 };
    const [a, b] = [
      await archetypes(rows, { ...options, weights }),
      await archetypes(repeated, options),
    ];
    expect(a.rss / b.rss).toBeCloseTo(1, 7);
    expect(computeMaxError(a.archetypes.toArray(), b.archetypes.toArray())).toBeLessThan(1e-3);
    expect(a.sources.flat().filter(({ index }) => weights[index] === 0)).toEqual([]);
  });

  it.each([
    ['shifted by 1e9', (row) => row.map((x) => x + 1e9), 1],
    ['scaled by 1e150', (row) => row.map((x) => x * 1e150), 1e150],
    ['scaled by 1e-150', (row) => row.map((x) => x * 1e-150), 1e-150],
    ['rotated', ([x, y, z]) => [0.6 * x - 0.8 * y, z, 0.8 * x + 0.6 * y], 1],
  ])('moves with data that is %s', async (_, transform, scale) => {
    const { rows } = plantArchetypes(400, 3, 4, 0.3);
    const plain = await archetypes(rows, { k: 4, tolerance: 1e-10 });
    const moved = await archetypes(rows.map(transform), { k: 4, tolerance: 1e-10 });
    expect(moved.rss / scale ** 2 / plain.rss).toBeCloseTo(1, 5);
    for (const [j, corner] of plain.archetypes.toArray().entries()) {
      const gap = subtract(transform(corner), moved.archetypes.row(j));
      expect(Math.hypot(...gap) / scale).toBeLessThan(1e-3);
    }
  });

  it('is the same from float32 as from its float64 copy', async () => {
    const single = toTensor(createSkewedRows(12_000, 6), Float32Array);
    const double = { ...single, data: Float64Array.from(single.data) };
    const first = await archetypes(single, { k: 5 });
    expect((await archetypes(double, { k: 5 })).rss / first.rss).toBeCloseTo(1, 4);
  });

  it('lists archetypes by descending share, and sources by descending weight', async () => {
    const rows = createSkewedRows(300, 6);
    const model = await archetypes(rows, { k: 5 });
    const { mixtures } = await evaluateFit(model, rows);
    for (const [j, share] of model.shares.entries()) {
      expect(share).toBeCloseTo(sum(mixtures.map((row) => row[j])) / rows.length, 9);
    }
    for (const list of [model.shares, ...model.sources.map((s) => s.map(({ weight }) => weight))]) {
      expect(list).toEqual(list.toSorted((a, b) => b - a));
    }
  });

  it('is no worse with restarts', async () => {
    const rows = createSkewedRows(200, 10);
    const options = { k: 8, tolerance: 1e-2 };
    const singleStart = await archetypes(rows, options);
    expect((await archetypes(rows, { ...options, restarts: 10 })).rss).toBeLessThan(
      singleStart.rss,
    );
  });
});

describe('a warm start', () => {
  it.each([300, 12_000])('stays at the optimum of %i rows, in the order of init', async (n) => {
    const rows = createSkewedRows(n, 5);
    const model = await archetypes(rows, { k: 4 });
    expect((await archetypes(rows, { init: model })).rss / model.rss).toBeCloseTo(1, 4);
    const reversed = model.archetypes.toArray().reverse();
    const refitted = await archetypes(rows, { k: 4, init: reversed });
    for (const [j, corner] of reversed.entries()) {
      expect(Math.hypot(...subtract(corner, refitted.archetypes.row(j)))).toBeLessThan(0.1);
    }
  });

  it('takes row indices', async () => {
    const { corners, rows } = plantArchetypes(100, 4, 3, 0);
    const model = await archetypes(rows, { init: [2, 0, 1] });
    expect(model.archetypes.toArray()).toEqual([corners[2], corners[0], corners[1]]);
  });
});

describe('a range of k', () => {
  it.each([
    [400, { min: 1, max: 7 }, {}],
    [400, { min: 4, max: 7 }, {}],
    [400, { min: 2, max: 4 }, {}],
    [8000, { min: 2, max: 6 }, { tolerance: 1e-3 }],
    [8000, { min: 2, max: 7 }, { coreset: { size: 200 } }],
  ])('finds the planted 4 in %i rows with %j and %j', async (n, k, options) => {
    const { rows } = plantArchetypes(n, 10, 4, 0.1);
    const model = await archetypes(rows, { k, ...options });
    expect(model.k).toBe(4);
    expect(model.curve.map((point) => point.k - k.min)).toEqual([
      ...Array(k.max - k.min + 1).keys(),
    ]);
    const explained = model.curve.map((point) => point.explainedVariance);
    expect(explained).toEqual(explained.toSorted((a, b) => a - b));
    expect(model.curve[4 - k.min].rss / (await evaluateFit(model, rows)).rss).toBeCloseTo(1, 9);
  });
});

describe('a fit on a coreset', () => {
  it.each(['absolute', 'lightweight', 'sensitivity', 'uniform'])(
    'is optimal for that coreset and scored on all rows, with %s',
    async (method) => {
      const rows = createSkewedRows(3000, 4);
      const request = { size: 200, method };
      const model = await archetypes(rows, { k: 4, coreset: request, seed: 5, tolerance: 1e-10 });
      expect(model.rss / (await evaluateFit(model, rows)).rss).toBeCloseTo(1, 9);

      const sample = await coreset(rows, { ...request, k: 4, seed: 5 });
      const weights = rows.map((_, i) => sample.weights[sample.indices.indexOf(i)] ?? 0);
      expect(model.sources.flat().filter(({ index }) => weights[index] === 0)).toEqual([]);
      const { sourceGap, rss } = await evaluateFit(model, rows, weights);
      expect(sourceGap / rss).toBeLessThan(2e-3);
    },
  );
});

describe('transform', () => {
  it('gives the nearest mixture and its squared distance, also for far rows', async () => {
    const model = await archetypes(createSkewedRows(200, 5), { k: 9 });
    const corners = model.archetypes.toArray();
    const rows = createSkewedRows(100, 5, 2).map((row, i) => row.map((x) => x * 10 ** (i % 6)));
    const { mixtures, residuals } = await model.transform(rows);
    for (const [i, row] of rows.entries()) {
      const nearest = row.map((_, c) =>
        dot(
          corners.map((z) => z[c]),
          mixtures.row(i),
        ),
      );
      const residual = subtract(row, nearest);
      const scale = 1 + dot(row, row);
      expect(Math.abs(residuals[i] - dot(residual, residual)) / scale).toBeLessThan(1e-12);
      const gap = Math.max(...corners.map((corner) => dot(residual, subtract(corner, nearest))));
      expect(gap / Math.sqrt(scale)).toBeLessThan(1e-9);
      expect((await model.transform([row])).mixtures.data).toEqual(mixtures.row(i));
    }
  });

  it('matches named columns by name', async () => {
    const records = createSkewedRows(50, 2).map(([orders, spend]) => ({
      orders,
      spend,
      note: 'text',
    }));
    const model = await archetypes(records, { k: 3, columns: ['orders', 'spend'] });
    const expected = await model.transform([[1, 2]]);
    const swapped = {
      data: Float64Array.of(2, 9, 1),
      shape: [1, 3],
      columns: ['spend', 'x', 'orders'],
    };
    expect(model.columns).toEqual(['orders', 'spend']);
    expect(await model.transform([{ spend: 2, other: 9, orders: 1 }])).toEqual(expected);
    expect(await model.transform(swapped)).toEqual(expected);
    expect(await model.transform([[2, 1]], { columns: ['spend', 'orders'] })).toEqual(expected);
    await expect(model.transform([{ spend: 2 }])).rejects.toThrow(/"orders"/);
  });
});
