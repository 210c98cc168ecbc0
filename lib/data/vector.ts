// One row, or one field of a record, in any form that holds a vector.

import { createInvalidValueError } from '../errors.js';
import type { InputDType } from '../schema/dtypes.js';
import { isList, isObject } from '../schema/option.js';
import { isArrowVector, readArrowRow } from './arrow.js';
import { resemblesBase64 } from './base64.js';
import { isTensorFlowTensor, readTensorFlowTensor } from './libraries.js';
import { getDeclaredType, readValues, type Values } from './values.js';

/** PostgreSQL's text for the type `bit`, which would also pass for base64. */
const BIT_STRING = /^[01]+$/;

/** Undefined if `cell` is no vector. Throws if it is a malformed one. */
export function readVector(
  cell: unknown,
  locate: () => string,
  dtype?: InputDType,
): Values | undefined {
  if (typeof cell === 'string') {
    if (cell.startsWith('[')) return readValues(parseVectorText(cell, locate), locate, dtype);
    if (isBitString(cell, dtype)) return Float32Array.from(cell, Number);
    if (!dtype && !resemblesBase64(cell)) return undefined;
  }
  const values = readValues(cell, locate, dtype);
  if (values || !isObject(cell)) return values;
  const tensor = toRowTensor(cell);
  return tensor && readValues(tensor.data, locate, dtype, getDeclaredType(tensor));
}

export function isBitString(text: string, dtype?: InputDType): boolean {
  return dtype === 'bit' && BIT_STRING.test(text);
}

function parseVectorText(text: string, locate: () => string): unknown[] {
  try {
    return JSON.parse(text);
  } catch {
    throw createInvalidValueError('ERR_INVALID_INPUT', locate(), text, 'a vector such as [1,2,3]');
  }
}

/** A contiguous tensor of the shape [d] or [1, d], as a model returns for one input. */
function toRowTensor(cell: object): { data: unknown; type?: unknown } | undefined {
  if (isArrowVector(cell)) return readArrowRow(cell);
  const tensor = Object(isTensorFlowTensor(cell) ? readTensorFlowTensor(cell) : cell);
  const { dims, shape = dims, stride, strides = stride } = tensor;
  if (!isList(shape) || (isList(strides) && strides[strides.length - 1] !== 1)) return undefined;
  const isRow = shape.length === 1 || (shape.length === 2 && shape[0] === 1);
  return isRow && isList(tensor.data) && tensor.data.length === shape[shape.length - 1]
    ? tensor
    : undefined;
}
