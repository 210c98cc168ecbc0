// What a metric of items other than numeric rows defines.

import type { ItemMetricOptions } from '../../schema/item-metrics.js';
import type { NativeItems } from '../../schema/requests.js';
import type { PackOptions } from '../columns.js';

/** The part of a model that a metric needs to compare new items with the medoids. */
export interface ItemModel<Item = unknown, Parameters = object> {
  items: Item[];
  /** Plain JSON. A key that is the name of an option is that option's default in a refit. */
  metricParameters?: Parameters;
}

export interface PackedItemList<Item = unknown, Parameters = object> {
  /** The number of items in the input, without a model's. */
  size: number;
  nativeItems: NativeItems;
  metricParameters?: Parameters;
  /** A copy of one item of the input, for a model. */
  getItem(index: number): Item;
}

export interface ItemPackOptions extends PackOptions, ItemMetricOptions {
  standardize?: boolean;
}

export interface ItemMetricDefinition<Item = unknown, Parameters = object> {
  /** The options that it accepts, of `standardize` and those in `itemMetricSchema`. */
  options: readonly (keyof ItemPackOptions)[];
  hasTriangleInequality: boolean;
  /**
   * Validates and packs the input. With `model`, its parameters apply in place of the options, and
   * its items follow those of the input in `nativeItems`.
   */
  pack(
    input: unknown,
    options: ItemPackOptions,
    model?: ItemModel<Item, Parameters>,
  ): Promise<PackedItemList<Item, Parameters>>;
  /** Validates the fields of a saved model with `readFields`. `items` is a decoded list of k. */
  readModel(model: { items: unknown[]; metricParameters: unknown }): ItemModel<Item, Parameters>;
  /** Whether the argument of `predict` is one item, and not a list of them. */
  isSingleItem(input: unknown, model: ItemModel<Item, Parameters>): boolean;
}
