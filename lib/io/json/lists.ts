// Embeddings make up most of a file's text. Native code parses them off the event loop, and the text
// that JSON.parse sees has a placeholder, ["marker",index], for each.
import { runJob } from '../../native/job.js';
import { acquireBuffer, releaseBuffer } from '../pool.js';
import type { Chunks } from '../source.js';

/** JSON.parse reads a shorter list in less time than its placeholder costs. */
const MIN_LIST_LENGTH = 32;

export class ListExtractor {
  /** Random, so that no string of the file equals it. */
  readonly #marker = `list ${Math.random().toString(36)}`;
  readonly #placeholder = new RegExp(`\\["${this.#marker}",(\\d+)\\]`, 'g');
  readonly #lists = new Map<number, { numbers: Float64Array; removedBytes: number }>();
  #listCount = 0;
  #state = 0;
  /** The text that the stored lists stand for, beyond that of their placeholders. */
  removedBytes = 0;

  /** The text with placeholders. It parses one chunk ahead of the caller. */
  async *extractAll(chunks: Chunks, signal?: AbortSignal): Chunks {
    let pending: Promise<Buffer> | undefined;
    for await (const chunk of chunks) {
      const previous = await pending;
      pending = this.#extract(chunk, signal);
      pending.catch(() => {}); // It is awaited later, unless the caller stops.
      if (previous) yield previous;
    }
    if (pending) yield await pending;
  }

  /** As JSON.parse, with the lists restored. Each placeholder can be parsed once. */
  parse(text: string): unknown {
    if (!text.includes(this.#marker)) return JSON.parse(text);
    const lists = new Map<number, number[]>();
    for (const match of text.matchAll(this.#placeholder)) {
      lists.set(Number(match[1]), this.#takeList(Number(match[1])));
    }
    try {
      return JSON.parse(text, (_, value) =>
        Array.isArray(value) && value[0] === this.#marker ? lists.get(value[1]) : value,
      );
    } catch {
      // Parsing again gives an error message that quotes no placeholder.
      return JSON.parse(
        text.replace(this.#placeholder, (_, index) => `[${lists.get(Number(index))}]`),
      );
    }
  }

  async #extract(text: Buffer, signal?: AbortSignal): Promise<Buffer> {
    const capacity = Math.ceil(text.length / 2);
    const output = new Float64Array(acquireBuffer(8 * capacity).buffer, 0, capacity);
    const request = { text, numbers: output, state: this.#state, minLength: MIN_LIST_LENGTH };
    const { ranges, endState } = await runJob('parseJsonLists', request, {
      threads: 1,
      signal,
    });
    this.#state = endState;
    const numbers = output.slice(0, ranges.at(-1) ?? 0);
    releaseBuffer(output);
    if (ranges.length === 0) return text;
    const pieces: Buffer[] = [];
    let [textOffset, numberOffset] = [0, 0];
    for (let index = 0; index < ranges.length; index += 3) {
      const [start, end, numberEnd] = ranges.subarray(index, index + 3);
      const placeholder = Buffer.from(`["${this.#marker}",${this.#listCount}]`);
      const removedBytes = end - start - placeholder.length;
      this.#lists.set(this.#listCount++, {
        numbers: numbers.subarray(numberOffset, numberEnd),
        removedBytes,
      });
      this.removedBytes += removedBytes;
      pieces.push(text.subarray(textOffset, start), placeholder);
      [textOffset, numberOffset] = [end, numberEnd];
    }
    return Buffer.concat([...pieces, text.subarray(textOffset)]);
  }

  #takeList(index: number): number[] {
    const { numbers, removedBytes } = this.#lists.get(index) ?? { numbers: [], removedBytes: 0 };
    this.#lists.delete(index);
    this.removedBytes -= removedBytes;
    // Array.from takes ten times as long.
    const list: number[] = Array(numbers.length);
    for (let item = 0; item < numbers.length; item++) list[item] = numbers[item];
    return list;
  }
}
