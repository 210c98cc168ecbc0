import { describe, expect, it } from 'vitest';
import { groupMedoids, kMedoids, medoid, selectExemplars } from '../../lib/index.js';
import { createRandom, createRows } from '../support/random.js';
import { computeEnergies } from './medoid/oracle.js';

const random = createRandom(7);
const points = createRows(700, 2, random.uniform);
const indices = [...points.keys()];
const items = indices.slice(0, 150);

/** A distance between indices of `points`, which counts the calls for each pair. */
function createCounter(isMetric: boolean) {
  const counts = new Int32Array(points.length ** 2);
  const measure = (a: number, b: number): number =>
    Math.hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]) *
    (isMetric || a < b ? 1 : 1.5);
  const distance = (a: number, b: number): number => {
    counts[isMetric && a > b ? b * points.length + a : a * points.length + b] += a === b ? 2 : 1;
    return measure(a, b);
  };
  const getMaxCount = () => counts.reduce((max, count) => Math.max(max, count));
  return { distance, measure, getMaxCount };
}

describe.each([true, false])('with isMetric %s, each pair is measured once', (isMetric) => {
  it.each([
    ['a range of k', kMedoids, { k: { min: 1, max: 6 }, restarts: 2 }],
    ['trikmeds', kMedoids, { k: 4, method: 'trikmeds' }],
    ['coverage', selectExemplars, { k: 12 }],
    ['a radius', selectExemplars, { radius: 0.2 }],
    ['maxmin', selectExemplars, { k: 12, method: 'maxmin' }],
    ['a medoid', medoid, { top: 3 }],
    ['brute force', medoid, { method: 'brute' }],
    ['toprank', medoid, { method: 'toprank' }],
  ])('in %s', async (_name, call, options) => {
    const { distance, measure, getMaxCount } = createCounter(isMetric);
    const result = await call(items, { ...options, distance, isMetric });
    expect(getMaxCount()).toBe(1);
    const matrix = createRows(items.length, items.length, measure);
    const expected = await call(matrix, { ...options, metric: 'precomputed' });
    if (call === kMedoids) {
      const getNearest = (item) => Math.min(...result.medoids.map((from) => measure(from, item)));
      expect([...result.distances]).toEqual(items.map(getNearest));
    } else expect(result.indices ?? result.top).toEqual(expected.indices ?? expected.top);
  });

  it.each([
    ['tiny groups', (item) => item % 211],
    ['small and large groups', (item) => (item % 7 === 0 ? item % 5 : item < 650 ? 9 : item)],
  ])('in %s', async (_name, getLabel) => {
    const { distance, measure, getMaxCount } = createCounter(isMetric);
    const labels = indices.map(getLabel);
    const groups = await groupMedoids(indices, labels, { distance, isMetric });
    expect(getMaxCount()).toBe(1);
    for (const [label, { index, energy }] of groups) {
      const members = indices.filter((item) => labels[item] === label);
      const energies = computeEnergies(members, measure);
      expect(energy).toBeCloseTo(Math.min(...energies), 12);
      expect(energies[members.indexOf(index)]).toBeCloseTo(energy, 12);
    }
  });
});
