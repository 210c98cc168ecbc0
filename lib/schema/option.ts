// An option is declared once. Its TypeScript type, default, validator and flag follow from that.
import { createInvalidValueError, createOptionError, ExemplarsError } from '../errors.js';
import { suggestChoice } from './suggest.js';

/** Returns the value to use, or throws an error that names the option. */
export type Validator<Value> = (value: unknown, name: string) => Value;

/**
 * The syntax of a flag's argument. A switch has none, a range is `5` or `2-10`, and numbers are
 * `1,2` or `a=1,b=2`.
 */
export type FlagSyntax = 'switch' | 'number' | 'range' | 'text' | 'list' | 'numbers';

interface OptionSettings<Value> {
  defaultValue?: Value;
  isRequired?: boolean;
  /** Options that must not be given with this one. */
  conflicts?: readonly string[];
  /** An option that must be given with this one. */
  dependency?: string;
  choices?: readonly string[];
  syntax?: FlagSyntax;
  /** Set if the option has a flag, whose name is the option's in kebab case. */
  help?: string;
  /** What `help` calls the flag's argument. */
  placeholder?: string;
}

type Presence = 'optional' | 'defaulted' | 'required';

/** One option. A caller passes an `Input`, which validates to a `Value`. */
export class Option<Value = unknown, P extends Presence = 'optional', Input = Value> {
  /** For type inference only. */
  declare readonly types: { value: Value; presence: P; input: Input };

  constructor(
    readonly validate: Validator<Value>,
    readonly settings: OptionSettings<Value> = {},
  ) {}

  withDefault(defaultValue: Value): Option<Value, 'defaulted', Input> {
    return new Option(this.validate, { ...this.settings, defaultValue });
  }

  asRequired(): Option<Value, 'required', Input> {
    return new Option(this.validate, { ...this.settings, isRequired: true });
  }

  withFlag(help: string, placeholder?: string): Option<Value, P, Input> {
    return this.with({ help, placeholder });
  }

  with(settings: OptionSettings<Value>): Option<Value, P, Input> {
    return new Option(this.validate, { ...this.settings, ...settings });
  }
}

/** The options of a call, by name. A doc comment on an entry shows on that option in editors. */
export type Schema = Record<string, Option<unknown, Presence, unknown>>;

/** `Key`, if the presence of its option is among `P`. */
type KeyIf<S extends Schema, Key extends keyof S, P> = S[Key]['types']['presence'] extends P
  ? Key
  : never;

/**
 * What a caller passes. Declaration files lose the doc comments of options that are spread from
 * another file, so a public interface first extends the interface of those options.
 */
export type InputOptions<S extends Schema> = {
  [Key in keyof S as KeyIf<S, Key, 'required'>]: S[Key]['types']['input'];
} & {
  [Key in keyof S as KeyIf<S, Key, 'optional' | 'defaulted'>]?:
    | S[Key]['types']['input']
    | undefined;
};

/** What `validateOptions` returns. */
export type ValidatedOptions<S extends Schema> = {
  [Key in keyof S as KeyIf<S, Key, 'required' | 'defaulted'>]: S[Key]['types']['value'];
} & { [Key in keyof S as KeyIf<S, Key, 'optional'>]?: S[Key]['types']['value'] };

/** The key of an option by which tests and benchmarks override a native tuning struct. */
export const TUNING: unique symbol = Symbol.for('exemplars.tuning');

type Values = Record<PropertyKey, unknown>;

/** Derived once for each schema, since a small call takes only a few microseconds. */
interface SchemaIndex {
  keys: string[];
  requiredKeys: string[];
  defaults: Values;
}

const schemaIndexes = new WeakMap<Schema, SchemaIndex>();

function getSchemaIndex(schema: Schema): SchemaIndex {
  let index = schemaIndexes.get(schema);
  if (!index) {
    const keys = Object.keys(schema);
    const defaults = keys.map((key) => [key, schema[key].settings.defaultValue]);
    index = {
      keys,
      requiredKeys: keys.filter((key) => schema[key].settings.isRequired),
      defaults: Object.fromEntries(defaults.filter(([, value]) => value !== undefined)),
    };
    schemaIndexes.set(schema, index);
  }
  return index;
}

/** Validates the options that are not undefined, applies defaults, and rejects unknown keys. */
export function validateOptions<S extends Schema>(
  rawOptions: unknown = {},
  schema: S,
  parentName?: string,
): ValidatedOptions<S> {
  if (!isObject(rawOptions) || isList(rawOptions)) {
    const location = parentName ? { option: parentName } : 'options';
    throw createInvalidValueError('ERR_INVALID_OPTION', location, rawOptions, 'an object');
  }
  const { keys, requiredKeys, defaults } = getSchemaIndex(schema);
  const prefix = parentName ? `${parentName}.` : '';
  const rawValues = rawOptions as Values;
  const options = Object.assign({}, defaults); // A spread is slower once keys are added.
  for (const key in rawValues) {
    const name = prefix + key;
    if (!Object.hasOwn(schema, key)) {
      const message = `unknown option "${name}"; ${suggestChoice(key, keys)}`;
      throw new ExemplarsError('ERR_UNKNOWN_OPTION', message);
    }
    if (rawValues[key] === undefined) continue;
    const { validate, settings } = schema[key];
    options[key] = validate(rawValues[key], name);
    const conflict = settings.conflicts?.find((other) => rawValues[other] !== undefined);
    if (conflict) throw createOptionError(name, 'does not apply with ', { option: conflict });
    if (settings.dependency && rawValues[settings.dependency] === undefined) {
      throw createOptionError(name, 'applies only with ', { option: settings.dependency });
    }
  }
  if (TUNING in rawValues) options[TUNING] = rawValues[TUNING];
  for (const key of requiredKeys) requireOption(options[key], prefix + key);
  return options as ValidatedOptions<S>;
}

/** The options that `schema` lists. Requests are built with it, so a new option needs no code. */
export function pickOptions<S extends Schema>(options: ValidatedOptions<S>, schema: S) {
  const picked: Values = {};
  for (const key of getSchemaIndex(schema).keys) picked[key] = (options as Values)[key];
  return picked as ValidatedOptions<S>;
}

export function hasOnlyDefaults<S extends Schema>(options: ValidatedOptions<S>, schema: S) {
  const { keys, defaults } = getSchemaIndex(schema);
  return keys.every((key) => (options as Values)[key] === defaults[key]);
}

/** For an option that is required only in some cases. */
export function requireOption<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw createOptionError(name, 'is required');
  return value;
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}
