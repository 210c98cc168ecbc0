// The parts that requests to native code share.
import type { FloatArray } from '../matrix.js';
import type { DType, InputDType } from './dtypes.js';
import type { Metric } from './metrics.js';

/** An opaque reference to a native object, which lives until this is garbage collected. */
export interface NativeHandle<Tag extends string> {
  readonly __tag: Tag;
}

/** The triangle of a precomputed matrix that holds the distances. */
export type Triangle = 'lower' | 'upper';

/** Little-endian elements. Bits are packed high bit first, and each row starts a new byte. */
export interface EncodedValues {
  bytes: Uint8Array;
  dtype: InputDType;
}

/** Row-major points in memory. */
export interface PackedPoints {
  /** Encoded if the elements are narrower than float32. See lib/data/encoded.ts. */
  data: FloatArray | EncodedValues;
  rows: number;
  columns: number;
  names?: readonly string[];
  weights?: Float64Array;
  /** Under `precomputed`, set if the other triangle is all zeros. */
  triangle?: Triangle;
}

export interface FloatPoints extends PackedPoints {
  data: FloatArray;
}

/** `FilePart` of native/io/file_dataset.h. */
export interface FilePart {
  file: NativeHandle<'file'>;
  offset: number;
  width: number;
  dtype: DType;
  first: number;
  rows: number;
  /** The indices of the point's columns in a stored row; undefined for all of them, in order. */
  positions?: Float64Array;
  weightPosition?: number;
}

/** Points in local files. */
export interface FileDataset {
  rows: number;
  columns: number;
  dtype: DType;
  weights?: Float64Array;
  parts: FilePart[];
}

/** Points on workers, which the job reaches through its request handler. */
export interface RemoteDataset {
  rows: number;
  columns: number;
  rowsPerTask: number;
}

export type NativeDataset = PackedPoints | FileDataset | RemoteDataset;

/** The fields that an `ItemSpaceExport` of native/binding reads. */
export interface NativeItems {
  /** The name of that export. */
  space: string;
  /** The nanoseconds of a typical distance, within a factor of ten. */
  pairCost: number;
  [field: string]: unknown;
}

/** Points or other items in a metric, a precomputed matrix, or items with the caller's distance. */
export interface ItemsRequest<Dataset> {
  metric: Metric | 'callback';
  size: number;
  points?: Dataset;
  items?: NativeItems;
  weights?: Float64Array;
  isMetric?: boolean;
}

export interface GraphRequest {
  network: NativeHandle<'graph'>;
  direction: 'out' | 'in' | 'roundTrip';
  weights?: Float64Array;
}
