import { describe, expect, it } from 'vitest';
import { ArchetypeModel, archetypes } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { dot, evaluateFit, matchError, plantArchetypes, subtract, sum } from './oracle.js';

const method = 'archetypoids';
const TUNING = Symbol.for('exemplars.tuning');
const getIndices = ({ sources }) => sources.map(([{ index }]) => index);

function listSubsets(size, k, first = 0) {
  if (k === 0) return [[]];
  return Array.from({ length: Math.max(size - first, 0) }, (_, i) => first + i).flatMap((index) =>
    listSubsets(size, k - 1, index + 1).map((rest) => [index, ...rest]),
  );
}

/** The squared distance from a point to the hull of up to three vertices, face by face. */
function computeHullDistance(point, vertices) {
  const offset = subtract(point, vertices[0]);
  if (vertices.length === 1) return dot(offset, offset);
  const [u, v] = vertices.slice(1).map((vertex) => subtract(vertex, vertices[0]));
  const [uu, uv, vv] = v ? [dot(u, u), dot(u, v), dot(v, v)] : [dot(u, u), 0, 1];
  const [pu, pv] = [dot(offset, u), v ? dot(offset, v) : 0];
  const [a, b] = [pu * vv - pv * uv, pv * uu - pu * uv].map((x) => x / (uu * vv - uv * uv));
  if (a >= 0 && b >= 0 && a + b <= 1) return dot(offset, offset) - a * pu - b * pv;
  return Math.min(...vertices.map((_, j) => computeHullDistance(point, vertices.toSpliced(j, 1))));
}

function findOptimalRss(rows, weights, k) {
  const rss = listSubsets(rows.length, k)
    .filter((subset) => subset.every((index) => weights[index] > 0))
    .map((subset) => subset.map((index) => rows[index]))
    .map((vertices) => sum(rows.map((row, i) => weights[i] * computeHullDistance(row, vertices))));
  return Math.min(...rss);
}

async function expectRealRows(model, rows, weights = undefined) {
  expect(model.sources).toEqual(getIndices(model).map((index) => [{ index, weight: 1 }]));
  expect(new Set(getIndices(model)).size).toBe(model.k);
  expect(model.archetypes.toArray()).toEqual(getIndices(model).map((index) => rows[index]));
  expect(model.rss / (await evaluateFit(model, rows, weights)).rss).toBeCloseTo(1, 8);
}

describe('archetypoids', () => {
  it.each([0, 1, 2, 3, 4, 5, 6, 7, 8])('are the optimum of brute force: seed %i', async (seed) => {
    const { normal, nextInt } = createRandom(seed);
    const rows = createRows(16, 2 + (seed % 4), (_, c) => (1 + c) * normal());
    const weights = rows.map(() => (seed % 2 ? nextInt(4) : 1));
    const options = { method, k: 1 + (seed % 3), weights, standardize: seed > 4 };
    const enumerated = await archetypes(rows, options);
    const searched = await archetypes(rows, { ...options, [TUNING]: { maxEnumerationWork: 0 } });
    const scaled = rows.map((row) => row.map((x, c) => x / (enumerated.scale?.[c] ?? 1)));
    const optimum = findOptimalRss(scaled, weights, options.k);
    for (const model of [enumerated, searched]) {
      expect(model.rss / optimum).toBeCloseTo(1, 9);
      await expectRealRows(model, rows, weights);
    }
    expect(enumerated.diagnostics).toMatchObject({
      algorithm: 'enumeration',
      terminationReason: 'exact',
    });
    expect(searched.diagnostics.algorithm).toBe('swaps');
  });

  it('are the planted rows among many', async () => {
    const { rows } = plantArchetypes(8000, 6, 4, 0);
    const model = await archetypes(rows, { method, k: 4 });
    expect(getIndices(model).toSorted()).toEqual([0, 1, 2, 3]);
    expect(model.diagnostics.algorithm).toBe('sampledSwaps');
  });

  it('come within 2% of the search on all rows when they use samples', async () => {
    const { rows } = plantArchetypes(1500, 6, 4, 0.5);
    const weights = rows.map((_, i) => i % 3);
    const options = { method, k: 4, weights };
    const sampled = await archetypes(rows, { ...options, [TUNING]: { searchRowFactor: 12 } });
    expect(sampled.diagnostics.algorithm).toBe('sampledSwaps');
    await expectRealRows(sampled, rows, weights);
    expect(getIndices(sampled).filter((index) => weights[index] === 0)).toEqual([]);
    expect(sampled.rss / (await archetypes(rows, options)).rss).toBeLessThan(1.02);
  });

  const { rows } = plantArchetypes(150, 6, 4, 0.2);

  it('stay in the order of init, and count swaps against maxIterations', async () => {
    const model = await archetypes(rows, { method, k: 4 });
    const init = getIndices(model).toReversed();
    expect(getIndices(await archetypes(rows, { method, init }))).toEqual(init);
    const stopped = await archetypes(rows, { method, init: [10, 11, 12, 13], maxIterations: 1 });
    expect([stopped.converged, stopped.diagnostics.iterations]).toEqual([false, 1]);
  });

  it('choose k, and keep their method when saved', async () => {
    const model = await archetypes(rows, { method, k: { min: 1, max: 5 } });
    await expectRealRows(model, rows);
    const rss = model.curve.map((point) => point.rss);
    expect([model.k, rss]).toEqual([4, rss.toSorted((a, b) => b - a)]);
    expect(ArchetypeModel.fromJSON(JSON.stringify(model)).method).toBe(method);
  });

  it('fit equal rows, and fewer weighted rows than k', async () => {
    const equal = await archetypes(
      createRows(5, 2, () => 7),
      { method, k: 3 },
    );
    expect([equal.rss, new Set(getIndices(equal)).size]).toEqual([0, 3]);
    const sparse = await archetypes([0, 1, 2, 3], { method, k: 3, weights: [0, 1, 0, 1] });
    expect([sparse.rss, new Set(getIndices(sparse))]).toEqual([0, new Set([1, 3])]);
  });

  it('reject a coreset', async () => {
    await expect(archetypes(rows, { method, k: 2, coreset: { size: 50 } })).rejects.toMatchObject(
      matchError('ERR_INVALID_OPTION', /coreset does not apply with method: "archetypoids"/),
    );
  });
});
