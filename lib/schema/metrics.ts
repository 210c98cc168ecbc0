interface MetricDescription {
  /** What the distance is called in help and in reports. */
  help: string;
  /** For display, where the distance is not in the data's own units. */
  unit?: string;
  /** Set if the distance is this power of the Euclidean distance between some images of the rows. */
  euclideanPower?: 1 | 2;
  /** Set if `allowMissing` applies: the p of the Lp norm that the distance is. */
  normOrder?: 1 | 2;
}

// Capabilities are defined in native/metrics. `getMetricTraits` reads them.
const POINT_METRICS = {
  euclidean: { help: 'euclidean distance', euclideanPower: 1, normOrder: 2 },
  sqeuclidean: { help: 'squared euclidean distance', euclideanPower: 2 },
  cosine: { help: 'cosine distance', euclideanPower: 2 },
  manhattan: { help: 'manhattan distance', normOrder: 1 },
  chebyshev: { help: 'chebyshev distance' },
  hamming: { help: 'hamming distance', euclideanPower: 2 },
  haversine: { help: 'great-circle distance', unit: 'metres' },
} satisfies Record<string, MetricDescription>;

// These are defined in lib/data/item-metrics.
const ITEM_METRICS = {
  levenshtein: { help: 'edit distance' },
  jaccard: { help: 'Jaccard distance', euclideanPower: 2 },
  dtw: { help: 'dynamic time warping distance' },
  gower: { help: "Gower's distance" },
} satisfies Record<string, MetricDescription>;

/** A metric that is computed from two rows. */
export type PointMetric = keyof typeof POINT_METRICS;
/** A metric of strings, sets, series or other items that are not numeric rows. */
export type ItemMetric = keyof typeof ITEM_METRICS;
export type Metric = PointMetric | ItemMetric | 'precomputed';

export const METRICS: Record<Metric, MetricDescription> = {
  ...POINT_METRICS,
  ...ITEM_METRICS,
  precomputed: { help: 'precomputed distance' },
};

export const POINT_METRIC_NAMES = Object.keys(POINT_METRICS) as PointMetric[];
export const ITEM_METRIC_NAMES = Object.keys(ITEM_METRICS) as ItemMetric[];
export const METRIC_NAMES = Object.keys(METRICS) as Metric[];
export const DEFAULT_METRIC = 'euclidean' satisfies Metric;
