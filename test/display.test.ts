import { describe, expect, it } from 'vitest';
import { formatInteger, formatNumbers } from '../lib/display.js';

describe('formatted numbers', () => {
  it.each([
    [
      [1.23456, 20],
      ['1.23', '20.00'],
    ],
    [
      [1e6, 2e6],
      ['1000000', '2000000'],
    ],
    [
      [1000.012, 1000.034],
      ['1000.012', '1000.034'],
    ],
    [
      [-1e-9, 1],
      ['0.000', '1.000'],
    ],
    [[1.5e-7], ['1.500e-7']],
    [[Number.POSITIVE_INFINITY], ['Infinity']],
  ])('have the digits that distinguish %j', (values, expected) => {
    expect(formatNumbers(values)).toEqual(expected);
  });

  it('group thousands', () => {
    expect([999, 1234567, 1234.5678].map(formatInteger)).toEqual([
      '999',
      '1,234,567',
      '1,234.5678',
    ]);
  });
});
