import type { ArchetypeCalls } from './archetypes.js';
import type { CoresetCalls } from './coreset.js';
import type { FileCalls } from './file-calls.js';
import type { GraphCalls } from './graph.js';
import type { ItemCalls } from './item-metrics.js';
import type { KMedoidsCalls } from './kmedoids.js';
import type { MedoidCalls } from './medoid.js';
import type { PointMetric } from './metrics.js';
import type { FileDataset, NativeDataset, PackedPoints } from './requests.js';
import type { SelectionCalls } from './selection.js';

/**
 * The request and result of each `Export` in native/binding. `Dataset` is the form of the points of
 * a call that can work in passes.
 */
export interface NativeCalls<Dataset = NativeDataset>
  extends MedoidCalls<Dataset>,
    KMedoidsCalls<Dataset>,
    ArchetypeCalls<Dataset>,
    CoresetCalls<Dataset>,
    SelectionCalls,
    ItemCalls,
    GraphCalls,
    FileCalls {
  /** Fills `distances` with a distance row for each index in `from`. */
  distances: {
    request: {
      points: PackedPoints;
      metric: PointMetric;
      from: Float64Array;
      distances: Float64Array;
    };
    result: object;
  };
  columnMoments: {
    request: { points: Dataset };
    result: Record<'mean' | 'variance' | 'range', Float64Array> & { totalWeight: number };
  };
  /** A worker's share of a serialized pass. */
  runTask: {
    request: { points: FileDataset; pass: Uint8Array; rows: Float64Array };
    result: { result: Uint8Array };
  };
  vectorWidth: { request: object; result: { bits: number } };
  /** Does nothing, to measure the overhead of a call. */
  empty: { request: object; result: object };
}

export type CallName = keyof NativeCalls;
export type NativeRequest<
  Name extends CallName,
  Dataset = NativeDataset,
> = NativeCalls<Dataset>[Name]['request'];
export type NativeResult<Name extends CallName> = NativeCalls[Name]['result'];
