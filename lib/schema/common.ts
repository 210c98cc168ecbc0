// The options that several calls share.

import { createInvalidValueError } from '../errors.js';
import { INPUT_DTYPES } from './dtypes.js';
import { type ItemMetricOptions, itemMetricSchema } from './item-metrics.js';
import { DEFAULT_METRIC, METRIC_NAMES } from './metrics.js';
import { type InputOptions, isList, isObject, Option, validateOptions } from './option.js';
import {
  arrayOption,
  booleanOption,
  choiceOption,
  customOption,
  functionOption,
  integerOption,
  isString,
  type Numbers,
  numbersOption,
} from './validators.js';

export interface Progress {
  /** What the call is doing, for display. */
  stage: string;
  /** An estimate of how much is done. It never decreases, and is 1 in the last report. */
  fraction: number;
}

export const jobSchema = {
  /** The maximum number of threads for this call. Default: the process's whole budget. */
  threads: integerOption({ min: 1 }).withFlag(
    'The maximum number of threads (default: every core)',
    'N',
  ),
  /** Cancels the call, which then rejects with the signal's reason. */
  signal: customOption<AbortSignal>('an AbortSignal', (value) => value instanceof AbortSignal),
  /** Called on the event loop, at most 40 times a second. If it throws, the call rejects. */
  onProgress: functionOption<(progress: Progress) => void>(),
};
export interface JobOptions extends InputOptions<typeof jobSchema> {}

export const seedSchema = {
  /** Seeds every random choice. Default: 0. */
  seed: customOption<number>('an integer', Number.isSafeInteger, 'number')
    .withDefault(0)
    .withFlag('Seeds every random choice', 'N'),
};

/** One number for each row, or the name of a field of the records. `packRowValues` reads it. */
export const rowValuesOption = customOption<Numbers | string>(
  "an array of numbers, or a field's name",
  (value) => isList(value) || (isString(value) && value !== ''),
  'list',
);

export const weightsSchema = {
  /**
   * One non-negative number for each row, or the name of the field that holds it. An integer weight
   * equals repeating the row.
   */
  weights: rowValuesOption,
};

/** A column's name, or its index. */
export type ColumnKey = string | number;

export const isColumnKey = (value: unknown): boolean => isString(value) || Number.isInteger(value);

export const columnsSchema = {
  /** The columns to use, by name or position. Needed when the rows are objects. */
  columns: arrayOption<ColumnKey>(
    'a list of one or more column names or positions',
    isColumnKey,
    1,
  ),
  /** The element type of rows that are bytes or base64. Little-endian; bits are high bit first. */
  dtype: choiceOption(INPUT_DTYPES),
};

const commonSchema = { ...jobSchema, ...weightsSchema, ...seedSchema };
/** The options of every call. */
export interface CommonOptions extends InputOptions<typeof commonSchema> {}

export const pointSchema = { ...commonSchema, ...columnsSchema };
/** The options of every call on points. */
export interface PointOptions extends InputOptions<typeof pointSchema> {}

/** The options of `predict` and `transform`. */
export const inferenceSchema = { ...jobSchema, ...columnsSchema };
export interface InferenceOptions extends InputOptions<typeof inferenceSchema> {}

const metricSchema = {
  ...pointSchema,
  /** Default: `euclidean`. */
  metric: choiceOption(METRIC_NAMES).withDefault(DEFAULT_METRIC).withFlag('The distance', 'NAME'),
  ...itemMetricSchema,
};

export interface MetricOptions extends ItemMetricOptions, InputOptions<typeof metricSchema> {}

export type Distance<Item> = (a: Item, b: Item) => number;

/** The options of `distanceSchema`, for a type of item. */
export interface DistanceOptions<Item> {
  /** The distance from a to b: a number from 0 to 1e200. An item is at 0 from itself. */
  distance: Distance<Item>;
  /** Declares that `distance` is symmetric and obeys the triangle inequality, which allows pruning. */
  isMetric?: boolean | undefined;
}

export const distanceSchema = {
  distance: functionOption<Distance<unknown>>().with({ conflicts: ['metric', 'columns', 'dtype'] }),
  isMetric: booleanOption.with({ dependency: 'distance' }),
};

/** The options that define distances among points or items. */
export const itemSchema = { ...metricSchema, ...distanceSchema };

export const createRestartsOption = (max?: number) =>
  integerOption({ min: 1, max })
    .withDefault(1)
    .withFlag('Fit N times from different starts, and keep the best', 'N');

export const candidatesOption = numbersOption.withFlag(
  'Only these may be chosen: indices of rows, or nodes',
  'I,J',
);

export const standardizeOption = booleanOption.withFlag(
  'Measure each column in its own standard deviations',
);

/** A number of representatives, or a range to choose it from. */
export type KOption = number | { min: number; max: number };

/** A validated `KOption`. For a single number, `min` equals `max` and `isRange` is false. */
export interface KRange {
  min: number;
  max: number;
  isRange: boolean;
}

const kBound = integerOption({ min: 1 }).asRequired();
const kRangeSchema = { min: kBound, max: kBound };

export const kOption = new Option<KRange, 'optional', KOption>(
  (value, name) => {
    if (!isObject(value)) {
      const k = kBound.validate(value, name);
      return { min: k, max: k, isRange: false };
    }
    const { min, max } = validateOptions(value, kRangeSchema, name);
    if (min <= max) return { min, max, isRange: true };
    const location = { option: `${name}.max` };
    throw createInvalidValueError('ERR_OUT_OF_RANGE', location, max, `at least ${min}`);
  },
  { syntax: 'range' },
);
