// Expands one triangle of a distance matrix, or its condensed form, to the full matrix.

import { forEachRangeYielding } from '../../async/yield.js';
import { ExemplarsError } from '../../errors.js';
import type { FloatArray } from '../../matrix.js';
import type { ReadOptions } from '../../schema/files.js';
import { Collector } from '../collect.js';
import { checkMatrixSize } from '../limits.js';
import { referToOption } from '../messages.js';
import { type Blocks, packLabels, type RowBlock } from './block.js';
import { planLayout } from './plan.js';

export interface Triangle {
  /** The n - 1 rows that remain without the diagonal. */
  rows: readonly FloatArray[];
  isLower: boolean;
  /** The names of the n items. */
  names?: readonly string[];
}

/** A strided write, in the simple steps that `forEachRangeYielding` counts. */
const STEPS_PER_CELL = 10;

export async function expandTriangle(
  file: string,
  { rows, isLower, names }: Triangle,
  options: ReadOptions,
): Promise<RowBlock> {
  if (options.weights !== undefined) {
    const message = [
      `${file}: `,
      referToOption('weights'),
      ' needs a column of weights, and one triangle of a matrix has none',
    ];
    throw new ExemplarsError('ERR_UNKNOWN_COLUMN', message);
  }
  const size = rows.length + 1;
  checkMatrixSize(file, size * size, size * size * rows[0].BYTES_PER_ELEMENT);
  const data = new (rows[0] instanceof Float32Array ? Float32Array : Float64Array)(size * size);
  const copyRows = (from: number, to: number): void => {
    for (let index = from; index < to; index++) {
      const [row, firstColumn] = isLower ? [index + 1, 0] : [index, index + 1];
      const values = rows[index];
      data.set(values, row * size + firstColumn);
      for (let offset = 0; offset < values.length; offset++) {
        data[(firstColumn + offset) * size + row] = values[offset];
      }
    }
  };
  await forEachRangeYielding(rows.length, STEPS_PER_CELL * size, copyRows, options.signal);
  const titles = names ? ['', ...names] : Array(size).fill(undefined);
  const layout = planLayout(
    { file, titles, rows: [], isMatrix: true },
    { metric: options.metric, labels: names && [0] },
  );
  if (names) layout.labels[0].reason = 'text';
  layout.notes.push(`Expanded one triangle to a matrix of ${size} × ${size} distances.`);
  return { layout, rows: size, data, dropped: [], ...packLabels(names ?? []) };
}

/** Expands a lone column or row in the order of SciPy's `pdist`. Other tables pass unchanged. */
export async function* expandCondensed(blocks: Blocks, options: ReadOptions): Blocks {
  const pending: RowBlock[] = [];
  let rowCount = 0;
  for await (const block of blocks) {
    pending.push(block);
    rowCount += block.rows + block.dropped.length;
    const { width, columns, labels, weights } = block.layout;
    // With two labels the rows are pairs of items, in an unknown order.
    const isVector = width === 1 ? labels.length <= 1 : rowCount === 1 && !columns;
    if (!isVector || weights || labels.some(({ reason }) => reason === 'text')) {
      yield* pending.splice(0);
    }
  }
  if (pending.length === 0) return;
  const { file, width } = pending[0].layout;
  const size = (1 + Math.sqrt(1 + 8 * rowCount * width)) / 2;
  if (!Number.isInteger(size) || (size === 2 && pending[0].data[0] === 0)) return yield* pending;
  if (pending.some(({ dropped }) => dropped.length > 0)) {
    const message = `${file}: a condensed distance matrix has a missing value; expected every distance`;
    throw new ExemplarsError('ERR_INCOMPLETE_ROW', message);
  }
  const collector = new Collector(file);
  await forEachRangeYielding(
    pending.length,
    pending[0].data.length,
    (from, to) => {
      for (const { data } of pending.slice(from, to)) collector.add(data);
    },
    options.signal,
  );
  const values = await collector.finish(options.signal);
  const getStart = (row: number): number => row * size - (row * (row + 1)) / 2;
  const rows = Array.from({ length: size - 1 }, (_, row) =>
    values.subarray(getStart(row), getStart(row + 1)),
  );
  yield await expandTriangle(file, { rows, isLower: false }, options);
}
