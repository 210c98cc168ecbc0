// What a page says of how far a result can be trusted.
import { describe, expect, it } from 'vitest';
import { archetypes, KMedoidsModel, kMedoids } from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { CAR_COLUMNS, cars, createBlobs, getHeader, parseFigures, parseFinder } from './support.js';

describe('archetypes', () => {
  const points = [...createBlobs(200, 3, 3), [900, -700, 800]];

  it('show their bootstrap intervals', async () => {
    const model = await archetypes(cars, {
      k: 3,
      columns: CAR_COLUMNS,
      standardize: true,
      bootstrap: 8,
    });
    const page = await report(model, cars);
    for (const [index, { entries }] of parseFigures(page, 'profile').entries()) {
      const { interval, displacement } = model.stability[index];
      const toScores = (bounds, column) =>
        bounds.map((bound) =>
          expect.closeTo((bound - model.mean[column]) / model.scale[column], 3),
        );
      expect(entries.map((entry) => entry.interval.scores)).toEqual(interval.map(toScores));
      expect(page.match(/moves by [\d.]+/g)[index]).toBe(`moves by ${displacement.toFixed(2)}`);
    }
  });

  it('name the outliers that a robust fit ignores, on its own rows only', async () => {
    const model = await archetypes(points, { k: 3, robust: true });
    const page = await report(model, points);
    expect(model.outliers).toContain(200);
    expect(getHeader(page)).toMatch(/The fit ignores \d+ outliers?.* row 200/);
    expect(getHeader(page)).toContain(
      `${(100 * model.inlierExplainedVariance).toFixed(1)}% of the variance, outliers aside`,
    );
    const marked = parseFinder(page)['main archetype'].flatMap((name, row) =>
      name === 'outlier' ? row : [],
    );
    expect(marked).toEqual(model.outliers);
    expect(getHeader(await report(model, points.toReversed()))).not.toContain('outlier');
  });

  it('warn that one rests on an outlying row', async () => {
    const model = await archetypes(points, { k: 3 });
    const [{ archetype, message }] = model.notes;
    expect(getHeader(await report(model, points))).toContain(
      `A${archetype}: ${message} That is row 200.`,
    );
  });

  it('name the row of each archetypoid, and give the reason for k', async () => {
    const rows = points.slice(0, 200);
    const model = await archetypes(rows, { k: { min: 2, max: 4 }, method: 'archetypoids' });
    const page = await report(model, rows);
    expect(page.match(/It is row \d+/g)).toEqual(
      model.sources.map(([{ index }]) => `It is row ${index}`),
    );
    expect(/from which k was chosen. ([^<]*)/.exec(page)[1]).toBe(model.kReason);
  });

  it('estimate the curve of many rows to within two percent', async () => {
    const rows = createBlobs(30_000, 6, 5);
    const weights = rows.map((_, row) => 1 + (row % 5));
    const options = { weights, standardize: true };
    const { curve } = await archetypes(rows, { ...options, k: { min: 1, max: 6 } });
    const page = await report(await archetypes(rows, { ...options, k: 3 }), rows, options);
    for (const [index, { value }] of parseFigures(page, 'curve')[0].points.entries())
      expect(Math.abs(value - curve[index].explainedVariance)).toBeLessThan(0.02);
  });
});

describe('clusters', () => {
  const points = createBlobs(40, 2, 3);

  it('warn if they are no better than those of noise', async () => {
    const noise = createBlobs(300, 3, 1);
    const model = await kMedoids(noise, { k: { min: 2, max: 4 } });
    expect(model.hasStructure).toBe(false);
    expect(getHeader(await report(model, noise))).toContain('no better than noise');
  });

  it('state the proven gap', async () => {
    const model = await kMedoids(points, { k: 3, maxGap: 0 });
    expect(getHeader(await report(model, points))).toContain('proven optimal');
    const loose = KMedoidsModel.fromJSON({
      ...model.toJSON(),
      lowerBound: 0.975 * model.loss,
      gap: 0.025,
    });
    const [, bound] = /gap is 2\.500%.* below (\d+\.\d+)/.exec(
      getHeader(await report(loose, points)),
    );
    expect(Number(bound)).toBeCloseTo(loose.lowerBound / 40, 3);
    expect(getHeader(await report(await kMedoids(points, { k: 3 }), points))).not.toContain(
      'proven',
    );
  });
});
