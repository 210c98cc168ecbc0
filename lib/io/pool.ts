// A pool of reusable buffers. New ones cost more in page faults and garbage collection than the
// parsing of their contents does. A buffer that is never released is simply collected.

/** Sizes are rounded up to this, so that chunks of about the same size share buffers. */
const GRANULARITY_BYTES = 2 ** 20;
/** Smaller buffers are cheap to allocate, and larger ones too rare to keep. */
const [MIN_BYTES, MAX_BYTES] = [2 ** 17, 2 ** 23];
const MAX_FREE_BUFFERS = 32;

const acquiredBuffers = new WeakSet<ArrayBufferLike>();
/** Held weakly, so that an idle process keeps none. */
let freeBuffers: WeakRef<ArrayBufferLike>[] = [];

/** A buffer of `bytes` whose contents are arbitrary. */
export function acquireBuffer(bytes: number): Buffer {
  if (bytes < MIN_BYTES || bytes > MAX_BYTES) return Buffer.allocUnsafeSlow(bytes);
  const size = Math.ceil(bytes / GRANULARITY_BYTES) * GRANULARITY_BYTES;
  const index = freeBuffers.findLastIndex((reference) => reference.deref()?.byteLength === size);
  const memory =
    (index >= 0 && freeBuffers.splice(index, 1)[0].deref()) || Buffer.allocUnsafeSlow(size).buffer;
  acquiredBuffers.add(memory);
  return Buffer.from(memory, 0, bytes);
}

/** Returns the buffer to the pool; no view of it may be used again. Ignores foreign buffers. */
export function releaseBuffer({ buffer }: ArrayBufferView): void {
  if (acquiredBuffers.delete(buffer))
    freeBuffers = [...freeBuffers.slice(1 - MAX_FREE_BUFFERS), new WeakRef(buffer)];
}
