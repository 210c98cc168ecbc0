// Detects sentinels: numbers such as -999 that stand for a missing value.
import type { ColumnStatistics } from './statistics.js';

/** The minimum gap to a column's other values, in units of their range. */
const MIN_GAP = { conventional: 3, arbitrary: 50 };
/** With fewer other rows, their range is too uncertain to judge an arbitrary number by. */
const MIN_OTHER_ROWS = 10;

/** -9, 99, -999.9, 8888 and the like, the limits of integer types, and netCDF's fill values. */
export function isConventional(value: number): boolean {
  // Rounding undoes the error of float32, which stores -999.9 as -999.900024.
  const text = `${Number.isInteger(value) ? value : Number(value.toPrecision(7))}`;
  const pattern = /^(-9|-?(9+[789]|888+|777+)(\.9+)?|-?3276[78]|65535|-?214748364[78])$/;
  return pattern.test(text) || Math.abs(value) >= 1e20;
}

/** The column's extreme values that lie far from all its other values, with their counts. */
export function findFarValues(column: ColumnStatistics): { value: number; count: number }[] {
  const { min, secondMin, minCount, max, secondMax, maxCount, rowCount } = column;
  if (min === max) return [];
  const ends = [
    { value: min, count: minCount, nearest: secondMin, farthest: max, nextFarthest: secondMax },
    { value: max, count: maxCount, nearest: secondMax, farthest: min, nextFarthest: secondMin },
  ];
  return ends.filter(({ value, count, nearest, farthest, nextFarthest }) => {
    // A sentinel at the other end must not widen the range.
    const hasTwo = farthest !== nearest && isConventional(farthest);
    const range = Math.abs((hasTwo ? nextFarthest : farthest) - nearest);
    const gap = Math.abs(value - nearest);
    if (isConventional(value)) {
      const isOnlyNegative = value < 0 && nearest >= 0 && -value !== farthest;
      return isOnlyNegative || (range > 0 && gap > MIN_GAP.conventional * range);
    }
    const isMinority = rowCount - count >= Math.max(MIN_OTHER_ROWS, count);
    return isMinority && range > 0 && gap > MIN_GAP.arbitrary * range;
  });
}
