import { runYielding } from './yield.js';

/** A computation that yields wherever it may be paused. */
export type Steps<T> = Generator<void, T, void>;

/** Items processed between yields. Trades overhead against event loop latency. */
export const STEP_SIZE = 8192;

/** Calls `visit` on consecutive ranges that cover [0, count), pausing after each. */
export function* forEachRange(
  count: number,
  visit: (begin: number, end: number) => void,
): Steps<void> {
  for (let begin = 0; begin < count; begin += STEP_SIZE) {
    yield visit(begin, Math.min(count, begin + STEP_SIZE));
  }
}

/** A lazy, memoized value. `getAsync` computes it in time slices; `getSync` blocks. */
export class Deferred<T> {
  #result?: { value: T } | { error: unknown };
  #promise?: Promise<T>;

  constructor(private readonly generator: Steps<T>) {}

  getSync(): T {
    while (!this.#result) this.#runStep();
    if ('error' in this.#result) throw this.#result.error;
    return this.#result.value;
  }

  getAsync(): Promise<T> {
    this.#promise ??= runYielding(() => this.#runStep()).then(() => this.getSync());
    return this.#promise;
  }

  /** The value, as a part of another computation. */
  *steps(): Steps<T> {
    while (this.#runStep()) yield;
    return this.getSync();
  }

  /** Returns whether steps remain. */
  #runStep(): boolean {
    if (this.#result) return false;
    try {
      const { done, value } = this.generator.next();
      if (done) this.#result = { value };
    } catch (error) {
      this.#result = { error };
    }
    return !this.#result;
  }
}
