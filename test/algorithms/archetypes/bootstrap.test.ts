import { describe, expect, it } from 'vitest';
import { ArchetypeModel, archetypes } from '../../../lib/index.js';
import { readAnswers, readTable } from '../../support/data.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { dot, matchError, plantArchetypes, subtract, sum } from './oracle.js';

const getDisplacements = ({ stability }) => stability.map(({ displacement }) => displacement);

describe('the bootstrap', () => {
  it.each([400, 20_000])('gives the standard error of the mean of %i rows', async (n) => {
    const { normal } = createRandom(1);
    const rows = createRows(n, 3, (_, c) => (c === 2 ? 5 : 10 ** c * normal()));
    const { stability } = await archetypes(rows, { k: 1, bootstrap: 200 });
    const [{ displacement, interval }] = stability;
    // The median of the RMS of two standard normals is √(ln 2).
    expect((displacement * Math.sqrt(n)) / Math.sqrt(Math.LN2)).toBeCloseTo(1, 0.5);
    for (const c of [0, 1]) {
      const standardError = 10 ** c / Math.sqrt(n);
      expect((interval[c][1] - interval[c][0]) / (2 * 1.96 * standardError)).toBeCloseTo(1, 0.4);
    }
    expect(interval[2]).toEqual([5, 5]);
  });

  it.each([
    [500, {}],
    [500, { method: 'archetypoids' }],
    [8000, {}],
    [8000, { method: 'archetypoids' }],
  ])('finds planted archetypes stable in %i rows with %j', async (n, options) => {
    const points = toTensor(plantArchetypes(n, 8, 4, 0.1).rows);
    const model = await archetypes(points, { ...options, k: 4, bootstrap: 10 });
    expect(Math.max(...getDisplacements(model))).toBeLessThan(0.15);
    // Matched to another archetype, a refit would be several units away.
    for (const [j, { interval }] of model.stability.entries()) {
      const shifts = interval.flatMap((bounds, c) =>
        bounds.map((x) => x - model.archetypes.row(j)[c]),
      );
      expect(Math.max(...shifts.map(Math.abs))).toBeLessThan(1);
      expect(Math.max(...shifts.map(Math.abs))).toBeGreaterThan(0);
    }
    expect(model.sources).toEqual((await archetypes(points, { ...options, k: 4 })).sources);
  });

  it('agrees on large data with whole fits of resampled rows', async () => {
    const { rows } = plantArchetypes(6000, 6, 3, 0.5);
    const points = toTensor(rows);
    const model = await archetypes(points, { k: 3, standardize: true, bootstrap: 20 });
    const { nextInt } = createRandom(3);
    const shifts = [];
    for (let refit = 0; refit < 12; refit++) {
      const weights = rows.map(() => 0);
      for (const _ of rows) weights[nextInt(rows.length)]++;
      const { archetypes: moved } = await archetypes(points, {
        init: model,
        standardize: true,
        weights,
      });
      for (const [j, archetype] of model.archetypes.toArray().entries()) {
        const shift = subtract(archetype, moved.row(j)).map((x, c) => x / model.scale[c]);
        shifts.push(Math.sqrt(dot(shift, shift) / 6));
      }
    }
    const ratio = sum(getDisplacements(model)) / 3 / (sum(shifts) / shifts.length);
    expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(1.5));
  });

  it.each([400, 8000])('leaves a weak optimum of %i rows', async (n) => {
    // A triangle in a rectangle omits any one of its four corners, and no local step changes which.
    const { normal } = createRandom(4);
    const rows = createRows(n, 2, (i, c) => ((i >> c) & 1) + 0.02 * normal());
    const model = await archetypes(rows, { k: 3, bootstrap: 30 });
    const widths = model.stability.flatMap(({ interval }) =>
      interval.map(([low, high]) => high - low),
    );
    expect(Math.max(...widths)).toBeGreaterThan(0.4);
  });

  it.skipIf(!readAnswers('archetypes'))('singles out the weak archetype of skel', async () => {
    const rows = readTable('archetypes', 'skel.csv.gz');
    const model = await archetypes(rows, { k: 3, standardize: true, bootstrap: 20 });
    const [first, second, third] = getDisplacements(model);
    expect(third).toBeGreaterThan(2 * Math.max(first, second));
    expect(model.notes).toMatchObject([{ archetype: 2, index: 104 }]);
  });

  it('is saved, and validated when restored', async () => {
    const model = await archetypes([0, 1, 2, 5], { k: 2, bootstrap: 5 });
    expect(ArchetypeModel.fromJSON(JSON.stringify(model)).stability).toEqual(model.stability);
    const stability = model.stability.with(1, { displacement: 0, interval: [[1]] });
    expect(() => ArchetypeModel.fromJSON({ ...model.toJSON(), stability })).toThrow(
      /model.stability\[1\].interval\[0\]/,
    );
  });

  it.each([
    [[[1, 2]], 1],
    [createRows(9, 2, () => 3), 3],
  ])('is 0 for equal rows: %#', async (rows, k) => {
    expect(getDisplacements(await archetypes(rows, { k, bootstrap: 5 }))).toEqual(Array(k).fill(0));
  });

  it.each([
    [{ bootstrap: 1.5 }, 'ERR_OUT_OF_RANGE', /bootstrap is 1.5/],
    [{ bootstrap: 10_001 }, 'ERR_OUT_OF_RANGE', /from 0 to 10000/],
    [
      { bootstrap: 2, coreset: { size: 3 } },
      'ERR_INVALID_OPTION',
      /coreset does not apply with bootstrap/,
    ],
  ])('rejects %j', async (options, code, message) => {
    await expect(archetypes([0, 1, 2], { k: 2, ...options })).rejects.toMatchObject(
      matchError(code, message),
    );
  });
});
