/** The kinds of message that a native job sends. A result or an error is its last. */
export type MessageKind = 'result' | 'error' | 'progress' | 'request';

/** Where a job runs: on the event loop if it is very short, on the thread pool, or on its own thread. */
export const ExecutionMode = { inline: 0, queued: 1, dedicatedThread: 2 } as const;
export type ExecutionMode = (typeof ExecutionMode)[keyof typeof ExecutionMode];

/** A native `Record`: its keys, joined by commas, and its values. */
export type RecordParts = [keys: string, ...values: unknown[]];

export type MessageListener = (jobId: number, kind: MessageKind, ...parts: RecordParts) => void;

/** The other end is native/binding/addon.cpp. */
export interface NativeBinding {
  /** Returns the result of a job that ran inline. Any other job sends messages. */
  start(
    jobId: number,
    name: string,
    request: object,
    threads: number,
    getFreeMemory: () => number,
    reportsProgress: boolean,
    executionMode: ExecutionMode,
  ): object | undefined;
  cancel(jobId: number): void;
  respond(jobId: number, bytes: Uint8Array): void;
  release(jobId: number): void;
}
