// The first lines of delimited text. They do not depend on how the bytes arrive.

import type { Chunks } from '../source.js';
import { CR, LF } from '../text.js';
import { hasOddQuotes } from './records.js';

/** More lines determine the columns' kinds more reliably, but delay the start. */
const SAMPLE = [
  { lines: 4, bytes: Number.POSITIVE_INFINITY },
  { lines: 16, bytes: 2 ** 18 },
  { lines: 128, bytes: 2 ** 14 },
];
/** A quoted field may span many lines; this much is read in search of its end, or at first more. */
const QUOTED_BYTES = 2 ** 18;

/** Comments and empty lines among the first rows do not count towards the sample, up to this size. */
const COMMENT_BYTES = 2 ** 18;

/** Reads lines from chunks of whole lines, and can replay the bytes from any line. */
export class Head {
  readonly lines: string[] = [];
  /** The number of `lines[0]` in the file, from 1. */
  firstLine = 1;
  /** For each line, its chunk from that line on. */
  readonly #starts: { chunk: number; offset: number }[] = [];
  readonly #chunks: Buffer[] = [];
  #offset = 0;
  /** Whether all lines so far were skipped or comments, so that their bytes are not needed. */
  #isAtTop = true;

  constructor(private readonly source: Chunks) {}

  async read(skip: number): Promise<void> {
    let bytes = 0;
    let commentBytes = 0;
    let records = 0;
    let isQuoted = false;
    const needsMoreLines = (): boolean =>
      isQuoted
        ? bytes < QUOTED_BYTES * (records < SAMPLE[0].lines ? 16 : 1)
        : SAMPLE.some((size) => records < size.lines && bytes < size.bytes);
    for (let lineNumber = 1; needsMoreLines() && (await this.#hasMore()); lineNumber++) {
      const start = { chunk: this.#chunks.length - 1, offset: this.#offset };
      const line = this.#takeLine();
      if (lineNumber <= skip) continue;
      if (this.#isAtTop) {
        // Of the comments at the top only the last can matter, as it may hold the names.
        const discardCount = Math.max(this.lines.length - 1, 0);
        this.lines.splice(0, discardCount);
        this.#starts.splice(0, discardCount);
        this.firstLine = lineNumber - this.lines.length;
      }
      this.#starts.push(start);
      this.lines.push(line);
      if (!isQuoted && /^(\s*$|# )/.test(line) && commentBytes < COMMENT_BYTES) {
        // With a number after a delimiter it may be a row whose label starts with "# ".
        if (/[\t ,;|]"?[-+]?[\d.]+"?([\t ,;|]|$)/.test(line)) this.#isAtTop = false;
        if (!this.#isAtTop) commentBytes += line.length + 1;
        continue;
      }
      if (hasOddQuotes(line) && (isQuoted || /(^|[\t ,;|])"/.test(line))) isQuoted = !isQuoted;
      this.#isAtTop = false;
      bytes += line.length + 1;
      if (!isQuoted) records++;
    }
  }

  /** The text from the line with this number to the end of the source. */
  async *from(line: number): Chunks {
    const { chunk, offset } = this.#starts[line - this.firstLine];
    const [first, ...others] = this.#chunks.splice(chunk);
    yield first.subarray(offset);
    yield* others;
    yield* this.source;
  }

  async #hasMore(): Promise<boolean> {
    while (this.#offset === (this.#chunks.at(-1)?.length ?? 0)) {
      const next = await this.source.next();
      if (next.done) return false;
      if (this.#isAtTop) this.#chunks.length = 0;
      this.#chunks.push(next.value);
      this.#offset = 0;
    }
    return true;
  }

  #takeLine(): string {
    const chunk = this.#chunks[this.#chunks.length - 1];
    const start = this.#offset;
    let end = start;
    while (end < chunk.length && chunk[end] !== LF && chunk[end] !== CR) end++;
    const ending = chunk[end] === CR && chunk[end + 1] === LF ? 2 : 1;
    this.#offset = Math.min(end + ending, chunk.length);
    return chunk.toString('utf8', start, end);
  }
}
