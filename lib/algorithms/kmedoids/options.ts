import type { DistanceOptions, MetricOptions, PointOptions } from '../../schema/common.js';
import type { GraphCallOptions, NodeKey } from '../../schema/graph.js';
import type { ItemOf } from '../../schema/item-metrics.js';
import type {
  costTableKMedoidsSchema,
  graphKMedoidsSchema,
  kMedoidsFitSchema,
  kMedoidsSchema,
} from '../../schema/kmedoids.js';
import type { ItemMetric } from '../../schema/metrics.js';
import type { InputOptions } from '../../schema/option.js';
import type { Numbers } from '../../schema/validators.js';
import type { KMedoidsModel } from './model.js';

type ItemMetricModel = { [Name in ItemMetric]: KMedoidsModel<ItemOf<Name>> }[ItemMetric];

export interface KMedoidsOptions
  extends MetricOptions,
    Omit<InputOptions<typeof kMedoidsSchema>, keyof DistanceOptions<unknown> | 'metric'> {
  /** An earlier model, whose cluster numbers are kept, or the indices of k rows to start from. */
  init?: KMedoidsModel | ItemMetricModel | Numbers | undefined;
}

export interface ItemKMedoidsOptions<Item>
  extends Omit<KMedoidsOptions, 'metric' | 'columns' | 'standardize' | 'init'>,
    DistanceOptions<Item> {
  /** An earlier model, whose cluster numbers are kept, or the indices of k items to start from. */
  init?: KMedoidsModel<Item> | KMedoidsModel | Numbers | undefined;
}

export interface GraphKMedoidsOptions
  extends GraphCallOptions,
    InputOptions<typeof graphKMedoidsSchema> {
  /** An earlier model, whose cluster numbers are kept, or the keys of k nodes to start from. */
  init?: KMedoidsModel | ArrayLike<NodeKey> | undefined;
}

/** Column indices, or the names of named columns. */
type SiteList = Numbers | readonly string[];

export interface CostMatrixKMedoidsOptions
  extends PointOptions,
    Omit<InputOptions<typeof kMedoidsFitSchema>, 'candidates' | 'fixed'> {
  metric: 'cost';
  /** The sites that may be medoids. */
  candidates?: SiteList | undefined;
  /** The sites that must stay. They count towards `k`. */
  fixed?: SiteList | undefined;
  /** An earlier model, whose cluster numbers are kept, or k sites to start from. */
  init?: KMedoidsModel | SiteList | undefined;
}

export interface CostTableKMedoidsOptions extends InputOptions<typeof costTableKMedoidsSchema> {
  /** An earlier model, whose cluster numbers are kept, or the keys of k sites to start from. */
  init?: KMedoidsModel | ArrayLike<NodeKey> | undefined;
}
