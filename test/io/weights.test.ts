import { describe, expect, it } from 'vitest';
import * as exemplars from '../../lib/index.js';
import { report } from '../../lib/report/index.js';
import { readContents } from './support.js';

const { archetypes, coreset, geometricMedian, groupMedoids, kMedoids, medoid, Matrix } = exemplars;
const text = 'x,y,w\n0,1,1\n1,0,1\n2,3,1\n4,2,1\n7,9,1\n9,5,50';
const table = await readContents(text, { weights: 'w' });
const matrix = new Matrix(table.data, table.shape, table.columns);
const { weights } = table;

describe('the weights of a Table', () => {
  it.each([
    ['medoid', medoid, {}],
    ['geometricMedian', geometricMedian, {}],
    ['groupMedoids', (points, options) => groupMedoids(points, [0, 0, 0, 1, 1, 1], options), {}],
    ['kMedoids', kMedoids, { k: 2 }],
    ['selectExemplars', exemplars.selectExemplars, { k: 2 }],
    ['archetypes', archetypes, { k: 2 }],
    ['coreset', coreset, { size: 3 }],
  ])('apply in %s, unless the call has weights', async (_, fitPoints, options) => {
    const result = await fitPoints(table, options);
    expect(result).toEqual(await fitPoints(matrix, { ...options, weights }));
    expect(result).not.toEqual(await fitPoints(matrix, options));
    const overridden = { ...options, weights: [50, 1, 1, 1, 1, 1] };
    expect(await fitPoints(table, overridden)).toEqual(await fitPoints(matrix, overridden));
  });

  it('are ignored by predict and transform', async () => {
    const zeroWeighted = await readContents('x,y,w\n0,1,0\n9,5,0', { weights: 'w' });
    const clusters = await kMedoids(table, { k: 2 });
    expect(await clusters.predict(zeroWeighted)).toEqual(
      await clusters.predict(zeroWeighted.toArray()),
    );
    const model = await archetypes(table, { k: 2 });
    expect(await model.transform(zeroWeighted)).toEqual(
      await model.transform(zeroWeighted.toArray()),
    );
  });

  it.each([
    ['medoid', medoid, {}],
    ['kMedoids', kMedoids, { k: 2, standardize: true }],
    ['archetypes', archetypes, { k: 2 }],
  ])('apply in a report on %s', async (_, fitPoints, options) => {
    const result = await fitPoints(table, options);
    expect(await report(result, table)).toBe(await report(result, table, { weights }));
  });
});
