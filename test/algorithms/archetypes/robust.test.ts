import { describe, expect, it } from 'vitest';
import { ArchetypeModel, archetypes } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeMaxError, dot, mixRows, plantArchetypes, subtract, sum } from './oracle.js';

/** Planted rows, followed by 1% of outliers. */
function createContaminated(n, d, k, createOutlier, seed = 1) {
  const { rows: inliers, corners } = plantArchetypes(n, d, k, 0.1, seed);
  const { normal } = createRandom(seed + 100);
  const outliers = createRows(n / 100, d, (i, c) => createOutlier(normal(), i, c));
  const expected = outliers.map((_, i) => n + i);
  return { inliers, corners, rows: [...inliers, ...outliers], expected };
}

const scatter = (noise) => 40 * noise;

describe('a robust fit', () => {
  it.each([
    ['scattered', 600, 8, 4, scatter],
    ['in one cluster', 600, 8, 4, (noise) => 20 + noise],
    ['beside many corners', 600, 12, 8, scatter],
    ['in the plane', 600, 2, 3, (noise, i) => (i % 2 ? 40 : -40) + noise],
    ['of 1e30', 600, 5, 3, (noise, _, c) => (c === 1 ? 1e30 : noise)],
    ['among many rows', 6000, 6, 4, scatter],
  ])('finds outliers %s, and fits the other rows', async (_, n, d, k, createOutlier) => {
    const { inliers, corners, rows, expected } = createContaminated(n, d, k, createOutlier);
    const model = await archetypes(rows, { k, robust: true });
    expect(model.outliers).toEqual(expected);
    expect(model.sources.flat().filter(({ index }) => index >= n)).toEqual([]);
    const clean = await archetypes(inliers, { k });
    const [error, cleanError] = [model, clean].map((fit) =>
      computeMaxError(corners, fit.archetypes.toArray()),
    );
    expect(error).toBeLessThan(2 * cleanError);
    expect(model.inlierExplainedVariance).toBeCloseTo(clean.explainedVariance, 3);
  });

  const { inliers, rows, expected } = createContaminated(500, 6, 3, scatter);

  it('is the plain fit of rows without outliers', async () => {
    const plain = await archetypes(inliers, { k: 3 });
    const model = await archetypes(inliers, { k: 3, robust: true });
    expect([model.outliers, model.rss, model.sources]).toEqual([[], plain.rss, plain.sources]);
  });

  it.each([
    ['uniform', 50, 2, 3],
    ['uniform', 20, 3, 4],
    ['normal', 50, 2, 4],
    ['normal', 200, 2, 3],
  ])('tells %s rows of %i × %i from one outlier at k = %i', async (distribution, n, d, k) => {
    const options = { k, robust: true, tolerance: 0.1 };
    for (let seed = 0; seed < 20; seed++) {
      const clean = createRows(n, d, createRandom(seed)[distribution]);
      expect((await archetypes(clean, options)).outliers).toEqual([]);
      const outlier = clean[0].with(0, distribution === 'uniform' ? 4 : 15);
      expect((await archetypes([...clean, outlier], options)).outliers).toEqual([n]);
    }
  });

  it('passes its options to a refit, unless that sets them', async () => {
    const options = { robust: true, standardize: true, method: 'archetypoids' } as const;
    const model = await archetypes(rows, { k: 3, ...options });
    const init = ArchetypeModel.fromJSON(JSON.stringify(model));
    const { method, scale, outliers, sources } = model;
    expect(await archetypes(rows, { init })).toMatchObject({ method, scale, outliers, sources });
    const plain = { robust: false, standardize: false, method: 'archetypes' } as const;
    expect((await archetypes(rows, { init, ...plain })).toJSON()).toEqual(
      (await archetypes(rows, { init: model.archetypes })).toJSON(),
    );
  });

  it('scales by the inliers, and measures the RSS on all weighted rows', async () => {
    const weights = rows.map((_, i) => i % 3);
    const model = await archetypes(rows, { k: 3, robust: true, standardize: true, weights });
    expect(model.outliers).toEqual(expected.filter((index) => weights[index] > 0));
    const clean = await archetypes(inliers, {
      k: 3,
      standardize: true,
      weights: weights.slice(0, 500),
    });
    expect(model.scale).toEqual(clean.scale.map((scale) => expect.closeTo(scale, 9)));

    const { residuals } = await model.transform(rows);
    expect(model.rss / dot(weights, residuals)).toBeCloseTo(1, 9);
    const mean = mixRows(weights, rows).map((value) => value / sum(weights));
    const scaled = rows.map((row) => subtract(row, mean).map((x, c) => x / model.scale[c]));
    const total = sum(scaled.map((row, i) => weights[i] * dot(row, row)));
    expect(model.explainedVariance).toBeCloseTo(1 - model.rss / total, 9);
  });

  it.each([
    { k: { min: 2, max: 6 } },
    { k: 3, method: 'archetypoids' },
    { k: 3, coreset: { size: 200 } },
    { k: 3, bootstrap: 3 },
    { init: [0, 1, 502] },
  ])('combines with %j, and is saved', async (options) => {
    const model = await archetypes(rows, { ...options, robust: true });
    expect([model.k, model.outliers]).toEqual([3, expected]);
    expect(model.inlierExplainedVariance).toBeGreaterThan(0.98);
    expect(ArchetypeModel.fromJSON(JSON.stringify(model)).toJSON()).toEqual(model.toJSON());
  });

  it.each([
    ['one row', [[1, 2]], 1],
    ['equal rows', createRows(50, 2, () => 3), 2],
    ['mostly equal rows', createRows(200, 2, (i, c) => (i < 10 ? i * (c + 1) : 0)), 2],
    [
      'a square',
      [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ],
      4,
    ],
  ])('keeps %s', async (_, points, k) => {
    expect((await archetypes(points, { k, robust: true })).outliers).toEqual([]);
  });
});
