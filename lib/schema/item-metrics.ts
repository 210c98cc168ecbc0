// The options and native calls of the metrics whose items are not numeric rows.

import type { InputOptions } from './option.js';
import type { ItemsRequest } from './requests.js';
import { type TableRow, tableMetricSchema } from './tables.js';
import { integerOption } from './validators.js';

/** Each applies only to the metrics whose definitions list it. */
export const itemMetricSchema = {
  /** Under `dtw`, the greatest shift of index, beyond the difference of two lengths. Default: no limit. */
  window: integerOption({ min: 0 }).withFlag('For dtw: the greatest shift of index allowed', 'N'),
  ...tableMetricSchema,
};
export interface ItemMetricOptions
  extends InputOptions<typeof tableMetricSchema>,
    InputOptions<typeof itemMetricSchema> {}

/** An element of a set, under `jaccard`. */
export type Token = string | number | bigint | boolean;

interface ItemTypes {
  levenshtein: string;
  jaccard: Set<Token> | Token[];
  dtw: number[];
  gower: TableRow;
}

/** The type of a model's `items` under that metric; `never` unless it is certain to have some. */
export type ItemOf<Name> = [Name] extends [keyof ItemTypes] ? ItemTypes[Name] : never;

export interface ItemCalls {
  /** The last `medoidCount` items are a model's. `labels` and `distances` are output. */
  nearestItems: {
    request: Pick<ItemsRequest<never>, 'size' | 'items'> & {
      medoidCount: number;
      /** Finds the nearest item of each medoid, instead of the nearest medoid of each item. */
      isReversed: boolean;
      labels: Int32Array;
      distances: Float64Array;
    };
    result: object;
  };
  /** Fills `distances` with a distance row for each index in `from`. */
  itemDistances: {
    request: Pick<ItemsRequest<never>, 'size' | 'items'> & {
      from: Float64Array;
      distances: Float64Array;
    };
    result: object;
  };
}
