// The rows that a result was computed from, with their labels.

import { forEachRangeYielding } from '../../async/yield.js';
import { assertLength } from '../../data/arrays.js';
import { decodePoints } from '../../data/encoded.js';
import { isGeoJsonRow, unwrapGeoJson } from '../../data/geojson.js';
import type { PackedItemList } from '../../data/item-metrics/definition.js';
import { packPoints } from '../../data/points.js';
import { truncateEnd, truncateMiddle } from '../../display.js';
import { ExemplarsError } from '../../errors.js';
import { isSpherical } from '../../native/metrics.js';
import type { JobOptions } from '../../schema/common.js';
import { DEFAULT_METRIC, type Metric } from '../../schema/metrics.js';
import type { FloatPoints, NativeItems } from '../../schema/requests.js';
import { isLabelSet, type Labels, type ReportOptions } from './options.js';
import { formatLabel, isolateText } from './text.js';

/** Bounds the time spent on a table of many text columns. */
const MAX_LABEL_COLUMNS = 20;
/** Bounds the size of a page, which holds thousands of row names. */
const MAX_NAME_LENGTH = 80;
/** A row is named by the first two non-empty labels among this many. */
export const NAME_COLUMNS = 3;
const COORDINATE_NAMES = ['Longitude', 'Latitude'];

export type LabelColumn = readonly [name: string, column: Labels];

/** Items that are not numeric rows. Their `points` have no columns. */
export interface Items extends PackedItemList {
  packSubset(rows: readonly number[]): Promise<NativeItems>;
}

export interface RowValues {
  /** The points on which distances are computed. */
  points: FloatPoints;
  /** The input, before any standardization. */
  unscaled: FloatPoints;
  /** The same rows in display units. */
  displayed: FloatPoints;
  labels: readonly LabelColumn[];
  items?: Items;
  /** How many of `labels` a table of rows shows. Default: `NAME_COLUMNS`. */
  listedLabelCount?: number;
  /** The columns that were compared, if `displayed` lacks some. */
  usedColumns?: readonly string[];
}

export interface Rows extends Readonly<RowValues> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor assigns every field.
export class Rows {
  readonly count: number;
  readonly metric: Metric;
  readonly isStandardized: boolean;
  readonly indexOf: (row: number) => number;
  /** The options of each analysis. */
  readonly job: Pick<JobOptions, 'threads' | 'signal'>;

  constructor(values: RowValues, options: ReportOptions) {
    const { metric = DEFAULT_METRIC, indexOf = (row) => row, threads, signal } = options;
    this.count = values.points.rows;
    for (const [name, { length }] of values.labels)
      assertLength(`labels.${name}`, length, this.count);
    Object.assign(this, values, { labels: values.labels.slice(0, MAX_LABEL_COLUMNS) });
    this.metric = metric === 'cost' ? 'precomputed' : metric;
    this.isStandardized = options.standardize === true;
    this.indexOf = indexOf;
    this.job = { threads, signal };
  }

  /** `points` is `input`, packed. `scaled` is its standardized copy, if the result used one. */
  static async create(
    input: unknown,
    points: FloatPoints,
    scaled: FloatPoints | undefined,
    options: ReportOptions,
  ): Promise<Rows> {
    const { original, signal } = options;
    const displayed = original
      ? await decodePoints(await packPoints(original, options), signal)
      : points;
    if (displayed.rows !== points.rows || displayed.columns !== points.columns) {
      const formatShape = ({ rows, columns }: FloatPoints): string => `${rows} × ${columns}`;
      const message = `original is ${formatShape(displayed)}; expected ${formatShape(points)}, as points is`;
      throw new ExemplarsError('ERR_SHAPE', message);
    }
    const labels = getLabelColumns(original ?? input, options);
    return new Rows({ points: scaled ?? points, unscaled: points, displayed, labels }, options);
  }

  /** Visits every row, in time slices. `rowCost` counts simple operations. */
  forEach(visit: (row: number, weight: number) => void, rowCost = 16): Promise<void> {
    const { weights } = this.points;
    const visitRange = (begin: number, end: number): void => {
      for (let row = begin; row < end; row++) visit(row, weights ? weights[row] : 1);
    };
    return forEachRangeYielding(this.count, rowCost, visitRange, this.job.signal);
  }

  /** The same rows, in which the `excluded` ones have a weight of 0. */
  exclude(excluded: readonly number[], options: ReportOptions): Rows {
    const weights = this.points.weights?.slice() ?? new Float64Array(this.count).fill(1);
    for (const row of excluded) weights[row] = 0;
    return new Rows({ ...this, points: { ...this.points, weights } }, options);
  }

  getValues(row: number): ArrayLike<number> {
    const { data, columns } = this.displayed;
    return data.subarray(row * columns, (row + 1) * columns);
  }

  getColumnName(column: number): string {
    const names = isSpherical(this.metric) ? COORDINATE_NAMES : this.displayed.names;
    return isolateText(truncateMiddle(names?.[column] ?? `column ${column}`));
  }

  getLabels(row: number, columnCount: number): string[] {
    const columns = this.labels.slice(0, columnCount);
    return columns.map(([, column]) => truncateEnd(formatLabel(column.at(row))));
  }

  /** Such as "Paris (row 12)". */
  getName(row: number): string {
    const labels = this.getLabels(row, NAME_COLUMNS).filter((label) => label.trim());
    const label = isolateText(truncateEnd(labels.slice(0, 2).join(', '), MAX_NAME_LENGTH));
    return label ? `${label} (row ${this.indexOf(row)})` : `row ${this.indexOf(row)}`;
  }
}

/** The error for a result that did not come from these points. */
export function createMismatchError(reason: string): ExemplarsError {
  const remedy =
    'pass the points, metric, columns, weights and standardize that the result came from';
  return new ExemplarsError('ERR_INVALID_INPUT', `${reason}; ${remedy}`);
}

export function getLabelColumns(input: unknown, { labels }: ReportOptions): LabelColumn[] {
  return Object.entries(labels ?? getDefaultLabels(input));
}

function getDefaultLabels(input: unknown): Record<string, Labels> {
  const records = unwrapGeoJson(input);
  if (!Array.isArray(records)) {
    const { labels } = Object(input);
    return isLabelSet(labels) ? labels : {};
  }
  if (Symbol.iterator in Object(records[0])) return {};
  const isGeoJson = isGeoJsonRow(records[0]);
  const getFields = (row: number) => Object(isGeoJson ? records[row].properties : records[row]);
  const names = Object.keys(getFields(0)).filter((name) => typeof getFields(0)[name] === 'string');
  return Object.fromEntries(
    names.map((name) => [
      name,
      { length: records.length, at: (row: number) => getFields(row)[name] },
    ]),
  );
}
