// Per-column statistics over all rows of a file, computed by native/io/text/statistics.h.

import type { FloatArray } from '../../matrix.js';
import { runFileJob, runJob } from '../../native/job.js';
import { getThreadCount } from '../../native/resources.js';
import { getDType } from '../../schema/dtypes.js';
import type { ReadOptions } from '../../schema/files.js';

/** In the order of the native enum `Statistic`, which documents them. */
const STATISTICS = [
  'first',
  'last',
  'sum',
  'sumOfSquares',
  'min',
  'secondMin',
  'minCount',
  'max',
  'secondMax',
  'maxCount',
  'maxFraction',
  'minStep',
] as const;

/** `kStatisticPadding`. */
const PADDING = 8;

/** The size of one native job. It cannot be cancelled, and must be worth merging its result. */
const JOB_VALUES = 2 ** 21;
const MIN_JOB_ROWS = 4096;

export interface ColumnStatistics
  extends Record<'min' | 'secondMin' | 'minCount' | 'max' | 'secondMax' | 'maxCount', number> {
  rowCount: number;
  mean: number;
  variance: number;
  isInteger: boolean;
  isIncreasing: boolean;
}

export class StatisticsAccumulator {
  readonly #state: Float64Array;
  /** The rows in `#state`, and the statistics of all rows before them. */
  #rowCount = 0;
  #earlier: ColumnStatistics[] = [];

  constructor(private readonly width: number) {
    this.#state = new Float64Array(STATISTICS.length * (width + PADDING));
  }

  /** `data` holds whole rows of finite numbers. A large block is split into concurrent jobs. */
  async addRows(data: FloatArray, options: ReadOptions = {}): Promise<void> {
    const { signal } = options;
    const step = this.width * Math.max(MIN_JOB_ROWS, Math.ceil(JOB_VALUES / this.width));
    if (data.length <= step) return this.#accumulate(data, runJob, signal);
    const threads = options.threads ?? getThreadCount();
    for (let start = 0; start < data.length; ) {
      const parts: StatisticsAccumulator[] = [];
      const jobs: Promise<void>[] = [];
      for (; start < data.length && jobs.length < threads; start += step) {
        const part = new StatisticsAccumulator(this.width);
        parts.push(part);
        jobs.push(part.#accumulate(data.subarray(start, start + step), runFileJob, signal));
      }
      await Promise.all(jobs);
      this.#earlier = [this, ...parts].map((part) => part.getColumns()).reduce(mergeStatistics);
      this.#rowCount = 0;
    }
  }

  /** Empty if no row has been added. */
  getColumns(): ColumnStatistics[] {
    const length = this.#rowCount > 0 ? this.width : 0;
    const columns = Array.from({ length }, (_, column) => this.#getColumn(column));
    return mergeStatistics(this.#earlier, columns);
  }

  async #accumulate(values: FloatArray, run: typeof runFileJob, signal?: AbortSignal) {
    const { width } = this;
    const rowCount = values.length / width;
    if (rowCount === 0) return;
    const [isFirstBlock, dtype] = [this.#rowCount === 0, getDType(values)];
    const request = { values, dtype, width, rowCount, isFirstBlock, state: this.#state };
    await run('accumulateStatistics', request, { threads: 1, signal });
    this.#rowCount += rowCount;
  }

  #getColumn(column: number): ColumnStatistics {
    const rowCount = this.#rowCount;
    const get = (statistic: (typeof STATISTICS)[number]): number =>
      this.#state[STATISTICS.indexOf(statistic) * (this.width + PADDING) + column];
    return {
      rowCount,
      mean: get('first') + get('sum') / rowCount,
      variance: Math.max(get('sumOfSquares') / rowCount - (get('sum') / rowCount) ** 2, 0),
      isInteger: get('maxFraction') === 0,
      isIncreasing: get('minStep') > 0,
      min: get('min'),
      secondMin: get('secondMin'),
      minCount: get('minCount'),
      max: get('max'),
      secondMax: get('secondMax'),
      maxCount: get('maxCount'),
    };
  }
}

/** The statistics of two consecutive ranges of rows (Chan, Golub and LeVeque, 1979). */
export function mergeStatistics(
  earlier: ColumnStatistics[],
  later: ColumnStatistics[],
): ColumnStatistics[] {
  if (earlier.length === 0 || later.length === 0) return [...earlier, ...later];
  return earlier.map((a, column) => {
    const b = later[column];
    const rowCount = a.rowCount + b.rowCount;
    const [share, shift] = [b.rowCount / rowCount, b.mean - a.mean];
    const [min, max] = [Math.min(a.min, b.min), Math.max(a.max, b.max)];
    // A constant column's second values are infinite, or null if they have passed through JSON.
    const lows = [a.min, a.secondMin, b.min, b.secondMin].filter(Number.isFinite);
    const highs = [a.max, a.secondMax, b.max, b.secondMax].filter(Number.isFinite);
    return {
      rowCount,
      mean: a.mean + share * shift,
      variance: (1 - share) * (a.variance + share * shift ** 2) + share * b.variance,
      isInteger: a.isInteger && b.isInteger,
      isIncreasing: a.isIncreasing && b.isIncreasing && b.min > a.max,
      min,
      secondMin: Math.min(...lows.filter((value) => value > min)),
      minCount: (a.min === min ? a.minCount : 0) + (b.min === min ? b.minCount : 0),
      max,
      secondMax: Math.max(...highs.filter((value) => value < max)),
      maxCount: (a.max === max ? a.maxCount : 0) + (b.max === max ? b.maxCount : 0),
    };
  });
}
