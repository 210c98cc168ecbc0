import { addAbortListener } from './abort.js';

/** Runs at most `permitCount` tasks at a time, first in, first out. */
export class Semaphore {
  readonly #waiters = new Set<() => void>();
  /** Kept, since a new iterator would step over every deleted entry again. */
  readonly #queueHead = this.#waiters.values();

  constructor(private permitCount: number) {}

  /** Calls `task` synchronously if a permit is free. A waiter rejects once `signal` aborts. */
  async run<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.permitCount > 0) this.permitCount--;
    else await this.#waitForPermit(signal);
    try {
      return await task();
    } finally {
      if (this.#waiters.size > 0) this.#queueHead.next().value?.();
      else this.permitCount++;
    }
  }

  #waitForPermit(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const wake = (): void => {
        dequeue();
        resolve();
      };
      const dequeue = (): void => {
        this.#waiters.delete(wake);
        removeListener?.();
      };
      const removeListener =
        signal &&
        addAbortListener(signal, (reason) => {
          dequeue();
          reject(reason);
        });
      this.#waiters.add(wake);
    });
  }
}
