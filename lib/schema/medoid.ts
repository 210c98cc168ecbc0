// The options and native calls of `medoid`, `groupMedoids` and `geometricMedian`.

import type { DistanceOptions, MetricOptions, PointOptions } from './common.js';
import * as common from './common.js';
import type { Diagnostics } from './diagnostics.js';
import { type GraphCallOptions, graphCallSchema, nodeListOption } from './graph.js';
import { type ItemMetricOptions, itemMetricSchema } from './item-metrics.js';
import { DEFAULT_METRIC, ITEM_METRIC_NAMES, POINT_METRIC_NAMES } from './metrics.js';
import type { InputOptions, ValidatedOptions } from './option.js';
import type { GraphRequest, ItemsRequest, PackedPoints } from './requests.js';
import { choiceOption, integerOption, numberOption } from './validators.js';

const MEDOID_METHODS = ['auto', 'trimed', 'brute', 'toprank', 'rand'] as const;
export type MedoidMethod = (typeof MEDOID_METHODS)[number];

/** Passed to native code as they are. */
export const medoidParameters = {
  /** Default: `auto`, the fastest exact search. `toprank` and `rand` are not exact. */
  method: choiceOption(MEDOID_METHODS)
    .withDefault('auto')
    .withFlag('The search, of which toprank and rand are not exact', 'NAME'),
  /** How many of the best to return in `top`. Default: 1. */
  top: integerOption({ min: 1 }).withDefault(1).withFlag('List the best N', 'N'),
  /** Accept any energy within a factor 1 + epsilon of the best. Default: 0. */
  epsilon: numberOption({ min: 0 })
    .withDefault(0)
    .withFlag('Accept an answer within a factor 1 + E of the best', 'E'),
  ...common.seedSchema,
};

export const medoidSchema = {
  ...common.itemSchema,
  /** Measures each column in its own standard deviations. Default: false. */
  standardize: common.standardizeOption,
  ...medoidParameters,
  /** The indices that may win. All rows still count towards an energy. */
  candidates: common.candidatesOption,
};
export interface MedoidOptions
  extends MetricOptions,
    Omit<InputOptions<typeof medoidSchema>, keyof DistanceOptions<unknown>> {}
export interface ItemMedoidOptions<Item>
  extends Omit<MedoidOptions, 'metric' | 'columns' | 'standardize'>,
    DistanceOptions<Item> {}

export const graphMedoidSchema = {
  ...graphCallSchema,
  ...medoidParameters,
  /** The keys of the nodes that may win. All nodes still count towards an energy. */
  candidates: nodeListOption,
};
export interface GraphMedoidOptions
  extends GraphCallOptions,
    InputOptions<typeof graphMedoidSchema> {}

export const groupMedoidsSchema = {
  ...common.pointSchema,
  ...common.distanceSchema,
  /** Default: `euclidean`. */
  metric: choiceOption([...POINT_METRIC_NAMES, ...ITEM_METRIC_NAMES]).withDefault(DEFAULT_METRIC),
  ...itemMetricSchema,
  /** Measures each column in its own standard deviations. Default: false. */
  standardize: common.standardizeOption,
  /** Gives each group a `top`: its best items, up to this many. */
  top: integerOption({ min: 1 }),
};
export interface GroupMedoidsOptions
  extends PointOptions,
    ItemMetricOptions,
    Omit<InputOptions<typeof groupMedoidsSchema>, keyof DistanceOptions<unknown>> {}
export interface ItemGroupMedoidsOptions<Item>
  extends Omit<GroupMedoidsOptions, 'metric' | 'columns' | 'standardize'>,
    DistanceOptions<Item> {}

/** Passed to native code as they are. */
export const geometricMedianParameters = {
  /** Stop once the energy is proven within a factor 1 + 2·tolerance of the least. Default: 1e-9. */
  tolerance: numberOption({ min: 0 })
    .withDefault(1e-9)
    .withFlag('Stop within a factor 1 + 2T of the least mean distance', 'T'),
  /** The maximum number of passes over the data. Default: 1,000. */
  maxIterations: integerOption({ min: 1 })
    .withDefault(1000)
    .withFlag('The maximum number of passes over the rows', 'N'),
};

export const geometricMedianSchema = { ...common.pointSchema, ...geometricMedianParameters };
export interface GeometricMedianOptions
  extends PointOptions,
    InputOptions<typeof geometricMedianSchema> {}

export interface MedoidQuery extends ValidatedOptions<typeof medoidParameters> {
  candidates?: Float64Array;
}

export interface NativeMedoids extends Diagnostics {
  index: number;
  energy: number;
  exact: boolean;
  rowsComputed: number;
  /** The index and energy of each of the best, if there are several. */
  pairs?: Float64Array;
}

export interface MedoidCalls<Dataset> {
  /** An undefined `query` stands for the defaults. */
  medoid: { request: ItemsRequest<Dataset> & { query?: MedoidQuery }; result: NativeMedoids };
  graphMedoid: { request: GraphRequest & { query?: MedoidQuery }; result: NativeMedoids };
  groupMedoids: {
    request: ItemsRequest<PackedPoints> & {
      labels: Int32Array;
      groups: number;
      top: number;
      seed: number;
      /** Output: for each group in turn, the index and energy of its best min(top, size) items. */
      medoids: Float64Array;
    };
    result: Diagnostics;
  };
  geometricMedian: {
    request: ValidatedOptions<typeof geometricMedianParameters> & { points: Dataset };
    result: Diagnostics & { point: Float64Array; energy: number; converged: boolean };
  };
}
