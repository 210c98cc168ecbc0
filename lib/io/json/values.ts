// Cuts a stream of JSON into the texts of its rows, so that JSON.parse never sees the whole file.
// The rows are the items of one array, or else the values that follow one another at the top.
import { ExemplarsError } from '../../errors.js';
import { checkLineLength } from '../limits.js';

export interface JsonText {
  bytes: Buffer;
  line: number;
}

const [LF, CR, SPACE, QUOTE, COMMA, BACKSLASH] = Buffer.from('\n\r ",\\');
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');

/** One table lookup skips the bytes that have no structural meaning. */
const IS_SPECIAL = new Uint8Array(256);
for (const byte of Buffer.from('\n\r",\\[]{}')) IS_SPECIAL[byte] = 1;

export class ValueSplitter {
  #arrayState: 'before' | 'inside' | 'after';
  #line = 1;
  #previous = 0;
  /** The line on which the current value began, or 0 between values. */
  #valueLine = 0;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #pending: Buffer[] = [];
  #pendingBytes = 0;
  /** In JSON Lines a line's end also ends a broken value, so that it invalidates only its own row. */
  #isByLine?: boolean;
  #bytesToSkip: number;
  /** If the array is a member of an object, the text after it. */
  #trailer?: string;

  /** If the array is a member of an object, `arrayOffset` is where it starts. */
  constructor(
    private readonly file: string,
    private readonly isArray: boolean,
    arrayOffset = 0,
  ) {
    this.#bytesToSkip = arrayOffset;
    if (arrayOffset > 0) this.#trailer = '';
    this.#arrayState = isArray ? 'before' : 'inside';
  }

  /** The values that end within `chunk`. */
  split(chunk: Buffer): JsonText[] {
    const values: JsonText[] = [];
    for (let offset = 0; offset < chunk.length; ) {
      if (this.#valueLine === 0) offset = this.#skipToValue(chunk, offset);
      if (offset === chunk.length) break;
      const end = this.#findEnd(chunk, offset);
      this.#pending.push(chunk.subarray(offset, end));
      this.#pendingBytes += (end ?? chunk.length) - offset;
      checkLineLength(this.file, this.#pendingBytes);
      if (end === undefined) break;
      values.push(this.#takeValue());
      offset = end;
    }
    return values;
  }

  /** The value that the end of the file ends, if any. */
  end(): JsonText[] {
    if (this.isArray && this.#arrayState !== 'after') {
      throw this.#createSyntaxError("ends before the array's closing bracket");
    }
    try {
      JSON.parse(`{"":[]${this.#trailer ?? '}'}`);
    } catch {
      throw this.#createSyntaxError('has text after the array that does not end its object');
    }
    return this.#valueLine === 0 ? [] : [this.#takeValue()];
  }

  #skipToValue(chunk: Buffer, from: number): number {
    for (let offset = from; offset < chunk.length; offset++) {
      const byte = chunk[offset];
      if (this.#arrayState === 'after' && this.#trailer !== undefined) {
        this.#trailer += chunk.toString('latin1', offset);
        checkLineLength(this.file, this.#trailer.length);
        break;
      }
      this.#countLine(byte);
      if (this.#bytesToSkip > 0) {
        this.#bytesToSkip--;
        continue;
      }
      if (byte <= SPACE || byte === COMMA) continue;
      if (this.#arrayState === 'after')
        throw this.#createSyntaxError('has more after the end of the array');
      if (this.#arrayState === 'before') this.#arrayState = 'inside';
      else if (this.isArray && byte === CLOSE_ARRAY) this.#arrayState = 'after';
      else {
        this.#valueLine = this.#line;
        return offset;
      }
    }
    return chunk.length;
  }

  #findEnd(chunk: Buffer, from: number): number | undefined {
    const isSpecial = IS_SPECIAL;
    let depth = this.#depth;
    let inString = this.#inString;
    let offset = this.#escaped ? from + 1 : from;
    for (; offset < chunk.length; offset++) {
      const byte = chunk[offset];
      if (isSpecial[byte] === 0) continue;
      if (byte === LF || byte === CR) {
        if (this.#isByLine || inString || depth === 0) return offset;
        if (offset > from) this.#previous = chunk[offset - 1];
        this.#countLine(byte);
      } else if (inString) {
        if (byte === BACKSLASH) offset++;
        else inString = byte !== QUOTE;
      } else if (byte === QUOTE) {
        inString = true;
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        depth++;
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        if (depth === 0 && this.isArray && byte === CLOSE_ARRAY) return offset;
        if (--depth <= 0) return offset + 1;
      } else if (depth === 0 && byte === COMMA) {
        return offset;
      }
    }
    this.#depth = depth;
    this.#inString = inString;
    this.#escaped = offset > chunk.length;
    this.#previous = chunk[chunk.length - 1];
    return undefined;
  }

  #countLine(byte: number): void {
    if (byte === CR || (byte === LF && this.#previous !== CR)) this.#line++;
    this.#previous = byte;
  }

  #takeValue(): JsonText {
    const line = this.#valueLine;
    const bytes = this.#pending.length === 1 ? this.#pending[0] : Buffer.concat(this.#pending);
    this.#isByLine ??= !this.isArray && line === this.#line;
    this.#pending = [];
    this.#pendingBytes = this.#valueLine = this.#depth = this.#previous = 0;
    this.#inString = this.#escaped = false;
    return { bytes, line };
  }

  #createSyntaxError(problem: string): ExemplarsError {
    return new ExemplarsError('ERR_FILE_FORMAT', `${this.file}: line ${this.#line} ${problem}`);
  }
}
