// The types of option.
import { createInvalidValueError, createOptionError, describeValue } from '../errors.js';
import type { FlagSyntax, InputOptions, Schema, ValidatedOptions } from './option.js';
import { isList, Option, validateOptions } from './option.js';
import { suggestChoice } from './suggest.js';

/** An array or a typed array. */
export type Numbers = ArrayLike<number>;

/** `expected` describes the values that pass `isValid`. */
export function customOption<Value>(
  expected: string,
  isValid: (value: unknown) => boolean,
  syntax: FlagSyntax = 'text',
): Option<Value> {
  const validate = (value: unknown, option: string): Value => {
    if (isValid(value)) return value as Value;
    throw createInvalidValueError('ERR_INVALID_OPTION', { option }, value, expected);
  };
  return new Option(validate, { syntax });
}

interface Bounds {
  min: number;
  max?: number;
}

function boundedOption(type: string, isType: (value: unknown) => boolean, { min, max }: Bounds) {
  const expected =
    max === undefined ? `${type} of at least ${min}` : `${type} from ${min} to ${max}`;
  const validate = (value: unknown, option: string): number => {
    const isNumber = typeof value === 'number';
    if (isNumber && isType(value) && value >= min && value <= (max ?? value)) return value;
    const code = isNumber ? 'ERR_OUT_OF_RANGE' : 'ERR_INVALID_OPTION';
    throw createInvalidValueError(code, { option }, value, expected);
  };
  return new Option<number>(validate, { syntax: 'number' });
}

export function integerOption(bounds: Bounds): Option<number> {
  return boundedOption('an integer', Number.isSafeInteger, bounds);
}

export function numberOption(bounds: Bounds): Option<number> {
  return boundedOption('a finite number', Number.isFinite, bounds);
}

export function choiceOption<const Choice extends string>(
  choices: readonly Choice[],
): Option<Choice> {
  const validate = (value: unknown, name: string): Choice => {
    if (choices.includes(value as Choice)) return value as Choice;
    const hint = suggestChoice(typeof value === 'string' ? value : '', choices);
    throw createOptionError(name, `is ${describeValue(value)}; ${hint}`);
  };
  return new Option(validate, { syntax: 'text', choices });
}

export function functionOption<Value>(): Option<Value> {
  return customOption('a function', (value) => typeof value === 'function');
}

/** An array of at least `minLength` elements that pass `isElement`. */
export function arrayOption<Element>(
  expected: string,
  isElement: (element: unknown) => boolean,
  minLength = 0,
): Option<readonly Element[]> {
  const isValid = (value: unknown): boolean =>
    Array.isArray(value) && value.length >= minLength && value.every(isElement);
  return customOption(expected, isValid, 'list');
}

/** An array or a typed array. It may be long, so its elements are validated as they are packed. */
export function listOption<Element>(expected: string): Option<ArrayLike<Element>> {
  return customOption(expected, isList, 'list');
}

export function objectOption<S extends Schema>(
  schema: S,
): Option<ValidatedOptions<S>, 'optional', InputOptions<S>> {
  return new Option((value, name) => validateOptions(value, schema, name));
}

export const isString = (value: unknown): value is string => typeof value === 'string';
const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

export const booleanOption = customOption<boolean>('true or false', isBoolean, 'switch');
export const stringOption = customOption<string>('a string', isString);
export const numbersOption = listOption<number>('an array of numbers');
