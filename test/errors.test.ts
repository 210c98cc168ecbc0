import { expect, test } from 'vitest';
import { ERROR_CODES, ExemplarsError, formatMessage } from '../lib/errors.js';
import { readSources } from './support/sources.js';

function findCodes(directory, pattern) {
  const sources = readSources(directory, pattern);
  return [...new Set(sources.flatMap(({ text }) => text.match(/\bERR_[A-Z_]+/g) ?? []))].sort();
}

test('every code that native code throws is an ErrorCode', () => {
  const nativeCodes = findCodes('native', /^native\/(?!vendor).*\.(h|cpp)$/);
  expect(nativeCodes).toContain('ERR_NOT_FINITE');
  expect(ERROR_CODES).toEqual(expect.arrayContaining(nativeCodes));
});

test('the docs describe every ErrorCode, and no other', () => {
  expect(findCodes('docs', /\.md$/)).toEqual(ERROR_CODES.toSorted());
});

test('a message formats its options for the API or in another way, and never its text', () => {
  const advice = ['use ', { option: 'skip', value: 2 }, ' or ', { option: 'skip' }];
  const error = new ExemplarsError('ERR_AMBIGUOUS', ['column "skip": ', advice]);
  expect(error.message).toBe('column "skip": use skip: 2 or skip');
  expect(error.optionNames).toEqual(['skip']);
  expect(formatMessage(structuredClone(error.parts), ({ option }) => `<${option}>`)).toBe(
    'column "skip": use <skip> or <skip>',
  );
});
