// Data whose scales differ by more than inner products can resolve in float64.
import { describe, expect, it } from 'vitest';
import { ArchetypeModel, archetypes } from '../../../lib/index.js';
import { openPoints } from '../../../lib/io/index.js';
import { createTempDirectory, encodeNpy } from '../../io/stream/files.js';
import { createRandom, createRows } from '../../support/random.js';
import { dot, evaluateFit, matchError, mixRows, plantArchetypes, subtract, sum } from './oracle.js';

const createNormalRows = (rowCount, columnCount) =>
  createRows(rowCount, columnCount, createRandom(5).normal);
const rescale = (rows, unit, offset = 0) => rows.map((row) => row.map((x) => x * unit + offset));

/** Checks the RSS of a fit against `expectedRss`, and against the residuals of `transform`. */
async function expectRss(rows, options, expectedRss) {
  const model = await archetypes(rows, options);
  const { residuals } = await model.transform(rows);
  expect(model.converged).toBe(true);
  expect(model.rss / expectedRss).toBeCloseTo(1, 1);
  expect(dot([...residuals], options.weights ?? rows.map(() => 1)) / model.rss).toBeCloseTo(1, 3);
  return model;
}

describe('far outliers', () => {
  const { rows } = plantArchetypes(3000, 6, 4, 0.02);
  const withFillValue = (value) => rows.map((row, i) => (i % 200 === 7 ? row.with(2, value) : row));
  const spread = Math.hypot(...rows[0].map((x, c) => x - rows[1][c]));

  it.each([{}, { coreset: { size: 2000, method: 'lightweight' } }])(
    'leave the fit of the other rows as it is, with %j',
    async (options) => {
      const near = await archetypes(withFillValue(1e3 * spread), { k: 5, ...options });
      const far = await archetypes(withFillValue(3e5 * spread), { k: 5, ...options });
      expect(far.rss / near.rss).toBeCloseTo(1, 2);
    },
  );

  it.each([1e-60, 1, 1e30])(
    'are rejected at 1e100 by their index, in units of %d',
    async (unit) => {
      await expect(archetypes(rescale(withFillValue(1e100), unit), { k: 5 })).rejects.toMatchObject(
        matchError(
          'ERR_OUT_OF_RANGE',
          /^points: row \d*7, column 2 is .* typical distance between rows/,
        ),
      );
    },
  );

  it.each([
    [1e-100, 0],
    [1e-9, 0],
    [1e-9, -999_999e-9],
    [1, 0],
    [1, 1e6],
    [1e100, 0],
  ])('are fitted at 1e15 spreads, in units of %d at offset %d', async (unit, offset) => {
    const inliers = createNormalRows(150, 3);
    const expected = await archetypes([...inliers, [0, 1e5, 0]], { k: 4 });
    await expectRss(
      rescale([...inliers, [0, 1e15, 0]], unit, offset),
      { k: 4 },
      expected.rss * unit ** 2,
    );
  });

  const fillColumn = (value, i, c, fill) => (i % 50 === 7 && c === 1 ? fill : value);
  describe.each([
    ['one column', fillColumn, { k: 4 }],
    [
      'two columns',
      (x, i, c, fill) => (i % 30 === 3 && c === 2 ? -fill / 3 : fillColumn(x, i, c, fill)),
      { k: 4 },
    ],
    ['one column of most rows', (x, i, c, fill) => (i % 3 > 0 && c === 1 ? fill : x), { k: 4 }],
    ['all columns of most rows', (x, i, _, fill) => (i % 3 > 0 ? fill : x), { k: 4 }],
    ['weighted rows', fillColumn, { k: 4, weights: Array.from({ length: 150 }, (_, i) => i % 4) }],
    ['a warm start', fillColumn, { init: [0, 1, 2, 7] }],
    ['a range of k', fillColumn, { k: { min: 3, max: 4 } }],
    ['a coreset', fillColumn, { k: 4, coreset: { size: 100, method: 'lightweight' } }],
  ])('in %s', (_, applyFill, options) => {
    const createFilledRows = (fill) =>
      createNormalRows(150, 3).map((row, i) => row.map((x, c) => applyFill(x, i, c, fill)));

    it.each([1e9, 9.97e36])('give at %d the RSS that they give at 1e5', async (fill) => {
      await expectRss(
        createFilledRows(fill),
        options,
        (await archetypes(createFilledRows(1e5), options)).rss,
      );
    });
  });

  it.each([1e9, 1e15, 9.97e36])(
    'at %d leave only sources that affect an archetype',
    async (fill) => {
      const rows = createNormalRows(150, 3).map((row, i) => (i % 3 > 0 ? row.with(1, fill) : row));
      for (const seed of [0, 1, 2]) {
        const model = await archetypes(rows, { k: 4, seed });
        for (const [j, sources] of model.sources.entries()) {
          const archetype = model.archetypes.row(j);
          const weights = sources.map(({ weight }) => weight);
          const sourceRows = sources.map(({ index }) => rows[index]);
          const computeRelativeSize = (row) =>
            Math.max(...row.map((x, c) => Math.abs(x) / (1 + Math.abs(archetype[c]))));
          expect(
            computeRelativeSize(subtract(mixRows(weights, sourceRows), archetype)),
          ).toBeLessThan(1e-13);
          for (const [t, weight] of weights.entries()) {
            expect(weight * Math.max(1, computeRelativeSize(sourceRows[t]))).toBeGreaterThan(1e-18);
          }
        }
      }
    },
  );

  it('are fitted in standardized columns', async () => {
    const fitWith = (fill) =>
      archetypes([...createNormalRows(150, 3), [fill, fill, fill]], { k: 4, standardize: true });
    expect(((await fitWith(1e30)).rss * 1e50) / (await fitWith(1e5)).rss).toBeCloseTo(1, 2);
  });

  it('may outnumber the rows of a sample', async () => {
    const many = plantArchetypes(60_000, 6, 4, 0.02).rows;
    const computeRss = async (value) => {
      const filled = many.map((row, i) => (i % 8 === 7 ? row.with(2, value) : row));
      return (await archetypes(filled, { k: 5 })).rss;
    };
    // This data has a second optimum, 2% above the best.
    expect((await computeRss(3e5 * spread)) / (await computeRss(1e3 * spread))).toBeLessThan(1.03);
  });

  it('are not seen in rows of ordinary size beside near-duplicates', async () => {
    const { uniform } = createRandom(4);
    const corners = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    const nearDuplicates = createRows(
      2000,
      3,
      (i, c) => corners[Math.max(0, (i % 10) - 7)][c] + 1e-8 * uniform(),
    );
    const { archetypes: actual } = await archetypes(nearDuplicates, { k: 3 });
    expect(
      actual
        .toArray()
        .map((row) => row.map(Math.round))
        .sort(),
    ).toEqual(corners.toSorted());
  });

  it('may lie further out where the fit is perfect', async () => {
    const model = await archetypes([2, 0, 1, 1e9, 3], { k: 2 });
    expect(model.archetypes.toArray()).toEqual([[0], [1e9]]);
  });
});

describe('transform on rank-deficient data', () => {
  const vertices = createRows(6, 6, (j, c) => (j === c ? 1 : 0));
  const { uniform } = createRandom(2);
  const proportions = createRows(200, 6, uniform).map((row) => row.map((x) => x / sum(row)));

  describe.each([
    ['affinely independent', vertices],
    ['affinely dependent', [...vertices, ...proportions.slice(0, 2)]],
  ])('with %s archetypes', (_, points) => {
    it.each([0, 1e-11, 1e-8, 1e-5])('resolves an offset of %d from their plane', async (offset) => {
      const json = (await archetypes(points, { k: points.length })).toJSON();
      const model = ArchetypeModel.fromJSON({ ...json, archetypes: points });
      const { mixtures, residuals } = await model.transform(rescale(proportions, 1, offset));
      for (const [i, row] of proportions.entries()) {
        expect(Math.sqrt(residuals[i] / 6)).toBeCloseTo(offset, 13);
        expect(Math.hypot(...subtract(mixRows([...mixtures.row(i)], points), row))).toBeLessThan(
          1e-13,
        );
      }
    });
  });
});

describe('a file read in passes', () => {
  const { saveFile } = createTempDirectory();

  it.each([
    ['a fill value', (row, i) => (i % 500 === 7 ? row.with(1, 9.97e36) : row)],
    ['timestamps', (row, i) => row.with(0, 1.7e12 + 1e7 * i)],
  ])('gives the RSS of the rows in memory with %s', async (name, modifyRow) => {
    const rows = createNormalRows(6000, 3).map(modifyRow);
    const options = { k: 3, tolerance: 1e-3 };
    const points = await openPoints(saveFile(`${name}.npy`, encodeNpy(rows, Float64Array)));
    const model = await archetypes(points, options).finally(() => points.close());
    expect(model.rss).toBeLessThan(2 * rows.length);
    await expectRss(rows, options, model.rss);
  });
});

describe('a dominant column', () => {
  const createDominatedRows = (rowCount, range, columnCount = 4) => {
    const { normal, uniform } = createRandom(1);
    return createRows(rowCount, columnCount, (_, c) => (c === 0 ? range * uniform() : normal()));
  };

  it.each([
    ['a range of 1e9', createDominatedRows(300, 1e9), 1],
    ['a range of 1e12', createDominatedRows(300, 1e12), 1],
    ['timestamps', createDominatedRows(300, 3e10).map((row) => row.with(0, 1.7e12 + row[0])), 1],
    [
      'a rotation',
      createDominatedRows(300, 1e9).map(([x, y, ...rest]) => [
        0.6 * x - 0.8 * y,
        0.8 * x + 0.6 * y,
        ...rest,
      ]),
      1,
    ],
    ['units of 1e-100', rescale(createDominatedRows(300, 1e9), 1e-100), 1e-100],
    ['units of 1e100', rescale(createDominatedRows(300, 1e9), 1e100), 1e100],
  ])('gives the RSS of a range of 1e5 with %s', async (_, rows, unit) => {
    const expected = await archetypes(createDominatedRows(300, 1e5), { k: 4 });
    for (const seed of [0, 1, 2]) {
      const model = await expectRss(rows, { k: 4, seed }, expected.rss * unit ** 2);
      expect((await evaluateFit(model, rows)).rss / model.rss).toBeCloseTo(1, 4);
    }
  });

  it('gives the RSS of a milder range on data that is sampled', async () => {
    const expected = await archetypes(createDominatedRows(6000, 1e7), { k: 3 });
    await expectRss(createDominatedRows(6000, 1e12), { k: 3 }, expected.rss);
  });

  it('may be one of several', async () => {
    const createGroups = (distance) =>
      createNormalRows(200, 4).map((row, i) =>
        row.map((x, c) => (c < 2 && i % 3 === c ? x + distance : x)),
      );
    await expectRss(
      createGroups(1e12),
      { k: 5 },
      (await archetypes(createGroups(1e4), { k: 5 })).rss,
    );
  });

  it('may be combined with a fill value', async () => {
    const createFilledRows = (fill) =>
      createDominatedRows(300, 1e9, 3).map((row, i) => (i % 25 === 3 ? row.with(1, fill) : row));
    const expected = await archetypes(createFilledRows(1e12), { k: 6 });
    await expectRss(createFilledRows(1e37), { k: 6 }, expected.rss);
  });

  it('converges where steps along it are tiny', async () => {
    for (const seed of [0, 1, 2]) {
      const model = await archetypes(createDominatedRows(1000, 1e4), {
        k: 6,
        seed,
        maxIterations: 1000,
      });
      expect(model.converged).toBe(true);
    }
  });

  it('leaves transform exact', async () => {
    const prism = [0, 1e12].flatMap((time) => [
      [time, 0, 0],
      [time, 1, 0],
      [time, 0, 1],
    ]);
    const model = await archetypes(prism, { k: 6 });
    const { residuals } = await model.transform([
      [3e11, 0.2, 0.3],
      [4e11, 1, 1],
      [9e11, -2, 0.5],
    ]);
    expect([...residuals]).toEqual([0, 0.5, 4].map((value) => expect.closeTo(value, 9)));
  });

  it.each([1e-100, 1, 1e100])(
    'is rejected where its rounding hides the other columns, in units of %d',
    async (unit) => {
      const rows = rescale(createDominatedRows(200, 1e17), unit);
      await expect(archetypes(rows, { k: 4 })).rejects.toMatchObject(
        matchError(
          'ERR_OUT_OF_RANGE',
          /^points: column 0 spans .* of column [123], .* set standardize/,
        ),
      );
      const expected = await archetypes(createDominatedRows(200, 1), { k: 4, standardize: true });
      await expectRss(rows, { k: 4, standardize: true }, expected.rss);
    },
  );
});
