// The options and native calls of `kMedoids`.

import * as common from './common.js';
import type { Diagnostics } from './diagnostics.js';
import { graphCallSchema, nodeListOption } from './graph.js';
import {
  type CostRequest,
  constraintSchema,
  type Infeasibility,
  keyedConstraintSchema,
  type PackedConstraints,
} from './location.js';
import { DEFAULT_METRIC, METRIC_NAMES, type PointMetric } from './metrics.js';
import { type InputOptions, isObject, type ValidatedOptions } from './option.js';
import type { GraphRequest, ItemsRequest, PackedPoints } from './requests.js';
import { choiceOption, customOption, numberOption } from './validators.js';

const K_MEDOIDS_METHODS = ['auto', 'trikmeds'] as const;
export type KMedoidsMethod = (typeof K_MEDOIDS_METHODS)[number];

/** Passed to native code as they are. */
export const kMedoidsParameters = {
  /** Default: `auto`, which swaps medoids. `trikmeds` only alternates, and ends at a higher loss. */
  method: choiceOption(K_MEDOIDS_METHODS).withDefault('auto').withFlag('The search', 'NAME'),
  /** For `trikmeds`: each step may miss an improvement of up to a factor 1 + epsilon. Default: 0. */
  epsilon: numberOption({ min: 0 })
    .withDefault(0)
    .withFlag('How much of an improvement a step of trikmeds may miss', 'E'),
  /** Fits this many times, from different starts, and keeps the best. Default: 1. */
  restarts: common.createRestartsOption(),
  ...common.seedSchema,
  /** Searches until the loss is proven within this share of the optimum. 0 asks for the optimum. */
  maxGap: numberOption({ min: 0, max: 1 }).withFlag(
    'Prove the loss within this share of the optimum, such as 0.001; 0 for the optimum',
    'GAP',
  ),
};

export const kMedoidsFitSchema = {
  /** How many medoids, or a range to choose from by silhouette. Needed unless `init` is given. */
  k: common.kOption.withFlag(
    'How many medoids, or a range such as 2-10 to choose from by silhouette',
    'K',
  ),
  ...kMedoidsParameters,
  /** Returns the best result so far after this long. That result depends on the machine's speed. */
  timeLimitMs: numberOption({ min: 0 }).withFlag('Stop searching after MS milliseconds', 'MS'),
  // `KMedoidsOptions` narrows its type.
  init: customOption<object>('a list of medoids, or a KMedoidsModel', isObject, 'list').withFlag(
    'A saved model whose cluster numbers are kept, or the rows or nodes to start from',
    'MODEL|I,J',
  ),
  /** The items that may be medoids. All items still count towards the loss. */
  candidates: common.candidatesOption,
  ...constraintSchema,
};

export const kMedoidsSchema = {
  ...common.itemSchema,
  /** Default: `euclidean`. Under `cost`, each row is a client and each column a site. */
  metric: choiceOption([...METRIC_NAMES, 'cost'])
    .withDefault(DEFAULT_METRIC)
    .withFlag('The distance', 'NAME'),
  ...kMedoidsFitSchema,
  /** Measures each column in its own standard deviations. Default: false. */
  standardize: common.standardizeOption,
};

export const graphKMedoidsSchema = {
  ...graphCallSchema,
  ...kMedoidsFitSchema,
  /** The keys of the nodes that may be medoids. All nodes still count towards the loss. */
  candidates: nodeListOption,
  ...keyedConstraintSchema,
};

export const costTableKMedoidsSchema = {
  ...common.jobSchema,
  ...kMedoidsFitSchema,
  /** A `CostTable` implies it. */
  metric: choiceOption(['cost']),
  /** The weight of each client. */
  weights: graphCallSchema.weights,
  /** The keys of the sites that may be medoids. */
  candidates: nodeListOption,
  ...keyedConstraintSchema,
};

export const kMedoidsFromJSONSchema = { distance: common.distanceSchema.distance };

export const predictSchema = {
  ...common.inferenceSchema,
  /** An item farther than this from every medoid gets the label −1. Default: no limit. */
  maxDistance: customOption<number>(
    'a number of at least 0',
    (value) => typeof value === 'number' && value >= 0,
    'number',
  ).withFlag('Give the cluster -1 to a row farther than D from every medoid', 'D'),
};
export interface PredictOptions
  extends common.InferenceOptions,
    InputOptions<typeof predictSchema> {}

export interface KMedoidsFit
  extends PackedConstraints,
    ValidatedOptions<typeof kMedoidsParameters> {
  minK: number;
  maxK: number;
  isRange?: boolean;
  /** What is left of `timeLimitMs` when it is read. */
  remainingMs?: number;
  init?: Float64Array;
  candidates?: Float64Array;
  /** In a refit of points, the earlier medoids. */
  previousRows?: PackedPoints;
  /** In a refit of other items, the cluster number of each item of `init`. */
  initLabels?: Float64Array;
}

export interface NativeClustering extends Diagnostics {
  medoids: Float64Array;
  converged: boolean;
  lowerBound?: number;
  sizes: Float64Array;
  /** With capacities, each medoid's total demand. */
  loads: Float64Array;
  clusterLosses: Float64Array;
  maxDistances: Float64Array;
  /** For each cluster, an equal number of the rows nearest its medoid, padded with −1. */
  typicalRows: Float64Array;
  /** For each k, in ascending order. */
  losses: Float64Array;
  silhouettes: Float64Array;
  hasStructure?: boolean;
  /** Set with a verdict on structure, even an unknown one: whether only `standardize` shows it. */
  needsStandardize?: boolean;
  /** The medoids' rows, if the items are points. */
  rows: Float64Array;
}

export interface KMedoidsCalls<Dataset> {
  kMedoids: {
    /** `labels` and `distances` are output. */
    request: (ItemsRequest<Dataset> | GraphRequest | CostRequest) & {
      size: number;
      fit: KMedoidsFit;
      labels?: Int32Array;
      distances?: Float64Array;
    };
    result: NativeClustering | Infeasibility;
  };
  nearestMedoids: {
    /** `labels` and `distances` are output. */
    request: {
      points: PackedPoints;
      medoids: PackedPoints;
      metric: PointMetric;
      labels: Int32Array;
      distances: Float64Array;
    };
    result: object;
  };
}
