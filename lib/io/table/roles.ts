// Numeric columns that are not measurements: ids, codes, dates and row numbers.
import type { Field } from './fields.js';
import type { ColumnStatistics } from './statistics.js';

/** A name that ends in one of these words, such as "customer_id" or "Order No.". */
const ID_ENDING = /(^| )(id|uid|uuid|guid|idx|key|code|zip|zipcode|postcode|fips|sku|isbn|ssn)$/;
const ID_NAME =
  /^(#|index( level \d+)?|unnamed \d+|row ?(names?|num|number|no|nr)?|(class )?label|class|cluster|(user|item|customer|product|order|movie|row|object)id|osmid|fid)$/;
/** These may also name a count, so their values must be distinct as well. */
const SERIAL_ENDING = /(^| )(no|nr|num|number|#|serial|phone)$/;
const DATE = /(^| )(date|datetime|timestamp|datum|fecha)$|^(created|updated|modified)( at)?$/;
/** Only as the whole name, since "steps per day" is a measurement. */
const CALENDAR_UNIT = /^(day|week|month|quarter)$/;
/** Names that make a column a measurement, however much its values resemble identifiers. */
const QUANTITY =
  /^[xyz]$|(^| )(easting|northing|pop|population|income|salary|wages?|price|cost|amount|revenue|sales|total|count|value|pressure)( |$)/;
/** Names that often identify rows, but too uncertainly to exclude the column by default. */
const ENTITY =
  /(^| )(account|case|client|customer|invoice|member|obs|observation|order|participant|patient|record|ref|respondent|sample|seq|subject|user|postal|plz|tract|(acct|case|cust|emp|geo|pat|rec|subj)id)$/;
const TIME = /(^| )(date|datetime|day|epoch|time|timestamp|ts)( |$)/;
const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt|totale|totaal):?$/i;

/** Fewer rows may count up by chance, or because they were typed as an example. */
const COUNTING_ROWS = 5;
/** The same, for a count that starts anywhere but at 0 or 1. */
const OFFSET_COUNTING_ROWS = 10;

/** "customerID", "Customer_Id" and "customer id." all give "customer id". */
function normalizeTitle(title: string): string {
  return title
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[ -"$-/:-@[-`{-~]+/g, ' ')
    .trim();
}

export function isConsecutive(values: readonly number[]): boolean {
  return Number.isInteger(values[0]) && values.every((value, row) => value === values[0] + row);
}

export function isIdName(title: string): boolean {
  const words = normalizeTitle(title);
  return ID_ENDING.test(words) || ID_NAME.test(words);
}

/** Whether the column's name and whole values show that it identifies rows. */
export function isId({ title, values }: Field, position: number): boolean {
  if (title === undefined || !values.every(Number.isInteger)) return false;
  // pandas and R leave the name of their index blank; readr then calls it "...1".
  if (title === '' || title === '...1') return position === 0;
  if (isIdName(title)) return true;
  return SERIAL_ENDING.test(normalizeTitle(title)) && new Set(values).size === values.length;
}

/** Dates kept as numbers, such as a spreadsheet's serial days or Unix time. */
export function isDate({ title = '', values }: Field): boolean {
  const words = normalizeTitle(title);
  return (DATE.test(words) || CALENDAR_UNIT.test(words)) && values.every((value) => value > 10_000);
}

/** Under any other name, a column that counts upwards may be a dose, an age or a year. */
export function isRowNumber({ title, values }: Field): boolean {
  const minRows = values[0] === 0 || values[0] === 1 ? COUNTING_ROWS : OFFSET_COUNTING_ROWS;
  return (
    (!title || ENTITY.test(normalizeTitle(title))) &&
    values.length >= minRows &&
    isConsecutive(values)
  );
}

export function isTotal(label: string): boolean {
  return TOTAL.test(label);
}

/** Whether the column counts up by one through all rows. */
export function isCounter({
  isInteger,
  isIncreasing,
  min,
  max,
  rowCount,
}: ColumnStatistics): boolean {
  return isInteger && isIncreasing && max - min === rowCount - 1 && rowCount > 2;
}

/** Whether a column that is used rises as an id would, which calls for a note. */
export function mayBeId(title: string, column: ColumnStatistics, isFirst: boolean): boolean {
  const isRising = column.isInteger && column.isIncreasing && column.rowCount >= COUNTING_ROWS;
  const isSuspect = isFirst ? isRising || isCounter(column) : isRising && isCounter(column);
  return isSuspect && !QUANTITY.test(normalizeTitle(title));
}

/** Serial days, Unix time and 20240131 all lie in a narrow range far from zero. */
function isNarrow({ min, max }: ColumnStatistics): boolean {
  return min >= 10_000 && max - min < min / 4;
}

export function isDateSerial(title: string, column: ColumnStatistics): boolean {
  return (
    isNarrow(column) && TIME.test(normalizeTitle(title)) && !QUANTITY.test(normalizeTitle(title))
  );
}

/** What a column looks like, from the statistics of all rows, if it does not look like a measurement. */
export function describeIdentifier(
  title: string | undefined,
  column: ColumnStatistics,
  isFirst: boolean,
): string | undefined {
  const { isInteger, isIncreasing, min, secondMin, max, secondMax, rowCount } = column;
  const words = normalizeTitle(title ?? '');
  if (QUANTITY.test(words) || min < 0 || min === max) return undefined;
  if (isCounter(column) && rowCount >= COUNTING_ROWS) return 'row numbers';
  if (isInteger && ENTITY.test(words)) return 'an id';
  if (isDateSerial(words, column)) return 'a date serial';
  if (rowCount < COUNTING_ROWS) return undefined;
  // People round measurements, but not identifiers; only milliseconds are both large and round.
  const isRounded = [min, secondMin, secondMax, max].every((value) => value % 10 === 0);
  if (isRounded && min < 1e9) return undefined;
  if (isNarrow(column) && (isInteger || isIncreasing)) return 'a date serial or an id';
  if (!isInteger) return undefined;
  const digitCount = `${min}`.length === `${max}`.length ? `${max}`.length : 0;
  if (digitCount >= (isFirst ? 5 : 7)) return 'a code';
  const isDistinct = column.minCount === 1 && column.maxCount === 1;
  const isUnnamedKey = title === undefined && isDistinct && max >= 1000;
  return isFirst && (isIncreasing || isUnnamedKey) ? 'an id' : undefined;
}
