// The options and native call of `selectExemplars`.

import type { DistanceOptions, MetricOptions } from './common.js';
import * as common from './common.js';
import type { Diagnostics } from './diagnostics.js';
import { type GraphCallOptions, graphCallSchema, nodeListOption } from './graph.js';
import type { InputOptions } from './option.js';
import type { GraphRequest, ItemsRequest, PackedPoints } from './requests.js';
import { choiceOption, integerOption, numberOption, numbersOption } from './validators.js';

const SELECTION_METHODS = ['coverage', 'mmr', 'maxmin'] as const;
export type SelectionMethod = (typeof SELECTION_METHODS)[number];

export const selectionQuerySchema = {
  /** How many exemplars. Fewer are returned if there are fewer rows. */
  k: integerOption({ min: 1 }).withFlag('How many exemplars', 'K'),
  /** In place of `k`: picks until every row is within this distance of an exemplar. */
  radius: numberOption({ min: 0 })
    .with({ conflicts: ['k'] })
    .withFlag('In place of -k: pick until every row is this near to an exemplar', 'R'),
  /**
   * `coverage` lowers the k-medoids loss the most, `mmr` trades `scores` against diversity, and
   * `maxmin` picks the farthest row. Default: `mmr` with `scores`, and otherwise `coverage`.
   */
  method: choiceOption(SELECTION_METHODS).withFlag(
    'How to pick (default: mmr with --scores, or else coverage)',
    'NAME',
  ),
  /** Each row's relevance, or the name of the field that holds it. Higher is better. */
  scores: common.rowValuesOption.withFlag("The column that holds each row's relevance", 'COLUMN'),
  /** For `mmr`: the weight of relevance against diversity. Default: 0.5, or 1 with `radius`. */
  lambda: numberOption({ min: 0, max: 1 })
    .with({ dependency: 'scores' })
    .withFlag('The weight of relevance against diversity (default: 0.5; 1 with --radius)', 'L'),
  /** Distinct rows that come first, in this order. They count towards `k`. */
  fixed: numbersOption.withFlag('The exemplars that come first: indices of rows, or nodes', 'I,J'),
};

export const selectionSchema = {
  ...common.itemSchema,
  ...selectionQuerySchema,
  /** Measures each column in its own standard deviations. Default: false. */
  standardize: common.standardizeOption,
};
export interface SelectionOptions
  extends MetricOptions,
    Omit<InputOptions<typeof selectionSchema>, keyof DistanceOptions<unknown>> {}
export interface ItemSelectionOptions<Item>
  extends Omit<SelectionOptions, 'metric' | 'columns' | 'dtype' | 'standardize'>,
    DistanceOptions<Item> {}

export const graphSelectionSchema = {
  ...graphCallSchema,
  ...selectionQuerySchema,
  /** The relevance of each of `graph.nodes`. Higher is better. */
  scores: numbersOption,
  /** The keys of distinct nodes that come first, in this order. They count towards `k`. */
  fixed: nodeListOption,
};
export interface GraphSelectionOptions
  extends GraphCallOptions,
    InputOptions<typeof graphSelectionSchema> {}

export interface SelectionQuery {
  method: SelectionMethod;
  maxPicks: number;
  lambda: number;
  radius?: number;
  fixed?: Float64Array;
  scores?: Float64Array;
}

/** `labels` and `distances` are set with a radius. */
export interface SelectionOutput {
  indices: Float64Array;
  labels?: Int32Array;
  distances?: Float64Array;
}

export interface SelectionCalls {
  selectExemplars: {
    request: (ItemsRequest<PackedPoints> | GraphRequest) & {
      size: number;
      query: SelectionQuery;
      out: SelectionOutput;
    };
    /** `iterations` is the number of picks. */
    result: Diagnostics;
  };
}
