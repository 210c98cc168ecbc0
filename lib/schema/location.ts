// The options that state a location problem: fixed sites, capacities, demands and tables of costs.

import { rowValuesOption } from './common.js';
import { type NodeKey, type NodeWeights, nodeListOption } from './graph.js';
import { type InputOptions, isList, isObject } from './option.js';
import type { PackedPoints } from './requests.js';
import { customOption, isString, numbersOption } from './validators.js';

const isNumber = (value: unknown): boolean => typeof value === 'number';

export const constraintSchema = {
  /** Medoids that must stay. They count towards `k`, and need not be among `candidates`. */
  fixed: numbersOption,
  /**
   * The most demand that a medoid can take: one number for all, one for each item, or the name of
   * the field that holds it. Each item then goes whole to one medoid, which may not be its nearest.
   */
  capacities: customOption<number | NodeWeights | string>(
    "a number, an array of numbers, or a field's name",
    (value) => isNumber(value) || isObject(value) || (isString(value) && value !== ''),
    'list',
  ),
  /** What each item takes of a capacity. It does not weigh the loss. Default: `weights`. */
  demands: rowValuesOption.with({ dependency: 'capacities' }),
};

const KEYED_VALUES = 'an array of numbers, or a Map or object from keys to numbers';

/** For a graph or a `CostTable`, whose sites and clients have keys. */
export const keyedConstraintSchema = {
  /** The keys of the medoids that must stay. They count towards `k`. */
  fixed: nodeListOption,
  /** The most demand that a medoid can take: one number for all, or one for each candidate. */
  capacities: customOption<number | NodeWeights>(
    `a number, ${KEYED_VALUES}`,
    (value) => isNumber(value) || isObject(value),
  ),
  /** What each client takes of a capacity. It does not weigh the loss. Default: `weights`. */
  demands: customOption<NodeWeights>(KEYED_VALUES, isObject).with({ dependency: 'capacities' }),
};

const keysOption = customOption<ArrayLike<NodeKey>>('a list of keys', isList);

export const fromPairsSchema = {
  /** Sites that take the first indices, in this order, whether or not they have pairs. */
  sites: keysOption,
  /** Clients that take the first indices, in this order, whether or not they have pairs. */
  clients: keysOption,
};
export interface CostTableOptions extends InputOptions<typeof fromPairsSchema> {}

/** What `CostTable::Pairs` of native/spaces/cost_space.h reads. */
export interface PackedPairs {
  clientCount: number;
  siteCount: number;
  clients: Int32Array;
  sites: Int32Array;
  costs: Float64Array;
}

/** Each has an entry for each item, except that one capacity stands for all. */
export interface PackedConstraints {
  fixed?: Float64Array;
  capacities?: Float64Array;
  demands?: Float64Array;
}

/** The result of a fit that has no feasible solution. */
export interface Infeasibility {
  /**
   * - `unreachable`: no candidate reaches `client`.
   * - `demand`: the `demand` of `client` exceeds `capacity`, the most of a candidate that reaches it.
   * - `total`: the total `demand` exceeds `capacity`, the most of any `k` sites.
   * - `unserved`: the best `k` sites that were found leave out `client`.
   * - `overload`: the best assignment that was found exceeds the capacities by `demand`.
   */
  infeasibility: 'unreachable' | 'demand' | 'total' | 'unserved' | 'overload';
  k: number;
  /** −1 for none. */
  client: number;
  demand: number;
  capacity: number;
  /** False if a feasible solution may still exist. */
  isProven: boolean;
}

/** One of `costs` and `pairs` is set. The items are the clients, and then the sites. */
export interface CostRequest {
  costs?: PackedPoints;
  pairs?: PackedPairs;
  weights: Float64Array;
}
