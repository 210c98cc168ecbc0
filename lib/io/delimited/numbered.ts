// Headers made of numbers, such as "country,1990,2000" or pandas' default "0,1,2".
import { ExemplarsError } from '../../errors.js';
import { isMissing, isNumeric } from '../table/cells.js';
import type { TextRecord } from './records.js';

/** A row of data is rarely this many evenly spaced numbers, unless its neighbours are too. */
const MIN_PROGRESSION_LENGTH = 4;
/** Rows enough that "0,1,2" above them is more likely a program's header than a typed example. */
const MANY_ROWS = 20;

export function isYear(cell: string): boolean {
  return /^(1[89]|20)\d\d$/.test(cell);
}

/** Whether `first`, though mostly numbers, names the columns. Throws where it may or may not. */
export function isNumericHeader(
  file: string,
  first: TextRecord,
  rest: readonly TextRecord[],
): boolean {
  const positions = [...first.cells.keys()].filter((index) => isNumeric(first.cells[index]));
  const getNumbers = ({ cells }: TextRecord): string[] => positions.map((index) => cells[index]);
  const names = getNumbers(first);
  const others = rest.slice(0, MANY_ROWS).map(getNumbers);
  if (others.length === 0 || !isIncreasing(names)) return false;
  if (names.every(isYear)) {
    const hasWords = names.length < first.cells.length;
    if (others.flat().some(isYear)) return false;
    if (names.length > 1 || hasWords) return true;
  }
  if (!isEvenlySpaced(names)) return false;

  const isIndexSequence = names.every((name, index) => name === `${index}`);
  const isAboveDecimals = others.flat().every((cell) => isMissing(cell) || /[.,e]/i.test(cell));
  const hasCorner = positions[0] > 0 && (first.cells[0] === '' || isNumeric(rest[0].cells[0]));
  if (hasCorner && (isIndexSequence || names.length >= MIN_PROGRESSION_LENGTH)) return true;
  if (isIndexSequence && isAboveDecimals && names.length > 2) return true;

  const isOnlyProgression = !others.some((cells) => isIncreasing(cells) && isEvenlySpaced(cells));
  const isSuspect =
    (isIndexSequence && isAboveDecimals) ||
    (isOnlyProgression &&
      (names.length >= MIN_PROGRESSION_LENGTH || (isIndexSequence && others.length === MANY_ROWS)));
  // The first row of a matrix of distances starts with its only zero.
  if (!isSuspect || rest.length + 1 === names.length) return false;
  throw new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: line ${first.line} (${names.slice(0, 4).join(', ')}${names.length > 4 ? ', …' : ''}) `,
    'could be column names or data; use ',
    { option: 'header', value: true },
    ' or ',
    { option: 'header', value: false },
  ]);
}

function isIncreasing(cells: readonly string[]): boolean {
  return cells.every((cell, index) => index === 0 || Number(cell) > Number(cells[index - 1]));
}

function isEvenlySpaced(cells: readonly string[]): boolean {
  const getStep = (index: number): number => Number(cells[index]) - Number(cells[index - 1]);
  return cells.every(
    (_, index) => index < 2 || Math.abs(getStep(index) - getStep(1)) < 1e-9 * getStep(1),
  );
}
