// Decides whether an array holds numbers or the bytes of a dtype.

import { types } from 'node:util';
import { createInvalidValueError, ExemplarsError, type Message } from '../errors.js';
import { ELEMENT_BITS, INPUT_DTYPES, type InputDType } from '../schema/dtypes.js';
import { isList } from '../schema/option.js';
import type { EncodedValues } from '../schema/requests.js';
import { decodeBase64 } from './base64.js';
import { countElements } from './encoded.js';

/** Cells that are yet to be checked, or bytes. */
export type Values = ArrayLike<unknown> | EncodedValues;

/** What a tensor says of its elements. With `integer`, a Uint8Array or Uint16Array holds numbers. */
export type DeclaredType = InputDType | 'integer';

/** NumPy's and safetensors' names for the types that JavaScript holds as bytes or 16-bit words. */
const TYPE_ALIASES = new Map<string, InputDType>([
  ...INPUT_DTYPES.map((dtype) => [dtype, dtype] as const),
  ['f2', 'float16'],
  ['f16', 'float16'],
  ['bf16', 'bfloat16'],
  ['f32', 'float32'],
  ['f64', 'float64'],
]);

export function getDeclaredType(tensor: { type?: unknown; dtype?: unknown }): DeclaredType {
  const name = tensor.type ?? tensor.dtype;
  if (typeof name !== 'string') return 'integer';
  return TYPE_ALIASES.get(name.toLowerCase().replace(/^</, '')) ?? 'integer';
}

export function isUntypedBuffer(value: unknown): value is ArrayBufferLike | DataView {
  return types.isAnyArrayBuffer(value) || types.isDataView(value);
}

/**
 * An array, a buffer or base64 text, as numbers or as bytes. Undefined for anything else. `dtype`
 * is the option, which describes bytes and does not affect arrays that can only hold numbers.
 */
export function readValues(
  source: unknown,
  locate: () => string,
  dtype?: InputDType,
  declaredType?: DeclaredType,
): Values | undefined {
  const isWords = types.isUint16Array(source);
  if (isWords || types.isUint8Array(source) || !isList(source)) {
    if (!ArrayBuffer.isView(source) && !isUntypedBuffer(source) && typeof source !== 'string')
      return undefined;
    const type = resolveDType(locate, dtype, declaredType);
    if (type && (!isWords || ELEMENT_BITS[type] === 16)) return toEncoded(source, locate, type);
    if (declaredType && isList(source) && !dtype)
      return isWords ? source : toEncoded(source, locate, 'uint8');
    throw createUnknownDTypeError(locate(), source, type);
  }
  if (types.isInt8Array(source)) return toEncoded(source, locate, dtype === 'bit' ? dtype : 'int8');
  if (Object(source)[Symbol.toStringTag] === 'Float16Array' && dtype !== 'bit')
    return toEncoded(source as unknown as ArrayBufferView, locate, 'float16');
  if (dtype === 'bit') throw createUnpackedBitsError(locate());
  return source;
}

/** The option overrides a declared type of one byte, in which libraries hold packed bits. */
function resolveDType(locate: () => string, dtype?: InputDType, declaredType?: DeclaredType) {
  if (!declaredType || declaredType === 'integer') return dtype;
  if (!dtype || dtype === declaredType || ELEMENT_BITS[declaredType] === 8)
    return dtype ?? declaredType;
  const message = [`${locate()} declares the type ${declaredType}, which conflicts with `];
  throw new ExemplarsError('ERR_INVALID_OPTION', [message, { option: 'dtype', value: dtype }]);
}

function toEncoded(
  source: string | ArrayBufferLike | ArrayBufferView,
  locate: () => string,
  dtype: InputDType,
): EncodedValues {
  const bytes = typeof source === 'string' ? decodeBase64(source) : viewBytes(source);
  if (!bytes) throw createInvalidValueError('ERR_INVALID_INPUT', locate(), source, 'valid base64');
  const values = { bytes, dtype };
  if (Number.isInteger(countElements(values))) return values;
  const expected = `a multiple of ${ELEMENT_BITS[dtype] / 8} for ${dtype}`;
  const message = `${locate()} has ${bytes.length} bytes; expected ${expected}`;
  throw new ExemplarsError('ERR_SHAPE', message);
}

export function viewBytes(source: ArrayBufferLike | ArrayBufferView): Uint8Array {
  if (source instanceof Uint8Array) return source;
  const { buffer, byteOffset } = ArrayBuffer.isView(source)
    ? source
    : { buffer: source, byteOffset: 0 };
  // A view of a detached buffer cannot be created.
  return buffer.byteLength === 0
    ? new Uint8Array(0)
    : new Uint8Array(buffer, byteOffset, source.byteLength);
}

/** For bytes or 16-bit words, which may be the numbers themselves or an encoding of others. */
export function createUnknownDTypeError(
  location: string,
  source: object | string,
  dtype?: InputDType,
): ExemplarsError {
  const type = typeof source === 'string' ? 'base64 string' : source.constructor.name;
  const subject = `${location} is ${type === 'ArrayBuffer' ? 'an' : 'a'} ${type}`;
  const advice: Message = types.isUint16Array(source)
    ? ' to "float16" or "bfloat16", or convert integers with Float32Array.from(values)'
    : ` to one of ${INPUT_DTYPES.join(', ')}`;
  const problem = dtype ? `, which cannot hold ${dtype}` : ', whose element type is unknown';
  return new ExemplarsError('ERR_AMBIGUOUS', [
    `${subject}${problem}. Set `,
    { option: 'dtype' },
    advice,
  ]);
}

function createUnpackedBitsError(location: string): ExemplarsError {
  return new ExemplarsError('ERR_AMBIGUOUS', [
    `${location} holds numbers, and `,
    { option: 'dtype', value: 'bit' },
    ' needs bytes. If each number holds 8 bits, pass Uint8Array.from(values); if one, omit dtype',
  ]);
}
