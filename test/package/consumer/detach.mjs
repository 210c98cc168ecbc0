// Frees the buffer of a running call in every way that the host has, and prints whether each call
// still gave the right answer.
import { setTimeout as sleep } from 'node:timers/promises';
import { medoid } from 'exemplars';

const detachers = [
  (buffer) => structuredClone(buffer, { transfer: [buffer] }),
  (buffer) =>
    new ReadableStream({
      type: 'bytes',
      start: (controller) => controller.enqueue(new Uint8Array(buffer)),
    }).cancel(),
  // Node 20 has no such method.
  ...(ArrayBuffer.prototype.transfer ? [(buffer) => buffer.transfer(0)] : []),
];

async function startAndDetach(detach) {
  // The buffer is large enough to be unmapped when it is freed.
  const data = new Float64Array(new ArrayBuffer(64e6), 0, 30000);
  for (let index = 0; index < data.length; index++) data[index] = Math.sin(index * index);
  const points = { data, shape: [15000, 2] };
  const expected = await medoid(points);
  let call;
  await new Promise((onProgress) => {
    call = medoid(points, { method: 'brute', threads: 1, onProgress });
  });
  await detach(data.buffer);
  return { expected, call };
}

const outcomes = [];
for (const detach of detachers) {
  const { expected, call } = await startAndDetach(detach);
  // Allocation makes every host collect its garbage.
  for (let round = 0; round < 8; round++) await sleep(1, new ArrayBuffer(64e6));
  outcomes.push((await call).index === expected.index);
}
console.log(JSON.stringify([...new Set(outcomes)]));
