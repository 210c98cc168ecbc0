import { expect, it } from 'vitest';
import { runProgram } from './program.js';

it('ends every location problem whose buffers are overwritten as it runs', () => {
  const outcomes = runProgram(`
    const size = 120;
    const tuning = {
      minRelaxedClients: 0, maxExhaustiveItemPairs: 0, maxBranchingWork: 1e6, relaxationWork: 1e6,
      maxBoundWork: 1e6, maxWholeWork: 1e6, maxFeasibilityWork: 1e6, maxSweeps: 1,
    };
    const createMatrix = (hasUnreachablePairs) => {
      const matrix = points(size, size);
      for (let item = 0; item < size; item++) matrix.data[item * size + item] = 0;
      if (hasUnreachablePairs) matrix.data[1] = Infinity;
      return matrix;
    };
    const graph = exemplars.Graph.fromEdges(Array.from({ length: size - 1 }, (_, node) => [node, node + 1]));
    const problems = [
      () => [points(size, 2), { metric: 'manhattan' }],
      () => [points(size, 40), {}],
      () => [createMatrix(false), { metric: 'precomputed' }],
      () => [createMatrix(true), { metric: 'precomputed' }],
      () => [points(size, 30), { metric: 'cost' }],
      () => [graph, {}],
    ];
    const outcomes = new Set();
    for (const createProblem of problems) {
      for (const hasCapacities of [false, true]) {
        for (let round = 0; round < 20; round++) {
          const [input, problemOptions] = createProblem();
          const weights = new Float64Array(size).fill(1);
          const capacities = hasCapacities ? new Float64Array(input.shape?.[1] === 30 ? 30 : size).fill(25) : undefined;
          const options = { ...problemOptions, k: 6, maxGap: 0.01, weights, capacities, threads: 1, [Symbol.for('exemplars.tuning')]: tuning };
          const running = exemplars.kMedoids(input, options).then(() => 'done', (error) => error.code);
          for (let tick = 0; tick < 100; tick++) await null;
          for (const end = performance.now() + 0.05 * 1.25 ** round; performance.now() < end; );
          const value = [NaN, Infinity, -1e308, 0, 1e-320][round % 5];
          const buffer = (round % 2 && input.data) || weights;
          buffer.fill(value, round % 4 < 2 ? 0 : buffer.length - 1);
          capacities?.fill(value);
          outcomes.add(await running);
        }
      }
    }
    return [...outcomes];`);
  expect(outcomes).toContain('done');
  expect(outcomes.filter((outcome) => !/^(done|ERR_)/.test(outcome))).toEqual([]);
  expect(outcomes).not.toContain('ERR_INTERNAL');
});
