import { expect, test } from 'vitest';
import { encodeNpy, matchError, readRows } from './support.js';

const MATRIX = [
  [0, Infinity, Infinity],
  [Infinity, 0, 3],
  [Infinity, 3, 0],
];

test.each([
  ['CSV without names', '0,inf,Inf\ninf,0,3\nInfinity,3,0\n'],
  ['CSV with names', ',a,b,c\na,0,∞,∞\nb,∞,0,3\nc,∞,3,0\n'],
  ['a triangle', '0\ninf,0\ninf,3,0\n'],
  ['a triangle without its diagonal', 'inf\ninf,3\n'],
  ["Python's JSON", '[[0,Infinity,Infinity],[Infinity,0,3],[Infinity,3,0]]'],
  ['.npy', encodeNpy(MATRIX)],
])('a matrix of distances may hold infinity: %s', async (_, contents) => {
  expect(await readRows(contents, { metric: 'precomputed' })).toEqual(MATRIX);
});

test('a site that reaches few clients is still a column of costs', async () => {
  const text = 'client,a,b\nx,inf,inf\ny,inf,2\nz,1,4\n';
  expect(await readRows(text, { metric: 'cost' })).toEqual([
    [Infinity, Infinity],
    [Infinity, 2],
    [1, 4],
  ]);
});

test('infinity is an error in points, and so is an empty cost', async () => {
  await expect(readRows('a,b\n1,2\n3,inf\n5,6\n')).rejects.toMatchObject(
    matchError('ERR_INCOMPLETE_ROW'),
  );
  await expect(readRows('a,b\n1,2\n3,\n5,6\n', { metric: 'cost' })).rejects.toMatchObject(
    matchError('ERR_INCOMPLETE_ROW', /is empty; expected inf .* or a number/),
  );
});
