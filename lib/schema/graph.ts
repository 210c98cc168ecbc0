// The options of graphs and of calls on them.

import { type CommonOptions, jobSchema, seedSchema } from './common.js';
import { type InputOptions, isObject } from './option.js';
import type { NativeHandle } from './requests.js';
import type { Numbers } from './validators.js';
import { booleanOption, choiceOption, customOption, isString, listOption } from './validators.js';

/** The caller's identifier of a node. `1` and `'1'` are different nodes. */
export type NodeKey = number | string;

const DIRECTIONS = ['out', 'in', 'roundTrip'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** One weight for each node by index, or weights by key, where an omitted node has weight 0. */
export type NodeWeights =
  Numbers | ReadonlyMap<NodeKey, number> | Readonly<Record<NodeKey, number>>;

export const nodeListOption = listOption<NodeKey>('a list of node keys');

/** The options of every call on a graph. */
export const graphCallSchema = {
  ...jobSchema,
  ...seedSchema,
  /** Distances from the chosen node (`out`, the default), to it (`in`), or there plus back. */
  direction: choiceOption(DIRECTIONS)
    .withDefault('out')
    .withFlag('Measure from the medoid, to it, or both', 'NAME'),
  /** The demand at each node. */
  weights: customOption<NodeWeights>(
    'an array of numbers, or a Map or object from keys to numbers',
    isObject,
  ),
};

export interface GraphCallOptions
  extends Omit<CommonOptions, 'weights'>,
    InputOptions<typeof graphCallSchema> {}

export const fromEdgesSchema = {
  /** Whether an edge runs only from its first node to its second. Default: false. */
  directed: booleanOption.withDefault(false),
  nodes: nodeListOption,
};

export interface GraphOptions<Key extends NodeKey = NodeKey>
  extends InputOptions<typeof fromEdgesSchema> {
  /** Keys that take the first indices, in this order, whether or not they have edges. */
  nodes?: ArrayLike<Key> | undefined;
}

// biome-ignore lint/suspicious/noExplicitAny: graphology's own type for attributes
export type GraphologyAttributes = Record<string, any>;

export interface GraphologyOptions<EdgeAttributes = GraphologyAttributes> {
  /** The edge attribute that holds the length, or a function that gives it. Default: all are 1. */
  length?: string | ((attributes: EdgeAttributes, edge: string) => number) | undefined;
}

export const fromGraphologySchema = {
  length: customOption<GraphologyOptions['length']>(
    'the name of an edge attribute, or a function',
    (value) => isString(value) || typeof value === 'function',
  ),
};

export interface GraphCalls {
  graphNetwork: {
    request: {
      nodes: number;
      directed: boolean;
      from: Int32Array;
      to: Int32Array;
      length?: Float64Array;
    };
    result: { network: NativeHandle<'graph'> };
  };
}
