// A block of consecutive rows, which is what every format's reader yields.

import type { Feature, Layout } from '../../data/layout.js';
import type { FloatArray } from '../../matrix.js';

/** Rows in the compact form that the native parser also produces. */
export interface PackedRows {
  rows: number;
  /** Row by row: the point, then its weight if there is one. */
  numbers: FloatArray;
  /** The labels in UTF-8, row by row, and where each ends. Strings would take far more memory. */
  labelBytes: Uint8Array;
  labelEnds: Int32Array;
}

export interface RowBlock extends Pick<PackedRows, 'rows' | 'labelBytes' | 'labelEnds'> {
  /** The same for every block of a file. */
  layout: Layout;
  /** `rows` × `layout.width` finite numbers, row-major. Their last user may call `releaseBuffer`. */
  data: FloatArray;
  weights?: Float64Array;
  /** Where incomplete rows were left out, counting the block's kept and dropped rows from 0. */
  dropped: number[];
  /** By its entry in `dropped`, the labels of each dropped row that has readable ones. */
  droppedLabels?: Map<number, string[]>;
  /** For delimited text, the bytes that the rows took. */
  textBytes?: number;
}

export type Blocks = AsyncGenerator<RowBlock, void>;

/** The text of `layout.labels[label]` in one row of a block. */
export function getLabel(
  block: Pick<RowBlock, 'layout' | 'labelBytes' | 'labelEnds'>,
  row: number,
  label: number,
): string {
  const { labelBytes, labelEnds } = block;
  const cell = row * block.layout.labels.length + label;
  const start = cell === 0 ? 0 : labelEnds[cell - 1];
  return toBuffer(labelBytes).toString('utf8', start, labelEnds[cell]).trim();
}

/** Creating the view takes longer than decoding a label, so `toBlock` does it once. */
function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The arrays that a worker thread transfers with a block. */
export function listBlockViews({ data, labelBytes, labelEnds }: RowBlock): ArrayBufferView[] {
  return [data, labelBytes, labelEnds];
}

export function getRowLength(layout: Layout): number {
  return layout.width + (layout.weights ? 1 : 0);
}

/** The columns that give a packed row its numbers, in order. */
export function listNumericColumns({ features, weights }: Layout): Feature[] {
  return weights ? [...features, weights] : features;
}

export function packLabels(texts: readonly string[]): Pick<PackedRows, 'labelBytes' | 'labelEnds'> {
  let end = 0;
  const labelEnds = Int32Array.from(texts, (text) => {
    end += Buffer.byteLength(text);
    return end;
  });
  return { labelBytes: Buffer.from(texts.join('')), labelEnds };
}

/** Each row's point, followed by its weight if it has one: the inverse of `toBlock`. */
export function interleaveWeights({
  layout: { width },
  rows,
  data,
  weights,
}: RowBlock): FloatArray {
  if (!weights) return data;
  const stored = new (data instanceof Float32Array ? Float32Array : Float64Array)(
    rows * (width + 1),
  );
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) stored[to++] = data[from++];
    stored[to++] = weights[row];
  }
  return stored;
}

export function toBlock(layout: Layout, packed: PackedRows, dropped: number[] = []): RowBlock {
  const { rows, numbers, labelEnds } = packed;
  const labelBytes = toBuffer(packed.labelBytes);
  const { width } = layout;
  const data = numbers.subarray(0, rows * width);
  if (!layout.weights) return { layout, rows, data, labelBytes, labelEnds, dropped };
  const weights = new Float64Array(rows);
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) numbers[to++] = numbers[from++];
    weights[row] = numbers[from++];
  }
  return { layout, rows, data, weights, labelBytes, labelEnds, dropped };
}
