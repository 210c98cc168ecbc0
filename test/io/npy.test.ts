import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readPoints } from '../../lib/io/index.js';
import { readNpyHeader } from '../../lib/io/npy/header.js';
import { createRows } from '../support/random.js';
import { createTempDirectory, encodeNpy, matchError, readContents, readRows } from './support.js';

const { saveFile } = createTempDirectory();
const small = createRows(3, 2, (i, j) => 10 * i + j);

describe('.npy', () => {
  it.each('f4 f8 i1 i2 i4 i8 u1 u2 u4 u8'.split(' '))('holds %s in any order', async (type) => {
    const rows = small.map((row) => row.map((value) => (type[0] === 'u' ? value : 5 - value)));
    for (const descr of [`<${type}`, `>${type}`]) {
      for (const fortran of [false, true]) {
        const bytes = encodeNpy(rows, descr, { fortran, version: fortran ? 2 : 1 });
        expect((await readPoints(saveFile('a.npy', bytes))).toArray()).toEqual(rows);
        expect(await readRows(gzipSync(bytes))).toEqual(rows);
      }
    }
  });

  it('holds halves, booleans and flat arrays', async () => {
    const halves = encodeNpy([[0x3c00, 0xc100, 0x7bff, 0x0001]], '<f2');
    expect(await readRows(halves)).toEqual([[1, -2.5, 65504, 2 ** -24]]);
    expect(await readRows(encodeNpy([[1], [0]], '|b1', { shape: '(2,)' }))).toEqual([[1], [0]]);
  });

  it.each([
    ['<f4', false, Float32Array],
    ['>f8', false, Float64Array],
    ['<i4', true, Float64Array],
  ])('is read in many parts: %s', async (descr, fortran, Type) => {
    const rows = createRows(fortran ? 22_000 : 6000, 100, (i, j) => 100 * i + j);
    const { data } = await readPoints(saveFile('large.npy', encodeNpy(rows, descr, { fortran })));
    expect(data).toBeInstanceOf(Type);
    expect([data.length, data.every((value, index) => value === index)]).toEqual([
      100 * rows.length,
      true,
    ]);
  });

  it('uses a column that counts, and can pick columns and weights', async () => {
    const bytes = encodeNpy(createRows(12, 3, (i, j) => i + j));
    expect((await readContents(bytes)).shape).toEqual([12, 3]);
    const { data, weights } = await readContents(bytes, { columns: [1], weights: 2 });
    expect([data[4], weights[4]]).toEqual([5, 6]);
  });

  it.each(['<f4', '<f8'])('reports or drops a row with NaN: %s', async (descr) => {
    const path = saveFile('gap.npy', encodeNpy(small.with(1, [1, Number.NaN]), descr));
    const location = matchError('ERR_INCOMPLETE_ROW', /row 1 \(counting from 0\), column "2"/);
    await expect(readPoints(path)).rejects.toMatchObject(location);
    expect((await readPoints(path, { dropIncomplete: true })).toArray()).toEqual([
      small[0],
      small[2],
    ]);
  });

  it.each([
    [encodeNpy(small, '<f8', { shape: '(3, 2, 1)' }), 'ERR_SHAPE', /\(3, 2, 1\)/],
    [encodeNpy(small, '<f8', { shape: '(99999999999, 2)' }), 'ERR_FILE_FORMAT', /truncated/],
    [encodeNpy(small, '<f8', { shape: '(2, 2)' }), 'ERR_FILE_FORMAT', /appended to/],
    [encodeNpy([[]], '<f8', { shape: '(0, 2)' }), 'ERR_EMPTY', /no rows/],
    [encodeNpy(small, '|O'), 'ERR_FILE_FORMAT', /type "\|O"/],
    [encodeNpy(small, '<c8'), 'ERR_FILE_FORMAT', /type "<c8"/],
    [encodeNpy(small, '<f8', { version: 4 }), 'ERR_FILE_FORMAT', /version 4/],
    [encodeNpy(small).subarray(0, 40), 'ERR_FILE_FORMAT', /damaged/],
  ])('is rejected where its header does not fit (%#)', async (bytes, code, message) => {
    await expect(readContents(bytes)).rejects.toMatchObject(matchError(code, message));
  });

  it('has a header that can be read alone', async () => {
    expect(
      await readNpyHeader(saveFile('h.npy', encodeNpy(small, '>f4', { fortran: true }))),
    ).toEqual({
      offset: 128,
      type: 'f4',
      itemBytes: 4,
      isBigEndian: true,
      isFortranOrder: true,
      shape: [3, 2],
    });
  });
});
