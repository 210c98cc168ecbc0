// Decides the layout of a set of parts from their declared types and their first rows.

import type { Layout } from '../../data/layout.js';
import type { FloatArray } from '../../matrix.js';
import { loadAddon } from '../../native/loader.js';
import type { DType } from '../../schema/dtypes.js';
import { DTYPES, getDecodedDType, promoteDTypes } from '../../schema/dtypes.js';
import type { ReadOptions } from '../../schema/files.js';
import { checkMatrixSize } from '../limits.js';
import { getRowLength, listNumericColumns } from '../table/block.js';
import { getSampleRowCount, inferLabelReason } from '../table/declared.js';
import type { Cells } from '../table/fields.js';
import { createNoRowsError } from '../table/layout.js';
import { planLayout } from '../table/plan.js';
import type { ColumnType } from './column-types.js';
import type { Part, RowGroup } from './part.js';

export interface Plan {
  layout: Layout;
  /** The names of the columns and partition keys of all parts, by position. */
  titles: string[];
  groups: RowGroup[];
  rowCount: number;
  dtype: DType;
}

/** Reads the first `rowCount` cells of a column. */
export type Sampler = (group: RowGroup, column: ColumnType, rowCount: number) => Promise<Cells>;

export async function planDataset(
  name: string,
  parts: readonly Part[],
  options: ReadOptions,
  sampleColumn: Sampler,
): Promise<Plan> {
  const filledParts = parts.filter((part) => part.groups.length > 0);
  if (filledParts.length === 0) throw createNoRowsError(name);
  const groups = filledParts.flatMap((part) => part.groups);
  const rowCount = groups.reduce((sum, group) => sum + group.rowCount, 0);
  const declaredReasons = getDeclaredReasons(filledParts);
  const titles = [...declaredReasons.keys()];
  const sampleRowCount = getSampleRowCount(rowCount, titles.length);
  const mayUseLabels = options.columns !== undefined || options.weights !== undefined;

  const samples: unknown[][] = [];
  for (const [title, reason] of declaredReasons) {
    const mayBeEncoded = reason === 'binary' || (reason === 'text' && options.dtype);
    const isNeeded = !reason || mayUseLabels || mayBeEncoded;
    samples.push(isNeeded ? await takeSample(groups, title, sampleRowCount, sampleColumn) : []);
  }
  const labelReasons = titles.map(
    (title, position) => declaredReasons.get(title) ?? inferLabelReason(samples[position]),
  );
  const rows = Array.from({ length: sampleRowCount }, (_, row) =>
    samples.map((cells) => cells[row]),
  );
  const layout = planLayout({ file: name, titles, rows, labelReasons }, options);
  const dtype = promoteDTypes(
    listNumericColumns(layout).flatMap(({ position, dtype }) =>
      dtype
        ? getDecodedDType(dtype)
        : filledParts.map((part) => part.columns.get(titles[position])?.dtype ?? 'float64'),
    ),
  );
  return { layout, titles, groups, rowCount, dtype };
}

/** Room for the numbers of `rowCount` rows. */
export function allocateNumbers({ layout, dtype }: Plan, rowCount: number): FloatArray {
  const length = rowCount * getRowLength(layout);
  const { ArrayType } = DTYPES[dtype];
  checkMatrixSize(layout.file, length, length * ArrayType.BYTES_PER_ELEMENT);
  const numbers = new ArrayType(length);
  loadAddon().requestHugePages(numbers.buffer as ArrayBuffer);
  return numbers;
}

/** Every column of any part. One that holds numbers in some part is not a label by its type. */
function getDeclaredReasons(parts: readonly Part[]): Map<string, string | undefined> {
  const reasons = new Map<string, string | undefined>();
  for (const { columns } of parts) {
    for (const [title, { labelReason, elements }] of columns) {
      // A part in which the column is all null declares no type for it.
      const isUntyped = elements[0].logical_type?.type === 'NULL';
      const isFirstType = !reasons.has(title) || reasons.get(title) === 'empty';
      if (isFirstType || !(isUntyped || labelReason))
        reasons.set(title, isUntyped ? 'empty' : labelReason);
    }
  }
  for (const key of parts.flatMap(({ partition }) => [...partition.keys()])) {
    reasons.set(key, 'a partition key');
  }
  return reasons;
}

async function takeSample(
  groups: readonly RowGroup[],
  title: string,
  rowCount: number,
  sampleColumn: Sampler,
): Promise<unknown[]> {
  const sample: unknown[] = [];
  for (const group of groups) {
    const count = Math.min(group.rowCount, rowCount - sample.length);
    if (count === 0) break;
    const column = group.part.columns.get(title);
    const cells = column && (await sampleColumn(group, column, count));
    for (let row = 0; row < count; row++) {
      sample.push(cells ? cells[row] : group.part.partition.get(title));
    }
  }
  return sample;
}
