// `timeLimitMs` in a request, and the proof that `maxGap` adds to a result.

import type { KMedoidsFit, NativeClustering } from '../../schema/kmedoids.js';

/** The time of `computeMatrixFingerprint`, which follows the job, for each item and medoid. */
const FINGERPRINT_MS = 1.5e-5;
/** A smaller gap is the rounding error of the bound, on up to two million items. */
const MAX_ROUNDING_GAP = 1e-8;
/** A symbol, so that no check of the options' names sees it. */
const START_TIME = Symbol('startTime');

export interface TimeLimit {
  timeLimitMs?: number;
  /** When the call began, by `performance.now()`. */
  [START_TIME]?: number;
  metric?: string;
}

/** Call this before the first `await`, so that waiting for admission counts. */
export function recordStartTime(options: TimeLimit): void {
  if (options.timeLimitMs !== undefined) options[START_TIME] = performance.now();
}

/** Native code reads `remainingMs` as the job starts, so the time spent on packing counts. */
export function addTimeLimit(fit: KMedoidsFit, options: TimeLimit, size: number): KMedoidsFit {
  const { timeLimitMs, [START_TIME]: startTime, metric } = options;
  if (timeLimitMs === undefined || startTime === undefined) return fit;
  const reservedMs = metric === 'precomputed' ? FINGERPRINT_MS * fit.maxK * size : 0;
  const get = (): number => startTime + timeLimitMs - reservedMs - performance.now();
  return Object.defineProperty(fit, 'remainingMs', { get, enumerable: true });
}

export interface Proof {
  /** With `maxGap`: no k medoids have a lower loss than this. */
  lowerBound?: number;
  /** With `maxGap`: (`loss` − `lowerBound`) / `loss`, or 0 where the two are equal. */
  gap?: number;
}

/** By the gap, since a saved model has no `terminationReason`. */
export function isProvenOptimal({ gap }: Proof): boolean {
  return gap !== undefined && gap <= MAX_ROUNDING_GAP;
}

export function unpackProof({ lowerBound }: NativeClustering, loss: number): Proof {
  if (lowerBound === undefined) return {};
  if (lowerBound >= loss) return { lowerBound, gap: 0 };
  return { lowerBound, gap: loss < Infinity ? (loss - lowerBound) / loss : 1 };
}
