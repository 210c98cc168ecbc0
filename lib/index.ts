import { preloadAddon } from './native/loader.js';

export * from './algorithms/archetypes/archetypes.js';
export type {
  ArchetypeModelJSON,
  ArchetypeNote,
  CurvePoint,
  Source,
  Stability,
} from './algorithms/archetypes/format.js';
export * from './algorithms/archetypes/model.js';
export * from './algorithms/coreset/coreset.js';
export type { Cluster, KMedoidsModelJSON, KScore } from './algorithms/kmedoids/format.js';
export { InfeasibleError } from './algorithms/kmedoids/infeasible.js';
export * from './algorithms/kmedoids/kmedoids.js';
export * from './algorithms/kmedoids/model.js';
export type * from './algorithms/kmedoids/options.js';
export type { Prediction } from './algorithms/kmedoids/predict.js';
export * from './algorithms/medoid/geometric-median.js';
export * from './algorithms/medoid/groups.js';
export * from './algorithms/medoid/medoid.js';
export type { MedoidResult, RankedMedoid } from './algorithms/medoid/query.js';
export * from './algorithms/selection/selection.js';
export { type CostColumns, type CostPair, CostTable } from './data/cost-table.js';
export type { Edge, EdgeArrays } from './data/graph/edges.js';
export { Graph } from './data/graph/graph.js';
export type { GraphologyGraph } from './data/graph/graphology.js';
export type { Points } from './data/points.js';
export type { StoredPoints } from './data/stored.js';
export type { Tensor } from './data/tensor.js';
export { type ErrorCode, ExemplarsError } from './errors.js';
export { Matrix } from './matrix.js';
export type { ArchetypeMethod } from './schema/archetypes.js';
export type { CommonOptions, Distance, PointOptions, Progress } from './schema/common.js';
export type { CoresetMethod, CoresetOptions } from './schema/coreset.js';
export type { Diagnostics, TerminationReason, WithDiagnostics } from './schema/diagnostics.js';
export type { InputDType } from './schema/dtypes.js';
export type {
  Direction,
  GraphOptions,
  GraphologyOptions,
  NodeKey,
  NodeWeights,
} from './schema/graph.js';
export type { Token } from './schema/item-metrics.js';
export type { KMedoidsMethod, PredictOptions } from './schema/kmedoids.js';
export type { CostTableOptions } from './schema/location.js';
export type {
  GeometricMedianOptions,
  GraphMedoidOptions,
  GroupMedoidsOptions,
  ItemGroupMedoidsOptions,
  ItemMedoidOptions,
  MedoidMethod,
  MedoidOptions,
} from './schema/medoid.js';
export type { Metric } from './schema/metrics.js';
export type {
  GraphSelectionOptions,
  ItemSelectionOptions,
  SelectionMethod,
  SelectionOptions,
} from './schema/selection.js';
export type { ColumnWeights, TableCell, TableRow } from './schema/tables.js';

preloadAddon();
