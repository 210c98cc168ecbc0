// The options and native calls of `archetypes`.
import * as common from './common.js';
import { samplingSchema } from './coreset.js';
import type { Diagnostics } from './diagnostics.js';
import { isObject, type ValidatedOptions } from './option.js';
import type { NativeHandle, PackedPoints } from './requests.js';
import {
  booleanOption,
  choiceOption,
  customOption,
  integerOption,
  numberOption,
  objectOption,
} from './validators.js';

const ARCHETYPE_METHODS = ['archetypes', 'archetypoids'] as const;
export type ArchetypeMethod = (typeof ARCHETYPE_METHODS)[number];

/** Passed to native code as they are. */
export const archetypeParameters = {
  /** `archetypoids` makes each archetype one row. Default: `archetypes`, which are mixtures. */
  method: choiceOption(ARCHETYPE_METHODS)
    .withDefault('archetypes')
    .withFlag('Whether each archetype is a mixture of rows, or one row', 'NAME'),
  /** Ignores the rows whose residuals are far above the typical one, and lists them in `outliers`. */
  robust: booleanOption.withFlag('Ignore the rows whose residuals are far above the typical one'),
  /** Refits this many times on resampled rows, and adds `stability`. Default: 0. */
  bootstrap: integerOption({ min: 0, max: 10_000 })
    .withDefault(0)
    .withFlag('Refit N times on resampled rows, and show how far each archetype moves', 'N'),
  /** Fits in standard deviations of each column. The archetypes stay in the original units. */
  standardize: common.standardizeOption,
  /** Fits this many times, from different starts, and keeps the best. Default: 1. */
  restarts: common.createRestartsOption(1_000_000),
  /** Stops when further steps lower the RSS by less than this share of it. Default: 1e-5. */
  tolerance: numberOption({ min: 0, max: 1 })
    .withDefault(1e-5)
    .withFlag('Stop when the error falls by less than this share of itself', 'T'),
  /** The maximum number of steps towards an optimum. Default: 5000. */
  maxIterations: integerOption({ min: 1 })
    .withDefault(5000)
    .withFlag('The maximum number of steps towards an optimum', 'N'),
  ...common.seedSchema,
};

export const archetypeSchema = {
  ...common.pointSchema,
  /** The number of archetypes, or a range whose elbow is chosen. Optional with `init`. */
  k: common.kOption.withFlag('How many archetypes, or a range such as 2-10 to choose from', 'K'),
  /** Fits on a coreset alone, as Mair and Brefeld do. `rss` is still over all rows. */
  coreset: objectOption(samplingSchema),
  // `ArchetypeOptions` narrows its type.
  init: customOption<object>('a model, points or row indices', isObject).withFlag(
    'Start from a saved model',
    'MODEL',
  ),
  ...archetypeParameters,
};

export interface NativeArchetypes extends Diagnostics {
  archetypes: Float64Array;
  sourceCounts: Float64Array;
  sourceIndices: Float64Array;
  sourceWeights: Float64Array;
  shares: Float64Array;
  mean: Float64Array;
  scale: Float64Array;
  sumOfSquares: number;
  inlierSumOfSquares: number;
  /** For each k tried, the RSS of the inliers as a share of `inlierSumOfSquares`. */
  unexplained: Float64Array;
  converged: boolean;
  outliers: Float64Array;
  /** For each k tried. */
  outlierRss: Float64Array;
  /** These three are `KChoice` of native/algorithms/archetypes/k_choice.h. */
  isElbow: boolean;
  gain: number;
  nextGain: number;
  percentiles: Float64Array;
  /** Triples of an archetype, the outlying row that it rests on, and that row's weight in it. */
  dominantRows: Float64Array;
  /** These three are empty without `bootstrap`. */
  displacements: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
}

export interface ArchetypeCalls<Dataset> {
  archetypes: {
    request: ValidatedOptions<typeof archetypeParameters> & {
      points: Dataset;
      minK: number;
      maxK: number;
      coreset?: ValidatedOptions<typeof samplingSchema> & { k: number };
      init?: PackedPoints;
      initRows?: Float64Array;
    };
    result: NativeArchetypes;
  };
  transform: {
    /** `mixtures` and `residuals` are output. */
    request: {
      points: PackedPoints;
      k: number;
      mixtures: Float64Array;
      residuals: Float64Array;
    } & (
      | { transformer: NativeHandle<'transformer'> }
      | { archetypes: Float64Array; scale?: Float64Array }
    );
    result: { transformer?: NativeHandle<'transformer'> };
  };
}
