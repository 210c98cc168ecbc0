import { ExemplarsError, type Message } from '../errors.js';
import type { CallName, NativeResult } from '../schema/calls.js';
import type { JobOptions } from '../schema/common.js';
import type { DType } from '../schema/dtypes.js';
import type { Layout } from './layout.js';

/** The key of an internal method. A symbol keeps it out of the public interface. */
export const RUN_JOB = Symbol('run');

/** Stored points, with the columns and weights of one call. */
export interface PackedStored {
  source: StoredPoints;
  rows: number;
  columns: number;
  names?: readonly string[];
  dtype: DType;
  /** The indices of the selected columns; undefined for all of them, in order. */
  positions?: number[];
  weights?: Float64Array;
}

/** Points that are not in memory: what `openPoints` and `openShards` return. */
export abstract class StoredPoints {
  readonly shape: readonly [rows: number, columns: number];
  /** The columns' names, where they have any. */
  readonly columns?: readonly string[];

  protected constructor(
    rows: number,
    /** Which columns of the first file were used for what. */
    readonly layout: Layout,
    /** `float32` if every file holds that. */
    readonly dtype: DType,
  ) {
    this.shape = [rows, layout.width];
    this.columns = layout.columns;
  }

  /** Runs the native call `name`, with `request.points` in the form that native code reads. */
  abstract [RUN_JOB]<Name extends CallName>(
    name: Name,
    request: { points: PackedStored },
    options: JobOptions,
  ): Promise<NativeResult<Name>>;
}

/** `subject` is a call or an option that cannot work in passes. */
export function createNeedsMemoryError(
  subject: Message,
  remedy = 'use readPoints',
): ExemplarsError {
  const message = [subject, ` needs its rows in memory, and these are read in passes; ${remedy}`];
  return new ExemplarsError('ERR_NEEDS_MEMORY', message);
}
