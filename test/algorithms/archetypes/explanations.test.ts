import { describe, expect, it } from 'vitest';
import { ArchetypeModel, archetypes } from '../../../lib/index.js';
import { createRandom, createRows, toTensor } from '../../support/random.js';
import { dot, plantArchetypes, sum } from './oracle.js';

describe('the choice of k', () => {
  it.each([
    [3, 0.5],
    [5, 0.02],
    [7, 0.2],
  ])('is the planted %i at noise %f, wherever the range ends', async (k, noise) => {
    const points = toTensor(plantArchetypes(300, 12, k, noise).rows);
    for (const [min, max] of [
      [1, k],
      [k, k + 2],
      [k - 1, k + 1],
    ]) {
      const model = await archetypes(points, { k: { min, max }, tolerance: 1e-2 });
      expect(model.k).toBe(k);
      expect(model.kReason).toContain(`k = ${k} is the clearest elbow from ${min} to ${max}`);
    }
  });

  it('is the same on noise for every range that contains it', async () => {
    const { normal } = createRandom(1);
    const rows = createRows(150, 8, normal);
    const fitWith = (min, max) => archetypes(rows, { k: { min, max }, tolerance: 1e-2 });
    const { k, kReason } = await fitWith(2, 6);
    expect(kReason).toMatch(/^No k from 2 to 6 is a clear elbow/);
    expect([(await fitWith(k, 6)).k, (await fitWith(2, k)).k]).toEqual([k, k]);
  });

  it('is explained only for a range, and saved', async () => {
    const rows = createRows(6, 2, () => 1);
    expect((await archetypes(rows, { k: 2 })).kReason).toBeUndefined();
    expect((await archetypes(rows, { k: { min: 2, max: 2 } })).kReason).toMatch(/only k/);
    const model = await archetypes(rows, { k: { min: 1, max: 6 } });
    expect(ArchetypeModel.fromJSON(JSON.stringify(model)).kReason).toMatch(/k = 1 is the smallest/);
  });
});

describe('percentiles', () => {
  it.each([
    ['few rows', 300, (i) => i % 4, 0.006],
    ['many rows', 30_000, () => 1, 1.5],
    ['many rows of which few have weight', 30_000, (i) => Number(i % 50 === 0), 1.5],
  ])('count the weight below each archetype in %s', async (_, n, getWeight, tolerance) => {
    const { normal } = createRandom(2);
    const rows = createRows(n, 3, (_, c) => (c === 2 ? 4 : Math.round(5 * normal())));
    const weights = rows.map((_, i) => getWeight(i));
    const model = await archetypes(rows, { k: 3, weights, tolerance: 1e-2 });
    for (const [j, archetype] of model.archetypes.toArray().entries()) {
      for (const [c, value] of archetype.entries()) {
        const expected =
          dot(
            weights,
            rows.map((row) => 50 + 50 * Math.sign(value - row[c])),
          ) / sum(weights);
        expect(Math.abs(model.percentiles[j][c] - expected)).toBeLessThan(tolerance);
      }
    }
  });
});

describe('notes', () => {
  it.each([300, 20_000])('name the outlier that an archetype of %i rows rests on', async (n) => {
    const { rows } = plantArchetypes(n, 6, 3, 0.05);
    expect((await archetypes(rows, { k: 3 })).notes).toEqual([]);
    const outlier = [100, -100, 100, 0, 0, 0];
    const model = await archetypes(rows.with(77, outlier), { k: 4 });
    const archetype = model.sources.findIndex(([{ index }]) => index === 77);
    const message = expect.stringContaining('one outlying row');
    expect(model.notes).toEqual([{ archetype, ...model.sources[archetype][0], message }]);
    expect(ArchetypeModel.fromJSON(JSON.stringify(model)).notes).toEqual(model.notes);

    const pair = rows.with(77, outlier).with(200, outlier.with(5, 1));
    expect((await archetypes(pair, { k: 4 })).notes).toEqual([]);
  });
});
