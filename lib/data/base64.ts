// Buffer decodes base64 leniently: it skips what it cannot read, so the result is checked here.

/** Buffer reads only the low byte of such a character. On Latin-1 text, this test is O(1). */
const WIDE_CHARACTER = /[\u0100-\uffff]/;

/** Whether `text` is the base64 of exactly `length` bytes, which are then written at `offset`. */
export function writeBase64(text: string, target: Buffer, offset: number, length: number): boolean {
  return (
    Buffer.byteLength(text, 'base64') === length &&
    text.length % 4 !== 1 &&
    !WIDE_CHARACTER.test(text) &&
    target.write(text, offset, length, 'base64') === length
  );
}

/** Undefined unless `text` is base64 or base64url. PostgreSQL and MySQL break it into lines. */
export function decodeBase64(text: string): Buffer | undefined {
  const joined = text.includes('\n') ? text.replace(/\r?\n/g, '') : text;
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(joined, 'base64'));
  return writeBase64(joined, bytes, 0, bytes.length) ? bytes : undefined;
}

/** Whether text that was given without `dtype` is more likely base64 than a word or a number. */
export function resemblesBase64(text: string): boolean {
  const isPlausible = text.endsWith('=') || (text.length >= 16 && Number.isNaN(Number(text)));
  return isPlausible && decodeBase64(text) !== undefined;
}
