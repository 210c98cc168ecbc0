// The tensors, matrices and tables of other libraries.
import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { Matrix, MatrixTransposeView } from 'ml-matrix';
import { Tensor } from 'onnxruntime-common';
import { describe, expect, it } from 'vitest';
import { packPoints } from '../../lib/data/points.js';
import { kMedoids, medoid } from '../../lib/index.js';
import { matchError } from '../io/support.js';
import { createEncodedPoints, readBack } from '../support/dtypes.js';

const [ROW_COUNT, WIDTH] = [9, 16];
const { rows } = createEncodedPoints('float32', ROW_COUNT, WIDTH);
const halves = createEncodedPoints('float16', ROW_COUNT, WIDTH);
const bits = createEncodedPoints('bit', ROW_COUNT, WIDTH);
const model = await kMedoids(rows, { k: 2 });

it('reads TensorFlow.js tensors', async () => {
  tf.env().set('PROD', true); // Silences its advice to install the native backend.
  expect(await readBack(tf.tensor2d(rows))).toEqual(rows);
  expect(await readBack(tf.slice(tf.tensor2d(rows), [2, 0], [3, WIDTH]))).toEqual(rows.slice(2, 5));
  expect(await readBack(tf.unstack(tf.tensor2d(rows)))).toEqual(rows);
  expect(await readBack(tf.tensor1d([4, -2], 'int32'))).toEqual([[4], [-2]]);
  expect(await model.predict(tf.tensor1d(rows[3]))).toEqual(await model.predict([rows[3]]));
  await expect(medoid(tf.zeros([2, 3, 4]))).rejects.toMatchObject(matchError('ERR_SHAPE'));
});

it('reads the matrices and views of ml-matrix', async () => {
  expect(await readBack(new Matrix(rows))).toEqual(rows);
  expect(await readBack(new MatrixTransposeView(new Matrix(rows).transpose()))).toEqual(rows);
  await expect(medoid(new Matrix(0, 3))).rejects.toMatchObject(matchError('ERR_EMPTY'));
});

it("reads ONNX Runtime's tensors by their own type", async () => {
  const dims = [ROW_COUNT, WIDTH];
  const float16 = new Tensor('float16', new Uint16Array(halves.tensor.data.buffer), dims);
  expect(await readBack(float16)).toEqual(halves.rows);
  expect(await readBack(new Tensor('int8', Int8Array.of(-3, 4), [1, 2]))).toEqual([[-3, 4]]);
  expect(await readBack(new Tensor('uint16', Uint16Array.of(15360), [1, 1]))).toEqual([[15360]]);
  const packed = new Tensor('uint8', bits.tensor.data, [ROW_COUNT, WIDTH / 8]);
  expect(await readBack(packed, { dtype: 'bit' })).toEqual(bits.rows);
});

const createField = (type) => new arrow.Field('item', type, true);
const createFixedList = (values, type, size = WIDTH) =>
  arrow.vectorFromArray(values, new arrow.FixedSizeList(size, createField(type)));
const createTable = (vector) =>
  new arrow.Table({
    id: arrow.makeVector(Int32Array.from({ length: vector.length }, (_, row) => row)),
    vector,
  });

describe.each([
  ['apache-arrow', (table) => table],
  ['Flechette', (table) => flechette.tableFromIPC(arrow.tableToIPC(table))],
])('a table of %s', (_, convert) => {
  const blobs = halves.blobs.map((blob) => new Uint8Array(blob));
  const bytes = bits.blobs.map((blob) => [...blob]);
  const listType = new arrow.List(createField(new arrow.Float64()));

  it.each([
    ['float32 lists', createFixedList(rows, new arrow.Float32()), rows],
    ['float16 lists', createFixedList(halves.rows, new arrow.Float16()), halves.rows],
    ['uint8 lists', createFixedList(bytes, new arrow.Uint8(), 2), bytes],
    ['packed bits', createFixedList(bytes, new arrow.Uint8(), 2), bits.rows, 'bit'],
    ['variable lists', arrow.vectorFromArray(rows, listType), rows],
    ['binary', arrow.vectorFromArray(blobs, new arrow.Binary()), halves.rows, 'float16'],
  ])('gives its %s', async (_, vector, expected, dtype = undefined) => {
    const table = createTable(vector);
    const chunked = table.slice(0, 4).concat(table.slice(4));
    for (const [source, expectedRows] of [
      [convert(table), expected],
      [convert(table.slice(2, 7)), expected.slice(2, 7)],
      [convert(chunked), expected],
    ]) {
      expect(await readBack(source, { dtype })).toEqual(expectedRows);
      expect(await readBack(source, { dtype, columns: ['vector'] })).toEqual(expectedRows);
      expect(await readBack(source.getChild('vector'), { dtype })).toEqual(expectedRows);
    }
  });

  it('is read in place if it has one chunk', async () => {
    const table = convert(createTable(createFixedList(rows, new arrow.Float32())));
    const { values } = table.getChild('vector').data[0].children[0];
    expect((await packPoints(table, {})).data.buffer).toBe(values.buffer);
    expect(await readBack(table.toArray(), { columns: ['vector'] })).toEqual(rows);
  });

  it('gives numeric columns and weights, and is matched by name in predict', async () => {
    const [x, y] = [Float32Array.of(1, 2, 9), BigInt64Array.of(5n, 6n, 7n)];
    const table = convert(arrow.tableFromArrays({ x, y, count: Int32Array.of(1, 1, 9) }));
    const fitted = await kMedoids(table, { k: 1, weights: 'count' });
    expect([fitted.points.columns, fitted.points.toArray()]).toEqual([['x', 'y'], [[9, 7]]]);
    const { distances } = await fitted.predict(convert(arrow.tableFromArrays({ y, x })));
    expect([...distances]).toEqual([Math.sqrt(68), Math.sqrt(50), 0]);
    expect((await medoid(table.getChild('x'))).index).toBe(1);
    expect(await readBack(table, { columns: [1] })).toEqual([[5], [6], [7]]);
  });

  it.each([
    [{ vector: createFixedList(rows.with(5, null), new arrow.Float32()) }, {}, /row 5.* is null/],
    [{ vector: createFixedList([[1, null]], new arrow.Float32(), 2) }, {}, /row 0.*\[1\].* null/],
    [{ x: arrow.vectorFromArray([1, null], new arrow.Float64()) }, {}, /row 1, column "x" is null/],
    [{ day: arrow.vectorFromArray([new Date(0)]) }, { columns: ['day'] }, /"day" has the Arrow/],
    [{ id: arrow.vectorFromArray([1]), x: arrow.vectorFromArray([1]) }, {}, /required.*\["x"\]/],
    [{ x: arrow.vectorFromArray([1]) }, { columns: ['X'] }, /did you mean "x"/],
  ])('is rejected with the cause: %#', async (vectors, options, message) => {
    const table = convert(new arrow.Table(vectors));
    await expect(medoid(table, options)).rejects.toMatchObject(
      matchError(expect.any(String), message),
    );
  });
});
