// Schemas for the fields of stored models.
import * as v from 'valibot';

/** A stored number of greater magnitude would overflow the arithmetic. */
const MAX_MAGNITUDE = 1e200;

/** The message of every such schema is what was expected. */
type FieldSchema<Output> = v.GenericSchema<unknown, Output>;

export const boolean = v.boolean('true or false');
export const string = v.string('a string');

export function object<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.object(entries, 'an object');
}

/** May be missing or null. */
export function optional<Output>(schema: FieldSchema<Output>) {
  return v.pipe(
    v.nullish(schema),
    v.transform((value) => value ?? undefined),
  );
}

export function choice<const Choice extends string>(choices: readonly Choice[]) {
  return v.picklist(choices, `one of ${choices.join(', ')}`);
}

export function number(min = -MAX_MAGNITUDE, max = MAX_MAGNITUDE): FieldSchema<number> {
  const isValid = (value: unknown) => typeof value === 'number' && value >= min && value <= max;
  return v.custom<number>(isValid, `a number from ${min} to ${max}`);
}

export function integer(min = 0, max = Number.MAX_SAFE_INTEGER): FieldSchema<number> {
  const expected = `an integer from ${min} to ${max}`;
  const isValid = (value: number) => Number.isInteger(value) && value >= min && value <= max;
  return v.pipe(v.number(expected), v.check(isValid, expected));
}

/** A list of `length` elements, or else of at least one. */
export function list<Output>(element: FieldSchema<Output>, length?: number): FieldSchema<Output[]> {
  const hasLength = (value: unknown) =>
    Array.isArray(value) && (length === undefined ? value.length > 0 : value.length === length);
  const expected = length === undefined ? 'a list that is not empty' : `a list of ${length}`;
  return v.pipe(v.custom<unknown[]>(hasLength, expected), v.array(element));
}

export function distinct<Output>(schema: FieldSchema<Output[]>): FieldSchema<Output[]> {
  const isDistinct = (values: Output[]) => new Set(values).size === values.length;
  return v.pipe(schema, v.check(isDistinct, 'no value twice'));
}
