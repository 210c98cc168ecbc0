import { describe, expect, test } from 'vitest';
import { archetypeSchema } from '../../lib/schema/archetypes.js';
import { coresetSchema } from '../../lib/schema/coreset.js';
import { readGraphSchema, readSchema } from '../../lib/schema/files.js';
import { graphKMedoidsSchema, kMedoidsSchema } from '../../lib/schema/kmedoids.js';
import { geometricMedianSchema, medoidSchema } from '../../lib/schema/medoid.js';
import { hasOnlyDefaults, pickOptions, validateOptions } from '../../lib/schema/option.js';
import {
  booleanOption,
  choiceOption,
  integerOption,
  objectOption,
} from '../../lib/schema/validators.js';

const parameters = {
  count: integerOption({ min: 1, max: 9 }).withDefault(3),
  mode: choiceOption(['fast', 'exact']),
};
const schema = {
  ...parameters,
  nested: objectOption({ size: integerOption({ min: 1 }).asRequired(), ...parameters }),
  verbose: booleanOption.with({ conflicts: ['count'] }),
  colour: booleanOption.with({ dependency: 'verbose' }),
};

describe('validateOptions', () => {
  test('applies defaults to omitted and undefined options, nested ones included', () => {
    expect(validateOptions(undefined, schema)).toStrictEqual({ count: 3 });
    expect(validateOptions({ count: undefined, nested: { size: 2 } }, schema)).toStrictEqual({
      count: 3,
      nested: { size: 2, count: 3 },
    });
  });

  test('does not share its result between calls', () => {
    validateOptions(undefined, schema).count = 7;
    expect(validateOptions(undefined, schema).count).toBe(3);
  });

  test('does not treat a default as a conflicting option', () => {
    expect(validateOptions({ verbose: true }, schema)).toEqual({ count: 3, verbose: true });
  });

  test.each([
    [null, 'ERR_INVALID_OPTION', 'options is null; expected an object', []],
    [{ cuont: 1 }, 'ERR_UNKNOWN_OPTION', 'unknown option "cuont"; expected one of', []],
    [{ counts: 1 }, 'ERR_UNKNOWN_OPTION', 'did you mean "count"?', []],
    [{ toString: 1 }, 'ERR_UNKNOWN_OPTION', 'unknown option "toString"', []],
    [{ count: 10 }, 'ERR_OUT_OF_RANGE', 'count is 10; expected an integer from 1 to 9', ['count']],
    [{ count: '2' }, 'ERR_INVALID_OPTION', 'count is "2"; expected an integer', ['count']],
    [{ mode: 'exakt' }, 'ERR_INVALID_OPTION', 'mode is "exakt"; did you mean "exact"?', ['mode']],
    [{ mode: 1 }, 'ERR_INVALID_OPTION', 'mode is 1; expected one of fast, exact', ['mode']],
    [{ nested: {} }, 'ERR_INVALID_OPTION', 'nested.size is required', ['nested.size']],
    [{ verbose: true, count: 3 }, 'ERR_INVALID_OPTION', 'does not apply', ['verbose', 'count']],
    [{ colour: true }, 'ERR_INVALID_OPTION', 'applies only with', ['colour', 'verbose']],
  ])('rejects %j', (options, code, message, optionNames) => {
    expect(() => validateOptions(options, schema)).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(message), optionNames }),
    );
  });
});

test('pickOptions and hasOnlyDefaults consider only the options of their schema', () => {
  const options = validateOptions({ verbose: true }, schema);
  expect(pickOptions(options, parameters)).toEqual({ count: 3 });
  expect(hasOnlyDefaults(options, parameters)).toBe(true);
  expect(hasOnlyDefaults({ ...options, mode: 'fast' }, parameters)).toBe(false);
  expect(hasOnlyDefaults({ ...options, count: 4 }, parameters)).toBe(false);
});

test.each(
  Object.entries({
    medoidSchema,
    geometricMedianSchema,
    kMedoidsSchema,
    graphKMedoidsSchema,
    archetypeSchema,
    coresetSchema,
    readSchema,
    readGraphSchema,
  }),
)('%s has valid defaults, and a placeholder for each flag that takes a value', (_, callSchema) => {
  for (const [name, { validate, settings }] of Object.entries(callSchema)) {
    const { defaultValue, help, syntax, placeholder } = settings;
    if (defaultValue !== undefined) expect(validate(defaultValue, name)).toBe(defaultValue);
    if (help) expect(placeholder === undefined, name).toBe(syntax === 'switch');
  }
});
