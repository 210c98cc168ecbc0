import { describe, expect, it } from 'vitest';
import {
  groupMedoids,
  KMedoidsModel,
  kMedoids,
  medoid,
  selectExemplars,
} from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeEnergies, expectTop } from '../medoid/oracle.js';
import { createDistance, listCompleteRows } from './oracle.js';

/** Row 1 is empty and row 2 nearly so, if any cell is missing. Column 2 is constant. */
function createCase(metric, missingShare, hasWeights, rowCount) {
  const random = createRandom(rowCount);
  const isGower = metric === 'gower';
  const createCell = (column) =>
    [
      () => 1e3 + random.normal(),
      () => random.nextInt(5) - 2,
      () => 3,
      () => (isGower ? random.pick(['a', 'b', '', '𝒳']) : 10 * random.uniform()),
      () => (isGower ? random.uniform() < 0.3 : random.normal()),
    ][column]();
  const isMissing = (row, column) =>
    missingShare > 0 && (row === 1 || (row === 2 ? column !== 2 : random.uniform() < missingShare));
  const createTable = (count) =>
    createRows(count, 5, (row, column) => (isMissing(row, column) ? null : createCell(column)));
  const rows = createTable(rowCount);
  const options = { metric, ...(!isGower && { allowMissing: true }) };
  if (hasWeights) {
    options.weights = rows.map((_, row) => (row < 10 ? 1 : random.nextInt(4)));
    Object.assign(options, isGower ? { columnWeights: [2, 0.5, 1, 0, 3] } : { standardize: true });
  }
  return { rows, options, distance: createDistance(rows, options), createTable };
}

const expectClose = (actual, expected) =>
  expect([...actual]).toEqual(expected.map((value) => expect.closeTo(value, 9)));

const settings = ['gower', 'euclidean', 'manhattan'].flatMap((metric) => [
  [metric, 0, metric === 'gower'],
  [metric, 0.08, true],
  [metric, 0.35, false],
]);

describe.each(settings)('%s with %s of the cells missing (weights: %s)', (...setting) => {
  it('ranks the complete rows, or the candidates, by every route', async () => {
    const { rows, options, distance } = createCase(...setting, 330);
    const energies = computeEnergies(rows, distance, options.weights);
    const candidates = listCompleteRows(rows, options);
    for (const method of ['auto', 'brute']) {
      const result = await medoid(rows, { ...options, method, top: 4 });
      expectTop(result.top, energies, { count: 4, candidates, noise: 1e-12 });
      expect(result.exact).toBe(true);
    }
    const all = await medoid(rows, { ...options, candidates: [...rows.keys()], top: 330 });
    expectClose(
      all.top.map(({ energy }) => energy),
      energies.toSorted((a, b) => a - b),
    );
    const { top } = await medoid(rows, { ...options, top: 330 });
    const leading = top.slice(0, candidates.length).map(({ index }) => index);
    expect([top.length, leading.sort((a, b) => a - b)]).toEqual([330, candidates]);
  });

  it('applies the ranges of all rows, and the rule of each group', async () => {
    const { rows, options, distance } = createCase(...setting, 260);
    const labels = rows.map((_, row) => (row < 60 ? row % 6 : 9));
    for (const [label, result] of await groupMedoids(rows, labels, options)) {
      const pick = (values) => values?.filter((_, row) => labels[row] === label);
      const [members, weights] = [pick(rows), pick(options.weights)];
      const index = members.indexOf(rows[result.index]);
      expectTop([{ ...result, index }], computeEnergies(members, distance, weights), {
        candidates: listCompleteRows(members, { ...options, weights }),
        noise: 1e-12,
      });
    }
  });

  it('finds the best two medoids, and predicts from a saved model', async () => {
    const { rows, options, distance, createTable } = createCase(...setting, 30);
    const model = await kMedoids(rows, { ...options, k: 2 });
    const getNearest = (medoids, row) => Math.min(...medoids.map((i) => distance(rows[i], row)));
    const getLoss = (medoids) =>
      rows.reduce((sum, row, i) => sum + (options.weights?.[i] ?? 1) * getNearest(medoids, row), 0);
    const candidates = listCompleteRows(rows, options, 2);
    const losses = candidates.flatMap((a) => candidates.map((b) => getLoss([a, b])));
    expect(model.loss).toBeCloseTo(Math.min(...losses), 9);
    expectClose(
      model.distances,
      rows.map((row) => getNearest(model.medoids, row)),
    );

    const unseen = [...createTable(20), [5e3, -9, 4, setting[0] === 'gower' ? 'new' : 0, null]];
    const { distances } = await KMedoidsModel.fromJSON(JSON.stringify(model)).predict(unseen);
    expectClose(
      distances,
      unseen.map((row) => getNearest(model.medoids, row)),
    );
  });

  it('labels every row by its nearest medoid on the sampled route', async () => {
    const { rows, options, distance } = createCase(...setting, 400);
    const tuning = {
      maxExhaustiveItemPairs: 0,
      maxExhaustiveNeighbours: 0,
      maxUntruncatedPairs: 0,
    };
    for (const method of ['auto', 'trikmeds']) {
      const model = await kMedoids(rows, {
        ...options,
        k: 6,
        method,
        [Symbol.for('exemplars.tuning')]: tuning,
      });
      expect(listCompleteRows(rows, options)).toEqual(expect.arrayContaining(model.medoids));
      const getNearest = (row) => Math.min(...model.medoids.map((i) => distance(rows[i], row)));
      expectClose(model.distances, rows.map(getNearest));
    }
  });

  it.each(['coverage', 'maxmin'])('selects greedily by %s, complete rows first', async (method) => {
    const { rows, options, distance } = createCase(...setting, 40);
    const { indices } = await selectExemplars(rows, { ...options, k: 40, method });
    const complete = listCompleteRows(rows, options);
    const nearest = rows.map(() => Infinity);
    const getValue = (pick) =>
      method === 'maxmin'
        ? Math.min(nearest[pick], 1e9)
        : -rows.reduce(
            (sum, row, i) =>
              sum + (options.weights?.[i] ?? 1) * Math.min(nearest[i], distance(rows[pick], row)),
            0,
          );
    expect(new Set(indices).size).toBe(40);
    for (const [step, pick] of indices.entries()) {
      const pool = step < complete.length ? complete : [...rows.keys()];
      const remaining = pool.filter((row) => !indices.slice(0, step).includes(row));
      expect(remaining).toContain(pick);
      expect(getValue(pick)).toBeCloseTo(Math.max(...remaining.map(getValue)), 9);
      for (const [i, row] of rows.entries())
        nearest[i] = Math.min(nearest[i], distance(rows[pick], row));
    }
  });

  it('covers every row within a radius', async () => {
    const { rows, options, distance } = createCase(...setting, 150);
    const radius = setting[0] === 'gower' ? 0.1 : 2;
    const { indices, labels, distances } = await selectExemplars(rows, { ...options, radius });
    expectClose(
      distances,
      rows.map((row, i) => distance(rows[indices[labels[i]]], row)),
    );
    expect(Math.max(...distances)).toBeLessThanOrEqual(radius);
  });
});
