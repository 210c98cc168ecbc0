import type { FloatArray } from '../matrix.js';

interface DTypeDescription {
  ArrayType: { new (length: number): FloatArray; BYTES_PER_ELEMENT: number };
  /** The significant digits with which a value is displayed. */
  displayDigits: number;
}

/** The element types that native code reads in place, as the option `dtype` names them. */
export const ELEMENT_BITS = {
  float64: 64,
  float32: 32,
  float16: 16,
  bfloat16: 16,
  int8: 8,
  uint8: 8,
  bit: 1,
};
export type InputDType = keyof typeof ELEMENT_BITS;
export const INPUT_DTYPES = Object.keys(ELEMENT_BITS) as InputDType[];

/** The element types of results and of decoded values. */
export type DType = 'float32' | 'float64';

export const DTYPES: Record<DType, DTypeDescription> = {
  float32: { ArrayType: Float32Array, displayDigits: 7 },
  float64: { ArrayType: Float64Array, displayDigits: 10 },
};

/** Encoded values decode to float32. */
export function getDType(values: FloatArray | { dtype: InputDType }): DType {
  return (values as FloatArray).BYTES_PER_ELEMENT === 8 ? 'float64' : 'float32';
}

export function getDecodedDType(dtype: InputDType): DType {
  return dtype === 'float64' ? dtype : 'float32';
}

/** The narrowest type that holds every value of all `dtypes` exactly. */
export function promoteDTypes(dtypes: readonly DType[]): DType {
  return dtypes.every((dtype) => dtype === 'float32') ? 'float32' : 'float64';
}
