import { describe, expect, it } from 'vitest';
import { runFileJob, runJob, TUNING } from '../../lib/native/job.js';
import { runProgram } from './program.js';

const points = { data: Float64Array.of(0, 1, 5), rows: 3, columns: 1 };
const request = { points, size: 3, metric: 'euclidean' };

describe('a request key that the addon does not read', () => {
  it.each([
    ['metrik', { ...request, metrik: 'cosine' }],
    ['points.weight', { ...request, points: { ...points, weight: Float64Array.of(1, 1, 9) } }],
    ['isMetric', { ...request, isMetric: true }],
  ])('is rejected in tests: %s', async (path, invalidRequest) => {
    await expect(runJob('medoid', invalidRequest)).rejects.toMatchObject({
      code: 'ERR_INTERNAL',
      message: `request key \`${path}\` was not read`,
    });
  });

  it('is rejected among tuning parameters', async () => {
    const options = { [TUNING]: { misspelt: 1 } };
    await expect(runJob('medoid', { ...request }, options)).rejects.toThrow(/`tuning\b/);
  });

  it('is accepted if its value is undefined', async () => {
    expect(await runJob('medoid', { ...request, isMetric: undefined })).toMatchObject({ index: 1 });
  });

  it('is rejected in child processes, and only while the variable is set', () => {
    const program = `
      const options = { [Symbol.for('exemplars.tuning')]: { misspelt: 1 } };
      return exemplars.medoid([0, 1, 5], options).then(({ index }) => index, ({ code }) => code);`;
    expect(runProgram(program)).toBe('ERR_INTERNAL');
    expect(runProgram(program, { env: { EXEMPLARS_STRICT_REQUESTS: undefined } })).toBe(1);
  });
});

it('rejects a handle of another type, and a value that is no handle', async () => {
  const edges = { nodes: 2, directed: false, from: Int32Array.of(0), to: Int32Array.of(1) };
  const { network } = await runJob('graphNetwork', edges);
  for (const file of [network, {}, 1, undefined]) {
    await expect(runFileJob('closeFile', { file })).rejects.toThrow(
      'file: is not a native handle of the expected type',
    );
  }
});
