// GeoJSON files: a row for each feature, whose columns are its coordinates, id and properties.

import { COORDINATE_FIELDS } from '../../data/geojson.js';
import type { Layout } from '../../data/layout.js';
import { ExemplarsError } from '../../errors.js';
import { isScaleSensitive } from '../../native/metrics.js';
import type { ColumnKey } from '../../schema/common.js';
import type { ReadOptions } from '../../schema/files.js';
import { DEFAULT_METRIC } from '../../schema/metrics.js';
import { referToOption, registerNote } from '../messages.js';
import { type Cells, isNumericList } from '../table/fields.js';
import { BOOLEAN_PROPERTY, isMixedTable, NUMERIC_PROPERTY } from '../table/layout.js';
import { planLayout } from '../table/plan.js';

type Titles = readonly (string | undefined)[];

/** Options and saved models may also name a column by its path in the feature. */
const COORDINATE_PATH = /^(?:geometry\.)?coordinates(?:\[([01])\])?$/;
const PROPERTY_PREFIX = /^properties\./;

/** Members before `features` are few and short, such as `name`, `crs` and `bbox`. */
const MAX_PREFIX_COMMAS = 30;

/** The offset of the array `features`, if `head` starts a FeatureCollection; otherwise 0. */
export function findFeatureArray(head: string): number {
  const match = /"features"\s*:\s*(?=\[)/.exec(head);
  const prefix = match ? head.slice(0, match.index + match[0].length) : '';
  try {
    const isCollection = JSON.parse(`${prefix}[]}`).type === 'FeatureCollection';
    return isCollection && prefix.split(',').length <= MAX_PREFIX_COMMAS ? prefix.length : 0;
  } catch {
    return 0;
  }
}

/** By default a point is a feature's coordinates. All other columns are kept as labels. */
export function planFeatureLayout(
  file: string,
  titles: Titles,
  rows: readonly Cells[],
  rawOptions: ReadOptions,
): Layout {
  const options = resolvePaths(rawOptions, titles);
  const { columns, rawCells, metric } = options;
  if (rawCells || isMixedTable(options)) return planLayout({ file, titles, rows }, options);
  if (!columns) assertHasPoints(file, rows);
  const labelReasons = titles.map((_, position) => {
    const cell = rows.find((row) => (row[position] ?? undefined) !== undefined)?.[position];
    if (columns && isNumericList(cell)) return undefined;
    if (typeof cell === 'boolean') return BOOLEAN_PROPERTY;
    return typeof cell === 'number' ? NUMERIC_PROPERTY : 'a property';
  });
  const layout = planLayout(
    { file, titles, rows, labelReasons },
    { ...options, columns: columns ?? [0, 1] },
  );
  if (!columns && isScaleSensitive(metric ?? DEFAULT_METRIC)) {
    const finding = 'Distances are in the units of the coordinates. For metres on the Earth, use ';
    layout.notes.push(registerNote(layout, finding, { option: 'metric', value: 'haversine' }, '.'));
  }
  return layout;
}

function assertHasPoints(file: string, rows: readonly Cells[]): void {
  const geometry = rows[0]?.[0];
  if (typeof geometry !== 'string' || rows.some((row) => typeof row[0] === 'number')) return;
  if (!geometry.endsWith('geometry')) return;
  throw new ExemplarsError('ERR_FILE_FORMAT', [
    `${file}: the first feature has ${geometry}; expected a Point. Export the centroids, or `,
    ['name the properties to use in ', referToOption('columns')],
  ]);
}

function resolvePaths(options: ReadOptions, titles: Titles): ReadOptions {
  const resolve = (key: ColumnKey): ColumnKey[] => {
    if (typeof key !== 'string' || titles.includes(key)) return [key];
    const match = COORDINATE_PATH.exec(key);
    if (!match) return [key.replace(PROPERTY_PREFIX, '')];
    return match[1] ? [COORDINATE_FIELDS[Number(match[1])]] : COORDINATE_FIELDS;
  };
  const { columns, labels, weights } = options;
  return {
    ...options,
    columns: columns?.flatMap(resolve),
    labels: labels?.flatMap(resolve),
    weights: weights === undefined ? undefined : resolve(weights)[0],
  };
}
