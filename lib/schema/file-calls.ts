// The native calls that open, read and parse files.

import type { FloatArray } from '../matrix.js';
import type { DType } from './dtypes.js';
import type { FileDataset, NativeHandle } from './requests.js';

/** `ParsedText` of native/io/text/delimited.h. */
export interface ParsedText {
  rows: number;
  labelBytes: Uint8Array;
  labelEnds: Int32Array;
  irregular: Int32Array;
  bytesUsed: number;
  linesUsed: number;
}

export interface DelimitedFormat {
  delimiter: string;
  decimal: string;
  rowLength: number;
  fields: Int32Array;
}

/** `ColumnChunk` of native/io/parquet/row_group.h. */
export interface NativeChunk {
  bytes?: Uint8Array;
  offset: number;
  byteCount: number;
  type: string;
  codec: string;
  maxDefinitionLevel: number;
  listLength: number;
  uncompressedBytes: number;
}

/** Closed by `closeFile`, or else by the garbage collector. */
export type NativeFile = NativeHandle<'file'>;

export interface FileCalls {
  openFile: { request: { path: string; name: string }; result: { file: NativeFile } };
  closeFile: { request: { file: NativeFile }; result: object };
  readFile: { request: { file: NativeFile; offset: number; out: Uint8Array }; result: object };
  gatherRows: {
    request: {
      points: FileDataset;
      indices: Float64Array;
      values: FloatArray;
      weights?: Float64Array;
    };
    result: object;
  };
  parseDelimited: {
    request: { text: Uint8Array; format: DelimitedFormat; numbers: Float64Array };
    result: ParsedText;
  };
  parseJsonLists: {
    request: { text: Uint8Array; numbers: Float64Array; state: number; minLength: number };
    result: { ranges: Int32Array; endState: number };
  };
  decodeParquetRowGroup: {
    request: {
      path?: string;
      chunks: readonly NativeChunk[];
      rowCount: number;
      output: FloatArray;
      dtype: DType;
    };
    result: { isDecoded: boolean };
  };
  accumulateStatistics: {
    request: {
      values: FloatArray;
      dtype: DType;
      width: number;
      rowCount: number;
      state: Float64Array;
      isFirstBlock: boolean;
    };
    result: object;
  };
}
