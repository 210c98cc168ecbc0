import { expect, it } from 'vitest';
import { medoid } from '../../../lib/index.js';
import { createRandom, createRows } from '../../support/random.js';
import { computeEnergies, expectTop } from './oracle.js';

const random = createRandom(1);
const words = createRows(200, 6, () => random.pick([...'abc'])).map((letters) => letters.join(''));
const countMismatches = (a, b) => [...a].filter((letter, index) => letter !== b[index]).length;

it.each([true, false])('ranks any items by a distance, with isMetric %s', async (isMetric) => {
  const weights = words.map(() => random.nextInt(4));
  const { top } = await medoid(words, { distance: countMismatches, isMetric, weights, top: 5 });
  expectTop(top, computeEnergies(words, countMismatches, weights), { count: 5 });
});

it('prunes only with isMetric', async () => {
  const numbers = createRows(400, 1, random.uniform).flat();
  const distance = (a, b) => Math.abs(a - b);
  expect((await medoid(numbers, { distance })).rowsComputed).toBe(400);
  expect((await medoid(numbers, { distance, isMetric: true })).rowsComputed).toBeLessThan(80);
});

it('measures from the candidate when the distance is not symmetric', async () => {
  const asymmetricDistance = (a, b) => (b > a ? 10 * (b - a) : a - b);
  const matrix = createRows(4, 4, asymmetricDistance);
  expect((await medoid([0, 1, 2, 3], { distance: asymmetricDistance })).index).toBe(3);
  expect((await medoid(matrix, { metric: 'precomputed' })).index).toBe(3);
});

it('yields to the event loop within one distance row', async () => {
  let tickCount = 0;
  const observedTicks = new Set();
  const timer = setInterval(() => tickCount++, 1);
  const slowDistance = () => {
    observedTicks.add(tickCount);
    for (const end = performance.now() + 1; performance.now() < end; );
    return 1;
  };
  await medoid(words.slice(0, 40), { distance: slowDistance, candidates: [0] });
  clearInterval(timer);
  expect(observedTicks.size).toBeGreaterThan(5);
});

it('rejects with what the distance throws', async () => {
  const error = new Error('no such word');
  const distance = () => {
    throw error;
  };
  await expect(medoid(words, { distance })).rejects.toBe(error);
});

it.each([NaN, -1, 1e250, Infinity, '1', undefined, Promise.resolve(1)])(
  'rejects a distance of %s',
  async (value) => {
    await expect(medoid(['a', 'b'], { distance: () => value })).rejects.toMatchObject({
      code: 'ERR_INVALID_DISTANCE',
      message: expect.stringMatching(/items 0 and 1 .* from 0 to 1e\+200$/),
    });
  },
);

it('stops calling the distance once cancelled', async () => {
  const controller = new AbortController();
  let callCount = 0;
  const distance = () => {
    if (++callCount === 10) controller.abort('cancelled');
    return 1;
  };
  await expect(medoid(words, { distance, signal: controller.signal })).rejects.toBe('cancelled');
  await medoid([1, 2, 3], { distance: () => 1 });
  expect(callCount).toBeLessThan(words.length);
});
