import { describe, expect, it } from 'vitest';
import { decodePoints } from '../../lib/data/encoded.js';
import { packPoints } from '../../lib/data/points.js';
import { Matrix, medoid } from '../../lib/index.js';

const parse = (text) => JSON.parse(text);
const rows = parse('[[1,2],[3,4],[5,6]]');
const flat = rows.flat();
const byColumn = Float64Array.of(1, 3, 5, 2, 4, 6);
const resizable = new Float64Array(new ArrayBuffer(48, { maxByteLength: 96 }));
resizable.set(flat);

describe('every form gives the same rows', () => {
  it.each([
    ['arrays', rows],
    ['float32 rows', rows.map((row) => Float32Array.from(row))],
    ['mixed rows', [Float32Array.of(1, 2), [3, 4], Int8Array.of(5, 6)]],
    ['dims', { data: Float32Array.from(flat), dims: [3, 2], stride: () => [2, 1] }],
    ['bytes', { data: Uint8Array.from(flat), shape: [3, 2] }],
    ['bigints', { data: BigInt64Array.from(flat, BigInt), shape: [3, 2] }],
    ['a view', { data: Float64Array.of(9, ...flat, 9).subarray(1, 7), shape: [3, 2] }],
    ['an offset', { data: Float64Array.of(9, ...flat), shape: [3, 2], stride: [2, 1], offset: 1 }],
    ['strides', { data: byColumn, shape: [3, 2], strides: [1, 3] }],
    ['reversed strides', { data: flat.toReversed(), shape: [3, 2], stride: [-2, -1], offset: 5 }],
    ['column-major', { data: byColumn, shape: [3, 2], order: 'column-major' }],
    ['Fortran order', { data: byColumn, shape: [3, 2], fortranOrder: true }],
    ['a resizable buffer', { data: resizable, shape: [3, 2] }],
    ['objects', rows.map(([a, b]) => ({ b, name: 'x', a })), ['a', 'b']],
    ['positions', rows.map(([a, b]) => [b, 'x', a]), [2, 0]],
    [
      'named columns',
      new Matrix(Float64Array.of(2, 1, 4, 3, 6, 5), [3, 2], ['b', 'a']),
      ['a', 'b'],
    ],
  ])('%s', async (_, points, columns = undefined) => {
    const packed = await packPoints(points, { columns });
    expect({ ...packed, data: [...(await decodePoints(packed)).data] }).toMatchObject({
      data: flat,
      rows: 3,
      columns: 2,
    });
    expect((packed.data.bytes ?? packed.data).buffer.resizable).toBe(false);
  });
});

it('reads floats in place, and keeps float32 as float32', async () => {
  const data = Float32Array.from(flat);
  expect((await packPoints({ data, shape: [3, 2] }, {})).data).toBe(data);
  expect((await packPoints([data, data], {})).data).toBeInstanceOf(Float32Array);
});

it('never rounds a float64 row that follows float32 ones', async () => {
  expect((await packPoints([Float32Array.of(1), [0.1]], {})).data[1]).toBe(0.1);
});

it('yields to the event loop while it packs a large array', async () => {
  let hasYielded = false;
  setImmediate(() => {
    hasYielded = true;
  });
  await packPoints(new Array(2e6).fill([1, 2, 3, 4]), {});
  expect(hasYielded).toBe(true);
});

describe('bad input is rejected, with its location', () => {
  const createLongTensor = (index, value) => ({
    data: new Float32Array(3e5).fill(1).fill(value, index, index + 1),
    shape: [1e4, 30],
  });
  it.each([
    [
      [
        [1, 2],
        [3, NaN],
      ],
      {},
      'ERR_NOT_FINITE',
      'points: row 1, column 1 is NaN',
    ],
    [createLongTensor(270_029, Infinity), {}, 'ERR_NOT_FINITE', 'row 9000, column 29 is Infinity'],
    [
      createLongTensor(270_029, NaN),
      { metric: 'cosine' },
      'ERR_NOT_FINITE',
      'row 9000, column 29 is NaN',
    ],
    [[1, NaN], { weights: [1, 0] }, 'ERR_NOT_FINITE', 'row 1, column 0'],
    [[1, 1e300], {}, 'ERR_OUT_OF_RANGE', 'row 1, column 0'],
    [parse('[[1,2],[null,4]]'), {}, 'ERR_NOT_A_NUMBER', 'row 1, column 0 is null'],
    [parse('[[1,""]]'), {}, 'ERR_NOT_A_NUMBER', 'row 0, column 1 is ""'],
    [[1, '2'], {}, 'ERR_NOT_A_NUMBER', 'row 1, column 0 is "2"'],
    [parse('[[1,2],[3]]'), {}, 'ERR_SHAPE', 'row 1 has 1 columns'],
    [parse('[[1,2],3]'), {}, 'ERR_SHAPE', 'row 1 is 3'],
    [[], {}, 'ERR_EMPTY', 'no rows'],
    [[[]], {}, 'ERR_EMPTY', 'no columns'],
    ['1,2', {}, 'ERR_INVALID_INPUT', 'points is "1,2"'],
    [{ data: flat, dims: [1, 3, 2] }, {}, 'ERR_SHAPE', 'points.dims is [1, 3, 2]'],
    [{ data: flat, shape: [2, 2] }, {}, 'ERR_SHAPE', 'has 6 values'],
    [{ data: flat, shape: [3, 2], stride: [3, 1] }, {}, 'ERR_SHAPE', 'strides [3, 1]'],
    [[{ a: 1 }], {}, 'ERR_INVALID_OPTION', 'columns is required'],
    [
      [{ a: 1 }, { b: 2 }],
      { columns: ['a'] },
      'ERR_NOT_A_NUMBER',
      'row 1, column "a" is undefined',
    ],
    [
      new Matrix(byColumn, [3, 2], ['age', 'pay']),
      { columns: ['Age'] },
      'ERR_UNKNOWN_COLUMN',
      'did you mean "age"',
    ],
    [rows, { weights: [0, 0, 0] }, 'ERR_OUT_OF_RANGE', 'weights: they sum to 0'],
    [rows, { weights: [1, -1, 1] }, 'ERR_OUT_OF_RANGE', 'weights: row 1 is -1'],
    [rows, { weights: [1, 1, NaN] }, 'ERR_NOT_FINITE', 'weights: row 2 is NaN'],
    [rows, { weights: [1, null, 1] }, 'ERR_NOT_A_NUMBER', 'weights: row 1 is null'],
    [rows, { weights: [1] }, 'ERR_SHAPE', 'weights has 1'],
    [rows, { metirc: 'cosine' }, 'ERR_UNKNOWN_OPTION', 'did you mean "metric"'],
    [rows, { metric: 'euclidian' }, 'ERR_INVALID_OPTION', 'did you mean "euclidean"'],
    [rows, { top: 0 }, 'ERR_OUT_OF_RANGE', 'top is 0'],
    [rows, { threads: '2' }, 'ERR_INVALID_OPTION', 'threads is "2"'],
    [rows, 'cosine', 'ERR_INVALID_OPTION', 'options is "cosine"'],
  ])('case %#', async (points, options, code, expectedText) => {
    const message = expect.stringContaining(expectedText);
    await expect(medoid(points, options)).rejects.toMatchObject({
      name: 'ExemplarsError',
      code,
      message,
    });
  });
});
