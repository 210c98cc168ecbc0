import type { KMedoidsModel } from '../../algorithms/kmedoids/model.js';
import { findFirstAxis } from '../../data/coordinates.js';
import type { TableParameters } from '../../data/item-metrics/tables/parameters.js';
import type { Layout } from '../../data/layout.js';
import { ExemplarsError } from '../../errors.js';
import { getSourceName, readBytes } from '../../io/source.js';
import type { Matrix } from '../../matrix.js';
import { isSpherical } from '../../native/metrics.js';
import type { ColumnKey } from '../../schema/common.js';
import type { InputValues } from '../flags.js';
import { hasHeader } from './table.js';

/** Half the maximum length of a string in Node. */
const MAX_MODEL_BYTES = 2 ** 28;

/** The parsed JSON of a saved model. */
export async function readModel(path: string): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= MAX_MODEL_BYTES) continue;
    throw new ExemplarsError('ERR_TOO_LARGE', `${getSourceName(path)}: too large to be a model`);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (cause) {
    const message = `${getSourceName(path)}: is not a saved model (${(cause as Error).message})`;
    throw new ExemplarsError('ERR_INVALID_MODEL', message);
  }
}

/** The positions that a model's columns stand for, if their names are like `#1` and `#0`. */
export function parsePositionNames(names?: readonly string[]): number[] | undefined {
  const isPositional = names?.every((name) => /^#\d+$/.test(name));
  return isPositional ? names?.map((name) => Number(name.slice(1))) : undefined;
}

/** The columns that a model was fitted on, in the order in which a file without names holds them. */
export function getModelColumns(model: KMedoidsModel): readonly string[] | undefined {
  return model.inputColumns ?? model.points?.columns ?? Object(model.metricParameters).columns;
}

/** The flags that read a file's cells as a model of a table has them. `columns` stand for its own. */
export function getCellFlags(
  { metricParameters }: KMedoidsModel,
  columns?: readonly ColumnKey[],
): Pick<InputValues, 'allowMissing' | 'categorical'> {
  const { allowMissing, ranges }: Partial<TableParameters> = metricParameters ?? {};
  const categorical = columns?.filter((_, index) => ranges?.[index] === null) ?? [];
  return { ...(allowMissing && { allowMissing }), ...(categorical.length > 0 && { categorical }) };
}

/** The option `columns` for points whose columns the reader has already put in a model's order. */
export function getIdentityColumns({
  columns,
  shape,
}: Pick<Matrix, 'columns' | 'shape'>): readonly ColumnKey[] | undefined {
  if (shape[1] === 0) return undefined; // A table of items.
  return columns ?? Array.from({ length: shape[1] }, (_, index) => index);
}

/**
 * If the fit reordered the columns of a file without names, the fields that make a saved model
 * reorder them too.
 */
export async function getColumnOrder(file: string, layout: Layout, values: InputValues) {
  const positions = layout.features.map(({ position }) => position);
  const sorted = positions.toSorted((a, b) => a - b);
  if (positions.every((position, index) => position === sorted[index])) return undefined;
  if (!layout.columns) {
    const columns = positions.map((position) => `#${sorted.indexOf(position)}`);
    return columns.length === layout.width ? { columns } : undefined;
  }
  const inputColumns = values.columns?.map(String);
  if (!isSpherical(values.metric) || findFirstAxis(inputColumns) !== 'latitude') return undefined;
  const isNamed = await hasHeader(file, { ...values, columns: positions });
  return isNamed ? undefined : { version: 2, inputColumns };
}
