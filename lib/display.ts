// Numbers and text formatted for display. Nothing here uses Intl, which takes long to start.
import { DTYPES, type DType } from './schema/dtypes.js';

/** The range of significant digits of a computed number. */
const [MIN_DIGITS, MAX_DIGITS] = [4, 10];

export function formatInteger(count: number): string {
  return `${count}`.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}

export function pluralize(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A value from the file, as it was written there unless that was very long. */
export function formatSourceValue(value: number, dtype: DType): string {
  return `${Number.isSafeInteger(value) ? value : Number(value.toPrecision(DTYPES[dtype].displayDigits))}`;
}

/** Numbers to be compared, all with enough decimals to distinguish them. */
export function formatNumbers(values: ArrayLike<number>): string[] {
  const numbers = Array.from(values);
  const maxAbs = numbers.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const spread = numbers.reduce((max, value) => Math.max(max, Math.abs(value - numbers[0])), 0);
  if (maxAbs >= 1e15 || (maxAbs > 0 && maxAbs < 1e-4)) {
    return numbers.map((value) => value.toExponential(MIN_DIGITS - 1));
  }
  const getMagnitude = (value: number): number => Math.floor(Math.log10(value)) + 1;
  const distinguishingDigits = spread > 0 ? getMagnitude(maxAbs) - getMagnitude(spread) + 2 : 0;
  const digits = Math.min(Math.max(MIN_DIGITS, distinguishingDigits), MAX_DIGITS);
  const decimals = numbers.every(Number.isInteger) ? 0 : Math.max(digits - getMagnitude(maxAbs), 0);
  return numbers.map((value) => value.toFixed(decimals).replace(/^-(?=[0.]*$)/, ''));
}

export function formatNumber(value: number): string {
  return formatNumbers([value])[0];
}

/** The first few of `names`, and how many more there are. */
export function formatTruncatedList(names: readonly string[], maxCount: number): string {
  const shown = names.slice(0, maxCount).join(', ');
  const omittedCount = names.length - maxCount;
  return omittedCount > 0 ? `${shown} and ${formatInteger(omittedCount)} more` : shown;
}

/** Keeps output small whatever its labels are, and still holds a typical sentence. */
const MAX_TEXT_LENGTH = 160;

/** Truncates a name in the middle, as long ones often differ only at their ends. */
export function truncateMiddle(name: string, maxLength = MAX_TEXT_LENGTH): string {
  if (name.length <= maxLength) return name;
  const tail = name.slice(-Math.floor(maxLength / 3)).replace(/^\p{Surrogate}/u, '');
  return truncateEnd(name, maxLength - tail.length) + tail;
}

export function truncateEnd(text: string, maxLength = MAX_TEXT_LENGTH): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
