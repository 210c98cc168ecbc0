// Models as JSON: an envelope that names the format and its version, and its fields.

import * as v from 'valibot';
import { createInvalidValueError, describeValue, ExemplarsError } from '../../errors.js';
import { Matrix } from '../../matrix.js';
import * as field from './fields.js';

interface ModelFormat {
  /** Such as `exemplars/archetypes`. */
  format: string;
  /** The newest version that this release reads. */
  version: number;
}

/** Parses what `toJSON` returned, or its text, and validates its envelope. */
export function parseModel(json: unknown, { format, version }: ModelFormat): unknown {
  const model = typeof json === 'string' ? parseJson(json) : json;
  const envelope = readFields(model, {
    format: v.literal(format, describeValue(format)),
    version: field.integer(1),
  });
  if (envelope.version <= version) return model;
  const message = `model.version is ${envelope.version}, but this release reads up to version ${version}; upgrade exemplars`;
  throw new ExemplarsError('ERR_MODEL_VERSION', message);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = `model is not valid JSON: ${(cause as Error).message}`;
    throw new ExemplarsError('ERR_INVALID_MODEL', message, { cause });
  }
}

/** Validated copies of some fields of a model. An error names the path of the invalid value. */
export function readFields<Entries extends v.ObjectEntries>(
  model: unknown,
  entries: Entries,
): v.InferOutput<v.ObjectSchema<Entries, string>> {
  const result = v.safeParse(field.object(entries), model, { abortEarly: true });
  if (result.success) return result.output;
  const { path = [], input, message } = result.issues[0];
  const keys = path.map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  const location = `model${keys.join('')}`;
  if (path.at(-1)?.origin === 'key') {
    throw new ExemplarsError('ERR_INVALID_MODEL', `${location} is missing`);
  }
  throw createInvalidValueError('ERR_INVALID_MODEL', location, input, message);
}

/** The field `key`, which holds `rowCount` rows of equal length, named by the field `columns`. */
export function readMatrix(model: unknown, key: string, rowCount: number): Matrix {
  const width =
    readFields(model, { [key]: field.list(v.any(), rowCount) })[key][0]?.length || undefined;
  const rows = readFields(model, { [key]: field.list(field.list(field.number(), width)) })[key];
  const names = field.optional(field.distinct(field.list(field.string, width)));
  const data = new Float64Array(rowCount * width);
  for (const [index, row] of rows.entries()) data.set(row, index * width);
  return new Matrix(data, [rowCount, width], readFields(model, { columns: names }).columns);
}

/** A shallow copy without the keys whose value is undefined, as JSON would have it. */
export function omitUndefined<const Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Fields;
}

const TO_JSON: PropertyDescriptor = {
  value(this: Iterable<number>): number[] {
    return Array.from(this);
  },
};

/** Makes `JSON.stringify` write a typed array as an array, not as an object keyed by index. */
export function attachToJSON<Values extends ArrayBufferView>(values: Values): Values {
  return Object.defineProperty(values, 'toJSON', TO_JSON);
}
