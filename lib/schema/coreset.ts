// The options and native call of `coreset`.

import type { FloatArray } from '../matrix.js';
import { type PointOptions, pointSchema, seedSchema, standardizeOption } from './common.js';
import type { Diagnostics } from './diagnostics.js';
import type { DType } from './dtypes.js';
import type { InputOptions, ValidatedOptions } from './option.js';
import { choiceOption, integerOption } from './validators.js';

const CORESET_METHODS = ['absolute', 'lightweight', 'sensitivity', 'uniform'] as const;

/** How rows are drawn. docs/archetypes.md gives each method's probabilities. */
export type CoresetMethod = (typeof CORESET_METHODS)[number];

/** Each draw is held in memory while the coreset is built. */
const MAX_DRAWS = 10_000_000;

/** The work for each row grows with k, and an archetype model's memory with its square. */
export const MAX_K = 2000;

export const samplingSchema = {
  /** The number of draws. Repeated draws are merged, so fewer rows may come back. */
  size: integerOption({ min: 1, max: MAX_DRAWS })
    .asRequired()
    .withFlag('How many draws; a row drawn twice is listed once', 'M'),
  /** Default: `absolute`. */
  method: choiceOption(CORESET_METHODS)
    .withDefault('absolute')
    .withFlag('How rows are drawn', 'NAME'),
};

/** Passed to native code as they are. */
export const coresetParameters = {
  ...samplingSchema,
  /** Measures distances in standard deviations of each column. `points` stay in their own units. */
  standardize: standardizeOption,
  ...seedSchema,
};

export const coresetSchema = {
  ...pointSchema,
  ...coresetParameters,
  /** The number of k-means++ seeds, which `sensitivity` needs. The other methods ignore it. */
  k: integerOption({ min: 1, max: MAX_K }).withFlag(
    'How many clusters the method sensitivity expects',
    'K',
  ),
};
export interface CoresetOptions extends PointOptions, InputOptions<typeof coresetSchema> {}

export interface CoresetCalls<Dataset> {
  coreset: {
    request: ValidatedOptions<typeof coresetParameters> & {
      points: Dataset;
      k: number;
      out: { indices: Float64Array; weights: Float64Array; values: FloatArray; dtype: DType };
    };
    result: Diagnostics & { count: number };
  };
}
