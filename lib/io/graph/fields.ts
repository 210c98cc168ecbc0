import { splitRecord, WHITESPACE } from '../delimited/records.js';

/** A number if the text is the canonical form of a safe integer, and otherwise the text. */
export type Field = number | string;

const [TAB, SPACE, QUOTE, ZERO] = [0x09, 0x20, 0x22, 0x30];

/** A fast test that spares most text keys a regular expression. */
export function startsWithLetter(text: string): boolean {
  const lowerCase = text.charCodeAt(0) | 0x20;
  return lowerCase >= 0x61 && lowerCase <= 0x7a;
}

export function startsAsComment(text: string): boolean {
  return !startsWithLetter(text) && /^\s*([#%]|```)/.test(text);
}

function parseField(text: string): Field {
  // Words and fractions are common, and converting them is slow.
  if (startsWithLetter(text) || text.includes('.')) return text;
  const number = Number(text);
  return Number.isSafeInteger(number) && String(number) === text ? number : text;
}

/** The fields of one line. Most lines hold only digits, which this reads without allocating strings. */
export function splitFields(line: string, delimiter: string): Field[] {
  const isBlanks = delimiter === WHITESPACE;
  const separator = isBlanks ? SPACE : delimiter.charCodeAt(0);
  const otherSeparator = isBlanks ? TAB : -1;
  const fields: Field[] = [];
  for (let begin = 0, end = 0; begin <= line.length; begin = ++end) {
    let value = 0;
    for (; end < line.length; end++) {
      const code = line.charCodeAt(end);
      if (code >= ZERO && code <= ZERO + 9) value = 10 * value + (code - ZERO);
      else if (code === separator || code === otherSeparator) break;
      else if (code === QUOTE) return splitRecord(line, delimiter).cells.map(parseField);
      else value = Number.NaN;
    }
    const fieldLength = end - begin;
    if (fieldLength === 0 && isBlanks) continue;
    const isCanonicalInteger =
      value <= Number.MAX_SAFE_INTEGER &&
      (fieldLength === 1 || (fieldLength > 1 && line.charCodeAt(begin) !== ZERO));
    fields.push(isCanonicalInteger ? value : parseField(line.slice(begin, end).trim()));
  }
  return fields;
}
