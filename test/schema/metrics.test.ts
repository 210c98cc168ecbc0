import { expect, test } from 'vitest';
import { loadAddon } from '../../lib/native/loader.js';
import { POINT_METRIC_NAMES } from '../../lib/schema/metrics.js';
import { readSources } from '../support/sources.js';

test('TypeScript and C++ define the same point metrics', () => {
  expect(Object.keys(loadAddon().metrics).sort()).toEqual(POINT_METRIC_NAMES.toSorted());
});

test('no code outside the table compares with the name of a point metric', () => {
  const name = `'(${POINT_METRIC_NAMES.join('|')})'`;
  const comparison = new RegExp(`(==|case) ${name}|${name}( [!=]=|, ${name}|])`);
  const sources = readSources('lib', /\.ts$/);
  expect(sources.filter(({ text }) => comparison.test(text)).map(({ path }) => path)).toEqual([]);
});
