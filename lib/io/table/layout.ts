// Helpers and errors about the rows and columns of a file.

import type { InferredLabel, Layout } from '../../data/layout.js';
import { ExemplarsError } from '../../errors.js';
import type { ReadOptions } from '../../schema/files.js';
import { referToOption } from '../messages.js';

/** The reasons of labels that hold a GeoJSON property's numbers, or its booleans. */
export const NUMERIC_PROPERTY = 'a numeric property';
export const BOOLEAN_PROPERTY = 'a boolean property';

/** Whether the file holds distances, and not points. */
export function isDistanceMatrix({ metric }: ReadOptions): boolean {
  return metric === 'precomputed';
}

/** Whether the file holds distances or costs, of which infinity marks an unreachable pair. */
export function holdsCosts(options: ReadOptions): boolean {
  return isDistanceMatrix(options) || options.metric === 'cost';
}

/** Whether the table may have missing cells, and under `gower` categories. */
export function isMixedTable({
  metric,
  allowMissing,
}: Pick<ReadOptions, 'metric' | 'allowMissing'>): boolean {
  return metric === 'gower' || allowMissing === true;
}

/** What a cell holds if it is a whole item of the metric. Undefined for the other metrics. */
export function getItemCellType({ metric }: Pick<ReadOptions, 'metric'>) {
  if (metric === 'levenshtein') return 'string';
  return metric === 'jaccard' || metric === 'dtw' ? 'list' : undefined;
}

/** The name of a point's number at `index`. An unnamed column has its position in the file, from 1. */
export function getColumnName({ columns, features, width }: Layout, index: number): string {
  return columns?.[index] ?? (features.length === width ? features[index].name : `${index + 1}`);
}

export function createNoRowsError(file: string, dropped = 0): ExemplarsError {
  const cause = dropped > 0 ? `all ${dropped} rows are incomplete` : 'no rows of data';
  return new ExemplarsError('ERR_EMPTY', `${file}: ${cause}`);
}

const FIRST_ROWS = { empty: 'is empty', text: 'holds text', rowNumber: 'counts the rows' };

export function createLateValueError(
  file: string,
  name: string,
  kind: InferredLabel['kind'],
  example: string,
): ExemplarsError {
  return new ExemplarsError('ERR_AMBIGUOUS', [
    `${file}: column "${name}" ${FIRST_ROWS[kind]} at first, but later holds values such as `,
    [`${example}. To use it, name the columns in `, referToOption('columns')],
    ['; to exclude it, list it in ', referToOption('labels')],
  ]);
}
