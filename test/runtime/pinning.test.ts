import { expect, it } from 'vitest';
import { runProgram } from './program.js';

// The buffer is large enough to be unmapped when it is freed.
const transferDuringCall = (env) =>
  runProgram(
    `let buffer = new ArrayBuffer(64e6);
    let input = points(20000, 2, new Float64Array(buffer, 0, 40000));
    const expected = await exemplars.medoid({ ...input, data: input.data.slice() });
    let call;
    await waitForStart((options) => (call = exemplars.medoid(input, { ...options, method: 'brute', threads: 1 })));
    structuredClone(buffer, { transfer: [buffer] });
    const isDetached = buffer.byteLength === 0;
    buffer = input = undefined;
    gc(), await sleep(1), gc();
    return { isDetached, isCorrect: (await call).index === expected.index };`,
    { env },
  );

it.each([
  ['pins the buffer', {}],
  ['copies it where it cannot be pinned', { EXEMPLARS_DISABLE_PINNING: '1' }],
])('survives a transfer, since it %s', (_, env) => {
  expect(transferDuringCall(env)).toEqual({ isDetached: true, isCorrect: true });
});

// AddressSanitizer keeps freed memory.
it.skipIf(process.env.EXEMPLARS_SANITIZED)('frees a pinned buffer once its call has ended', () => {
  const growth = runProgram(`
    const before = process.memoryUsage.rss();
    for (let round = 0; round < 10; round++) {
      const input = points(4e6, 2);
      const call = exemplars.medoid(input, { metric: 'sqeuclidean' });
      await sleep(1);
      structuredClone(input.data.buffer, { transfer: [input.data.buffer] });
      gc(), await call, await sleep(10), gc();
    }
    return process.memoryUsage.rss() - before;`);
  expect(growth).toBeLessThan(320e6);
});
