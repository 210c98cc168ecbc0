// Header rows below the names, such as units or a survey's questions.
import { isMissing } from '../table/cells.js';
import { hasWidth, holdsNumbers, type TextRecord } from './records.js';

const UNIT =
  /^([[(].*[\])]|.*[%°/²³].*|[kcmµμn]?(m|g|s|l|pa|hz|v|w)|min|h|in|ft|lbs?|eur|usd|[$€£])$/i;
/** A measurement with a unit or a bound, such as "4 kg" or "<0.5", is a malformed cell of data. */
const MEASUREMENT = /^[<>~≤≥=\s]*[-+]?[\d.,]+ ?[^\s/]*$/;
const MAX_NUMBER_SHARE = 0.25;

/**
 * How many of the first `records` are part of the header. Where a row could as well be data with a
 * word in each numeric column, it counts as data, and is reported.
 */
export function countExtraHeaderRows(
  records: readonly TextRecord[],
  width: number,
  numeric: readonly number[],
): number {
  const listTexts = ({ cells }: TextRecord): string[] =>
    numeric.map((position) => cells[position]).filter((cell) => !isMissing(cell));
  // Among many questions, a few may be labelled by a number.
  const isData = (texts: readonly string[]): boolean =>
    texts.filter(holdsNumbers).length > MAX_NUMBER_SHARE * texts.length;
  const dataStart = records.findIndex((record) => isData(listTexts(record)));
  if (dataStart <= 0) return 0;
  // Words that recur among the data, such as "refused", mark missing values.
  const dataTexts = new Set(records.slice(dataStart).flatMap(listTexts));
  const isHeader = (record: TextRecord): boolean => {
    const texts = listTexts(record).filter((text) => !holdsNumbers(text));
    const isDataLike = (text: string): boolean => dataTexts.has(text) || MEASUREMENT.test(text);
    if (!hasWidth(record.cells, width) || texts.length === 0 || texts.some(isDataLike))
      return false;
    return new Set(texts).size > 1 || UNIT.test(texts[0]);
  };
  const firstOther = records.slice(0, dataStart).findIndex((record) => !isHeader(record));
  return firstOther < 0 ? dataStart : firstOther;
}
