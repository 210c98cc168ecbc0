// The tensors of TensorFlow.js and the matrices of ml-matrix, recognized by their structure.

import { isList } from '../schema/option.js';

/** A `Tensor` of TensorFlow.js. */
export interface TensorFlowTensor {
  readonly shape: readonly number[];
  readonly dtype: string;
  dataSync(): ArrayLike<unknown>;
}

/** A `Matrix` of ml-matrix, or a view of one. */
export interface MlMatrix {
  readonly rows: number;
  readonly columns: number;
  getRow(index: number): number[];
}

export function isTensorFlowTensor(value: object): value is TensorFlowTensor {
  return typeof (value as TensorFlowTensor).dataSync === 'function';
}

export function readTensorFlowTensor(tensor: TensorFlowTensor) {
  return { data: tensor.dataSync(), shape: tensor.shape };
}

export function isMlMatrix(value: object): value is MlMatrix {
  const { getRow, rows } = value as MlMatrix;
  return typeof getRow === 'function' && typeof rows === 'number';
}

/** A dense matrix holds its rows as Float64Arrays. `getRow` copies them cell by cell. */
export function createRowGetter(matrix: MlMatrix): (row: number) => unknown {
  const { data } = matrix as { data?: unknown };
  return Array.isArray(data) && isList(data[0]) ? (row) => data[row] : (row) => matrix.getRow(row);
}
