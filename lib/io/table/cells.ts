// What one cell means. A cell is a string from delimited text, or any value from JSON or Parquet.
import { isList } from '../../schema/option.js';

export type Decimal = '.' | ',';

const MISSING = /^(|[-–—?.]+|n\/?a|<na>|-?nan|null|none|nil|\\n|#n\/a|#[a-z/0]+[!?])$/i;
const PLAIN = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** Has no letter but an exponent's. Unicode classes would say it better, but compile slowly. */
const NUMBER_LIKE = /^[\s\d.,+\-eE()%'’−–$£¥₠-₿！-～]+$/;
const BOOLEAN = /^(true|false)$/i;

/** Digits in groups of three, or of two above the first thousand as in India. */
const createGroupedPattern = (separators: string): string =>
  `[1-9]\\d{0,2}(?:[${separators}]\\d{2,3})*[${separators}]\\d{3}`;
const UNSIGNED = {
  '.': new RegExp(
    `^(?:(?:\\d+|${createGroupedPattern(", '’")})(?:\\.\\d*)?|\\.\\d+)(?:e[-+]?\\d+)?$`,
    'i',
  ),
  ',': new RegExp(
    `^(?:(?:\\d+|${createGroupedPattern(". '’")})(?:,\\d+)?|,\\d+)(?:e[-+]?\\d+)?$`,
    'i',
  ),
};

/** Bounds the cost of the patterns. No real number is longer. */
const MAX_NUMBER_LENGTH = 400;

const DAY_MS = 86_400_000;

export function isMissing(cell: unknown): boolean {
  if (typeof cell === 'string') return cell.length < 20 && MISSING.test(cell.trim());
  return cell === null || cell === undefined || Number.isNaN(cell);
}

export function isBoolean(cell: unknown): boolean {
  return typeof cell === 'boolean' || (typeof cell === 'string' && BOOLEAN.test(cell.trim()));
}

/** The cell's number, or NaN. True and false count as 1 and 0. */
export function toNumber(cell: unknown, decimal: Decimal): number {
  if (typeof cell === 'number') return cell;
  if (typeof cell === 'bigint' || typeof cell === 'boolean') return Number(cell);
  if (typeof cell !== 'string' || cell.length > MAX_NUMBER_LENGTH) return Number.NaN;
  if (decimal === '.' && PLAIN.test(cell)) return Number(cell);
  if (isBoolean(cell)) return Number(/t/i.test(cell));
  return NUMBER_LIKE.test(cell) ? parseFormattedNumber(cell, decimal) : Number.NaN;
}

/** Whether the cell is a number under either decimal mark. */
export function isNumeric(cell: unknown): boolean {
  if (typeof cell === 'string' ? !NUMBER_LIKE.test(cell) : isBoolean(cell)) return false;
  if (!Number.isNaN(toNumber(cell, '.'))) return true;
  return typeof cell === 'string' && /[.,]/.test(cell) && !Number.isNaN(toNumber(cell, ','));
}

/** Numbers as spreadsheets show them: "$1,234.50", "(12)", "12-", "−3", "1 234,5 €", "12%". */
function parseFormattedNumber(cell: string, decimal: Decimal): number {
  const text = cell
    .replace(/[！-～]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(/[−–]/g, '-')
    .replace(/[$£¥₠-₿]/, '')
    .replace(/\s/g, ' ')
    .trim();
  const negative = /^\((.*)\)$|^-(.*)$|^(.*)-$/.exec(text);
  const unsigned = negative ? (negative[1] ?? negative[2] ?? negative[3]) : text.replace(/^\+/, '');
  const digits = unsigned.replace(/%$/, '').trim();
  if (!UNSIGNED[decimal].test(digits)) return Number.NaN;
  const plain = digits.replace(decimal === '.' ? /[, '’]/g : /[. '’]/g, '').replace(',', '.');
  // Moving the point rounds once, so "1.1%" is exactly what "0.011" is.
  const value = Number(unsigned.endsWith('%') ? `${plain}e-2` : plain);
  return negative ? -value : value;
}

/** The items of a list, or of text such as "[1, 2]" or "[1 2]"; undefined for any other cell. */
export function toList(cell: unknown): ArrayLike<unknown> | undefined {
  if (isList(cell)) return cell;
  if (typeof cell !== 'string') return undefined;
  const text = cell.trim();
  if (!text.startsWith('[') || !text.endsWith(']')) return undefined;
  const items = text.slice(1, -1).trim();
  return items.includes(',') ? items.split(',').map((item) => item.trim()) : items.split(/\s+/);
}

export function toLabel(cell: unknown): string {
  if (typeof cell === 'string') return cell;
  if (cell === null || cell === undefined) return '';
  if (cell instanceof Date) {
    if (Number.isNaN(cell.getTime())) return '';
    return cell.toISOString().slice(0, cell.getTime() % DAY_MS === 0 ? -14 : undefined);
  }
  if (typeof cell !== 'object') return String(cell);
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString('base64');
  try {
    return JSON.stringify(cell, (_, value) => {
      if (typeof value === 'bigint') return `${value}`;
      return ArrayBuffer.isView(value) && isList(value) ? Array.from(value) : value;
    });
  } catch {
    return '…'; // Nested too deeply to print.
  }
}
