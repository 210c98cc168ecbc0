type Listener = (reason: unknown) => void;

const listeners = new WeakMap<AbortSignal, Set<Listener>>();

/**
 * Calls `listener` when `signal` aborts, and returns a function that removes it. All listeners
 * share one event listener, as a server's shutdown signal may serve thousands of calls.
 */
export function addAbortListener(signal: AbortSignal, listener: Listener): () => void {
  const signalListeners = listeners.get(signal) ?? new Set();
  if (signalListeners.size === 0) {
    listeners.set(signal, signalListeners);
    signal.addEventListener('abort', dispatchAbort);
  }
  signalListeners.add(listener);
  return () => {
    if (signalListeners.delete(listener) && signalListeners.size === 0)
      signal.removeEventListener('abort', dispatchAbort);
  };
}

function dispatchAbort(this: AbortSignal): void {
  for (const listener of listeners.get(this) ?? []) listener(this.reason);
}

/** Settles as `promise` does, or rejects when `signal` aborts. */
export function withAbortSignal<T>(
  signal: AbortSignal | undefined,
  promise: Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    promise.then(resolve, reject).finally(signal && addAbortListener(signal, reject));
  });
}
