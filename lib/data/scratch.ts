// Reuses the buffers into which calls pack their rows. The page faults of a new buffer cost more
// than filling it does.

import { allocateUninitialized } from './arrays.js';

/** A smaller buffer comes from pages that the allocator reuses anyway. */
const MIN_POOLED_BYTES = 2 ** 15;
/** The most memory that idle buffers hold in all. */
const MAX_IDLE_BYTES = 2 ** 24;

/** The key under which `runAdmitted` adds a call's `Scratch` to its options. */
export const SCRATCH: unique symbol = Symbol('scratch');

/** From the least to the most recently used. */
const idleBuffers: Buffer[] = [];
let idleBytes = 0;

/** The buffers of one call. No result may keep a view of them. */
export class Scratch {
  readonly #buffers: Buffer[] = [];

  allocate(byteLength: number): Buffer {
    if (byteLength < MIN_POOLED_BYTES || byteLength > MAX_IDLE_BYTES / 2)
      return allocateUninitialized(byteLength, 'points');
    const capacity = 2 ** Math.ceil(Math.log2(byteLength));
    const index = idleBuffers.findLastIndex(({ length }) => length === capacity);
    if (index >= 0) idleBytes -= capacity;
    const buffer =
      index >= 0 ? idleBuffers.splice(index, 1)[0] : allocateUninitialized(capacity, 'points');
    this.#buffers.push(buffer);
    return buffer.subarray(0, byteLength);
  }

  release(): void {
    for (const buffer of this.#buffers.splice(0)) {
      idleBuffers.push(buffer);
      idleBytes += buffer.length;
    }
    while (idleBytes > MAX_IDLE_BYTES) idleBytes -= (idleBuffers.shift() as Buffer).length;
  }
}
